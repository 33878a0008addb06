//! One frame of the editor: take input, lay out the panels, carry out commands.

use std::path::PathBuf;
use std::sync::Arc;

use eframe::egui::{CentralPanel, Context, Frame, Order, Panel, Rect, Ui, ViewportCommand};
use eframe::egui_wgpu::RenderState;

use super::commands::Command;
use super::files::{Departure, Dialogs, Files, OpenRequest, Product};
use super::notices::{Notices, Severity};
use super::panels::ScaleDialog;
use super::scene::Scene;
use super::selection::Selection;
use super::session::is_equal;
use super::settings::{BRUSH_POINTS, Dock, Views};
use super::tools::Tool;
use super::workspace::Workspace;
use super::{background, map, panels, theme};

const SETTINGS_KEY: &str = "settings";
const RECENT_KEY: &str = "recent files";
/// After a stall, vehicles go on from where they were seen.
const LONGEST_FRAME_S: f32 = 0.5;

pub struct Editor {
    /// `None` until the first file has opened.
    pub(super) workspace: Option<Workspace>,
    pub(super) files: Files,
    scene: Scene,
    notices: Notices,
    title: String,
    lists_shortcuts: bool,
    /// Escape leaves a text field or closes a menu, and then that is all it should do.
    was_typing: bool,
    was_popup_open: bool,
}

impl Editor {
    pub fn new(
        creation: &eframe::CreationContext,
        request: OpenRequest,
        dialogs: Dialogs,
        autosaves: Option<PathBuf>,
    ) -> Self {
        let (ctx, storage) = (&creation.egui_ctx, creation.storage);
        let recent = storage.and_then(|storage| eframe::get_value(storage, RECENT_KEY)).unwrap_or_default();
        let settings = storage.and_then(|storage| eframe::get_value(storage, SETTINGS_KEY)).unwrap_or_default();
        let mut files = Files::new(ctx, dialogs, recent, settings);
        files.begin(request, autosaves);
        Self::with_files(ctx, files, creation.wgpu_render_state.clone())
    }

    pub(super) fn with_files(ctx: &Context, files: Files, gpu: Option<RenderState>) -> Self {
        theme::install(ctx);
        Self {
            workspace: None,
            files,
            scene: Scene::Unopened(gpu),
            notices: Notices::default(),
            title: String::new(),
            lists_shortcuts: false,
            was_typing: false,
            was_popup_open: false,
        }
    }

    /// No thread has anything left to do.
    #[cfg(any(test, feature = "unstable"))]
    pub(super) fn is_at_rest(&self) -> bool {
        self.files.activity().is_none()
            && !self.scene.is_busy()
            && !self.files.autosave.is_busy()
            && self.workspace.as_ref().is_none_or(|workspace| {
                let Workspace { session, scenery, layers, .. } = workspace;
                session.is_settled() && workspace.side_work().is_none() && !scenery.is_busy() && !layers.is_painting()
            })
    }

    fn run(&mut self, command: Command) {
        let workspace = &mut self.workspace;
        let was_editing = !matches!(command, Command::FitMap | Command::Play | Command::ResizeBrush(_))
            && workspace.as_mut().is_some_and(Workspace::cancel_gesture);
        let session = workspace.as_ref().map(|workspace| &workspace.session);
        match (command, session) {
            (
                Command::Open
                | Command::SaveAs
                | Command::Export(_)
                | Command::ExportTargets
                | Command::ExportAgain
                | Command::ExportForecast
                | Command::Import(_)
                | Command::Reload,
                _,
            ) if !self.files.is_idle() => {
                return self.notices.post(
                    Severity::Warning,
                    "A file is still being read or written; see the status line. Try again when it is done.",
                );
            }
            (Command::Choose(linked), Some(session)) => return self.files.choose_linked(linked, session),
            (Command::ExportTargets | Command::ExportAgain, Some(session)) => {
                return self.files.export_targets(session, command == Command::ExportTargets);
            }
            (Command::Import(wanted), Some(session)) => return self.files.choose_import(wanted, session),
            (Command::Reload, Some(session)) => return self.files.reload(session),
            (Command::Open, _) => return self.files.choose_file_to_open(session),
            (Command::OpenDemo, _) => return self.files.depart(Departure::Open(OpenRequest::Demo), session),
            (Command::OpenRecent(index), _) => {
                if let Some(path) = self.files.recent.paths().get(index).cloned() {
                    self.files.depart(Departure::Open(OpenRequest::file(path)), session);
                }
            }
            (Command::ListShortcuts, _) => self.lists_shortcuts ^= true,
            (Command::Cancel, _) if !was_editing && std::mem::take(&mut self.lists_shortcuts) => return,
            (Command::Quit, _) => return self.files.depart(Departure::Quit, session),
            (Command::Save, Some(session)) => return self.files.save(session),
            (Command::SaveAs, Some(session)) => return self.files.save_as(session),
            (Command::Export(format), Some(session)) => {
                return self.files.choose_export(Product::Roads(format), session);
            }
            (Command::ExportForecast, Some(session)) => return self.files.choose_export(Product::Forecast, session),
            _ => {}
        }
        let Some(workspace) = workspace else { return };
        match command {
            // These have done their work if they took back a gesture.
            Command::Undo | Command::Delete | Command::Cancel if was_editing => {}
            Command::Undo => workspace.session.history.undo(),
            Command::Redo => workspace.session.history.redo(),
            Command::ToggleLock => workspace.toggle_lock(),
            Command::ResizeBrush(factor) => {
                if let Some(points) = workspace.brush_points() {
                    *points = (*points * factor).clamp(*BRUSH_POINTS.start(), *BRUSH_POINTS.end());
                }
            }
            Command::Show(views) => workspace.settings.views = views,
            Command::Explore => {
                let is_open = workspace.settings.dock == Some(Dock::Explorer);
                workspace.settings.dock = Some(if is_open { Dock::Profile } else { Dock::Explorer });
            }
            Command::SelectAll => workspace.select_all(),
            Command::FitSelection => workspace.fit_selection(),
            Command::SetScale => workspace.scale_dialog = Some(ScaleDialog::new(&workspace.session.solution.terrain)),
            Command::Delete => workspace.delete_selection(),
            Command::Cancel if workspace.test_drive.remove() => {}
            Command::Cancel => workspace.selection = Selection::Nothing,
            Command::FitMap => workspace.camera.refit(),
            Command::Play => workspace.toggle_play(),
            Command::Use(tool) => {
                workspace.tool = tool;
                if tool == Tool::Drive {
                    workspace.settings.dock = Some(Dock::Drive);
                }
                // The tools work on the map.
                if workspace.settings.views == Views::Scene {
                    workspace.settings.views = Views::Both;
                }
            }
            _ => {}
        }
        workspace.drop_stale_selection();
    }

    fn take_window_events(&mut self, ctx: &Context) {
        if let Some(path) = ctx.input(|input| input.raw.dropped_files.first().map(|file| file.path().to_owned())) {
            self.workspace.as_mut().map(Workspace::cancel_gesture);
            let session = self.workspace.as_ref().map(|workspace| &workspace.session);
            self.files.depart(Departure::Open(OpenRequest::file(path)), session);
        }
        if ctx.input(|input| input.viewport().close_requested()) && !self.files.has_agreed_to_quit() {
            ctx.send_viewport_cmd(ViewportCommand::CancelClose);
            self.run(Command::Quit);
        }
    }

    fn update_title(&mut self, ctx: &Context) {
        let title = self.workspace.as_ref().map_or("Switchback".into(), |Workspace { session, .. }| {
            format!("{}{} – Switchback", session.title(), if session.has_unsaved_changes() { "*" } else { "" })
        });
        if title != self.title {
            ctx.send_viewport_cmd(ViewportCommand::Title(title.clone()));
            self.title = title;
        }
    }

    /// Returns the rectangle that the views fill.
    fn panels_ui(&mut self, ui: &mut Ui, command: &mut Option<Command>) -> Rect {
        Panel::bottom("status").show(ui, |ui| panels::status_ui(ui, self.workspace.as_mut(), &mut self.files));
        if self.files.is_opening() && self.workspace.is_some() {
            ui.disable();
        }
        Panel::top("menu").show(ui, |ui| panels::top_bar_ui(ui, self.workspace.as_mut(), &self.files.recent, command));
        let backdrop = Frame::NONE.fill(theme::backdrop(ui));
        let Some(workspace) = &mut self.workspace else {
            return CentralPanel::default()
                .frame(backdrop)
                .show(ui, |ui| panels::welcome_ui(ui, &self.files, command))
                .response
                .rect;
        };
        Panel::left("tools")
            .resizable(false)
            .exact_size(68.0)
            .show(ui, |ui| panels::tools_ui(ui, workspace.tool, command));
        let side = Panel::right("inspector").default_size(316.0).size_range(300.0..=480.0);
        side.show(ui, |ui| panels::side_ui(ui, workspace, command));
        Panel::top("views").show(ui, |ui| panels::view_bar_ui(ui, workspace, command));
        panels::dock_ui(ui, workspace);
        let (rect, views) = (ui.available_rect_before_wrap(), workspace.settings.views);
        workspace.is_over_scene = false;
        if views == Views::Both {
            let beside = Panel::right("scene").frame(backdrop).default_size(rect.width() / 2.0);
            beside.size_range(0.2 * rect.width()..=0.8 * rect.width()).show(ui, |ui| {
                ui.take_available_space();
                self.scene.ui(ui, workspace);
            });
        }
        CentralPanel::default().frame(backdrop).show(ui, |ui| match views {
            Views::Scene => self.scene.ui(ui, workspace),
            Views::Map | Views::Both => map::map_ui(ui, workspace),
        });
        panels::scale_ui(ui.ctx(), workspace, rect.with_max_x(ui.max_rect().right()));
        rect
    }

    pub(super) fn frame_ui(&mut self, ui: &mut Ui) {
        let ctx = ui.ctx().clone();
        let document_before = self.workspace.as_ref().map(|workspace| Arc::clone(workspace.session.document()));
        self.take_window_events(&ctx);
        let has_keys = !self.files.is_asking() && !self.files.is_opening() && !self.was_popup_open;
        let mut command = has_keys.then(|| Command::from_keys(&ctx, self.was_typing)).flatten();
        if let Some(workspace) = &mut self.workspace {
            // A half-drawn road is an open undo step, and would take an edit in a panel with it when it is redrawn.
            if is_pressed_off_map(&ctx, workspace) {
                workspace.cancel_gesture();
            }
            workspace.session.sync();
            workspace.drop_stale_selection();
            workspace.update_explorer();
            let elapsed_s = ctx.input(|input| input.stable_dt).min(LONGEST_FRAME_S).into();
            workspace.update_traffic(elapsed_s);
            workspace
                .update_drive(elapsed_s)
                .into_iter()
                .for_each(|no_way| self.notices.post(Severity::Warning, no_way));
            workspace
                .scenery
                .update(&ctx, &workspace.session, &workspace.settings)
                .into_iter()
                .for_each(|error| self.notices.post(Severity::Error, error));
            if !workspace.gesture.is_editing() && ctx.input(|input| input.pointer.any_pressed()) {
                workspace.session.history.finish_gesture();
            }
        }

        let views_rect = self.panels_ui(ui, &mut command);
        self.notices.ui(&ctx, views_rect);
        panels::shortcuts_ui(&ctx, &mut self.lists_shortcuts);

        if let Some(command) = command {
            self.run(command);
            ctx.request_repaint();
        }
        if self
            .workspace
            .as_ref()
            .zip(document_before)
            .is_some_and(|(now, before)| !is_equal(now.session.document(), &before))
        {
            self.notices.clear_errors();
        }
        self.files.update(&mut self.workspace, &mut self.notices);
        if background::take_fault(&ctx) {
            self.notices.post(Severity::Error, "a view could not be updated, because of a fault in Switchback; your work is safe, and please report it");
        }
        (self.was_typing, self.was_popup_open) = (ctx.text_edit_focused(), ctx.any_popup_open());
        if let Some(workspace) = &mut self.workspace {
            // A whole drag, or all that is typed into one field, is one undo step.
            if !workspace.gesture.is_editing() && !self.was_typing && !ctx.input(|input| input.pointer.any_down()) {
                workspace.session.history.finish_gesture();
            }
            let shown = Arc::clone(&workspace.session.solution);
            workspace.session.sync();
            self.notices.tell_of(&workspace.session.take_news());
            let is_playing = workspace.test_drive.is_playing || workspace.traffic.is_playing;
            if is_playing || !Arc::ptr_eq(&shown, &workspace.session.solution) {
                ctx.request_repaint();
            }
        }
        self.update_title(&ctx);
    }
}

fn is_pressed_off_map(ctx: &Context, workspace: &Workspace) -> bool {
    let pressed = ctx.input(|input| input.pointer.press_origin().filter(|_| input.pointer.primary_pressed()));
    let is_under_window = |at| ctx.layer_id_at(at).is_some_and(|layer| layer.order != Order::Background);
    pressed.is_some_and(|at| !workspace.camera.screen().contains(at) || is_under_window(at))
}

impl eframe::App for Editor {
    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        self.frame_ui(ui);
    }

    fn save(&mut self, storage: &mut dyn eframe::Storage) {
        let settings = self.workspace.as_ref().map_or(&self.files.first_settings, |workspace| &workspace.settings);
        eframe::set_value(storage, SETTINGS_KEY, settings);
        eframe::set_value(storage, RECENT_KEY, &self.files.recent);
    }
}

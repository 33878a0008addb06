//! One frame of the editor: take input, lay out the panels, carry out commands.

mod dispatch;
mod layout;

use std::io::Write;
use std::path::PathBuf;
use std::sync::Arc;

use eframe::egui::{Context, Order, Ui, ViewportCommand};
use eframe::egui_wgpu::RenderState;

use super::commands::Command;
use super::design::Design;
use super::files::{Dialogs, Files, Leaving, OpenRequest};
use super::gesture::Gesture;
use super::notices::{Notices, Severity};
use super::scene::Scene;
use super::session::is_equal;
use super::settings::Dock;
use super::workspace::Workspace;
use super::{background, panels, theme, widgets};
use crate::storage::atomic::WriteError;

const SETTINGS_KEY: &str = "settings";
const RECENT_KEY: &str = "recent files";
/// After a stall, vehicles go on from where they were seen.
const MAX_FRAME_S: f32 = 0.5;
const VIEW_FAULT: &str =
    "a view could not be updated, because of a fault in Switchback; your work is safe, and please report it";

pub struct Editor {
    ctx: Context,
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
            ctx: ctx.clone(),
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
        !self.files.is_busy() && !self.scene.is_busy() && !self.workspace.as_ref().is_some_and(Workspace::is_busy)
    }

    fn open_dropped_file(&mut self, ctx: &Context) {
        if let Some(path) = ctx.input(|input| input.raw.dropped_files.first().map(|file| file.path().to_owned())) {
            self.open_from_desktop(path);
        }
    }

    /// Such a file can come in the middle of a gesture. Unsaved work is asked about first.
    pub(super) fn open_from_desktop(&mut self, path: PathBuf) {
        self.workspace.as_mut().map(Workspace::cancel_gesture);
        let session = self.workspace.as_ref().map(|workspace| &workspace.design.session);
        self.files.depart(Leaving::Open(OpenRequest::file(path)), session);
    }

    /// All that must go on while the window is minimised or covered, when no frame is drawn.
    pub(super) fn update(&mut self, ctx: &Context) {
        if ctx.input(|input| input.viewport().close_requested()) && !self.files.has_agreed_to_quit() {
            ctx.send_viewport_cmd(ViewportCommand::CancelClose);
            self.run(Command::Quit);
            if !self.files.has_agreed_to_quit() {
                ctx.send_viewport_cmd(ViewportCommand::Minimized(false));
                ctx.send_viewport_cmd(ViewportCommand::Focus);
            }
        }
        if let Some(workspace) = &mut self.workspace {
            workspace.design.session.sync();
        }
        self.files.update(&mut self.workspace, &mut self.notices);
    }

    /// For when the window has gone without a question. Leaves a copy of unsaved work or, if another window is to
    /// follow, of any document, and returns its path.
    pub(super) fn hand_over(&mut self, has_successor: bool) -> Result<Option<PathBuf>, WriteError> {
        let Some(workspace) = &mut self.workspace else { return Ok(None) };
        workspace.cancel_gesture();
        if has_successor || workspace.design.session.has_unsaved_changes() {
            return self.files.hand_over(&workspace.design.session);
        }
        Ok(None)
    }

    fn update_title(&mut self, ctx: &Context) {
        let title = self.workspace.as_ref().map_or(
            "Switchback".into(),
            |Workspace { design: Design { session, .. }, .. }| {
                format!("{}{} – Switchback", session.title(), if session.has_unsaved_changes() { "*" } else { "" })
            },
        );
        if title != self.title {
            ctx.send_viewport_cmd(ViewportCommand::Title(title.clone()));
            self.title = title;
        }
    }

    pub(super) fn frame_ui(&mut self, ui: &mut Ui) {
        let ctx = ui.ctx().clone();
        let document = |editor: &Self| Some(Arc::clone(editor.workspace.as_ref()?.design.session.document()));
        let document_before = document(self);
        self.open_dropped_file(&ctx);
        let is_flying = self.workspace.as_ref().is_some_and(|workspace| workspace.hover.is_over_scene)
            && ctx.input(|input| input.pointer.secondary_down());
        let has_keys = !self.files.is_asking() && !self.files.forbids_edits() && !self.was_popup_open && !is_flying;
        let mut command = has_keys.then(|| Command::from_keys(&ctx, self.was_typing)).flatten();
        if !self.files.is_asking() && !self.files.forbids_edits() && !self.was_typing {
            self.take_pasted_text();
        }
        self.catch_up(&ctx);

        let views_rect = self.panels_ui(ui, &mut command);
        if let Some(follow_up) = self.notices.ui(&ctx, views_rect) {
            self.follow_up(follow_up);
        }
        if let Some(refusal) = widgets::take_refusal(&ctx) {
            self.notices.post(Severity::Warning, refusal);
        }
        panels::shortcuts_ui(&ctx, &mut self.lists_shortcuts);

        if let Some(command) = command {
            self.run(command);
            ctx.request_repaint();
        }
        if document(self).zip(document_before).is_some_and(|(now, before)| !is_equal(&now, &before)) {
            self.notices.clear_outdated();
        }
        self.files.question_ui(self.workspace.as_mut());
        self.files.update(&mut self.workspace, &mut self.notices);
        if background::take_fault(&ctx) {
            self.notices.post(Severity::Error, VIEW_FAULT);
        }
        (self.was_typing, self.was_popup_open) = (ctx.text_edit_focused(), ctx.any_popup_open());
        self.submit_edits(&ctx);
        self.update_title(&ctx);
    }

    /// Takes in what the other threads have finished, and moves the clocks on.
    fn catch_up(&mut self, ctx: &Context) {
        let Some(workspace) = &mut self.workspace else { return };
        // A half-drawn road is an open undo step, and would take an edit in a panel with it when it is redrawn.
        if is_pressed_off_map(ctx, workspace) {
            workspace.cancel_gesture();
        }
        workspace.drop_stale_selection();
        let elapsed_s = ctx.input(|input| input.stable_dt).min(MAX_FRAME_S).into();
        let Workspace { design, settings, gesture, explorer, offers, traffic, lane_maps, test_drive, .. } = workspace;
        design.refresh();
        explorer.update(design, settings.dock == Some(Dock::Explorer));
        offers.update(
            design,
            matches!(gesture, Gesture::Drawing(_) | Gesture::Penning(_)),
            settings.dock != Some(Dock::Explorer),
        );
        traffic.update(design, settings, elapsed_s);
        lane_maps.update(design, settings);
        if let Some(no_way) = test_drive.update(design, settings, elapsed_s) {
            self.notices.post(Severity::Warning, no_way);
        }
        if let Some(error) = workspace.scenery.update(ctx, &workspace.design.session, &workspace.settings) {
            self.notices.post(Severity::Error, error);
        }
        if !workspace.gesture.is_editing() && ctx.input(|input| input.pointer.any_pressed()) {
            workspace.design.session.history.finish_gesture();
        }
    }

    /// Hands this frame's edits to the solver without waiting for the next frame.
    fn submit_edits(&mut self, ctx: &Context) {
        let Some(workspace) = &mut self.workspace else { return };
        // A whole drag, or all that is typed into one field, is one undo step.
        if !workspace.gesture.is_editing() && !self.was_typing && !ctx.input(|input| input.pointer.any_down()) {
            workspace.design.session.history.finish_gesture();
        }
        let shown = Arc::clone(&workspace.design.session.solution);
        workspace.design.session.sync();
        self.notices.tell_of(&workspace.design.session.take_news());
        let is_playing = workspace.test_drive.is_playing || workspace.traffic.is_playing;
        if is_playing || !Arc::ptr_eq(&shown, &workspace.design.session.solution) {
            ctx.request_repaint();
        }
    }
}

fn is_pressed_off_map(ctx: &Context, workspace: &Workspace) -> bool {
    let pressed = ctx.input(|input| input.pointer.press_origin().filter(|_| input.pointer.primary_pressed()));
    pressed.is_some_and(|at| match ctx.layer_id_at(at).filter(|layer| layer.order != Order::Background) {
        Some(window) => window.id != Notices::id(),
        None => !workspace.camera.screen().contains(at),
    })
}

impl eframe::App for Editor {
    fn logic(&mut self, ctx: &Context, _: &mut eframe::Frame) {
        self.update(ctx);
    }

    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        self.frame_ui(ui);
    }

    fn save(&mut self, storage: &mut dyn eframe::Storage) {
        let settings = self.workspace.as_ref().map_or(&self.files.first_settings, |workspace| &workspace.settings);
        eframe::set_value(storage, SETTINGS_KEY, settings);
        eframe::set_value(storage, RECENT_KEY, &self.files.recent);
    }

    fn on_exit(&mut self) {
        if let Err(error) = self.hand_over(false) {
            let _ = writeln!(std::io::stderr(), "error: the last edits could not be kept: {error}");
        }
    }
}

//! One frame of the editor: take input, lay out the panels, carry out commands.

use std::sync::Arc;

use eframe::egui::{CentralPanel, Context, Frame, Panel, Ui, ViewportCommand};

use super::commands::Command;
use super::files::{Departure, Dialogs, Files, OpenRequest};
use super::notices::{Notices, Severity};
use super::workspace::{Selection, Workspace};
use super::{map, panels, theme};

pub struct Editor {
    /// `None` until the first file has opened.
    pub(super) workspace: Option<Workspace>,
    pub(super) files: Files,
    notices: Notices,
    title: String,
    /// Escape leaves a text field or closes a menu, and then that is all it should do.
    was_typing: bool,
    was_popup_open: bool,
}

impl Editor {
    pub fn new(ctx: &Context, request: OpenRequest, dialogs: Dialogs) -> Self {
        theme::install(ctx);
        let mut files = Files::new(ctx, dialogs);
        files.depart(Departure::Open(request), None);
        Self {
            workspace: None,
            files,
            notices: Notices::default(),
            title: String::new(),
            was_typing: false,
            was_popup_open: false,
        }
    }

    fn run(&mut self, command: Command) {
        let workspace = &mut self.workspace;
        let was_editing = command != Command::FitMap
            && !matches!(command, Command::ToggleMarker | Command::ResizeBrush(_))
            && workspace.as_mut().is_some_and(Workspace::cancel_gesture);
        let session = workspace.as_ref().map(|workspace| &workspace.session);
        match (command, session) {
            (
                Command::Open
                | Command::Save
                | Command::SaveAs
                | Command::Export(_)
                | Command::ExportTargets
                | Command::ExportAgain
                | Command::Import
                | Command::Reload,
                _,
            ) if !self.files.is_idle() => {
                return self
                    .notices
                    .post(Severity::Warning, "Other file work is still in progress. Try again when it is done.");
            }
            (Command::Choose(linked), Some(session)) => return self.files.choose_linked(linked, session),
            (Command::ExportTargets | Command::ExportAgain, Some(session)) => {
                return self.files.export_targets(session, command == Command::ExportTargets);
            }
            (Command::Import, Some(session)) => return self.files.choose_import(session),
            (Command::Reload, Some(session)) => return self.files.reload(session),
            (Command::Open, _) => return self.files.choose_file_to_open(session),
            (Command::OpenDemo, _) => return self.files.depart(Departure::Open(OpenRequest::Demo), session),
            (Command::Quit, _) => return self.files.depart(Departure::Quit, session),
            (Command::Save, Some(session)) => return self.files.save(session),
            (Command::SaveAs, Some(session)) => return self.files.save_as(session),
            (Command::Export(format), Some(session)) => return self.files.choose_export(format, session),
            _ => {}
        }
        let Some(workspace) = workspace else { return };
        match command {
            // These have done their work if they took back a gesture.
            Command::Undo | Command::Delete | Command::Cancel if was_editing => {}
            Command::Undo => workspace.session.history.undo(),
            Command::Redo => workspace.session.history.redo(),
            Command::ToggleLock => workspace.selection.road_id().into_iter().for_each(|id| workspace.toggle_lock(id)),
            Command::ResizeBrush(factor) => workspace.settings.brush.resize(factor),
            Command::Delete => workspace.delete_selection(),
            Command::Cancel => workspace.selection = Selection::Nothing,
            Command::FitMap => workspace.camera.refit(),
            Command::ToggleMarker => workspace.settings.is_marker_moving ^= true,
            Command::Use(tool) => workspace.tool = tool,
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
}

impl eframe::App for Editor {
    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        let ctx = ui.ctx().clone();
        let document_before = self.workspace.as_ref().map(|workspace| Arc::clone(workspace.session.document()));
        self.take_window_events(&ctx);
        let has_keys = !self.files.is_asking() && !self.files.is_opening() && !self.was_popup_open;
        let mut command = has_keys.then(|| Command::from_keys(&ctx, self.was_typing)).flatten();
        if let Some(workspace) = &mut self.workspace {
            workspace.session.sync();
            workspace.drop_stale_selection();
            if !workspace.gesture.is_editing() && ctx.input(|input| input.pointer.any_pressed()) {
                workspace.session.history.finish_gesture();
            }
        }

        Panel::bottom("status").show(ui, |ui| panels::status_ui(ui, self.workspace.as_ref(), &mut self.files));
        if self.files.is_opening() && self.workspace.is_some() {
            ui.disable();
        }
        Panel::top("menu").show(ui, |ui| panels::top_bar_ui(ui, self.workspace.as_mut(), &mut command));
        if let Some(workspace) = &mut self.workspace {
            Panel::left("tools")
                .resizable(false)
                .exact_size(68.0)
                .show(ui, |ui| panels::tools_ui(ui, workspace.tool, &mut command));
            let side = Panel::right("inspector").default_size(316.0).size_range(300.0..=480.0);
            side.show(ui, |ui| panels::side_ui(ui, workspace, &mut command));
            let profile = Panel::bottom("profile").resizable(true).default_size(190.0).size_range(120.0..=420.0);
            profile.show(ui, |ui| panels::profile_ui(ui, workspace));
        }
        let map =
            CentralPanel::default().frame(Frame::NONE.fill(theme::BACKDROP)).show(ui, |ui| match &mut self.workspace {
                Some(workspace) => map::map_ui(ui, workspace),
                None => panels::welcome_ui(ui, &self.files, &mut command),
            });
        self.notices.ui(&ctx, map.response.rect);

        if let Some(command) = command {
            self.run(command);
        }
        if self.workspace.as_ref().map(|workspace| workspace.session.document()) != document_before.as_ref() {
            self.notices.clear_errors();
        }
        self.files.update(&mut self.workspace, &mut self.notices);
        (self.was_typing, self.was_popup_open) = (ctx.text_edit_focused(), ctx.any_popup_open());
        if let Some(workspace) = &mut self.workspace {
            // A whole drag, or all that is typed into one field, is one undo step.
            if !workspace.gesture.is_editing() && !self.was_typing && !ctx.input(|input| input.pointer.any_down()) {
                workspace.session.history.finish_gesture();
            }
            let shown = Arc::clone(&workspace.session.solution);
            workspace.session.sync();
            self.notices.tell_of(&workspace.session.take_news());
            if !Arc::ptr_eq(&shown, &workspace.session.solution) {
                ctx.request_repaint();
            }
        }
        self.update_title(&ctx);
    }
}

//! What each command does.

use super::Editor;
use crate::editor::commands::Command;
use crate::editor::files::{Departure, OpenRequest, Purpose};
use crate::editor::gesture::Tool;
use crate::editor::notices::Severity;
use crate::editor::scale::ScaleDialog;
use crate::editor::selection::Selection;
use crate::editor::settings::{BRUSH_POINTS, Dock, Views};
use crate::editor::workspace::Workspace;

const BUSY: &str = "A file is still being read or written; see the status line. Try again when it is done.";

impl Editor {
    pub(in crate::editor) fn run(&mut self, command: Command) {
        let keeps_gesture = matches!(command, Command::FitMap | Command::Play | Command::ResizeBrush(_));
        let was_editing = !keeps_gesture && self.workspace.as_mut().is_some_and(Workspace::cancel_gesture);
        let (files, session) = (&mut self.files, self.workspace.as_ref().map(|workspace| &workspace.session));
        match (command, session) {
            // These have done their work if they took back a gesture.
            (Command::Undo | Command::Delete | Command::Cancel, _) if was_editing => {}
            (Command::Cancel, _) if self.lists_shortcuts => self.lists_shortcuts = false,
            (Command::ListShortcuts, _) => self.lists_shortcuts ^= true,

            _ if needs_idle_files(command) && !files.is_idle() => self.notices.post(Severity::Warning, BUSY),
            (Command::Open, _) => files.choose(Purpose::Open, session),
            (Command::OpenDemo, _) => files.depart(Departure::Open(OpenRequest::Demo), session),
            (Command::OpenRecent(index), _) => {
                if let Some(path) = files.recent.paths().get(index).cloned() {
                    files.depart(Departure::Open(OpenRequest::file(path)), session);
                }
            }
            (Command::Quit, _) => files.depart(Departure::Quit, session),

            (_, None) => {}
            (Command::Save, Some(session)) => files.save(session),
            (Command::SaveAs, _) => files.choose(Purpose::Save, session),
            (Command::Export(format), _) => files.choose(Purpose::Export(format), session),
            (Command::ExportForecast, _) => files.choose(Purpose::ExportForecast, session),
            (Command::ExportTargets, Some(session)) => files.ask_what_to_export(session),
            (Command::ExportAgain, Some(session)) => files.export_again(session),
            (Command::Choose(linked), _) => files.choose(Purpose::Link(linked), session),
            (Command::Import(wanted), _) => files.choose(Purpose::Import(wanted), session),
            (Command::Reload, Some(session)) => files.reload(session),
            _ => self.workspace.iter_mut().for_each(|workspace| run_in(workspace, command)),
        }
    }
}

/// Saving and leaving wait their turn instead.
fn needs_idle_files(command: Command) -> bool {
    use Command::*;
    matches!(
        command,
        Open | SaveAs | Export(_) | ExportTargets | ExportAgain | ExportForecast | Choose(_) | Import(_) | Reload
    )
}

fn run_in(workspace: &mut Workspace, command: Command) {
    match command {
        Command::Undo => workspace.session.history.undo(),
        Command::Redo => workspace.session.history.redo(),
        Command::Delete => workspace.delete_selection(),
        Command::Cancel if workspace.test_drive.remove() => {}
        Command::Cancel => workspace.selection = Selection::Nothing,
        Command::SelectAll => workspace.select_all(),
        Command::ToggleLock => workspace.toggle_lock(),
        Command::SetScale => workspace.scale_dialog = Some(ScaleDialog::new(&workspace.session.solution.terrain)),
        Command::Show(views) => workspace.settings.views = views,
        Command::FitMap => workspace.camera.refit(),
        Command::FitSelection => workspace.fit_selection(),
        Command::Explore => {
            let is_open = workspace.settings.dock == Some(Dock::Explorer);
            workspace.settings.dock = Some(if is_open { Dock::Profile } else { Dock::Explorer });
        }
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
        Command::ResizeBrush(factor) => {
            if let Some(points) = workspace.brush_points() {
                *points = (*points * factor).clamp(*BRUSH_POINTS.start(), *BRUSH_POINTS.end());
            }
        }
        _ => {}
    }
    workspace.drop_stale_selection();
}

//! What each command does.

use std::path::Path;
use std::sync::Arc;

use eframe::egui::{Context, Event, ViewportCommand};
use glam::DVec2;

use super::Editor;
use crate::editor::commands::Command;
use crate::editor::files::{Leaving, OpenRequest, Purpose};
use crate::editor::gesture::Tool;
use crate::editor::manual;
use crate::editor::notices::{FollowUp, Notices, Severity};
use crate::editor::scale::ScaleDialog;
use crate::editor::selection::Selection;
use crate::editor::settings::{BRUSH_POINTS, Dock, SideTab, Views};
use crate::editor::workspace::Workspace;
use crate::quantity::units;

const DUPLICATE_OFFSET_POINTS: DVec2 = DVec2::new(40.0, -40.0);
const BUSY: &str = "A file is still being read or written; see the status line. Try again when it is done.";

impl Editor {
    pub(in crate::editor) fn run(&mut self, command: Command) {
        if matches!(command, Command::Undo | Command::Delete)
            && self.workspace.as_mut().is_some_and(Workspace::take_back_point)
        {
            return;
        }
        let keeps_gesture = matches!(command, Command::FitMap | Command::Play | Command::ResizeBrush(_));
        let was_editing = !keeps_gesture && self.workspace.as_mut().is_some_and(Workspace::cancel_gesture);
        let (files, session) = (&mut self.files, self.workspace.as_ref().map(|workspace| &workspace.design.session));
        match (command, session) {
            // These have done their work if they took back a gesture.
            (Command::Undo | Command::Delete | Command::Cancel, _) if was_editing => {}
            (Command::Cancel, _) if self.lists_shortcuts => self.lists_shortcuts = false,
            (Command::ListShortcuts, _) => self.lists_shortcuts ^= true,

            (Command::OpenManual, _) => self.open_manual(),
            _ if needs_idle_files(command) && !files.is_idle() => self.notices.post(Severity::Warning, BUSY),
            (Command::Open, _) => files.choose(Purpose::Open, session),
            (Command::OpenDemo, _) => files.depart(Leaving::Open(OpenRequest::Demo), session),
            (Command::OpenRecent(index), _) => {
                if let Some(path) = files.recent.paths().get(index).cloned() {
                    files.depart(Leaving::Open(OpenRequest::file(path)), session);
                }
            }
            (Command::Quit, _) => files.depart(Leaving::Quit, session),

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
            _ => {
                self.workspace.iter_mut().for_each(|workspace| run_in(workspace, command, &self.ctx, &mut self.notices))
            }
        }
    }

    fn open_manual(&mut self) {
        let folder = eframe::storage_dir("switchback").unwrap_or_else(std::env::temp_dir).join("manual");
        match manual::write(&folder) {
            Ok(page) => self.show_file(&page),
            Err(error) => {
                self.notices.post(Severity::Error, format!("cannot write the manual to {}: {error}", folder.display()))
            }
        }
    }

    fn show_file(&mut self, path: &Path) {
        if let Err(error) = opener::open(path) {
            self.notices.post(Severity::Warning, format!("cannot show {}: {error}; open it yourself", path.display()));
        }
    }

    pub(super) fn follow_up(&mut self, follow_up: FollowUp) {
        match (follow_up, &mut self.workspace) {
            (FollowUp::OpenFolder(folder), _) => self.show_file(&folder),
            (FollowUp::KeepRoads(ids), Some(workspace)) => {
                workspace.cancel_gesture();
                ids.into_iter().for_each(|id| workspace.design.keep_road(id));
            }
            (FollowUp::KeepRoads(_), None) => {}
        }
    }

    /// The system hands over the clipboard's text as an event.
    pub(super) fn take_pasted_text(&mut self) {
        let text_of = |event: &Event| if let Event::Paste(text) = event { Some(text.clone()) } else { None };
        let Some((text, workspace)) =
            self.ctx.input(|input| input.events.iter().find_map(text_of)).zip(self.workspace.as_mut())
        else {
            return;
        };
        workspace.cancel_gesture();
        let centre = workspace.hover.pointer.unwrap_or(workspace.camera.centre());
        let clipping = serde_json::from_str(&text)
            .map_err(|_| "the clipboard holds no places or roads; copy some first".to_owned());
        if let Err(error) = clipping.and_then(|clipping| workspace.design.paste(&clipping, centre)) {
            self.notices.post(Severity::Warning, error);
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

fn run_in(workspace: &mut Workspace, command: Command, ctx: &Context, notices: &mut Notices) {
    let (design, metres_per_point) = (&mut workspace.design, workspace.camera.metres_per_point());
    let refuse = |reason: &str| notices.post(Severity::Warning, reason);
    match command {
        Command::Undo => notices.tell_of_history(design.session.undo().map(|change| format!("undid {change}"))),
        Command::Redo => notices.tell_of_history(design.session.redo().map(|change| format!("redid {change}"))),
        Command::Delete => design.delete_selection(),
        Command::LayAfresh => design.lay_selection_afresh(),
        Command::Split => design.split_road(workspace.hover.last_point).unwrap_or_else(refuse),
        Command::Join => design.join_roads().unwrap_or_else(refuse),
        Command::Reverse => design.reverse_road().unwrap_or_else(refuse),
        Command::ToggleCircuit => design.close_or_open_road().unwrap_or_else(refuse),
        Command::TakeOffer => workspace.offers.take(design),
        Command::Rename => (design.is_renaming, workspace.settings.side_tab) = (true, SideTab::Design),
        Command::Copy => design
            .copy()
            .and_then(|clipping| serde_json::to_string(&clipping).ok())
            .into_iter()
            .for_each(|text| ctx.copy_text(text)),
        Command::Paste => ctx.send_viewport_cmd(ViewportCommand::RequestPaste),
        Command::Duplicate => {
            if let Some(clipping) = design.copy() {
                let [min, max] = clipping.bounds();
                let pasted = design.paste(&clipping, min.midpoint(max) + DUPLICATE_OFFSET_POINTS * metres_per_point);
                pasted.unwrap_or_else(|error| notices.post(Severity::Warning, error));
            }
        }
        Command::Nudge(points) => {
            let step_m = units::round_up_to_1_2_5(metres_per_point);
            design.move_selection(&Arc::clone(design.session.document()), DVec2::from(points.map(f64::from)) * step_m);
        }
        Command::Cancel if workspace.test_drive.remove() => {}
        Command::Cancel if design.stretch.take().is_some() => {}
        Command::Cancel => design.selection = Selection::Nothing,
        Command::SelectAll => design.select_all(),
        Command::ToggleLock => design.toggle_lock(),
        Command::SetScale => workspace.scale_dialog = Some(ScaleDialog::new(&design.session.solution.terrain)),
        Command::Show(views) => workspace.settings.views = views,
        Command::FitMap => workspace.camera.refit(),
        Command::FitSelection => design.fit_selection(&mut workspace.camera),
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

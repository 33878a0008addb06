//! The status line.

use eframe::egui::{Align, Label, Layout, ProgressBar, RichText, Ui};

use crate::editor::files::{Activity, Files};
use crate::editor::workspace::{SideWork, Workspace};

pub fn status_ui(ui: &mut Ui, mut workspace: Option<&mut Workspace>, files: &mut Files) {
    ui.horizontal(|ui| {
        ui.set_min_height(20.0);
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            match (files.activity(), &mut workspace) {
                (Some(activity), _) => {
                    let text = match activity {
                        Activity::Opening => "Opening",
                        Activity::Importing => "Importing",
                        Activity::Reloading => "Reloading the heightmap",
                        Activity::Saving => "Saving",
                        Activity::AwaitingRoads => "Finishing the roads to export",
                        Activity::Exporting => "Exporting",
                    };
                    if progress_ui(ui, text, files.progress(), activity != Activity::Saving) {
                        files.stop();
                    }
                }
                (None, Some(workspace)) => work_ui(ui, workspace),
                (None, None) => {}
            }
            if let Some(workspace) = workspace {
                // It comes and goes with the pointer, so a button beyond it would jump away from a click.
                if let Some(position) = position_text(workspace) {
                    ui.add_space(8.0);
                    ui.label(position);
                }
                ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                    ui.add(Label::new(RichText::new(workspace.hint()).weak()).truncate())
                });
            }
        });
    });
}

fn work_ui(ui: &mut Ui, workspace: &mut Workspace) {
    let session = &mut workspace.design.session;
    if session.is_stopped() {
        if ui.small_button("Resume").on_hover_text("Finish the roads").clicked() {
            session.resume();
        }
    } else if !session.is_settled() {
        if progress_ui(ui, "Laying roads", session.progress(), true) {
            session.stop();
        }
    } else if let Some(SideWork { name, task }) = workspace.side_work()
        && progress_ui(ui, name, task.progress(), true)
    {
        task.cancel();
    }
}

/// Returns whether the work is to stop.
fn progress_ui(ui: &mut Ui, text: &str, progress: f32, can_stop: bool) -> bool {
    let is_stopped = can_stop && ui.small_button("Stop").on_hover_text("Give up on this").clicked();
    ui.add(ProgressBar::new(progress).desired_width(80.0).desired_height(6.0));
    ui.label(text);
    ui.ctx().request_repaint_after_secs(0.1);
    is_stopped
}

fn position_text(workspace: &Workspace) -> Option<String> {
    let heights = workspace.design.session.terrain().heights();
    let point = workspace.hover.pointer.filter(|&point| heights.contains(point))?;
    let height_m = heights.height_at(point);
    let ground = if height_m.is_nan() {
        "void".into()
    } else {
        format!("height {height_m:.1} m    slope {:.0}%", 100.0 * heights.gradient_at(point).length())
    };
    Some(format!("x {:.1} m    y {:.1} m    {ground}", point.x, point.y))
}

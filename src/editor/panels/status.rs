//! The status line, and what the window shows before a terrain is open.

use eframe::egui::{Align, Label, Layout, ProgressBar, RichText, Ui};

use crate::editor::commands::Command;
use crate::editor::files::{Activity, Files};
use crate::editor::workspace::Workspace;

pub fn status_ui(ui: &mut Ui, workspace: Option<&Workspace>, files: &mut Files) {
    ui.horizontal(|ui| {
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            if let Some(position) = workspace.and_then(position_text) {
                ui.label(position);
                ui.separator();
            }
            if let Some((activity, progress)) = files.activity() {
                let (text, can_cancel) = match activity {
                    Activity::Opening => ("Opening", true),
                    Activity::Saving => ("Saving", false),
                    Activity::AwaitingRoads => ("Finishing the roads to export", true),
                    Activity::Exporting => ("Exporting", false),
                };
                if can_cancel && ui.small_button("Stop").on_hover_text("Give up on this").clicked() {
                    files.cancel();
                }
                progress_ui(ui, text, progress);
            } else if let Some(Workspace { session, .. }) =
                workspace.filter(|workspace| !workspace.session.is_settled())
            {
                progress_ui(ui, "Refining", session.progress());
            }
            if let Some(workspace) = workspace {
                ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                    ui.add(Label::new(RichText::new(workspace.hint()).weak()).truncate())
                });
            }
        });
    });
}

fn progress_ui(ui: &mut Ui, text: &str, progress: f32) {
    ui.add(ProgressBar::new(progress).desired_width(80.0).desired_height(6.0));
    ui.label(text);
    ui.ctx().request_repaint_after_secs(0.1);
}

fn position_text(workspace: &Workspace) -> Option<String> {
    let heights = workspace.session.terrain().heights();
    let point = workspace.pointer.filter(|&point| heights.contains(point))?;
    let height_m = heights.height_at(point);
    let ground = if height_m.is_nan() {
        "void".into()
    } else {
        format!("height {height_m:.1} m    slope {:.0}%", 100.0 * heights.gradient_at(point).length())
    };
    Some(format!("x {:.1} m    y {:.1} m    {ground}", point.x, point.y))
}

pub fn welcome_ui(ui: &mut Ui, files: &Files, command: &mut Option<Command>) {
    ui.set_min_size(ui.available_size());
    ui.add_space(ui.available_height() * 0.35);
    ui.vertical_centered(|ui| {
        ui.label(RichText::new("Switchback").size(30.0).strong());
        if files.activity().is_some() {
            ui.label("Preparing the terrain…");
            return;
        }
        ui.label("Drop a heightmap or a project here.");
        for choice in [Command::Open, Command::OpenDemo] {
            if ui.button(choice.label()).on_hover_text(choice.tooltip()).clicked() {
                *command = Some(choice);
            }
        }
    });
}

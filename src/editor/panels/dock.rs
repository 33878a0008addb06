//! The panel under the map, and its tabs.

use eframe::egui::{Button, Panel, Ui};

use super::{drive, explorer, forecast, marks, profile};
use crate::editor::commands::Command;
use crate::editor::settings::{Dock, Settings};
use crate::editor::widgets::remark_ui;
use crate::editor::workspace::Workspace;

const LEAST_MAP_POINTS: f32 = 340.0;

pub fn dock_ui(ui: &mut Ui, workspace: &mut Workspace) {
    let Workspace { settings, hover, explorer, .. } = workspace;
    let hover_m = hover.profile_m.take().or(hover.map_m);
    let hovered_route = explorer.hovered();
    explorer.plot_hover = None;
    let Some(dock) = settings.dock else {
        Panel::bottom("closed dock").show(ui, |ui| ui.horizontal(|ui| tabs_ui(ui, settings)));
        return;
    };
    let room = ui.available_height();
    let panel = Panel::bottom("dock").resizable(true).default_size((0.26 * room).clamp(140.0, 320.0));
    panel.size_range(130.0..=(0.65 * room).min(room - LEAST_MAP_POINTS).max(140.0)).show(ui, |ui| {
        ui.set_min_height(ui.available_height());
        ui.add_space(2.0);
        let Workspace { design, settings, camera, explorer, test_drive, traffic, .. } = workspace;
        let laid = design.selected_whole().cloned();
        ui.horizontal(|ui| {
            // What can be asked of a stretch needs the whole row.
            if dock != Dock::Profile || laid.is_none() || design.stretch.is_none() {
                tabs_ui(ui, settings);
            } else if ui.button("Done").on_hover_text("Let go of this stretch").clicked() {
                design.stretch = None;
            }
            ui.separator();
            match (dock, &laid) {
                (Dock::Profile, Some(laid)) if design.stretch.is_some() => marks::stretch_ui(ui, design, laid),
                (Dock::Profile, Some(laid)) => profile::heading_ui(ui, test_drive, design, settings, laid, hover_m),
                (Dock::Explorer, _) => explorer::heading_ui(ui),
                (Dock::Drive, _) => drive::heading_ui(ui, settings),
                (Dock::Traffic, _) => forecast::heading_ui(ui, traffic),
                (Dock::Profile, None) => {}
            }
        });
        match (dock, &laid, design.selection.road_id()) {
            (Dock::Profile, Some(laid), _) => {
                workspace.hover.profile_m = profile::profile_ui(ui, workspace, laid, hover_m)
            }
            (Dock::Profile, None, Some(_)) if !design.session.is_settled() => remark_ui(ui, "Searching for this road…"),
            (Dock::Profile, None, Some(_)) => remark_ui(ui, "This road has no route of its own."),
            (Dock::Profile, ..) => remark_ui(ui, "Select a road to see its height, grade and curvature."),
            (Dock::Drive, ..) => drive::drive_ui(ui, test_drive, design, settings),
            (Dock::Traffic, ..) => forecast::forecast_ui(ui, traffic, design, settings, camera),
            (Dock::Explorer, Some(laid), _) if laid.request.is_drawn() => {
                remark_ui(ui, "This road is drawn, so every λ gives it the same route.")
            }
            (Dock::Explorer, _, Some(_)) => explorer::explorer_ui(ui, explorer, design, hovered_route),
            (Dock::Explorer, ..) => {
                remark_ui(ui, "Select a road to compare the routes that other values of λ give it.")
            }
        }
    });
}

/// A click on the open tab folds the panel away.
fn tabs_ui(ui: &mut Ui, settings: &mut Settings) {
    let tabs = [
        (Dock::Profile, "Profile", "The selected road's height, grade and curvature".into()),
        (Dock::Explorer, Command::Explore.label(), Command::Explore.tooltip_with_key(ui.ctx())),
        (Dock::Drive, "Test drive", "Play, pause and scrub the car's trip".into()),
        (Dock::Traffic, "Forecast", "Where the project's vehicles are at any time, and which collide".into()),
    ];
    for (dock, name, tooltip) in tabs {
        let is_open = settings.dock == Some(dock);
        let tooltip = if is_open { "Fold this panel away".into() } else { tooltip };
        if ui.add(Button::selectable(is_open, name)).on_hover_text(tooltip).clicked() {
            settings.dock = (!is_open).then_some(dock);
        }
    }
}

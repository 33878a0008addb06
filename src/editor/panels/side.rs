//! The side panel: what is being designed, how it has come out, and the project's settings.

use eframe::egui::{Button, RichText, ScrollArea, Ui};

use super::classes::classes_ui;
use super::network::network_ui;
use super::outline::outline_ui;
use super::place::place_ui;
use super::review::{problem_count, review_ui, totals_ui};
use super::road::road_ui;
use super::terrain::{picture_ui, terrain_ui};
use super::zones::zone_ui;
use crate::editor::commands::Command;
use crate::editor::selection::{Group, Selection};
use crate::editor::settings::{Settings, SideTab};
use crate::editor::widgets::{field_row, number_ui, section_ui, table_ui};
use crate::editor::workspace::Workspace;
use crate::quantity::units;

pub fn side_ui(ui: &mut Ui, workspace: &mut Workspace, command: &mut Option<Command>) {
    ui.add_space(4.0);
    let review = match problem_count(&workspace.session.solution) {
        0 => RichText::new("Review"),
        count => RichText::new(format!("Review ({count})")).color(ui.visuals().error_fg_color),
    };
    let tabs = [
        (SideTab::Design, RichText::new("Design"), "Roads, places and zones, and the selected one's settings"),
        (SideTab::Review, review, "Totals, problems, and roads that moved"),
        (SideTab::Traffic, RichText::new("Traffic"), "Vehicles, and travel times between places"),
        (SideTab::Project, RichText::new("Project"), "Terrain, water, your picture and the road classes"),
    ];
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        // Each takes the room that its name needs, since a count makes one longer.
        for (tab, name, tooltip) in tabs {
            let button =
                Button::selectable(workspace.settings.side_tab == tab, name).truncate().min_size([60.0, 22.0].into());
            if ui.add(button).on_hover_text(tooltip).clicked() {
                workspace.settings.side_tab = tab;
            }
        }
    });
    ui.separator();
    // Scrolling both ways keeps a wide row from widening the panel, which would move the map under the pointer.
    ScrollArea::both().id_salt(workspace.settings.side_tab as u8).auto_shrink(false).show(ui, |ui| {
        ui.set_max_width(ui.available_width());
        match workspace.settings.side_tab {
            SideTab::Design => design_ui(ui, workspace, command),
            SideTab::Review => review_ui(ui, workspace),
            SideTab::Traffic => super::vehicles::traffic_ui(ui, workspace, command),
            SideTab::Project => {
                section_ui(ui, "Terrain", true, |ui| terrain_ui(ui, workspace, command));
                section_ui(ui, "Your picture", true, |ui| picture_ui(ui, workspace, command));
                section_ui(ui, "Classes, for all roads", true, |ui| classes_ui(ui, workspace));
                section_ui(ui, "Export settings", false, |ui| export_settings_ui(ui, &mut workspace.settings));
            }
        }
    });
}

fn design_ui(ui: &mut Ui, workspace: &mut Workspace, command: &mut Option<Command>) {
    outline_ui(ui, workspace);
    match workspace.selection.clone() {
        Selection::Zone(id) => section_ui(ui, "Selected zone", true, |ui| zone_ui(ui, workspace, id, command)),
        Selection::Road { .. } => road_ui(ui, workspace, command),
        Selection::Place(id) => section_ui(ui, "Selected place", true, |ui| place_ui(ui, workspace, id, command)),
        Selection::Several(group) => section_ui(ui, "Selection", true, |ui| group_ui(ui, workspace, &group, command)),
        Selection::Nothing | Selection::Vehicle(_) => {}
    }
    section_ui(ui, "Network", true, |ui| network_ui(ui, workspace));
}

fn group_ui(ui: &mut Ui, workspace: &Workspace, group: &Group, command: &mut Option<Command>) {
    ui.label(format!("{} and {}", units::count(group.places.len(), "place"), units::count(group.roads.len(), "road")));
    if !group.roads.is_empty() {
        totals_ui(ui, workspace.session.solution.roads.iter().filter(|road| group.roads.contains(&road.id)));
        ui.weak("The class and λ above are set on all of these.");
    }
    ui.horizontal(|ui| {
        if !group.roads.is_empty() {
            Command::ToggleLock.button_ui(ui, command);
        }
        Command::Delete.button_ui(ui, command);
    });
}

fn export_settings_ui(ui: &mut Ui, settings: &mut Settings) {
    table_ui(ui, "export", |ui| {
        field_row(
            ui,
            "Sample spacing",
            "The longest step between the evenly spaced points of an export",
            |ui, label| {
                number_ui(ui, label, &mut settings.export_spacing_m, 0.01..=1000.0, " m");
            },
        );
    });
    ui.checkbox(&mut settings.exports_details, "Include paths and ellipses")
        .on_hover_text("Add each leg's searched path, cost and ellipses to the JSON");
}

//! The side panel: a list of roads and places, and below it the selected one's details.

use eframe::egui::{Button, RichText, ScrollArea, TextEdit, Ui};

use super::classes::{class_choice_ui, classes_ui};
use super::fields::{field_row, number_ui, optional_row, quantity_row, section_ui, table_ui};
use super::network::{network_ui, problems_ui};
use super::road::road_ui;
use super::terrain::terrain_ui;
use super::top_bar::export_settings_ui;
use super::zones::{brush_ui, zone_ui, zones_ui};
use crate::editor::commands::Command;
use crate::editor::map::Tool;
use crate::editor::workspace::{Selection, Workspace};
use crate::project::{Edit, PlaceId, RoadId};
use crate::road::ClassValues;
use crate::solve::{Source, State};
use crate::units;

const LIST_HEIGHT_POINTS: f32 = 150.0;
const ROW_POINTS: f32 = 21.0;

pub fn side_ui(ui: &mut Ui, workspace: &mut Workspace, command: &mut Option<Command>) {
    ui.add_space(4.0);
    // Scrolling both ways keeps a wide row from widening the panel, which would move the map under the pointer.
    ScrollArea::both().auto_shrink(false).show(ui, |ui| {
        ui.set_max_width(ui.available_width());
        if workspace.tool == Tool::Zone {
            section_ui(ui, "Brush", true, |ui| brush_ui(ui, workspace));
        }
        section_ui(ui, "Network", true, |ui| network_ui(ui, workspace));
        section_ui(ui, "Roads", true, |ui| roads_ui(ui, workspace));
        problems_ui(ui, workspace);
        if !workspace.session.document().places.is_empty() {
            section_ui(ui, "Places", false, |ui| places_ui(ui, workspace));
        }
        if workspace.tool == Tool::Zone || !workspace.session.document().zones.is_empty() {
            section_ui(ui, "Zones", true, |ui| zones_ui(ui, workspace));
        }
        match workspace.selection {
            Selection::Zone(id) => section_ui(ui, "Selected zone", true, |ui| zone_ui(ui, workspace, id, command)),
            Selection::Road { .. } => road_ui(ui, workspace, command),
            Selection::Place(id) => section_ui(ui, "Selected place", true, |ui| place_ui(ui, workspace, id, command)),
            Selection::Nothing => {}
        }
        section_ui(ui, "Terrain", true, |ui| terrain_ui(ui, workspace, command));
        section_ui(ui, "Classes, for all roads", false, |ui| classes_ui(ui, workspace));
        section_ui(ui, "Export settings", false, |ui| export_settings_ui(ui, &mut workspace.settings));
    });
}

fn roads_ui(ui: &mut Ui, workspace: &mut Workspace) {
    let Workspace { session, selection, .. } = workspace;
    let derived =
        session.solution.roads.iter().filter(|road| road.id.is_derived() && session.document().road(road.id).is_none());
    let ids: Vec<RoadId> =
        session.document().roads.iter().map(|road| road.id).chain(derived.map(|road| road.id)).collect();
    if ids.is_empty() {
        ui.weak("None yet. Click twice on the map to lay one.");
    }
    list_ui(ui, "roads", &ids, |ui, &id| {
        let (own, solved) = (session.document().road(id), session.solution.road(id));
        let detail = match solved.map(|solved| (solved, &solved.state)) {
            Some((solved, State::Laid(laid))) => {
                let remark = match (own, solved.source) {
                    (_, Source::Connected(_)) => ", auto",
                    (Some(own), _) if own.has_locks() => ", locked",
                    (Some(own), _) if own.overrides != ClassValues::default() => ", changed",
                    _ => "",
                };
                let text =
                    RichText::new(format!("{}{remark}   {}", solved.class, units::metres(laid.shape.spline.length())))
                        .small();
                if solved.flaws.is_empty() { text } else { text.color(ui.visuals().error_fg_color) }
            }
            Some((_, State::Shared)) => RichText::new("on other roads").small(),
            Some((solved, _)) if solved.problem().is_some() => {
                RichText::new("not laid").color(ui.visuals().error_fg_color)
            }
            _ => RichText::new("searching…").small(),
        };
        let title = own.map(|own| own.title()).or(solved.map(|solved| solved.name.clone())).unwrap_or_default();
        if row_ui(ui, selection.road_id() == Some(id), &title, detail) {
            *selection = Selection::road(id);
        }
    });
}

fn places_ui(ui: &mut Ui, workspace: &mut Workspace) {
    let Workspace { session, selection, .. } = workspace;
    list_ui(ui, "places", &session.document().places, |ui, place| {
        if row_ui(ui, *selection == Selection::Place(place.id), &place.name, RichText::new("")) {
            *selection = Selection::Place(place.id);
        }
    });
}

pub fn list_ui<T>(ui: &mut Ui, name: &str, items: &[T], mut item_ui: impl FnMut(&mut Ui, &T)) {
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        ScrollArea::vertical().id_salt(name).max_height(LIST_HEIGHT_POINTS).show_rows(
            ui,
            ROW_POINTS,
            items.len(),
            |ui, rows| {
                for item in &items[rows] {
                    item_ui(ui, item);
                }
            },
        );
    });
}

/// Returns whether it was clicked.
pub fn row_ui(ui: &mut Ui, is_selected: bool, title: &str, detail: RichText) -> bool {
    let row = Button::selectable(is_selected, title).right_text(detail).truncate();
    ui.add_sized([ui.available_width(), ROW_POINTS], row).on_hover_text("Select it").clicked()
}

fn place_ui(ui: &mut Ui, workspace: &mut Workspace, id: PlaceId, command: &mut Option<Command>) {
    let document = workspace.session.document();
    let Some(stored) = document.place(id) else { return };
    let mut place = stored.clone();
    let extent_m = workspace.session.terrain().heights().extent_m();
    table_ui(ui, "place", |ui| {
        field_row(ui, "Name", "Roads refer to a place by its name, so no two can share one", |ui, label| {
            // What is typed may be blank or taken for a moment, and the document accepts neither.
            let memory = ui.scope_id().with(id);
            place.name = ui.data(|data| data.get_temp(memory)).unwrap_or_else(|| stored.name.clone());
            if ui.add(TextEdit::singleline(&mut place.name)).labelled_by(label).has_focus() {
                ui.data_mut(|data| data.insert_temp(memory, place.name.clone()));
            } else {
                ui.data_mut(|data| data.remove::<String>(memory));
                place.name.clone_from(&stored.name);
            }
        });
        field_row(ui, "Position", "Metres east and north of the map's south-west corner", |ui, label| {
            number_ui(ui, label, &mut place.at.x, 0.0..=extent_m.x, " m");
            number_ui(ui, label, &mut place.at.y, 0.0..=extent_m.y, " m");
        });
        quantity_row(
            ui,
            "Level pad",
            "The radius of flat ground that its roads cross without climbing",
            &mut place.pad,
            15.0,
        );
        if let Some(connect) = &document.connect {
            let tooltip = "“Connect places” joins the places of a higher class first, by roads of that class";
            optional_row(
                ui,
                "Own class",
                tooltip,
                &mut place.class,
                connect.class_name().into(),
                |ui, label, class| {
                    *class = class_choice_ui(ui, label, document, class).unwrap_or_else(|| class.clone());
                },
            );
        }
    });
    if document.place_named(&place.name).is_some_and(|other| other.id != id) {
        ui.colored_label(ui.visuals().warn_fg_color, "Another place has this name.");
    }
    if workspace.session.terrain().obstacle_at(place.at).is_some() {
        ui.colored_label(
            ui.visuals().warn_fg_color,
            "No road can reach this place: it is in water, on a void or off the map.",
        );
    }
    if ui.button("Delete place").on_hover_text("Its roads stay where they are").clicked() {
        *command = Some(Command::Delete);
    }
    if place != *stored {
        workspace.apply(Edit::replace_place(document, place));
    }
}

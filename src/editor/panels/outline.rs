//! The lists of roads, places and zones.

use eframe::egui::{RichText, Ui};

use super::zones::zones_ui;
use crate::editor::selection::Selection;
use crate::editor::widgets::{LIST_HEIGHT_POINTS, list_ui, row_ui};
use crate::editor::workspace::Workspace;
use crate::quantity::units;
use crate::road::ClassValues;
use crate::solve::{RoadSource, RoadState};

const ROW_TOOLTIP: &str = "Select it. Shift adds it to the selection, and Shift+F goes there";

#[derive(Clone, Copy, Default, PartialEq)]
enum List {
    #[default]
    Roads,
    Places,
    Zones,
}

/// The list follows the kind of thing that is selected, and keeps its height so that nothing below it jumps.
pub fn outline_ui(ui: &mut Ui, workspace: &mut Workspace) {
    let wanted = match workspace.selection {
        Selection::Road { .. } => Some(List::Roads),
        Selection::Place(_) => Some(List::Places),
        Selection::Zone(_) => Some(List::Zones),
        Selection::Nothing | Selection::Several(_) | Selection::Vehicle(_) => None,
    };
    let cache = ui.scope_id().with("list");
    let (shown, last_wanted): (List, Option<List>) = ui.data(|data| data.get_temp(cache)).unwrap_or_default();
    let mut shown = wanted.filter(|_| wanted != last_wanted).unwrap_or(shown);
    let (document, roads) = (workspace.session.document(), workspace.session.solution.roads.len());
    ui.horizontal(|ui| {
        for (list, name, count) in [
            (List::Roads, "Roads", roads),
            (List::Places, "Places", document.places.len()),
            (List::Zones, "Zones", document.zones.len()),
        ] {
            ui.selectable_value(&mut shown, list, RichText::new(format!("{name}  {count}")).small())
                .on_hover_text("List them");
        }
    });
    ui.data_mut(|data| data.insert_temp(cache, (shown, wanted)));
    ui.vertical(|ui| {
        ui.set_min_height(LIST_HEIGHT_POINTS);
        match shown {
            List::Roads => roads_ui(ui, workspace),
            List::Places => places_ui(ui, workspace),
            List::Zones => zones_ui(ui, workspace),
        }
    });
    ui.separator();
}

fn pick(ui: &Ui, selection: &mut Selection, picked: Selection) {
    let adds = ui.input(|input| input.modifiers.shift || input.modifiers.command);
    *selection = if adds { selection.toggled(&picked) } else { picked };
}

fn roads_ui(ui: &mut Ui, workspace: &mut Workspace) {
    let ids = workspace.road_ids();
    let Workspace { session, selection, .. } = workspace;
    if ids.is_empty() {
        ui.weak("None yet. Click twice on the map to lay one.");
    }
    list_ui(ui, "roads", &ids, |ui, &id| {
        let (own, solved) = (session.document().road(id), session.solution.road(id));
        let detail = match solved.map(|solved| (solved, &solved.state)) {
            Some((solved, RoadState::Laid(laid))) => {
                let remark = match (own, solved.source) {
                    (_, RoadSource::Connected(_)) => ", auto",
                    (Some(own), _) if own.has_locks() => ", locked",
                    (Some(own), _) if own.overrides != ClassValues::default() => ", changed",
                    _ => "",
                };
                let text = RichText::new(format!(
                    "{}{remark}   {}",
                    solved.class,
                    units::metres(laid.alignment.spline.length())
                ))
                .small();
                if solved.violations.is_empty() { text } else { text.color(ui.visuals().error_fg_color) }
            }
            Some((_, RoadState::Shared)) => RichText::new("on other roads").small(),
            Some((solved, _)) if solved.problem().is_some() => {
                RichText::new("not laid").color(ui.visuals().error_fg_color)
            }
            _ => RichText::new("searching…").small(),
        };
        let title = own.map(|own| own.title()).or(solved.map(|solved| solved.name.clone())).unwrap_or_default();
        if row_ui(ui, selection.has_road(id), &title, detail, ROW_TOOLTIP) {
            pick(ui, selection, Selection::road(id));
        }
    });
}

fn places_ui(ui: &mut Ui, workspace: &mut Workspace) {
    let Workspace { session, selection, .. } = workspace;
    if session.document().places.is_empty() {
        ui.weak("None yet. The Place tool marks them.");
    }
    list_ui(ui, "places", &session.document().places, |ui, place| {
        if row_ui(ui, selection.has_place(place.id), &place.name, RichText::default(), ROW_TOOLTIP) {
            pick(ui, selection, Selection::Place(place.id));
        }
    });
}

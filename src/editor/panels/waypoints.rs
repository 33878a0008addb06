//! Where the selected road's waypoints are, and what is fixed at each.

use eframe::egui::Ui;
use glam::DVec2;

use crate::align::WaypointRole;
use crate::editor::notices::capitalised;
use crate::editor::widgets::{choice_ui, field_row, number_ui, optional_row, quantity_row, table_ui};
use crate::project::{Anchor, Fixed, Road};
use crate::quantity::units;
use crate::road::{Class, LaidRoad, SpanChoice};

const MAX_LISTED: usize = 12;

/// Each value starts from what the road does there now, so ticking it changes little.
pub fn waypoints_ui(
    ui: &mut Ui,
    road: &mut Road,
    laid: Option<&LaidRoad>,
    selected: Option<usize>,
    class: &Class,
    extent_m: DVec2,
) {
    let count = road.waypoints().filter(|waypoint| !waypoint.is_locked()).count();
    let distances_m: Vec<f64> = laid.iter().flat_map(|laid| laid.waypoint_distances_m()).collect();
    let (corners, drawn_legs, is_circuit): (_, Vec<bool>, _) =
        (road.corners(), road.drawn_legs().collect(), road.is_circuit());
    // A circuit's end is its start.
    let is_listed = |index: usize| {
        (count <= MAX_LISTED || index == 0 || index + 1 == count || Some(index) == selected)
            && !(is_circuit && index + 1 == count)
    };
    if count > MAX_LISTED {
        ui.weak("Click a corner on the map to list it here.");
    }
    for (index, waypoint) in
        road.waypoints_mut().filter(|waypoint| !waypoint.is_locked()).enumerate().filter(|&(index, _)| is_listed(index))
    {
        let role = capitalised(&WaypointRole::of(index, count).to_string());
        ui.label(match &waypoint.anchor {
            Anchor::Place(name) => format!("{role}: {name}"),
            Anchor::Point(_) => role,
            Anchor::OnRoad { .. } | Anchor::Locked(_) => format!("{role}, on another road"),
        });
        let frame =
            laid.zip(distances_m.get(index)).map(|(laid, &distance_m)| laid.alignment.spline.frame_at(distance_m));
        let heading =
            frame.map_or(0.0, |frame| frame.forward[0].atan2(frame.forward[1]).to_degrees().round().rem_euclid(360.0));
        let height_m = frame.map_or(0.0, |frame| units::rounded(frame.position[2], 1));
        table_ui(ui, &format!("waypoint {index}"), |ui| {
            if let Anchor::Point(at) = &mut waypoint.anchor {
                field_row(ui, "Position", "Metres east and north of the map's south-west corner", |ui, label| {
                    number_ui(ui, label, &mut at.x, 0.0..=extent_m.x, " m");
                    number_ui(ui, label, &mut at.y, 0.0..=extent_m.y, " m");
                });
            }
            if corners[index] {
                quantity_row(ui, "Radius", "Of this corner's arc", &mut waypoint.radius, class.bend_m());
            }
            if index > 0 {
                let tooltip =
                    "For the leg that arrives here: a straight bridge or tunnel all along it, or none anywhere";
                optional_row(ui, "Span", tooltip, &mut waypoint.leg.span, SpanChoice::Bridge, choice_ui);
            }
            let (fixed, is_drawn) = (&mut waypoint.fixed, drawn_legs[index.saturating_sub(1)]);
            if !class.is_engineered && !is_drawn && *fixed == Fixed::default() {
                return;
            }
            quantity_row(
                ui,
                "Heading",
                "The direction of travel here, clockwise from north",
                &mut fixed.heading,
                heading,
            );
            quantity_row(
                ui,
                "Height",
                "The road's height here, within its cut and fill of the ground",
                &mut fixed.height,
                height_m,
            );
            if is_drawn {
                return;
            }
            let tooltip = "The length of the spline's tangents here. A longer one holds its heading further";
            quantity_row(ui, "Tangent", tooltip, &mut fixed.tangent_length, 2.0 * class.bend_m());
        });
    }
    if is_circuit {
        road.to.anchor = road.from.anchor.clone();
    }
}

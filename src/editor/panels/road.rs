//! The selected road's settings and figures.

use eframe::egui::{Button, Ui};

use super::bound::bound_ui;
use super::classes::class_values_ui;
use super::knot::knot_ui;
use crate::align::{RoadError, WaypointRole};
use crate::editor::commands::Command;
use crate::editor::notices::{capitalised, sentence};
use crate::editor::selection::Selection;
use crate::editor::widgets::{fact_row, field_row, name_row, quantity_row, section_ui, table_ui};
use crate::editor::workspace::Workspace;
use crate::network::RoadRange;
use crate::project::{Anchor, Fixed, Road, RoadId};
use crate::quantity::units;
use crate::road::{Class, LaidRoad};
use crate::solve::{RoadProblem, RoadSource, RoadState, SolvedRoad};

const MAX_VIOLATIONS_SHOWN: usize = 4;

pub fn road_ui(ui: &mut Ui, workspace: &mut Workspace, command: &mut Option<Command>) {
    let (Some(stored), Some(id)) = (workspace.selected_road(), workspace.selection.road_id()) else { return };
    let (mut road, solution) = (stored.clone(), std::sync::Arc::clone(&workspace.session.solution));
    let laid = solution.laid(id);
    if let Some(knot) = workspace.knot {
        section_ui(ui, "Selected knot", true, |ui| knot_ui(ui, workspace, knot));
    }
    let class = workspace.session.document().class(road.class_name());
    section_ui(ui, "Selected road", true, |ui| {
        table_ui(ui, "road", |ui| {
            name_row(ui, "The road's name in exports", &mut road.name, stored.title());
            parts_row(ui, workspace, id);
            if let Some(laid) = laid {
                figure_rows(ui, laid);
            }
        });
        if let Some(problem) = solution.problem(id) {
            problem_ui(ui, problem, &mut road);
        }
        standing_ui(ui, workspace, id, &mut road);
        ui.horizontal(|ui| {
            let lock = Button::new(if road.has_locks() { "Unlock" } else { "Lock road" });
            if ui
                .add_enabled(laid.is_some() || road.has_locks(), lock)
                .on_hover_text(Command::ToggleLock.tooltip())
                .clicked()
            {
                *command = Some(Command::ToggleLock);
            }
            if ui.button("Delete road").on_hover_text("Remove it; Undo brings it back").clicked() {
                (workspace.selection, workspace.knot) = (Selection::road(road.id), None);
                *command = Some(Command::Delete);
            }
            if matches!(workspace.selection, Selection::Road { via: Some(_), .. })
                && ui.button("Delete via point").on_hover_text("The road no longer has to pass here").clicked()
            {
                *command = Some(Command::Delete);
            }
        });
    });
    if let Some(class) = class {
        section_ui(ui, "Limits of this road", false, |ui| {
            limits_ui(ui, &mut road, &class, solution.terrain.ground.heights().detail_m())
        });
        if class.with(&road.overrides).is_engineered
            || road.waypoints().any(|waypoint| waypoint.fixed != Fixed::default())
        {
            section_ui(ui, "Waypoints", false, |ui| {
                waypoints_ui(ui, &mut road, laid.map(|laid| &**laid), class.min_radius.into())
            });
        }
    }
    if let Some(laid) = laid.filter(|_| !road.has_locks()) {
        section_ui(ui, "Detour bound", false, |ui| bound_ui(ui, workspace, laid));
    }
    if road != stored {
        workspace.put_road(road);
    }
}

/// For a road that joins another and leaves it again.
fn parts_row(ui: &mut Ui, Workspace { session, selection, .. }: &mut Workspace, id: RoadId) {
    let Some(solved) = session.solution.road(id) else { return };
    let parts: Vec<&SolvedRoad> = session.solution.parts(solved.source).collect();
    let [first, second] = parts[..] else { return };
    let tooltip = "Show the part before it joins another road, or the part after it leaves";
    field_row(ui, "Part", tooltip, |ui, _| {
        for (part, name) in [(first, "First"), (second, "Second")] {
            if ui.add(Button::selectable(part.id == id, name)).clicked() {
                *selection = Selection::road(part.id);
            }
        }
    });
}

/// How the road stands in the network, and what is wrong with its locked parts.
fn standing_ui(ui: &mut Ui, workspace: &Workspace, id: RoadId, road: &mut Road) {
    let (document, solution) = (workspace.session.document(), &workspace.session.solution);
    let Some(solved) = solution.road(id) else { return };
    for violation in solved.violations.iter().take(MAX_VIOLATIONS_SHOWN) {
        ui.colored_label(ui.visuals().error_fg_color, sentence(&violation.to_string()));
    }
    if matches!(solved.source, RoadSource::Connected(_)) {
        ui.weak("“Connect places” made it. Any change makes it your own.");
    }
    let shared_m = RoadRange::total_m(&solution.shared_runs(document, solved.source));
    match solved.state {
        RoadState::Shared => {
            drop(ui.label(format!("Other roads already make this trip, in {}.", units::metres(shared_m))))
        }
        RoadState::Laid(_) if shared_m >= 1.0 => {
            let parts = solution.parts(solved.source).filter_map(SolvedRoad::laid);
            let whole_m = shared_m + parts.map(|laid| laid.alignment.spline.length()).sum::<f64>();
            ui.label(format!(
                "The whole trip is {}, with {} on other roads.",
                units::metres(whole_m),
                units::metres(shared_m)
            ));
        }
        _ => {}
    }
    if road.sketch.is_some()
        && ui.button("Forget the sketch").on_hover_text("Let it take the best way between its waypoints").clicked()
    {
        road.sketch = None;
    }
    if !road.has_locks() {
        ui.checkbox(&mut road.reuse, "Use other roads")
            .on_hover_text("Join a road that is at least as good, rather than run beside it");
        return;
    }
    let mut spans_freely = road.spans_freely();
    let tick = ui.checkbox(&mut spans_freely, "Add spans where needed");
    if tick.on_hover_text("Give its locked stretches a bridge or a tunnel wherever cut and fill won't do").changed() {
        *road = match workspace.geometry_edit(id).filter(|_| !spans_freely) {
            Some(geometry_edit) => geometry_edit.with_fixed_spans().unwrap_or_else(|| road.clone()),
            None => road.with_free_spans(),
        };
    }
}

fn figure_rows(ui: &mut Ui, laid: &LaidRoad) {
    let summary = &laid.summary;
    let length =
        format!("{}, {} knots", units::metres(laid.alignment.spline.length()), laid.alignment.spline.knots().len());
    fact_row(ui, "Length", "Measured along the road, in 3D", length);
    fact_row(
        ui,
        "Climb",
        "All the height gained and lost from start to end",
        format!("{:.0} m up, {:.0} m down", summary.climb_m, summary.descent_m),
    );
    let extremes = format!("{:.1}%, {}", 100.0 * summary.steepest_grade, units::radius(summary.tightest_radius_m));
    fact_row(ui, "Steepest, tightest", "The steepest grade and the smallest radius on this road", extremes);
    if laid.request.class.is_engineered {
        let earth = |volume_m3, depth_m: f64| format!("{}, up to {depth_m:.1} m", units::volume(volume_m3));
        fact_row(ui, "Cut", "Earth dug out, side slopes included", earth(summary.volumes_m3.cut, summary.depths_m.cut));
        fact_row(
            ui,
            "Fill",
            "Earth heaped up, side slopes included",
            earth(summary.volumes_m3.fill, summary.depths_m.fill),
        );
        fact_row(ui, "Spans", "Bridges and tunnels", laid.spans_in_words().replace(", ", "\n"));
    }
}

fn problem_ui(ui: &mut Ui, problem: &RoadProblem, road: &mut Road) {
    let RoadProblem::Unbuildable(RoadError::NoRoute(no_route)) = problem else {
        ui.colored_label(ui.visuals().error_fg_color, sentence(&problem.to_string()));
        return;
    };
    ui.colored_label(
        ui.visuals().error_fg_color,
        sentence(&if no_route.remedies.is_empty() { no_route.to_string() } else { no_route.cause() }),
    );
    for remedy in &no_route.remedies {
        if ui
            .add(Button::new(format!("Allow {remedy}")).wrap())
            .on_hover_text("This was tried, and gave a road")
            .clicked()
        {
            remedy.apply_to(&mut road.overrides);
            for fixed in road.waypoints_mut().map(|waypoint| &mut waypoint.fixed) {
                fixed.tangent_length = fixed.tangent_length.map(|length| remedy.shortened(length));
                if remedy.frees_waypoints() {
                    *fixed = Fixed::default();
                }
            }
        }
    }
}

fn limits_ui(ui: &mut Ui, road: &mut Road, class: &Class, cell_m: f64) {
    let limits = class.with(&road.overrides).limits();
    ui.weak(if limits.is_some() { "Tick a value to override the class." } else { "It has none until one is ticked." });
    class_values_ui(ui, "overrides", &mut road.overrides, class);
    table_ui(ui, "fit", |ui| {
        let tooltip = "How far the spline may stray from the best path. A looser fit has fewer knots";
        quantity_row(
            ui,
            "Fit tolerance",
            tooltip,
            &mut road.tolerance,
            crate::road::default_tolerance_m(limits.as_ref(), cell_m),
        );
    });
}

/// Each value starts from what the road does there now, so ticking it changes little.
fn waypoints_ui(ui: &mut Ui, road: &mut Road, laid: Option<&LaidRoad>, radius_m: f64) {
    let count = road.waypoints().filter(|waypoint| !waypoint.is_locked()).count();
    let distances_m: Vec<f64> = laid.iter().flat_map(|laid| laid.waypoint_distances_m()).collect();
    for (index, waypoint) in road.waypoints_mut().filter(|waypoint| !waypoint.is_locked()).enumerate() {
        let role = capitalised(&WaypointRole::of(index, count).to_string());
        ui.label(match &waypoint.anchor {
            Anchor::Place(name) => format!("{role}: {name}"),
            Anchor::Point(point) => format!("{role} {}", units::point(*point)),
            Anchor::OnRoad { .. } | Anchor::Locked(_) => format!("{role}, on another road"),
        });
        let frame =
            laid.zip(distances_m.get(index)).map(|(laid, &distance_m)| laid.alignment.spline.frame_at(distance_m));
        let heading =
            frame.map_or(0.0, |frame| frame.forward[0].atan2(frame.forward[1]).to_degrees().round().rem_euclid(360.0));
        let height_m = frame.map_or(0.0, |frame| units::rounded(frame.position[2], 1));
        table_ui(ui, &format!("waypoint {index}"), |ui| {
            let fixed = &mut waypoint.fixed;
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
            let tooltip = "The length of the spline's tangents here. A longer one holds its heading further";
            quantity_row(ui, "Tangent", tooltip, &mut fixed.tangent_length, 2.0 * radius_m);
        });
    }
}

//! The selected road's settings, figures and bounds.

use eframe::egui::{Button, RichText, TextEdit, Ui};

use super::classes::class_values_ui;
use super::fields::{fact_row, field_row, quantity_row, section_ui, table_ui};
use crate::editor::commands::Command;
use crate::editor::notices::sentence;
use crate::editor::theme;
use crate::editor::workspace::{Selection, Workspace};
use crate::project::{Anchor, Edit, Fixed, Road};
use crate::road::{Class, LaidRoad, RoadError, WaypointRole};
use crate::route::Ellipse;
use crate::solve::RoadProblem;
use crate::units;

pub fn road_ui(ui: &mut Ui, workspace: &mut Workspace, command: &mut Option<Command>) {
    let Some(mut road) = workspace.selected_road().cloned() else { return };
    let solution = std::sync::Arc::clone(&workspace.session.solution);
    let laid = solution.laid(road.id);
    let class = workspace.session.document().class(road.class_name());
    section_ui(ui, "Selected road", true, |ui| {
        table_ui(ui, "road", |ui| {
            field_row(ui, "Name", "The road's name in exports", |ui, label| {
                let mut name = road.name.clone().unwrap_or_default();
                if ui
                    .add(TextEdit::singleline(&mut name).desired_width(150.0).hint_text(road.title()))
                    .labelled_by(label)
                    .changed()
                {
                    road.name = Some(name).filter(|name| !name.is_empty());
                }
            });
            laid.into_iter().for_each(|laid| figure_rows(ui, laid));
        });
        if let Some(problem) = solution.problem(road.id) {
            problem_ui(ui, problem, &mut road);
        }
        ui.horizontal(|ui| {
            if ui.button("Delete road").on_hover_text("Remove it; Undo brings it back").clicked() {
                workspace.selection = Selection::road(road.id);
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
        section_ui(ui, "Limits of this road", true, |ui| {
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
    if let Some(laid) = laid {
        section_ui(ui, "Detour bound", false, |ui| bound_ui(ui, workspace, laid));
    }
    if workspace.selected_road() != Some(&road) {
        workspace.apply(Edit::replace_road(road));
    }
}

fn figure_rows(ui: &mut Ui, laid: &LaidRoad) {
    let summary = &laid.summary;
    let length = format!("{}, {} knots", units::metres(laid.spline.length()), laid.spline.knots().len());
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
    let RoadProblem::Laying(RoadError::NoRoute(no_route)) = problem else {
        ui.colored_label(theme::ERROR, sentence(&problem.to_string()));
        return;
    };
    ui.colored_label(
        theme::ERROR,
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
    let count = road.via.len() + 2;
    let distances_m: Vec<f64> = laid.iter().flat_map(|laid| laid.waypoint_distances_m()).collect();
    for (index, waypoint) in road.waypoints_mut().enumerate() {
        let role = sentence(&WaypointRole::of(index, count).to_string());
        ui.label(match &waypoint.anchor {
            Anchor::Place(name) => format!("{}: {name}", role.trim_end_matches('.')),
            Anchor::Point(point) => format!("{} {}", role.trim_end_matches('.'), units::point(*point)),
        });
        let frame = laid.zip(distances_m.get(index)).map(|(laid, &distance_m)| laid.spline.frame_at(distance_m));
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

fn bound_ui(ui: &mut Ui, workspace: &mut Workspace, laid: &LaidRoad) {
    let size = |ellipse: Ellipse| {
        format!("{} × {}", units::metres(2.0 * ellipse.semi_major_m), units::metres(2.0 * ellipse.semi_minor_m))
    };
    for (index, leg) in laid.legs.iter().enumerate() {
        if laid.legs.len() > 1 {
            ui.label(format!("Leg {}", index + 1));
        }
        table_ui(ui, &format!("leg {index}"), |ui| {
            fact_row(
                ui,
                "Distance D",
                "The straight distance between the ends, in plan",
                units::metres(leg.bound.chord_m()),
            );
            let gradient = format!("{:.0}%", 100.0 * workspace.shown_gradient(leg));
            fact_row(ui, "Slope G", "The steepest slope met on the straight line, or on the whole map", gradient);
            fact_row(ui, "Detour ratio", "The road's length in plan, over D", format!("×{:.2}", leg.detour_ratio()));
            let lemma =
                if leg.bound.lemma_holds { size(workspace.shown_lemma(laid, leg)) } else { "doesn't apply".into() };
            let tooltip = "Known before any search: the best road can't leave an ellipse of width D·G·√(1 + λ). \
                It fails when the straight line is not an allowed road";
            fact_row(
                ui,
                "Lemma ellipse",
                tooltip,
                RichText::new(lemma).color(theme::LEMMA.lerp_to_gamma(theme::ROAD, 0.4)),
            );
            let tooltip = "Known from this road's cost: no cheaper road can leave it, so the search ignores the rest";
            fact_row(
                ui,
                "Tight ellipse",
                tooltip,
                RichText::new(size(leg.bound.tight)).color(theme::TIGHT.lerp_to_gamma(theme::ROAD, 0.4)),
            );
        });
    }
    ui.checkbox(&mut workspace.settings.uses_map_wide_gradient, "Take G from the whole map")
        .on_hover_text("The lemma as published. On real mountains its ellipse is far larger than the map");
}

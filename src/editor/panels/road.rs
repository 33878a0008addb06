//! The selected road's settings and figures.

use std::sync::Arc;

use eframe::egui::{Button, Ui};

use super::bound::bound_ui;
use super::classes::class_values_ui;
use super::finish::{FinishOf, finish_ui};
use super::knot::knot_ui;
use super::marks::marks_ui;
use super::price::price_ui;
use super::waypoints::waypoints_ui;
use crate::align::RoadError;
use crate::editor::commands::Command;
use crate::editor::design::Design;
use crate::editor::linked::{Linked, TextureOwner};
use crate::editor::map::LIMIT_NAME;
use crate::editor::notices::sentence;
use crate::editor::selection::Selection;
use crate::editor::settings::Settings;
use crate::editor::widgets::{fact_row, field_row, name_row, quantity_row, section_ui, table_ui};
use crate::network::RoadRange;
use crate::project::{Fixed, Road, RoadId};
use crate::quantity::units;
use crate::road::{Class, LaidRoad, Plan, Remedy, Totals};
use crate::solve::{Offer, RoadProblem, RoadSource, RoadState, SolvedRoad};

const MAX_VIOLATIONS_SHOWN: usize = 4;

pub fn road_ui(
    ui: &mut Ui,
    design: &mut Design,
    settings: &mut Settings,
    offer: Option<&Offer>,
    command: &mut Option<Command>,
) {
    let (Some(stored), Some(id)) = (design.selected_road(), design.selection.road_id()) else { return };
    let (mut road, solution) = (stored.clone(), Arc::clone(&design.session.solution));
    let (laid, parts): (_, Vec<_>) = (solution.laid(id), design.selected_parts().cloned().collect());
    let totals = Totals::of(parts.iter().map(|part| &**part));
    if let Some(knot) = design.knot {
        section_ui(ui, "Selected knot", true, |ui| knot_ui(ui, design, knot));
    }
    let class = design.session.document().class(road.class_name());
    section_ui(ui, "Selected road", true, |ui| {
        table_ui(ui, "road", |ui| {
            name_row(ui, "The road's name in exports", &mut road.name, stored.title());
            if !parts.is_empty() {
                figure_rows(ui, &parts, &totals);
            }
            if !road.has_locks() {
                plan_row(ui, &mut road);
            }
        });
        if let Some(problem) = solution.problem(id) {
            problem_ui(ui, problem, &mut road);
        }
        standing_ui(ui, design, id, &mut road);
        let has_limits = class.is_some_and(|class| class.with(&road.overrides).is_engineered);
        if has_limits && !road.is_drawn() && !road.has_locks() {
            offer_ui(ui, offer.filter(|offer| offer.road == road.id), command);
        }
        ui.horizontal_wrapped(|ui| {
            let lock = Button::new(if road.has_locks() { "Unlock" } else { "Lock road" });
            if ui
                .add_enabled(laid.is_some() || road.has_locks(), lock)
                .on_hover_text(Command::ToggleLock.tooltip())
                .clicked()
            {
                *command = Some(Command::ToggleLock);
            }
            Command::LayAfresh.button_ui(ui, command);
            if ui.button("Delete road").on_hover_text("Remove it; Undo brings it back").clicked() {
                (design.selection, design.knot, design.stretch) = (Selection::road(road.id), None, None);
                *command = Some(Command::Delete);
            }
            if matches!(design.selection, Selection::Road { via: Some(_), .. })
                && ui.button("Delete via point").on_hover_text("The road no longer has to pass here").clicked()
            {
                (design.knot, design.stretch) = (None, None);
                *command = Some(Command::Delete);
            }
        });
    });
    if !road.marks.is_empty() {
        section_ui(ui, "Marks", road.marks.len() < 12, |ui| marks_ui(ui, design, &mut road));
    }
    if !parts.is_empty() {
        section_ui(ui, "Price", true, |ui| price_ui(ui, &totals.price));
    }
    if let Some(class) = class {
        section_ui(ui, "Limits of this road", false, |ui| {
            limits_ui(ui, &mut road, &class, solution.terrain.ground.heights().detail_m())
        });
        let (class, extent_m) = (class.with(&road.overrides), design.session.terrain().heights().extent_m());
        let document = design.session.document();
        let of = FinishOf {
            owner: TextureOwner::Road(road.id),
            base: &document.finish_of_class(road.class_name()),
            width_m: class.width.into(),
            drive_on: document.drive_on,
        };
        section_ui(ui, "Look of this road", false, |ui| finish_ui(ui, &mut road.finish, of, command));
        section_ui(ui, "Waypoints", false, |ui| {
            let selected =
                if let Selection::Road { via, .. } = design.selection { via.map(|via| via + 1) } else { None };
            waypoints_ui(ui, &mut road, design.selected_whole().map(|laid| &**laid), selected, &class, extent_m)
        });
    }
    if let Some(laid) = design.selected_whole().filter(|_| road.has_detour_limit()) {
        section_ui(ui, LIMIT_NAME, false, |ui| bound_ui(ui, laid, design.session.terrain(), settings));
    }
    // A road that “Connect places” made has to be in the document before a file can be linked to it.
    if road != stored || matches!(command, Some(Command::Choose(Linked::Texture(TextureOwner::Road(_))))) {
        design.put_road(road);
    }
}

/// An offer can come at any moment, so its button is always there, and the fields below never move.
fn offer_ui(ui: &mut Ui, offer: Option<&Offer>, command: &mut Option<Command>) {
    let saving = offer.map_or_else(String::new, |offer| format!(": {:.0}% cheaper", 100.0 * offer.saving));
    let take = ui
        .add_enabled(offer.is_some(), Button::new(format!("{}{saving}", Command::TakeOffer.label())).truncate())
        .on_hover_text(Command::TakeOffer.tooltip())
        .on_disabled_hover_text("No cheaper road is on offer");
    if take.clicked() {
        *command = Some(Command::TakeOffer);
    }
}

/// How the road stands in the network, and what is wrong with the parts that the designer has fixed.
fn standing_ui(ui: &mut Ui, design: &Design, id: RoadId, road: &mut Road) {
    let (document, solution) = (design.session.document(), &design.session.solution);
    let Some(solved) = solution.road(id) else { return };
    if let Some(words) = solved.laid().and_then(|laid| laid.straying_in_words()) {
        ui.colored_label(ui.visuals().warn_fg_color, sentence(&words));
    }
    for violation in solution.parts(solved.source).flat_map(|part| &part.violations).take(MAX_VIOLATIONS_SHOWN) {
        ui.colored_label(ui.visuals().error_fg_color, sentence(&violation.to_string()));
    }
    remedies_ui(ui, solved.laid().map_or(&[], |laid| &laid.remedies), "Change this road's own limits", road);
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
    if road.is_drawn() {
        return;
    }
    if !road.has_locks() {
        ui.checkbox(&mut road.reuse, "Use other roads")
            .on_hover_text("Join a road that is at least as good, rather than run beside it");
        return;
    }
    let mut spans_freely = road.spans_freely();
    let tick = ui.checkbox(&mut spans_freely, "Add spans where needed");
    if tick.on_hover_text("Give its locked stretches a bridge or a tunnel wherever cut and fill won't do").changed() {
        *road = match design.geometry_edit(id).filter(|_| !spans_freely) {
            Some(geometry_edit) => geometry_edit.with_fixed_spans().unwrap_or_else(|| road.clone()),
            None => road.with_free_spans(),
        };
    }
}

fn plan_row(ui: &mut Ui, road: &mut Road) {
    field_row(ui, "Plan", "For every leg. The button beside a leg on the map switches that one alone", |ui, _| {
        for (plan, name) in [(Plan::Routed, "Routed"), (Plan::Drawn, "Drawn")] {
            let is_so = road.stops().skip(1).all(|stop| road.plan_arriving_at(stop) == plan);
            if ui.add(Button::selectable(is_so, name)).clicked() {
                road.set_plan(plan);
            }
        }
    });
}

fn figure_rows(ui: &mut Ui, parts: &[Arc<LaidRoad>], totals: &Totals) {
    let most = |figure: fn(&LaidRoad) -> f64| parts.iter().map(|part| figure(part)).fold(0.0, f64::max);
    let knots: usize = parts.iter().map(|part| part.alignment.spline.knots().len()).sum();
    fact_row(
        ui,
        "Length",
        "Measured along the road, in 3D",
        format!("{}, {knots} knots", units::metres(totals.length_m)),
    );
    let climb = format!("{:.0} m up, {:.0} m down", totals.climb_m, totals.descent_m);
    fact_row(ui, "Climb", "All the height gained and lost from start to end", climb);
    let tightest = units::radius(most(|part| part.summary.tightest_radius_m.recip()).recip());
    let extremes = format!("{:.1}%, {tightest}", 100.0 * most(|part| part.summary.steepest_grade));
    fact_row(ui, "Steepest, tightest", "The steepest grade and the smallest radius on this road", extremes);
    if parts[0].request.class.is_engineered {
        let earth = |volume_m3, depth_m: f64| format!("{}, up to {depth_m:.1} m", units::volume(volume_m3));
        fact_row(
            ui,
            "Cut",
            "Earth dug out, side slopes included",
            earth(totals.volumes_m3.cut, most(|part| part.summary.depths_m.cut)),
        );
        fact_row(
            ui,
            "Fill",
            "Earth heaped up, side slopes included",
            earth(totals.volumes_m3.fill, most(|part| part.summary.depths_m.fill)),
        );
        fact_row(ui, "Spans", "Bridges and tunnels", totals.spans_in_words().replace(", ", "\n"));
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
    remedies_ui(ui, &no_route.remedies, "This was tried, and gave a road", road);
}

fn remedies_ui(ui: &mut Ui, remedies: &[Remedy], tooltip: &str, road: &mut Road) {
    for remedy in remedies {
        if ui.add(Button::new(format!("Allow {remedy}")).wrap()).on_hover_text(tooltip).clicked() {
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

//! The Review tab: totals, and the list of what is wrong or has moved.

use eframe::egui::{Button, RichText, Ui};
use glam::DVec2;

use crate::align::RoadError;
use crate::editor::selection::Selection;
use crate::editor::widgets::{fact_row, section_ui, table_ui};
use crate::editor::workspace::Workspace;
use crate::project::RoadId;
use crate::quantity::units;
use crate::road::{LaidRoad, SpanKind};
use crate::route::NoTrack;
use crate::solve::{RoadProblem, Solution, SolvedRoad};

const PAGE: usize = 20;
/// Close enough to see what is wrong with a bend.
const CLOSE_UP_M_PER_POINT: f64 = 0.6;

struct Entry {
    road: RoadId,
    text: String,
    at: Option<DVec2>,
}

pub fn problem_count(solution: &Solution) -> usize {
    solution.roads.iter().map(|road| road.violations.len() + usize::from(road.problem().is_some())).sum()
}

pub fn review_ui(ui: &mut Ui, workspace: &mut Workspace) {
    let solution = std::sync::Arc::clone(&workspace.session.solution);
    section_ui(ui, "Totals", true, |ui| {
        totals_ui(ui, solution.roads.iter());
        table_ui(ui, "network", |ui| {
            let counts = format!(
                "{}, {}",
                units::count(solution.network_ids.len(), "road"),
                units::count(solution.junctions.len(), "junction")
            );
            fact_row(ui, "Network", "A junction is any point where roads meet", counts);
        });
    });
    section_ui(ui, "Problems", true, |ui| {
        let entries = solution.roads.iter().flat_map(|road| {
            let entry = |text: String, at| Entry { road: road.id, text: format!("{}: {text}", road.name), at };
            let failure =
                road.problem().into_iter().map(move |problem| entry(problem.to_string(), blocked_at(problem)));
            failure.chain(road.violations.iter().map(move |violation| entry(violation.to_string(), Some(violation.at))))
        });
        match problem_count(&solution) {
            0 => drop(ui.weak("None. Every road is laid, and keeps its limits.")),
            count => entries_ui(ui, workspace, entries, count, ui.visuals().error_fg_color),
        }
    });
    if !solution.moves.is_empty() {
        section_ui(ui, "Moved by the last change", true, |ui| {
            let entries =
                solution.moves.iter().map(|moved| Entry { road: moved.id, text: moved.to_string(), at: moved.at });
            entries_ui(ui, workspace, entries, solution.moves.len(), ui.visuals().text_color());
        });
    }
}

fn blocked_at(problem: &RoadProblem) -> Option<DVec2> {
    match problem {
        RoadProblem::Unbuildable(RoadError::Misplaced { at, .. }) => Some(*at),
        RoadProblem::Unbuildable(RoadError::NoRoute(no_route)) => match no_route.blocked {
            NoTrack::Stuck { at, .. } => Some(at),
            NoTrack::Parted(_) => None,
        },
        _ => None,
    }
}

fn entries_ui(
    ui: &mut Ui,
    workspace: &mut Workspace,
    entries: impl Iterator<Item = Entry>,
    count: usize,
    colour: eframe::egui::Color32,
) {
    let cache = ui.scope_id().with("shown");
    let shown = ui.data(|data| data.get_temp(cache)).unwrap_or(PAGE);
    for entry in entries.take(shown) {
        let row = Button::selectable(false, RichText::new(&entry.text).small().color(colour)).wrap();
        if ui.add(row).on_hover_text("Go there").clicked() {
            workspace.selection = Selection::road(entry.road);
            match entry.at {
                Some(at) => workspace.camera.look_at(at, CLOSE_UP_M_PER_POINT),
                None => workspace.fit_selection(),
            }
        }
    }
    if count > shown && ui.button(format!("Show more of the {count}")).on_hover_text("Lengthen the list").clicked() {
        ui.data_mut(|data| data.insert_temp(cache, shown + PAGE));
    }
}

pub fn totals_ui<'a>(ui: &mut Ui, roads: impl Iterator<Item = &'a SolvedRoad>) {
    let laid: Vec<&LaidRoad> = roads.filter_map(|road| Some(&**road.laid()?)).collect();
    let total = |figure: fn(&LaidRoad) -> f64| laid.iter().fold(0.0, |sum, road| sum + figure(road));
    table_ui(ui, "totals", |ui| {
        fact_row(
            ui,
            "Length",
            "Measured along the roads, in 3D",
            units::metres(total(|road| road.alignment.spline.length())),
        );
        fact_row(
            ui,
            "Cut",
            "Earth dug out, side slopes included",
            units::volume(total(|road| road.summary.volumes_m3.cut)),
        );
        fact_row(
            ui,
            "Fill",
            "Earth heaped up, side slopes included",
            units::volume(total(|road| road.summary.volumes_m3.fill)),
        );
        for (kind, name) in [(SpanKind::Bridge, "Bridges"), (SpanKind::Tunnel, "Tunnels")] {
            let spans = laid.iter().flat_map(|road| &road.alignment.spans).filter(|span| span.kind == kind);
            let text = match spans.fold((0, 0.0), |(count, sum_m), span| (count + 1, sum_m + span.to_m - span.from_m)) {
                (0, _) => "none".into(),
                (count, length_m) => format!("{count} ({})", units::metres(length_m)),
            };
            fact_row(ui, name, "How many, and their length", text);
        }
    });
}

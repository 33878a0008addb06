//! Joining places automatically, and the list of what is wrong or has moved.

use eframe::egui::{Button, RichText, Slider, Ui};
use glam::DVec2;

use super::classes::{class_choice_ui, class_values_ui};
use super::fields::{fact_row, field_row, number_ui, section_ui, table_ui};
use crate::editor::theme;
use crate::editor::workspace::{Selection, Workspace};
use crate::project::{Connect, Document, Edit, RoadId};
use crate::route::Lambda;
use crate::units;

const MAX_ENTRIES: usize = 30;
/// Close enough to see what is wrong with a bend.
const CLOSE_UP_M_PER_POINT: f64 = 0.6;

pub fn network_ui(ui: &mut Ui, workspace: &mut Workspace) {
    let document = std::sync::Arc::clone(workspace.session.document());
    let mut is_on = document.connect.is_some();
    ui.checkbox(&mut is_on, "Connect places").on_hover_text("Join every place that no road of yours joins yet");
    let mut connect = is_on.then(|| document.connect.clone().unwrap_or_else(|| workspace.new_connect()));
    if let Some(connect) = &mut connect {
        connect_ui(ui, &document, connect);
    }
    let solution = &workspace.session.solution;
    let length_m = solution.roads.iter().filter_map(|road| Some(road.laid()?.shape.spline.length())).sum();
    let totals =
        format!("{}, {}", units::metres(length_m), units::count(solution.network.junctions().count(), "junction"));
    table_ui(ui, "totals", |ui| fact_row(ui, "In all", "Every road, and the points where roads meet", totals));
    if connect != document.connect {
        workspace.apply(Edit::set_connect(connect));
    }
}

fn connect_ui(ui: &mut Ui, document: &Document, connect: &mut Connect) {
    table_ui(ui, "connect", |ui| {
        field_row(ui, "Road class", "For the places that ask for no class of their own", |ui, label| {
            connect.class = class_choice_ui(ui, label, document, connect.class_name()).or(connect.class.take());
        });
        field_row(ui, "Loops", "From the fewest roads, to a loop wherever one shortens a trip", |ui, label| {
            let mut loops = connect.loops.map_or(0.0, f64::from);
            ui.spacing_mut().slider_width = 100.0;
            if ui.add(Slider::new(&mut loops, 0.0..=1.0).step_by(0.05).fixed_decimals(2)).labelled_by(label).changed() {
                connect.loops = units::rounded(loops, 2).try_into().ok();
            }
        });
        field_row(ui, "λ", "The penalty on climbing, for these roads", |ui, label| {
            let mut lambda = connect.lambda.get();
            number_ui(ui, label, &mut lambda, 0.0..=Lambda::MAX, "");
            connect.lambda = Lambda::new(lambda).unwrap_or(connect.lambda);
        });
    });
    if !connect.exclude.is_empty()
        && ui
            .button(format!("Restore {}", units::count(connect.exclude.len(), "deleted road")))
            .on_hover_text("Let these pairs of places be joined again")
            .clicked()
    {
        connect.exclude.clear();
    }
    if let Some(class) = document.class(connect.class_name()) {
        ui.collapsing("Limits of these roads", |ui| {
            class_values_ui(ui, "connect values", &mut connect.overrides, &class)
        });
    }
}

struct Entry {
    road: RoadId,
    text: String,
    at: Option<DVec2>,
    is_problem: bool,
}

/// Nothing is shown while all is well.
pub fn problems_ui(ui: &mut Ui, workspace: &mut Workspace) {
    let (solution, mut entries) = (&workspace.session.solution, Vec::new());
    for road in &solution.roads {
        let entry =
            |text: String, at| Entry { road: road.id, text: format!("{}: {text}", road.name), at, is_problem: true };
        entries.extend(road.problem().map(|_| entry("not laid; select it to see why".into(), None)));
        entries.extend(road.flaws.iter().map(|flaw| entry(flaw.to_string(), Some(flaw.at))));
    }
    entries.extend(solution.moves.iter().map(|moved| Entry {
        road: moved.id,
        text: moved.to_string(),
        at: moved.at,
        is_problem: false,
    }));
    if entries.is_empty() {
        return;
    }
    section_ui(ui, "Problems and changes", true, |ui| {
        for entry in entries.iter().take(MAX_ENTRIES) {
            let text = RichText::new(&entry.text).small();
            let text = if entry.is_problem { text.color(theme::ERROR) } else { text };
            let row = Button::selectable(false, text).wrap();
            if ui.add(row).on_hover_text("Go there").clicked() {
                workspace.selection = Selection::road(entry.road);
                entry.at.into_iter().for_each(|at| workspace.camera.look_at(at, CLOSE_UP_M_PER_POINT));
            }
        }
        if entries.len() > MAX_ENTRIES {
            ui.weak(format!("And {} more", entries.len() - MAX_ENTRIES));
        }
    });
}

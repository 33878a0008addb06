//! The selected road's settings, figures and bounds.

use eframe::egui::{RichText, TextEdit, Ui};

use super::fields::{fact_row, field_row, number_ui, optional_row, section_ui, table_ui};
use crate::editor::commands::Command;
use crate::editor::notices::sentence;
use crate::editor::theme;
use crate::editor::workspace::{Selection, Workspace};
use crate::project::{Edit, Metres, Road};
use crate::road::{GEODESIC_WIDTH_M, LaidRoad};
use crate::route::Ellipse;
use crate::units;

pub fn road_ui(ui: &mut Ui, workspace: &mut Workspace, command: &mut Option<Command>) {
    let Some(mut road) = workspace.selected_road().cloned() else { return };
    let outcome = workspace.session.solution.road(road.id).map(|solved| solved.outcome.clone());
    section_ui(ui, "Selected road", true, |ui| {
        settings_ui(ui, &mut road, workspace.session.terrain().heights().detail_m());
        match &outcome {
            Some(Ok(laid)) => figures_ui(ui, laid),
            Some(Err(problem)) => drop(ui.colored_label(theme::ERROR, sentence(&problem.to_string()))),
            None => {}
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
    if let Some(Ok(laid)) = &outcome {
        section_ui(ui, "Detour bound", true, |ui| bound_ui(ui, workspace, laid));
    }
    if workspace.selected_road() != Some(&road) {
        workspace.apply(Edit::replace_road(road));
    }
}

fn settings_ui(ui: &mut Ui, road: &mut Road, cell_m: f64) {
    table_ui(ui, "road", |ui| {
        field_row(ui, "Name", "The road's name in exports", |ui, label| {
            let mut name = road.name.clone().unwrap_or_default();
            if ui.add(TextEdit::singleline(&mut name).hint_text(road.title())).labelled_by(label).changed() {
                road.name = Some(name).filter(|name| !name.is_empty());
            }
        });
        length_row(ui, "Width", "The road's width, for drawing and export", &mut road.width, GEODESIC_WIDTH_M);
        let tooltip = "How far the spline may stray from the best path. A looser fit has fewer knots";
        length_row(ui, "Fit tolerance", tooltip, &mut road.tolerance, cell_m / 2.0);
    });
}

fn length_row(ui: &mut Ui, label: &str, tooltip: &str, length: &mut Option<Metres>, default_m: f64) {
    let mut length_m = length.map(f64::from);
    optional_row(ui, label, tooltip, &mut length_m, default_m, |ui, label, length_m| {
        number_ui(ui, label, length_m, 0.01..=1000.0, " m");
    });
    *length = length_m.and_then(|length_m| length_m.try_into().ok());
}

fn figures_ui(ui: &mut Ui, laid: &LaidRoad) {
    let summary = &laid.summary;
    table_ui(ui, "figures", |ui| {
        fact_row(ui, "Length", "Measured along the road, in 3D", units::metres(laid.spline.length()));
        let climb = format!("{} up, {} down", units::metres(summary.climb_m), units::metres(summary.descent_m));
        fact_row(ui, "Climb", "All the height gained and lost from start to end", climb);
        fact_row(ui, "Steepest grade", "Rise over distance in plan", format!("{:.1}%", 100.0 * summary.steepest_grade));
        fact_row(ui, "Knots", "The spline's control points", laid.spline.knots().len().to_string());
    });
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
            let lemma = if leg.bound.lemma_holds { size(workspace.shown_lemma(laid, leg)) } else { "void".into() };
            let tooltip = "Known before any search: the best road can't leave an ellipse of width D·G·√(1 + λ). \
                It is void when the straight line is not an allowed road";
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

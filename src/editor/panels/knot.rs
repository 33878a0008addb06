//! The selected knot's height and grade.

use eframe::egui::Ui;

use crate::editor::design::Design;
use crate::editor::selection::SelectedKnot;
use crate::editor::widgets::{field_row, number_ui, table_ui};

pub fn knot_ui(ui: &mut Ui, design: &mut Design, SelectedKnot { road, index }: SelectedKnot) {
    let Some(&stored) = design.session.solution.laid(road).and_then(|laid| laid.alignment.spline.knots().get(index))
    else {
        return;
    };
    let (mut knot, run_m) = (stored, |tangent: [f64; 3]| tangent[0].hypot(tangent[1]).max(1e-9));
    table_ui(ui, "knot", |ui| {
        field_row(ui, "Height", "The road's height at this knot", |ui, label| {
            drop(number_ui(ui, label, &mut knot.position[2], -1e6..=1e6, " m"))
        });
        field_row(ui, "Grade", "Its grade here, in the direction of travel", |ui, label| {
            let mut percent = 100.0 * knot.leave[2] / run_m(knot.leave);
            if number_ui(ui, label, &mut percent, -1000.0..=1000.0, "%").changed() {
                (knot.arrive[2], knot.leave[2]) =
                    (percent / 100.0 * run_m(knot.arrive), percent / 100.0 * run_m(knot.leave));
            }
        });
    });
    if knot != stored
        && let Some(mut geometry_edit) = design.geometry_edit(road)
    {
        geometry_edit.set_knot(index, knot);
        design.apply_geometry_edit(&geometry_edit);
    }
}

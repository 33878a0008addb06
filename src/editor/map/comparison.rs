//! What a change of λ has done to the selected roads.

use eframe::egui::{Area, Frame, Grid, Id, Pos2, Rect, RichText, Ui};

use crate::editor::design::{BeforeTuning, Design};
use crate::quantity::units;
use crate::road::Totals;

/// Returns the room that it takes.
pub fn comparison_ui(ui: &Ui, corner: Pos2, before: &BeforeTuning, design: &Design) -> Rect {
    let now_lambda = design.selected_parts().next().map_or(before.lambda, |part| part.request.lambda);
    let totals =
        [Totals::of(before.parts.iter().map(|part| &**part)), Totals::of(design.selected_parts().map(|part| &**part))];
    let rows = [
        ("Length", totals.map(|own| units::metres(own.length_m))),
        ("Needless climb", totals.map(|own| format!("{:.0} m", own.needless_climb_m()))),
        ("Earthwork", totals.map(|own| units::volume(own.earthwork_m3()))),
        ("Spans", totals.map(|own| units::metres(own.spans_m().round()))),
    ];
    let area = Area::new(Id::unique("comparison")).fixed_pos(corner).interactable(false).fade_in(false);
    let shown = area.show(ui.ctx(), |ui| {
        Frame::popup(ui.style()).inner_margin(8).show(ui, |ui| {
            Grid::new("before and after").spacing([14.0, 2.0]).min_col_width(74.0).show(ui, |ui| {
                ui.label("");
                ui.weak(format!("was λ {}", before.lambda.get()));
                ui.strong(format!("now λ {}", now_lambda.get()));
                ui.end_row();
                for (name, [was, now]) in rows {
                    ui.weak(name);
                    ui.label(was);
                    ui.label(RichText::new(now).strong());
                    ui.end_row();
                }
            });
        });
    });
    shown.response.rect
}

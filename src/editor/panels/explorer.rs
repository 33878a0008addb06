//! The λ explorer's plot: each distinct route's needless climbing against its length.

use eframe::egui::{
    Align, Align2, Button, CursorIcon, FontId, Grid, Label, Layout, RichText, ScrollArea, Sense, Ui, vec2,
};
use egui_plot::{Line, Points};

use super::plots::still_plot_of_distance;
use crate::editor::design::Design;
use crate::editor::explorer::{Explorer, route_letter};
use crate::editor::label_placer::{LabelPlacer, LabelSpot};
use crate::editor::theme;
use crate::editor::widgets::remark_ui;
use crate::quantity::units;
use crate::road::Totals;
use crate::solve::{Alternative, SWEPT_LAMBDAS};

const LIST_POINTS: f32 = 420.0;
const REACH_POINTS: f32 = 22.0;

pub fn heading_ui(ui: &mut Ui) {
    let text = "Needless climbing against length. Click a route, here or on the map, to take it.";
    ui.add(Label::new(RichText::new(text).weak()).truncate());
}

fn totals_of(route: &Alternative) -> Totals {
    Totals::of(route.parts.iter().map(|part| &**part))
}

fn lambdas_in_words(route: &Alternative) -> String {
    match route.lambdas[..] {
        [first, .., last] => format!("λ {} to {}", first.get(), last.get()),
        _ => format!("λ {}", route.lambdas[0].get()),
    }
}

/// Returns the row under the pointer, and whether there was a click.
fn table_ui(ui: &mut Ui, routes: &[Alternative], hovered: Option<usize>) -> (Option<usize>, bool) {
    let (mut pointed, mut is_clicked) = (None, false);
    Grid::new("routes").spacing([10.0, 1.0]).show(ui, |ui| {
        for heading in ["Route", "Length", "Needless climb", "Earthwork", "Spans"] {
            ui.label(RichText::new(heading).small().weak());
        }
        ui.end_row();
        for (index, route) in routes.iter().enumerate() {
            let name = RichText::new(format!("{}  {}", route_letter(index), lambdas_in_words(route)))
                .color(theme::on_panel(ui, theme::route(index)));
            let (mut row, totals) =
                (ui.add(Button::selectable(hovered == Some(index), name).small()), totals_of(route));
            for figure in [
                units::metres(totals.length_m),
                format!("{:.0} m", totals.needless_climb_m()),
                units::volume(totals.earthwork_m3()),
                units::metres(totals.spans_m().round()),
            ] {
                row |= ui.add(Label::new(RichText::new(figure).small()).sense(Sense::click()));
            }
            ui.end_row();
            if row.hovered() || row.clicked() {
                (pointed, is_clicked) = (Some(index), row.clicked());
            }
        }
    });
    (pointed, is_clicked)
}

pub fn explorer_ui(ui: &mut Ui, explorer: &mut Explorer, design: &mut Design, hovered: Option<usize>) {
    if explorer.routes.is_empty() {
        if explorer.running().is_some() || !design.session.is_settled() {
            return remark_ui(ui, &format!("Laying it with {} values of λ…", SWEPT_LAMBDAS.len()));
        }
        ui.vertical_centered(|ui| {
            ui.weak("No value of λ that was tried gave this road a route of its own.");
            if ui.button("Try again").on_hover_text("Start the sweep afresh").clicked() {
                explorer.forget();
            }
        });
        return;
    }
    let (mut pointed, mut is_clicked) = (None, false);
    ui.with_layout(Layout::right_to_left(Align::Min), |ui| {
        ui.allocate_ui_with_layout(
            vec2(LIST_POINTS.min(0.62 * ui.available_width()), ui.available_height()),
            Layout::top_down(Align::Min),
            |ui| {
                (pointed, is_clicked) =
                    ScrollArea::both().auto_shrink(false).show(ui, |ui| table_ui(ui, &explorer.routes, hovered)).inner
            },
        );
        ui.vertical(|ui| {
            let (in_plot, is_plot_clicked) = plot_ui(ui, &explorer.routes, design, hovered);
            (pointed, is_clicked) = (pointed.or(in_plot), is_clicked || is_plot_clicked);
        });
    });
    explorer.plot_hover = pointed;
    if explorer.hovered() != hovered {
        ui.ctx().request_repaint();
    }
    pointed.filter(|_| is_clicked).into_iter().for_each(|index| explorer.adopt(index, design));
}

/// Returns the route under the pointer, and whether there was a click.
fn plot_ui(ui: &mut Ui, routes: &[Alternative], design: &Design, hovered: Option<usize>) -> (Option<usize>, bool) {
    let (weak, point) = (ui.visuals().weak_text_color(), |totals: Totals| [totals.length_m, totals.needless_climb_m()]);
    let figures: Vec<[f64; 2]> = routes.iter().map(totals_of).map(point).collect();
    let now = design.selected_laid().map(|_| point(Totals::of(design.selected_parts().map(|part| &**part))));
    let colours: Vec<_> = (0..routes.len()).map(|index| theme::on_panel(ui, theme::route(index))).collect();
    // Routes that differ by a hair must not be spread over the whole plot.
    let [length_m, climb_m] = figures[0];
    let plot = still_plot_of_distance(ui, "explorer", f64::from(ui.available_height() / 36.0).max(2.0))
        .set_margin_fraction([0.1, 0.3].into())
        .include_x(0.99 * length_m)
        .include_x(1.01 * length_m)
        .include_y(0.0)
        .include_y(climb_m + 2.0);
    let shown = plot.show(ui, |plot| {
        // Earthworks and spans count in a road's cost too, so the routes need not lie on one curve.
        if figures.is_sorted_by(|a, b| a[0] <= b[0]) {
            plot.line(Line::new("sweep", figures.clone()).color(weak.gamma_multiply(0.4)).width(1.0));
        }
        now.into_iter().for_each(|now| plot.points(Points::new("now", now).radius(9.0).color(theme::ACCENT)));
        for (index, &at) in figures.iter().enumerate() {
            plot.points(
                Points::new("route", at).radius(if hovered == Some(index) { 8.0 } else { 5.5 }).color(colours[index]),
            );
        }
    });
    let on_screen = |at: [f64; 2]| shown.transform.position_from_point(&at.into());
    let (painter, mut room) = (ui.painter_at(shown.response.rect), LabelPlacer::new(shown.response.rect));
    let names = (0..routes.len()).map(|index| route_letter(index).to_string()).zip(figures.iter().copied());
    for (name, at) in names.chain(now.map(|now| ("now".to_owned(), now))) {
        let galley = painter.layout_no_wrap(name, FontId::proportional(12.0), ui.visuals().text_color());
        let sides = [Align2::CENTER_BOTTOM, Align2::CENTER_TOP]
            .map(|anchor| LabelSpot::beside(on_screen(at), anchor, vec2(0.0, 9.0)));
        if let Some(rect) = room.claim(galley.size(), &sides, |_| true) {
            painter.galley(rect.min, galley, weak);
        }
    }
    let pointed = shown.response.hover_pos().and_then(|pointer| {
        let distances = figures.iter().map(|&at| on_screen(at).distance(pointer)).enumerate();
        distances
            .filter(|&(_, points)| points < REACH_POINTS)
            .min_by(|a, b| a.1.total_cmp(&b.1))
            .map(|(index, _)| index)
    });
    if pointed.is_some() {
        ui.ctx().set_cursor_icon(CursorIcon::PointingHand);
    }
    (pointed, shown.response.clicked())
}

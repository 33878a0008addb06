//! The λ explorer's plot: each distinct route's length against its climb.

use eframe::egui::{Align, Align2, Button, CursorIcon, FontId, Label, Layout, RichText, ScrollArea, Ui, vec2};
use egui_plot::{Line, Points};

use super::plots::still_plot_of_distance;
use crate::editor::room::{Room, Spot};
use crate::editor::theme;
use crate::editor::widgets::remark_ui;
use crate::editor::workspace::Workspace;
use crate::quantity::units;
use crate::solve::{Alternative, SWEPT_LAMBDAS};

const LIST_POINTS: f32 = 250.0;
const REACH_POINTS: f32 = 22.0;

pub fn heading_ui(ui: &mut Ui, workspace: &Workspace, hovered: Option<usize>) {
    let text = match hovered.and_then(|index| workspace.explorer.routes.get(index)) {
        Some(route) => {
            let earth = units::volume(route.total(|part| part.summary.volumes_m3.cut + part.summary.volumes_m3.fill));
            let spans_m = route
                .total(|part| part.alignment.spans.iter().fold(0.0, |sum_m, span| sum_m + span.to_m - span.from_m));
            RichText::new(format!(
                "{route}, moves {earth} of earth, has {} of spans. Click to take it.",
                units::metres(spans_m)
            ))
        }
        None => RichText::new("Total climb against length. Click a route, here or on the map, to take it.").weak(),
    };
    ui.add(Label::new(text).truncate());
}

fn lambdas_in_words(route: &Alternative) -> String {
    let values: Vec<String> = route.lambdas.iter().map(|lambda| lambda.get().to_string()).collect();
    match &values[..] {
        [first, _, _, _, ..] => format!("λ {first} and {} more", values.len() - 1),
        _ => format!("λ {}", values.join(", ")),
    }
}

pub fn explorer_ui(ui: &mut Ui, workspace: &mut Workspace, hovered: Option<usize>) {
    if workspace.explorer.routes.is_empty() {
        if workspace.explorer.running().is_some() || !workspace.session.is_settled() {
            return remark_ui(ui, &format!("Laying it with {} values of λ…", SWEPT_LAMBDAS.len()));
        }
        ui.vertical_centered(|ui| {
            ui.weak("No value of λ that was tried gave this road a route of its own.");
            if ui.button("Try again").on_hover_text("Start the sweep afresh").clicked() {
                workspace.explorer.forget();
            }
        });
        return;
    }
    let (mut pointed, mut is_clicked) = (None, false);
    ui.with_layout(Layout::right_to_left(Align::Min), |ui| {
        ui.allocate_ui_with_layout(
            vec2(LIST_POINTS, ui.available_height()),
            Layout::top_down_justified(Align::Min),
            |ui| {
                ui.spacing_mut().item_spacing.y = 0.0;
                ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
                    for (index, route) in workspace.explorer.routes.iter().enumerate() {
                        let name = RichText::new(lambdas_in_words(route))
                            .color(theme::on_panel(ui, theme::lambda(route.lambdas[0])));
                        let figures = format!("{}, {:.0} m up", units::metres(route.length_m()), route.climb_m());
                        let row = ui.add(
                            Button::selectable(hovered == Some(index), name).right_text(RichText::new(figures).small()),
                        );
                        pointed = pointed.or(row.hovered().then_some(index));
                        if row.clicked() {
                            (pointed, is_clicked) = (Some(index), true);
                        }
                    }
                });
            },
        );
        ui.vertical(|ui| {
            let (in_plot, is_plot_clicked) = plot_ui(ui, workspace, hovered);
            (pointed, is_clicked) = (pointed.or(in_plot), is_clicked || is_plot_clicked);
        });
    });
    workspace.explorer.plot_hover = pointed;
    if workspace.explorer.hovered() != hovered {
        ui.ctx().request_repaint();
    }
    pointed.filter(|_| is_clicked).into_iter().for_each(|index| workspace.adopt_route(index));
}

/// Returns the route under the pointer, and whether there was a click.
fn plot_ui(ui: &mut Ui, workspace: &Workspace, hovered: Option<usize>) -> (Option<usize>, bool) {
    let (routes, weak) = (&workspace.explorer.routes, ui.visuals().weak_text_color());
    let figures: Vec<[f64; 2]> = routes.iter().map(|route| [route.length_m(), route.climb_m()]).collect();
    let own = workspace
        .session
        .solution
        .roads
        .iter()
        .filter(|road| workspace.selection.has_solved(road))
        .filter_map(|road| road.laid());
    let now = own
        .map(|laid| [laid.alignment.spline.length(), laid.summary.climb_m])
        .reduce(|a, b| [a[0] + b[0], a[1] + b[1]]);
    let colours: Vec<_> = routes.iter().map(|route| theme::on_panel(ui, theme::lambda(route.lambdas[0]))).collect();
    // Routes that differ by a hair must not be spread over the whole plot.
    let [length_m, climb_m] = figures[0];
    let plot = still_plot_of_distance(ui, "explorer", f64::from(ui.available_height() / 36.0).max(2.0))
        .set_margin_fraction([0.1, 0.3].into())
        .include_x(0.99 * length_m)
        .include_x(1.01 * length_m)
        .include_y(climb_m - 2.0)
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
    let (painter, mut room) = (ui.painter_at(shown.response.rect), Room::new(shown.response.rect));
    let names = routes.iter().map(|route| format!("λ {}", route.lambdas[0].get())).zip(figures.iter().copied());
    for (name, at) in now.map(|now| ("now".to_owned(), now)).into_iter().chain(names) {
        let galley = painter.layout_no_wrap(name, FontId::proportional(12.0), ui.visuals().text_color());
        let sides = [Align2::CENTER_BOTTOM, Align2::CENTER_TOP]
            .map(|anchor| Spot::beside(on_screen(at), anchor, vec2(0.0, 9.0)));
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

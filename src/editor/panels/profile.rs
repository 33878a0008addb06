//! The selected road's height along its length, linked to the map by the pointer.

use std::ops::RangeInclusive;

use eframe::egui::{Align, Color32, Layout, RichText, Ui};
use egui_plot::{FilledArea, GridMark, Line, Plot, PlotUi, Points, Span, VLine};

use super::fields::number_ui;
use crate::editor::commands::Command;
use crate::editor::theme;
use crate::editor::workspace::Workspace;
use crate::road::{LaidRoad, Station};
use crate::route::SpanKind;
use crate::units;

pub fn profile_ui(ui: &mut Ui, workspace: &mut Workspace) {
    ui.set_min_height(ui.available_height());
    let laid = workspace.selection.road_id().and_then(|id| workspace.session.solution.laid(id)).cloned();
    let hover_m = workspace.profile_hover_m.take().or(workspace.map_hover_m);
    let Some(laid) = laid else {
        ui.centered_and_justified(|ui| {
            ui.weak(if workspace.selected_road().is_some() {
                "This road has no route yet."
            } else {
                "Select a road to see its profile."
            })
        });
        return;
    };
    ui.add_space(4.0);
    ui.horizontal(|ui| {
        ui.strong("Profile");
        if let Some(station) = hover_m.map(|distance_m| laid.summary.station_near(distance_m)) {
            ui.label(readout(station, laid.request.class.is_engineered));
        } else if laid.request.class.is_engineered {
            for (name, colour) in [
                ("road", theme::ACCENT),
                ("ground", theme::GROUND),
                ("cut", theme::CUT),
                ("fill", theme::FILL),
                ("bridge", theme::BRIDGE),
                ("tunnel", theme::TUNNEL),
            ] {
                ui.colored_label(colour.lerp_to_gamma(Color32::WHITE, 0.25), name);
            }
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| marker_controls_ui(ui, workspace));
    });

    let plot = Plot::new(("profile", workspace.selection.road_id()))
        .allow_zoom([true, false])
        .allow_drag([true, false])
        .allow_scroll([true, false])
        .allow_boxed_zoom(false)
        .set_margin_fraction([0.0, 0.0].into())
        .show_x(false)
        .show_y(false)
        .y_axis_min_width(46.0)
        .grid_color(Color32::from_gray(62))
        .x_grid_spacer(|input| grid_marks(input.bounds, 10.0))
        .y_grid_spacer(|input| grid_marks(input.bounds, 5.0))
        .x_axis_formatter(|mark, range| distance_label(mark.value, range))
        .y_axis_formatter(|mark, _| format!("{} m", units::rounded(mark.value, 2)));
    let (marker_m, water_level_m) = (workspace.marker_m, workspace.session.terrain().water_level_m());
    let shown = plot.show(ui, |plot| {
        draw_road(plot, &laid, water_level_m);
        let dot = |distance_m: f64| [distance_m, laid.shape.spline.position_at(distance_m)[2]];
        plot.points(Points::new("marker", dot(marker_m)).radius(4.0).color(theme::MARKER));
        let pointed_m = plot
            .pointer_coordinate()
            .filter(|_| plot.response().hovered())
            .map(|at| at.x.clamp(0.0, laid.shape.spline.length()));
        if let Some(distance_m) = pointed_m.or(hover_m) {
            plot.vline(VLine::new("pointer", distance_m).color(Color32::from_gray(200)));
            plot.points(Points::new("pointer", dot(distance_m)).radius(4.0).color(Color32::WHITE));
        }
        pointed_m
    });
    workspace.profile_hover_m = shown.inner;
    if shown.inner.is_some() && shown.inner != hover_m {
        // The readout above was written before the plot knew.
        ui.ctx().request_repaint();
    }
}

/// Labels at either end would be clipped, so there are none.
fn distance_label(distance_m: f64, range: &RangeInclusive<f64>) -> String {
    let shown_m = range.end() - range.start();
    match (distance_m - range.start()) / shown_m {
        share if !(0.02..0.975).contains(&share) => String::new(),
        _ if shown_m > 2000.0 => format!("{} km", units::rounded(distance_m / 1000.0, 3)),
        _ => format!("{} m", units::rounded(distance_m, 2)),
    }
}

/// At most about `count` lines at round values, each with its label.
fn grid_marks((min, max): (f64, f64), count: f64) -> Vec<GridMark> {
    let step = units::round_up_to_1_2_5((max - min).max(1e-6) / count);
    // egui_plot hides the labels of steps that it finds small, so each claims the whole range.
    let mark = |index: i64| GridMark { value: index as f64 * step, step_size: max - min };
    ((min / step).ceil() as i64..=(max / step).floor() as i64).map(mark).collect()
}

fn readout(at: &Station, is_engineered: bool) -> String {
    let basics = format!(
        "at {}:  height {:.1} m,  grade {:+.1}%",
        units::metres(at.distance_m),
        at.position.z,
        100.0 * at.grade
    );
    let footing = match at.span {
        _ if !is_engineered => return basics,
        Some(SpanKind::Bridge) => "on a bridge".into(),
        Some(SpanKind::Tunnel) => "in a tunnel".into(),
        None => format!("{} {:.1} m", if at.earthwork_m() < 0.0 { "cut" } else { "fill" }, at.earthwork_m().abs()),
    };
    format!(
        "{basics},  radius {},  bank {:.1}%,  {footing}",
        units::radius(at.curvature_per_m.abs().recip()),
        100.0 * at.section.bank.abs()
    )
}

fn draw_road(plot: &mut PlotUi, laid: &LaidRoad, water_level_m: Option<f64>) {
    let stations = &laid.summary.stations;
    let all_m = || stations.iter().flat_map(|at| [at.position.z, at.ground_m]);
    let (lowest_m, highest_m) = (all_m().fold(f64::INFINITY, f64::min), all_m().fold(f64::NEG_INFINITY, f64::max));
    // A level road would otherwise have its millimetres magnified to fill the plot.
    let margin_m = (0.12 * (highest_m - lowest_m)).max(0.002 * laid.shape.spline.length());
    let floor_m = lowest_m - margin_m;
    plot.set_plot_bounds_y(floor_m..=highest_m + margin_m);

    let column = |value: &dyn Fn(&Station) -> f64| stations.iter().map(value).collect::<Vec<f64>>();
    // `max` gives a void the floor's height.
    let ground = |at: &Station| at.ground_m.max(floor_m);
    let (distances_m, ground_m) = (column(&|at| at.distance_m), column(&ground));
    let mut fill_to = |name: &str, other_m: Vec<f64>, colour: Color32| {
        plot.add(FilledArea::new(name, &distances_m, &other_m, &ground_m).fill_color(colour));
    };
    fill_to("ground", vec![floor_m; stations.len()], theme::GROUND.gamma_multiply(0.35));
    if let Some(level_m) = water_level_m {
        fill_to(
            "water",
            column(&|at| if at.ground_m < level_m { level_m } else { ground(at) }),
            theme::WATER.gamma_multiply(0.7),
        );
    }
    if laid.request.class.is_engineered {
        fill_to("cut", column(&|at| ground(at) + at.earthwork_m().min(0.0)), theme::CUT);
        fill_to("fill", column(&|at| ground(at) + at.earthwork_m().max(0.0)), theme::FILL);
        let surface: Vec<[f64; 2]> = stations.iter().map(|at| [at.distance_m, ground(at)]).collect();
        plot.line(Line::new("ground", surface).color(theme::GROUND).width(1.0));
    }
    for span in &laid.shape.spans {
        let (name, colour) =
            if span.kind == SpanKind::Bridge { ("bridge", theme::BRIDGE) } else { ("tunnel", theme::TUNNEL) };
        let has_room = span.to_m - span.from_m > 0.055 * plot.plot_bounds().width();
        plot.span(
            Span::new(if has_room { name } else { "" }, span.from_m..=span.to_m)
                .fill(colour.gamma_multiply(0.22))
                .border_color(colour.gamma_multiply(0.6)),
        );
    }
    for distance_m in laid.waypoint_distances_m() {
        plot.vline(VLine::new("waypoint", distance_m).color(Color32::from_gray(110)));
    }
    let line: Vec<[f64; 2]> = stations.iter().map(|at| [at.distance_m, at.position.z]).collect();
    plot.line(Line::new("road", line).color(theme::ACCENT).width(1.6));
}

fn marker_controls_ui(ui: &mut Ui, workspace: &mut Workspace) {
    let settings = &mut workspace.settings;
    let toggle = ui.button(if settings.is_marker_moving { "Pause marker" } else { "Play marker" });
    number_ui(ui, toggle.id, &mut settings.marker_speed_kmh, 1.0..=10_000.0, " km/h")
        .on_hover_text("The marker's speed");
    ui.label(RichText::new("Speed").weak());
    settings.is_marker_moving ^= toggle.on_hover_text(format!("{} (Space)", Command::ToggleMarker.tooltip())).clicked();
}

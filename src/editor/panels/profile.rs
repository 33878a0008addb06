//! The selected road's height along its length, linked to the map by the pointer.

use eframe::egui::{Align, Color32, Layout, RichText, Ui};
use egui_plot::{FilledArea, GridMark, Line, Plot, PlotUi, Points, VLine};

use super::fields::number_ui;
use crate::editor::commands::Command;
use crate::editor::theme;
use crate::editor::workspace::Workspace;
use crate::road::{LaidRoad, Station};
use crate::units;

pub fn profile_ui(ui: &mut Ui, workspace: &mut Workspace) {
    ui.set_min_height(ui.available_height());
    let laid = workspace.selection.road_id().and_then(|id| workspace.session.solution.laid(id)).cloned();
    let hover_m = workspace.profile_hover_m.take().or(workspace.map_hover_m);
    let Some(laid) = laid else {
        ui.centered_and_justified(|ui| ui.weak("Select a road to see its profile."));
        return;
    };
    ui.add_space(4.0);
    ui.horizontal(|ui| {
        ui.strong("Profile");
        if let Some(station) = hover_m.map(|distance_m| laid.summary.station_near(distance_m)) {
            ui.label(format!(
                "at {}:  height {:.1} m,  grade {:+.1}%",
                units::metres(station.distance_m),
                station.position.z,
                100.0 * station.grade
            ));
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
        .x_axis_formatter(|mark, _| format!("{} m", units::rounded(mark.value, 2)))
        .y_axis_formatter(|mark, _| format!("{} m", units::rounded(mark.value, 2)));
    let marker_m = workspace.marker_m;
    let shown = plot.show(ui, |plot| {
        draw_road(plot, &laid);
        let dot = |distance_m: f64| [distance_m, laid.spline.position_at(distance_m)[2]];
        plot.points(Points::new("marker", dot(marker_m)).radius(4.0).color(theme::MARKER));
        let pointed_m = plot
            .pointer_coordinate()
            .filter(|_| plot.response().hovered())
            .map(|at| at.x.clamp(0.0, laid.spline.length()));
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

/// At most about `count` lines at round values, each with its label.
fn grid_marks((min, max): (f64, f64), count: f64) -> Vec<GridMark> {
    let step = units::round_up_to_1_2_5((max - min).max(1e-6) / count);
    // egui_plot hides the labels of steps that it finds small, so each claims the whole range.
    let mark = |index: i64| GridMark { value: index as f64 * step, step_size: max - min };
    ((min / step).ceil() as i64..=(max / step).floor() as i64).map(mark).collect()
}

fn draw_road(plot: &mut PlotUi, laid: &LaidRoad) {
    let stations = &laid.summary.stations;
    let column = |value: fn(&Station) -> f64| stations.iter().map(value).collect::<Vec<f64>>();
    let (distances_m, road_m, ground_m) =
        (column(|at| at.distance_m), column(|at| at.position.z), column(|at| at.ground_m));
    let all_m = || road_m.iter().chain(&ground_m).copied();
    let (lowest_m, highest_m) = (all_m().fold(f64::INFINITY, f64::min), all_m().fold(f64::NEG_INFINITY, f64::max));
    // A level road would otherwise have its millimetres magnified to fill the plot.
    let margin_m = (0.12 * (highest_m - lowest_m)).max(0.002 * laid.spline.length());
    let floor_m = vec![lowest_m - margin_m; stations.len()];
    plot.set_plot_bounds_y(lowest_m - margin_m..=highest_m + margin_m);
    plot.add(
        FilledArea::new("ground", &distances_m, &floor_m, &ground_m).fill_color(theme::GROUND.gamma_multiply(0.35)),
    );
    for distance_m in laid.waypoint_distances_m() {
        plot.vline(VLine::new("waypoint", distance_m).color(Color32::from_gray(110)));
    }
    let line: Vec<[f64; 2]> = stations.iter().map(|at| [at.distance_m, at.position.z]).collect();
    plot.line(Line::new("road", line).color(theme::ACCENT).width(2.0));
}

fn marker_controls_ui(ui: &mut Ui, workspace: &mut Workspace) {
    let settings = &mut workspace.settings;
    let toggle = ui.button(if settings.is_marker_moving { "Pause marker" } else { "Play marker" });
    number_ui(ui, toggle.id, &mut settings.marker_speed_kmh, 1.0..=10_000.0, " km/h")
        .on_hover_text("The marker's speed");
    ui.label(RichText::new("Speed").weak());
    settings.is_marker_moving ^= toggle.on_hover_text(format!("{} (Space)", Command::ToggleMarker.tooltip())).clicked();
}

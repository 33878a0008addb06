//! What the plots share: quiet grids at round values.

use std::ops::RangeInclusive;

use eframe::egui::{AsIdSalt, Ui, vec2};
use egui_plot::{GridMark, Plot};

use crate::quantity::units;

pub const X_AXIS_POINTS: f32 = 18.0;
/// Wide enough for any label, so that plots above each other line up.
const Y_AXIS_POINTS: f32 = 78.0;

/// With distances along its x axis, and about `y_lines` lines across it.
pub fn plot_of_distance<'a>(ui: &Ui, name: impl AsIdSalt, y_lines: f64) -> Plot<'a> {
    let x_lines = f64::from(ui.available_width() / 100.0).max(2.0);
    Plot::new(name)
        .min_size(vec2(64.0, 16.0))
        .allow_boxed_zoom(false)
        .show_x(false)
        .show_y(false)
        .y_axis_min_width(Y_AXIS_POINTS)
        .grid_color(ui.visuals().widgets.inactive.bg_fill)
        .x_grid_spacer(move |input| grid_marks(input.bounds, x_lines))
        .y_grid_spacer(move |input| grid_marks(input.bounds, y_lines))
        .x_axis_formatter(|mark, range| distance_label(mark.value, range))
        .y_axis_formatter(|mark, _| format!("{} m", units::rounded(mark.value, 2)))
}

/// One that can't be panned or zoomed.
pub fn still_plot_of_distance<'a>(ui: &Ui, name: impl AsIdSalt, y_lines: f64) -> Plot<'a> {
    plot_of_distance(ui, name, y_lines)
        .allow_zoom(false)
        .allow_drag(false)
        .allow_scroll(false)
        .allow_axis_zoom_drag(false)
}

/// Labels at either end would be clipped, so there are none.
fn distance_label(distance_m: f64, range: &RangeInclusive<f64>) -> String {
    let shown_m = range.end() - range.start();
    match (distance_m - range.start()) / shown_m {
        share if !(0.02..0.975).contains(&share) => String::new(),
        _ if *range.end() > 2000.0 && shown_m > 100.0 => format!("{} km", units::rounded(distance_m / 1000.0, 3)),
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

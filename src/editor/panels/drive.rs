//! The test drive's controls, over a plot of the trip's height and speed.

use eframe::egui::{Button, Response, Slider, Ui};
use egui_plot::{Line, Points, VLine};

use super::plots::{X_AXIS_POINTS, still_plot_of_distance};
use crate::editor::commands::Command;
use crate::editor::design::Design;
use crate::editor::settings::{DRIVE_SPEEDS_KMH, Settings, Viewpoint, Views};
use crate::editor::test_drive::{TestDrive, Trip};
use crate::editor::theme;
use crate::editor::widgets::{number_ui, remark_ui};
use crate::quantity::units::{self, KMH_PER_M_S};
use crate::traffic::Motion;

pub fn play_button_ui(ui: &mut Ui, is_playing: bool, is_enabled: bool) -> Response {
    let button = Button::new(if is_playing { "Pause" } else { "Play" }).min_size([52.0, 0.0].into());
    ui.add_enabled(is_enabled, button).on_hover_text(Command::Play.tooltip_with_key(ui.ctx()))
}

pub fn play_ui(ui: &mut Ui, test_drive: &mut TestDrive, design: &Design, settings: &Settings) {
    let can_play = test_drive.trip.is_some() || design.selection.road_id().is_some();
    if play_button_ui(ui, test_drive.is_playing, can_play).clicked() {
        test_drive.toggle_play(design, settings);
    }
}

pub fn heading_ui(ui: &mut Ui, settings: &mut Settings) {
    let label = ui.weak("Speed");
    number_ui(ui, label.id, &mut settings.drive_speed_kmh, DRIVE_SPEEDS_KMH, " km/h");
    ui.checkbox(&mut settings.drive_slows, "Slow down")
        .on_hover_text("Slow for curves and grades, as a careful driver would");
    ui.checkbox(&mut settings.shows_bias, "Show bias").on_hover_text(
        "The search for a new goal starts ahead of the car. This also draws the route from where the car was at the click",
    );
}

fn viewpoints_ui(ui: &mut Ui, settings: &mut Settings) {
    for (viewpoint, name, tooltip) in [
        (Viewpoint::Orbit, "Orbit", "Leave the 3D view free"),
        (Viewpoint::Chase, "Chase", "Follow the car in 3D"),
        (Viewpoint::Driver, "Driver", "See what the driver sees"),
    ] {
        let is_used = settings.viewpoint == viewpoint && settings.views != Views::Map;
        if ui.add(Button::selectable(is_used, name)).on_hover_text(tooltip).clicked() {
            settings.viewpoint = viewpoint;
            settings.views = if settings.views == Views::Map { Views::Both } else { settings.views };
        }
    }
}

pub fn drive_ui(ui: &mut Ui, test_drive: &mut TestDrive, design: &Design, settings: &mut Settings) {
    ui.horizontal(|ui| {
        play_ui(ui, test_drive, design, settings);
        viewpoints_ui(ui, settings);
        let Some(trip) = &mut test_drive.trip else { return };
        ui.spacing_mut().slider_width = (ui.available_width() - 290.0).max(60.0);
        let duration_s = trip.drive.duration();
        let scrubbed = ui.add(Slider::new(&mut trip.time_s, 0.0..=duration_s).show_value(false).smart_aim(false));
        let (time, tenths) = (units::clock(trip.time_s), (10.0 * duration_s).round());
        let duration = match trip.is_lapping() {
            true => format!("a {}.{} lap", units::clock((tenths / 10.0).floor()), tenths % 10.0),
            false => units::clock(duration_s),
        };
        let (speed_kmh, length) = (trip.motion().speed * KMH_PER_M_S, units::metres(trip.drive.course().length()));
        scrubbed.labelled_by(ui.label(format!("{time} of {duration}   {length}   {speed_kmh:.0} km/h")).id);
    });
    let (slows, has_car) = (settings.drive_slows, test_drive.car().is_some());
    match &mut test_drive.trip {
        Some(trip) => plots_ui(ui, trip, slows),
        None if has_car => remark_ui(ui, "Now click where the car should go."),
        None => remark_ui(ui, "With the Drive tool (D), click a road, or a start and then a goal."),
    }
}

/// Dragging in a plot scrubs.
fn plots_ui(ui: &mut Ui, trip: &mut Trip, plots_speed: bool) {
    let (length_m, steps) = (trip.drive.course().length(), (ui.available_width() / 3.0).max(2.0) as u32);
    let motion_at = |step: u32| trip.drive.motion_at(trip.drive.time_at(length_m * f64::from(step) / f64::from(steps)));
    let (motions, now): (Vec<Motion>, _) = ((0..=steps).map(motion_at).collect(), trip.motion());
    let count = 1 + u8::from(plots_speed);
    let height = (ui.available_height() - X_AXIS_POINTS) / f32::from(count) - ui.spacing().item_spacing.y;
    for index in 0..count {
        let (is_speed, is_last) = (index == 1, index + 1 == count);
        let dot =
            |motion: &Motion| [motion.distance, if is_speed { motion.speed * KMH_PER_M_S } else { motion.position[2] }];
        let plot = still_plot_of_distance(ui, ("trip", index), f64::from(height / 26.0).max(2.0))
            .height(height + if is_last { X_AXIS_POINTS } else { 0.0 })
            .show_axes([is_last, true])
            .set_margin_fraction([0.0, 0.12].into());
        let plot = if is_speed {
            plot.include_y(0.0).y_axis_formatter(|mark, _| format!("{:.0} km/h", mark.value))
        } else {
            plot.include_y(motions[0].position[2] + 0.002 * length_m)
        };
        let colour = theme::on_panel(ui, if is_speed { theme::VEHICLE } else { theme::GROUND });
        let shown = plot.show(ui, |plot| {
            plot.line(Line::new("trip", motions.iter().map(dot).collect::<Vec<_>>()).color(colour).width(1.6));
            plot.vline(VLine::new("car", now.distance).color(theme::CAR));
            plot.points(Points::new("car", dot(&now)).radius(4.5).color(theme::CAR));
            plot.pointer_coordinate()
        });
        if let Some(pointer) = shown.inner.filter(|_| shown.response.is_pointer_button_down_on()) {
            trip.time_s = trip.drive.time_at(pointer.x);
        }
    }
}

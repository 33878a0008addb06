//! The forecast as one picture: the more vehicles pass a point, the thicker and darker its line.

use eframe::egui::Color32;
use glam::{DVec2, IVec2, Vec2};
use rustc_hash::FxHashMap;
use tiny_skia::{LineCap, PathBuilder, Pixmap, Stroke, Transform};

use super::layer::Raster;
use super::stroking::ink;
use crate::editor::background::Same;
use crate::simulation::Prediction;
use crate::task::Task;
use crate::terrain::Shot;

/// From the quietest roads to the busiest.
pub const BUSY_COLOURS: [Color32; 4] = [
    Color32::from_rgb(110, 205, 190),
    Color32::from_rgb(20, 150, 170),
    Color32::from_rgb(40, 80, 180),
    Color32::from_rgb(90, 10, 120),
];
/// Vehicles are counted in squares of this size, or of this many metres if that is more, which takes in both lanes.
const SQUARE_POINTS: f32 = 4.0;
const SQUARE_M: f64 = 8.0;

#[derive(Clone, PartialEq)]
pub struct TrajectoryOrder {
    pub prediction: Same<Prediction>,
    pub shot: Shot,
}

/// The traffic through one square.
struct Passes {
    vehicles: usize,
    last_vehicle: usize,
    /// The first vehicle's way through it, in pixels, which stands for all.
    line: [Vec2; 2],
}

pub fn paint(TrajectoryOrder { prediction, shot }: TrajectoryOrder, _: &Task) -> Option<Raster> {
    let mut pixmap = Pixmap::new(shot.size[0] as u32, shot.size[1] as u32)?;
    let squares = count_passes(&prediction, &shot);
    let busiest = squares.values().map(|passes| passes.vehicles).max().unwrap_or(1).max(BUSY_COLOURS.len());
    for (band, colour) in BUSY_COLOURS.into_iter().enumerate() {
        let mut path = PathBuilder::new();
        for Passes { line: [from, to], .. } in
            squares.values().filter(|passes| (passes.vehicles - 1) * BUSY_COLOURS.len() / busiest == band)
        {
            path.move_to(from.x, from.y);
            path.line_to(to.x, to.y);
        }
        let stroke = Stroke {
            width: (2.0 + 1.7 * band as f32) * shot.pixels_per_point,
            line_cap: LineCap::Round,
            ..Stroke::default()
        };
        path.finish()
            .iter()
            .for_each(|path| pixmap.stroke_path(path, &ink(colour), &stroke, Transform::identity(), None));
    }
    Some(Raster { shot, pixels: pixmap.take() })
}

fn count_passes(Prediction { forecast, .. }: &Prediction, shot: &Shot) -> FxHashMap<IVec2, Passes> {
    let square_pixels = (SQUARE_POINTS * shot.pixels_per_point).max((SQUARE_M / shot.metres_per_pixel) as f32);
    let (mut squares, size) =
        (FxHashMap::<IVec2, Passes>::default(), Vec2::new(shot.size[0] as f32, shot.size[1] as f32));
    let pixels = |index: usize| shot.pixels_from_map(DVec2::from_slice(&forecast.points()[index])).as_vec2();
    for (vehicle, trajectory) in forecast.trajectories().iter().enumerate() {
        let mut from = pixels(trajectory.points.start);
        for to in trajectory.points.clone().map(pixels) {
            let steps = (2.0 * from.distance(to) / square_pixels).floor();
            let is_in_view =
                from.max(to).min_element() > -square_pixels && from.min(to).cmplt(size + square_pixels).all();
            for step in (0..steps as u32).filter(|_| is_in_view) {
                let line = [step, step + 1].map(|own| from.lerp(to, own as f32 / steps));
                let passes = squares.entry((line[0] / square_pixels).floor().as_ivec2()).or_insert(Passes {
                    vehicles: 1,
                    last_vehicle: vehicle,
                    line,
                });
                if passes.last_vehicle != vehicle {
                    (passes.vehicles, passes.last_vehicle) = (passes.vehicles + 1, vehicle);
                } else if passes.line[1] == line[0] {
                    passes.line[1] = line[1];
                }
            }
            from = if steps > 0.0 { to } else { from };
        }
    }
    squares
}

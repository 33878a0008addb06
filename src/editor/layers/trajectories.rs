//! Every trajectory of the forecast as one picture, from its flat buffer.

use glam::{DVec2, Vec2};
use tiny_skia::{LineJoin, PathBuilder, Pixmap, Stroke, Transform};

use super::layer::Raster;
use super::stroking::ink;
use crate::editor::background::Same;
use crate::editor::theme;
use crate::simulation::Prediction;
use crate::task::Task;
use crate::terrain::Shot;
use crate::traffic::End;

const PIECE_PIXELS: f32 = 3.0;
/// With more, the lines are hairlines, which are many times quicker.
const MAX_THICK_LINES: usize = 300;

#[derive(Clone, PartialEq)]
pub struct Order {
    pub prediction: Same<Prediction>,
    pub shot: Shot,
}

pub fn paint(Order { prediction, shot }: Order, _: &Task) -> Option<Raster> {
    let mut pixmap = Pixmap::new(shot.size[0] as u32, shot.size[1] as u32)?;
    let (forecast, size) = (&prediction.forecast, Vec2::new(shot.size[0] as f32, shot.size[1] as f32));
    let width = if forecast.trajectories().len() > MAX_THICK_LINES { 0.0 } else { 1.6 * shot.pixels_per_point };
    // Those that end in a collision lie on top.
    for (collides, colour) in [(false, theme::VEHICLE), (true, theme::COLLISION)] {
        let mut path = PathBuilder::new();
        for trajectory in forecast.trajectories().iter().filter(|own| (own.end == End::Collision) == collides) {
            let pixels = |index: usize| shot.pixels_from_map(DVec2::from_slice(&forecast.points()[index])).as_vec2();
            let (mut from, mut is_drawing) = (pixels(trajectory.points.start), false);
            for (index, to) in trajectory.points.clone().map(|index| (index, pixels(index))) {
                if from.distance(to) < PIECE_PIXELS && index + 1 < trajectory.points.end {
                    continue;
                }
                let is_in_view = from.max(to).min_element() > 0.0 && from.min(to).cmplt(size).all();
                if is_in_view {
                    if !is_drawing {
                        path.move_to(from.x, from.y);
                    }
                    path.line_to(to.x, to.y);
                }
                (from, is_drawing) = (to, is_in_view);
            }
        }
        let stroke = Stroke { width, line_join: LineJoin::Bevel, ..Stroke::default() };
        path.finish()
            .iter()
            .for_each(|path| pixmap.stroke_path(path, &ink(colour), &stroke, Transform::identity(), None));
    }
    Some(Raster { shot, pixels: pixmap.take() })
}

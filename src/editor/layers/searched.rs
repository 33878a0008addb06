//! The overlay of the ground that is really searched to lay one road. Searches keep no such record unless asked,
//! so the road is laid once more.

use eframe::egui::Color32;
use glam::DVec2;

use super::layer::{Raster, shot_of};
use crate::editor::background::Same;
use crate::project::{Document, RoadId};
use crate::route::Effort;
use crate::solve::{Solution, solve};
use crate::task::Task;

pub const SURVEYED: Color32 = Color32::from_rgba_premultiplied(66, 40, 84, 92);
pub const TRIED: Color32 = Color32::from_rgba_premultiplied(84, 12, 104, 150);
const LONGER_SIDE_PIXELS: f64 = 1400.0;

#[derive(Clone, PartialEq)]
pub struct SearchOrder {
    pub document: Same<Document>,
    pub solution: Same<Solution>,
    pub road: RoadId,
}

pub fn paint(SearchOrder { document, solution, road }: SearchOrder, task: &Task) -> Option<Raster> {
    let tracing = task.tracing();
    solve(&document, &solution.zoned, &solution.cache.without(road), Effort::Full, &tracing).ok()?;
    let mut trace = tracing.take_trace();
    trace.sort_by_key(|visits| visits.is_detailed);
    let corners = |side: f64| {
        trace.iter().flat_map(move |visits| visits.points.iter().map(move |&at| at + side * visits.spacing_m))
    };
    let shot = shot_of([corners(-1.0).reduce(DVec2::min)?, corners(1.0).reduce(DVec2::max)?], LONGER_SIDE_PIXELS);
    let mut pixels = vec![[0; 4]; shot.size[0] * shot.size[1]];
    for visits in &trace {
        let colour = if visits.is_detailed { TRIED } else { SURVEYED }.to_array();
        let reach = (0.5 * visits.spacing_m / shot.metres_per_pixel).max(0.5);
        for centre in visits.points.iter().map(|&point| shot.pixels_from_map(point)) {
            let [first, end] = [(centre - reach).floor(), (centre + reach).ceil()]
                .map(|corner| corner.as_usizevec2().min(shot.size.into()));
            (first.y..end.y).for_each(|row| pixels[row * shot.size[0]..][first.x..end.x].fill(colour));
        }
    }
    Some(Raster { shot, pixels: pixels.into_flattened() })
}

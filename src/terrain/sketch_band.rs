//! The cost factor for straying from a sketched line.

use glam::DVec2;

use super::Heightmap;
use crate::curve::plan;

/// A road leaves the band only to save this many times the distance it goes outside.
pub const STRAYING_COST_FACTOR: f64 = 10.0;
/// The cost factor rises with the square of the distance, and is complete this many radii from the line.
const FULL_COST_RADII: f64 = 2.5;
const FREE_RADII: f64 = 0.75;
const MAX_SIDE: f64 = 512.0;

#[derive(Debug)]
pub struct SketchBand {
    south_west: DVec2,
    factors: Heightmap,
}

impl SketchBand {
    /// `points` must not be empty, and must be on the map. Unless it `is_free_within`, it draws a road to the line itself.
    pub fn new(points: &[DVec2], radius_m: f64, is_free_within: bool) -> Self {
        let [min, max] = plan::bounds(points.iter().copied());
        let radius_m = radius_m.max((max - min).max_element() / MAX_SIDE);
        let (reach_m, step_m) = (FULL_COST_RADII * radius_m, radius_m / 2.0);
        let free_m = if is_free_within { FREE_RADII * radius_m } else { 0.0 };
        let south_west = min - reach_m - step_m;
        let size = ((max + reach_m + step_m - south_west) / step_m).ceil().as_usizevec2() + 1;
        let mut factors = vec![STRAYING_COST_FACTOR as f32; size.x * size.y];
        for (index, &to) in points.iter().enumerate() {
            let from = points[index.saturating_sub(1)];
            let [first, last] =
                [from.min(to) - reach_m, from.max(to) + reach_m].map(|at| ((at - south_west) / step_m).as_usizevec2());
            for row in first.y..=last.y {
                for col in first.x..=last.x {
                    let at = south_west + DVec2::new(col as f64, row as f64) * step_m;
                    let astray = ((at.distance(plan::nearest_on([from, to], at)) - free_m).max(0.0)
                        / (reach_m - free_m))
                        .powi(2);
                    let factor = &mut factors[row * size.x + col];
                    *factor = factor.min((1.0 + (STRAYING_COST_FACTOR - 1.0) * astray) as f32);
                }
            }
        }
        Self { south_west, factors: Heightmap::new(size.x, DVec2::splat(step_m), factors) }
    }

    pub fn bytes(&self) -> usize {
        size_of_val(self.factors.samples())
    }

    #[inline]
    pub(super) fn cost_factor_at(&self, point: DVec2) -> f64 {
        self.factors.height_at(point - self.south_west)
    }

    pub(super) fn gradient_at(&self, point: DVec2) -> DVec2 {
        self.factors.gradient_at((point - self.south_west).clamp(DVec2::ZERO, self.factors.extent_m()))
    }

    pub(super) fn detail_m(&self) -> f64 {
        self.factors.detail_m()
    }
}

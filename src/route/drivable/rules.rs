//! The limits and costs as both the guide and the search apply them.

use glam::DVec2;

use super::reach::Reach;
use crate::route::{Lambda, Limits, Neighbours, SpanKind, Stop};
use crate::terrain::Terrain;

/// Turning through a radian costs as much as this many tightest radii of road. It is what stops a road wobbling.
const TURN_COST_RADII: f64 = 1.6;
const FULL_EARTHWORK_COST: f64 = 0.8;

/// The weights of everything that makes a road dear, in metres of level road.
#[derive(Clone, Copy, Debug)]
pub struct Prices {
    pub lambda: Lambda,
    /// The cost of a typical metre. Calmness is priced in it, so that a high λ doesn't drown it out.
    pub metre: f64,
    pub per_radian: f64,
    /// For a metre of road at the earthwork limit; it grows with the square of the depth.
    pub full_earthwork: f64,
}

impl Prices {
    pub fn new(limits: &Limits, lambda: Lambda) -> Self {
        let metre = lambda.step_cost(DVec2::X, limits.max_grade.min(0.15) / 2.0);
        let per_radian = metre * TURN_COST_RADII * limits.min_radius_m.max(10.0);
        Self { lambda, metre, per_radian, full_earthwork: metre * FULL_EARTHWORK_COST }
    }
}

#[derive(Clone, Copy)]
pub struct Rules<'a> {
    pub terrain: &'a Terrain,
    pub neighbours: &'a Neighbours,
    /// Tighter than the road's own, which leaves room for smoothing.
    pub limits: Limits,
    pub prices: Prices,
}

impl Rules<'_> {
    /// The heights allowed over dry ground. A cutting never goes below the water level.
    #[inline]
    pub fn band(&self, ground_m: f32, earthwork_m: f32) -> Reach {
        Reach { low_m: (ground_m - earthwork_m).max(self.terrain.lowest_dry_m()), high_m: ground_m + earthwork_m }
    }

    /// The heights allowed over water or a void, where `ground_m` may be NaN.
    pub fn band_over_obstacle(&self, ground_m: f32, to_stop_m: f64) -> Reach {
        Reach {
            low_m: ground_m.max(self.terrain.lowest_dry_m()) + self.limits.freeboard_m(to_stop_m) as f32,
            high_m: f32::INFINITY,
        }
    }

    /// The ends of a road are on the ground unless their height is given; a via point may be in cut or fill.
    pub fn band_at(&self, stop: &Stop, is_end: bool) -> Reach {
        let ground_m = self.terrain.heights().height_at(stop.at);
        match stop.height_m {
            None if !is_end => self.band(ground_m as f32, self.limits.max_earthwork_m as f32),
            fixed_m => Reach::around(fixed_m.unwrap_or(ground_m) as f32, 0.0),
        }
    }

    #[inline]
    pub fn step_cost(&self, length_m: f32, rise_m: f32) -> f32 {
        (length_m * length_m + self.prices.lambda.climb_weight() as f32 * rise_m * rise_m).sqrt()
    }

    /// For the least cut or fill that `reach` allows.
    #[inline]
    pub fn earthwork_cost(&self, length_m: f32, reach: Reach, ground_m: f32) -> f32 {
        let depth = (reach.nearest_to(ground_m) - ground_m) / self.limits.max_earthwork_m as f32;
        self.prices.full_earthwork as f32 * length_m * (depth * depth).min(1.0)
    }

    /// Only the part that an embankment or a cutting can't do counts as `built_m`.
    pub fn span_cost(&self, kind: SpanKind, length_m: f32, built_m: f32, rise_m: f32) -> f32 {
        let premium = self.limits.span_rule(kind).map_or(f64::INFINITY, |rule| rule.cost_per_m - 1.0) as f32;
        // Abutments and portals cost as much as a stretch of the span, which keeps a road from hopping every ditch.
        let ends_m = 3.0 * self.limits.width_m as f32;
        self.step_cost(length_m, rise_m) + premium * (built_m + ends_m) + self.prices.full_earthwork as f32 * length_m
    }

    /// The least length of a road between two stops.
    pub fn least_length_m(&self, from: &Stop, to: &Stop) -> f64 {
        let rise_m = to.height_on(self.terrain) - from.height_on(self.terrain);
        from.at.distance(to.at).max(rise_m.abs() / self.limits.max_grade)
    }
}

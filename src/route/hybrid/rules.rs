//! The limits and costs as both the heuristic and the search apply them.

use super::interval::HeightInterval;
use crate::road::{CostWeights, Limits, Neighbours, SpanKind, Stop};
use crate::terrain::Terrain;

#[derive(Clone, Copy)]
pub struct SearchRules<'a> {
    pub terrain: &'a Terrain,
    pub neighbours: &'a Neighbours,
    /// Tighter than the road's own, which leaves room for smoothing.
    pub limits: Limits,
    pub costs: CostWeights,
}

impl SearchRules<'_> {
    /// The heights allowed over dry ground. A cutting never goes below the water level.
    #[inline]
    pub fn band(&self, ground_m: f32, earthwork_m: f32) -> HeightInterval {
        HeightInterval {
            low_m: (ground_m - earthwork_m).max(self.terrain.lowest_dry_m()),
            high_m: ground_m + earthwork_m,
        }
    }

    /// The heights allowed over water or a void, where `ground_m` may be NaN.
    pub fn band_over_obstacle(&self, ground_m: f32, to_stop_m: f64) -> HeightInterval {
        HeightInterval {
            low_m: ground_m.max(self.terrain.lowest_dry_m()) + self.limits.freeboard_m(to_stop_m) as f32,
            high_m: f32::INFINITY,
        }
    }

    /// The ends of a road are on the ground unless their height is given; a via point may be in cut or fill.
    pub fn band_at(&self, stop: &Stop, is_end: bool) -> HeightInterval {
        let ground_m = self.terrain.heights().height_at(stop.at);
        match stop.height_m {
            None if !is_end => self.band(ground_m as f32, self.limits.max_earthwork_m as f32),
            fixed_m => HeightInterval::around(fixed_m.unwrap_or(ground_m) as f32, 0.0),
        }
    }

    #[inline]
    pub fn step_cost(&self, length_m: f32, rise_m: f32) -> f32 {
        (length_m * length_m + self.costs.lambda.climb_weight() as f32 * rise_m * rise_m).sqrt()
    }

    /// For the least cut or fill that `interval` allows.
    #[inline]
    pub fn earthwork_cost(&self, length_m: f32, interval: HeightInterval, ground_m: f32) -> f32 {
        let depth = (interval.nearest_to(ground_m) - ground_m) / self.limits.max_earthwork_m as f32;
        self.costs.full_earthwork as f32 * length_m * (depth * depth).min(1.0)
    }

    /// Only the part that an embankment or a cutting can't do counts as `built_m`.
    pub fn span_cost(&self, kind: SpanKind, length_m: f32, built_m: f32, rise_m: f32) -> f32 {
        let premium = self.limits.span_rule(kind).map_or(f64::INFINITY, |rule| rule.cost_per_m - 1.0) as f32;
        // Abutments and portals cost as much as a stretch of the span, which keeps a road from hopping every ditch.
        let ends_m = 3.0 * self.limits.width_m as f32;
        self.step_cost(length_m, rise_m) + premium * (built_m + ends_m) + self.costs.full_earthwork as f32 * length_m
    }

    /// The least length of a road between two stops.
    pub fn least_length_m(&self, from: &Stop, to: &Stop) -> f64 {
        let rise_m = to.height_on(self.terrain) - from.height_on(self.terrain);
        from.at.distance(to.at).max(rise_m.abs() / self.limits.max_grade)
    }
}

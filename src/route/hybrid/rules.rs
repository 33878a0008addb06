//! The limits and costs as both the heuristic and the search apply them.

use glam::DVec2;

use super::interval::HeightInterval;
use crate::real::Real;
use crate::road::{CostWeights, Limits, Neighbours, OffsetBand, SpanKind, Stop};
use crate::terrain::Terrain;

/// The cost of a ledge is tabled up to this slope.
const STEEPEST_SLOPE: f32 = 3.0;
/// At about this λ, a road spends all its earthwork on keeping level.
const ALL_IRONED_LAMBDA: f64 = 1600.0;
const SLOPE_STEPS: usize = 60;

pub struct SearchRules<'a> {
    pub terrain: &'a Terrain,
    pub neighbours: &'a Neighbours,
    /// Tighter than the road's own, which leaves room for smoothing.
    pub limits: Limits,
    pub widest_m: f64,
    pub offset_band: Option<&'a OffsetBand>,
    pub costs: CostWeights,
    /// The road is taken to iron out any bump or dip of the ground that is no higher than this.
    ironed_m: f32,
    ledge_costs: [f32; SLOPE_STEPS + 1],
    /// For a metre of road, times the depth and times its square.
    depth_costs: [f32; 2],
}

impl<'a> SearchRules<'a> {
    pub fn new(
        terrain: &'a Terrain,
        neighbours: &'a Neighbours,
        limits: Limits,
        offset_band: Option<&'a OffsetBand>,
        costs: CostWeights,
    ) -> Self {
        let depth_m = limits.max_earthwork_m;
        let ledge_costs = std::array::from_fn(|step| {
            let slope = f64::from(STEEPEST_SLOPE) * step as f64 / SLOPE_STEPS as f64;
            let benched = (0..=32).map(|part| costs.earthwork(-depth_m * f64::from(part) / 32.0, slope));
            (benched.fold(f64::INFINITY, f64::min) + costs.walls(slope)) as f32
        });
        let at_depth = |depth_m: f64| costs.earthwork(depth_m, 0.0).midpoint(costs.earthwork(-depth_m, 0.0));
        let [half, full] = [depth_m / 2.0, depth_m].map(at_depth);
        let depth_costs =
            [(4.0 * half - full) / depth_m, (2.0 * full - 4.0 * half) / (depth_m * depth_m)].map(|cost| cost as f32);
        let ironed_m = (depth_m * (costs.lambda.climb_weight() / ALL_IRONED_LAMBDA).sqrt().clamp(0.15, 0.9)) as f32;
        Self {
            terrain,
            neighbours,
            limits,
            widest_m: limits.widest_m(),
            offset_band,
            costs,
            ironed_m,
            ledge_costs,
            depth_costs,
        }
    }

    /// For a metre of road across a hillside, at its best depth.
    #[inline]
    pub fn ledge_cost(&self, slope: f32) -> f32 {
        let steps = slope.min(STEEPEST_SLOPE) * (SLOPE_STEPS as f32 / STEEPEST_SLOPE);
        let below = (steps as usize).min(SLOPE_STEPS - 1);
        self.ledge_costs[below] + (self.ledge_costs[below + 1] - self.ledge_costs[below]) * (steps - below as f32)
    }

    #[inline]
    pub fn slope_at(&self, point: DVec2) -> f32 {
        self.costs.hillside(self.terrain.heights(), point).length() as f32
    }

    /// The road's likely height after a step. It holds its level until the ground leaves it, and then follows.
    #[inline(always)]
    pub fn next_level_m<R: Real<f32>>(&self, level_m: R, ground_m: R, climb_m: R, interval: HeightInterval<R>) -> R {
        let wanted_m = HeightInterval::around(ground_m, ground_m.like(self.ironed_m)).nearest_to(level_m);
        interval.nearest_to(HeightInterval::around(level_m, climb_m).nearest_to(wanted_m))
    }

    /// What a metre more of rise or fall adds to a road that is climbing anyway.
    pub fn marginal_climb_cost(&self) -> f32 {
        let grade = self.limits.max_grade.min(0.15) / 2.0;
        (self.costs.lambda.climb_weight() * grade / self.costs.metre + self.costs.per_climbed_m) as f32
    }

    /// The heights allowed over dry ground. A cutting never goes below the water level.
    #[inline(always)]
    pub fn band<R: Real<f32>>(&self, ground_m: R, earthwork_m: R) -> HeightInterval<R> {
        HeightInterval {
            low_m: (ground_m - earthwork_m).at_least(self.terrain.lowest_dry_m()),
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

    #[inline(always)]
    pub fn step_cost<R: Real<f32>>(&self, length_m: R, rise_m: R) -> R {
        (length_m * length_m + rise_m * rise_m * self.costs.lambda.climb_weight() as f32).sqrt()
            + rise_m.abs() * self.costs.per_climbed_m as f32
    }

    /// For the least cut or fill that `interval` allows, on top of the ledge's.
    #[inline(always)]
    pub fn earthwork_cost<R: Real<f32>>(&self, length_m: R, interval: HeightInterval<R>, ground_m: R, slope: f32) -> R {
        let depth_m = (interval.nearest_to(ground_m) - ground_m).abs().at_most(self.limits.max_earthwork_m as f32);
        length_m * depth_m * (depth_m * (self.depth_costs[1] * (1.0 + 4.0 * slope * slope)) + self.depth_costs[0])
    }

    /// Only the part that an embankment or a cutting can't do counts as `built_m`.
    pub fn span_cost(&self, kind: SpanKind, length_m: f32, built_m: f32, rise_m: f32) -> f32 {
        self.step_cost(length_m, rise_m) + self.costs.span(kind, length_m.into(), built_m.into()) as f32
    }

    /// What it may cost to turn round at an end.
    pub fn turning_room(&self) -> f32 {
        (self.costs.metre * 12.0 * self.limits.min_radius_m) as f32
    }

    /// The least length of a road between two stops.
    pub fn least_length_m(&self, from: &Stop, to: &Stop) -> f64 {
        let rise_m = to.height_on(self.terrain) - from.height_on(self.terrain);
        from.at.distance(to.at).max(rise_m.abs() / self.limits.max_grade)
    }
}

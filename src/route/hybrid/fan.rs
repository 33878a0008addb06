//! Several arcs from one state across open country, driven together with one in each lane.

use fearless_simd::f32x8;
use fearless_simd::prelude::*;
use glam::Vec2;

use super::arc::Arc;
use super::interval::HeightInterval;
use super::rules::SearchRules;
use super::tree::SearchState;
use crate::road::Limits;

pub const LANES: usize = 8;

pub struct Fan {
    /// For each sample, how far it is ahead and to the left on each arc.
    samples: Vec<[[f32; LANES]; 2]>,
    parts_m: [f32; LANES],
    /// The most that the road may rise or fall from one sample to the next.
    climbs_m: [f32; LANES],
}

/// What the ground along one arc leaves of a road's heights, and what it costs.
#[derive(Clone, Copy)]
pub struct ArcEnd {
    pub interval: HeightInterval,
    pub ground_m: f32,
    pub level_m: f32,
    pub cost: f32,
}

impl Fan {
    /// The arcs have equally many points. Spare lanes repeat the first.
    pub fn new(arcs: &[Arc], limits: &Limits) -> Self {
        let lanes: [&Arc; LANES] = std::array::from_fn(|lane| arcs.get(lane).unwrap_or(&arcs[0]));
        let sample = |index: usize| [0, 1].map(|axis| lanes.map(|arc| arc.points[index][axis] as f32));
        Self {
            samples: (0..arcs[0].points.len()).map(sample).collect(),
            climbs_m: lanes.map(|arc| arc.climb_per_part_m(limits)),
            parts_m: lanes.map(|arc| (arc.length_m / arc.points.len() as f64) as f32),
        }
    }

    /// `None` for an arc that meets a void, or on which the ground outruns the grade.
    #[inline(always)]
    pub fn drive<S: Simd>(&self, simd: S, rules: &SearchRules, from: &SearchState) -> [Option<ArcEnd>; LANES] {
        let (SearchRules { terrain, limits, .. }, Vec2 { x: east, y: north }) = (rules, from.heading);
        let (parts_m, climbs_m) = (f32x8::load_array(simd, self.parts_m), f32x8::load_array(simd, self.climbs_m));
        let earthwork_m = f32x8::splat(simd, limits.max_earthwork_m as f32);
        let mut interval = HeightInterval {
            low_m: f32x8::splat(simd, from.interval.low_m),
            high_m: f32x8::splat(simd, from.interval.high_m),
        };
        let (mut last_m, mut lane_costs, mut stuck) = (f32x8::splat(simd, from.ground_m), f32x8::splat(simd, 0.0), 0);
        let mut level_m = f32x8::splat(simd, from.level_m);
        for &[ahead_m, left_m] in &self.samples {
            let (ahead_m, left_m) = (f32x8::load_array(simd, ahead_m), f32x8::load_array(simd, left_m));
            let offsets_m = [ahead_m * east - left_m * north, ahead_m * north + left_m * east];
            let ground_m = terrain.heights().heights_around(from.at.as_dvec2(), offsets_m, 0.0);
            interval = interval.widened(climbs_m).within(rules.band(ground_m, earthwork_m));
            stuck |= (interval.low_m.simd_gt(interval.high_m) | ground_m.is_nan()).to_bitmask();
            if stuck == (1 << LANES) - 1 {
                break;
            }
            let next_m = rules.next_level_m(level_m, ground_m, climbs_m, interval);
            lane_costs += rules.step_cost(parts_m, next_m - level_m);
            (last_m, level_m) = (ground_m, next_m);
        }
        let (low_m, high_m) = (interval.low_m.to_array(), interval.high_m.to_array());
        let [last_m, level_m, lane_costs] = [last_m.to_array(), level_m.to_array(), lane_costs.to_array()];
        std::array::from_fn(|lane| {
            let interval = HeightInterval { low_m: low_m[lane], high_m: high_m[lane] };
            (stuck >> lane & 1 == 0).then_some(ArcEnd {
                interval,
                ground_m: last_m[lane],
                level_m: level_m[lane],
                cost: lane_costs[lane],
            })
        })
    }
}

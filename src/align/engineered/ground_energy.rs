//! The terms of the energy that come from the ground: earthwork, walls, zones, pads and water.

use fearless_simd::prelude::*;
use fearless_simd::{f64x8, mask64x8};
use glam::DVec2;

use super::batch::{Jets, LANES, ProbeRow, Vectors, known, load, only};
use super::energy::{Energy, Shape};
use super::peaks::Peaks;
use super::penalty::{BARRIER_SHARE, Penalty};
use super::problem::AlignmentProblem;
use super::quadratic::Part::{Ax, Ay, Az, Vx, Vy, Vz, X, Y, Z};
use super::quadratic::{JetQuadratic, Rate};
use crate::road::SpanKind;
use crate::terrain::{CostMap, Patches};

/// For each metre of road and each square metre that it is off a pad's level.
const PAD_WEIGHT: f64 = 2.0;
/// One step of descent may change the hillside under the road by about this much slope.
const SLOPE_STEP: f64 = 0.15;
/// For the finite differences, in slope and as a share of the earthwork limit.
const SLOPE_NUDGE: f64 = 0.005;
const HEIGHT_NUDGE_SHARE: f64 = 0.02;

/// The ground's slope across the road and its side slopes, as the price reads it.
struct Hillside<S: Simd> {
    slope: f64x8<S>,
    /// How it changes as the road moves to the east and to the north.
    by_east: f64x8<S>,
    by_north: f64x8<S>,
}

impl Energy<'_> {
    /// `metres` is the price of length and climbing, which zones multiply.
    #[inline(always)]
    pub(super) fn ground<S: Simd>(
        &self,
        row: &ProbeRow,
        shape: &Shape<S>,
        metres: f64x8<S>,
        into: &mut JetQuadratic<S>,
    ) {
        let (AlignmentProblem { terrain, limits, .. }, at, simd) = (self.problem, shape.jets.position, metres.simd);
        let under = terrain.heights().patches_at(at.x, at.y);
        let (above_m, limit_m) = (at.z - under.height_m, limits.max_earthwork_m);
        let is_above = above_m.simd_gt(0.0);
        let is_carried =
            (is_above & row.is_on(simd, SpanKind::Bridge)) | (!is_above & row.is_on(simd, SpanKind::Tunnel));
        let metres = metres + self.cross_section(shape, &under, !(is_carried | above_m.is_nan()), into);
        if let Some(cost_map) = terrain.cost_map() {
            let [factor, by_east, by_north] = zones_at(cost_map, at.x.to_array(), at.y.to_array());
            let penalty = Penalty { value: (load(simd, &factor) - 1.0) * metres, slope: metres, bend: metres };
            into.add([Rate(X, load(simd, &by_east)), Rate(Y, load(simd, &by_north))], penalty);
        }
        let off_pad_m = at.z - load(simd, &row.pad_level_m);
        let on_pad = Penalty::square(off_pad_m, PAD_WEIGHT / self.barriers.softness).only(!off_pad_m.is_nan());
        into.add_on(Z, on_pad + self.barriers.below(at.z - load(simd, &row.floor_m), limit_m / 2.0));
        let is_deep = (above_m.abs() + 1.5 * load(simd, &row.unevenness_m)).simd_gt((1.0 - BARRIER_SHARE) * limit_m);
        if is_deep.any_true() {
            self.earthwork_limit(row, &shape.jets, is_deep, into);
        }
    }

    /// The price of earthwork and walls, in the lanes that are `on_ground`.
    #[inline(always)]
    fn cross_section<S: Simd>(
        &self,
        shape: &Shape<S>,
        under: &Patches<S>,
        on_ground: mask64x8<S>,
        into: &mut JetQuadratic<S>,
    ) -> f64x8<S> {
        let (AlignmentProblem { limits, costs, .. }, at) = (self.problem, shape.jets.position);
        let (Hillside { slope, by_east, by_north }, above_m) = (self.hillside(at), known(at.z - under.height_m));
        let (scale, step_m) =
            (only(on_ground, shape.speed * costs.metre.recip()), HEIGHT_NUDGE_SHARE * limits.max_earthwork_m);
        let earthwork = costs.earthwork(above_m, slope);
        let (lower, higher) = (costs.earthwork(above_m - step_m, slope), costs.earthwork(above_m + step_m, slope));
        let (by_height, value) = ((higher - lower) * (0.5 / step_m), earthwork + costs.walls(slope));
        // The area is nearly linear on both sides of its least, so its own curvature would let a step overshoot.
        let bend = ((higher + lower - 2.0 * earthwork) * step_m.powi(-2))
            .max(by_height.abs() / (above_m.abs() + 10.0 * step_m));
        let (zero, one) = (f64x8::splat(at.z.simd, 0.0), f64x8::splat(at.z.simd, 1.0));
        let rates = [Rate(X, -known(under.east)), Rate(Y, -known(under.north)), Rate(Z, one)];
        into.add(rates, Penalty { value, slope: by_height, bend }.times(scale));

        let steeper = slope + SLOPE_NUDGE;
        let by_slope = (costs.earthwork(above_m, steeper) + costs.walls(steeper) - value) * SLOPE_NUDGE.recip();
        let penalty = Penalty { value: zero, slope: by_slope, bend: by_slope.abs() * SLOPE_STEP.recip() };
        into.add([Rate(X, by_east), Rate(Y, by_north)], penalty.times(scale));
        into.add(shape.speed_rates(), Penalty { value: zero, slope: value * scale * shape.per_speed, bend: zero });
        value * scale
    }

    #[inline(always)]
    fn hillside<S: Simd>(&self, at: Vectors<S>) -> Hillside<S> {
        let (heights, reach_m) = (self.problem.terrain.heights(), self.problem.costs.hillside_reach_m());
        let (west, east) = (heights.patches_at(at.x - reach_m, at.y), heights.patches_at(at.x + reach_m, at.y));
        let (south, north) = (heights.patches_at(at.x, at.y - reach_m), heights.patches_at(at.x, at.y + reach_m));
        let per_m = 0.5 / reach_m;
        let (x, y) = (known(east.height_m - west.height_m) * per_m, known(north.height_m - south.height_m) * per_m);
        let slope = (x * x + y * y).sqrt();
        let scale = per_m / slope.max(1e-6);
        Hillside {
            slope,
            by_east: known(x * (east.east - west.east) + y * (north.east - south.east)) * scale,
            by_north: known(x * (east.north - west.north) + y * (north.north - south.north)) * scale,
        }
    }

    #[inline(always)]
    fn earthwork_limit<S: Simd>(&self, row: &ProbeRow, jets: &Jets<S>, lanes: mask64x8<S>, into: &mut JetQuadratic<S>) {
        let (simd, limit_m) = (jets.position.z.simd, self.problem.limits.max_earthwork_m);
        let [lowest, highest] = Peaks::find(self.problem.terrain.heights(), jets, &row.offsets);
        let too_low = self.barriers.below(lowest.above_ground_m + limit_m, limit_m);
        let too_high = self.barriers.above(highest.above_ground_m - limit_m, limit_m);
        for (peaks, penalty, exempt) in [(lowest, too_low, SpanKind::Tunnel), (highest, too_high, SpanKind::Bridge)] {
            let penalty = penalty.only(lanes & !row.is_on(simd, exempt));
            if penalty.is_felt() {
                let Peaks { offset, by_east, by_north, .. } = peaks;
                let (one, half_square) = (f64x8::splat(simd, 1.0), offset * offset * 0.5);
                let rates = [
                    Rate(X, by_east),
                    Rate(Y, by_north),
                    Rate(Z, one),
                    Rate(Vx, by_east * offset),
                    Rate(Vy, by_north * offset),
                    Rate(Vz, offset),
                    Rate(Ax, by_east * half_square),
                    Rate(Ay, by_north * half_square),
                    Rate(Az, half_square),
                ];
                into.add(rates, penalty);
            }
        }
    }
}

/// The cost factor, and its rise to the east and to the north.
fn zones_at(cost_map: &CostMap, x_m: [f64; LANES], y_m: [f64; LANES]) -> [[f64; LANES]; 3] {
    let points: [DVec2; LANES] = std::array::from_fn(|lane| DVec2::new(x_m[lane], y_m[lane]));
    let gradients = points.map(|at| cost_map.gradient_at(at));
    [points.map(|at| cost_map.at(at)), gradients.map(|rise| rise.x), gradients.map(|rise| rise.y)]
}

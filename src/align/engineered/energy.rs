//! What smoothing minimises: the search's own costs, plus ease of curvature and grade, with barriers at the limits.
//!
//! Everything is counted in typical metres of road. The terms of the road's own shape are here, and those of the
//! ground under it are in `ground_energy`.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f64x8};
use glam::DVec3;
use rayon::prelude::*;

use super::batch::{Batch, Jets, ProbeRow, Vectors, load, only};
use super::control_curve::ControlCurve;
use super::penalty::{Barriers, Penalty};
use super::probes::{Probes, SEGMENTS_PER_RUN};
use super::problem::AlignmentProblem;
use super::quadratic::Part::{Ax, Ay, Az, Vx, Vy, Vz, X, Y};
use super::quadratic::{JetQuadratic, Quadratic, Rate};

/// For a metre over which the road goes from straight to its tightest at a rate of one radius.
const STEERING_WEIGHT: f64 = 5.0;
/// Curvature under this share of the limit counts as straight.
const STRAIGHT_SHARE: f64 = 0.03;
/// A grade under this share of the limit counts as level.
const LEVEL_SHARE: f64 = 0.1;
/// Times the usual cost of a bend.
const SPAN_BEND_WEIGHT: f64 = 4.0;
const CREST_WEIGHT: f64 = 1.0;
const ABRUPT_CREST_WEIGHT: f64 = 6.0;
const BUNCHING_WEIGHT: f64 = 2.0;
/// In metres for each unit of the parameter, which is 1 when nothing bunches.
const MIN_SPEED: f64 = 0.7;
const STALLING_WEIGHT: f64 = 1000.0;

/// Less is done sooner than another thread can be woken.
const RUNS_PER_JOB: usize = 4;

pub struct Energy<'a> {
    pub problem: &'a AlignmentProblem<'a>,
    pub probes: &'a Probes,
    pub barriers: Barriers,
}

/// The road at a row of probes.
#[derive(Clone, Copy)]
pub struct Shape<S: Simd> {
    pub jets: Jets<S>,
    /// In plan.
    pub speed: f64x8<S>,
    pub per_speed: f64x8<S>,
    curvature_per_m: f64x8<S>,
    /// By the velocity and the acceleration in plan.
    curvature_rates: [f64x8<S>; 4],
}

impl<S: Simd> Shape<S> {
    #[inline(always)]
    fn new(jets: Jets<S>) -> Self {
        let Jets { velocity, acceleration, .. } = jets;
        let speed = velocity.plan_dot(velocity).sqrt();
        let per_speed = speed.recip();
        let per_speed_cubed = per_speed * per_speed * per_speed;
        let curvature_per_m = velocity.plan_perp_dot(acceleration) * per_speed_cubed;
        let easing = 3.0 * curvature_per_m * per_speed * per_speed;
        let curvature_rates = [
            acceleration.y * per_speed_cubed - easing * velocity.x,
            -acceleration.x * per_speed_cubed - easing * velocity.y,
            -velocity.y * per_speed_cubed,
            velocity.x * per_speed_cubed,
        ];
        Self { jets, speed, per_speed, curvature_per_m, curvature_rates }
    }

    #[inline(always)]
    pub fn speed_rates(&self) -> [Rate<S>; 2] {
        [Rate(Vx, self.jets.velocity.x * self.per_speed), Rate(Vy, self.jets.velocity.y * self.per_speed)]
    }
}

impl Energy<'_> {
    /// One quadratic for each segment.
    pub fn measure(&self, curve: &ControlCurve, into: &mut Vec<Quadratic>) {
        let controls = &curve.spline.controls;
        into.resize(curve.spline.segments(), Quadratic::filled(0.0));
        let runs = into.par_chunks_mut(SEGMENTS_PER_RUN).zip(&self.probes.runs).with_min_len(RUNS_PER_JOB);
        runs.for_each(|(into, batches)| {
            into.fill(Quadratic::filled(0.0));
            for batch in batches {
                dispatch!(Level::new(), simd => self.measure_batch(simd, controls, batch, into));
            }
        });
        self.pins(curve, into);
    }

    #[inline(always)]
    fn measure_batch<S: Simd>(&self, simd: S, controls: &[DVec3], batch: &Batch, run: &mut [Quadratic]) {
        let (controls, zero) = (batch.controls(simd, controls), f64x8::splat(simd, 0.0));
        let mut sum = Quadratic::filled(zero);
        for row in &batch.rows {
            let (shape, mut local) = (Shape::new(row.jets(&controls)), JetQuadratic::filled(zero));
            self.bends(row, &shape, &mut local);
            self.grade(&shape, &mut local);
            self.crests(row, &shape, &mut local);
            let metres = self.metric(&shape, &mut local);
            self.ground(row, &shape, metres, &mut local);
            self.room(row, shape.jets.position, &mut local);
            sum.absorb(&row.weights, &mut local, load(simd, &row.length_m));
        }
        self.steering(batch, &controls, &mut sum);
        for (lane, &segment) in batch.segments.iter().enumerate() {
            if batch.length_m[lane] > 0.0 {
                sum.add_lane_to(lane, &mut run[segment % SEGMENTS_PER_RUN]);
            }
        }
    }

    /// The third derivative across the road is the rate at which the driver turns the wheel.
    #[inline(always)]
    fn steering<S: Simd>(&self, batch: &Batch, controls: &[Vectors<S>; 4], into: &mut Quadratic<f64x8<S>>) {
        let (jerk, velocity) =
            (Vectors::blend(&batch.jerk_weights, controls), Vectors::blend(&batch.middle_weights, controls));
        let per_speed = velocity.plan_dot(velocity).sqrt().recip();
        let weight = STEERING_WEIGHT * self.problem.limits.min_radius_m.powi(4) * load(jerk.x.simd, &batch.length_m);
        let penalty = Penalty::square(velocity.plan_perp_dot(jerk) * per_speed, weight);
        into.add_along(&batch.jerk_weights, [-velocity.y * per_speed, velocity.x * per_speed], penalty);
    }

    #[inline(always)]
    fn bends<S: Simd>(&self, row: &ProbeRow, shape: &Shape<S>, into: &mut JetQuadratic<S>) {
        let (AlignmentProblem { limits, costs, .. }, simd) = (self.problem, shape.speed.simd);
        let (Jets { velocity, acceleration, .. }, radius_m) = (shape.jets, limits.min_radius_m);
        // A cost on the total turning favours true straights; one on its square, wide bends.
        let turning = Penalty::magnitude(shape.curvature_per_m, STRAIGHT_SHARE / radius_m).times(costs.per_radian);
        let tightness = Penalty::square(shape.curvature_per_m, costs.tightness);
        let weight = only(row.is_on_span(simd), f64x8::splat(simd, SPAN_BEND_WEIGHT - 1.0)) + 1.0;
        let barrier = self.barriers.within(shape.curvature_per_m, f64x8::splat(simd, radius_m.recip()));
        let [vx, vy, ax, ay] = shape.curvature_rates;
        let rates = [Rate(Vx, vx), Rate(Vy, vy), Rate(Ax, ax), Rate(Ay, ay)];
        into.add(rates, (turning + tightness).times(weight * costs.metre.recip()) + barrier);

        // Nothing else stops controls from bunching along the road.
        let rates = [Rate(Vx, acceleration.x), Rate(Vy, acceleration.y), Rate(Ax, velocity.x), Rate(Ay, velocity.y)];
        into.add(rates, Penalty::square(velocity.plan_dot(acceleration), BUNCHING_WEIGHT * radius_m * radius_m));
        // That cost vanishes where the spline stalls, which a pad would otherwise reward.
        let is_stalling = shape.speed.simd_lt(MIN_SPEED);
        into.add(shape.speed_rates(), Penalty::square(shape.speed - MIN_SPEED, STALLING_WEIGHT).only(is_stalling));
    }

    #[inline(always)]
    fn grade<S: Simd>(&self, shape: &Shape<S>, into: &mut JetQuadratic<S>) {
        let (limits, Shape { jets: Jets { velocity, .. }, per_speed, .. }) = (&self.problem.limits, *shape);
        // Rounded, since the limit has a ridge on a straight.
        let bend = Penalty::magnitude(shape.curvature_per_m, STRAIGHT_SHARE / limits.min_radius_m);
        let (steepness, allowed) = (velocity.z.abs() * per_speed, limits.max_grade_in_bend(bend.value));
        let penalty = self.barriers.above(steepness - allowed, limits.max_grade);
        if penalty.is_felt() {
            let tightening = (allowed - limits.max_grade_in_bend(1.001 * bend.value)) * 1000.0 * bend.bend * bend.slope;
            let ([vx, vy, ax, ay], easing) = (shape.curvature_rates, steepness * per_speed * per_speed);
            let rates = [
                Rate(Vx, tightening * vx - easing * velocity.x),
                Rate(Vy, tightening * vy - easing * velocity.y),
                Rate(Vz, per_speed.copysign(velocity.z)),
                Rate(Ax, tightening * ax),
                Rate(Ay, tightening * ay),
            ];
            into.add(rates, penalty);
        }
    }

    #[inline(always)]
    fn crests<S: Simd>(&self, row: &ProbeRow, shape: &Shape<S>, into: &mut JetQuadratic<S>) {
        let (limits, Jets { velocity, acceleration, .. }) = (&self.problem.limits, shape.jets);
        let (simd, per_speed_sq) = (shape.speed.simd, shape.per_speed * shape.per_speed);
        let (stretching, rise) = (velocity.plan_dot(acceleration) * per_speed_sq, velocity.z * per_speed_sq);
        let change = (acceleration.z - velocity.z * stretching) * per_speed_sq;
        let limit = change.simd_gt(0.0).select(load(simd, &row.sag_per_m), load(simd, &row.crest_per_m));
        let penalty = self.barriers.within(change, limit);
        if penalty.is_felt() {
            let by_speed = 2.0 * (rise * stretching - change);
            let rates = [
                Rate(Vx, (by_speed * velocity.x - rise * acceleration.x) * per_speed_sq),
                Rate(Vy, (by_speed * velocity.y - rise * acceleration.y) * per_speed_sq),
                Rate(Vz, -stretching * per_speed_sq),
                Rate(Ax, -rise * velocity.x * per_speed_sq),
                Rate(Ay, -rise * velocity.y * per_speed_sq),
                Rate(Az, per_speed_sq),
            ];
            into.add(rates, penalty);
        }
        // Going from level to the steepest grade should take about two radii, and less soon costs far more.
        let (change, gentle) = (acceleration.z, limits.max_grade / (2.0 * limits.min_radius_m));
        let abrupt = Penalty::square(change - change.max(-gentle).min(gentle), ABRUPT_CREST_WEIGHT);
        let penalty = Penalty::square(change, CREST_WEIGHT) + abrupt.only(change.abs().simd_gt(gentle));
        into.add_on(Az, penalty.times(gentle.powi(-2)));
    }

    /// The price of length and climbing.
    #[inline(always)]
    fn metric<S: Simd>(&self, shape: &Shape<S>, into: &mut JetQuadratic<S>) -> f64x8<S> {
        let (AlignmentProblem { limits, costs, .. }, velocity) = (self.problem, shape.jets.velocity);
        let climb_weight = costs.lambda.climb_weight();
        let cost = (velocity.plan_dot(velocity) + velocity.z * velocity.z * climb_weight).sqrt();
        // The metric is a norm, so it is bounded above by a sum of squares that touches it here.
        let weight = (2.0 * costs.metre * cost).recip();
        into.value += cost * cost * weight;
        into.add_on(Vx, Penalty::square(velocity.x, weight));
        into.add_on(Vy, Penalty::square(velocity.y, weight));
        let climbing = Penalty::magnitude(velocity.z, LEVEL_SHARE * limits.max_grade);
        let climbing = climbing.times(costs.per_climbed_m / costs.metre);
        into.add_on(Vz, Penalty::square(velocity.z, weight * climb_weight) + climbing);
        cost * costs.metre.recip() + climbing.value
    }

    #[inline(always)]
    fn room<S: Simd>(&self, row: &ProbeRow, at: Vectors<S>, into: &mut JetQuadratic<S>) {
        let (simd, width_m) = (at.x.simd, self.problem.limits.width_m);
        let weight = 3.0 / self.barriers.softness / (width_m * width_m);
        let (east_m, north_m) = (at.x - load(simd, &row.anchor[0]), at.y - load(simd, &row.anchor[1]));
        let (left_x, left_y) = (load(simd, &row.left[0]), load(simd, &row.left[1]));
        let leftward_m = east_m * left_x + north_m * left_y;
        let too_far_right = beyond((leftward_m + load(simd, &row.room_m[0])).min_precise(0.0), weight);
        let too_far_left = beyond((leftward_m - load(simd, &row.room_m[1])).max_precise(0.0), weight);
        into.add([Rate(X, left_x), Rate(Y, left_y)], too_far_right + too_far_left);
        let is_on_span = row.is_on_span(simd);
        if is_on_span.any_true() {
            // A span is a range of the parameter, so sliding along the road would carry it off what it spans.
            let onward_m = only(is_on_span, east_m * left_y - north_m * left_x);
            let slid = beyond(onward_m - onward_m.max(-width_m / 3.0).min(width_m / 3.0), weight);
            into.add([Rate(X, left_y), Rate(Y, -left_x)], slid);
        }
    }
}

/// A spring that is slack, and so has no stiffness, where `by_m` is zero.
#[inline(always)]
fn beyond<S: Simd>(by_m: f64x8<S>, weight: f64) -> Penalty<S> {
    Penalty::square(by_m, weight).only(by_m.simd_ne(0.0))
}

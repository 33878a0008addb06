//! Fits a run of knots, and finds where the result misses the tolerance.

use std::ops::Range;

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::knot::{FitKnot, FitSurface, Pin, Tolerance, cubic_between, span_m};
use super::least_squares;
use super::samples::{Sample, Samples};
use crate::curve::plan;
use crate::curve::polyline::Polyline;

/// Samples are held to this share of the tolerance, which leaves room for what lies between them.
const SAMPLED_SHARE: f64 = 0.9;
/// The parameter is distance along the path, so a slower spline is close to a cusp.
const MIN_PLAN_SPEED: f64 = 0.2;
/// Knots are solved for on samples this many times further apart than those that check them.
const SOLVING_STEPS: f64 = 4.0;

pub struct Fitter<'a, S> {
    path: &'a Polyline<'a>,
    surface: &'a S,
    tolerance: Tolerance,
    /// Of all the segments being fitted.
    sparse: Samples,
    /// Of the one being checked.
    dense: Samples,
}

impl<'a, S: FitSurface> Fitter<'a, S> {
    pub fn new(path: &'a Polyline<'a>, surface: &'a S, tolerance: Tolerance) -> Self {
        Self { path, surface, tolerance, sparse: Samples::default(), dense: Samples::default() }
    }

    /// A new knot, which has yet to be fitted.
    pub fn knot_on_path(&self, distance_m: f64) -> FitKnot {
        FitKnot { distance_m, position: self.path.point_at(distance_m).extend(0.0), slope: DVec3::ZERO, pin: Pin::Free }
    }

    /// Fits the `free` knots. For each segment that touches one, returns where to split it if it misses.
    pub fn refit(&mut self, knots: &mut [FitKnot], free: Range<usize>) -> Vec<Option<f64>> {
        let knots = self.solve(knots, free);
        let split = |(segment, pair): (usize, &[FitKnot])| {
            let t = self.worst_miss(pair, self.sparse.of(segment)).or_else(|| self.closer_miss(pair))?;
            Some(pair[0].distance_m + span_m(pair) * t.clamp(0.35, 0.65))
        };
        knots.windows(2).enumerate().map(split).collect()
    }

    /// Fits the `free` knots, and says whether every segment that touches one keeps the tolerance.
    pub fn holds(&mut self, knots: &mut [FitKnot], free: Range<usize>) -> bool {
        let pairs = self.solve(knots, free).windows(2);
        pairs.clone().enumerate().all(|(segment, pair)| self.worst_miss(pair, self.sparse.of(segment)).is_none())
            && pairs.into_iter().all(|pair| self.closer_miss(pair).is_none())
    }

    /// Returns the knots of the segments that moved.
    fn solve<'k>(&mut self, knots: &'k mut [FitKnot], free: Range<usize>) -> &'k [FitKnot] {
        let (first, end) = (free.start.saturating_sub(1), (free.end + 1).min(knots.len()));
        let knots = &mut knots[first..end];
        self.sparse.place(self.path, knots, SOLVING_STEPS * self.surface.sample_step_m());
        least_squares::solve(knots, &(free.start - first..free.end - first), &mut self.sparse, self.surface);
        knots
    }

    /// Splitting has to stop somewhere.
    fn is_negligible(&self, pair: &[FitKnot]) -> bool {
        span_m(pair) < self.tolerance.height_m.min(self.surface.sample_step_m()) / 64.0
    }

    /// The parameter of the sample that is furthest beyond the tolerance, if any is.
    fn worst_miss(&self, pair: &[FitKnot], samples: impl Iterator<Item = Sample>) -> Option<f64> {
        let (cubic, least_speed) = (cubic_between(pair), MIN_PLAN_SPEED * span_m(pair));
        let per_plan_m = (SAMPLED_SHARE * self.tolerance.plan_m).recip();
        let per_height_m = (SAMPLED_SHARE * self.tolerance.height_m).recip();
        let (mut worst_t, mut worst_miss_sq) = (None, 1.0);
        for Sample { t, target, position } in samples {
            let error = position - target;
            let miss_sq = (error.xy() * per_plan_m).length_squared().max((error.z * per_height_m).powi(2));
            let stalls = cubic.velocity(t).xy().length_squared() < least_speed * least_speed;
            if miss_sq > worst_miss_sq || (stalls && worst_t.is_none()) {
                (worst_t, worst_miss_sq) = (Some(t), miss_sq.max(1.0));
            }
        }
        worst_t.filter(|_| !self.is_negligible(pair))
    }

    /// The same on close samples, and at the obstacles and creases between them.
    fn closer_miss(&mut self, pair: &[FitKnot]) -> Option<f64> {
        if self.is_negligible(pair) {
            return None;
        }
        self.dense.place(self.path, pair, self.surface.sample_step_m());
        self.dense.evaluate(pair);
        self.dense.drape(self.surface);
        self.worst_miss(pair, self.dense.of(0)).or_else(|| self.miss_between_samples(pair))
    }

    fn miss_between_samples(&self, pair: &[FitKnot]) -> Option<f64> {
        let (cubic, max_m) = (cubic_between(pair), SAMPLED_SHARE * self.tolerance.height_m);
        let points = self.dense.of(0).map(|sample| sample.position.xy());
        let [min, max] = plan::bounds(points);
        let is_all_clear = self.surface.is_all_clear(min, max);
        let misses = |(start, end): &(Sample, Sample)| {
            let (from, to) = (start.position.xy(), end.position.xy());
            let misses_crease = |crease: DVec2| {
                let share = (from.distance_squared(crease) / from.distance_squared(to)).sqrt();
                let position = cubic.position(start.t + share * (end.t - start.t));
                // The curve meets the crease a little way from where its chord does, so both count.
                let is_off = |point: DVec2| (position.z - self.surface.height_at(point)).abs() > max_m;
                is_off(crease) || is_off(position.xy())
            };
            !(is_all_clear || self.surface.is_clear(from, to)) || self.surface.creases(from, to).any(misses_crease)
        };
        self.dense.of(0).zip(self.dense.of(0).skip(1)).find(misses).map(|(start, _)| start.t)
    }
}

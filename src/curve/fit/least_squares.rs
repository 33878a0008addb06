//! Moves a run of knots to their least-squares best, and finds where the result misses the tolerance.

use std::ops::Range;

use glam::{DMat2, DVec2, DVec3, Vec3Swizzles};

use super::{FitKnot, Pin, Surface, Tolerance};
use crate::curve::hermite::{Cubic, basis};
use crate::curve::polyline::Polyline;

const MIN_SAMPLES_PER_SEGMENT: usize = 8;
/// Samples are held to this share of the tolerance, which leaves room for what lies between them.
const SAMPLED_SHARE: f64 = 0.9;
/// The parameter is distance along the path, so a slower spline is close to a cusp.
const MIN_PLAN_SPEED: f64 = 0.2;

pub struct Fitter<'a, S> {
    path: &'a Polyline<'a>,
    surface: &'a S,
    tolerance: Tolerance,
    /// The samples of the segments being fitted, kept between calls for their memory.
    samples: Vec<Sample>,
    parameters: Vec<f64>,
    /// The spline at each sample, by axis.
    curve: [Vec<f64>; 3],
}

#[derive(Clone, Copy)]
struct Sample {
    t: f64,
    /// The path's point, and the height of the surface under the spline.
    target: DVec3,
}

/// One knot's rows of the normal equations, whose unknowns are the changes to its position and slope.
#[derive(Clone, Copy)]
struct Rows {
    diagonal: DMat2,
    /// The coupling to the next knot.
    upper: DMat2,
}

impl<'a, S: Surface> Fitter<'a, S> {
    pub fn new(path: &'a Polyline<'a>, surface: &'a S, tolerance: Tolerance) -> Self {
        Self { path, surface, tolerance, samples: Vec::new(), parameters: Vec::new(), curve: Default::default() }
    }

    /// A new knot, which has yet to be fitted.
    pub fn knot_on_path(&self, distance_m: f64) -> FitKnot {
        FitKnot { distance_m, position: self.path.point_at(distance_m).extend(0.0), slope: DVec3::ZERO, pin: Pin::Free }
    }

    /// Fits the `free` knots. For each segment that touches one, returns where to split it if it misses.
    pub fn refit(&mut self, knots: &mut [FitKnot], free: Range<usize>) -> Vec<Option<f64>> {
        let first = free.start.saturating_sub(1);
        let end = (free.end + 1).min(knots.len());
        let (knots, free) = (&mut knots[first..end], free.start - first..free.end - first);
        let ranges = self.sample_path(knots);
        let rows = self.normal_matrix(knots, &ranges);

        // The plan comes first, because the heights to fit are those under the spline, not under the path.
        self.evaluate(knots, &ranges);
        let residuals = self.weighted_residuals(knots, &ranges);
        for axis in 0..2 {
            correct(knots, &free, &rows, &residuals, axis);
        }
        self.evaluate(knots, &ranges);
        for ((sample, &x), &y) in self.samples.iter_mut().zip(&self.curve[0]).zip(&self.curve[1]) {
            let height_m = self.surface.height_at(DVec2::new(x, y));
            sample.target.z = if height_m.is_nan() { self.surface.height_at(sample.target.xy()) } else { height_m };
        }
        correct(knots, &free, &rows, &self.weighted_residuals(knots, &ranges), 2);
        self.evaluate(knots, &ranges);
        knots.windows(2).zip(ranges).map(|(pair, range)| self.split_point(pair, range)).collect()
    }

    fn evaluate(&mut self, knots: &[FitKnot], ranges: &[Range<usize>]) {
        for (pair, range) in knots.windows(2).zip(ranges) {
            let axes = self.curve.each_mut().map(|axis| &mut axis[range.clone()]);
            cubic_between(pair).positions(&self.parameters[range.clone()], axes);
        }
    }

    /// The samples of a range, each with the spline's point.
    fn evaluated(&self, range: Range<usize>) -> impl Iterator<Item = (&Sample, DVec3)> + Clone {
        let [x, y, z] = self.curve.each_ref().map(|axis| &axis[range.clone()]);
        self.samples[range].iter().zip(x.iter().zip(y).zip(z).map(|((&x, &y), &z)| DVec3::new(x, y, z)))
    }

    /// Returns each segment's range of samples.
    fn sample_path(&mut self, knots: &[FitKnot]) -> Vec<Range<usize>> {
        self.samples.clear();
        let mut walk = self.path.walk_from(knots[0].distance_m);
        let sample_segment = |pair: &[FitKnot]| {
            let span_m = span_m(pair);
            let count = ((span_m / self.surface.sample_step_m()).ceil() as usize).max(MIN_SAMPLES_PER_SEGMENT);
            let step_t = (count as f64).recip();
            self.samples.extend((0..=count).map(|index| {
                let t = index as f64 * step_t;
                Sample { t, target: walk.advance_to(pair[0].distance_m + t * span_m).extend(0.0) }
            }));
            self.samples.len() - count - 1..self.samples.len()
        };
        let ranges = knots.windows(2).map(sample_segment).collect();
        self.parameters.clear();
        self.parameters.extend(self.samples.iter().map(|sample| sample.t));
        self.curve.iter_mut().for_each(|axis| axis.resize(self.samples.len(), 0.0));
        ranges
    }

    fn normal_matrix(&self, knots: &[FitKnot], ranges: &[Range<usize>]) -> Vec<Rows> {
        let outer = |a: DVec2, b: DVec2| DMat2::from_cols(a * b.x, a * b.y);
        let mut rows = vec![Rows { diagonal: DMat2::ZERO, upper: DMat2::ZERO }; knots.len()];
        for (segment, range) in ranges.iter().enumerate() {
            let span_m = span_m(&knots[segment..]);
            let [mut at_start, mut between, mut at_end] = [DMat2::ZERO; 3];
            for sample in &self.samples[range.clone()] {
                let [start, end] = weights(sample.t, span_m);
                at_start += outer(start, start);
                between += outer(start, end);
                at_end += outer(end, end);
            }
            rows[segment].diagonal += at_start;
            rows[segment].upper = between;
            rows[segment + 1].diagonal += at_end;
        }
        rows
    }

    /// The right-hand side of the normal equations: for each knot, the pull on its position and on its slope.
    fn weighted_residuals(&self, knots: &[FitKnot], ranges: &[Range<usize>]) -> Vec<[DVec3; 2]> {
        let mut pulls = vec![[DVec3::ZERO; 2]; knots.len()];
        for (segment, range) in ranges.iter().enumerate() {
            let span_m = span_m(&knots[segment..]);
            let mut sums = [pulls[segment], [DVec3::ZERO; 2]];
            for (sample, position) in self.evaluated(range.clone()) {
                let residual = sample.target - position;
                for (sum, weight) in sums.iter_mut().zip(weights(sample.t, span_m)) {
                    sum[0] += residual * weight.x;
                    sum[1] += residual * weight.y;
                }
            }
            pulls[segment..segment + 2].copy_from_slice(&sums);
        }
        pulls
    }

    fn split_point(&self, pair: &[FitKnot], range: Range<usize>) -> Option<f64> {
        let (cubic, span_m) = (cubic_between(pair), span_m(pair));
        if span_m < self.tolerance.height_m.min(self.surface.sample_step_m()) / 64.0 {
            return None;
        }
        let per_plan_m = (SAMPLED_SHARE * self.tolerance.plan_m).recip();
        let per_height_m = (SAMPLED_SHARE * self.tolerance.height_m).recip();
        let (mut min, mut max) = (DVec2::INFINITY, DVec2::NEG_INFINITY);
        let (mut worst_t, mut worst_miss_sq) = (None, 1.0);
        let samples = self.evaluated(range);
        for (sample, position) in samples.clone() {
            (min, max) = (min.min(position.xy()), max.max(position.xy()));
            let error = position - sample.target;
            let miss_sq = (error.xy() * per_plan_m).length_squared().max((error.z * per_height_m).powi(2));
            let stalls = cubic.velocity(sample.t).xy().length_squared() < (MIN_PLAN_SPEED * span_m).powi(2);
            if miss_sq > worst_miss_sq || (stalls && worst_t.is_none()) {
                (worst_t, worst_miss_sq) = (Some(sample.t), miss_sq.max(1.0));
            }
        }
        if worst_t.is_none() {
            let is_all_clear = self.surface.is_all_clear(min, max);
            let misses_between = |&((start, from), (end, to)): &((&Sample, DVec3), (&Sample, DVec3))| {
                let (from, to) = (from.xy(), to.xy());
                let misses_crease = |crease: DVec2| {
                    let share = from.distance(crease) / from.distance(to);
                    let position = cubic.position(start.t + share * (end.t - start.t));
                    // The curve meets the crease a little way from where its chord does, so both count.
                    let misses = |point: DVec2| (position.z - self.surface.height_at(point)).abs() * per_height_m > 1.0;
                    misses(crease) || misses(position.xy())
                };
                !(is_all_clear || self.surface.is_clear(from, to)) || self.surface.creases(from, to).any(misses_crease)
            };
            worst_t = samples.clone().zip(samples.skip(1)).find(misses_between).map(|((start, _), _)| start.t);
        }
        worst_t.map(|t| pair[0].distance_m + span_m * t.clamp(0.35, 0.65))
    }
}

fn span_m(pair: &[FitKnot]) -> f64 {
    pair[1].distance_m - pair[0].distance_m
}

fn cubic_between(pair: &[FitKnot]) -> Cubic {
    let span_m = span_m(pair);
    Cubic::new(pair[0].position, pair[0].slope * span_m, pair[1].position, pair[1].slope * span_m)
}

/// The weights of the position and slope of the knot at each end of a segment.
#[inline]
fn weights(t: f64, span_m: f64) -> [DVec2; 2] {
    let [start, leave, end, arrive] = basis(t);
    [DVec2::new(start, leave * span_m), DVec2::new(end, arrive * span_m)]
}

/// Solves the block-tridiagonal normal equations of one axis, and applies the changes.
fn correct(knots: &mut [FitKnot], free: &Range<usize>, rows: &[Rows], pulls: &[[DVec3; 2]], axis: usize) {
    // Ones on the diagonal for what may change: the position, then the slope.
    let freedom = |index: usize| {
        DMat2::from_diagonal(match knots.get(index).filter(|_| free.contains(&index)).map(|knot| knot.pin) {
            None | Some(Pin::Seam) => DVec2::ZERO,
            Some(Pin::Free) => DVec2::ONE,
            Some(Pin::Via) if axis < 2 => DVec2::ZERO,
            Some(Pin::End | Pin::Via) => DVec2::Y,
        })
    };
    let mut eliminated: Vec<(DMat2, DVec2)> = Vec::with_capacity(knots.len());
    let mut lower = DMat2::ZERO;
    for (index, (row, pull)) in rows.iter().zip(pulls).enumerate() {
        let own = freedom(index);
        let upper = own * row.upper * freedom(index + 1);
        let (carried_upper, carried_pull) = eliminated.last().copied().unwrap_or((DMat2::ZERO, DVec2::ZERO));
        let pivot = (own * row.diagonal * own + (DMat2::IDENTITY - own) - lower * carried_upper).inverse();
        let pull = own * DVec2::new(pull[0][axis], pull[1][axis]) - lower * carried_pull;
        eliminated.push((pivot * upper, pivot * pull));
        lower = upper.transpose();
    }
    let mut change = DVec2::ZERO;
    for (knot, (upper, pull)) in knots.iter_mut().zip(eliminated).rev() {
        change = pull - upper * change;
        knot.position[axis] += change.x;
        knot.slope[axis] += change.y;
    }
}

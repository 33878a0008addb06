//! Moves a run of knots to their least-squares best.

use std::ops::Range;

use glam::{DMat2, DVec2, DVec3};

use super::knot::{FitKnot, FitSurface, Pin, span_m};
use super::samples::Samples;
use crate::curve::hermite::basis;

/// One knot's rows of the normal equations, whose unknowns are the changes to its position and slope.
#[derive(Clone, Copy)]
struct Rows {
    diagonal: DMat2,
    /// The coupling to the next knot.
    upper: DMat2,
}

/// Fits the `free` knots to the samples of their segments, which it leaves evaluated on the result.
pub fn solve(knots: &mut [FitKnot], free: &Range<usize>, samples: &mut Samples, surface: &impl FitSurface) {
    let rows = normal_matrix(knots, samples);
    // The plan comes first, because the heights to fit are those under the spline, not under the path.
    samples.evaluate(knots);
    let residuals = weighted_residuals(knots, samples);
    for axis in 0..2 {
        correct(knots, free, &rows, &residuals, axis);
    }
    samples.evaluate(knots);
    samples.drape(surface);
    correct(knots, free, &rows, &weighted_residuals(knots, samples), 2);
    samples.evaluate(knots);
}

fn normal_matrix(knots: &[FitKnot], samples: &Samples) -> Vec<Rows> {
    let outer = |a: DVec2, b: DVec2| DMat2::from_cols(a * b.x, a * b.y);
    let mut rows = vec![Rows { diagonal: DMat2::ZERO, upper: DMat2::ZERO }; knots.len()];
    for (segment, span_m) in knots.windows(2).map(span_m).enumerate() {
        let [mut at_start, mut between, mut at_end] = [DMat2::ZERO; 3];
        for &t in samples.parameters_of(segment) {
            let [start, end] = weights(t, span_m);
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
fn weighted_residuals(knots: &[FitKnot], samples: &Samples) -> Vec<[DVec3; 2]> {
    let mut pulls = vec![[DVec3::ZERO; 2]; knots.len()];
    for (segment, span_m) in knots.windows(2).map(span_m).enumerate() {
        let mut sums = [pulls[segment], [DVec3::ZERO; 2]];
        for sample in samples.of(segment) {
            let residual = sample.target - sample.position;
            for (sum, weight) in sums.iter_mut().zip(weights(sample.t, span_m)) {
                sum[0] += residual * weight.x;
                sum[1] += residual * weight.y;
            }
        }
        pulls[segment..segment + 2].copy_from_slice(&sums);
    }
    pulls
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

//! Distance along a spline to its parameter, in constant time.

use super::hermite::Cubic;
use super::step_index::StepIndex;

/// A piece is halved until its speed is this close to constant, well inside the promised 0.1%.
const SPEED_TOLERANCE: f64 = 2e-4;
/// Fewer halvings could pass the speed test by luck.
const MIN_HALVINGS: u32 = 1;
/// Where a cubic stands still no polynomial inverts it, so halving has to stop somewhere.
const MAX_HALVINGS: u32 = 24;
/// Five-point Gauss–Legendre quadrature on 0..1, as (node, weight).
const QUADRATURE: [(f64, f64); 5] = [
    (0.046_910_077_030_668, 0.118_463_442_528_094_54),
    (0.230_765_344_947_158_45, 0.239_314_335_249_683_23),
    (0.5, 0.284_444_444_444_444_44),
    (0.769_234_655_052_841_5, 0.239_314_335_249_683_23),
    (0.953_089_922_969_332, 0.118_463_442_528_094_54),
];

/// A place on a spline.
#[derive(Clone, Copy, Debug)]
pub struct Parameter {
    pub segment: usize,
    pub t: f64,
}

#[derive(Clone, Debug)]
pub struct ArcLengthTable {
    /// The last only marks the end.
    pieces: Vec<ArcPiece>,
    index: StepIndex,
    knot_distances_m: Vec<f64>,
}

/// Part of one segment, over which t is a cubic in the share of the piece's length that has been travelled.
/// It ends where the next starts. Two fit a cache line.
#[derive(Clone, Copy, Debug)]
#[repr(align(32))]
struct ArcPiece {
    segment: u32,
    start_m: f64,
    /// Both come of at most 24 halvings, so they are exact.
    start_t: f32,
    span_t: f32,
    /// How far t's slope is from its mean at the start and at the end. Their rounding moves neither end.
    bulges: [f32; 2],
}

impl ArcLengthTable {
    /// `None` if the segments have no length, or one too large to hold.
    pub fn new(segments: &[Cubic]) -> Option<Self> {
        let (mut pieces, mut length_m, mut knot_distances_m) = (Vec::new(), 0.0, vec![0.0]);
        for (segment, cubic) in (0..).zip(segments) {
            length_m = add_pieces(&mut pieces, ArcPiece::at(segment, length_m, 0.0), cubic, 0);
            knot_distances_m.push(length_m);
        }
        pieces.push(ArcPiece::at(pieces.last().filter(|_| length_m.is_normal())?.segment, length_m, 1.0));
        let ends_m: Vec<f64> = pieces[1..].iter().map(|next| next.start_m).collect();
        Some(Self { index: StepIndex::new(&ends_m), pieces, knot_distances_m })
    }

    pub fn knot_distances_m(&self) -> &[f64] {
        &self.knot_distances_m
    }

    pub fn length_m(&self) -> f64 {
        self.knot_distances_m[self.knot_distances_m.len() - 1]
    }

    #[inline]
    pub fn parameter_at(&self, distance_m: f64) -> Parameter {
        if distance_m >= self.length_m() {
            return Parameter { segment: self.pieces[self.pieces.len() - 1].segment as usize, t: 1.0 };
        }
        // `max` also turns NaN into 0.
        let distance_m = distance_m.max(0.0);
        let near = self.index.interval_near(distance_m);
        let index = near + usize::from(distance_m >= self.pieces[near + 1].start_m);
        let (piece, end_m) = (&self.pieces[index], self.pieces[index + 1].start_m);
        let share = (distance_m - piece.start_m).max(0.0) / (end_m - piece.start_m);
        Parameter { segment: piece.segment as usize, t: piece.t_at(share.min(1.0)).min(1.0) }
    }
}

/// Covers the span of t that starts with `start`, and returns the distance at its end.
fn add_pieces(pieces: &mut Vec<ArcPiece>, start: ArcPiece, cubic: &Cubic, halvings: u32) -> f64 {
    let (start_t, span_t) = (start.t_at(0.0), 1.0 / f64::from(1 << halvings));
    let speed = |t: f64| cubic.velocity(t).length();
    let length_m =
        span_t * QUADRATURE.iter().map(|(node, weight)| weight * speed(start_t + node * span_t)).sum::<f64>();
    if length_m == 0.0 {
        return start.start_m;
    }
    // Slopes above three times the mean would let t run backwards.
    let bulges = [start_t, start_t + span_t].map(|t| ((length_m / speed(t)).min(3.0 * span_t) - span_t) as f32);
    let piece = ArcPiece { span_t: span_t as f32, bulges, ..start };
    let is_uneven = || {
        QUADRATURE.iter().any(|&(share, _)| {
            (speed(piece.t_at(share)) * piece.t_slope_at(share) / length_m - 1.0).abs() > SPEED_TOLERANCE
        })
    };
    if halvings < MIN_HALVINGS || (halvings < MAX_HALVINGS && is_uneven()) {
        let middle_m = add_pieces(pieces, start, cubic, halvings + 1);
        return add_pieces(pieces, ArcPiece::at(start.segment, middle_m, start_t + span_t / 2.0), cubic, halvings + 1);
    }
    pieces.push(piece);
    start.start_m + length_m
}

impl ArcPiece {
    /// One that stands still.
    fn at(segment: u32, start_m: f64, t: f64) -> Self {
        Self { segment, start_m, start_t: t as f32, span_t: 0.0, bulges: [0.0; 2] }
    }

    #[inline]
    fn t_at(&self, share: f64) -> f64 {
        let [first, last] = self.bulges.map(f64::from);
        f64::from(self.start_t) + share * (f64::from(self.span_t) + (1.0 - share) * (first - share * (first + last)))
    }

    fn t_slope_at(&self, share: f64) -> f64 {
        let [first, last] = self.bulges.map(f64::from);
        f64::from(self.span_t) + first * (1.0 - share) * (1.0 - 3.0 * share) + last * share * (3.0 * share - 2.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::curve::Knot;

    #[test]
    fn nothing_jumps_between_the_pieces_of_a_long_segment() {
        let start = Knot::new([0.0; 3], [7e3, 3e3, 0.0], [7e3, 3e3, 0.0]);
        let end = Knot::new([1e4, 0.0, 0.0], [2e4, -9e3, 0.0], [2e4, -9e3, 0.0]);
        let table = ArcLengthTable::new(&[Cubic::between(&start, &end)]).unwrap();
        assert!(table.pieces.len() > 4);
        assert!(table.pieces.windows(2).all(|pair| pair[0].t_at(1.0) == pair[1].t_at(0.0)));
    }
}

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
    pieces: Vec<Piece>,
    index: StepIndex,
    knot_distances_m: Vec<f64>,
}

/// Part of one segment, over which t is a cubic in the share of the piece's length that has been travelled.
/// It ends where the next starts. Two fit a cache line.
#[derive(Clone, Copy, Debug)]
#[repr(align(32))]
struct Piece {
    segment: u32,
    start_m: f64,
    /// The first comes of at most 24 halvings, so it is exact, and the others round within the piece's own span.
    t_coefficients: [f32; 4],
}

impl ArcLengthTable {
    /// `None` if the segments have no length, or one too large to hold.
    pub fn new(segments: &[Cubic]) -> Option<Self> {
        let (mut pieces, mut length_m, mut knot_distances_m) = (Vec::new(), 0.0, vec![0.0]);
        for (segment, cubic) in (0..).zip(segments) {
            length_m = add_pieces(&mut pieces, Piece::at(segment, length_m, 0.0), cubic, 0);
            knot_distances_m.push(length_m);
        }
        pieces.push(Piece::at(pieces.last().filter(|_| length_m.is_normal())?.segment, length_m, 1.0));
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
fn add_pieces(pieces: &mut Vec<Piece>, start: Piece, cubic: &Cubic, halvings: u32) -> f64 {
    let (start_t, span_t) = (start.t_at(0.0), 1.0 / f64::from(1 << halvings));
    let speed = |t: f64| cubic.velocity(t).length();
    let length_m =
        span_t * QUADRATURE.iter().map(|(node, weight)| weight * speed(start_t + node * span_t)).sum::<f64>();
    if length_m == 0.0 {
        return start.start_m;
    }
    // Slopes above three times the mean would let t run backwards.
    let [start_slope, end_slope] = [start_t, start_t + span_t].map(|t| (length_m / speed(t)).min(3.0 * span_t));
    let coefficients =
        [start_t, start_slope, 3.0 * span_t - 2.0 * start_slope - end_slope, start_slope + end_slope - 2.0 * span_t];
    let piece = Piece { t_coefficients: coefficients.map(|exact| exact as f32), ..start };
    let is_uneven = || {
        QUADRATURE.iter().any(|&(share, _)| {
            (speed(piece.t_at(share)) * piece.t_slope_at(share) / length_m - 1.0).abs() > SPEED_TOLERANCE
        })
    };
    if halvings < MIN_HALVINGS || (halvings < MAX_HALVINGS && is_uneven()) {
        let middle_m = add_pieces(pieces, start, cubic, halvings + 1);
        return add_pieces(pieces, Piece::at(start.segment, middle_m, start_t + span_t / 2.0), cubic, halvings + 1);
    }
    pieces.push(piece);
    start.start_m + length_m
}

impl Piece {
    /// One that stands still.
    fn at(segment: u32, start_m: f64, t: f64) -> Self {
        Self { segment, start_m, t_coefficients: [t as f32, 0.0, 0.0, 0.0] }
    }

    #[inline]
    fn t_at(&self, share: f64) -> f64 {
        let [c0, c1, c2, c3] = self.t_coefficients.map(f64::from);
        c0 + share * (c1 + share * (c2 + share * c3))
    }

    fn t_slope_at(&self, share: f64) -> f64 {
        let [_, c1, c2, c3] = self.t_coefficients.map(f64::from);
        c1 + share * (2.0 * c2 + 3.0 * share * c3)
    }
}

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
    pieces: Vec<Piece>,
    index: StepIndex,
    knot_distances_m: Vec<f64>,
}

/// Part of one segment, over which t is a cubic in the share of the piece's length that has been travelled.
#[derive(Clone, Copy, Debug)]
struct Piece {
    segment: usize,
    start_m: f64,
    length_m: f64,
    t_coefficients: [f64; 4],
}

impl ArcLengthTable {
    /// `None` if the segments have no length, or one too large to hold.
    pub fn new(segments: &[Cubic]) -> Option<Self> {
        let mut pieces: Vec<Piece> = Vec::new();
        let mut knot_distances_m = vec![0.0];
        for (segment, cubic) in segments.iter().enumerate() {
            add_pieces(&mut pieces, segment, cubic, 0.0, 0);
            knot_distances_m.push(pieces.last().map_or(0.0, Piece::end_m));
        }
        pieces.last().filter(|last| last.end_m().is_normal())?;
        let index = StepIndex::new(pieces.iter().map(Piece::end_m).collect());
        Some(Self { pieces, index, knot_distances_m })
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
            return Parameter { segment: self.pieces[self.pieces.len() - 1].segment, t: 1.0 };
        }
        // `max` also turns NaN into 0.
        let distance_m = distance_m.max(0.0);
        let piece = &self.pieces[self.index.interval_at(distance_m)];
        let share = ((distance_m - piece.start_m) / piece.length_m).clamp(0.0, 1.0);
        Parameter { segment: piece.segment, t: piece.t_at(share) }
    }
}

fn add_pieces(pieces: &mut Vec<Piece>, segment: usize, cubic: &Cubic, start_t: f64, halvings: u32) {
    let span_t = 1.0 / f64::from(1 << halvings);
    let speed = |t: f64| cubic.velocity(t).length();
    let length_m =
        span_t * QUADRATURE.iter().map(|(node, weight)| weight * speed(start_t + node * span_t)).sum::<f64>();
    if length_m == 0.0 {
        return;
    }
    // Slopes above three times the mean would let t run backwards.
    let [start_slope, end_slope] = [start_t, start_t + span_t].map(|t| (length_m / speed(t)).min(3.0 * span_t));
    let piece = Piece {
        segment,
        start_m: pieces.last().map_or(0.0, Piece::end_m),
        length_m,
        t_coefficients: [
            start_t,
            start_slope,
            3.0 * span_t - 2.0 * start_slope - end_slope,
            start_slope + end_slope - 2.0 * span_t,
        ],
    };
    let is_uneven = QUADRATURE.iter().any(|&(share, _)| {
        (speed(piece.t_at(share)) * piece.t_slope_at(share) / length_m - 1.0).abs() > SPEED_TOLERANCE
    });
    if halvings < MIN_HALVINGS || (is_uneven && halvings < MAX_HALVINGS) {
        add_pieces(pieces, segment, cubic, start_t, halvings + 1);
        add_pieces(pieces, segment, cubic, start_t + span_t / 2.0, halvings + 1);
    } else {
        pieces.push(piece);
    }
}

impl Piece {
    fn end_m(&self) -> f64 {
        self.start_m + self.length_m
    }

    #[inline]
    fn t_at(&self, share: f64) -> f64 {
        let [c0, c1, c2, c3] = self.t_coefficients;
        c0 + share * (c1 + share * (c2 + share * c3))
    }

    fn t_slope_at(&self, share: f64) -> f64 {
        let [_, c1, c2, c3] = self.t_coefficients;
        c1 + share * (2.0 * c2 + 3.0 * share * c3)
    }
}

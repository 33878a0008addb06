//! A polyline whose corners are arcs, each with an easing curve at both ends.
//!
//! The easing is a moving average of the straights and arcs. That leaves a straight on its line and an arc concentric,
//! and makes the curvature change evenly between them as a clothoid's does, even where arcs follow each other closely.

use glam::{DVec2, Vec3Swizzles};

use super::hermite::{Cubic, Jet, Knot};
use super::plan;

/// As shares of the radius: the longest easing, and the longest that shrinks an arc by too little to matter.
const EASING_RADII: f64 = 0.75;
const TIGHT_EASING_RADII: f64 = 0.2;
/// An easing is at most this share of its arc, so that the full curvature is reached.
const EASING_ARCS: f64 = 0.6;
/// Even so, a slight bend is spread over this much.
const LEAST_EASING_M: f64 = 5.0;
/// A cubic's curvature may be out by this share of its bend's.
const CURVATURE_TOLERANCE: f64 = 0.002;
const MAX_HALVINGS: u32 = 3;
/// Knots are at least this share of the easing apart, unless they are asked for.
const KNOT_GAP_EASINGS: f64 = 0.12;
const GAUSS_NODES: [f64; 3] = [0.112_701_665_379_258_3, 0.5, 0.887_298_334_620_741_7];
const GAUSS_WEIGHTS: [f64; 3] = [5.0 / 18.0, 8.0 / 18.0, 5.0 / 18.0];

#[derive(Clone, Copy, Debug)]
pub struct Vertex {
    pub at: DVec2,
    /// It gets less where the legs are too short for it.
    pub radius_m: f64,
}

pub struct Filleted {
    pieces: Vec<Piece>,
    /// In order. Those whose easings overlap have the same easing.
    bends: Vec<Bend>,
    /// The parameter at the middle of each vertex's arc.
    middles_m: Vec<f64>,
}

/// A straight or an arc.
#[derive(Clone, Copy)]
struct Piece {
    from_m: f64,
    to_m: f64,
    start: DVec2,
    heading: DVec2,
    curvature_per_m: f64,
}

#[derive(Clone, Copy)]
struct Bend {
    vertex: usize,
    from_m: f64,
    to_m: f64,
    radius_m: f64,
    easing_m: f64,
}

/// Where the curvature has a corner. It gets a knot, unless there is one within `gap_m`.
#[derive(Clone, Copy)]
struct Break {
    at_m: f64,
    gap_m: f64,
}

/// To the left, from one direction to another.
pub fn turn_rad(from: DVec2, to: DVec2) -> f64 {
    libm::atan2(from.perp_dot(to), from.dot(to))
}

/// From a corner to where its easing meets the straight.
pub fn setback_m(radius_m: f64, turn_rad: f64) -> f64 {
    let easing_m = usual_easing_m(radius_m, turn_rad);
    unshrunk_m(radius_m, easing_m) * libm::tan(turn_rad.abs() / 2.0) + easing_m / 2.0
}

fn usual_easing_m(radius_m: f64, turn_rad: f64) -> f64 {
    let arc_m = radius_m * turn_rad.abs();
    // An easing just shorter than its arc would crowd three knots together.
    (if arc_m < 0.95 * LEAST_EASING_M { LEAST_EASING_M } else { EASING_ARCS * arc_m }).min(EASING_RADII * radius_m)
}

/// The radius that averaging brings down to this one, with room for the cubics' error.
fn unshrunk_m(radius_m: f64, easing_m: f64) -> f64 {
    let half_rad = (easing_m / radius_m / 2.0).max(1e-9);
    radius_m * (1.0 + CURVATURE_TOLERANCE) * half_rad / libm::sin(half_rad)
}

impl Piece {
    fn heading_at(&self, at_m: f64) -> DVec2 {
        self.heading.rotate(plan::direction(self.curvature_per_m * (at_m - self.from_m)))
    }

    fn point_at(&self, at_m: f64) -> DVec2 {
        let (run_m, half_rad) = (at_m - self.from_m, self.curvature_per_m * (at_m - self.from_m) / 2.0);
        let chord_m = if half_rad.abs() < 1e-9 { run_m } else { run_m * libm::sin(half_rad) / half_rad };
        self.start + self.heading.rotate(plan::direction(half_rad)) * chord_m
    }
}

impl Filleted {
    /// Takes at least two vertices, none at the same point as the one before. The first and the last are its ends.
    pub fn new(vertices: &[Vertex]) -> Self {
        let turn_at = |index: usize| match vertices.get(index.wrapping_sub(1)).zip(vertices.get(index + 1)) {
            Some((before, after)) => turn_rad(vertices[index].at - before.at, after.at - vertices[index].at),
            None => 0.0,
        };
        let turns_rad: Vec<f64> = (0..vertices.len()).map(turn_at).collect();
        let mut easings_m: Vec<f64> =
            vertices.iter().zip(&turns_rad).map(|(vertex, &turn)| usual_easing_m(vertex.radius_m, turn)).collect();
        // The first pass finds how much easing there is room for, which the radii have to allow for.
        Self::eased(vertices, &turns_rad, &easings_m)
            .bends
            .iter()
            .for_each(|bend| easings_m[bend.vertex] = bend.easing_m);
        Self::eased(vertices, &turns_rad, &easings_m)
    }

    fn eased(vertices: &[Vertex], turns_rad: &[f64], easings_m: &[f64]) -> Self {
        let tangent_per_radius = |index: usize| libm::tan(turns_rad[index].abs() / 2.0);
        let wanted_m =
            |index: usize| unshrunk_m(vertices[index].radius_m, easings_m[index]) * tangent_per_radius(index);
        let share_that_fits = |leg: usize| {
            (vertices[leg].at.distance(vertices[leg + 1].at) / (wanted_m(leg) + wanted_m(leg + 1))).min(1.0)
        };
        let mut filleted = Self { pieces: Vec::new(), bends: Vec::new(), middles_m: vec![0.0] };
        let (mut start, mut at_m) = (vertices[0].at, 0.0);
        for index in 1..vertices.len() {
            let heading = (vertices[index].at - vertices[index - 1].at).normalize();
            let is_bend = turns_rad[index].abs() > 1e-7;
            let share = if is_bend { share_that_fits(index - 1).min(share_that_fits(index)) } else { 0.0 };
            let arc_start = vertices[index].at - heading * share * wanted_m(index);
            let from_m = at_m + (arc_start - start).dot(heading).max(0.0);
            filleted.pieces.push(Piece { from_m: at_m, to_m: from_m, start, heading, curvature_per_m: 0.0 });
            (start, at_m) = (arc_start, from_m);
            if is_bend {
                let radius_m = share * wanted_m(index) / tangent_per_radius(index);
                at_m += radius_m * turns_rad[index].abs();
                let arc =
                    Piece { from_m, to_m: at_m, start, heading, curvature_per_m: turns_rad[index].signum() / radius_m };
                start = arc.point_at(at_m);
                filleted.pieces.push(arc);
                let easing_m =
                    easings_m[index].min(if share < 1.0 { TIGHT_EASING_RADII * radius_m } else { f64::INFINITY });
                filleted.bends.push(Bend { vertex: index, from_m, to_m: at_m, radius_m, easing_m });
            }
            filleted.middles_m.push(from_m.midpoint(at_m));
        }
        filleted.share_easings(at_m);
        filleted
    }

    /// Bends with little straight between them get one easing, and no easing reaches another's or an end.
    fn share_easings(&mut self, length_m: f64) {
        let is_chained = |a: &Bend, b: &Bend| b.from_m - a.to_m < 0.5 * a.easing_m.min(b.easing_m);
        let counts: Vec<usize> = self.bends.chunk_by(is_chained).map(<[Bend]>::len).collect();
        let mut first = 0;
        for count in counts {
            let chain = &self.bends[first..first + count];
            let [from_m, to_m] = [chain[0].from_m, chain[count - 1].to_m];
            let before_m = self.bends[..first].last().map_or(2.0 * from_m, |before| from_m - before.to_m);
            let after_m = self.bends.get(first + count).map_or(2.0 * (length_m - to_m), |after| after.from_m - to_m);
            let longest_m = chain.iter().map(|bend| bend.easing_m).fold(0.0, f64::max);
            let allowed_m = |bend: &Bend| {
                let is_tight = bend.easing_m <= TIGHT_EASING_RADII * bend.radius_m;
                bend.radius_m * if is_tight { TIGHT_EASING_RADII } else { EASING_RADII }
            };
            let easing_m = chain.iter().map(allowed_m).fold(longest_m.min(before_m).min(after_m), f64::min).max(1e-3);
            self.bends[first..first + count].iter_mut().for_each(|bend| bend.easing_m = easing_m);
            first += count;
        }
    }

    /// The parameter at which the curve is nearest to each vertex. It is about the distance along the curve.
    pub fn middles_m(&self) -> &[f64] {
        &self.middles_m
    }

    pub fn point_at(&self, at_m: f64) -> DVec2 {
        self.jet_at(at_m).position.xy()
    }

    fn piece_at(&self, at_m: f64) -> usize {
        self.pieces.partition_point(|piece| piece.to_m < at_m).min(self.pieces.len() - 1)
    }

    fn bend_at(&self, at_m: f64) -> Option<&Bend> {
        let next = self.bends.get(self.bends.partition_point(|bend| bend.to_m + bend.easing_m / 2.0 <= at_m));
        next.filter(|bend| bend.from_m - bend.easing_m / 2.0 < at_m)
    }

    fn jet_at(&self, at_m: f64) -> Jet {
        let flat = |[position, velocity, acceleration]: [DVec2; 3]| Jet {
            position: position.extend(0.0),
            velocity: velocity.extend(0.0),
            acceleration: acceleration.extend(0.0),
        };
        let Some(&Bend { easing_m, .. }) = self.bend_at(at_m) else {
            let straight = &self.pieces[self.piece_at(at_m)];
            return flat([straight.point_at(at_m), straight.heading_at(at_m), DVec2::ZERO]);
        };
        let [from_m, to_m] = [at_m - easing_m / 2.0, at_m + easing_m / 2.0];
        let [first, last] = [from_m, to_m].map(|end_m| self.piece_at(end_m));
        let mut sum = DVec2::ZERO;
        for (index, piece) in self.pieces.iter().enumerate().take(last + 1).skip(first) {
            let start_m = if index == first { from_m } else { piece.from_m };
            let run_m = if index == last { to_m } else { piece.to_m } - start_m;
            for (node, weight) in GAUSS_NODES.into_iter().zip(GAUSS_WEIGHTS) {
                sum += weight * run_m * piece.point_at(start_m + node * run_m);
            }
        }
        let [first, last] = [&self.pieces[first], &self.pieces[last]];
        let [chord, turn] =
            [last.point_at(to_m) - first.point_at(from_m), last.heading_at(to_m) - first.heading_at(from_m)];
        flat([sum, chord, turn].map(|total| total / easing_m))
    }

    /// Level knots from the first of these rising parameters to the last, with one at each. Gives the index of each too.
    pub fn knots_through(&self, wanted_m: &[f64]) -> FilletKnots {
        let breaks_of = |bend: &Bend| {
            let (half_m, usual_gap_m) = (bend.easing_m / 2.0, (KNOT_GAP_EASINGS * bend.easing_m).max(0.05));
            // A cubic that runs past the start of a full arc would overshoot its curvature.
            let is_full = bend.to_m - bend.from_m > bend.easing_m;
            let inner_gap_m =
                if is_full { (CURVATURE_TOLERANCE * bend.easing_m / 2.0).max(0.005) } else { usual_gap_m };
            let outer = [bend.from_m - half_m, bend.to_m + half_m].map(|at_m| Break { at_m, gap_m: usual_gap_m });
            [outer, [bend.from_m + half_m, bend.to_m - half_m].map(|at_m| Break { at_m, gap_m: inner_gap_m })]
        };
        let mut breaks: Vec<Break> = self.bends.iter().flat_map(breaks_of).flatten().collect();
        breaks.sort_by(|a, b| a.at_m.total_cmp(&b.at_m));
        let start = self.jet_at(wanted_m[0]).position.into();
        let mut found = FilletKnots { knots: vec![Knot::new(start, [0.0; 3], [0.0; 3])], wanted: vec![0] };
        for leg in wanted_m.windows(2) {
            let mut from_m = leg[0];
            let within =
                breaks[breaks.partition_point(|own| own.at_m <= leg[0])..].iter().take_while(|own| own.at_m < leg[1]);
            for &Break { at_m, gap_m } in within {
                if (at_m - from_m).min(leg[1] - at_m) > gap_m {
                    self.add_cubics([from_m, at_m], MAX_HALVINGS, &mut found.knots);
                    from_m = at_m;
                }
            }
            self.add_cubics([from_m, leg[1]], MAX_HALVINGS, &mut found.knots);
            found.wanted.push(found.knots.len() - 1);
        }
        found
    }

    fn add_cubics(&self, [from_m, to_m]: [f64; 2], halvings: u32, knots: &mut Vec<Knot>) {
        let ([from, to], run_m) = ([from_m, to_m].map(|at_m| self.jet_at(at_m)), to_m - from_m);
        let quarter_rad = (turn_rad(from.velocity.xy(), to.velocity.xy()).abs() / 4.0).max(1e-9);
        // The tangents that put a cubic's middle on an arc.
        let [leave, arrive] = [from, to].map(|end| end.velocity * run_m * libm::tan(quarter_rad) / quarter_rad);
        let cubic = Cubic::new(from.position, leave, to.position, arrive);
        let is_true_at = |t: f64| {
            let at_m = from_m + t.clamp(0.001, 0.999) * run_m;
            let radius_m = self.bend_at(at_m).or(self.bend_at(from_m.midpoint(to_m))).map_or(1.0, |bend| bend.radius_m);
            let excess = cubic.jet(t).curvature_per_m().abs() - self.jet_at(at_m).curvature_per_m().abs();
            // Only at its tightest does a bend have to be exact.
            let is_tightest = cubic.jet(t).curvature_per_m().abs() * radius_m > 0.9;
            excess.abs() * radius_m <= if is_tightest { CURVATURE_TOLERANCE } else { 30.0 * CURVATURE_TOLERANCE }
        };
        if halvings > 0 && run_m > 0.5 && ![0.0, 0.25, 0.5, 0.75, 1.0].into_iter().all(is_true_at) {
            let middle_m = from_m.midpoint(to_m);
            self.add_cubics([from_m, middle_m], halvings - 1, knots);
            return self.add_cubics([middle_m, to_m], halvings - 1, knots);
        }
        if let Some(last) = knots.last_mut() {
            last.leave = leave.into();
        }
        knots.push(Knot::new(to.position.into(), arrive.into(), arrive.into()));
    }
}

/// The first has no `arrive` tangent yet.
pub struct FilletKnots {
    pub knots: Vec<Knot>,
    pub wanted: Vec<usize>,
}

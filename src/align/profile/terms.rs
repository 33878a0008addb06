//! What one road's profile costs. The unit is a square metre between the road and the ground, seen from the side.
//!
//! A limit is a steep cost, so there is always an answer. Where the limits conflict, the weaker gives way: pinned
//! heights hold above all, then the grade, the ends, the crests and sags, and the limit on earthwork.

use super::convex::{Program, Pull};
use super::grid::ProfileGrid;
use super::problem::{PointDemand, PointRule, ProfileProblem, StretchRule};
use crate::road::{CostWeights, GradeRule, HEADROOM_M, Limits, Span, SpanKind};

pub const PIN_STIFFNESS: f64 = 1e11;
const END_FORCE: f64 = 2e5;
pub const HEADROOM_FORCE: f64 = 1e6;
const NEAR_FORCE: f64 = 2e3;
pub const JUNCTION_GRADE_FORCE: f64 = 2e4;
/// These four are for each metre of road.
const GRADE_FORCE: f64 = 2e7;
const VERTICAL_CURVE_FORCE: f64 = 1e6;
const INNER_EDGE_FORCE: f64 = 2e4;
const EARTHWORK_LIMIT_FORCE: f64 = 200.0;
const FORGONE_COMFORT: f64 = 2e-3;
/// A profile aims this share inside each limit, which covers what happens between its probes.
const MARGIN: f64 = 0.025;
/// A change of grade costs this much times the square of the tightest radius. It is what gives long, straight grades.
const GRADE_CHANGE_COST: f64 = 0.8;
const MAX_GRADE_CHANGE_COST: f64 = 5000.0;
/// On a span, it costs this many times more.
const SPAN_STIFFENING: f64 = 8.0;
/// How much steeper than the ground a road with no limits may be, on its way to a height.
const RAMP_GRADE: f64 = 0.15;
const RAMP_FORCE: f64 = 60.0;
/// A bridge or a tunnel that was asked for tries to be this far from the ground.
const DECK_M: f64 = 1.0;
const COVER_M: f64 = HEADROOM_M + 1.0;
/// As a share of earthwork. It keeps a span no further from the ground than it has to be.
const SPAN_DEPTH_COST: f64 = 0.1;
const CLEARANCE_FORCE: f64 = 2.0;
const PROBES_PER_SPACING: f64 = 3.0;
const MAX_GROUND_SAMPLES: f64 = 12.0;

/// The ground along a short piece of a segment.
struct GroundPiece {
    /// The parameter at its middle.
    t: f64,
    length_m: f64,
    at_m: f64,
    mean_m: f64,
    slope: f64,
    highest: GroundSample,
    lowest: GroundSample,
    is_wet: bool,
}

#[derive(Clone, Copy)]
struct GroundSample {
    t: f64,
    height_m: f64,
}

pub fn add_terms(problem: &ProfileProblem, grid: &ProfileGrid, program: &mut Program) {
    let mut terms = Terms { problem, grid, program };
    let spacing_m = problem.spacing_m();
    for segment in 0..grid.segments() {
        let [from_m, to_m] = [grid.knots_m[segment], grid.knots_m[segment + 1]];
        if !problem.is_loose_at(from_m.midpoint(to_m)) {
            terms.keep(segment);
            continue;
        }
        let pieces = (PROBES_PER_SPACING * (to_m - from_m) / spacing_m).ceil().max(2.0) as u32;
        (0..pieces)
            .for_each(|piece| terms.follow_ground(segment, &ground_piece(problem, grid, segment, piece, pieces)));
        terms.smooth(segment, to_m - from_m);
        problem.limits.iter().for_each(|limits| terms.limit_grade(segment, to_m - from_m, pieces.clamp(4, 12), limits));
    }
    problem.points.iter().filter(|point| problem.is_loose_at(point.at_m)).for_each(|point| terms.add_point(point));
}

fn ground_piece(problem: &ProfileProblem, grid: &ProfileGrid, segment: usize, piece: u32, pieces: u32) -> GroundPiece {
    let (terrain, run_m) = (problem.terrain, grid.knots_m[segment + 1] - grid.knots_m[segment]);
    let (length_m, t_at) = (run_m / f64::from(pieces), |share: f64| (f64::from(piece) + share) / f64::from(pieces));
    let steps = (4.0 * length_m / terrain.heights().detail_m()).ceil().clamp(2.0, MAX_GROUND_SAMPLES);
    let sample = |share: f64| GroundSample {
        t: t_at(share),
        height_m: terrain.heights().height_at(grid.point(segment, t_at(share))),
    };
    let (first, last) = (sample(0.0), sample(1.0));
    let (mut sum_m, mut highest, mut lowest) = (first.height_m.midpoint(last.height_m), first, first);
    for step in 1..=steps as u32 {
        let own = sample(f64::from(step) / steps);
        sum_m += if step < steps as u32 { own.height_m } else { 0.0 };
        highest = if own.height_m > highest.height_m { own } else { highest };
        lowest = if own.height_m < lowest.height_m { own } else { lowest };
    }
    GroundPiece {
        t: t_at(0.5),
        length_m,
        at_m: grid.knots_m[segment] + t_at(0.5) * run_m,
        mean_m: sum_m / steps,
        slope: (last.height_m - first.height_m) / length_m,
        highest,
        lowest,
        is_wet: !terrain.is_dry_by(grid.point(segment, first.t), grid.point(segment, last.t), 0.0),
    }
}

struct Terms<'a> {
    problem: &'a ProfileProblem<'a>,
    grid: &'a ProfileGrid,
    program: &'a mut Program,
}

impl Terms<'_> {
    fn comfort(&self) -> f64 {
        if self.problem.forgoes_comfort { FORGONE_COMFORT } else { 1.0 }
    }

    fn keep(&mut self, segment: usize) {
        for end in [0, 1] {
            let (probe, [height_m, grade]) = (self.grid.probe(segment, end as f64), self.grid.given(segment + end));
            self.program.add(probe.height, height_m, Pull::spring(PIN_STIFFNESS));
            self.program.add(probe.grade, grade, Pull::spring(PIN_STIFFNESS));
        }
    }

    fn add_point(&mut self, point: &PointDemand) {
        let probe = self.grid.probe_at(point.at_m);
        let (row, target, pull) = match point.rule {
            PointRule::Pinned(height_m) => (probe.height, height_m, Pull::spring(PIN_STIFFNESS)),
            PointRule::OnGround(height_m) => (probe.height, height_m, Pull::towards(END_FORCE, 1e-4)),
            PointRule::Above(height_m) => (probe.height, height_m, Pull::floor(HEADROOM_FORCE, 0.05)),
            PointRule::Below(height_m) => (probe.height, height_m, Pull::ceiling(HEADROOM_FORCE, 0.05)),
            PointRule::Near(height_m) => (probe.height, height_m, Pull::towards(NEAR_FORCE, 0.05)),
            PointRule::Grade(grade) => (probe.grade, grade, Pull::spring(PIN_STIFFNESS)),
            PointRule::NearGrade(grade) => (probe.grade, grade, Pull::towards(JUNCTION_GRADE_FORCE, 0.002)),
        };
        self.program.add(row, target, pull);
    }

    fn follow_ground(&mut self, segment: usize, piece: &GroundPiece) {
        let Self { problem, grid, program } = self;
        let (probe, length_m, terrain) = (grid.probe(segment, piece.t), piece.length_m, problem.terrain);
        let forced = problem.forced_span_at(piece.at_m);
        let water_m = f64::from(terrain.lowest_dry_m());
        let surface_m = if piece.is_wet { piece.highest.height_m.max(water_m) } else { water_m };
        let may_be_under_water = forced == Some(SpanKind::Tunnel) && piece.is_wet;
        if surface_m.is_finite() && piece.lowest.height_m - 50.0 < surface_m && !may_be_under_water {
            let to_end_m = piece.at_m.min(problem.length_m() - piece.at_m);
            let freeboard_m =
                problem.limits.filter(|_| piece.is_wet).map_or(0.05, |limits| limits.freeboard_m(to_end_m));
            program.add(probe.height, surface_m + freeboard_m, Pull::floor(EARTHWORK_LIMIT_FORCE * length_m, 0.05));
        }
        if piece.mean_m.is_nan() || problem.rules_at(piece.at_m).any(|rule| rule == StretchRule::Grade(GradeRule::Free))
        {
            return;
        }
        let clearing = CLEARANCE_FORCE * length_m;
        if forced.is_some() {
            program.add(probe.height, piece.mean_m, Pull::towards(0.01 * length_m, 10.0));
        }
        match forced {
            Some(SpanKind::Bridge) => {
                return program.add(probe.height, piece.mean_m + DECK_M, Pull::floor(clearing, 0.5));
            }
            Some(SpanKind::Tunnel) => {
                return program.add(probe.height, piece.mean_m - COVER_M, Pull::ceiling(clearing, 0.5));
            }
            None if piece.is_wet => return,
            None => {}
        }
        let found =
            Span::kind_at(&problem.found_spans, piece.at_m).filter(|&kind| problem.may_span_at(piece.at_m, kind));
        program.add(probe.height, piece.mean_m, Pull::towards(length_m * found.map_or(1.0, |_| SPAN_DEPTH_COST), 0.02));
        let Some(limits) = problem.limits else {
            program.add(probe.grade, piece.slope + RAMP_GRADE, Pull::ceiling(RAMP_FORCE * length_m, 0.1));
            return program.add(probe.grade, piece.slope - RAMP_GRADE, Pull::floor(RAMP_FORCE * length_m, 0.1));
        };
        if found.is_none() {
            // The side slopes, whose area grows with the square of the depth.
            program.add(
                probe.height,
                piece.mean_m,
                Pull::spring(2.0 * length_m * limits.side_slope_run / limits.width_m),
            );
        }
        let (depth_m, force) = ((1.0 - MARGIN) * limits.max_earthwork_m, EARTHWORK_LIMIT_FORCE * length_m);
        let give_m = 0.3 * MARGIN * limits.max_earthwork_m;
        if found != Some(SpanKind::Tunnel) {
            program.add(
                grid.probe(segment, piece.highest.t).height,
                piece.highest.height_m - depth_m,
                Pull::floor(force, give_m),
            );
        }
        if found != Some(SpanKind::Bridge) {
            program.add(
                grid.probe(segment, piece.lowest.t).height,
                piece.lowest.height_m + depth_m,
                Pull::ceiling(force, give_m),
            );
        }
    }

    /// The change of grade is linear along a straight, so its ends speak for it.
    fn smooth(&mut self, segment: usize, run_m: f64) {
        let (comfort, Self { problem, grid, program }) = (self.comfort(), self);
        let middle_m = grid.knots_m[segment] + run_m / 2.0;
        let has = |wanted| problem.rules_at(middle_m).any(|rule| rule == StretchRule::Grade(wanted));
        // A very short segment would otherwise be so stiff as to drown everything else in rounding.
        let softening = (run_m / 4.0).min(1.0).powi(2);
        let is_spanned = problem.forced_span_at(middle_m).or(Span::kind_at(&problem.found_spans, middle_m)).is_some();
        let stiffening = if is_spanned { SPAN_STIFFENING } else { 1.0 };
        let steps = if grid.is_straight(segment) { 1 } else { 4 };
        for step in 0..=steps {
            let (probe, length_m) =
                (grid.probe(segment, f64::from(step) / f64::from(steps)), run_m / f64::from(steps + 1));
            let change = probe.grade_change_per_m;
            if has(GradeRule::Level) {
                program.add(probe.grade, 0.0, Pull::spring(PIN_STIFFNESS));
            }
            if has(GradeRule::Level) || has(GradeRule::Even) {
                program.add(change.times(run_m), 0.0, Pull::spring(0.1 * PIN_STIFFNESS * softening));
            }
            let Some(limits) = problem.limits else {
                program.add(change, 0.0, Pull::spring(length_m * problem.spacing_m().powi(3) / 50.0));
                continue;
            };
            let vertical = limits.vertical_curves_at(probe.at, &problem.request.stops).times(1.0 - MARGIN);
            let cost =
                (GRADE_CHANGE_COST * limits.min_radius_m.powi(2)).min(MAX_GRADE_CHANGE_COST) * length_m * stiffening;
            program.add(change, 0.0, Pull::towards(cost, 0.02 * vertical.sag_per_m));
            program.add(change, 0.0, Pull::spring(cost / vertical.sag_per_m));
            let (force, give) = (comfort * VERTICAL_CURVE_FORCE * length_m, 0.5 * MARGIN / softening);
            program.add(change, vertical.sag_per_m, Pull::ceiling(force, give * vertical.sag_per_m));
            program.add(change, -vertical.crest_per_m, Pull::floor(force, give * vertical.crest_per_m));
        }
    }

    fn limit_grade(&mut self, segment: usize, run_m: f64, probes: u32, limits: &Limits) {
        let (comfort, Self { problem, grid, program }) = (self.comfort(), self);
        let (length_m, request) = (run_m / f64::from(probes), problem.request);
        // A routed road was found with λ in its price, so its heights go on answering to that.
        let weights = CostWeights::of(&request.class, request.lambda).filter(|_| !request.is_drawn());
        for step in 0..=probes {
            let probe = grid.probe(segment, f64::from(step) / f64::from(probes));
            let mut keep_within = |grade: f64, force: f64, give: f64| {
                program.add(probe.grade, (1.0 - MARGIN) * grade, Pull::ceiling(force * length_m, give * grade));
                program.add(probe.grade, (MARGIN - 1.0) * grade, Pull::floor(force * length_m, give * grade));
            };
            // It stiffens on and on, so that an excess that can't be helped is spread evenly.
            keep_within(limits.max_grade, 10.0 * GRADE_FORCE, 10.0);
            let in_bend = limits.max_grade_in_bend(probe.curvature_per_m);
            if in_bend < (1.0 - 0.2 * MARGIN) * limits.max_grade {
                keep_within(in_bend, comfort * INNER_EDGE_FORCE, 0.5 * MARGIN);
            }
            if let Some(cost) =
                weights.map(|weights| weights.in_earthwork_m2(weights.per_climbed_m)).filter(|&cost| cost > 0.0)
            {
                program.add(probe.grade, 0.0, Pull::towards(cost * length_m, 0.005));
            }
        }
    }
}

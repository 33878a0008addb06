//! From the search's track to a spline that passes the audit with few knots.

use super::batch::PROBES_PER_LANE;
use super::control_curve::ControlCurve;
use super::descent::{Freedom, descend};
use super::energy::Energy;
use super::penalty::Barriers;
use super::probes::place_probes;
use super::problem::AlignmentProblem;
use crate::align::error::RoadError;
use crate::curve::Spline;
use crate::curve::bspline::BSpline;
use crate::road::{Alignment, Audit, Price, Sampling, Span, ViolationKind, ViolationPoint, audit, likely_spans};
use crate::route::Track;
use crate::task::{Cancelled, Task};

/// A very long road gets wider spacing, so as to have no more knots than this while it is smoothed.
const MAX_DENSE_KNOTS: f64 = 2500.0;
/// Barriers harden from round to round.
const ROUGH_SOFTNESS: f64 = 0.025;
const DENSE_SOFTNESS: [f64; 3] = [0.018, 0.012, 0.008];
const SPARSE_SOFTNESS: f64 = 0.008;
const MIN_SOFTNESS: f64 = 0.001;
const SKETCH_SOFTNESS: f64 = 0.1;
const PROBES_PER_SPACING: f64 = PROBES_PER_LANE as f64;
/// The few knots may depart from the smoothed profile by this share of the earthwork limit.
const HEIGHT_TOLERANCE_SHARE: f64 = 0.15;
const MARGIN: f64 = 0.015;
/// In points of the audit.
const FEW_VIOLATIONS: usize = 20;
const MANY_VIOLATIONS: usize = 60;
const MAX_REPAIRS: usize = 10;
const REPAIR_REACH_SEGMENTS: usize = 4;

pub struct RoughRoad {
    dense: ControlCurve,
    spacing_m: f64,
}

impl AlignmentProblem<'_> {
    /// Close enough to follow the tightest bend, and to round a crest within the earthwork limit.
    fn dense_spacing_m(&self, track: &Track) -> f64 {
        let limits = &self.limits;
        let length_m: f64 = track.points.windows(2).map(|pair| pair[0].position.distance(pair[1].position)).sum();
        let wanted_m = (0.7 * limits.min_radius_m).min(0.6 * limits.max_earthwork_m / limits.max_grade.min(0.2));
        wanted_m
            .max(length_m / MAX_DENSE_KNOTS)
            .max(limits.min_radius_m / 6.0)
            .min(1.2 * limits.min_radius_m)
            .max(length_m / (10.0 * MAX_DENSE_KNOTS))
    }

    fn smooth(
        &self,
        curve: &mut ControlCurve,
        probe_spacing_m: f64,
        softness: f64,
        steps: usize,
        task: &Task,
    ) -> Result<(), Cancelled> {
        let probes = place_probes(curve, self, probe_spacing_m, 2.0, |_| true);
        let energy = Energy { problem: self, probes: &probes, barriers: Barriers { softness, margin: MARGIN } };
        descend(curve, &energy, Freedom::All, steps, task)
    }

    /// A few steps of smoothing, for a preview. The limits may be broken slightly.
    pub fn sketch(&self, track: &Track, task: &Task) -> Result<Alignment, RoadError> {
        let spacing_m = 1.6 * self.dense_spacing_m(track);
        let mut curve = ControlCurve::through(&track.points, spacing_m);
        self.smooth(&mut curve, spacing_m, SKETCH_SOFTNESS, 5, task)?;
        let spline = curve.to_spline(&self.stops)?;
        let mut alignment = Alignment { spans: curve.planned_spans(&spline), spline };
        alignment.fit_in(&self.class, &self.stops, self.neighbours);
        Ok(alignment)
    }

    fn smooth_densely(&self, rough: &mut RoughRoad, softnesses: &[f64], task: &Task) -> Result<(), Cancelled> {
        let RoughRoad { dense, spacing_m } = rough;
        for &softness in softnesses {
            dense.fit_spans(self.terrain, &self.limits);
            self.smooth(dense, *spacing_m / PROBES_PER_SPACING, softness, 10, task)?;
            *dense = dense.respaced(*spacing_m);
        }
        Ok(())
    }

    /// Smooths just enough that its price tells it from a rival.
    pub fn rough_out(&self, track: &Track, task: &Task) -> Result<RoughRoad, Cancelled> {
        let spacing_m = self.dense_spacing_m(track);
        let mut rough = RoughRoad { dense: ControlCurve::through(&track.points, spacing_m), spacing_m };
        self.smooth_densely(&mut rough, &[ROUGH_SOFTNESS], task)?;
        Ok(rough)
    }

    /// With only the spans that it turns out to need.
    pub fn rough_price(&self, RoughRoad { dense, .. }: &RoughRoad) -> f64 {
        let Ok(spline) = dense.to_spline(&self.stops) else { return f64::INFINITY };
        let (planned, mut alignment) = (dense.planned_spans(&spline), Alignment { spline, spans: Vec::new() });
        let mut stations = self.stations(&alignment, Sampling::Coarse);
        let is_planned = |own: &Span| Span::kind_at(&planned, own.from_m.midpoint(own.to_m)).is_some();
        alignment.spans = likely_spans(&stations, self.terrain, &self.limits).into_iter().filter(is_planned).collect();
        stations.iter_mut().for_each(|point| point.station.span = alignment.span_at(point.distance_m));
        Price::of(&stations, &alignment.spans, &self.class, self.costs.lambda, self.terrain).total()
    }

    /// Smooths on close knots.
    pub fn polish(&self, rough: &mut RoughRoad, task: &Task) -> Result<(), Cancelled> {
        self.smooth_densely(rough, &DENSE_SOFTNESS, task)
    }

    /// Tries a polished road on ever more knots, until the audit passes. On failure, gives a violation.
    pub fn finish(&self, rough: RoughRoad, task: &Task) -> Result<Result<Alignment, ViolationPoint>, RoadError> {
        let RoughRoad { mut dense, spacing_m } = rough;
        dense.fit_spans(self.terrain, &self.limits);

        let height_m = HEIGHT_TOLERANCE_SHARE * self.limits.max_earthwork_m;
        let mut outcome = self.settle(&dense, dense.sparse_knots(self.tolerance_m, height_m), spacing_m, task)?;
        let close_m = self.tolerance_m.min(0.01 * self.limits.min_radius_m);
        for knots in [dense.sparse_knots(close_m, height_m / 6.0), dense.spline.knots().to_vec()] {
            if outcome.as_ref().is_err_and(|violations| self.may_want_knots(violations)) {
                outcome = self.settle(&dense, knots, spacing_m, task)?;
            }
        }
        Ok(outcome.map_err(|violations| violations[0]))
    }

    /// Whether it fills a gap that is too short for its rise. No repair lengthens a road by much.
    pub fn is_overstrained(&self, RoughRoad { dense, .. }: &RoughRoad) -> bool {
        let [start, end] = &self.stops[..] else { return false };
        let rise_m = start.height_m.zip(end.height_m).map_or(0.0, |(from_m, to_m)| to_m - from_m);
        (start.is_joint() || end.is_joint()) && rise_m.abs() > self.limits.max_grade * dense.end()
    }

    /// More knots mend a near miss of the road's own limits, but not a line that is in the wrong place.
    fn may_want_knots(&self, violations: &[ViolationPoint]) -> bool {
        let is_misplaced = |own: &ViolationPoint| matches!(own.kind, ViolationKind::Clash | ViolationKind::Overlap);
        violations.len() <= MANY_VIOLATIONS
            && !violations.iter().all(is_misplaced)
            && !self.is_on_fixed_tangent(&violations[0])
    }

    /// No knot may be added there.
    fn is_on_fixed_tangent(&self, violation: &ViolationPoint) -> bool {
        self.stops
            .iter()
            .any(|stop| stop.tangent_m.is_some_and(|length_m| stop.at.distance(violation.at) < 0.7 * length_m))
    }

    /// Moves the road onto these knots, and repairs whatever the audit finds for as long as that makes headway.
    fn settle(
        &self,
        dense: &ControlCurve,
        mut knots: Vec<f64>,
        spacing_m: f64,
        task: &Task,
    ) -> Result<Result<Alignment, Vec<ViolationPoint>>, RoadError> {
        let probe_spacing_m = spacing_m / PROBES_PER_SPACING;
        dense.fit_knots_to_tangents(&mut knots, &self.stops);
        let mut curve = ControlCurve { has_tangents: true, ..dense.on_knots(knots) };
        let mut softness = SPARSE_SOFTNESS;
        self.smooth(&mut curve, probe_spacing_m, softness, 14, task)?;
        let (mut round, mut violation_counts) = (0, Vec::new());
        loop {
            let spline = curve.to_spline(&self.stops)?;
            let Audit { spans, mut violation_points } = audit(
                &spline,
                self.terrain,
                &self.limits,
                self.band.as_deref(),
                &self.stops,
                &curve.planned_spans(&spline),
            );
            let mut alignment = Alignment { spline, spans };
            violation_points.extend(alignment.fit_in(&self.class, &self.stops, self.neighbours));
            let count = violation_points.len();
            if count == 0 {
                return Ok(Ok(alignment));
            }
            violation_counts.push(count);
            let is_stalled = round >= 3
                && (violation_counts[round - 3] <= count
                    || (count > FEW_VIOLATIONS && 2 * count > violation_counts[round - 3]));
            if is_stalled || round == MAX_REPAIRS {
                return Ok(Err(violation_points));
            }
            let violations: Vec<f64> = violation_points
                .iter()
                .map(|violation| parameter_at(&curve, &alignment.spline, violation.distance_m))
                .collect();
            // Unless much is wrong, harder barriers are tried alone first, since they cost no knots.
            softness = f64::max(softness * 0.6, MIN_SOFTNESS);
            if round > 0 || count > MANY_VIOLATIONS {
                let mut knots = split_at(&curve.spline, &violations, spacing_m);
                curve.fit_knots_to_tangents(&mut knots, &self.stops);
                curve = curve.on_knots(knots);
            }
            curve.fit_spans(self.terrain, &self.limits);
            self.repair(&mut curve, &violations, round, 0.7 * probe_spacing_m, softness, task)?;
            round += 1;
        }
    }

    /// Smooths hard, but only near the violations. Each round reaches further and keeps further from the limits.
    fn repair(
        &self,
        curve: &mut ControlCurve,
        violations: &[f64],
        round: usize,
        probe_spacing_m: f64,
        softness: f64,
        task: &Task,
    ) -> Result<(), Cancelled> {
        let reach = REPAIR_REACH_SEGMENTS + round;
        let mut is_near = vec![false; curve.spline.segments()];
        for (segment, _) in violations.iter().map(|&at| curve.spline.locate(at)) {
            let end = (segment + reach + 1).min(is_near.len());
            is_near[segment.saturating_sub(reach)..end].fill(true);
        }
        let probes = place_probes(curve, self, probe_spacing_m, 5.0, |segment| is_near[segment]);
        let barriers = Barriers { softness, margin: MARGIN * (1.0 + 0.5 * round as f64) };
        let energy = Energy { problem: self, probes: &probes, barriers };
        descend(curve, &energy, Freedom::All, 20, task)?;
        descend(curve, &energy, Freedom::Height, 12, task)
    }
}

/// Roughly; `spline` was made from `curve`.
fn parameter_at(curve: &ControlCurve, spline: &Spline, distance_m: f64) -> f64 {
    let knots_m = spline.knot_distances();
    let segment = spline.segment_at(distance_m);
    curve.spline.parameter(segment, (distance_m - knots_m[segment]) / (knots_m[segment + 1] - knots_m[segment]))
}

fn split_at(spline: &BSpline, violations: &[f64], spacing_m: f64) -> Vec<f64> {
    // A fault on a short segment is likely the doing of a longer neighbour.
    let to_blame = |segment: usize| {
        let near = segment.saturating_sub(1)..(segment + 2).min(spline.segments());
        let longest = near.max_by(|&a, &b| spline.span(a).total_cmp(&spline.span(b)));
        longest.filter(|_| spline.span(segment) < 1.5 * spacing_m).unwrap_or(segment)
    };
    let segments = violations
        .iter()
        .map(|&at| to_blame(spline.locate(at).0))
        .filter(|&segment| spline.span(segment) > 0.9 * spacing_m);
    let mut knots: Vec<f64> =
        segments.map(|segment| spline.parameter(segment, 0.5)).chain(spline.knots().iter().copied()).collect();
    knots.sort_by(f64::total_cmp);
    knots.dedup();
    knots
}

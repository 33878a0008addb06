//! From the search's track to a spline that passes the audit with few knots.

use super::Site;
use super::alignment::Alignment;
use super::descent::{Freedom, descend};
use super::energy::Energy;
use super::probes::place_probes;
use crate::curve::Spline;
use crate::curve::bspline::BSpline;
use crate::road::audit::{Audit, audit};
use crate::road::{Breach, RoadError, Shape};
use crate::route::Track;
use crate::task::{Cancelled, Task};

/// A very long road gets wider spacing, so as to have no more knots than this while it is smoothed.
const MAX_DENSE_KNOTS: f64 = 2500.0;
/// Barriers harden from round to round.
const DENSE_SOFTNESS: [f64; 4] = [0.025, 0.018, 0.012, 0.008];
const SPARSE_SOFTNESS: f64 = 0.008;
const MIN_SOFTNESS: f64 = 0.001;
const SKETCH_SOFTNESS: f64 = 0.1;
const PROBES_PER_SPACING: f64 = 3.0;
/// The few knots may depart from the smoothed profile by this share of the earthwork limit.
const HEIGHT_TOLERANCE_SHARE: f64 = 0.15;
const MARGIN: f64 = 0.015;
const MAX_REPAIRS: usize = 10;
const REPAIR_REACH_SEGMENTS: usize = 4;

impl Site<'_> {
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
        alignment: &mut Alignment,
        probe_spacing_m: f64,
        softness: f64,
        steps: usize,
        task: &Task,
    ) -> Result<(), Cancelled> {
        let probes = place_probes(alignment, self, probe_spacing_m, 2.0);
        descend(alignment, &Energy { site: self, probes: &probes, softness, margin: MARGIN }, Freedom::All, steps, task)
    }

    /// A few steps of smoothing, for a preview. The limits may be broken slightly.
    pub fn sketch(&self, track: &Track, task: &Task) -> Result<Shape, RoadError> {
        let spacing_m = 1.6 * self.dense_spacing_m(track);
        let mut alignment = Alignment::through(&track.points, spacing_m);
        self.smooth(&mut alignment, spacing_m, SKETCH_SOFTNESS, 5, task)?;
        let spline = alignment.to_spline(&self.stops)?;
        let mut shape = Shape { spans: alignment.planned_spans(&spline), spline };
        shape.fit_in(&self.class, &self.stops, self.neighbours);
        Ok(shape)
    }

    /// Smooths on close knots, then tries ever more of them until the audit passes. On failure, gives a breach.
    pub fn finish(&self, track: &Track, task: &Task) -> Result<Result<Shape, Breach>, RoadError> {
        let spacing_m = self.dense_spacing_m(track);
        let mut dense = Alignment::through(&track.points, spacing_m);
        for softness in DENSE_SOFTNESS {
            dense.fit_spans(self.terrain, &self.limits);
            self.smooth(&mut dense, spacing_m / PROBES_PER_SPACING, softness, 10, task)?;
            dense = dense.respaced(spacing_m);
        }
        dense.fit_spans(self.terrain, &self.limits);

        let height_m = HEIGHT_TOLERANCE_SHARE * self.limits.max_earthwork_m;
        let mut outcome = self.settle(&dense, dense.sparse_knots(self.tolerance_m, height_m), spacing_m, task)?;
        let close_m = self.tolerance_m.min(0.01 * self.limits.min_radius_m);
        for knots in [dense.sparse_knots(close_m, height_m / 6.0), dense.spline.knots().to_vec()] {
            if outcome.as_ref().is_err_and(|breach| !self.is_on_fixed_tangent(breach)) {
                outcome = self.settle(&dense, knots, spacing_m, task)?;
            }
        }
        Ok(outcome)
    }

    /// No number of knots helps there, since none may be added.
    fn is_on_fixed_tangent(&self, breach: &Breach) -> bool {
        self.stops
            .iter()
            .any(|stop| stop.tangent_m.is_some_and(|length_m| stop.at.distance(breach.at) < 0.7 * length_m))
    }

    /// Moves the road onto these knots, and repairs whatever the audit finds for as long as that makes headway.
    fn settle(
        &self,
        dense: &Alignment,
        mut knots: Vec<f64>,
        spacing_m: f64,
        task: &Task,
    ) -> Result<Result<Shape, Breach>, RoadError> {
        let probe_spacing_m = spacing_m / PROBES_PER_SPACING;
        dense.fit_knots_to_tangents(&mut knots, &self.stops);
        let mut alignment = Alignment { has_tangents: true, ..dense.on_knots(knots) };
        let mut softness = SPARSE_SOFTNESS;
        self.smooth(&mut alignment, probe_spacing_m, softness, 14, task)?;
        let (mut round, mut breach_counts) = (0, Vec::new());
        loop {
            let spline = alignment.to_spline(&self.stops)?;
            let Audit { spans, mut breaches } =
                audit(&spline, self.terrain, &self.limits, &self.stops, &alignment.planned_spans(&spline));
            let mut shape = Shape { spline, spans };
            breaches.extend(shape.fit_in(&self.class, &self.stops, self.neighbours));
            let Some(&first) = breaches.first() else { return Ok(Ok(shape)) };
            breach_counts.push(breaches.len());
            let is_stalled = round >= 3 && breaches.len() > 20 && 2 * breaches.len() > breach_counts[round - 3];
            if is_stalled || round == MAX_REPAIRS {
                return Ok(Err(first));
            }
            let faults: Vec<f64> =
                breaches.iter().map(|breach| parameter_at(&alignment, &shape.spline, breach.distance_m)).collect();
            // Harder barriers are tried alone first, since they cost no knots.
            softness = f64::max(softness * 0.6, MIN_SOFTNESS);
            if round > 0 {
                let mut knots = split_at(&alignment.spline, &faults, spacing_m);
                alignment.fit_knots_to_tangents(&mut knots, &self.stops);
                alignment = alignment.on_knots(knots);
            }
            alignment.fit_spans(self.terrain, &self.limits);
            self.repair(&mut alignment, &faults, round, 0.7 * probe_spacing_m, softness, task)?;
            round += 1;
        }
    }

    /// Smooths hard, but only near the faults. Each round reaches further and keeps further from the limits.
    fn repair(
        &self,
        alignment: &mut Alignment,
        faults: &[f64],
        round: usize,
        probe_spacing_m: f64,
        softness: f64,
        task: &Task,
    ) -> Result<(), Cancelled> {
        let reach = REPAIR_REACH_SEGMENTS + round;
        let mut is_near = vec![false; alignment.spline.segments()];
        for (segment, _) in faults.iter().map(|&fault| alignment.spline.locate(fault)) {
            let end = (segment + reach + 1).min(is_near.len());
            is_near[segment.saturating_sub(reach)..end].fill(true);
        }
        let mut probes = place_probes(alignment, self, probe_spacing_m, 5.0);
        probes.retain(|probe| is_near[probe.segment]);
        let energy = Energy { site: self, probes: &probes, softness, margin: MARGIN * (1.0 + 0.5 * round as f64) };
        descend(alignment, &energy, Freedom::All, 20, task)?;
        descend(alignment, &energy, Freedom::Height, 12, task)
    }
}

/// Roughly; `spline` was made from `alignment`.
fn parameter_at(alignment: &Alignment, spline: &Spline, distance_m: f64) -> f64 {
    let knots_m = spline.knot_distances();
    let segment = spline.segment_at(distance_m);
    alignment.spline.parameter(segment, (distance_m - knots_m[segment]) / (knots_m[segment + 1] - knots_m[segment]))
}

fn split_at(spline: &BSpline, faults: &[f64], spacing_m: f64) -> Vec<f64> {
    // A fault on a short segment is likely the doing of a longer neighbour.
    let to_blame = |segment: usize| {
        let near = segment.saturating_sub(1)..(segment + 2).min(spline.segments());
        let longest = near.max_by(|&a, &b| spline.span(a).total_cmp(&spline.span(b)));
        longest.filter(|_| spline.span(segment) < 1.5 * spacing_m).unwrap_or(segment)
    };
    let segments = faults
        .iter()
        .map(|&fault| to_blame(spline.locate(fault).0))
        .filter(|&segment| spline.span(segment) > 0.9 * spacing_m);
    let mut knots: Vec<f64> =
        segments.map(|segment| spline.parameter(segment, 0.5)).chain(spline.knots().iter().copied()).collect();
    knots.sort_by(f64::total_cmp);
    knots.dedup();
    knots
}

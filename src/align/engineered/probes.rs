//! The points at which a road is judged during one round of smoothing, and the room it has at each.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};
use glam::{DVec2, DVec3, Vec3Swizzles};
use rayon::prelude::*;

use super::batch::{Batch, LANES, PROBES_PER_LANE};
use super::control_curve::ControlCurve;
use super::peaks::Peaks;
use super::problem::AlignmentProblem;
use crate::curve::bspline::Weights;
use crate::curve::plan::box_around;
use crate::road::{HEADROOM_M, SpanKind, VerticalCurves, for_each_near_pair};

const MAX_ROOM_STEPS: f64 = 40.0;
/// Another part of the road is looked at in strides of this share of its distance.
const STRIDE_SHARE: f64 = 0.25;
/// No batch reaches beyond a run, so that threads can share the runs out.
pub const SEGMENTS_PER_RUN: usize = 2 * LANES;

pub struct Probes {
    pub runs: Vec<Vec<Batch>>,
    /// For each segment.
    pub is_probed: Vec<bool>,
    pub length_m: f64,
}

pub struct Probe {
    pub segment: usize,
    pub weights: Weights,
    /// How much of the parameter it stands for.
    pub length_m: f64,
    pub span: Option<SpanKind>,
    /// Where it was when the round began, and the unit direction to its left.
    pub anchor: DVec2,
    pub left: DVec2,
    /// How far it may move to the right and to the left. It is negative where the road has to move away.
    pub room_m: [f64; 2],
    /// The parameter at the ends of its interval, from its own.
    pub offsets: [f64; 2],
    /// The lowest that the road may be, because of water.
    pub floor_m: f64,
    pub vertical_curves: VerticalCurves,
    /// The height of the pad that it is on.
    pub pad_level_m: Option<f64>,
}

/// `spacing_m` is the most between probes, and `per_segment` the fewest on a segment that `is_wanted`.
pub fn place_probes(
    curve: &ControlCurve,
    problem: &AlignmentProblem,
    spacing_m: f64,
    per_segment: f64,
    is_wanted: impl Fn(usize) -> bool + Sync,
) -> Probes {
    let spline = &curve.spline;
    let counts: Vec<f64> =
        (0..spline.segments()).map(|segment| (spline.span(segment) / spacing_m).ceil().max(per_segment)).collect();
    // Curvature peaks at knots, so a probe sits on each.
    let places = counts.iter().enumerate().flat_map(|(segment, &count)| {
        (0..count as u32 + u32::from(segment + 1 == counts.len())).map(move |index| (segment, f64::from(index) / count))
    });
    let place = |(segment, t): (usize, f64)| {
        let probe =
            is_wanted(segment).then(|| probe_at(curve, problem, segment, t, spline.span(segment) / counts[segment]));
        (probe, spline.jet(segment, t).position)
    };
    let (mut probes, positions): (Vec<Option<Probe>>, Vec<DVec3>) =
        places.collect::<Vec<_>>().into_par_iter().with_min_len(64).map(place).unzip();
    let limits = &problem.limits;
    for_each_near_pair(&positions, limits, 2.0 * problem.roaming_m(), STRIDE_SHARE, |pair| {
        let gap_m = limits.leg_gap_m(limits.widest_m(), pair.along_m, pair.rise_m);
        // Each side may use half of what there is to spare.
        let spare_m = (pair.apart_m - 1.05 * gap_m - 0.1 * limits.width_m) / 2.0;
        for (own, other) in [(pair.first, pair.second), (pair.second, pair.first)] {
            let Some(probe) = &mut probes[own] else { continue };
            let leftward = probe.left.dot(positions[other].xy() - probe.anchor) / pair.apart_m;
            if leftward.abs() > 0.5 {
                let room_m = &mut probe.room_m[usize::from(leftward > 0.0)];
                *room_m = room_m.min(spare_m / leftward.abs());
            }
        }
    });
    let probes: Vec<Probe> = probes.into_iter().flatten().collect();
    let run = |index: usize| {
        let [start, end] =
            [index, index + 1].map(|run| probes.partition_point(|probe| probe.segment < run * SEGMENTS_PER_RUN));
        batches(curve, problem, &probes[start..end])
    };
    Probes {
        runs: (0..spline.segments().div_ceil(SEGMENTS_PER_RUN)).into_par_iter().with_min_len(4).map(run).collect(),
        is_probed: (0..spline.segments()).map(is_wanted).collect(),
        length_m: probes.iter().map(|probe| probe.length_m).sum(),
    }
}

fn batches(ControlCurve { spline, .. }: &ControlCurve, problem: &AlignmentProblem, probes: &[Probe]) -> Vec<Batch> {
    let lanes: Vec<&[Probe]> =
        probes.chunk_by(|a, b| a.segment == b.segment).flat_map(|own| own.chunks(PROBES_PER_LANE)).collect();
    let batch = |lanes: &[&[Probe]]| {
        let mut batch = Batch::new(spline, lanes);
        dispatch!(Level::new(), simd => {
            let controls = batch.controls(simd, &spline.controls);
            for row in &mut batch.rows {
                let [lowest, highest] = Peaks::find(problem.terrain.heights(), &row.jets(&controls), &row.offsets);
                row.unevenness_m = (highest.above_ground_m - lowest.above_ground_m).to_array();
            }
        });
        batch
    };
    lanes.chunks(LANES).map(batch).collect()
}

fn probe_at(curve: &ControlCurve, problem: &AlignmentProblem, segment: usize, t: f64, length_m: f64) -> Probe {
    let (spline, terrain) = (&curve.spline, problem.terrain);
    let (parameter, weights) = (spline.parameter(segment, t), spline.weights(segment, t));
    let jet = weights.apply(&spline.controls[segment..]);
    let (anchor, left) = (jet.position.xy(), jet.velocity.xy().normalize_or(DVec2::X).perp());
    let interval = |share: f64| (parameter + share * length_m).clamp(0.0, curve.end());
    // A probe answers for its whole interval, so it is on a span only if all of that is.
    let span = curve.span_at(interval(-0.5)).filter(|&kind| curve.span_at(interval(0.5)) == Some(kind));

    let offsets = [-0.5, 0.5].map(|share| interval(share) - parameter);

    let to_stop_m = curve.stops.iter().map(|stop| (stop - parameter).abs()).fold(f64::INFINITY, f64::min);
    let mut floor_m = f64::from(terrain.lowest_dry_m());
    if span == Some(SpanKind::Bridge) && !terrain.is_dry_land(terrain.cell_at(anchor)) {
        floor_m = floor_m.max(terrain.heights().height_at(anchor)) + problem.limits.freeboard_m(to_stop_m) / 2.0;
    }

    let half_width_m = problem.limits.widened_m(jet.curvature_per_m()) / 2.0;
    // A stop may be right beside an obstacle or the edge, so margins taper there.
    let margin_m = (0.12 * problem.limits.width_m).min(0.1 * to_stop_m);
    // A span was placed where it is short enough, and should stay there.
    let roaming_m = if span.is_some() { problem.limits.width_m / 2.0 } else { problem.roaming_m() };
    let mut room_m =
        [-left, left].map(|side| roaming_m.min(to_map_edge_m(problem, anchor, side) - half_width_m - margin_m));
    if curve.span_at(parameter) != Some(SpanKind::Bridge) {
        let clearance_m = (half_width_m + margin_m).min(0.3 * to_stop_m);
        let along = -left.perp() * (length_m / 2.0).min(to_stop_m);
        let free_m = free_to_each_side_m(problem, anchor, along, left, roaming_m + clearance_m);
        // In a gap narrower than the road, keep to its middle.
        let clearance_m = clearance_m.min(free_m[0].midpoint(free_m[1]));
        room_m = [0, 1].map(|side| room_m[side].min(free_m[side] - clearance_m));
    }
    if let Some(band) = &problem.band {
        let offset = band.offset(anchor);
        let leftward = left.dot(offset.normalize_or_zero());
        let room_m = &mut room_m[usize::from(leftward > 0.0)];
        *room_m = room_m
            .min((band.radius_m - offset.length() - margin_m.min(0.05 * band.radius_m)) / leftward.abs().max(0.3));
    }
    let vertical_curves = problem.limits.vertical_curves_at(anchor, &problem.stops);
    let pad =
        problem.stops.iter().find(|stop| stop.pad_m > 0.0 && stop.at.distance(anchor) < stop.pad_m + length_m / 2.0);
    let pad_level_m = pad.and_then(|stop| Some(stop.height_m? + stop.pad_rise_m(anchor)));
    let mut probe = Probe {
        segment,
        weights,
        length_m,
        span,
        anchor,
        left,
        room_m,
        offsets,
        floor_m,
        vertical_curves,
        pad_level_m,
    };
    if !problem.neighbours.is_empty() {
        keep_from_neighbours(problem, &mut probe, jet.position.z, to_stop_m);
    }
    probe
}

fn keep_from_neighbours(problem: &AlignmentProblem, probe: &mut Probe, height_m: f64, to_stop_m: f64) {
    let (limits, anchor, left) = (&problem.limits, probe.anchor, probe.left);
    let (half_width_m, reach_m) = (limits.widest_m() / 2.0, limits.widest_m() + problem.roaming_m());
    let mut keep_from = |point: DVec2, radius_m: f64, gap_m: f64| {
        let apart_m = point.distance(anchor);
        let leftward = left.dot(point - anchor) / apart_m;
        if leftward.abs() > 0.3 {
            let room_m = &mut probe.room_m[usize::from(leftward > 0.0)];
            // The gap tapers towards a stop, which is where roads meet.
            *room_m = room_m.min((apart_m - radius_m - gap_m.min(0.68 * to_stop_m)) / leftward.abs());
        }
    };
    for (_, projection) in problem.neighbours.projections(anchor, reach_m + limits.side_slope_reach_m) {
        let (rise_m, is_spanned) = ((height_m - projection.position.z).abs(), projection.span.is_some());
        if !(is_spanned && rise_m > HEADROOM_M) {
            let slope_m = if is_spanned { 0.0 } else { 0.8 * limits.slope_between_m(rise_m) };
            keep_from(projection.position.xy(), 0.0, 1.08 * (half_width_m + projection.half_width_m()) + slope_m);
        }
    }
    for keep_out in problem.neighbours.keep_outs_in(box_around(anchor, reach_m)) {
        if problem.stops.iter().all(|stop| stop.at.distance(keep_out.centre) > keep_out.radius_m + half_width_m) {
            let slope_m = keep_out.ground_m.map_or(0.0, |ground_m| {
                limits.slope_between_m((height_m - ground_m).abs().min(limits.max_earthwork_m) - 1.5)
            });
            keep_from(keep_out.centre, keep_out.radius_m, half_width_m + 0.8 * slope_m);
        }
    }
}

fn to_map_edge_m(problem: &AlignmentProblem, from: DVec2, direction: DVec2) -> f64 {
    let extent_m = problem.terrain.heights().extent_m();
    let to_edge_m = DVec2::select(direction.cmpgt(DVec2::ZERO), extent_m - from, from);
    // An edge that the road runs straight at is not to its side.
    (0..2)
        .filter(|&axis| direction[axis].abs() > 0.01)
        .map(|axis| to_edge_m[axis] / direction[axis].abs())
        .fold(f64::INFINITY, f64::min)
}

/// How far a stretch of centre line can shift right and left before it meets an obstacle. If it is on one now,
/// the side with the nearer way out has the room and the other is negative.
fn free_to_each_side_m(problem: &AlignmentProblem, centre: DVec2, along: DVec2, left: DVec2, reach_m: f64) -> [f64; 2] {
    let terrain = problem.terrain;
    let box_m = left.abs() * reach_m + along.abs();
    if !terrain.is_obstacle_near(centre - box_m, centre + box_m) {
        return [reach_m; 2];
    }
    let is_clear =
        |offset_m: f64| terrain.is_clear(centre + left * offset_m - along, centre + left * offset_m + along, 0.03);
    let starts_clear = is_clear(0.0);
    let steps = (reach_m / terrain.heights().detail_m()).ceil().clamp(4.0, MAX_ROOM_STEPS);
    let [right_m, left_m] = [-1.0, 1.0].map(|side| {
        let has_changed = |offset_m: f64| is_clear(side * offset_m) != starts_clear;
        let Some(mut far_m) =
            (1..=steps as u32).map(|step| reach_m * f64::from(step) / steps).find(|&at_m| has_changed(at_m))
        else {
            return reach_m;
        };
        let mut near_m = far_m - reach_m / steps;
        for _ in 0..4 {
            let middle_m = near_m.midpoint(far_m);
            *(if has_changed(middle_m) { &mut far_m } else { &mut near_m }) = middle_m;
        }
        if starts_clear { near_m } else { far_m }
    });
    match (starts_clear, right_m < left_m) {
        (true, _) => [right_m, left_m],
        (false, true) => [reach_m + right_m, -right_m],
        (false, false) => [-left_m, reach_m + left_m],
    }
}

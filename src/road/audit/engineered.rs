//! Checks a finished spline against its limits, and finds where it needs a bridge or a tunnel.

use std::ops::Range;

use glam::{DVec2, DVec3, Vec3Swizzles};
use rayon::prelude::*;

use super::near_pairs::for_each_near_pair;
use super::violation::{ViolationKind, ViolationPoint};
use crate::curve::Spline;
use crate::curve::hermite::Jet;
use crate::road::band::OffsetBand;
use crate::road::limits::Limits;
use crate::road::neighbours::HEADROOM_M;
use crate::road::span::{Span, SpanKind};
use crate::road::stop::Stop;
use crate::road::summary::ProfilePoint;
use crate::terrain::{Heightmap, Terrain};

const MAX_POINTS: f64 = 300_000.0;
const POINTS_PER_JOB: usize = 1024;
/// A span runs on until its fill or cut is down to this share of the limit, as a real abutment or portal would.
pub const ABUTMENT_SHARE: f64 = 0.5;

pub struct Audit {
    pub spans: Vec<Span>,
    pub violation_points: Vec<ViolationPoint>,
}

struct Point {
    distance_m: f64,
    at: DVec2,
    /// NaN over a void.
    above_ground_m: f64,
    needs: Option<SpanKind>,
    broken: Vec<ViolationKind>,
}

/// `planned` says where spans were meant to be: elsewhere, too much fill is a fault and not a tiny bridge.
pub fn audit(
    spline: &Spline,
    terrain: &Terrain,
    limits: &Limits,
    band: Option<&OffsetBand>,
    stops: &[Stop],
    planned: &[Span],
) -> Audit {
    let step_m = (terrain.heights().detail_m() / 3.0).min(limits.min_radius_m / 16.0).max(spline.length() / MAX_POINTS);
    let pads: Vec<&Stop> = stops.iter().filter(|stop| stop.pad_m > 0.0).collect();
    // Curvature peaks at knots, and can jump at a stop, so each side of a knot is a point.
    let distances_m = spline.knot_distances().windows(2).flat_map(|knots| {
        let steps = ((knots[1] - knots[0]) / step_m).ceil().max(8.0);
        (0..steps as u32)
            .map(move |step| knots[0] + (knots[1] - knots[0]) * f64::from(step) / steps)
            .chain([knots[1] - 1e-4 * (knots[1] - knots[0]) / steps])
    });
    let distances_m: Vec<f64> = distances_m.chain([spline.length()]).collect();
    let jets: Vec<Jet> = distances_m.par_iter().with_min_len(POINTS_PER_JOB).map(|&at_m| spline.jet_at(at_m)).collect();
    let check = |index: usize| {
        let (distance_m, jet, last) = (distances_m[index], jets[index], index.checked_sub(1));
        let (at, curvature_per_m) = (jet.position.xy(), jet.curvature_per_m());
        let above_ground_m = jet.position.z - terrain.heights().height_at(at);
        let previous = jets[last.unwrap_or(0)].position;
        let is_blocked = !terrain.is_dry_by(previous.xy(), at, 0.01 * terrain.heights().detail_m());
        let needs = span_needed(limits, deepest_between(terrain.heights(), previous, jet.position), is_blocked);
        let is_planned = |kind| planned.iter().any(|span| span.kind == kind && span.contains(distance_m));
        let to_edge = jet.velocity.xy().normalize().perp().abs() * limits.widened_m(curvature_per_m) / 2.0;
        let inset_m = (at - to_edge).min(terrain.heights().extent_m() - at - to_edge).min_element();
        let is_submerged = jet.position.z < f64::from(terrain.lowest_dry_m())
            || (above_ground_m < 0.0 && terrain.mask_cover(at) > 0.5)
            || (is_blocked && above_ground_m < -limits.max_earthwork_m);
        // Points by distance step right over a cusp, where the road turns round in no distance at all.
        let turns_smoothly = last.is_none_or(|last| {
            let turn = jets[last].velocity.xy().normalize().distance(jet.velocity.xy().normalize());
            turn * limits.min_radius_m <= 1.01 * (distance_m - distances_m[last])
                && jets[last].velocity.dot(jet.position - previous) > 0.0
        });
        let is_level_on = |pad: &&Stop| {
            let tolerance_m = pad.pad_tolerance_m();
            pad.at.distance(at) > pad.pad_m
                || pad.height_m.is_none_or(|pad_m| (jet.position.z - pad_m - pad.pad_rise_m(at)).abs() <= tolerance_m)
        };
        let vertical = limits.vertical_curves_at(at, stops);
        // Each test is written so that NaN fails it.
        let tests = [
            (ViolationKind::Grade, jet.grade().abs() <= limits.max_grade_in_bend(curvature_per_m)),
            (
                ViolationKind::VerticalCurve,
                (-vertical.crest_per_m..=vertical.sag_per_m).contains(&jet.grade_change_per_m()),
            ),
            (ViolationKind::Offset, band.is_none_or(|band| band.inset_m(at) >= -0.01)),
            (ViolationKind::Radius, curvature_per_m.abs() * limits.min_radius_m <= 1.0 && turns_smoothly),
            (ViolationKind::MapEdge, inset_m >= -0.001),
            (ViolationKind::Forbidden, terrain.is_permitted(previous.xy(), at, 0.01)),
            (ViolationKind::Water, !is_submerged),
            (if is_blocked { ViolationKind::Water } else { ViolationKind::Earthwork }, needs.is_none_or(is_planned)),
            (ViolationKind::Pad, pads.iter().all(is_level_on)),
        ];
        let broken = tests.into_iter().filter(|(_, passes)| !passes).map(|(kind, _)| kind).collect();
        Point { distance_m, at, above_ground_m, needs, broken }
    };
    let points: Vec<Point> = (0..jets.len()).into_par_iter().with_min_len(POINTS_PER_JOB).map(check).collect();
    let violations = points.iter().flat_map(|&Point { distance_m, at, ref broken, .. }| {
        broken.iter().map(move |&kind| ViolationPoint { kind, distance_m, at })
    });
    let mut violation_points: Vec<ViolationPoint> = violations.collect();
    let spans = find_spans(&points, limits, &mut violation_points);
    violation_points.extend(overlaps(spline, limits, planned));
    Audit { spans, violation_points }
}

/// Roughly the spans that an audit would find, from the ground at `stations` alone.
pub fn likely_spans(stations: &[ProfilePoint], terrain: &Terrain, limits: &Limits) -> Vec<Span> {
    let point = |station: &ProfilePoint| {
        let (at, above_ground_m) = (station.position.xy(), station.position.z - station.ground_m);
        let needs = span_needed(limits, above_ground_m, !terrain.is_dry_by(at, at, 0.0));
        Point { distance_m: station.distance_m, at, above_ground_m, needs, broken: Vec::new() }
    };
    find_spans(&stations.iter().map(point).collect::<Vec<_>>(), limits, &mut Vec::new())
}

fn span_needed(limits: &Limits, above_ground_m: f64, is_blocked: bool) -> Option<SpanKind> {
    match above_ground_m {
        above_m if is_blocked || above_m > limits.max_earthwork_m => Some(SpanKind::Bridge),
        above_m if above_m < -limits.max_earthwork_m => Some(SpanKind::Tunnel),
        _ => None,
    }
}

/// The height above the ground that is furthest from 0, on a short step. It lies on a crease or at the end.
fn deepest_between(heights: &Heightmap, from: DVec3, to: DVec3) -> f64 {
    let length_m = from.xy().distance(to.xy()).max(1e-12);
    let above_m =
        |point: DVec2| from.z + (to.z - from.z) * from.xy().distance(point) / length_m - heights.height_at(point);
    heights
        .crossings(from.xy(), to.xy())
        .map(above_m)
        .fold(0.0, |deepest, depth_m| if depth_m.abs() > deepest.abs() { depth_m } else { deepest })
}

fn find_spans(points: &[Point], limits: &Limits, violation_points: &mut Vec<ViolationPoint>) -> Vec<Span> {
    let length_m = |run: &Range<usize>| points[run.end].distance_m - points[run.start].distance_m;
    let mut spans: Vec<Span> = Vec::new();
    let (mut next, mut taken_to) = (0, 0);
    for needed in points.chunk_by(|a, b| a.needs == b.needs) {
        // From the point before to the point after, both included.
        let mut run = usize::saturating_sub(next, 1)..(next + needed.len()).min(points.len() - 1);
        next += needed.len();
        let Some((kind, rule)) = needed[0].needs.and_then(|kind| Some((kind, limits.span_rule(kind)?))) else {
            continue;
        };
        run.start = run.start.max(taken_to);
        if length_m(&run) > rule.longest_m {
            let middle = &needed[needed.len() / 2];
            violation_points.push(ViolationPoint {
                kind: ViolationKind::LongSpan,
                distance_m: middle.distance_m,
                at: middle.at,
            });
        }
        let is_deep = |point: &Point| {
            let depth_m = if kind == SpanKind::Bridge { point.above_ground_m } else { -point.above_ground_m };
            point.needs.is_none() && depth_m > ABUTMENT_SHARE * limits.max_earthwork_m
        };
        loop {
            let earlier = usize::from(run.start > taken_to && is_deep(&points[run.start]));
            let later = usize::from(points.get(run.end + 1).is_some_and(is_deep));
            let longer = run.start - earlier..run.end + later;
            if longer == run || length_m(&longer) > rule.longest_m {
                break;
            }
            run = longer;
        }
        let (from_m, to_m) = (points[run.start].distance_m, points[run.end].distance_m);
        taken_to = run.end;
        match spans.last_mut() {
            Some(last)
                if last.kind == kind
                    && from_m - last.to_m < 2.0 * limits.width_m
                    && to_m - last.from_m <= rule.longest_m =>
            {
                last.to_m = to_m
            }
            _ => spans.push(Span { kind, from_m, to_m }),
        }
    }
    spans
}

pub(super) fn overlaps(spline: &Spline, limits: &Limits, planned: &[Span]) -> Vec<ViolationPoint> {
    let mut violation_points = Vec::new();
    let distances_m: Vec<f64> = spline.stations((limits.width_m / 3.0).max(spline.length() / MAX_POINTS)).collect();
    let jets: Vec<Jet> = distances_m.iter().map(|&distance_m| spline.jet_at(distance_m)).collect();
    let positions: Vec<DVec3> = jets.iter().map(|jet| jet.position).collect();
    for_each_near_pair(&positions, limits, 0.0, 0.0, |pair| {
        let width_m = limits
            .widened_m(jets[pair.first].curvature_per_m())
            .midpoint(limits.widened_m(jets[pair.second].curvature_per_m()));
        let is_spanned =
            || [pair.first, pair.second].iter().any(|&index| Span::kind_at(planned, distances_m[index]).is_some());
        let passes = || {
            limits.may_cross_itself
                && is_spanned()
                && (pair.rise_m.abs() >= 0.9 * HEADROOM_M || pair.apart_m >= width_m)
        };
        if pair.apart_m < limits.leg_gap_m(width_m, pair.along_m, pair.rise_m) && !passes() {
            violation_points.extend([pair.first, pair.second].map(|index| ViolationPoint {
                kind: ViolationKind::Overlap,
                distance_m: distances_m[index],
                at: positions[index].xy(),
            }));
        }
    });
    violation_points
}

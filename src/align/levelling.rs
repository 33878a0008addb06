//! Brings a road that lies on the ground to the height of its pads and of the roads it meets.

use glam::Vec3Swizzles;

use super::context::RouteContext;
use super::ramp::{Lift, ramped};
use crate::curve::{Spline, SplineError};
use crate::road::{Alignment, Passage, RoadRequest, Stop, meetings, roads_near};

/// A ramp is this many times as long as it is high.
const RAMP_RUN: f64 = 5.0;

/// A stretch, or a point, that must be at a height.
struct HeldHeight {
    from_m: f64,
    to_m: f64,
    height_m: f64,
}

pub(super) fn level_to_junctions(
    context: &RouteContext,
    request: &RoadRequest,
    alignment: &Alignment,
) -> Result<Spline, SplineError> {
    let mut levels = pads(context, request, alignment);
    if !context.neighbours.is_empty() {
        let line = alignment.centreline(&request.class, &request.stops);
        let others = roads_near(&line, &request.class, context.neighbours);
        for meeting in others.into_iter().flat_map(|index| meetings(&line, context.neighbours.line(index))) {
            let at_m = meeting.own.distance_m;
            let is_taken = levels.iter().any(|level| (level.from_m - 0.5..=level.to_m + 0.5).contains(&at_m));
            let is_at_stop = request
                .stops
                .iter()
                .any(|stop| stop.at.distance(meeting.own.position.xy()) < 2.0 * request.class.width.0);
            let joins = match meeting.passage() {
                Passage::Junction | Passage::Clash => true,
                Passage::NeedsSpan(_) => is_at_stop,
                Passage::Separated => false,
            };
            if joins && !is_taken {
                levels.push(HeldHeight { from_m: at_m, to_m: at_m, height_m: meeting.other.position.z });
            }
        }
    }
    levels.sort_by(|a, b| a.from_m.total_cmp(&b.from_m));
    // From the far end, so that the distances still to be used don't change.
    let mut spline = alignment.spline.clone();
    for (index, level) in levels.iter().enumerate().rev() {
        let before_m = index.checked_sub(1).map_or(f64::INFINITY, |before| level.from_m - levels[before].to_m);
        let after_m = levels.get(index + 1).map_or(f64::INFINITY, |after| after.from_m - level.to_m);
        spline = brought_to(spline, level, request.class.width.0, [before_m / 2.0, after_m / 2.0])?;
    }
    Ok(spline)
}

fn pads(context: &RouteContext, request: &RoadRequest, alignment: &Alignment) -> Vec<HeldHeight> {
    let stops = request.stops.iter().zip(alignment.stop_distances_m(&request.stops));
    let pad = |(stop, at_m): (&Stop, f64)| {
        let edge_m = |side: f64| {
            let mut outwards_m = (1..).map(|step| at_m + side * f64::from(step) * stop.pad_m / 32.0);
            let is_off = |distance_m: &f64| {
                !(0.0..=alignment.spline.length()).contains(distance_m)
                    || alignment.spline.point_at(*distance_m).xy().distance(stop.at) > stop.pad_m
            };
            outwards_m.find(is_off).unwrap_or(at_m).clamp(0.0, alignment.spline.length())
        };
        HeldHeight { from_m: edge_m(-1.0), to_m: edge_m(1.0), height_m: context.terrain.heights().height_at(stop.at) }
    };
    stops.filter(|(stop, _)| stop.pad_m > 0.0).map(pad).collect()
}

/// `room_m` is the most that the ramps before and after may take.
fn brought_to(mut spline: Spline, level: &HeldHeight, width_m: f64, room_m: [f64; 2]) -> Result<Spline, SplineError> {
    let edges_m = [level.from_m, level.to_m];
    let lifts_m = edges_m.map(|edge_m| level.height_m - spline.point_at(edge_m).z);
    if level.from_m == level.to_m && lifts_m[0].abs() < 0.001 {
        return Ok(spline);
    }
    let ramps_m = [0, 1].map(|side| (RAMP_RUN * lifts_m[side].abs()).max(2.0 * width_m).min(room_m[side]).max(0.1));
    // Knots are added in order, so the index of each one stays true.
    let mut marks = [0; 4];
    let wanted = [
        (edges_m[0] - ramps_m[0], ramps_m[0] / 4.0),
        (edges_m[0], 0.002),
        (edges_m[1], 0.002),
        (edges_m[1] + ramps_m[1], ramps_m[1] / 4.0),
    ];
    for (mark, (distance_m, near_m)) in marks.iter_mut().zip(wanted) {
        (spline, *mark) = spline.with_knot_at(distance_m, near_m)?;
    }
    let (mut knots, knots_m) = (spline.knots().to_vec(), spline.knot_distances());
    let lift_at = |mark: usize| Lift { at_m: knots_m[marks[mark]], by_m: [0.0, lifts_m[0], lifts_m[1], 0.0][mark] };
    for (index, knot) in knots.iter_mut().enumerate().take(marks[3] + 1).skip(marks[0]) {
        if (marks[1]..=marks[2]).contains(&index) {
            knot.position[2] = level.height_m;
            if marks[1] < marks[2] {
                (knot.arrive[2], knot.leave[2]) = (0.0, 0.0);
            }
            continue;
        }
        let first = if index < marks[1] { 0 } else { 2 };
        *knot = ramped(knot, knots_m[index], [lift_at(first), lift_at(first + 1)]);
    }
    Spline::new(knots)
}

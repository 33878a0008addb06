//! Roads with locked stretches: the gaps between them are laid, and the whole is joined without seams.

use std::sync::Arc;

use glam::{DVec3, Vec3Swizzles};

use super::context::RouteContext;
use super::error::RoadError;
use super::routed::lay_routed;
use super::start::Start;
use crate::curve::{Knot, Spline};
use crate::road::{
    Alignment, LaidRoad, LockedAlignment, Plan, RoadRequest, Span, SpanKind, Standard, Stop, TOUCH_M, Violation,
    inspect, inspect_overlaps,
};

const JOINT_WIDTHS: f64 = 4.0;

enum Portion<'a> {
    Gap(Vec<Stop>),
    Locked(&'a LockedAlignment),
}

pub(super) fn lay_locked(context: &RouteContext, request: &RoadRequest, start: Start) -> Result<LaidRoad, RoadError> {
    let mut neighbours = context.neighbours.clone();
    let line_of = |alignment: &Alignment| {
        // A gap has to join a stretch at its end, even on a bridge.
        let [from_m, to_m] =
            [JOINT_WIDTHS * request.class.width.0, alignment.spline.length() - JOINT_WIDTHS * request.class.width.0];
        let inner = |span: &Span| {
            Some(Span { from_m: span.from_m.max(from_m), to_m: span.to_m.min(to_m), ..*span })
                .filter(|own| own.from_m < own.to_m)
        };
        let joinable =
            Alignment { spline: alignment.spline.clone(), spans: alignment.spans.iter().filter_map(inner).collect() };
        Arc::new(joinable.centreline(&request.class, &alignment.ends().map(|end| end.xy().into())))
    };
    request.locked().for_each(|stretch| neighbours.add_line(line_of(&stretch.alignment)));
    let request = &passing_corners(request);
    let (mut knots, mut spans, mut open_spans, mut length_m) = (Vec::<Knot>::new(), Vec::new(), Vec::new(), 0.0);
    for portion in portions(request) {
        let alignment = match &portion {
            Portion::Locked(stretch) => stretch.alignment.clone(),
            Portion::Gap(stops) => {
                let alignment = lay_gap(&RouteContext { neighbours: &neighbours, ..*context }, request, stops, start)?;
                neighbours.add_line(line_of(&alignment));
                alignment
            }
        };
        if matches!(portion, Portion::Locked(LockedAlignment { spans_freely: true, .. })) {
            let everywhere = |kind| Span { kind, from_m: length_m, to_m: length_m + alignment.spline.length() };
            let is_allowed =
                |kind: &SpanKind| request.class.limits().is_some_and(|limits| limits.span_rule(*kind).is_some());
            open_spans.extend([SpanKind::Bridge, SpanKind::Tunnel].into_iter().filter(is_allowed).map(everywhere));
        }
        spans.extend(alignment.spans.iter().map(|span| span.shifted(length_m)));
        length_m += alignment.spline.length();
        let mut first = alignment.spline.knots()[0];
        if let Some(last) = knots.pop() {
            first.arrive = last.arrive;
        }
        knots.extend([first].iter().chain(&alignment.spline.knots()[1..]));
    }
    let mut alignment = Alignment { spline: Spline::new(knots)?, spans: Vec::new() };
    spans.iter().for_each(|&span| alignment.add_span(span));
    let is_open = |span: &Span| open_spans.iter().any(|open| open.contains(span.from_m.midpoint(span.to_m)));
    let sound_limits = request.class.limits().filter(|_| request.locked().all(|stretch| stretch.is_sound));
    let mut violation_points = Vec::new();
    if sound_limits.is_none() {
        let planned = [spans, open_spans.clone()].concat();
        let audit = inspect(context.terrain, request, &alignment.spline, &planned, Standard::Drivable);
        audit.spans.into_iter().filter(is_open).for_each(|span| alignment.add_span(span));
        violation_points = audit.violation_points;
    }
    // What is wrong between roads is reported by their network, which sees the later ones too.
    alignment.span_crossings(&request.class, &request.stops, context.neighbours);
    let spline = alignment.spline.clone();
    let (mut road, overlaps) = rayon::join(
        || LaidRoad::measured(context.terrain, request, alignment, context.effort.sampling()),
        // Each gap has had its own audit, so only how the pieces lie to each other is unknown.
        || sound_limits.map(|limits| inspect_overlaps(limits, &spline)),
    );
    road.violations = Violation::gather(overlaps.unwrap_or(violation_points), request.class.bend_m());
    Ok(road)
}

/// A drawn road passes inside its corners, so once it is locked they stand for the points where its stretches meet.
fn passing_corners(request: &RoadRequest) -> RoadRequest {
    let (mut passing, count) = (request.clone(), request.legs.len());
    for index in if request.is_circuit() { 0..count + 1 } else { 1..count } {
        let [before, after] = [index + count - 1, index].map(|leg| &request.legs[leg % count]);
        if let (Some(arriving), Some(leaving)) = (before.locked.last(), after.locked.first())
            && let at = leaving.alignment.ends()[0].xy()
            && before.plan == Plan::Drawn
            && arriving.alignment.ends()[1].xy().distance(at) < TOUCH_M
        {
            passing.stops[index].at = at;
        }
    }
    passing
}

fn portions(request: &RoadRequest) -> Vec<Portion<'_>> {
    let mut portions = Vec::new();
    let mut gap: Vec<Stop> = Vec::new();
    let touches_last = |gap: &[Stop], stop: &Stop| gap.last().is_some_and(|last| last.at.distance(stop.at) < TOUCH_M);
    for (index, stop) in request.stops.iter().enumerate() {
        if !touches_last(&gap, stop) {
            gap.push(*stop);
        }
        for stretch in request.legs.get(index).iter().flat_map(|leg| &leg.locked) {
            let start = stretch.alignment.joint_at(0.0);
            if touches_last(&gap, &start) {
                gap.pop();
            }
            gap.push(start);
            let before =
                std::mem::replace(&mut gap, vec![stretch.alignment.joint_at(stretch.alignment.spline.length())]);
            portions.extend((before.len() > 1).then_some(Portion::Gap(before)));
            portions.push(Portion::Locked(stretch));
        }
    }
    portions.extend((gap.len() > 1).then_some(Portion::Gap(gap)));
    if request.is_circuit() {
        match &mut portions[..] {
            [Portion::Locked(first), .., Portion::Gap(last)] => {
                *last.last_mut().expect("a gap has two ends") = first.alignment.joint_at(0.0)
            }
            [Portion::Gap(first), .., Portion::Locked(last)] => {
                first[0] = last.alignment.joint_at(last.alignment.spline.length())
            }
            _ => {}
        }
    }
    portions
}

fn lay_gap(
    context: &RouteContext,
    request: &RoadRequest,
    stops: &[Stop],
    start: Start,
) -> Result<Alignment, RoadError> {
    let Alignment { spline, spans } = lay_routed(context, &request.through(stops.to_vec()), start)?.alignment;
    let mut knots = spline.knots().to_vec();
    // A road on the ground only comes close to a joint's height and direction.
    for (knot, stop) in [(0, &stops[0]), (knots.len() - 1, &stops[stops.len() - 1])] {
        if let (Some(heading), Some(height_m), Some(grade)) = (stop.heading, stop.height_m, stop.grade) {
            let Knot { arrive, leave, .. } = knots[knot];
            let turned = |tangent: [f64; 3]| (heading.extend(grade) * DVec3::from(tangent).xy().length()).into();
            knots[knot] = Knot::new(stop.at.extend(height_m).into(), turned(arrive), turned(leave));
        }
    }
    Ok(Alignment { spline: Spline::new(knots)?, spans })
}

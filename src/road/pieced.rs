//! Roads with locked stretches: the gaps between them are laid, and the whole is joined without seams.

use std::sync::Arc;

use glam::{DVec3, Vec3Swizzles};

use super::{Flaw, LaidRoad, RoadError, RoadRequest, Setting, Shape, Span, inspect, lay_road};
use crate::curve::{Knot, Spline};
use crate::route::{SpanKind, Stop, TOUCH_M};

/// Geometry that a road must follow exactly.
#[derive(Clone, Debug, PartialEq)]
pub struct Stretch {
    /// It lies between this stop and the next, after any earlier stretches there.
    pub after_stop: usize,
    pub shape: Shape,
    /// It gets a bridge or a tunnel wherever it needs one, besides those of its shape.
    pub spans_freely: bool,
}

enum Piece<'a> {
    Gap(Vec<Stop>),
    Locked(&'a Stretch),
}

pub(super) fn lay_pieced(setting: &Setting, request: &RoadRequest) -> Result<LaidRoad, RoadError> {
    let mut neighbours = setting.neighbours.clone();
    let line_of = |shape: &Shape| Arc::new(shape.centreline(&request.class, &shape.ends().map(|end| end.xy().into())));
    request.stretches.iter().for_each(|stretch| neighbours.add_line(line_of(&stretch.shape)));
    let (mut knots, mut spans, mut open_spans, mut length_m) = (Vec::<Knot>::new(), Vec::new(), Vec::new(), 0.0);
    for piece in pieces(request) {
        let shape = match &piece {
            Piece::Locked(stretch) => stretch.shape.clone(),
            Piece::Gap(stops) => {
                let shape = lay_gap(&Setting { neighbours: &neighbours, ..*setting }, request, stops)?;
                neighbours.add_line(line_of(&shape));
                shape
            }
        };
        if matches!(piece, Piece::Locked(Stretch { spans_freely: true, .. })) {
            let everywhere = |kind| Span { kind, from_m: length_m, to_m: length_m + shape.spline.length() };
            let is_allowed =
                |kind: &SpanKind| request.class.limits().is_some_and(|limits| limits.span_rule(*kind).is_some());
            open_spans.extend([SpanKind::Bridge, SpanKind::Tunnel].into_iter().filter(is_allowed).map(everywhere));
        }
        spans.extend(shape.spans.iter().map(|span| span.shifted(length_m)));
        length_m += shape.spline.length();
        let mut first = shape.spline.knots()[0];
        if let Some(last) = knots.pop() {
            first.arrive = last.arrive;
        }
        knots.extend([first].iter().chain(&shape.spline.knots()[1..]));
    }
    let mut shape = Shape { spline: Spline::new(knots)?, spans: Vec::new() };
    spans.iter().for_each(|&span| shape.add_span(span));
    let is_open = |span: &Span| open_spans.iter().any(|open| open.contains(span.from_m.midpoint(span.to_m)));
    let audit = inspect(setting.terrain, request, &shape.spline, &[spans, open_spans.clone()].concat());
    audit.spans.into_iter().filter(is_open).for_each(|span| shape.add_span(span));
    // What is wrong between roads is reported by their network, which sees the later ones too.
    shape.fit_in(&request.class, &request.stops, setting.neighbours);
    let mut road = LaidRoad::measured(setting.terrain, request, shape, setting.effort);
    road.flaws = Flaw::gather(audit.breaches, request.class.bend_m());
    Ok(road)
}

fn pieces(request: &RoadRequest) -> Vec<Piece<'_>> {
    let mut pieces = Vec::new();
    let mut gap: Vec<Stop> = Vec::new();
    let touches_last = |gap: &[Stop], stop: &Stop| gap.last().is_some_and(|last| last.at.distance(stop.at) < TOUCH_M);
    for (index, stop) in request.stops.iter().enumerate() {
        if !touches_last(&gap, stop) {
            gap.push(*stop);
        }
        for stretch in request.stretches.iter().filter(|stretch| stretch.after_stop == index) {
            let start = stretch.shape.joint_at(0.0);
            if touches_last(&gap, &start) {
                gap.pop();
            }
            gap.push(start);
            let before = std::mem::replace(&mut gap, vec![stretch.shape.joint_at(stretch.shape.spline.length())]);
            pieces.extend((before.len() > 1).then_some(Piece::Gap(before)));
            pieces.push(Piece::Locked(stretch));
        }
    }
    pieces.extend((gap.len() > 1).then_some(Piece::Gap(gap)));
    pieces
}

fn lay_gap(setting: &Setting, request: &RoadRequest, stops: &[Stop]) -> Result<Shape, RoadError> {
    let gap = RoadRequest { stops: stops.to_vec(), stretches: Vec::new(), ..request.clone() };
    let Shape { spline, spans } = lay_road(setting, &gap, None)?.shape;
    let mut knots = spline.knots().to_vec();
    // A road on the ground only comes close to a joint's height and direction.
    for (knot, stop) in [(0, &stops[0]), (knots.len() - 1, &stops[stops.len() - 1])] {
        if let (Some(heading), Some(height_m), Some(grade)) = (stop.heading, stop.height_m, stop.grade) {
            let Knot { arrive, leave, .. } = knots[knot];
            let turned = |tangent: [f64; 3]| (heading.extend(grade) * DVec3::from(tangent).xy().length()).into();
            knots[knot] = Knot::new(stop.at.extend(height_m).into(), turned(arrive), turned(leave));
        }
    }
    Ok(Shape { spline: Spline::new(knots)?, spans })
}

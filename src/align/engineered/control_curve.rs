//! A road while it is being shaped: a B-spline, with its stops and the stretches that may be spans.

use std::ops::Range;

use glam::{DVec2, DVec3, Vec3Swizzles};

use crate::curve::bspline::BSpline;
use crate::curve::hermite::{Cubic, Jet};
use crate::curve::polyline::Polyline;
use crate::curve::{Spline, SplineError};
use crate::road::{Limits, Span, SpanKind, Stop};
use crate::route::TrackPoint;
use crate::terrain::Terrain;

const POINTS_PER_SEGMENT: u32 = 4;

#[derive(Clone)]
pub struct ControlCurve {
    pub spline: BSpline,
    /// The parameter of each stop. All are knots.
    pub stops: Vec<f64>,
    pub spans: Vec<PlannedSpan>,
    /// Whether the knots have been placed for the stops' fixed tangents.
    pub has_tangents: bool,
}

/// A range of the parameter in which the road may leave the ground.
#[derive(Clone)]
pub struct PlannedSpan {
    pub kind: SpanKind,
    pub range: Range<f64>,
}

impl ControlCurve {
    /// With knots at equal steps of at most `spacing_m` on each leg, and plan distance for its parameter.
    pub fn through(points: &[TrackPoint], spacing_m: f64) -> Self {
        let plan: Vec<DVec2> = points.iter().map(|point| point.position.xy()).collect();
        let line = Polyline::new(&plan);
        let distances_m = line.distances_m();
        let stops: Vec<f64> =
            points.iter().zip(distances_m).filter(|(point, _)| point.is_stop).map(|(_, &at_m)| at_m).collect();
        let mut knots = vec![0.0];
        for leg in stops.windows(2) {
            let steps = ((leg[1] - leg[0]) / spacing_m).ceil().max(3.0);
            knots.extend((1..steps as u32).map(|step| leg[0] + (leg[1] - leg[0]) * f64::from(step) / steps));
            knots.push(leg[1]);
        }
        let mut spans: Vec<PlannedSpan> = Vec::new();
        for (point, step_m) in points[1..].iter().zip(distances_m.windows(2)) {
            match (point.span, spans.last_mut()) {
                (Some(kind), Some(span)) if span.kind == kind && span.range.end == step_m[0] => {
                    span.range.end = step_m[1]
                }
                (Some(kind), _) => spans.push(PlannedSpan { kind, range: step_m[0]..step_m[1] }),
                (None, _) => {}
            }
        }
        let position_at = |distance_m: f64| {
            let next = line.walk_from(distance_m).next_vertex();
            let share = (distance_m - distances_m[next - 1]) / (distances_m[next] - distances_m[next - 1]).max(1e-12);
            points[next - 1].position.lerp(points[next].position, share)
        };
        Self { spline: BSpline::fit(knots, position_at), stops, spans, has_tangents: false }
    }

    /// The same road, with its parameter brought back to plan distance after smoothing has changed its length.
    pub fn respaced(&self, spacing_m: f64) -> Self {
        let spline = &self.spline;
        let inside = |segment| {
            (0..POINTS_PER_SEGMENT)
                .map(move |part| spline.parameter(segment, f64::from(part) / f64::from(POINTS_PER_SEGMENT)))
        };
        let span_ends = self.spans.iter().flat_map(|span| [span.range.start, span.range.end]);
        let mut parameters: Vec<f64> =
            (0..spline.segments()).flat_map(inside).chain(span_ends).chain([self.end()]).collect();
        parameters.sort_by(f64::total_cmp);
        parameters.dedup();
        let point = |parameter: f64| TrackPoint {
            position: spline.jet_at(parameter).position,
            is_stop: self.stops.contains(&parameter),
            span: self
                .spans
                .iter()
                .find(|span| span.range.start < parameter && parameter <= span.range.end)
                .map(|span| span.kind),
        };
        Self::through(&parameters.into_iter().map(point).collect::<Vec<_>>(), spacing_m)
    }

    /// The nearest road on other knots, which include the stops.
    pub fn on_knots(&self, knots: Vec<f64>) -> Self {
        Self { spline: BSpline::fit(knots, |parameter| self.spline.jet_at(parameter).position), ..self.clone() }
    }

    /// As few of its knots as carry its shape to within these distances.
    pub fn sparse_knots(&self, plan_m: f64, height_m: f64) -> Vec<f64> {
        let knots = self.spline.knots();
        let jets: Vec<_> = knots.iter().map(|&knot| self.spline.jet_at(knot)).collect();
        let one_cubic_will_do = |from: usize, to: usize| {
            let span = knots[to] - knots[from];
            let cubic = Cubic::new(
                jets[from].position,
                jets[from].velocity * span,
                jets[to].position,
                jets[to].velocity * span,
            );
            // A cubic that turns much further has its curvature bunched at both ends, which squares off a hairpin.
            let is_short_turn = jets[from].velocity.xy().normalize().dot(jets[to].velocity.xy().normalize()) > 0.6;
            is_short_turn
                && (from + 1..to).all(|index| {
                    let error = cubic.position((knots[index] - knots[from]) / span) - jets[index].position;
                    error.xy().length() <= plan_m && error.z.abs() <= height_m && !self.stops.contains(&knots[index])
                })
        };
        let mut kept = vec![0];
        while let Some(&from) = kept.last().filter(|&&from| from + 1 < knots.len()) {
            kept.push((from + 1..knots.len()).take_while(|&to| one_cubic_will_do(from, to)).last().unwrap_or(from + 1));
        }
        kept.into_iter().map(|index| knots[index]).collect()
    }

    /// A tangent is about as long as its segment, so a fixed one decides where the knots on either side are.
    pub fn fit_knots_to_tangents(&self, knots: &mut Vec<f64>, stops: &[Stop]) {
        for (pair, leg) in stops.windows(2).zip(self.stops.windows(2)) {
            let [leave_m, arrive_m] = [0, 1].map(|end| pair[end].tangent_m.unwrap_or(0.0));
            let free = leg[0] + 1.15 * leave_m..leg[1] - 1.15 * arrive_m;
            knots.retain(|knot| *knot <= leg[0] || *knot >= leg[1] || free.contains(knot));
            // Tangents too long for that make the leg one segment.
            if leave_m + arrive_m < 0.8 * (leg[1] - leg[0]) {
                knots.extend(
                    [pair[0].tangent_m.map(|span| leg[0] + span), pair[1].tangent_m.map(|span| leg[1] - span)]
                        .into_iter()
                        .flatten(),
                );
            } else {
                knots.retain(|knot| *knot <= leg[0] || *knot >= leg[1]);
            }
        }
        knots.sort_by(f64::total_cmp);
    }

    /// Grows each bridge's range to well beyond the water it crosses, then cuts every range down to the longest span
    /// allowed, around the part that needs one. The earthwork limit then holds the span to that length.
    pub fn fit_spans(&mut self, terrain: &Terrain, limits: &Limits) {
        const STEPS: u32 = 200;
        let (spline, shore_m, road_end) = (&self.spline, 2.0 * limits.width_m, self.end());
        for span in &mut self.spans {
            let Some(rule) = limits.span_rule(span.kind) else { continue };
            let (start, end) = ((span.range.start - shore_m).max(0.0), (span.range.end + shore_m).min(road_end));
            let (mut needed, mut metres_per_unit): (Option<Range<f64>>, f64) = (None, 0.0);
            for parameter in (0..=STEPS).map(|step| start + (end - start) * f64::from(step) / f64::from(STEPS)) {
                let Jet { position, velocity, .. } = spline.jet_at(parameter);
                let is_blocked = span.kind == SpanKind::Bridge && !terrain.is_dry_land(terrain.cell_at(position.xy()));
                let depth_m = (position.z - terrain.heights().height_at(position.xy())).abs();
                if is_blocked {
                    span.range = span.range.start.min(parameter - shore_m).max(0.0)
                        ..span.range.end.max(parameter + shore_m).min(road_end);
                }
                if is_blocked || (depth_m > 0.9 * limits.max_earthwork_m && span.range.contains(&parameter)) {
                    needed = Some(needed.map_or(parameter, |so_far| so_far.start)..parameter);
                }
                metres_per_unit += velocity.length() / f64::from(STEPS + 1);
            }
            let needed = needed.unwrap_or(span.range.clone());
            let (middle, half) = (needed.start.midpoint(needed.end), 0.485 * rule.longest_m / metres_per_unit);
            span.range = span.range.start.max(middle - half)..span.range.end.min(middle + half);
        }
    }

    pub fn end(&self) -> f64 {
        self.stops[self.stops.len() - 1]
    }

    pub fn span_at(&self, parameter: f64) -> Option<SpanKind> {
        self.spans.iter().find(|span| span.range.contains(&parameter)).map(|span| span.kind)
    }

    /// Smoothing holds the stops to a fraction of a millimetre; this makes them exact.
    pub fn to_spline(&self, stops: &[Stop]) -> Result<Spline, SplineError> {
        let mut knots = self.spline.hermite_knots();
        for (stop, at) in stops.iter().zip(&self.stops) {
            let knot = &mut knots[self.spline.knots().partition_point(|knot| knot < at)];
            knot.position = stop.at.extend(stop.height_m.unwrap_or(knot.position[2])).into();
            for side in [&mut knot.arrive, &mut knot.leave] {
                let tangent = DVec3::from(*side);
                let turned =
                    stop.heading.map_or(tangent, |heading| (heading * tangent.xy().length()).extend(tangent.z));
                let turned = stop.grade.map_or(turned, |grade| turned.with_z(grade * turned.xy().length()));
                *side = stop.tangent_m.map_or(turned, |length_m| turned.normalize() * length_m).into();
            }
        }
        Spline::new(knots)
    }

    /// The spans as distances along `spline`, which was made from this alignment.
    pub fn planned_spans(&self, spline: &Spline) -> Vec<Span> {
        let distance_m = |parameter: f64| {
            let (segment, t) = self.spline.locate(parameter);
            spline.distance_at(segment, t)
        };
        self.spans
            .iter()
            .map(|span| Span {
                kind: span.kind,
                from_m: distance_m(span.range.start),
                to_m: distance_m(span.range.end),
            })
            .collect()
    }
}

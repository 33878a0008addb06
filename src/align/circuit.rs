//! Closes a routed road that ends where it began, so that it has no seam.

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::context::RouteContext;
use super::error::RoadError;
use super::start::Start;
use crate::curve::Spline;
use crate::road::{Alignment, LaidRoad, RoadRequest, Stop};

/// `lay_open` lays a road with no regard to its seam.
pub(super) fn lay_circuit(
    context: &RouteContext,
    request: &RoadRequest,
    start: Start,
    lay_open: impl Fn(&RouteContext, &RoadRequest, Start) -> Result<LaidRoad, RoadError>,
) -> Result<LaidRoad, RoadError> {
    let (stops, last) = (&request.stops, request.stops.len() - 1);
    let [leaving, arriving] =
        [stops[1].at - stops[0].at, stops[last].at - stops[last - 1].at].map(DVec2::normalize_or_zero);
    let between_legs = stops[0].heading.unwrap_or(bisector(leaving, arriving));
    let with_seam = |seam: Stop| {
        let mut closed = request.clone();
        (closed.stops[0], closed.stops[last]) = (seam, seam);
        closed
    };
    let headed = with_seam(Stop { heading: Some(between_legs), ..stops[0] });
    if !request.class.is_engineered {
        return closed(
            context,
            request,
            &lay_open(context, &with_seam(Stop { grade: Some(0.0), ..headed.stops[0] }), start)?,
        );
    }
    let tentative = RouteContext { is_last_resort: false, ..*context };
    // Each gives the seam a height and a grade that the ground there allows.
    let firsts = match start {
        Start::Previous(_) => vec![(&tentative, request)],
        Start::Search { .. } => vec![(&tentative, &headed), (context, request)],
    };
    let mut outcome = Err(RoadError::NoShortcut);
    for (context, first) in firsts {
        outcome = lay_open(context, first, start).and_then(|open| {
            let joined = with_seam(seam_of(&open.alignment, &stops[0]));
            lay_open(&tentative, &joined, Start::Previous(&open)).or_else(|error| match start {
                Start::Search { .. } => lay_open(context, &joined, start),
                Start::Previous(_) => Err(error),
            })
        });
        if matches!(outcome, Ok(_) | Err(RoadError::Cancelled(_))) {
            break;
        }
    }
    closed(context, request, &outcome?)
}

fn bisector(leaving: DVec2, arriving: DVec2) -> DVec2 {
    (leaving + arriving).try_normalize().unwrap_or(leaving.perp())
}

/// Halfway between how a road leaves its start and how it comes back.
fn seam_of(open: &Alignment, stop: &Stop) -> Stop {
    let [first, last] = [0.0, open.spline.length()].map(|at_m| open.joint_at(at_m));
    let mean = |a: Option<f64>, b: Option<f64>| Some(a?.midpoint(b?));
    Stop {
        heading: stop
            .heading
            .or(first.heading.zip(last.heading).map(|(leaving, arriving)| bisector(leaving, arriving))),
        height_m: first.height_m,
        grade: mean(first.grade, last.grade),
        curvature_per_m: mean(first.curvature_per_m, last.curvature_per_m).or(Some(0.0)),
        ..*stop
    }
}

/// With one direction at both ends, to the last bit.
fn closed(context: &RouteContext, request: &RoadRequest, road: &LaidRoad) -> Result<LaidRoad, RoadError> {
    let mut knots = road.alignment.spline.knots().to_vec();
    let last = knots.len() - 1;
    let [leave, arrive] = [knots[0].leave, knots[last].arrive].map(DVec3::from);
    let forward = (leave.normalize() + arrive.normalize()).normalize_or(leave.xy().perp().normalize().extend(0.0));
    (knots[0].arrive, knots[0].leave) = ((forward * arrive.length()).into(), (forward * leave.length()).into());
    knots[last] = knots[0];
    let alignment = Alignment { spline: Spline::new(knots)?, spans: road.alignment.spans.clone() };
    Ok(LaidRoad::with_legs(context.terrain, request, alignment, road.legs.clone(), context.effort.sampling()))
}

//! Lays a road that has no locked stretch.

use super::circuit::lay_circuit;
use super::context::RouteContext;
use super::engineered::lay_engineered;
use super::error::RoadError;
use super::geodesic::lay_geodesic;
use super::start::Start;
use super::stops::check_stops;
use crate::road::{LaidRoad, RoadRequest};

pub fn lay_routed(context: &RouteContext, request: &RoadRequest, start: Start) -> Result<LaidRoad, RoadError> {
    check_stops(context.terrain, request)?;
    if request.is_circuit() && !request.stops[0].is_joint() {
        lay_circuit(context, request, start, lay_open)
    } else {
        lay_open(context, request, start)
    }
}

fn lay_open(context: &RouteContext, request: &RoadRequest, start: Start) -> Result<LaidRoad, RoadError> {
    match (request.class.limits(), start) {
        (Some(limits), _) => lay_engineered(context, request, limits, start),
        (None, Start::Search { earlier }) => lay_geodesic(context, request, earlier),
        (None, Start::Previous(_)) => Err(RoadError::NoShortcut),
    }
}

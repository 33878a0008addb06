//! Lays a road that has no locked stretch.

use super::context::RouteContext;
use super::engineered::lay_engineered;
use super::error::RoadError;
use super::geodesic::lay_geodesic;
use super::stops::check_stops;
use crate::road::{LaidRoad, RoadRequest};

pub fn lay_routed(
    context: &RouteContext,
    request: &RoadRequest,
    earlier: Option<&LaidRoad>,
) -> Result<LaidRoad, RoadError> {
    check_stops(context.terrain, request)?;
    match request.class.limits() {
        Some(limits) => lay_engineered(context, request, limits),
        None => lay_geodesic(context, request, earlier),
    }
}

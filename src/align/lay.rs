//! Lays a whole road: its locked stretches as they are, its drawn legs as drawn, and the rest from a start.

use super::context::RouteContext;
use super::drawn::lay_partly_drawn;
use super::error::RoadError;
use super::locked::lay_locked;
use super::routed::lay_routed;
use super::start::Start;
use super::stops::check_stops;
use crate::road::{LaidRoad, Neighbours, RoadRequest};
use crate::route::Effort;
use crate::task::{Task, in_pool};
use crate::terrain::Terrain;

pub fn lay_road(context: &RouteContext, request: &RoadRequest, start: Start) -> Result<LaidRoad, RoadError> {
    if request.legs.iter().any(|leg| leg.is_drawn() || leg.bans_spans()) {
        check_stops(context.terrain, request)?;
        return lay_partly_drawn(context, request, start);
    }
    if request.has_locks() {
        return lay_locked(context, request, start);
    }
    lay_routed(context, request, start)
}

/// With no other road about.
pub fn lay_alone(terrain: &Terrain, request: &RoadRequest, effort: Effort, task: &Task) -> Result<LaidRoad, RoadError> {
    let neighbours = &Neighbours::default();
    let context = RouteContext { terrain, neighbours, effort, is_last_resort: true, longest_m: None, task };
    in_pool(|| lay_road(&context, request, Start::SEARCH))
}

//! The mistakes in a request that need no search to find.

use glam::DVec2;

use super::error::{RoadError, WaypointRole};
use crate::road::{Plan, RoadRequest};
use crate::terrain::{Obstacle, Terrain};

const MAX_STOPS: usize = 1000;
const MAX_CORNERS: usize = 20_000;
/// Waypoints closer than this are the same point.
const SAME_POINT_M: f64 = 0.001;

pub fn check_stops(terrain: &Terrain, request: &RoadRequest) -> Result<(), RoadError> {
    let stops = &request.stops;
    let most = if request.legs.iter().all(|leg| leg.plan == Plan::Drawn) { MAX_CORNERS } else { MAX_STOPS };
    if stops.len() > most {
        return Err(RoadError::TooManyStops(most));
    }
    let extent_m = terrain.heights().extent_m();
    let is_astray = |point: DVec2| !point.abs_diff_eq(extent_m / 2.0, extent_m.max_element());
    for knot in request.locked().flat_map(|stretch| stretch.alignment.spline.knots()) {
        let is_overlong = |tangent: [f64; 3]| glam::DVec3::from(tangent).length() > 4.0 * extent_m.length();
        if is_astray(knot.point().truncate())
            || knot.position[2].abs() > 1e7
            || is_overlong(knot.arrive)
            || is_overlong(knot.leave)
        {
            return Err(RoadError::StrayKnot(knot.point().truncate()));
        }
    }
    // A locked stretch may end anywhere, and the gaps between them are checked as they are laid.
    if request.has_locks() && !stops.iter().any(|stop| is_astray(stop.at)) {
        return Ok(());
    }
    let role = |index| WaypointRole::of(index, stops.len());
    for (index, stop) in stops.iter().enumerate() {
        let at = stop.at;
        // A drawn road bridges what is in its way, and passes inside its corners.
        let is_drawn = request.legs[index.saturating_sub(1)..].iter().take(1 + index.min(1)).all(|leg| leg.is_drawn());
        let is_corner = matches!(role(index), WaypointRole::Via(_)) || request.is_circuit();
        let matters =
            |obstacle: &Obstacle| !is_drawn || (*obstacle == Obstacle::Outside && (!is_corner || is_astray(at)));
        if let Some(obstacle) = terrain.obstacle_at(at).filter(matters) {
            return Err(RoadError::Misplaced {
                role: role(index),
                at,
                obstacle,
                extent_m: terrain.heights().extent_m(),
            });
        }
        if index > 0 && at.distance(stops[index - 1].at) < SAME_POINT_M {
            return Err(RoadError::SamePoint { roles: [role(index - 1), role(index)], at });
        }
        if !request.class.is_engineered && !is_drawn && stop.is_fixed() {
            return Err(RoadError::FixedOnGeodesic { role: role(index) });
        }
    }
    Ok(())
}

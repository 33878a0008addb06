//! From what a designer asks of one road to its spline.

mod draped;
mod error;
mod summary;

use std::sync::Arc;

use glam::DVec2;

use crate::curve::Spline;
use crate::route::{DetourBound, Effort, Lambda};
use crate::task::Task;
use crate::terrain::Terrain;
pub use error::{RoadError, WaypointRole};
pub use summary::{Station, Summary};

pub const GEODESIC_WIDTH_M: f64 = 4.0;
/// Waypoints closer than this are the same point.
const SAME_POINT_M: f64 = 0.001;

/// Everything that decides a road's shape, apart from the terrain.
#[derive(Clone, Debug, PartialEq)]
pub struct RoadRequest {
    /// The start, the via points and the end.
    pub waypoints: Vec<DVec2>,
    pub lambda: Lambda,
    pub width_m: f64,
    /// How far the spline may stray from the path in plan; half a cell if not given.
    pub tolerance_m: Option<f64>,
}

#[derive(Debug)]
pub struct LaidRoad {
    pub request: RoadRequest,
    pub spline: Spline,
    /// One for each pair of consecutive waypoints.
    pub legs: Vec<Arc<Leg>>,
    pub summary: Summary,
}

#[derive(Debug)]
pub struct Leg {
    /// The plan path, before the spline was fitted.
    pub path: Vec<DVec2>,
    pub cost: f64,
    pub bound: DetourBound,
    plan_length_m: f64,
    effort: Effort,
}

impl Leg {
    /// The path's length in plan, over the straight distance.
    pub fn detour_ratio(&self) -> f64 {
        self.plan_length_m / self.bound.chord_m()
    }
}

impl LaidRoad {
    /// The distance along the road to each waypoint.
    pub fn waypoint_distances_m(&self) -> impl Iterator<Item = f64> {
        let mut knots = self.spline.knots().iter().zip(self.spline.knot_distances());
        self.request.waypoints.iter().filter_map(move |waypoint| {
            knots.find(|(knot, _)| knot.position[..2] == waypoint.to_array()).map(|(_, &distance_m)| distance_m)
        })
    }
}

/// `earlier` is the same road on the same terrain before an edit. It saves time and never changes a full result.
pub fn lay_road(
    terrain: &Terrain,
    request: &RoadRequest,
    effort: Effort,
    earlier: Option<&LaidRoad>,
    task: &Task,
) -> Result<LaidRoad, RoadError> {
    check_waypoints(terrain, &request.waypoints)?;
    draped::lay(terrain, request, effort, earlier, task)
}

fn check_waypoints(terrain: &Terrain, waypoints: &[DVec2]) -> Result<(), RoadError> {
    let role = |index| WaypointRole::of(index, waypoints.len());
    for (index, &at) in waypoints.iter().enumerate() {
        if let Some(obstacle) = terrain.obstacle_at(at) {
            return Err(RoadError::Misplaced {
                role: role(index),
                at,
                obstacle,
                extent_m: terrain.heights().extent_m(),
            });
        }
        if index > 0 && at.distance(waypoints[index - 1]) < SAME_POINT_M {
            return Err(RoadError::SamePoint { roles: [role(index - 1), role(index)], at });
        }
    }
    Ok(())
}

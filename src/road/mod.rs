//! From what a designer asks of one road to its spline.

mod audit;
mod class;
mod draped;
mod engineered;
mod error;
mod section;
mod summary;
pub mod values;

use std::sync::Arc;

use glam::DVec2;

use crate::curve::Spline;
use crate::route::{DetourBound, Effort, Lambda, Limits, SpanKind, Stop};
use crate::task::Task;
use crate::terrain::Terrain;
use crate::units;
pub use audit::Span;
pub use class::{BUILT_IN_CLASSES, Class, ClassValues, GEODESIC, Structures};
pub use engineered::Remedy;
pub use error::{NoRoute, RoadError, WaypointRole};
pub use summary::{Station, Summary};

const MAX_STOPS: usize = 1000;
/// Waypoints closer than this are the same point.
const SAME_POINT_M: f64 = 0.001;

/// Everything that decides a road's shape, apart from the terrain.
#[derive(Clone, Debug, PartialEq)]
pub struct RoadRequest {
    /// The start, the via points and the end.
    pub stops: Vec<Stop>,
    pub lambda: Lambda,
    pub class: Class,
    /// How far the spline may stray from the path in plan, if not the usual.
    pub tolerance_m: Option<f64>,
}

#[derive(Debug)]
pub struct LaidRoad {
    pub request: RoadRequest,
    pub spline: Spline,
    pub spans: Vec<Span>,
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
    pub fn span_at(&self, distance_m: f64) -> Option<SpanKind> {
        self.spans.iter().find(|span| span.contains(distance_m)).map(|span| span.kind)
    }

    /// Such as "2 bridges (310 m), 1 tunnel (95 m)".
    pub fn spans_in_words(&self) -> String {
        let total = |(kind, noun): (SpanKind, &str)| {
            let lengths_m: Vec<f64> =
                self.spans.iter().filter(|span| span.kind == kind).map(|span| span.to_m - span.from_m).collect();
            let plural = if lengths_m.len() == 1 { "" } else { "s" };
            (!lengths_m.is_empty())
                .then(|| format!("{} {noun}{plural} ({})", lengths_m.len(), units::metres(lengths_m.iter().sum())))
        };
        let totals: Vec<String> =
            [(SpanKind::Bridge, "bridge"), (SpanKind::Tunnel, "tunnel")].into_iter().filter_map(total).collect();
        if totals.is_empty() { "none".into() } else { totals.join(", ") }
    }

    /// The distance along the road to each waypoint.
    pub fn waypoint_distances_m(&self) -> impl Iterator<Item = f64> {
        let mut knots = self.spline.knots().iter().zip(self.spline.knot_distances());
        self.request.stops.iter().filter_map(move |stop| {
            knots.find(|(knot, _)| knot.position[..2] == stop.at.to_array()).map(|(_, &distance_m)| distance_m)
        })
    }
}

/// How far a spline may stray in plan, unless the request says.
pub fn default_tolerance_m(limits: Option<&Limits>, cell_m: f64) -> f64 {
    limits.map_or(0.5 * cell_m, |limits| 0.075 * limits.min_radius_m)
}

/// `earlier` is the same road on the same terrain before an edit. It saves time and never changes a full result.
pub fn lay_road(
    terrain: &Terrain,
    request: &RoadRequest,
    effort: Effort,
    earlier: Option<&LaidRoad>,
    task: &Task,
) -> Result<LaidRoad, RoadError> {
    check_stops(terrain, request)?;
    match request.class.limits() {
        Some(limits) => engineered::lay(terrain, request, limits, effort, task),
        None => draped::lay(terrain, request, effort, earlier, task),
    }
}

fn check_stops(terrain: &Terrain, request: &RoadRequest) -> Result<(), RoadError> {
    let stops = &request.stops;
    if stops.len() > MAX_STOPS {
        return Err(RoadError::TooManyStops);
    }
    let role = |index| WaypointRole::of(index, stops.len());
    for (index, stop) in stops.iter().enumerate() {
        let at = stop.at;
        if let Some(obstacle) = terrain.obstacle_at(at) {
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
        if !request.class.is_engineered && *stop != at.into() {
            return Err(RoadError::FixedOnGeodesic { role: role(index) });
        }
    }
    Ok(())
}

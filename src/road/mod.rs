//! From what a designer asks of one road to its spline.

mod audit;
mod class;
mod draped;
mod engineered;
mod error;
mod fitting_in;
mod flaw;
mod legs;
mod levelling;
mod mending;
mod pieced;
mod ramp;
mod section;
mod shape;
mod summary;
pub mod values;

use std::sync::{Arc, OnceLock};

use glam::DVec2;

use crate::curve::Spline;
use crate::quantity::units;
use crate::route::{Centreline, DetourBound, Effort, Lambda, Limits, Neighbours, SpanKind, Stop};
use crate::task::Task;
use crate::terrain::Terrain;
use audit::Audit;
pub use class::{BUILT_IN_CLASSES, Class, ClassValues, CrossingStyle, GEODESIC, Structures};
pub use engineered::{Remedy, choose_departure};
pub use error::{NoRoute, RoadError, WaypointRole};
pub use fitting_in::{breaches_against, roads_near};
pub use flaw::{Breach, Fault, Flaw};
pub use pieced::Stretch;
pub use ramp::Lift;
pub use shape::{Shape, Span};
pub use summary::{Station, Summary};

const MAX_STOPS: usize = 1000;
/// Waypoints closer than this are the same point.
const SAME_POINT_M: f64 = 0.001;

/// Everything that decides a road's shape, apart from the terrain.
#[derive(Clone, Debug, PartialEq)]
pub struct RoadRequest {
    /// The start, the via points and the end.
    pub stops: Vec<Stop>,
    pub stretches: Vec<Stretch>,
    pub lambda: Lambda,
    pub class: Class,
    /// How far the spline may stray from the path in plan, if not the usual.
    pub tolerance_m: Option<f64>,
}

/// Where a road is to be laid, and how hard to try.
#[derive(Clone, Copy)]
pub struct Setting<'a> {
    pub terrain: &'a Terrain,
    pub neighbours: &'a Neighbours,
    pub effort: Effort,
    /// The caller has nothing else to try, so a failure is worth every search, and remedies.
    pub is_last_resort: bool,
    pub task: &'a Task,
}

#[derive(Debug)]
pub struct LaidRoad {
    pub request: RoadRequest,
    pub shape: Shape,
    /// One for each pair of consecutive waypoints.
    pub legs: Vec<Arc<Leg>>,
    pub summary: Summary,
    /// The limits that its locked stretches break.
    pub flaws: Vec<Flaw>,
    centreline: OnceLock<Arc<Centreline>>,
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
    /// A road of a known shape.
    pub fn measured(terrain: &Terrain, request: &RoadRequest, shape: Shape, effort: Effort) -> Self {
        let road = Self::without_legs(terrain, request, shape, effort);
        Self { legs: legs::measure(terrain, &road), ..road }
    }

    fn without_legs(terrain: &Terrain, request: &RoadRequest, shape: Shape, effort: Effort) -> Self {
        Self {
            request: request.clone(),
            summary: Summary::of(&shape.spline, &shape.spans, &request.class, terrain.heights(), effort),
            shape,
            legs: Vec::new(),
            flaws: Vec::new(),
            centreline: OnceLock::new(),
        }
    }

    pub fn centreline(&self) -> &Arc<Centreline> {
        self.centreline.get_or_init(|| Arc::new(self.shape.centreline(&self.request.class, &self.request.stops)))
    }

    /// Its cost in the metric, on ground whose zones may have changed.
    pub fn tolled_cost(&self, terrain: &Terrain) -> f64 {
        legs::measure(terrain, self).iter().map(|leg| leg.cost).sum()
    }

    /// The limits it breaks on ground that may have changed.
    pub fn breaches(&self, terrain: &Terrain) -> Vec<Breach> {
        inspect(terrain, &self.request, &self.shape.spline, &self.shape.spans).breaches
    }

    /// Such as "2 bridges (310 m), 1 tunnel (95 m)".
    pub fn spans_in_words(&self) -> String {
        let total = |(kind, noun): (SpanKind, &str)| {
            let lengths_m: Vec<f64> =
                self.shape.spans.iter().filter(|span| span.kind == kind).map(|span| span.to_m - span.from_m).collect();
            let total = || units::metres(lengths_m.iter().sum());
            (!lengths_m.is_empty()).then(|| format!("{} ({})", units::count(lengths_m.len(), noun), total()))
        };
        let totals: Vec<String> =
            [(SpanKind::Bridge, "bridge"), (SpanKind::Tunnel, "tunnel")].into_iter().filter_map(total).collect();
        if totals.is_empty() { "none".into() } else { totals.join(", ") }
    }

    /// The distance along the road to each waypoint.
    pub fn waypoint_distances_m(&self) -> Vec<f64> {
        self.shape.stop_distances_m(&self.request.stops)
    }
}

/// How far a spline may stray in plan, unless the request says.
pub fn default_tolerance_m(limits: Option<&Limits>, cell_m: f64) -> f64 {
    limits.map_or(0.5 * cell_m, |limits| 0.075 * limits.min_radius_m)
}

/// `earlier` is the same road on the same terrain before an edit. It saves time and never changes a full result.
pub fn lay_road(setting: &Setting, request: &RoadRequest, earlier: Option<&LaidRoad>) -> Result<LaidRoad, RoadError> {
    if !request.stretches.is_empty() {
        return pieced::lay_pieced(setting, request);
    }
    check_stops(setting.terrain, request)?;
    match request.class.limits() {
        Some(limits) => engineered::lay(setting, request, limits),
        None => draped::lay(setting, request, earlier),
    }
}

/// With no other road about.
pub fn lay_alone(terrain: &Terrain, request: &RoadRequest, effort: Effort, task: &Task) -> Result<LaidRoad, RoadError> {
    lay_road(
        &Setting { terrain, neighbours: &Neighbours::default(), effort, is_last_resort: true, task },
        request,
        None,
    )
}

/// Audits a road that passed before. It is sampled at other points now, so each limit gives a little.
fn inspect(terrain: &Terrain, request: &RoadRequest, spline: &Spline, planned: &[Span]) -> Audit {
    let Some(limits) = request.class.limits() else {
        return Audit { spans: Vec::new(), breaches: draped::breaches(terrain, request, spline) };
    };
    let limits = Limits {
        max_grade: limits.max_grade * 1.003,
        min_radius_m: limits.min_radius_m / 1.003,
        max_earthwork_m: limits.max_earthwork_m + 0.02,
        side_slope_run: limits.side_slope_run * 0.97,
        ..limits
    };
    let on_ground = |stop: &Stop| Stop { height_m: Some(stop.height_on(terrain)), ..*stop };
    let planned: Vec<Span> =
        planned.iter().map(|span| Span { from_m: span.from_m - 1.0, to_m: span.to_m + 1.0, ..*span }).collect();
    audit::audit(spline, terrain, &limits, &request.stops.iter().map(on_ground).collect::<Vec<_>>(), &planned)
}

/// The mistakes that need no search to find.
pub fn check_stops(terrain: &Terrain, request: &RoadRequest) -> Result<(), RoadError> {
    let stops = &request.stops;
    if stops.len() > MAX_STOPS {
        return Err(RoadError::TooManyStops);
    }
    let extent_m = terrain.heights().extent_m();
    let is_astray = |point: DVec2| !point.abs_diff_eq(extent_m / 2.0, extent_m.max_element());
    for knot in request.stretches.iter().flat_map(|stretch| stretch.shape.spline.knots()) {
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
    if !request.stretches.is_empty() && !stops.iter().any(|stop| is_astray(stop.at)) {
        return Ok(());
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
        if !request.class.is_engineered && stop.is_fixed() {
            return Err(RoadError::FixedOnGeodesic { role: role(index) });
        }
    }
    Ok(())
}

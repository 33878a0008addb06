//! One road to be aligned: its limits and costs on one terrain, with its stops settled.

use std::sync::Arc;

use glam::DVec2;

use crate::align::context::RouteContext;
use crate::align::error::{RoadError, WaypointRole};
use crate::road::{
    Alignment, Class, CostWeights, Crossings, Limits, Neighbours, OffsetBand, Price, ProfilePoint, RoadRequest,
    Sampling, Stop, default_tolerance_m,
};
use crate::route::HybridAStar;
use crate::task::Task;
use crate::terrain::Terrain;

/// One road's limits on one terrain.
#[derive(Clone)]
pub struct AlignmentProblem<'a> {
    pub terrain: &'a Terrain,
    pub neighbours: &'a Neighbours,
    pub class: Class,
    pub band: Option<Arc<OffsetBand>>,
    pub limits: Limits,
    pub costs: CostWeights,
    /// With everything settled that the request left to the terrain.
    pub stops: Vec<Stop>,
    pub tolerance_m: f64,
}

impl<'a> AlignmentProblem<'a> {
    pub fn new(context: &RouteContext<'a>, request: &RoadRequest, limits: Limits) -> Result<Self, RoadError> {
        let RouteContext { terrain, neighbours, .. } = *context;
        let problem = Self {
            terrain,
            neighbours,
            class: request.class,
            band: request.band.clone(),
            limits,
            costs: CostWeights::of(&request.class, request.lambda).expect("its class has limits"),
            stops: Vec::new(),
            tolerance_m: request
                .tolerance_m
                .unwrap_or(default_tolerance_m(Some(&limits), terrain.heights().detail_m())),
        };
        let settle =
            |(index, stop): (usize, &Stop)| problem.settle_stop(stop, WaypointRole::of(index, request.stops.len()));
        Ok(Self { stops: request.stops.iter().enumerate().map(settle).collect::<Result<_, _>>()?, ..problem })
    }

    pub fn planner(&'a self, task: &'a Task) -> HybridAStar<'a> {
        HybridAStar {
            terrain: self.terrain,
            neighbours: self.neighbours,
            limits: &self.limits,
            band: self.band.as_deref(),
            costs: self.costs,
            task,
        }
    }

    /// The same problem with junctions allowed on every road, if that makes a difference.
    pub fn crossing_level(&self) -> Option<Self> {
        let shuns = |index: usize| !self.limits.may_cross_level(self.neighbours.line(index).shuns_level_crossings);
        let is_any_shunned =
            self.neighbours.lines_in([DVec2::ZERO, self.terrain.heights().extent_m()]).into_iter().any(shuns);
        is_any_shunned.then(|| Self { limits: Limits { crossings: Crossings::Level, ..self.limits }, ..self.clone() })
    }

    /// The same problem without the band of its sketch, if it has one.
    pub fn unsketched(&self) -> Option<Self> {
        self.band.as_ref().is_some_and(|band| !band.is_binding).then(|| Self { band: None, ..self.clone() })
    }

    /// The same problem with the band of its sketch this many times as wide.
    pub fn with_wider_sketch(&self, times: f64) -> Self {
        let wider =
            |band: &Arc<OffsetBand>| Arc::new(OffsetBand::new(band.points.clone(), times * band.radius_m, false));
        Self { band: self.band.as_ref().map(wider), ..self.clone() }
    }

    pub fn stations(&self, alignment: &Alignment, sampling: Sampling) -> Vec<ProfilePoint> {
        ProfilePoint::along(alignment, &self.class, &self.class.template().into(), self.terrain.heights(), sampling)
    }

    pub fn price_of(&self, alignment: &Alignment) -> Price {
        let stations = self.stations(alignment, Sampling::Fine);
        Price::of(&stations, &alignment.spans, &self.class, self.costs.lambda, self.terrain)
    }

    /// How far the road may move sideways in one round of smoothing.
    pub fn roaming_m(&self) -> f64 {
        self.limits.min_radius_m + self.limits.width_m
    }

    /// An end is on the ground unless its height is given or another road decides it, and meets the map's edge squarely.
    pub fn settle_stop(&self, stop: &Stop, role: WaypointRole) -> Result<Stop, RoadError> {
        let Self { terrain, limits, .. } = self;
        if stop.grade.is_some() {
            return Ok(*stop);
        }
        let stop = &Stop { height_m: self.height_among_roads_m(stop), ..*stop };
        let (heights, is_via) = (terrain.heights(), matches!(role, WaypointRole::Via(_)));
        let ground_m = heights.height_at(stop.at);
        let allowed_m =
            (ground_m - limits.max_earthwork_m).max(terrain.lowest_dry_m().into())..=ground_m + limits.max_earthwork_m;
        if let Some(height_m) = stop.height_m.filter(|height_m| !allowed_m.contains(height_m)) {
            return Err(RoadError::HeightOutOfReach { role, height_m, allowed_m });
        }
        let is_near = |inset_m: DVec2| DVec2::from(inset_m.cmplt(DVec2::splat(limits.width_m / 2.0)));
        let inward = is_near(stop.at) - is_near(heights.extent_m() - stop.at);
        let heading = match (inward.length_squared() as u32, role) {
            (0, _) => stop.heading,
            (1, WaypointRole::Start) => stop.heading.or(Some(inward)),
            (1, WaypointRole::End) => stop.heading.or(Some(-inward)),
            _ => return Err(RoadError::TooNearEdge { role, at: stop.at, inset_m: limits.width_m / 2.0 }),
        };
        Ok(Stop { heading, height_m: stop.height_m.or((!is_via || stop.pad_m > 0.0).then_some(ground_m)), ..*stop })
    }
}

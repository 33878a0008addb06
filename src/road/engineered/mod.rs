//! Roads with hard limits: search for a track, smooth it, and audit the spline.

mod alignment;
mod descent;
mod energy;
mod joins;
mod peaks;
mod probes;
mod quadratic;
mod remedies;
mod shaping;

use glam::DVec2;

use super::{Class, LaidRoad, NoRoute, RoadError, RoadRequest, Setting, Shape, WaypointRole, default_tolerance_m};
use crate::route::{Blockage, Crossings, Departure, Effort, Limits, Neighbours, NoTrack, Prices, Scope, Stop, Tracker};
use crate::task::Task;
use crate::terrain::Terrain;
pub use remedies::Remedy;

/// One road's limits on one terrain.
#[derive(Clone)]
struct Site<'a> {
    terrain: &'a Terrain,
    neighbours: &'a Neighbours,
    class: Class,
    limits: Limits,
    prices: Prices,
    /// With everything settled that the request left to the terrain.
    stops: Vec<Stop>,
    tolerance_m: f64,
}

pub fn lay(setting: &Setting, request: &RoadRequest, limits: Limits) -> Result<LaidRoad, RoadError> {
    let Setting { terrain, effort, task, .. } = *setting;
    let site = Site::new(setting, request, limits)?;
    let shape = if effort == Effort::Full {
        let scopes = [Scope::THOROUGH, Scope::QUICK, Scope::WIDE, Scope::CAUTIOUS];
        let mut outcome = site.shape_in_turn(&scopes[..if setting.is_last_resort { 4 } else { 2 }], task)?;
        if let Some(level) = site.crossing_level().filter(|_| outcome.is_err()) {
            outcome = level.shape_in_turn(&scopes[..2], task)?.or(outcome);
        }
        match outcome {
            Ok(shape) => shape,
            Err(blocked) => {
                let remedies =
                    if setting.is_last_resort { remedies::find(setting, request, blocked)? } else { Vec::new() };
                return Err(RoadError::NoRoute(Box::new(NoRoute::new(
                    terrain,
                    &site.stops,
                    limits,
                    blocked,
                    remedies,
                ))));
            }
        }
    } else {
        let tracks = site.tracker(task).find(&site.stops, Scope::QUICK)?.map_err(|_| RoadError::NoDraft)?;
        let (joined, track) = site.joined(&tracks[0]);
        joined.sketch(&track, task)?
    };
    Ok(LaidRoad::measured(terrain, request, shape, effort))
}

/// The departure from which a road of this request best reaches `goal`, if any can.
pub fn choose_departure(
    setting: &Setting,
    request: &RoadRequest,
    limits: Limits,
    departures: &[Departure],
    goal: &Stop,
) -> Result<Option<Stop>, RoadError> {
    let site = Site::new(setting, &RoadRequest { stops: Vec::new(), ..request.clone() }, limits)?;
    let goal = site.settle_stop(goal, WaypointRole::End)?;
    let scope = if setting.effort == Effort::Full { Scope::BRANCHING } else { Scope::QUICK };
    Ok(site.tracker(setting.task).choose(departures, &goal, scope)?)
}

impl<'a> Site<'a> {
    fn new(setting: &Setting<'a>, request: &RoadRequest, limits: Limits) -> Result<Self, RoadError> {
        let Setting { terrain, neighbours, .. } = *setting;
        let site = Self {
            terrain,
            neighbours,
            class: request.class,
            limits,
            prices: Prices::new(&limits, request.lambda),
            stops: Vec::new(),
            tolerance_m: request
                .tolerance_m
                .unwrap_or(default_tolerance_m(Some(&limits), terrain.heights().detail_m())),
        };
        let settle =
            |(index, stop): (usize, &Stop)| site.settle_stop(stop, WaypointRole::of(index, request.stops.len()));
        Ok(Self { stops: request.stops.iter().enumerate().map(settle).collect::<Result<_, _>>()?, ..site })
    }

    fn tracker(&'a self, task: &'a Task) -> Tracker<'a> {
        Tracker {
            terrain: self.terrain,
            neighbours: self.neighbours,
            limits: &self.limits,
            lambda: self.prices.lambda,
            task,
        }
    }

    /// The same site with junctions allowed on every road, if that makes a difference.
    fn crossing_level(&self) -> Option<Self> {
        let shuns = |index: usize| !self.limits.may_cross_level(self.neighbours.line(index).shuns_level_crossings);
        let is_any_shunned =
            self.neighbours.lines_in([DVec2::ZERO, self.terrain.heights().extent_m()]).into_iter().any(shuns);
        is_any_shunned.then(|| Self { limits: Limits { crossings: Crossings::Level, ..self.limits }, ..self.clone() })
    }

    /// How far the road may move sideways in one round of smoothing.
    fn roaming_m(&self) -> f64 {
        self.limits.min_radius_m + self.limits.width_m
    }

    /// The first road that passes the audit, from searches of each scope in turn.
    fn shape_in_turn(&self, scopes: &[Scope], task: &Task) -> Result<Result<Shape, NoTrack>, RoadError> {
        let (mut first_failure, mut was_any_found) = (None, false);
        for (index, &scope) in scopes.iter().enumerate() {
            // Further searches wouldn't help with a tangent, which they know nothing of.
            let is_down_to_tangents =
                was_any_found && index > 1 && self.stops.iter().any(|stop| stop.tangent_m.is_some());
            if is_down_to_tangents || (scope.is_cautious() && !was_any_found) {
                continue;
            }
            match self.tracker(task).find(&self.stops, scope)? {
                Err(parted @ NoTrack::Parted(_)) if self.limits.bridge.is_none() => return Ok(Err(parted)),
                Err(failure) => drop(first_failure.get_or_insert(failure)),
                Ok(tracks) => {
                    was_any_found = true;
                    // Only the first search gets a second chance, which bounds the time spent on a hopeless road.
                    for track in tracks.iter().take(if index == 0 && scopes.len() > 1 { 2 } else { 1 }) {
                        let (joined, track) = self.joined(track);
                        match joined.finish(&track, task)? {
                            Ok(shape) => return Ok(Ok(shape)),
                            Err(breach) => drop(
                                first_failure
                                    .get_or_insert(NoTrack::Stuck { at: breach.at, blockage: Blockage::Smoothing }),
                            ),
                        }
                    }
                }
            }
        }
        Ok(Err(first_failure.unwrap_or(NoTrack::Stuck { at: self.stops[0].at, blockage: Blockage::Smoothing })))
    }

    /// An end is on the ground unless its height is given or another road decides it, and meets the map's edge squarely.
    fn settle_stop(&self, stop: &Stop, role: WaypointRole) -> Result<Stop, RoadError> {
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

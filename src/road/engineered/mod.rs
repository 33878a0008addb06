//! Roads with hard limits: search for a track, smooth it, and audit the spline.

mod alignment;
mod descent;
mod energy;
mod legs;
mod peaks;
mod probes;
mod quadratic;
mod remedies;
mod shaping;

use glam::DVec2;

use super::{Class, LaidRoad, NoRoute, RoadError, RoadRequest, Summary, WaypointRole, default_tolerance_m};
use crate::route::{Blockage, Effort, Limits, NoTrack, Prices, Scope, Stop, find_tracks};
use crate::task::Task;
use crate::terrain::Terrain;
pub use remedies::Remedy;
use shaping::Shaped;

/// One road's limits on one terrain.
struct Site<'a> {
    terrain: &'a Terrain,
    class: Class,
    limits: Limits,
    prices: Prices,
    /// With everything settled that the request left to the terrain.
    stops: Vec<Stop>,
    tolerance_m: f64,
}

pub fn lay(
    terrain: &Terrain,
    request: &RoadRequest,
    limits: Limits,
    effort: Effort,
    task: &Task,
) -> Result<LaidRoad, RoadError> {
    let site = Site::new(terrain, request, limits)?;
    let Shaped { spline, spans } = if effort == Effort::Full {
        match site.shape_in_turn(&[Scope::THOROUGH, Scope::QUICK, Scope::WIDE, Scope::CAUTIOUS], task)? {
            Ok(shaped) => shaped,
            Err(blocked) => {
                let remedies = remedies::find(terrain, request, blocked, task)?;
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
        let tracks = find_tracks(terrain, &site.stops, &limits, request.lambda, Scope::QUICK, task)?;
        site.sketch(&tracks.map_err(|_| RoadError::NoDraft)?[0], task)?
    };
    let summary = Summary::of(&spline, &spans, &request.class, terrain.heights(), effort);
    let mut road = LaidRoad { request: request.clone(), spline, spans, legs: Vec::new(), summary };
    road.legs = legs::measure(terrain, &road, &limits, effort);
    Ok(road)
}

impl<'a> Site<'a> {
    fn new(terrain: &'a Terrain, request: &RoadRequest, limits: Limits) -> Result<Self, RoadError> {
        let count = request.stops.len();
        let settle =
            |(index, stop): (usize, &Stop)| settle_stop(terrain, &limits, stop, WaypointRole::of(index, count));
        Ok(Self {
            terrain,
            class: request.class,
            limits,
            prices: Prices::new(&limits, request.lambda),
            stops: request.stops.iter().enumerate().map(settle).collect::<Result<_, _>>()?,
            tolerance_m: request
                .tolerance_m
                .unwrap_or(default_tolerance_m(Some(&limits), terrain.heights().detail_m())),
        })
    }

    /// How far the road may move sideways in one round of smoothing.
    fn roaming_m(&self) -> f64 {
        self.limits.min_radius_m + self.limits.width_m
    }

    /// The first road that passes the audit, from searches of each scope in turn.
    fn shape_in_turn(&self, scopes: &[Scope], task: &Task) -> Result<Result<Shaped, NoTrack>, RoadError> {
        let (mut first_failure, mut was_any_found) = (None, false);
        for (index, &scope) in scopes.iter().enumerate() {
            // Further searches wouldn't help with a tangent, which they know nothing of.
            let is_down_to_tangents =
                was_any_found && index > 1 && self.stops.iter().any(|stop| stop.tangent_m.is_some());
            if is_down_to_tangents || (scope.is_cautious() && !was_any_found) {
                continue;
            }
            match find_tracks(self.terrain, &self.stops, &self.limits, self.prices.lambda, scope, task)? {
                Err(parted @ NoTrack::Parted(_)) if self.limits.bridge.is_none() => return Ok(Err(parted)),
                Err(failure) => drop(first_failure.get_or_insert(failure)),
                Ok(tracks) => {
                    was_any_found = true;
                    // Only the first search gets a second chance, which bounds the time spent on a hopeless road.
                    for track in tracks.iter().take(if index == 0 && scopes.len() > 1 { 2 } else { 1 }) {
                        match self.finish(track, task)? {
                            Ok(shaped) => return Ok(Ok(shaped)),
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
}

/// An end is on the ground unless its height is given, and an end at the map's edge meets it squarely.
fn settle_stop(terrain: &Terrain, limits: &Limits, stop: &Stop, role: WaypointRole) -> Result<Stop, RoadError> {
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
    Ok(Stop { heading, height_m: stop.height_m.or((!is_via).then_some(ground_m)), ..*stop })
}

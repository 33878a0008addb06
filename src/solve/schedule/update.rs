//! Lays one road on the network as it stands, keeping as much of its earlier road as it can.

use std::sync::Arc;

use crate::align::{Lift, RoadError, RouteContext};
use crate::network::{Network, Parts, RoadPurpose, attempt};
use crate::road::{
    LaidRoad, Meeting, Passage, RoadRequest, TOUCH_M, Violation, ViolationKind, meetings, roads_near,
    violations_against,
};
use crate::route::Effort;
use crate::solve::cache::CachedRoad;
use crate::solve::resolve::ResolvedRoad;

/// Each attempt at a repair cuts out more.
const WIDENINGS: [f64; 2] = [1.0, 3.5];
/// A repaired road may be this many times as long as it was, plus a few bends. Otherwise a new one is tried.
const REPAIRED_GROWTH: f64 = 1.3;
/// A sound road gives way only to one that costs less than this share of it.
const WORTH_MOVING: f64 = 0.998;

pub struct RoadUpdate<'a> {
    pub network: &'a Network,
    pub context: RouteContext<'a>,
    pub resolved: &'a ResolvedRoad,
    /// The road's own, with its landings on their roads.
    pub request: RoadRequest,
}

impl RoadUpdate<'_> {
    /// An end on another road stays there, and so do both ends of a road with locked stretches.
    fn may_slide(&self) -> [bool; 2] {
        self.resolved.end_stops().map(|stop| !self.request.has_locks() && !self.resolved.lands_at(stop))
    }

    pub fn afresh(&self, earlier: Option<&LaidRoad>) -> Result<Parts, RoadError> {
        // With loops about, a link that was built stays unless the way round is nearly as short.
        let is_looped = self.resolved.was_built && self.network.way(self.resolved.ends(), |_| true).is_some();
        let purpose = if self.resolved.purpose == RoadPurpose::Join && is_looped {
            RoadPurpose::Shortcut
        } else {
            self.resolved.purpose
        };
        self.network.route(&self.context, &self.request, purpose, self.may_slide(), earlier)
    }

    /// Lifts or repairs the old road if it can. One with no damage stays unless a new one is cheaper.
    pub fn again(&self, old: &CachedRoad, damage_m: &[f64]) -> Result<Parts, RoadError> {
        if let [road] = &old.parts[..]
            && !old.may_be_improved
            && let Some(repaired) =
                self.lift(road).map_or_else(|| self.repair(road, damage_m), |lifted| Ok(Some(lifted)))?
        {
            return Ok(vec![Arc::new(repaired)]);
        }
        let new = match (self.resolved.purpose, old.parts.len()) {
            (RoadPurpose::Join | RoadPurpose::Shortcut, 1) => self
                .network
                .lay(&self.context, &self.request, self.resolved.purpose, self.may_slide())
                .map(|road| vec![Arc::new(road)]),
            _ => self.afresh(None),
        };
        let cost = |parts: &Parts| parts.iter().map(|road| road.zoned_cost(self.context.terrain)).sum::<f64>();
        if !damage_m.is_empty() {
            return new;
        }
        Ok(attempt(new)?.filter(|new| cost(new) < WORTH_MOVING * cost(&old.parts)).unwrap_or_else(|| old.parts.clone()))
    }

    /// The same plan at the new heights of its ends and junctions, if that is all it needs.
    fn lift(&self, road: &LaidRoad) -> Option<LaidRoad> {
        let (line, class, RouteContext { terrain, neighbours, .. }) =
            (road.centreline(), &road.request.class, self.context);
        (!self.request.has_locks()).then_some(())?;
        let others = || roads_near(line, class, neighbours).into_iter().map(|other| neighbours.line(other));
        let met =
            others().flat_map(|other| meetings(line, other)).filter(|meeting| meeting.passage() != Passage::Separated);
        let to_meet = |meeting: Meeting| Lift {
            at_m: meeting.own.distance_m,
            by_m: meeting.other.position.z - meeting.own.position.z,
        };
        let mut lifts: Vec<Lift> = met.map(to_meet).collect();
        for (end, point) in road.alignment.ends().into_iter().enumerate() {
            let (at_m, wanted) =
                (end as f64 * road.alignment.spline.length(), self.request.stops[self.resolved.end_stops()[end]]);
            let is_in_place = wanted.at.distance(point.truncate()) < TOUCH_M;
            if lifts.iter().all(|lift| (lift.at_m - at_m).abs() > TOUCH_M) {
                is_in_place.then_some(())?;
                lifts.push(Lift { at_m, by_m: self.resolved.height_m(&wanted) - point.z });
            } else if !is_in_place {
                (self.may_slide()[end] && self.network.way([wanted.at, point.truncate()], |_| true).is_some())
                    .then_some(())?;
            }
        }
        lifts.sort_by(|a, b| a.at_m.total_cmp(&b.at_m));
        (lifts.len() > 1 && lifts.iter().any(|lift| lift.by_m.abs() > 0.02)).then_some(())?;
        let lifted = self.resolved.road_of(&self.request_ending_as(road), road.lifted(&lifts)?, self.context.effort);
        let is_clear = others().all(|other| violations_against(lifted.centreline(), class, other).is_empty());
        let keeps_stops = lifted.waypoint_distances_m().len() == self.request.stops.len();
        (is_clear && keeps_stops && lifted.violation_points(terrain).is_empty()).then_some(lifted)
    }

    fn request_ending_as(&self, road: &LaidRoad) -> RoadRequest {
        let mut request = self.request.clone();
        for (stop, end) in self.resolved.end_stops().into_iter().zip(road.alignment.ends()) {
            if request.stops[stop].at.distance(end.truncate()) >= TOUCH_M {
                request.stops[stop] = end.truncate().into();
            }
        }
        request
    }

    fn repair(&self, road: &LaidRoad, damage_m: &[f64]) -> Result<Option<LaidRoad>, RoadError> {
        let longest_m = REPAIRED_GROWTH * road.alignment.spline.length() + 10.0 * self.request.class.bend_m();
        let context = RouteContext { is_last_resort: false, ..self.context };
        for repair_plan in
            WIDENINGS.into_iter().filter_map(|widening| road.repair_plan(&self.request, damage_m, widening))
        {
            let may_slide = [0, 1].map(|end| repair_plan.is_end_loose[end] && self.may_slide()[end]);
            let Some(pieced) =
                attempt(self.network.lay(&context, &repair_plan.request, self.resolved.purpose, may_slide))?
            else {
                continue;
            };
            let is_old = |violation: &Violation| {
                road.violations.iter().any(|old| {
                    old.kind == violation.kind && old.at.distance(violation.at) < self.request.class.bend_m()
                })
            };
            // A road on the ground leaves it at junctions, and a draft is not audited.
            let is_sound = context.effort < Effort::Full
                || pieced
                    .violations
                    .iter()
                    .all(|violation| is_old(violation) || violation.kind == ViolationKind::OffGround);
            if is_sound && pieced.alignment.spline.length() <= longest_m {
                return Ok(Some(self.resolved.road_of(
                    &self.request_ending_as(&pieced),
                    pieced.alignment,
                    context.effort,
                )));
            }
        }
        Ok(None)
    }
}

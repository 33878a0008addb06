//! Lays one road on the network as it stands, keeping as much of its earlier road as it can.

use std::sync::Arc;

use crate::align::{Lift, RoadError, RouteContext, Start, lay_road};
use crate::network::{Network, Parts, RoadPurpose, RoadRange, attempt};
use crate::road::{
    LaidRoad, Meeting, Passage, RoadRequest, Stop, TOUCH_M, Violation, ViolationKind, meetings, roads_near,
    violations_against,
};
use crate::route::Effort;
use crate::solve::cache::{CachedRoad, Cause, Revision};
use crate::solve::resolve::ResolvedRoad;

/// Each attempt at a repair cuts out more.
const WIDENINGS: [f64; 2] = [1.0, 3.5];
/// A repaired road may be this many times as long as it was, plus a few bends. Otherwise a new one is tried.
const REPAIRED_GROWTH: f64 = 1.3;
/// A sound road gives way only to one that costs less than this share of it.
const WORTH_MOVING: f64 = 0.998;
/// A bent road may cost this many times what it did, and this much road for each metre that a stop moved. Otherwise
/// a longer stretch is bent.
const FAIR_GROWTH: f64 = 1.002;
const FAIR_METRES_PER_MOVED_M: f64 = 8.0;
/// Times the straight distance.
const NEARLY_STRAIGHT: f64 = 1.3;
/// A junction follows a trunk that has moved by up to this many tight bends.
const JUNCTION_DRIFT_BENDS: f64 = 2.0;

pub struct RoadUpdate<'a> {
    pub network: &'a Network,
    pub context: RouteContext<'a>,
    pub resolved: &'a ResolvedRoad,
    /// The road's own, with its landings on their roads.
    pub request: RoadRequest,
    /// Of the locked roads that are tied to it.
    pub locked_ends: &'a [Stop],
}

impl RoadUpdate<'_> {
    /// An end on another road stays there, and so do both ends of a road with locked stretches.
    fn may_slide(&self) -> [bool; 2] {
        self.resolved.end_stops().map(|stop| !self.request.has_locks() && !self.resolved.lands_at(stop))
    }

    pub fn afresh(&self, earlier: Option<&LaidRoad>) -> Result<Parts, RoadError> {
        if let Some(road) = self.through_locked_ends()? {
            return Ok(vec![Arc::new(road)]);
        }
        // A link that the designer has seen stays, unless the way round is nearly straight.
        let [from, to] = self.resolved.ends();
        let is_round = |way: Vec<RoadRange>| RoadRange::total_m(&way) > NEARLY_STRAIGHT * from.distance(to);
        let is_wanted = self.resolved.was_built && self.network.way([from, to], |_| true).is_some_and(is_round);
        let purpose = if is_wanted { RoadPurpose::Trunk } else { self.resolved.purpose };
        self.network.route(&self.context, &self.request, purpose, self.may_slide(), earlier)
    }

    /// A locked road can't come to meet it, so it passes squarely by the end of each.
    fn through_locked_ends(&self) -> Result<Option<LaidRoad>, RoadError> {
        let [from, to] = self.resolved.ends();
        let is_apart = |end: &&Stop| end.at.distance(from).min(end.at.distance(to)) > self.request.class.bend_m();
        let square = |end: &Stop| {
            let heading = end.heading.map(|own| own.perp() * own.perp().dot(to - from).signum());
            Stop { heading, height_m: end.height_m, ..end.at.into() }
        };
        let mut vias: Vec<Stop> = self.locked_ends.iter().filter(is_apart).map(square).collect();
        if vias.is_empty() || self.request.stops.len() > 2 || self.request.has_locks() {
            return Ok(None);
        }
        if !self.request.class.is_engineered {
            vias.iter_mut().for_each(|via| *via = via.at.into());
        }
        vias.sort_by(|a, b| a.at.dot(to - from).total_cmp(&b.at.dot(to - from)));
        let request = self.request.through([&self.request.stops[..1], &vias, &self.request.stops[1..]].concat());
        let context = RouteContext { is_last_resort: false, ..self.context };
        let road = attempt(self.network.lay(&context, &request, self.resolved.purpose, self.may_slide()))?;
        Ok(road.map(|road| self.finished(&road)))
    }

    /// Stops at the first rung that passes the audit: keep the old road, lift it, bend it, search again near its
    /// damage, or search afresh. One that may be improved stays unless a new one is cheaper.
    pub fn again(&self, old: &CachedRoad, damage_m: &[f64]) -> Result<Parts, RoadError> {
        let held = || Ok::<_, RoadError>(self.with_junctions_held(old, damage_m)?.map(|road| vec![Arc::new(road)]));
        if old.revision == Revision::Whole
            && let Some(held) = held()?
        {
            return Ok(held);
        }
        let mended = match &old.parts[..] {
            _ if damage_m.is_empty() && old.revision == Revision::Local => Some(self.kept(old)),
            [road] => self.mend(road, old, damage_m)?.map(|road| vec![Arc::new(road)]),
            _ => None,
        };
        if let Some(mended) = mended.clone().filter(|_| !old.may_be_improved) {
            return Ok(mended);
        }
        if old.revision == Revision::Local
            && old.cause != Cause::Waypoints
            && mended.is_none()
            && let Some(held) = held()?
        {
            return Ok(held);
        }
        let update = Self {
            context: RouteContext { is_last_resort: self.context.is_last_resort && mended.is_none(), ..self.context },
            request: self.request.clone(),
            ..*self
        };
        let new = match (self.resolved.purpose, old.parts.len()) {
            (RoadPurpose::Join | RoadPurpose::Shortcut | RoadPurpose::Trunk, 1) if !old.is_edited() => self
                .network
                .lay(&update.context, &self.request, self.resolved.purpose, self.may_slide())
                .map(|road| vec![Arc::new(road)]),
            _ => update.afresh(None),
        };
        let Some(mended) = mended else { return new };
        let price = |parts: &Parts| parts.iter().map(|road| road.price_on(self.context.terrain)).sum::<f64>();
        Ok(attempt(new)?.filter(|new| price(new) < WORTH_MOVING * price(&mended)).unwrap_or(mended))
    }

    /// Reshapes a road only between the junctions of the roads that end on it, so that those stay put.
    fn with_junctions_held(&self, old: &CachedRoad, damage_m: &[f64]) -> Result<Option<LaidRoad>, RoadError> {
        let applies = !self.resolved.branch_points.is_empty() && !self.request.has_locks();
        let ([road], true) = (&old.parts[..], applies) else { return Ok(None) };
        let is_passed = |wanted: &RoadRequest| {
            wanted.stops.iter().all(|stop| road.centreline().project_exactly(stop.at).apart_m < TOUCH_M)
        };
        let wanted = self.request_near(road, old).filter(is_passed);
        let Some(request) = wanted.and_then(|wanted| road.held_around(&wanted, &self.resolved.branch_points)) else {
            return Ok(None);
        };
        let context = RouteContext { is_last_resort: false, ..self.context };
        let mut roads = Vec::from_iter(damage_m.is_empty().then(|| self.finished(road)));
        for start in [Start::Previous(road), Start::SEARCH] {
            if matches!(start, Start::Search { .. }) && !roads.is_empty() && !old.may_be_improved {
                break;
            }
            let pieced = attempt(lay_road(&context, &request, start))?.filter(|pieced| self.is_sound(pieced, road));
            roads.extend(pieced.map(|pieced| self.finished(&pieced)));
        }
        Ok(roads.into_iter().min_by(|a, b| a.price.total().total_cmp(&b.price.total())))
    }

    /// An edit may have given it stops that it passes already.
    fn kept(&self, old: &CachedRoad) -> Parts {
        match &old.parts[..] {
            [road] if old.is_edited() && road.request.stops.len() != self.request.stops.len() => {
                vec![Arc::new(self.finished(road))]
            }
            parts => parts.to_vec(),
        }
    }

    fn mend(&self, road: &LaidRoad, old: &CachedRoad, damage_m: &[f64]) -> Result<Option<LaidRoad>, RoadError> {
        if let Some(lifted) = (!old.is_edited()).then(|| self.lift(road)).flatten() {
            return Ok(Some(lifted));
        }
        if let Some(bent) = self.bend(road, old, damage_m)? {
            return Ok(Some(bent));
        }
        if old.revision == Revision::Whole && self.request.has_locks() { Ok(None) } else { self.repair(road, damage_m) }
    }

    /// Smooths the old road again from its own shape, over as short a stretch as will do.
    fn bend(&self, road: &LaidRoad, old: &CachedRoad, damage_m: &[f64]) -> Result<Option<LaidRoad>, RoadError> {
        let is_bendable = self.request.class.is_engineered && old.revision != Revision::Reroute;
        let Some(wanted) =
            self.request_near(road, old).filter(|_| is_bendable && damage_m.iter().all(|at_m| at_m.is_finite()))
        else {
            return Ok(None);
        };
        let (context, class) = (RouteContext { is_last_resort: false, ..self.context }, &self.request.class);
        let passed = wanted.stops.iter().zip(road.distances_to_m(&wanted.stops));
        let moved_m = passed
            .map(|(stop, at_m)| road.alignment.spline.point_at(at_m).truncate().distance(stop.at))
            .fold(0.0, f64::max);
        let first_widening = 1.0 + moved_m / class.bend_m();
        let local = [1.0, 3.0, 9.0].into_iter().filter(|_| old.revision == Revision::Local);
        let plans = local.map_while(|wider| road.repair_plan(&wanted, damage_m, wider * first_widening));
        let mut best: Option<LaidRoad> = None;
        for request in plans.map(|plan| plan.request).chain([wanted.clone()]) {
            let Some(bent) = attempt(lay_road(&context, &request, Start::Previous(road)))? else { continue };
            if !self.is_sound(&bent, road) {
                continue;
            }
            let bent = self.finished(&bent);
            // A tight spot may be far cheaper to get out of from further back.
            let fair = road.price.total() * FAIR_GROWTH
                + FAIR_METRES_PER_MOVED_M * moved_m * road.price.total() / road.price.length;
            best = [best, Some(bent)].into_iter().flatten().min_by(|a, b| a.price.total().total_cmp(&b.price.total()));
            if best.as_ref().is_some_and(|best| best.price.total() <= fair || moved_m < TOUCH_M) {
                break;
            }
        }
        Ok(best)
    }

    /// The request, with each end that had slid to a junction still there, or as near as its trunk now runs. `None` if
    /// that no longer leads to its place.
    fn request_near(&self, road: &LaidRoad, old: &CachedRoad) -> Option<RoadRequest> {
        let (mut request, class) = (self.request.clone(), &self.request.class);
        for (end, stop) in self.resolved.end_stops().into_iter().enumerate() {
            if old.record.shared_m[end] == 0.0 || !self.may_slide()[end] || !self.resolved.reuses {
                continue;
            }
            let at = road.alignment.ends()[end].truncate();
            let near = self.network.neighbours().projections(at, JUNCTION_DRIFT_BENDS * class.bend_m());
            let (trunk, _) = near.min_by(|a, b| a.1.apart_m.total_cmp(&b.1.apart_m))?;
            let junction = self.network.landing(self.context.terrain, class, trunk, at);
            self.network.way([request.stops[stop].at, junction], |trunk| trunk.request.class.can_carry(class))?;
            request.stops[stop] = junction.into();
        }
        Some(request)
    }

    /// Whether a road that was pieced together has no fault but those of the old one.
    fn is_sound(&self, pieced: &LaidRoad, old: &LaidRoad) -> bool {
        let is_old = |violation: &Violation| {
            old.violations
                .iter()
                .any(|old| old.kind == violation.kind && old.at.distance(violation.at) < self.request.class.bend_m())
        };
        // A road on the ground leaves it at junctions, and a draft is not audited.
        self.context.effort < Effort::Full
            || pieced.violations.iter().all(|violation| is_old(violation) || violation.kind == ViolationKind::OffGround)
    }

    /// As an answer to the road's own request, rather than to the one that pieced it together.
    fn finished(&self, pieced: &LaidRoad) -> LaidRoad {
        self.resolved.road_of(&self.request_ending_as(pieced), pieced.alignment.clone(), self.context.effort)
    }

    /// The same plan at the new heights of its ends and junctions, if that is all it needs.
    fn lift(&self, road: &LaidRoad) -> Option<LaidRoad> {
        let (line, class, RouteContext { terrain, neighbours, .. }) =
            (road.centreline(), &road.request.class, self.context);
        if self.request.has_locks() {
            return None;
        }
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
            let is_at_junction = lifts.iter().any(|lift| (lift.at_m - at_m).abs() <= TOUCH_M);
            let leads_there =
                || self.may_slide()[end] && self.network.way([wanted.at, point.truncate()], |_| true).is_some();
            if is_in_place && !is_at_junction {
                lifts.push(Lift { at_m, by_m: self.resolved.height_m(&wanted) - point.z });
            } else if !(is_in_place || (is_at_junction && leads_there())) {
                return None;
            }
        }
        lifts.sort_by(|a, b| a.at_m.total_cmp(&b.at_m));
        if lifts.len() < 2 || lifts.iter().all(|lift| lift.by_m.abs() <= 0.02) {
            return None;
        }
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
            if self.is_sound(&pieced, road) && pieced.alignment.spline.length() <= longest_m {
                return Ok(Some(self.finished(&pieced)));
            }
        }
        Ok(None)
    }
}

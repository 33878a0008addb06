//! Lays one road on the network as it stands, keeping as much of its earlier road as it can.

use std::sync::Arc;

use glam::DVec3;

use crate::align::{Reach, RoadError, RouteContext, Start, lay_road, reprofiled};
use crate::network::{Network, Parts, RoadPurpose, RoadRange, attempt};
use crate::road::{
    LaidRoad, Neighbours, RoadRequest, Stop, TOUCH_M, Violation, ViolationKind, roads_near, violations_against,
};
use crate::route::Effort;
use crate::solve::cache::{CachedRoad, Cause, Revision};
use crate::solve::resolve::ResolvedRoad;

/// Each attempt at bending takes a longer stretch. After these, the whole road is bent.
const BEND_WIDENINGS: [f64; 4] = [1.0, 3.0, 9.0, 20.0];
/// Each attempt at a repair cuts out more.
const WIDENINGS: [f64; 2] = [1.0, 3.5];
/// Each attempt at new heights reaches this many tight bends from the damage.
const LIFTED_BENDS: [f64; 2] = [4.0, 16.0];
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
    /// As it last lay.
    pub meets_locked_road: bool,
}

impl RoadUpdate<'_> {
    /// An end on another road stays there, and so do both ends of a circuit and of a road that is shaped by hand.
    fn may_slide(&self) -> [bool; 2] {
        let is_tied = self.request.is_shaped_by_hand() || self.request.is_circuit();
        self.resolved.end_stops().map(|stop| !is_tied && !self.resolved.lands_at(stop))
    }

    pub fn afresh(&self, earlier: Option<&LaidRoad>) -> Result<Parts, RoadError> {
        if let Some(road) = self.with_leads()? {
            return Ok(vec![Arc::new(road)]);
        }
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
        if vias.is_empty() || self.request.stops.len() > 2 || self.request.is_shaped_by_hand() {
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
        if self.request.legs.iter().any(|leg| leg.is_drawn() || leg.bans_spans()) {
            return self.around_drawn_legs(old);
        }
        // Bending it would take it off its trunk's tangent.
        if !(damage_m.is_empty() && old.revision == Revision::Local && !old.may_be_improved)
            && let Some(road) = self.with_leads()?
        {
            return Ok(vec![Arc::new(road)]);
        }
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

    /// Its drawn legs are laid anew, and its routed ones go on from their last shape if they can.
    fn around_drawn_legs(&self, old: &CachedRoad) -> Result<Parts, RoadError> {
        if let ([road], false) = (&old.parts[..], old.may_be_improved || old.revision == Revision::Reroute)
            && road.request.legs.iter().filter(|leg| leg.is_drawn()).count()
                <= self.request.legs.iter().filter(|leg| leg.is_drawn()).count()
            && let Some(bent) = attempt(lay_road(
                &RouteContext { is_last_resort: false, ..self.context },
                &self.request,
                Start::Previous(road),
            ))?
        {
            return Ok(vec![Arc::new(bent)]);
        }
        self.afresh(None)
    }

    /// Marks shape the heights of a plan that is already found. Without the last of them, it gets its own heights back.
    pub fn with_marks(&self, parts: Parts, are_marks_new: bool) -> Result<Parts, RoadError> {
        let is_reshaped = (self.request.has_profile_marks() || are_marks_new) && !self.request.has_locks();
        let marked = |road: Arc<LaidRoad>| {
            if !is_reshaped && self.request.marks.is_empty() {
                return Ok(road);
            }
            let request = RoadRequest { marks: self.request.marks.clone(), ..road.request.clone() };
            let new = is_reshaped
                .then(|| reprofiled(&self.context, &request, &road.alignment, Reach::Whole, self.held_points()));
            let alignment = new.transpose()?.flatten().unwrap_or_else(|| road.alignment.clone());
            Ok(Arc::new(self.resolved.road_of(&request, alignment, self.context.effort)))
        };
        parts.into_iter().map(marked).collect()
    }

    fn held_points(&self) -> impl Iterator<Item = DVec3> {
        self.locked_ends.iter().filter_map(|end| Some(end.at.extend(end.height_m?)))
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
        if !old.is_edited()
            && let Some(lifted) = self.lift(road, if old.cause == Cause::Ground { damage_m } else { &[] })?
        {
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
        let local = BEND_WIDENINGS.into_iter().filter(|_| old.revision == Revision::Local);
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
        if self.request.is_circuit() && !self.request.has_locks() && !pieced.alignment.is_seamless() {
            return false;
        }
        // A road on the ground leaves it at junctions, and a draft is not audited.
        self.context.effort < Effort::Full
            || pieced.violations.iter().all(|violation| is_old(violation) || violation.kind == ViolationKind::OffGround)
    }

    /// As an answer to the road's own request, rather than to the one that pieced it together.
    fn finished(&self, pieced: &LaidRoad) -> LaidRoad {
        self.resolved.road_like(&self.request_ending_as(pieced), pieced, self.context.effort)
    }

    /// The same plan with new heights, if that is all it needs, over as short a stretch as will do.
    fn lift(&self, road: &LaidRoad, damage_m: &[f64]) -> Result<Option<LaidRoad>, RoadError> {
        let (class, RouteContext { terrain, neighbours, .. }) = (&road.request.class, self.context);
        let still_leads_there = |(end, point): (usize, DVec3)| {
            let (wanted, at) = (self.request.stops[self.resolved.end_stops()[end]].at, point.truncate());
            wanted.distance(at) < TOUCH_M
                || (self.may_slide()[end] && self.network.way([wanted, at], |_| true).is_some())
        };
        let request = self.request_ending_as(road);
        let keeps_stops = road.alignment.stop_distances_m(&request.stops).len() == request.stops.len();
        if request.has_locks() || !keeps_stops || !road.alignment.ends().into_iter().enumerate().all(still_leads_there)
        {
            return Ok(None);
        }
        // A geodesic on new ground is no longer the cheapest way, so it only moves to meet other roads.
        let around_m: Vec<f64> =
            damage_m.iter().copied().filter(|at_m| at_m.is_finite() && class.is_engineered).collect();
        let spanned_m = |road: &LaidRoad| road.alignment.spans.iter().map(|span| span.to_m - span.from_m).sum::<f64>();
        let is_grounded = |(end, point): (usize, DVec3)| {
            let stop = &request.stops[self.resolved.end_stops()[end]];
            (point.z - self.resolved.height_m(stop)).abs() < TOUCH_M
                || neighbours.under(stop.at).is_some()
                || request.is_circuit()
        };
        let mut faulty = None;
        for bends in LIFTED_BENDS {
            let reach = Reach::Near { around_m: &around_m, reach_m: bends * class.bend_m() };
            let Some(alignment) = reprofiled(&self.context, &request, &road.alignment, reach, self.held_points())?
            else {
                break;
            };
            let lifted = self.resolved.road_of(&request, alignment, self.context.effort);
            let mut others =
                roads_near(lifted.centreline(), class, neighbours).into_iter().map(|other| neighbours.line(other));
            if others.all(|other| violations_against(lifted.centreline(), class, other).is_empty())
                && lifted.alignment.ends().into_iter().enumerate().all(is_grounded)
                && spanned_m(&lifted) <= 1.2 * spanned_m(road) + class.bend_m()
            {
                if lifted.violation_points(terrain).is_empty() {
                    return Ok(Some(lifted));
                }
                faulty = Some(lifted);
            }
        }
        faulty
            .filter(|_| self.meets_locked_road && !around_m.is_empty())
            .map_or(Ok(None), |faulty| self.held_down(faulty))
    }

    /// A locked road stays at its height when the ground moves. A road that would suit its new ground but for that
    /// keeps its plan and its junction, and is flagged as the locked road is.
    fn held_down(&self, mut road: LaidRoad) -> Result<Option<LaidRoad>, RoadError> {
        let (alone, terrain) =
            (RouteContext { neighbours: &Neighbours::default(), ..self.context }, self.context.terrain);
        let free = reprofiled(&alone, &road.request, &road.alignment, Reach::Whole, std::iter::empty())?;
        let is_sound = free.is_some_and(|free| {
            self.resolved.road_of(&road.request, free, alone.effort).violation_points(terrain).is_empty()
        });
        road.flag_violations(terrain);
        Ok((is_sound && road.violations.iter().all(|own| own.kind == ViolationKind::Earthwork)).then_some(road))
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

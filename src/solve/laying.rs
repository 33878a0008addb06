//! Lays one wish on the network as it stands, keeping as much of its earlier road as it can.

use std::sync::Arc;

use super::standing::Standing;
use super::wish::Wish;
use crate::network::{Network, Parts, Purpose, attempt};
use crate::road::{Fault, Flaw, LaidRoad, Lift, RoadError, RoadRequest, Setting, breaches_against, roads_near};
use crate::route::{Effort, Meeting, Passage, TOUCH_M, meetings};

/// Each attempt at mending cuts out more.
const WIDENINGS: [f64; 2] = [1.0, 3.5];
/// A mended road may be this many times as long as it was, plus a few bends. Otherwise a new one is tried.
const MENDED_GROWTH: f64 = 1.3;
/// A sound road gives way only to one that costs less than this share of it.
const WORTH_MOVING: f64 = 0.998;

pub(super) struct Laying<'a> {
    pub network: &'a Network,
    pub setting: Setting<'a>,
    pub wish: &'a Wish,
    /// The wish's own, with its landings on their roads.
    pub request: RoadRequest,
}

impl Laying<'_> {
    /// An end on another road stays there, and so do both ends of a road with locked stretches.
    fn may_slide(&self) -> [bool; 2] {
        self.wish.end_stops().map(|stop| self.request.stretches.is_empty() && !self.wish.lands_at(stop))
    }

    pub fn afresh(&self, earlier: Option<&LaidRoad>) -> Result<Parts, RoadError> {
        // With loops about, a link that was built stays unless the way round is nearly as short.
        let is_looped = self.wish.was_built && self.network.way(self.wish.ends(), |_| true).is_some();
        let purpose =
            if self.wish.purpose == Purpose::Join && is_looped { Purpose::Shortcut } else { self.wish.purpose };
        self.network.route(&self.setting, &self.request, purpose, self.may_slide(), earlier)
    }

    /// Lifts or mends the old road if it can. One with no damage stays unless a new one is cheaper.
    pub fn again(&self, old: &Standing, damage_m: &[f64]) -> Result<Parts, RoadError> {
        if let [road] = &old.parts[..]
            && !old.may_be_bettered
            && let Some(mended) =
                self.lift(road).map_or_else(|| self.mend(road, damage_m), |lifted| Ok(Some(lifted)))?
        {
            return Ok(vec![Arc::new(mended)]);
        }
        let new = match (self.wish.purpose, old.parts.len()) {
            (Purpose::Join | Purpose::Shortcut, 1) => self
                .network
                .lay(&self.setting, &self.request, self.wish.purpose, self.may_slide())
                .map(|road| vec![Arc::new(road)]),
            _ => self.afresh(None),
        };
        let cost = |parts: &Parts| parts.iter().map(|road| road.tolled_cost(self.setting.terrain)).sum::<f64>();
        if !damage_m.is_empty() {
            return new;
        }
        Ok(attempt(new)?.filter(|new| cost(new) < WORTH_MOVING * cost(&old.parts)).unwrap_or_else(|| old.parts.clone()))
    }

    /// The same plan at the new heights of its ends and junctions, if that is all it needs.
    fn lift(&self, road: &LaidRoad) -> Option<LaidRoad> {
        let (line, class, Setting { terrain, neighbours, .. }) = (road.centreline(), &road.request.class, self.setting);
        self.request.stretches.is_empty().then_some(())?;
        let others = || roads_near(line, class, neighbours).into_iter().map(|other| neighbours.line(other));
        let met =
            others().flat_map(|other| meetings(line, other)).filter(|meeting| meeting.passage() != Passage::Separated);
        let to_meet = |meeting: Meeting| Lift {
            at_m: meeting.own.distance_m,
            by_m: meeting.other.position.z - meeting.own.position.z,
        };
        let mut lifts: Vec<Lift> = met.map(to_meet).collect();
        for (end, point) in road.shape.ends().into_iter().enumerate() {
            let (at_m, wanted) =
                (end as f64 * road.shape.spline.length(), self.request.stops[self.wish.end_stops()[end]]);
            let is_in_place = wanted.at.distance(point.truncate()) < TOUCH_M;
            if lifts.iter().all(|lift| (lift.at_m - at_m).abs() > TOUCH_M) {
                is_in_place.then_some(())?;
                lifts.push(Lift { at_m, by_m: self.wish.height_m(&wanted) - point.z });
            } else if !is_in_place {
                (self.may_slide()[end] && self.network.way([wanted.at, point.truncate()], |_| true).is_some())
                    .then_some(())?;
            }
        }
        lifts.sort_by(|a, b| a.at_m.total_cmp(&b.at_m));
        (lifts.len() > 1 && lifts.iter().any(|lift| lift.by_m.abs() > 0.02)).then_some(())?;
        let lifted = self.wish.road_of(&self.request_ending_as(road), road.lifted(&lifts)?, self.setting.effort);
        let is_clear = others().all(|other| breaches_against(lifted.centreline(), class, other).is_empty());
        let keeps_stops = lifted.waypoint_distances_m().len() == self.request.stops.len();
        (is_clear && keeps_stops && lifted.breaches(terrain).is_empty()).then_some(lifted)
    }

    fn request_ending_as(&self, road: &LaidRoad) -> RoadRequest {
        let mut request = self.request.clone();
        for (stop, end) in self.wish.end_stops().into_iter().zip(road.shape.ends()) {
            if request.stops[stop].at.distance(end.truncate()) >= TOUCH_M {
                request.stops[stop] = end.truncate().into();
            }
        }
        request
    }

    fn mend(&self, road: &LaidRoad, damage_m: &[f64]) -> Result<Option<LaidRoad>, RoadError> {
        let longest_m = MENDED_GROWTH * road.shape.spline.length() + 10.0 * self.request.class.bend_m();
        let setting = Setting { is_last_resort: false, ..self.setting };
        for mend in WIDENINGS.into_iter().filter_map(|widening| road.mend(&self.request, damage_m, widening)) {
            let may_slide = [0, 1].map(|end| mend.is_end_loose[end] && self.may_slide()[end]);
            let Some(pieced) = attempt(self.network.lay(&setting, &mend.request, self.wish.purpose, may_slide))? else {
                continue;
            };
            let is_old = |flaw: &Flaw| {
                road.flaws
                    .iter()
                    .any(|old| old.fault == flaw.fault && old.at.distance(flaw.at) < self.request.class.bend_m())
            };
            // A road on the ground leaves it at junctions, and a draft is not audited.
            let is_sound = setting.effort < Effort::Full
                || pieced.flaws.iter().all(|flaw| is_old(flaw) || flaw.fault == Fault::OffGround);
            if is_sound && pieced.shape.spline.length() <= longest_m {
                return Ok(Some(self.wish.road_of(&self.request_ending_as(&pieced), pieced.shape, setting.effort)));
            }
        }
        Ok(None)
    }
}

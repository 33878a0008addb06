//! The network while it is being built, and whether a road suits it.

use std::borrow::Cow;
use std::sync::Arc;

use glam::{DVec2, Vec3Swizzles};
use rustc_hash::{FxHashMap, FxHashSet};

use super::digest::{Digest, Digester};
use super::outcome::Member;
use super::standing::Standing;
use super::wish::{Landing, Wish};
use super::{RoadProblem, Source};
use crate::curve::plan::box_around;
use crate::network::{Network, Parts};
use crate::project::{Place, RoadId};
use crate::road::{Breach, Fault, Flaw, LaidRoad, RoadRequest, breaches_against, roads_near};
use crate::route::{Centreline, Neighbours, Plot, TOUCH_M};
use crate::terrain::Heightmap;

/// Roads pass at least this far from the middle of a place that is not theirs.
const PLACE_BERTH_M: f64 = 6.0;
/// A waypoint on a road that is no longer built moves to another this near, or else stays where it is.
const STAND_IN_REACH_M: f64 = 60.0;

pub(super) struct Worksite {
    pub network: Network,
    /// For each road of the network, whether it is unchanged. Two such roads are known to get on.
    is_kept: Vec<bool>,
    /// The network's roads for each wish that has been dealt with, under the ids of its parts too.
    settled: FxHashMap<RoadId, Vec<usize>>,
    /// Those of `settled` that failed, or that the document lacks.
    lost: FxHashSet<RoadId>,
    awaited: Vec<Awaited>,
    pads: Vec<Plot>,
}

/// A locked stretch whose road is still to come, which others must fit in with already.
struct Awaited {
    road: RoadId,
    /// The roads that it ends on, which it will fit in with instead.
    trunks: Vec<RoadId>,
    line: Arc<Centreline>,
}

impl Worksite {
    pub fn new(places: &[Place], heights: &Heightmap) -> Self {
        let plot = |place: &Place| Plot {
            centre: place.at,
            radius_m: place.pad_m().max(PLACE_BERTH_M),
            ground_m: Some(heights.height_at(place.at)).filter(|ground_m| !ground_m.is_nan()),
        };
        let on_map = || places.iter().filter(|place| heights.contains(place.at));
        Self {
            network: Network::new(on_map().map(plot)),
            is_kept: Vec::new(),
            settled: FxHashMap::default(),
            lost: FxHashSet::default(),
            awaited: Vec::new(),
            pads: on_map().filter(|place| place.pad.is_some()).map(plot).collect(),
        }
    }

    /// Keeps room for its locked stretches.
    pub fn expect(&mut self, Wish { label, request, landings, .. }: &Wish) {
        for stretch in &request.stretches {
            let line = stretch.shape.centreline(&request.class, &stretch.shape.ends().map(|end| end.xy().into()));
            let trunks = landings.iter().map(|landing| landing.road).collect();
            self.awaited.push(Awaited { road: label.id, trunks, line: Arc::new(line) });
        }
    }

    pub fn add(&mut self, wish: &Wish, parts: &Parts, is_kept: bool) -> Vec<Member> {
        let mut members = Vec::new();
        for road in parts {
            let is_audited = road.request.class.is_engineered && road.request.stretches.is_empty();
            let between_roads = if is_audited { Vec::new() } else { self.breaches(road, |_| true) };
            let flaws = [road.flaws.clone(), Flaw::gather(between_roads, road.request.class.bend_m())].concat();
            members.push(Member { road: self.network.add(Arc::clone(road)), flaws });
            self.is_kept.push(is_kept);
        }
        for id in wish.label.ids() {
            self.settled.insert(id, members.iter().map(|member| member.road).collect());
        }
        members
    }

    /// There will be no such road. What ends on a lost one fails, and otherwise finds a stand-in.
    pub fn give_up(&mut self, id: RoadId, is_lost: bool) {
        self.settled.insert(id, Vec::new());
        self.lost.extend(is_lost.then_some(id));
    }

    /// Its locked stretches are in the network now, or never will be.
    pub fn stop_expecting(&mut self, id: RoadId) {
        self.awaited.retain(|awaited| awaited.road != id);
    }

    pub fn is_settled(&self, id: RoadId) -> bool {
        self.settled.contains_key(&id)
    }

    /// Whether the roads that it ends on have been dealt with.
    pub fn is_ready(&self, wish: &Wish) -> bool {
        wish.landings.iter().all(|landing| self.is_settled(landing.road))
    }

    /// The network's roads, and the awaited stretches that this wish must fit in with.
    pub fn neighbours_of(&self, wish: &Wish) -> Cow<'_, Neighbours> {
        let (mut neighbours, id) = (Cow::Borrowed(self.network.neighbours()), wish.label.id);
        for awaited in self.awaited.iter().filter(|awaited| awaited.road != id && !awaited.trunks.contains(&id)) {
            neighbours.to_mut().add_line(Arc::clone(&awaited.line));
        }
        neighbours
    }

    /// Of the roads and places that may decide whether a wish can be laid.
    pub fn surroundings(&self, wish: &Wish) -> Digest {
        let (neighbours, bounds) = (self.network.neighbours(), wish.bounds());
        let length_m = |road: usize| self.network.road(road).shape.spline.length();
        let mut lengths_m: Vec<f64> = neighbours.lines_in(bounds).into_iter().map(length_m).collect();
        lengths_m.sort_by(f64::total_cmp);
        let places = neighbours.plots_in(bounds).map(|plot| (plot.centre.element_sum() + plot.radius_m).round());
        Digester::default().add(lengths_m).add([places.sum(), f64::from(wish.is_last_resort)]).finish()
    }

    /// The wish's request, with its landings moved onto their roads.
    pub fn landed(&self, wish: &Wish, neighbours: &Neighbours) -> Result<RoadRequest, RoadProblem> {
        let mut request = wish.request.clone();
        for &Landing { stop, road } in &wish.landings {
            if self.lost.contains(&road) {
                return Err(RoadProblem::NoTrunk(road));
            }
            let at = &mut request.stops[stop].at;
            if let Some(trunk) = self.trunk_for(road, *at) {
                *at = self.network.landing(wish.ground.terrain(), &request.class, trunk, *at);
            }
        }
        // An end on another road's surface would overlap it, so it makes a junction. A link gets a stub instead.
        if matches!(wish.label.source, Source::Drawn(_)) && request.stretches.is_empty() {
            for end in wish.end_stops() {
                let at = &mut request.stops[end].at;
                *at = neighbours.middle_under(*at).filter(|_| neighbours.under(*at).is_none()).unwrap_or(*at);
            }
        }
        Ok(request)
    }

    /// The part of a road that is nearest to a point.
    fn trunk_for(&self, id: RoadId, point: DVec2) -> Option<usize> {
        let parts = self.settled.get(&id)?;
        let near = self.network.neighbours().feet(point, STAND_IN_REACH_M).map(|(road, _)| road);
        let stand_ins = near.filter(|_| parts.is_empty());
        let apart_m = |road: usize| self.network.road(road).centreline().foot(point).apart_m;
        parts.iter().copied().chain(stand_ins).min_by(|&a, &b| apart_m(a).total_cmp(&apart_m(b)))
    }

    /// Whether new parts get in the way of the network's roads from `first_road` on, which they were laid without.
    pub fn clashes(&self, parts: &Parts, first_road: usize) -> bool {
        parts.iter().any(|road| !self.damage_m(road, |other| other >= first_road).is_empty())
    }

    /// Where the network no longer suits an old road.
    pub fn upset_m(&self, wish: &Wish, old: &Standing) -> Vec<f64> {
        let mut upset_m = old.loose_ends_m(wish, &self.network);
        for road in &old.parts {
            upset_m.extend(self.damage_m(road, |other| !self.is_kept[other]));
            upset_m.extend(road.outside_locks(self.on_foreign_pads(road)));
        }
        upset_m.extend(wish.landings.iter().filter_map(|&landing| self.stranded_m(wish, old, landing)));
        upset_m
    }

    /// Where an old road landed, if its trunk is no longer there.
    fn stranded_m(&self, wish: &Wish, old: &Standing, landing: Landing) -> Option<f64> {
        let road = if landing.stop == 0 { old.parts.first() } else { old.parts.last() }?;
        let [at, wanted] = [&road.request, &wish.request].map(|request| request.stops[landing.stop].at);
        let is_on = |trunk: usize| self.network.road(trunk).centreline().exact_foot(at).apart_m < TOUCH_M;
        let holds =
            !self.lost.contains(&landing.road) && self.trunk_for(landing.road, wanted).map_or(at == wanted, is_on);
        (!holds).then(|| road.centreline().foot(at).distance_m)
    }

    /// A road with no limits doesn't steer round pads. One that stops on a pad or runs through its middle belongs there.
    fn on_foreign_pads(&self, road: &LaidRoad) -> Vec<Breach> {
        let (line, RoadRequest { class, stops, .. }) = (road.centreline(), &road.request);
        let is_near = |pad: &&Plot| class.is_engineered && line.comes_into(box_around(pad.centre, pad.radius_m));
        let is_foreign =
            |pad: &&Plot| stops.iter().all(|stop| stop.at.distance(pad.centre) > pad.radius_m + class.widest_m());
        let mut breaches = Vec::new();
        for pad in self.pads.iter().filter(is_near).filter(is_foreign) {
            let foot = line.exact_foot(pad.centre);
            if (TOUCH_M..0.9 * pad.radius_m).contains(&foot.apart_m) {
                let distances_m = [-1.0, 0.0, 1.0].map(|side| foot.distance_m + side * pad.radius_m);
                breaches.extend(distances_m.map(|distance_m| Breach { fault: Fault::Pad, distance_m, at: pad.centre }));
            }
        }
        breaches
    }

    fn breaches(&self, road: &LaidRoad, is_checked: impl Fn(usize) -> bool) -> Vec<Breach> {
        let (line, class, neighbours) = (road.centreline(), &road.request.class, self.network.neighbours());
        let others = roads_near(line, class, neighbours).into_iter().filter(|&other| is_checked(other));
        others.flat_map(|other| breaches_against(line, class, neighbours.line(other))).collect()
    }

    /// A road with no limits doesn't steer clear of others, so laying it again would not end any crowding.
    fn damage_m(&self, road: &LaidRoad, is_checked: impl Fn(usize) -> bool) -> Vec<f64> {
        let mut breaches = self.breaches(road, is_checked);
        breaches.retain(|breach| road.request.class.is_engineered || breach.fault == Fault::Clash);
        road.outside_locks(breaches)
    }
}

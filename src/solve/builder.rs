//! Puts wishes into one network, in an order that keeps old roads still and lets new ones be laid side by side.

use std::borrow::Cow;
use std::sync::Arc;

use glam::{DVec2, Vec3Swizzles};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::digest::{Digest, Digester};
use super::laying::Laying;
use super::memory::{Failure, Memory};
use super::outcome::{Built, Outcome};
use super::standing::{Archive, Standing, outside_locks};
use super::wish::{Label, Wish};
use super::{RoadProblem, Source};
use crate::network::{Network, Route};
use crate::project::RoadId;
use crate::road::{Breach, Fault, Flaw, LaidRoad, Setting, breaches_against, roads_near};
use crate::route::{Centreline, Effort, Neighbours, Plot, TOUCH_M, box_around};
use crate::task::{Cancelled, Task};

/// Neither may depend on the number of threads, or the result would.
const MAX_BATCH: usize = 12;
const LOOK_AHEAD: usize = 96;
/// A waypoint on a road that is no longer built moves to another this near, or else stays where it is.
const STAND_IN_REACH_M: f64 = 60.0;

pub(super) struct Builder<'a> {
    pub network: Network,
    pub outcomes: Vec<Outcome>,
    /// Failures to remember, including those of attempts that came to nothing.
    pub failures: Vec<Failure>,
    memory: &'a Memory,
    archive: Archive<'a>,
    effort: Effort,
    task: &'a Task,
    /// For each road of the network, whether it is unchanged. Two such roads are known to get on.
    is_kept: Vec<bool>,
    /// The network's roads for each wish that has been dealt with, under the ids of its parts too.
    settled: FxHashMap<RoadId, Vec<usize>>,
    /// Locked stretches whose roads are still to come, which others must fit in with already.
    awaited: Vec<Awaited>,
    /// Wishes that wait for a road they end on.
    postponed: Vec<Pending>,
    /// Those of `settled` that failed, or that the document lacks.
    lost: FxHashSet<RoadId>,
    pads: Vec<Plot>,
}

struct Awaited {
    /// Its own road, and those it ends on, which it will fit in with instead.
    exempt: Vec<RoadId>,
    line: Arc<Centreline>,
}

struct Pending {
    wish: Wish,
    old: Option<Standing>,
}

impl Pending {
    /// Otherwise it may only be waiting for the roads it rests on.
    fn needs_work(&self) -> bool {
        self.old.as_ref().is_none_or(|old| old.may_be_bettered || !old.damage_m.is_empty())
    }
}

impl<'a> Builder<'a> {
    pub fn new(network: Network, pads: Vec<Plot>, memory: &'a Memory, effort: Effort, task: &'a Task) -> Self {
        Self {
            network,
            outcomes: Vec::new(),
            failures: Vec::new(),
            memory,
            archive: Archive::new(memory),
            effort,
            task,
            is_kept: Vec::new(),
            settled: FxHashMap::default(),
            awaited: Vec::new(),
            postponed: Vec::new(),
            lost: FxHashSet::default(),
            pads,
        }
    }

    /// Higher classes go first.
    pub fn build(&mut self, mut wishes: Vec<Wish>) -> Result<(), Cancelled> {
        self.task.expect_steps(wishes.len());
        wishes.sort_by(|a, b| {
            b.tier.rank(&a.tier).then(a.request.stretches.is_empty().cmp(&b.request.stretches.is_empty()))
        });
        for wish in &wishes {
            let exempt: Vec<RoadId> = wish.landings.iter().map(|landing| landing.road).chain([wish.label.id]).collect();
            self.awaited.extend(wish.request.stretches.iter().map(|stretch| {
                let line =
                    stretch.shape.centreline(&wish.request.class, &stretch.shape.ends().map(|end| end.xy().into()));
                Awaited { exempt: exempt.clone(), line: Arc::new(line) }
            }));
        }
        let with_records: Vec<_> = wishes.into_iter().map(|wish| (self.archive.take(&wish), wish)).collect();
        let restore = |(record, wish): (Option<_>, Wish)| Pending {
            old: record.and_then(|record| Standing::restore(record, &wish)),
            wish,
        };
        let mut waiting: Vec<Pending> = with_records.into_par_iter().map(restore).collect();
        while let Some(first) = waiting.first() {
            let count = waiting.partition_point(|pending| pending.wish.tier.rank(&first.wish.tier).is_eq());
            let tier = self.postponed.drain(..).chain(waiting.drain(..count)).collect();
            self.settle(tier)?;
        }
        // What is left ends on a road that no longer exists, or in a circle of such roads.
        while !self.postponed.is_empty() {
            let waiting = std::mem::take(&mut self.postponed);
            let trunks = || {
                waiting
                    .iter()
                    .flat_map(|pending| &pending.wish.landings)
                    .map(|landing| landing.road)
                    .filter(|road| !self.settled.contains_key(road))
            };
            let missing =
                trunks().find(|&road| waiting.iter().all(|pending| pending.wish.label.id != road)).or(trunks().next());
            self.lost.extend(
                missing
                    .filter(|road| !road.is_derived() || waiting.iter().any(|pending| pending.wish.label.id == *road)),
            );
            self.settled.extend(missing.map(|road| (road, Vec::new())));
            self.settle(waiting)?;
        }
        Ok(())
    }

    pub fn refuse(&mut self, label: Label, problem: RoadProblem, effort: Effort) {
        for id in [label.id, label.second_id] {
            self.settled.insert(id, Vec::new());
            self.lost.extend(matches!(label.source, Source::Drawn(_)).then_some(id));
        }
        self.outcomes.push(Outcome { label, effort, result: Err(problem) });
    }

    fn settle(&mut self, mut tier: Vec<Pending>) -> Result<(), Cancelled> {
        loop {
            self.task.check()?;
            tier = self.keep_sound(tier);
            let mut batch = self.take_batch(&mut tier);
            if batch.is_empty() {
                self.postponed = tier;
                return Ok(());
            }
            let results: Vec<_> = batch.par_iter().with_max_len(1).map(|pending| self.lay(pending)).collect();
            self.task.check()?;
            let first_of_batch = self.is_kept.len();
            let mut again = Vec::new();
            for (pending, result) in batch.drain(..).zip(results) {
                let clashes = |route: &Route| {
                    route.iter().any(|road| self.damage_m(road, |other| other >= first_of_batch).next().is_some())
                };
                match result {
                    Ok(route) if clashes(&route) => again.push(pending),
                    Ok(route) => self.commit(pending, route, self.effort),
                    Err(failure) => self.fail(pending.wish, failure),
                }
            }
            tier.splice(..0, again);
        }
    }

    fn is_ready(&self, wish: &Wish) -> bool {
        wish.landings.iter().all(|landing| self.settled.contains_key(&landing.road))
    }

    /// Commits the old roads that are still right, and returns the rest.
    fn keep_sound(&mut self, mut tier: Vec<Pending>) -> Vec<Pending> {
        loop {
            let count = tier.len();
            if tier.iter().all(Pending::needs_work) {
                return tier;
            }
            let mut rest = Vec::new();
            for pending in tier {
                match &pending.old {
                    Some(old)
                        if !pending.needs_work()
                            && self.is_ready(&pending.wish)
                            && self.upset_m(&pending.wish, old).is_empty() =>
                    {
                        let route = old.parts.clone();
                        self.commit(pending, route, Effort::Full);
                    }
                    _ => rest.push(pending),
                }
            }
            if rest.len() == count {
                return rest;
            }
            tier = rest;
        }
    }

    /// Where the network no longer suits an old road.
    fn upset_m(&self, wish: &Wish, old: &Standing) -> Vec<f64> {
        let mut upset_m = old.loose_ends_m(wish, &self.network);
        for road in &old.parts {
            upset_m.extend(self.damage_m(road, |other| !self.is_kept[other]));
            upset_m.extend(outside_locks(road, self.on_foreign_pads(road)));
        }
        for (landing, road) in wish.landings.iter().filter_map(|landing| {
            Some((landing, old.parts.get(if landing.stop == 0 { 0 } else { old.parts.len().checked_sub(1)? })?))
        }) {
            let at = road.request.stops[landing.stop].at;
            let is_on = |trunk: usize| self.network.road(trunk).centreline().exact_foot(at).apart_m < TOUCH_M;
            if self.lost.contains(&landing.road)
                || !self
                    .trunk_for(landing.road, wish.request.stops[landing.stop].at)
                    .map_or(at == wish.request.stops[landing.stop].at, is_on)
            {
                upset_m.push(road.centreline().foot(at).distance_m);
            }
        }
        upset_m
    }

    /// A road with no limits doesn't steer round pads, and one that stops on a pad or runs through its middle belongs there.
    fn on_foreign_pads(&self, road: &LaidRoad) -> Vec<Breach> {
        let (line, class) = (road.centreline(), &road.request.class);
        let is_foreign = |pad: &&Plot| {
            road.request.stops.iter().all(|stop| stop.at.distance(pad.centre) > pad.radius_m + class.widest_m())
        };
        let near = self
            .pads
            .iter()
            .filter(|pad| class.is_engineered && line.comes_into(box_around(pad.centre, pad.radius_m)))
            .filter(is_foreign);
        let crossed = near
            .map(|pad| (pad, line.exact_foot(pad.centre)))
            .filter(|(pad, foot)| (TOUCH_M..0.9 * pad.radius_m).contains(&foot.apart_m));
        crossed
            .flat_map(|(pad, foot)| {
                [-1.0, 0.0, 1.0].map(|side| Breach {
                    fault: Fault::Pad,
                    distance_m: foot.distance_m + side * pad.radius_m,
                    at: pad.centre,
                })
            })
            .collect()
    }

    fn breaches(&self, road: &LaidRoad, is_checked: impl Fn(usize) -> bool) -> Vec<Breach> {
        let (line, class, neighbours) = (road.centreline(), &road.request.class, self.network.neighbours());
        let others = roads_near(line, class, neighbours).into_iter().filter(|&other| is_checked(other));
        others.flat_map(|other| breaches_against(line, class, neighbours.line(other))).collect()
    }

    /// A road with no limits doesn't steer clear of others, so laying it again would not end any crowding.
    fn damage_m<'r>(&self, road: &'r LaidRoad, is_checked: impl Fn(usize) -> bool) -> impl Iterator<Item = f64> + 'r {
        let mut breaches = self.breaches(road, is_checked);
        breaches.retain(|breach| road.request.class.is_engineered || breach.fault == Fault::Clash);
        outside_locks(road, breaches).collect::<Vec<_>>().into_iter()
    }

    /// The first wishes that are too far apart to affect each other, or any that come before them.
    fn take_batch(&self, tier: &mut Vec<Pending>) -> Vec<Pending> {
        let is_work_first = tier.iter().any(|pending| pending.needs_work() && self.is_ready(&pending.wish));
        let (mut claimed, mut taken): (Vec<[DVec2; 2]>, usize) = (Vec::new(), 0);
        let is_chosen = |pending: &mut Pending| {
            if taken == MAX_BATCH
                || claimed.len() == LOOK_AHEAD
                || pending.needs_work() != is_work_first
                || !self.is_ready(&pending.wish)
            {
                return false;
            }
            let [min, max] = pending.wish.bounds();
            // An old road may become sound again once the one before it is back, however far away that is.
            let is_free =
                claimed.iter().all(|other| is_work_first && (min.cmpgt(other[1]).any() || max.cmplt(other[0]).any()));
            claimed.push([min, max]);
            taken += usize::from(is_free);
            is_free
        };
        tier.extract_if(.., is_chosen).collect()
    }

    /// The part of a road that is nearest to a point.
    fn trunk_for(&self, id: RoadId, point: DVec2) -> Option<usize> {
        let parts = self.settled.get(&id)?;
        let any =
            self.network.neighbours().feet(point, STAND_IN_REACH_M).map(|(road, _)| road).filter(|_| parts.is_empty());
        let apart_m = |road: usize| self.network.road(road).centreline().foot(point).apart_m;
        parts.iter().copied().chain(any).min_by(|&a, &b| apart_m(a).total_cmp(&apart_m(b)))
    }

    fn neighbours_of(&self, wish: &Wish) -> Cow<'_, Neighbours> {
        let mut neighbours = Cow::Borrowed(self.network.neighbours());
        for awaited in self.awaited.iter().filter(|awaited| !awaited.exempt.contains(&wish.label.id)) {
            neighbours.to_mut().add_line(Arc::clone(&awaited.line));
        }
        neighbours
    }

    fn surroundings(&self, wish: &Wish) -> Digest {
        let mut lengths_m: Vec<f64> = (self.network.neighbours().lines_in(wish.bounds()).into_iter())
            .map(|road| self.network.road(road).shape.spline.length())
            .collect();
        lengths_m.sort_by(f64::total_cmp);
        let places = self
            .network
            .neighbours()
            .plots_in(wish.bounds())
            .map(|plot| (plot.centre.element_sum() + plot.radius_m).round());
        Digester::default().add(lengths_m).add([places.sum(), f64::from(wish.is_last_resort)]).finish()
    }

    fn lay(&self, Pending { wish, old }: &Pending) -> Result<Route, Failure> {
        let (inputs, ground, surroundings) = (wish.inputs, wish.ground.serial, self.surroundings(wish));
        let is_same = |failure: &&Failure| {
            (failure.inputs, failure.ground, failure.surroundings) == (inputs, ground, surroundings)
        };
        if let Some(known) = self.memory.failures.iter().find(is_same) {
            return Err(known.clone());
        }
        let failure = |problem: RoadProblem| Failure { id: wish.label.id, inputs, ground, surroundings, problem };
        let (neighbours, mut request) = (self.neighbours_of(wish), wish.request.clone());
        let (terrain, is_last_resort) = (wish.ground.terrain(), wish.is_last_resort);
        let setting =
            Setting { terrain, neighbours: &neighbours, effort: self.effort, is_last_resort, task: self.task };
        for landing in &wish.landings {
            let at = request.stops[landing.stop].at;
            if self.lost.contains(&landing.road) {
                return Err(failure(RoadProblem::NoTrunk(landing.road)));
            }
            if let Some(trunk) = self.trunk_for(landing.road, at) {
                request.stops[landing.stop].at = self.network.landing(&setting, &request, trunk, at);
            }
        }
        // An end on another road's surface would overlap it, so it makes a junction. A link gets a stub instead.
        if matches!(wish.label.source, Source::Drawn(_)) && request.stretches.is_empty() {
            for end in [0, request.stops.len() - 1] {
                let at = &mut request.stops[end].at;
                *at = neighbours.middle_under(*at).filter(|_| neighbours.under(*at).is_none()).unwrap_or(*at);
            }
        }
        let laying = Laying { network: &self.network, setting, wish, request };
        match old {
            Some(old) => laying.again(old, &[&old.damage_m[..], &self.upset_m(wish, old)].concat()),
            None => {
                let before = self
                    .memory
                    .records
                    .iter()
                    .filter(|record| record.id == wish.label.id)
                    .flat_map(|record| &record.parts);
                let earlier =
                    before.filter_map(|part| part.measured.as_ref()).find(|measured| measured.ground == ground);
                laying.afresh(earlier.map(|measured| &*measured.road))
            }
        }
        .map_err(|error| failure(error.into()))
    }

    fn fail(&mut self, wish: Wish, failure: Failure) {
        let is_known = self.memory.failures.iter().any(|known| {
            (known.inputs, known.surroundings) == (failure.inputs, failure.surroundings)
                && known.ground == failure.ground
        });
        self.finish(&wish);
        self.refuse(wish.label, failure.problem.clone(), if is_known { Effort::Full } else { self.effort });
        self.failures.push(failure);
    }

    fn finish(&mut self, wish: &Wish) {
        self.awaited.retain(|awaited| awaited.exempt.last() != Some(&wish.label.id));
        self.task.finish_steps(1);
    }

    fn commit(&mut self, Pending { wish, old }: Pending, route: Route, effort: Effort) {
        let is_kept =
            old.as_ref().is_some_and(|old| old.parts.iter().map(Arc::as_ptr).eq(route.iter().map(Arc::as_ptr)));
        let ids = [wish.label.id, wish.label.second_id];
        let (mut members, mut flaws) = (Vec::new(), Vec::new());
        for road in &route {
            let is_audited = road.request.class.is_engineered && road.request.stretches.is_empty();
            let between_roads = if is_audited { Vec::new() } else { self.breaches(road, |_| true) };
            flaws.push([road.flaws.clone(), Flaw::gather(between_roads, road.request.class.bend_m())].concat());
            members.push(self.network.add(Arc::clone(road)));
            self.is_kept.push(is_kept);
        }
        self.settled.extend(ids.map(|id| (id, members.clone())));
        self.finish(&wish);
        let built = Built::new(&wish, ids, members, flaws, &self.network, old);
        self.outcomes.push(Outcome { label: wish.label, effort, result: Ok(built) });
    }
}

//! The order of work, which keeps old roads still and lets new ones be laid side by side.

use std::sync::Arc;

use glam::DVec2;
use rayon::prelude::*;

use super::archive::Archive;
use super::laying::Laying;
use super::memory::{Attempt, Failure, Memory};
use super::outcome::{Built, Outcome};
use super::standing::Standing;
use super::wish::{Label, Wish};
use super::worksite::Worksite;
use super::{RoadProblem, Source};
use crate::network::Parts;
use crate::road::Setting;
use crate::route::Effort;
use crate::task::{Cancelled, Task};

/// Neither may depend on the number of threads, or the result would.
const MAX_BATCH: usize = 12;
const LOOK_AHEAD: usize = 96;

pub(super) struct Builder<'a> {
    pub site: Worksite,
    pub outcomes: Vec<Outcome>,
    /// Failures to remember, including those of attempts that came to nothing.
    pub failures: Vec<Failure>,
    memory: &'a Memory,
    archive: Archive<'a>,
    effort: Effort,
    task: &'a Task,
}

/// A wish, and the road that it had.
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
    pub fn new(site: Worksite, memory: &'a Memory, effort: Effort, task: &'a Task) -> Self {
        Self { site, outcomes: Vec::new(), failures: Vec::new(), memory, archive: Archive::new(memory), effort, task }
    }

    /// Higher classes go first.
    pub fn build(&mut self, mut wishes: Vec<Wish>) -> Result<(), Cancelled> {
        self.task.expect_steps(wishes.len());
        wishes.sort_by(|a, b| {
            b.tier.rank(&a.tier).then(a.request.stretches.is_empty().cmp(&b.request.stretches.is_empty()))
        });
        wishes.iter().for_each(|wish| self.site.expect(wish));
        let with_records: Vec<_> = wishes.into_iter().map(|wish| (self.archive.take(&wish), wish)).collect();
        let restore = |(record, wish): (Option<_>, Wish)| Pending {
            old: record.and_then(|record| Standing::restore(record, &wish)),
            wish,
        };
        let mut waiting: Vec<Pending> = with_records.into_par_iter().map(restore).collect();
        let mut postponed = Vec::new();
        while let Some(first) = waiting.first() {
            let count = waiting.partition_point(|pending| pending.wish.tier.rank(&first.wish.tier).is_eq());
            postponed.extend(waiting.drain(..count));
            postponed = self.settle(postponed)?;
        }
        while !postponed.is_empty() {
            self.give_up_a_trunk(&postponed);
            postponed = self.settle(postponed)?;
        }
        Ok(())
    }

    /// What is left at the end waits for a road that no longer exists, or in a circle of roads.
    fn give_up_a_trunk(&mut self, postponed: &[Pending]) {
        let is_postponed = |road| postponed.iter().any(|pending| pending.wish.label.id == road);
        let landings = postponed.iter().flat_map(|pending| &pending.wish.landings);
        let trunks = landings.map(|landing| landing.road).filter(|&road| !self.site.is_settled(road));
        if let Some(trunk) = trunks.min_by_key(|&road| is_postponed(road)) {
            self.site.give_up(trunk, !trunk.is_derived() || is_postponed(trunk));
        }
    }

    pub fn refuse(&mut self, label: Label, problem: RoadProblem, effort: Effort) {
        label.ids().into_iter().for_each(|id| self.site.give_up(id, matches!(label.source, Source::Drawn(_))));
        self.outcomes.push(Outcome { label, effort, result: Err(problem) });
    }

    /// Returns the wishes that have to wait for a road that they end on.
    fn settle(&mut self, mut tier: Vec<Pending>) -> Result<Vec<Pending>, Cancelled> {
        loop {
            self.task.check()?;
            tier = self.keep_sound(tier);
            let batch = self.take_batch(&mut tier);
            if batch.is_empty() {
                return Ok(tier);
            }
            let results: Vec<_> = batch.par_iter().with_max_len(1).map(|pending| self.lay(pending)).collect();
            self.task.check()?;
            let (first_of_batch, mut again) = (self.site.network.roads().len(), Vec::new());
            for (pending, result) in batch.into_iter().zip(results) {
                match result {
                    Ok(parts) if self.site.clashes(&parts, first_of_batch) => again.push(pending),
                    Ok(parts) => self.commit(pending, parts, self.effort),
                    Err(failure) => self.fail(pending.wish, failure),
                }
            }
            tier.splice(..0, again);
        }
    }

    /// Commits the old roads that are still right, and returns the rest.
    fn keep_sound(&mut self, mut tier: Vec<Pending>) -> Vec<Pending> {
        while !tier.iter().all(Pending::needs_work) {
            let count = tier.len();
            for pending in std::mem::take(&mut tier) {
                match self.sound_parts(&pending) {
                    Some(parts) => self.commit(pending, parts, Effort::Full),
                    None => tier.push(pending),
                }
            }
            if tier.len() == count {
                break;
            }
        }
        tier
    }

    fn sound_parts(&self, pending: &Pending) -> Option<Parts> {
        let old = pending.old.as_ref().filter(|_| !pending.needs_work() && self.site.is_ready(&pending.wish))?;
        self.site.upset_m(&pending.wish, old).is_empty().then(|| old.parts.clone())
    }

    /// The first wishes that are too far apart to affect each other, or any that come before them.
    fn take_batch(&self, tier: &mut Vec<Pending>) -> Vec<Pending> {
        let is_work_first = tier.iter().any(|pending| pending.needs_work() && self.site.is_ready(&pending.wish));
        let (mut claimed, mut taken): (Vec<[DVec2; 2]>, usize) = (Vec::new(), 0);
        let is_chosen = |pending: &mut Pending| {
            if taken == MAX_BATCH
                || claimed.len() == LOOK_AHEAD
                || pending.needs_work() != is_work_first
                || !self.site.is_ready(&pending.wish)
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

    fn lay(&self, pending: &Pending) -> Result<Parts, Failure> {
        let wish = &pending.wish;
        let attempt =
            Attempt { inputs: wish.inputs, ground: wish.ground.serial, surroundings: self.site.surroundings(wish) };
        match self.memory.failure_of(attempt) {
            Some(known) => Err(known.clone()),
            None => self.search(pending).map_err(|problem| Failure { id: wish.label.id, attempt, problem }),
        }
    }

    fn search(&self, Pending { wish, old }: &Pending) -> Result<Parts, RoadProblem> {
        let Self { ref site, effort, task, .. } = *self;
        let (neighbours, is_last_resort) = (&site.neighbours_of(wish), wish.is_last_resort);
        let setting = Setting { terrain: wish.ground.terrain(), neighbours, effort, is_last_resort, task };
        let laying = Laying { network: &site.network, setting, wish, request: site.landed(wish, neighbours)? };
        Ok(match old {
            Some(old) => laying.again(old, &[&old.damage_m[..], &site.upset_m(wish, old)].concat()),
            None => laying.afresh(self.memory.road_on(wish.label.id, wish.ground.serial)),
        }?)
    }

    fn fail(&mut self, wish: Wish, failure: Failure) {
        let effort = if self.memory.failure_of(failure.attempt).is_some() { Effort::Full } else { self.effort };
        self.finish(&wish);
        self.refuse(wish.label, failure.problem.clone(), effort);
        self.failures.push(failure);
    }

    fn finish(&mut self, wish: &Wish) {
        self.site.stop_expecting(wish.label.id);
        self.task.finish_steps(1);
    }

    fn commit(&mut self, Pending { wish, old }: Pending, parts: Parts, effort: Effort) {
        let is_kept =
            old.as_ref().is_some_and(|old| old.parts.iter().map(Arc::as_ptr).eq(parts.iter().map(Arc::as_ptr)));
        let members = self.site.add(&wish, &parts, is_kept);
        self.finish(&wish);
        let built = Built::new(&wish, members, &self.site.network, old);
        self.outcomes.push(Outcome { label: wish.label, effort, result: Ok(built) });
    }
}

//! Weighted A* over position, heading and reachable heights, from one end of a road to the other.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::collections::hash_map::Entry;
use std::f64::consts::TAU;

use glam::{DVec2, Vec2};
use rustc_hash::FxHashMap;

use super::budget::SearchBudget;
use super::heuristic::HeuristicField;
use super::moves::Moves;
use super::rules::SearchRules;
use super::track::{Blockage, Departure, NoTrack, Track};
use super::tree::{SearchState, StateTree};
use crate::curve::plan::direction;
use crate::road::{RecentTurning, SpanKind, Stop};

/// For a metre of road in hills.
const TYPICAL_EARTHWORK_COST: f64 = 0.5;
/// In cut, near the ground, or on fill.
const LEVELS: u64 = 3;
const START_HEADINGS: u32 = 32;
/// Just enough that a diagonal step leaves its bin.
const BINS_PER_STEP: f64 = 1.4;
/// For the sharpest turn of one step. A finer search has more, though not in proportion to its states.
const HEADING_BINS_PER_TURN: f64 = 2.0;
/// The heuristic often overestimates, so a search with time in hand trusts it less than fully.
const MIN_HEURISTIC_WEIGHT: f32 = 0.7;
const CAUTIOUS_HEURISTIC_WEIGHT: f32 = 0.9;
const MAX_HEURISTIC_WEIGHT: f32 = 3.0;
/// With the queue and the bins, about 100 MB.
const MAX_STATES: usize = 1_000_000;

pub struct HybridSearch<'a> {
    rules: &'a SearchRules<'a>,
    moves: Moves<'a>,
    /// For each leg, the heuristic to its end, and the estimate for all the legs after it.
    heuristics: &'a [HeuristicField<'a>],
    later_costs: Vec<f32>,
    tree: StateTree,
    queue: BinaryHeap<Reverse<u64>>,
    /// States that are nearly alike share a bin, and only the most promising of them is grown.
    bins: FxHashMap<Bin, BinHolder>,
    /// Whether each state has lost its bin, which is quicker to ask than the bin.
    is_outdone: Vec<bool>,
    bins_per_m: f32,
    heading_bins: f32,
    /// How much more the estimate counts than the cost so far. Higher is quicker and less thorough.
    heuristic_weight: f32,
    first_estimate: f32,
    chord_m: f64,
    end: Vec2,
    longest_m: Option<f32>,
    /// The least cost of a whole road so far.
    cheapest_arrival: f32,
    /// The grown state with the lowest estimate.
    furthest: Option<u32>,
    grown: Vec<u32>,
    /// The successors of one state, kept for its allocation.
    reached: Vec<SearchState>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Bin(u64);

#[derive(Clone, Copy)]
struct BinHolder {
    id: u32,
    /// Cost plus estimate, or negative once the state has been grown.
    merit: f32,
}

impl BinHolder {
    const NONE: Self = Self { id: u32::MAX, merit: f32::INFINITY };
}

pub enum Progress {
    Searching,
    Found(Track),
    /// There is nothing left to try, or no room to.
    Exhausted,
}

impl Progress {
    pub fn track(self) -> Option<Track> {
        if let Self::Found(track) = self { Some(track) } else { None }
    }
}

impl<'a> HybridSearch<'a> {
    /// It sets out from any of `departures`, for which the first of `stops` stands.
    pub fn new(
        rules: &'a SearchRules<'a>,
        stops: &'a [Stop],
        departures: &[Departure],
        heuristics: &'a [HeuristicField<'a>],
        budget: &SearchBudget,
    ) -> Self {
        let least_length_m: f64 = stops.windows(2).map(|pair| rules.least_length_m(&pair[0], &pair[1])).sum();
        let shortest_step_m = least_length_m.min(4.0 * rules.terrain.heights().extent_m().length()) / budget.max_steps;
        let moves = Moves::new(rules, stops, shortest_step_m);
        let bins_per_turn = HEADING_BINS_PER_TURN * (2.0 + budget.fineness(moves.samples_per_state())) / 3.0;
        let leg_cost = |leg: usize| {
            heuristics[leg]
                .cost_from(
                    stops[leg].at,
                    rules.band_at(&stops[leg], leg == 0),
                    stops[leg].height_on(rules.terrain) as f32,
                )
                .unwrap_or(f32::INFINITY)
        };
        let cost_from_leg = |first: usize| (first..heuristics.len()).map(leg_cost).sum::<f32>();
        let mut search = Self {
            rules,
            heuristics,
            later_costs: (1..=heuristics.len()).map(cost_from_leg).collect(),
            tree: StateTree::new([stops[0].at, stops[stops.len() - 1].at], &rules.limits),
            queue: BinaryHeap::new(),
            bins: FxHashMap::default(),
            is_outdone: Vec::new(),
            bins_per_m: (BINS_PER_STEP / moves.step_m) as f32,
            heading_bins: (bins_per_turn * TAU / moves.sharpest_turn).round() as f32,
            heuristic_weight: budget.first_heuristic_weight,
            chord_m: stops.windows(2).map(|pair| pair[0].at.distance(pair[1].at)).sum(),
            first_estimate: cost_from_leg(0),
            end: stops[stops.len() - 1].at.as_vec2(),
            longest_m: budget.longest_m().map(|longest_m| longest_m as f32),
            cheapest_arrival: f32::INFINITY,
            furthest: None,
            grown: Vec::new(),
            reached: Vec::new(),
            moves,
        };
        for departure in departures {
            search.set_out(departure, stops[1].at);
        }
        let estimates = (0..search.tree.len() as u32).map(|id| search.tree.state(id).estimate);
        search.first_estimate = estimates.reduce(f32::min).unwrap_or(search.first_estimate);
        search
    }

    fn set_out(&mut self, Departure { stop, cost }: &Departure, towards: DVec2) {
        let direct = (towards - stop.at).normalize();
        let around = (0..START_HEADINGS)
            .map(|index| direct.rotate(direction(TAU * f64::from(index) / f64::from(START_HEADINGS))));
        for heading in stop.heading.map_or_else(|| around.collect(), |fixed| vec![fixed]) {
            let ground_m = self.rules.terrain.heights().height_at(stop.at) as f32;
            let state = SearchState {
                at: stop.at.as_vec2(),
                heading: heading.as_vec2(),
                interval: self.rules.band_at(stop, true),
                ground_m,
                level_m: stop.height_on(self.rules.terrain) as f32,
                sweep: RecentTurning::default(),
                along_m: 0.0,
                cost: *cost as f32,
                estimate: 0.0,
                leg: 0,
                span: None,
            };
            self.offer(state, None);
        }
    }

    pub fn visits(&self) -> crate::task::Visits {
        let points = (0..self.tree.len() as u32).map(|id| self.tree.state(id).at.as_dvec2()).collect();
        crate::task::Visits { is_detailed: true, spacing_m: self.bins_per_m.recip().into(), points }
    }

    pub fn rules(&self) -> &'a SearchRules<'a> {
        self.rules
    }

    pub fn tree(&self) -> &StateTree {
        &self.tree
    }

    pub fn step_m(&self) -> f64 {
        self.moves.step_m
    }

    pub fn grown(&self) -> impl ExactSizeIterator<Item = u32> {
        self.grown.iter().copied()
    }

    /// Its states that meet a state of the search from the other end head on.
    pub fn facing(&self, other: &SearchState) -> impl Iterator<Item = u32> {
        let turned =
            SearchState { heading: -other.heading, leg: self.heuristics.len() as u16 - 1 - other.leg, ..*other };
        (0..LEVELS).filter_map(move |level| Some(self.bins.get(&self.bin_at_level(&turned, level))?.id))
    }

    /// Drives from one of its states to a point and a heading, and returns the state there.
    pub fn join(&mut self, from: u32, to: DVec2, heading: DVec2) -> Option<u32> {
        let [joint, arrived] = self.moves.biarc(self.tree.state(from), to, heading)?;
        let joint = self.tree.add(joint, Some(from));
        Some(self.tree.add(arrived, Some(joint)))
    }

    /// About how many steps the road will take.
    pub fn expected_steps(&self) -> f64 {
        f64::from(self.first_estimate) / (self.rules.costs.metre + TYPICAL_EARTHWORK_COST) / self.moves.step_m
    }

    /// How much dearer than a straight and level road it is likely to be, as a share. No search can save more.
    pub fn excess(&self) -> f64 {
        f64::from(self.first_estimate) / self.chord_m - 1.0
    }

    pub fn samples_per_state(&self) -> f64 {
        self.moves.samples_per_state()
    }

    /// The point nearest the end that any road has reached, and what it ran into.
    pub fn dead_end(&self) -> Option<NoTrack> {
        let state = self.tree.state(self.furthest?);
        let vicinity = self.moves.vicinity(state);
        let mut outcomes = self.moves.arcs.iter().map(|arc| self.moves.drive(state, arc, &vicinity));
        let blockage = outcomes.find_map(Result::err).unwrap_or(Blockage::NoRoomToTurn);
        Some(NoTrack::Stuck { at: state.at.as_dvec2(), blockage })
    }

    /// Trusts the heuristic more if less than `due_share` of the way is done, and less if more is.
    pub fn keep_pace(&mut self, due_share: f32) {
        let remaining = self.furthest.map_or(self.first_estimate, |id| self.tree.state(id).estimate);
        let is_behind = remaining > (1.0 - due_share) * self.first_estimate;
        let heuristic_weight = if is_behind {
            // On hard ground, time is better spent than haste, so the weight rises slowly once it is no longer cautious.
            let growth = if self.heuristic_weight < CAUTIOUS_HEURISTIC_WEIGHT { 1.08 } else { 1.02 };
            (self.heuristic_weight * growth).min(MAX_HEURISTIC_WEIGHT)
        } else {
            (self.heuristic_weight / 1.03).max(MIN_HEURISTIC_WEIGHT)
        };
        if heuristic_weight != self.heuristic_weight {
            self.heuristic_weight = heuristic_weight;
            let ids = std::mem::take(&mut self.queue).into_vec().into_iter().map(|Reverse(entry)| entry as u32);
            self.queue = ids.filter(|&id| !self.is_outdone(id)).map(|id| self.queue_entry(id)).collect();
        }
    }

    fn is_outdone(&self, id: u32) -> bool {
        self.is_outdone.get(id as usize) == Some(&true)
    }

    fn queue_entry(&self, id: u32) -> Reverse<u64> {
        let state = self.tree.state(id);
        Reverse(u64::from((state.cost + self.heuristic_weight * state.estimate).to_bits()) << 32 | u64::from(id))
    }

    /// Grows up to `count` states.
    pub fn run(&mut self, mut count: usize) -> Progress {
        while count > 0 {
            let Some(Reverse(entry)) = self.queue.pop().filter(|_| self.tree.len() < MAX_STATES) else {
                return Progress::Exhausted;
            };
            let id = entry as u32;
            if self.is_outdone(id) {
                continue;
            }
            let state = *self.tree.state(id);
            if usize::from(state.leg) == self.heuristics.len() {
                return Progress::Found(self.tree.track_to(id, state.height_m(), &self.rules.limits));
            }
            let bin = self.bin(&state);
            let Some(holder) = self.bins.get_mut(&bin) else { continue };
            if self.tree.crowds_itself(id, &self.rules.limits) {
                // Another road may yet come here by a clear way.
                holder.merit = f32::INFINITY;
                continue;
            }
            holder.merit = -1.0;
            if self.furthest.is_none_or(|furthest| state.estimate < self.tree.state(furthest).estimate) {
                self.furthest = Some(id);
            }
            self.grown.push(id);
            self.grow(id, &state);
            count -= 1;
        }
        Progress::Searching
    }

    fn grow(&mut self, id: u32, state: &SearchState) {
        let vicinity = self.moves.vicinity(state);
        let mut reached = std::mem::take(&mut self.reached);
        let blockage =
            self.moves.drive_all(state, &vicinity, |next| self.is_promising(next), |next| reached.push(next));
        // A bridge over a road has to start climbing well before anything is in the way.
        let over_road = || self.moves.is_road_to_span_ahead(state, &vicinity).then_some(SpanKind::Bridge);
        if state.span.is_none()
            && let Some(kind) = blockage.and_then(Blockage::span).or_else(over_road)
        {
            self.moves.span(state, kind, |landing| reached.push(landing));
        }
        reached.drain(..).for_each(|next| self.offer(next, Some(id)));
        self.reached = reached;
        if self.least_cost_through(state) < self.cheapest_arrival
            && let Some((joint, arrived)) = self.moves.link(state)
        {
            let parent = joint.map_or(id, |joint| self.tree.add(joint, Some(id)));
            if parent != id && self.tree.crowds_itself(parent, &self.rules.limits) {
                return;
            }
            if usize::from(arrived.leg) < self.heuristics.len() {
                return self.offer(arrived, Some(parent));
            }
            let last = self.tree.add(SearchState { estimate: 0.0, ..arrived }, Some(parent));
            if !self.tree.crowds_itself(last, &self.rules.limits) {
                self.cheapest_arrival = self.cheapest_arrival.min(arrived.cost);
                self.queue.push(self.queue_entry(last));
            }
        }
    }

    fn least_cost_through(&self, state: &SearchState) -> f32 {
        state.cost + state.at.distance(self.end) * self.rules.terrain.least_cost_factor() as f32
    }

    #[inline]
    fn is_too_long(&self, state: &SearchState) -> bool {
        self.longest_m.is_some_and(|longest_m| state.along_m + state.at.distance(self.end) > longest_m)
    }

    /// Whether it would win its bin.
    fn is_promising(&self, state: &SearchState) -> bool {
        let is_outdone = |rival: &BinHolder| {
            let leg = usize::from(state.leg);
            let estimate = || self.heuristics[leg].cost_from(state.at.as_dvec2(), state.interval, state.level_m);
            rival.merit < state.cost
                || estimate().is_some_and(|estimate| rival.merit < state.cost + estimate + self.later_costs[leg])
        };
        !self.is_too_long(state) && !self.bins.get(&self.bin(state)).is_some_and(is_outdone)
    }

    #[inline]
    fn offer(&mut self, mut state: SearchState, parent: Option<u32>) {
        if self.is_too_long(&state) {
            return;
        }
        let (leg, bin) = (usize::from(state.leg), self.bin(&state));
        let place = self.bins.entry(bin);
        let rival = if let Entry::Occupied(held) = &place { *held.get() } else { BinHolder::NONE };
        if rival.merit < state.cost {
            return;
        }
        let Some(estimate) = self.heuristics[leg].cost_from(state.at.as_dvec2(), state.interval, state.level_m) else {
            return;
        };
        state.estimate = estimate + self.later_costs[leg];
        let holder = BinHolder { id: self.tree.len() as u32, merit: state.cost + state.estimate };
        if holder.merit >= rival.merit || holder.merit.is_nan() {
            return;
        }
        place.insert_entry(holder);
        if let Some(is_outdone) = self.is_outdone.get_mut(rival.id as usize) {
            *is_outdone = true;
        }
        self.is_outdone.resize(holder.id as usize + 1, false);
        self.tree.add(state, parent);
        self.queue.push(self.queue_entry(holder.id));
    }

    #[inline]
    fn bin(&self, state: &SearchState) -> Bin {
        let offset = (state.interval.low_m.midpoint(state.interval.high_m) - state.ground_m)
            / self.rules.limits.max_earthwork_m as f32;
        self.bin_at_level(state, u64::from(offset > -0.35) + u64::from(offset > 0.35))
    }

    #[inline]
    fn bin_at_level(&self, state: &SearchState, level: u64) -> Bin {
        let tile = (state.at * self.bins_per_m).as_uvec2();
        let heading = (turn_share(state.heading) * self.heading_bins) as u64;
        Bin(u64::from(tile.x) ^ u64::from(tile.y) << 22 ^ heading << 44 ^ level << 52 ^ u64::from(state.leg) << 54)
    }
}

/// Rises from 0 to 1 with the angle, though not evenly, and needs no arctangent.
#[inline]
fn turn_share(heading: Vec2) -> f32 {
    let across = heading.x / (heading.x.abs() + heading.y.abs());
    if heading.y >= 0.0 { (1.0 - across) / 4.0 } else { (3.0 + across) / 4.0 }
}

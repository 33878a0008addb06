//! Sets up the heuristic for each leg, and races a search from each end.

use glam::{DVec2, Vec3Swizzles};
use rayon::prelude::*;

use super::budget::SearchBudget;
use super::heuristic::HeuristicField;
use super::leg_lattice::LegLattice;
use super::meeting::add_corridors;
use super::race::{Racer, race};
use super::rules::SearchRules;
use super::search::{HybridSearch, Progress};
use super::track::{Blockage, Departure, NoTrack, Track};
use super::wavefront::Spread;
use crate::road::{CostWeights, Limits, Neighbours, OffsetBand, SpanRule, Stop};
use crate::task::{Cancelled, Task};
use crate::terrain::Terrain;

/// Searches for one road's tracks.
pub struct HybridAStar<'a> {
    pub terrain: &'a Terrain,
    pub neighbours: &'a Neighbours,
    pub limits: &'a Limits,
    pub band: Option<&'a OffsetBand>,
    pub costs: CostWeights,
    pub task: &'a Task,
}

impl HybridAStar<'_> {
    fn rules(&self, budget: &SearchBudget) -> SearchRules<'_> {
        SearchRules::new(
            self.terrain,
            self.neighbours,
            with_reserve(self.limits, budget.reserve),
            self.band,
            self.costs,
        )
    }

    /// Tracks through all the stops, each in a corridor of its own, the cheapest first.
    pub fn find(&self, stops: &[Stop], budget: SearchBudget) -> Result<Result<Vec<Track>, NoTrack>, Cancelled> {
        let (rules, task) = (self.rules(&budget), self.task);
        let budget = budget.per_leg(stops.len() - 1);
        let leg_lattices =
            stops.par_windows(2).map(|pair| LegLattice::new(&rules, [&pair[0], &pair[1]], &budget, task));
        let leg_lattices: Vec<LegLattice> = leg_lattices.collect::<Result<_, _>>()?;
        let parted = leg_lattices.iter().find_map(|leg_lattice| leg_lattice.parted).map(NoTrack::Parted);
        if let Some(parted) = parted.filter(|_| self.limits.bridge.is_none()) {
            return Ok(Err(parted));
        }

        let backwards: Vec<Stop> = stops.iter().rev().map(Stop::reversed).collect();
        let heuristics_for = |stops: &[Stop], is_backwards: bool| {
            let heuristic = |leg: usize| {
                let lattice = &leg_lattices[if is_backwards { leg_lattices.len() - 1 - leg } else { leg }].lattice;
                let at_stop = rules.band_at(&stops[leg + 1], leg + 2 == stops.len());
                HeuristicField::new(
                    &rules,
                    lattice,
                    stops[leg + 1].at,
                    at_stop,
                    Spread::Towards { far_ends: &[stops[leg].at], slack: budget.slack },
                    task,
                )
            };
            (0..leg_lattices.len()).into_par_iter().map(heuristic).collect::<Result<Vec<HeuristicField>, Cancelled>>()
        };
        let (forward_heuristics, backward_heuristics) =
            rayon::join(|| heuristics_for(stops, false), || heuristics_for(&backwards, true));
        let (forward_heuristics, backward_heuristics) = (forward_heuristics?, backward_heuristics?);

        let mut runs = [(stops, &forward_heuristics), (&backwards, &backward_heuristics)].map(|(stops, heuristics)| {
            Racer::new(HybridSearch::new(
                &rules,
                stops,
                &[Departure { stop: stops[0], cost: 0.0 }],
                heuristics,
                &budget,
            ))
        });
        let have_met = |[forward, backward]: &mut [Racer; 2]| {
            let mut tracks = Vec::new();
            add_corridors(&mut tracks, &mut forward.search, &backward.search, 1);
            !tracks.is_empty()
        };
        race(&mut runs, &budget, have_met, task)?;

        // The end that ran out of options first is the one that is hemmed in.
        let dead_end = runs.iter().min_by_key(|run| run.search.grown().len()).and_then(|run| run.search.dead_end());
        let [mut forward, backward] = runs;
        let found = [forward.progress.track(), backward.progress.track().map(Track::reversed)];
        let mut tracks: Vec<Track> = found.into_iter().flatten().collect();
        add_corridors(&mut tracks, &mut forward.search, &backward.search, budget.corridors);
        Ok(if tracks.is_empty() {
            Err(dead_end.or(parted).unwrap_or(NoTrack::Stuck { at: stops[0].at, blockage: Blockage::Obstacle }))
        } else {
            Ok(tracks)
        })
    }

    /// The departure from which `goal` is cheapest to reach. One search sets out from all of them at once.
    pub fn choose(
        &self,
        departures: &[Departure],
        goal: &Stop,
        budget: SearchBudget,
    ) -> Result<Option<Stop>, Cancelled> {
        let rules = self.rules(&budget);
        let least_cost = |from: &Departure| from.cost + rules.costs.metre * rules.least_length_m(&from.stop, goal);
        let Some(likeliest) = departures.iter().min_by(|a, b| least_cost(a).total_cmp(&least_cost(b))) else {
            return Ok(None);
        };
        let stops = [likeliest.stop, *goal];
        let leg_lattice = LegLattice::new(&rules, [&stops[0], goal], &budget, self.task)?;
        let far_ends: Vec<DVec2> = departures.iter().map(|departure| departure.stop.at).collect();
        let heuristics = [HeuristicField::new(
            &rules,
            &leg_lattice.lattice,
            goal.at,
            rules.band_at(goal, true),
            Spread::Towards { far_ends: &far_ends, slack: budget.slack },
            self.task,
        )?];
        let mut runs = [Racer::new(HybridSearch::new(&rules, &stops, departures, &heuristics, &budget))];
        race(&mut runs, &budget, |_| false, self.task)?;
        let Progress::Found(track) = &runs[0].progress else { return Ok(None) };
        let is_its_start = |stop: &Stop| {
            stop.at.as_vec2() == track.points[0].position.xy().as_vec2()
                && stop.heading.is_none_or(|heading| heading.as_vec2() == track.first_heading)
        };
        Ok(departures.iter().map(|departure| departure.stop).find(is_its_start))
    }
}

fn with_reserve(limits: &Limits, reserve: f64) -> Limits {
    let shortened = |rule: SpanRule| SpanRule { longest_m: rule.longest_m * (1.0 - 0.035 * reserve), ..rule };
    Limits {
        max_grade: limits.max_grade * (1.0 - 0.035 * reserve),
        min_radius_m: limits.min_radius_m * (1.0 + 0.08 * reserve),
        max_earthwork_m: limits.max_earthwork_m * (1.0 - 0.12 * reserve),
        bridge: limits.bridge.map(shortened),
        tunnel: limits.tunnel.map(shortened),
        ..*limits
    }
}

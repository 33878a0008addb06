//! Searches ever harder, until a track can be smoothed into a road that passes the audit.

use glam::DVec2;
use rayon::prelude::*;

use super::problem::AlignmentProblem;
use super::smoothing::RoughRoad;
use crate::align::error::RoadError;
use crate::road::Alignment;
use crate::route::{Blockage, NoTrack, SearchBudget, Track};
use crate::task::Task;

/// A rough price within this many times the best may yet turn out lower.
const CLOSE_CALL: f64 = 1.015;

struct Rival<'a> {
    /// With a stop at each of its crossings.
    problem: AlignmentProblem<'a>,
    rough: RoughRoad,
    price: f64,
}

impl AlignmentProblem<'_> {
    /// The first road that passes the audit, from searches with each budget in turn. `on_setback` hears why
    /// the first found no track.
    pub fn search_in_turn(
        &self,
        budgets: &[SearchBudget],
        task: &Task,
        on_setback: impl Fn(NoTrack),
    ) -> Result<Result<Alignment, NoTrack>, RoadError> {
        let (mut first_failure, mut was_any_found) = (None, false);
        let mut smoothed_costs: Vec<f32> = Vec::new();
        for (index, &budget) in budgets.iter().enumerate() {
            // Further searches wouldn't help with a tangent, which they know nothing of.
            let is_down_to_tangents =
                was_any_found && index > 1 && self.stops.iter().any(|stop| stop.tangent_m.is_some());
            if is_down_to_tangents || (budget.is_cautious() && !was_any_found) {
                continue;
            }
            match self.planner(task).find(&self.stops, budget)? {
                Err(parted @ NoTrack::Parted(_)) if self.limits.bridge.is_none() => return Ok(Err(parted)),
                Err(failure) if index == 0 => on_setback(*first_failure.insert(failure)),
                Err(_) => {}
                Ok(mut tracks) => {
                    was_any_found = true;
                    // Searches often agree, and a track would fail to be smoothed again.
                    tracks.retain(|track| !smoothed_costs.contains(&track.cost));
                    smoothed_costs.extend(tracks.iter().map(|track| track.cost));
                    match self.cheapest(&tracks, task)? {
                        Ok(alignment) => return Ok(Ok(alignment)),
                        Err(at) => {
                            first_failure = first_failure.or(Some(NoTrack::Stuck { at, blockage: Blockage::Smoothing }))
                        }
                    }
                }
            }
        }
        Ok(Err(first_failure.unwrap_or(NoTrack::Stuck { at: self.stops[0].at, blockage: Blockage::Smoothing })))
    }

    /// Roughs out each track, and finishes the most promising. On failure, gives where the first one failed.
    fn cheapest(&self, tracks: &[Track], task: &Task) -> Result<Result<Alignment, DVec2>, RoadError> {
        let rival = |track: &Track| {
            let (problem, track) = self.joined(track);
            let rough = problem.rough_out(&track, task)?;
            Ok(Rival { price: if tracks.len() > 1 { problem.rough_price(&rough) } else { 0.0 }, problem, rough })
        };
        let mut rivals: Vec<Rival> = tracks.par_iter().map(rival).collect::<Result<_, RoadError>>()?;
        rivals.sort_by(|a, b| a.price.total_cmp(&b.price));
        let mut failure = None;
        while let Some(best) = rivals.first() {
            let is_close = |next: &Rival| failure.is_some() || next.price < CLOSE_CALL * best.price;
            let finalists: Vec<Rival> = rivals.drain(..1 + usize::from(rivals.get(1).is_some_and(is_close))).collect();
            let outcomes = finalists.into_par_iter().map(|Rival { problem, mut rough, .. }| {
                problem.polish(&mut rough, task)?;
                problem.finish(rough, task)
            });
            let outcomes: Vec<_> = outcomes.collect::<Result<_, RoadError>>()?;
            failure = failure.or(outcomes.iter().find_map(|outcome| Some(outcome.as_ref().err()?.at)));
            let price = |alignment: &Alignment| self.price_of(alignment).total();
            if let Some(best) = outcomes.into_iter().flatten().min_by(|a, b| price(a).total_cmp(&price(b))) {
                return Ok(Ok(best));
            }
        }
        Ok(Err(failure.unwrap_or(self.stops[0].at)))
    }

    /// For a track that an earlier road gave, so that a failure leaves a search to fall back on.
    pub fn road_along(&self, track: &Track, task: &Task) -> Result<Option<Alignment>, RoadError> {
        let (joined, track) = self.joined(track);
        let mut rough = joined.rough_out(&track, task)?;
        joined.polish(&mut rough, task)?;
        Ok(if joined.is_overstrained(&rough) { None } else { joined.finish(rough, task)?.ok() })
    }
}

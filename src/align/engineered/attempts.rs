//! Searches ever harder, until a track can be smoothed into a road that passes the audit.

use glam::DVec2;
use rayon::prelude::*;

use super::problem::AlignmentProblem;
use crate::align::error::RoadError;
use crate::road::{Alignment, ViolationPoint};
use crate::route::{Blockage, NoTrack, SearchBudget, Track};
use crate::task::Task;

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
                Ok(tracks) => {
                    was_any_found = true;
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

    /// Smooths each track, and keeps the road with the lowest price. On failure, gives where the first one failed.
    fn cheapest(&self, tracks: &[Track], task: &Task) -> Result<Result<Alignment, DVec2>, RoadError> {
        let finish = |track: &Track| {
            Ok(self.road_along(track, task)?.map(|alignment| (self.price_of(&alignment).total(), alignment)))
        };
        let outcomes: Vec<_> = tracks.par_iter().map(finish).collect::<Result<_, RoadError>>()?;
        let failure = outcomes.iter().find_map(|outcome| Some(outcome.as_ref().err()?.at));
        let best = outcomes.into_iter().flatten().min_by(|a, b| a.0.total_cmp(&b.0));
        Ok(best.map(|(_, alignment)| alignment).ok_or(failure.unwrap_or(self.stops[0].at)))
    }

    pub fn road_along(&self, track: &Track, task: &Task) -> Result<Result<Alignment, ViolationPoint>, RoadError> {
        let (joined, track) = self.joined(track);
        joined.finish(&track, task)
    }
}

//! Searches ever harder, until a track can be smoothed into a road that passes the audit.

use super::problem::AlignmentProblem;
use crate::align::error::RoadError;
use crate::road::Alignment;
use crate::route::{Blockage, NoTrack, SearchBudget};
use crate::task::Task;

impl AlignmentProblem<'_> {
    /// The first road that passes the audit, from searches with each budget in turn.
    pub fn search_in_turn(
        &self,
        budgets: &[SearchBudget],
        task: &Task,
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
                Err(failure) => drop(first_failure.get_or_insert(failure)),
                Ok(tracks) => {
                    was_any_found = true;
                    // Only the first search gets a second chance, which bounds the time spent on a hopeless road.
                    for track in tracks.iter().take(if index == 0 && budgets.len() > 1 { 2 } else { 1 }) {
                        let (joined, track) = self.joined(track);
                        match joined.finish(&track, task)? {
                            Ok(alignment) => return Ok(Ok(alignment)),
                            Err(violation) => drop(
                                first_failure
                                    .get_or_insert(NoTrack::Stuck { at: violation.at, blockage: Blockage::Smoothing }),
                            ),
                        }
                    }
                }
            }
        }
        Ok(Err(first_failure.unwrap_or(NoTrack::Stuck { at: self.stops[0].at, blockage: Blockage::Smoothing })))
    }
}

//! Lays a road with hard limits, or says why it cannot be laid.

use super::problem::AlignmentProblem;
use super::remedies::find_remedies;
use crate::align::context::RouteContext;
use crate::align::error::{NoRoute, RoadError, WaypointRole};
use crate::road::{LaidRoad, Limits, RoadRequest, Stop};
use crate::route::{Departure, Effort, SearchBudget};

pub fn lay_engineered(context: &RouteContext, request: &RoadRequest, limits: Limits) -> Result<LaidRoad, RoadError> {
    let RouteContext { terrain, effort, task, .. } = *context;
    let problem = AlignmentProblem::new(context, request, limits)?;
    let alignment = if effort == Effort::Full {
        let budgets = [SearchBudget::THOROUGH, SearchBudget::QUICK, SearchBudget::WIDE, SearchBudget::CAUTIOUS];
        let mut outcome = problem.search_in_turn(&budgets[..if context.is_last_resort { 4 } else { 2 }], task)?;
        if let Some(level) = problem.crossing_level().filter(|_| outcome.is_err()) {
            outcome = level.search_in_turn(&budgets[..2], task)?.or(outcome);
        }
        match outcome {
            Ok(alignment) => alignment,
            Err(blocked) => {
                let remedies =
                    if context.is_last_resort { find_remedies(context, request, blocked)? } else { Vec::new() };
                return Err(RoadError::NoRoute(Box::new(NoRoute::new(
                    terrain,
                    &problem.stops,
                    limits,
                    blocked,
                    remedies,
                ))));
            }
        }
    } else {
        let tracks =
            problem.planner(task).find(&problem.stops, SearchBudget::QUICK)?.map_err(|_| RoadError::NoDraft)?;
        let (joined, track) = problem.joined(&tracks[0]);
        joined.sketch(&track, task)?
    };
    Ok(LaidRoad::measured(terrain, request, alignment, effort.sampling()))
}

/// The departure from which a road of this request best reaches `goal`, if any can.
pub fn choose_departure(
    context: &RouteContext,
    request: &RoadRequest,
    limits: Limits,
    departures: &[Departure],
    goal: &Stop,
) -> Result<Option<Stop>, RoadError> {
    let problem = AlignmentProblem::new(context, &request.through(Vec::new()), limits)?;
    let goal = problem.settle_stop(goal, WaypointRole::End)?;
    let budget = if context.effort == Effort::Full { SearchBudget::BRANCHING } else { SearchBudget::QUICK };
    Ok(problem.planner(context.task).choose(departures, &goal, budget)?)
}

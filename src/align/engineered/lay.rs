//! Lays a road with hard limits, or says why it cannot be laid.

use super::problem::AlignmentProblem;
use super::remedies::find_remedies;
use crate::align::context::RouteContext;
use crate::align::drawn::straight_through;
use crate::align::error::{NoRoute, RoadError, WaypointRole};
use crate::align::start::Start;
use crate::road::{Alignment, LaidRoad, Limits, RoadRequest, Stop};
use crate::route::{Departure, Effort, SearchBudget};
use crate::task::Task;

/// A road that can't keep to its sketch gets this much more room before it may go anywhere.
const SKETCH_WIDENINGS: [f64; 4] = [1.0, 1.6, 2.5, 5.0];

/// Of a road's price.
const DEAR_SPANS_SHARE: f64 = 0.6;

pub fn lay_engineered(
    context: &RouteContext,
    request: &RoadRequest,
    limits: Limits,
    start: Start,
) -> Result<LaidRoad, RoadError> {
    let RouteContext { terrain, effort, task, .. } = *context;
    let problem = AlignmentProblem::new(context, request, limits)?;
    let alignment = match start {
        Start::Previous(previous) => {
            // A sketch guided the search that found the previous road, which may have had to leave it.
            let problem = problem.unsketched().unwrap_or(problem);
            let track = problem.track_from(previous).ok_or(RoadError::NoShortcut)?;
            problem.road_along(&track, task)?.ok_or(RoadError::NoShortcut)?
        }
        Start::Search { .. } if effort == Effort::Full => search(context, request, problem)?,
        Start::Search { .. } => {
            let tracks =
                problem.planner(task).find(&problem.stops, SearchBudget::QUICK)?.map_err(|_| RoadError::NoShortcut)?;
            let (joined, track) = problem.joined(&tracks[0]);
            joined.sketch(&track, task)?
        }
    };
    Ok(LaidRoad::measured(terrain, request, alignment, effort.sampling()))
}

fn search(
    context: &RouteContext,
    request: &RoadRequest,
    mut problem: AlignmentProblem,
) -> Result<Alignment, RoadError> {
    let RouteContext { terrain, is_last_resort, longest_m, task, .. } = *context;
    let budgets = [SearchBudget::THOROUGH, SearchBudget::QUICK, SearchBudget::WIDE, SearchBudget::CAUTIOUS]
        .map(|budget| budget.for_need(context.need()));
    if longest_m.is_some() {
        return problem.search_in_turn(&budgets[..1], task, |_| ())?.map_err(|_| RoadError::NoShortcut);
    }
    if let Some(unsketched) = problem.unsketched() {
        if let Some(alignment) = near_sketch(&problem, &budgets[..2], task)? {
            return Ok(alignment);
        }
        problem = unsketched;
    }
    let no_route = |blocked, remedies| {
        NoRoute::new(
            terrain,
            &problem.stops,
            problem.limits,
            request.class.max_offset.map(f64::from),
            blocked,
            remedies,
        )
    };
    let report_setback = |blocked| {
        if is_last_resort {
            task.report_setback(no_route(blocked, Vec::new()).cause());
        }
    };
    let mut outcome = problem.search_in_turn(&budgets[..if is_last_resort { 4 } else { 2 }], task, report_setback)?;
    if outcome.is_err()
        && let Some(straight) = straight_through(context, request)?
    {
        return Ok(straight);
    }
    // The way round what a dear span crosses may lie beyond the ground that was searched.
    if let Ok(found) = &outcome
        && let price = problem.price_of(found)
        && price.spans > DEAR_SPANS_SHARE * price.total()
        && let Ok(round) = problem.search_in_turn(&[SearchBudget::WIDE], task, |_| ())?
        && problem.price_of(&round).total() < price.total()
    {
        outcome = Ok(round);
    }
    if outcome.is_err()
        && let Some(level) = problem.crossing_level()
    {
        outcome = level.search_in_turn(&budgets[..if is_last_resort { 2 } else { 1 }], task, |_| ())?.or(outcome);
    }
    outcome.or_else(|blocked| {
        let remedies = if is_last_resort { find_remedies(context, request, blocked)? } else { Vec::new() };
        Err(RoadError::NoRoute(Box::new(no_route(blocked, remedies))))
    })
}

/// In the narrowest band that holds a road with no curl, or else the cheapest in any.
fn near_sketch(
    problem: &AlignmentProblem,
    budgets: &[SearchBudget],
    task: &Task,
) -> Result<Option<Alignment>, RoadError> {
    let mut curled = Vec::new();
    for times in SKETCH_WIDENINGS {
        let Ok(alignment) = problem.with_wider_sketch(times).search_in_turn(budgets, task, |_| ())? else { continue };
        let price = problem.price_of(&alignment);
        // A curl within the sketch itself may be what was drawn.
        if times == 1.0 || !problem.costs.is_curled(&price) {
            return Ok(Some(alignment));
        }
        curled.push((price.total(), alignment));
    }
    Ok(curled.into_iter().min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, alignment)| alignment))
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
    Ok(problem.planner(context.task).choose(departures, &goal, budget.for_need(context.need()))?)
}

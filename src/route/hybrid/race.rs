//! Paces the searches from a road's two ends, and decides when they stop.

use rayon::prelude::*;

use super::budget::SearchBudget;
use super::search::{HybridSearch, Progress};
use crate::task::{Cancelled, Task};

/// The pace is checked this many times on the way.
const ROUNDS: f64 = 24.0;
/// Where states are dearer than this, fewer are allowed, so that a hopeless search takes about as long on any map.
const USUAL_SAMPLES_PER_STATE: f64 = 70.0;
/// The first turn of each search. Turns double up to a round, so that an easy road is not kept waiting for one.
const FIRST_TURN_STATES: usize = 64;
/// Times the planned states, and again each time that the searches have yet to meet.
const OVERDUE: f64 = 1.5;

pub struct Racer<'a> {
    pub search: HybridSearch<'a>,
    pub progress: Progress,
}

impl<'a> Racer<'a> {
    pub fn new(search: HybridSearch<'a>) -> Self {
        Self { search, progress: Progress::Searching }
    }
}

/// Runs the searches in equal turns, so that when to stop never depends on which thread is faster.
/// Searches that are overdue stop once they `have_met`.
pub fn race<const N: usize>(
    runs: &mut [Racer; N],
    budget: &SearchBudget,
    have_met: impl Fn(&mut [Racer; N]) -> bool,
    task: &Task,
) -> Result<(), Cancelled> {
    let first = &runs[0].search;
    let max_states = budget.max_states as f64 * (USUAL_SAMPLES_PER_STATE / first.samples_per_state()).min(1.0);
    let wanted =
        budget.planned_states(first.expected_steps(), first.excess()) * budget.fineness(first.samples_per_state());
    let max_states = max_states.min(budget.patience(wanted, &first.rules().limits));
    let planned = wanted.min(0.6 * max_states);
    let per_round = (planned / ROUNDS).ceil() as usize;
    let (mut grown, mut allowed) = (0, max_states as usize);
    let mut overdue = OVERDUE * planned;
    while grown < allowed {
        task.check()?;
        let turn = grown.max(FIRST_TURN_STATES).min(per_round - grown % per_round);
        grown += turn;
        runs.par_iter_mut().filter(|run| matches!(run.progress, Progress::Searching)).for_each(|run| {
            run.progress = run.search.run(turn);
            if grown % per_round == 0 {
                run.search.keep_pace(((grown / per_round) as f64 / ROUNDS) as f32);
            }
        });
        if grown as f64 >= overdue {
            if have_met(runs) {
                break;
            }
            overdue *= OVERDUE;
        }
        allowed = allowed.min(match [&runs[0].progress, &runs[runs.len() - 1].progress] {
            [Progress::Searching, Progress::Searching] => allowed,
            // The other gets a little longer to do better…
            [Progress::Found(_), Progress::Searching] | [Progress::Searching, Progress::Found(_)] => {
                (grown + grown / 4).max(4 * FIRST_TURN_STATES)
            }
            // …or to find what the first could not, which is seldom.
            [Progress::Searching, _] | [_, Progress::Searching] => grown + budget.states_after_dead_end,
            _ => 0,
        });
    }
    runs.iter().for_each(|run| task.record(|| run.search.visits()));
    Ok(())
}

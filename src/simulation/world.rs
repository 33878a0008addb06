//! A solution as drivers see it.

use crate::solve::Solution;
use crate::traffic::Roads;

pub struct Simulation<'a> {
    pub(super) solution: &'a Solution,
    pub(super) roads: Roads,
}

impl<'a> Simulation<'a> {
    pub fn new(solution: &'a Solution) -> Self {
        Self { solution, roads: Roads::of(&solution.network) }
    }
}

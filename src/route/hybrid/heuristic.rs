//! An estimate of the cost from anywhere to one stop.

use glam::DVec2;

use super::interval::HeightInterval;
use super::lattice::Lattice;
use super::rules::SearchRules;
use super::wavefront::{NodeLabel, Spread, Wavefront};
use crate::task::{Cancelled, Task};

/// Times plain length, for a partial road that is above or below the heights from which the stop can be reached.
const OFF_LEVEL_LENGTH_COST: f64 = 1.5;

pub struct HeuristicField<'a> {
    lattice: &'a Lattice,
    labels: Vec<NodeLabel>,
    /// The cost of making up a metre of height.
    per_lacking_m: f32,
    per_climbed_m: f32,
}

impl<'a> HeuristicField<'a> {
    pub fn new(
        rules: &SearchRules,
        lattice: &'a Lattice,
        stop: DVec2,
        at_stop: HeightInterval,
        spread: Spread,
        task: &Task,
    ) -> Result<Self, Cancelled> {
        Ok(Self {
            lattice,
            labels: Wavefront::new(rules, lattice, stop, at_stop, spread).run(task)?,
            per_lacking_m: (OFF_LEVEL_LENGTH_COST / rules.limits.max_grade) as f32,
            per_climbed_m: rules.marginal_climb_cost(),
        })
    }

    /// For each node of the lattice.
    pub fn costs(&self) -> impl Iterator<Item = f32> {
        self.labels.iter().map(|label| label.cost)
    }

    /// For a road at `point` that can have the heights in `interval`. `None` where the heuristic has not been.
    #[inline]
    pub fn cost_from(&self, point: DVec2, interval: HeightInterval, level_m: f32) -> Option<f32> {
        let mut own_level_m = 0.0;
        let (mut cost, mut low_m, mut high_m, mut total) = (0.0, 0.0, 0.0, 0.0);
        for (index, weight) in self.lattice.corners(point)? {
            let label = &self.labels[index];
            if label.cost.is_finite() {
                let weight = weight + 1e-4;
                cost += weight * label.cost;
                low_m += weight * label.interval.low_m;
                high_m += weight * label.interval.high_m;
                own_level_m += weight * label.level_m;
                total += weight;
            }
        }
        (total > 0.0).then(|| {
            cost / total
                + self.per_climbed_m * (own_level_m / total - level_m).abs()
                + self.per_lacking_m * interval.gap_m(HeightInterval { low_m: low_m / total, high_m: high_m / total })
        })
    }
}

//! Takes a path off the grid: each vertex gets a row of sideways offsets, and dynamic programming picks the
//! cheapest chain through the rows.

use glam::DVec2;
use rayon::prelude::*;

use super::Lambda;
use super::chains::{CHOICES, Chains, Handle};
use crate::curve::polyline::Polyline;
use crate::terrain::Terrain;

/// A plan path with its cost as seen from its own vertices.
#[derive(Clone, Debug)]
pub struct Relaxed {
    pub path: Vec<DVec2>,
    pub cost: f64,
}

#[derive(Clone, Copy)]
pub struct Relaxer<'a> {
    pub terrain: &'a Terrain,
    pub lambda: Lambda,
}

impl Relaxer<'_> {
    /// Spaces vertices evenly, but keeps the old ones wherever a new chord would cut into an obstacle or a cliff.
    pub fn resample(&self, path: &[DVec2], spacing_m: f64) -> Vec<DVec2> {
        let line = Polyline::new(path);
        let steps = (line.length_m() / spacing_m).ceil().max(2.0) as usize;
        let mut walk = line.walk_from(0.0);
        let mut resampled = Vec::with_capacity(steps + 1);
        let mut from = path[0];
        resampled.push(from);
        for step in 1..=steps {
            let first_skipped = walk.next_vertex();
            let to = walk.advance_to(line.length_m() * (step as f64 / steps as f64));
            let skipped = &path[first_skipped..walk.next_vertex()];
            if !skipped.is_empty() && self.terrain.is_rough_near(from.min(to), from.max(to)) {
                let old_cost = self.lambda.tolled_cost(self.terrain, &[&[from], skipped, &[to]].concat());
                if self.lambda.open_line_cost(self.terrain, from, to) > 1.2 * old_cost {
                    resampled.extend(skipped);
                }
            }
            resampled.push(to);
            from = to;
        }
        resampled.dedup();
        resampled
    }

    /// Moves every vertex but the ends by up to three times `offset_step_m`, and returns the new cost.
    pub fn relax(&self, path: &mut [DVec2], offset_step_m: f64) -> f64 {
        let last = path.len() - 1;
        let handle = |index: usize| {
            let along = path[(index + 2).min(last)] - path[index.saturating_sub(2)];
            let step_m = if index == 0 || index == last { 0.0 } else { offset_step_m };
            Handle { vertex: path[index], sideways: along.normalize_or_zero().perp() * step_m }
        };
        // Chains grow from both ends at once, and meet at the middle vertex.
        let middle = last / 2;
        let (first, second) = rayon::join(
            || Chains::through(self, (0..=middle).map(handle).collect(), offset_step_m),
            || Chains::through(self, (middle..=last).rev().map(handle).collect(), offset_step_m),
        );
        let cost_of = |choice: usize| first.cost_to(choice) + second.cost_to(choice);
        let choice = (0..CHOICES).min_by(|&a, &b| cost_of(a).total_cmp(&cost_of(b))).unwrap_or(0);
        path[..=middle].iter_mut().rev().zip(first.back_from(choice)).for_each(|(vertex, moved)| *vertex = moved);
        path[middle..].iter_mut().zip(second.back_from(choice)).for_each(|(vertex, moved)| *vertex = moved);
        cost_of(choice)
    }

    /// Of each step, measuring every cell.
    pub fn step_costs(&self, path: &[DVec2]) -> Vec<f64> {
        path.par_windows(2).with_min_len(256).map(|pair| self.lambda.tolled_cost(self.terrain, pair)).collect()
    }

    /// Replaces runs of vertices with straight lines wherever that costs no more, measuring every cell.
    /// Offsets come in steps, so relaxing alone leaves a faint wobble on even ground.
    pub fn straighten(&self, path: &[DVec2]) -> Relaxed {
        let mut costs = vec![0.0];
        self.step_costs(path).into_iter().for_each(|cost| costs.push(costs[costs.len() - 1] + cost));
        let last = path.len() - 1;
        let mut straight = Relaxed { path: vec![path[0]], cost: 0.0 };
        let mut from = 0;
        while from < last {
            let (mut to, mut cost) = (from + 1, costs[from + 1] - costs[from]);
            // Gallop to the first line that fails, then close in on it.
            let (mut leap, mut is_galloping) = (1, true);
            while leap > 0 && to < last {
                let further = (to + leap).min(last);
                let line_cost = self.lambda.open_line_cost(self.terrain, path[from], path[further]);
                if line_cost <= (costs[further] - costs[from]) * (1.0 + 1e-7) {
                    (to, cost) = (further, line_cost);
                } else {
                    is_galloping = false;
                }
                leap = if is_galloping { leap * 2 } else { leap / 2 };
            }
            straight.path.push(path[to]);
            straight.cost += cost;
            from = to;
        }
        straight
    }
}

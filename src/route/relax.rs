//! Takes a path off the grid: each vertex gets a row of sideways offsets, and dynamic programming picks the
//! cheapest chain through the rows.

use glam::DVec2;
use rayon::prelude::*;

use super::chains::{MovableVertex, OffsetChain};
use super::relaxer::Relaxer;
use crate::curve::polyline::Polyline;

/// Offsets start at this share of the spacing, and shrink by it, so that each row covers the last one's step.
const OFFSET_RATIO: f64 = 1.0 / 3.0;
/// The ground under this many vertices stays in the cache from pass to pass.
const PIECE_VERTICES: usize = 128;
/// Where two pieces meet, this many vertices on each side are settled again.
const SEAM_VERTICES: usize = 8;
const STEPS_PER_JOB: usize = 256;

/// How finely a path is relaxed.
#[derive(Clone, Copy)]
pub struct Fineness {
    pub spacing_m: f64,
    pub wide_passes: usize,
    pub narrow_passes: usize,
}

/// A plan path with its cost as seen from its own vertices.
#[derive(Clone, Debug)]
pub struct Relaxed {
    pub path: Vec<DVec2>,
    pub cost: f64,
}

impl Relaxer<'_> {
    /// Wide passes let the path move; narrow ones then make it exact.
    pub fn settle(&self, path: &[DVec2], Fineness { spacing_m, wide_passes, narrow_passes }: Fineness) -> Vec<DVec2> {
        let (mut path, mut offset_step_m) = (path.to_vec(), spacing_m * OFFSET_RATIO);
        for _ in 0..wide_passes {
            path = self.resample(&path, spacing_m);
            self.relax(&mut path, offset_step_m);
        }
        for _ in 0..narrow_passes {
            offset_step_m *= OFFSET_RATIO;
            self.relax(&mut path, offset_step_m);
        }
        path
    }

    /// The same for a path whose broad shape is settled already, so that pieces of it can be taken one by one.
    pub fn refine(&self, path: &[DVec2], fineness: Fineness) -> Vec<DVec2> {
        let (steps, count) = (path.len() - 1, (2 * path.len() / PIECE_VERTICES).max(1));
        let piece = |index: usize| self.settle(&path[steps * index / count..=steps * (index + 1) / count], fineness);
        let pieces: Vec<Vec<DVec2>> = (0..count).into_par_iter().map(piece).collect();
        let reach = |piece: &[DVec2]| SEAM_VERTICES.min((piece.len() - 1) / 2);
        let seam = |pair: &[Vec<DVec2>]| {
            let before = &pair[0][pair[0].len() - 1 - reach(&pair[0])..];
            self.settle(&[before, &pair[1][1..=reach(&pair[1])]].concat(), fineness)
        };
        let seams: Vec<Vec<DVec2>> = pieces.par_windows(2).map(seam).collect();
        let mut refined = vec![path[0]];
        for (index, piece) in pieces.iter().enumerate() {
            let first = if index > 0 { reach(piece) + 1 } else { 1 };
            match seams.get(index) {
                Some(seam) => refined.extend(piece[first..piece.len() - reach(piece)].iter().chain(&seam[1..])),
                None => refined.extend(&piece[first..]),
            }
        }
        refined
    }

    /// Spaces vertices evenly, but keeps the old ones wherever a new chord would cut into an obstacle or a cliff.
    fn resample(&self, path: &[DVec2], spacing_m: f64) -> Vec<DVec2> {
        let line = Polyline::new(path);
        let steps = (line.length_m() / spacing_m).ceil().max(2.0) as usize;
        let is_any_rough = self.is_rough_within(path.iter().copied(), 0.0);
        let mut walk = line.walk_from(0.0);
        let mut resampled = Vec::with_capacity(steps + 1);
        let mut from = path[0];
        resampled.push(from);
        for step in 1..=steps {
            let first_skipped = walk.next_vertex();
            let to = walk.advance_to(line.length_m() * (step as f64 / steps as f64));
            let skipped = &path[first_skipped..walk.next_vertex()];
            if is_any_rough && !skipped.is_empty() && self.terrain.is_rough_near(from.min(to), from.max(to)) {
                let old_cost = self.lambda.zoned_cost(self.terrain, &[&[from], skipped, &[to]].concat());
                if self.lambda.open_line_cost(self.terrain, from, to) > 1.2 * old_cost {
                    resampled.extend(skipped);
                }
            }
            resampled.push(to);
            from = to;
        }
        resampled.dedup();
        // A piece that ends where it starts still needs both its ends.
        resampled.resize(resampled.len().max(3), path[path.len() - 1]);
        resampled
    }

    /// Moves every vertex but the ends by up to three times `offset_step_m`.
    fn relax(&self, path: &mut [DVec2], offset_step_m: f64) {
        let last = path.len() - 1;
        let handle = |index: usize| {
            let along = path[(index + 2).min(last)] - path[index.saturating_sub(2)];
            let step_m = if index == 0 || index == last { 0.0 } else { offset_step_m };
            MovableVertex { vertex: path[index], sideways: along.as_vec2().normalize_or_zero().perp() * step_m as f32 }
        };
        let chain = OffsetChain::cheapest(self, (0..path.len()).map(handle).collect(), offset_step_m);
        path.iter_mut().rev().zip(chain.backwards()).for_each(|(vertex, moved)| *vertex = moved);
    }

    /// Of each step, measuring every cell.
    pub fn step_costs(&self, path: &[DVec2]) -> Vec<f64> {
        path.par_windows(2).with_min_len(STEPS_PER_JOB).map(|pair| self.lambda.zoned_cost(self.terrain, pair)).collect()
    }

    /// Replaces runs of vertices with straight lines wherever that costs no more, measuring every cell.
    /// Offsets come in steps, so relaxing alone leaves a faint wobble on even ground.
    pub fn straighten(&self, path: &[DVec2]) -> Relaxed {
        let mut costs = vec![0.0];
        self.step_costs(path).into_iter().for_each(|cost| costs.push(costs[costs.len() - 1] + cost));
        let last = path.len() - 1;
        // Most ground allows no line at all, so the first try from every vertex is made beforehand, side by side.
        let first_tries: Vec<f64> = (path.par_windows(3).with_min_len(STEPS_PER_JOB))
            .map(|three| self.lambda.open_line_cost(self.terrain, three[0], three[2]))
            .collect();
        let mut straight = Relaxed { path: vec![path[0]], cost: 0.0 };
        let mut from = 0;
        while from < last {
            let (mut to, mut cost) = (from + 1, costs[from + 1] - costs[from]);
            // Gallop to the first line that fails, then close in on it.
            let (mut leap, mut is_galloping) = (1, true);
            while leap > 0 && to < last {
                let further = (to + leap).min(last);
                let line_cost = match further - from {
                    2 => first_tries[from],
                    _ => self.lambda.open_line_cost(self.terrain, path[from], path[further]),
                };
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

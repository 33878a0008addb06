//! Finds where a road comes near itself.

use std::ops::Range;

use glam::{DVec2, DVec3, Vec3Swizzles};

use crate::road::limits::Limits;

const POINTS_PER_BLOCK: usize = 8;

/// A circle around consecutive points.
struct Block {
    centre: DVec2,
    radius_m: f64,
}

/// Two points of one road.
pub struct NearPair {
    pub first: usize,
    pub second: usize,
    pub apart_m: f64,
    pub along_m: f64,
    pub rise_m: f64,
}

/// Visits the pairs that are within `margin_m` of the largest gap that could be asked of them. From one
/// partner of a point to the next is at least `stride_share` of their distance from it.
/// A road moves away no faster than it runs, so most pairs are skipped unseen, and no spatial index is needed.
pub fn for_each_near_pair(
    points: &[DVec3],
    limits: &Limits,
    margin_m: f64,
    stride_share: f64,
    mut visit: impl FnMut(NearPair),
) {
    let mut along_m = vec![0.0];
    for pair in points.windows(2) {
        along_m.push(along_m[along_m.len() - 1] + pair[0].xy().distance(pair[1].xy()));
    }
    let is_circuit = limits.closes([points[0].xy(), points[points.len() - 1].xy()]);
    let circuit_m = if is_circuit { along_m[points.len() - 1] } else { f64::INFINITY };
    let reach_m = limits.widest_m() + limits.side_slope_reach_m + margin_m;
    // At the least. Points are nearly evenly spaced, so this leaps almost as far as a search would.
    let steps_per_m = along_m.windows(2).map(|pair| pair[1] - pair[0]).fold(1e-9, f64::max).recip();
    let blocks: Vec<Block> = points.chunks(POINTS_PER_BLOCK).map(Block::around).collect();
    let mut runs = Vec::new();
    for (first, start) in points.iter().enumerate() {
        if first % POINTS_PER_BLOCK == 0 {
            find_near_runs(&blocks, first / POINTS_PER_BLOCK, reach_m, steps_per_m, &mut runs);
        }
        // Nearer than a quarter circle, the radius limit alone keeps two points apart.
        let mut next_m = along_m[first] + 1.5 * limits.min_radius_m;
        for run in &runs {
            let (mut second, end) = (run.start.max(first + 1), run.end.min(points.len()));
            while second < end {
                let short_m = next_m - along_m[second];
                if short_m > 0.0 {
                    second += (short_m * steps_per_m).clamp(1.0, points.len() as f64) as usize;
                    continue;
                }
                let (apart_m, onward_m) = (start.xy().distance(points[second].xy()), along_m[second] - along_m[first]);
                next_m = along_m[second] + (apart_m - reach_m).max(stride_share * apart_m);
                let between_m = onward_m.min(circuit_m - onward_m);
                if apart_m <= reach_m && between_m > limits.min_radius_m {
                    visit(NearPair { first, second, apart_m, along_m: between_m, rise_m: points[second].z - start.z });
                }
                second += 1;
            }
        }
    }
}

impl Block {
    fn around(points: &[DVec3]) -> Self {
        let centre = points[0].xy().midpoint(points[points.len() - 1].xy());
        let radius_sq = points.iter().map(|point| point.xy().distance_squared(centre)).fold(0.0, f64::max);
        Self { centre, radius_m: radius_sq.sqrt() }
    }
}

/// The points, from one block onwards, that may be within `reach_m` of any in that block.
fn find_near_runs(blocks: &[Block], first: usize, reach_m: f64, steps_per_m: f64, runs: &mut Vec<Range<usize>>) {
    runs.clear();
    let (own, mut index) = (&blocks[first], first);
    while let Some(other) = blocks.get(index) {
        let spare_m = own.centre.distance(other.centre) - own.radius_m - other.radius_m - reach_m;
        if spare_m > 0.0 {
            index += (spare_m * steps_per_m / POINTS_PER_BLOCK as f64).min(blocks.len() as f64) as usize;
        } else {
            let points = index * POINTS_PER_BLOCK..(index + 1) * POINTS_PER_BLOCK;
            match runs.last_mut() {
                Some(run) if run.end == points.start => run.end = points.end,
                _ => runs.push(points),
            }
        }
        index += 1;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::road::Class;

    #[test]
    fn it_finds_the_pairs_that_trying_all_of_them_finds() {
        let (limits, mut random) =
            (Class::built_in("mountain").unwrap().limits().unwrap(), fastrand::Rng::with_seed(2));
        for count in [2, 9, 300, 701] {
            let (mut at, mut heading, mut along_m) = (DVec2::ZERO, 0.0, Vec::new());
            let step = |_| {
                let step_m = 2.0 + 3.0 * random.f64();
                heading += random.f64() - 0.45;
                at += step_m * DVec2::from_angle(heading);
                along_m.push(along_m.last().map_or(0.0, |last_m| last_m + step_m));
                at.extend(0.0)
            };
            let (points, mut found) = ((0..count).map(step).collect::<Vec<_>>(), Vec::new());
            for_each_near_pair(&points, &limits, 5.0, 0.0, |pair| found.push((pair.first, pair.second)));
            let is_near = |&(first, second): &(usize, usize)| {
                along_m[second] - along_m[first] >= 1.5 * limits.min_radius_m
                    && points[first].distance(points[second]) <= limits.widest_m() + limits.side_slope_reach_m + 5.0
            };
            let all = (0..count).flat_map(|first| (first..count).map(move |second| (first, second)));
            assert_eq!(found, all.filter(is_near).collect::<Vec<_>>());
            assert!(count < 300 || found.len() > count);
        }
    }
}

//! Where coarse sampling can't be trusted: at obstacles, thin walls and cliffs.

use fearless_simd::{Level, dispatch};
use rayon::prelude::*;

use super::flag_pyramid::{BASE_CELLS, FlagPyramid};
use super::{Heightmap, Mask};

/// A sharp block changes slope by at least this much from one cell to the next…
const MIN_SHARP_SLOPE_CHANGE: f32 = 1.5;
/// …and by this many times more than the map's median block.
const MIN_SHARP_OVER_MEDIAN: f32 = 24.0;
/// Only the sharpest blocks count, because each is searched cell by cell. The allowance is in lines of blocks
/// from one side of the map to the other.
const MAX_SHARP_LINES: usize = 4;
/// Nature seldom changes slope this much, so built walls get a larger allowance.
const WALL_SLOPE_CHANGE: f32 = 6.0;
const MAX_WALL_LINES: usize = 128;

#[derive(Clone, Debug)]
pub struct Roughness {
    /// Blocks with a blocked sample.
    pub obstacles: FlagPyramid,
    /// Those, and blocks that are sharp.
    pub rough: FlagPyramid,
}

impl Roughness {
    /// A road can't stand on a void, below `lowest_dry_m`, or on the mask.
    pub fn new(heights: &Heightmap, lowest_dry_m: f32, mask: Option<&Mask>) -> Self {
        let [cols, rows] = [heights.cols(), heights.rows()].map(|samples| (samples - 1).div_ceil(BASE_CELLS));
        let mut sharpness = vec![0.0; cols * rows];
        sharpness.par_chunks_mut(cols).enumerate().for_each(|(block_row, blocks)| {
            dispatch!(Level::new(), _simd => measure_row(heights, lowest_dry_m, mask, block_row, blocks));
        });
        let above =
            |threshold: f32| FlagPyramid::new(cols, sharpness.iter().map(|&sharpness| sharpness > threshold).collect());
        let (obstacles, rough) = rayon::join(|| above(f32::MAX), || above(sharp_threshold(&sharpness, cols + rows)));
        Self { obstacles, rough }
    }
}

/// Each block's largest change of slope between neighbouring cells; infinite if it holds a blocked sample.
#[inline(always)]
fn measure_row(heights: &Heightmap, lowest_dry_m: f32, mask: Option<&Mask>, block_row: usize, blocks: &mut [f32]) {
    let (cols, last_row) = (heights.cols(), heights.rows() - 1);
    let first_row = block_row * BASE_CELLS;
    let per_m = heights.cell_m().recip().as_vec2();
    // Infinite in each column that is blocked.
    let mut walls = vec![0.0_f32; cols + BASE_CELLS + 2];
    for row in first_row..=(first_row + BASE_CELLS + 1).min(last_row) {
        for (wall, &height_m) in walls.iter_mut().zip(heights.row(row)) {
            *wall = if height_m >= lowest_dry_m { *wall } else { f32::INFINITY };
        }
        if let Some(mask) = mask {
            (0..cols).filter(|&col| mask.has(col, row)).for_each(|col| walls[col] = f32::INFINITY);
        }
    }
    let mut changes = vec![0.0_f32; walls.len()];
    for row in first_row + 1..=(first_row + BASE_CELLS).min(last_row - 1) {
        let [south, here, north] = [row - 1, row, row + 1].map(|row| heights.row(row));
        let across = here.iter().zip(&here[1..]).zip(&here[2..]);
        let along = south[1..].iter().zip(&north[1..]);
        for ((change, ((west, centre), east)), (south, north)) in changes[1..].iter_mut().zip(across).zip(along) {
            let twice = 2.0 * centre;
            let sharpest = larger((west + east - twice).abs() * per_m.x, (south + north - twice).abs() * per_m.y);
            *change = larger(sharpest, *change);
        }
    }
    for (change, walls) in changes[1..].iter_mut().zip(walls.windows(3)) {
        *change = larger(larger(*change, walls[0]), larger(walls[1], walls[2]));
    }
    for (block, &[a, b, c, d]) in blocks.iter_mut().zip(changes[1..].as_chunks::<BASE_CELLS>().0) {
        *block = larger(larger(a, b), larger(c, d));
    }
}

/// `f32::max` without its care for NaN, which would keep the loops above from vectorising.
#[inline]
fn larger(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}

fn sharp_threshold(sharpness: &[f32], blocks_per_line: usize) -> f32 {
    let nth_largest = |values: &mut Vec<f32>, rank: usize| {
        (rank < values.len()).then(|| *values.select_nth_unstable_by(rank, |a, b| b.total_cmp(a)).1)
    };
    // An odd stride doesn't fall in step with the rows.
    let stride = (sharpness.len() / 4096) | 1;
    let mut sampled: Vec<f32> = sharpness.iter().copied().step_by(stride).filter(|value| value.is_finite()).collect();
    let middle = sampled.len() / 2;
    let median = nth_largest(&mut sampled, middle).unwrap_or(0.0);
    let floor = MIN_SHARP_SLOPE_CHANGE.max(MIN_SHARP_OVER_MEDIAN * median).min(f32::MAX);
    let mut sharp: Vec<f32> = sharpness.iter().copied().filter(|&value| value > floor && value.is_finite()).collect();
    let mut threshold_for = |lines: usize| nth_largest(&mut sharp, lines * blocks_per_line).unwrap_or(floor);
    threshold_for(MAX_SHARP_LINES).min(threshold_for(MAX_WALL_LINES).max(WALL_SLOPE_CHANGE))
}

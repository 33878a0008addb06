//! A pyramid that says where coarse sampling can't be trusted: at obstacles, thin walls and cliffs.

use glam::{IVec2, UVec2};
use rayon::prelude::*;

use super::Heightmap;

/// The finest level kept. A block of level `l` reaches from one cell's centre to the centre 2^l cells on.
const BASE_LEVEL: u32 = 2;
const BASE_CELLS: usize = 1 << BASE_LEVEL;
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
    levels: Vec<Level>,
}

#[derive(Clone, Debug)]
struct Level {
    size: UVec2,
    is_rough: Vec<bool>,
}

impl Roughness {
    /// `mark_blocked` sets the flags of the samples in a row that a road can't stand on.
    pub fn new(heights: &Heightmap, mark_blocked: impl Fn(usize, &mut [bool]) + Sync) -> Self {
        let [cols, rows] = [heights.cols(), heights.rows()].map(|samples| (samples - 1).div_ceil(BASE_CELLS));
        let mut sharpness = vec![0.0; cols * rows];
        sharpness.par_chunks_mut(cols).enumerate().for_each(|(block_row, blocks)| {
            measure_row(heights, &mark_blocked, block_row, blocks);
        });
        let threshold = sharp_threshold(&sharpness, cols + rows);
        let is_rough = sharpness.iter().map(|&sharpness| sharpness > threshold).collect();
        let base = Level { size: UVec2::new(cols as u32, rows as u32), is_rough };
        Self { levels: std::iter::successors(Some(base), Level::halved).collect() }
    }

    /// Blocks off the map are not rough.
    #[inline]
    pub fn is_rough(&self, level: u32, block: IVec2) -> bool {
        let block = block >> BASE_LEVEL.saturating_sub(level);
        let index = (level.saturating_sub(BASE_LEVEL) as usize).min(self.levels.len() - 1);
        self.levels[index].is_rough(block)
    }

    /// Whether any of the cells from `min` to `max` may be rough. It errs towards yes.
    #[inline]
    pub fn touches(&self, min: IVec2, max: IVec2) -> bool {
        let top = BASE_LEVEL + self.levels.len() as u32 - 1;
        if !self.is_rough(top, IVec2::ZERO) {
            return false;
        }
        let level = (max - min).max_element().max(1).ilog2().clamp(BASE_LEVEL, top);
        let (min, max) = (min >> level, max >> level);
        (min.y..=max.y).any(|y| (min.x..=max.x).any(|x| self.is_rough(level, IVec2::new(x, y))))
    }
}

/// Each block's largest change of slope between neighbouring cells; infinite if it holds a blocked sample.
fn measure_row(heights: &Heightmap, mark_blocked: impl Fn(usize, &mut [bool]), block_row: usize, blocks: &mut [f32]) {
    let (cols, last_row) = (heights.cols(), heights.rows() - 1);
    let first_row = block_row * BASE_CELLS;
    let per_m = heights.cell_m().recip().as_vec2();
    let mut is_blocked = vec![false; cols];
    for row in first_row..=(first_row + BASE_CELLS + 1).min(last_row) {
        mark_blocked(row, &mut is_blocked);
    }
    let mut changes = vec![0.0_f32; cols];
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
    for (block_col, block) in blocks.iter_mut().enumerate() {
        let first = block_col * BASE_CELLS;
        let samples = first..(first + BASE_CELLS + 2).min(cols);
        *block = if is_blocked[samples.clone()].iter().fold(false, |any, &blocked| any | blocked) {
            f32::INFINITY
        } else {
            changes[first + 1..samples.end - 1].iter().fold(0.0, |most, &change| larger(change, most))
        };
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

impl Level {
    #[inline]
    fn is_rough(&self, block: IVec2) -> bool {
        let block = block.as_uvec2();
        block.cmplt(self.size).all() && self.is_rough[block.y as usize * self.size.x as usize + block.x as usize]
    }

    fn halved(&self) -> Option<Self> {
        if self.size == UVec2::ONE {
            return None;
        }
        let size = (self.size + 1) / 2;
        let mut is_rough = vec![false; size.x as usize * size.y as usize];
        for (row, children) in self.is_rough.chunks(self.size.x as usize).enumerate() {
            for (parent, pair) in is_rough[row / 2 * size.x as usize..].iter_mut().zip(children.chunks(2)) {
                *parent |= pair[0] | pair[pair.len() - 1];
            }
        }
        Some(Self { size, is_rough })
    }
}

//! Where coarse sampling can't be trusted: at obstacles, thin walls and cliffs.

use std::ops::RangeInclusive;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x16};
use glam::{UVec2, Vec2};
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
const MEDIAN_SAMPLES: usize = 4096;
/// Most ground is smooth, so this many blocks are passed at once.
const RUN_BLOCKS: usize = 16;
const LANES: usize = 16;

#[derive(Clone, Debug)]
pub struct Roughness {
    /// Blocks with a blocked sample.
    pub obstacles: FlagPyramid,
    /// Those, and blocks that are sharp.
    pub rough: FlagPyramid,
}

/// A block that may count as rough.
struct Suspect {
    col: u32,
    /// Its largest change of slope between neighbouring cells; infinite if it holds a blocked sample.
    sharpness: f32,
}

/// What is kept of a row of blocks.
struct RowFlags {
    suspects: Vec<Suspect>,
    /// The sharpness of a few open blocks, towards the map's median.
    samples: Vec<f32>,
}

/// Measures rows of blocks.
#[derive(Clone)]
struct Gauge<'a> {
    heights: &'a Heightmap,
    lowest_dry_m: f32,
    mask: Option<&'a Mask>,
    blocks: UVec2,
    /// For each column of samples but the first, kept between rows for its memory.
    sharpness: Vec<f32>,
}

impl Roughness {
    /// A road can't stand on a void, below `lowest_dry_m`, or on the mask.
    pub fn new(heights: &Heightmap, lowest_dry_m: f32, mask: Option<&Mask>) -> Self {
        let cells = UVec2::new(heights.cols() as u32, heights.rows() as u32) - 1;
        let blocks = FlagPyramid::base_size(cells);
        let gauge = Gauge { heights, lowest_dry_m, mask, blocks, sharpness: vec![0.0; blocks.x as usize * BASE_CELLS] };
        let rows: Vec<RowFlags> = (0..blocks.y as usize)
            .into_par_iter()
            .with_min_len(16)
            .map_with(gauge, |gauge, block_row| dispatch!(Level::new(), simd => gauge.measure(simd, block_row)))
            .collect();
        let above = |threshold: f32| {
            let mut flags = FlagPyramid::new(cells);
            for (index, row) in (0..).zip(&rows) {
                let flagged = row.suspects.iter().filter(|block| block.sharpness > threshold);
                flagged.for_each(|block| flags.set(UVec2::new(block.col, index)));
            }
            flags
        };
        let (obstacles, rough) =
            rayon::join(|| above(f32::MAX), || above(sharp_threshold(&rows, blocks.element_sum() as usize)));
        Self { obstacles, rough }
    }
}

impl Gauge<'_> {
    #[inline(always)]
    fn measure<S: Simd>(&mut self, simd: S, block_row: usize) -> RowFlags {
        let (first_row, last_row) = (block_row * BASE_CELLS, self.heights.rows() - 1);
        let rows = std::array::from_fn(|index| self.heights.row((first_row + index).min(last_row)));
        if !self.measure_bends(simd, rows, last_row - first_row) || self.mask.is_some() {
            self.mark_walls(first_row..=(first_row + BASE_CELLS + 1).min(last_row));
        }
        let blocks = self.sharpness.as_chunks::<BASE_CELLS>().0;
        let sharpness = |&[a, b, c, d]: &[f32; BASE_CELLS]| larger(larger(a, b), larger(c, d));
        let mut suspects = Vec::new();
        for (first_col, run) in (0..).step_by(RUN_BLOCKS).zip(blocks.chunks(RUN_BLOCKS)) {
            if run.as_flattened().iter().fold(false, |is_any, &change| is_any | (change > MIN_SHARP_SLOPE_CHANGE)) {
                let all = (first_col..).zip(run).map(|(col, block)| Suspect { col, sharpness: sharpness(block) });
                suspects.extend(all.filter(|block| block.sharpness > MIN_SHARP_SLOPE_CHANGE));
            }
        }
        // An odd stride doesn't fall in step with the rows.
        let stride = (self.blocks.element_product() as usize / MEDIAN_SAMPLES) | 1;
        let skipped = (block_row * blocks.len()).next_multiple_of(stride) - block_row * blocks.len();
        let samples = blocks.iter().skip(skipped).step_by(stride).map(sharpness).filter(|value| value.is_finite());
        RowFlags { suspects, samples: samples.collect() }
    }

    /// Rows after `last` only repeat it. Returns whether all are dry, since one pass is much quicker than two.
    #[inline(always)]
    fn measure_bends<S: Simd>(&mut self, simd: S, rows: [&[f32]; BASE_CELLS + 2], last: usize) -> bool {
        let (per_m, inner_cols) = (self.heights.cell_m().recip().as_vec2(), self.heights.cols() - 2);
        let per_m: [Vec2; BASE_CELLS] = std::array::from_fn(|index| if index + 1 < last { per_m } else { Vec2::ZERO });
        let floor_m = self.lowest_dry_m;
        let mut is_dry = rows.iter().all(|row| row[0] >= floor_m && row[inner_cols + 1] >= floor_m);
        self.sharpness[inner_cols..].fill(0.0);
        let (runs, rest) = self.sharpness[..inner_cols].as_chunks_mut::<LANES>();
        for (run, sharpness) in runs.iter_mut().enumerate() {
            let mut window = [&[0.0; LANES + 2][..]; BASE_CELLS + 2];
            window.iter_mut().zip(rows).for_each(|(part, row)| *part = &row[run * LANES..][..LANES + 2]);
            is_dry &= measure_run(simd, window, &per_m, floor_m, sharpness);
        }
        // The last columns are padded with the edge's height, to fill a vector.
        let first_col = inner_cols - rest.len();
        let padded: [[f32; LANES + 2]; _] =
            rows.map(|row| std::array::from_fn(|col| row[(first_col + col).min(inner_cols + 1)]));
        let mut sharpness = [0.0; LANES];
        is_dry &= measure_run(simd, padded.each_ref().map(|row| &row[..]), &per_m, floor_m, &mut sharpness);
        rest.copy_from_slice(&sharpness[..rest.len()]);
        is_dry
    }

    /// Makes each column infinitely sharp that has a blocked sample in it or beside it.
    #[inline(always)]
    fn mark_walls(&mut self, rows: RangeInclusive<usize>) {
        let mut walls = vec![0.0_f32; self.sharpness.len() + 2];
        for row in rows {
            for (wall, &height_m) in walls.iter_mut().zip(self.heights.row(row)) {
                *wall = if height_m >= self.lowest_dry_m { *wall } else { f32::INFINITY };
            }
            if let Some(mask) = self.mask {
                (0..self.heights.cols()).filter(|&col| mask.has(col, row)).for_each(|col| walls[col] = f32::INFINITY);
            }
        }
        for (change, walls) in self.sharpness.iter_mut().zip(walls.windows(3)) {
            *change = larger(*change, larger(walls[0], larger(walls[1], walls[2])));
        }
    }
}

/// Fills in each inner column's largest change of slope, which is not to be trusted beside a void.
/// Returns whether all those columns are at or above `floor_m`.
#[inline(always)]
fn measure_run<S: Simd>(
    simd: S,
    rows: [&[f32]; BASE_CELLS + 2],
    per_m: &[Vec2; BASE_CELLS],
    floor_m: f32,
    sharpness: &mut [f32; LANES],
) -> bool {
    let [mut south, mut here] =
        [f32x16::from_slice(simd, &rows[0][1..][..LANES]), f32x16::from_slice(simd, &rows[1][1..][..LANES])];
    let (mut is_dry, mut change) = (south.simd_ge(floor_m) & here.simd_ge(floor_m), f32x16::splat(simd, 0.0));
    for (pair, per_m) in rows[1..].windows(2).zip(per_m) {
        let (west, east) = (f32x16::from_slice(simd, &pair[0][..LANES]), f32x16::from_slice(simd, &pair[0][2..]));
        let (north, twice) = (f32x16::from_slice(simd, &pair[1][1..][..LANES]), here + here);
        change = change.max((west + east - twice).abs() * per_m.x).max((south + north - twice).abs() * per_m.y);
        is_dry &= north.simd_ge(floor_m);
        (south, here) = (here, north);
    }
    *sharpness = change.to_array();
    is_dry.all_true()
}

/// `f32::max` without its care for NaN, which would keep the loops above from vectorising.
#[inline]
fn larger(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}

fn sharp_threshold(rows: &[RowFlags], blocks_per_line: usize) -> f32 {
    let nth_largest = |values: &mut Vec<f32>, rank: usize| {
        (rank < values.len()).then(|| *values.select_nth_unstable_by(rank, |a, b| b.total_cmp(a)).1)
    };
    let mut sampled: Vec<f32> = rows.iter().flat_map(|row| &row.samples).copied().collect();
    let middle = sampled.len() / 2;
    let median = nth_largest(&mut sampled, middle).unwrap_or(0.0);
    let floor = MIN_SHARP_SLOPE_CHANGE.max(MIN_SHARP_OVER_MEDIAN * median).min(f32::MAX);
    let suspects = rows.iter().flat_map(|row| &row.suspects).map(|block| block.sharpness);
    let mut sharp: Vec<f32> = suspects.filter(|&value| value > floor && value.is_finite()).collect();
    let mut threshold_for = |lines: usize| nth_largest(&mut sharp, lines * blocks_per_line).unwrap_or(floor);
    threshold_for(MAX_SHARP_LINES).min(threshold_for(MAX_WALL_LINES).max(WALL_SLOPE_CHANGE))
}

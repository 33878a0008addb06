//! Where no centre line may go: exact shapes, with a bit for each cell that they touch to rule most lines in at once.

use std::sync::Arc;

use fixedbitset::FixedBitSet;
use glam::{DVec2, IVec2, UVec2};

use super::flag_pyramid::{BASE_CELLS, FlagPyramid};
use super::{Heightmap, Region};

/// A region, and how far a centre line must stay from it.
#[derive(Clone, Debug)]
pub struct Exclusion {
    pub region: Arc<Region>,
    pub clearance_m: f64,
}

#[derive(Clone, Debug)]
pub struct Forbidden {
    pub exclusions: Vec<Exclusion>,
    cols: usize,
    bits: FixedBitSet,
    pub blocks: FlagPyramid,
}

impl Forbidden {
    pub fn new(exclusions: Vec<Exclusion>, heights: &Heightmap) -> Self {
        let (cols, rows, cell_m) = (heights.cols() - 1, heights.rows() - 1, heights.cell_m());
        let mut bits = FixedBitSet::with_capacity(cols * rows);
        let mut blocks = FlagPyramid::new(UVec2::new(cols as u32, rows as u32));
        let cell_at = |point: DVec2| heights.cells_from_map(point).as_usizevec2().min([cols - 1, rows - 1].into());
        // A block reaches to the centre of the first cell beyond it.
        let blocks_over = |first: usize, last: usize| first.saturating_sub(1) / BASE_CELLS..=last / BASE_CELLS;
        for (strip, clearance_m) in
            exclusions.iter().flat_map(|own| own.region.strips().map(|strip| (strip, own.clearance_m)))
        {
            for row in cell_at(strip.min - clearance_m).y..=cell_at(strip.max + clearance_m).y {
                let gap_m =
                    (strip.min.y - (row + 1) as f64 * cell_m.y).max(row as f64 * cell_m.y - strip.max.y).max(0.0);
                let spread_m = (clearance_m * clearance_m - gap_m * gap_m).max(0.0).sqrt();
                let (first, last) = (cell_at(strip.min - spread_m).x, cell_at(strip.max + spread_m).x);
                bits.insert_range(row * cols + first..row * cols + last + 1);
                for block_row in blocks_over(row, row) {
                    blocks_over(first, last).for_each(|col| blocks.set(UVec2::new(col as u32, block_row as u32)));
                }
            }
        }
        Self { exclusions, cols, bits, blocks }
    }

    pub fn comes_within(&self, line: [DVec2; 2], margin_m: f64) -> bool {
        self.exclusions.iter().any(|own| own.region.comes_within(line, own.clearance_m + margin_m))
    }

    /// For a cell that is on the map.
    #[inline]
    pub fn touches(&self, cell: IVec2) -> bool {
        self.bits.contains(cell.y as usize * self.cols + cell.x as usize)
    }
}

//! A heightmap at ever coarser resolutions, for looking at it from afar without aliasing.

use std::sync::Arc;

use rayon::prelude::*;

use super::Heightmap;

/// Halving stops before a side gets shorter than this.
const MIN_SIDE: usize = 16;

#[derive(Debug)]
pub struct Pyramid {
    /// The original first.
    levels: Vec<Arc<Heightmap>>,
}

impl Pyramid {
    pub fn new(heights: Arc<Heightmap>) -> Self {
        let coarser =
            |level: &Arc<Heightmap>| (level.cols().min(level.rows()) >= 2 * MIN_SIDE).then(|| Arc::new(halved(level)));
        Self { levels: std::iter::successors(Some(heights), coarser).collect() }
    }

    pub fn levels(&self) -> &[Arc<Heightmap>] {
        &self.levels
    }

    /// The coarsest level whose cells are no larger than `cell_m`, or else the original.
    pub fn level_for(&self, cell_m: f64) -> &Heightmap {
        self.levels.iter().rfind(|level| level.cell_m().max_element() <= cell_m).unwrap_or(&self.levels[0])
    }
}

/// Every second sample, under a tent filter. A void spreads, so that a thin wall of them stays visible.
fn halved(heights: &Heightmap) -> Heightmap {
    let (cols, rows) = (heights.cols() / 2 + 1, heights.rows() / 2 + 1);
    let around = |index: usize, count: usize| {
        [(2 * index).saturating_sub(1), (2 * index).min(count - 1), (2 * index + 1).min(count - 1)]
    };
    let mut halved = vec![0.0; cols * rows];
    halved.par_chunks_mut(cols).enumerate().for_each(|(row, samples)| {
        let [south, middle, north] = around(row, heights.rows()).map(|row| heights.row(row));
        let column = |col: usize| south[col] + 2.0 * middle[col] + north[col];
        for (col, sample) in samples.iter_mut().enumerate() {
            let [west, centre, east] = around(col, heights.cols());
            *sample = (column(west) + 2.0 * column(centre) + column(east)) / 16.0;
        }
    });
    Heightmap::new(cols, heights.cell_m() * 2.0, halved)
}

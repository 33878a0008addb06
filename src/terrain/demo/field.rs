//! A value at every sample of the demo map, at one of several resolutions.

use glam::{USizeVec2, Vec2};
use rayon::prelude::*;

const EXTENT_M: USizeVec2 = USizeVec2::new(4096, 3072);

#[derive(Clone)]
pub(super) struct HeightField {
    pub cols: usize,
    pub rows: usize,
    pub cell_m: usize,
    /// South row first.
    pub values: Vec<f32>,
}

impl HeightField {
    /// Samples a function of the position in metres.
    pub fn from_fn(cell_m: usize, value_at: impl Fn(Vec2) -> f32 + Sync) -> Self {
        let USizeVec2 { x: cols, y: rows } = EXTENT_M / cell_m + 1;
        let mut values = vec![0.0; cols * rows];
        values.par_chunks_mut(cols).enumerate().for_each(|(row, values)| {
            for (col, value) in values.iter_mut().enumerate() {
                *value = value_at(Vec2::new((col * cell_m) as f32, (row * cell_m) as f32));
            }
        });
        Self { cols, rows, cell_m, values }
    }

    pub fn filled(&self, value: f32) -> Self {
        Self { values: vec![value; self.values.len()], ..*self }
    }

    /// Bilinear between samples, and the edge's value off the map.
    pub fn at(&self, point: Vec2) -> f32 {
        let cells = point / self.cell_m as f32;
        let col = (cells.x as i32).clamp(0, self.cols as i32 - 2);
        let row = (cells.y as i32).clamp(0, self.rows as i32 - 2);
        let within = (cells - Vec2::new(col as f32, row as f32)).clamp(Vec2::ZERO, Vec2::ONE);
        let along_row = |west: usize| self.values[west] + (self.values[west + 1] - self.values[west]) * within.x;
        let south_west = row as usize * self.cols + col as usize;
        let (south, north) = (along_row(south_west), along_row(south_west + self.cols));
        south + (north - south) * within.y
    }

    /// The indices of the eight samples around one, anticlockwise from the east, so odd places are diagonal.
    /// Those off the map are replaced by the sample itself.
    #[inline]
    pub fn ring(&self, index: usize) -> [usize; 8] {
        let (col, row) = ((index as u32 % self.cols as u32) as usize, (index as u32 / self.cols as u32) as usize);
        if (1..self.cols - 1).contains(&col) && (1..self.rows - 1).contains(&row) {
            let (north, south) = (index + self.cols, index - self.cols);
            return [index + 1, north + 1, north, north - 1, index - 1, south - 1, south, south + 1];
        }
        [[1, 0], [1, 1], [0, 1], [-1, 1], [-1, 0], [-1, -1], [0, -1], [1, -1]].map(|[east, north]| {
            let (col, row) = (col.wrapping_add_signed(east), row.wrapping_add_signed(north));
            if col < self.cols && row < self.rows { row * self.cols + col } else { index }
        })
    }

    /// One step of diffusion: a 3×3 binomial blur.
    pub fn blurred(&self) -> Self {
        let blur = |index| {
            let [e, ne, n, nw, w, sw, s, se] = self.ring(index).map(|around| self.values[around]);
            (4.0 * self.values[index] + 2.0 * (e + n + w + s) + ne + nw + sw + se) / 16.0
        };
        Self { values: (0..self.values.len()).into_par_iter().map(blur).collect(), ..*self }
    }
}

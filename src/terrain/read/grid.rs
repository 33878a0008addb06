//! The one full-size buffer of a read, addressed by the file's row numbers.

use rayon::prelude::*;

use super::error::Problem;
use super::limits::MAX_SIDE;
use super::options::RawSize;

pub fn check_size(size: RawSize) -> Result<(), Problem> {
    if size.cols.max(size.rows) > MAX_SIDE {
        Err(Problem::TooLarge(size))
    } else if size.cols.min(size.rows) < 2 {
        Err(Problem::TooSmall(size))
    } else {
        Ok(())
    }
}

pub struct Grid {
    size: RawSize,
    file_starts_north: bool,
    /// South row first.
    heights_m: Vec<f32>,
}

/// Consecutive rows of the file, and the part of the grid that they belong in.
pub struct Band<'a> {
    pub first_file_row: usize,
    cols: usize,
    file_starts_north: bool,
    heights_m: &'a mut [f32],
}

impl Grid {
    pub fn new(size: RawSize, flip_rows: bool) -> Result<Self, Problem> {
        let heights_m =
            crate::terrain::pages::zeroed_samples(size.cols * size.rows).ok_or(Problem::OutOfMemory(size))?;
        Ok(Self { size, file_starts_north: !flip_rows, heights_m })
    }

    pub fn whole(&mut self) -> Band<'_> {
        let Self { size, file_starts_north, .. } = *self;
        Band { first_file_row: 0, cols: size.cols, file_starts_north, heights_m: &mut self.heights_m }
    }

    /// Splits the file's rows evenly, but for a shorter last band.
    pub fn bands(&mut self, rows_per_band: usize) -> impl ParallelIterator<Item = Band<'_>> {
        let Self { size, file_starts_north, .. } = *self;
        let band_samples = rows_per_band * size.cols;
        let parts: Vec<_> = if file_starts_north {
            self.heights_m.rchunks_mut(band_samples).collect()
        } else {
            self.heights_m.chunks_mut(band_samples).collect()
        };
        parts.into_par_iter().enumerate().map(move |(index, heights_m)| Band {
            first_file_row: index * rows_per_band,
            cols: size.cols,
            file_starts_north,
            heights_m,
        })
    }

    pub fn into_heights_m(self) -> Vec<f32> {
        self.heights_m
    }
}

impl Band<'_> {
    pub fn rows(&self) -> usize {
        self.heights_m.len() / self.cols
    }

    /// A row, counted in the file's order from the start of the band.
    pub fn row_mut(&mut self, row: usize) -> &mut [f32] {
        let from_south = if self.file_starts_north { self.rows() - 1 - row } else { row };
        &mut self.heights_m[from_south * self.cols..][..self.cols]
    }

    /// Lends out the band to be filled in the file's row order, then puts the south row first.
    pub fn fill(&mut self, fill: impl FnOnce(&mut [f32]) -> Result<(), Problem>) -> Result<(), Problem> {
        fill(self.heights_m)?;
        if self.file_starts_north {
            reverse_rows(self.heights_m, self.cols);
        }
        Ok(())
    }
}

pub fn reverse_rows(values: &mut [f32], cols: usize) {
    let mut rows = values.chunks_exact_mut(cols);
    while let (Some(first), Some(last)) = (rows.next(), rows.next_back()) {
        first.swap_with_slice(last);
    }
}

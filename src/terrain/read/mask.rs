//! Any picture or grid as a mask.

use std::path::{Path, PathBuf};

use super::reading::read_heightmap;

use super::error::ReadError;
use super::options::{HeightRange, ReadOptions};
use crate::task::Task;
use crate::terrain::Mask;

impl Mask {
    /// Light pixels are set. It comes with the other files that were read for it.
    pub fn read(path: &Path, task: &Task) -> Result<(Self, Vec<PathBuf>), ReadError> {
        let as_fractions =
            ReadOptions { height_range: Some(HeightRange { min_m: 0.0, max_m: 1.0 }), ..ReadOptions::default() };
        // A georeferenced mask holds plain numbers, which take no range.
        let reading = read_heightmap(path, &as_fractions, task)
            .or_else(|_| read_heightmap(path, &ReadOptions::default(), task))?;
        Ok((Self::from_image(&reading.heightmap), reading.inner_paths))
    }
}

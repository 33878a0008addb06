//! Reading heightmap files. Each format describes its file in a [`header::Header`], which settles what the
//! stored numbers mean, and then decodes rows straight into the final grid.

mod error;
mod format;
mod geotiff;
mod grid;
mod header;
mod options;
mod png;
mod raw;
mod row;
#[cfg(test)]
mod tests;
mod tiff;

use std::fs::File;
use std::path::Path;

pub use error::ReadError;
pub use options::{CellSize, Channel, Encoding, HeightRange, RawFormat, RawSize, ReadOptions};

use super::{Georeference, Heightmap, Terraces};
use crate::task::Task;
use error::Problem;
use format::Format;

/// A heightmap, and what had to be assumed to read it.
#[derive(Clone, Debug)]
pub struct Reading {
    pub heightmap: Heightmap,
    pub georeference: Option<Georeference>,
    /// Every guess, in plain words, with the flag that overrides it.
    pub notes: Vec<String>,
    pub scaling: Scaling,
}

/// What a file leaves for the designer to say about its scale.
#[derive(Clone, Copy, Debug, Default)]
pub struct Scaling {
    pub is_cell_size_open: bool,
    /// The range that its fractions were given, unless its heights are in metres.
    pub open_range: Option<HeightRange>,
    /// As they were before any smoothing.
    pub terraces: Option<Terraces>,
}

/// The levels that 8 bits can hold.
const TERRACED_LEVELS: usize = 256;

/// Reads a PNG, TIFF, GeoTIFF or RAW heightmap. It reports progress to the task and stops if that is cancelled.
pub fn read_heightmap(path: &Path, options: &ReadOptions, task: &Task) -> Result<Reading, ReadError> {
    read(path, options, task).map_err(|problem| ReadError::new(path, problem))
}

/// The file being read, and how.
struct Source<'a> {
    path: &'a Path,
    length_bytes: u64,
    options: &'a ReadOptions,
    task: &'a Task,
}

impl Source<'_> {
    /// Each call has a cursor of its own, so that threads can read different parts at once.
    fn open(&self) -> Result<File, Problem> {
        Ok(File::open(self.path)?)
    }
}

fn read(path: &Path, options: &ReadOptions, task: &Task) -> Result<Reading, Problem> {
    options.validate()?;
    let metadata = path.metadata()?;
    if !metadata.is_file() {
        return Err(Problem::NotAFile);
    }
    if metadata.len() == 0 {
        return Err(Problem::Empty);
    }

    let source = Source { path, length_bytes: metadata.len(), options, task };
    let format = Format::of(&source)?;
    let mut notes = Vec::new();
    if !matches!(format, Format::Raw(_)) && (options.raw_size.is_some() || options.raw_format.is_some()) {
        notes.push("The file has a header of its own, so --raw-size and --raw-format are ignored.".into());
    }
    let header::Scaled { mut heightmap, mut scaling } = match format {
        Format::Png => png::read(&source, &mut notes),
        Format::Tiff => tiff::read(&source, &mut notes),
        Format::Raw(named_format) => raw::read(&source, named_format, &mut notes),
    }?;
    let georeference = if matches!(format, Format::Tiff) { tiff::georeference(&source, &heightmap)? } else { None };
    scaling.terraces = Terraces::find(&heightmap).filter(|found| options.smooth || found.levels <= TERRACED_LEVELS);
    match scaling.terraces {
        Some(terraces) if options.smooth => heightmap = terraces.smooth(&heightmap),
        Some(Terraces { step_m, levels }) => notes.push(format!(
            "The heights have only {levels} levels, {} apart, so the ground is terraced. \
             Use a 16-bit file, or --smooth.",
            crate::units::metres(step_m.into())
        )),
        None => notes.extend(options.smooth.then(|| "The ground has no terraces, so --smooth is ignored.".into())),
    }
    Ok(Reading { heightmap, georeference, notes, scaling })
}

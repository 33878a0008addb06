//! Reading heightmap files. Each format describes its file in a [`header::Header`], which settles what the
//! stored numbers mean, and then decodes rows straight into the final grid.

mod archive;
mod ascii;
mod error;
mod exr;
mod format;
mod gdal;
mod geo_keys;
mod geotiff;
mod grid;
mod header;
mod hgt;
mod length_units;
pub mod limits;
mod mask;
mod options;
mod patience;
mod picture;
mod placement;
mod png;
mod prj;
mod raw;
mod raw_layout;
mod row;
mod sidecar;
mod suspects;
#[cfg(test)]
mod tests;
mod tiff;
mod tiff_images;

use std::fs::File;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;

pub use error::ReadError;
pub use options::{CellSize, Channel, Encoding, HeightRange, RawFormat, RawSize, ReadOptions};
pub use patience::{Stamp, read_when_whole};

use super::void_filling::{Filled, fill_voids};
use super::{Georeference, Heightmap, Terraces};
use crate::quantity::units;
use crate::task::Task;
use error::Problem;
use format::Format;

/// A heightmap, and what had to be assumed to read it.
#[derive(Clone, Debug)]
pub struct Reading {
    pub heightmap: Heightmap,
    /// Such as "PNG, 1 channel of 16-bit unsigned integers".
    pub format: String,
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

/// Reads a heightmap of any format. It reports progress to the task and stops if that is cancelled.
pub fn read_heightmap(path: &Path, options: &ReadOptions, task: &Task) -> Result<Reading, ReadError> {
    // A decoder may panic on a file that its authors never met.
    let reading = catch_unwind(AssertUnwindSafe(|| read(path, options, task, Packing::Possible)));
    reading
        .unwrap_or_else(|_| Err(Problem::Damaged("its decoder gave up".into())))
        .map_err(|problem| ReadError::new(path, problem))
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

    fn check_holds(&self, size: RawSize, least_bytes: u64) -> Result<(), Problem> {
        let length_bytes = self.length_bytes;
        if least_bytes > length_bytes { Err(Problem::ClaimsTooMuch { size, length_bytes }) } else { Ok(()) }
    }
}

/// An archive within an archive could go on for ever.
#[derive(Clone, Copy, PartialEq)]
enum Packing {
    Possible,
    Unpacked,
}

fn read(path: &Path, options: &ReadOptions, task: &Task, packing: Packing) -> Result<Reading, Problem> {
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
    let scaled = match format {
        Format::Png => png::read(&source, &mut notes),
        Format::Tiff => tiff::read(&source, &mut notes),
        Format::Exr => exr::read(&source, &mut notes),
        Format::Picture(kind) => picture::read(&source, kind, &mut notes),
        Format::AsciiGrid => ascii::read(&source, &mut notes),
        Format::Hgt => hgt::read(&source, &mut notes),
        Format::Raw(named) => raw::read(&source, named, &mut notes),
        Format::Unnamed => raw::read_unnamed(&source, &mut notes),
        Format::Zip | Format::Gzip if packing == Packing::Unpacked => {
            Err(Problem::Unsupported("an archive in an archive".into()))
        }
        Format::Zip | Format::Gzip => return read_packed(&source, format),
    }?;
    if !matches!(format, Format::Raw(_)) && (options.raw_size.is_some() || options.raw_format.is_some()) {
        notes.push("The file has a header of its own, so --raw-size and --raw-format are ignored.".into());
    }
    let header::Scaled { mut heightmap, mut scaling, georeference, layout, stored } = scaled;
    if format == Format::Tiff {
        apply_mask_beside(&source, &mut heightmap)?;
    }
    notes.extend(suspects::notes(&heightmap, stored));
    settle_terraces(&mut heightmap, &mut scaling, options, &mut notes);
    if let Some(max_samples) = options.fill_voids {
        let Filled { small, large } = fill_voids(&mut heightmap, max_samples as usize);
        notes.push(format!(
            "Filled {} of up to {max_samples} samples, and left {large} larger.",
            units::count(small, "void")
        ));
    }
    Ok(Reading { heightmap, format: format!("{}, {layout}", format.name()), georeference, notes, scaling })
}

/// GDAL may keep a TIFF's mask in a second TIFF, which is black on voids.
fn apply_mask_beside(source: &Source, heightmap: &mut Heightmap) -> Result<(), Problem> {
    let path = source.path.with_added_extension("msk");
    let Ok(metadata) = path.metadata() else { return Ok(()) };
    let options = ReadOptions { flip_rows: source.options.flip_rows, ..ReadOptions::default() };
    let beside = Source { path: &path, length_bytes: metadata.len(), options: &options, task: &source.task.subtask() };
    let mask = tiff::read(&beside, &mut Vec::new()).map(|scaled| scaled.heightmap);
    source.task.check()?;
    let fits = |mask: &Heightmap| [mask.cols(), mask.rows()] == [heightmap.cols(), heightmap.rows()];
    let mask =
        mask.ok().filter(fits).ok_or(Problem::Damaged("the .msk file beside it is no mask of its size".into()))?;
    let masked = heightmap.samples_mut().iter_mut().zip(mask.samples()).filter(|(_, shade)| **shade == 0.0);
    masked.for_each(|(height_m, _)| *height_m = f32::NAN);
    Ok(())
}

fn read_packed(source: &Source, format: Format) -> Result<Reading, Problem> {
    let (folder, mut notes) = (tempfile::tempdir().map_err(Problem::Unpacking)?, Vec::new());
    let path = match format {
        Format::Zip => archive::unzip(source, folder.path(), &mut notes)?,
        _ => archive::gunzip(source, folder.path())?,
    };
    let reading = read(&path, source.options, source.task, Packing::Unpacked)?;
    Ok(Reading {
        format: format!("{}, in {}", reading.format, format.name()),
        notes: [notes, reading.notes].concat(),
        ..reading
    })
}

fn settle_terraces(heightmap: &mut Heightmap, scaling: &mut Scaling, options: &ReadOptions, notes: &mut Vec<String>) {
    scaling.terraces = Terraces::find(heightmap).filter(|found| options.smooth || found.levels <= TERRACED_LEVELS);
    match scaling.terraces {
        Some(terraces) if options.smooth => *heightmap = terraces.smooth(heightmap),
        Some(Terraces { step_m, levels }) => notes.push(format!(
            "The heights have only {levels} levels, {} apart, so the ground is terraced. \
             Use a 16-bit file, or --smooth.",
            units::metres(step_m.into())
        )),
        None => notes.extend(options.smooth.then(|| "The ground has no terraces, so --smooth is ignored.".into())),
    }
}

//! A heightmap file from start to finish.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use super::decode::{Decoded, decode};
use super::error::{Problem, ReadError};
use super::interpretation::{Scaled, Scaling};
use super::options::ReadOptions;
use super::source::Source;
use super::survey::sidecar;
use crate::advice::{Note, Setting};
use crate::quantity::units;
use crate::task::Task;
use crate::terrain::void_filling::{Filled, fill_voids};
use crate::terrain::{Georeference, Heightmap, Reframe, Terraces};

/// The levels that 8 bits can hold.
const TERRACED_LEVELS: usize = 256;

/// A heightmap, and what had to be assumed to read it.
#[derive(Clone, Debug)]
pub struct Reading {
    pub heightmap: Heightmap,
    /// Such as "PNG, 1 channel of 16-bit unsigned integers".
    pub format: String,
    pub georeference: Option<Georeference>,
    pub notes: Vec<Note>,
    pub scaling: Scaling,
    /// From the frame in which version 1 of the project format has this file, where that differs.
    pub from_first_release: Option<Reframe>,
    /// The other files that were read for it, such as a folder's tiles, a mosaic's parts and their sidecars.
    pub inner_paths: Vec<PathBuf>,
}

/// Reads a heightmap of any format. It reports progress to the task and stops if that is cancelled.
pub fn read_heightmap(path: &Path, options: &ReadOptions, task: &Task) -> Result<Reading, ReadError> {
    // A decoder may panic on a file that its authors never met.
    catch_unwind(AssertUnwindSafe(|| read(path, options, task)))
        .unwrap_or_else(|_| Err(Problem::Damaged("its decoder gave up".into())))
        .map_err(|problem| ReadError::new(path, problem))
}

fn read(path: &Path, options: &ReadOptions, task: &Task) -> Result<Reading, Problem> {
    options.validate()?;
    let (mut notes, inner_paths) = (Vec::new(), Mutex::new(Vec::new()));
    let Decoded { scaled, format } = decode(&Source::new(path, options, task, &inner_paths)?, &mut notes)?;
    let Scaled { mut heightmap, mut scaling, georeference, from_first_release, .. } = scaled;
    settle_terraces(&mut heightmap, &mut scaling, options, &mut notes);
    if let Some(max_samples) = options.fill_voids {
        let Filled { small, large } = fill_voids(&mut heightmap, max_samples as usize);
        let filled = units::count(small, "void");
        notes.push(format!("Filled {filled} of up to {max_samples} samples, and left {large} larger.").into());
    }
    let mut inner_paths = inner_paths.into_inner().unwrap_or_else(PoisonError::into_inner);
    let sidecars: Vec<PathBuf> =
        inner_paths.iter().map(PathBuf::as_path).chain([path]).flat_map(sidecar::found_beside).collect();
    inner_paths.extend(sidecars);
    Ok(Reading { heightmap, format, georeference, notes, scaling, from_first_release, inner_paths })
}

fn settle_terraces(heightmap: &mut Heightmap, scaling: &mut Scaling, options: &ReadOptions, notes: &mut Vec<Note>) {
    scaling.terraces = Terraces::find(heightmap).filter(|found| options.smooth || found.levels <= TERRACED_LEVELS);
    let text = match scaling.terraces {
        Some(terraces) if options.smooth => return *heightmap = terraces.smooth(heightmap),
        Some(Terraces { step_m, levels }) => format!(
            "The heights have only {levels} levels, {} apart, so the ground is terraced. Use a 16-bit file, or smooth it.",
            units::metres(step_m.into())
        ),
        None if options.smooth => "The ground has no terraces, so nothing is smoothed.".into(),
        None => return,
    };
    notes.push(Note::about(&[Setting::Smooth], text));
}

//! Opens a project with its lock file and its terrain.

use std::error::Error;
use std::path::Path;
use std::sync::Arc;

use super::report::{note, warn};
use crate::project::{self, Document};
use crate::solve::{LoadedTerrain, SolveCache, migrate};
use crate::task::Task;

pub struct OpenProject {
    pub document: Document,
    pub cache: SolveCache,
    pub terrain: Arc<LoadedTerrain>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum LockUse {
    Keep,
    Ignore,
}

pub fn open(path: &Path, lock: LockUse) -> Result<OpenProject, Box<dyn Error>> {
    let mut cache = match (SolveCache::read_beside(path), lock) {
        (read, LockUse::Keep) => read.inspect_err(|error| warn(error)).unwrap_or_default(),
        (read, LockUse::Ignore) => read.unwrap_or_default().ids_only(),
    };
    let project::Opened { mut document, warnings } = project::open(path, &cache.ids)?;
    warnings.iter().for_each(|warning| warn(format!("{}: {warning}", path.display())));
    let terrain = LoadedTerrain::load(&document.terrain, None, &Task::default())?;
    migrate(&mut document, &mut cache, &terrain).into_iter().for_each(note);
    Ok(OpenProject { document, cache, terrain })
}

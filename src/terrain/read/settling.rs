//! Waits for a heightmap that another program is still writing.

use std::path::Path;
use std::time::{Duration, SystemTime};

use super::error::{Problem, ReadError};
use super::options::ReadOptions;
use super::reading::{Reading, read_heightmap};
use super::sniffing::is_heightmap_name;
use crate::task::Task;

const PAUSE: Duration = Duration::from_millis(100);
/// A file that has been left alone this long is as its writer means it.
const QUIET: Duration = Duration::from_millis(1000);
const MAX_PAUSES: usize = 600;

/// What changes with a file's content, but not with its permissions.
#[derive(Clone, Copy, PartialEq)]
pub struct Stamp {
    bytes: u64,
    written: Option<SystemTime>,
}

impl Stamp {
    /// A folder stands for its tiles, and not for a project that is saved among them.
    pub fn of(path: &Path) -> Option<Self> {
        let of_file =
            |path: &Path| path.metadata().ok().map(|facts| Self { bytes: facts.len(), written: facts.modified().ok() });
        let Ok(entries) = path.read_dir() else { return of_file(path) };
        let tiles = entries.flatten().map(|entry| entry.path()).filter(|file| is_heightmap_name(file));
        let merged = |a: Self, b: Self| Self { bytes: a.bytes + b.bytes, written: a.written.max(b.written) };
        tiles.filter_map(|tile| of_file(&tile)).reduce(merged)
    }

    fn is_fresh(self) -> bool {
        self.written.and_then(|written| written.elapsed().ok()).is_some_and(|age| age < QUIET)
    }
}

/// Reads again if the file changes during the read, or soon after one that fails.
pub fn read_when_whole(path: &Path, options: &ReadOptions, task: &Task) -> Result<Reading, ReadError> {
    let mut pauses = 0..MAX_PAUSES;
    loop {
        let stamp = Stamp::of(path);
        let result = read_heightmap(path, options, task);
        let has_changed = || Stamp::of(path) != stamp;
        if !has_changed() && (result.is_ok() || !stamp.is_some_and(Stamp::is_fresh)) {
            return result;
        }
        while Stamp::of(path).is_some_and(Stamp::is_fresh) {
            task.check().map_err(|cancelled| ReadError::new(path, cancelled.into()))?;
            pauses.next().ok_or_else(|| ReadError::new(path, Problem::StillWritten))?;
            std::thread::sleep(PAUSE);
        }
        if !has_changed() {
            return result;
        }
        pauses.next().ok_or_else(|| ReadError::new(path, Problem::StillWritten))?;
    }
}

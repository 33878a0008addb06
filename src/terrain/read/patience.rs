//! Waits for a heightmap that another program is still writing.

use std::path::Path;
use std::time::{Duration, SystemTime};

use super::{Problem, ReadError, ReadOptions, Reading, read_heightmap};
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
    pub fn of(path: &Path) -> Option<Self> {
        path.metadata().ok().map(|facts| Self { bytes: facts.len(), written: facts.modified().ok() })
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

//! Makes processes that read, change and save one project take turns.

use std::fs::File;
use std::io;
use std::path::Path;

use crate::storage::atomic::WriteError;

/// Held until it is dropped, or the process ends.
///
/// The project's own file can't carry it, since a save replaces that file and Windows bars readers from a locked one.
pub struct WriteLock {
    _file: File,
}

impl WriteLock {
    /// Waits for any other holder.
    pub fn acquire(project: &Path) -> Result<Self, WriteError> {
        let real = project.canonicalize().unwrap_or_else(|_| project.to_owned());
        let lock = |file: File| file.lock().map(|()| Self { _file: file });
        // Windows and some network drives can't lock a folder.
        let on_folder = File::open(real.parent().unwrap_or(&real)).and_then(lock);
        on_folder.or_else(|_| stand_in(&real).and_then(lock)).map_err(WriteError::at(project))
    }
}

/// An empty file in the temporary folder, the same for every process.
fn stand_in(project: &Path) -> io::Result<File> {
    let hash = xxhash_rust::xxh3::xxh3_64(project.as_os_str().as_encoded_bytes());
    let path = std::env::temp_dir().join(format!("switchback-{hash:016x}.lock"));
    // Another user's can only be read, which is enough to lock it.
    File::open(&path).or_else(|_| File::options().write(true).create(true).truncate(false).open(&path))
}

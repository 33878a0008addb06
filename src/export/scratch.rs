//! A hidden folder for an export's unfinished files.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use tempfile::TempDir;

const PREFIX: &str = ".switchback-";
/// A file with this name and text proves that an export made its folder. It is locked while that export runs.
const MARKER_NAME: &str = "unfinished-export.txt";
const MARKER_TEXT: &str = "Switchback's unfinished files. The next export deletes this folder.\n";

/// It is deleted when it is dropped.
pub struct ScratchFolder {
    /// It comes first, since Windows can't remove a file that is open.
    _marker: File,
    folder: TempDir,
}

impl ScratchFolder {
    /// Also deletes those that killed exports left in `parent`.
    pub fn new(parent: &Path) -> io::Result<Self> {
        for entry in parent.read_dir()?.flatten() {
            if entry.file_name().to_string_lossy().starts_with(PREFIX) && is_abandoned(&entry.path()) {
                let _ = fs::remove_dir_all(entry.path());
            }
        }
        let folder = TempDir::with_prefix_in(PREFIX, parent)?;
        let mut marker = File::create(folder.path().join(MARKER_NAME))?;
        // On a drive without locks it stays empty, so that no other export takes the folder for abandoned.
        if marker.lock().is_ok() {
            marker.write_all(MARKER_TEXT.as_bytes())?;
        }
        Ok(Self { _marker: marker, folder })
    }

    pub fn path_of(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// Neither this export nor a later one will delete it.
    pub fn keep(&mut self) {
        self.folder.disable_cleanup(true);
        let _ = fs::remove_file(self.path_of(MARKER_NAME));
    }
}

fn is_abandoned(folder: &Path) -> bool {
    let (path, mut text) = (folder.join(MARKER_NAME), String::new());
    path.metadata().is_ok_and(|facts| facts.len() == MARKER_TEXT.len() as u64)
        && File::options().read(true).write(true).open(path).is_ok_and(|mut marker| {
            marker.try_lock().is_ok() && marker.read_to_string(&mut text).is_ok() && text == MARKER_TEXT
        })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_folder_that_a_killed_export_left_is_deleted() {
        let parent = TempDir::new().unwrap();
        let [theirs, killed] = [".switchback-backup", ".switchback-Ab3xYz"].map(|name| parent.path().join(name));
        for (folder, text) in [(&theirs, "mine"), (&killed, MARKER_TEXT)] {
            fs::create_dir(folder).unwrap();
            fs::write(folder.join(MARKER_NAME), text).unwrap();
        }
        let running = ScratchFolder::new(parent.path()).unwrap();
        drop(ScratchFolder::new(parent.path()).unwrap());
        assert_eq!([theirs.exists(), running.folder.path().exists(), killed.exists()], [true, true, false]);
    }
}

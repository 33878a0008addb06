//! Writes a set of files so that either all of them change or none does.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use tempfile::TempDir;

use super::ExportError;
use crate::storage::atomic::{WriteError, is_same_file, replaceable};

const SCRATCH_PREFIX: &str = ".switchback-";
const ABANDONED_AFTER: Duration = Duration::from_secs(24 * 3600);

/// Files are written into a hidden folder beside their destination, and renamed into place together.
pub(super) struct Staging<'a> {
    folder: &'a Path,
    /// Files that the project reads, which must never be written over.
    inputs: Vec<&'a Path>,
    /// For each file, its path below the folder. Its index names it in `scratch`.
    files: Mutex<Vec<PathBuf>>,
    scratch: TempDir,
    /// It comes after `scratch`, so that it is dropped once that is gone.
    made: MadeFolders,
}

/// Folders that this export made, which go again if they are empty when it ends.
struct MadeFolders(Vec<PathBuf>);

impl MadeFolders {
    fn make(&mut self, folder: &Path) -> io::Result<()> {
        let missing: Vec<&Path> =
            folder.ancestors().take_while(|folder| !folder.as_os_str().is_empty() && !folder.exists()).collect();
        self.0.extend(missing.into_iter().rev().map(Path::to_owned));
        fs::create_dir_all(folder)
    }
}

impl Drop for MadeFolders {
    fn drop(&mut self) {
        self.0.iter().rev().for_each(|folder| drop(fs::remove_dir(folder)));
    }
}

/// Removes what an export that was killed left behind.
fn remove_abandoned(folder: &Path) {
    for entry in folder.read_dir().into_iter().flatten().flatten() {
        let age = || entry.metadata().ok()?.modified().ok()?.elapsed().ok();
        if entry.file_name().to_string_lossy().starts_with(SCRATCH_PREFIX) && age() > Some(ABANDONED_AFTER) {
            let _ = fs::remove_dir_all(entry.path());
        }
    }
}

impl<'a> Staging<'a> {
    pub fn new(folder: &'a Path, inputs: Vec<&'a Path>) -> Result<Self, ExportError> {
        remove_abandoned(folder);
        let mut made = MadeFolders(Vec::new());
        let scratch = made
            .make(folder)
            .and_then(|()| TempDir::with_prefix_in(SCRATCH_PREFIX, folder))
            .map_err(WriteError::at(folder))?;
        Ok(Self { folder, inputs, files: Mutex::default(), scratch, made })
    }

    pub fn has(&self, relative: &Path) -> bool {
        self.folder.join(relative).exists()
    }

    pub fn write(
        &self,
        relative: &Path,
        content: impl FnOnce(&mut BufWriter<File>) -> io::Result<()>,
    ) -> Result<(), ExportError> {
        let path = self.folder.join(relative);
        if self.inputs.iter().any(|input| is_same_file(input, &path)) {
            return Err(ExportError::OntoInput(path));
        }
        let index = {
            let mut files = self.files.lock().unwrap_or_else(PoisonError::into_inner);
            files.push(relative.to_owned());
            files.len() - 1
        };
        let write = || {
            // `commit` would find this too, but only after all the work.
            replaceable(&path)?;
            let mut out = BufWriter::with_capacity(1 << 16, File::create(self.scratch.path().join(index.to_string()))?);
            content(&mut out)?;
            out.flush()?;
            out.get_ref().sync_all()
        };
        Ok(write().map_err(WriteError::at(&path))?)
    }

    /// If one file can't be put in place, as when an engine holds it open, those before it are put back.
    pub fn commit(mut self) -> Result<(), ExportError> {
        let files = std::mem::take(self.files.get_mut().unwrap_or_else(PoisonError::into_inner));
        let mut placed: Vec<Placed> = Vec::new();
        for (index, relative) in files.iter().enumerate() {
            let path = self.folder.join(relative);
            match self.place(index, &path) {
                Ok(file) => placed.push(file),
                Err(cause) => {
                    let stranded = placed.iter().filter(|file| file.take_back().is_err()).count();
                    // The old files that could not be put back are still in there.
                    self.scratch.disable_cleanup(stranded > 0);
                    return Err(WriteError { path, cause }.into());
                }
            }
        }
        Ok(())
    }

    fn place(&mut self, index: usize, path: &Path) -> io::Result<Placed> {
        self.made.make(path.parent().unwrap_or(self.folder))?;
        let path = replaceable(path)?;
        // A second name keeps the old file, so that there is no moment at which the first is missing.
        let kept = path.exists().then(|| self.scratch.path().join(format!("old-{index}")));
        if let Some(kept) = &kept {
            fs::hard_link(&path, kept).or_else(|_| fs::copy(&path, kept).map(drop))?;
        }
        fs::rename(self.scratch.path().join(index.to_string()), &path)?;
        Ok(Placed { path, kept })
    }
}

/// A new file that is in its place.
struct Placed {
    path: PathBuf,
    /// Where the file that it replaced is.
    kept: Option<PathBuf>,
}

impl Placed {
    fn take_back(&self) -> io::Result<()> {
        match &self.kept {
            Some(kept) => fs::rename(kept, &self.path),
            None => fs::remove_file(&self.path),
        }
    }
}

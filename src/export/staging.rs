//! Writes a set of files so that either all of them change or none does.

use std::collections::btree_map::{BTreeMap, Entry};
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::ExportError;
use super::file_set::FileSet;
use super::scratch::ScratchFolder;
use crate::storage::atomic::{WriteError, rename, replaceable};
use crate::task::Cancelled;
use crate::task::interrupt::{InterruptGuard, on_interrupt};

/// Files are written into hidden folders near their destinations, and renamed into place together.
pub(super) struct Staging<'a> {
    folder: &'a Path,
    /// Files that the project reads, which must never be written over.
    inputs: &'a FileSet,
    /// `None` once an interrupt has discarded it.
    transaction: Arc<Mutex<Option<Transaction>>>,
    _interrupt: InterruptGuard,
}

/// Dropping it removes all that has not been committed.
#[derive(Default)]
struct Transaction {
    files: Vec<StagedFile>,
    /// By the folder that each is in. A rename can't cross drives, and any folder may be a link or a mount.
    scratch: BTreeMap<PathBuf, ScratchFolder>,
    /// Parents first.
    new_folders: Vec<PathBuf>,
}

struct StagedFile {
    destination: PathBuf,
    staged: PathBuf,
}

/// A new file that is in its place.
struct Replacement {
    path: PathBuf,
    /// Where the file that it replaced is.
    backup: Option<PathBuf>,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl<'a> Staging<'a> {
    pub fn new(folder: &'a Path, inputs: &'a FileSet) -> Result<Self, ExportError> {
        let transaction = Arc::new(Mutex::new(Some(Transaction::default())));
        let shared = Arc::clone(&transaction);
        let staging = Self { folder, inputs, transaction, _interrupt: on_interrupt(move || *lock(&shared) = None) };
        staging.with_transaction(|open| open.make_folder(folder).map_err(WriteError::at(folder)))?;
        Ok(staging)
    }

    /// An interrupt waits for `work`.
    fn with_transaction<T>(
        &self,
        work: impl FnOnce(&mut Transaction) -> Result<T, WriteError>,
    ) -> Result<T, ExportError> {
        Ok(work(lock(&self.transaction).as_mut().ok_or(Cancelled)?)?)
    }

    pub fn has(&self, relative: &Path) -> bool {
        self.folder.join(relative).exists()
    }

    /// Returns where the file is until the commit.
    pub fn write(
        &self,
        relative: &Path,
        content: impl FnOnce(&mut BufWriter<File>) -> io::Result<()>,
    ) -> Result<PathBuf, ExportError> {
        let path = self.folder.join(relative);
        if self.inputs.contains(&path) {
            return Err(ExportError::OntoInput(path));
        }
        let (file, staged) = self.with_transaction(|open| open.create(&path).map_err(WriteError::at(&path)))?;
        let mut out = BufWriter::with_capacity(1 << 16, file);
        let written = content(&mut out).and_then(|()| out.flush()).and_then(|()| out.get_ref().sync_all());
        written.map_err(WriteError::at(&path))?;
        Ok(staged)
    }

    /// If one file can't be put in place, as when an engine holds it open, those before it are put back.
    pub fn commit(self) -> Result<(), ExportError> {
        self.with_transaction(Transaction::commit)
    }
}

impl Drop for Staging<'_> {
    fn drop(&mut self) {
        *lock(&self.transaction) = None;
    }
}

impl Transaction {
    fn make_folder(&mut self, folder: &Path) -> io::Result<()> {
        let missing: Vec<&Path> =
            folder.ancestors().take_while(|folder| !folder.as_os_str().is_empty() && !folder.exists()).collect();
        self.new_folders.extend(missing.into_iter().rev().map(Path::to_owned));
        fs::create_dir_all(folder)
    }

    fn create(&mut self, destination: &Path) -> io::Result<(File, PathBuf)> {
        let real = std::path::absolute(replaceable(destination)?)?;
        let nearest = real.ancestors().find(|folder| folder.is_dir()).ok_or(io::ErrorKind::NotFound)?;
        let scratch = match self.scratch.entry(nearest.canonicalize()?) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => entry.insert(ScratchFolder::new(nearest)?),
        };
        let staged = scratch.path_of(&self.files.len().to_string());
        self.files.push(StagedFile { destination: destination.to_owned(), staged: staged.clone() });
        Ok((File::create(&staged)?, staged))
    }

    fn commit(&mut self) -> Result<(), WriteError> {
        let mut done: Vec<Replacement> = Vec::new();
        for file in std::mem::take(&mut self.files) {
            match self.replace(&file) {
                Ok(replacement) => done.push(replacement),
                Err(cause) => {
                    if done.iter().filter(|replacement| replacement.roll_back().is_err()).count() > 0 {
                        // They hold the old files that could not be put back.
                        self.scratch.values_mut().for_each(ScratchFolder::keep);
                    }
                    return Err(WriteError::at(&file.destination)(cause));
                }
            }
        }
        Ok(())
    }

    fn replace(&mut self, StagedFile { destination, staged }: &StagedFile) -> io::Result<Replacement> {
        self.make_folder(&destination.with_file_name(""))?;
        let path = replaceable(destination)?;
        // A second name keeps the old file, so that there is no moment at which the first is missing.
        let backup = path.exists().then(|| staged.with_extension("old"));
        if let Some(backup) = &backup {
            fs::hard_link(&path, backup).or_else(|_| fs::copy(&path, backup).map(drop))?;
        }
        rename(staged, &path)?;
        Ok(Replacement { path, backup })
    }
}

impl Drop for Transaction {
    fn drop(&mut self) {
        self.scratch.clear();
        // Only those that are still empty go.
        self.new_folders.iter().rev().for_each(|folder| drop(fs::remove_dir(folder)));
    }
}

impl Replacement {
    fn roll_back(&self) -> io::Result<()> {
        match &self.backup {
            Some(backup) => rename(backup, &self.path),
            None => fs::remove_file(&self.path),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::LazyLock;

    use tempfile::TempDir;

    use super::*;

    static NO_INPUTS: LazyLock<FileSet> = LazyLock::new(FileSet::default);

    fn stage<'a>(folder: &'a Path, names: &[&str], text: &str) -> Staging<'a> {
        let staging = Staging::new(folder, &NO_INPUTS).unwrap();
        for name in names {
            staging.write(name.as_ref(), |out| out.write_all(text.as_bytes())).unwrap();
        }
        staging
    }

    #[test]
    #[cfg(target_os = "linux")]
    fn files_on_another_drive_are_replaced_and_put_back_with_the_rest() {
        let (out, other) = (TempDir::new().unwrap(), TempDir::new_in("/dev/shm").unwrap());
        fs::write(other.path().join("file"), "").unwrap();
        std::os::unix::fs::symlink(other.path(), out.path().join("linked")).unwrap();
        std::os::unix::fs::symlink(other.path().join("file"), out.path().join("file")).unwrap();
        let names = ["own", "file", "linked/a", "linked/new/b"];
        let texts = || names.map(|name| fs::read_to_string(out.path().join(name)).unwrap());
        stage(out.path(), &names, "first").commit().unwrap();
        assert_eq!(texts(), ["first"; 4]);

        let failing = stage(out.path(), &[&names[..], &["blocked"]].concat(), "second");
        fs::create_dir(out.path().join("blocked")).unwrap();
        assert!(failing.commit().is_err());
        assert_eq!(texts(), ["first"; 4]);
        assert_eq!([&out, &other].map(|folder| folder.path().read_dir().unwrap().count()), [4, 3]);
    }

    #[test]
    fn an_export_that_is_given_up_leaves_not_even_its_folder() {
        let parent = TempDir::new().unwrap();
        drop(stage(&parent.path().join("new/out"), &["a", "masks/b"], "text"));
        assert_eq!(parent.path().read_dir().unwrap().count(), 0);
    }
}

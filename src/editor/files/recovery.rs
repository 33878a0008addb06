//! Autosave: a copy of unsaved work that outlives a crash. Its owner holds a file lock, which tells a copy that is in
//! use from one that was left behind.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::SystemTime;

use eframe::egui::Context;
use serde::{Deserialize, Serialize};

use crate::editor::background::{Background, Pace, Same};
use crate::editor::session::Session;
use crate::project::{self, Document, EXTENSION, HeightSource};
use crate::solve::SolveCache;
use crate::storage::atomic::{WriteError, write_atomically};
use crate::task::interrupt::{InterruptGuard, on_interrupt};

const OWNER_EXTENSION: &str = "owner";
const ORIGIN_EXTENSION: &str = "origin";

/// The files of one copy, which share a name.
pub struct Slot {
    project: PathBuf,
    _lock: File,
}

/// What the copy is a copy of.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Provenance {
    pub title: String,
    pub project: Option<PathBuf>,
    pub file_time: Option<SystemTime>,
    is_on_demo: bool,
    /// The copy only carries a saved document into a new window.
    #[serde(default)]
    pub is_saved: bool,
}

/// A copy whose editor has gone.
pub struct Orphan {
    pub slot: Slot,
    pub origin: Provenance,
}

#[derive(Clone, PartialEq)]
struct Snapshot {
    document: Same<Document>,
    cache: Same<SolveCache>,
    origin: Provenance,
}

/// Shared by every thread that may have to finish the copy.
#[derive(Default)]
struct Keeper {
    /// The newest that is not on disk yet. It has its own lock, so that no frame waits for the drive.
    pending: Mutex<Option<Snapshot>>,
    disk: Mutex<AutosaveFolder>,
}

#[derive(Default)]
struct AutosaveFolder {
    /// `None` once the editor is closing.
    path: Option<PathBuf>,
    slot: Option<Slot>,
}

pub struct Autosave {
    keeper: Arc<Keeper>,
    /// With `None`, the copy is removed.
    writer: Background<Option<Snapshot>, WriteError>,
    has_complained: bool,
    _interrupt: InterruptGuard,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Slot {
    fn claim(owner: &Path) -> std::io::Result<Self> {
        let lock = File::options().create(true).append(true).open(owner)?;
        lock.try_lock()?;
        Ok(Self { project: owner.with_extension(EXTENSION), _lock: lock })
    }

    fn new(folder: &Path) -> Result<Self, WriteError> {
        let owner = folder.join(format!("{:016x}.{OWNER_EXTENSION}", fastrand::u64(..)));
        fs::create_dir_all(folder).and_then(|()| Self::claim(&owner)).map_err(|cause| WriteError { path: owner, cause })
    }

    fn write(&self, Snapshot { document, cache, origin }: &Snapshot) -> Result<(), WriteError> {
        write_atomically(&self.project.with_extension(ORIGIN_EXTENSION), |out| {
            crate::storage::json::write(out, origin)
        })?;
        project::save(document, &self.project)?;
        cache.write_beside(&self.project)
    }

    pub fn discard(self) {
        let Self { project, _lock: lock } = self;
        let files = [project.clone(), project.with_added_extension("bak"), SolveCache::path_beside(&project)];
        files
            .into_iter()
            .chain([project.with_extension(ORIGIN_EXTENSION)])
            .for_each(|path| drop(fs::remove_file(path)));
        // Windows can't remove a file that is open.
        drop(lock);
        let _ = fs::remove_file(project.with_extension(OWNER_EXTENSION));
    }
}

impl Orphan {
    /// The latest in a folder.
    pub fn find(folder: &Path) -> Option<Self> {
        let paths = folder.read_dir().ok()?.flatten().map(|entry| entry.path());
        let owners = paths.filter(|path| path.extension().is_some_and(|own| own == OWNER_EXTENSION));
        let orphans = owners.filter_map(|owner| Self::claim(&owner));
        orphans.max_by_key(|orphan| orphan.slot.project.metadata().and_then(|facts| facts.modified()).ok())
    }

    /// By the path of any of its files.
    pub fn claim(path: &Path) -> Option<Self> {
        let origin = serde_json::from_slice(&fs::read(path.with_extension(ORIGIN_EXTENSION)).ok()?).ok()?;
        let slot = Slot::claim(&path.with_extension(OWNER_EXTENSION)).ok().filter(|slot| slot.project.is_file())?;
        Some(Self { slot, origin })
    }

    pub fn copy(&self) -> &Path {
        &self.slot.project
    }
}

impl Provenance {
    /// Makes the copy's document what it was.
    pub fn restore(&self, document: &mut Document) {
        if self.is_on_demo {
            document.terrain.heightmap = HeightSource::Demo;
        }
        // Its paths lead out of the folder of copies, which is no way to show them.
        for path in document.inputs().map(Path::to_owned).collect::<Vec<_>>() {
            let real = path.parent().and_then(|folder| folder.canonicalize().ok()).zip(path.file_name());
            real.into_iter().for_each(|(folder, name)| document.relink(&path, &folder.join(name)));
        }
    }
}

impl Snapshot {
    fn of(session: &Session) -> Self {
        let origin = Provenance {
            title: session.title(),
            project: session.path().and_then(|path| std::path::absolute(path).ok()),
            file_time: session.file_time,
            is_on_demo: session.document().terrain.heightmap == HeightSource::Demo,
            is_saved: !session.has_unsaved_changes(),
        };
        Self { document: Same::of(session.document()), cache: Same(session.cache()), origin }
    }
}

impl Keeper {
    /// Returns once the newest snapshot is on disk, whichever thread writes it.
    fn flush(&self) -> Result<(), WriteError> {
        let AutosaveFolder { path, slot } = &mut *lock(&self.disk);
        let (Some(folder), Some(snapshot)) = (path, lock(&self.pending).take()) else { return Ok(()) };
        let own = slot.take().map_or_else(|| Slot::new(folder), Ok)?;
        slot.insert(own).write(&snapshot)
    }

    fn discard(&self) {
        lock(&self.disk).slot.take().into_iter().for_each(Slot::discard);
    }
}

impl Autosave {
    /// With no folder, it does nothing.
    pub fn new(ctx: &Context, folder: Option<PathBuf>) -> Self {
        let keeper = Arc::new(Keeper::default());
        lock(&keeper.disk).path = folder;
        let (for_writer, for_interrupt) = (Arc::clone(&keeper), Arc::clone(&keeper));
        let writer =
            Background::start(ctx, Pace::Quick, move |snapshot: Option<Snapshot>, _, deliver| match snapshot {
                Some(_) => for_writer.flush().err().into_iter().for_each(deliver),
                None => for_writer.discard(),
            });
        Self { keeper, writer, has_complained: false, _interrupt: on_interrupt(move || drop(for_interrupt.flush())) }
    }

    /// Starts to copy each edit at once, since a program can be ended with no warning. A drag is copied when it is
    /// over. Returns why it failed, once.
    pub fn update(&mut self, session: &Session, is_dragging: bool) -> Option<WriteError> {
        let is_copied = |copy: &Snapshot| {
            copy.document == Same::of(session.document())
                && (!session.is_settled() || copy.cache == Same(session.cache()))
                && copy.origin.file_time == session.file_time
        };
        if !session.has_unsaved_changes() {
            self.request(None);
        } else if !is_dragging && !self.writer.wanted().and_then(Option::as_ref).is_some_and(is_copied) {
            self.request(Some(Snapshot::of(session)));
        }
        self.writer.take().filter(|_| !std::mem::replace(&mut self.has_complained, true))
    }

    fn request(&mut self, snapshot: Option<Snapshot>) {
        lock(&self.keeper.pending).clone_from(&snapshot);
        self.writer.want(Some(snapshot));
    }

    /// Copies the session before it returns, and leaves the copy for another editor. Returns its path.
    pub fn hand_over(&mut self, session: &Session) -> Result<Option<PathBuf>, WriteError> {
        // A removal that is still queued must not come after this.
        let mut disk = std::mem::take(&mut *lock(&self.keeper.disk));
        let Some(folder) = &disk.path else { return Ok(None) };
        let slot = disk.slot.take().map_or_else(|| Slot::new(folder), Ok)?;
        slot.write(&Snapshot::of(session))?;
        Ok(Some(slot.project))
    }

    /// Recovered work stays in its copy until it is saved.
    pub fn adopt(&mut self, slot: Slot) {
        lock(&self.keeper.disk).slot.replace(slot).into_iter().for_each(Slot::discard);
    }

    /// The designer has saved the work, or let it go.
    pub fn close(&mut self) {
        lock(&self.keeper.disk).path = None;
        self.keeper.discard();
    }

    #[cfg(any(test, feature = "unstable"))]
    pub fn is_busy(&self) -> bool {
        self.writer.running().is_some()
    }
}

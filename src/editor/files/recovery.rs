//! Autosave: a copy of unsaved work that outlives a crash. Its owner holds a file lock, which tells a copy that is in
//! use from one that was left behind.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant, SystemTime};

use eframe::egui::Context;
use serde::{Deserialize, Serialize};

use crate::editor::background::{Background, Pace, Same};
use crate::editor::session::Session;
use crate::project::{self, Document, EXTENSION, HeightSource};
use crate::solve::SolveCache;
use crate::storage::atomic::{WriteError, write_atomically};

/// A crash costs at most this much work, besides the gesture in hand.
const INTERVAL: Duration = Duration::from_secs(if cfg!(test) { 0 } else { 5 });
const OWNER_EXTENSION: &str = "owner";
const ORIGIN_EXTENSION: &str = "origin";

/// The files of one copy, which share a name.
pub struct Slot {
    project: PathBuf,
    _lock: File,
}

/// What the copy is a copy of.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Origin {
    pub title: String,
    pub project: Option<PathBuf>,
    pub file_time: Option<SystemTime>,
    is_on_demo: bool,
}

/// A copy whose editor has gone.
pub struct Orphan {
    pub slot: Slot,
    pub origin: Origin,
}

#[derive(Clone, PartialEq)]
struct Snapshot {
    document: Same<Document>,
    cache: Same<SolveCache>,
    origin: Origin,
}

#[derive(Default)]
struct Keeper {
    /// `None` once the editor is closing.
    folder: Option<PathBuf>,
    slot: Option<Slot>,
}

pub struct Autosave {
    keeper: Arc<Mutex<Keeper>>,
    /// With `None`, the copy is removed.
    writer: Background<Option<Snapshot>, WriteError>,
    unsaved_since: Option<Instant>,
    has_complained: bool,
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
        let owners = folder.read_dir().ok()?.flatten().map(|entry| entry.path());
        let adopt = |owner: PathBuf| {
            let slot = Slot::claim(&owner).ok().filter(|slot| slot.project.is_file())?;
            let origin = serde_json::from_slice(&fs::read(owner.with_extension(ORIGIN_EXTENSION)).ok()?).ok()?;
            Some(Self { slot, origin })
        };
        let orphans =
            owners.filter(|path| path.extension().is_some_and(|own| own == OWNER_EXTENSION)).filter_map(adopt);
        orphans.max_by_key(|orphan| orphan.slot.project.metadata().and_then(|facts| facts.modified()).ok())
    }

    pub fn copy(&self) -> &Path {
        &self.slot.project
    }
}

impl Origin {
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

impl Autosave {
    /// With no folder, it does nothing.
    pub fn new(ctx: &Context, folder: Option<PathBuf>) -> Self {
        let keeper = Arc::new(Mutex::new(Keeper { folder, slot: None }));
        let shared = Arc::clone(&keeper);
        let writer = Background::start(ctx, Pace::Quick, move |snapshot: Option<Snapshot>, _, deliver| {
            let Keeper { folder, slot } = &mut *shared.lock().unwrap_or_else(PoisonError::into_inner);
            match (snapshot, folder) {
                (Some(snapshot), Some(folder)) => {
                    let own = slot.take().map_or_else(|| Slot::new(folder), Ok);
                    own.and_then(|own| slot.insert(own).write(&snapshot)).err().into_iter().for_each(deliver);
                }
                _ => slot.take().into_iter().for_each(Slot::discard),
            }
        });
        Self { keeper, writer, unsaved_since: None, has_complained: false }
    }

    /// Returns why it failed, once.
    pub fn update(&mut self, ctx: &Context, session: &Session) -> Option<WriteError> {
        let (document, copied) = (Same::of(session.document()), self.writer.wanted().and_then(Option::as_ref));
        let is_copied = |copy: &Snapshot| {
            copy.document == document && (!session.is_settled() || copy.cache == Same(session.cache()))
        };
        if !session.has_unsaved_changes() {
            self.unsaved_since = None;
            self.writer.want(Some(None));
        } else if !session.history.is_mid_gesture() && !copied.is_some_and(is_copied) {
            match INTERVAL.checked_sub(self.unsaved_since.get_or_insert_with(Instant::now).elapsed()) {
                Some(wait) => ctx.request_repaint_after(wait),
                None => {
                    let origin = Origin {
                        title: session.title(),
                        project: session.path().and_then(|path| std::path::absolute(path).ok()),
                        file_time: session.file_time,
                        is_on_demo: document.terrain.heightmap == HeightSource::Demo,
                    };
                    self.unsaved_since = None;
                    self.writer.want(Some(Some(Snapshot { document, cache: Same(session.cache()), origin })));
                }
            }
        }
        self.writer.take().filter(|_| !std::mem::replace(&mut self.has_complained, true))
    }

    /// Recovered work stays in its copy until it is saved.
    pub fn adopt(&mut self, slot: Slot) {
        let old = self.keeper.lock().unwrap_or_else(PoisonError::into_inner).slot.replace(slot);
        old.into_iter().for_each(Slot::discard);
    }

    /// The designer has saved the work, or let it go.
    pub fn close(&mut self) {
        let keeper = std::mem::take(&mut *self.keeper.lock().unwrap_or_else(PoisonError::into_inner));
        keeper.slot.into_iter().for_each(Slot::discard);
    }

    #[cfg(any(test, feature = "unstable"))]
    pub fn is_busy(&self) -> bool {
        self.writer.running().is_some()
    }
}

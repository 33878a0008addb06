//! Notices when another program writes a file that the document reads.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use eframe::egui::Context;
use notify::{EventKind, RecursiveMode, Watcher as _};

use crate::terrain::Stamp;

/// A large file is written in many steps, so it is read only once it has been left alone this long.
pub(super) const QUIET: Duration = Duration::from_millis(600);

#[derive(Default)]
pub struct Watcher {
    paths: Vec<PathBuf>,
    /// `None` where the system can't watch, and then F5 has to do.
    watching: Option<notify::RecommendedWatcher>,
    pub changes: Arc<Changes>,
}

#[derive(Default)]
pub struct Changes {
    files: Vec<PathBuf>,
    /// Held while the drive is asked, so no frame takes it.
    stamps: Mutex<Vec<Option<Stamp>>>,
    latest: Mutex<Option<Instant>>,
}

impl Changes {
    /// For when the files are about to be read anyway.
    pub fn forget(&self) {
        let mut stamps = lock(&self.stamps);
        *stamps = self.read_stamps();
        *lock(&self.latest) = None;
    }

    fn look_for_more(&self, ctx: &Context) {
        let mut stamps = lock(&self.stamps);
        if std::mem::replace(&mut *stamps, self.read_stamps()) != *stamps {
            *lock(&self.latest) = Some(Instant::now());
            ctx.request_repaint_after(QUIET);
        }
    }

    fn read_stamps(&self) -> Vec<Option<Stamp>> {
        self.files.iter().map(|file| Stamp::of(file)).collect()
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A missing file is watched for in its folder.
fn real_path(path: &Path) -> Option<PathBuf> {
    let in_folder = || Some(std::path::absolute(path).ok()?.parent()?.canonicalize().ok()?.join(path.file_name()?));
    path.canonicalize().ok().or_else(in_folder)
}

impl Watcher {
    pub fn watch<'a>(&mut self, ctx: &Context, paths: impl Iterator<Item = &'a Path>) {
        let paths: Vec<&Path> = paths.collect();
        if paths == self.paths {
            return;
        }
        *self = Self { paths: paths.into_iter().map(Path::to_owned).collect(), ..Self::default() };
        let real: Vec<PathBuf> = self.paths.iter().filter_map(|path| real_path(path)).collect();
        self.changes = Arc::new(Changes { files: real.clone(), ..Changes::default() });
        self.changes.forget();
        let (ctx, changes) = (ctx.clone(), Arc::clone(&self.changes));
        let on_event = move |event: notify::Result<notify::Event>| {
            let is_ours = |path: &PathBuf| changes.files.iter().any(|file| file.file_name() == path.file_name());
            if event.is_ok_and(|event| !matches!(event.kind, EventKind::Access(_)) && event.paths.iter().any(is_ours)) {
                changes.look_for_more(&ctx);
            }
        };
        self.watching = (!real.is_empty()).then(|| notify::recommended_watcher(on_event).ok()).flatten();
        // Many programs save by renaming a new file over the old, which only its folder sees.
        for folder in real.iter().filter_map(|path| path.parent()) {
            self.watching.as_mut().map(|watcher| watcher.watch(folder, RecursiveMode::NonRecursive));
        }
    }

    /// True once for each burst of changes, when it is over.
    pub fn take_change(&self, ctx: &Context) -> bool {
        let mut last_change = lock(&self.changes.latest);
        if let Some(wait) = last_change.and_then(|at| QUIET.checked_sub(at.elapsed())) {
            ctx.request_repaint_after(wait);
            return false;
        }
        last_change.take().is_some()
    }
}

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
    seen: Arc<Mutex<Seen>>,
}

#[derive(Default)]
struct Seen {
    files: Vec<PathBuf>,
    stamps: Vec<Option<Stamp>>,
    last_change: Option<Instant>,
}

impl Seen {
    /// Returns whether any file has changed since the last look.
    fn look_again(&mut self) -> bool {
        let stamps = self.files.iter().map(|file| Stamp::of(file)).collect();
        std::mem::replace(&mut self.stamps, stamps) != self.stamps
    }
}

fn lock(seen: &Mutex<Seen>) -> MutexGuard<'_, Seen> {
    seen.lock().unwrap_or_else(PoisonError::into_inner)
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
        lock(&self.seen).files.clone_from(&real);
        self.forget_changes();
        let (ctx, seen) = (ctx.clone(), Arc::clone(&self.seen));
        let on_event = move |event: notify::Result<notify::Event>| {
            let mut seen = lock(&seen);
            let is_ours = |path: &PathBuf| seen.files.iter().any(|file| file.file_name() == path.file_name());
            if event.is_ok_and(|event| !matches!(event.kind, EventKind::Access(_)) && event.paths.iter().any(is_ours))
                && seen.look_again()
            {
                seen.last_change = Some(Instant::now());
                ctx.request_repaint_after(QUIET);
            }
        };
        self.watching = (!real.is_empty()).then(|| notify::recommended_watcher(on_event).ok()).flatten();
        // Many programs save by renaming a new file over the old, which only its folder sees.
        for folder in real.iter().filter_map(|path| path.parent()) {
            self.watching.as_mut().map(|watcher| watcher.watch(folder, RecursiveMode::NonRecursive));
        }
    }

    /// For when the files are about to be read anyway.
    pub fn forget_changes(&self) {
        let mut seen = lock(&self.seen);
        seen.look_again();
        seen.last_change = None;
    }

    /// True once for each burst of changes, when it is over.
    pub fn take_change(&self, ctx: &Context) -> bool {
        let last_change = &mut lock(&self.seen).last_change;
        if let Some(wait) = last_change.and_then(|at| QUIET.checked_sub(at.elapsed())) {
            ctx.request_repaint_after(wait);
            return false;
        }
        last_change.take().is_some()
    }
}

//! Notices when another program writes a file that the document reads. It polls, since the system's notifications
//! end when a folder is replaced, and network drives send none.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use eframe::egui::Context;

use crate::terrain::Stamp;

const POLL_INTERVAL: Duration = Duration::from_millis(250);
/// A large file is written in many steps, so it is read only once it has been left alone this long.
pub(super) const QUIET: Duration = Duration::from_millis(600);

#[derive(Default)]
pub struct Watcher {
    pub changes: Arc<Changes>,
}

#[derive(Default)]
pub struct Changes {
    paths: Vec<PathBuf>,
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

    fn poll(&self, ctx: &Context) {
        let mut stamps = lock(&self.stamps);
        if std::mem::replace(&mut *stamps, self.read_stamps()) != *stamps {
            *lock(&self.latest) = Some(Instant::now());
            ctx.request_repaint_after(QUIET);
        }
    }

    fn read_stamps(&self) -> Vec<Option<Stamp>> {
        self.paths.iter().map(|path| Stamp::of(path)).collect()
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Watcher {
    pub fn watch<'a>(&mut self, ctx: &Context, paths: impl Iterator<Item = &'a Path>) {
        let paths: Vec<&Path> = paths.collect();
        if paths == self.changes.paths {
            return;
        }
        self.changes =
            Arc::new(Changes { paths: paths.into_iter().map(Path::to_owned).collect(), ..Changes::default() });
        self.changes.forget();
        let (ctx, watched) = (ctx.clone(), Arc::downgrade(&self.changes));
        std::thread::spawn(move || {
            while watched.upgrade().map(|changes| changes.poll(&ctx)).is_some() {
                std::thread::sleep(POLL_INTERVAL);
            }
        });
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

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn a_folder_changes_with_its_tiles_and_with_nothing_else() {
        let folder = tempfile::tempdir().unwrap();
        let changes = Changes { paths: vec![folder.path().to_owned()], ..Changes::default() };
        let is_noticed = |name: &str, text: &str| {
            changes.forget();
            fs::write(folder.path().join(name), text).unwrap();
            changes.poll(&Context::default());
            lock(&changes.latest).is_some()
        };
        assert!(is_noticed("a_x0_y0.PNG", "new") && is_noticed("a_x0_y0.PNG", "longer"));
        assert!(!is_noticed("level.switchback", "{}"));
    }
}

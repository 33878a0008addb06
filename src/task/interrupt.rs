//! Tidying up when the program is told to end, by Ctrl+C, SIGTERM or the closing of its terminal.

use std::sync::{Arc, Mutex, MutexGuard, Once, PoisonError, Weak};

/// What shells report for a program that Ctrl+C ended.
const EXIT_CODE: i32 = 130;

type Cleanup = dyn Fn() + Send + Sync;

/// Its cleanup is registered until it is dropped.
pub struct InterruptGuard {
    _cleanup: Arc<Cleanup>,
}

/// `cleanup` runs on another thread, just before the program ends.
pub fn on_interrupt(cleanup: impl Fn() + Send + Sync + 'static) -> InterruptGuard {
    let (cleanup, mut all): (Arc<Cleanup>, _) = (Arc::new(cleanup), cleanups());
    all.retain(|old| old.strong_count() > 0);
    all.push(Arc::downgrade(&cleanup));
    InterruptGuard { _cleanup: cleanup }
}

/// An interrupt waits for `work`, which must not call into this module.
pub fn uninterrupted<T>(work: impl FnOnce() -> T) -> T {
    let _held = cleanups();
    work()
}

fn cleanups() -> MutexGuard<'static, Vec<Weak<Cleanup>>> {
    static CLEANUPS: Mutex<Vec<Weak<Cleanup>>> = Mutex::new(Vec::new());
    static HANDLER: Once = Once::new();
    HANDLER.call_once(|| {
        // It fails where the signals are to be ignored, as under `nohup`, and then they are left as they are.
        let _ = ctrlc::try_set_handler(|| {
            let all = cleanups();
            all.iter().filter_map(Weak::upgrade).for_each(|cleanup| cleanup());
            std::process::exit(EXIT_CODE);
        });
    });
    CLEANUPS.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Drop for InterruptGuard {
    /// Work that fails because of a cleanup waits here for the end, and so reports no error of its own.
    fn drop(&mut self) {
        drop(cleanups());
    }
}

//! Cancelling long work and watching its progress from another thread.

#[cfg(feature = "cli")]
pub mod interrupt;

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError};

use glam::DVec2;

/// A handle shared between a piece of work and whoever waits for it.
#[derive(Clone, Debug, Default)]
pub struct Task(Arc<Shared>);

#[derive(Debug, Default)]
struct Shared {
    cancelled: Arc<AtomicBool>,
    steps_expected: AtomicUsize,
    steps_done: AtomicUsize,
    trace: Option<Mutex<Vec<Visits>>>,
    setback: Mutex<Option<String>>,
}

/// The points that one search looked at.
#[derive(Debug)]
pub struct Visits {
    /// A search for the road itself, rather than a survey of a coarse grid.
    pub is_detailed: bool,
    /// The side of the square that each point stands for.
    pub spacing_m: f64,
    pub points: Vec<DVec2>,
}

/// The work stopped early because its [`Task`] was cancelled.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("cancelled")]
pub struct Cancelled;

impl Task {
    /// Cancelled with this one, but with progress of its own.
    pub fn subtask(&self) -> Self {
        Self(Arc::new(Shared { cancelled: Arc::clone(&self.0.cancelled), ..Shared::default() }))
    }

    /// A subtask that keeps what searches [`record`](Self::record).
    pub fn tracing(&self) -> Self {
        let cancelled = Arc::clone(&self.0.cancelled);
        Self(Arc::new(Shared { cancelled, trace: Some(Mutex::default()), ..Shared::default() }))
    }

    /// It costs nothing unless the task is tracing.
    pub fn record(&self, visits: impl FnOnce() -> Visits) {
        if let Some(trace) = &self.0.trace {
            let visits = visits();
            trace.lock().unwrap_or_else(PoisonError::into_inner).push(visits);
        }
    }

    pub fn take_trace(&self) -> Vec<Visits> {
        let take = |trace: &Mutex<_>| std::mem::take(&mut *trace.lock().unwrap_or_else(PoisonError::into_inner));
        self.0.trace.as_ref().map(take).unwrap_or_default()
    }

    /// Tells whoever waits that the work is likely to fail, long before it has tried everything.
    pub fn report_setback(&self, cause: String) {
        *self.0.setback.lock().unwrap_or_else(PoisonError::into_inner) = Some(cause);
    }

    pub fn setback(&self) -> Option<String> {
        self.0.setback.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    pub fn cancel(&self) {
        self.0.cancelled.store(true, Relaxed);
    }

    /// Long loops call this and return early with `?`.
    pub fn check(&self) -> Result<(), Cancelled> {
        if self.0.cancelled.load(Relaxed) { Err(Cancelled) } else { Ok(()) }
    }

    pub fn expect_steps(&self, count: usize) {
        self.0.steps_expected.fetch_add(count, Relaxed);
    }

    pub fn finish_steps(&self, count: usize) {
        self.0.steps_done.fetch_add(count, Relaxed);
    }

    /// The share of the expected steps that is done, from 0 to 1.
    pub fn progress(&self) -> f32 {
        let expected = self.0.steps_expected.load(Relaxed).max(1);
        (self.0.steps_done.load(Relaxed) as f32 / expected as f32).min(1.0)
    }
}

/// Runs work that has many short parallel steps on a thread of the pool. From outside it, each step would wake one
/// thread and put another to sleep.
pub fn in_pool<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    rayon::scope(|_| work())
}

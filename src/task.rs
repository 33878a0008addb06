//! Cancelling long work and watching its progress from another thread.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

/// A handle shared between a piece of work and whoever waits for it.
#[derive(Clone, Debug, Default)]
pub struct Task(Arc<Shared>);

#[derive(Debug, Default)]
struct Shared {
    cancelled: AtomicBool,
    steps_expected: AtomicUsize,
    steps_done: AtomicUsize,
}

/// The work stopped early because its [`Task`] was cancelled.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("cancelled")]
pub struct Cancelled;

impl Task {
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

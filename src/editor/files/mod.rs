//! Opening, saving, exporting and quitting, as one step at a time that never blocks the window.

mod asking;
mod chooser;
mod finishing;
mod flow;
mod jobs;
mod questions;
mod recovery;
mod starting;
mod state;

pub use chooser::{Dialogs, Purpose};
pub use jobs::OpenRequest;
pub use state::{Activity, Files, Leaving};

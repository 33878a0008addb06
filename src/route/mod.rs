//! Finding the cheapest way over the ground.

mod bound;
mod corridors;
mod geodesic;
pub mod grid;
mod metric;
mod relax;
pub mod search;
mod splice;

pub use bound::{DetourBound, Ellipse};
pub use geodesic::find_geodesic;
pub use metric::Lambda;

/// How hard to look.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Effort {
    /// Quick enough to follow the pointer.
    Draft,
    Full,
}

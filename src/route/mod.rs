//! Finding the cheapest way over the ground.

mod bound;
mod corridors;
mod drivable;
mod geodesic;
pub mod grid;
mod limits;
mod metric;
mod relax;
pub mod search;
mod splice;

pub use bound::{DetourBound, Ellipse};
pub use drivable::{Blockage, NoTrack, Prices, Scope, Track, TrackPoint, direction, find_tracks};
pub use geodesic::find_geodesic;
pub use limits::{Limits, SpanKind, SpanRule, Stop};
pub use metric::Lambda;

/// How hard to look.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Effort {
    /// Any way at all.
    Sketch,
    /// Quick enough to follow the pointer.
    Draft,
    Full,
}

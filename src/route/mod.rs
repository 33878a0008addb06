//! Finding the cheapest way over the ground.

mod bound;
mod centreline;
mod chains;
mod corridors;
mod drivable;
mod geodesic;
pub mod grid;
mod limits;
mod meeting;
mod metric;
mod neighbours;
mod queue;
mod relax;
pub mod search;
mod splice;

#[cfg(feature = "unstable")]
pub use grid::stencil;

pub use bound::{DetourBound, Ellipse};
pub use centreline::{Bed, Centreline, Foot};
pub use drivable::{Blockage, Departure, NoTrack, Prices, Scope, Track, TrackPoint, Tracker, direction};
pub use geodesic::find_geodesic;
pub use limits::{Crossings, Limits, SpanKind, SpanRule, Stop};
pub use meeting::{Meeting, Passage, crowded, meetings};
pub use metric::Lambda;
pub use neighbours::{HEADROOM_M, Neighbours, Plot, TOUCH_M};

/// How hard to look.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Effort {
    /// Any way at all.
    Sketch,
    /// Quick enough to follow the pointer.
    Draft,
    Full,
}

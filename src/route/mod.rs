//! Finding the cheapest way over the ground.

mod chains;
mod corridors;
mod detours;
mod effort;
mod geodesic;
pub mod grid;
mod hybrid;
mod price_field;
mod queue;
mod relax;
mod relaxer;
pub mod search;
mod splice;

pub use effort::Effort;
pub use geodesic::find_geodesic;
pub use hybrid::{Blockage, Departure, HybridAStar, Need, NoTrack, SearchBudget, Track, TrackPoint};
pub use price_field::{PriceField, PriceSample};

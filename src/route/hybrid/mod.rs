//! Hybrid A*: finding a road that keeps hard limits on grade, radius and earthwork.
//!
//! Two searches run in step, one from each end, since it is far easier to leave a tight spot than to find the
//! one way into it.

mod arc;
mod budget;
mod fan;
mod heuristic;
mod interval;
mod lattice;
mod leg_lattice;
mod meeting;
mod moves;
mod planner;
mod race;
mod rules;
mod search;
mod survey;
#[cfg(test)]
mod tests;
mod track;
mod tree;
mod vicinity;
mod wavefront;

pub use budget::{Need, SearchBudget};
pub use planner::HybridAStar;
pub use track::{Blockage, Departure, NoTrack, Track, TrackPoint};

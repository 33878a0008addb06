//! Checks a finished alignment against its limits, its ground and other roads.

mod engineered;
mod geodesic;
mod near_pairs;
mod other_roads;
mod recheck;
#[cfg(test)]
mod tests;
mod violation;

pub use engineered::{ABUTMENT_SHARE, Audit, audit, likely_spans};
pub use geodesic::HEIGHT_SHARE;
pub use near_pairs::for_each_near_pair;
pub use other_roads::{roads_near, violations_against};
pub use recheck::{Standard, inspect, inspect_overlaps};
pub use violation::{Violation, ViolationKind, ViolationPoint};

//! From the document's roads to requests.

mod fingerprint;
mod problem;
mod resolved_road;
mod resolver;

pub use fingerprint::{Landing, Steering, profile_digest};
pub use problem::RoadProblem;
pub use resolved_road::{ResolvedRoad, RoadLabel, RoadSource};
pub use resolver::Resolver;

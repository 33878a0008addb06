//! From a request to an audited alignment. It sees other roads only as obstacles.

mod context;
mod crossings;
mod engineered;
mod error;
mod geodesic;
mod lay;
mod levelling;
mod locked;
mod outlook;
mod ramp;
mod remedy;
mod repair;
mod routed;
mod start;
mod stops;

pub use context::RouteContext;
pub use engineered::choose_departure;
#[cfg(feature = "unstable")]
pub use error::NoRoute;
pub use error::{RoadError, WaypointRole};
pub use lay::{lay_alone, lay_road};
pub use outlook::{PromisingGround, prices_from, promising_ground};
pub use ramp::Lift;
pub use start::Start;
pub use stops::check_stops;

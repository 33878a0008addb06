//! Coordinate reference systems, and the way from one to another.

mod datum;
mod ellipsoid;
mod error;
mod registry;
mod system;
#[cfg(test)]
mod tests;
mod unit;
mod wkt;

pub(super) use ellipsoid::Ellipsoid;
pub use error::CrsError;
pub(super) use registry::definition_of;
pub use system::Crs;
pub(super) use unit::PlanUnit;
pub(super) use wkt::Wkt;

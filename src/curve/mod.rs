//! Cubic Hermite splines that can be followed at constant speed.
//!
//! Everything is in metres, with x east, y north and z up. Vectors are plain arrays, which every maths
//! library converts from.
//!
//! A [`Spline`] deserialises from the `knots` of a road in `roads.json`:
//!
//! ```
//! use switchback::curve::Spline;
//!
//! #[derive(serde::Deserialize)]
//! struct Road {
//!     knots: Spline,
//! }
//!
//! let road: Road = serde_json::from_str(
//!     r#"{"knots": [
//!         {"position": [0, 0, 0], "arrive": [10, 0, 0], "leave": [10, 0, 0]},
//!         {"position": [100, 0, 0], "arrive": [200, 0, 0], "leave": [200, 0, 0]}
//!     ]}"#,
//! )?;
//!
//! // Two seconds at 12 m/s, whatever the tangents' lengths.
//! let frame = road.knots.frame_at(2.0 * 12.0);
//! assert!((frame.position[0] - 24.0).abs() < 0.01);
//! assert_eq!(frame.up, [0.0, 0.0, 1.0]);
//! # Ok::<(), serde_json::Error>(())
//! ```

mod arc_length;
pub(crate) mod banded;
pub(crate) mod bspline;
pub(crate) mod fillet;
pub(crate) mod fit;
pub(crate) mod hermite;
pub(crate) mod plan;
pub(crate) mod polyline;
pub(crate) mod roads_version;
mod spline;
mod step_index;
pub(crate) mod through;

pub use hermite::Knot;
pub use spline::{Frame, Spline, SplineError};

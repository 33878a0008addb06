//! Switchback lays roads on terrain and exports them as cubic Hermite splines.

pub mod task;
pub mod terrain;
pub mod curve; pub mod route;

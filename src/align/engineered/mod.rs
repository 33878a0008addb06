//! Roads with hard limits: search for a track, smooth it, and audit the spline.

mod attempts;
mod continuation;
mod control_curve;
mod descent;
mod energy;
mod joins;
mod lay;
mod peaks;
mod probes;
mod problem;
mod quadratic;
mod remedies;
mod smoothing;
#[cfg(test)]
mod tests;

pub use lay::{choose_departure, lay_engineered};

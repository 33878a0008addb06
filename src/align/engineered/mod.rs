//! Roads with hard limits: search for a track, smooth it, and audit the spline.

mod attempts;
mod batch;
mod continuation;
mod control_curve;
mod descent;
mod energy;
mod ground_energy;
mod joins;
mod lay;
mod peaks;
mod penalty;
mod pins;
mod probes;
mod problem;
mod quadratic;
mod remedies;
mod smoothing;
#[cfg(test)]
mod tests;

pub use lay::{choose_departure, lay_engineered};

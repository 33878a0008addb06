//! Roads whose plan the designer has fixed, so that only their heights are solved.

mod lay;
mod plan;
mod remedies;
#[cfg(test)]
mod tests;

pub use lay::{DrawnRoad, lay_partly_drawn, lay_together, straight_through};
pub use plan::DrawnPlan;
pub use remedies::remedies_for;

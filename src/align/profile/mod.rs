//! The one way in which a fixed plan gets its heights: those that keep the limits with least earthwork.
//!
//! The unknowns are the height and the grade at each knot. Everything that is asked of a profile is linear in those,
//! so the best one is the minimum of a convex function, for one road or for all that meet each other.

mod convex;
mod grid;
mod meetings;
mod outline;
mod problem;
mod solver;
mod spans;
mod terms;

pub use problem::ProfileProblem;
pub use solver::solve_profiles;

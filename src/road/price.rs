//! What makes a road dear.

use glam::DVec2;

use super::limits::Limits;
use super::metric::Lambda;

/// Turning through a radian costs as much as this many tightest radii of road. It is what stops a road wobbling.
const TURN_COST_RADII: f64 = 1.6;

const FULL_EARTHWORK_COST: f64 = 0.8;

/// The weights of everything that makes a road dear, in metres of level road.
#[derive(Clone, Copy, Debug)]
pub struct CostWeights {
    pub lambda: Lambda,
    /// The cost of a typical metre. Calmness is priced in it, so that a high λ doesn't drown it out.
    pub metre: f64,
    pub per_radian: f64,
    /// For a metre of road at the earthwork limit; it grows with the square of the depth.
    pub full_earthwork: f64,
}

impl CostWeights {
    pub fn new(limits: &Limits, lambda: Lambda) -> Self {
        let metre = lambda.step_cost(DVec2::X, limits.max_grade.min(0.15) / 2.0);
        let per_radian = metre * TURN_COST_RADII * limits.min_radius_m.max(10.0);
        Self { lambda, metre, per_radian, full_earthwork: metre * FULL_EARTHWORK_COST }
    }
}

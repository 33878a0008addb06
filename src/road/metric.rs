//! What a road costs: dL² = dx² + dy² + (1 + λ)·dz², summed along the ground.

use glam::DVec2;
use serde::{Deserialize, Serialize};

use crate::terrain::{CLEARANCE_CELLS, Heightmap, Terrain};

/// The penalty on climbing. At 0, cost is length along the ground.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(try_from = "f64", into = "f64")]
#[cfg_attr(feature = "cli", schemars(extend("minimum" = 0, "maximum" = Lambda::MAX)))]
pub struct Lambda(f64);

#[derive(Clone, Copy, Debug, thiserror::Error)]
#[error("lambda is {0}, but it must be a number from 0 (the shortest road) to {max} (the most level)", max = Lambda::MAX)]
pub struct LambdaError(f64);

impl Lambda {
    pub const ZERO: Self = Self(0.0);
    pub const DEFAULT: Self = Self(20.0);
    /// Beyond this, the rounding of f32 heights would steer the road.
    pub const MAX: f64 = 1e6;

    pub fn new(value: f64) -> Result<Self, LambdaError> {
        if (0.0..=Self::MAX).contains(&value) { Ok(Self(value.abs())) } else { Err(LambdaError(value)) }
    }

    pub fn get(self) -> f64 {
        self.0
    }

    /// The weight of dz².
    pub fn climb_weight(self) -> f64 {
        1.0 + self.0
    }

    #[inline]
    pub fn step_cost(self, plan: DVec2, rise_m: f64) -> f64 {
        (plan.length_squared() + self.climb_weight() * rise_m * rise_m).sqrt()
    }

    /// The cost of a straight line in plan, adding up every cell it crosses.
    pub fn line_cost(self, heights: &Heightmap, from: DVec2, to: DVec2) -> f64 {
        let (mut cost, mut entry, mut entry_m) = (0.0, from, heights.height_at(from));
        for exit in heights.crossings(from, to) {
            let (middle_m, exit_m) = (heights.height_at(entry.midpoint(exit)), heights.height_at(exit));
            // The rise over each third of the parabola through the three heights.
            let (third, mean_m) = ((exit - entry) / 3.0, (exit_m - entry_m) / 3.0);
            let bend_m = 4.0 / 9.0 * (entry_m + exit_m - 2.0 * middle_m);
            for rise_m in [mean_m - bend_m, mean_m, mean_m + bend_m] {
                cost += self.step_cost(third, rise_m);
            }
            (entry, entry_m) = (exit, exit_m);
        }
        cost
    }

    /// With the cost factors of avoided and preferred ground.
    pub fn zoned_cost(self, terrain: &Terrain, path: &[DVec2]) -> f64 {
        let step_cost = |pair: &[DVec2]| {
            self.line_cost(terrain.heights(), pair[0], pair[1]) * terrain.cost_factor_along(pair[0], pair[1])
        };
        path.windows(2).map(step_cost).sum()
    }

    /// The same for one line, but infinite where a road may not go.
    pub fn open_line_cost(self, terrain: &Terrain, from: DVec2, to: DVec2) -> f64 {
        if terrain.is_clear(from, to, CLEARANCE_CELLS) { self.zoned_cost(terrain, &[from, to]) } else { f64::INFINITY }
    }
}

impl Default for Lambda {
    fn default() -> Self {
        Self::DEFAULT
    }
}

impl TryFrom<f64> for Lambda {
    type Error = LambdaError;

    fn try_from(value: f64) -> Result<Self, LambdaError> {
        Self::new(value)
    }
}

impl From<Lambda> for f64 {
    fn from(lambda: Lambda) -> Self {
        lambda.0
    }
}

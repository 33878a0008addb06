//! The energy of one segment near its present shape, as a quadratic in its twelve coordinates.

use glam::DVec3;

use crate::curve::bspline::Weights;

/// Four controls of three coordinates each.
pub const UNKNOWNS: usize = 12;

/// How a quantity changes with the position and its first two derivatives at a point.
#[derive(Clone, Copy, Default)]
pub struct Sensitivity {
    pub position: DVec3,
    pub velocity: DVec3,
    pub acceleration: DVec3,
}

/// A convex cost of one quantity, with its first two derivatives.
#[derive(Clone, Copy, Default)]
pub struct Penalty {
    pub value: f64,
    pub slope: f64,
    pub bend: f64,
}

#[derive(Clone, Default)]
pub struct Quadratic {
    pub value: f64,
    pub gradient: [f64; UNKNOWNS],
    /// The Gauss–Newton estimate, which is never indefinite. Only the upper triangle is to be read.
    pub hessian: [[f64; UNKNOWNS]; UNKNOWNS],
}

impl Penalty {
    #[inline]
    pub fn square(quantity: f64, weight: f64) -> Self {
        Self { value: weight * quantity * quantity, slope: 2.0 * weight * quantity, bend: 2.0 * weight }
    }

    #[inline]
    pub fn times(self, factor: f64) -> Self {
        Self { value: self.value * factor, slope: self.slope * factor, bend: self.bend * factor }
    }
}

impl std::ops::Add for Penalty {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        Self { value: self.value + other.value, slope: self.slope + other.slope, bend: self.bend + other.bend }
    }
}

impl Quadratic {
    #[inline]
    pub fn add_at(&mut self, weights: &Weights, by: Sensitivity, penalty: Penalty) {
        let mut per_control = [DVec3::ZERO; 4];
        for (control, rate) in per_control.iter_mut().enumerate() {
            *rate = by.position * weights.position[control]
                + by.velocity * weights.velocity[control]
                + by.acceleration * weights.acceleration[control];
        }
        self.add(per_control, penalty);
    }

    #[inline]
    pub fn add(&mut self, per_control: [DVec3; 4], penalty: Penalty) {
        let [a, b, c, d] = per_control;
        let rates = [a.x, a.y, a.z, b.x, b.y, b.z, c.x, c.y, c.z, d.x, d.y, d.z];
        self.value += penalty.value;
        for (row, &rate) in rates.iter().enumerate() {
            self.gradient[row] += penalty.slope * rate;
            // Starting on an even column keeps the loop in whole vectors.
            for (entry, other) in self.hessian[row][row & !1..].iter_mut().zip(&rates[row & !1..]) {
                *entry += penalty.bend * rate * other;
            }
        }
    }

    /// The value it expects after a step.
    pub fn predict(&self, step: &[f64]) -> f64 {
        let row_share = |row: usize| {
            let coupled: f64 = (row + 1..UNKNOWNS).map(|col| self.hessian[row][col] * step[col]).sum();
            step[row] * (self.gradient[row] + self.hessian[row][row] * step[row] / 2.0 + coupled)
        };
        self.value + (0..UNKNOWNS).map(row_share).sum::<f64>()
    }
}

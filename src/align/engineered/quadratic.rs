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

/// The same at one point, in its position, velocity and acceleration. Most terms touch few of those, so they are
/// summed here and carried over to the controls once.
#[derive(Default)]
pub struct JetQuadratic {
    value: f64,
    gradient: [f64; 9],
    hessian: [[f64; 9]; 9],
}

impl JetQuadratic {
    #[inline(always)]
    pub fn add(&mut self, Sensitivity { position: p, velocity: v, acceleration: a }: Sensitivity, penalty: Penalty) {
        let rates = [p.x, p.y, p.z, v.x, v.y, v.z, a.x, a.y, a.z];
        self.value += penalty.value;
        for (row, &rate) in rates.iter().enumerate().filter(|&(_, &rate)| rate != 0.0) {
            self.gradient[row] += penalty.slope * rate;
            for (entry, other) in self.hessian[row].iter_mut().zip(rates) {
                *entry += penalty.bend * rate * other;
            }
        }
    }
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
    /// Adds what holds at a point that stands for `length_m` of the road.
    #[inline(always)]
    pub fn absorb(&mut self, weights: &Weights, local: &JetQuadratic, length_m: f64) {
        let orders = [weights.position, weights.velocity, weights.acceleration];
        let spread = |by_jet: &[f64; 9]| -> [f64; UNKNOWNS] {
            let mut by_controls = [0.0; UNKNOWNS];
            for (unknown, rate) in by_controls.iter_mut().enumerate() {
                let (control, axis) = (unknown / 3, unknown % 3);
                *rate = length_m
                    * (orders[0][control] * by_jet[axis]
                        + orders[1][control] * by_jet[3 + axis]
                        + orders[2][control] * by_jet[6 + axis]);
            }
            by_controls
        };
        let mut halfway = [[0.0; UNKNOWNS]; 9];
        halfway.iter_mut().zip(&local.hessian).for_each(|(row, by_jet)| *row = spread(by_jet));
        self.value += length_m * local.value;
        self.gradient.iter_mut().zip(spread(&local.gradient)).for_each(|(entry, rate)| *entry += rate);
        for (unknown, row) in self.hessian.iter_mut().enumerate() {
            let (control, axis) = (unknown / 3, unknown % 3);
            for (col, entry) in row.iter_mut().enumerate() {
                *entry += orders[0][control] * halfway[axis][col]
                    + orders[1][control] * halfway[3 + axis][col]
                    + orders[2][control] * halfway[6 + axis][col];
            }
        }
    }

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

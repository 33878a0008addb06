//! The energy of one segment near its present shape, as a quadratic in its twelve coordinates.

use fearless_simd::f64x8;
use fearless_simd::prelude::*;
use glam::DVec3;

use super::batch::{ControlWeights, load};
use super::penalty::Penalty;

/// Four controls of three coordinates each.
pub const UNKNOWNS: usize = 12;

/// A coordinate of the position, the velocity or the acceleration at a point.
#[derive(Clone, Copy)]
pub enum Part {
    X,
    Y,
    Z,
    Vx,
    Vy,
    Vz,
    Ax,
    Ay,
    Az,
}

/// How a quantity changes with one part of a jet.
pub struct Rate<S: Simd>(pub Part, pub f64x8<S>);

#[derive(Clone)]
pub struct Quadratic<R = f64, const N: usize = UNKNOWNS> {
    pub value: R,
    pub gradient: [R; N],
    /// The Gauss–Newton estimate, which is never indefinite. Only the upper triangle is filled in.
    pub hessian: [[R; N]; N],
}

/// The same at one point, in the parts of its jet. Most terms touch few of those, so they are summed here and
/// carried over to the controls once.
pub type JetQuadratic<S> = Quadratic<f64x8<S>, 9>;

impl<R: Copy, const N: usize> Quadratic<R, N> {
    #[inline(always)]
    pub fn filled(zero: R) -> Self {
        Self { value: zero, gradient: [zero; N], hessian: [[zero; N]; N] }
    }
}

impl<S: Simd> JetQuadratic<S> {
    /// The parts are in rising order.
    #[inline(always)]
    pub fn add<const N: usize>(&mut self, rates: [Rate<S>; N], penalty: Penalty<S>) {
        self.value += penalty.value;
        for (first, &Rate(row, rate)) in rates.iter().enumerate() {
            self.gradient[row as usize] += penalty.slope * rate;
            for &Rate(col, other) in &rates[first..] {
                self.hessian[row as usize][col as usize] += penalty.bend * rate * other;
            }
        }
    }

    /// For a cost of the part itself.
    #[inline(always)]
    pub fn add_on(&mut self, part: Part, penalty: Penalty<S>) {
        self.value += penalty.value;
        self.gradient[part as usize] += penalty.slope;
        self.hessian[part as usize][part as usize] += penalty.bend;
    }
}

impl<S: Simd> Quadratic<f64x8<S>> {
    /// Adds what holds at points that stand for `length_m` of the road.
    #[inline(always)]
    pub fn absorb(&mut self, weights: &[ControlWeights; 3], local: &mut JetQuadratic<S>, length_m: f64x8<S>) {
        let simd = length_m.simd;
        for row in 1..9 {
            for col in 0..row {
                local.hessian[row][col] = local.hessian[col][row];
            }
        }
        self.value += length_m * local.value;
        for row in 0..UNKNOWNS {
            let (control, axis) = (row / 3, row % 3);
            let position = load(simd, &weights[0][control]) * length_m;
            let velocity = load(simd, &weights[1][control]) * length_m;
            let acceleration = load(simd, &weights[2][control]) * length_m;
            let (by, rows) = (&local.gradient, &local.hessian);
            self.gradient[row] += position * by[axis] + velocity * by[3 + axis] + acceleration * by[6 + axis];
            let mut by = [length_m; 9];
            for (part, by) in by.iter_mut().enumerate() {
                *by =
                    position * rows[axis][part] + velocity * rows[3 + axis][part] + acceleration * rows[6 + axis][part];
            }
            for (other, entries) in self.hessian[row].as_chunks_mut::<3>().0.iter_mut().enumerate().skip(control) {
                for (axis, entry) in entries.iter_mut().enumerate() {
                    *entry += load(simd, &weights[0][other]) * by[axis]
                        + load(simd, &weights[1][other]) * by[3 + axis]
                        + load(simd, &weights[2][other]) * by[6 + axis];
                }
            }
        }
    }

    /// For a cost of the sum of the controls by `weights`, taken along a direction in plan.
    #[inline(always)]
    pub fn add_along(&mut self, weights: &ControlWeights, direction: [f64x8<S>; 2], penalty: Penalty<S>) {
        let mut rates = [penalty.value; 8];
        for (index, rate) in rates.iter_mut().enumerate() {
            *rate = load(penalty.value.simd, &weights[index / 2]) * direction[index % 2];
        }
        self.value += penalty.value;
        for (first, &rate) in rates.iter().enumerate() {
            let row = first + first / 2;
            self.gradient[row] += penalty.slope * rate;
            for (second, &other) in rates.iter().enumerate().skip(first) {
                self.hessian[row][second + second / 2] += penalty.bend * rate * other;
            }
        }
    }

    #[inline(always)]
    pub fn add_lane_to(&self, lane: usize, sum: &mut Quadratic) {
        sum.value += self.value[lane];
        for row in 0..UNKNOWNS {
            sum.gradient[row] += self.gradient[row][lane];
            for col in row..UNKNOWNS {
                sum.hessian[row][col] += self.hessian[row][col][lane];
            }
        }
    }
}

impl Quadratic {
    /// Adds `weight` times the square of a quantity, which changes with each control at these rates.
    pub fn add_square(&mut self, per_control: [DVec3; 4], quantity: f64, weight: f64) {
        let rates = per_control.map(|rate| rate.to_array());
        let rates = rates.as_flattened();
        self.value += weight * quantity * quantity;
        for (row, &rate) in rates.iter().enumerate() {
            self.gradient[row] += 2.0 * weight * quantity * rate;
            for (entry, other) in self.hessian[row][row..].iter_mut().zip(&rates[row..]) {
                *entry += 2.0 * weight * rate * other;
            }
        }
    }

    /// The value it expects after a step.
    #[inline(always)]
    pub fn predict(&self, step: &[f64; UNKNOWNS]) -> f64 {
        let mut rates = self.gradient;
        for (row, entries) in self.hessian.iter().enumerate() {
            rates[row] += entries[row] * step[row] / 2.0;
            for col in row + 1..UNKNOWNS {
                rates[col] += entries[col] * step[row];
            }
        }
        self.value + rates.iter().zip(step).map(|(rate, step)| rate * step).sum::<f64>()
    }
}

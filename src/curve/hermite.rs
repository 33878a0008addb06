//! Knots, and the cubic between two of them.

use fearless_simd::{Level, dispatch};
use glam::DVec3;
use serde::{Deserialize, Serialize};

/// A point that a spline passes through, with its tangent on either side.
///
/// Both tangents point along the road. They are derivatives by the segment's parameter, which runs from 0 to 1,
/// so a third of one is a Bézier handle.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Knot {
    /// Where the knot is.
    pub position: [f64; 3],
    /// The tangent at the end of the segment before the knot.
    pub arrive: [f64; 3],
    /// The tangent at the start of the segment after the knot.
    pub leave: [f64; 3],
}

impl Knot {
    /// A knot with the given tangents. The spline is smooth there if they have one direction.
    pub fn new(position: [f64; 3], arrive: [f64; 3], leave: [f64; 3]) -> Self {
        Self { position, arrive, leave }
    }

    pub(crate) fn point(&self) -> DVec3 {
        self.position.into()
    }
}

/// A point of a curve with its first two derivatives, by any parameter.
#[derive(Clone, Copy, Debug)]
pub struct Jet {
    pub position: DVec3,
    pub velocity: DVec3,
    pub acceleration: DVec3,
}

impl Jet {
    /// For each metre in plan, and positive in a sag.
    #[inline]
    pub fn grade_change_per_m(&self) -> f64 {
        let (velocity, speed_sq) = (self.velocity.truncate(), self.velocity.truncate().length_squared());
        (self.acceleration.z - self.velocity.z * velocity.dot(self.acceleration.truncate()) / speed_sq) / speed_sq
    }

    /// In plan, and positive to the left.
    #[inline]
    pub fn curvature_per_m(&self) -> f64 {
        let velocity = self.velocity.truncate();
        velocity.perp_dot(self.acceleration.truncate()) / (velocity.length_squared() * velocity.length())
    }

    #[inline]
    pub fn grade(&self) -> f64 {
        self.velocity.z / self.velocity.truncate().length()
    }
}

/// The weights at `t` of the start, its tangent, the end and its tangent.
#[inline]
pub fn basis(t: f64) -> [f64; 4] {
    let rest = 1.0 - t;
    let end = t * t * (3.0 - 2.0 * t);
    [1.0 - end, t * rest * rest, end, -t * t * rest]
}

/// A segment as the coefficients of 1, t, t² and t³.
#[derive(Clone, Copy, Debug)]
pub struct Cubic([DVec3; 4]);

impl Cubic {
    pub fn between(start: &Knot, end: &Knot) -> Self {
        Self::new(start.position.into(), start.leave.into(), end.position.into(), end.arrive.into())
    }

    pub fn new(start: DVec3, leave: DVec3, end: DVec3, arrive: DVec3) -> Self {
        let chord = end - start;
        Self([start, leave, 3.0 * chord - 2.0 * leave - arrive, leave + arrive - 2.0 * chord])
    }

    #[inline]
    pub fn position(&self, t: f64) -> DVec3 {
        let [c0, c1, c2, c3] = self.0;
        c0 + t * (c1 + t * (c2 + t * c3))
    }

    /// Fills a row of coordinates for each axis, bit for bit as [`position`](Self::position) gives them.
    pub fn positions(&self, parameters: &[f64], axes: [&mut [f64]; 3]) {
        dispatch!(Level::new(), _simd => self.fill_axes(parameters, axes));
    }

    /// One axis at a time is a loop that the compiler vectorises.
    #[inline(always)]
    fn fill_axes(&self, parameters: &[f64], axes: [&mut [f64]; 3]) {
        for (axis, coordinates) in axes.into_iter().enumerate() {
            let [c0, c1, c2, c3] = self.0.map(|coefficient| coefficient[axis]);
            for (coordinate, t) in coordinates.iter_mut().zip(parameters) {
                *coordinate = c0 + t * (c1 + t * (c2 + t * c3));
            }
        }
    }

    #[inline]
    pub fn velocity(&self, t: f64) -> DVec3 {
        let [_, c1, c2, c3] = self.0;
        c1 + t * (2.0 * c2 + 3.0 * t * c3)
    }

    pub fn acceleration(&self, t: f64) -> DVec3 {
        2.0 * self.0[2] + 6.0 * t * self.0[3]
    }

    pub fn jet(&self, t: f64) -> Jet {
        Jet { position: self.position(t), velocity: self.velocity(t), acceleration: self.acceleration(t) }
    }

    /// The unit direction of travel. Where the cubic stands still, the direction just beside that point.
    pub fn direction(&self, t: f64) -> DVec3 {
        let beside = if t < 0.5 { self.acceleration(t) } else { -self.acceleration(t) };
        [self.velocity(t), beside, self.0[3]].into_iter().find_map(DVec3::try_normalize).unwrap_or(DVec3::X)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_batch_of_positions_is_the_same_as_one_at_a_time() {
        let cubic = Cubic::new(DVec3::splat(0.1), DVec3::new(9.0, 1.0, 3.0), DVec3::new(7.0, 6.0, 5.0), DVec3::Y);
        let (parameters, mut axes): ([f64; 37], _) = (std::array::from_fn(|index| index as f64 / 36.0), [[0.0; 37]; 3]);
        cubic.positions(&parameters, axes.each_mut().map(|axis| &mut axis[..]));
        assert!((0..37).all(|index| cubic.position(parameters[index]).to_array() == axes.map(|axis| axis[index])));
    }
}

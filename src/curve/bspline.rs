//! Cubic B-splines. Their curvature is continuous whatever their control points, so a road shaped as one
//! always eases in and out of its bends, and each converts exactly to Hermite knots.

use glam::DVec3;

use super::Knot;
use super::banded::Banded;
use super::hermite::Jet;

const FIT_SAMPLES_PER_SEGMENT: usize = 6;

#[derive(Clone, Debug)]
pub struct BSpline {
    /// The parameter at each knot, rising. It is close to plan distance.
    knots: Vec<f64>,
    /// Two more than the knots. Segment `i` depends on the four from `i`.
    pub controls: Vec<DVec3>,
    /// For each segment and each of its controls, the weight's coefficients in the segment's own t.
    bases: Vec<[[f64; 4]; 4]>,
}

/// The weights of a segment's four controls in the position and in its derivatives by the parameter.
#[derive(Clone, Copy, Debug)]
pub struct Weights {
    pub position: [f64; 4],
    pub velocity: [f64; 4],
    pub acceleration: [f64; 4],
}

impl Weights {
    #[inline]
    pub fn apply(&self, controls: &[DVec3]) -> Jet {
        Jet {
            position: blend(self.position, controls),
            velocity: blend(self.velocity, controls),
            acceleration: blend(self.acceleration, controls),
        }
    }
}

#[inline]
pub fn blend(weights: [f64; 4], controls: &[DVec3]) -> DVec3 {
    controls[0] * weights[0] + controls[1] * weights[1] + controls[2] * weights[2] + controls[3] * weights[3]
}

impl BSpline {
    /// The least-squares fit to a curve, on at least two rising knots.
    pub fn fit(knots: Vec<f64>, curve: impl Fn(f64) -> DVec3) -> Self {
        let bases = (0..knots.len() - 1).map(|segment| segment_basis(&knots, segment)).collect();
        let mut spline = Self { controls: vec![DVec3::ZERO; knots.len() + 2], knots, bases };
        let mut normal = Banded::<4>::zeros(spline.controls.len());
        for segment in 0..spline.segments() {
            for sample in 0..=FIT_SAMPLES_PER_SEGMENT {
                let t = sample as f64 / FIT_SAMPLES_PER_SEGMENT as f64;
                let (weights, target) = (spline.weights(segment, t).position, curve(spline.parameter(segment, t)));
                for row in 0..4 {
                    spline.controls[segment + row] += target * weights[row];
                    (row..4).for_each(|col| normal.add(segment + row, segment + col, weights[row] * weights[col]));
                }
            }
        }
        normal.solve(&mut spline.controls);
        spline
    }

    pub fn knots(&self) -> &[f64] {
        &self.knots
    }

    pub fn segments(&self) -> usize {
        self.bases.len()
    }

    pub fn span(&self, segment: usize) -> f64 {
        self.knots[segment + 1] - self.knots[segment]
    }

    pub fn parameter(&self, segment: usize, t: f64) -> f64 {
        self.knots[segment] + t * self.span(segment)
    }

    /// The segment that holds a parameter, and the t in it.
    pub fn locate(&self, parameter: f64) -> (usize, f64) {
        let segment = self.knots.partition_point(|&knot| knot <= parameter).clamp(1, self.segments()) - 1;
        (segment, (parameter - self.knots[segment]) / self.span(segment))
    }

    #[inline]
    pub fn weights(&self, segment: usize, t: f64) -> Weights {
        let per_span = self.span(segment).recip();
        let mut weights = Weights { position: [0.0; 4], velocity: [0.0; 4], acceleration: [0.0; 4] };
        for (control, &[c0, c1, c2, c3]) in self.bases[segment].iter().enumerate() {
            weights.position[control] = c0 + t * (c1 + t * (c2 + t * c3));
            weights.velocity[control] = (c1 + t * (2.0 * c2 + 3.0 * t * c3)) * per_span;
            weights.acceleration[control] = (2.0 * c2 + 6.0 * t * c3) * per_span * per_span;
        }
        weights
    }

    /// The weights in the third derivative, which is constant on a segment.
    pub fn jerk_weights(&self, segment: usize) -> [f64; 4] {
        self.bases[segment].map(|coefficients| 6.0 * coefficients[3] / self.span(segment).powi(3))
    }

    #[inline]
    pub fn jet(&self, segment: usize, t: f64) -> Jet {
        self.weights(segment, t).apply(&self.controls[segment..])
    }

    pub fn jet_at(&self, parameter: f64) -> Jet {
        let (segment, t) = self.locate(parameter);
        self.jet(segment, t)
    }

    pub fn hermite_knots(&self) -> Vec<Knot> {
        let knot = |(index, &parameter): (usize, &f64)| {
            let jet = self.jet_at(parameter);
            let [arrive, leave] = [index.saturating_sub(1), index.min(self.segments() - 1)]
                .map(|segment| jet.velocity * self.span(segment));
            Knot::new(jet.position.into(), arrive.into(), leave.into())
        };
        self.knots.iter().enumerate().map(knot).collect()
    }
}

/// The Cox–de Boor recurrence on polynomials in t. The end knots repeat, so the curve ends on its end controls.
fn segment_basis(knots: &[f64], segment: usize) -> [[f64; 4]; 4] {
    let span = knots[segment + 1] - knots[segment];
    let knot_t =
        |offset: isize| (knots[segment.saturating_add_signed(offset).min(knots.len() - 1)] - knots[segment]) / span;
    let mut basis = [[0.0; 4]; 4];
    basis[0][0] = 1.0;
    for degree in 1..4 {
        let mut raised = [[0.0; 4]; 4];
        for (index, lower) in basis[..degree].iter().enumerate() {
            let (start, end) = (knot_t((index + 1) as isize - degree as isize), knot_t(index as isize + 1));
            for power in 0..degree {
                let share = lower[power] / (end - start);
                raised[index][power] += share * end;
                raised[index][power + 1] -= share;
                raised[index + 1][power] -= share * start;
                raised[index + 1][power + 1] += share;
            }
        }
        basis = raised;
    }
    basis
}

//! The points at which a run of segments is compared with the path.

use std::ops::Range;

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::knot::{FitKnot, FitSurface, cubic_between, span_m};
use crate::curve::polyline::Polyline;

const MIN_PER_SEGMENT: usize = 8;

/// It is filled again and again, to keep its memory.
#[derive(Default)]
pub struct Samples {
    /// The samples of each segment.
    ranges: Vec<Range<usize>>,
    parameters: Vec<f64>,
    targets: Vec<DVec3>,
    /// The spline at each sample, by axis.
    curve: [Vec<f64>; 3],
}

#[derive(Clone, Copy)]
pub struct Sample {
    pub t: f64,
    /// The path's point, and the height of the surface under the spline.
    pub target: DVec3,
    /// The spline's point.
    pub position: DVec3,
}

impl Samples {
    /// Spreads them evenly over each segment, at most `step_m` apart.
    pub fn place(&mut self, path: &Polyline, knots: &[FitKnot], step_m: f64) {
        self.ranges.clear();
        self.parameters.clear();
        self.targets.clear();
        let mut walk = path.walk_from(knots[0].distance_m);
        for pair in knots.windows(2) {
            let (first, span_m) = (self.parameters.len(), span_m(pair));
            let steps = ((span_m / step_m) as usize + 1).max(MIN_PER_SEGMENT);
            let step_t = (steps as f64).recip();
            self.parameters.extend((0..steps as u32 + 1).map(|index| f64::from(index) * step_t));
            let on_path = |t: &f64| walk.advance_to(pair[0].distance_m + t * span_m).extend(0.0);
            self.targets.extend(self.parameters[first..].iter().map(on_path));
            self.ranges.push(first..self.parameters.len());
        }
        self.curve.iter_mut().for_each(|axis| axis.resize(self.parameters.len(), 0.0));
    }

    pub fn evaluate(&mut self, knots: &[FitKnot]) {
        for (pair, range) in knots.windows(2).zip(&self.ranges) {
            let axes = self.curve.each_mut().map(|axis| &mut axis[range.clone()]);
            cubic_between(pair).positions(&self.parameters[range.clone()], axes);
        }
    }

    /// Aims each at the height under the spline as it was last evaluated.
    pub fn drape(&mut self, surface: &impl FitSurface) {
        for ((target, &x), &y) in self.targets.iter_mut().zip(&self.curve[0]).zip(&self.curve[1]) {
            let height_m = surface.height_at(DVec2::new(x, y));
            target.z = if height_m.is_nan() { surface.height_at(target.xy()) } else { height_m };
        }
    }

    pub fn parameters_of(&self, segment: usize) -> &[f64] {
        &self.parameters[self.ranges[segment].clone()]
    }

    #[inline]
    pub fn of(&self, segment: usize) -> impl Iterator<Item = Sample> + Clone {
        let range = &self.ranges[segment];
        let [x, y, z] = self.curve.each_ref().map(|axis| &axis[range.clone()]);
        let positions = x.iter().zip(y).zip(z).map(|((&x, &y), &z)| DVec3::new(x, y, z));
        let aims = self.parameters_of(segment).iter().zip(&self.targets[range.clone()]);
        aims.zip(positions).map(|((&t, &target), position)| Sample { t, target, position })
    }
}

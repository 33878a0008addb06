//! The knots at which a plan's heights are solved, and its height, grade and bend as sums of those unknowns.

use std::sync::Arc;

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::convex::Row;
use crate::curve::hermite::{Cubic, basis};
use crate::curve::{Knot, Spline, SplineError};
use crate::road::Centreline;

/// Each knot has two unknowns: its height, and then its grade.
#[derive(Clone)]
pub struct ProfileGrid {
    plan: Arc<Centreline>,
    /// Along the plan. They include those of its own knots.
    pub knots_m: Vec<f64>,
    knots: Vec<Knot>,
    /// Among the unknowns of all the roads that are solved together.
    pub first_unknown: usize,
}

/// The road at one point of a segment.
pub struct Probe {
    pub at: DVec2,
    pub curvature_per_m: f64,
    pub height: Row,
    pub grade: Row,
    pub grade_change_per_m: Row,
}

impl ProfileGrid {
    pub fn new(plan: Arc<Centreline>, knots_m: Vec<f64>, first_unknown: usize) -> Self {
        Self { knots: plan.spline.knots_at(&knots_m), plan, knots_m, first_unknown }
    }

    pub fn segments(&self) -> usize {
        self.knots.len() - 1
    }

    /// And evenly paced.
    pub fn is_straight(&self, segment: usize) -> bool {
        let [start, end] = [&self.knots[segment], &self.knots[segment + 1]];
        let chord = (end.point() - start.point()).xy();
        [start.leave, end.arrive]
            .iter()
            .all(|tangent| DVec3::from(*tangent).xy().distance(chord) < 1e-3 * chord.length())
    }

    pub fn point(&self, segment: usize, t: f64) -> DVec2 {
        Cubic::between(&self.knots[segment], &self.knots[segment + 1]).position(t).xy()
    }

    pub fn probe(&self, segment: usize, t: f64) -> Probe {
        let [start, end] = [&self.knots[segment], &self.knots[segment + 1]];
        let (jet, first) = (Cubic::between(start, end).jet(t), self.first_unknown + 2 * segment);
        let [leave_m, arrive_m] = [start.leave, end.arrive].map(run_m);
        let row = |[a, b, c, d]: [f64; 4]| Row { first, weights: [a, b * leave_m, c, d * arrive_m] };
        let slopes = [6.0 * t * (t - 1.0), (1.0 - t) * (1.0 - 3.0 * t), 6.0 * t * (1.0 - t), t * (3.0 * t - 2.0)];
        let bends = [12.0 * t - 6.0, 6.0 * t - 4.0, 6.0 - 12.0 * t, 6.0 * t - 2.0];
        let speed_sq = jet.velocity.xy().length_squared().max(1e-12);
        let speeding = jet.velocity.xy().dot(jet.acceleration.xy()) / speed_sq;
        Probe {
            at: jet.position.xy(),
            curvature_per_m: Some(jet.curvature_per_m()).filter(|own| own.is_finite()).unwrap_or(0.0),
            height: row(basis(t)),
            grade: row(slopes).times(speed_sq.sqrt().recip()),
            grade_change_per_m: row(std::array::from_fn(|index| (bends[index] - speeding * slopes[index]) / speed_sq)),
        }
    }

    pub fn probe_at(&self, distance_m: f64) -> Probe {
        let segment = self.knots_m.partition_point(|&at_m| at_m <= distance_m).clamp(1, self.segments()) - 1;
        self.probe(
            segment,
            self.plan.spline.share_between(self.knots_m[segment], self.knots_m[segment + 1], distance_m),
        )
    }

    /// The plan's own height and grade at a knot.
    pub fn given(&self, knot: usize) -> [f64; 2] {
        let Knot { position, leave, .. } = self.knots[knot];
        [position[2], leave[2] / run_m(leave)]
    }

    /// `values` has a knot's height and grade, or `None` for one that stays as the plan has it.
    pub fn spline(&self, values: impl Fn(usize) -> Option<[f64; 2]>) -> Result<Spline, SplineError> {
        let raised = |(index, &knot): (usize, &Knot)| {
            let Some([height_m, grade]) = values(index) else { return knot };
            let tilted = |tangent: [f64; 3]| [tangent[0], tangent[1], grade * run_m(tangent)];
            Knot::new(knot.point().xy().extend(height_m).into(), tilted(knot.arrive), tilted(knot.leave))
        };
        Spline::new(self.knots.iter().enumerate().map(raised).collect())
    }

    /// The distances of the knots that it takes to keep these heights within `tolerance_m`.
    pub fn needed_knots_m(&self, unknowns: &[f64], tolerance_m: f64, is_required: impl Fn(f64) -> bool) -> Vec<f64> {
        let own = &unknowns[self.first_unknown..];
        let one_cubic_will_do = |from: usize, to: usize| {
            let run_m = self.knots_m[to] - self.knots_m[from];
            let ends = [own[2 * from], own[2 * from + 1] * run_m, own[2 * to], own[2 * to + 1] * run_m];
            let is_near = |knot: usize| {
                let weights = basis((self.knots_m[knot] - self.knots_m[from]) / run_m);
                (Row { first: 0, weights }.of(&ends) - own[2 * knot]).abs() <= tolerance_m
            };
            !is_required(self.knots_m[to - 1]) && (from + 1..to).all(is_near)
        };
        let (mut needed_m, mut from) = (vec![0.0], 0);
        while from < self.segments() {
            from =
                (from + 2..=self.segments()).take_while(|&to| one_cubic_will_do(from, to)).last().unwrap_or(from + 1);
            needed_m.push(self.knots_m[from]);
        }
        needed_m
    }
}

fn run_m(tangent: [f64; 3]) -> f64 {
    DVec3::from(tangent).xy().length().max(1e-9)
}

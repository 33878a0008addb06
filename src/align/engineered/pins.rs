//! Stiff springs that hold a road to its stops while it is smoothed.

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::control_curve::ControlCurve;
use super::energy::Energy;
use super::quadratic::Quadratic;

/// For each square metre that a stop is missed by, while barriers are at least this soft.
const PIN_WEIGHT: f64 = 1e5;
const PIN_SOFTNESS: f64 = 0.008;
/// Curvature need only nearly match at a joint, so that the bank doesn't jump.
const JOINT_CURVATURE_WEIGHT: f64 = 300.0;

impl Energy<'_> {
    pub(super) fn pins(&self, curve: &ControlCurve, into: &mut [Quadratic]) {
        // Pins harden with the barriers, or a barrier's margin would pull the road off a stop.
        let (spline, weight) = (&curve.spline, PIN_WEIGHT * (PIN_SOFTNESS / self.barriers.softness).max(1.0).powi(2));
        for (stop, &parameter) in self.problem.stops.iter().zip(&curve.stops) {
            let (segment, t) = spline.locate(parameter);
            let (weights, jet, span) = (spline.weights(segment, t), spline.jet(segment, t), spline.span(segment));
            let (into, tangent) = (&mut into[segment], jet.velocity * span);
            for (axis, wanted_m) in [Some(stop.at.x), Some(stop.at.y), stop.height_m].into_iter().enumerate() {
                if let Some(wanted_m) = wanted_m {
                    let rates = weights.position.map(|own| own * DVec3::AXES[axis]);
                    into.add_square(rates, jet.position[axis] - wanted_m, weight);
                }
            }
            let mut pin_tangent = |by: DVec3, miss_m: f64| {
                into.add_square(weights.velocity.map(|own| own * span * by), miss_m, weight);
            };
            if let Some(left) = stop.heading.map(|heading| heading.perp().extend(0.0)) {
                pin_tangent(left, tangent.dot(left));
            }
            let forward = jet.velocity.xy().normalize_or(DVec2::X);
            if let Some(grade) = stop.grade {
                pin_tangent((-grade * forward).extend(1.0), tangent.z - grade * tangent.xy().length());
            }
            if let Some(tangent_m) = stop.tangent_m.filter(|_| curve.has_tangents) {
                pin_tangent(tangent.normalize(), tangent.length() - tangent_m);
            }
            if let Some(curvature_per_m) = stop.curvature_per_m {
                let by = (forward.perp() / jet.velocity.xy().length_squared()).extend(0.0);
                let weight = JOINT_CURVATURE_WEIGHT * self.problem.limits.min_radius_m.powi(3);
                let miss_per_m = jet.curvature_per_m() - curvature_per_m;
                into.add_square(weights.acceleration.map(|own| own * by), miss_per_m, weight);
            }
        }
    }
}

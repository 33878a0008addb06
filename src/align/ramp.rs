//! Raises a road by one amount here and another there, with no kink between them.

use glam::{DVec3, FloatExt};

use crate::curve::Knot;

/// How far a road is raised at a distance along it.
#[derive(Clone, Copy)]
pub struct Lift {
    pub at_m: f64,
    pub by_m: f64,
}

/// The knot at `at_m`, raised and tilted on an S-curve that is level at both lifts.
pub fn ramped(knot: &Knot, at_m: f64, [from, to]: [Lift; 2]) -> Knot {
    let run_m = (to.at_m - from.at_m).max(1e-6);
    let share = ((at_m - from.at_m) / run_m).clamp(0.0, 1.0);
    let lift_m = from.by_m.lerp(to.by_m, share.smoothstep(0.0, 1.0));
    let slope = (to.by_m - from.by_m) * 6.0 * share * (1.0 - share) / run_m;
    let tilted = |tangent: [f64; 3]| [tangent[0], tangent[1], tangent[2] + slope * DVec3::from(tangent).length()];
    Knot::new((knot.point() + DVec3::Z * lift_m).into(), tilted(knot.arrive), tilted(knot.leave))
}

//! The knots of a fit, and the surface that it is made on.

use glam::{DVec2, DVec3};

use crate::curve::hermite::Cubic;

/// What the spline lies on.
pub trait FitSurface: Sync {
    /// NaN where there is none.
    fn height_at(&self, point: DVec2) -> f64;
    /// Whether the spline may enter the box with these corners everywhere. It only saves calls to `is_clear`.
    fn is_all_clear(&self, min: DVec2, max: DVec2) -> bool;
    /// Whether the spline may run straight between two nearby points.
    fn is_clear(&self, from: DVec2, to: DVec2) -> bool;
    /// Where a short line crosses the surface's creases, which samples alone would straddle.
    fn creases(&self, from: DVec2, to: DVec2) -> impl Iterator<Item = DVec2>;
    /// A step short enough to see all of the surface's detail.
    fn sample_step_m(&self) -> f64;
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tolerance {
    /// How far the spline may stray from the path, in plan.
    pub plan_m: f64,
    /// How far it may be above or below the surface under it.
    pub height_m: f64,
}

/// A knot while it is being fitted. The spline's parameter is plan distance along the path, and one `slope`
/// serves both sides, so no knot can kink.
#[derive(Clone, Copy, Debug)]
pub struct FitKnot {
    pub distance_m: f64,
    pub position: DVec3,
    pub slope: DVec3,
    pub pin: Pin,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Pin {
    Free,
    /// The position is given.
    End,
    /// The position and the heading are given: left free, the tangent would vanish where the path doubles back.
    Via,
    /// All is given while the pieces on either side are fitted apart.
    Seam,
}

pub fn span_m(pair: &[FitKnot]) -> f64 {
    pair[1].distance_m - pair[0].distance_m
}

pub fn cubic_between(pair: &[FitKnot]) -> Cubic {
    let span_m = span_m(pair);
    Cubic::new(pair[0].position, pair[0].slope * span_m, pair[1].position, pair[1].slope * span_m)
}

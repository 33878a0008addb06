//! A change of the map frame, under which the ground stays the same ground.

use glam::{DAffine2, DVec2, DVec3, Vec3Swizzles};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Reframe {
    pub plan: DAffine2,
    /// Heights are multiplied by this, and then lifted.
    pub stretch: f64,
    pub lift_m: f64,
}

impl Reframe {
    /// Whether it is no more than rounding.
    pub fn is_negligible(self) -> bool {
        self.plan.matrix2.abs_diff_eq(glam::DMat2::IDENTITY, 1e-9)
            && self.plan.translation.length() < 1e-4
            && (self.stretch - 1.0).abs() < 1e-9
            && self.lift_m.abs() < 1e-4
    }

    pub fn height_m(self, old_m: f64) -> f64 {
        old_m * self.stretch + self.lift_m
    }

    /// Rounding must not put a point on the map's edge beyond it.
    pub fn plan_point(self, old: DVec2) -> DVec2 {
        self.plan.transform_point2(old).map(|value_m| crate::quantity::units::rounded(value_m, 6))
    }

    pub fn point(self, old: DVec3) -> DVec3 {
        self.plan_point(old.xy()).extend(self.height_m(old.z))
    }

    pub fn vector(self, old: DVec3) -> DVec3 {
        self.plan.transform_vector2(old.xy()).extend(old.z * self.stretch)
    }

    /// For a length in plan that has no direction.
    pub fn length_m(self, old_m: f64) -> f64 {
        old_m * self.plan.matrix2.x_axis.length().midpoint(self.plan.matrix2.y_axis.length())
    }
}

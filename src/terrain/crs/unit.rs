//! The unit of a system's coordinates.

/// What one step of a coordinate is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PlanUnit {
    Angle { radians: f64 },
    Length { metres: f64 },
}

impl PlanUnit {
    pub const DEGREE: Self = Self::Angle { radians: 1.0_f64.to_radians() };
}

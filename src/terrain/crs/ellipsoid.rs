//! The shape of a planet.

#[derive(Clone, Copy, Debug)]
pub struct Ellipsoid {
    /// At the equator.
    pub radius_m: f64,
    pub eccentricity_sq: f64,
}

impl Ellipsoid {
    pub const WGS84: Self = Self { radius_m: 6_378_137.0, eccentricity_sq: 0.006_694_379_990_14 };

    /// Every figure of the Earth counts as WGS 84. They differ from it by about 0.01%, or are spheres for convenience.
    pub(super) fn of_body(radius_m: f64, polar_radius_m: f64) -> Self {
        match (radius_m / Self::WGS84.radius_m - 1.0).abs() < 0.005 {
            true => Self::WGS84,
            false => Self { radius_m, eccentricity_sq: 1.0 - (polar_radius_m / radius_m).powi(2) },
        }
    }
}

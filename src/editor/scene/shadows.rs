//! The squares, as the sun sees them, in which shadows are worked out: a small one near the eye, and two wider ones.

use glam::{DVec2, DVec3};

use crate::editor::orbit::View;
use crate::terrain::SUN;

pub const CASCADES: usize = 3;
pub const SHADOW_PIXELS: u32 = 2048;
const NEAREST_RADIUS_M: f64 = 32.0;
const WIDENING: f64 = 4.0;

#[derive(Clone, Copy)]
pub struct Cascade {
    pub centre: DVec3,
    pub radius_m: f64,
}

/// The shader has the same two.
fn sun_axes() -> [DVec3; 2] {
    let right = DVec3::Z.cross(SUN.as_dvec3()).normalize();
    [right, SUN.as_dvec3().normalize().cross(right)]
}

impl Cascade {
    /// `above_m` is the eye's height over the ground.
    pub fn all(view: &View, above_m: f64) -> [Self; CASCADES] {
        // Sizes go in steps and squares by whole texels, so that shadows don't crawl as the eye moves.
        let nearest_m = (1.3 * above_m).max(NEAREST_RADIUS_M).log2().ceil().exp2();
        std::array::from_fn(|index| {
            let radius_m = nearest_m * WIDENING.powi(index as i32);
            let (wanted, texel_m) =
                (view.eye + view.forward * 0.8 * radius_m, 2.0 * radius_m / f64::from(SHADOW_PIXELS));
            let excess = sun_axes().map(|axis| axis * wanted.dot(axis).rem_euclid(texel_m));
            Self { centre: wanted - excess[0] - excess[1], radius_m }
        })
    }

    /// Whether any of a ball may cast a shadow in it.
    pub fn catches(&self, centre: DVec3, radius_m: f64) -> bool {
        DVec2::from(sun_axes().map(|axis| (centre - self.centre).dot(axis))).abs().max_element()
            < self.radius_m + radius_m
    }
}

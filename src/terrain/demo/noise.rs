//! Seeded noise over the map.

use fastnoise_lite::{FastNoiseLite, FractalType};
use glam::Vec2;

use super::field::HeightField;

const SEED: i32 = 7;

/// Fractal noise from about -1 to 1. Different streams are unrelated.
pub(super) fn noise(stream: i32, wavelength_m: f32, octaves: i32) -> impl Fn(Vec2) -> f32 + Sync {
    // Each octave takes the next seed, so streams keep well apart.
    let mut noise = FastNoiseLite::with_seed(SEED + 100 * stream);
    noise.set_frequency(Some(wavelength_m.recip()));
    noise.set_fractal_type(Some(FractalType::FBm));
    noise.set_fractal_octaves(Some(octaves));
    move |point| noise.get_noise_2d(point.x, point.y)
}

/// A smooth random shift of every point, which turns straight lines into meanders.
pub(super) struct Warp {
    east_m: HeightField,
    north_m: HeightField,
}

impl Warp {
    pub fn new(stream: i32, wavelength_m: f32, octaves: i32, reach_m: f32) -> Self {
        // A few samples across the finest octave are enough, and far cheaper than noise at every point.
        let cell_m = (wavelength_m as usize >> (octaves + 2)).next_power_of_two();
        let [east_m, north_m] = [stream, -stream].map(|stream| {
            let shift = noise(stream, wavelength_m, octaves);
            HeightField::from_fn(cell_m, |point| reach_m * shift(point))
        });
        Self { east_m, north_m }
    }

    pub fn moved(&self, point: Vec2) -> Vec2 {
        point + Vec2::new(self.east_m.at(point), self.north_m.at(point))
    }
}

//! The designer's own picture, stretched over the map.

use glam::{DVec2, Vec4};

#[derive(Debug)]
pub struct Picture {
    /// The original, then each half the size of the last.
    levels: Vec<MipLevel>,
}

#[derive(Debug)]
struct MipLevel {
    size: [usize; 2],
    /// RGBA times alpha, north row first.
    pixels: Vec<[u8; 4]>,
}

impl Picture {
    /// Takes whole rows of plain RGBA, and at least one pixel.
    pub fn new(width: usize, mut pixels: Vec<[u8; 4]>) -> Self {
        for [colour @ .., alpha] in &mut pixels {
            *colour = colour.map(|value| (u16::from(value) * u16::from(*alpha) / 255) as u8);
        }
        let original = MipLevel { size: [width, pixels.len() / width], pixels };
        Self { levels: std::iter::successors(Some(original), MipLevel::halved).collect() }
    }

    /// The colour times its alpha, from 0 to 255. `share` runs from the south-west corner to the north-east, and
    /// `pixel_share` is the size of the pixel that it is for.
    pub(super) fn sample(&self, share: DVec2, pixel_share: f64) -> Vec4 {
        let is_fine_enough = |level: &&MipLevel| level.size[0] as f64 * pixel_share >= 0.8;
        let level = self.levels.iter().rfind(is_fine_enough).unwrap_or(&self.levels[0]);
        let size = DVec2::from(level.size.map(|side| side as f64));
        let at = (DVec2::new(share.x, 1.0 - share.y) * size - 0.5).clamp(DVec2::ZERO, size - 1.0);
        let (corner, within) = (at.as_usizevec2(), at.fract().as_vec2());
        let row = |y: usize| level.pixel(corner.x, y).lerp(level.pixel(corner.x + 1, y), within.x);
        row(corner.y).lerp(row(corner.y + 1), within.y)
    }
}

impl MipLevel {
    fn pixel(&self, x: usize, y: usize) -> Vec4 {
        Vec4::from(self.pixels[y.min(self.size[1] - 1) * self.size[0] + x.min(self.size[0] - 1)].map(f32::from))
    }

    fn halved(&self) -> Option<Self> {
        let size = Some(self.size.map(|side| side.div_ceil(2))).filter(|size| size[0] >= 16)?;
        let mean = |index: usize| {
            let (x, y) = (2 * (index % size[0]), 2 * (index / size[0]));
            let sum = self.pixel(x, y) + self.pixel(x + 1, y) + self.pixel(x, y + 1) + self.pixel(x + 1, y + 1);
            (sum / 4.0 + 0.5).to_array().map(|value| value as u8)
        };
        Some(Self { size, pixels: (0..size[0] * size[1]).map(mean).collect() })
    }
}

//! How many times its usual cost a road pays at each point, in ground that is to be avoided or preferred.

use glam::DVec2;

use super::{Heightmap, Region};

const MAX_SIDE: f64 = 1024.0;

/// A coarse grid, so that a zone's edge is a slope which smoothing can follow.
#[derive(Clone, Debug)]
pub struct Tolls {
    factors: Heightmap,
    least: f64,
}

impl Tolls {
    /// Each region comes with its factor. Where they overlap, the later one counts.
    pub fn new(regions: &[(&Region, f64)], heights: &Heightmap) -> Self {
        let extent_m = heights.extent_m();
        let steps = (extent_m / heights.detail_m().min(4.0).max(extent_m.max_element() / MAX_SIDE)).ceil();
        let (step_m, size) = (extent_m / steps, steps.as_usizevec2() + 1);
        let mut factors = vec![1.0_f32; size.x * size.y];
        let mut shares = vec![0.0_f32; factors.len()];
        for &(region, factor) in regions {
            for strip in region.strips() {
                // In these units, sample i stands for the ground from i to i + 1.
                let [min, max] = [strip.min, strip.max].map(|corner| corner / step_m + 0.5);
                for row in min.y as usize..=max.y as usize {
                    for col in min.x as usize..=max.x as usize {
                        let corner = DVec2::new(col as f64, row as f64);
                        shares[row * size.x + col] +=
                            (max.min(corner + 1.0) - min.max(corner)).element_product() as f32;
                    }
                }
            }
            for (old, share) in factors.iter_mut().zip(&mut shares) {
                *old += (factor as f32 - *old) * std::mem::take(share).min(1.0);
            }
        }
        let least = factors.iter().copied().fold(1.0, f32::min).into();
        Self { factors: Heightmap::new(size.x, step_m, factors), least }
    }

    #[inline]
    pub fn at(&self, point: DVec2) -> f64 {
        self.factors.height_at(point)
    }

    pub fn gradient_at(&self, point: DVec2) -> DVec2 {
        self.factors.gradient_at(point)
    }

    /// The mean along a line.
    pub fn along(&self, from: DVec2, to: DVec2) -> f64 {
        let parts = (from.distance(to) / self.factors.detail_m()).ceil().max(1.0);
        (0..parts as u32).map(|part| self.at(from.lerp(to, (f64::from(part) + 0.5) / parts))).sum::<f64>() / parts
    }

    /// At most 1.
    pub fn least(&self) -> f64 {
        self.least
    }
}

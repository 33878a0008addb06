//! How many times its usual cost a road pays at each point, in ground that is to be avoided or preferred.

use std::sync::Arc;

use glam::DVec2;

use super::preferred::PreferredPatch;
use super::{Heightmap, Region, SketchBand};

const MAX_SIDE: f64 = 1024.0;

/// A coarse grid, so that a zone's edge is a slope which smoothing can follow.
#[derive(Clone, Debug)]
pub struct CostMap {
    zones: Option<Arc<Heightmap>>,
    sketch_band: Option<Arc<SketchBand>>,
    least: f64,
    pub preferred: Vec<PreferredPatch>,
}

impl CostMap {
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
        let zones = Heightmap::new(size.x, step_m, factors);
        Self { preferred: PreferredPatch::all(&zones, heights), zones: Some(Arc::new(zones)), sketch_band: None, least }
    }

    pub(super) fn with_sketch_band(zoned: Option<&Self>, sketch_band: SketchBand) -> Self {
        let zones = zoned.and_then(|cost_map| cost_map.zones.clone());
        Self {
            zones,
            sketch_band: Some(Arc::new(sketch_band)),
            least: zoned.map_or(1.0, Self::least),
            preferred: zoned.map(|cost_map| cost_map.preferred.clone()).unwrap_or_default(),
        }
    }

    /// Of the zones, and of the band.
    #[inline]
    fn factors_at(&self, point: DVec2) -> [f64; 2] {
        [
            self.zones.as_ref().map_or(1.0, |zones| zones.height_at(point)),
            self.sketch_band.as_ref().map_or(1.0, |sketch_band| sketch_band.cost_factor_at(point)),
        ]
    }

    #[inline]
    pub fn at(&self, point: DVec2) -> f64 {
        self.factors_at(point).iter().product()
    }

    pub fn gradient_at(&self, point: DVec2) -> DVec2 {
        let [of_zones, of_sketch] = self.factors_at(point);
        self.zones.as_ref().map_or(DVec2::ZERO, |zones| of_sketch * zones.gradient_at(point))
            + self.sketch_band.as_ref().map_or(DVec2::ZERO, |sketch_band| of_zones * sketch_band.gradient_at(point))
    }

    /// The mean along a line.
    pub fn along(&self, from: DVec2, to: DVec2) -> f64 {
        let details_m = self
            .zones
            .iter()
            .map(|zones| zones.detail_m())
            .chain(self.sketch_band.iter().map(|sketch_band| sketch_band.detail_m()));
        let parts = (from.distance(to) / details_m.fold(f64::INFINITY, f64::min)).ceil().max(1.0);
        (0..parts as u32).map(|part| self.at(from.lerp(to, (f64::from(part) + 0.5) / parts))).sum::<f64>() / parts
    }

    /// At most 1.
    pub fn least(&self) -> f64 {
        self.least
    }
}

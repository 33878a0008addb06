//! The ground and the metric in which a path is relaxed.

use glam::DVec2;

use crate::curve::plan;
use crate::road::Lambda;
use crate::terrain::Terrain;

#[derive(Clone, Copy)]
pub struct Relaxer<'a> {
    pub terrain: &'a Terrain,
    pub lambda: Lambda,
}

impl Relaxer<'_> {
    /// Whether the box around the points, widened by `reach_m`, holds anything that chords would miss.
    #[inline]
    pub(super) fn is_rough_within(&self, points: impl Iterator<Item = DVec2>, reach_m: f64) -> bool {
        let [min, max] = plan::bounds(points);
        self.terrain.is_rough_near(min - reach_m, max + reach_m)
    }
}

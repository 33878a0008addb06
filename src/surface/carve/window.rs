//! Rectangles of a heightmap's samples.

use glam::{DVec2, DVec3, IVec2, Vec3Swizzles};

use crate::terrain::Heightmap;

/// A rectangle of samples, both corners included.
#[derive(Clone, Copy, PartialEq)]
pub struct Window {
    pub min: IVec2,
    pub max: IVec2,
}

impl Window {
    pub fn whole(heights: &Heightmap) -> Self {
        Self { min: IVec2::ZERO, max: IVec2::new(heights.cols() as i32, heights.rows() as i32) - 1 }
    }

    /// The samples within a box of the map.
    pub fn covering([min, max]: [DVec2; 2], heights: &Heightmap) -> Self {
        let [min, max] =
            [heights.cells_from_map(min).ceil(), heights.cells_from_map(max).floor()].map(|at| at.as_ivec2());
        Self { min, max }.within(Self::whole(heights))
    }

    pub fn within(self, other: Self) -> Self {
        Self { min: self.min.max(other.min), max: self.max.min(other.max) }
    }

    pub fn is_empty(self) -> bool {
        self.min.cmpgt(self.max).any()
    }

    pub fn samples(self) -> impl Iterator<Item = IVec2> {
        (self.min.y..=self.max.y).flat_map(move |y| (self.min.x..=self.max.x).map(move |x| IVec2::new(x, y)))
    }

    pub fn index(self, sample: IVec2) -> usize {
        ((sample.y - self.min.y) * (self.max.x - self.min.x + 1) + sample.x - self.min.x) as usize
    }
}

/// The box around some points, in plan.
pub fn bounds(points: impl IntoIterator<Item = DVec3>, margin_m: DVec2) -> [DVec2; 2] {
    let [min, max] = crate::curve::plan::bounds(points.into_iter().map(DVec3::xy));
    [min - margin_m, max + margin_m]
}

//! The band of ground that a road's centre line is to stay in.

use glam::DVec2;
use rstar::RTree;
use rstar::primitives::Line;

use crate::curve::plan;

/// All that is within `radius_m` of a polyline.
#[derive(Debug)]
pub struct OffsetBand {
    pub points: Vec<DVec2>,
    pub radius_m: f64,
    /// Otherwise the road may leave it, if no road is found within.
    pub is_binding: bool,
    segments: RTree<Line<[f64; 2]>>,
}

impl OffsetBand {
    /// `points` must not be empty.
    pub fn new(points: Vec<DVec2>, radius_m: f64, is_binding: bool) -> Self {
        let segment = |index: usize| Line::new(points[index.saturating_sub(1)].into(), points[index].into());
        let long = (0..points.len()).map(segment).filter(|line| line.from != line.to);
        Self { segments: RTree::bulk_load(long.collect()), points, radius_m, is_binding }
    }

    /// From the nearest point of the polyline.
    pub fn offset(&self, point: DVec2) -> DVec2 {
        let nearest = self.segments.nearest_neighbor(point.to_array());
        point - nearest.map_or(self.points[0], |line| plan::nearest_on([line.from.into(), line.to.into()], point))
    }

    /// To its edge, and negative outside it.
    pub fn inset_m(&self, point: DVec2) -> f64 {
        self.radius_m - self.offset(point).length()
    }

    pub fn bounds(&self) -> [DVec2; 2] {
        let [min, max] = plan::bounds(self.points.iter().copied());
        [min - self.radius_m, max + self.radius_m]
    }
}

impl PartialEq for OffsetBand {
    fn eq(&self, other: &Self) -> bool {
        (&self.points, self.radius_m, self.is_binding) == (&other.points, other.radius_m, other.is_binding)
    }
}

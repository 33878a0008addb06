//! Where a map lies on the Earth.

use glam::{DAffine2, DVec2};

/// A GeoTIFF's own description of its coordinates, kept so that exports can repeat it.
#[derive(Clone, Debug)]
pub struct Georeference {
    /// From the map frame to the file's coordinates.
    pub world_from_map: DAffine2,
    pub epsg: Option<u16>,
    /// The key directory, without what it says of heights and of where in a pixel its sample lies.
    pub keys: Vec<u16>,
    pub doubles: Vec<f64>,
    pub citations: String,
}

impl Georeference {
    pub fn to_world(&self, point: DVec2) -> DVec2 {
        self.world_from_map.transform_point2(point)
    }

    pub fn to_map(&self, point: DVec2) -> DVec2 {
        self.world_from_map.inverse().transform_point2(point)
    }
}

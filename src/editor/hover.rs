//! What the pointer is over. The map, the plots and the 3D view all show it.

use glam::DVec2;

#[derive(Default)]
pub struct Hover {
    /// The map position under the pointer.
    pub pointer: Option<DVec2>,
    /// The last point that it was over, on the map or along the profile. A menu acts there.
    pub last_point: DVec2,
    /// Alt is down.
    pub is_snapping_off: bool,
    pub is_over_scene: bool,
    /// The distance along the selected road, on the map and on the profile.
    pub map_m: Option<f64>,
    pub profile_m: Option<f64>,
    /// The better road that is on offer.
    pub is_over_offer: bool,
}

impl Hover {
    pub fn along_road_m(&self) -> Option<f64> {
        self.profile_m.or(self.map_m)
    }
}

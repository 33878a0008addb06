//! Checks a road that has no limits against the ground that it should lie on.

use glam::Vec3Swizzles;

use super::violation::{ViolationKind, ViolationPoint};
use crate::curve::Spline;
use crate::road::request::{RoadRequest, default_tolerance_m};
use crate::terrain::Terrain;

/// The tolerance in height, as a share of that in plan.
pub const HEIGHT_SHARE: f64 = 0.4;

/// Where a spline has left the ground, or met an obstacle.
pub fn audit_geodesic(terrain: &Terrain, request: &RoadRequest, spline: &Spline) -> Vec<ViolationPoint> {
    let heights = terrain.heights();
    let tolerance_m = 1.5 * HEIGHT_SHARE * request.tolerance_m.unwrap_or(default_tolerance_m(None, heights.detail_m()));
    let mut previous = spline.point_at(0.0).xy();
    let violation = |distance_m: f64| {
        let position = spline.point_at(distance_m);
        let (from, at) = (std::mem::replace(&mut previous, position.xy()), position.xy());
        let is_on_pad = request.stops.iter().any(|stop| stop.at.distance(at) < 3.0 * stop.pad_m);
        let tests = [
            (ViolationKind::MapEdge, heights.inset_m(at) > -0.01),
            (ViolationKind::Forbidden, terrain.is_permitted(from, at, 0.0)),
            (ViolationKind::Water, terrain.is_dry_by(from, at, 0.0)),
            (ViolationKind::OffGround, is_on_pad || (position.z - heights.height_at(at)).abs() <= tolerance_m),
        ];
        tests.into_iter().find(|(_, passes)| !passes).map(|(kind, _)| ViolationPoint { kind, distance_m, at })
    };
    spline.stations((heights.detail_m() / 4.0).max(spline.length() / 1e6)).filter_map(violation).collect()
}

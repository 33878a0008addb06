//! Boxes and segments on the flat.

use glam::DVec2;

/// The south-west and north-east corners of the box around some points.
#[inline]
pub fn bounds(points: impl IntoIterator<Item = DVec2>) -> [DVec2; 2] {
    points.into_iter().fold([DVec2::MAX, DVec2::MIN], |[min, max], point| [min.min(point), max.max(point)])
}

pub fn box_around(centre: DVec2, radius_m: f64) -> [DVec2; 2] {
    [centre - radius_m, centre + radius_m]
}

/// How far along a segment's line a point lies: 0 at its start and 1 at its end.
#[inline]
pub fn share_along([start, end]: [DVec2; 2], point: DVec2) -> f64 {
    (point - start).dot(end - start) / start.distance_squared(end).max(1e-18)
}

#[inline]
pub fn nearest_on([start, end]: [DVec2; 2], point: DVec2) -> DVec2 {
    start + (end - start) * share_along([start, end], point).clamp(0.0, 1.0)
}

/// The unit vector at an angle from x. The platform's own sine would differ in its last bit between systems.
pub fn direction(angle: f64) -> DVec2 {
    let (sin, cos) = libm::sincos(angle);
    DVec2::new(cos, sin)
}

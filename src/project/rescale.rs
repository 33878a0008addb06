//! Keeps everything on the same ground when the map is given another size or height range.

use glam::{DVec3, Vec3Swizzles};

use super::{Anchor, Document, Edit, LockedStretch, Place, Road};
use crate::curve::{Knot, Spline};
use crate::road::values::Metres;

#[derive(Clone, Copy, PartialEq)]
pub struct Rescale {
    pub by: DVec3,
    /// Added to heights once they are scaled.
    pub lift_m: f64,
}

impl Rescale {
    pub fn height_m(self, old_m: f64) -> f64 {
        old_m * self.by.z + self.lift_m
    }

    /// For all but the terrain itself.
    pub fn edit(self, document: &Document) -> Edit {
        if self == (Self { by: DVec3::ONE, lift_m: 0.0 }) {
            return Edit::NOTHING;
        }
        let places = document.places.iter().map(|place| Place { at: place.at * self.by.xy(), ..place.clone() });
        let roads = document.roads.iter().map(|road| Edit::replace_road(self.road(road.clone())));
        let zones = document.zones.iter().cloned().map(|mut zone| {
            for stroke in &mut zone.strokes {
                stroke.points.iter_mut().for_each(|point| *point *= self.by.xy());
                stroke.radius = self.radius(stroke.radius);
            }
            Edit::replace_zone(zone)
        });
        Edit::Several(places.map(Edit::move_place).chain(roads).chain(zones).collect())
    }

    fn radius(self, old: Metres) -> Metres {
        (f64::from(old) * self.by.x.midpoint(self.by.y)).try_into().unwrap_or(old)
    }

    fn knot(self, old: &Knot) -> Knot {
        let scaled = |vector: [f64; 3]| DVec3::from(vector) * self.by;
        let position = scaled(old.position) + DVec3::Z * self.lift_m;
        Knot::new(position.into(), scaled(old.arrive).into(), scaled(old.leave).into())
    }

    fn road(self, mut road: Road) -> Road {
        for waypoint in road.waypoints_mut() {
            let height = &mut waypoint.fixed.height;
            *height = height.map(|old| self.height_m(old.into()).try_into().unwrap_or(old));
            match &mut waypoint.anchor {
                Anchor::Place(_) => {}
                Anchor::Point(point) | Anchor::OnRoad { at: point, .. } => *point *= self.by.xy(),
                Anchor::Locked(stretch) => {
                    if let Ok(knots) = Spline::new(stretch.knots.knots().iter().map(|knot| self.knot(knot)).collect()) {
                        *stretch = LockedStretch { knots, spans: None }.into();
                    }
                }
            }
        }
        if let Some(sketch) = &mut road.sketch {
            sketch.points.iter_mut().for_each(|point| *point *= self.by.xy());
            sketch.radius = self.radius(sketch.radius);
        }
        road
    }
}

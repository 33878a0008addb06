//! Where the 3D view looks from.

use std::ops::RangeInclusive;

use eframe::egui::{Pos2, Rect, Vec2, vec2};
use glam::{DMat4, DVec2, DVec3, Vec3Swizzles};

use super::camera::Camera;
use crate::terrain::Terrain;

/// The tangent of half the field of view, across the view's shorter side.
const HALF_FIELD: f64 = 0.42;
/// The ground in the middle is a little smaller than on the map, since nearer ground is larger.
const STAND_BACK: f64 = 1.2;
const PITCHES: RangeInclusive<f64> = 0.03..=1.55;
const RADIANS_PER_POINT: f64 = 0.006;
/// Each second, a flight covers this many times its height above the ground, or this many metres if that is more.
const FLIGHT_HEIGHTS_PER_S: f64 = 1.5;
const MIN_FLIGHT_M_PER_S: f64 = 25.0;
const EYE_HEIGHT_M: f64 = 1.7;
const SETTLING_PER_S: f64 = 9.0;

/// A direction around the middle of the map's own camera.
#[derive(Clone, Copy)]
pub struct Orbit {
    /// Clockwise from north, and down from level, in radians.
    bearing: f64,
    pitch: f64,
    /// It eases towards the ground's, so that panning over ridges doesn't jolt.
    pivot_height_m: Option<f64>,
    flight: Option<Flight>,
}

/// The eye has left its orbit, until the map's camera is moved by something else.
#[derive(Clone, Copy)]
struct Flight {
    eye: DVec3,
    camera_centre: DVec2,
    metres_per_point: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct View {
    pub eye: DVec3,
    /// Of unit length, and never straight up or down.
    pub forward: DVec3,
    pub screen: Rect,
}

impl Default for Orbit {
    fn default() -> Self {
        Self { bearing: 0.3, pitch: 0.6, pivot_height_m: None, flight: None }
    }
}

/// Voids count as zero.
pub fn ground_or_water_m(terrain: &Terrain, point: DVec2) -> f64 {
    let height_m = terrain.heights().height_at(point).max(terrain.water_level_m().unwrap_or(f64::NAN));
    if height_m.is_nan() { 0.0 } else { height_m }
}

impl Orbit {
    /// Turns the head, and moves the eye for `step_s`: to the right, ahead and up. The map follows what it looks at.
    pub fn fly(&mut self, camera: &mut Camera, terrain: &Terrain, screen: Rect, dragged: Vec2, step_s: DVec3) {
        let mut eye = self.view(camera, terrain, screen).eye;
        self.bearing += f64::from(dragged.x) * RADIANS_PER_POINT / 2.0;
        self.pitch =
            (self.pitch + f64::from(dragged.y) * RADIANS_PER_POINT / 2.0).clamp(-PITCHES.end(), *PITCHES.end());
        let (forward, above_m) = (self.forward(), eye.z - ground_or_water_m(terrain, eye.xy()));
        let way = forward.cross(DVec3::Z).normalize() * step_s.x + forward * step_s.y + DVec3::Z * step_s.z;
        eye += way * (FLIGHT_HEIGHTS_PER_S * above_m).max(MIN_FLIGHT_M_PER_S);
        if terrain.heights().contains(eye.xy()) {
            eye.z = eye.z.max(ground_or_water_m(terrain, eye.xy()) + EYE_HEIGHT_M);
        }
        let seen = View { eye, forward, screen }
            .ground_hit(terrain, forward, 1e6)
            .unwrap_or(eye + forward * above_m.max(50.0));
        camera.place(seen.xy(), seen.distance(eye).max(20.0) / (STAND_BACK * focal_points(screen)));
        self.flight = Some(Flight { eye, camera_centre: camera.centre(), metres_per_point: camera.metres_per_point() });
    }

    fn forward(&self) -> DVec3 {
        (DVec2::new(self.bearing.sin(), self.bearing.cos()) * self.pitch.cos()).extend(-self.pitch.sin())
    }

    pub fn turn(&mut self, dragged: Vec2) {
        self.flight = None;
        self.bearing += f64::from(dragged.x) * RADIANS_PER_POINT;
        self.pitch = (self.pitch + f64::from(dragged.y) * RADIANS_PER_POINT).clamp(*PITCHES.start(), *PITCHES.end());
    }

    /// The ground follows the pointer.
    pub fn pan(&self, camera: &mut Camera, dragged: Vec2) {
        let ahead = DVec2::new(self.bearing.sin(), self.bearing.cos());
        let points = ahead.perp() * f64::from(dragged.x) + ahead * f64::from(dragged.y) / self.pitch.sin().max(0.3);
        camera.look_at(camera.centre() + points * camera.metres_per_point() * STAND_BACK, f64::INFINITY);
    }

    /// Returns whether the pivot is still on its way.
    pub fn settle(&mut self, camera: &Camera, terrain: &Terrain, elapsed_s: f64) -> bool {
        if self
            .flight
            .take_if(|flight| {
                (flight.camera_centre, flight.metres_per_point) != (camera.centre(), camera.metres_per_point())
            })
            .is_some()
        {
            self.turn(Vec2::ZERO);
        }
        let wanted_m = ground_or_water_m(terrain, camera.centre());
        let short_m = (wanted_m - self.pivot_height_m.unwrap_or(wanted_m)) * (-SETTLING_PER_S * elapsed_s).exp();
        let is_moving = short_m.abs() > 0.3 * camera.metres_per_point();
        self.pivot_height_m = Some(if is_moving { wanted_m - short_m } else { wanted_m });
        is_moving
    }

    pub fn view(&self, camera: &Camera, terrain: &Terrain, screen: Rect) -> View {
        let forward = self.forward();
        if let Some(Flight { eye, .. }) = self.flight {
            return View { eye, forward, screen };
        }
        let distance_m = STAND_BACK * camera.metres_per_point() * focal_points(screen);
        let pivot = camera.centre().extend(self.pivot_height_m.unwrap_or(0.0));
        let mut eye = pivot - forward * distance_m;
        if terrain.heights().contains(eye.xy()) {
            eye.z = eye.z.max(ground_or_water_m(terrain, eye.xy()) + 2.0 + 0.02 * distance_m);
        }
        View::towards(eye, pivot, screen)
    }
}

fn focal_points(screen: Rect) -> f64 {
    f64::from(screen.size().min_elem().max(1.0)) / 2.0 / HALF_FIELD
}

impl View {
    pub fn towards(eye: DVec3, target: DVec3, screen: Rect) -> Self {
        let (plan, drop_m) = ((target - eye).xy(), target.z - eye.z);
        let plan = plan.normalize_or(DVec2::Y) * plan.length().max(0.01 * drop_m.abs()).max(1e-6);
        Self { eye, forward: plan.extend(drop_m).normalize(), screen }
    }

    /// At this many metres away, a metre is one point long.
    pub fn focal_points(&self) -> f64 {
        focal_points(self.screen)
    }

    /// The steps from the end of `forward` to the view's right edge and to its top.
    pub fn half_sides(&self) -> [DVec3; 2] {
        let (right, size) = (self.forward.cross(DVec3::Z).normalize(), self.screen.size() / 2.0);
        [right * f64::from(size.x), right.cross(self.forward) * f64::from(size.y)]
            .map(|side| side / self.focal_points())
    }

    /// Depth runs from 1 at `near_m` to 0 at infinity, which keeps a float precise at every distance.
    pub fn clip_from_eye(&self, near_m: f64) -> DMat4 {
        let field = 2.0 * self.half_sides()[1].length().atan();
        glam::dcamera::rh::proj::directx::perspective_infinite_reverse(field, self.screen.aspect_ratio().into(), near_m)
            * glam::dcamera::rh::view::look_to_mat4(DVec3::ZERO, self.forward, DVec3::Z)
    }

    /// `None` behind the eye.
    pub fn screen_from_map(&self, point: DVec3) -> Option<Pos2> {
        let (offset, [right, up]) = (point - self.eye, self.half_sides().map(DVec3::normalize));
        let scale = Some(offset.dot(self.forward))
            .filter(|&depth_m| depth_m > 0.1)
            .map(|depth_m| self.focal_points() / depth_m)?;
        Some(self.screen.center() + vec2((offset.dot(right) * scale) as f32, (-offset.dot(up) * scale) as f32))
    }

    pub fn ray(&self, screen: Pos2) -> DVec3 {
        let (share, [right, up]) = ((screen - self.screen.center()) / (self.screen.size() / 2.0), self.half_sides());
        (self.forward + right * f64::from(share.x) - up * f64::from(share.y)).normalize()
    }

    /// Whether any of a ball may be in view.
    pub fn sees(&self, centre: DVec3, radius_m: f64) -> bool {
        self.half_sides().into_iter().flat_map(|side| [side, -side]).all(|side| {
            let outward = (side / side.length_squared() - self.forward).normalize();
            (centre - self.eye).dot(outward) < radius_m
        })
    }

    /// Whether the ground hides a marker that stands on a point.
    pub fn is_hidden(&self, terrain: &Terrain, point: DVec3) -> bool {
        let sight = point + DVec3::Z * (3.0 + 0.005 * point.distance(self.eye)) - self.eye;
        self.ground_hit(terrain, sight.normalize(), 0.97 * sight.length()).is_some()
    }

    /// Where a ray from the eye first meets the ground.
    pub fn ground_hit(&self, terrain: &Terrain, ray: DVec3, within_m: f64) -> Option<DVec3> {
        let is_under =
            |point: &DVec3| terrain.heights().contains(point.xy()) && point.z < ground_or_water_m(terrain, point.xy());
        let distances_m = std::iter::successors(Some(1.0), |distance_m| Some(distance_m * 1.01 + 0.5));
        let point = |distance_m: f64| self.eye + ray * distance_m;
        let under_m = distances_m.take_while(|&own_m| own_m < within_m).find(|&own_m| is_under(&point(own_m)))?;
        let halve = |[above_m, under_m]: [f64; 2], _| match above_m.midpoint(under_m) {
            middle_m if is_under(&point(middle_m)) => [above_m, middle_m],
            middle_m => [middle_m, under_m],
        };
        Some(point((0..10).fold([(under_m - 0.5) / 1.01, under_m], halve)[1]))
    }
}

//! The chase and driver cameras. Both ride the course itself, so they pass through tunnels, and are as smooth as it is.

use eframe::egui::Rect;

use crate::editor::orbit::View;
use crate::editor::settings::Viewpoint;
use crate::editor::test_drive::Trip;
use crate::terrain::Heightmap;

/// How far along the course from the car, and how far above it.
struct Seat {
    ahead_m: f64,
    up_m: f64,
}

pub fn view(trip: &Trip, ground: &Heightmap, viewpoint: Viewpoint, screen: Rect) -> Option<View> {
    let seats = match viewpoint {
        Viewpoint::Orbit => return None,
        Viewpoint::Chase => [Seat { ahead_m: -12.0, up_m: 4.0 }, Seat { ahead_m: 0.0, up_m: 1.9 }],
        Viewpoint::Driver => [Seat { ahead_m: 0.0, up_m: 1.5 }, Seat { ahead_m: 11.0, up_m: 1.2 }],
    };
    let (course, car_m) = (trip.drive.course(), trip.motion().distance);
    let [eye, target] = seats.map(|Seat { ahead_m, up_m }| {
        let on_course_m = (car_m + ahead_m).clamp(0.0, course.length());
        let pose = course.pose_at(on_course_m);
        let seat = pose.position + pose.forward * (car_m + ahead_m - on_course_m);
        // Off the road, the ground may rise above the course.
        let is_on_road = course.road_at(on_course_m).is_some() || course.road_at(car_m).is_some();
        let floor_m = if is_on_road { seat.z } else { seat.z.max(ground.height_at(seat.truncate())) };
        seat.with_z(floor_m + up_m)
    });
    Some(View::towards(eye, target, screen))
}

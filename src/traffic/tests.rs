use glam::{DVec2, DVec3};
use serde_json::{Value, json};

use super::forecast::forecast_by_all_pairs;
use super::*;
use crate::curve::{Knot, Spline};

fn straight(from: [f64; 3], to: [f64; 3]) -> Spline {
    let chord = (DVec3::from(to) - DVec3::from(from)).into();
    Spline::new(vec![Knot::new(from, chord, chord), Knot::new(to, chord, chord)]).unwrap()
}

fn car(from: [f64; 3], to: [f64; 3], speed: f64, diameter: f64) -> Vehicle {
    Vehicle::new(Drive::new(Course::along(straight(from, to)), Speed::Constant(speed)), diameter)
}

fn ends(vehicles: &[Vehicle]) -> Vec<(End, f64)> {
    let rounded = |own: &Trajectory| (own.end, crate::quantity::units::rounded(own.time, 3));
    forecast(vehicles, &Outlook::until(100.0)).trajectories().iter().map(rounded).collect()
}

/// A road from west to east, and a narrower branch north from its middle.
fn tee(branch: Value) -> Roads {
    let mut north = json!({"id": 7, "width": 4, "knots": straight([200.0, 0.0, 0.0], [200.0, 300.0, 0.0])});
    north.as_object_mut().unwrap().extend(branch.as_object().unwrap().clone());
    let trunk = json!({"id": 3, "width": 8, "knots": straight([0.0; 3], [400.0, 0.0, 0.0])});
    serde_json::from_value(json!({"roads": [trunk, north], "junctions": [{"roads": [7, 3], "distances": [0, 200]}]}))
        .unwrap()
}

/// The largest change of velocity and the largest error of speed, from positions alone.
fn roughness(vehicle: &Vehicle, until_s: f64, speed: f64) -> [f64; 2] {
    let at = |step: i32| DVec3::from(vehicle.motion_at(f64::from(step) * 0.002).position);
    let velocities: Vec<DVec3> = (1..(until_s / 0.002) as i32).map(|step| (at(step) - at(step - 1)) / 0.002).collect();
    [
        velocities.windows(2).map(|pair| pair[0].distance(pair[1])).fold(0.0, f64::max),
        velocities.iter().map(|velocity| (velocity.length() - speed).abs()).fold(0.0, f64::max),
    ]
}

#[test]
fn a_patrol_turns_at_junctions_and_ends_with_no_jump_and_at_one_speed() {
    for line in [Line::Rounded, Line::Left { diameter: 2.0 }, Line::Right { diameter: 3.0 }] {
        let lap = tee(json!({})).lap(&[[0.0, 0.0], [200.0, 300.0], [400.0, 0.0]], line).unwrap();
        assert!((lap.length() - 1400.0).abs() < 40.0);
        let patrol = Vehicle { patrols: true, ..Vehicle::new(Drive::new(lap, Speed::Constant(10.0)), 2.0) };
        let [jolt, error] = roughness(&patrol, 160.0, 10.0);
        assert!(jolt < 0.3 && error < 0.02, "{line:?}: {jolt} {error}");
    }
}

#[test]
fn the_centre_line_has_its_exact_length_and_no_trip_turns_onto_a_railway() {
    let stops = [[50.0, 0.0], [200.0, 100.0]];
    assert!((tee(json!({})).course(&stops, Line::Centre).unwrap().length() - 250.0).abs() < 1e-3);
    let with_rail = tee(json!({"railway": true}));
    assert_eq!(with_rail.course(&stops, Line::Centre).err(), Some(NoCourse::Unjoined(0)));
    assert_eq!(with_rail.lap(&[[50.0, 0.0], [50.0, 50.0]], Line::Centre).err(), Some(NoCourse::OffRoad(1)));
    assert!(with_rail.course(&[[200.0, 0.0], [200.0, 100.0]], Line::Centre).is_ok());
    for stops in [&[][..], &[[50.0, 0.0]], &[[50.0, 0.0]; 2], &[[50.0, 0.0], [50.0, 50.0]], &[[f64::NAN; 2]; 2]] {
        assert!(with_rail.course(stops, Line::Rounded).is_err() && with_rail.lap(stops, Line::Centre).is_err());
    }
}

#[test]
fn a_careful_driver_takes_a_bend_and_a_climb_at_the_speeds_that_they_allow() {
    let on_circle = |step: i32| {
        let outward = DVec2::from_angle(f64::from(step) * 0.2);
        let tangent = (outward.perp() * 8.0).extend(0.0).into();
        Knot::new((outward * 40.0).extend(0.0).into(), tangent, tangent)
    };
    let bend = Drive::new(Course::along(Spline::new((0..30).map(on_circle).collect()).unwrap()), Speed::UpTo(30.0));
    assert!((bend.motion_at(10.0).speed - (2.5_f64 * 40.0).sqrt()).abs() < 0.05);
    let climb = Drive::new(Course::along(straight([0.0; 3], [500.0, 0.0, 50.0])), Speed::UpTo(30.0));
    assert!((climb.duration() - 500.0_f64.hypot(50.0) / 20.0).abs() < 0.01);
    assert!((climb.time_at(climb.motion_at(7.0).distance) - 7.0).abs() < 1e-9);
}

#[test]
fn the_look_ahead_follows_size_and_speed_and_stops_short_of_closed_ground() {
    let mut drive = Drive::new(Course::along(straight([0.0; 3], [500.0, 0.0, 0.0])), Speed::Constant(20.0));
    let ahead = drive.look_ahead(1.0, 4.0, 1.5, |_| true);
    assert!((ahead.motion.position[0] - 54.0).abs() < 0.01);
    assert!((38.0..40.0).contains(&drive.look_ahead(1.0, 4.0, 1.5, |at| at[0] < 40.0).motion.position[0]));
    let back = Course::along(straight(ahead.motion.position, [-100.0, 0.0, 0.0]));
    assert_eq!(drive.take_route(3.0, &ahead, &back, |_| true), Err(Missed::TooLate));
    let outdated = drive.look_ahead(5.0, 4.0, 1.5, |_| true);
    drive.take_route(2.0, &ahead, &back, |at| at[0] < 68.0).unwrap();
    assert_eq!(drive.take_route(2.0, &outdated, &back, |_| true), Err(Missed::Stale));
    assert!((0..200).all(|step| drive.motion_at(f64::from(step) * 0.05).position[0] < 68.0));
    assert!((drive.motion_at(1e9).position[0] + 100.0).abs() < 1e-9);
}

#[test]
fn fast_vehicles_meet_between_ticks_and_all_parties_end_together() {
    let head_on = [car([0.0; 3], [9e3, 0.0, 0.0], 4e3, 0.2), car([8008.2, 0.0, 0.0], [0.0; 3], 4e3, 0.2)];
    assert_eq!(ends(&head_on), [(End::Collision, 1.001); 2]);
    let spoke = |angle: f64| {
        let outward = (DVec2::from_angle(angle) * (100.0 + angle / 50.0)).extend(0.0);
        car(outward.into(), (-outward).into(), 10.0, 2.0)
    };
    let star = [spoke(0.0), car([0.0, 500.0, 0.0], [0.0, 800.0, 0.0], 10.0, 2.0), spoke(2.1), spoke(4.2)];
    let found = forecast(&star, &Outlook::until(100.0));
    assert_eq!(found.collisions()[0].vehicles, [0, 2, 3]);
    assert!([0, 2, 3].iter().all(|&index| found.trajectories()[index].time == found.collisions()[0].time));
    assert_eq!(found.points()[found.trajectories()[1].points.end - 1], [0.0, 800.0, 0.0]);
}

#[test]
fn a_vehicle_meets_none_that_is_under_its_bridge_or_not_there_yet_or_gone() {
    let crossing = |height_m: f64| car([100.0, -100.0, height_m], [100.0, 100.0, height_m], 10.0, 16.0);
    let eastward = || car([0.0; 3], [200.0, 0.0, 0.0], 10.0, 16.0);
    assert_eq!(ends(&[eastward(), crossing(5.5)]), [(End::Arrived, 20.0); 2]);
    assert_eq!(ends(&[eastward(), crossing(0.0)]), [(End::Collision, 8.869); 2]);
    let late = Vehicle { depart: 20.03, ..car([200.0, 0.0, 0.0], [0.0; 3], 10.0, 16.0) };
    let never = Vehicle { depart: 500.0, ..eastward() };
    assert_eq!(ends(&[eastward(), late, never]), [(End::Arrived, 20.0), (End::Arrived, 40.03), (End::Horizon, 100.0)]);
}

#[test]
fn a_vehicle_ends_at_the_edge_of_the_map() {
    let outlook = Outlook { bounds: Some([[0.0; 2], [123.4; 2]]), ..Outlook::until(100.0) };
    let found = forecast(&[car([0.0; 3], [200.0, 0.0, 0.0], 10.0, 2.0)], &outlook);
    assert!(found.trajectories()[0].end == End::OutOfBounds && (found.trajectories()[0].time - 12.34).abs() < 1e-3);
}

#[test]
fn the_grid_finds_what_testing_every_pair_finds() {
    for seed in 0..12 {
        let mut random = fastrand::Rng::with_seed(seed);
        let vehicle = |_| {
            let [from, to] =
                [(); 2].map(|()| [random.f64() * 3e3 - 1500.0, random.f64() * 3e3 - 1500.0, random.f64() * 9.0]);
            let diameter = if random.u8(..100) == 0 { 400.0 } else { 1.0 + 5.0 * random.f64() };
            Vehicle { depart: 30.0 * random.f64(), ..car(from, to, 5.0 + 40.0 * random.f64(), diameter) }
        };
        let vehicles: Vec<Vehicle> = (0..300).map(vehicle).collect();
        let found = forecast(&vehicles, &Outlook::until(60.0));
        assert!(found.collisions().len() > 5 && found == forecast_by_all_pairs(&vehicles, &Outlook::until(60.0)));
    }
}

#[test]
fn large_vehicles_on_one_slope_meet_at_their_full_size() {
    let climbing = [car([0.0; 3], [400.0, 0.0, 300.0], 10.0, 20.0), car([400.0, 0.0, 300.0], [0.0; 3], 10.0, 20.0)];
    assert_eq!(ends(&climbing), [(End::Collision, 24.0); 2]);
}

#[test]
fn a_careful_patrol_keeps_its_speed_from_lap_to_lap_and_an_open_course_is_driven_once() {
    let lap = tee(json!({})).lap(&[[0.0, 0.0], [200.0, 300.0]], Line::Right { diameter: 2.0 }).unwrap();
    let patrol = Vehicle { patrols: true, ..Vehicle::new(Drive::new(lap, Speed::UpTo(25.0)), 2.0) };
    let speeds: Vec<f64> = (0..20_000).map(|step| patrol.motion_at(f64::from(step) * 0.01).speed).collect();
    assert!(patrol.drive.duration() < 100.0 && speeds.windows(2).all(|pair| (pair[0] - pair[1]).abs() < 0.03));
    assert_eq!(ends(&[Vehicle { patrols: true, ..car([0.0; 3], [50.0, 0.0, 0.0], 10.0, 2.0) }]), [(End::Arrived, 5.0)]);
}

#[test]
fn a_route_from_ahead_starts_there() {
    let roads = tee(json!({}));
    let mut drive = Drive::new(roads.course(&[[0.0; 2], [400.0, 0.0]], Line::Rounded).unwrap(), Speed::Constant(10.0));
    let ahead = drive.look_ahead(5.0, 2.0, 1.0, |_| true);
    let route = roads.course_from(&ahead, [200.0, 100.0], Line::Centre).unwrap();
    drive.take_route(5.5, &ahead, &route, |_| true).unwrap();
    assert!((route.length() - 238.0).abs() < 0.01 && (drive.duration() - 30.0).abs() < 0.01);
}

#[test]
fn a_newer_file_and_a_lopsided_junction_are_refused() {
    let refusal = |file| serde_json::from_value::<Roads>(file).err().map(|error| error.to_string());
    assert_eq!(refusal(json!({"version": 1, "roads": [], "junctions": []})), None);
    assert!(refusal(json!({"version": 2, "roads": [], "junctions": []})).unwrap().contains("update Switchback"));
    assert!(
        refusal(json!({"roads": [], "junctions": [{"roads": [1, 2], "distances": []}]})).unwrap().contains("[1, 2]")
    );
}

use super::*;
use crate::road::{SpanKind, ViolationKind};

pub fn drawn(points: &[[f64; 2]], class: &str) -> Value {
    json!({"from": points[0], "via": points[1..points.len() - 1], "to": points[points.len() - 1], "class": class, "plan": "drawn"})
}

pub fn assert_unflagged(solution: &Solution) {
    assert_eq!(
        solution.roads.iter().flat_map(|road| &road.violations).map(ToString::to_string).collect::<Vec<_>>(),
        [""; 0]
    );
}

pub fn span_kinds(road: &LaidRoad) -> Vec<SpanKind> {
    road.alignment.spans.iter().map(|span| span.kind).collect()
}

pub fn height_near(road: &LaidRoad, point: [f64; 2]) -> f64 {
    road.centreline().project_exactly(point.into()).position.z
}

pub fn ravine(at: DVec2) -> f64 {
    -30.0 * (-((at.x - 500.0) / 35.0).powi(2)).exp()
}

fn with(mut road: Value, more: Value) -> Value {
    road.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    road
}

#[test]
fn on_a_gentle_plane_it_lies_on_the_ground_with_no_needless_knot() {
    let solution =
        Level::new(|at| 0.05 * at.x, json!({"roads": [drawn(&[[100.0, 100.0], [900.0, 300.0]], "mountain")]})).solve();
    assert!(points(laid(&solution, 0)).iter().all(|point| (point.z - 0.05 * point.x).abs() < 0.01));
    assert_eq!(laid(&solution, 0).alignment.spline.knots().len(), 2);
}

/// The least earthwork over a step is a ramp at the steepest grade, centred on it: h² ÷ 4g, seen from the side.
#[test]
fn a_step_is_taken_with_about_the_least_earthwork() {
    let road = with(drawn(&[[100.0, 500.0], [900.0, 500.0]], "mountain"), json!({"design_speed": 5}));
    let solution = Level::new(|at| if at.x > 502.0 { 12.0 } else { 0.0 }, json!({"roads": [road]})).solve();
    assert_sound(&solution);
    let area_m2: f64 =
        points(laid(&solution, 0)).iter().map(|point| (point.z - if point.x > 502.0 { 12.0 } else { 0.0 }).abs()).sum();
    assert!((1.0..1.1).contains(&(area_m2 / (144.0 / 0.4))), "{area_m2}");
}

#[test]
fn any_plan_on_rolling_ground_keeps_its_limits() {
    for seed in 0..12 {
        let mut random = fastrand::Rng::with_seed(seed as u64);
        let corners = [80.0, 300.0, 520.0, 740.0, 950.0].map(|x| [x, 350.0 + 300.0 * random.f64()]);
        let solution =
            Level::new(hills(seed), json!({"roads": [drawn(&corners, ["mountain", "rural"][seed as usize % 2])]}))
                .solve();
        assert_sound(&solution);
        assert_unflagged(&solution);
    }
}

#[test]
fn a_ravine_gets_a_level_bridge_and_without_one_each_remedy_works() {
    let line = drawn(&[[100.0, 500.0], [900.0, 500.0]], "mountain");
    let solution = Level::new(ravine, json!({"roads": [line]})).solve();
    assert_unflagged(&solution);
    assert!(
        span_kinds(laid(&solution, 0)) == [SpanKind::Bridge] && height_near(laid(&solution, 0), [500.0; 2]) > -3.0,
        "{:?}",
        laid(&solution, 0).alignment
    );

    let level = || Level::new(ravine, json!({"roads": [with(line.clone(), json!({"structures": "none"}))]}));
    let flagged = level().solve();
    assert!(
        flagged.roads[0]
            .violations
            .iter()
            .any(|own| own.kind == ViolationKind::Earthwork && (own.at.x - 500.0).abs() < 60.0)
    );
    assert_eq!(laid(&flagged, 0).remedies.len(), 3);
    for remedy in &laid(&flagged, 0).remedies {
        let mut level = level();
        remedy.apply_to(&mut level.document.roads[0].overrides);
        assert!(level.solve().roads[0].violations.iter().all(|own| own.kind != ViolationKind::Earthwork), "{remedy}");
    }
}

#[test]
fn a_road_that_would_be_too_steep_says_that_it_misses_the_ground() {
    let solution =
        Level::new(|at| 0.12 * at.x, json!({"roads": [drawn(&[[100.0, 500.0], [300.0, 500.0]], "mountain")]})).solve();
    assert!(laid(&solution, 0).summary.steepest_grade <= 0.1);
    assert!(solution.roads[0].violations.iter().any(|own| own.kind == ViolationKind::OffGround));
}

/// By itself the street would lie on the ground, 5 m above the highest that the lane can reach.
#[test]
fn a_junction_is_at_a_height_that_suits_both_roads_whichever_came_first() {
    let ridge = |at: DVec2| 7.0 * (-((at.y - 500.0) / 12.0).powi(2)).exp();
    let street = drawn(&[[200.0, 500.0], [800.0, 500.0]], "mountain");
    let lane = with(drawn(&[[500.0, 470.0], [500.0, 530.0]], "mountain"), json!({"design_speed": 5}));
    let before = Level::new(ridge, json!({"roads": [street]})).solve();
    let level = Level::new(ridge, json!({"roads": [street, lane]}));
    for solution in [level.solve(), level.solve_from(&before.cache)] {
        assert_sound(&solution);
        assert_unflagged(&solution);
        assert!(solution.junctions.len() == 1 && solution.junctions[0].position.z < 3.0);
        assert_eq!(splines(&level.solve_from(&solution.cache)), splines(&solution));
    }
}

#[test]
fn streets_keep_their_plans_and_junctions_and_rise_with_the_ground() {
    let across = [300.0, 420.0, 540.0].map(|y| drawn(&[[200.0, y], [640.0, y]], "track"));
    let along = [300.0, 420.0, 540.0].map(|x| drawn(&[[x, 200.0], [x, 640.0]], "track"));
    let project = json!({"roads": ([across, along].concat())});
    let before = Level::new(flat, project.clone()).solve();
    let swell = |at: DVec2| 6.0 * (-at.distance_squared(DVec2::splat(420.0)) / 40_000.0).exp();
    let after = Level::new(swell, project).solve_from(&before.cache);
    assert_sound(&after);
    assert!(after.junctions.len() == 9 && after.moves.iter().all(|own| own.extent == crate::solve::Extent::Height));
    assert!((0..6).flat_map(|road| points(laid(&after, road))).all(|point| (point.z - swell(point.xy())).abs() < 0.4));
}

#[test]
fn a_branch_follows_its_trunk_and_a_routed_road_meets_both() {
    let mut branch = drawn(&[[500.0, 800.0], [500.0, 400.0]], "track");
    branch["to"] = json!({"road": 1, "at": [500, 400]});
    let roads = json!([drawn(&[[100.0, 400.0], [900.0, 400.0]], "rural"), branch, {"from": [200, 650], "to": [800, 650], "class": "mountain"}]);
    let mut level = Level::new(hills(3), json!({"roads": roads}));
    let before = level.solve();
    level.document.roads[0].to = DVec2::new(900.0, 440.0).into();
    let after = level.solve_from(&before.cache);
    for solution in [&before, &after] {
        assert_sound(solution);
        assert_eq!(solution.junctions.len(), 2);
    }
    assert!((laid(&after, 1).alignment.ends()[1].y - 420.0).abs() < 1.0);
}

#[test]
fn drawn_and_routed_legs_meet_with_no_kink_and_a_leg_can_be_a_span_or_have_none() {
    let road = |end: Value| json!({"roads": [{"from": [100, 450], "via": [[400, 500], end], "to": [900, 560], "class": "mountain"}]});
    for (end, spans) in [
        (json!({"at": [600, 500], "plan": "drawn"}), vec![]),
        (json!({"at": [600, 500], "span": "bridge"}), vec![SpanKind::Bridge]),
        (json!({"at": [600, 500], "span": "tunnel"}), vec![SpanKind::Tunnel]),
    ] {
        let solution = Level::new(flat, road(end)).solve();
        let road = laid(&solution, 0);
        assert_sound(&solution);
        assert_unflagged(&solution);
        assert!(points(road).iter().all(|point| !(400.0..600.0).contains(&point.x) || (point.y - 500.0).abs() < 1e-6));
        assert!(
            road.alignment
                .spline
                .knots()
                .iter()
                .all(|knot| DVec3::from(knot.arrive).angle_between(knot.leave.into()) < 1e-3)
        );
        assert_eq!(span_kinds(road), spans);
        assert_eq!(height_near(road, [500.0; 2]) < -5.0, spans == [SpanKind::Tunnel]);
    }
    let gorge = |at: DVec2| ravine(at) * (-((at.y - 500.0) / 200.0).powi(4)).exp();
    let [free, banned] = [json!([600, 500]), json!({"at": [600, 500], "span": "none"})].map(|end| {
        let mut project = road(end);
        project["roads"][0]["bridge_cost"] = 1.into();
        Level::new(gorge, project).solve()
    });
    assert_sound(&banned);
    assert_eq!([&free, &banned].map(|own| span_kinds(laid(own, 0)).len()), [1, 0]);
}

#[test]
fn locking_a_drawn_road_moves_nothing_and_unlocking_gives_its_corners_back() {
    for corners in [
        &[[100.0, 100.0], [500.0, 150.0], [600.0, 700.0]][..],
        &[[100.0, 100.0], [500.0, 150.0], [600.0, 700.0], [100.0, 100.0]],
    ] {
        let mut level = Level::new(hills(5), json!({"roads": [drawn(corners, "mountain")]}));
        let (road, before) = (level.document.roads[0].clone(), level.solve());
        let mut geometry_edit = before.geometry_edit(&level.document, road.id).unwrap();
        geometry_edit.lock_all();
        level.edit(geometry_edit.edit(&level.document).unwrap());
        for locked in [level.solve(), level.solve_from(&before.cache)] {
            assert_eq!(splines(&locked), splines(&before));
            assert_eq!(splines(&level.solve_from(&locked.cache)), splines(&before));
        }
        assert_eq!(level.document.roads[0].unlocked(), road);
    }
}

#[test]
fn a_drawn_road_with_no_limits_lies_on_the_ground() {
    let solution =
        Level::new(hills(2), json!({"roads": [drawn(&[[100.0, 100.0], [500.0, 150.0], [600.0, 700.0]], "geodesic")]}))
            .solve();
    assert_unflagged(&solution);
    assert!(
        points(laid(&solution, 0))
            .iter()
            .all(|point| (point.z - solution.terrain.ground.heights().height_at(point.xy())).abs() < 0.6)
    );
}

#[test]
fn a_branch_stays_put_however_far_off_its_trunk_it_was_aimed() {
    for aimed in [[400.0, 100.03], [400.0, 100.3], [600.0, 103.0]] {
        let mut branch = drawn(&[aimed, [900.0, 50.0]], "mountain");
        branch["from"] = json!({"road": 1, "at": aimed});
        let trunk = drawn(&[[100.0, 100.0], [600.0, 100.0], [200.0, 330.0]], "mountain");
        let level = Level::new(hills(2), json!({"roads": [trunk, branch]}));
        let first = level.solve();
        let start = laid(&first, 1).alignment.ends()[0].xy();
        let nearest_m =
            points(laid(&first, 0)).iter().map(|own| own.xy().distance(aimed.into())).fold(f64::MAX, f64::min);
        assert!(start.distance(aimed.into()) < nearest_m + 0.01);
        let folder = tempfile::TempDir::new().unwrap();
        let project = folder.path().join("level.switchback");
        first.cache.write_beside(&project).unwrap();
        assert_eq!(splines(&level.solve_from(&SolveCache::read_beside(&project).unwrap())), splines(&first));
    }
}

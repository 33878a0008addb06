//! Roads that hold still, answer λ, and look engineered.

use super::*;
use crate::project::Anchor;
use crate::road::{Lambda, SpanKind, Totals, ViolationKind};

fn one(ground: impl Fn(DVec2) -> f64, road: Value) -> Level {
    Level::new(ground, json!({"roads": [road]}))
}

fn steep_hills(seed: i32) -> impl Fn(DVec2) -> f64 {
    let gentle = hills(seed);
    move |at| 2.5 * gentle(at)
}

#[test]
fn a_road_follows_a_small_move_of_its_end_by_no_more_than_a_few_times_as_much() {
    for seed in 0..4 {
        let mut level = one(steep_hills(seed), json!({"from": [60, 100], "to": [950, 900], "class": "mountain"}));
        let before = level.solve();
        level.document.roads[0].to = DVec2::new(952.0, 899.0).into();
        let after = level.solve_from(&before.cache);
        assert_sound(&after);
        let moved_m = points(laid(&after, 0))
            .iter()
            .map(|point| laid(&before, 0).centreline().project(point.xy()).apart_m)
            .fold(0.0, f64::max);
        assert!(moved_m < 8.0 && gap_m(laid(&after, 0), [952.0, 899.0]) < 1e-6, "seed {seed}: {moved_m}");
    }
}

#[test]
fn more_lambda_gives_less_needless_climbing_afresh_and_when_dragged_in_small_steps() {
    let mut level = one(steep_hills(3), json!({"from": [60, 100], "to": [950, 900], "class": "mountain", "lambda": 0}));
    let climb_m = |solution: &Solution| Totals::of([laid(solution, 0)]).needless_climb_m();
    let mut dragged = level.solve();
    let direct_m = climb_m(&dragged);
    for step in 0..20 {
        level.document.roads[0].lambda = Lambda::new(1.6_f64.powi(step)).unwrap();
        dragged = level.solve_from(&dragged.cache);
    }
    let level_m = climb_m(&level.solve());
    assert!(
        level_m < 0.5 * direct_m && climb_m(&dragged) < level_m + 0.15 * direct_m,
        "{direct_m} {level_m} {}",
        climb_m(&dragged)
    );
}

#[test]
fn a_confined_road_stacks_hairpins_whose_inner_edge_and_crests_keep_the_limits() {
    let solution =
        one(|at| 0.25 * at.y, json!({"from": [500, 200], "to": [500, 700], "class": "mountain", "max_offset": 90}))
            .solve();
    assert_sound(&solution);
    let road = laid(&solution, 0);
    assert!(points(road).iter().all(|point| point.xy().distance([500.0, point.y.clamp(200.0, 700.0)].into()) <= 90.01));
    for pair in road.summary.stations.windows(2) {
        let inner_share = 1.0 - pair[0].curvature_per_m.abs() * pair[0].section.width_m / 2.0;
        assert!(pair[0].grade.abs() / inner_share <= 0.1005);
        // At 30 km/h, a crest takes at least 1.5 m for each percent.
        assert!(100.0 * (pair[1].grade - pair[0].grade).abs() * 1.5 <= pair[1].distance_m - pair[0].distance_m);
    }
}

#[test]
fn a_grid_of_places_on_flat_ground_becomes_a_grid_of_straight_roads() {
    let grid: Vec<[f64; 2]> =
        (0..9).map(|index| [index % 3, index / 3].map(|step| 200.0 + 250.0 * f64::from(step))).collect();
    let solution =
        Level::new(flat, json!({"places": places(&grid), "connect": {"class": "track", "loops": 1}})).solve();
    assert_eq!((solution.roads.len(), solution.junctions.len()), (12, 9));
    assert!(splines(&solution).iter().all(|spline| (spline.length() - 250.0).abs() < 0.1));
}

#[test]
fn a_stub_to_a_pad_is_level_on_it_and_stays_put() {
    for at in [[500.0, 517.0], [500.0, 483.0]] {
        let all = json!([{"name": "Inn", "at": at, "pad": 8}, {"name": "A", "at": [100, 500]}, {"name": "B", "at": [900, 500]}]);
        let level = Level::new(
            |at| 0.05 * at.y,
            json!({"places": all, "roads": [{"from": "A", "to": "B", "class": "rural"}], "connect": {"class": "rural"}}),
        );
        let solution = level.solve();
        let on_pad: Vec<f64> = points(laid(&solution, 1))
            .iter()
            .filter(|point| point.xy().distance(at.into()) < 8.0)
            .map(|point| point.z)
            .collect();
        assert!(
            splines(&solution)[1].length() < 30.0 && on_pad.iter().all(|height_m| (height_m - on_pad[0]).abs() < 0.01)
        );
        assert!(level.solve_from(&solution.cache).moves.is_empty());
    }
}

#[test]
fn a_geodesic_passes_under_a_high_embankment_rather_than_over_it() {
    let valley = |at: DVec2| -12.0 * (-(at.x - 500.0).powi(2) / 1500.0).exp();
    let knot = |x: f64| json!({"position": [x, 500, 0], "arrive": [800, 0, 0], "leave": [800, 0, 0]});
    let highway = json!({"from": [100, 500], "to": [900, 500], "class": "highway", "via": [{"knots": [knot(100.0), knot(900.0)], "spans": []}]});
    let solution = Level::new(valley, json!({"roads": [highway, {"from": [500, 100], "to": [500, 900]}]})).solve();
    let path = laid(&solution, 1);
    assert!(points(path).iter().all(|point| point.z < -11.0) && solution.roads[1].violations.is_empty());
    assert_eq!(path.alignment.span_at(400.0), Some(SpanKind::Tunnel));
}

#[test]
fn automatic_geodesics_along_one_valley_do_not_overlap() {
    let valley = |at: DVec2| 0.3 * (at.y - 500.0).abs() + 0.02 * at.x;
    let all = places(&[[80.0, 500.0], [950.0, 500.0], [400.0, 530.0], [650.0, 460.0], [800.0, 560.0]]);
    let solution = Level::new(valley, json!({"places": all, "connect": {"lambda": 3000, "loops": 1}})).solve();
    loops_in_joined(&solution);
    assert!(solution.roads.iter().all(|road| road.violations.is_empty()));
}

#[test]
fn an_automatic_road_stays_when_one_laid_by_hand_makes_it_needless() {
    let mut level = seven_places(hills(1), 0.0);
    let before = level.solve();
    let mut road = level.document.new_road(Anchor::Place("D".into()).into(), Anchor::Place("E".into()).into());
    road.class = Some("track".into());
    level.edit(Edit::add_road(road));
    let after = level.solve_from(&before.cache);
    assert!(before.roads.iter().all(|old| after.laid(old.id).is_some()) && after.roads.len() == before.roads.len() + 1);
}

#[test]
fn a_street_keeps_its_junction_when_lambda_changes_and_says_so_when_its_road_is_gone() {
    let all = places(&[[100.0, 500.0], [900.0, 500.0]]);
    let mut level = Level::new(steep_hills(2), json!({"places": all, "connect": {"class": "mountain", "lambda": 0}}));
    let trunk = level.solve();
    let at = splines(&trunk)[0].point_at(400.0).xy();
    let mut street = level
        .document
        .new_road(Anchor::OnRoad { road: trunk.roads[0].id, at }.into(), (at + DVec2::new(0.0, 150.0)).into());
    street.class = Some("track".into());
    level.edit(Edit::add_road(street));
    let before = level.solve_from(&trunk.cache);
    level.document.connect.as_mut().unwrap().lambda = Lambda::new(5000.0).unwrap();
    let after = level.solve_from(&before.cache);
    assert_sound(&after);
    assert!(
        splines(&after)[0] == splines(&before)[0]
            && splines(&after)[1] != splines(&before)[1]
            && after.junctions.len() == 1
    );
    level.document.connect = None;
    assert_eq!(level.solve_from(&after.cache).roads[0].violations[0].kind, ViolationKind::LooseEnd);
}

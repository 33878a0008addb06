//! Where a road may go, and where a better one could.

use super::*;
use crate::align::{prices_from, promising_ground};
use crate::road::{Class, Lambda};

#[test]
fn a_forbidden_zone_blocks_its_own_shape_on_cells_far_wider_than_the_road() {
    for class in ["geodesic", "track"] {
        let zone = json!({"kind": "forbid", "strokes": [{"radius": 40, "points": [[500, 510]]}]});
        let project =
            json!({"roads": [{"from": [100, 500], "to": [900, 500], "class": class, "lambda": 0}], "zones": [zone]});
        let solution = Level::on(Heightmap::from_fn(35, 35, DVec2::splat(30.0), flat), project).solve();
        let gap_m = gap_m(laid(&solution, 0), [500.0, 510.0]);
        assert!((42.0..48.0).contains(&gap_m), "{class}: {gap_m}");
    }
}

#[test]
fn preferred_ground_widens_the_detour_limit_only_if_a_road_could_gain_by_it() {
    let mut random = fastrand::Rng::with_seed(5);
    let road = |zones: Value| {
        Level::new(hills(4), json!({"roads": [{"from": [200, 300], "to": [700, 350], "lambda": 50}], "zones": zones}))
            .solve()
    };
    let prefer = |points: Value| json!([{"kind": "prefer", "strokes": [{"radius": 30, "points": points}]}]);
    let plain = road(json!([]));
    assert_eq!(
        laid(&road(prefer(json!([[980, 980]]))), 0).legs[0].bound.tight.semi_major_m.round(),
        laid(&plain, 0).legs[0].bound.tight.semi_major_m.round()
    );
    for _ in 0..8 {
        let zoned = road(prefer((0..2).map(|_| json!([random.u32(100..900), random.u32(50..700)])).collect()));
        // The plain road is an incumbent on the zoned map too, so its limit there must hold the better road.
        let class = Class::built_in("geodesic").unwrap();
        let limit = laid(&plain, 0)
            .legs_at(zoned.zoned.ground_for("geodesic", &class).terrain(), Lambda::new(50.0).unwrap())[0]
            .bound
            .tight;
        assert!(points(laid(&zoned, 0)).iter().all(|point| limit.contains(point.xy(), 2.0)));
    }
}

#[test]
fn the_price_field_is_the_distance_on_a_plain_and_has_no_way_up_a_cliff() {
    let solution = Level::new(|at| 20.0 * (at.x - 700.0).clamp(0.0, 20.0), json!({})).solve();
    let (class, from) = (Class::built_in("track").unwrap(), DVec2::new(100.0, 500.0));
    let field =
        prices_from(&solution.terrain.ground, &class, Lambda::DEFAULT, from, &Task::default()).unwrap().unwrap();
    for to in [[500.0, 500.0], [400.0, 900.0], [600.0, 380.0]].map(DVec2::from) {
        assert!((field.sample(to).price / from.distance(to) - 1.0).abs() < 0.04);
    }
    assert_eq!(field.sample([900.0, 500.0].into()).reached, 0.0);
}

#[test]
fn promising_ground_holds_the_road_and_not_the_hill_that_it_goes_round() {
    let hill = |at: DVec2| 80.0 * (-at.distance_squared([500.0, 520.0].into()) / 15_000.0).exp();
    for class in ["geodesic", "mountain"] {
        let solution =
            Level::new(hill, json!({"roads": [{"from": [100, 500], "to": [900, 500], "class": class, "lambda": 300}]}))
                .solve();
        let road = laid(&solution, 0);
        let ground =
            promising_ground(&solution.terrain.ground, &road.request, &road.legs[0].bound.tight, &Task::default())
                .unwrap()
                .unwrap();
        let is_promising = |at: DVec2| ground.through.sample(at).price <= ground.highest_price;
        assert!(
            points(road).iter().all(|point| is_promising(point.xy())) && !is_promising([500.0, 520.0].into()),
            "{class}"
        );
    }
}

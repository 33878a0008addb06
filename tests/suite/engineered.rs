use glam::{DVec2, DVec3, Vec3Swizzles};
use proptest::prelude::*;
use serde_json::json;
use switchback::unstable::*;

use crate::support::*;

fn of_class(name: &str, overrides: serde_json::Value, waypoints: &[[f64; 2]], lambda: f64) -> RoadRequest {
    let class = Class::built_in(name).unwrap().with(&serde_json::from_value(overrides).unwrap());
    RoadRequest { class, ..request(waypoints, lambda) }
}

struct Measured {
    position: DVec3,
    left: DVec2,
    grade: f64,
    curvature: f64,
    distance: f64,
}

fn measure(road: &LaidRoad) -> Vec<Measured> {
    let (mut distance, mut last) = (0.0, DVec3::from(road.alignment.spline.position_at(0.0)));
    let point = |[position, velocity, acceleration]: [DVec3; 3]| {
        distance += position.distance(std::mem::replace(&mut last, position));
        let speed = velocity.xy().length();
        let curvature = velocity.xy().perp_dot(acceleration.xy()) / speed.powi(3);
        Measured { position, left: velocity.xy().perp() / speed, grade: velocity.z / speed, curvature, distance }
    };
    densely(&road.alignment.spline, 120).into_iter().map(point).collect()
}

fn turning_degrees(road: &LaidRoad) -> f64 {
    measure(road).windows(2).map(|pair| pair[0].left.angle_to(pair[1].left).abs().to_degrees()).sum()
}

/// Measures the knots afresh, without the product's audit.
fn assert_keeps_limits(ground: &Terrain, road: &LaidRoad) {
    let (limits, heights, points) = (road.request.class.limits().unwrap(), ground.heights(), measure(road));
    assert_no_kinks(&road.alignment.spline);
    for span in &road.alignment.spans {
        assert!(span.to_m - span.from_m <= limits.span_rule(span.kind).unwrap().longest_m);
    }
    for at in &points {
        assert!(at.grade.abs() <= limits.max_grade * 1.002, "grade {} at {}", at.grade, at.distance);
        assert!(at.curvature.abs() * limits.min_radius_m <= 1.002, "radius {} at {}", 1.0 / at.curvature, at.distance);
        let above = at.position.z - heights.height_at(at.position.xy());
        let span = road
            .alignment
            .spans
            .iter()
            .find(|span| (span.from_m - 0.05..span.to_m + 0.05).contains(&at.distance))
            .map(|span| span.kind);
        let allowed = limits.max_earthwork_m + 0.03;
        assert!(
            span == Some(SpanKind::Bridge) || (above <= allowed && ground.is_open(ground.cell_at(at.position.xy()))),
            "fill or water at {}",
            at.distance
        );
        assert!(
            span == Some(SpanKind::Tunnel) || above.is_nan() || above >= -allowed,
            "cut of {above} at {}",
            at.distance
        );
        assert!(at.position.z >= ground.water_level_m().unwrap_or(f64::MIN) - 0.01);
        for side in [-0.499, 0.499] {
            let edge = at.position.xy() + side * limits.width_m * at.left;
            assert!(edge.min(heights.extent_m() - edge).min_element() > -0.01, "off the map at {}", at.distance);
        }
    }
    let coarse: Vec<&Measured> = points.iter().step_by(6).collect();
    for (index, a) in coarse.iter().enumerate() {
        for b in &coarse[index + 1..] {
            let slope = ((a.position.z - b.position.z).abs() * limits.side_slope_run).min(limits.side_slope_reach_m);
            let needed = limits.width_m + slope;
            let apart = a.position.xy().distance(b.position.xy());
            assert!(
                b.distance - a.distance < 2.2 * needed || apart > 0.99 * needed,
                "{apart} m between {} and {}",
                a.distance,
                b.distance
            );
        }
    }
    for (stop, end) in [(road.request.stops.first(), points.first()), (road.request.stops.last(), points.last())] {
        let stop = stop.unwrap();
        assert!(
            end.unwrap().position.distance(stop.at.extend(stop.height_m.unwrap_or(heights.height_at(stop.at)))) < 1e-6
        );
    }
}

fn lay_within_limits(ground: &Terrain, asked: &RoadRequest) -> LaidRoad {
    let road = lay(ground, asked).unwrap_or_else(|error| panic!("{error}"));
    assert_keeps_limits(ground, &road);
    road
}

fn no_route(ground: &Terrain, asked: &RoadRequest) -> NoRoute {
    match lay(ground, asked) {
        Err(RoadError::NoRoute(no_route)) => *no_route,
        other => panic!("expected no route, not {:?}", other.map(|road| road.alignment.spline.length())),
    }
}

#[test]
fn an_even_slope_is_climbed_in_a_few_long_switchbacks() {
    let ground = terrain(201, 4.0, |point| 0.3 * point.y);
    let asked = of_class("mountain", json!({}), &[[400.0, 100.0], [400.0, 700.0]], 20.0);
    let road = lay_within_limits(&ground, &asked);
    // 180 m at 10%.
    assert!((1800.0..2000.0).contains(&road.alignment.spline.length()), "{}", road.alignment.spline.length());
    assert!(
        turning_degrees(&road) < 800.0 && road.alignment.spline.knots().len() < 35 && road.alignment.spans.is_empty()
    );
    assert!(!road.legs[0].bound.lemma_holds);

    let points = measure(&road);
    for pair in points.windows(2).filter(|pair| pair[1].distance - pair[0].distance < 1e-9) {
        assert!((pair[0].curvature - pair[1].curvature).abs() < 1e-4, "curvature jumps at a knot");
    }
    let hairpin = road.summary.stations.iter().max_by(|a, b| a.curvature_per_m.total_cmp(&b.curvature_per_m)).unwrap();
    assert!(hairpin.section.width_m > 7.0 && (hairpin.section.bank - 0.08).abs() < 0.01, "{hairpin:?}");

    let draft = lay_alone(&ground, &asked, Effort::Draft, &Task::default()).unwrap();
    assert!(draft.alignment.spline.length() > 1700.0 && turning_degrees(&draft) > 250.0);
}

#[test]
fn level_ground_gets_a_straight_road_and_no_earthwork() {
    let road = lay_within_limits(
        &terrain(129, 8.0, |_| 50.0),
        &of_class("rural", json!({}), &[[101.0, 87.0], [903.0, 411.0]], 20.0),
    );
    assert!((road.alignment.spline.length() - DVec2::new(802.0, 324.0).length()).abs() < 0.05);
    assert!(road.alignment.spline.knots().len() == 2 && road.legs[0].bound.lemma_holds);
    assert!(road.summary.volumes_m3.cut + road.summary.volumes_m3.fill < 20.0);
}

#[test]
fn volumes_across_a_slope_match_the_closed_form() {
    let (slope, half_width) = (0.25, 3.0);
    let road = lay_within_limits(
        &terrain(129, 8.0, |point| slope * point.y),
        &of_class("mountain", json!({}), &[[100.0, 500.0], [900.0, 500.0]], 20.0),
    );
    // A triangle under part of the bed, and another out to where the side slope meets the ground.
    let area = |edge_depth: f64, run: f64| edge_depth.powi(2) / 2.0 * (1.0 / slope + 1.0 / (1.0 / run - slope));
    let stations = &road.summary.stations;
    let volume = |side: f64, run: f64| {
        800.0 * stations.iter().map(|at| area(slope * half_width + side * at.earthwork_m(), run)).sum::<f64>()
            / stations.len() as f64
    };
    let volumes = road.summary.volumes_m3;
    assert!(
        (volumes.cut / volume(-1.0, 1.0) - 1.0).abs() < 0.04 && (volumes.fill / volume(1.0, 1.5) - 1.0).abs() < 0.04,
        "{volumes:?}"
    );
}

#[test]
fn in_every_class_a_higher_lambda_buys_a_more_level_road_with_a_detour_or_a_cutting() {
    // A hill gentle enough for a railway to go straight over.
    let ground =
        terrain(161, 16.0, |point| 10.0 * (-point.distance_squared(DVec2::new(1280.0, 1300.0)) / 160_000.0).exp());
    for name in BUILT_IN_CLASSES {
        let [direct, level] = [0.0, 10_000.0].map(|lambda| {
            lay(&ground, &of_class(name, json!({}), &[[200.0, 1280.0], [2360.0, 1280.0]], lambda)).unwrap()
        });
        let detour_m = level.alignment.spline.length() - direct.alignment.spline.length();
        let extra_cut_m3 = level.summary.volumes_m3.cut - direct.summary.volumes_m3.cut;
        assert!(detour_m > 10.0 || extra_cut_m3 > 10_000.0, "{name}: {detour_m} m, {extra_cut_m3} m³");
        assert!(level.summary.climb_m < 0.5 * direct.summary.climb_m, "{name}");
    }
}

fn river(water: Water, bed_m: f64) -> Terrain {
    let heights =
        Heightmap::from_fn(
            257,
            257,
            DVec2::splat(4.0),
            |point| if (point.x - 512.0).abs() < 30.0 { bed_m } else { 10.0 },
        );
    Terrain::new(heights.into(), water)
}

#[test]
fn water_and_voids_are_crossed_only_by_a_bridge() {
    let stripe = Heightmap::from_fn(64, 64, DVec2::ONE, |pixel| f64::from(u8::from((pixel.x - 31.5).abs() < 2.0)));
    let masked = Water { level_m: None, mask: Some(Mask::from_image(&stripe)) };
    for ground in
        [river(Water { level_m: Some(8.0), mask: None }, 6.0), river(masked, 10.0), river(Water::default(), f64::NAN)]
    {
        let ends = [[200.0, 400.0], [850.0, 600.0]];
        let road = lay_within_limits(&ground, &of_class("mountain", json!({}), &ends, 20.0));
        assert!(
            matches!(road.alignment.spans[..], [Span { kind: SpanKind::Bridge, from_m, to_m }] if (55.0..90.0).contains(&(to_m - from_m))),
            "{:?}",
            road.alignment.spans
        );
        assert!(road.alignment.spline.length() < 700.0);

        let forbidden = no_route(&ground, &of_class("mountain", json!({"structures": "none"}), &ends, 20.0));
        assert!(
            forbidden.to_string().ends_with("bridges are not allowed. It works if you allow bridges"),
            "{forbidden}"
        );
        let too_short = no_route(&ground, &of_class("mountain", json!({"max_bridge": 45}), &ends, 20.0));
        assert!(
            too_short.to_string().contains("no bridge of up to 45 m")
                && too_short.to_string().contains("allow a bridge of up to 90 m"),
            "{too_short}"
        );
        lay_within_limits(&ground, &of_class("mountain", json!({"max_bridge": 80}), &ends, 20.0));
    }
}

#[test]
fn two_bridgeheads_are_joined_by_a_straight_bridge() {
    let ground = river(Water { level_m: Some(8.0), mask: None }, 6.0);
    let heads = [[474.0, 500.0], [550.0, 500.0]];
    for (class, waypoints) in [
        ("mountain", &heads[..]),
        ("rail", &heads),
        ("mountain", &[[100.0, 500.0], heads[0], heads[1], [900.0, 500.0]]),
    ] {
        for heading in [None, Some(DVec2::X)] {
            let mut asked = of_class(class, json!({}), waypoints, 20.0);
            asked.stops.iter_mut().for_each(|stop| stop.heading = heading);
            let road = lay_within_limits(&ground, &asked);
            assert!(
                road.alignment.spans.len() == 1 && turning_degrees(&road) < 5.0,
                "{class}: {}°",
                turning_degrees(&road)
            );
        }
    }
}

#[test]
fn long_tangents_never_fold_the_road_back() {
    let ground = terrain(129, 4.0, |point| 0.098 * point.y);
    for tangents_m in [[Some(100.0), Some(100.0)], [Some(150.0), None], [Some(60.0), Some(10.0)], [None, Some(70.0)]] {
        let mut asked = of_class("mountain", json!({}), &[[100.0, 300.0], [200.0, 305.0]], 20.0);
        [asked.stops[0].tangent_m, asked.stops[1].tangent_m] = tangents_m;
        assert!(turning_degrees(&lay_within_limits(&ground, &asked)) < 20.0);
    }
    let mut absurd = of_class("mountain", json!({}), &[[100.0, 300.0], [200.0, 300.0]], 20.0);
    absurd.stops[0].tangent_m = Some(2000.0);
    assert!(no_route(&ground, &absurd).to_string().ends_with("allow fixed tangents of at most 120 m"));
}

#[test]
fn a_span_is_chosen_only_where_it_beats_the_way_round() {
    for (height_m, kind, cost) in [(70.0, SpanKind::Tunnel, "tunnel_cost"), (-70.0, SpanKind::Bridge, "bridge_cost")] {
        // A ridge or a gorge from the south edge to y = 1500.
        let ground = terrain(257, 8.0, |point| {
            height_m * (-((point.x - 1000.0).powi(2) + (point.y - 1500.0).max(0.0).powi(2)) / 2500.0).exp()
        });
        let [cheap, dear] = [6, 60].map(|times| {
            lay_within_limits(
                &ground,
                &of_class("mountain", json!({cost: times}), &[[600.0, 400.0], [1400.0, 400.0]], 0.0),
            )
        });
        assert!(
            cheap.alignment.spans.len() == 1
                && cheap.alignment.spans[0].kind == kind
                && cheap.alignment.spline.length() < 900.0,
            "{:?}",
            cheap.alignment.spans
        );
        assert!(
            dear.alignment.spans.is_empty() && dear.alignment.spline.length() > 1.3 * cheap.alignment.spline.length(),
            "{:?}",
            dear.alignment.spans
        );
    }
}

#[test]
fn a_gate_narrower_than_the_search_grid_is_found() {
    let ground =
        terrain(1025, 2.0, |point| if point.x == 1002.0 && (point.y - 1404.0).abs() > 9.0 { f64::NAN } else { 0.0 });
    let road = lay_within_limits(
        &ground,
        &of_class("mountain", json!({"structures": "none"}), &[[200.0, 600.0], [1800.0, 700.0]], 20.0),
    );
    assert!(road.alignment.spline.length() < 2300.0);
}

#[test]
fn waypoints_keep_their_heading_height_and_tangent() {
    let ground = terrain(257, 4.0, hills(2, 15.0));
    let mut asked = of_class("mountain", json!({}), &[[200.0, 200.0], [500.0, 600.0], [850.0, 300.0]], 20.0);
    let via_height_m = ground.heights().height_at(asked.stops[1].at) + 4.0;
    asked.stops[0].heading = Some(DVec2::NEG_X);
    asked.stops[1] =
        Stop { heading: Some(DVec2::Y), height_m: Some(via_height_m), tangent_m: Some(45.0), ..asked.stops[1] };
    asked.stops[2].heading = Some(DVec2::new(0.6, 0.8));
    let road = lay_within_limits(&ground, &asked);
    let knots = asked.stops.iter().map(|stop| {
        road.alignment.spline.knots().iter().find(|knot| knot.position[..2] == stop.at.to_array()).unwrap()
    });
    for (stop, knot) in asked.stops.iter().zip(knots) {
        assert!(DVec2::from_slice(&knot.leave).normalize().distance(stop.heading.unwrap()) < 1e-9);
        assert!(stop.height_m.is_none_or(|height_m| height_m == knot.position[2]));
        assert!(stop.tangent_m.is_none_or(|length_m| {
            [knot.arrive, knot.leave].iter().all(|&side| (DVec3::from(side).length() - length_m).abs() < 1e-9)
        }));
    }
    asked.stops[1].height_m = Some(via_height_m + 10.0);
    assert!(matches!(lay(&ground, &asked), Err(RoadError::HeightOutOfReach { role: WaypointRole::Via(1), .. })));
}

#[test]
fn a_road_can_run_from_edge_to_edge_but_not_into_a_corner() {
    let ground = terrain(129, 4.0, hills(4, 10.0));
    lay_within_limits(&ground, &of_class("mountain", json!({}), &[[0.0, 100.0], [300.0, 512.0]], 20.0));
    let along = lay_within_limits(
        &terrain(257, 4.0, |_| 0.0),
        &of_class("highway", json!({}), &[[100.0, 8.0], [900.0, 8.0]], 20.0),
    );
    assert!(along.alignment.spline.length() < 801.0);
    let cornered = lay(&ground, &of_class("mountain", json!({}), &[[0.0, 1.0], [300.0, 300.0]], 20.0));
    assert!(matches!(cornered, Err(RoadError::TooNearEdge { .. })));
}

#[test]
fn a_circuit_can_end_where_it_began() {
    let asked =
        of_class("mountain", json!({}), &[[100.0, 100.0], [400.0, 150.0], [250.0, 400.0], [100.0, 100.0]], 20.0);
    let road = lay(&terrain(129, 4.0, hills(4, 10.0)), &asked).unwrap();
    assert!(
        road.alignment.spline.position_at(0.0) == road.alignment.spline.position_at(f64::INFINITY)
            && road.alignment.spline.length() < 1300.0
    );
}

#[test]
fn a_failure_names_its_limit_and_every_remedy_works() {
    let ground = terrain(101, 4.0, |point| 0.5 * point.y);
    let asked = of_class(
        "mountain",
        json!({"max_grade": 6, "max_earthwork": 4, "structures": "none"}),
        &[[200.0, 60.0], [200.0, 340.0]],
        20.0,
    );
    let failure = no_route(&ground, &asked);
    assert!(
        failure.to_string().contains("at a 6% grade")
            && failure.to_string().contains("climbing 140 m needs 2.33 km of road"),
        "{failure}"
    );
    assert!(!failure.remedies.is_empty());
    for remedy in &failure.remedies {
        lay_within_limits(&ground, &remedy.applied_to(&asked));
    }
}

#[test]
fn any_number_of_threads_gives_the_same_road_and_a_cancelled_task_none() {
    let (ground, asked) = (
        terrain(129, 8.0, hills(9, 70.0)),
        of_class("mountain", json!({}), &[[90.0, 90.0], [500.0, 700.0], [930.0, 170.0]], 20.0),
    );
    let [one, five] = [1, 5].map(|threads| {
        rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| lay(&ground, &asked).unwrap())
    });
    assert_eq!((one.alignment.spline, one.alignment.spans), (five.alignment.spline, five.alignment.spans));
    let task = Task::default();
    task.cancel();
    assert_eq!(lay_alone(&ground, &asked, Effort::Full, &task).err(), Some(RoadError::Cancelled(Cancelled)));
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn whatever_is_returned_keeps_its_limits(
        seed in 0..1000, relief_m in 5.0..60.0, class in 1..6_usize, lambda in 0.0..200.0, is_flooded: bool, tangent_m in prop::option::weighted(0.25, 5.0..120.0), heading in prop::option::weighted(0.3, 0.0..6.3),
        waypoints in prop::collection::vec(prop::array::uniform2(100.0..1100.0), 2..4),
    ) {
        let water = Water { level_m: is_flooded.then_some(-0.35 * relief_m), mask: None };
        let ground = Terrain::new(Heightmap::from_fn(201, 201, DVec2::splat(6.0), hills(seed, relief_m)).into(), water);
        let mut asked = of_class(BUILT_IN_CLASSES[class], json!({}), &waypoints, lambda);
        asked.stops[1].heading = heading.map(DVec2::from_angle);
        asked.stops[0].tangent_m = tangent_m;
        prop_assume!(asked.stops.iter().all(|stop| ground.obstacle_at(stop.at).is_none()));
        match lay(&ground, &asked) {
            Ok(road) => assert_keeps_limits(&ground, &road),
            // The small classes fit anywhere on these hills, so the property can't hold by refusing everything.
            Err(error) => prop_assert!(matches!(error, RoadError::NoRoute(_)) && (class > 3 || is_flooded || tangent_m.is_some()), "{error}"),
        }
    }
}

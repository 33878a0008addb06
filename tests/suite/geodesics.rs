use glam::{DVec2, Vec3Swizzles};
use petgraph::visit::EdgeRef;
use proptest::prelude::*;
use switchback::unstable::grid::GridGraph;
use switchback::unstable::search::{SearchEnd, ShortestPathTree};
use switchback::unstable::*;

use crate::support::*;

#[test]
fn on_a_plane_a_road_is_straight_in_every_direction() {
    let ground = terrain(129, 4.0, |point| 0.3 * point.y - 0.1 * point.x);
    for degrees in (0..360).step_by(17) {
        let start = DVec2::new(251.3, 260.9);
        let step = 200.0 * DVec2::from_angle(f64::from(degrees).to_radians());
        let road = lay(&ground, &request(&[start.into(), (start + step).into()], 100.0)).unwrap();
        let exact = (200.0_f64.powi(2) + 101.0 * (0.3 * step.y - 0.1 * step.x).powi(2)).sqrt();
        assert!((road.legs[0].cost / exact - 1.0).abs() < 1e-5);
        assert_eq!(road.alignment.spline.knots().len(), 2);
    }
}

#[test]
fn on_a_cone_a_road_costs_what_the_unrolled_cone_says() {
    let (apex, slope) = (DVec2::new(256.0, 256.0), 0.4);
    let ground = terrain(513, 1.0, |point| -slope * point.distance(apex));
    for (lambda, allowed) in [(0.0, 0.003), (10.0, 0.003), (100.0, 0.005), (1000.0, 0.01), (10_000.0, 0.03)] {
        for first_angle in [0.0, 0.4, 2.1] {
            let (radii, turn) = ([200.0, 170.0], 2.6);
            let ends = [
                apex + radii[0] * DVec2::from_angle(first_angle),
                apex + radii[1] * DVec2::from_angle(first_angle + turn),
            ];
            let slant = (1.0_f64 + (1.0 + lambda) * slope * slope).sqrt();
            let exact = slant * (radii[0] * DVec2::X).distance(radii[1] * DVec2::from_angle(turn / slant));
            let cost = lay(&ground, &request(&ends.map(Into::into), lambda)).unwrap().legs[0].cost;
            assert!((cost / exact - 1.0).abs() < allowed, "λ = {lambda}: {cost} against {exact}");
        }
    }
}

#[test]
fn oblong_cells_are_measured_in_metres() {
    let heights = Heightmap::from_fn(300, 60, DVec2::new(1.0, 5.0), |point| -0.4 * point.distance(DVec2::splat(150.0)));
    let ground = Terrain::new(heights.into(), Water::default());
    let cost = lay(&ground, &request(&[[30.0, 150.0], [150.0, 270.0]], 24.0)).unwrap().legs[0].cost;
    let slant = 5.0_f64.sqrt();
    assert!((cost / (2.0 * 120.0 * slant * (std::f64::consts::FRAC_PI_4 / slant).sin()) - 1.0).abs() < 0.01);
}

#[test]
fn a_higher_lambda_goes_further_round_and_climbs_less() {
    let ground = terrain(257, 4.0, hills(3, 60.0));
    let [direct, level] =
        [0.0, 300.0].map(|lambda| lay(&ground, &request(&[[80.0, 90.0], [930.0, 870.0]], lambda)).unwrap());
    assert!(level.alignment.spline.length() > 1.1 * direct.alignment.spline.length());
    assert!(level.summary.climb_m < 0.6 * direct.summary.climb_m);
}

#[test]
fn any_number_of_threads_gives_the_same_bits() {
    let ground = terrain(257, 4.0, hills(5, 60.0));
    let asked = request(&[[80.0, 90.0], [500.0, 800.0], [930.0, 170.0]], 100.0);
    let [one, five] = [1, 5].map(|threads| {
        rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| lay(&ground, &asked).unwrap())
    });
    assert_eq!(one.alignment.spline, five.alignment.spline);
}

#[test]
fn a_cancelled_search_gives_no_road() {
    let task = Task::default();
    task.cancel();
    let result = lay_alone(
        &terrain(65, 8.0, hills(1, 50.0)),
        &request(&[[9.0, 9.0], [500.0, 480.0]], 20.0),
        Effort::Full,
        &task,
    );
    assert_eq!(result.err(), Some(RoadError::Cancelled(Cancelled)));
}

#[test]
fn a_road_that_doubles_back_turns_smoothly_at_its_via_point() {
    let road = lay(&terrain(65, 2.0, |_| 0.0), &request(&[[10.0, 60.0], [110.0, 60.0], [30.0, 60.0]], 20.0)).unwrap();
    assert_no_kinks(&road.alignment.spline);
    assert!(road.alignment.spline.knots().iter().any(|knot| knot.position == [110.0, 60.0, 0.0]));
    let points = densely(&road.alignment.spline, 200);
    assert!(points.windows(2).all(|pair| pair[0][1].angle_between(pair[1][1]) < 0.2));
    assert!(points.iter().all(|point| (point[0].y - 60.0).abs() <= 1.0));
}

#[test]
fn the_smallest_and_the_thinnest_maps_take_a_road() {
    for (cols, rows) in [(2, 2), (2, 900), (900, 3)] {
        let heights = Heightmap::from_fn(cols, rows, DVec2::ONE, |point| (point.x * 0.3).sin() + (point.y * 0.2).cos());
        let extent_m = heights.extent_m();
        let road = lay(&Terrain::new(heights.into(), Water::default()), &request(&[[0.0, 0.0], extent_m.into()], 1e6))
            .unwrap();
        assert!(road.alignment.spline.length() >= extent_m.length() * 0.999);
    }
}

fn distance_to_path(path: &[DVec2], point: DVec2) -> f64 {
    let to_segment = |pair: &[DVec2]| {
        let step = pair[1] - pair[0];
        point.distance(pair[0] + step * ((point - pair[0]).dot(step) / step.length_squared()).clamp(0.0, 1.0))
    };
    path.windows(2).map(to_segment).fold(f64::INFINITY, f64::min)
}

fn any_point() -> impl Strategy<Value = [f64; 2]> {
    prop::array::uniform2(0.0..512.0)
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn the_tuned_search_agrees_with_petgraphs_dijkstra(
        seed in 0..1000, from in any_point(), to in any_point(), level in 0..4_u32, lambda in 0.0..1000.0, water_m in -40.0..-10.0,
    ) {
        let ground = Terrain::new(Heightmap::from_fn(65, 65, DVec2::splat(8.0), hills(seed, 50.0)).into(), Water { level_m: Some(water_m), mask: None });
        let graph = GridGraph::new(&ground, Lambda::new(lambda).unwrap(), level, None);
        let [starts, goals] = [from, to].map(|point| graph.links(point.into()));
        prop_assume!(!starts.is_empty() && !goals.is_empty());
        let arrivals = starts.iter().flat_map(|start| {
            let costs = petgraph::algo::dijkstra(&graph, start.node, None, |edge| f64::from(*edge.weight()));
            goals.iter().filter_map(move |goal| Some(f64::from(start.cost + goal.cost) + costs.get(&goal.node)?))
        });
        let expected = arrivals.reduce(f64::min);

        let ends = [from, to].map(|end| SearchEnd::new(&graph, DVec2::from(end).extend(ground.heights().height_at(end.into()))));
        let one = ShortestPathTree::between(&graph, &ends, &Task::default()).unwrap();
        let both = ShortestPathTree::from_both_ends(&graph, &ends, 0.1, &Task::default()).unwrap();
        prop_assert_eq!([one.is_some(), both.is_some()], [expected.is_some(); 2]);
        for tree in one.iter().chain(both.iter().flatten()) {
            prop_assert!((f64::from(tree.arrival.cost) / expected.unwrap() - 1.0).abs() < 1e-4);
        }
    }

    #[test]
    fn the_trees_from_both_ends_hold_every_near_miss_at_petgraphs_cost(
        seed in 0..1000, from in any_point(), to in any_point(), lambda in 0.0..1000.0,
    ) {
        let ground = terrain(65, 8.0, hills(seed, 50.0));
        let graph = GridGraph::new(&ground, Lambda::new(lambda).unwrap(), 0, None);
        let [onward, backward] = [from, to].map(|end| {
            let mut least = std::collections::HashMap::new();
            for link in graph.links(end.into()) {
                for (node, cost) in petgraph::algo::dijkstra(&graph, link.node, None, |edge| *edge.weight()) {
                    let known = least.entry(node).or_insert(f32::INFINITY);
                    *known = known.min(link.cost + cost);
                }
            }
            least
        });
        let ends = [from, to].map(|end| SearchEnd::new(&graph, DVec2::from(end).extend(ground.heights().height_at(end.into()))));
        let [first, second] = ShortestPathTree::from_both_ends(&graph, &ends, 0.1, &Task::default()).unwrap().unwrap();
        let near_misses: Vec<_> = onward.keys().filter(|node| onward[node] + backward[node] < 1.099 * first.arrival.cost).collect();
        prop_assert!(!near_misses.is_empty());
        for node in near_misses {
            let errors = [first.cost(*node) - onward[node], second.cost(*node) - backward[node]];
            prop_assert!(errors.iter().all(|error| error.abs() < 1e-4 * first.arrival.cost), "{errors:?}");
        }
    }

    /// The search here is not pruned, so nothing but the lemma keeps it inside.
    #[test]
    fn nothing_outside_the_lemma_ellipse_beats_the_straight_line(
        seed in 0..1000, from in any_point(), to in any_point(), through in any_point(), lambda in 0.0..30.0,
    ) {
        let ground = terrain(65, 8.0, hills(seed, 25.0));
        let road = lay(&ground, &request(&[from, to], lambda)).unwrap();
        let (leg, lambda) = (&road.legs[0], Lambda::new(lambda).unwrap());
        let straight_cost = lambda.line_cost(ground.heights(), from.into(), to.into());
        prop_assert!(leg.cost <= straight_cost && straight_cost <= 2.0 * leg.bound.lemma.semi_major_m * (1.0 + 1e-9));
        prop_assert!(leg.path.iter().all(|&point| leg.bound.tight.contains(point, 1e-6) && leg.bound.lemma.contains(point, 1e-6)));
        prop_assert!(leg.bound.gradient <= ground.steepest_gradient() + 1e-6);
        let detour = lay(&ground, &request(&[from, through, to], lambda.get())).unwrap();
        if !leg.bound.tight.contains(through.into(), 0.0) {
            prop_assert!(detour.legs[0].cost + detour.legs[1].cost >= leg.cost);
        }
    }

    #[test]
    fn the_spline_keeps_its_tolerance(
        seed in 0..1000, waypoints in prop::collection::vec(any_point(), 2..4), lambda in 0.0..1000.0, power in -1.5..1.0,
    ) {
        let (ground, tolerance_m) = (terrain(129, 4.0, hills(seed, 70.0)), 10.0_f64.powf(power));
        let road = lay(&ground, &RoadRequest { tolerance_m: Some(tolerance_m), ..request(&waypoints, lambda) }).unwrap();
        assert_no_kinks(&road.alignment.spline);
        prop_assert_eq!(road.waypoint_distances_m().len(), waypoints.len());
        for [position, velocity, _] in densely(&road.alignment.spline, 23) {
            let strays_m = road.legs.iter().map(|leg| distance_to_path(&leg.path, position.xy())).fold(f64::INFINITY, f64::min);
            prop_assert!(strays_m <= tolerance_m, "{strays_m} m from the path");
            let above_m = position.z - ground.heights().height_at(position.xy());
            prop_assert!(above_m.abs() <= 0.4 * tolerance_m, "{above_m} m above the ground, of {tolerance_m}");
            prop_assert!(velocity.xy().length() > 1e-6);
        }
    }
}

use petgraph::graph::DiGraph;

use super::*;
use crate::project::Ban;
use crate::solve::Cause;
use crate::traffic::{Lane, Turn};

fn steps(lane: &Lane) -> Vec<DVec3> {
    lane.points.windows(2).map(|pair| DVec3::from(pair[1]) - DVec3::from(pair[0])).collect()
}

/// Each lane starts where the one before it ends, on nearly its heading, and no bend is taken at over 3 m/s².
fn assert_lanes_join(lanes: &Lanes) {
    for lane in lanes.all() {
        let (end, own) = (DVec3::from(*lane.points.last().unwrap()), steps(lane));
        for next in lane.next.iter().map(|&id| lanes.get(id).unwrap()) {
            assert!(end.distance(next.points[0].into()) < 0.01, "a gap after {} at {end}", lane.id);
            let kink = own.last().unwrap().xy().angle_to(steps(next)[0].xy()).abs();
            assert!(kink < 0.35, "a kink of {kink} after {} at {end}", lane.id);
        }
        for (pair, speed) in own.windows(2).zip(&lane.speeds[1..]) {
            let curvature = pair[0].xy().angle_to(pair[1].xy()).abs() / pair[0].length().midpoint(pair[1].length());
            assert!(speed * speed * curvature < 3.0 || *speed <= 2.0, "lane {} is too fast: {speed}", lane.id);
        }
    }
}

fn passes(lanes: &Lanes, stops: [[f64; 2]; 2]) -> Vec<DVec3> {
    let route = lanes.route(&stops).unwrap_or_else(|error| panic!("{stops:?}: {error}"));
    (0..=route.course().length() as u32).map(|at_m| route.course().point_at(at_m.into())).collect()
}

#[test]
fn lanes_join_up_keep_to_their_side_and_lead_everywhere() {
    for (drive_on, side) in [("right", -1.0), ("left", 1.0)] {
        let solution = crossroads(json!({}), drive_on).solve();
        let lanes = lanes_of(&solution);
        assert_lanes_join(&lanes);
        let turns = |turn| lanes.all().iter().filter(|lane| lane.turn == Some(turn)).count();
        assert_eq!([Turn::Left, Turn::Straight, Turn::Right, Turn::Back].map(turns), [4; 4]);
        for lane in lanes.all().iter().filter(|lane| lane.road.is_some()) {
            let (middle, road) =
                (lane.points.len() / 2, solution.roads.iter().find(|own| Some(own.id.into()) == lane.road));
            let at = DVec3::from(lane.points[middle]).xy();
            let centre = road.unwrap().laid().unwrap().centreline().project(at).position.xy();
            let left_m = steps(lane)[middle - 1].xy().normalize().perp_dot(at - centre);
            assert!((side * left_m - lane.width / 2.0).abs() < 0.4, "lane {} is {left_m} m left", lane.id);
        }
        let edges = lanes.all().iter().flat_map(|lane| lane.next.iter().map(|&next| (lane.id - 1, next - 1)));
        assert_eq!(petgraph::algo::kosaraju_scc(&DiGraph::<(), ()>::from_edges(edges)).len(), 1);

        // Along the wide road, nobody gives way but to turn across it.
        let is_wide = |id: &u32| lanes.get(*id).unwrap().road.is_some_and(|road| road % 2 == 0);
        let from_wide = lanes.all().iter().filter(|lane| is_wide(&lane.id)).flat_map(|lane| &lane.next);
        for connector in from_wide.map(|&id| lanes.get(id).unwrap()) {
            let is_across = connector.turn == Some(if side < 0.0 { Turn::Left } else { Turn::Right });
            assert_eq!(!connector.yields_to.is_empty(), is_across, "{:?}", connector.turn);
        }
    }
}

#[test]
fn a_route_is_as_quick_as_petgraph_finds() {
    let (solution, mut random) = (seven_places(hills(3), 0.5).solve(), fastrand::Rng::with_seed(2));
    let lanes = lanes_of(&solution);
    assert_lanes_join(&lanes);
    let time_s =
        |lane: &Lane| steps(lane).iter().zip(&lane.speeds).map(|(step, speed)| step.length() / speed).sum::<f64>();
    let edges = lanes.all().iter().flat_map(|lane| lane.next.iter().map(move |&next| (lane.id, next, time_s(lane))));
    let graph = DiGraph::<(), f64>::from_edges(edges);
    let long: Vec<&Lane> = lanes.all().iter().filter(|lane| lane.road.is_some() && time_s(lane) > 8.0).collect();
    for _ in 0..40 {
        let ends = [(); 2].map(|()| *random.choice(&long).unwrap());
        if ends[0].road == ends[1].road {
            continue;
        }
        let stops = ends.map(|lane| lanes.spline(lane.id).map(|own| own.point_at(own.length() / 2.0)).unwrap().xy());
        // It may set out and arrive on either side of the road.
        let sides = stops.map(|stop| {
            let middle = |lane: &Lane| lanes.spline(lane.id).map(|own| own.point_at(own.length() / 2.0)).unwrap();
            long.iter().filter(|lane| middle(lane).xy().distance(stop) < 8.0).collect::<Vec<_>>()
        });
        let trips = sides[0].iter().flat_map(|from| {
            let times_s = petgraph::algo::dijkstra(&graph, from.id.into(), None, |edge| *edge.weight());
            sides[1].iter().map(move |to| {
                times_s[&petgraph::graph::NodeIndex::new(to.id as usize)] + (time_s(to) - time_s(from)) / 2.0
            })
        });
        let (best_s, route) = (trips.fold(f64::INFINITY, f64::min), lanes.route(&stops.map(Into::into)).unwrap());
        assert!((route.free_time_s(f64::INFINITY) - best_s).abs() < 0.5, "{stops:?}: {best_s}");
    }
}

#[test]
fn a_banned_turn_is_made_by_way_of_a_dead_end() {
    let mut level = crossroads(json!({}), "right");
    let free_m = passes(&lanes_of(&level.solve()), [ARMS[3], ARMS[0]]).len();
    level.edit(Edit::Bans(vec![Ban::new([480.0, 502.0].into(), [501.0, 520.0].into())]));
    let lanes = lanes_of(&level.solve());
    assert!(passes(&lanes, [ARMS[3], ARMS[0]]).len() > free_m + 750);
    assert!(passes(&lanes, [ARMS[0], ARMS[3]]).len().abs_diff(free_m) < 20);
}

#[test]
fn a_roundabout_lies_on_the_slope_and_traffic_goes_round_its_island() {
    for (drive_on, sense) in [("right", 1.0), ("left", -1.0)] {
        let solution = crossroads(json!({"roundabout": 20}), drive_on).solve();
        assert_sound(&solution);
        let lanes = lanes_of(&solution);
        assert_lanes_join(&lanes);
        for (from, to) in (0..4).flat_map(|from| (1..4).map(move |by| (from, (from + by) % 4))) {
            let points = passes(&lanes, [ARMS[from], ARMS[to]]);
            for pair in points.windows(2).filter(|pair| pair[0].xy().distance(HUB.into()) < 18.0) {
                let out = pair[0].xy() - DVec2::from(HUB);
                assert!(out.length() > 13.0 && sense * out.perp_dot((pair[1] - pair[0]).xy()) > 0.0, "{out}");
                assert!((pair[0].z - 0.03 * pair[0].x - 0.01 * pair[0].y).abs() < 0.15, "{}", pair[0]);
            }
        }
    }
}

#[test]
fn a_road_follows_when_a_pad_is_swapped_for_a_roundabout_of_its_radius_and_back() {
    let level = |kind: &str| {
        let roads = json!([{"from": [200, 500], "to": "Hub", "class": "mountain"}]);
        Level::new(|at| 0.03 * at.x, json!({"places": [{"name": "Hub", "at": HUB, kind: 30}], "roads": roads}))
    };
    let mut solution = level("pad").solve();
    for (kind, gradient) in [("roundabout", 0.03), ("pad", 0.0)] {
        let inputs = solution.cache.records[0].inputs;
        solution = level(kind).solve_from(&solution.cache);
        assert_ne!(solution.cache.records[0].inputs, inputs, "{kind}");
        for point in points(laid(&solution, 0)).into_iter().filter(|point| point.xy().distance(HUB.into()) < 28.0) {
            assert!((point.z - 15.0 - gradient * (point.x - HUB[0])).abs() < 0.3, "{kind}: {point}");
        }
    }
}

#[test]
fn a_road_follows_the_ground_that_is_sculpted_under_its_roundabout_and_blames_that() {
    let level = |height_m: f64, gradient: f64| {
        let roads = json!([{"from": [200, 500], "to": "Hub", "class": "mountain"}]);
        let project = json!({"places": [{"name": "Hub", "at": HUB, "roundabout": 30}], "roads": roads});
        Level::new(|at| height_m + gradient * (at.x - HUB[0]), project)
    };
    let after = level(17.0, 0.01).solve_from(&level(15.0, 0.03).solve().cache);
    assert_eq!(after.moves.iter().map(|moved| moved.cause).collect::<Vec<_>>(), [Cause::Ground]);
    for point in points(laid(&after, 0)).into_iter().filter(|point| point.xy().distance(HUB.into()) < 28.0) {
        assert!((point.z - 17.0 - 0.01 * (point.x - HUB[0])).abs() < 0.15, "{point}");
    }
}

#[test]
fn a_railway_branches_on_its_trunks_tangent_and_trains_cannot_turn_back_there() {
    let roads = json!([
        {"id": 1, "from": [30, 200], "to": [1000, 200], "class": "rail"},
        {"from": {"road": 1, "at": [200, 200]}, "to": [900, 700], "class": "rail"},
    ]);
    let solution = Level::new(flat, json!({"roads": roads})).solve();
    let branch = points(laid(&solution, 1));
    assert!((branch[1] - branch[0]).xy().angle_to(DVec2::X).abs() < 0.002);
    let lanes = lanes_of(&solution);
    assert_lanes_join(&lanes);
    assert!(passes(&lanes, [[30.0, 200.0], [900.0, 700.0]]).len() < 1100);
    // From the branch to the trunk's far end, it has to reverse at the near one.
    assert!(passes(&lanes, [[900.0, 700.0], [1000.0, 200.0]]).iter().any(|point| point.x < 35.0));
}

#[test]
fn slip_roads_join_every_way_across_a_bridge_within_their_limits() {
    for (class, count) in [("rural", 4), ("highway", 8)] {
        let roads = json!([
            {"from": [20, 512], "to": [1004, 512], "class": "highway"},
            {"from": [512, 20], "to": [512, 1004], "class": class},
        ]);
        let mut level = Level::new(flat, json!({"roads": roads}));
        let before = level.solve();
        let crossing = before.grade_separation_near([512.0, 512.0].into(), 30.0).unwrap();
        assert!(lanes_of(&before).route(&[[20.0, 512.0], [512.0, 20.0]]).is_err());
        let slip_roads = before.slip_roads(&level.document, &crossing);
        assert_eq!(slip_roads.len(), count);
        assert!(before.lacks_slip_roads(&level.document, &crossing));
        level.edit(Edit::Several(slip_roads.into_iter().map(Edit::add_road).collect()));
        let solution = level.solve_from(&before.cache);
        assert_eq!(solution.failures().map(|failed| failed.to_string()).collect::<Vec<_>>(), [""; 0]);
        assert!(solution.roads.iter().all(|road| road.violations.is_empty()));
        assert_eq!(splines(&solution)[..2], splines(&before));
        assert!(solution.slip_roads(&level.document, &crossing).is_empty());
        assert!(!solution.lacks_slip_roads(&level.document, &crossing));

        let lanes = lanes_of(&solution);
        assert_lanes_join(&lanes);
        let ends = [[20.0, 512.0], [512.0, 20.0], [1004.0, 512.0], [512.0, 1004.0]];
        for stops in (0..4).flat_map(|from| [1, 3].map(|by| [ends[from], ends[(from + by) % 4]])) {
            let points = passes(&lanes, stops);
            assert!(points.len() < 1550, "{class}, {stops:?}: {} m", points.len());
            assert!(points.windows(2).all(|pair| (pair[1].z - pair[0].z).abs() < 0.1));
        }
    }
}

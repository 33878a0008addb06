use std::sync::Arc;

use glam::DVec2;
use petgraph::algo::dijkstra;
use petgraph::graph::{NodeIndex, UnGraph};

use super::graph::RoadRange;
use super::junction::Junction;
use super::roads::Network;
use crate::curve::{Knot, Spline};
use crate::road::{Alignment, Class, LaidRoad, Lambda, RoadRequest, Sampling, Stop};
use crate::terrain::{Heightmap, Terrain, Water};

/// Straight, level roads between these ends.
fn network_of(roads: impl IntoIterator<Item = [[f64; 2]; 2]>) -> Network {
    let flat = Terrain::new(Arc::new(Heightmap::from_fn(11, 11, DVec2::splat(100.0), |_| 0.0)), Water::default());
    let mut network = Network::default();
    for ends in roads.into_iter().map(|ends| ends.map(DVec2::from)) {
        let tangent = (ends[1] - ends[0]).extend(0.0).into();
        let spline = Spline::new(ends.map(|end| Knot::new(end.extend(0.0).into(), tangent, tangent)).into()).unwrap();
        let request = RoadRequest::new(ends.map(Stop::from).into(), Class::built_in("track").unwrap(), Lambda::ZERO);
        let alignment = Alignment { spline, spans: Vec::new() };
        network.add(Arc::new(LaidRoad::measured(&flat, &request, alignment, Sampling::Coarse)));
    }
    network
}

#[test]
fn a_junctions_arms_run_anticlockwise_from_east() {
    let network = network_of([
        [[500.0, 900.0], [500.0, 100.0]],
        [[100.0, 100.0], [500.0, 500.0]],
        [[500.0, 500.0], [900.0, 600.0]],
    ]);
    let [node] = network.shared_nodes().collect::<Vec<_>>()[..] else { panic!("one junction") };
    let junction = Junction::new(&network, node.position, node.linear_refs.clone());
    let arms: Vec<_> = junction.arms.iter().map(|arm| (arm.linear_ref.road, arm.is_forward)).collect();
    assert_eq!(arms, [(2, true), (0, false), (1, false), (0, true)]);
    assert!(junction.has_through_road() && junction.arms[1].heading.distance(DVec2::Y) < 1e-9);
}

#[test]
fn ways_through_a_grid_with_gaps_are_as_long_as_petgraph_finds() {
    const SIDE: usize = 5;
    let at = |node: usize| [(node % SIDE) as f64 * 150.0 + 100.0, (node / SIDE) as f64 * 200.0 + 100.0];
    for seed in 0..8 {
        let mut random = fastrand::Rng::with_seed(seed);
        let east = (0..SIDE * SIDE).filter(|node| node % SIDE + 1 < SIDE).map(|node| (node, node + 1, 150.0));
        let north = (0..SIDE * (SIDE - 1)).map(|node| (node, node + SIDE, 200.0));
        let streets: Vec<(usize, usize, f64)> = east.chain(north).filter(|_| random.f64() < 0.65).collect();
        let network = network_of(streets.iter().map(|&(from, to, _)| [at(from), at(to)]));
        let peer = UnGraph::<(), f64, usize>::from_edges(&streets);
        let start = streets[0].0;
        let lengths_m = dijkstra(&peer, NodeIndex::new(start), None, |edge| *edge.weight());
        for goal in 0..SIDE * SIDE {
            let way = network.way([at(start), at(goal)].map(DVec2::from), |_| true);
            let expected_m = lengths_m.get(&NodeIndex::new(goal)).copied();
            assert_eq!(way.map(|way| RoadRange::total_m(&way).round()), expected_m, "seed {seed}, to {goal}");
        }
    }
}

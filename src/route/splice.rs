//! Combines two paths between the same ends, taking the cheaper wherever they part and meet again.

use glam::{DVec2, IVec2};
use petgraph::algo::astar;
use petgraph::graph::{DiGraph, NodeIndex};
use rustc_hash::FxHashMap;

use super::relax::{Relaxed, Relaxer};

/// Changing path costs this share of a step extra, so that noise doesn't weave two parallel paths together.
const CHANGE_PENALTY: f64 = 0.1;

/// Both paths have vertices about `spacing_m` apart.
pub fn splice(relaxer: &Relaxer, paths: [&[DVec2]; 2], spacing_m: f64) -> Relaxed {
    let mut graph = DiGraph::<DVec2, f64>::new();
    let nodes: [Vec<NodeIndex>; 2] = paths.map(|path| path.iter().map(|&point| graph.add_node(point)).collect());
    let mut join = |from: NodeIndex, to: NodeIndex, penalty: f64| {
        let cost = relaxer.chord_cost(graph[from], graph[to]);
        graph.add_edge(from, to, cost + penalty);
    };
    for pair in nodes.iter().flat_map(|nodes| nodes.windows(2)) {
        join(pair[0], pair[1], 0.0);
    }
    let tile = |point: &DVec2| (point / spacing_m).as_ivec2();
    let by_tile: FxHashMap<IVec2, usize> = paths[1].iter().map(tile).zip(0..).collect();
    let mut meetings: Vec<[usize; 2]> =
        paths[0].iter().enumerate().filter_map(|(index, point)| Some([index, *by_tile.get(&tile(point))?])).collect();
    meetings.push([0, 0]);
    for meeting in meetings {
        for (from, to) in [(0, 1), (1, 0)] {
            let next = (meeting[to] + 1).min(nodes[to].len() - 1);
            join(nodes[from][meeting[from]], nodes[to][next], CHANGE_PENALTY * spacing_m);
        }
    }
    let goals = [0, 1].map(|side| nodes[side][nodes[side].len() - 1]);
    match astar(&graph, nodes[0][0], |node| goals.contains(&node), |edge| *edge.weight(), |_| 0.0) {
        Some((cost, chain)) => Relaxed { path: chain.into_iter().map(|node| graph[node]).collect(), cost },
        None => Relaxed { path: paths[0].to_vec(), cost: f64::INFINITY },
    }
}

//! Distinct ways across the grid graph that cost nearly the least.
//!
//! A grid's costs are too rough to choose between two valleys, so each goes on to be relaxed.

use glam::{DVec2, IVec2};
use rustc_hash::FxHashSet;

use super::grid::{GridGraph, Node};
use super::search::{Ends, Tree, distance_estimate};
use crate::task::{Cancelled, Task};
use crate::terrain::Heightmap;

/// Ways that cost up to this share more than the graph's best are considered.
const SLACK: f32 = 0.08;
/// How much extra cost a unit of plateau makes up for.
const PLATEAU_WORTH: f32 = 0.15;

/// A stretch that the trees from both ends share. The way through it has no needless spur, and the longer
/// it is, the more that way differs from its rivals.
#[derive(Clone, Copy)]
struct Plateau {
    /// The node nearest the leg's start.
    head: Node,
    cost: f32,
}

/// Up to `count` plan paths between the ends, the graph's cheapest first; none if the graph doesn't join them.
pub fn find_corridors(
    graph: &GridGraph,
    heights: &Heightmap,
    [start, goal]: [DVec2; 2],
    count: usize,
    task: &Task,
) -> Result<Vec<Vec<DVec2>>, Cancelled> {
    let [starts, goals] = [start, goal].map(|end| graph.links(end));
    let slack = if count > 1 { SLACK } else { 0.0 };
    let estimate = distance_estimate(graph, goal.extend(heights.height_at(goal)));
    let Some(forward) = Tree::grow(graph, &Ends { starts: &starts, goals: &goals, slack }, estimate, task)? else {
        return Ok(Vec::new());
    };
    let path_through = |node: Node, backward: Option<&Tree>| {
        let mut nodes: Vec<Node> = forward.ancestry(node).collect();
        nodes.reverse();
        nodes.extend(backward.into_iter().flat_map(|tree| tree.ancestry(node).skip(1)));
        [start]
            .into_iter()
            .chain(nodes.into_iter().map(|node| graph.plan_position(node)))
            .chain([goal])
            .collect::<Vec<_>>()
    };
    let mut corridors = vec![path_through(forward.arrival.node, None)];
    if count == 1 {
        return Ok(corridors);
    }
    // With exact costs for its estimate, the search back visits only nodes within the slack.
    let ends = Ends { starts: &goals, goals: &starts, slack };
    let Some(backward) = Tree::grow(graph, &ends, |node| forward.cost(node), task)? else { return Ok(corridors) };

    let mut covered = Coverage { tiles: FxHashSet::default(), tile_m: graph.step_m() };
    covered.add(&corridors[0]);
    for plateau in plateaus(graph, &forward, &backward) {
        if corridors.len() == count {
            break;
        }
        let mut along = backward
            .ancestry(plateau.head)
            .take_while(|&node| backward.cost(plateau.head) - backward.cost(node) <= plateau.cost);
        if along.any(|node| !covered.contains(graph.plan_position(node))) {
            let path = path_through(plateau.head, Some(&backward));
            covered.add(&path);
            corridors.push(path);
        }
    }
    Ok(corridors)
}

/// The most promising first.
fn plateaus(graph: &GridGraph, forward: &Tree, backward: &Tree) -> Vec<Plateau> {
    let mut plateaus: Vec<Plateau> = Vec::new();
    let mut plateau_of = graph.node_map(0_u32);
    for &node in backward.settled() {
        match backward.parent(node).filter(|&next| forward.parent(next) == Some(node)) {
            Some(next) => {
                let plateau = &mut plateaus[plateau_of.get(next) as usize];
                *plateau = Plateau { head: node, cost: plateau.cost + backward.cost(node) - backward.cost(next) };
                plateau_of.set(node, plateau_of.get(next));
            }
            None => {
                plateau_of.set(node, plateaus.len() as u32);
                plateaus.push(Plateau { head: node, cost: 0.0 });
            }
        }
    }
    plateaus.retain(|plateau| f64::from(plateau.cost) > 2.0 * graph.step_m());
    let rank =
        |plateau: &Plateau| forward.cost(plateau.head) + backward.cost(plateau.head) - PLATEAU_WORTH * plateau.cost;
    plateaus.sort_by(|a, b| rank(a).total_cmp(&rank(b)));
    plateaus
}

/// The ground near the corridors chosen so far.
struct Coverage {
    tiles: FxHashSet<IVec2>,
    tile_m: f64,
}

impl Coverage {
    fn add(&mut self, path: &[DVec2]) {
        for pair in path.windows(2) {
            for point in [pair[0], pair[0].midpoint(pair[1])] {
                let corner = (point / self.tile_m - 0.5).floor().as_ivec2();
                self.tiles.extend([IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE].map(|offset| corner + offset));
            }
        }
    }

    fn contains(&self, point: DVec2) -> bool {
        self.tiles.contains(&(point / self.tile_m).as_ivec2())
    }
}

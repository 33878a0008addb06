//! The network as a graph: ends, places and junctions, joined by runs of road.

use glam::DVec3;
use petgraph::algo::{astar, dijkstra};
use petgraph::stable_graph::{EdgeIndex, EdgeReference, NodeIndex, StableUnGraph};
use petgraph::unionfind::UnionFind;
use petgraph::visit::{EdgeFiltered, EdgeRef};

use crate::curve::Spline;

/// Points this close along a road are one node.
const SAME_NODE_M: f64 = 0.06;

/// A point on a road.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LinearRef {
    pub road: usize,
    pub distance_m: f64,
}

/// Part of a road, which is travelled backwards if `to_m` is the smaller.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RoadRange {
    pub road: usize,
    pub from_m: f64,
    pub to_m: f64,
}

impl RoadRange {
    pub fn length_m(&self) -> f64 {
        (self.to_m - self.from_m).abs()
    }

    pub fn total_m(runs: &[Self]) -> f64 {
        runs.iter().map(Self::length_m).sum()
    }

    fn reversed(self) -> Self {
        Self { from_m: self.to_m, to_m: self.from_m, ..self }
    }
}

/// Where a new road meets an earlier one.
#[derive(Clone, Copy)]
pub struct Joint {
    /// Along the new road.
    pub distance_m: f64,
    pub earlier: LinearRef,
}

#[derive(Clone, Debug)]
pub struct GraphNode {
    pub position: DVec3,
    pub linear_refs: Vec<LinearRef>,
}

#[derive(Clone, Debug, Default)]
pub struct Graph {
    graph: StableUnGraph<GraphNode, RoadRange>,
    roads: Vec<RoadNodes>,
    pieces: UnionFind<usize>,
}

/// One road's nodes in order, and the edges between them.
#[derive(Clone, Debug)]
struct RoadNodes {
    spline: Spline,
    nodes_along: Vec<RoadNode>,
    edges: Vec<EdgeIndex>,
}

/// A node, as one of its roads sees it.
#[derive(Clone, Copy, Debug)]
struct RoadNode {
    distance_m: f64,
    node: NodeIndex,
}

/// A run, and the way along the network to each of its ends.
pub struct Reached {
    pub run: RoadRange,
    ways_m: [f64; 2],
}

impl Reached {
    /// To a distance along the run's road, by the nearer end.
    pub fn way_m(&self, at_m: f64) -> f64 {
        (self.ways_m[0] + at_m - self.run.from_m).min(self.ways_m[1] + self.run.to_m - at_m)
    }
}

fn node_among(nodes_along: &[RoadNode], distance_m: f64) -> Option<NodeIndex> {
    nodes_along.iter().find(|own| (own.distance_m - distance_m).abs() <= SAME_NODE_M).map(|own| own.node)
}

impl Graph {
    /// `stops_m` includes both ends.
    pub fn add_road(&mut self, spline: &Spline, joints: &[Joint], stops_m: &[f64]) {
        let road = self.pieces.new_set();
        let mut nodes_along: Vec<RoadNode> = Vec::new();
        for &Joint { distance_m, earlier } in joints {
            if node_among(&nodes_along, distance_m).is_none() {
                nodes_along.push(RoadNode { distance_m, node: self.split_at(earlier) });
                self.pieces.union(road, earlier.road);
            }
        }
        for &distance_m in stops_m {
            if node_among(&nodes_along, distance_m).is_none() {
                let node =
                    self.graph.add_node(GraphNode { position: spline.point_at(distance_m), linear_refs: Vec::new() });
                nodes_along.push(RoadNode { distance_m, node });
            }
        }
        nodes_along.sort_by(|a, b| a.distance_m.total_cmp(&b.distance_m));
        // The two ends of a circuit are one node. It is the one that other roads have joined, if there is one.
        if let ([first, .., last], true) = (&mut nodes_along[..], spline.is_closed())
            && first.node != last.node
        {
            let (kept, spare) =
                if self.graph[last.node].linear_refs.is_empty() { (first, last) } else { (last, first) };
            if self.graph[spare.node].linear_refs.is_empty() {
                self.graph.remove_node(std::mem::replace(&mut spare.node, kept.node));
            }
        }
        for &RoadNode { distance_m, node } in &nodes_along {
            self.graph[node].linear_refs.push(LinearRef { road, distance_m });
        }
        let edges = nodes_along.windows(2).map(|pair| self.join(road, pair[0], pair[1])).collect();
        self.roads.push(RoadNodes { spline: spline.clone(), nodes_along, edges });
    }

    fn join(&mut self, road: usize, from: RoadNode, to: RoadNode) -> EdgeIndex {
        self.graph.add_edge(from.node, to.node, RoadRange { road, from_m: from.distance_m, to_m: to.distance_m })
    }

    pub(super) fn node_near(&self, linear_ref: LinearRef) -> Option<NodeIndex> {
        node_among(&self.roads[linear_ref.road].nodes_along, linear_ref.distance_m)
    }

    fn split_at(&mut self, linear_ref: LinearRef) -> NodeIndex {
        if let Some(node) = self.node_near(linear_ref) {
            return node;
        }
        let chain = &self.roads[linear_ref.road];
        let after = chain.nodes_along.partition_point(|own| own.distance_m < linear_ref.distance_m);
        // A road's end may have been merged with a node just short of it.
        let Some(&edge) = after.checked_sub(1).and_then(|before| chain.edges.get(before)) else {
            return chain.nodes_along[after.min(chain.nodes_along.len() - 1)].node;
        };
        let (start, end) = (chain.nodes_along[after - 1], chain.nodes_along[after]);
        let node = self.graph.add_node(GraphNode {
            position: chain.spline.point_at(linear_ref.distance_m),
            linear_refs: vec![linear_ref],
        });
        let middle = RoadNode { distance_m: linear_ref.distance_m, node };
        self.graph.remove_edge(edge);
        let halves = [self.join(linear_ref.road, start, middle), self.join(linear_ref.road, middle, end)];
        self.roads[linear_ref.road].edges.splice(after - 1..after, halves);
        self.roads[linear_ref.road].nodes_along.insert(after, middle);
        node
    }

    pub(super) fn nodes(&self) -> impl Iterator<Item = &GraphNode> {
        self.graph.node_weights()
    }

    /// A number that is the same for roads with a way between them.
    pub fn component_of(&self, road: usize) -> usize {
        self.pieces.find(road)
    }

    /// Each node next to a point of a road, with the run from that point to it.
    fn exits(&self, linear_ref: LinearRef) -> Vec<(NodeIndex, Option<RoadRange>)> {
        if let Some(node) = self.node_near(linear_ref) {
            return vec![(node, None)];
        }
        let nodes_along = &self.roads[linear_ref.road].nodes_along;
        let after = nodes_along.partition_point(|own| own.distance_m < linear_ref.distance_m);
        let exit = |own: &RoadNode| {
            (own.node, Some(RoadRange { road: linear_ref.road, from_m: linear_ref.distance_m, to_m: own.distance_m }))
        };
        nodes_along[after.saturating_sub(1)..(after + 1).min(nodes_along.len())].iter().map(exit).collect()
    }

    /// The shortest, on the roads that `may_use` allows.
    pub fn way(&self, from: LinearRef, to: LinearRef, may_use: impl Fn(usize) -> bool) -> Option<Vec<RoadRange>> {
        if self.component_of(from.road) != self.component_of(to.road) {
            return None;
        }
        let direct = RoadRange { road: from.road, from_m: from.distance_m, to_m: to.distance_m };
        let mut ways: Vec<Vec<RoadRange>> = Vec::from_iter((from.road == to.road).then(|| vec![direct]));
        for (start, first) in self.exits(from) {
            for (end, last) in self.exits(to) {
                let between = self.way_between(start, end, &may_use);
                ways.extend(
                    between.map(|runs| first.into_iter().chain(runs).chain(last.map(RoadRange::reversed)).collect()),
                );
            }
        }
        let usable = ways.into_iter().filter(|way| way.iter().all(|run| may_use(run.road)));
        usable.min_by(|a, b| RoadRange::total_m(a).total_cmp(&RoadRange::total_m(b)))
    }

    fn way_between(&self, from: NodeIndex, to: NodeIndex, may_use: impl Fn(usize) -> bool) -> Option<Vec<RoadRange>> {
        let usable = EdgeFiltered::from_fn(&self.graph, |edge: EdgeReference<RoadRange>| may_use(edge.weight().road));
        let estimate_m = |node: NodeIndex| self.graph[node].position.distance(self.graph[to].position);
        let (_, nodes) = astar(&usable, from, |node| node == to, |edge| edge.weight().length_m(), estimate_m)?;
        let run = |pair: &[NodeIndex]| {
            let edges = self.graph.edges_connecting(pair[0], pair[1]).filter(|edge| may_use(edge.weight().road));
            let edge = edges.min_by(|a, b| a.weight().length_m().total_cmp(&b.weight().length_m()))?;
            let is_forward = self.graph.edge_endpoints(edge.id())?.0 == pair[0];
            Some(if is_forward { *edge.weight() } else { edge.weight().reversed() })
        };
        nodes.windows(2).map(run).collect()
    }

    /// The runs that have an end within `within_m` along the network, in the order of their roads.
    pub(super) fn reached(&self, from: NodeIndex, within_m: f64, may_use: impl Fn(usize) -> bool) -> Vec<Reached> {
        let is_near = |node: NodeIndex| self.graph[node].position.distance(self.graph[from].position) <= within_m;
        let is_usable = |edge: EdgeReference<RoadRange>| {
            may_use(edge.weight().road) && (is_near(edge.source()) || is_near(edge.target()))
        };
        let ways_m =
            dijkstra(&EdgeFiltered::from_fn(&self.graph, is_usable), from, None, |edge| edge.weight().length_m());
        let near = ways_m.iter().filter(|(_, way_m)| **way_m <= within_m);
        let mut edges: Vec<EdgeIndex> = near
            .flat_map(|(&node, _)| self.graph.edges(node))
            .filter(|&edge| is_usable(edge))
            .map(|edge| edge.id())
            .collect();
        edges.sort_by(|&a, &b| {
            self.graph[a].road.cmp(&self.graph[b].road).then(self.graph[a].from_m.total_cmp(&self.graph[b].from_m))
        });
        edges.dedup();
        let reached = |edge: EdgeIndex| {
            let (start, end) = self.graph.edge_endpoints(edge)?;
            Some(Reached { run: self.graph[edge], ways_m: [*ways_m.get(&start)?, *ways_m.get(&end)?] })
        };
        edges.into_iter().filter_map(reached).collect()
    }
}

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
pub struct Spot {
    pub road: usize,
    pub distance_m: f64,
}

/// Part of a road, which is travelled backwards if `to_m` is the smaller.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Run {
    pub road: usize,
    pub from_m: f64,
    pub to_m: f64,
}

impl Run {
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
    pub earlier: Spot,
}

#[derive(Clone, Debug)]
pub struct Node {
    pub position: DVec3,
    pub spots: Vec<Spot>,
}

#[derive(Clone, Debug, Default)]
pub struct Graph {
    graph: StableUnGraph<Node, Run>,
    roads: Vec<Chain>,
    pieces: UnionFind<usize>,
}

/// One road's nodes in order, and the edges between them.
#[derive(Clone, Debug)]
struct Chain {
    spline: Spline,
    posts: Vec<Post>,
    edges: Vec<EdgeIndex>,
}

/// A node, as one of its roads sees it.
#[derive(Clone, Copy, Debug)]
struct Post {
    distance_m: f64,
    node: NodeIndex,
}

/// A run, and the way along the network to each of its ends.
pub struct Reached {
    pub run: Run,
    ways_m: [f64; 2],
}

impl Reached {
    /// To a distance along the run's road, by the nearer end.
    pub fn way_m(&self, at_m: f64) -> f64 {
        (self.ways_m[0] + at_m - self.run.from_m).min(self.ways_m[1] + self.run.to_m - at_m)
    }
}

fn node_among(posts: &[Post], distance_m: f64) -> Option<NodeIndex> {
    posts.iter().find(|post| (post.distance_m - distance_m).abs() <= SAME_NODE_M).map(|post| post.node)
}

impl Graph {
    /// `stops_m` includes both ends.
    pub fn add_road(&mut self, spline: &Spline, joints: &[Joint], stops_m: &[f64]) {
        let road = self.pieces.new_set();
        let mut posts: Vec<Post> = Vec::new();
        for &Joint { distance_m, earlier } in joints {
            if node_among(&posts, distance_m).is_none() {
                posts.push(Post { distance_m, node: self.split_at(earlier) });
                self.pieces.union(road, earlier.road);
            }
        }
        for &distance_m in stops_m {
            if node_among(&posts, distance_m).is_none() {
                let node = self.graph.add_node(Node { position: spline.point_at(distance_m), spots: Vec::new() });
                posts.push(Post { distance_m, node });
            }
        }
        posts.sort_by(|a, b| a.distance_m.total_cmp(&b.distance_m));
        for &Post { distance_m, node } in &posts {
            self.graph[node].spots.push(Spot { road, distance_m });
        }
        let edges = posts.windows(2).map(|pair| self.join(road, pair[0], pair[1])).collect();
        self.roads.push(Chain { spline: spline.clone(), posts, edges });
    }

    fn join(&mut self, road: usize, from: Post, to: Post) -> EdgeIndex {
        self.graph.add_edge(from.node, to.node, Run { road, from_m: from.distance_m, to_m: to.distance_m })
    }

    pub(super) fn node_near(&self, spot: Spot) -> Option<NodeIndex> {
        node_among(&self.roads[spot.road].posts, spot.distance_m)
    }

    fn split_at(&mut self, spot: Spot) -> NodeIndex {
        if let Some(node) = self.node_near(spot) {
            return node;
        }
        let chain = &self.roads[spot.road];
        let after = chain.posts.partition_point(|post| post.distance_m < spot.distance_m);
        // A road's end may have been merged with a node just short of it.
        let Some(&edge) = after.checked_sub(1).and_then(|before| chain.edges.get(before)) else {
            return chain.posts[after.min(chain.posts.len() - 1)].node;
        };
        let (start, end) = (chain.posts[after - 1], chain.posts[after]);
        let node = self.graph.add_node(Node { position: chain.spline.point_at(spot.distance_m), spots: vec![spot] });
        let middle = Post { distance_m: spot.distance_m, node };
        self.graph.remove_edge(edge);
        let halves = [self.join(spot.road, start, middle), self.join(spot.road, middle, end)];
        self.roads[spot.road].edges.splice(after - 1..after, halves);
        self.roads[spot.road].posts.insert(after, middle);
        node
    }

    pub(super) fn nodes(&self) -> impl Iterator<Item = &Node> {
        self.graph.node_weights()
    }

    /// A number that is the same for roads with a way between them.
    pub fn piece_of(&self, road: usize) -> usize {
        self.pieces.find(road)
    }

    /// Each node next to a spot, with the run from the spot to it.
    fn exits(&self, spot: Spot) -> Vec<(NodeIndex, Option<Run>)> {
        if let Some(node) = self.node_near(spot) {
            return vec![(node, None)];
        }
        let posts = &self.roads[spot.road].posts;
        let after = posts.partition_point(|post| post.distance_m < spot.distance_m);
        let exit =
            |post: &Post| (post.node, Some(Run { road: spot.road, from_m: spot.distance_m, to_m: post.distance_m }));
        posts[after.saturating_sub(1)..(after + 1).min(posts.len())].iter().map(exit).collect()
    }

    /// The shortest, on the roads that `may_use` allows.
    pub fn way(&self, from: Spot, to: Spot, may_use: impl Fn(usize) -> bool) -> Option<Vec<Run>> {
        (self.piece_of(from.road) == self.piece_of(to.road)).then_some(())?;
        let direct = Run { road: from.road, from_m: from.distance_m, to_m: to.distance_m };
        let mut ways: Vec<Vec<Run>> = Vec::from_iter((from.road == to.road).then(|| vec![direct]));
        for (start, first) in self.exits(from) {
            for (end, last) in self.exits(to) {
                let between = self.way_between(start, end, &may_use);
                ways.extend(between.map(|runs| first.into_iter().chain(runs).chain(last.map(Run::reversed)).collect()));
            }
        }
        let usable = ways.into_iter().filter(|way| way.iter().all(|run| may_use(run.road)));
        usable.min_by(|a, b| Run::total_m(a).total_cmp(&Run::total_m(b)))
    }

    fn way_between(&self, from: NodeIndex, to: NodeIndex, may_use: impl Fn(usize) -> bool) -> Option<Vec<Run>> {
        let usable = EdgeFiltered::from_fn(&self.graph, |edge: EdgeReference<Run>| may_use(edge.weight().road));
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
        let is_usable = |edge: EdgeReference<Run>| {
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

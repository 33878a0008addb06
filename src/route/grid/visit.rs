//! petgraph's view of the grid graph, which lets its own algorithms run on the same edges.

use std::collections::HashSet;
use std::iter::Map;
use std::vec::IntoIter;

use petgraph::visit::{Data, EdgeRef, GraphBase, IntoEdgeReferences, IntoEdges, IntoNeighbors, Visitable};

use super::{EdgeVisitor, GridGraph, Node};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Edge {
    source: Node,
    target: Node,
    cost: f32,
}

struct Collector {
    source: Node,
    edges: Vec<Edge>,
}

impl EdgeVisitor for Collector {
    fn ceilings(&self) -> Option<super::Ceilings<'_>> {
        None
    }

    fn visit(&mut self, target: Node, cost: f32) {
        self.edges.push(Edge { source: self.source, target, cost });
    }
}

impl EdgeRef for Edge {
    type NodeId = Node;
    type EdgeId = [Node; 2];
    type Weight = f32;

    fn source(&self) -> Node {
        self.source
    }

    fn target(&self) -> Node {
        self.target
    }

    fn weight(&self) -> &f32 {
        &self.cost
    }

    fn id(&self) -> [Node; 2] {
        [self.source, self.target]
    }
}

impl GraphBase for GridGraph<'_> {
    type NodeId = Node;
    type EdgeId = [Node; 2];
}

impl Data for GridGraph<'_> {
    type NodeWeight = ();
    type EdgeWeight = f32;
}

impl Visitable for GridGraph<'_> {
    type Map = HashSet<Node>;

    fn visit_map(&self) -> Self::Map {
        HashSet::new()
    }

    fn reset_map(&self, map: &mut Self::Map) {
        map.clear();
    }
}

impl IntoEdges for &GridGraph<'_> {
    type Edges = IntoIter<Edge>;

    fn edges(self, source: Node) -> Self::Edges {
        let mut collector = Collector { source, edges: Vec::new() };
        self.visit_edges(source, &mut collector);
        collector.edges.into_iter()
    }
}

impl IntoNeighbors for &GridGraph<'_> {
    type Neighbors = Map<IntoIter<Edge>, fn(Edge) -> Node>;

    fn neighbors(self, source: Node) -> Self::Neighbors {
        self.edges(source).map(|edge| edge.target)
    }
}

impl<'a> IntoEdgeReferences for &'a GridGraph<'_> {
    type EdgeRef = Edge;
    type EdgeReferences = Box<dyn Iterator<Item = Edge> + 'a>;

    /// Visits every cell of the map, so it is slow on a large one.
    fn edge_references(self) -> Self::EdgeReferences {
        let last = self.terrain.last_cell();
        let cells = (0..=last.y).flat_map(move |y| (0..=last.x).map(move |x| [x, y].into()));
        Box::new(cells.filter_map(|cell| self.node_at(cell)).flat_map(|node| self.edges(node)))
    }
}

//! The usual way to do it: petgraph's A* on a stored graph with 8 neighbours a sample.

use glam::{DVec2, UVec2};
use petgraph::algo::astar;
use petgraph::graph::{NodeIndex, UnGraph};
use switchback::unstable::{Heightmap, Lambda};

pub struct StoredGrid<'a> {
    graph: UnGraph<(), f32>,
    heights: &'a Heightmap,
    lambda: Lambda,
}

impl<'a> StoredGrid<'a> {
    pub fn new(heights: &'a Heightmap, lambda: Lambda) -> Self {
        let (cols, rows) = (heights.cols(), heights.rows());
        let mut grid = Self { graph: UnGraph::with_capacity(cols * rows, 4 * cols * rows), heights, lambda };
        for _ in 0..cols * rows {
            grid.graph.add_node(());
        }
        for index in 0..cols * rows {
            for (east, north) in [(1, 0), (-1, 1), (0, 1), (1, 1)] {
                let (col, row) = ((index % cols).wrapping_add_signed(east), index / cols + north);
                if col < cols && row < rows {
                    let (from, to) = (NodeIndex::new(index), NodeIndex::new(row * cols + col));
                    let cost = grid.chord_cost(from, to);
                    grid.graph.add_edge(from, to, cost);
                }
            }
        }
        grid
    }

    /// Between the samples nearest to two points.
    pub fn search(&self, ends: [DVec2; 2]) -> Vec<DVec2> {
        let [start, goal] = ends.map(|end| {
            let sample = (end / self.heights.cell_m()).round().as_uvec2();
            NodeIndex::new(sample.y as usize * self.heights.cols() + sample.x as usize)
        });
        let found =
            astar(&self.graph, start, |node| node == goal, |edge| *edge.weight(), |node| self.chord_cost(node, goal));
        found.expect("the grid is connected").1.into_iter().map(|node| self.plan(node)).collect()
    }

    fn sample(&self, node: NodeIndex) -> UVec2 {
        UVec2::new((node.index() % self.heights.cols()) as u32, (node.index() / self.heights.cols()) as u32)
    }

    fn plan(&self, node: NodeIndex) -> DVec2 {
        self.sample(node).as_dvec2() * self.heights.cell_m()
    }

    fn chord_cost(&self, from: NodeIndex, to: NodeIndex) -> f32 {
        let height_m = |node| self.heights.sample(self.sample(node).x as usize, self.sample(node).y as usize);
        self.lambda.step_cost(self.plan(to) - self.plan(from), f64::from(height_m(to) - height_m(from))) as f32
    }
}

//! The implicit weighted grid graph.
//!
//! Nodes are cell centres. On smooth ground only every 2^level-th takes part, joined to 48 neighbours. Blocks
//! that hold an obstacle or a cliff are quartered down to single cells, so that however coarse the graph is,
//! it crosses no wall and misses no gap.

mod fine_edges;
mod node;
mod node_map;
pub mod stencil;
#[cfg(feature = "unstable")]
mod visit;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x8};
use glam::{DVec2, DVec3, IVec2};
use rayon::prelude::*;

use crate::road::{Ellipse, Lambda};
use crate::terrain::{CostMap, Terrain};
pub use node::Node;
pub use node_map::NodeMap;
use stencil::{EDGES, REACH, Stencil};

/// The way between a point anywhere and a node near it.
#[derive(Clone, Copy, Debug)]
pub struct GridEdge {
    pub node: Node,
    pub cost: f32,
}

pub struct GridGraph<'a> {
    terrain: &'a Terrain,
    lambda: Lambda,
    level: u32,
    /// The first coarse node and their count, in coarse steps. They include a border as wide as the longest
    /// edge, so that no edge needs a range check.
    origin: IVec2,
    size: IVec2,
    /// NaN for coarse nodes that are not in the graph.
    heights_m: Vec<f32>,
    /// The cost factor at each coarse node, or empty on a map with none.
    cost_map: Vec<f32>,
    /// A summed-area table of rough coarse blocks, one row and column larger than `size`.
    rough_sums: Vec<u32>,
    stencil: Stencil,
}

/// Coarse steps kept around the ellipse, so that every block it touches has all its corners.
const MARGIN_STEPS: f64 = 2.0;

impl<'a> GridGraph<'a> {
    /// The finest level at which the part of the map inside `within` has at most about `max_nodes`.
    pub fn level_for(terrain: &Terrain, within: Option<&Ellipse>, max_nodes: usize) -> u32 {
        let [min, max] = cell_window(terrain, within);
        let box_cells = (max - min + 1).as_dvec2().element_product();
        let cell_area = terrain.heights().cell_m().element_product();
        let ellipse_cells =
            within.map_or(box_cells, |e| std::f64::consts::PI * e.semi_major_m * e.semi_minor_m / cell_area);
        // The whole box is stored, so a thin diagonal ellipse can't be as fine as its area suggests.
        let cells = ellipse_cells.clamp(box_cells / 4.0, box_cells);
        (0..30).find(|level| cells <= (max_nodes as f64) * 4.0_f64.powi(*level as i32)).unwrap_or(30)
    }

    pub fn new(terrain: &'a Terrain, lambda: Lambda, level: u32, within: Option<&Ellipse>) -> Self {
        let [min, max] = cell_window(terrain, within).map(|cell| cell >> level);
        let last = (max + 2).min(terrain.last_cell() >> level);
        let first = (min - 1).max(IVec2::ZERO);
        let (origin, size) = (first - REACH, last - first + 1 + 2 * REACH);
        let step_m = terrain.heights().cell_m() * f64::from(1 << level);
        let margin_m = MARGIN_STEPS * step_m.max_element();

        let mut heights_m = vec![f32::NAN; size.x as usize * size.y as usize];
        let rows = heights_m.par_chunks_mut(size.x as usize).zip(origin.y..last.y + 1).skip(REACH as usize);
        rows.with_min_len(16).for_each(|(row, y)| {
            for (height_m, x) in row[REACH as usize..].iter_mut().zip(first.x..=last.x) {
                let centre = terrain.cell_centre(IVec2::new(x, y) << level);
                if within.is_none_or(|ellipse| ellipse.contains(centre, margin_m)) {
                    *height_m = terrain.heights().height_at(centre) as f32;
                }
            }
        });

        let stride = size.x as usize + 1;
        let mut rough_sums = vec![0; stride * (size.y as usize + 1)];
        for y in 0..size.y {
            let mut in_row = 0;
            for x in 0..size.x {
                in_row += u32::from(terrain.is_rough(level, origin + IVec2::new(x, y)));
                let above = y as usize * stride + x as usize + 1;
                rough_sums[above + stride] = rough_sums[above] + in_row;
            }
        }
        let tolls_in_window = |cost_map: &CostMap| {
            let nodes = (0..size.y).flat_map(|y| (0..size.x).map(move |x| origin + IVec2::new(x, y)));
            nodes.map(|node| cost_map.at(terrain.cell_centre(node << level)) as f32).collect()
        };
        let (cost_map, stencil) =
            (terrain.cost_map().map_or_else(Vec::new, tolls_in_window), Stencil::new(step_m, size.x));
        Self { terrain, lambda, level, origin, size, heights_m, cost_map, rough_sums, stencil }
    }

    /// The distance between neighbouring coarse nodes.
    pub fn step_m(&self) -> f64 {
        self.terrain.heights().detail_m() * f64::from(1 << self.level)
    }

    pub fn lambda(&self) -> Lambda {
        self.lambda
    }

    pub fn least_cost_factor(&self) -> f64 {
        self.terrain.least_cost_factor()
    }

    pub fn node_map<T: Copy>(&self, default: T) -> NodeMap<T> {
        NodeMap::new(self.heights_m.len(), default)
    }

    /// The same function, worked out beforehand for the coarse nodes.
    pub fn cached(&self, value: impl Fn(Node) -> f32 + Sync) -> impl Fn(Node) -> f32 + Sync {
        let nodes = (0..self.heights_m.len() as u32).into_par_iter().with_min_len(4096);
        let coarse: Vec<f32> = nodes.map(|index| value(Node(index))).collect();
        move |node| coarse.get(node.0 as usize).copied().unwrap_or_else(|| value(node))
    }

    pub fn plan_position(&self, node: Node) -> DVec2 {
        self.terrain.cell_centre(self.cell_of(node))
    }

    #[inline]
    pub fn position(&self, node: Node) -> DVec3 {
        let plan = self.plan_position(node);
        let stored_m = self.heights_m.get(node.0 as usize).map(|&height_m| f64::from(height_m));
        plan.extend(stored_m.unwrap_or_else(|| self.terrain.heights().height_at(plan)))
    }

    /// The nodes around a point that it can reach in a straight line, at every level.
    pub fn links(&self, point: DVec2) -> Vec<GridEdge> {
        let cell = self.terrain.cell_at(point);
        let mut nodes = Vec::new();
        for level in 0..=self.level {
            let around = (-1..=2).flat_map(|y| (-1..=2).map(move |x| ((cell >> level) + IVec2::new(x, y)) << level));
            nodes.extend(around.filter_map(|cell| self.node_at(cell)));
        }
        nodes.sort_unstable();
        nodes.dedup();
        let link = |node| GridEdge {
            node,
            cost: self.lambda.open_line_cost(self.terrain, point, self.plan_position(node)) as f32,
        };
        nodes.into_iter().map(link).filter(|link| link.cost.is_finite()).collect()
    }

    /// Offers every edge from `node` to `visitor`.
    #[inline]
    pub fn visit_edges(&self, node: Node, visitor: &mut impl EdgeVisitor) {
        if node.0 as usize >= self.heights_m.len() {
            return self.visit_fine_edges(self.cell_of(node), visitor);
        }
        let at = IVec2::new(node.0 as i32 % self.size.x, node.0 as i32 / self.size.x);
        let is_near_rough = self.has_rough_block(at - REACH, at + REACH);
        let is_blocked = |offset: IVec2| {
            let corner = at.min(at + offset);
            self.has_rough_block(corner, corner + offset.abs().max(IVec2::ONE))
        };
        let mut wanted = [0; EDGES.len()];
        let mut costs = [[0.0; 8]; EDGES.len()];
        dispatch!(Level::new(), simd => self.measure_edges(simd, node.0 as usize, visitor.ceilings(), &mut costs, &mut wanted));
        for (edge, mut lanes) in wanted.into_iter().enumerate() {
            while lanes != 0 {
                let lane = lanes.trailing_zeros() as usize;
                lanes &= lanes - 1;
                if !(is_near_rough && is_blocked(stencil::image(EDGES[edge], lane))) {
                    visitor.visit(Node(self.stencil.target(node.0 as usize, edge, lane) as u32), costs[edge][lane]);
                }
            }
        }
        if is_near_rough && self.has_rough_block(at - 1, at + 1) {
            self.visit_fine_edges((self.origin + at) << self.level, visitor);
        }
    }

    /// Sets a bit in `wanted` for each distinct edge that is within its budget.
    #[inline(always)]
    fn measure_edges<S: Simd>(
        &self,
        simd: S,
        node: usize,
        ceilings: Option<Ceilings>,
        costs: &mut stencil::PerEdge<f32>,
        wanted: &mut [u64; EDGES.len()],
    ) {
        let measured =
            self.stencil.costs(simd, &self.heights_m, &self.cost_map, node, self.lambda.climb_weight() as f32);
        for (edge, cost) in measured.into_iter().enumerate() {
            let budget = match ceilings {
                Some(Ceilings { known, spent }) => self.stencil.at_targets(simd, known.coarse(), node, edge) - spent,
                None => f32x8::splat(simd, f32::INFINITY),
            };
            costs[edge] = cost.to_array();
            wanted[edge] = cost.simd_lt(budget).to_bitmask() & if edge < 2 { 0x0f } else { 0xff };
        }
    }

    /// Among the coarse blocks between two nodes of the window.
    #[inline]
    fn has_rough_block(&self, min: IVec2, max: IVec2) -> bool {
        let sum = |x: i32, y: i32| self.rough_sums[y as usize * (self.size.x as usize + 1) + x as usize];
        sum(max.x, max.y) + sum(min.x, min.y) > sum(min.x, max.y) + sum(max.x, min.y)
    }

    #[inline]
    fn cell_of(&self, node: Node) -> IVec2 {
        let unravel = |index: u32, width: i32| IVec2::new((index % width as u32) as i32, (index / width as u32) as i32);
        match node.0.checked_sub(self.heights_m.len() as u32) {
            None => (self.origin + unravel(node.0, self.size.x)) << self.level,
            Some(in_map) => unravel(in_map, self.terrain.last_cell().x + 1),
        }
    }

    /// `None` for a cell that is blocked, or outside the window or the ellipse.
    fn node_at(&self, cell: IVec2) -> Option<Node> {
        let at = (cell >> self.level) - self.origin;
        if !self.terrain.is_open(cell) || at.cmplt(IVec2::splat(REACH)).any() || at.cmpge(self.size - REACH).any() {
            return None;
        }
        if (cell >> self.level) << self.level == cell {
            let index = at.y * self.size.x + at.x;
            return (!self.heights_m[index as usize].is_nan()).then_some(Node(index as u32));
        }
        let in_map = cell.y as u32 * (self.terrain.last_cell().x as u32 + 1) + cell.x as u32;
        Some(Node(self.heights_m.len() as u32 + in_map))
    }
}

/// Receives the edges of one node.
pub trait EdgeVisitor {
    /// `None` asks for every edge.
    fn ceilings(&self) -> Option<Ceilings<'_>>;
    fn visit(&mut self, target: Node, cost: f32);
}

/// An edge is of no interest unless `spent` plus its cost is below the `known` cost of its target.
#[derive(Clone, Copy)]
pub struct Ceilings<'a> {
    pub known: &'a NodeMap<f32>,
    pub spent: f32,
}

/// The first and last cell of the box around the ellipse, or of the map.
fn cell_window(terrain: &Terrain, within: Option<&Ellipse>) -> [IVec2; 2] {
    within.map_or([IVec2::ZERO, terrain.last_cell()], |ellipse| {
        [-1.0, 1.0].map(|side| terrain.cell_at(ellipse.centre() + side * ellipse.half_extent_m()))
    })
}

//! A coarse sampling of the ground around one leg, for its heuristics.

use glam::{DVec2, IVec2};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::rules::SearchRules;
use crate::road::Centreline;
use crate::terrain::Terrain;

/// Nodes around the edge that are not ground, so that a step needs no range check.
const BORDER: i32 = 2;

pub struct Lattice {
    origin: DVec2,
    pub step_m: DVec2,
    steps_per_m: DVec2,
    pub size: IVec2,
    pub nodes: Vec<LatticeNode>,
    /// No step from node to node can meet an obstacle.
    pub is_all_open: bool,
}

/// Its four numbers are read as one vector.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct LatticeNode {
    pub ground_m: f32,
    /// From node to node.
    pub slope: f32,
    /// For a metre of road.
    pub ledge_cost: f32,
    pub cost_factor: f32,
    pub passability: Passability,
    /// Elsewhere a span may pass, but nothing else is searched.
    pub is_promising: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Passability {
    Open,
    /// Open, but a step from here may meet an obstacle.
    NearObstacle,
    /// On a path that is known to get through, perhaps by a gap narrower than a step.
    OnKnownWay,
    Blocked,
    Outside,
}

/// Another road, as the heuristic sees it.
pub struct Barrier<'a> {
    pub line: &'a Centreline,
    pub half_band_m: f64,
    /// What crossing it adds to a way's length.
    pub crossing_m: f64,
}

impl Lattice {
    /// Covers the box from `min` to `max` with about `max_nodes`, no closer than `finest_step_m`.
    pub fn new(
        rules: &SearchRules,
        [min, max]: [DVec2; 2],
        max_nodes: usize,
        finest_step_m: f64,
        known_way: &[DVec2],
        is_promising: impl Fn(DVec2) -> bool + Sync,
    ) -> Self {
        let (terrain, extent_m) = (rules.terrain, max - min);
        let wanted_m = (extent_m.element_product() / max_nodes as f64)
            .sqrt()
            .max(finest_step_m)
            .max(extent_m.max_element() / 4096.0);
        let steps = (extent_m / wanted_m).ceil().max(DVec2::ONE);
        let step_m = extent_m / steps;
        let size = steps.as_ivec2() + 1 + 2 * BORDER;
        let outside = LatticeNode {
            ground_m: f32::NAN,
            slope: 0.0,
            ledge_cost: 0.0,
            cost_factor: 1.0,
            passability: Passability::Outside,
            is_promising: false,
        };
        let mut lattice = Self {
            origin: min - f64::from(BORDER) * step_m,
            step_m,
            steps_per_m: step_m.recip(),
            size,
            nodes: Vec::new(),
            is_all_open: !terrain.is_obstacle_near(min - step_m, max + step_m),
        };
        let heights = terrain.heights();
        let sample = |index: usize| {
            let node = lattice.node(index);
            if node.min_element() < BORDER || (size - node).min_element() <= BORDER {
                return outside;
            }
            let point = lattice.position(index);
            if rules.offset_band.is_some_and(|band| band.inset_m(point) < -0.71 * step_m.max_element()) {
                return outside;
            }
            let passability = match terrain.is_obstacle_near(point - step_m, point + step_m) {
                false => Passability::Open,
                true if terrain.is_clear(point, point, 0.0) => Passability::NearObstacle,
                true => Passability::Blocked,
            };
            let is_promising = is_promising(point);
            LatticeNode {
                is_promising,
                ground_m: heights.height_at(point) as f32,
                slope: 0.0,
                ledge_cost: if is_promising { rules.ledge_cost(rules.slope_at(point)) } else { 0.0 },
                cost_factor: terrain.cost_factor_at(point) as f32,
                passability,
            }
        };
        lattice.nodes = (0..size.element_product() as usize).into_par_iter().with_min_len(2048).map(sample).collect();
        lattice.measure_slopes();
        lattice.mark_known_way(terrain, known_way);
        lattice
    }

    fn measure_slopes(&mut self) {
        let (width, step_m) = (self.size.x as usize, self.step_m.as_vec2());
        for index in width..self.nodes.len() - width {
            let here_m = self.nodes[index].ground_m;
            // `max` skips a neighbour that has no height.
            let rise_m = |offset: usize| {
                (self.nodes[index + offset].ground_m - here_m)
                    .abs()
                    .max((self.nodes[index - offset].ground_m - here_m).abs())
                    .max(0.0)
            };
            self.nodes[index].slope = (glam::Vec2::new(rise_m(1), rise_m(width)) / step_m).length();
        }
    }

    /// Raises the cost factor on a band along each road. Where bands overlap, as at a junction, the dearest counts.
    pub fn add_barriers<'a>(&mut self, barriers: impl Iterator<Item = Barrier<'a>>) {
        let mut factors: FxHashMap<usize, f32> = FxHashMap::default();
        for Barrier { line, half_band_m, crossing_m } in barriers {
            // No step may leap it.
            let half_band_m = half_band_m.max(1.2 * self.step_m.max_element());
            let factor = 1.0 + (crossing_m / (2.0 * half_band_m)) as f32;
            for at in
                line.spline.stations(half_band_m / 2.0).map(|distance_m| line.spline.point_at(distance_m).truncate())
            {
                let min = self.steps_to(at - half_band_m).ceil().as_ivec2().max(IVec2::ZERO);
                let max = self.steps_to(at + half_band_m).floor().as_ivec2().min(self.size - 1);
                let nodes = (min.y..=max.y).flat_map(|y| (min.x..=max.x).map(move |x| IVec2::new(x, y)));
                for index in
                    nodes.map(|node| self.index(node)).filter(|&index| self.position(index).distance(at) <= half_band_m)
                {
                    factors.entry(index).and_modify(|own| *own = own.max(factor)).or_insert(factor);
                }
            }
        }
        factors.into_iter().for_each(|(index, factor)| self.nodes[index].cost_factor *= factor);
    }

    fn mark_known_way(&mut self, terrain: &Terrain, way: &[DVec2]) {
        for pair in way.windows(2) {
            let parts = (2.0 * pair[0].distance(pair[1]) / self.step_m.min_element()).ceil().max(1.0);
            for point in (0..=parts as u32).map(|part| pair[0].lerp(pair[1], f64::from(part) / parts)) {
                let index = self
                    .index(self.steps_to(point).round().as_ivec2().clamp(IVec2::splat(BORDER), self.size - 1 - BORDER));
                let node = &mut self.nodes[index];
                if node.passability == Passability::Blocked {
                    node.ground_m = terrain.heights().height_at(point) as f32;
                }
                if node.passability != Passability::Open {
                    node.passability = Passability::OnKnownWay;
                }
            }
        }
    }

    #[inline]
    pub fn node(&self, index: usize) -> IVec2 {
        IVec2::new(index as i32 % self.size.x, index as i32 / self.size.x)
    }

    #[inline]
    pub fn index(&self, node: IVec2) -> usize {
        (node.y * self.size.x + node.x) as usize
    }

    #[inline]
    pub fn position(&self, index: usize) -> DVec2 {
        self.origin + self.node(index).as_dvec2() * self.step_m
    }

    #[inline]
    fn steps_to(&self, point: DVec2) -> DVec2 {
        (point - self.origin) * self.steps_per_m
    }

    /// The four nodes around a point with their bilinear weights, or `None` off the lattice.
    #[inline]
    pub fn corners(&self, point: DVec2) -> Option<[(usize, f32); 4]> {
        let steps = self.steps_to(point);
        let node = steps.as_ivec2();
        if node.min_element() < 1 || (self.size - node).min_element() < 2 {
            return None;
        }
        let (index, width) = (self.index(node), self.size.x as usize);
        let far = (steps - node.as_dvec2()).as_vec2();
        let near = 1.0 - far;
        Some([
            (index, near.x * near.y),
            (index + 1, far.x * near.y),
            (index + width, near.x * far.y),
            (index + width + 1, far.x * far.y),
        ])
    }
}

//! The 48 edges of a coarse node. An edge has eight mirror images, which are measured together, one in each lane.

use fearless_simd::f32x8;
use fearless_simd::prelude::*;
use glam::{DVec2, IVec2};

/// The most steps an edge spans along either axis.
pub const REACH: i32 = 4;
/// Steps along and across. The first two have only four distinct images each.
pub const EDGES: [[usize; 2]; 7] = [[1, 0], [1, 1], [2, 1], [3, 1], [3, 2], [4, 1], [4, 3]];
/// The nodes of an eighth of the square within reach.
const OCTANT: usize = 15;

/// A value for each image of each edge.
pub type PerEdge<T> = [[T; 8]; EDGES.len()];

pub struct Stencil {
    /// From the first node of the square within reach, to each image of each node of the octant.
    indices: [[u32; 8]; OCTANT],
    /// From that first node to the middle one.
    middle: usize,
    part_lengths_sq_m: PerEdge<f32>,
}

const fn place(along: usize, across: usize) -> usize {
    along * (along + 1) / 2 + across
}

pub fn image([along, across]: [usize; 2], lane: usize) -> IVec2 {
    let step = IVec2::new(along as i32, across as i32);
    // Quarter turns come first, so that the first four images are always distinct.
    let mirrored = if lane < 4 { step } else { step * IVec2::new(1, -1) };
    [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y][lane % 4].rotate(mirrored)
}

impl Stencil {
    /// For a grid with rows `width` long.
    pub fn new(step_m: DVec2, width: i32) -> Self {
        let index = |offset: IVec2| ((offset.y + REACH) * width + offset.x + REACH) as u32;
        let mut indices = [[0; 8]; OCTANT];
        for (along, across) in (0..=REACH as usize).flat_map(|along| (0..=along).map(move |across| (along, across))) {
            indices[place(along, across)] = std::array::from_fn(|lane| index(image([along, across], lane)));
        }
        let part_sq_m =
            |edge: [usize; 2], lane| (image(edge, lane).as_dvec2() * step_m / edge[0] as f64).length_squared() as f32;
        let part_lengths_sq_m = EDGES.map(|edge| std::array::from_fn(|lane| part_sq_m(edge, lane)));
        Self { indices, middle: index(IVec2::ZERO) as usize, part_lengths_sq_m }
    }

    #[inline(always)]
    pub fn target(&self, node: usize, edge: usize, lane: usize) -> usize {
        node - self.middle + self.indices[place(EDGES[edge][0], EDGES[edge][1])][lane] as usize
    }

    /// A field at the far end of each image of an edge.
    #[inline(always)]
    pub fn at_targets<S: Simd>(&self, simd: S, field: &[f32], node: usize, edge: usize) -> f32x8<S> {
        self.gather(simd, field, node, place(EDGES[edge][0], EDGES[edge][1]))
    }

    #[inline(always)]
    fn gather<S: Simd>(&self, simd: S, field: &[f32], node: usize, place: usize) -> f32x8<S> {
        let (square, mut values) = (&field[node - self.middle..], [0.0; 8]);
        for (value, &index) in values.iter_mut().zip(&self.indices[place]) {
            *value = square[index as usize];
        }
        f32x8::load_array(simd, values)
    }

    #[inline(always)]
    fn octant<S: Simd>(&self, simd: S, field: &[f32], node: usize) -> [f32x8<S>; OCTANT] {
        let mut octant = [f32x8::splat(simd, field[node]); OCTANT];
        // No edge comes near the others.
        for place in [1, 2, 3, 4, 5, 6, 7, 8, 9, 11, 13] {
            octant[place] = self.gather(simd, field, node, place);
        }
        octant
    }

    /// Adds up the ground that each edge crosses, and multiplies by its mean cost factor unless `cost_map` is empty. NaN if it
    /// passes a node that is not in the graph.
    #[inline(always)]
    pub fn costs<S: Simd>(
        &self,
        simd: S,
        heights_m: &[f32],
        cost_map: &[f32],
        node: usize,
        climb_weight: f32,
    ) -> [f32x8<S>; EDGES.len()] {
        let heights_m = self.octant(simd, heights_m, node);
        let mut costs = [
            self.cost::<S, 0>(&heights_m, climb_weight),
            self.cost::<S, 1>(&heights_m, climb_weight),
            self.cost::<S, 2>(&heights_m, climb_weight),
            self.cost::<S, 3>(&heights_m, climb_weight),
            self.cost::<S, 4>(&heights_m, climb_weight),
            self.cost::<S, 5>(&heights_m, climb_weight),
            self.cost::<S, 6>(&heights_m, climb_weight),
        ];
        if !cost_map.is_empty() {
            let cost_map = self.octant(simd, cost_map, node);
            for (cost, edge) in costs.iter_mut().zip(EDGES) {
                // Half of each end makes it the same in both directions.
                let mut sum = (cost_map[0] + crossing(&cost_map, edge, edge[0])) / 2.0;
                for part in 1..edge[0] {
                    sum += crossing(&cost_map, edge, part);
                }
                *cost *= sum / edge[0] as f32;
            }
        }
        costs
    }

    /// With the edge a constant, its loop unrolls into plain arithmetic.
    #[inline(always)]
    fn cost<S: Simd, const EDGE: usize>(&self, heights_m: &[f32x8<S>; OCTANT], climb_weight: f32) -> f32x8<S> {
        let (simd, mut last_m) = (heights_m[0].simd, heights_m[0]);
        let (mut cost, part_sq_m) = (f32x8::splat(simd, 0.0), f32x8::load_array(simd, self.part_lengths_sq_m[EDGE]));
        for part in 1..EDGES[EDGE][0] + 1 {
            let height_m = crossing(heights_m, EDGES[EDGE], part);
            cost += (part_sq_m + (height_m - last_m) * (height_m - last_m) * climb_weight).sqrt();
            last_m = height_m;
        }
        cost
    }
}

/// A field where an edge crosses the grid line that is `part` steps along.
#[inline(always)]
fn crossing<S: Simd>(octant: &[f32x8<S>; OCTANT], [along, across]: [usize; 2], part: usize) -> f32x8<S> {
    let (near, rest) = (place(part, part * across / along), part * across % along);
    if rest == 0 {
        octant[near]
    } else {
        octant[near] + (octant[near + 1] - octant[near]) * (rest as f32 / along as f32)
    }
}

#[cfg(test)]
mod tests {
    use fearless_simd::{Level, dispatch};

    use super::*;

    #[test]
    fn on_a_plane_each_edge_costs_its_straight_length_whatever_the_instructions() {
        let (step_m, slope) = (DVec2::new(2.0, 3.0), DVec2::new(0.25, -0.5));
        let heights_m: Vec<f32> =
            (0..81).map(|index| (IVec2::new(index % 9, index / 9).as_dvec2() * step_m).dot(slope) as f32).collect();
        let stencil = Stencil::new(step_m, 9);
        let [widest, baseline] = [Level::new(), Level::baseline()].map(|level| dispatch!(level, simd => stencil.costs(simd, &heights_m, &[2.0; 81], 40, 11.0).map(|lanes| lanes.to_array())));
        assert_eq!(widest, baseline);
        for (edge, lane) in (0..EDGES.len()).flat_map(|edge| (0..8).map(move |lane| (edge, lane))) {
            let plan_m = image(EDGES[edge], lane).as_dvec2() * step_m;
            let exact = 2.0 * (plan_m.length_squared() + 11.0 * plan_m.dot(slope).powi(2)).sqrt();
            assert!((f64::from(widest[edge][lane]) / exact - 1.0).abs() < 1e-5);
        }
    }
}

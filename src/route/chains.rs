//! The cheapest chain through rows of sideways offsets, by dynamic programming with a lane for each offset.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x8, u32x8};
use glam::{DVec2, Vec2};

use super::relaxer::Relaxer;

/// In steps to the left. The vertex itself is first, so that it wins ties. The last lane only fills the vector.
const OFFSETS: [f32; LANES] = [0.0, -1.0, 1.0, -2.0, 2.0, -3.0, 3.0, 0.0];
const LANES: usize = 8;
const CHOICES: usize = 7;
/// The heights of this many rows are fetched together, so that their cache misses overlap.
const RUN: usize = 16;

#[derive(Clone, Copy)]
pub struct MovableVertex {
    pub vertex: DVec2,
    /// One step of offset.
    pub sideways: Vec2,
}

pub struct OffsetChain {
    handles: Vec<MovableVertex>,
    /// For each place in each row after the first, the place that its chain comes through in the row before.
    parents: Vec<[u32; LANES]>,

    /// Each chain's cost over the least, which keeps f32 precise however long the path is.
    excess: [f32; LANES],
}

/// The places that one vertex may move to.
#[derive(Clone, Copy)]
struct OffsetRow<S: Simd> {
    vertex: DVec2,
    datum_m: f32,
    /// From the vertex and its datum, with heights stretched by the metric.
    x: f32x8<S>,
    y: f32x8<S>,
    z: f32x8<S>,
    half_cost_factors: f32x8<S>,
}

impl MovableVertex {
    fn point(&self, choice: usize) -> DVec2 {
        self.vertex + (self.sideways * OFFSETS[choice]).as_dvec2()
    }
}

impl OffsetChain {
    /// The first and last handles must be fixed.
    pub fn cheapest(relaxer: &Relaxer, handles: Vec<MovableVertex>, offset_step_m: f64) -> Self {
        let mut chain = Self { parents: Vec::with_capacity(handles.len()), handles, excess: [0.0; LANES] };
        dispatch!(Level::new(), simd => chain.grow(simd, relaxer, 3.0 * offset_step_m));
        chain
    }

    pub fn backwards(&self) -> impl Iterator<Item = DVec2> {
        let mut choice = 0;
        self.handles.iter().enumerate().rev().map(move |(index, handle)| {
            let point = handle.point(choice);
            choice = index.checked_sub(1).map_or(0, |step| self.parents[step][choice] as usize);
            point
        })
    }

    #[inline(always)]
    fn grow<S: Simd>(&mut self, simd: S, relaxer: &Relaxer, reach_m: f64) {
        let stretch = relaxer.lambda.climb_weight().sqrt() as f32;
        let is_rough =
            |handles: &[MovableVertex]| relaxer.is_rough_within(handles.iter().map(|handle| handle.vertex), reach_m);
        let mut rows = [OffsetRow::new(simd, relaxer, self.handles[0], stretch); RUN + 1];
        for first in (0..self.handles.len() - 1).step_by(RUN) {
            let run = &self.handles[first..self.handles.len().min(first + RUN + 1)];
            rows[0] = rows[RUN];
            for (row, &handle) in rows.iter_mut().zip(run).skip(1) {
                *row = OffsetRow::new(simd, relaxer, handle, stretch);
            }
            let is_run_rough = is_rough(run);
            for (rows, ends) in rows.windows(2).zip(run.windows(2)) {
                let mut totals = [f32x8::splat(simd, 0.0); CHOICES];
                for (parent, total) in totals.iter_mut().enumerate() {
                    *total = rows[0].chords(parent, &rows[1], stretch) + self.excess[parent];
                }
                let step = if is_run_rough && is_rough(ends) {
                    OffsetStep::measured(relaxer, ends, &self.excess, totals.map(|total| total.to_array()))
                } else {
                    OffsetStep::cheapest(simd, &totals)
                };
                self.excess = step.costs;
                self.parents.push(step.parents);
            }
            let least = self.excess.into_iter().fold(f32::MAX, f32::min);
            self.excess = self.excess.map(|cost| cost - least);
        }
    }
}

impl<S: Simd> OffsetRow<S> {
    #[inline(always)]
    fn new(simd: S, Relaxer { terrain, .. }: &Relaxer, handle: MovableVertex, stretch: f32) -> Self {
        let (MovableVertex { vertex, sideways }, heights) = (handle, terrain.heights());
        let (cell, offsets) = (terrain.cell_at(vertex), f32x8::load_array(simd, OFFSETS));
        let datum_m = heights.sample(cell.x as usize, cell.y as usize);
        let (x, y) = (offsets * sideways.x, offsets * sideways.y);
        let mut z = heights.heights_around(vertex, [x, y], datum_m) * stretch;
        // Moved points stay half a cell inside the map, which is as far as the spline may stray by default.
        let (min, max) = (heights.cell_m() / 2.0, heights.extent_m() - heights.cell_m() / 2.0);
        let reach = (3.0 * sideways.abs()).as_dvec2();
        if (vertex - reach).cmplt(min).any() || (vertex + reach).cmpgt(max).any() {
            let is_outside = |point: DVec2| point.clamp(min.min(vertex), max.max(vertex)) != point;
            z += f32x8::from_fn(simd, |choice| if is_outside(handle.point(choice)) { f32::NAN } else { 0.0 });
        }
        let half_cost_factors = match terrain.cost_map() {
            Some(cost_map) => f32x8::from_fn(simd, |choice| cost_map.at(handle.point(choice)) as f32 / 2.0),
            None => f32x8::splat(simd, 0.5),
        };
        Self { vertex, datum_m, x, y, z, half_cost_factors }
    }

    /// The cost of the straight line in 3D from one of its places to each in `next`; NaN where there is none.
    #[inline(always)]
    fn chords(&self, from: usize, next: &Self, stretch: f32) -> f32x8<S> {
        let step = (next.vertex - self.vertex).as_vec2();
        let x = (next.x + step.x) - self.x[from];
        let y = (next.y + step.y) - self.y[from];
        let z = (next.z + (next.datum_m - self.datum_m) * stretch) - self.z[from];
        (x * x + y * y + z * z).sqrt() * (next.half_cost_factors + self.half_cost_factors[from])
    }
}

/// For each place in a row, the cost of the cheapest chain to it and the place it comes through in the row before.
struct OffsetStep {
    costs: [f32; LANES],
    parents: [u32; LANES],
}

impl OffsetStep {
    #[inline(always)]
    fn cheapest<S: Simd>(simd: S, totals: &[f32x8<S>; CHOICES]) -> Self {
        let (mut costs, mut parents) = (f32x8::splat(simd, f32::INFINITY), u32x8::splat(simd, 0));
        for (parent, &total) in (0..).zip(totals) {
            let is_cheaper = total.simd_lt(costs);
            costs = is_cheaper.select(total, costs);
            parents = is_cheaper.select(u32x8::splat(simd, parent), parents);
        }
        Self { costs: costs.to_array(), parents: parents.to_array() }
    }

    /// Measures every cell crossed. Chords are lower bounds, so few edges need measuring.
    fn measured(
        Relaxer { terrain, lambda }: &Relaxer,
        ends: &[MovableVertex],
        excess: &[f32; LANES],
        bounds: [[f32; LANES]; CHOICES],
    ) -> Self {
        let mut step = Self { costs: [f32::INFINITY; LANES], parents: [0; LANES] };
        for (choice, best) in step.costs[..CHOICES].iter_mut().enumerate() {
            let mut parents: [usize; CHOICES] = std::array::from_fn(|parent| parent);
            parents.sort_by(|&a, &b| bounds[a][choice].total_cmp(&bounds[b][choice]));
            for parent in parents {
                if bounds[parent][choice] < *best {
                    let (from, to) = (ends[0].point(parent), ends[1].point(choice));
                    // The path as it stands is open, though rounding may say otherwise where it grazes an obstacle.
                    let cost = if (parent, choice) == (0, 0) {
                        lambda.zoned_cost(terrain, &[from, to])
                    } else {
                        lambda.open_line_cost(terrain, from, to)
                    };
                    if excess[parent] + (cost as f32) < *best {
                        (*best, step.parents[choice]) = (excess[parent] + cost as f32, parent as u32);
                    }
                }
            }
        }
        step
    }
}

//! Takes a path off the grid: each vertex gets a row of sideways offsets, and dynamic programming picks the
//! cheapest chain through the rows.

use glam::DVec2;
use wide::f32x8;

use super::Lambda;
use crate::curve::polyline::Polyline;
use crate::terrain::Terrain;

/// In steps to the left. The vertex itself is first, so that it wins ties. The last lane only fills the vector.
const OFFSETS: [f32; LANES] = [0.0, -1.0, 1.0, -2.0, 2.0, -3.0, 3.0, 0.0];
const LANES: usize = 8;
const CHOICES: usize = 7;

/// A plan path with its cost as seen from its own vertices.
#[derive(Clone, Debug)]
pub struct Relaxed {
    pub path: Vec<DVec2>,
    pub cost: f64,
}

#[derive(Clone, Copy)]
pub struct Relaxer<'a> {
    pub terrain: &'a Terrain,
    pub lambda: Lambda,
}

/// The places that one vertex may move to.
#[derive(Clone, Copy)]
struct Row {
    vertex: DVec2,
    /// One step of offset.
    sideways: DVec2,
    datum_m: f32,
    /// From the vertex and its datum, with heights stretched by the metric.
    x: f32x8,
    y: f32x8,
    z: f32x8,
    half_tolls: f32x8,
}

/// For each place in a row, the cost of the cheapest chain to it and the place it comes through in the row before.
struct Chains {
    costs: [f32; LANES],
    parents: [u8; LANES],
}

impl Row {
    fn point(&self, choice: usize) -> DVec2 {
        self.vertex + self.sideways * f64::from(OFFSETS[choice])
    }
}

impl Relaxer<'_> {
    /// The cost of a short line from its ends alone, unless it is near ground that would hide something.
    pub fn chord_cost(&self, from: DVec2, to: DVec2) -> f64 {
        let heights = self.terrain.heights();
        if self.terrain.is_rough_near(from.min(to), from.max(to)) {
            self.lambda.open_line_cost(self.terrain, from, to)
        } else {
            self.lambda.step_cost(to - from, heights.height_at(to) - heights.height_at(from))
                * self.terrain.toll_along(from, to)
        }
    }

    /// Spaces vertices evenly, but keeps the old ones wherever a new chord would cut into an obstacle or a cliff.
    pub fn resample(&self, path: &[DVec2], spacing_m: f64) -> Vec<DVec2> {
        let line = Polyline::new(path);
        let steps = (line.length_m() / spacing_m).ceil().max(2.0) as usize;
        let mut walk = line.walk_from(0.0);
        let mut resampled = Vec::with_capacity(steps + 1);
        let mut from = path[0];
        resampled.push(from);
        for step in 1..=steps {
            let first_skipped = walk.next_vertex();
            let to = walk.advance_to(line.length_m() * (step as f64 / steps as f64));
            let skipped = &path[first_skipped..walk.next_vertex()];
            if !skipped.is_empty() && self.terrain.is_rough_near(from.min(to), from.max(to)) {
                let old_cost = self.lambda.tolled_cost(self.terrain, &[&[from], skipped, &[to]].concat());
                if self.lambda.open_line_cost(self.terrain, from, to) > 1.2 * old_cost {
                    resampled.extend(skipped);
                }
            }
            resampled.push(to);
            from = to;
        }
        resampled.dedup();
        resampled
    }

    /// Moves every vertex but the ends by up to three times `offset_step_m`, and returns the new cost.
    pub fn relax(&self, path: &mut [DVec2], offset_step_m: f64) -> f64 {
        let last = path.len() - 1;
        let sideways: Vec<DVec2> = (0..=last)
            .map(|index| match index {
                0 => DVec2::ZERO,
                _ if index == last => DVec2::ZERO,
                _ => {
                    (path[(index + 2).min(last)] - path[index.saturating_sub(2)]).normalize_or_zero().perp()
                        * offset_step_m
                }
            })
            .collect();

        let mut parents = vec![[0_u8; LANES]; path.len()];
        // Each chain's cost over the cheapest one, which keeps f32 precise however long the path is.
        let mut excess = [0.0_f32; LANES];
        let mut cost = 0.0;
        let stretch = self.lambda.climb_weight().sqrt() as f32;
        let mut previous = self.row(path[0], sideways[0], stretch);
        // Asking about a run of vertices at once is cheaper, and nearly always enough.
        const RUN: usize = 16;
        let mut is_run_rough = false;
        for index in 1..=last {
            if index % RUN == 1 {
                is_run_rough = self.is_rough_within(&path[index - 1..(index + RUN).min(last + 1)], 3.0 * offset_step_m);
            }
            let row = self.row(path[index], sideways[index], stretch);
            let chains = if is_run_rough && self.is_rough_within(&path[index - 1..=index], 3.0 * offset_step_m) {
                self.extend_exactly(&previous, &excess, &row, stretch)
            } else {
                extend_by_chords(&previous, &excess, &row, stretch)
            };
            let least = f32x8::from_array(chains.costs).reduce_min();
            excess = (f32x8::from_array(chains.costs) - least).to_array();
            parents[index] = chains.parents;
            cost += f64::from(least);
            previous = row;
        }

        let mut choice = 0;
        for index in (1..=last).rev() {
            path[index] += sideways[index] * f64::from(OFFSETS[choice]);
            choice = usize::from(parents[index][choice]);
        }
        cost
    }

    fn is_rough_within(&self, points: &[DVec2], reach_m: f64) -> bool {
        let (min, max) =
            points.iter().fold((points[0], points[0]), |(min, max), &point| (min.min(point), max.max(point)));
        self.terrain.is_rough_near(min - reach_m, max + reach_m)
    }

    #[inline(always)]
    fn row(&self, vertex: DVec2, sideways: DVec2, stretch: f32) -> Row {
        let heights = self.terrain.heights();
        let cell = self.terrain.cell_at(vertex);
        let datum_m = heights.sample(cell.x as usize, cell.y as usize);
        let (x, y) = (f32x8::from_array(OFFSETS) * sideways.x as f32, f32x8::from_array(OFFSETS) * sideways.y as f32);
        let mut z = heights.heights_around(vertex, [x, y], datum_m) * stretch;
        // Moved points stay half a cell inside the map, which is as far as the spline may stray by default.
        let (min, max) = (heights.cell_m() / 2.0, heights.extent_m() - heights.cell_m() / 2.0);
        let reach = 3.0 * sideways.abs();
        if (vertex - reach).cmplt(min).any() || (vertex + reach).cmpgt(max).any() {
            let (min, max) = (min.min(vertex), max.max(vertex));
            for (z, offset) in z.as_mut_array().iter_mut().zip(OFFSETS) {
                let point = vertex + sideways * f64::from(offset);
                if point.clamp(min, max) != point {
                    *z = f32::NAN;
                }
            }
        }
        let half_tolls = self.terrain.tolls().map_or(f32x8::HALF, |tolls| {
            f32x8::from_array(OFFSETS.map(|offset| tolls.at(vertex + sideways * f64::from(offset)) as f32 / 2.0))
        });
        Row { vertex, sideways, datum_m, x, y, z, half_tolls }
    }

    /// Measures every cell crossed. Chords are lower bounds, so few edges need measuring.
    fn extend_exactly(&self, previous: &Row, excess: &[f32; LANES], row: &Row, stretch: f32) -> Chains {
        let bounds: [[f32; LANES]; CHOICES] =
            std::array::from_fn(|parent| (chords_from(previous, parent, row, stretch) + excess[parent]).to_array());
        let mut chains = Chains { costs: [f32::INFINITY; LANES], parents: [0; LANES] };
        for (choice, best) in chains.costs[..CHOICES].iter_mut().enumerate() {
            let mut parents: [usize; CHOICES] = std::array::from_fn(|parent| parent);
            parents.sort_by(|&a, &b| bounds[a][choice].total_cmp(&bounds[b][choice]));
            for parent in parents {
                if bounds[parent][choice] < *best {
                    let (from, to) = (previous.point(parent), row.point(choice));
                    // The path as it stands is open, though rounding may say otherwise where it grazes an obstacle.
                    let cost = if (parent, choice) == (0, 0) {
                        self.lambda.tolled_cost(self.terrain, &[from, to])
                    } else {
                        self.lambda.open_line_cost(self.terrain, from, to)
                    };
                    if excess[parent] + (cost as f32) < *best {
                        (*best, chains.parents[choice]) = (excess[parent] + cost as f32, parent as u8);
                    }
                }
            }
        }
        chains
    }

    /// Replaces runs of vertices with straight lines wherever that costs no more, measuring every cell.
    /// Offsets come in steps, so relaxing alone leaves a faint wobble on even ground.
    pub fn straighten(&self, path: &[DVec2]) -> Relaxed {
        let mut costs = vec![0.0];
        for pair in path.windows(2) {
            costs.push(costs[costs.len() - 1] + self.lambda.tolled_cost(self.terrain, pair));
        }
        let last = path.len() - 1;
        let mut straight = Relaxed { path: vec![path[0]], cost: 0.0 };
        let mut from = 0;
        while from < last {
            let (mut to, mut cost) = (from + 1, costs[from + 1] - costs[from]);
            // Gallop to the first line that fails, then close in on it.
            let (mut leap, mut is_galloping) = (1, true);
            while leap > 0 && to < last {
                let further = (to + leap).min(last);
                let line_cost = self.lambda.open_line_cost(self.terrain, path[from], path[further]);
                if line_cost <= (costs[further] - costs[from]) * (1.0 + 1e-7) {
                    (to, cost) = (further, line_cost);
                } else {
                    is_galloping = false;
                }
                leap = if is_galloping { leap * 2 } else { leap / 2 };
            }
            straight.path.push(path[to]);
            straight.cost += cost;
            from = to;
        }
        straight
    }
}

/// The cost of the straight line in 3D from one place in `previous` to each in `row`; NaN where there is none.
#[inline(always)]
fn chords_from(previous: &Row, parent: usize, row: &Row, stretch: f32) -> f32x8 {
    let step = (row.vertex - previous.vertex).as_vec2();
    let x = row.x + (step.x - previous.x.as_array()[parent]);
    let y = row.y + (step.y - previous.y.as_array()[parent]);
    let z = row.z + ((row.datum_m - previous.datum_m) * stretch - previous.z.as_array()[parent]);
    (x * x + y * y + z * z).sqrt() * (row.half_tolls + previous.half_tolls.as_array()[parent])
}

#[inline(always)]
fn extend_by_chords(previous: &Row, excess: &[f32; LANES], row: &Row, stretch: f32) -> Chains {
    let (mut costs, mut parents) = (f32x8::splat(f32::INFINITY), f32x8::ZERO);
    for (parent, &so_far) in excess[..CHOICES].iter().enumerate() {
        let total = chords_from(previous, parent, row, stretch) + so_far;
        let is_cheaper = total.simd_lt(costs);
        costs = is_cheaper.select(total, costs);
        parents = is_cheaper.select(f32x8::splat(parent as f32), parents);
    }
    let mut chains = Chains { costs: costs.to_array(), parents: [0; LANES] };
    for (slot, parent) in chains.parents.iter_mut().zip(parents.fast_trunc_int().to_array()) {
        *slot = parent as u8;
    }
    chains
}

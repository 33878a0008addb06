//! Takes a path off the grid: each vertex gets a row of sideways offsets, and dynamic programming picks the
//! cheapest chain through the rows.

use glam::DVec2;

use super::Lambda;
use crate::curve::polyline::Polyline;
use crate::terrain::Terrain;

/// In steps to the left. The vertex itself is first, so that it wins ties. The last lane only fills the vector.
const OFFSETS: [f64; LANES] = [0.0, -1.0, 1.0, -2.0, 2.0, -3.0, 3.0, 0.0];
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
    points: [DVec2; CHOICES],
    heights_m: [f64; CHOICES],
}

impl Relaxer<'_> {
    /// The cost of a short line from its ends alone, unless it is near ground that would hide something.
    pub fn chord_cost(&self, from: DVec2, to: DVec2) -> f64 {
        let heights = self.terrain.heights();
        if self.terrain.is_rough_near(from.min(to), from.max(to)) {
            self.lambda.open_line_cost(self.terrain, from, to)
        } else {
            self.lambda.step_cost(to - from, heights.height_at(to) - heights.height_at(from))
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
                let old_cost = self.lambda.path_cost(self.terrain.heights(), &[&[from], skipped, &[to]].concat());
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
                _ => (path[(index + 2).min(last)] - path[index.saturating_sub(2)]).normalize_or_zero().perp() * offset_step_m,
            })
            .collect();

        let mut parents = vec![[0_u8; LANES]; path.len()];
        // Each chain's cost over the cheapest one, which keeps f32 precise however long the path is.
        let mut excess = [0.0_f32; LANES];
        let mut cost = 0.0;
        let mut previous = self.row(path[0], sideways[0]);
        for index in 1..=last {
            let row = self.row(path[index], sideways[index]);
            let reach = sideways[index - 1].abs().max(sideways[index].abs()) * 3.0;
            let (min, max) = (path[index - 1].min(path[index]) - reach, path[index - 1].max(path[index]) + reach);
            (excess, parents[index]) = if self.terrain.is_rough_near(min, max) {
                self.extend_exactly(&previous, &excess, &row)
            } else {
                self.extend_by_chords(&previous, &excess, &row)
            };
            let least = excess[..CHOICES].iter().copied().fold(f32::INFINITY, f32::min);
            excess = excess.map(|total| total - least);
            cost += f64::from(least);
            previous = row;
        }

        let mut choice = 0;
        for index in (1..=last).rev() {
            path[index] = self.offset_point(path[index], sideways[index], choice);
            choice = usize::from(parents[index][choice]);
        }
        cost
    }

    /// Moved points stay half a cell inside the map, which is as far as the spline may stray by default.
    #[inline]
    fn offset_point(&self, vertex: DVec2, sideways: DVec2, choice: usize) -> DVec2 {
        if choice == 0 || sideways == DVec2::ZERO {
            return vertex;
        }
        let heights = self.terrain.heights();
        let inset_m = heights.cell_m() / 2.0;
        (vertex + sideways * OFFSETS[choice]).max(inset_m).min(heights.extent_m() - inset_m)
    }

    #[inline]
    fn row(&self, vertex: DVec2, sideways: DVec2) -> Row {
        let points = std::array::from_fn(|choice| self.offset_point(vertex, sideways, choice));
        Row { points, heights_m: points.map(|point| self.terrain.heights().height_at(point)) }
    }

    /// The cheapest chain to each point of `row`, and the point of `previous` that it comes through.
    #[inline]
    fn extend_by_chords(&self, previous: &Row, excess: &[f32; LANES], row: &Row) -> ([f32; LANES], [u8; LANES]) {
        // Relative to one vertex and stretched, so that f32 lanes are enough.
        let stretch = self.lambda.climb_weight().sqrt();
        let local = |row: &Row, choice: usize| {
            (row.points[choice] - previous.points[0]).extend((row.heights_m[choice] - previous.heights_m[0]) * stretch).as_vec3()
        };
        let [mut x, mut y, mut z] = [[0.0; LANES]; 3];
        for choice in 0..CHOICES {
            [x[choice], y[choice], z[choice]] = local(row, choice).into();
        }
        let (mut totals, mut parents) = ([f32::INFINITY; LANES], [0_u32; LANES]);
        for (parent, &so_far) in excess[..CHOICES].iter().enumerate() {
            let from = local(previous, parent);
            for lane in 0..LANES {
                let total = so_far + ((x[lane] - from.x).powi(2) + (y[lane] - from.y).powi(2) + (z[lane] - from.z).powi(2)).sqrt();
                let is_cheaper = total < totals[lane];
                totals[lane] = if is_cheaper { total } else { totals[lane] };
                parents[lane] = if is_cheaper { parent as u32 } else { parents[lane] };
            }
        }
        (totals, parents.map(|parent| parent as u8))
    }

    /// The same, measuring every cell crossed. Chords are lower bounds, so few edges need measuring.
    fn extend_exactly(&self, previous: &Row, excess: &[f32; LANES], row: &Row) -> ([f32; LANES], [u8; LANES]) {
        let (mut totals, mut parents) = ([f32::INFINITY; LANES], [0; LANES]);
        for (choice, &to) in row.points.iter().enumerate() {
            let mut bounds: [(f32, usize); CHOICES] = std::array::from_fn(|parent| {
                let rise_m = row.heights_m[choice] - previous.heights_m[parent];
                ((excess[parent] + self.lambda.step_cost(to - previous.points[parent], rise_m) as f32).min(f32::INFINITY), parent)
            });
            bounds.sort_by(|a, b| a.0.total_cmp(&b.0));
            for (bound, parent) in bounds {
                if bound >= totals[choice] {
                    break;
                }
                let from = previous.points[parent];
                // The path as it stands is open, though rounding may say otherwise where it grazes an obstacle.
                let cost = if (parent, choice) == (0, 0) {
                    self.lambda.line_cost(self.terrain.heights(), from, to)
                } else {
                    self.lambda.open_line_cost(self.terrain, from, to)
                };
                let total = excess[parent] + cost as f32;
                if total < totals[choice] {
                    (totals[choice], parents[choice]) = (total, parent as u8);
                }
            }
        }
        (totals, parents)
    }

    /// Replaces runs of vertices with straight lines wherever that costs no more, measuring every cell.
    /// Offsets come in steps, so relaxing alone leaves a faint wobble on even ground.
    pub fn straighten(&self, path: &[DVec2]) -> Relaxed {
        let mut costs = vec![0.0];
        for pair in path.windows(2) {
            costs.push(costs[costs.len() - 1] + self.lambda.line_cost(self.terrain.heights(), pair[0], pair[1]));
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

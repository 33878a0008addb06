//! Following a straight line across the cells of a heightmap.

use glam::DVec2;

use super::Heightmap;

impl Heightmap {
    /// The points where a line enters each new cell, then its end. The ground is one parabola between two of them.
    pub fn crossings(&self, from: DVec2, to: DVec2) -> impl Iterator<Item = DVec2> {
        let (start, end) = (self.cells_from_map(from), self.cells_from_map(to));
        let t_per_cell = (end - start).abs().recip();
        let first_t = |axis: usize| {
            let within = start[axis] - start[axis].floor();
            let to_edge = if end[axis] > start[axis] { 1.0 - within } else { within };
            if end[axis] == start[axis] { f64::INFINITY } else { to_edge * t_per_cell[axis] }
        };
        let mut next_t = DVec2::new(first_t(0), first_t(1));
        let edges = std::iter::from_fn(move || {
            let axis = usize::from(next_t.y < next_t.x);
            let t = next_t[axis];
            next_t[axis] += t_per_cell[axis];
            (t < 1.0).then(|| from.lerp(to, t))
        });
        edges.chain([to])
    }

    /// The steepest rise or fall per metre of travel along a line, leaving out voids.
    pub fn steepest_slope_along(&self, from: DVec2, to: DVec2) -> f64 {
        let shortest_m = 1e-6 * self.cell_m().min_element();
        let (mut steepest, mut entry) = (0.0_f64, from);
        for exit in self.crossings(from, to) {
            if entry.distance(exit) > shortest_m {
                // A parabola is steepest at an end. Staying just inside the cell picks the right side of a crease.
                for share in [1e-4, 1.0 - 1e-4] {
                    let slope = self.gradient_at(entry.lerp(exit, share)).dot((to - from).normalize());
                    steepest = steepest.max(slope.abs());
                }
            }
            entry = exit;
        }
        steepest
    }
}

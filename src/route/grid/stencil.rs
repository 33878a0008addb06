//! The 48 edges of a coarse node.

use glam::{DVec2, IVec2};

/// The most steps an edge spans along either axis.
pub const REACH: i32 = 4;

pub struct Move {
    pub offset: IVec2,
    pub index_offset: isize,
    pub length_sq_m: f32,
    /// Where the edge crosses the grid lines across its longer axis, its end included.
    crossings: Vec<Crossing>,
    part_length_sq_m: f32,
}

/// A point between two neighbouring nodes, given as index offsets from the edge's start.
struct Crossing {
    near: isize,
    far: isize,
    far_share: f32,
}

/// One move for each distinct direction within reach, on a grid with rows `width` long.
pub fn moves(step_m: DVec2, width: i32) -> Vec<Move> {
    let index_offset = |offset: IVec2| (offset.y * width + offset.x) as isize;
    let offsets = (-REACH..=REACH).flat_map(|y| (-REACH..=REACH).map(move |x| IVec2::new(x, y)));
    let is_shortest_in_its_direction = |offset: &IVec2| (2..=REACH).all(|factor| *offset % factor != IVec2::ZERO);
    let new_move = |offset: IVec2| {
        let parts = offset.abs().max_element();
        let crossing = |part: i32| {
            let (near, rest) =
                ((offset * part).div_euclid(IVec2::splat(parts)), (offset * part).rem_euclid(IVec2::splat(parts)));
            Crossing {
                near: index_offset(near),
                far: index_offset(near + rest.signum()),
                far_share: rest.max_element() as f32 / parts as f32,
            }
        };
        let length_sq_m = (offset.as_dvec2() * step_m).length_squared() as f32;
        Move {
            offset,
            index_offset: index_offset(offset),
            length_sq_m,
            crossings: (1..=parts).map(crossing).collect(),
            part_length_sq_m: length_sq_m / (parts * parts) as f32,
        }
    };
    offsets.filter(is_shortest_in_its_direction).map(new_move).collect()
}

impl Move {
    /// Adds up the ground that the edge crosses. NaN if it passes a node that is not in the graph.
    #[inline]
    pub fn cost(&self, heights_m: &[f32], start: usize, climb_weight: f32) -> f32 {
        let (mut cost, mut last_m) = (0.0, heights_m[start]);
        for crossing in &self.crossings {
            let height_m = crossing.blend(heights_m, start);
            cost += (self.part_length_sq_m + climb_weight * (height_m - last_m).powi(2)).sqrt();
            last_m = height_m;
        }
        cost
    }

    /// The mean of a field along the edge, which is the same in both directions.
    pub fn mean(&self, field: &[f32], start: usize) -> f32 {
        let sum: f32 = self.crossings.iter().map(|crossing| crossing.blend(field, start)).sum();
        (sum + (field[start] - field[start.wrapping_add_signed(self.index_offset)]) / 2.0) / self.crossings.len() as f32
    }
}

impl Crossing {
    #[inline]
    fn blend(&self, field: &[f32], start: usize) -> f32 {
        let near = field[start.wrapping_add_signed(self.near)];
        near + (field[start.wrapping_add_signed(self.far)] - near) * self.far_share
    }
}

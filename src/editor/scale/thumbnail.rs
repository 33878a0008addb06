//! A coarse copy of a heightmap, by which to judge a scale for it.

use eframe::egui::{Color32, Mesh, Rect, vec2};
use glam::{DVec2, DVec3, Vec3Swizzles};

use crate::terrain::{Heightmap, SUN};

const SIDE: usize = 80;

pub struct Thumbnail {
    /// South row first.
    heights_m: Vec<f64>,
    /// The median rise from one of the heightmap's own samples to the next.
    pub typical_rise_m: f64,
}

impl Thumbnail {
    pub fn new(heights: &Heightmap) -> Self {
        let points = || (0..SIDE * SIDE).map(|index| share_of(index) * heights.extent_m());
        // Across a few cells, so that terraces don't read as level ground.
        let rise_m = |at: DVec2| {
            let across = |way: DVec2| {
                heights.height_at(at + 2.0 * way * heights.cell_m())
                    - heights.height_at(at - 2.0 * way * heights.cell_m())
            };
            across(DVec2::X).hypot(across(DVec2::Y)) / 4.0
        };
        let mut rises_m: Vec<f64> = points().map(rise_m).filter(|rise_m| !rise_m.is_nan()).collect();
        rises_m.sort_by(f64::total_cmp);
        Self {
            heights_m: points().map(|point| heights.height_at(point)).collect(),
            typical_rise_m: rises_m.get(rises_m.len() / 2).copied().unwrap_or(0.0),
        }
    }

    /// Seen from the south-south-west, and drawn from the back to the front.
    pub fn mesh(&self, rect: Rect, extent_m: DVec2, stretch: f64) -> Mesh {
        let [lowest_m, highest_m] =
            [f64::min, f64::max].map(|extreme| self.heights_m.iter().copied().fold(f64::NAN, extreme));
        let point =
            |index: usize| (share_of(index) * extent_m).extend((self.heights_m[index] - lowest_m).max(0.0) * stretch);
        let flatten = |point: DVec3| {
            let turned = DVec2::from_angle(0.35).rotate(point.xy());
            vec2(turned.x as f32, -(0.45 * turned.y + 0.89 * point.z) as f32).to_pos2()
        };
        let mut mesh = Mesh::default();
        for index in 0..self.heights_m.len() {
            let corner = (index / SIDE).min(SIDE - 2) * SIDE + (index % SIDE).min(SIDE - 2);
            let normal =
                (point(corner + 1) - point(corner)).cross(point(corner + SIDE) - point(corner)).normalize_or(DVec3::Z);
            let share = ((self.heights_m[index] - lowest_m) / (highest_m - lowest_m)).max(0.0) as f32;
            let colour = Color32::from_rgb(140, 182, 116).lerp_to_gamma(Color32::from_rgb(246, 228, 200), share);
            let shade = 0.7 * (1.0 - normal.as_vec3().dot(SUN).max(0.0));
            mesh.colored_vertex(flatten(point(index)), colour.lerp_to_gamma(Color32::from_rgb(16, 24, 40), shade));
        }
        let side = SIDE as u32;
        for corner in (0..side * (side - 1)).rev().filter(|corner| corner % side < side - 1) {
            mesh.add_triangle(corner + 1, corner + side + 1, corner + side);
            mesh.add_triangle(corner, corner + 1, corner + side);
        }
        let bounds = mesh.calc_bounds();
        let scale = (rect.size() / bounds.size()).min_elem();
        mesh.vertices.iter_mut().for_each(|vertex| vertex.pos = rect.center() + (vertex.pos - bounds.center()) * scale);
        mesh
    }
}

/// Where a sample of the thumbnail is, from 0 to 1.
fn share_of(index: usize) -> DVec2 {
    DVec2::new((index % SIDE) as f64, (index / SIDE) as f64) / (SIDE - 1) as f64
}

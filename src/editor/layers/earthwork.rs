//! The overlay of cut and fill: the carved ground, coloured by how far it moved.

use eframe::egui::Color32;
use glam::{DVec2, IVec2};
use rayon::prelude::*;

use super::layer::Raster;
use crate::editor::background::Same;
use crate::editor::scenery::Look;
use crate::editor::theme;
use crate::solve::Solution;
use crate::surface::SurfaceInput;
use crate::task::Task;
use crate::terrain::{Heightmap, Shot};

/// The depth that gets the full colour.
pub const DEEPEST_M: f32 = 8.0;
/// A coarser grid would exaggerate the earthworks, however far away the view is.
const COARSEST_CELL_M: f64 = 4.0;
/// A large view is carved a square at a time, which bounds the memory.
const BLOCK_M: f64 = 4096.0;
/// From afar, earthworks are drawn this much wider than they are, or the road would cover them.
const MIN_REACH_POINTS: f32 = 3.0;

#[derive(Clone, PartialEq)]
pub struct EarthworkOrder {
    pub solution: Same<Solution>,
    pub look: Look,
    pub shot: Shot,
}

pub fn colour(rise_m: f32) -> Color32 {
    let strength = (rise_m.abs() / DEEPEST_M).min(1.0).sqrt();
    if rise_m < 0.0 { theme::CUT } else { theme::FILL }.gamma_multiply(strength)
}

pub fn paint(EarthworkOrder { solution, look, shot }: EarthworkOrder, task: &Task) -> Option<Raster> {
    let input = SurfaceInput::new(&solution);
    let ground = look.shader.pyramid().level_for(shot.metres_per_pixel.min(COARSEST_CELL_M));
    // Up close the grid is the heightmap's own; from afar it has a sample for each pixel.
    let step_m = ground.cell_m().max(DVec2::splat(shot.metres_per_pixel));
    let [min, max] = shot.bounds();
    let origin = (min / step_m).floor() * step_m;
    let size = ((max - origin) / step_m).ceil().as_ivec2() + 2;
    let is_afar = shot.metres_per_pixel * f64::from(shot.pixels_per_point) > 2.0;
    let spread = if is_afar { MIN_REACH_POINTS * shot.pixels_per_point } else { 0.0 };
    let reach = (f64::from(spread) * shot.metres_per_pixel / step_m.x).round() as i32;
    let mut rises_m = vec![0.0_f32; size.element_product() as usize];
    let blocks = ((max - min) / BLOCK_M).ceil().as_ivec2();
    task.expect_steps(blocks.element_product() as usize);
    for block in (0..blocks.y).flat_map(|y| (0..blocks.x).map(move |x| IVec2::new(x, y))) {
        let corner = min + block.as_dvec2() * BLOCK_M;
        let bounds = [corner, (corner + BLOCK_M).min(max)];
        let carver = input.surface_around(input.roads_near(bounds)).carver(ground, 0.0);
        for (point, rise_m) in carver.carve_within(bounds, task).ok()?.rises_m() {
            let centre = ((point - origin) / step_m).round().as_ivec2();
            let (first, last) = ((centre - reach).max(IVec2::ZERO), (centre + reach).min(size - 1));
            for (x, y) in (first.y..=last.y).flat_map(|y| (first.x..=last.x).map(move |x| (x, y))) {
                let deepest_m = &mut rises_m[(y * size.x + x) as usize];
                if rise_m.abs() > deepest_m.abs() && centre.distance_squared(IVec2::new(x, y)) <= reach * (reach + 1) {
                    *deepest_m = rise_m;
                }
            }
        }
        task.finish_steps(1);
    }
    let rises_m = Heightmap::new(size.x as usize, step_m, rises_m);
    let pixel = |index: usize| {
        let from_corner = DVec2::new((index % shot.size[0]) as f64 + 0.5, -((index / shot.size[0]) as f64) - 0.5);
        colour(rises_m.height_at(shot.north_west + from_corner * shot.metres_per_pixel - origin) as f32).to_array()
    };
    let pixels: Vec<[u8; 4]> = (0..shot.size[0] * shot.size[1]).into_par_iter().map(pixel).collect();
    Some(Raster { shot, pixels: pixels.into_flattened() })
}

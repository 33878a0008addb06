//! Resamples a file whose rows don't run west to east.

use glam::{DAffine2, DVec2};
use rayon::prelude::*;

use super::error::Problem;
use super::grid::{Grid, check_size};
use super::options::RawSize;
use crate::terrain::Heightmap;

/// In pixels. Positions in files are rounded, and a sample that is this near is meant.
const SNAP: f64 = 1e-3;

/// The box round a transformed box.
pub fn bounds_of(transform: DAffine2, [min, max]: [DVec2; 2]) -> [DVec2; 2] {
    let corners = [min, max, min.with_x(max.x), min.with_y(max.y)].map(|corner| transform.transform_point2(corner));
    [DVec2::min, DVec2::max].map(|pick| corners.into_iter().fold(corners[0], pick))
}

/// From the corner of the north-west pixel, so that samples lie at the halves. NaN beyond the pixels.
pub fn sample_at_pixel(heights: &Heightmap, pixel: DVec2) -> f32 {
    let size = DVec2::new(heights.cols() as f64, heights.rows() as f64);
    if pixel.clamp(DVec2::ZERO, size) != pixel {
        return f32::NAN;
    }
    let cells = DVec2::new(pixel.x - 0.5, size.y - 0.5 - pixel.y).clamp(DVec2::ZERO, size - 1.0);
    let nearest = cells.round();
    if cells.distance(nearest) < SNAP {
        heights.sample(nearest.x as usize, nearest.y as usize)
    } else {
        heights.height_at(cells * heights.cell_m()) as f32
    }
}

/// `pixel_from_map` leads from the new map's frame to the old one's pixels.
pub fn warp(old: &Heightmap, pixel_from_map: DAffine2, size: RawSize, cell_m: DVec2) -> Result<Heightmap, Problem> {
    check_size(size)?;
    let mut heights_m = Grid::new(size, false)?.into_heights_m();
    heights_m.par_chunks_mut(size.cols).enumerate().for_each(|(row, heights_m)| {
        for (col, height_m) in heights_m.iter_mut().enumerate() {
            let point = DVec2::new(col as f64, row as f64) * cell_m;
            *height_m = sample_at_pixel(old, pixel_from_map.transform_point2(point));
        }
    });
    Ok(Heightmap::new(size.cols, cell_m, heights_m))
}

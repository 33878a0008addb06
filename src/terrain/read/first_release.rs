//! The frame in which a version 1 project has a file. That release made out less of a file than this one does.

use glam::{DAffine2, DVec2};

use super::options::{CellSize, HeightRange, RawSize, ReadOptions};
use super::row::Scale;
use super::survey::placement::Placement;
use super::survey::placement::metres_per_radian;
use crate::terrain::Reframe;
use crate::terrain::crs::{Ellipsoid, PlanUnit};

/// What that release made of a file. The default is a plain image.
#[derive(Clone, Default)]
pub struct FirstRelease {
    /// Of its coordinates, if any were seen.
    pub unit: Option<PlanUnit>,
    pub scale: Option<Scale>,
    /// The only part that was read.
    pub window: Option<PixelWindow>,
}

#[derive(Clone, Copy)]
pub struct PixelWindow {
    pub corner: DVec2,
    pub size: RawSize,
}

/// How a file is read now.
pub struct CurrentFrame<'a> {
    pub size: RawSize,
    pub placement: Option<&'a Placement>,
    /// The value of white, if the samples are integers that a picture or a RAW file could hold.
    pub full_scale: Option<f64>,
    pub map_from_pixel: DAffine2,
    pub scale: Scale,
}

/// Pixels count from the corner of the file's first row.
pub fn map_from_pixel(size: RawSize, cell_m: DVec2, starts_south: bool) -> DAffine2 {
    let (first_row, north) = if starts_south { (0.0, 1.0) } else { (size.rows as f64 - 1.0, -1.0) };
    DAffine2::from_scale(cell_m)
        * DAffine2::from_translation(DVec2::new(0.0, first_row))
        * DAffine2::from_scale(DVec2::new(1.0, north))
        * DAffine2::from_translation(DVec2::splat(-0.5))
}

impl FirstRelease {
    /// `None` if nothing has changed.
    pub fn reframe(&self, now: &CurrentFrame, options: &ReadOptions) -> Option<Reframe> {
        let PixelWindow { corner, size } = self.window.unwrap_or(PixelWindow { corner: DVec2::ZERO, size: now.size });
        let own_cell = now.placement.zip(self.unit).and_then(|(placement, unit)| {
            let centre = placement.model_from_pixel.transform_point2(corner + size.as_dvec2() / 2.0);
            placement.cell_size(match unit {
                PlanUnit::Angle { radians } => metres_per_radian(Ellipsoid::WGS84, centre.y * radians) * radians,
                PlanUnit::Length { metres } => DVec2::splat(metres),
            })
        });
        let cell_m = own_cell.or(options.cell_size).map_or(DVec2::ONE, CellSize::as_dvec2);
        let full_scale = now.full_scale.filter(|_| self.unit.is_none() && self.scale.is_none());
        let scale = match (full_scale, options.height_range) {
            _ if options.encoding.is_some() => now.scale,
            (Some(full_scale), range) => Scale::spanning(range.unwrap_or(HeightRange::usual(size, cell_m)), full_scale),
            (None, Some(range)) => Scale::spanning(range, 1.0),
            (None, None) => self.scale.unwrap_or(Scale::METRES),
        };
        let pixel_from_old = map_from_pixel(size, cell_m, options.flip_rows).inverse();
        let Scale { zero_m: lift_m, step_m: stretch } = now.scale.after(Scale::METRES.relative_to(scale));
        let plan = now.map_from_pixel * DAffine2::from_translation(corner) * pixel_from_old;
        Some(Reframe { plan, stretch, lift_m }).filter(|reframe| !reframe.is_negligible())
    }
}

//! Where a file's samples lie on the Earth, and so how far apart they are.

use glam::{DAffine2, DVec2};

use super::geo_keys::GeoKeys;
use super::{CellSize, RawSize};
use crate::terrain::{Georeference, Heightmap};

const WGS84_RADIUS_M: f64 = 6_378_137.0;
const WGS84_ECCENTRICITY_SQ: f64 = 0.006_694_379_990_14;

#[derive(Clone)]
pub(super) struct Placement {
    /// From a column and row to the file's own coordinates.
    pub model_from_pixel: DAffine2,
    pub keys: GeoKeys,
}

impl Placement {
    fn is_south_up(&self) -> bool {
        !self.is_turned() && self.model_from_pixel.matrix2.y_axis.y > 0.0
    }

    fn is_turned(&self) -> bool {
        let steps = self.model_from_pixel.matrix2;
        steps.x_axis.y != 0.0 || steps.y_axis.x != 0.0 || steps.x_axis.x < 0.0
    }

    pub fn cell_size(&self, size: RawSize, notes: &mut Vec<String>) -> Option<CellSize> {
        let Self { model_from_pixel, keys } = self;
        let centre = model_from_pixel.transform_point2(DVec2::new(size.cols as f64, size.rows as f64) / 2.0);
        let unit_m = if keys.is_geographic() {
            let unit_rad = keys.angle_unit_rad();
            metres_per_radian(centre.y * unit_rad) * unit_rad
        } else {
            DVec2::splat(keys.plan_unit_m().unwrap_or(1.0))
        };
        if self.is_turned() {
            notes.push("The file is turned or mirrored from north. Its columns are taken to run east.".into());
        } else if self.is_south_up() {
            let fact = "The file says that its first row is the south edge, so the map is mirrored.";
            notes.push(format!("{fact} Correct it with --flip-rows."));
        }
        if let Some(code) = keys.unknown_plan_unit() {
            notes.push(format!("The file's unit of length, EPSG:{code}, is not known, and is taken as metres."));
        }
        if keys.is_web_mercator() {
            let stretch = libm::cosh(centre.y / WGS84_RADIUS_M);
            notes.push(format!(
                "The file is in Web Mercator, whose distances here are {stretch:.2} times those on the ground. \
                 Reproject it for true grades."
            ));
        }
        let [east_m, north_m] = [DVec2::X, DVec2::Y].map(|step| (model_from_pixel.matrix2 * step * unit_m).length());
        let cell = CellSize { east_m, north_m }.validated();
        if cell.is_err() {
            notes.push("The file's own cell size is out of range and is ignored. Set it with --cell-size M.".into());
        }
        cell.ok()
    }

    pub fn georeference(self, heights: &Heightmap, starts_south: bool) -> Option<Georeference> {
        let Self { model_from_pixel, keys } = self;
        (model_from_pixel.is_finite() && model_from_pixel.matrix2.determinant() != 0.0).then_some(())?;
        let centre = if keys.is_pixel_a_point() { 0.0 } else { 0.5 };
        let (first_row, rows_per_north) = if starts_south { (0.0, 1.0) } else { (heights.rows() as f64 - 1.0, -1.0) };
        let pixel_from_map = DAffine2::from_translation(DVec2::new(0.0, first_row) + centre)
            * DAffine2::from_scale(DVec2::new(1.0, rows_per_north) / heights.cell_m());
        Some(Georeference {
            world_from_map: model_from_pixel * pixel_from_map,
            epsg: keys.epsg(),
            keys: keys.plan_directory(),
            doubles: keys.doubles,
            citations: keys.citations,
        })
    }
}

/// Along the parallel and along the meridian. Other ellipsoids differ from WGS 84 by about 0.01%.
fn metres_per_radian(latitude_rad: f64) -> DVec2 {
    let (sin, cos) = libm::sincos(latitude_rad);
    let squash = 1.0 - WGS84_ECCENTRICITY_SQ * sin * sin;
    DVec2::new(cos, (1.0 - WGS84_ECCENTRICITY_SQ) / squash) * WGS84_RADIUS_M / squash.sqrt()
}

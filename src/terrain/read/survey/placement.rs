//! Where a file's samples lie on a planet, and so how far apart they are.

use glam::{DAffine2, DVec2};

use super::gdal::Auxiliary;
use super::sidecar;
use super::system::CoordinateSystem;
use crate::advice::{Note, Setting};
use crate::terrain::crs::{Ellipsoid, PlanUnit};
use crate::terrain::read::options::{CellSize, RawSize};
use crate::terrain::read::source::Source;
use crate::terrain::{Crs, Georeference};

/// A survey grid is this near to the ground's scale, and its round cell sizes are worth keeping.
const MAX_GRID_DISTORTION: f64 = 0.01;

#[derive(Clone)]
pub struct Placement {
    /// From a column and row to the file's own coordinates.
    pub model_from_pixel: DAffine2,
    pub system: CoordinateSystem,
}

impl Placement {
    /// From a world file or an `.aux.xml` file.
    pub fn beside(source: &Source, auxiliary: &Auxiliary, notes: &mut Vec<Note>) -> Option<Self> {
        let model_from_pixel = auxiliary.model_from_pixel.or_else(|| sidecar::world_file(source).ok()?)?;
        notes.push("The cell size and position come from a file beside it.".into());
        Some(Self { model_from_pixel, system: CoordinateSystem::beside(source, auxiliary, model_from_pixel, notes) })
    }

    /// `step` is from one sample to the next, eastward and northward.
    pub fn north_up(north_west_corner: DVec2, step: DVec2) -> DAffine2 {
        DAffine2::from_translation(north_west_corner) * DAffine2::from_scale(step * DVec2::new(1.0, -1.0))
    }

    /// What the first release took as the unit of a system that a sidecar gives.
    pub fn first_sidecar_unit(&self, source: &Source) -> PlanUnit {
        match source.was_gzipped {
            true => CoordinateSystem::guessed(source, self.model_from_pixel, &mut Vec::new()).unit,
            false => self.system.unit,
        }
    }

    /// With pixels counted from their corners, whichever way the file counts them.
    pub fn model_from_corner(&self) -> DAffine2 {
        let shift = if self.system.keys.is_pixel_a_point() { -0.5 } else { 0.0 };
        self.model_from_pixel * DAffine2::from_translation(DVec2::splat(shift))
    }

    pub fn is_south_up(&self) -> bool {
        // With no system and no origin, it only scales a picture's own axes, whose y runs down.
        let is_picture = self.system.crs.is_none() && self.model_from_pixel.translation == DVec2::ZERO;
        !is_picture && !self.is_turned() && self.model_from_pixel.matrix2.y_axis.y > 0.0
    }

    pub fn is_turned(&self) -> bool {
        let steps = self.model_from_pixel.matrix2;
        let is_askew = steps.x_axis.y.abs().max(steps.y_axis.x.abs()) > 1e-9 * steps.x_axis.x.abs();
        (is_askew || steps.x_axis.x < 0.0) && steps.determinant().is_normal()
    }

    /// The metres of ground in a unit of each coordinate, at the map's centre.
    pub fn ground_unit_m(&self, size: RawSize) -> DVec2 {
        let (centre, crs) = (self.model_from_pixel.transform_point2(size.as_dvec2() / 2.0), self.system.crs.as_ref());
        match self.system.unit {
            PlanUnit::Angle { radians } => {
                metres_per_radian(crs.map_or(Ellipsoid::WGS84, Crs::body), centre.y * radians) * radians
            }
            PlanUnit::Length { metres } => {
                let is_distorted = |unit_m: &DVec2| {
                    crs.is_some_and(Crs::is_mercator)
                        || (*unit_m / metres - 1.0).abs().max_element() > MAX_GRID_DISTORTION
                };
                crs.and_then(|crs| projected_unit_m(crs, centre)).filter(is_distorted).unwrap_or(DVec2::splat(metres))
            }
        }
    }

    pub fn cell_size(&self, unit_m: DVec2) -> Option<CellSize> {
        let [east_m, north_m] =
            [DVec2::X, DVec2::Y].map(|step| (self.model_from_pixel.matrix2 * step * unit_m).length());
        CellSize { east_m, north_m }.validated().ok()
    }

    pub fn ground_cell_size(&self, size: RawSize, notes: &mut Vec<Note>) -> Option<CellSize> {
        if let Some(code) = self.system.keys.unknown_plan_unit() {
            notes.push(format!("The file's unit of length, EPSG:{code}, is not known, and is taken as metres.").into());
        }
        let cell = self.cell_size(self.ground_unit_m(size));
        if cell.is_none() {
            notes.push(Note::about(&[Setting::CellSize], "The file's own cell size is out of range and is ignored."));
        }
        cell
    }

    pub fn georeference(&self, map_from_pixel: DAffine2) -> Option<Georeference> {
        let (world_from_map, keys) = (self.model_from_corner() * map_from_pixel.inverse(), &self.system.keys);
        (world_from_map.is_finite() && world_from_map.matrix2.determinant() != 0.0).then(|| Georeference {
            world_from_map,
            crs: self.system.crs.clone(),
            epsg: keys.epsg(),
            keys: keys.plan_directory(),
            doubles: keys.doubles.clone(),
            citations: keys.citations.clone(),
        })
    }
}

/// By a central difference of the inverse projection.
fn projected_unit_m(crs: &Crs, centre: DVec2) -> Option<DVec2> {
    const REACH: f64 = 100.0;
    let along = |axis: DVec2| {
        let [before, after] = [crs.unproject_rad(centre - REACH * axis)?, crs.unproject_rad(centre + REACH * axis)?];
        let east = (after.x - before.x + std::f64::consts::PI).rem_euclid(std::f64::consts::TAU) - std::f64::consts::PI;
        let chord_m = DVec2::new(east, after.y - before.y) * metres_per_radian(crs.body(), before.y.midpoint(after.y));
        // At a pole, longitudes change too fast for a difference.
        (east.abs() < 0.1).then(|| chord_m.length() / (2.0 * REACH))
    };
    Some(DVec2::new(along(DVec2::X)?, along(DVec2::Y)?))
}

/// Along the parallel and along the meridian.
pub fn metres_per_radian(Ellipsoid { radius_m, eccentricity_sq }: Ellipsoid, latitude_rad: f64) -> DVec2 {
    let (sin, cos) = libm::sincos(latitude_rad);
    let squash = 1.0 - eccentricity_sq * sin * sin;
    DVec2::new(cos, (1.0 - eccentricity_sq) / squash) * radius_m / squash.sqrt()
}

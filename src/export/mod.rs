//! Writing solved roads to files, one format a module.

mod csv;
mod file_set;
mod forecast;
mod heights;
mod json;
mod manifest;
mod scratch;
mod staging;
mod targets;

use std::path::{Path, PathBuf};

use glam::DVec3;

use crate::advice::{Cure, Setting};
use crate::curve::Knot;
use crate::project::{Finish, RoadId};
use crate::quantity::units;
use crate::road::LaidRoad;
use crate::solve::{FailedRoad, Solution, SolvedRoad};
use crate::storage::atomic::{WriteError, write_atomically};
use crate::surface::{Corridor, SurfaceInput, TextureError, Use};
use crate::task::interrupt::uninterrupted;
use file_set::FileSet;
pub use forecast::write_forecast;
pub use heights::HeightsFile;

pub const DEFAULT_SPACING_M: f64 = 2.0;
/// About 600 MB of JSON.
const MAX_SAMPLES: f64 = 10_000_000.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Json,
    KnotsCsv,
    SamplesCsv,
}

#[derive(Clone, Copy, Debug)]
pub struct ExportOptions {
    pub format: Format,
    /// The longest step between samples.
    pub spacing_m: f64,
    /// Whether JSON includes each leg's path, cost and ellipses.
    pub has_details: bool,
    pub skips_failures: bool,
}

#[derive(Debug, thiserror::Error)]
pub enum ExportError {
    #[error(transparent)]
    Road(#[from] Box<FailedRoad>),
    #[error(
        "a spacing of {spacing_m} m gives over {MAX_SAMPLES} samples on {} of road; use a larger one",
        units::metres(*length_m)
    )]
    TooManySamples {
        spacing_m: f64,
        length_m: f64,
        #[source]
        cure: Cure,
    },
    #[error("{} is a file that the project reads, which is never written over; export somewhere else", .0.display())]
    OntoInput(PathBuf),
    #[error("{} is already in the export folder, and no export put it there; move it, or export somewhere else", .0.display())]
    OntoForeignFile(PathBuf),
    /// A line for each that cannot drive.
    #[error("{0}")]
    Vehicles(String),
    #[error(transparent)]
    Cancelled(#[from] crate::task::Cancelled),
    #[error(transparent)]
    Texture(#[from] TextureError),
    #[error("cannot encode a texture: {0}; use a smaller one")]
    Encoding(#[from] image::ImageError),
    #[error(transparent)]
    Write(#[from] WriteError),
}

struct NamedRoad<'a> {
    id: RoadId,
    name: &'a str,
    class: &'a str,
    finish: &'a Finish,
    laid: &'a LaidRoad,
    corridor: Corridor<'a>,
    origin: DVec3,
}

#[derive(serde::Serialize)]
struct ExportedSection {
    width: f64,
    /// In percent.
    bank: f64,
}

/// Positions as they are exported: shifted by the terrain's origin.
impl NamedRoad<'_> {
    fn knots(&self) -> impl Iterator<Item = Knot> {
        let shifted =
            |knot: &Knot| Knot::new((self.origin + DVec3::from(knot.position)).into(), knot.arrive, knot.leave);
        self.laid.alignment.spline.knots().iter().map(shifted)
    }

    fn section_at(&self, distance_m: f64) -> ExportedSection {
        let section = self.corridor.station_at(distance_m).section;
        ExportedSection { width: units::rounded(section.width_m, 3), bank: units::rounded(100.0 * section.bank, 3) }
    }

    fn point_at(&self, distance_m: f64) -> DVec3 {
        self.origin + self.laid.alignment.spline.point_at(distance_m)
    }
}

/// Every road of a solution, checked and ready to write.
pub struct Export<'a> {
    roads: Vec<NamedRoad<'a>>,
    solution: &'a Solution,
    origin: DVec3,
    options: ExportOptions,
}

impl<'a> Export<'a> {
    /// Fails if any road did, unless told otherwise: an engine should not get a network with a silent hole in it.
    pub fn new(solution: &'a Solution, options: ExportOptions) -> Result<Self, ExportError> {
        if let Some(failed) = solution.failures().next().filter(|_| !options.skips_failures) {
            return Err(Box::new(failed).into());
        }
        let origin = solution.terrain.source.shift_m();
        let named = |(road, corridor): (&'a SolvedRoad, Corridor<'a>)| NamedRoad {
            id: road.id,
            name: &road.name,
            class: &road.class,
            finish: &road.finish,
            laid: corridor.road,
            corridor,
            origin,
        };
        let laid = solution.roads.iter().filter(|road| road.laid().is_some());
        let roads: Vec<NamedRoad> = laid.zip(SurfaceInput::new(solution).corridors()).map(named).collect();
        let length_m: f64 = roads.iter().map(|road| road.laid.alignment.spline.length()).sum();
        if options.format != Format::KnotsCsv && length_m / options.spacing_m > MAX_SAMPLES {
            return Err(ExportError::TooManySamples {
                spacing_m: options.spacing_m,
                length_m,
                cure: Cure(&[Setting::SampleSpacing]),
            });
        }
        Ok(Self { roads, solution, origin, options })
    }

    pub fn write(&self, path: &Path) -> Result<(), ExportError> {
        refuse_input(self.solution, path)?;
        Ok(uninterrupted(|| {
            write_atomically(path, |out| match self.options.format {
                Format::Json => {
                    let surface = SurfaceInput::new(self.solution).surface();
                    let lanes = || surface.carriageways(&self.solution.bans, Use::Driving).lanes();
                    let (roadsides, lanes) = rayon::join(|| surface.roadsides(), lanes);
                    json::write(out, self, &roadsides, &lanes)
                }
                Format::KnotsCsv => csv::write_knots(out, &self.roads),
                Format::SamplesCsv => csv::write_samples(out, &self.roads, self.options.spacing_m),
            })
        })?)
    }
}

fn refuse_input(solution: &Solution, path: &Path) -> Result<(), ExportError> {
    let is_input = FileSet::new(solution.inputs()).contains(path);
    if is_input { Err(ExportError::OntoInput(path.to_owned())) } else { Ok(()) }
}

/// Sampled points are rounded to a micrometre, which halves a file. Knots are never rounded.
fn sampled<const N: usize>(point: [f64; N]) -> [f64; N] {
    point.map(|metres| units::rounded(metres, 6))
}

/// To 0.1 m/s, but never to zero, at which a vehicle would stay for ever.
fn rounded_speed(speed_m_s: f64) -> f64 {
    units::rounded(speed_m_s, 1).max(0.1)
}

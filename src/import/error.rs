//! Why a file could not be imported, and what to do about it.

use std::path::{Path, PathBuf};

use glam::DVec2;

use crate::advice::{Cure, Setting};
use crate::curve::SplineError;
use crate::project::Document;
use crate::quantity::units;
use crate::storage::text::TextError;
use crate::terrain::CrsError;

#[derive(Debug, thiserror::Error)]
#[error("cannot import {}: {problem}", path.display())]
pub struct ImportError {
    path: PathBuf,
    problem: ImportProblem,
    #[source]
    cure: Cure,
}

#[derive(Debug, thiserror::Error)]
pub enum ImportProblem {
    #[error("{0}; check the path and its permissions")]
    Io(#[from] std::io::Error),
    #[error(transparent)]
    Encoding(#[from] TextError),
    #[error("{0}; it should be a roads.json or GeoJSON file")]
    Json(#[from] serde_json::Error),
    #[error("it is not a sound {format} file ({cause:.200}); export it again")]
    Damaged { format: &'static str, cause: String },
    #[error("{0}; convert it to longitude and latitude, as ogr2ogr -t_srs EPSG:4326 does")]
    Crs(#[from] CrsError),
    #[error("{0}")]
    Text(String),
    #[error("it has no name column to tell places from a road by; say which it holds")]
    UnknownKind,
    #[error("it would make over {} places, which is the limit; import fewer", Document::MAX_PLACES)]
    TooManyPlaces,
    #[error(
        "it holds nothing of that kind; name a CSV, GeoJSON, GPX, KML, OpenStreetMap, shapefile or roads.json file with points or lines in it"
    )]
    Nothing,
    #[error(
        "its coordinates are in {0}, but the heightmap names no coordinate system; give the heightmap one, as gdal_edit.py -a_srs does, or convert them to metres from its south-west corner"
    )]
    NoMapSystem(String),
    #[error("its coordinates, in {system}, are all off the map: it starts at {}, and the map's centre is at {}. {advice}", degrees(*at), degrees(*centre))]
    Elsewhere { system: String, at: DVec2, centre: DVec2, advice: &'static str },
    #[error("{name}: {cause}")]
    Spline { name: String, cause: SplineError },
    #[error(
        "{name} has the point {}, which is off the map or on a void. The map runs from (0, 0) to {} plus the terrain's origin; a file in another coordinate system must name it",
        units::point(*at),
        units::point(*extent_m)
    )]
    OffMap { name: String, at: DVec2, extent_m: DVec2 },
}

fn degrees(at: DVec2) -> String {
    format!("({}, {})", units::rounded(at.x, 4), units::rounded(at.y, 4))
}

impl ImportError {
    pub(super) fn new(path: &Path, problem: ImportProblem) -> Self {
        let cure = Cure(if matches!(problem, ImportProblem::UnknownKind) { &[Setting::ImportKind] } else { &[] });
        Self { path: path.to_owned(), problem, cure }
    }
}

impl ImportProblem {
    pub fn damaged<E: ToString>(format: &'static str) -> impl Fn(E) -> Self {
        move |cause| Self::Damaged { format, cause: cause.to_string() }
    }
}

impl From<String> for ImportProblem {
    fn from(text: String) -> Self {
        Self::Text(text)
    }
}

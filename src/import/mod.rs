//! Brings places, and existing roads, into a document.

mod csv;
mod geojson;
mod places;
mod roads;
mod roads_json;
#[cfg(test)]
mod tests;
mod world;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use glam::{DVec2, DVec3, Vec3Swizzles};

use crate::curve::{Knot, SplineError};
use crate::project::{Document, Edit};
use crate::quantity::units;
use crate::road::Span;
use crate::road::values::Metres;
use crate::solve::LoadedTerrain;
use crate::storage::text;

const MAX_BYTES: u64 = 1 << 30;

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub enum Wanted {
    Places,
    /// They are locked
    Roads,
}

/// A road, or a place as a line of one point, as a file gives it, in exported coordinates.
#[derive(Default)]
struct Found {
    name: Option<String>,
    class: Option<String>,
    width: Option<Metres>,
    pad: Option<Metres>,
    spans: Option<Vec<Span>>,
    line: Line,
    /// Its columns were headed as longitude and latitude.
    is_in_degrees: bool,
}

enum Line {
    Knots(Vec<Knot>),
    Points(Vec<DVec3>),
    /// To be laid on the ground.
    Plan(Vec<DVec2>),
}

impl Line {
    /// Knots are never in a system of their own, so they have none.
    fn plan(&self) -> Vec<DVec2> {
        match self {
            Self::Knots(_) => Vec::new(),
            Self::Points(points) => points.iter().map(|point| point.xy()).collect(),
            Self::Plan(points) => points.clone(),
        }
    }
}

impl Default for Line {
    fn default() -> Self {
        Self::Plan(Vec::new())
    }
}

pub struct Imported {
    pub edit: Edit,
    /// Such as "3 places".
    pub contents: String,
    pub notes: Vec<String>,
}

#[derive(Debug, thiserror::Error)]
#[error("cannot import {}: {problem}", path.display())]
pub struct ImportError {
    path: PathBuf,
    problem: Problem,
}

#[derive(Debug, thiserror::Error)]
enum Problem {
    #[error("{0}; check the path and its permissions")]
    Io(#[from] std::io::Error),
    #[error("{0}; it should be a roads.json or GeoJSON file")]
    Json(#[from] serde_json::Error),
    #[error("{0}")]
    Text(String),
    #[error("it would make over {} places, which is the limit; import fewer", Document::MAX_PLACES)]
    TooManyPlaces,
    #[error("it holds nothing of that kind; name a CSV, GeoJSON or roads.json file with places or roads in it")]
    Nothing,
    #[error(
        "its coordinates look like degrees, but the heightmap's are not; convert them to the heightmap's system, as ogr2ogr -t_srs does"
    )]
    Degrees,
    #[error("{name}: {cause}")]
    Spline { name: String, cause: SplineError },
    #[error(
        "{name} has the point {}, which is off the map or on a void. Coordinates must be metres, within (0, 0) to {} plus the terrain's origin, or in the heightmap's own system",
        units::point(*at), units::point(*extent_m)
    )]
    OffMap { name: String, at: DVec2, extent_m: DVec2 },
}

/// What an import comes to, item by item.
#[derive(Default)]
struct Tally {
    edits: Vec<Edit>,
    /// Each is given once, however many items it applies to.
    notes: BTreeSet<String>,
    skipped: Vec<Problem>,
}

impl Tally {
    /// The nouns are for an item that was taken, and for one that was left out. It fails if none was taken.
    fn finish(self, taken: &str, left: &str) -> Result<Imported, Problem> {
        let Self { edits, notes, skipped } = self;
        if edits.is_empty() {
            return Err(skipped.into_iter().next().unwrap_or(Problem::Nothing));
        }
        let left_out = skipped
            .first()
            .map(|first| format!("{} left out, such as this: {first}", units::count(skipped.len(), left)));
        let notes = notes.into_iter().chain(left_out).collect();
        Ok(Imported { contents: units::count(edits.len(), taken), edit: Edit::Several(edits), notes })
    }
}

/// A road with no class of its own, or with an unknown one, gets `class`.
pub fn import(
    path: &Path,
    document: &Document,
    terrain: &LoadedTerrain,
    wanted: Option<Wanted>,
    class: &str,
) -> Result<Imported, ImportError> {
    let convert = || {
        let (origin, heights) = (document.terrain.shift_m(), terrain.ground.heights());
        let (kind, mut all) = read(path, wanted)?;
        world::convert(&mut all, terrain, origin)?;
        match kind {
            Wanted::Places => places::add(all, document, heights, origin.xy()),
            Wanted::Roads => roads::add(all, document, heights, origin, class),
        }
    };
    convert().map_err(|problem| ImportError { path: path.to_owned(), problem })
}

/// The format is told by the content.
fn read(path: &Path, wanted: Option<Wanted>) -> Result<(Wanted, Vec<Found>), Problem> {
    let text = text::read(path, MAX_BYTES).map_err(|error| Problem::Text(error.to_string()))?;
    if !text.trim_start().starts_with('{') {
        return csv::read(&text, wanted).map_err(Problem::Text);
    }
    #[derive(serde::Deserialize)]
    struct Sniffed {
        roads: Option<serde::de::IgnoredAny>,
    }
    if serde_json::from_str::<Sniffed>(&text)?.roads.is_some() {
        let kind = wanted.unwrap_or(Wanted::Roads);
        return Ok((kind, roads_json::read(&text, kind)?));
    }
    let (points, lines): (Vec<Found>, Vec<Found>) =
        geojson::read(&text)?.into_iter().partition(|found| found.line.plan().len() == 1);
    let kind = wanted.unwrap_or(if lines.is_empty() { Wanted::Places } else { Wanted::Roads });
    Ok((kind, if kind == Wanted::Places { points } else { lines }))
}

//! Opening and saving `.switchback` files.

use std::collections::HashSet;
use std::hash::Hash;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::document::{VERSION, unused_id};
use super::{Document, HeightSource, Unknown};
use crate::atomic_file::{WriteError, write_atomically};
use crate::json;
use crate::terrain::DEMO_WATER_LEVEL_M;

pub const EXTENSION: &str = "switchback";
/// Far above any real project; it stops a heightmap that is named by mistake from being read whole.
const MAX_BYTES: u64 = 256 << 20;

#[derive(Debug)]
pub struct Opened {
    pub document: Document,
    pub warnings: Vec<String>,
}

#[derive(Debug, thiserror::Error)]
#[error("cannot open {}: {problem}", path.display())]
pub struct ProjectError {
    path: PathBuf,
    problem: Problem,
}

#[derive(Debug, thiserror::Error)]
enum Problem {
    #[error("{0}; check the path and its permissions")]
    Io(#[from] io::Error),
    #[error("it is not UTF-8 or UTF-16 text; name a .{EXTENSION} project and, if this is one, save it again as UTF-8")]
    NotText,
    #[error("the file is empty; restore it from a copy")]
    Empty,
    #[error("it is larger than any project; name a .{EXTENSION} project")]
    TooLarge,
    #[error("{0}; correct it in a text editor")]
    Json(#[from] serde_path_to_error::Error<serde_json::Error>),
    #[error("{0}; correct it in a text editor")]
    Syntax(#[from] serde_json::Error),
    #[error("its version is {0}, and this release reads version {VERSION}; update Switchback")]
    Version(u64),
    #[error("two {list} have the {key} {value}; change one of them")]
    Duplicate { list: &'static str, key: &'static str, value: String },
}

pub fn is_project(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(EXTENSION))
}

pub fn open(path: &Path) -> Result<Opened, ProjectError> {
    let read = || {
        let mut bytes = Vec::new();
        if std::fs::File::open(path)?.take(MAX_BYTES).read_to_end(&mut bytes)? as u64 == MAX_BYTES {
            return Err(Problem::TooLarge);
        }
        let (text, _, is_malformed) = encoding_rs::UTF_8.decode(&bytes);
        if is_malformed { Err(Problem::NotText) } else { parse(&text) }
    };
    let mut document = read().map_err(|problem| ProjectError { path: path.to_owned(), problem })?;
    for file in document.terrain.files_mut() {
        file.resolve_from(folder_of(path));
    }
    Ok(Opened { warnings: unknown_field_warnings(&document), document })
}

/// The document's heightmap must be a file.
pub fn save(document: &Document, path: &Path) -> Result<(), WriteError> {
    let mut stored = document.clone();
    for file in stored.terrain.files_mut() {
        file.make_relative_to(folder_of(path));
    }
    write_atomically(path, |out| json::write(out, &stored))
}

/// The built-in landscape with a few roads on it.
pub fn demo() -> Document {
    let mut document = parse(include_str!("../../assets/demo.switchback")).expect("a test opens the demo");
    document.terrain.heightmap = HeightSource::Demo;
    document.terrain.water_level = Some(DEMO_WATER_LEVEL_M.into());
    document
}

fn folder_of(path: &Path) -> &Path {
    path.parent().unwrap_or(Path::new(""))
}

fn parse(text: &str) -> Result<Document, Problem> {
    #[derive(Deserialize)]
    #[serde(expecting = "a project, which is an object with \"version\" and \"terrain\"")]
    struct Versioned {
        version: u64,
    }
    if text.trim().is_empty() {
        return Err(Problem::Empty);
    }
    // The version comes first, because a newer file may differ in every other way.
    let Versioned { version } = serde_json::from_str(text)?;
    if version != VERSION {
        return Err(Problem::Version(version));
    }
    let mut document: Document = serde_path_to_error::deserialize(&mut serde_json::Deserializer::from_str(text))?;
    fill_ids("places", document.places.iter_mut().map(|place| &mut place.id.0).collect(), None)?;
    let retired = document.last_deleted_road_id.map(|id| id.0);
    fill_ids("roads", document.roads.iter_mut().map(|road| &mut road.id.0).collect(), retired)?;
    require_unique("places", "name", document.places.iter().map(|place| &place.name))?;
    Ok(document)
}

fn fill_ids(list: &'static str, mut ids: Vec<&mut u32>, retired: Option<u32>) -> Result<(), Problem> {
    require_unique(list, "id", ids.iter().filter(|id| ***id != 0))?;
    for index in 0..ids.len() {
        if *ids[index] == 0 {
            *ids[index] = unused_id(ids.iter().map(|id| **id).chain(retired));
        }
    }
    Ok(())
}

fn require_unique<T: Copy + Eq + Hash + std::fmt::Debug>(
    list: &'static str,
    key: &'static str,
    mut values: impl Iterator<Item = T>,
) -> Result<(), Problem> {
    let mut seen = HashSet::new();
    match values.find(|&value| !seen.insert(value)) {
        Some(value) => Err(Problem::Duplicate { list, key, value: format!("{value:?}") }),
        None => Ok(()),
    }
}

fn unknown_field_warnings(document: &Document) -> Vec<String> {
    let mut warnings = Vec::new();
    let mut warn = |owner: &str, unknown: &Unknown| {
        warnings.extend(
            unknown.keys().map(|key| format!("{owner} has an unknown field {key:?}, which is kept but not used.")),
        );
    };
    warn("The project", &document.unknown);
    warn("The terrain", &document.terrain.unknown);
    for (name, class) in &document.classes {
        warn(&format!("The class {name:?}"), &class.unknown);
    }
    for place in &document.places {
        warn(&format!("The place {:?}", place.name), &place.unknown);
    }
    for road in &document.roads {
        for unknown in road.waypoints().map(|waypoint| &waypoint.unknown).chain([&road.unknown]) {
            warn(&format!("The road {:?}", road.title()), unknown);
        }
    }
    warnings
}

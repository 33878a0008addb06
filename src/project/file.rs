//! Opening and saving `.switchback` files.

use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde::de::IgnoredAny;

use super::document::VERSION;
use super::review::{self, FlattenedValues};
use super::{Document, Fleet, HeightSource, IdLedger};
use crate::storage::atomic::{WriteError, write_with_backup};
use crate::storage::json;
use crate::storage::text;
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
    #[error(transparent)]
    Text(#[from] text::TextError),
    #[error("the file is empty; restore it from a copy")]
    Empty,
    #[error("{0}; correct it in a text editor")]
    Json(#[from] serde_path_to_error::Error<serde_json::Error>),
    #[error("{0}; correct it in a text editor")]
    Syntax(#[from] serde_json::Error),
    #[error("its version is {0}, and this release reads version {VERSION}; update Switchback")]
    Version(u64),
    #[error("{0}")]
    Mistake(String),
}

pub fn is_project(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(EXTENSION))
}

/// What has no id gets the one that `ids` knows it by.
pub fn open(path: &Path, ids: &IdLedger) -> Result<Opened, ProjectError> {
    let read = || parse(&text::read(path, MAX_BYTES)?, ids);
    let mut opened = read().map_err(|problem| ProjectError { path: path.to_owned(), problem })?;
    for file in opened.document.files_mut() {
        file.resolve_from(folder_of(path));
    }
    Ok(opened)
}

/// The demo's landscape has no file, and is saved as an empty path.
pub fn save(document: &Document, path: &Path) -> Result<(), WriteError> {
    let mut stored = document.clone();
    for file in stored.files_mut() {
        file.make_relative_to(folder_of(path));
    }
    let mut text = Vec::new();
    json::write(&mut text, &stored).map_err(WriteError::at(path))?;
    write_with_backup(path, &text)
}

/// The built-in landscape with a few roads on it.
pub fn demo() -> Document {
    let mut document = parse(include_str!("../../assets/demo.switchback"), &IdLedger::default())
        .expect("a test opens the demo")
        .document;
    document.terrain.heightmap = HeightSource::Demo;
    document.terrain.water_level = Some(DEMO_WATER_LEVEL_M.into());
    document
}

/// The JSON Schema of a project file.
pub fn schema() -> schemars::Schema {
    schemars::schema_for!(Document)
}

/// Its paths stay as they are written.
#[cfg(any(test, feature = "unstable"))]
pub fn from_json(project: &serde_json::Value) -> Document {
    parse(&project.to_string(), &IdLedger::default()).expect("a test or a benchmark wrote it").document
}

fn folder_of(path: &Path) -> &Path {
    path.parent().unwrap_or(Path::new(""))
}

fn parse(text: &str, ids: &IdLedger) -> Result<Opened, Problem> {
    #[derive(Deserialize)]
    #[serde(expecting = "a project, which is an object with \"version\" and \"terrain\"")]
    struct Versioned {
        version: u64,
    }
    /// Counts the long lists, and keeps nothing.
    #[derive(Default, Deserialize)]
    #[serde(default)]
    struct Counted {
        places: Vec<IgnoredAny>,
        vehicles: Vec<IgnoredAny>,
    }
    let text = &super::leniency::made_strict(text);
    if text.trim().is_empty() {
        return Err(Problem::Empty);
    }
    // The version comes first, because a newer file may differ in every other way.
    let Versioned { version } = serde_json::from_str(text)?;
    if version != VERSION {
        return Err(Problem::Version(version));
    }
    let Counted { places, vehicles } = serde_json::from_str(text).unwrap_or_default();
    for (list, count, most) in
        [("places", places.len(), Document::MAX_PLACES), ("vehicles", vehicles.len(), Fleet::MAX_COUNT)]
    {
        if count > most {
            return Err(Problem::Mistake(format!("it has {count} {list}, and the limit is {most}; split the project")));
        }
    }
    let reader = || serde_json::Deserializer::from_str(text);
    let mut document: Document = serde_path_to_error::deserialize(&mut reader()).map_err(|vague| {
        let exact = serde_path_to_error::deserialize::<_, FlattenedValues>(&mut reader()).err();
        exact.filter(|exact| exact.path().iter().count() > vague.path().iter().count()).unwrap_or(vague)
    })?;
    if let Some(mistake) = review::fatal_mistake(&document, text) {
        return Err(Problem::Mistake(mistake));
    }
    document.assign_ids(ids);
    Ok(Opened { warnings: review::warnings(&document, text), document })
}

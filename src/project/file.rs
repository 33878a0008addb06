//! Opening and saving `.switchback` files.

use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_json::Value;

use super::document::VERSION;
use super::field::{Field, Remark};
use super::normalise::{Normalised, Unrecognised, normalise};
use super::review::{self, FlattenedFinishes, FlattenedValues};
use super::syntax::{SyntaxError, SyntaxTree};
use super::{Document, Fleet, HeightSource, IdLedger};
use crate::storage::atomic::{WriteError, write_with_backup};
use crate::storage::json;
use crate::storage::text;
use crate::terrain::DEMO_WATER_LEVEL_M;

pub const EXTENSION: &str = "switchback";
/// Far above any real project; it stops a heightmap that is named by mistake from being read whole.
const MAX_BYTES: u64 = 256 << 20;
/// Nobody reads more than this.
const MAX_WARNINGS: usize = 30;

#[derive(Debug)]
pub struct Opened {
    pub document: Document,
    pub warnings: Vec<String>,
}

#[derive(Debug, thiserror::Error)]
#[error("cannot open {}: {problem}", path.display())]
pub struct ProjectError {
    path: PathBuf,
    problem: ProjectProblem,
}

#[derive(Debug, thiserror::Error)]
enum ProjectProblem {
    #[error(transparent)]
    Text(#[from] text::TextError),
    #[error("the file is empty; restore it from a copy")]
    Empty,
    #[error(transparent)]
    Syntax(#[from] SyntaxError),
    #[error("its version is {0}, and this release reads 1 to {VERSION}; update Switchback")]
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

/// Its paths stay as they are written.
#[cfg(any(test, feature = "unstable"))]
pub fn from_json(project: &serde_json::Value) -> Document {
    parse(&project.to_string(), &IdLedger::default()).expect("a test or a benchmark wrote it").document
}

fn folder_of(path: &Path) -> &Path {
    path.parent().unwrap_or(Path::new(""))
}

fn parse(text: &str, ids: &IdLedger) -> Result<Opened, ProjectProblem> {
    #[derive(Deserialize)]
    #[serde(expecting = "a project, which is an object with \"version\" and \"terrain\"")]
    struct Versioned {
        version: u64,
    }
    let tree = SyntaxTree::parse(text)?.ok_or(ProjectProblem::Empty)?;
    let mistake = |remark| ProjectProblem::Mistake(tree.locate(remark));
    let Normalised { json, unknown_fields } = normalise(&tree).map_err(mistake)?;
    // The version comes first, because a newer file may differ in every other way.
    let Versioned { version } = deserialize(&json).map_err(mistake)?;
    if !(1..=VERSION).contains(&version) {
        return Err(ProjectProblem::Version(version));
    }
    for (list, most) in [("places", Document::MAX_PLACES), ("vehicles", Fleet::MAX_COUNT)] {
        if let Some(count) = json[list].as_array().map(Vec::len).filter(|&count| count > most) {
            return Err(ProjectProblem::Mistake(format!(
                "it has {count} {list}, and the limit is {most}; split the project"
            )));
        }
    }
    let mut document: Document = deserialize(&json).map_err(|vague| {
        let exact = deserialize::<FlattenedValues>(&json).err().or(deserialize::<FlattenedFinishes>(&json).err());
        mistake(exact.filter(|exact| exact.field.0.len() > vague.field.0.len()).unwrap_or(vague))
    })?;
    if let Some(remark) = review::fatal_mistake(&document) {
        return Err(mistake(remark));
    }
    document.assign_ids(ids);
    document.has_typos = unknown_fields.iter().any(|unknown| unknown.meant.is_some());
    let unknown = unknown_fields.iter().map(|Unrecognised { field, meant, misfit }| match (meant, misfit) {
        (Some(meant), _) => {
            field.remark(format_args!("an unknown field, which is kept but not used; did you mean {meant:?}?"))
        }
        (_, Some(misfit)) => {
            field.remark(format_args!("{misfit}; it is not used, and is saved with the prefix \"my_\""))
        }
        _ => field.remark("an unknown field, which is kept but not used"),
    });
    let mut remarks = unknown.chain(review::warnings(&document));
    let mut warnings: Vec<String> = remarks.by_ref().take(MAX_WARNINGS).map(|remark| tree.locate(remark)).collect();
    warnings.extend(remarks.next().map(|_| "there are more warnings than these".into()));
    Ok(Opened { document, warnings })
}

fn deserialize<'a, T: Deserialize<'a>>(json: &'a Value) -> Result<T, Remark> {
    serde_path_to_error::deserialize(json).map_err(|error| {
        Field::from(error.path()).remark(format_args!("{}; correct it in a text editor", error.inner()))
    })
}

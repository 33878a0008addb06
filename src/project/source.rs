//! Where a document's terrain comes from.

use std::path::{Path, PathBuf};

use glam::{DVec2, DVec3};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use typed_path::Utf8WindowsPath;

use super::Unknown;
use crate::terrain::ReadOptions;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(expecting = "an object with a \"heightmap\"")]
pub struct TerrainSource {
    pub heightmap: HeightSource,
    #[serde(flatten)]
    pub read: ReadOptions,
    /// Ground below this height is under water.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub water_level: Option<f64>,
    /// An image whose light pixels are water.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub water_mask: Option<LinkedFile>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub origin: Option<Origin>,
    #[serde(flatten)]
    pub(super) unknown: Unknown,
}

/// Where the map's south-west sample lies in exports.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "an origin must be [x, y] or [x, y, z]")]
pub enum Origin {
    Plan(#[schemars(with = "[f64; 2]")] DVec2),
    Raised(#[schemars(with = "[f64; 3]")] DVec3),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(from = "PathBuf", into = "PathBuf")]
pub enum HeightSource {
    /// The generated landscape. Saving writes it to a file, since a later release may generate another.
    Demo,
    File(LinkedFile),
}

/// A file that a project refers to.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(from = "PathBuf", into = "PathBuf")]
pub struct LinkedFile {
    /// In an open document it doesn't depend on the project's folder.
    pub path: PathBuf,
    /// The project file gave it as an absolute path, of any operating system, so it is saved as one.
    stays_absolute: bool,
}

impl TerrainSource {
    pub fn new(heightmap: HeightSource, read: ReadOptions) -> Self {
        Self { heightmap, read, water_level: None, water_mask: None, origin: None, unknown: Unknown::new() }
    }

    /// What exports add to every position.
    pub fn shift_m(&self) -> DVec3 {
        match self.origin {
            None => DVec3::ZERO,
            Some(Origin::Plan(shift_m)) => shift_m.extend(0.0),
            Some(Origin::Raised(shift_m)) => shift_m,
        }
    }

    /// Its own files, and the masks of the zones on it.
    pub(super) fn inputs_with<'a>(
        &'a self,
        zone_masks: impl Iterator<Item = &'a LinkedFile>,
    ) -> impl Iterator<Item = &'a Path> {
        let masks = self.water_mask.iter().chain(zone_masks);
        self.heightmap.path().into_iter().chain(masks.map(|file| &*file.path))
    }

    pub(super) fn files_mut(&mut self) -> impl Iterator<Item = &mut LinkedFile> {
        let heightmap = match &mut self.heightmap {
            HeightSource::Demo => None,
            HeightSource::File(file) => Some(file),
        };
        heightmap.into_iter().chain(&mut self.water_mask)
    }
}

impl HeightSource {
    pub fn file(path: &Path) -> Self {
        Self::File(LinkedFile::new(path))
    }

    pub fn path(&self) -> Option<&Path> {
        self.linked_file().map(|file| &*file.path)
    }

    pub(super) fn linked_file(&self) -> Option<&LinkedFile> {
        match self {
            Self::Demo => None,
            Self::File(file) => Some(file),
        }
    }
}

impl LinkedFile {
    pub fn new(path: &Path) -> Self {
        Self { path: path.to_owned(), stays_absolute: false }
    }

    /// Whether it is absolute only on another operating system, as `D:\maps` is on Linux.
    pub fn is_foreign(&self) -> bool {
        !self.path.is_absolute() && has_root(&self.path)
    }

    pub(super) fn resolve_from(&mut self, folder: &Path) {
        if self.stays_absolute {
            return;
        }
        // A project written by hand on Windows should open elsewhere too.
        let portable =
            self.path.to_str().filter(|_| !folder.join(&self.path).exists()).map(|path| path.replace('\\', "/"));
        self.path = folder.join(portable.map_or_else(|| self.path.clone(), PathBuf::from));
    }

    pub(super) fn make_relative_to(&mut self, folder: &Path) {
        if self.stays_absolute {
            return;
        }
        let [path, folder] = [&self.path, folder].map(absolute);
        // A path that was given from this folder stays as it was typed, even through a link or a missing folder.
        let relative = path.strip_prefix(&folder).map(Path::to_owned).ok().or_else(|| {
            // `..` has to climb the real folders, but a linked file keeps its own name.
            let real_path = path.parent().zip(path.file_name()).map(|(parent, name)| real(parent).join(name));
            let (path, folder) = (real_path.unwrap_or_else(|| real(&path)), real(&folder));
            let is_same_drive = path.components().next() == folder.components().next();
            pathdiff::diff_paths(path, folder).filter(|_| is_same_drive)
        });
        let parts: Option<Vec<&str>> =
            relative.as_ref().and_then(|path| path.iter().map(|part| part.to_str()).collect());
        self.path = parts.map_or(path, |parts| if parts.is_empty() { ".".into() } else { parts.join("/").into() });
    }
}

/// Windows knows the roots of all systems: a drive, a share, and either slash.
fn has_root(path: &Path) -> bool {
    path.to_str().is_some_and(|path| Utf8WindowsPath::new(path).has_root())
}

fn absolute(path: &Path) -> PathBuf {
    std::path::absolute(Path::new(".").join(path)).unwrap_or_else(|_| path.to_owned())
}

/// With links followed, as far as the path exists.
fn real(path: &Path) -> PathBuf {
    let followed = |start: &Path| Some(start.canonicalize().ok()?.join(path.strip_prefix(start).ok()?));
    path.ancestors().find_map(followed).unwrap_or_else(|| path.to_owned())
}

impl From<PathBuf> for LinkedFile {
    fn from(path: PathBuf) -> Self {
        Self { stays_absolute: path.is_absolute() || has_root(&path), path }
    }
}

impl From<LinkedFile> for PathBuf {
    fn from(file: LinkedFile) -> Self {
        file.path
    }
}

impl From<PathBuf> for HeightSource {
    fn from(path: PathBuf) -> Self {
        Self::File(path.into())
    }
}

impl From<HeightSource> for PathBuf {
    fn from(source: HeightSource) -> Self {
        source.path().map(Path::to_owned).unwrap_or_default()
    }
}

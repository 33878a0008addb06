//! Small files beside a heightmap that say what it doesn't.

use std::path::{Path, PathBuf};

use glam::{DAffine2, DVec2};
use serde::Deserialize;

use crate::storage::text;
use crate::terrain::read::error::Problem;
use crate::terrain::read::source::Source;

const MAX_BYTES: u64 = 1 << 20;
const WORLD_FILES: [&str; 11] = ["tfw", "tifw", "tiffw", "pgw", "pngw", "jgw", "jpgw", "jpegw", "bpw", "bmpw", "wld"];
/// These replace a heightmap's extension.
const DESCRIPTIONS: [&str; 3] = ["prj", "hdr", "json"];
/// These follow it.
const ADDITIONS: [&str; 2] = ["aux.xml", "msk"];

pub fn is_sidecar(path: &Path) -> bool {
    let mut all = WORLD_FILES.iter().chain(&DESCRIPTIONS).chain(&["xml", "msk", "ovr"]);
    path.extension().is_some_and(|own| all.any(|extension| own.eq_ignore_ascii_case(extension)))
}

/// Every path at which a heightmap may have one.
pub fn paths_beside(heightmap: &Path) -> impl Iterator<Item = PathBuf> {
    let cased = WORLD_FILES.into_iter().chain(DESCRIPTIONS).flat_map(|own| [own.to_owned(), own.to_uppercase()]);
    cased.map(|own| heightmap.with_extension(own)).chain(ADDITIONS.map(|own| heightmap.with_added_extension(own)))
}

/// Those that a heightmap has. A gzip file's may be named after the file within.
pub fn found_beside(heightmap: &Path) -> Vec<PathBuf> {
    let has_extension =
        |path: &Path, wanted: &str| path.extension().is_some_and(|own| own.eq_ignore_ascii_case(wanted));
    let mut paths: Vec<PathBuf> = paths_beside(heightmap).collect();
    if has_extension(heightmap, "gz") {
        paths.extend(paths_beside(&heightmap.with_extension("")));
    }
    paths.retain(|path| if has_extension(path, "json") { description_in(path).is_some() } else { path.is_file() });
    paths
}

/// Unreal's description of a RAW file.
#[derive(Deserialize)]
pub struct RawDescription {
    #[serde(alias = "Width")]
    pub width: usize,
    #[serde(alias = "Height")]
    pub height: usize,
    /// Unreal's own spelling comes first.
    #[serde(rename = "bbp", alias = "bpp", alias = "BBP", alias = "BPP")]
    pub bits: Option<usize>,
}

pub fn text(path: &Path) -> Option<String> {
    // Opening a pipe would wait for ever.
    path.is_file().then(|| text::read(path, MAX_BYTES))?.ok()
}

pub fn read(path: &Path) -> Result<String, Problem> {
    text::read(path, MAX_BYTES)
        .map_err(|error| Problem::Text(format!("{} beside it can't be read: {error}", name_of(path))))
}

fn name_of(path: &Path) -> std::ffi::os_str::Display<'_> {
    path.file_name().unwrap_or_default().display()
}

pub fn path_beside(source: &Source, extension: &str) -> Option<PathBuf> {
    [extension.to_owned(), extension.to_uppercase()]
        .iter()
        .map(|cased| source.path.with_extension(cased))
        .find(|path| path.is_file())
}

pub fn beside(source: &Source, extension: &str) -> Option<String> {
    text(&path_beside(source, extension)?)
}

pub fn raw_description(source: &Source) -> Option<RawDescription> {
    description_in(&path_beside(source, "json")?)
}

/// A JSON file of another shape, such as an export of the same name, is not one.
fn description_in(path: &Path) -> Option<RawDescription> {
    serde_json::from_str(&text(path)?).ok()
}

/// From a pixel's corner, as in GeoTIFF, though the file gives its centre.
pub fn world_file(source: &Source) -> Result<Option<DAffine2>, Problem> {
    // Files of two types may share a name, and then the first letter tells whose it is.
    let own = source.path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    let is_its_own = |extension: &&str| *extension == "wld" || own.starts_with(&extension[..1]);
    let is_tiff_by_content = !own.starts_with(['p', 'j', 'b']);
    let mut extensions =
        WORLD_FILES.into_iter().filter(|own| is_its_own(own) || (is_tiff_by_content && own.starts_with('t')));
    let Some(path) = extensions.find_map(|extension| path_beside(source, extension)) else { return Ok(None) };
    let numbers: Vec<f64> =
        read(&path)?.split_whitespace().map_while(|word| word.replace(',', ".").parse().ok()).collect();
    let steps = numbers.first_chunk().ok_or_else(|| {
        Problem::Text(format!(
            "{} beside it is not six plain numbers; correct it, or give the cell size",
            name_of(&path)
        ))
    })?;
    Ok(Some(DAffine2::from_cols_array(steps) * DAffine2::from_translation(DVec2::splat(-0.5))))
}

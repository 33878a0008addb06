//! Small files beside a heightmap that say what it doesn't.

use std::path::Path;

use glam::{DAffine2, DVec2};
use serde::Deserialize;

use super::Source;
use crate::storage::text;

const MAX_BYTES: u64 = 1 << 20;

/// Unreal's description of a RAW file.
#[derive(Deserialize)]
pub(super) struct RawDescription {
    #[serde(alias = "Width")]
    pub width: usize,
    #[serde(alias = "Height")]
    pub height: usize,
    /// Unreal's own spelling comes first.
    #[serde(rename = "bbp", alias = "bpp", alias = "BBP", alias = "BPP")]
    pub bits: Option<usize>,
}

pub(super) fn text(path: &Path) -> Option<String> {
    // Opening a pipe would wait for ever.
    path.is_file().then(|| text::read(path, MAX_BYTES))?.ok()
}

pub(super) fn beside(source: &Source, extension: &str) -> Option<String> {
    [extension.to_owned(), extension.to_uppercase()].iter().find_map(|cased| text(&source.path.with_extension(cased)))
}

/// A JSON file of another shape, such as an export of the same name, is not one.
pub(super) fn raw_description(source: &Source) -> Option<RawDescription> {
    serde_json::from_str(&beside(source, "json")?).ok()
}

/// From a pixel's corner, as in GeoTIFF, though the file gives its centre.
pub(super) fn world_file(source: &Source) -> Option<DAffine2> {
    let text = ["tfw", "tifw", "wld"].into_iter().find_map(|extension| beside(source, extension))?;
    let numbers: Vec<f64> = text.split_whitespace().map_while(|word| word.replace(',', ".").parse().ok()).collect();
    Some(DAffine2::from_cols_array(numbers.first_chunk()?) * DAffine2::from_translation(DVec2::splat(-0.5)))
}

//! Small files beside a heightmap that say what it doesn't.

use std::io::Read;
use std::path::Path;

use glam::{DAffine2, DVec2};
use serde::Deserialize;

use super::Source;
use super::placement::GeoKeys;

const MAX_BYTES: u64 = 1 << 20;
/// No map in metres has cells this small at coordinates that are a longitude and a latitude.
const LARGEST_CELL_DEGREES: f64 = 0.02;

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
    let mut bytes = Vec::new();
    std::fs::File::open(Some(path).filter(|path| path.is_file())?)
        .ok()?
        .take(MAX_BYTES)
        .read_to_end(&mut bytes)
        .ok()?;
    Some(encoding_rs::UTF_8.decode(&bytes).0.into_owned())
}

fn beside(source: &Source, extension: &str) -> Option<String> {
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

/// An element of the file in which GDAL keeps what a format has no room for.
fn auxiliary(source: &Source, element: &str) -> Option<String> {
    let xml = text(&source.path.with_added_extension("aux.xml"))?;
    let document = roxmltree::Document::parse(&xml).ok()?;
    document.root_element().children().find(|node| node.has_tag_name(element))?.text().map(String::from)
}

pub(super) fn auxiliary_transform(source: &Source) -> Option<DAffine2> {
    let numbers: Vec<f64> =
        auxiliary(source, "GeoTransform")?.split(',').map_while(|word| word.trim().parse().ok()).collect();
    let &[x, x_per_col, x_per_row, y, y_per_col, y_per_row] = numbers.first_chunk()?;
    Some(DAffine2::from_cols_array(&[x_per_col, y_per_col, x_per_row, y_per_row, x, y]))
}

/// The unit of a file's coordinates, from its `.prj` or `.aux.xml` file or else from their size.
pub(super) fn system(source: &Source, model_from_pixel: DAffine2, notes: &mut Vec<String>) -> GeoKeys {
    let described = beside(source, "prj").or_else(|| auxiliary(source, "SRS")).unwrap_or_default().to_uppercase();
    if described.trim_start().starts_with("GEOG") || described.split_whitespace().any(|word| word == "GEOGRAPHIC") {
        return GeoKeys::degrees();
    }
    // A vertical system has a unit of its own, and comes last.
    let plan = described.split("VERT").next().unwrap_or_default();
    let unit_m = last_unit_m(plan).or_else(|| unit_named_m(plan, "UNITS"));
    if let Some(unit_m) = unit_m {
        return GeoKeys::projected(unit_m);
    }
    let is_tiny = model_from_pixel.matrix2.x_axis.length() < LARGEST_CELL_DEGREES;
    if is_tiny
        && model_from_pixel.translation.abs().cmple([360.0, 90.5].into()).all()
        && source.options.cell_size.is_none()
    {
        notes.push(
            "The file's positions look like degrees, and are taken so. If they are not, give --cell-size M.".into(),
        );
        return GeoKeys::degrees();
    }
    GeoKeys::default()
}

pub(super) fn height_unit_m(source: &Source) -> Option<f64> {
    let described = beside(source, "prj")?.to_uppercase();
    described
        .split_once("VERT")
        .and_then(|(_, vertical)| last_unit_m(vertical))
        .or_else(|| unit_named_m(&described, "ZUNITS"))
}

/// In well-known text.
fn last_unit_m(described: &str) -> Option<f64> {
    described.rsplit_once("UNIT[")?.1.split([',', ']']).nth(1)?.trim().parse().ok()
}

/// In ArcInfo's older form.
fn unit_named_m(described: &str, key: &str) -> Option<f64> {
    super::band::named_unit_m(described.split_whitespace().skip_while(|&word| word != key).nth(1)?)
}

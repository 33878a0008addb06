//! Cell size, height unit and nodata, from the tags that GeoTIFF and GDAL add to a TIFF.

use glam::{DAffine2, DVec2};
use tiff::decoder::ifd::Value;
use tiff::tags::Tag;

use super::header::Survey;
use super::row::Scale;
use super::tiff::TiffDecoder;
use super::{CellSize, Problem, RawSize};
use crate::terrain::{Georeference, Heightmap};

const GDAL_METADATA_TAG: u16 = 42112;
const FOOT_M: f64 = 0.3048;
const US_SURVEY_FOOT_M: f64 = 1200.0 / 3937.0;
const WGS84_RADIUS_M: f64 = 6_378_137.0;
const WGS84_ECCENTRICITY_SQ: f64 = 0.006_694_379_990_14;

const GEOGRAPHIC_MODEL: u16 = 2;
const PIXEL_IS_POINT: u16 = 2;
const USER_DEFINED: u16 = 32767;
const WEB_MERCATOR: u16 = 3857;

fn geo_keys(decoder: &mut TiffDecoder) -> Result<GeoKeys, Problem> {
    Ok(GeoKeys {
        directory: decoder.find_tag_unsigned_vec(Tag::GeoKeyDirectoryTag)?.unwrap_or_default(),
        doubles: doubles(decoder, Tag::GeoDoubleParamsTag)?,
        citations: text(decoder, Tag::GeoAsciiParamsTag),
    })
}

pub(super) fn georeference(
    decoder: &mut TiffDecoder,
    heights: &Heightmap,
    is_flipped: bool,
) -> Result<Option<Georeference>, Problem> {
    let is_sound = |transform: &DAffine2| transform.is_finite() && transform.matrix2.determinant() != 0.0;
    let Some(model_from_pixel) = model_from_pixel(decoder)?.filter(is_sound) else { return Ok(None) };
    let keys = geo_keys(decoder)?;
    let centre = if keys.code(Key::RasterType) == Some(PIXEL_IS_POINT) { 0.0 } else { 0.5 };
    let (first_row, rows_per_north) = if is_flipped { (0.0, 1.0) } else { (heights.rows() as f64 - 1.0, -1.0) };
    let pixel_from_map = DAffine2::from_translation(DVec2::new(0.0, first_row) + centre)
        * DAffine2::from_scale(DVec2::new(1.0, rows_per_north) / heights.cell_m());
    let system =
        if keys.code(Key::ModelType) == Some(GEOGRAPHIC_MODEL) { Key::GeographicSystem } else { Key::ProjectedSystem };
    let is_kept = |[id, ..]: &&[u16; 4]| *id != Key::RasterType as u16 && *id < Key::VerticalSystem as u16;
    let entries: Vec<[u16; 4]> = keys.directory.as_chunks().0.iter().skip(1).filter(is_kept).copied().collect();
    Ok(Some(Georeference {
        world_from_map: model_from_pixel * pixel_from_map,
        epsg: keys.code(system).filter(|code| (1..USER_DEFINED).contains(code)),
        keys: [1, 1, 0, entries.len() as u16].into_iter().chain(entries.into_flattened()).collect(),
        doubles: keys.doubles,
        citations: keys.citations,
    }))
}

pub(super) fn survey(decoder: &mut TiffDecoder, size: RawSize, notes: &mut Vec<String>) -> Result<Survey, Problem> {
    let keys = geo_keys(decoder)?;
    let model_from_pixel = model_from_pixel(decoder)?;
    let band = BandMetadata::parse(&text(decoder, Tag::from_u16_exhaustive(GDAL_METADATA_TAG)));

    let height_unit_m = keys.height_unit_m().or(band.unit_m);
    if height_unit_m.is_none() && keys.plan_unit_m().is_some_and(|unit_m| unit_m != 1.0) {
        notes.push(
            "The file's positions are not in metres, but it names no unit for heights, so those are taken as metres. \
             If they are feet, name the unit in the file: gdal_edit.py -units ft FILE."
                .into(),
        );
    }
    let names_scale = height_unit_m.is_some() || band.scale.is_some() || band.offset.is_some();
    let unit_m = height_unit_m.unwrap_or(1.0);
    let scale = Scale { zero_m: band.offset.unwrap_or(0.0) * unit_m, step_m: band.scale.unwrap_or(1.0) * unit_m };
    Ok(Survey {
        is_georeferenced: model_from_pixel.is_some() || !keys.directory.is_empty(),
        cell_size: model_from_pixel.and_then(|transform| cell_size(transform, size, &keys, notes)),
        scale: names_scale.then_some(scale),
        nodata: text(decoder, Tag::GdalNodata).trim().parse().ok(),
    })
}

fn doubles(decoder: &mut TiffDecoder, tag: Tag) -> Result<Vec<f64>, Problem> {
    Ok(decoder.find_tag(tag)?.map(Value::into_f64_vec).transpose()?.unwrap_or_default())
}

/// Empty where the tag is absent or not UTF-8, as accented names in older files are not.
fn text(decoder: &mut TiffDecoder, tag: Tag) -> String {
    decoder.get_tag_ascii_string(tag).unwrap_or_default()
}

/// From a column and row to the file's own coordinates.
fn model_from_pixel(decoder: &mut TiffDecoder) -> Result<Option<DAffine2>, Problem> {
    if let [dx, dy, ..] = doubles(decoder, Tag::ModelPixelScaleTag)?[..] {
        let step = DVec2::new(dx, -dy);
        let origin = match doubles(decoder, Tag::ModelTiepointTag)?[..] {
            [col, row, _, x, y, ..] => DVec2::new(x, y) - DVec2::new(col, row) * step,
            _ => DVec2::ZERO,
        };
        return Ok(Some(DAffine2::from_translation(origin) * DAffine2::from_scale(step)));
    }
    Ok(match doubles(decoder, Tag::ModelTransformationTag)?[..] {
        [x_per_col, x_per_row, _, x, y_per_col, y_per_row, _, y, ..] => {
            Some(DAffine2::from_cols_array(&[x_per_col, y_per_col, x_per_row, y_per_row, x, y]))
        }
        _ => None,
    })
}

fn cell_size(model_from_pixel: DAffine2, size: RawSize, keys: &GeoKeys, notes: &mut Vec<String>) -> Option<CellSize> {
    let centre = model_from_pixel.transform_point2(DVec2::new(size.cols as f64, size.rows as f64) / 2.0);
    let unit_m = if keys.code(Key::ModelType) == Some(GEOGRAPHIC_MODEL) {
        let unit_rad = keys.angle_unit_rad();
        metres_per_radian(centre.y * unit_rad) * unit_rad
    } else {
        DVec2::splat(keys.plan_unit_m().unwrap_or(1.0))
    };

    let (col_step, row_step) = (model_from_pixel.matrix2.x_axis, model_from_pixel.matrix2.y_axis);
    if col_step.y != 0.0 || row_step.x != 0.0 || col_step.x < 0.0 {
        notes.push("The file is turned or mirrored from north. Its columns are taken to run east.".into());
    } else if row_step.y > 0.0 {
        notes.push("The file says that its first row is the south edge. To read it so, use --flip-rows.".into());
    }
    if keys.code(Key::ProjectedSystem) == Some(WEB_MERCATOR) {
        let stretch = libm::cosh(centre.y / WGS84_RADIUS_M);
        notes.push(format!(
            "The file is in Web Mercator, whose distances here are {stretch:.2} times those on the ground. \
             Reproject it for true grades."
        ));
    }

    let cell = CellSize { east_m: (col_step * unit_m).length(), north_m: (row_step * unit_m).length() }.validated();
    if cell.is_err() {
        notes.push("The file's own cell size is out of range and is ignored. Set it with --cell-size M.".into());
    }
    cell.ok()
}

/// Along the parallel and along the meridian. Other ellipsoids differ from WGS 84 by about 0.01%.
fn metres_per_radian(latitude_rad: f64) -> DVec2 {
    let (sin, cos) = libm::sincos(latitude_rad);
    let squash = 1.0 - WGS84_ECCENTRICITY_SQ * sin * sin;
    DVec2::new(cos, (1.0 - WGS84_ECCENTRICITY_SQ) / squash) * WGS84_RADIUS_M / squash.sqrt()
}

#[derive(Clone, Copy)]
enum Key {
    ModelType = 1024,
    RasterType = 1025,
    GeographicSystem = 2048,
    AngularUnit = 2054,
    ProjectedSystem = 3072,
    LinearUnit = 3076,
    LinearUnitSize = 3077,
    VerticalSystem = 4096,
    VerticalUnit = 4099,
}

/// The GeoTIFF key directory, whose values are mostly EPSG codes.
struct GeoKeys {
    directory: Vec<u16>,
    doubles: Vec<f64>,
    citations: String,
}

impl GeoKeys {
    /// After a header, each entry is a key, the tag that holds its value, a count, and the value or its index.
    fn entry(&self, key: Key, holding_tag: u16) -> Option<u16> {
        let mut entries = self.directory.as_chunks::<4>().0.iter().skip(1);
        entries.find(|[id, tag, ..]| *id == key as u16 && *tag == holding_tag).map(|[.., value]| *value)
    }

    fn code(&self, key: Key) -> Option<u16> {
        self.entry(key, 0)
    }

    fn double(&self, key: Key) -> Option<f64> {
        self.doubles.get(usize::from(self.entry(key, Tag::GeoDoubleParamsTag.to_u16())?)).copied()
    }

    fn angle_unit_rad(&self) -> f64 {
        match self.code(Key::AngularUnit) {
            Some(9101) => 1.0,
            Some(9103) => (1.0_f64 / 60.0).to_radians(),
            Some(9104) => (1.0_f64 / 3600.0).to_radians(),
            Some(9105 | 9106) => 0.9_f64.to_radians(),
            _ => 1.0_f64.to_radians(),
        }
    }

    fn plan_unit_m(&self) -> Option<f64> {
        let stated_m = self.code(Key::LinearUnit).and_then(length_unit_m).or(self.double(Key::LinearUnitSize));
        // GeoTIFF 1.1 leaves the unit to the system's code, but the name shows it: "A (ftUS) + B height".
        stated_m.or_else(|| unit_in_system_name_m(self.citations.split(['+', '|']).next()?))
    }

    fn height_unit_m(&self) -> Option<f64> {
        self.code(Key::VerticalUnit).and_then(length_unit_m).or_else(|| match self.code(Key::VerticalSystem)? {
            5702 | 6360 => Some(US_SURVEY_FOOT_M),
            8228 => Some(FOOT_M),
            _ => Some(unit_in_system_name_m(self.citations.split_once('+')?.1).unwrap_or(1.0)),
        })
    }
}

fn length_unit_m(epsg_code: u16) -> Option<f64> {
    match epsg_code {
        9001 => Some(1.0),
        9002 => Some(FOOT_M),
        9003 => Some(US_SURVEY_FOOT_M),
        9036 => Some(1000.0),
        1033 => Some(0.01),
        1025 => Some(0.001),
        _ => None,
    }
}

fn unit_in_system_name_m(name: &str) -> Option<f64> {
    if name.contains("(ftUS)") { Some(US_SURVEY_FOOT_M) } else { name.contains("(ft)").then_some(FOOT_M) }
}

/// What GDAL records about the first band's values.
#[derive(Default)]
struct BandMetadata {
    unit_m: Option<f64>,
    scale: Option<f64>,
    offset: Option<f64>,
}

impl BandMetadata {
    fn parse(xml: &str) -> Self {
        let Ok(document) = roxmltree::Document::parse(xml) else { return Self::default() };
        let item = |role| {
            let mut items = document.descendants().filter(|node| node.attribute("sample") == Some("0"));
            items.find(|node| node.attribute("role") == Some(role))?.text().map(str::trim)
        };
        let number = |role| item(role)?.parse().ok().filter(|value: &f64| value.is_finite());
        Self { unit_m: item("unittype").and_then(named_unit_m), scale: number("scale"), offset: number("offset") }
    }
}

fn named_unit_m(name: &str) -> Option<f64> {
    match name.to_lowercase().as_str() {
        "m" | "metre" | "metres" | "meter" | "meters" => Some(1.0),
        "ft" | "foot" | "feet" | "international foot" => Some(FOOT_M),
        "us survey foot" | "us survey feet" | "ftus" | "us-ft" | "foot_us" => Some(US_SURVEY_FOOT_M),
        "km" | "kilometre" | "kilometer" => Some(1000.0),
        "dm" | "decimetre" | "decimeter" => Some(0.1),
        "cm" | "centimetre" | "centimeter" => Some(0.01),
        "mm" | "millimetre" | "millimeter" => Some(0.001),
        _ => None,
    }
}

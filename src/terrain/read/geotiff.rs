//! Cell size, height unit and nodata, from the tags that GeoTIFF and GDAL add to a TIFF.

use glam::{DAffine2, DVec2};
use tiff::decoder::ifd::Value;
use tiff::tags::Tag;

use super::header::Survey;
use super::placement::{FOOT_M, GeoKeys, Placement, US_SURVEY_FOOT_M};
use super::row::Scale;
use super::tiff::TiffDecoder;
use super::{Problem, Source, sidecar};

const GDAL_METADATA_TAG: u16 = 42112;
fn geo_keys(decoder: &mut TiffDecoder) -> Result<GeoKeys, Problem> {
    Ok(GeoKeys {
        directory: decoder.find_tag_unsigned_vec(Tag::GeoKeyDirectoryTag)?.unwrap_or_default(),
        doubles: doubles(decoder, Tag::GeoDoubleParamsTag)?,
        citations: text(decoder, Tag::GeoAsciiParamsTag),
    })
}

pub(super) fn survey(source: &Source, decoder: &mut TiffDecoder, notes: &mut Vec<String>) -> Result<Survey, Problem> {
    let mut keys = geo_keys(decoder)?;
    let mut model_from_pixel = model_from_pixel(decoder)?;
    let beside = || sidecar::auxiliary_transform(source).or_else(|| sidecar::world_file(source));
if let Some(world) = model_from_pixel.is_none().then(beside).flatten() {
        notes.push("The cell size and position come from a file beside it.".into());
        if keys.directory.is_empty() {
            keys = sidecar::system(source, world, notes);
        }
        model_from_pixel = Some(world);
    }
    let own = BandMetadata::in_tag(&text(decoder, Tag::from_u16_exhaustive(GDAL_METADATA_TAG)));
    let band = BandMetadata::beside(source).or(own);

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
        placement: model_from_pixel.map(|model_from_pixel| Placement { model_from_pixel, keys }),
        scale: names_scale.then_some(scale),
        nodata: band.nodata.or(text(decoder, Tag::GdalNodata).trim().replace(',', ".").parse().ok()),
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

/// What GDAL records about the first band's values.
#[derive(Default)]
struct BandMetadata {
    unit_m: Option<f64>,
    scale: Option<f64>,
    offset: Option<f64>,
    nodata: Option<f64>,
}

impl BandMetadata {
    fn in_tag(xml: &str) -> Self {
        let Ok(document) = roxmltree::Document::parse(xml) else { return Self::default() };
        let item = |role| {
            let mut items = document.descendants().filter(|node| node.attribute("sample") == Some("0"));
            items.find(|node| node.attribute("role") == Some(role))?.text().map(str::trim)
        };
        let number = |role| item(role)?.parse().ok().filter(|value: &f64| value.is_finite());
        Self {
            unit_m: item("unittype").and_then(named_unit_m),
            scale: number("scale"),
            offset: number("offset"),
            nodata: None,
        }
    }

    /// GDAL puts it into an `.aux.xml` file when it can't or mustn't change the TIFF.
    fn beside(source: &Source) -> Self {
        let xml = sidecar::text(&source.path.with_added_extension("aux.xml")).unwrap_or_default();
        let Ok(document) = roxmltree::Document::parse(&xml) else { return Self::default() };
        let band = document
            .descendants()
            .find(|node| node.has_tag_name("PAMRasterBand") && node.attribute("band") == Some("1"));
        let item = |name| band?.children().find(|node| node.has_tag_name(name))?.text().map(str::trim);
        let number = |name| item(name)?.parse().ok().filter(|value: &f64| value.is_finite());
        let unit_m = item("UnitType").and_then(named_unit_m);
        Self { unit_m, scale: number("Scale"), offset: number("Offset"), nodata: number("NoDataValue") }
    }

    fn or(self, other: Self) -> Self {
        Self {
            unit_m: self.unit_m.or(other.unit_m),
            scale: self.scale.or(other.scale),
            offset: self.offset.or(other.offset),
            nodata: self.nodata.or(other.nodata),
        }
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

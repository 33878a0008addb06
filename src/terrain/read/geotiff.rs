//! Cell size, height unit and nodata, from the tags that GeoTIFF and GDAL add to a TIFF.

use glam::{DAffine2, DVec2};
use tiff::decoder::ifd::Value;
use tiff::tags::Tag;

use super::gdal::{Auxiliary, BandMetadata};
use super::geo_keys::GeoKeys;
use super::header::Survey;
use super::placement::Placement;
use super::tiff::TiffDecoder;
use super::{Problem, Source, prj, sidecar};

const GDAL_METADATA_TAG: u16 = 42112;
fn geo_keys(decoder: &mut TiffDecoder) -> Result<GeoKeys, Problem> {
    Ok(GeoKeys {
        directory: decoder.find_tag_unsigned_vec(Tag::GeoKeyDirectoryTag)?.unwrap_or_default(),
        doubles: doubles(decoder, Tag::GeoDoubleParamsTag)?,
        citations: text(decoder, Tag::GeoAsciiParamsTag),
    })
}

pub(super) fn survey(source: &Source, decoder: &mut TiffDecoder, notes: &mut Vec<String>) -> Result<Survey, Problem> {
    let (mut keys, auxiliary) = (geo_keys(decoder)?, Auxiliary::beside(source));
    let mut model_from_pixel = model_from_pixel(decoder)?;
    let world_file = || model_from_pixel.is_none().then(|| sidecar::world_file(source)).flatten();
    if let Some(world) = auxiliary.model_from_pixel.or_else(world_file) {
        notes.push("The cell size and position come from a file beside it.".into());
        if keys.directory.is_empty() {
            keys = prj::system(source, &auxiliary, world, notes);
        }
        model_from_pixel = Some(world);
    }
    let own = BandMetadata::in_tag(&text(decoder, Tag::from_u16_exhaustive(GDAL_METADATA_TAG)));
    let band = auxiliary.band.or(own);

    let scale = band.scale(keys.height_unit_m(), notes);
    if scale.is_none() && keys.is_plan_in_another_unit() {
        notes.push(
            "The file's positions are not in metres, but it names no unit for heights, so those are taken as metres. \
             If they are feet, name the unit in the file: gdal_edit.py -units ft FILE."
                .into(),
        );
    }
    let is_georeferenced = model_from_pixel.is_some() || !keys.directory.is_empty();
    let extras: Vec<u16> = decoder.find_tag_unsigned_vec(Tag::ExtraSamples)?.unwrap_or_default();
    Ok(Survey {
        is_georeferenced,
        has_alpha: is_georeferenced && extras.last().is_some_and(|&kind| kind > 0),
        placement: model_from_pixel.map(|model_from_pixel| Placement { model_from_pixel, keys }),
        scale,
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

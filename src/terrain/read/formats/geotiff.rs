//! Cell size, height unit and nodata, from the tags that GeoTIFF and GDAL add to a TIFF.

use glam::{DAffine2, DVec2};
use tiff::decoder::ifd::Value;
use tiff::tags::Tag;

use super::tiff_images::TiffDecoder;
use crate::advice::Note;
use crate::terrain::read::error::Problem;
use crate::terrain::read::first_release::FirstRelease;
use crate::terrain::read::header::Survey;
use crate::terrain::read::row::Scale;
use crate::terrain::read::source::Source;
use crate::terrain::read::survey::gdal::{Auxiliary, BandMetadata};
use crate::terrain::read::survey::geo_keys::GeoKeys;
use crate::terrain::read::survey::placement::Placement;
use crate::terrain::read::survey::system::CoordinateSystem;

const GDAL_METADATA_TAG: u16 = 42112;
fn geo_keys(decoder: &mut TiffDecoder) -> Result<GeoKeys, Problem> {
    Ok(GeoKeys {
        directory: decoder.find_tag_unsigned_vec(Tag::GeoKeyDirectoryTag)?.unwrap_or_default(),
        doubles: doubles(decoder, Tag::GeoDoubleParamsTag)?,
        citations: text(decoder, Tag::GeoAsciiParamsTag),
    })
}

pub fn survey(source: &Source, decoder: &mut TiffDecoder, notes: &mut Vec<Note>) -> Result<Survey, Problem> {
    let (keys, auxiliary, own_transform) = (geo_keys(decoder)?, Auxiliary::beside(source), model_from_pixel(decoder)?);
    let (has_keys, stated_unit, system) =
        (!keys.directory.is_empty(), keys.stated_unit(), CoordinateSystem::of_keys(keys));
    let in_tags = own_transform.map(|model_from_pixel| Placement { model_from_pixel, system: system.clone() });
    let is_overruled = own_transform.is_none() || auxiliary.model_from_pixel.is_some();
    let beside = is_overruled.then(|| Placement::beside(source, &auxiliary, notes)).flatten();
    let first_unit = match beside.as_ref().filter(|_| !source.was_gzipped) {
        Some(placement) => Some(if has_keys { stated_unit } else { placement.system.unit }),
        None => (has_keys || in_tags.is_some()).then_some(stated_unit),
    };
    let beside = beside.map(|own| if has_keys { Placement { system: system.clone(), ..own } } else { own });
    let placement = beside.or(in_tags);

    let in_tag = BandMetadata::in_tag(&text(decoder, Tag::from_u16_exhaustive(GDAL_METADATA_TAG)));
    let stated = auxiliary.band.or(in_tag.clone());
    let first_scale = if source.was_gzipped { &in_tag } else { &stated }.scale(system.height_unit_m, &mut Vec::new());
    let vertical = vertical_scale(decoder)?.filter(|_| system.keys.has_vertical_system());
    let band = stated.or(vertical.map(BandMetadata::scaled).unwrap_or_default());
    let system = placement.as_ref().map_or(&system, |placement| &placement.system);
    let scale = band.scale(system.height_unit_m, notes);
    notes.extend(system.doubt_about_heights().filter(|_| scale.is_none()));

    let is_georeferenced = placement.is_some() || has_keys;
    let extras: Vec<u16> = decoder.find_tag_unsigned_vec(Tag::ExtraSamples)?.unwrap_or_default();
    Ok(Survey {
        is_georeferenced,
        has_alpha: is_georeferenced && extras.last().is_some_and(|&kind| kind > 0),
        placement,
        scale,
        nodata: band.nodata.or(text(decoder, Tag::GdalNodata).trim().replace(',', ".").parse().ok()),
        first_release: FirstRelease { unit: first_unit, scale: first_scale, window: None },
        ..Survey::default()
    })
}

/// The third axis of the tie point and pixel scale. Writers fill it with anything unless they name a vertical system.
fn vertical_scale(decoder: &mut TiffDecoder) -> Result<Option<Scale>, Problem> {
    let [steps, tie] = [doubles(decoder, Tag::ModelPixelScaleTag)?, doubles(decoder, Tag::ModelTiepointTag)?];
    Ok(match (&steps[..], &tie[..]) {
        (&[_, _, step_m], &[_, _, stored, _, _, height_m, ..]) if step_m.is_normal() => {
            Some(Scale { zero_m: height_m - stored * step_m, step_m })
        }
        _ => None,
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

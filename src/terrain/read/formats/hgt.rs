//! An SRTM tile: one degree square, in big-endian whole metres, with its place in its name.

use glam::DVec2;

use super::raw::{self, RowLayout};
use super::raw_layout;
use crate::advice::Note;
use crate::terrain::crs::PlanUnit;
use crate::terrain::read::error::Problem;
use crate::terrain::read::first_release::FirstRelease;
use crate::terrain::read::grid::check_size;
use crate::terrain::read::header::{Header, Survey};
use crate::terrain::read::interpretation::Scaled;
use crate::terrain::read::options::{RawFormat, RawSize};
use crate::terrain::read::row::{PixelLayout, SampleType};
use crate::terrain::read::source::Source;
use crate::terrain::read::survey::placement::Placement;
use crate::terrain::read::survey::system::CoordinateSystem;

const VOID: f64 = -32_768.0;
/// At three arcseconds and at one. Far from the equator, some tiles have half as many columns.
const SIZES: [RawSize; 3] =
    [RawSize { cols: 1201, rows: 1201 }, RawSize { cols: 3601, rows: 3601 }, RawSize { cols: 1801, rows: 3601 }];

fn usual_size(source: &Source) -> Option<RawSize> {
    SIZES.into_iter().find(|size| 2 * (size.cols * size.rows) as u64 == source.length_bytes)
}

/// For a file whose name doesn't say.
pub fn is_tile(source: &Source) -> Result<bool, Problem> {
    let is_big_endian = || raw_layout::choose(source, &[RawFormat::U16le, RawFormat::U16be], 1, usual_size(source));
    Ok(usual_size(source).is_some() && is_big_endian()?.is_some_and(|layout| layout.format == RawFormat::U16be))
}

pub fn read(source: &Source, notes: &mut Vec<Note>) -> Result<Scaled, Problem> {
    let side = (source.length_bytes / 2).isqrt() as usize;
    let square = (2 * (side * side) as u64 == source.length_bytes).then_some(RawSize { cols: side, rows: side });
    let size = usual_size(source).or(square).ok_or(Problem::Damaged("its length is not that of a tile".into()))?;
    check_size(size)?;
    let corner = south_west_degrees(&source.path.file_name().unwrap_or_default().to_string_lossy());
    if corner.is_none() {
        notes.push("The name doesn't give the tile's place, as N42E001.hgt does, so its cell size is unknown.".into());
    }
    let placement = corner.map(|corner| {
        let step = (size.as_dvec2() - 1.0).recip();
        let model_from_pixel = Placement::north_up(corner + DVec2::Y + step * DVec2::new(-0.5, 0.5), step);
        Placement { model_from_pixel, system: CoordinateSystem::wgs84() }
    });
    let layout = PixelLayout { sample: SampleType::I16, big_endian: true, channels: 1 };
    let first_release = FirstRelease { unit: Some(PlanUnit::DEGREE), ..FirstRelease::default() };
    let survey = Survey { is_georeferenced: true, placement, nodata: Some(VOID), first_release, ..Survey::default() };
    raw::read_samples(source, Header { size, layout, survey }, RowLayout::packed(size, layout), notes)
}

fn south_west_degrees(name: &str) -> Option<DVec2> {
    let signed = |text: &[u8], [plus, minus]: [u8; 2], most: f64| {
        let degrees = f64::from(str::from_utf8(&text[1..]).ok()?.parse::<u8>().ok()?);
        [(plus, degrees), (minus, -degrees)]
            .into_iter()
            .find(|own| own.0 == text[0] && degrees <= most)
            .map(|own| own.1)
    };
    let corner = |text: &[u8]| Some(DVec2::new(signed(&text[3..], *b"EW", 180.0)?, signed(&text[..3], *b"NS", 90.0)?));
    name.to_ascii_uppercase().as_bytes().windows(7).find_map(corner)
}

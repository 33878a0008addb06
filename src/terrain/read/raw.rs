//! Headerless rows of samples.

use std::io::{BufReader, Read, Seek, SeekFrom};

use rayon::prelude::*;

use super::grid::{Band, Grid, check_size};
use super::header::{Header, Scaled, Survey};
use super::row::{PixelLayout, RowConverter, SampleType, mark_voids};
use super::{Problem, RawFormat, RawSize, Source};

/// Enough to make opening the file again negligible, and few enough to cancel promptly.
const SAMPLES_PER_BAND: usize = 1 << 20;

pub(super) fn read(
    source: &Source,
    named_format: Option<RawFormat>,
    notes: &mut Vec<String>,
) -> Result<Scaled, Problem> {
    let format = match source.options.raw_format.or(named_format) {
        Some(format) => format,
        None => guess_format(source, notes)?,
    };
    let length_bytes = source.length_bytes;
    let size = fitting_size(source, format).ok_or(match source.options.raw_size {
        Some(size) => Problem::RawSizeMismatch { length_bytes, size, format },
        None => Problem::RawNotSquare { length_bytes, format },
    })?;
    check_size(size)?;
    if source.options.raw_size.is_none() {
        notes.push(format!("The file is assumed to be a square of {size} samples. Set it with --raw-size WxH."));
    }

    let header = Header { size, layout: layout_of(format), survey: Survey::default() };
    let interpretation = header.interpret(source.options, notes)?;
    let mut grid = Grid::new(size, source.options.flip_rows)?;
    source.task.expect_steps(size.rows);
    grid.bands(SAMPLES_PER_BAND.div_ceil(size.cols))
        .try_for_each(|band| read_band(source, size.cols, &interpretation.converter, band))?;
    interpretation.finish(grid, notes)
}

fn read_band(source: &Source, cols: usize, converter: &RowConverter, mut band: Band) -> Result<(), Problem> {
    source.task.check()?;
    let mut stored_row = vec![0; cols * converter.layout.bytes()];
    // Long rows bypass the buffer, and short ones share a system call.
    let mut file = BufReader::new(source.open()?);
    file.seek(SeekFrom::Start(band.first_file_row as u64 * stored_row.len() as u64))?;
    for row in 0..band.rows() {
        let heights_m = band.row_mut(row);
        if converter.changes_nothing() {
            file.read_exact(bytemuck::cast_slice_mut(heights_m))?;
            mark_voids(heights_m);
        } else {
            file.read_exact(&mut stored_row)?;
            converter.convert(&stored_row, heights_m);
        }
    }
    source.task.finish_steps(band.rows());
    Ok(())
}

fn layout_of(format: RawFormat) -> PixelLayout {
    let sample = match format {
        RawFormat::U8 => SampleType::U8,
        RawFormat::U16le | RawFormat::U16be => SampleType::U16,
        RawFormat::F32le | RawFormat::F32be => SampleType::F32,
    };
    PixelLayout { sample, big_endian: matches!(format, RawFormat::U16be | RawFormat::F32be), channels: 1 }
}

/// The given size or else a square, if that accounts for every byte of the file.
fn fitting_size(source: &Source, format: RawFormat) -> Option<RawSize> {
    let sample_bytes = layout_of(format).bytes() as u64;
    let side = (source.length_bytes / sample_bytes).isqrt() as usize;
    let size = source.options.raw_size.unwrap_or(RawSize { cols: side, rows: side });
    (size.cols as u64 * size.rows as u64 * sample_bytes == source.length_bytes).then_some(size)
}

fn guess_format(source: &Source, notes: &mut Vec<String>) -> Result<RawFormat, Problem> {
    let fits = |format| fitting_size(source, format).is_some();
    // Every square of floats is as long as a square of bytes with twice the side.
    let format = match (fits(RawFormat::U8), fits(RawFormat::F32le)) {
        (true, true) if starts_with_float_heights(source)? => RawFormat::F32le,
        (true, _) => RawFormat::U8,
        (false, true) => RawFormat::F32le,
        (false, false) => RawFormat::U16le,
    };
    notes.push(format!("The samples are assumed to be {format}. Set their type with --raw-format."));
    Ok(format)
}

/// Bytes misread as floats have wild exponents.
fn starts_with_float_heights(source: &Source) -> Result<bool, Problem> {
    let mut start = Vec::new();
    source.open()?.take(1 << 20).read_to_end(&mut start)?;
    let is_plausible = |value: f32| value == 0.0 || !value.is_finite() || (1e-12..1e6).contains(&value.abs());
    Ok(start.as_chunks().0.iter().all(|&bytes| is_plausible(f32::from_le_bytes(bytes))))
}

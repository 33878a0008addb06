//! Headerless rows of samples.

use std::io::{BufReader, Read, Seek, SeekFrom};

use rayon::prelude::*;

use super::grid::{Band, check_size};
use super::header::{Header, Scaled, Survey};
use super::raw_layout::{self, Layout};
use super::row::{RowConverter, mark_voids};
use super::{Problem, RawFormat, RawSize, Source, sidecar};

/// Enough to make opening the file again negligible, and few enough to cancel promptly.
const SAMPLES_PER_BAND: usize = 1 << 20;

pub(super) fn read(source: &Source, named: Option<RawFormat>, notes: &mut Vec<String>) -> Result<Scaled, Problem> {
    let Layout { format, size, .. } = layout(source, named, notes)?;
    check_size(size)?;
    read_samples(source, &Header { size, layout: raw_layout::pixels_of(format), survey: Survey::default() }, notes)
}

/// Under a name that says nothing, a file counts as RAW only if it plainly is ground.
pub(super) fn read_unnamed(source: &Source, notes: &mut Vec<String>) -> Result<Scaled, Problem> {
    match layout(source, None, &mut Vec::new()) {
        Ok(layout) if layout.is_evident => read(source, None, notes),
        _ => Err(Problem::UnknownFormat),
    }
}

fn layout(source: &Source, named: Option<RawFormat>, notes: &mut Vec<String>) -> Result<Layout, Problem> {
    use RawFormat::{F32be, F32le, U8, U16be, U16le};
    let (options, length_bytes) = (source.options, source.length_bytes);
    let described = sidecar::raw_description(source).filter(|_| options.raw_size.is_none());
    let size = options.raw_size.or(described.as_ref().map(|own| RawSize { cols: own.width, rows: own.height }));
    let named_bits = named.map(|format| 8 * raw_layout::pixels_of(format).bytes());
    let formats = match (&options.raw_format, described.as_ref().and_then(|own| own.bits).or(named_bits)) {
        (Some(given), _) => std::slice::from_ref(given),
        (None, Some(8)) => &[U8],
        (None, Some(16)) => &[U16le, U16be],
        (None, Some(32)) => &[F32le, F32be],
        (None, _) => &[U16le, F32le, U8, U16be, F32be],
    };
    let layout = raw_layout::choose(source, formats, size)?.ok_or(match size {
        Some(size) if described.is_some() => Problem::SidecarMismatch { length_bytes, size },
        Some(size) => Problem::RawSizeMismatch { length_bytes, size, format: formats[0] },
        None => Problem::RawLayoutUnknown { length_bytes },
    })?;
    let Layout { format, size: chosen, .. } = layout;
    notes.extend(match size {
        Some(_) => described.map(|_| {
            format!("The size, {chosen}, comes from the JSON file beside it. Override it with --raw-size WxH.")
        }),
        None if chosen.cols == chosen.rows => {
            Some(format!("The file is assumed to be a square of {chosen} samples. Set it with --raw-size WxH."))
        }
        None => Some(format!(
            "The file is taken as {chosen} samples, which gives the smoothest ground. Set it with --raw-size WxH."
        )),
    });
    if options.raw_format.or(named) != Some(format) {
        let reason = if layout.is_evident { ", which gives the smoothest ground" } else { "" };
        notes.push(format!("The samples are assumed to be {format}{reason}. Set their type with --raw-format."));
    }
    Ok(layout)
}

pub(super) fn read_samples(source: &Source, header: &Header, notes: &mut Vec<String>) -> Result<Scaled, Problem> {
    let (size, interpretation) = (header.size, header.interpret(source.options, notes)?);
    let mut grid = interpretation.grid()?;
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

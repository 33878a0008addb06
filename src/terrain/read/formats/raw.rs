//! Headerless rows of samples.

use std::io::{BufReader, Read, Seek, SeekFrom};

use rayon::prelude::*;

use super::raw_channels;
use super::raw_layout::{self, RawLayout};
use crate::advice::{Note, Setting};
use crate::terrain::read::error::Problem;
use crate::terrain::read::grid::{Band, check_size};
use crate::terrain::read::header::{Header, Survey};
use crate::terrain::read::interpretation::{Interpretation, Scaled};
use crate::terrain::read::options::{RawFormat, RawSize};
use crate::terrain::read::row::{PixelLayout, RowConverter, mark_voids};
use crate::terrain::read::source::Source;
use crate::terrain::read::survey::sidecar;

/// Enough to make opening the file again negligible, and few enough to cancel promptly.
const SAMPLES_PER_BAND: usize = 1 << 20;

/// Where a file's rows lie.
#[derive(Clone, Copy)]
pub struct RowLayout {
    pub skip_bytes: u64,
    pub stride_bytes: u64,
}

impl RowLayout {
    pub fn packed(size: RawSize, layout: PixelLayout) -> Self {
        Self { skip_bytes: 0, stride_bytes: (size.cols * layout.bytes()) as u64 }
    }
}

pub fn read(source: &Source, named: Option<RawFormat>, notes: &mut Vec<Note>) -> Result<Scaled, Problem> {
    let RawLayout { format, size, channels, .. } = layout(source, named, notes)?;
    check_size(size)?;
    let layout = raw_layout::pixels_of(format, channels);
    read_samples(source, Header { size, layout, survey: Survey::default() }, RowLayout::packed(size, layout), notes)
}

/// Under a name that says nothing, a file counts as RAW only if it plainly is ground.
pub fn read_unnamed(source: &Source, notes: &mut Vec<Note>) -> Result<Scaled, Problem> {
    match layout(source, None, &mut Vec::new()) {
        Ok(layout) if layout.is_evident => read(source, None, notes),
        _ => Err(Problem::UnknownFormat),
    }
}

fn layout(source: &Source, named: Option<RawFormat>, notes: &mut Vec<Note>) -> Result<RawLayout, Problem> {
    use RawFormat::{F32be, F32le, U8, U16be, U16le};
    let (options, length_bytes) = (source.options, source.length_bytes);
    let described = sidecar::raw_description(source).filter(|_| options.raw_size.is_none());
    let size = options.raw_size.or(described.as_ref().map(|own| RawSize { cols: own.width, rows: own.height }));
    let formats_of = |bits: Option<usize>| match (&options.raw_format, bits) {
        (Some(given), _) => std::slice::from_ref(given),
        (None, Some(8)) => &[U8][..],
        (None, Some(16)) => &[U16le, U16be],
        (None, Some(32)) => &[F32le, F32be],
        (None, _) => &[U16le, F32le, U8, U16be, F32be],
    };
    let bits_of = |format| 8 * raw_layout::pixels_of(format, 1).bytes();
    let stated_bits =
        options.raw_format.map(bits_of).or(described.as_ref().and_then(|own| own.bits)).or(named.map(bits_of));
    let (formats, mut layout) = (formats_of(stated_bits), None);
    if let Some(found) =
        raw_channels::detect(source)?.filter(|own| stated_bits.is_none_or(|bits| bits == own.sample_bits))
    {
        let (mut first_plane, channels) = (*source, if found.are_planes { 1 } else { found.count });
        first_plane.length_bytes /= (found.count / channels) as u64;
        layout = raw_layout::choose(&first_plane, formats_of(Some(found.sample_bits)), channels, size)?;
    }
    // Where the size is known, the length gives the channels even if they differ.
    for channels in if size.is_some() { &[1, 3, 4, 2][..] } else { &[1] } {
        if layout.is_none() {
            layout = raw_layout::choose(source, formats, *channels, size)?;
        }
    }
    let layout = layout.ok_or(match size {
        Some(size) if described.is_some() => Problem::SidecarMismatch { length_bytes, size },
        Some(size) => Problem::RawSizeMismatch { length_bytes, size, format: formats[0] },
        None => Problem::RawLayoutUnknown { length_bytes },
    })?;
    let RawLayout { format, size: chosen, .. } = layout;
    let guess = match size {
        Some(_) => described.map(|_| format!("The size, {chosen}, comes from the JSON file beside it.")),
        None if chosen.cols == chosen.rows => Some(format!("The file is assumed to be a square of {chosen} samples.")),
        None => Some(format!("The file is taken as {chosen} samples, which gives the smoothest ground.")),
    };
    notes.extend(guess.map(|text| Note::about(&[Setting::RawSize], text)));
    if options.raw_format.or(named) != Some(format) {
        let reason = if layout.is_evident { ", which gives the smoothest ground" } else { "" };
        notes.push(Note::about(&[Setting::RawFormat], format!("The samples are assumed to be {format}{reason}.")));
    }
    Ok(layout)
}

pub fn read_samples(
    source: &Source,
    header: Header,
    rows: RowLayout,
    notes: &mut Vec<Note>,
) -> Result<Scaled, Problem> {
    let (size, interpretation) = (header.size, Interpretation::new(header, source, notes)?);
    let mut grid = interpretation.grid()?;
    source.task.expect_steps(size.rows);
    grid.bands(SAMPLES_PER_BAND.div_ceil(size.cols))
        .try_for_each(|band| read_band(source, size.cols, rows, &interpretation.converter, band))?;
    interpretation.finish(grid, notes)
}

fn read_band(
    source: &Source,
    cols: usize,
    rows: RowLayout,
    converter: &RowConverter,
    mut band: Band,
) -> Result<(), Problem> {
    source.task.check()?;
    let mut stored_row = vec![0; cols * converter.layout.bytes()];
    // Long rows bypass the buffer, and short ones share a system call.
    let mut file = BufReader::new(source.open()?);
    file.seek(SeekFrom::Start(rows.skip_bytes + band.first_file_row as u64 * rows.stride_bytes))?;
    for row in 0..band.rows() {
        let heights_m = band.row_mut(row);
        if converter.changes_nothing() {
            file.read_exact(bytemuck::cast_slice_mut(heights_m))?;
            mark_voids(heights_m);
        } else {
            file.read_exact(&mut stored_row)?;
            converter.convert(&stored_row, heights_m);
        }
        file.seek_relative(rows.stride_bytes as i64 - stored_row.len() as i64)?;
    }
    source.task.finish_steps(band.rows());
    Ok(())
}

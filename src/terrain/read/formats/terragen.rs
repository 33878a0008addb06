//! Terragen's `.ter` file: a few tagged fields, then 16-bit heights from the south row up.

use std::io::Read;

use super::raw::{self, RowLayout};
use crate::advice::Note;
use crate::terrain::read::error::Problem;
use crate::terrain::read::grid::check_size;
use crate::terrain::read::header::{Header, Survey};
use crate::terrain::read::interpretation::Scaled;
use crate::terrain::read::options::{CellSize, RawSize};
use crate::terrain::read::row::{PixelLayout, SampleType, Scale};
use crate::terrain::read::source::Source;

pub const SIGNATURE: &[u8] = b"TERRAGENTERRAIN ";
/// Metres in a terrain unit, along each axis.
const USUAL_SCALE_M: [f64; 3] = [30.0; 3];

pub fn read(source: &Source, notes: &mut Vec<Note>) -> Result<Scaled, Problem> {
    let mut start = Vec::new();
    source.open()?.take(256).read_to_end(&mut start)?;
    let mut words = start[SIGNATURE.len()..].as_chunks::<4>().0.iter().copied();
    let mut next = || words.next().ok_or(Problem::Damaged("it has no heights".into()));
    let (mut side, mut cols, mut rows, mut scale_m) = (0, None, None, USUAL_SCALE_M);
    let [step, base] = loop {
        let (tag, value) = (next()?, next()?);
        let count = usize::from(u16::from_le_bytes([value[0], value[1]]));
        match &tag {
            b"SIZE" => side = count + 1,
            b"XPTS" => cols = Some(count),
            b"YPTS" => rows = Some(count),
            b"SCAL" => scale_m = [value, next()?, next()?].map(|word| f32::from_le_bytes(word).into()),
            b"ALTW" => break [0, 2].map(|at| f64::from(i16::from_le_bytes([value[at], value[at + 1]]))),
            _ => {}
        }
    };
    let size = RawSize { cols: cols.unwrap_or(side), rows: rows.unwrap_or(side) };
    check_size(size)?;
    let skip_bytes = (start.len() / 4 - words.len()) as u64 * 4;
    source.check_holds(size, skip_bytes + 2 * (size.cols * size.rows) as u64)?;
    let [east_m, north_m, up_m] = scale_m;
    let survey = Survey {
        cell_size: CellSize { east_m, north_m }.validated().ok(),
        starts_south: true,
        scale: Some(Scale { zero_m: base * up_m, step_m: step * up_m / 65_536.0 }),
        ..Survey::default()
    };
    let layout = PixelLayout { sample: SampleType::I16, big_endian: false, channels: 1 };
    let rows = RowLayout { skip_bytes, ..RowLayout::packed(size, layout) };
    raw::read_samples(source, Header { size, layout, survey }, rows, notes)
}

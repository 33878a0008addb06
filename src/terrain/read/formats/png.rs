//! PNG of every colour type and depth, decoded on one thread while another turns its rows into metres.

use std::fs::File;
use std::io::BufReader;

use png::{BitDepth, Decoder, DecodingError, Reader, Transformations};

use crate::advice::Note;
use crate::terrain::read::error::Problem;
use crate::terrain::read::grid::{Band, check_size};
use crate::terrain::read::header::{Header, Survey};
use crate::terrain::read::interpretation::{Interpretation, Scaled};
use crate::terrain::read::options::RawSize;
use crate::terrain::read::row::{PixelLayout, RowConverter, SampleType};
use crate::terrain::read::source::Source;

/// The most that deflate can shrink anything.
pub const DEFLATE_BEST_RATIO: u64 = 1032;
/// Enough to make handing a batch over negligible, and few enough to stay in the cache.
const BATCH_BYTES: usize = 1 << 20;

/// The pixels that one pass over the image covers.
struct Pass {
    first_col: usize,
    first_row: usize,
    col_step: usize,
    row_step: usize,
}

/// One row of one pass.
struct Scanline {
    pass: &'static Pass,
    row: usize,
    pixels: usize,
}

const SINGLE_PASS: &[Pass] = &[Pass { first_col: 0, first_row: 0, col_step: 1, row_step: 1 }];

/// The decoder interleaves passes only into a full-size buffer of its own sample type.
const ADAM7_PASSES: &[Pass] = &[
    Pass { first_col: 0, first_row: 0, col_step: 8, row_step: 8 },
    Pass { first_col: 4, first_row: 0, col_step: 8, row_step: 8 },
    Pass { first_col: 0, first_row: 4, col_step: 4, row_step: 8 },
    Pass { first_col: 2, first_row: 0, col_step: 4, row_step: 4 },
    Pass { first_col: 0, first_row: 2, col_step: 2, row_step: 4 },
    Pass { first_col: 1, first_row: 0, col_step: 2, row_step: 2 },
    Pass { first_col: 0, first_row: 1, col_step: 1, row_step: 2 },
];

pub fn read(source: &Source, notes: &mut Vec<Note>) -> Result<Scaled, Problem> {
    let mut decoder = Decoder::new(BufReader::new(source.open()?));
    // Looks up palettes and widens 1, 2 and 4 bits to 8, which keeps every fraction exact.
    decoder.set_transformations(Transformations::EXPAND);
    decoder.set_ignore_text_chunk(true);
    decoder.set_ignore_iccp_chunk(true);

    let info = decoder.read_header_info()?;
    let size = RawSize { cols: info.width as usize, rows: info.height as usize };
    check_size(size)?;
    let stored_bytes = u64::from(info.width) * u64::from(info.height) * info.bits_per_pixel() as u64 / 8;
    source.check_holds(size, stored_bytes / DEFLATE_BEST_RATIO)?;
    let lines = scanlines(if info.interlaced { ADAM7_PASSES } else { SINGLE_PASS }, size);
    let mut reader = decoder.read_info()?;
    let (colour, depth) = reader.output_color_type();
    let sample = if depth == BitDepth::Sixteen { SampleType::U16 } else { SampleType::U8 };
    let layout = PixelLayout { sample, big_endian: true, channels: colour.samples() };
    let interpretation =
        Interpretation::new(Header { size, layout, survey: Survey::beside(source, notes) }, source, notes)?;

    let mut grid = interpretation.grid()?;
    let (mut image, converter) = (grid.whole(), &interpretation.converter);
    source.task.expect_steps(lines.len());
    let (mut decoded, mut decoded_bytes, mut next_bytes) = (&lines[..0], Vec::new(), Vec::new());
    // The empty batch at the end gives the last one its turn.
    for next in lines.chunks(BATCH_BYTES.div_ceil(size.cols * layout.bytes())).chain([&lines[..0]]) {
        source.task.check()?;
        let decode = || decode(&mut reader, next, layout, &mut next_bytes);
        rayon::join(decode, || convert(decoded, &decoded_bytes, converter, &mut image)).0?;
        source.task.finish_steps(decoded.len());
        decoded = next;
        std::mem::swap(&mut decoded_bytes, &mut next_bytes);
    }
    // The checksum that covers the last rows comes after them.
    reader.finish()?;
    interpretation.finish(grid, notes)
}

fn scanlines(passes: &'static [Pass], size: RawSize) -> Vec<Scanline> {
    let of_pass = |pass: &'static Pass| {
        let pixels = (size.cols - pass.first_col).div_ceil(pass.col_step);
        (pass.first_row..size.rows).step_by(pass.row_step).map(move |row| Scanline { pass, row, pixels })
    };
    passes.iter().filter(|pass| pass.first_col < size.cols).flat_map(of_pass).collect()
}

fn decode(
    reader: &mut Reader<BufReader<File>>,
    lines: &[Scanline],
    layout: PixelLayout,
    bytes: &mut Vec<u8>,
) -> Result<(), Problem> {
    bytes.clear();
    for Scanline { row, pixels, .. } in lines {
        let whole = reader.next_row()?.filter(|line| line.data().len() == pixels * layout.bytes());
        bytes.extend_from_slice(whole.ok_or_else(|| Problem::Damaged(format!("row {row} is incomplete")))?.data());
    }
    Ok(())
}

fn convert(lines: &[Scanline], mut bytes: &[u8], converter: &RowConverter, image: &mut Band) {
    let mut heights_m = Vec::new();
    for &Scanline { pass, row, pixels } in lines {
        let stored;
        (stored, bytes) = bytes.split_at(pixels * converter.layout.bytes());
        if pass.col_step == 1 {
            converter.convert(stored, image.row_mut(row));
        } else {
            heights_m.resize(pixels, 0.0);
            converter.convert(stored, &mut heights_m);
            let targets = image.row_mut(row)[pass.first_col..].iter_mut().step_by(pass.col_step);
            targets.zip(&heights_m).for_each(|(target, height_m)| *target = *height_m);
        }
    }
}

impl From<DecodingError> for Problem {
    fn from(error: DecodingError) -> Self {
        Self::damaged(error)
    }
}

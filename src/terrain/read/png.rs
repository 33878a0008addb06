//! PNG of every colour type and depth, decoded a row at a time.

use std::io::BufReader;

use png::{BitDepth, Decoder, DecodingError, Transformations};

use super::grid::check_size;
use super::header::{Header, Scaled, Survey};
use super::row::{PixelLayout, SampleType};
use super::{Problem, RawSize, Source};

/// The most that deflate can shrink anything.
pub(super) const DEFLATE_BEST_RATIO: u64 = 1032;

/// The pixels that one pass over the image covers.
struct Pass {
    first_col: usize,
    first_row: usize,
    col_step: usize,
    row_step: usize,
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

pub(super) fn read(source: &Source, notes: &mut Vec<String>) -> Result<Scaled, Problem> {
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
    let passes = if info.interlaced { ADAM7_PASSES } else { SINGLE_PASS };
    let passes = passes.iter().filter(|pass| pass.first_col < size.cols);
    let rows_of = |pass: &Pass| (pass.first_row..size.rows).step_by(pass.row_step);

    let mut reader = decoder.read_info()?;
    let (colour, depth) = reader.output_color_type();
    let sample = if depth == BitDepth::Sixteen { SampleType::U16 } else { SampleType::U8 };
    let layout = PixelLayout { sample, big_endian: true, channels: colour.samples() };
    let interpretation = Header { size, layout, survey: Survey::default() }.interpret(source.options, notes)?;

    let mut grid = interpretation.grid()?;
    let mut image = grid.whole();
    let mut pass_heights_m = vec![0.0; size.cols];
    source.task.expect_steps(passes.clone().flat_map(rows_of).count());
    for pass in passes {
        pass_heights_m.resize((size.cols - pass.first_col).div_ceil(pass.col_step), 0.0);
        for row in rows_of(pass) {
            source.task.check()?;
            let pixels =
                reader.next_row()?.filter(|pixels| pixels.data().len() == pass_heights_m.len() * layout.bytes());
            let pixels = pixels.ok_or_else(|| Problem::Damaged(format!("row {row} is incomplete")))?;
            interpretation.converter.convert(pixels.data(), &mut pass_heights_m);
            let targets = image.row_mut(row)[pass.first_col..].iter_mut().step_by(pass.col_step);
            targets.zip(&pass_heights_m).for_each(|(target, height_m)| *target = *height_m);
            source.task.finish_steps(1);
        }
    }
    // The checksum that covers the last rows comes after them.
    reader.finish()?;
    interpretation.finish(grid, notes)
}

impl From<DecodingError> for Problem {
    fn from(error: DecodingError) -> Self {
        Self::Damaged(error.to_string())
    }
}

//! JPEG, BMP and TGA, which hold 8 bits and are decoded whole.

use std::io::BufReader;

use image::{ImageDecoder, ImageError, ImageFormat, ImageReader};
use rayon::prelude::*;

use crate::advice::Note;
use crate::terrain::read::error::Problem;
use crate::terrain::read::grid::check_size;
use crate::terrain::read::header::{Header, Survey};
use crate::terrain::read::interpretation::{Interpretation, Scaled};
use crate::terrain::read::options::RawSize;
use crate::terrain::read::row::{PixelLayout, SampleType};
use crate::terrain::read::source::Source;

/// The most pixels that a byte can stand for, in a blank JPEG.
const BEST_PIXELS_PER_BYTE: u64 = 512;

pub fn read(source: &Source, format: ImageFormat, notes: &mut Vec<Note>) -> Result<Scaled, Problem> {
    let mut reader = ImageReader::with_format(BufReader::new(source.open()?), format);
    reader.no_limits();
    let decoder = reader.into_decoder()?;
    let size = RawSize { cols: decoder.dimensions().0 as usize, rows: decoder.dimensions().1 as usize };
    check_size(size)?;
    source.check_holds(size, (size.cols * size.rows) as u64 / BEST_PIXELS_PER_BYTE)?;
    if format == ImageFormat::Jpeg && !is_whole_jpeg(&std::fs::read(source.path)?) {
        return Err(Problem::Damaged("its end is missing".into()));
    }
    let layout =
        PixelLayout { channels: decoder.color_type().channel_count().into(), ..PixelLayout::native(SampleType::U8) };
    if decoder.color_type().bytes_per_pixel() != decoder.color_type().channel_count() {
        return Err(Problem::Unsupported("this picture's depth".into()));
    }
    let loss = if format == ImageFormat::Jpeg { ", and its compression leaves ripples in the ground" } else { "" };
    notes.push(format!("This format has a precision of only 8 bits{loss}. A 16-bit PNG or an EXR is better.").into());
    let interpretation =
        Interpretation::new(Header { size, layout, survey: Survey::beside(source, notes) }, source, notes)?;
    let mut pixels =
        bytemuck::try_zeroed_vec(decoder.total_bytes() as usize).map_err(|()| Problem::OutOfMemory(size))?;
    source.task.expect_steps(1);
    decoder.read_image(&mut pixels)?;
    source.task.check()?;
    let (mut grid, row_bytes) = (interpretation.grid()?, size.cols * layout.bytes());
    grid.bands(1).for_each(|mut row| {
        interpretation.converter.convert(&pixels[row.first_file_row * row_bytes..][..row_bytes], row.row_mut(0));
    });
    source.task.finish_steps(1);
    interpretation.finish(grid, notes)
}

/// The decoder fills a missing part with grey. A whole file has an end marker after its last scan's start.
fn is_whole_jpeg(bytes: &[u8]) -> bool {
    bytes.windows(2).rev().find(|marker| matches!(marker, [0xff, 0xd9 | 0xda])).is_some_and(|last| last[1] == 0xd9)
}

impl From<ImageError> for Problem {
    fn from(error: ImageError) -> Self {
        match error {
            ImageError::Unsupported(feature) => Self::Unsupported(format!("this kind of picture ({feature})")),
            other => Self::damaged(other),
        }
    }
}

//! TIFF and BigTIFF, decoded in parallel, a strip or a row of tiles at a time.

use rayon::prelude::*;
use tiff::decoder::ChunkType;
use tiff::tags::{CompressionMethod, PlanarConfiguration, SampleFormat, Tag};
use tiff::{ColorType, TiffError};

use super::geotiff;
use super::lerc::{self, LercChunks};
use super::png::DEFLATE_BEST_RATIO;
use super::tiff_images::{Images, TiffDecoder};
use crate::advice::Note;
use crate::terrain::read::error::Problem;
use crate::terrain::read::grid::{Band, Grid, check_size};
use crate::terrain::read::header::Header;
use crate::terrain::read::interpretation::{Interpretation, Scaled};
use crate::terrain::read::limits::MAX_SIDE;
use crate::terrain::read::options::{RawSize, ReadOptions};
use crate::terrain::read::row::{ChannelPick, PixelLayout, RowConverter, SampleType};
use crate::terrain::read::source::Source;

pub fn read(source: &Source, notes: &mut Vec<Note>) -> Result<Scaled, Problem> {
    let images = Images::of(source, notes)?;
    let mut decoder = images.open(images.heights)?;
    let (cols, rows) = decoder.dimensions()?;
    let size = RawSize { cols: cols as usize, rows: rows as usize };
    check_size(size)?;
    let header = Header { size, layout: layout(&mut decoder)?, survey: geotiff::survey(source, &mut decoder, notes)? };
    let interpretation = Interpretation::new(header, source, notes)?;
    let chunks = Chunks::new(source, &mut decoder, size, interpretation.converter.clone())?;
    chunks.check_file_holds_them(&mut decoder, source.length_bytes)?;
    let mut grid = interpretation.grid()?;
    source.task.expect_steps(size.rows);
    grid.bands(chunks.chunk_size.rows).try_for_each_init(
        || None,
        |own_decoder, mut band| {
            source.task.check()?;
            let decoder = match own_decoder {
                Some(decoder) => decoder,
                None => own_decoder.insert(images.open(images.heights)?),
            };
            chunks.read_band(decoder, &mut band).inspect(|()| source.task.finish_steps(band.rows()))
        },
    )?;
    images.mask.map(|mask| apply_mask(&mut images.open(mask)?, size, &mut grid)).transpose()?;
    apply_mask_beside(source, size, &mut grid)?;
    interpretation.finish(grid, notes)
}

/// GDAL may keep a TIFF's mask in a second TIFF, which is black on voids.
fn apply_mask_beside(source: &Source, size: RawSize, grid: &mut Grid) -> Result<(), Problem> {
    let (path, options, task) =
        (source.path.with_added_extension("msk"), ReadOptions::default(), source.task.subtask());
    if !path.is_file() {
        return Ok(());
    }
    let mask = source.part(&path, &task).and_then(|part| read(&part.with_options(&options), &mut Vec::new()));
    source.task.check()?;
    let mask = mask.ok().filter(|mask| mask.header.size == size);
    let mask = mask.ok_or(Problem::Damaged("the .msk file beside it is no mask of its size".into()))?.heightmap;
    let mut whole = grid.whole();
    for row in 0..size.rows {
        let masked =
            whole.row_mut(row).iter_mut().zip(mask.row(size.rows - 1 - row)).filter(|(_, shade)| **shade == 0.0);
        masked.for_each(|(height_m, _)| *height_m = f32::NAN);
    }
    Ok(())
}

/// GDAL's mask has a bit for each sample, which is clear on a void.
fn apply_mask(mask: &mut TiffDecoder, size: RawSize, grid: &mut Grid) -> Result<(), Problem> {
    let (chunk_cols, chunk_rows) = mask.chunk_dimensions();
    if mask.dimensions()? != (size.cols as u32, size.rows as u32)
        || mask.colortype()? != ColorType::Gray(1)
        || chunk_cols as usize > MAX_SIDE
    {
        return Err(Problem::Unsupported("a TIFF with this kind of mask".into()));
    }
    let (across, mut whole) = ((size.cols as u32).div_ceil(chunk_cols), grid.whole());
    for index in 0..across * (size.rows as u32).div_ceil(chunk_rows) {
        let (mut bits, (cols, rows)) =
            (vec![0; mask.image_chunk_buffer_layout(index)?.len], mask.chunk_data_dimensions(index));
        mask.read_chunk_bytes(index, &mut bits)?;
        for (row, bits) in (0..rows).zip(bits.chunks_exact(cols.div_ceil(8) as usize)) {
            let heights_m = &mut whole.row_mut((index / across * chunk_rows + row) as usize)
                [(index % across * chunk_cols) as usize..];
            (0..cols as usize).filter(|col| bits[col / 8] << (col % 8) < 128).for_each(|col| heights_m[col] = f32::NAN);
        }
    }
    Ok(())
}

fn layout(decoder: &mut TiffDecoder) -> Result<PixelLayout, Problem> {
    let colour = decoder.colortype()?;
    if !matches!(colour, ColorType::Gray(_) | ColorType::RGB(_) | ColorType::RGBA(_) | ColorType::Multiband { .. }) {
        return Err(Problem::Unsupported(format!("a TIFF of colour type {colour:?}")));
    }
    let formats = decoder.find_tag_unsigned_vec(Tag::SampleFormat)?.unwrap_or_default();
    let format = formats.first().copied().map_or(SampleFormat::Uint, SampleFormat::from_u16_exhaustive);
    let sample = match (format, colour.bit_depth()) {
        (SampleFormat::Uint, 8) => SampleType::U8,
        (SampleFormat::Uint, 16) => SampleType::U16,
        (SampleFormat::Uint, 32) => SampleType::U32,
        (SampleFormat::Uint, 64) => SampleType::U64,
        (SampleFormat::Int, 8) => SampleType::I8,
        (SampleFormat::Int, 16) => SampleType::I16,
        (SampleFormat::Int, 32) => SampleType::I32,
        (SampleFormat::Int, 64) => SampleType::I64,
        (SampleFormat::IEEEFP, 16) => SampleType::F16,
        (SampleFormat::IEEEFP, 32) => SampleType::F32,
        (SampleFormat::IEEEFP, 64) => SampleType::F64,
        (_, bits) => return Err(Problem::Unsupported(format!("a TIFF of {bits}-bit {format:?} samples"))),
    };
    // The decoder hands over samples in this machine's byte order.
    Ok(PixelLayout { channels: colour.num_samples().into(), ..PixelLayout::native(sample) })
}

/// The strips or tiles that hold the heights, in reading order.
struct Chunks<'a> {
    lerc: Option<LercChunks<'a>>,
    image_size: RawSize,
    chunk_size: RawSize,
    chunks: Vec<TiffChunk>,
    converter: RowConverter,
}

struct TiffChunk {
    index: u32,
    offset: u64,
    /// Zero for a chunk that a sparse file leaves out.
    stored_bytes: u64,
}

impl<'a> Chunks<'a> {
    fn new(
        source: &Source<'a>,
        decoder: &mut TiffDecoder,
        image_size: RawSize,
        mut converter: RowConverter,
    ) -> Result<Self, Problem> {
        let (cols, rows) = decoder.chunk_dimensions();
        let chunk_size = RawSize { cols: cols as usize, rows: image_size.rows.min(rows as usize) };
        if chunk_size.cols > MAX_SIDE {
            return Err(Problem::TooLarge(chunk_size));
        }

        let mut plane = 0;
        if decoder.find_tag_unsigned(Tag::PlanarConfiguration)? == Some(PlanarConfiguration::Planar.to_u16()) {
            let ChannelPick::Channel(channel) = converter.pick else {
                return Err(Problem::Unsupported("an encoding on a TIFF with separate colour planes".into()));
            };
            plane = channel;
            converter.pick = ChannelPick::Channel(0);
            converter.layout.channels = 1;
        }

        let [offsets_tag, lengths_tag] = match decoder.get_chunk_type() {
            ChunkType::Strip => [Tag::StripOffsets, Tag::StripByteCounts],
            ChunkType::Tile => [Tag::TileOffsets, Tag::TileByteCounts],
        };
        let per_plane = image_size.cols.div_ceil(chunk_size.cols) * image_size.rows.div_ceil(chunk_size.rows);
        // The decoder has checked that both lists have an entry for every chunk.
        let extents = decoder.get_tag_u64_vec(offsets_tag)?.into_iter().zip(decoder.get_tag_u64_vec(lengths_tag)?);
        let chunks = extents.zip(0..).map(|((offset, stored_bytes), index)| TiffChunk { index, offset, stored_bytes });
        Ok(Self {
            lerc: LercChunks::of(source, decoder)?,
            image_size,
            chunk_size,
            chunks: chunks.skip(plane * per_plane).take(per_plane).collect(),
            converter,
        })
    }

    fn check_file_holds_them(&self, decoder: &mut TiffDecoder, length_bytes: u64) -> Result<(), Problem> {
        let compression = decoder.find_tag_unsigned(Tag::Compression)?;
        let best_ratio = match compression.map_or(CompressionMethod::None, CompressionMethod::from_u16_exhaustive) {
            CompressionMethod::None => 1,
            CompressionMethod::PackBits => 64,
            CompressionMethod::Deflate | CompressionMethod::OldDeflate => DEFLATE_BEST_RATIO,
            CompressionMethod::LZW | CompressionMethod::ModernJPEG => 4096,
            CompressionMethod::ZSTD => 32_768,
            // A level tile takes a few bytes, whatever its size.
            CompressionMethod::Unknown(lerc::COMPRESSION) => 1 << 16,
            other => return Err(Problem::Unsupported(format!("TIFF compression {other:?}"))),
        };
        let mut decoded_bytes = 0;
        let mut end_bytes = 0;
        for chunk in self.chunks.iter().filter(|chunk| chunk.stored_bytes > 0) {
            let (cols, rows) = decoder.chunk_data_dimensions(chunk.index);
            decoded_bytes += u64::from(cols) * u64::from(rows) * self.converter.layout.bytes() as u64;
            end_bytes = chunk.offset.saturating_add(chunk.stored_bytes).max(end_bytes);
        }
        if end_bytes > length_bytes || decoded_bytes / best_ratio > length_bytes {
            return Err(Problem::ClaimsTooMuch { size: self.image_size, length_bytes });
        }
        Ok(())
    }

    fn read_band(&self, decoder: &mut TiffDecoder, band: &mut Band) -> Result<(), Problem> {
        let across = self.image_size.cols.div_ceil(self.chunk_size.cols);
        let chunks = &self.chunks[band.first_file_row / self.chunk_size.rows * across..][..across];
        let fits_in_band =
            decoder.get_chunk_type() == ChunkType::Strip && self.converter.layout.bytes() <= size_of::<f32>();
        for (chunk, first_col) in chunks.iter().zip((0..).step_by(self.chunk_size.cols)) {
            let cols = first_col..self.image_size.cols.min(first_col + self.chunk_size.cols);
            if chunk.stored_bytes == 0 {
                (0..band.rows()).for_each(|row| band.row_mut(row)[cols.clone()].fill(f32::NAN));
            } else if let Some(lerc) = &self.lerc {
                let block = lerc.decode(chunk.offset, chunk.stored_bytes, self.chunk_size.cols, band.rows())?;
                (0..band.rows())
                    .for_each(|row| block.convert_row(row, &self.converter, &mut band.row_mut(row)[cols.clone()]));
            } else if fits_in_band {
                band.fill(|heights_m| self.read_strip_in_place(decoder, chunk, heights_m))?;
            } else {
                let mut pixels = bytemuck::try_zeroed_vec(decoder.image_chunk_buffer_layout(chunk.index)?.len)
                    .map_err(|()| Problem::OutOfMemory(self.image_size))?;
                decoder.read_chunk_bytes(chunk.index, &mut pixels)?;
                for (row, pixels) in (0..band.rows()).zip(pixels.chunks(cols.len() * self.converter.layout.bytes())) {
                    self.converter.convert(pixels, &mut band.row_mut(row)[cols.clone()]);
                }
            }
        }
        Ok(())
    }

    /// Uses the heights' own memory as the buffer, because many files are one strip as large as the map.
    fn read_strip_in_place(
        &self,
        decoder: &mut TiffDecoder,
        strip: &TiffChunk,
        heights_m: &mut [f32],
    ) -> Result<(), Problem> {
        decoder.read_chunk_bytes(strip.index, bytemuck::cast_slice_mut(heights_m))?;
        let cols = self.image_size.cols;
        let row_bytes = cols * self.converter.layout.bytes();
        let mut pixels = vec![0_u8; row_bytes];
        // Rows widen, so going backwards overwrites only what has been converted.
        for row in (0..heights_m.len() / cols).rev() {
            pixels.copy_from_slice(&bytemuck::cast_slice(heights_m)[row * row_bytes..][..row_bytes]);
            self.converter.convert(&pixels, &mut heights_m[row * cols..][..cols]);
        }
        Ok(())
    }
}

impl From<TiffError> for Problem {
    fn from(error: TiffError) -> Self {
        match error {
            TiffError::UnsupportedError(feature) => Self::Unsupported(format!("this kind of TIFF ({feature})")),
            other => Self::damaged(other),
        }
    }
}

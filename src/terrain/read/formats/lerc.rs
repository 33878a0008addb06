//! The strips or tiles of a TIFF with Esri's LERC compression, which the TIFF decoder lacks.

use std::io::{Read, Seek, SeekFrom};

use lerc_reader::DecodedF64;
use tiff::tags::Tag;

use super::tiff_images::TiffDecoder;
use crate::terrain::read::error::Problem;
use crate::terrain::read::row::{PixelLayout, RowConverter, SampleType};
use crate::terrain::read::source::Source;

pub const COMPRESSION: u16 = 34887;
/// Its second value says what the LERC data is packed in.
const PARAMETERS_TAG: u16 = 50674;
const DEFLATE: u32 = 1;
const ZSTANDARD: u32 = 2;
/// Four channels of doubles.
const MAX_PIXEL_BYTES: usize = 32;

pub struct LercChunks<'a> {
    source: Source<'a>,
    packing: Option<u32>,
}

pub struct LercBlock(DecodedF64);

impl<'a> LercChunks<'a> {
    pub fn of(source: &Source<'a>, decoder: &mut TiffDecoder) -> Result<Option<Self>, Problem> {
        if decoder.find_tag_unsigned(Tag::Compression)? != Some(COMPRESSION) {
            return Ok(None);
        }
        let parameters: Vec<u32> = decoder.find_tag_unsigned_vec(Tag::Unknown(PARAMETERS_TAG))?.unwrap_or_default();
        Ok(Some(Self { source: *source, packing: parameters.get(1).copied() }))
    }

    /// A tile at the bottom has more than `rows`.
    pub fn decode(&self, offset: u64, stored_bytes: u64, cols: usize, rows: usize) -> Result<LercBlock, Problem> {
        let (mut file, mut blob) = (self.source.open()?, Vec::new());
        file.seek(SeekFrom::Start(offset))?;
        let (stored, max_pixels) = (file.take(stored_bytes), cols * rows.max(cols).max(1024));
        let unpacked: Box<dyn Read> = match self.packing {
            Some(DEFLATE) => Box::new(flate2::read::ZlibDecoder::new(stored)),
            Some(ZSTANDARD) => Box::new(zstd::Decoder::new(stored)?),
            _ => Box::new(stored),
        };
        unpacked.take((MAX_PIXEL_BYTES * max_pixels) as u64).read_to_end(&mut blob).map_err(Problem::damaged)?;
        let info = lerc_reader::inspect_first(&blob).map_err(Problem::damaged)?;
        let [width, height, depth] = [info.width, info.height, info.depth].map(|count| count as usize);
        if width != cols || height < rows || width * height > max_pixels || depth > 4 {
            return Err(Problem::Damaged("a LERC block is not of its tile's size".into()));
        }
        lerc_reader::decode_first_to_f64(&blob).map(LercBlock).map_err(Problem::damaged)
    }
}

impl LercBlock {
    pub fn convert_row(&self, row: usize, converter: &RowConverter, heights_m: &mut [f32]) {
        let DecodedF64 { info, pixels, mask } = &self.0;
        let (first, channels) = (row * info.width as usize, info.depth as usize);
        let layout = PixelLayout { channels, ..PixelLayout::native(SampleType::F64) };
        let stored = bytemuck::cast_slice(&pixels[first * channels..][..heights_m.len() * channels]);
        RowConverter { layout, ..converter.clone() }.convert(stored, heights_m);
        let masked = heights_m.iter_mut().zip(mask.iter().flat_map(|mask| &mask[first..]));
        masked.filter(|(_, is_valid)| **is_valid == 0).for_each(|(height_m, _)| *height_m = f32::NAN);
    }
}

//! The images in a TIFF: which holds the heights, which is their mask, and how to get the numbers as they are stored.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom};

use tiff::decoder::{Decoder, Limits};
use tiff::tags::Tag;

use crate::advice::Note;
use crate::terrain::read::error::Problem;
use crate::terrain::read::source::Source;

pub type TiffDecoder = Decoder<PlainGrey>;

const MAX_IMAGES: usize = 64;
/// Bits of `NewSubfileType`.
const OVERVIEW: u32 = 1;
const MASK: u32 = 4;
/// Values of `PhotometricInterpretation`.
const WHITE_IS_ZERO: u16 = 0;
const BLACK_IS_ZERO: u8 = 1;
const PALETTE: u16 = 3;
const TRANSPARENCY: u16 = 4;

pub struct Images<'a> {
    source: &'a Source<'a>,
    /// By their index in the file.
    pub heights: usize,
    pub mask: Option<usize>,
    grey_at: Vec<u64>,
}

/// The decoder inverts white-is-zero images, and refuses palettes and masks. This file shows them to it as plain grey.
pub struct PlainGrey {
    file: BufReader<File>,
    position: u64,
    /// Where the low byte of each such tag's value is.
    grey_at: Vec<u64>,
}

impl Read for PlainGrey {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.file.read(buffer)?;
        for offset in self.grey_at.iter().filter_map(|at| at.checked_sub(self.position)).filter(|&at| at < count as u64)
        {
            buffer[offset as usize] = BLACK_IS_ZERO;
        }
        self.position += count as u64;
        Ok(count)
    }
}

impl Seek for PlainGrey {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.file.seek(to).inspect(|&position| self.position = position)
    }
}

impl<'a> Images<'a> {
    pub fn of(source: &'a Source, notes: &mut Vec<Note>) -> Result<Self, Problem> {
        let mut images = Self { source, heights: 0, mask: None, grey_at: Vec::new() };
        let (mut decoder, mut full_size) = (images.open(0)?, Vec::new());
        for index in 0..MAX_IMAGES {
            let role = decoder.find_tag_unsigned::<u32>(Tag::NewSubfileType)?.unwrap_or(0) & (OVERVIEW | MASK);
            let photometric = decoder.find_tag_unsigned::<u16>(Tag::PhotometricInterpretation)?;
            full_size.extend((role == 0).then_some(index));
            images.mask = images.mask.or((role == MASK).then_some(index));
            if let (Some(WHITE_IS_ZERO | PALETTE | TRANSPARENCY), Some(directory)) =
                (photometric, decoder.ifd_pointer())
            {
                images.grey_at.extend(photometric_offset(source, directory.0)?);
                if role == 0 && full_size.len() == 1 {
                    notes.push(
                        "The file has a palette, or shows 0 as white. Its numbers are read, not its colours.".into(),
                    );
                }
            }
            if !decoder.more_images() || decoder.next_image().is_err() {
                break;
            }
        }
        if full_size.len() > 1 {
            notes.push(format!("The file holds {} images, and the first is read.", full_size.len()).into());
        }
        Ok(Self { heights: full_size.first().copied().unwrap_or(0), ..images })
    }

    pub fn open(&self, index: usize) -> Result<TiffDecoder, Problem> {
        // One strip may hold the whole map. The other limits only bound tags here, so they stay.
        let mut limits = Limits::default();
        limits.intermediate_buffer_size = usize::MAX;
        let file = PlainGrey { file: BufReader::new(self.source.open()?), position: 0, grey_at: self.grey_at.clone() };
        let mut decoder = Decoder::new(file)?.with_limits(limits);
        if index > 0 {
            decoder.seek_to_image(index)?;
        }
        Ok(decoder)
    }
}

/// The decoder doesn't say where a tag is, so the directory's fixed-size entries are searched for it.
fn photometric_offset(source: &Source, directory: u64) -> Result<Option<u64>, Problem> {
    let (mut file, mut start, mut entries) = (source.open()?, [0; 4], Vec::new());
    file.read_exact(&mut start)?;
    let is_big_endian = start[0] == b'M';
    let [count_bytes, entry_bytes, value_at] = if start.contains(&b'+') { [8, 20, 12] } else { [2, 12, 8] };
    file.seek(SeekFrom::Start(directory + count_bytes))?;
    file.take(64 * entry_bytes).read_to_end(&mut entries)?;
    // The tag's number, and its type: a 16-bit integer.
    let wanted = if is_big_endian { [1, 6, 0, 3] } else { [6, 1, 3, 0] };
    let index = entries.chunks(entry_bytes as usize).position(|entry| entry.starts_with(&wanted));
    Ok(index.map(|index| directory + count_bytes + index as u64 * entry_bytes + value_at + u64::from(is_big_endian)))
}

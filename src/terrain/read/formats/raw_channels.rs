//! Tells a RAW file that an image editor saved with several channels. In a grey picture they are copies of each other.

use std::io::{Read, Seek, SeekFrom};

use crate::terrain::read::error::Problem;
use crate::terrain::read::source::Source;

const PROBES: u64 = 64;
/// Whole pixels of every layout.
const PROBE_BYTES: u64 = 96;

#[derive(Clone, Copy)]
pub struct Channels {
    pub sample_bits: usize,
    pub count: usize,
    /// Each channel is a whole picture, after the one before.
    pub are_planes: bool,
}

/// `None` for one channel, and where the samples don't show it.
pub fn detect(source: &Source) -> Result<Option<Channels>, Problem> {
    let (mut file, length_bytes) = (source.open()?, source.length_bytes);
    let mut probe = |start: u64, span_bytes: u64| {
        let (mut bytes, runs) = (Vec::with_capacity((PROBES * PROBE_BYTES) as usize), span_bytes / PROBE_BYTES);
        for index in 0..PROBES.min(runs) {
            file.seek(SeekFrom::Start(start + index * runs / PROBES.min(runs) * PROBE_BYTES))?;
            file.by_ref().take(PROBE_BYTES).read_to_end(&mut bytes)?;
        }
        Ok::<_, Problem>(bytes)
    };
    let bytes = probe(0, length_bytes)?;
    let is_varied = |bytes: &[u8], step: usize| bytes.chunks(step).any(|pixel| pixel != &bytes[..step]);
    for (sample_bytes, count) in [(1, 3), (1, 4), (2, 3), (2, 4), (4, 3), (2, 2), (1, 2)] {
        let is_grey = |pixel: &[u8]| {
            let (colours, alpha) = pixel.split_at(sample_bytes * if count >= 3 { 3 } else { 1 });
            colours.chunks(sample_bytes).all(|own| own == &colours[..sample_bytes])
                && alpha.iter().all(|&byte| byte == 0xff)
        };
        let pixel_bytes = sample_bytes * count;
        // A square of one channel whose samples were repeated to enlarge it looks the same.
        let samples = length_bytes / sample_bytes as u64;
        let is_enlarged = count == 3 && samples.isqrt().pow(2) == samples;
        let fits = length_bytes.is_multiple_of(pixel_bytes as u64) && !is_enlarged;
        if fits && is_varied(&bytes, pixel_bytes) && bytes.chunks(pixel_bytes).all(is_grey) {
            return Ok(Some(Channels { sample_bits: 8 * sample_bytes, count, are_planes: false }));
        }
    }
    if !length_bytes.is_multiple_of(3) {
        return Ok(None);
    }
    let third = length_bytes / 3;
    let [red, green, blue] = [probe(0, third)?, probe(third, third)?, probe(2 * third, third)?];
    let has_rows =
        is_varied(&red, PROBE_BYTES as usize) && (1..=2).any(|bytes| (third / bytes).isqrt().pow(2) * bytes == third);
    let are_planes = has_rows && red == green && red == blue;
    let sample_bits = if third.isqrt().pow(2) == third { 8 } else { 16 };
    Ok(are_planes.then_some(Channels { sample_bits, count: 3, are_planes }))
}

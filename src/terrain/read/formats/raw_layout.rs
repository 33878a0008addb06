//! Which of the layouts that fit a RAW file's length is the right one. Ground is smooth, and misread ground is not.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};

use crate::terrain::read::error::Problem;
use crate::terrain::read::limits::MAX_SIDE;
use crate::terrain::read::options::{RawFormat, RawSize};
use crate::terrain::read::row::{PixelLayout, RowConverter, SampleType};
use crate::terrain::read::source::Source;

const PROBES: u64 = 48;
const PROBE_SAMPLES: usize = 24;
/// A smaller file is too little to judge by.
const MIN_SAMPLES: u64 = 400;
const MAX_ASPECT: usize = 32;
/// One layout beats another if it is this many times smoother in all, and smoother at nearly every probe.
const CLEAR_MARGIN: f64 = 1.5;
/// A row length that is wrong by this much shows what chance looks like.
const DECOY_COLS: usize = 5;

#[derive(Clone, Copy)]
pub struct RawLayout {
    pub format: RawFormat,
    pub size: RawSize,
    pub channels: usize,
    /// The samples show it, so that it is more than custom.
    pub is_evident: bool,
}

/// Second differences at each probe, as a share of the relief. Unlike slopes, they don't favour half a row on a ramp.
struct Trial {
    format: RawFormat,
    size: RawSize,
    along_rows: Vec<f64>,
    across_rows: Vec<f64>,
    is_plausible: bool,
}

pub fn pixels_of(format: RawFormat, channels: usize) -> PixelLayout {
    let sample = match format {
        RawFormat::U8 => SampleType::U8,
        RawFormat::U16le | RawFormat::U16be => SampleType::U16,
        RawFormat::F32le | RawFormat::F32be => SampleType::F32,
    };
    PixelLayout { sample, big_endian: matches!(format, RawFormat::U16be | RawFormat::F32be), channels }
}

/// `formats` has the most usual first. A square or the given size in that format holds unless another clearly beats
/// it, and any other size must beat all the rest. `None` if that doesn't settle it.
pub fn choose(
    source: &Source,
    formats: &[RawFormat],
    channels: usize,
    given: Option<RawSize>,
) -> Result<Option<RawLayout>, Problem> {
    let (mut file, mut trials) = (source.open()?, Vec::new());
    for &format in formats {
        for size in sizes(source.length_bytes, pixels_of(format, channels), given) {
            trials.push(Trial::of(&mut file, source.length_bytes, format, channels, size)?);
        }
    }
    // What the extension says is not doubted for the size of its numbers alone.
    let is_named = |trial: &Trial| formats.len() <= 2 && trial.format == formats[0];
    trials.retain(|trial| trial.is_plausible || is_named(trial));
    let is_usual = |trial: &Trial| given.is_some() || trial.size.cols == trial.size.rows;
    let usual = trials.iter().find(|trial| is_usual(trial));
    let challengers = trials.iter().filter(|trial| usual.is_none_or(|usual| trial.beats(usual)));
    let is_smoother = |next: &Trial, best: &Trial| match next.format == best.format
        && next.size.cols.is_multiple_of(best.size.cols)
    {
        true => next.beats(best),
        false => next.total() < 0.99 * best.total(),
    };
    let smoothest = challengers.reduce(|best, next| if is_smoother(next, best) { next } else { best });
    let Some(best) = smoothest.or(usual) else { return Ok(None) };
    let decoy_size = RawSize { cols: best.size.cols + DECOY_COLS, ..best.size };
    let is_evident = best.beats(&Trial::of(&mut file, source.length_bytes, best.format, channels, decoy_size)?);
    // Two rows side by side are nearly as smooth as one, but half a row is not.
    let is_rival = |other: &&Trial| {
        other.size != best.size && !(other.format == best.format && other.size.cols.is_multiple_of(best.size.cols))
    };
    let is_unrivalled = || trials.iter().filter(is_rival).all(|other| best.beats(other));
    Ok((is_usual(best) || (is_evident && is_unrivalled())).then_some(RawLayout {
        format: best.format,
        size: best.size,
        channels,
        is_evident,
    }))
}

fn sizes(length_bytes: u64, pixels: PixelLayout, given: Option<RawSize>) -> Vec<RawSize> {
    let sample_bytes = pixels.bytes() as u64;
    let samples = (length_bytes / sample_bytes) as usize;
    let fits =
        |size: &RawSize| size.cols.checked_mul(size.rows) == Some(samples) && length_bytes.is_multiple_of(sample_bytes);
    let is_likely = |size: &RawSize| {
        let [short, long] = [size.cols.min(size.rows), size.cols.max(size.rows)];
        short == long || (long <= (MAX_ASPECT * short).min(MAX_SIDE) && samples as u64 >= MIN_SAMPLES)
    };
    let widths = (1..=MAX_SIDE.min(samples)).chain(Some(samples.isqrt()).filter(|&side| side > MAX_SIDE));
    match given {
        Some(size) => Vec::from_iter(Some(size).filter(fits)),
        None => widths.map(|cols| RawSize { cols, rows: samples / cols }).filter(fits).filter(is_likely).collect(),
    }
}

/// Two 8-bit samples side by side are alike, and the two bytes of one 16-bit sample are not, unless they are equal.
fn are_byte_pairs(values: &[f64]) -> bool {
    let gaps = values.iter().map(|&value| (value as u16).to_le_bytes()).map(|[low, high]| low.abs_diff(high));
    let gaps: Vec<u8> = gaps.filter(|&gap| gap > 0).collect();
    let is_varied = values.iter().any(|&value| (value - values[0]).abs() > 32.0 * 256.0);
    is_varied && gaps.len() > 100 && 10 * gaps.iter().filter(|&&gap| gap < 16).count() > 8 * gaps.len()
}

impl Trial {
    fn of(
        file: &mut File,
        length_bytes: u64,
        format: RawFormat,
        channels: usize,
        size: RawSize,
    ) -> Result<Self, Problem> {
        let layout = pixels_of(format, channels);
        let converter = RowConverter::plain(layout);
        let (samples, cols) = (length_bytes / layout.bytes() as u64, size.cols as u64);
        let mut run_at = |sample: u64| {
            let (mut stored, mut values) =
                (Vec::with_capacity(PROBE_SAMPLES * layout.bytes()), [f32::NAN; PROBE_SAMPLES]);
            file.seek(SeekFrom::Start(sample * layout.bytes() as u64))?;
            file.take((PROBE_SAMPLES * layout.bytes()) as u64).read_to_end(&mut stored)?;
            converter.convert(&stored, &mut values);
            Ok::<_, Problem>(values.map(f64::from))
        };
        // Voids count as smooth.
        let bend = |[a, b, c]: [f64; 3]| (a - 2.0 * b + c).abs().max(0.0);
        let (mut along_rows, mut across_rows, mut values) = (Vec::new(), Vec::new(), Vec::new());
        for probe in 0..if samples < MIN_SAMPLES { 1 } else { PROBES } {
            // The golden ratio scatters the probes, so that none lines up with a row length.
            let at = ((probe as f64 * 0.618_033_988_75).fract() * 0.8 * samples as f64) as u64;
            let rows = [run_at(at)?, run_at((at + cols).min(samples))?, run_at((at + 2 * cols).min(samples))?];
            along_rows.push(rows[0].windows(3).map(|three| bend([three[0], three[1], three[2]])).sum::<f64>());
            across_rows.push((0..PROBE_SAMPLES).map(|col| bend(rows.map(|row| row[col]))).sum::<f64>());
            values.extend(rows[0].into_iter().filter(|value| !value.is_nan()));
        }
        let mean = values.iter().sum::<f64>() / values.len() as f64;
        let relief = (values.iter().map(|value| (value - mean).abs()).sum::<f64>() / values.len() as f64).max(1e-30);
        along_rows.iter_mut().chain(&mut across_rows).for_each(|bend| *bend /= relief);
        // Other bytes, misread as floats, have wild exponents.
        let wild = values.iter().filter(|&&value| value != 0.0 && !(1e-12..1e6).contains(&value.abs())).count();
        let is_plausible = 20 * wild < values.len() && !(layout.sample == SampleType::U16 && are_byte_pairs(&values));
        Ok(Self { format, size, along_rows, across_rows, is_plausible })
    }

    fn total(&self) -> f64 {
        self.along_rows.iter().chain(&self.across_rows).sum()
    }

    fn beats(&self, other: &Self) -> bool {
        // Within one format the rows are alike, and would only blur the difference.
        let weight = f64::from(self.format != other.format);
        let scores = |trial: &Self| -> Vec<f64> {
            trial
                .along_rows
                .iter()
                .zip(&trial.across_rows)
                .map(|(along, across)| weight * along + across + 1e-3)
                .collect()
        };
        let (own, others) = (scores(self), scores(other));
        let count_below = |a: &[f64], b: &[f64]| a.iter().zip(b).filter(|(a, b)| 1.05 * *a < **b).count() as u64;
        let (wins, losses) = (count_below(&own, &others), count_below(&others, &own));
        wins >= (PROBES / 4).max(3 * losses) && CLEAR_MARGIN * own.iter().sum::<f64>() < others.iter().sum()
    }
}

//! Turning a row of stored samples into metres.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use fearless_simd::{Level, dispatch};
use half::f16;

use super::options::HeightRange;

/// No ground is this far from zero: it marks a void, as infinities and an undeclared -3.4e38 do.
const VOID_MAGNITUDE: f32 = 1e9;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SampleType {
    U8,
    U16,
    U32,
    U64,
    I8,
    I16,
    I32,
    I64,
    F16,
    F32,
    F64,
}

impl SampleType {
    pub fn bytes(self) -> usize {
        match self {
            Self::U8 | Self::I8 => 1,
            Self::U16 | Self::I16 | Self::F16 => 2,
            Self::U32 | Self::I32 | Self::F32 => 4,
            Self::U64 | Self::I64 | Self::F64 => 8,
        }
    }

    /// The value of white, for unsigned integers.
    pub fn full_scale(self) -> Option<f64> {
        matches!(self, Self::U8 | Self::U16 | Self::U32 | Self::U64)
            .then(|| (u64::MAX >> (64 - 8 * self.bytes())) as f64)
    }

    /// Rounds a value as storing it would, since a nodata value is written in decimal.
    pub fn rounded(self, value: f64) -> f64 {
        match self {
            Self::F16 => f16::from_f64(value).into(),
            Self::F32 => (value as f32).into(),
            _ => value,
        }
    }
}

/// How the pixels of a decoded row are stored.
#[derive(Clone, Copy, Debug)]
pub struct PixelLayout {
    pub sample: SampleType,
    pub big_endian: bool,
    pub channels: usize,
}

impl std::fmt::Display for PixelLayout {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        let kind = match self.sample {
            SampleType::F16 | SampleType::F32 | SampleType::F64 => "floats",
            sample if sample.full_scale().is_some() => "unsigned integers",
            _ => "signed integers",
        };
        write!(
            out,
            "{} of {}-bit {kind}",
            crate::quantity::units::count(self.channels, "channel"),
            8 * self.sample.bytes()
        )
    }
}

impl PixelLayout {
    /// One channel, in this machine's byte order.
    pub fn native(sample: SampleType) -> Self {
        Self { sample, big_endian: cfg!(target_endian = "big"), channels: 1 }
    }

    pub fn bytes(self) -> usize {
        self.sample.bytes() * self.channels
    }
}

/// The part of a pixel that holds the height.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ChannelPick {
    Channel(usize),
    /// Red, green and blue as one 24-bit number.
    PackedRgb,
}

/// The straight line from stored values to metres.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Scale {
    pub zero_m: f64,
    pub step_m: f64,
}

impl Scale {
    pub const METRES: Self = Self { zero_m: 0.0, step_m: 1.0 };

    pub fn spanning(range: HeightRange, steps: f64) -> Self {
        Self { zero_m: range.min_m, step_m: (range.max_m - range.min_m) / steps }
    }

    /// From this one's stored values to those that give the same heights under `other`.
    pub fn relative_to(self, other: Self) -> Self {
        Self { zero_m: (self.zero_m - other.zero_m) / other.step_m, step_m: self.step_m / other.step_m }
    }

    pub fn after(self, first: Self) -> Self {
        Self { zero_m: self.height_m(first.zero_m), step_m: self.step_m * first.step_m }
    }

    pub fn height_m(self, stored: f64) -> f64 {
        self.zero_m + stored * self.step_m
    }
}

/// How many of the pixels that were looked at are not grey.
#[derive(Debug, Default)]
pub struct ColourTally {
    seen: AtomicUsize,
    coloured: AtomicUsize,
}

impl ColourTally {
    pub fn add(&self, is_coloured: impl ExactSizeIterator<Item = bool>) {
        self.seen.fetch_add(is_coloured.len(), Relaxed);
        self.coloured.fetch_add(is_coloured.filter(|&is_coloured| is_coloured).count(), Relaxed);
    }

    pub fn coloured_share(&self) -> Option<f64> {
        let seen = self.seen.load(Relaxed);
        (seen > 0).then(|| self.coloured.load(Relaxed) as f64 / seen as f64)
    }
}

#[derive(Clone, Debug)]
pub struct RowConverter {
    pub layout: PixelLayout,
    pub pick: ChannelPick,
    pub scale: Scale,
    /// The file's and the user's, or NaN.
    pub nodata: [f64; 2],
    /// The last channel is zero on voids.
    pub has_alpha: bool,
    pub colours: Arc<ColourTally>,
}

impl RowConverter {
    /// It gives the first channel as it is stored.
    pub fn plain(layout: PixelLayout) -> Self {
        let (scale, nodata) = (Scale::METRES, [f64::NAN; 2]);
        Self { layout, pick: ChannelPick::Channel(0), scale, nodata, has_alpha: false, colours: Arc::default() }
    }

    pub fn convert(&self, pixels: &[u8], heights_m: &mut [f32]) {
        self.convert_values(pixels, heights_m);
        if self.has_alpha && self.layout.channels > 1 {
            let is_clear =
                |pixel: &[u8]| pixel[pixel.len() - self.layout.sample.bytes()..].iter().all(|&byte| byte == 0);
            let pairs = heights_m.iter_mut().zip(pixels.chunks_exact(self.layout.bytes()));
            pairs.filter(|(_, pixel)| is_clear(pixel)).for_each(|(height_m, _)| *height_m = f32::NAN);
        }
    }

    fn convert_values(&self, pixels: &[u8], heights_m: &mut [f32]) {
        let ChannelPick::Channel(channel) = self.pick else {
            return self
                .convert_pixels(pixels, heights_m, |rgb| u32::from_be_bytes([0, rgb[0], rgb[1], rgb[2]]).into());
        };
        if self.layout.channels >= 3 {
            self.colours.add(pixels.chunks_exact(self.layout.bytes()).step_by(7).map(|pixel| self.is_coloured(pixel)));
        }
        let samples = &pixels[channel * self.layout.sample.bytes()..];
        match self.layout.sample {
            SampleType::U8 => self.convert_samples(samples, heights_m, |le| u8::from_le_bytes(le).into()),
            SampleType::U16 => self.convert_samples(samples, heights_m, |le| u16::from_le_bytes(le).into()),
            SampleType::U32 => self.convert_samples(samples, heights_m, |le| u32::from_le_bytes(le).into()),
            SampleType::U64 => self.convert_samples(samples, heights_m, |le| u64::from_le_bytes(le) as f64),
            SampleType::I8 => self.convert_samples(samples, heights_m, |le| i8::from_le_bytes(le).into()),
            SampleType::I16 => self.convert_samples(samples, heights_m, |le| i16::from_le_bytes(le).into()),
            SampleType::I32 => self.convert_samples(samples, heights_m, |le| i32::from_le_bytes(le).into()),
            SampleType::I64 => self.convert_samples(samples, heights_m, |le| i64::from_le_bytes(le) as f64),
            SampleType::F16 => self.convert_samples(samples, heights_m, |le| f16::from_le_bytes(le).into()),
            SampleType::F32 => self.convert_samples(samples, heights_m, |le| f32::from_le_bytes(le).into()),
            SampleType::F64 => self.convert_samples(samples, heights_m, f64::from_le_bytes),
        }
    }

    /// Lossy compression leaves a little colour in 8-bit greys.
    fn is_coloured(&self, pixel: &[u8]) -> bool {
        let [red, green, blue] =
            [0, 1, 2].map(|channel| &pixel[channel * self.layout.sample.bytes()..][..self.layout.sample.bytes()]);
        match (red, green, blue) {
            (&[red], &[green], &[blue]) => red.abs_diff(green).max(red.abs_diff(blue)) > 6,
            _ => red != green || red != blue,
        }
    }

    /// Whether a stored row is already a row of heights, once [`mark_voids`] has been over it.
    pub fn changes_nothing(&self) -> bool {
        let PixelLayout { sample, big_endian, channels } = self.layout;
        let is_native_f32 = sample == SampleType::F32 && channels == 1 && big_endian == cfg!(target_endian = "big");
        is_native_f32 && self.scale == Scale::METRES && self.nodata.iter().all(|value| value.is_nan())
    }

    fn convert_samples<const N: usize>(&self, samples: &[u8], heights_m: &mut [f32], from_le: impl Fn([u8; N]) -> f64) {
        self.convert_pixels(samples, heights_m, |pixel| {
            let mut bytes = [0; N];
            bytes.copy_from_slice(&pixel[..N]);
            if self.layout.big_endian {
                bytes.reverse();
            }
            from_le(bytes)
        });
    }

    fn convert_pixels(&self, pixels: &[u8], heights_m: &mut [f32], stored_value: impl Fn(&[u8]) -> f64) {
        for (height_m, pixel) in heights_m.iter_mut().zip(pixels.chunks(self.layout.bytes())) {
            let stored = stored_value(pixel);
            *height_m = if self.nodata.contains(&stored) { f32::NAN } else { self.scale.height_m(stored) as f32 };
        }
        mark_voids(heights_m);
    }
}

pub fn mark_voids(heights_m: &mut [f32]) {
    let mark = |height_m: &mut f32| *height_m = if height_m.abs() < VOID_MAGNITUDE { *height_m } else { f32::NAN };
    dispatch!(Level::new(), _simd => heights_m.iter_mut().for_each(mark));
}

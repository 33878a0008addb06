//! What a user can say about a heightmap, on the command line or in a project.

use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;

use clap::ValueEnum;
use glam::DVec2;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::limits::{MAX_CELL_M, MAX_FILLED_SAMPLES, MAX_HEIGHT_M, MAX_SIDE, MIN_CELL_M};
use crate::advice::Setting;

/// Facts about a heightmap that its file does not state.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, clap::Args)]
#[serde(default)]
pub struct ReadOptions {
    /// Metres between samples, or DX,DY, for a file that does not say [default: 1]
    #[arg(long, value_name = "M", allow_hyphen_values = true)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cell_size: Option<CellSize>,

    /// Metres at black and at white, or at stored 0 and 1 [default for images: 0 to an eighth of the longer side]
    #[arg(long, value_name = "MIN,MAX", allow_hyphen_values = true)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub height_range: Option<HeightRange>,

    /// Columns and rows of a RAW file [default: a square, unless another layout is clearly smoother]
    #[arg(long, value_name = "WxH")]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub raw_size: Option<RawSize>,

    /// Sample type of a RAW file [default: from its extension and length]
    #[arg(long, value_name = "FORMAT")]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub raw_format: Option<RawFormat>,

    /// Take the file's first row as the south edge, not the north
    #[arg(long)]
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub flip_rows: bool,

    /// The channel of a colour image that holds the heights [default: r]
    #[arg(long)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub channel: Option<Channel>,

    /// How a web map tile packs metres into red, green and blue
    #[arg(long)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub encoding: Option<Encoding>,

    /// A stored value that means no data, besides any that the file names
    #[arg(long, value_name = "VALUE", allow_hyphen_values = true)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub nodata: Option<f64>,

    /// Fill the voids of up to this many samples [default when given: 1000]
    #[arg(long, value_name = "SAMPLES", num_args = 0..=1, require_equals = true, default_missing_value = "1000")]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fill_voids: Option<u32>,

    /// Smooth away the terraces of an 8-bit heightmap
    #[arg(long)]
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub smooth: bool,
}

impl ReadOptions {
    /// Parsing checks each value, but struct literals skip that.
    pub(super) fn validate(&self) -> Result<(), InvalidOption> {
        self.cell_size.map(CellSize::validated).transpose()?;
        self.height_range.map(HeightRange::validated).transpose()?;
        self.raw_size.map(RawSize::validated).transpose()?;
        if let Some(samples) = self.fill_voids.filter(|&samples| samples > MAX_FILLED_SAMPLES) {
            return Err(InvalidOption::FillVoids(samples));
        }
        if self.encoding.is_some() && (self.channel.is_some() || self.height_range.is_some()) {
            return Err(InvalidOption::EncodingConflict);
        }
        Ok(())
    }
}

#[derive(Debug, thiserror::Error)]
pub enum InvalidOption {
    #[error("the cell size is {0}, but must be M or DX,DY, from {MIN_CELL_M} to {MAX_CELL_M} metres")]
    CellSize(String),
    #[error("the height range is {0}, but must be MIN,MAX with MIN below MAX, within {MAX_HEIGHT_M} metres of zero")]
    HeightRange(String),
    #[error("the size is {0}, but must be WxH, from 2 to {MAX_SIDE} samples a side")]
    RawSize(String),
    #[error("an encoding takes metres from all three colours; leave out the channel and the height range")]
    EncodingConflict,
    #[error("the voids to fill have {0} samples, but can have at most {MAX_FILLED_SAMPLES}")]
    FillVoids(u32),
}

impl InvalidOption {
    pub(super) fn settings(&self) -> &'static [Setting] {
        match self {
            Self::CellSize(_) => &[Setting::CellSize],
            Self::HeightRange(_) => &[Setting::HeightRange],
            Self::RawSize(_) => &[Setting::RawSize],
            Self::EncodingConflict => &[Setting::Encoding],
            Self::FillVoids(_) => &[],
        }
    }
}

/// The distance between neighbouring samples.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "CellSizeJson", into = "CellSizeJson")]
pub struct CellSize {
    pub east_m: f64,
    pub north_m: f64,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "a cell size must be a number of metres or [dx, dy]")]
enum CellSizeJson {
    Square(f64),
    Oblong([f64; 2]),
}

impl CellSize {
    pub fn as_dvec2(self) -> DVec2 {
        DVec2::new(self.east_m, self.north_m)
    }

    pub fn validated(self) -> Result<Self, InvalidOption> {
        let is_valid = both_within(MIN_CELL_M..=MAX_CELL_M, [self.east_m, self.north_m]);
        is_valid.then_some(self).ok_or_else(|| InvalidOption::CellSize(format!("{:?},{:?}", self.east_m, self.north_m)))
    }
}

impl FromStr for CellSize {
    type Err = InvalidOption;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let sides_m = parse_pair(text, &[',']).or_else(|| text.trim().parse().ok().map(|side_m| [side_m; 2]));
        sides_m
            .and_then(|[east_m, north_m]| Self { east_m, north_m }.validated().ok())
            .ok_or_else(|| InvalidOption::CellSize(text.into()))
    }
}

impl TryFrom<CellSizeJson> for CellSize {
    type Error = InvalidOption;

    fn try_from(json: CellSizeJson) -> Result<Self, Self::Error> {
        match json {
            CellSizeJson::Square(side_m) => Self { east_m: side_m, north_m: side_m }.validated(),
            CellSizeJson::Oblong([east_m, north_m]) => Self { east_m, north_m }.validated(),
        }
    }
}

impl From<CellSize> for CellSizeJson {
    fn from(CellSize { east_m, north_m }: CellSize) -> Self {
        if east_m == north_m { Self::Square(east_m) } else { Self::Oblong([east_m, north_m]) }
    }
}

/// The heights that the fractions 0 and 1 stand for.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "[f64; 2]", into = "[f64; 2]")]
pub struct HeightRange {
    pub min_m: f64,
    pub max_m: f64,
}

impl HeightRange {
    /// From 0 to an eighth of a map's longer side.
    pub(super) fn usual(size: RawSize, cell_m: DVec2) -> Self {
        Self { min_m: 0.0, max_m: ((size.as_dvec2() - 1.0) * cell_m).max_element() / 8.0 }
    }

    fn validated(self) -> Result<Self, InvalidOption> {
        let is_valid = self.min_m < self.max_m && both_within(-MAX_HEIGHT_M..=MAX_HEIGHT_M, self.into());
        is_valid.then_some(self).ok_or_else(|| InvalidOption::HeightRange(format!("{:?},{:?}", self.min_m, self.max_m)))
    }
}

impl FromStr for HeightRange {
    type Err = InvalidOption;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        parse_pair(text, &[',']).ok_or_else(|| InvalidOption::HeightRange(text.into()))?.try_into()
    }
}

impl TryFrom<[f64; 2]> for HeightRange {
    type Error = InvalidOption;

    fn try_from([min_m, max_m]: [f64; 2]) -> Result<Self, Self::Error> {
        Self { min_m, max_m }.validated()
    }
}

impl From<HeightRange> for [f64; 2] {
    fn from(range: HeightRange) -> Self {
        [range.min_m, range.max_m]
    }
}

/// The number of samples across and down a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "RawSizeJson", into = "RawSizeJson")]
pub struct RawSize {
    pub cols: usize,
    pub rows: usize,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "a RAW size must be [columns, rows] or \"WxH\"")]
enum RawSizeJson {
    Pair([usize; 2]),
    Text(String),
}

impl RawSize {
    pub(super) fn as_dvec2(self) -> DVec2 {
        DVec2::new(self.cols as f64, self.rows as f64)
    }

    fn validated(self) -> Result<Self, InvalidOption> {
        let is_valid = both_within(2..=MAX_SIDE, [self.cols, self.rows]);
        is_valid.then_some(self).ok_or_else(|| InvalidOption::RawSize(self.to_string()))
    }
}

impl FromStr for RawSize {
    type Err = InvalidOption;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let [cols, rows] = parse_pair(text, &['x', 'X', '×']).ok_or_else(|| InvalidOption::RawSize(text.into()))?;
        Self { cols, rows }.validated()
    }
}

impl fmt::Display for RawSize {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}x{}", self.cols, self.rows)
    }
}

impl TryFrom<RawSizeJson> for RawSize {
    type Error = InvalidOption;

    fn try_from(json: RawSizeJson) -> Result<Self, Self::Error> {
        match json {
            RawSizeJson::Pair([cols, rows]) => Self { cols, rows }.validated(),
            RawSizeJson::Text(text) => text.parse(),
        }
    }
}

impl From<RawSize> for RawSizeJson {
    fn from(size: RawSize) -> Self {
        Self::Pair([size.cols, size.rows])
    }
}

/// The type and byte order of a RAW file's samples.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema, ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum RawFormat {
    U8,
    U16le,
    U16be,
    F32le,
    F32be,
}

impl fmt::Display for RawFormat {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.serialize(formatter)
    }
}

/// One channel of an image.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema, ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Channel {
    R,
    G,
    B,
    A,
}

impl fmt::Display for Channel {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.serialize(formatter)
    }
}

/// A way of packing a height into 24 bits of colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema, ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Encoding {
    TerrainRgb,
    Terrarium,
}

fn parse_pair<T: FromStr>(text: &str, separators: &[char]) -> Option<[T; 2]> {
    let (first, second) = text.split_once(separators)?;
    Some([first.trim().parse().ok()?, second.trim().parse().ok()?])
}

fn both_within<T: PartialOrd>(range: RangeInclusive<T>, pair: [T; 2]) -> bool {
    pair.iter().all(|value| range.contains(value))
}

//! The rules that decide what a file's numbers mean, the same for every format.

use glam::DVec2;

use super::grid::Grid;
use super::placement::Placement;
use super::row::{ColourTally, Pick, PixelLayout, RowConverter, SampleType, Scale};
use super::{CellSize, Channel, Encoding, HeightRange, Problem, RawSize, ReadOptions, Scaling};
use crate::terrain::{Georeference, Heightmap};

/// Stored fractions overshoot 0 to 1 a little after filtering. Beyond this they are plainly metres.
const MAX_FRACTION: f64 = 2.0;

/// What a file says about itself. Its size has passed [`super::grid::check_size`].
pub(super) struct Header {
    pub size: RawSize,
    pub layout: PixelLayout,
    pub survey: Survey,
}

/// What ties a file to real ground. Plain images have none of it.
#[derive(Default)]
pub(super) struct Survey {
    pub is_georeferenced: bool,
    pub placement: Option<Placement>,
    /// Present where the file names a unit, scale or offset for its heights.
    pub scale: Option<Scale>,
    pub nodata: Option<f64>,
    /// Its last channel is zero on voids.
    pub has_alpha: bool,
}

/// A header and the options, reconciled.
pub(super) struct Interpretation {
    pub converter: RowConverter,
    size: RawSize,
    placement: Option<Placement>,
    starts_south: bool,
    is_channel_guessed: bool,
    cell_m: DVec2,
    is_cell_size_open: bool,
    meaning: Meaning,
}

pub(super) struct Scaled {
    pub heightmap: Heightmap,
    pub scaling: Scaling,
    pub georeference: Option<Georeference>,
    pub layout: PixelLayout,
    /// From stored values to metres, unless those are fractions.
    pub stored: Option<Scale>,
}

#[derive(Clone, Copy)]
enum Meaning {
    Encoded(Encoding),
    Fractions {
        full_scale: f64,
        range: HeightRange,
    },
    /// Stored 0 to 1 spans the range, provided that the values turn out to be that small.
    Stretched(HeightRange),
    AsStored(Option<Scale>),
}

impl Header {
    /// The value of white, if this is an image of fractions.
    pub fn full_scale(&self) -> Option<f64> {
        self.layout.sample.full_scale().filter(|_| !self.survey.is_georeferenced && self.survey.scale.is_none())
    }

    pub fn interpret(&self, options: &ReadOptions, notes: &mut Vec<String>) -> Result<Interpretation, Problem> {
        let (pick, placement) = (self.pick(options)?, self.survey.placement.clone());
        let own_cell = placement.as_ref().and_then(|placement| placement.cell_size(self.size, notes));
        let cell_m = cell_m(own_cell, options, notes);
        let meaning = match (options.encoding, self.full_scale(), options.height_range) {
            (Some(encoding), ..) => Meaning::Encoded(encoding),
            (None, Some(full_scale), range) => {
                Meaning::Fractions { full_scale, range: range.unwrap_or_else(|| self.default_range(cell_m, notes)) }
            }
            (None, None, Some(range)) => Meaning::Stretched(range),
            (None, None, None) => Meaning::AsStored(self.survey.scale),
        };
        // A nodata value describes one channel, not three packed together.
        let nodata = [self.survey.nodata.filter(|_| pick != Pick::PackedRgb), options.nodata];
        let nodata = nodata.map(|value| value.map_or(f64::NAN, |value| self.layout.sample.rounded(value)));
        let converter = RowConverter {
            layout: self.layout,
            pick,
            scale: meaning.scale(),
            nodata,
            has_alpha: self.survey.has_alpha,
            colours: Default::default(),
        };
        Ok(Interpretation {
            converter,
            size: self.size,
            starts_south: options.flip_rows,
            placement,
            is_channel_guessed: self.layout.channels >= 3 && options.channel.is_none() && options.encoding.is_none(),
            cell_m,
            is_cell_size_open: own_cell.is_none(),
            meaning,
        })
    }

    fn pick(&self, options: &ReadOptions) -> Result<Pick, Problem> {
        let is_colour = self.layout.channels >= 3;
        if options.encoding.is_some() {
            let can_be_packed = is_colour && self.layout.sample == SampleType::U8;
            return can_be_packed.then_some(Pick::PackedRgb).ok_or(Problem::NotEncodedColour);
        }
        let channel = options.channel.unwrap_or(Channel::R);
        let index = match channel {
            Channel::G if is_colour => 1,
            Channel::B if is_colour => 2,
            Channel::A if is_colour => 3,
            Channel::A => 1,
            Channel::R | Channel::G | Channel::B => 0,
        };
        (index < self.layout.channels).then_some(Pick::Channel(index)).ok_or(Problem::MissingChannel(channel))
    }

    fn default_range(&self, cell_m: DVec2, notes: &mut Vec<String>) -> HeightRange {
        let extent_m = DVec2::new((self.size.cols - 1) as f64, (self.size.rows - 1) as f64) * cell_m;
        let max_m = extent_m.max_element() / 8.0;
        notes.push(format!(
            "Black to white is assumed to span 0 to {} m, an eighth of the longer side. \
             Set it with --height-range MIN,MAX.",
            max_m as f32
        ));
        HeightRange { min_m: 0.0, max_m }
    }
}

fn cell_m(own: Option<CellSize>, options: &ReadOptions, notes: &mut Vec<String>) -> DVec2 {
    let Some(cell) = own.or(options.cell_size) else {
        notes.push("The file gives no cell size, so 1 m is assumed. Set it with --cell-size M.".into());
        return DVec2::ONE;
    };
    if options.cell_size.is_some_and(|given| given != cell) {
        let CellSize { east_m, north_m } = cell;
        notes.push(format!("The file's cells are {east_m:.3} by {north_m:.3} m, so --cell-size is ignored."));
    }
    DVec2::new(cell.east_m, cell.north_m)
}

impl Meaning {
    fn scale(self) -> Scale {
        let spanning =
            |range: HeightRange, steps: f64| Scale { zero_m: range.min_m, step_m: (range.max_m - range.min_m) / steps };
        match self {
            Self::Encoded(Encoding::TerrainRgb) => Scale { zero_m: -10_000.0, step_m: 0.1 },
            Self::Encoded(Encoding::Terrarium) => Scale { zero_m: -32_768.0, step_m: 1.0 / 256.0 },
            Self::Fractions { full_scale, range } => spanning(range, full_scale),
            Self::Stretched(range) => spanning(range, 1.0),
            Self::AsStored(scale) => scale.unwrap_or(Scale::METRES),
        }
    }
}

impl Interpretation {
    pub fn grid(&self) -> Result<Grid, Problem> {
        Grid::new(self.size, self.starts_south)
    }

    /// Applies the rules that depend on the values read.
    pub fn finish(self, grid: Grid, notes: &mut Vec<String>) -> Result<Scaled, Problem> {
        let heights_m = grid.into_heights_m();
        let open_range = match self.meaning {
            Meaning::Stretched(_) if !self.were_fractions(&heights_m) => return Err(Problem::AlreadyMetres),
            Meaning::AsStored(None) if self.were_fractions(&heights_m) => {
                notes.push(format!(
                    "All heights are within {MAX_FRACTION} m of zero and are taken as metres. \
                     If they are fractions, stretch them with --height-range MIN,MAX."
                ));
                Some(HeightRange { min_m: 0.0, max_m: 1.0 })
            }
            Meaning::Stretched(range) | Meaning::Fractions { range, .. } => Some(range),
            Meaning::AsStored(_) | Meaning::Encoded(_) => None,
        };
        let scaling = Scaling { is_cell_size_open: self.is_cell_size_open, open_range, terraces: None };
        notes.extend(colour_note(&self.converter.colours).filter(|_| self.is_channel_guessed));
        let heightmap = Heightmap::new(self.size.cols, self.cell_m, heights_m);
        Ok(Scaled {
            georeference: self.placement.and_then(|placement| placement.georeference(&heightmap, self.starts_south)),
            heightmap,
            scaling,
            layout: self.converter.layout,
            stored: matches!(self.meaning, Meaning::AsStored(_) | Meaning::Encoded(_)).then_some(self.converter.scale),
        })
    }

    /// On real ground this stops at the first sample or so.
    fn were_fractions(&self, heights_m: &[f32]) -> bool {
        let [low_m, high_m] = [-MAX_FRACTION, MAX_FRACTION].map(|end| self.converter.scale.height_m(end) as f32);
        heights_m.iter().all(|height_m| height_m.is_nan() || (low_m..=high_m).contains(height_m))
    }
}

fn colour_note(colours: &ColourTally) -> Option<String> {
    let advice = "Heights are taken from red. Choose another with --channel, or give --encoding for a web map tile.";
    match colours.coloured_share() {
        Some(..0.02) => None,
        Some(_) => Some(format!("This is a colour picture, so it may be no heightmap at all. {advice}")),
        None => Some(format!("The file has several channels. {advice}")),
    }
}

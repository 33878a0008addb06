//! Joins parts into one grid. Pixels count from the corner of the first row, with sample centres at the halves.

use glam::{DAffine2, DVec2};
use rayon::prelude::*;

use super::error::Problem;
use super::grid::{Grid, check_size};
use super::header::Header;
use super::interpretation::{Interpretation, Scaled};
use super::options::RawSize;
use super::row::Scale;
use super::source::Source;
use super::warp::{bounds_of, sample_at_pixel};
use crate::advice::Note;
use crate::terrain::Heightmap;

pub type ReadPart = fn(&Source) -> Result<Scaled, Problem>;

pub struct Mosaic {
    pub header: Header,
    /// A later one covers an earlier, except where it has voids.
    pub pieces: Vec<MosaicPart>,
}

pub struct MosaicPart {
    /// As they are stored.
    pub values: Heightmap,
    /// The corners of the pixels that are used.
    pub crop: [DVec2; 2],
    pub mosaic_from_pixel: DAffine2,
    /// To the mosaic's stored values.
    pub rescale: Scale,
}

impl MosaicPart {
    pub fn new(part: Scaled, mosaic_from_pixel: DAffine2) -> Self {
        let crop = [DVec2::ZERO, part.header.size.as_dvec2()];
        Self { values: part.heightmap, crop, mosaic_from_pixel, rescale: Scale::METRES }
    }

    fn bounds(&self) -> [DVec2; 2] {
        bounds_of(self.mosaic_from_pixel, self.crop)
    }

    pub fn bounds_of(pieces: &[Self]) -> [DVec2; 2] {
        pieces.iter().map(Self::bounds).reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]).unwrap_or_default()
    }

    pub fn mostly_covers(&self, other: &Self) -> bool {
        let ([min, max], [other_min, other_max]) = (self.bounds(), other.bounds());
        let shared = (max.min(other_max) - min.max(other_min)).max(DVec2::ZERO);
        shared.element_product() > 0.9 * (max - min).element_product()
    }

    /// `values` has the first row last, as a heightmap does.
    fn paste(&self, values: &mut [f32], size: RawSize) {
        let pixel_from_mosaic = self.mosaic_from_pixel.inverse();
        let [min, max] = self.bounds().map(|corner| corner.round().clamp(DVec2::ZERO, size.as_dvec2()).as_usizevec2());
        values.par_rchunks_mut(size.cols).enumerate().take(max.y).skip(min.y).for_each(|(row, values)| {
            for (col, value) in values.iter_mut().enumerate().take(max.x).skip(min.x) {
                let pixel = pixel_from_mosaic.transform_point2(DVec2::new(col as f64, row as f64) + 0.5);
                let own = sample_at_pixel(&self.values, pixel);
                if !own.is_nan() && pixel.clamp(self.crop[0], self.crop[1]) == pixel {
                    *value = self.rescale.height_m(own.into()) as f32;
                }
            }
        });
    }
}

impl Mosaic {
    pub fn join(mut self, source: &Source, notes: &mut Vec<Note>) -> Result<Scaled, Problem> {
        let size = self.header.size;
        check_size(size)?;
        let mut values = Grid::new(size, false)?.into_heights_m();
        values.fill(f32::NAN);
        for piece in self.pieces {
            source.task.check()?;
            piece.paste(&mut values, size);
        }
        // The parts have been put north row first.
        self.header.survey.starts_south = false;
        Interpretation::new(self.header, source, notes)?.finish_stored(values, notes)
    }
}

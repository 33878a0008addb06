//! What a file says about itself, in the same terms for every format.

use super::first_release::FirstRelease;
use super::options::{CellSize, RawSize};
use super::row::{PixelLayout, Scale};
use super::source::Source;
use super::survey::gdal::Auxiliary;
use super::survey::placement::Placement;
use super::survey::system::CoordinateSystem;
use crate::advice::Note;

/// Its size has passed [`super::grid::check_size`].
#[derive(Clone)]
pub struct Header {
    pub size: RawSize,
    pub layout: PixelLayout,
    pub survey: Survey,
}

/// What ties a file to real ground. Plain images have none of it.
#[derive(Clone, Default)]
pub struct Survey {
    pub is_georeferenced: bool,
    pub placement: Option<Placement>,
    /// For a file that has a scale but no place.
    pub cell_size: Option<CellSize>,
    pub starts_south: bool,
    /// Present where the file names a unit, scale or offset for its heights.
    pub scale: Option<Scale>,
    /// Only a sidecar places it, so its integers may be shades rather than metres.
    pub may_be_fractions: bool,
    pub nodata: Option<f64>,
    /// Its last channel is zero on voids.
    pub has_alpha: bool,
    pub first_release: FirstRelease,
}

impl Survey {
    /// For a format that is meant for elevations.
    pub fn of_grid(placement: Option<Placement>, auxiliary: &Auxiliary, notes: &mut Vec<Note>) -> Self {
        let system = placement.as_ref().map(|placement| &placement.system);
        let scale = auxiliary.band.scale(system.and_then(|system| system.height_unit_m), notes);
        notes.extend(system.filter(|_| scale.is_none()).and_then(CoordinateSystem::doubt_about_heights));
        Self { is_georeferenced: true, placement, scale, nodata: auxiliary.band.nodata, ..Self::default() }
    }

    /// For a picture, which has none of its own.
    pub fn beside(source: &Source, notes: &mut Vec<Note>) -> Self {
        let auxiliary = Auxiliary::beside(source);
        let placement = Placement::beside(source, &auxiliary, notes);
        Self {
            is_georeferenced: placement.is_some(),
            may_be_fractions: true,
            ..Self::of_grid(placement, &auxiliary, notes)
        }
    }
}

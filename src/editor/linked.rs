//! The files that a document refers to.

use std::path::Path;

use crate::project::{Document, Edit, HeightSource, LinkedFile, ZoneId};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Linked {
    Heightmap,
    WaterMask,
    Picture,
    ZoneMask(ZoneId),
}

impl Linked {
    /// Makes the document refer to this path. `None` if the zone has gone.
    pub fn edit(self, document: &Document, path: &Path) -> Option<Edit> {
        let (mut terrain, file) = (document.terrain.clone(), Some(LinkedFile::new(path)));
        match self {
            Self::Heightmap => terrain.heightmap = HeightSource::file(path),
            Self::WaterMask => terrain.water_mask = file,
            Self::Picture => return Some(Edit::Picture(file)),
            Self::ZoneMask(id) => {
                let mut zone = document.zone(id)?.clone();
                zone.mask = file;
                return Some(Edit::replace_zone(zone));
            }
        }
        Some(Edit::set_terrain(terrain))
    }
}

//! The files that a document refers to.

use std::path::Path;

use crate::project::{Document, Edit, HeightSource, LinkedFile, OwnTextures, RoadId, ZoneId};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Linked {
    Heightmap,
    WaterMask,
    Picture,
    ZoneMask(ZoneId),
    Texture(TextureOwner),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TextureOwner {
    /// By its place among the document's class names.
    Class(usize),
    Road(RoadId),
}

impl Linked {
    /// Makes the document refer to this path. `None` if the zone or the road has gone.
    pub fn edit(self, document: &Document, path: &Path) -> Option<Edit> {
        let (mut terrain, file) = (document.terrain.clone(), Some(LinkedFile::new(path)));
        match self {
            Self::Heightmap => terrain.heightmap = HeightSource::file(path),
            Self::WaterMask => terrain.water_mask = file,
            Self::Picture => return Some(Edit::Picture(file)),
            Self::Texture(TextureOwner::Class(index)) => {
                let name = document.class_names().nth(index)?.to_owned();
                let mut definition = document.classes.get(&name).cloned().unwrap_or_default();
                definition.finish.textures = file.map(OwnTextures::from);
                return Some(Edit::Class { name, definition: Some(Box::new(definition)) });
            }
            Self::Texture(TextureOwner::Road(id)) => {
                let mut road = document.road(id)?.clone();
                road.finish.textures = file.map(OwnTextures::from);
                return Some(Edit::replace_road(road));
            }
            Self::ZoneMask(id) => {
                let mut zone = document.zone(id)?.clone();
                zone.mask = file;
                return Some(Edit::replace_zone(zone));
            }
        }
        Some(Edit::set_terrain(terrain))
    }
}

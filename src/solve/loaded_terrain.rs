//! A document's terrain, in memory.

use std::sync::Arc;

use crate::project::{HeightSource, TerrainSource};
use crate::task::Task;
use crate::terrain::{ReadError, Terrain, Water, WaterMask, demo_heightmap, read_heightmap};

#[derive(Debug)]
pub struct LoadedTerrain {
    pub source: TerrainSource,
    pub ground: Terrain,
    /// What had to be guessed in reading the heightmap.
    pub notes: Vec<String>,
}

impl LoadedTerrain {
    /// Reuses as much of `earlier` as still applies.
    pub fn load(source: &TerrainSource, earlier: Option<&Arc<Self>>, task: &Task) -> Result<Arc<Self>, ReadError> {
        let has_same_heights =
            |earlier: &&Arc<Self>| earlier.source.heightmap == source.heightmap && earlier.source.read == source.read;
        let (heights, notes) = match (earlier.filter(has_same_heights), &source.heightmap) {
            (Some(earlier), _) if earlier.source == *source => return Ok(Arc::clone(earlier)),
            (Some(earlier), _) => (Arc::clone(earlier.ground.heights()), earlier.notes.clone()),
            (None, HeightSource::Demo) => (Arc::new(demo_heightmap()), Vec::new()),
            (None, HeightSource::File(file)) => {
                let reading = read_heightmap(&file.path, &source.read, task)?;
                (Arc::new(reading.heightmap), reading.notes)
            }
        };
        let mask = source.water_mask.as_ref().map(|file| WaterMask::read(&file.path, task)).transpose()?;
        Ok(Arc::new(Self {
            source: source.clone(),
            ground: Terrain::new(heights, Water { level_m: source.water_level, mask }),
            notes,
        }))
    }
}

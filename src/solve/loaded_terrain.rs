//! A document's terrain, in memory.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use crate::project::{HeightSource, TerrainSource};
use crate::task::Task;
use crate::terrain::{Georeference, Mask, ReadError, Scaling, Terrain, Water, demo_heightmap, read_when_whole};

#[derive(Debug)]
pub struct LoadedTerrain {
    pub source: TerrainSource,
    pub ground: Terrain,
    pub georeference: Option<Georeference>,
    /// What had to be guessed in reading the heightmap.
    pub notes: Vec<String>,
    pub scaling: Scaling,
    pub(super) serial: Serial,
}

/// Tells one loading from every other, without keeping it in memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Serial(u64);

impl Serial {
    pub fn next() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        Self(NEXT.fetch_add(1, Ordering::Relaxed))
    }
}

impl LoadedTerrain {
    /// For heights that come from no file.
    #[cfg(any(test, feature = "unstable"))]
    pub fn of(source: &TerrainSource, heights: Arc<crate::terrain::Heightmap>) -> Arc<Self> {
        let ground = Terrain::new(heights, Water { level_m: source.water_level, mask: None });
        Arc::new(Self {
            source: source.clone(),
            ground,
            georeference: None,
            notes: Vec::new(),
            scaling: Scaling::default(),
            serial: Serial::next(),
        })
    }

    /// Reuses as much of `earlier` as still applies.
    pub fn load(source: &TerrainSource, earlier: Option<&Arc<Self>>, task: &Task) -> Result<Arc<Self>, ReadError> {
        let has_same_heights =
            |earlier: &&Arc<Self>| earlier.source.heightmap == source.heightmap && earlier.source.read == source.read;
        let (heights, georeference, notes, scaling) = match (earlier.filter(has_same_heights), &source.heightmap) {
            (Some(earlier), _) if earlier.source == *source => return Ok(Arc::clone(earlier)),
            (Some(earlier), _) => (
                Arc::clone(earlier.ground.heights()),
                earlier.georeference.clone(),
                earlier.notes.clone(),
                earlier.scaling,
            ),
            (None, HeightSource::Demo) => (Arc::new(demo_heightmap()), None, Vec::new(), Scaling::default()),
            (None, HeightSource::File(file)) => {
                let reading = read_when_whole(&file.path, &source.read, task)?;
                (Arc::new(reading.heightmap), reading.georeference, reading.notes, reading.scaling)
            }
        };
        let mask = source.water_mask.as_ref().map(|file| Mask::read(&file.path, task)).transpose()?;
        Ok(Arc::new(Self {
            source: source.clone(),
            ground: Terrain::new(heights, Water { level_m: source.water_level, mask }),
            georeference,
            notes,
            scaling,
            serial: Serial::next(),
        }))
    }
}

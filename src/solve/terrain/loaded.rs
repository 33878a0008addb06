//! A document's terrain, in memory.

use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};

use crate::advice::Note;
use crate::project::{HeightSource, TerrainSource};
use crate::solve::digest::{Digest, Digester};
use crate::task::Task;
use crate::terrain::{
    Georeference, Heightmap, Mask, ReadError, Reading, Reframe, Scaling, Terrain, Water, demo_heightmap,
    read_when_whole,
};

#[derive(Debug)]
pub struct LoadedTerrain {
    pub source: TerrainSource,
    pub ground: Terrain,
    pub georeference: Option<Georeference>,
    /// What had to be guessed in reading the heightmap.
    pub notes: Vec<Note>,
    pub scaling: Scaling,
    pub from_first_release: Option<Reframe>,
    /// The other files that were read for the heightmap, and for the water mask.
    height_paths: Vec<PathBuf>,
    water_paths: Vec<PathBuf>,
    pub(in crate::solve) serial: Serial,
    digest: OnceLock<Digest>,
}

/// Tells one loading from every other, without keeping it in memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Serial(u64);

impl Serial {
    pub fn next() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        Self(NEXT.fetch_add(1, Ordering::Relaxed))
    }
}

impl LoadedTerrain {
    /// For heights that come from no file.
    #[cfg(any(test, feature = "unstable"))]
    pub fn of(source: &TerrainSource, heights: Arc<Heightmap>) -> Arc<Self> {
        Arc::new(Self::new(source, heights, None))
    }

    fn new(source: &TerrainSource, heights: Arc<Heightmap>, mask: Option<Mask>) -> Self {
        Self {
            source: source.clone(),
            ground: Terrain::new(heights, Water { level_m: source.water_level, mask }),
            georeference: None,
            notes: Vec::new(),
            scaling: Scaling::default(),
            from_first_release: None,
            height_paths: Vec::new(),
            water_paths: Vec::new(),
            serial: Serial::next(),
            digest: OnceLock::new(),
        }
    }

    /// The files that were read besides those that the project names.
    pub(in crate::solve) fn inner_paths(&self) -> impl Iterator<Item = &PathBuf> {
        self.height_paths.iter().chain(&self.water_paths)
    }

    /// Of the heights and the water. The first call reads every sample.
    pub(super) fn digest(&self) -> Digest {
        *self.digest.get_or_init(|| {
            let (heights, water) = (self.ground.heights(), self.ground.water());
            Digester::default()
                .add([heights.cols() as f64, heights.cell_m().x, heights.cell_m().y])
                .add_bytes(bytemuck::cast_slice(heights.samples()))
                .add_optional([water.level_m])
                .add_bytes(water.mask.as_ref().map_or(&[], Mask::as_bytes))
                .finish()
        })
    }

    /// Reuses as much of `earlier` as still applies.
    pub fn load(source: &TerrainSource, earlier: Option<&Arc<Self>>, task: &Task) -> Result<Arc<Self>, ReadError> {
        let has_same_heights =
            |earlier: &&Arc<Self>| earlier.source.heightmap == source.heightmap && earlier.source.read == source.read;
        let with_water = |heights: Arc<Heightmap>| -> Result<Self, ReadError> {
            let Some(file) = &source.water_mask else { return Ok(Self::new(source, heights, None)) };
            let (mask, water_paths) = Mask::read(&file.path, task)?;
            Ok(Self { water_paths, ..Self::new(source, heights, Some(mask)) })
        };
        Ok(Arc::new(match (earlier.filter(has_same_heights), &source.heightmap) {
            (Some(earlier), _) if earlier.source == *source => return Ok(Arc::clone(earlier)),
            (Some(earlier), _) => Self {
                georeference: earlier.georeference.clone(),
                notes: earlier.notes.clone(),
                scaling: earlier.scaling,
                from_first_release: earlier.from_first_release,
                height_paths: earlier.height_paths.clone(),
                ..with_water(Arc::clone(earlier.ground.heights()))?
            },
            (None, HeightSource::Demo) => with_water(Arc::new(demo_heightmap()))?,
            (None, HeightSource::File(file)) => {
                let Reading {
                    heightmap,
                    georeference,
                    notes,
                    scaling,
                    from_first_release,
                    inner_paths: height_paths,
                    ..
                } = read_when_whole(&file.path, &source.read, task)?;
                Self {
                    georeference,
                    notes,
                    scaling,
                    from_first_release,
                    height_paths,
                    ..with_water(Arc::new(heightmap))?
                }
            }
        }))
    }
}

//! A terrain with a document's zones on it, and the ground that each kind of road sees there.

use std::sync::{Arc, Mutex, PoisonError};

use glam::DVec2;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::loaded::{LoadedTerrain, Serial};
use super::painted_zone::PaintedZone;
use crate::project::{Sketch, Zone};
use crate::road::Class;
use crate::solve::digest::{Digest, Digester};
use crate::task::Task;
use crate::terrain::{CostMap, Exclusion, ReadError, Region, SketchBand, Terrain};

/// Each takes a few megabytes on a large map, and dragging a width makes one after another.
const MAX_GROUNDS: usize = 24;
/// Drawing a sketch makes one band after another.
const MAX_BAND_BYTES: usize = 96 << 20;
/// How much a forbidden zone hinders roads, on the scale of the logarithm of a cost factor.
const FORBIDDEN_PENALTY: f64 = 5.0;

#[derive(Debug)]
pub struct ZonedTerrain {
    pub terrain: Arc<LoadedTerrain>,
    pub zones: Vec<PaintedZone>,
    grounds: Mutex<Vec<Arc<ClassTerrain>>>,
    sketched: Mutex<SketchTerrains>,
}

#[derive(Debug, Default)]
struct SketchTerrains {
    grounds: FxHashMap<(Serial, Digest), Arc<ClassTerrain>>,
    band_bytes: usize,
}

/// The terrain as roads of one class and width see it.
#[derive(Debug)]
pub struct ClassTerrain {
    pub base: Arc<LoadedTerrain>,
    pub serial: Serial,
    zones: Vec<PaintedZone>,
    clearance_m: f64,
    zoned: Option<Terrain>,
}

impl ZonedTerrain {
    /// Reuses as much of `earlier` as still applies.
    pub fn load(
        terrain: &Arc<LoadedTerrain>,
        zones: &[Zone],
        earlier: Option<&Arc<Self>>,
        task: &Task,
    ) -> Result<Arc<Self>, ReadError> {
        let earlier = earlier.filter(|earlier| Arc::ptr_eq(&earlier.terrain, terrain));
        if let Some(same) = earlier.filter(|earlier| earlier.zones.iter().map(|painted| &painted.zone).eq(zones)) {
            return Ok(Arc::clone(same));
        }
        let paint = |zone: &Zone| {
            let before = earlier.and_then(|earlier| earlier.zones.iter().find(|painted| painted.zone.id == zone.id));
            PaintedZone::new(zone, before, terrain.ground.heights(), task)
        };
        // Gathered in full, so that the error is always that of the first zone.
        let painted: Vec<_> = zones.par_iter().map(paint).collect();
        let zones = painted.into_iter().collect::<Result<_, _>>()?;
        Ok(Arc::new(Self { zones, ..Self::bare(Arc::clone(terrain)) }))
    }

    pub fn bare(terrain: Arc<LoadedTerrain>) -> Self {
        Self { terrain, zones: Vec::new(), grounds: Mutex::default(), sketched: Mutex::default() }
    }

    /// The ground as a road with this sketch sees it. One with limits needs the whole band for its hairpins.
    pub(in crate::solve) fn along(
        &self,
        sketch: &Sketch,
        has_limits: bool,
        ground: &ClassTerrain,
    ) -> Arc<ClassTerrain> {
        let mut sketched = self.sketched.lock().unwrap_or_else(PoisonError::into_inner);
        if sketched.band_bytes > MAX_BAND_BYTES {
            *sketched = SketchTerrains::default();
        }
        let SketchTerrains { grounds, band_bytes } = &mut *sketched;
        let key = (ground.serial, Digester::default().add_sketch(sketch).add([has_limits.into()]).finish());
        Arc::clone(grounds.entry(key).or_insert_with(|| {
            let extent_m = ground.terrain().heights().extent_m();
            let points: Vec<DVec2> = sketch.points.iter().map(|point| point.clamp(DVec2::ZERO, extent_m)).collect();
            // A search has to sample a band finely, and can't follow one that is finer than the ground.
            let sketch_band = SketchBand::new(
                &points,
                f64::from(sketch.radius).max(2.0 * ground.terrain().heights().detail_m()),
                has_limits,
            );
            *band_bytes += sketch_band.bytes();
            Arc::new(ClassTerrain {
                base: Arc::clone(&ground.base),
                serial: Serial::next(),
                zones: ground.zones.clone(),
                clearance_m: ground.clearance_m,
                zoned: Some(ground.terrain().with_sketch_band(sketch_band)),
            })
        }))
    }

    pub fn ground_for(&self, class_name: &str, class: &Class) -> Arc<ClassTerrain> {
        let zones: Vec<&PaintedZone> =
            self.zones.iter().filter(|painted| painted.zone.applies_to(class_name)).collect();
        let forbidden: Vec<_> = zones.iter().filter(|painted| painted.zone.cost_factor().is_none()).collect();
        let clearance_m = if forbidden.is_empty() { 0.0 } else { class.widest_m() / 2.0 };
        let exclusions =
            || forbidden.iter().map(|painted| Exclusion { region: Arc::clone(&painted.region), clearance_m });
        let mut grounds = self.grounds.lock().unwrap_or_else(PoisonError::into_inner);
        let is_same = |ground: &&Arc<ClassTerrain>| {
            ground.clearance_m == clearance_m
                && ground.zones.iter().map(|painted| painted.zone.id).eq(zones.iter().map(|painted| painted.zone.id))
        };
        if let Some(ground) = grounds.iter().find(is_same) {
            return Arc::clone(ground);
        }
        let plain = &self.terrain.ground;
        let weighted: Vec<(&Region, f64)> =
            zones.iter().filter_map(|painted| Some((&*painted.region, painted.zone.cost_factor()?))).collect();
        let cost_map = (!weighted.is_empty()).then(|| CostMap::new(&weighted, plain.heights()));
        let ground = Arc::new(ClassTerrain {
            base: Arc::clone(&self.terrain),
            serial: if zones.is_empty() { self.terrain.serial } else { Serial::next() },
            zoned: (!zones.is_empty()).then(|| plain.zoned(exclusions().collect(), cost_map)),
            zones: zones.into_iter().cloned().collect(),
            clearance_m,
        });
        grounds.truncate(MAX_GROUNDS - 1);
        grounds.insert(0, Arc::clone(&ground));
        ground
    }
}

impl ClassTerrain {
    pub fn terrain(&self) -> &Terrain {
        self.zoned.as_ref().unwrap_or(&self.base.ground)
    }

    /// Of the heights, the water and the zones, but not of a sketch.
    pub(in crate::solve) fn digest(&self) -> Digest {
        let zone = |PaintedZone { zone, region, .. }: &PaintedZone| {
            let corners = region.strips().flat_map(|strip| [strip.min, strip.max]);
            Digester::default().add_optional([zone.cost_factor()]).add(corners.flat_map(<[f64; 2]>::from)).finish()
        };
        Digester::default().add_unordered(self.zones.iter().map(zone).chain([self.base.digest()])).finish()
    }

    /// The zones' area in a box, weighted by how much each hinders a road. If it falls, a better way may have opened.
    pub fn penalty_area_m2(&self, bounds: [DVec2; 2]) -> f64 {
        let weight = |zone: &Zone| zone.cost_factor().map_or(FORBIDDEN_PENALTY, libm::log);
        self.zones.iter().map(|painted| weight(&painted.zone) * painted.region.area_m2(bounds)).sum()
    }
}

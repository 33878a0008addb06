//! A terrain with a document's zones on it, and the ground that each kind of road sees there.

use std::sync::{Arc, Mutex, PoisonError};

use glam::DVec2;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::LoadedTerrain;
use super::digest::{Digest, Digester};
use super::loaded_terrain::Serial;
use super::painted_zone::PaintedZone;
use crate::project::{Sketch, Zone};
use crate::road::Class;
use crate::task::Task;
use crate::terrain::{Lane, ReadError, Region, Terrain, Tolls};

/// Each takes a few megabytes on a large map, and dragging a width makes one after another.
const MAX_GROUNDS: usize = 24;
/// Drawing a sketch makes one lane after another.
const MAX_LANE_BYTES: usize = 96 << 20;
/// How much a forbidden zone hinders roads, on the scale of the logarithm of a toll.
const FORBIDDEN_HINDRANCE: f64 = 5.0;

#[derive(Debug)]
pub struct Land {
    pub terrain: Arc<LoadedTerrain>,
    pub zones: Vec<PaintedZone>,
    grounds: Mutex<Vec<Arc<Ground>>>,
    sketched: Mutex<Sketched>,
}

#[derive(Debug, Default)]
struct Sketched {
    grounds: FxHashMap<(Serial, Digest), Arc<Ground>>,
    lane_bytes: usize,
}

/// The land as roads of one class and width see it.
#[derive(Debug)]
pub(super) struct Ground {
    pub base: Arc<LoadedTerrain>,
    pub serial: Serial,
    zones: Vec<PaintedZone>,
    berth_m: f64,
    zoned: Option<Terrain>,
}

impl Land {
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

    /// The ground as a road with this sketch sees it.
    pub(super) fn along(&self, sketch: &Sketch, ground: &Ground) -> Arc<Ground> {
        let mut sketched = self.sketched.lock().unwrap_or_else(PoisonError::into_inner);
        if sketched.lane_bytes > MAX_LANE_BYTES {
            *sketched = Sketched::default();
        }
        let Sketched { grounds, lane_bytes } = &mut *sketched;
        let key = (ground.serial, Digester::default().add_sketch(sketch).finish());
        Arc::clone(grounds.entry(key).or_insert_with(|| {
            let extent_m = ground.terrain().heights().extent_m();
            let points: Vec<DVec2> = sketch.points.iter().map(|point| point.clamp(DVec2::ZERO, extent_m)).collect();
            // A search has to sample a lane finely, and can't follow one that is finer than the ground.
            let lane = Lane::new(&points, f64::from(sketch.radius).max(2.0 * ground.terrain().heights().detail_m()));
            *lane_bytes += lane.bytes();
            Arc::new(Ground {
                base: Arc::clone(&ground.base),
                serial: Serial::next(),
                zones: ground.zones.clone(),
                berth_m: ground.berth_m,
                zoned: Some(ground.terrain().with_lane(lane)),
            })
        }))
    }

    pub(super) fn ground_for(&self, class_name: &str, class: &Class) -> Arc<Ground> {
        let zones: Vec<&PaintedZone> =
            self.zones.iter().filter(|painted| painted.zone.applies_to(class_name)).collect();
        let forbidden: Vec<&Region> =
            zones.iter().filter(|painted| painted.zone.toll().is_none()).map(|painted| &*painted.region).collect();
        let berth_m = if forbidden.is_empty() { 0.0 } else { class.widest_m() / 2.0 };
        let mut grounds = self.grounds.lock().unwrap_or_else(PoisonError::into_inner);
        let is_same = |ground: &&Arc<Ground>| {
            ground.berth_m == berth_m
                && ground.zones.iter().map(|painted| painted.zone.id).eq(zones.iter().map(|painted| painted.zone.id))
        };
        if let Some(ground) = grounds.iter().find(is_same) {
            return Arc::clone(ground);
        }
        let plain = &self.terrain.ground;
        let tolled: Vec<(&Region, f64)> =
            zones.iter().filter_map(|painted| Some((&*painted.region, painted.zone.toll()?))).collect();
        let tolls = (!tolled.is_empty()).then(|| Tolls::new(&tolled, plain.heights()));
        let ground = Arc::new(Ground {
            base: Arc::clone(&self.terrain),
            serial: if zones.is_empty() { self.terrain.serial } else { Serial::next() },
            zoned: (!zones.is_empty()).then(|| plain.zoned(&forbidden, berth_m, tolls)),
            zones: zones.into_iter().cloned().collect(),
            berth_m,
        });
        grounds.truncate(MAX_GROUNDS - 1);
        grounds.insert(0, Arc::clone(&ground));
        ground
    }
}

impl Ground {
    pub fn terrain(&self) -> &Terrain {
        self.zoned.as_ref().unwrap_or(&self.base.ground)
    }

    /// The zones' area in a box, weighted by how much each hinders a road. If it falls, a better way may have opened.
    pub fn hindrance_m2(&self, bounds: [DVec2; 2]) -> f64 {
        let weight = |zone: &Zone| zone.toll().map_or(FORBIDDEN_HINDRANCE, libm::log);
        self.zones.iter().map(|painted| weight(&painted.zone) * painted.region.area_m2(bounds)).sum()
    }
}

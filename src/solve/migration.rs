//! Keeps a version 1 project and its lock file on the same ground, where the heightmap is now read more truly.

use std::sync::Arc;

use super::cache::{CacheRecord, SolveCache, digest_of};
use super::terrain::LoadedTerrain;
use crate::project::Document;
use crate::terrain::Reframe;

/// Returns what to tell the designer, if the project's coordinates changed.
pub fn migrate(document: &mut Document, cache: &mut SolveCache, terrain: &LoadedTerrain) -> Option<String> {
    let is_lock_old = std::mem::take(&mut cache.is_from_first_release);
    if let Some(reframe) = terrain.from_first_release.filter(|_| is_lock_old) {
        cache.records = cache.records.iter().filter_map(|record| reframed(record, reframe).map(Arc::new)).collect();
        let places = cache.connected.iter_mut().flat_map(|connected| &mut connected.places);
        places.for_each(|at| *at = reframe.plan_point(*at));
    }
    document.upgrade(terrain.from_first_release).then(|| {
        "this version 1 project measured its heightmap in another scale or direction than the file gives, so its \
         coordinates are converted to stay on the same ground. Masks and pictures still span the map, north up. \
         If its coordinates are the true ones already, set its version to 2"
            .into()
    })
}

fn reframed(old: &CacheRecord, reframe: Reframe) -> Option<CacheRecord> {
    let mut record = CacheRecord { is_migrated: true, ..old.clone() };
    record.link.iter_mut().for_each(|link| link.ends = link.ends.map(|end| reframe.plan_point(end)));
    record.shared_m.iter_mut().for_each(|length_m| *length_m = reframe.length_m(*length_m));
    for part in &mut record.parts {
        part.stops.iter_mut().for_each(|stop| *stop = reframe.plan_point(*stop));
        part.alignment = part.alignment.reframed(reframe)?;
        part.check = digest_of(&part.alignment);
    }
    Some(record)
}

//! The records of the roads that an earlier solve laid, or failed to lay.

use std::sync::Arc;

use glam::{DVec2, Vec3Swizzles};
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::failures::Failure;
use super::junction_ids::JunctionLedger;
use crate::project::{Document, IdLedger, RoadId};
use crate::quantity::units;
use crate::road::{Alignment, LaidRoad};
use crate::solve::digest::{Digest, Digester};
use crate::solve::resolve::Steering;
use crate::solve::terrain::{ClassTerrain, Serial};

const POINTS_PER_JOB: usize = 1024;

#[derive(Clone, Debug, Default)]
pub struct SolveCache {
    pub(in crate::solve) records: Vec<Arc<CacheRecord>>,
    pub(in crate::solve) connected: Option<Connected>,
    pub(in crate::solve) failures: Vec<Failure>,
    pub(in crate::solve) junctions: JunctionLedger,
    pub ids: IdLedger,
    /// It is in the frame of a version 1 project.
    pub(in crate::solve) is_from_first_release: bool,
}

/// What `connect` had to work with. Loops are looked for again only where this has changed.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Connected {
    pub loops: f64,
    pub places: Vec<DVec2>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LinkRecord {
    /// The first lock files have none, and tell a link's class by its rules.
    pub class: Option<String>,
    pub ends: [DVec2; 2],
    #[serde(rename = "loop")]
    pub is_loop: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CacheRecord {
    pub id: RoadId,
    /// This and the next two are as the road gives them.
    pub inputs: Digest,
    pub rules: Digest,
    /// The first lock files have none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub steering: Option<Steering>,
    /// Of the marks that shaped its heights.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub marks: Option<Digest>,
    #[serde(rename = "ties")]
    pub constraint_count: usize,
    /// For a road that `connect` made.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub link: Option<LinkRecord>,
    /// The length of other roads that it uses before, between and after its parts.
    #[serde(rename = "shared")]
    pub shared_m: Vec<f64>,
    pub parts: Vec<CachedPart>,
    /// It has been moved into another frame, or cut from another road, so its hashes say nothing.
    #[serde(default, rename = "migrated", skip_serializing_if = "std::ops::Not::not")]
    pub is_migrated: bool,
    /// Its shape is not to be used, but a link stays in the plan, and the shape stays on file until there is a new one.
    #[serde(skip)]
    pub is_discarded: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CachedPart {
    pub id: RoadId,
    /// Where its waypoints came to lie.
    pub stops: Vec<DVec2>,
    #[serde(rename = "footing")]
    pub ground_fingerprint: GroundFingerprint,
    /// Of the shape, which is trusted without an audit, and so must not have been edited.
    pub check: Digest,
    /// It broke a limit, so it is audited again to find where.
    #[serde(default, rename = "flagged", skip_serializing_if = "std::ops::Not::not")]
    pub is_flagged: bool,
    #[serde(flatten)]
    pub alignment: Alignment,
    #[serde(skip)]
    pub measured: Option<Measured>,
}

/// The ground that a road was last found to suit.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct GroundFingerprint {
    /// Of the heights and obstacles under it.
    pub ground: Digest,
    /// The mean along it.
    #[serde(rename = "toll")]
    pub cost_factor: f64,
    #[serde(rename = "hindrance")]
    pub penalty_area_m2: f64,
}

#[derive(Clone, Debug)]
pub struct Measured {
    pub road: Arc<LaidRoad>,
    pub terrain: Serial,
    pub ground: Serial,
}

impl CachedPart {
    pub fn measured_on(&self, ground: Serial) -> Option<&LaidRoad> {
        Some(&self.measured.as_ref().filter(|measured| measured.ground == ground)?.road)
    }
}

impl GroundFingerprint {
    pub fn of(road: &LaidRoad, ground: &ClassTerrain) -> Self {
        let (terrain, spline) = (ground.terrain(), &road.alignment.spline);
        let mut digester = Digester::default();
        digester.add(terrain.heights().extent_m().to_array()).add_optional([terrain.water_level_m()]);
        let distances_m: Vec<f64> =
            spline.stations((terrain.heights().detail_m() / 2.0).max(spline.length() / 1e6)).collect();
        let points: Vec<DVec2> =
            distances_m.par_iter().with_min_len(POINTS_PER_JOB).map(|&at_m| spline.point_at(at_m).xy()).collect();
        let ground_at = |index: usize| {
            let (previous, at) = (points[index.saturating_sub(1)], points[index]);
            let [is_dry, is_permitted] =
                [terrain.is_dry_by(previous, at, 0.0), terrain.is_permitted(previous, at, 0.01)];
            [terrain.heights().height_at(at), is_dry.into(), is_permitted.into()]
        };
        let (readings, [min, max]) = rayon::join(
            || (0..points.len()).into_par_iter().with_min_len(POINTS_PER_JOB).map(ground_at).collect::<Vec<_>>(),
            || road.centreline().bounds(),
        );
        digester.add(readings.into_iter().flatten());
        let (factor_sum, count) =
            (points.iter().map(|&at| terrain.cost_factor_at(at)).sum::<f64>(), points.len() as f64);
        let margin_m = 0.3 * min.distance(max);
        let penalty_area_m2 = units::rounded(ground.penalty_area_m2([min - margin_m, max + margin_m]), 0);
        Self { ground: digester.finish(), cost_factor: units::rounded(factor_sum / count, 4), penalty_area_m2 }
    }
}

impl SolveCache {
    /// With which every road is laid afresh, and the id of each place and road goes on meaning what it did.
    pub fn ids_only(self) -> Self {
        Self { ids: self.ids, ..Self::default() }
    }

    /// With which a solve searches for that road again.
    pub fn without(&self, id: RoadId) -> Self {
        let mut rest = self.clone();
        let is_its_own =
            |record: &&mut Arc<CacheRecord>| record.id == id || record.parts.iter().any(|part| part.id == id);
        rest.records.iter_mut().filter(is_its_own).for_each(|record| Arc::make_mut(record).is_discarded = true);
        rest.failures.retain(|failure| failure.id != id);
        rest
    }

    /// A solve gives this road this shape if it is sound. The rest of its record is that of `like` in `old`.
    pub(in crate::solve) fn suggest(
        &mut self,
        old: &Self,
        like: RoadId,
        id: RoadId,
        stops: Vec<DVec2>,
        alignment: Alignment,
    ) {
        let Some((record, part)) =
            old.records.iter().find_map(|record| Some((record, record.parts.iter().find(|part| part.id == like)?)))
        else {
            return;
        };
        let check = digest_of(&alignment);
        let parts = vec![CachedPart { id, stops, check, alignment, measured: None, ..part.clone() }];
        let new = CacheRecord {
            id,
            inputs: check,
            link: None,
            shared_m: vec![0.0; 2],
            parts,
            is_migrated: true,
            ..CacheRecord::clone(record)
        };
        self.records.retain(|own| own.id != id);
        self.records.push(Arc::new(new));
    }

    pub(in crate::solve) fn usable_records(&self) -> impl DoubleEndedIterator<Item = &Arc<CacheRecord>> {
        self.records.iter().filter(|record| !record.is_discarded)
    }

    /// For the next step of a drag: these roads, but with those that have been edited as they were last shown. What
    /// the drag has only brushed past goes back.
    pub(in crate::solve) fn with_edited_roads_of(&self, shown: &Self) -> Self {
        let own: FxHashMap<RoadId, &Arc<CacheRecord>> = self.records.iter().map(|record| (record.id, record)).collect();
        let is_edited = |record: &&Arc<CacheRecord>| {
            own.get(&record.id).map_or(record.link.is_none(), |before| before.inputs != record.inputs)
        };
        let mut edited: FxHashMap<RoadId, &Arc<CacheRecord>> =
            shown.records.iter().filter(is_edited).map(|record| (record.id, record)).collect();
        let mut records: Vec<_> =
            self.records.iter().map(|record| Arc::clone(edited.remove(&record.id).unwrap_or(record))).collect();
        records.extend(shown.records.iter().filter(|record| edited.contains_key(&record.id)).cloned());
        Self { records, ..self.clone() }
    }

    /// The road with this id as it was, if that was on this same ground.
    pub(in crate::solve) fn road_on(&self, id: RoadId, ground: Serial) -> Option<&LaidRoad> {
        let mut parts = self.usable_records().filter(|record| record.id == id).flat_map(|record| &record.parts);
        parts.find_map(|part| part.measured_on(ground))
    }
}

impl Connected {
    pub fn of(document: &Document) -> Option<Self> {
        let loops = document.connect.as_ref()?.loop_share();
        Some(Self { loops, places: document.places.iter().map(|place| place.at).collect() })
    }
}

pub fn digest_of(alignment: &Alignment) -> Digest {
    Digester::default().add_alignment(alignment).finish()
}

//! What one solve hands to the next, so that roads stay put. The lock file is this, on disk.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use glam::{DVec2, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::RoadProblem;
use super::digest::{Digest, Digester};
use super::land::Ground;
use super::loaded_terrain::Serial;
use crate::atomic_file::{WriteError, write_atomically};
use crate::project::{Document, RoadId};
use crate::road::{LaidRoad, Shape};
use crate::units;

const LOCK_VERSION: u64 = 1;

#[derive(Clone, Debug, Default)]
pub struct Memory {
    pub(super) records: Vec<Arc<Record>>,
    pub(super) connected: Option<Connected>,
    pub(super) failures: Vec<Failure>,
}

/// What `connect` had to work with. Loops are looked for again only where this has changed.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Connected {
    pub loops: f64,
    pub places: Vec<DVec2>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct LinkRecord {
    pub ends: [DVec2; 2],
    #[serde(rename = "loop")]
    pub is_loop: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Record {
    pub id: RoadId,
    pub inputs: Digest,
    pub rules: Digest,
    pub ties: usize,
    /// For a road that `connect` made.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub link: Option<LinkRecord>,
    /// The length of other roads that it uses before, between and after its parts.
    #[serde(rename = "shared")]
    pub shared_m: Vec<f64>,
    pub parts: Vec<Part>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Part {
    pub id: RoadId,
    /// Where its waypoints came to lie.
    pub stops: Vec<DVec2>,
    pub footing: Footing,
    /// Of the shape, which is trusted without an audit, and so must not have been edited.
    pub check: Digest,
    #[serde(flatten)]
    pub shape: Shape,
    #[serde(skip)]
    pub measured: Option<Measured>,
}

/// The ground that a road was last found to suit.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Footing {
    /// Of the heights and obstacles under it.
    pub ground: Digest,
    /// The mean along it.
    pub toll: f64,
    #[serde(rename = "hindrance")]
    pub hindrance_m2: f64,
}

#[derive(Clone, Debug)]
pub(super) struct Measured {
    pub road: Arc<LaidRoad>,
    pub terrain: Serial,
    pub ground: Serial,
}

/// It is not tried again until something around it changes.
#[derive(Clone, Debug)]
pub(super) struct Failure {
    pub id: RoadId,
    pub inputs: Digest,
    pub ground: Serial,
    pub surroundings: Digest,
    pub problem: RoadProblem,
}

#[derive(Serialize, Deserialize)]
struct LockFile {
    version: u64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    connected: Option<Connected>,
    roads: Vec<Record>,
}

#[derive(Debug, thiserror::Error)]
#[error("{} is ignored, so the roads are laid afresh: {cause}. It is renamed to end in .bak before a new one is written", path.display())]
pub struct LockError {
    path: PathBuf,
    cause: String,
}

impl Footing {
    pub fn of(road: &LaidRoad, ground: &Ground) -> Self {
        let (terrain, spline) = (ground.terrain(), &road.shape.spline);
        let mut digester = Digester::default();
        digester.add(terrain.heights().extent_m().to_array()).add_optional([terrain.water_level_m()]);
        let (mut previous, mut tolls, mut count) = (spline.point_at(0.0).xy(), 0.0, 0.0);
        for distance_m in spline.stations((terrain.heights().detail_m() / 2.0).max(spline.length() / 1e6)) {
            let at = spline.point_at(distance_m).xy();
            let is_open = [terrain.is_dry_by(previous, at, 0.0), terrain.is_permitted(previous, at, 0.01)];
            digester.add([terrain.heights().height_at(at)]).add(is_open.map(f64::from));
            (previous, tolls, count) = (at, tolls + terrain.toll_at(at), count + 1.0);
        }
        let [min, max] = road.centreline().bounds();
        let margin_m = 0.3 * min.distance(max);
        let hindrance_m2 = units::rounded(ground.hindrance_m2([min - margin_m, max + margin_m]), 0);
        Self { ground: digester.finish(), toll: units::rounded(tolls / count, 4), hindrance_m2 }
    }
}

impl Memory {
    /// With which a solve searches for that road again.
    pub fn without(&self, id: RoadId) -> Self {
        let mut rest = self.clone();
        rest.records.retain(|record| record.parts.iter().all(|part| part.id != id) && record.id != id);
        rest.failures.retain(|failure| failure.id != id);
        rest
    }

    pub fn path_beside(project: &Path) -> PathBuf {
        project.with_added_extension("lock")
    }

    /// A project with no lock file has an empty memory.
    pub fn read_beside(project: &Path) -> Result<Self, LockError> {
        let path = Self::path_beside(project);
        let refuse = |cause: String| LockError { path: path.clone(), cause };
        let bytes = match std::fs::read(&path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Self::default()),
            other => other.map_err(|error| refuse(error.to_string()))?,
        };
        let lock: LockFile =
            serde_json::from_str(&encoding_rs::UTF_8.decode(&bytes).0).map_err(|error| refuse(error.to_string()))?;
        if lock.version != LOCK_VERSION {
            return Err(refuse(format!("its version is {}, and this release reads {LOCK_VERSION}", lock.version)));
        }
        let is_whole = |record: &Record| {
            record.shared_m.len() == record.parts.len() + 1
                && record.parts.len() <= 2
                && record.parts.iter().all(|part| part.stops.len() >= 2 && part.check == digest_of(&part.shape))
        };
        match lock.roads.iter().find(|record| !is_whole(record)) {
            Some(record) => Err(refuse(format!("road {} in it has been damaged or edited", record.id))),
            None => Ok(Self {
                records: lock.roads.into_iter().map(Arc::new).collect(),
                connected: lock.connected,
                failures: Vec::new(),
            }),
        }
    }

    /// It leaves an unchanged file alone, for the sake of build systems and read-only checkouts.
    pub fn write_beside(&self, project: &Path) -> Result<(), WriteError> {
        let (path, mut text) = (Self::path_beside(project), Vec::new());
        let lock = LockFile {
            version: LOCK_VERSION,
            connected: self.connected.clone(),
            roads: self.records.iter().map(|record| Record::clone(record)).collect(),
        };
        crate::json::write(&mut text, &lock).map_err(|cause| WriteError { path: path.clone(), cause })?;
        if std::fs::read(&path).is_ok_and(|old| old == text) {
            return Ok(());
        }
        if path.is_file() && Self::read_beside(project).is_err() {
            std::fs::rename(&path, path.with_added_extension("bak"))
                .map_err(|cause| WriteError { path: path.clone(), cause })?;
        }
        write_atomically(&path, |out| out.write_all(&text))
    }
}

impl Connected {
    pub fn of(document: &Document) -> Option<Self> {
        let loops = document.connect.as_ref()?.loops.map_or(0.0, f64::from);
        Some(Self { loops, places: document.places.iter().map(|place| place.at).collect() })
    }
}

pub(super) fn digest_of(shape: &Shape) -> Digest {
    Digester::default().add_shape(shape).finish()
}

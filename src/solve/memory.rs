//! What one solve hands to the next, so that roads stay put.

use std::sync::Arc;

use glam::{DVec2, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::RoadProblem;
use super::digest::{Digest, Digester};
use super::land::Ground;
use super::loaded_terrain::Serial;
use crate::project::{Document, RoadId};
use crate::quantity::units;
use crate::road::{LaidRoad, Shape};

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
    /// This and the next two are as the wish gives them.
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
    pub attempt: Attempt,
    pub problem: RoadProblem,
}

/// All that decides whether a wish can be laid.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Attempt {
    pub inputs: Digest,
    pub ground: Serial,
    pub surroundings: Digest,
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

    pub(super) fn failure_of(&self, attempt: Attempt) -> Option<&Failure> {
        self.failures.iter().find(|failure| failure.attempt == attempt)
    }

    /// The road with this id as it was, if that was on this same ground.
    pub(super) fn road_on(&self, id: RoadId, ground: Serial) -> Option<&LaidRoad> {
        let parts = self.records.iter().filter(|record| record.id == id).flat_map(|record| &record.parts);
        let measured = parts.filter_map(|part| part.measured.as_ref()).find(|measured| measured.ground == ground)?;
        Some(&measured.road)
    }
}

impl Connected {
    pub fn of(document: &Document) -> Option<Self> {
        let loops = document.connect.as_ref()?.loop_share();
        Some(Self { loops, places: document.places.iter().map(|place| place.at).collect() })
    }
}

pub(super) fn digest_of(shape: &Shape) -> Digest {
    Digester::default().add_shape(shape).finish()
}

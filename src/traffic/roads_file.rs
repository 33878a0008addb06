//! Reads the network back from an exported `roads.json`.

use rustc_hash::FxHashMap;
use serde::Deserialize;

use crate::curve::Spline;
use crate::curve::roads_version::RoadsVersion;
use crate::network::{Joint, LinearRef};
use crate::road::Span;

#[derive(Deserialize)]
pub(super) struct RoadsInput {
    #[serde(default, rename = "version")]
    _version: RoadsVersion,
    pub(super) roads: Vec<RoadInput>,
    junctions: Vec<JunctionInput>,
}

#[derive(Deserialize)]
pub(super) struct RoadInput {
    pub(super) id: u64,
    pub(super) width: f64,
    pub(super) knots: Spline,
    #[serde(default)]
    pub(super) railway: bool,
    #[serde(default)]
    pub(super) spans: Vec<Span>,
}

#[derive(Deserialize)]
struct JunctionInput {
    roads: Vec<u64>,
    distances: Vec<f64>,
}

impl RoadsInput {
    /// For each road, where it meets earlier ones.
    pub(super) fn joints(&self) -> Result<Vec<Vec<Joint>>, String> {
        let indices: FxHashMap<u64, usize> = self.roads.iter().map(|road| road.id).zip(0..).collect();
        let linear_ref = |(id, &distance_m): (&u64, &f64)| {
            let road =
                *indices.get(id).ok_or_else(|| format!("a junction names road {id}, which is not in the file"))?;
            Ok(LinearRef { road, distance_m: distance_m.clamp(0.0, self.roads[road].knots.length()) })
        };
        let mut joints = vec![Vec::new(); self.roads.len()];
        for JunctionInput { roads, distances } in &self.junctions {
            if roads.len() != distances.len() {
                return Err(format!("the junction of roads {roads:?} needs a distance along each; export it again"));
            }
            let linear_refs: Vec<LinearRef> =
                roads.iter().zip(distances).map(linear_ref).collect::<Result<_, String>>()?;
            let Some(&earlier) = linear_refs.iter().min_by_key(|linear_ref| linear_ref.road) else { continue };
            for linear_ref in linear_refs.iter().filter(|linear_ref| linear_ref.road != earlier.road) {
                joints[linear_ref.road].push(Joint { distance_m: linear_ref.distance_m, earlier });
            }
        }
        Ok(joints)
    }
}

//! Reads the network back from an exported `roads.json`.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde::Deserialize;

use super::Roads;
use crate::curve::Spline;
use crate::curve::roads_version::RoadsVersion;
use crate::network::{Graph, Joint, Spot};
use crate::road::Span;
use crate::route::{Bed, Centreline, Neighbours};

const MAX_ROAD_M: f64 = 1e7;

#[derive(Deserialize)]
pub(super) struct RoadsFile {
    #[serde(default, rename = "version")]
    _version: RoadsVersion,
    roads: Vec<RoadRecord>,
    junctions: Vec<JunctionRecord>,
}

#[derive(Deserialize)]
struct RoadRecord {
    id: u64,
    width: f64,
    knots: Spline,
    #[serde(default)]
    railway: bool,
    #[serde(default)]
    spans: Vec<Span>,
}

#[derive(Deserialize)]
struct JunctionRecord {
    roads: Vec<u64>,
    distances: Vec<f64>,
}

impl RoadsFile {
    /// For each road, where it meets earlier ones.
    fn joints(&self) -> Result<Vec<Vec<Joint>>, String> {
        let indices: FxHashMap<u64, usize> = self.roads.iter().map(|road| road.id).zip(0..).collect();
        let spot = |(id, &distance_m): (&u64, &f64)| {
            let road =
                *indices.get(id).ok_or_else(|| format!("a junction names road {id}, which is not in the file"))?;
            Ok(Spot { road, distance_m: distance_m.clamp(0.0, self.roads[road].knots.length()) })
        };
        let mut joints = vec![Vec::new(); self.roads.len()];
        for JunctionRecord { roads, distances } in &self.junctions {
            if roads.len() != distances.len() {
                return Err(format!("the junction of roads {roads:?} needs a distance along each; export it again"));
            }
            let spots: Vec<Spot> = roads.iter().zip(distances).map(spot).collect::<Result<_, String>>()?;
            let Some(&earlier) = spots.iter().min_by_key(|spot| spot.road) else { continue };
            for spot in spots.iter().filter(|spot| spot.road != earlier.road) {
                joints[spot.road].push(Joint { distance_m: spot.distance_m, earlier });
            }
        }
        Ok(joints)
    }
}

impl TryFrom<RoadsFile> for Roads {
    type Error = String;

    fn try_from(file: RoadsFile) -> Result<Self, String> {
        let mut roads = Self { lines: Neighbours::default(), graph: Graph::default(), is_railway: Vec::new() };
        for (joints, road) in file.joints()?.into_iter().zip(file.roads) {
            let ends_m = vec![0.0, road.knots.length()];
            if !(road.width > 0.0 && ends_m[1] < MAX_ROAD_M) {
                return Err(format!("road {} has no width, or is over 10,000 km long; export it again", road.id));
            }
            let bed_at = |distance_m: f64, _| {
                let span = Span::kind_at(&road.spans, distance_m);
                Bed { half_width_m: road.width / 2.0, bank: 0.0, span }
            };
            roads.graph.add_road(&road.knots, &joints, &ends_m);
            roads.lines.add_line(Arc::new(Centreline::new(road.knots, ends_m, false, bed_at)));
            roads.is_railway.push(road.railway);
        }
        Ok(roads)
    }
}

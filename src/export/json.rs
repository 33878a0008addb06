//! `roads.json`.

use std::io::{self, Write};

use glam::DVec3;
use serde::Serialize;

use super::{ExportOptions, NamedRoad, sampled};
use crate::curve::Knot;
use crate::project::RoadId;
use crate::road::Leg;
use crate::route::{Ellipse, SpanKind};
use crate::units;

/// Roads meet where their waypoints are this close.
const MEETING_M: f64 = 0.01;

#[derive(Serialize)]
struct RoadsFile<'a> {
    format: &'static str,
    version: u32,
    roads: Vec<RoadRecord<'a>>,
    junctions: Vec<JunctionRecord>,
}

#[derive(Serialize)]
struct RoadRecord<'a> {
    id: RoadId,
    name: &'a str,
    class: &'a str,
    width: f64,
    length: f64,
    cut_volume: f64,
    fill_volume: f64,
    spans: Vec<SpanRecord>,
    knots: Vec<KnotRecord>,
    samples: Vec<[f64; 3]>,
    sample_widths: Vec<f64>,
    sample_banks: Vec<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    legs: Option<Vec<LegRecord>>,
}

#[derive(Serialize)]
struct SpanRecord {
    kind: SpanKind,
    from: f64,
    to: f64,
}

#[derive(Serialize)]
struct KnotRecord {
    #[serde(flatten)]
    knot: Knot,
    width: f64,
    bank: f64,
}

#[derive(Serialize)]
struct LegRecord {
    cost: f64,
    path: Vec<[f64; 2]>,
    bound: BoundRecord,
}

#[derive(Serialize)]
struct BoundRecord {
    gradient: f64,
    lemma: [f64; 2],
    lemma_holds: bool,
    tight: [f64; 2],
}

#[derive(Serialize)]
struct JunctionRecord {
    position: DVec3,
    roads: Vec<RoadId>,
    distances: Vec<f64>,
}

pub(super) fn write(out: &mut dyn Write, roads: &[NamedRoad], options: &ExportOptions) -> io::Result<()> {
    let records = roads.iter().map(|road| road_record(road, options)).collect();
    crate::json::write(
        out,
        &RoadsFile { format: "switchback-roads", version: 1, roads: records, junctions: junctions(roads) },
    )
}

fn road_record<'a>(road: &NamedRoad<'a>, options: &ExportOptions) -> RoadRecord<'a> {
    let (spline, volumes_m3) = (&road.laid.spline, road.laid.summary.volumes_m3);
    let sections: Vec<_> = spline.stations(options.spacing_m).map(|distance_m| road.section_at(distance_m)).collect();
    let knot_record = |(knot, &distance_m)| {
        let section = road.section_at(distance_m);
        KnotRecord { knot, width: section.width, bank: section.bank }
    };
    RoadRecord {
        id: road.id,
        name: road.name,
        class: road.class,
        width: road.laid.request.class.width.into(),
        cut_volume: units::rounded(volumes_m3.cut, 1),
        fill_volume: units::rounded(volumes_m3.fill, 1),
        spans: road
            .laid
            .spans
            .iter()
            .map(|span| SpanRecord { kind: span.kind, from: span.from_m, to: span.to_m })
            .collect(),
        sample_widths: sections.iter().map(|section| section.width).collect(),
        sample_banks: sections.iter().map(|section| section.bank).collect(),
        length: spline.length(),
        knots: road.knots().zip(spline.knot_distances()).map(knot_record).collect(),
        samples: spline
            .stations(options.spacing_m)
            .map(|distance_m| sampled(road.point_at(distance_m).into()))
            .collect(),
        legs: options.has_details.then(|| road.laid.legs.iter().map(|leg| leg_record(leg, road.origin)).collect()),
    }
}

fn leg_record(leg: &Leg, origin: DVec3) -> LegRecord {
    let axes = |ellipse: Ellipse| [ellipse.semi_major_m, ellipse.semi_minor_m];
    let bound = &leg.bound;
    LegRecord {
        cost: leg.cost,
        path: leg.path.iter().map(|point| sampled((*point + origin.truncate()).into())).collect(),
        bound: BoundRecord {
            gradient: bound.gradient,
            lemma: axes(bound.lemma),
            lemma_holds: bound.lemma_holds,
            tight: axes(bound.tight),
        },
    }
}

/// The waypoints that several roads share.
fn junctions(roads: &[NamedRoad]) -> Vec<JunctionRecord> {
    let mut junctions: Vec<JunctionRecord> = Vec::new();
    for road in roads {
        for distance_m in road.laid.waypoint_distances_m() {
            let position = road.point_at(distance_m);
            match junctions.iter_mut().find(|junction| junction.position.distance(position) < MEETING_M) {
                Some(junction) => {
                    junction.roads.push(road.id);
                    junction.distances.push(distance_m);
                }
                None => junctions.push(JunctionRecord { position, roads: vec![road.id], distances: vec![distance_m] }),
            }
        }
    }
    junctions.retain(|junction| junction.roads.iter().any(|&id| id != junction.roads[0]));
    junctions
}

//! `roads.json`.

use std::io::{self, Write};

use glam::DVec3;
use rayon::prelude::*;
use serde::Serialize;

use super::{Export, ExportOptions, NamedRoad, rounded_speed, sampled};
use crate::curve::Knot;
use crate::curve::roads_version::RoadsVersion;
use crate::network::{Arm, Junction, JunctionId};
use crate::project::{Paving, PlaceId, RoadId};
use crate::quantity::units;
use crate::road::{Ellipse, Furniture, Hand, Leg, Span};
use crate::surface::{Prop, PropKind, Roadside, Run};
use crate::traffic::Lane;

#[derive(Serialize)]
struct RoadFields<'a> {
    format: &'static str,
    version: RoadsVersion,
    roads: Vec<RoadRecord<'a>>,
}

#[derive(Serialize)]
struct NetworkFields<'a> {
    junctions: Vec<JunctionRecord>,
    places: Vec<PlaceRecord<'a>>,
    drive_on: Hand,
    lanes: Vec<Lane>,
}

#[derive(Serialize)]
struct PlaceRecord<'a> {
    id: PlaceId,
    name: &'a str,
    position: [f64; 3],
    pad: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    roundabout: Option<f64>,
}

#[derive(Serialize)]
struct RoadRecord<'a> {
    id: RoadId,
    name: &'a str,
    class: &'a str,
    railway: bool,
    closed: bool,
    width: f64,
    length: f64,
    cut_volume: f64,
    fill_volume: f64,
    spans: &'a [Span],
    surface: Paving,
    roadside: Vec<RunRecord>,
    props: Vec<PropRecord>,
    knots: Vec<KnotRecord>,
    samples: Vec<[f64; 3]>,
    sample_widths: Vec<f64>,
    sample_banks: Vec<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    price: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    legs: Option<Vec<LegRecord>>,
}

#[derive(Serialize)]
struct RunRecord {
    kind: Furniture,
    side: Hand,
    from: f64,
    to: f64,
}

#[derive(Serialize)]
struct PropRecord {
    model: PropKind,
    position: [f64; 3],
    /// Of its front.
    heading: f64,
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
    id: JunctionId,
    position: [f64; 3],
    roads: Vec<RoadId>,
    distances: Vec<f64>,
    arms: Vec<ArmRecord>,
}

#[derive(Serialize)]
struct ArmRecord {
    road: RoadId,
    forward: bool,
    /// Degrees clockwise from north.
    heading: f64,
}

pub(super) fn write(out: &mut impl Write, export: &Export, roadsides: &[Roadside], lanes: &[Lane]) -> io::Result<()> {
    let Export { roads, solution, origin, options } = export;
    let arm = |arm: &Arm| ArmRecord {
        road: solution.network_ids[arm.linear_ref.road],
        forward: arm.is_forward,
        heading: units::compass_degrees(arm.heading),
    };
    let junction = |junction: &Junction| JunctionRecord {
        id: junction.id,
        position: sampled((junction.position + *origin).into()),
        roads: junction.linear_refs.iter().map(|on_road| solution.network_ids[on_road.road]).collect(),
        distances: junction.linear_refs.iter().map(|on_road| units::rounded(on_road.distance_m, 6)).collect(),
        arms: junction.arms.iter().map(arm).collect(),
    };
    let places = export.solution.grounded_places().map(|(place, position)| PlaceRecord {
        id: place.id,
        name: &place.name,
        position: sampled((position + *origin).into()),
        pad: place.pad_m(),
        roundabout: place.roundabout.map(f64::from),
    });
    let roads = RoadFields {
        format: "switchback-roads",
        version: RoadsVersion::default(),
        roads: roads.par_iter().zip(roadsides).map(|(road, roadside)| road_record(road, roadside, options)).collect(),
    };
    let network = NetworkFields {
        junctions: solution.junctions.iter().map(junction).collect(),
        places: places.collect(),
        drive_on: solution.drive_on,
        lanes: lanes.par_iter().map(|lane| lane_record(lane, *origin)).collect(),
    };
    crate::storage::json::write_joined(out, &roads, &network)
}

fn lane_record(lane: &Lane, origin: DVec3) -> Lane {
    Lane {
        width: units::rounded(lane.width, 2),
        points: lane.points.iter().map(|&point| sampled((origin + DVec3::from(point)).into())).collect(),
        speeds: lane.speeds.iter().copied().map(rounded_speed).collect(),
        ..lane.clone()
    }
}

fn road_record<'a>(road: &NamedRoad<'a>, roadside: &Roadside, options: &ExportOptions) -> RoadRecord<'a> {
    let (spline, volumes_m3) = (&road.laid.alignment.spline, road.laid.summary.volumes_m3);
    let sample = |distance_m: f64| (road.section_at(distance_m), sampled(road.point_at(distance_m).into()));
    let distances_m: Vec<f64> = spline.stations(options.spacing_m).collect();
    let (sections, samples): (Vec<_>, _) = distances_m.into_par_iter().with_min_len(256).map(sample).unzip();
    let knot_record = |(knot, &distance_m)| {
        let section = road.section_at(distance_m);
        KnotRecord { knot, width: section.width, bank: section.bank }
    };
    let run_record = |run: &Run| RunRecord {
        kind: run.furniture,
        side: run.side,
        from: units::rounded(*run.range_m.start(), 2),
        to: units::rounded(*run.range_m.end(), 2).min(spline.length()),
    };
    let prop_record = |prop: &Prop| PropRecord {
        model: prop.kind,
        position: (road.origin + prop.foot).to_array().map(|metres| units::rounded(metres, 3)),
        heading: units::compass_degrees(prop.facing),
    };
    RoadRecord {
        surface: road.finish.paving,
        roadside: roadside.runs.iter().map(run_record).collect(),
        props: roadside.props.iter().map(prop_record).collect(),
        id: road.id,
        name: road.name,
        class: road.class,
        railway: road.laid.request.class.is_railway,
        closed: spline.is_closed(),
        width: road.laid.request.class.width.into(),
        cut_volume: units::rounded(volumes_m3.cut, 1),
        fill_volume: units::rounded(volumes_m3.fill, 1),
        spans: &road.laid.alignment.spans,
        sample_widths: sections.iter().map(|section| section.width).collect(),
        sample_banks: sections.iter().map(|section| section.bank).collect(),
        length: spline.length(),
        knots: road.knots().zip(spline.knot_distances()).map(knot_record).collect(),
        samples,
        price: options.has_details.then(|| units::rounded(road.laid.price.total(), 3)),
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

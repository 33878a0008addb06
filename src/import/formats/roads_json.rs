//! Switchback's own `roads.json`.

use glam::DVec3;
use serde::Deserialize;

use crate::curve::Knot;
use crate::curve::roads_version::RoadsVersion;
use crate::import::feature::{Attributes, DeclaredSystem, FeatureSet, LineFeature, LineShape, PointFeature};
use crate::road::Span;
use crate::road::values::Width;

#[derive(Deserialize)]
struct ImportedRoadsFile {
    #[serde(default, rename = "version")]
    _version: RoadsVersion,
    roads: Vec<RoadEntry>,
    #[serde(default)]
    places: Vec<PlaceEntry>,
}

#[derive(Deserialize)]
struct RoadEntry {
    name: Option<String>,
    class: Option<String>,
    width: Option<Width>,
    spans: Option<Vec<Span>>,
    knots: Vec<Knot>,
}

#[derive(Deserialize)]
struct PlaceEntry {
    name: Option<String>,
    position: DVec3,
    #[serde(default)]
    pad: f64,
}

pub fn read(text: &str) -> serde_json::Result<FeatureSet> {
    let road = |RoadEntry { name, class, width, spans, knots }| LineFeature {
        attributes: Attributes { name, class, width, ..Attributes::default() },
        line: LineShape::Knots { knots, spans },
    };
    let place = |PlaceEntry { name, position, pad }| PointFeature {
        attributes: Attributes { name, pad: pad.try_into().ok(), ..Attributes::default() },
        at: position.truncate(),
    };
    let file: ImportedRoadsFile = serde_json::from_str(text)?;
    Ok(FeatureSet {
        places: file.places.into_iter().map(place).collect(),
        roads: file.roads.into_iter().map(road).collect(),
        system: DeclaredSystem::Exported,
        ..FeatureSet::default()
    })
}

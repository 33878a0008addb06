//! Switchback's own `roads.json`.

use glam::DVec3;
use serde::Deserialize;

use super::{Found, Line, Wanted};
use crate::curve::Knot;
use crate::curve::roads_version::RoadsVersion;
use crate::road::Span;
use crate::road::values::Metres;

#[derive(Deserialize)]
struct RoadsFile {
    #[serde(default, rename = "version")]
    _version: RoadsVersion,
    roads: Vec<Road>,
    #[serde(default)]
    places: Vec<Place>,
}

#[derive(Deserialize)]
struct Road {
    name: Option<String>,
    class: Option<String>,
    width: Option<Metres>,
    spans: Option<Vec<Span>>,
    knots: Vec<Knot>,
}

#[derive(Deserialize)]
struct Place {
    name: Option<String>,
    position: DVec3,
    #[serde(default)]
    pad: f64,
}

pub(super) fn read(text: &str, wanted: Wanted) -> serde_json::Result<Vec<Found>> {
    let road = |Road { name, class, width, spans, knots }| Found {
        is_in_degrees: false,
        name,
        class,
        width,
        spans,
        pad: None,
        line: Line::Knots(knots),
    };
    let place = |Place { name, position, pad }| Found {
        name,
        pad: pad.try_into().ok(),
        line: Line::Points(vec![position]),
        ..Found::default()
    };
    let file: RoadsFile = serde_json::from_str(text)?;
    Ok(match wanted {
        Wanted::Places => file.places.into_iter().map(place).collect(),
        Wanted::Roads => file.roads.into_iter().map(road).collect(),
    })
}

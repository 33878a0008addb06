//! Switchback's own `roads.json`.

use serde::Deserialize;

use super::{Found, Line};
use crate::curve::Knot;
use crate::road::Span;
use crate::road::values::Metres;

#[derive(Deserialize)]
struct RoadsFile {
    roads: Vec<Road>,
}

#[derive(Deserialize)]
struct Road {
    name: Option<String>,
    class: Option<String>,
    width: Option<Metres>,
    spans: Option<Vec<Span>>,
    knots: Vec<Knot>,
}

pub(super) fn read(text: &str) -> serde_json::Result<Vec<Found>> {
    let found =
        |Road { name, class, width, spans, knots }| Found { name, class, width, spans, line: Line::Knots(knots) };
    Ok(serde_json::from_str::<RoadsFile>(text)?.roads.into_iter().map(found).collect())
}

//! The points and lines of a GeoJSON file. Polygons are passed over.

use glam::{DVec2, DVec3};
use serde::Deserialize;
use serde_json::{Map, Value};

use super::{Found, Line};

#[derive(Deserialize)]
#[serde(tag = "type")]
enum Object {
    FeatureCollection { features: Vec<Object> },
    Feature { geometry: Option<Box<Object>>, properties: Option<Map<String, Value>> },
    GeometryCollection { geometries: Vec<Object> },
    LineString { coordinates: Vec<Position> },
    MultiLineString { coordinates: Vec<Vec<Position>> },
    Point { coordinates: Position },
    MultiPoint { coordinates: Vec<Position> },
    Polygon,
    MultiPolygon,
}

#[derive(Deserialize)]
#[serde(try_from = "Vec<f64>")]
struct Position {
    plan: DVec2,
    height_m: Option<f64>,
}

impl TryFrom<Vec<f64>> for Position {
    type Error = &'static str;

    fn try_from(numbers: Vec<f64>) -> Result<Self, Self::Error> {
        match numbers[..] {
            [x, y, ..] => Ok(Self { plan: DVec2::new(x, y), height_m: numbers.get(2).copied() }),
            _ => Err("a position needs at least two numbers"),
        }
    }
}

pub(super) fn read(text: &str) -> serde_json::Result<Vec<Found>> {
    let mut found = Vec::new();
    gather(serde_json::from_str(text)?, &Map::new(), &mut found);
    Ok(found)
}

fn gather(object: Object, properties: &Map<String, Value>, found: &mut Vec<Found>) {
    let property = |key: &str| properties.iter().find(|(own, _)| own.eq_ignore_ascii_case(key)).map(|(_, value)| value);
    let road = |positions: Vec<Position>| {
        let points: Option<Vec<DVec3>> =
            positions.iter().map(|position| Some(position.plan.extend(position.height_m?))).collect();
        Found {
            is_in_degrees: false,
            name: property("name")
                .and_then(Value::as_str)
                .map(str::trim)
                .filter(|name| !name.is_empty())
                .map(String::from),
            class: property("class").and_then(Value::as_str).map(String::from),
            width: property("width").and_then(Value::as_f64).and_then(|width_m| width_m.try_into().ok()),
            pad: property("pad").and_then(Value::as_f64).and_then(|pad_m| pad_m.try_into().ok()),
            spans: None,
            line: points
                .map_or_else(|| Line::Plan(positions.iter().map(|position| position.plan).collect()), Line::Points),
        }
    };
    match object {
        Object::FeatureCollection { features: objects } | Object::GeometryCollection { geometries: objects } => {
            objects.into_iter().for_each(|object| gather(object, properties, found));
        }
        Object::Feature { geometry: Some(geometry), properties } => {
            gather(*geometry, &properties.unwrap_or_default(), found)
        }
        Object::LineString { coordinates } => found.push(road(coordinates)),
        Object::MultiLineString { coordinates } => found.extend(coordinates.into_iter().map(road)),
        // Exports mark each junction with a point too.
        Object::Point { .. } if property("kind").is_some_and(|kind| kind == "junction") => {}
        Object::Point { coordinates } => found.push(road(vec![coordinates])),
        Object::MultiPoint { coordinates } => {
            let is_alone = coordinates.len() == 1;
            let points = coordinates.into_iter().map(|point| road(vec![point]));
            found.extend(points.map(|point| Found { name: point.name.filter(|_| is_alone), ..point }));
        }
        _ => {}
    }
}

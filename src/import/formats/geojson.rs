//! GeoJSON, with the `crs` member that GDAL and QGIS still write.

use geojson::{Feature, GeoJson, GeometryValue, Position};
use serde_json::Value;

use crate::import::error::ImportProblem;
use crate::import::feature::{Attributes, DeclaredSystem, FeatureSet, LinePoint};
use crate::terrain::Crs;

pub fn read(text: &str) -> Result<FeatureSet, ImportProblem> {
    let json: Value = serde_json::from_str(text)?;
    let system = match json["crs"]["properties"]["name"].as_str() {
        None => DeclaredSystem::None,
        Some(name) if name.starts_with("LOCAL_CS") => DeclaredSystem::Exported,
        Some(name) => DeclaredSystem::Named(Crs::from_name(name)?),
    };
    let mut layer = FeatureSet { system, ..FeatureSet::default() };
    let features = match serde_json::from_value(json)? {
        GeoJson::Geometry(geometry) => vec![geometry.into()],
        GeoJson::Feature(feature) => vec![feature],
        GeoJson::FeatureCollection(collection) => collection.features,
    };
    for Feature { geometry, properties, .. } in features {
        let properties = properties.unwrap_or_default();
        // Exports mark each junction with a point too.
        if properties.get("kind").is_some_and(|kind| kind == "junction") {
            continue;
        }
        let attributes = layer.attributes(properties.into_iter().filter_map(|(key, value)| match value {
            Value::String(text) => Some([key, text]),
            Value::Number(number) => Some([key, number.to_string()]),
            Value::Bool(flag) => Some([key, flag.to_string()]),
            _ => None,
        }));
        match geometry {
            Some(geometry) => add(geometry.value, &attributes, &mut layer)?,
            None => layer.add_other(&attributes),
        }
    }
    Ok(layer)
}

fn add(geometry: GeometryValue, attributes: &Attributes, layer: &mut FeatureSet) -> Result<(), ImportProblem> {
    match geometry {
        GeometryValue::Point { coordinates } => layer.add_points(attributes, &vertices(&[coordinates])?),
        GeometryValue::MultiPoint { coordinates } => layer.add_points(attributes, &vertices(&coordinates)?),
        GeometryValue::LineString { coordinates } => layer.add_line(attributes, vertices(&coordinates)?),
        GeometryValue::MultiLineString { coordinates } => {
            coordinates.iter().try_for_each(|line| vertices(line).map(|line| layer.add_line(attributes, line)))?;
        }
        GeometryValue::GeometryCollection { geometries } => {
            geometries.into_iter().try_for_each(|inner| add(inner.value, attributes, layer))?;
        }
        GeometryValue::Polygon { .. } | GeometryValue::MultiPolygon { .. } => layer.add_other(attributes),
    }
    Ok(())
}

fn vertices(positions: &[Position]) -> Result<Vec<LinePoint>, ImportProblem> {
    let vertex = |position: &Position| match *position.as_slice() {
        [x, y, ref rest @ ..] => Ok(LinePoint::new(x, y, rest.first().copied())),
        _ => Err(ImportProblem::damaged("GeoJSON")("a position needs at least two numbers")),
    };
    positions.iter().map(vertex).collect()
}

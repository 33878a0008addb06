//! Centre lines, junctions and places for a GIS, in the heightmap's own coordinate system.

use glam::DVec3;
use serde_json::{Value, json};

use super::{Folder, NOTE, SharedAssets, Written};
use crate::export::NamedRoad;
use crate::quantity::units;

const WGS_84: u16 = 4326;
/// With no system named, a reader takes metres for degrees.
const LOCAL_GRID: &str = "LOCAL_CS[\"Switchback map\",UNIT[\"metre\",1]]";

pub(super) fn write(scene: &SharedAssets, folder: &Folder) -> Written {
    let (export, georeference) = (scene.export, scene.export.solution.terrain.georeference.as_ref());
    let position = |point: DVec3| match georeference {
        Some(known) => {
            known.to_world(point.truncate()).map(|value| units::rounded(value, 9)).extend(units::rounded(point.z, 3))
        }
        None => (point + export.origin).map(|value| units::rounded(value, 3)),
    };

    let road = |road: &NamedRoad| {
        let shape = &road.laid.alignment;
        let line: Vec<DVec3> = shape
            .spline
            .stations(export.options.spacing_m)
            .map(|distance_m| position(shape.spline.point_at(distance_m)))
            .collect();
        let properties = json!({
            "kind": "road", "road_id": road.id, "name": road.name, "class": road.class, "width": road.laid.request.class.width,
            "length": units::rounded(shape.spline.length(), 3), "spans": shape.spans, "closed": shape.spline.is_closed(),
        });
        feature("LineString", json!(line), properties)
    };
    let junctions = scene.junctions.iter().map(|junction| {
        let roads: Vec<_> = junction.linear_refs.iter().map(|spot| export.roads[spot.road].id).collect();
        feature("Point", json!(position(junction.position)), json!({"kind": "junction", "roads": roads}))
    });
    let places = export
        .solution
        .grounded_places()
        .map(|(place, at)| feature("Point", json!(position(at)), json!({"kind": "place", "name": place.name})));
    let mut collection = json!({"type": "FeatureCollection"});
    let (system, note) = match georeference.map(|known| known.epsg) {
        Some(Some(WGS_84)) => (None, "It is in longitude and latitude, on WGS 84.".into()),
        Some(Some(code)) => (
            Some(format!("urn:ogc:def:crs:EPSG::{code}")),
            format!(
                "It is in the heightmap's system, EPSG:{code}, which GDAL and QGIS read from the file. For a web map:\n\n  ogr2ogr -lco RFC7946=YES web.geojson roads.geojson"
            ),
        ),
        Some(None) => (
            Some(LOCAL_GRID.into()),
            "It is in the heightmap's system, which has no EPSG code. Assign that system to the layer in your GIS."
                .into(),
        ),
        None => (
            Some(LOCAL_GRID.into()),
            "The heightmap has no place on the Earth, so it is in metres east and north, plus the project's origin."
                .into(),
        ),
    };
    if let Some(name) = system {
        collection["crs"] = json!({"type": "name", "properties": {"name": name}});
    }
    collection["features"] = export.roads.iter().map(road).chain(junctions).chain(places).collect();
    folder.write("roads.geojson", |out| crate::storage::json::write(out, &collection))?;
    let contents = "roads.geojson has a line for each road, and a point for each junction and place.";
    folder.write_text(NOTE, &format!("{contents} Heights are in metres.\n{note}\n"))
}

fn feature(kind: &str, coordinates: Value, properties: Value) -> Value {
    json!({"type": "Feature", "properties": properties, "geometry": {"type": kind, "coordinates": coordinates}})
}

//! The placemarks of a KML file, in whatever folders.

use kml::Kml;
use kml::types::{AltitudeMode, Element, Geometry, Placemark};

use crate::import::error::ImportProblem;
use crate::import::feature::{Attributes, FeatureSet, LinePoint};

pub fn read(text: &str) -> Result<FeatureSet, ImportProblem> {
    let mut layer = FeatureSet::in_wgs84();
    gather(text.parse().map_err(ImportProblem::damaged("KML"))?, &mut layer);
    Ok(layer)
}

fn gather(node: Kml, layer: &mut FeatureSet) {
    let children = match node {
        Kml::KmlDocument(document) => document.elements,
        Kml::Document { elements, .. } => elements,
        Kml::Folder(folder) => folder.elements,
        Kml::Placemark(Placemark { name, geometry, children, .. }) => {
            let name = name.map(|name| ["name".into(), name]);
            let attributes = layer.attributes(children.iter().flat_map(data_fields).chain(name));
            return match geometry {
                Some(geometry) => add(geometry, &attributes, layer),
                None => layer.add_other(&attributes),
            };
        }
        _ => return,
    };
    children.into_iter().for_each(|child| gather(child, layer));
}

/// `Data` holds its value in a child, and `SimpleData` holds it itself.
fn data_fields(element: &Element) -> Vec<[String; 2]> {
    let value = element.children.iter().find(|child| child.name == "value").unwrap_or(element).content.clone();
    match element.attrs.get("name").zip(value) {
        Some((key, value)) => vec![[key.clone(), value]],
        None => element.children.iter().flat_map(data_fields).collect(),
    }
}

fn add(geometry: Geometry, attributes: &Attributes, layer: &mut FeatureSet) {
    match geometry {
        Geometry::Point(point) => layer.add_points(attributes, &[LinePoint::new(point.coord.x, point.coord.y, None)]),
        Geometry::LineString(line) => {
            let has_heights = line.altitude_mode == AltitudeMode::Absolute;
            layer.add_line(
                attributes,
                line.coords.iter().map(|at| LinePoint::new(at.x, at.y, at.z.filter(|_| has_heights))).collect(),
            );
        }
        Geometry::MultiGeometry(several) => {
            several.geometries.into_iter().for_each(|inner| add(inner, attributes, layer))
        }
        _ => layer.add_other(attributes),
    }
}

//! GPX: waypoints are places, and tracks and routes are roads.

use gpx::Waypoint;

use crate::import::error::ImportProblem;
use crate::import::feature::{Attributes, FeatureSet, LinePoint};

pub fn read(text: &str) -> Result<FeatureSet, ImportProblem> {
    // The text is UTF-8 by now, whatever its declaration says.
    let root = &text[text.find("<gpx").unwrap_or(0)..];
    let (file, mut layer) =
        (gpx::read(root.as_bytes()).map_err(ImportProblem::damaged("GPX"))?, FeatureSet::in_wgs84());
    let named = |name: &Option<String>| Attributes { name: name.clone(), ..Attributes::default() };
    let vertex = |point: &Waypoint| LinePoint::new(point.point().x(), point.point().y(), None);
    file.waypoints.iter().for_each(|point| layer.add_points(&named(&point.name), &[vertex(point)]));
    let segments =
        file.tracks.iter().flat_map(|track| track.segments.iter().map(|segment| (&track.name, &segment.points)));
    for (name, points) in segments.chain(file.routes.iter().map(|route| (&route.name, &route.points))) {
        if points.iter().any(|point| point.elevation.is_some()) {
            layer.notes.insert(
                "GPS heights are metres out, so they are left out and the roads get heights of their own".into(),
            );
        }
        layer.add_line(&Attributes { is_gps_track: true, ..named(name) }, points.iter().map(vertex).collect());
    }
    Ok(layer)
}

//! The units of a coordinate system that is described in text, as in a `.prj` file.

use glam::DAffine2;

use super::gdal::Auxiliary;
use super::geo_keys::GeoKeys;
use super::length_units::named_unit_m;
use super::{Source, sidecar};

/// No map in metres has cells this small at coordinates that are a longitude and a latitude.
const MAX_CELL_DEGREES: f64 = 0.02;

/// The unit of a file's coordinates, from its `.prj` or `.aux.xml` file or else from their size.
pub(super) fn system(
    source: &Source,
    auxiliary: &Auxiliary,
    model_from_pixel: DAffine2,
    notes: &mut Vec<String>,
) -> GeoKeys {
    let described =
        sidecar::beside(source, "prj").or_else(|| auxiliary.system.clone()).unwrap_or_default().to_uppercase();
    if described.trim_start().starts_with("GEOG") || described.split_whitespace().any(|word| word == "GEOGRAPHIC") {
        return GeoKeys::degrees();
    }
    // A vertical system has a unit of its own, and comes last.
    let plan = described.split("VERT").next().unwrap_or_default();
    let unit_m = last_unit_m(plan).or_else(|| unit_named_m(plan, "UNITS"));
    if let Some(unit_m) = unit_m {
        return GeoKeys::projected(unit_m);
    }
    let is_tiny = model_from_pixel.matrix2.x_axis.length() < MAX_CELL_DEGREES;
    if is_tiny
        && model_from_pixel.translation.abs().cmple([360.0, 90.5].into()).all()
        && source.options.cell_size.is_none()
    {
        notes.push(
            "The file's positions look like degrees, and are taken so. If they are not, give --cell-size M.".into(),
        );
        return GeoKeys::degrees();
    }
    GeoKeys::default()
}

pub(super) fn height_unit_m(source: &Source) -> Option<f64> {
    let described = sidecar::beside(source, "prj")?.to_uppercase();
    described
        .split_once("VERT")
        .and_then(|(_, vertical)| last_unit_m(vertical))
        .or_else(|| unit_named_m(&described, "ZUNITS"))
}

/// In well-known text.
fn last_unit_m(described: &str) -> Option<f64> {
    described.rsplit_once("UNIT[")?.1.split([',', ']']).nth(1)?.trim().parse().ok()
}

/// In ArcInfo's older form.
fn unit_named_m(described: &str, key: &str) -> Option<f64> {
    named_unit_m(described.split_whitespace().skip_while(|&word| word != key).nth(1)?)
}

//! Brings existing roads into a document, locked.

mod csv;
mod geojson;
mod roads_json;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use glam::{DVec2, DVec3, Vec3Swizzles};

use crate::curve::through::spline_through;
use crate::curve::{Knot, Spline, SplineError};
use crate::project::{Anchor, Document, Edit, LockedStretch, Origin};
use crate::road::Span;
use crate::road::values::Metres;
use crate::route::TOUCH_M;
use crate::solve::LoadedTerrain;
use crate::terrain::Heightmap;
use crate::units;

const MAX_BYTES: u64 = 1 << 30;
/// How closely a spline follows the points that it is made from.
const TOLERANCE_M: f64 = 0.03;

/// A road as a file gives it, in exported coordinates.
#[derive(Default)]
struct Found {
    name: Option<String>,
    class: Option<String>,
    width: Option<Metres>,
    spans: Option<Vec<Span>>,
    line: Line,
}

enum Line {
    Knots(Vec<Knot>),
    Points(Vec<DVec3>),
    /// To be laid on the ground.
    Plan(Vec<DVec2>),
}

impl Default for Line {
    fn default() -> Self {
        Self::Plan(Vec::new())
    }
}

pub struct Imported {
    pub edit: Edit,
    pub roads: usize,
    pub notes: Vec<String>,
}

#[derive(Debug, thiserror::Error)]
#[error("cannot import {}: {problem}", path.display())]
pub struct ImportError {
    path: PathBuf,
    problem: Problem,
}

#[derive(Debug, thiserror::Error)]
enum Problem {
    #[error("{0}; check the path and its permissions")]
    Io(#[from] std::io::Error),
    #[error("it is over 1 GB; name a roads.json, CSV or GeoJSON file")]
    TooLarge,
    #[error("{0}; it should be a roads.json or GeoJSON file")]
    Json(#[from] serde_json::Error),
    #[error("{0}")]
    Csv(String),
    #[error("it holds no lines; name a roads.json, CSV or GeoJSON file with roads in it")]
    NoRoads,
    #[error(
        "its coordinates look like degrees, but the heightmap's are not; convert them to the heightmap's system, as ogr2ogr -t_srs does"
    )]
    Degrees,
    #[error("{name}: {cause}")]
    Spline { name: String, cause: SplineError },
    #[error(
        "{name} has the point {}, which is off the map or on a void. Coordinates must be metres, within (0, 0) to {} plus the terrain's origin, or in the heightmap's own system",
        units::point(*at), units::point(*extent_m)
    )]
    OffMap { name: String, at: DVec2, extent_m: DVec2 },
}

/// A road with no class of its own, or with an unknown one, gets `class`.
pub fn import(path: &Path, document: &Document, terrain: &LoadedTerrain, class: &str) -> Result<Imported, ImportError> {
    let convert = || {
        let (mut scratch, mut edits, mut notes) = (document.clone(), Vec::new(), Vec::new());
        let origin = document.terrain.origin.map_or(DVec3::ZERO, Origin::shift);
        let (heights, mut all, mut skipped) = (terrain.ground.heights(), read(path)?, Vec::new());
        from_world(&mut all, terrain, origin)?;
        for (index, found) in all.into_iter().enumerate() {
            let title = found.name.clone().unwrap_or_else(|| format!("road {}", index + 1));
            let Ok(knots) = spline_of(found.line, origin, heights, &title).map_err(|problem| skipped.push(problem))
            else {
                continue;
            };
            let end = |distance_m: f64| {
                let at = knots.point_at(distance_m).xy();
                let place = document.places.iter().find(|place| place.at.distance(at) < TOUCH_M);
                place.map_or(Anchor::Point(at), |place| Anchor::Place(place.name.clone())).into()
            };
            let mut road = scratch.new_road(end(0.0), end(knots.length()));
            let own_class = found.class.as_deref().filter(|name| document.class(name).is_some());
            if let Some(unknown) = found.class.as_ref().filter(|_| own_class.is_none()) {
                notes.push(format!("there is no class named {unknown:?}, so its roads are {class}"));
            }
            road.class = Some(own_class.unwrap_or(class).into());
            road.overrides.width =
                found.width.filter(|&width| document.class(road.class_name()).is_none_or(|class| class.width != width));
            road.name = found.name.filter(|name| *name != road.title());
            road.via = vec![Anchor::Locked(Arc::new(LockedStretch { knots, spans: found.spans })).into()];
            scratch.roads.push(road.clone());
            edits.push(Edit::add_road(road));
        }
        notes.sort();
        notes.dedup();
        notes.extend(
            skipped
                .first()
                .map(|first| format!("{} left out, such as this: {first}", units::count(skipped.len(), "line"))),
        );
        if edits.is_empty() {
            Err(skipped.into_iter().next().unwrap_or(Problem::NoRoads))
        } else {
            Ok(Imported { roads: edits.len(), edit: Edit::Several(edits), notes })
        }
    };
    convert().map_err(|problem| ImportError { path: path.to_owned(), problem })
}

/// The format is told by the content.
fn read(path: &Path) -> Result<Vec<Found>, Problem> {
    if std::fs::metadata(path)?.len() > MAX_BYTES {
        return Err(Problem::TooLarge);
    }
    let bytes = std::fs::read(path)?;
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(&bytes);
    // It is what spreadsheets save by default.
    let text = if is_malformed { encoding_rs::WINDOWS_1252.decode(&bytes).0 } else { text };
    if !text.trim_start().starts_with('{') {
        return csv::read(&text).map_err(Problem::Csv);
    }
    #[derive(serde::Deserialize)]
    struct Sniffed {
        roads: Option<serde::de::IgnoredAny>,
    }
    Ok(if serde_json::from_str::<Sniffed>(&text)?.roads.is_some() {
        roads_json::read(&text)?
    } else {
        geojson::read(&text)?
    })
}

/// Lines in a georeferenced heightmap's own system are brought into exported coordinates.
fn from_world(all: &mut [Found], terrain: &LoadedTerrain, origin: DVec3) -> Result<(), Problem> {
    let plan_of = |found: &Found| match &found.line {
        Line::Knots(_) => Vec::new(),
        Line::Points(points) => points.iter().map(|point| point.xy()).collect(),
        Line::Plan(points) => points.clone(),
    };
    let (points, heights): (Vec<DVec2>, _) = (all.iter().flat_map(plan_of).collect(), terrain.ground.heights());
    let is_degrees = |point: &DVec2| point.abs().cmple([180.0, 90.0].into()).all() && point.distance(points[0]) < 1.5;
    let looks_like_degrees = !points.is_empty() && points.iter().all(is_degrees);
    let is_on_map = !looks_like_degrees && points.iter().any(|&point| heights.contains(point - origin.xy()));
    let Some(world) = terrain
        .georeference
        .as_ref()
        .filter(|world| !is_on_map && points.iter().any(|&point| heights.contains(world.to_map(point))))
    else {
        return if looks_like_degrees { Err(Problem::Degrees) } else { Ok(()) };
    };
    for found in all {
        match &mut found.line {
            Line::Knots(_) => {}
            Line::Points(points) => {
                points.iter_mut().for_each(|point| *point = origin + world.to_map(point.xy()).extend(point.z))
            }
            Line::Plan(points) => points.iter_mut().for_each(|point| *point = origin.xy() + world.to_map(*point)),
        }
    }
    Ok(())
}

fn spline_of(line: Line, origin: DVec3, heights: &Heightmap, name: &str) -> Result<Spline, Problem> {
    let off_map = |at: DVec2| Problem::OffMap { name: name.into(), at: at + origin.xy(), extent_m: heights.extent_m() };
    let on_map = |point: DVec3| {
        let point = point - origin;
        let is_inside = point.xy().distance(point.xy().clamp(DVec2::ZERO, heights.extent_m())) < 0.01;
        if is_inside && point.z.abs() < 1e7 { Ok(point) } else { Err(off_map(point.xy())) }
    };
    let invalid = |cause| Problem::Spline { name: name.into(), cause };
    match line {
        Line::Knots(knots) => {
            let shifted = |knot: Knot| Ok(Knot::new(on_map(knot.point())?.into(), knot.arrive, knot.leave));
            Spline::new(knots.into_iter().map(shifted).collect::<Result<_, Problem>>()?)
        }
        Line::Points(points) => {
            spline_through(&points.into_iter().map(on_map).collect::<Result<Vec<_>, _>>()?, TOLERANCE_M)
        }
        Line::Plan(points) => {
            let flat = points.into_iter().map(|point| on_map(point.extend(origin.z))).collect::<Result<Vec<_>, _>>()?;
            let plan = spline_through(&flat, TOLERANCE_M).map_err(invalid)?;
            let draped = |distance_m: f64| {
                let at = plan.point_at(distance_m).xy();
                Some(at.extend(heights.height_at(at))).filter(|point| point.is_finite()).ok_or_else(|| off_map(at))
            };
            let points = plan
                .stations((heights.detail_m() / 2.0).min(2.0).max(plan.length() / 1e6))
                .map(draped)
                .collect::<Result<Vec<_>, _>>()?;
            spline_through(&points, (0.1 * heights.detail_m()).min(0.5))
        }
    }
    .map_err(invalid)
}

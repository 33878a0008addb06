//! Tells which coordinate system a file's positions are in, and brings them into exported coordinates.

use glam::{DVec2, DVec3, Vec2Swizzles, Vec3Swizzles};

use super::error::ImportProblem;
use super::feature::{DeclaredSystem, FeatureSet};
use crate::quantity::units;
use crate::solve::LoadedTerrain;
use crate::terrain::{Crs, Georeference, Heightmap};

/// The way from a file's coordinates to the map.
#[derive(Clone, Copy)]
enum CoordinateGuess<'a> {
    Exported { origin: DVec2 },
    HeightmapSystem(&'a Georeference),
    Reprojected(&'a Georeference, &'a Crs),
}

impl CoordinateGuess<'_> {
    /// NaN where a projection doesn't reach.
    fn to_map(self, point: DVec2) -> DVec2 {
        match self {
            Self::Exported { origin } => point - origin,
            Self::HeightmapSystem(world) => world.to_map(point),
            Self::Reprojected(world, crs) => world.map_from_crs(point, crs).unwrap_or(DVec2::NAN),
        }
    }

    fn count_on(self, heights: &Heightmap, points: &[DVec2]) -> usize {
        points.iter().filter(|&&point| heights.contains(self.to_map(point))).count()
    }
}

pub fn onto_map(layer: &mut FeatureSet, terrain: &LoadedTerrain, origin: DVec3) -> Result<(), ImportProblem> {
    let mut points: Vec<DVec2> = layer.vertices_mut().map(|vertex| vertex.at).collect();
    points.extend(layer.places.iter().map(|place| place.at));
    let (system, wgs84) = (std::mem::take(&mut layer.system), Crs::wgs84());
    let reading = choose(&system, &wgs84, &points, terrain, origin.xy())?;
    if !matches!(reading, CoordinateGuess::Exported { .. }) {
        for vertex in layer.vertices_mut() {
            (vertex.at, vertex.height_m) =
                (origin.xy() + reading.to_map(vertex.at), vertex.height_m.map(|z| origin.z + z));
        }
        layer.places.iter_mut().for_each(|place| place.at = origin.xy() + reading.to_map(place.at));
    }
    Ok(())
}

fn choose<'a>(
    system: &'a DeclaredSystem,
    wgs84: &'a Crs,
    points: &[DVec2],
    terrain: &'a LoadedTerrain,
    origin: DVec2,
) -> Result<CoordinateGuess<'a>, ImportProblem> {
    let (heights, world) = (terrain.ground.heights(), terrain.georeference.as_ref());
    let (exported, own) = (CoordinateGuess::Exported { origin }, world.map(CoordinateGuess::HeightmapSystem));
    let own_crs = world.and_then(|world| world.crs.as_ref());
    let degrees = own_crs.filter(|crs| crs.is_geographic()).unwrap_or(wgs84);
    let from = |crs| world.filter(|_| own_crs.is_some()).map(|world| CoordinateGuess::Reprojected(world, crs));
    let lands = |reading: &CoordinateGuess| reading.count_on(heights, points) > 0;
    // The later of two that fit as well wins.
    let best = [own, Some(exported)].into_iter().flatten().max_by_key(|reading| reading.count_on(heights, points));
    let crs = match system {
        _ if points.is_empty() => return Ok(exported),
        DeclaredSystem::Named(crs) => crs,
        DeclaredSystem::Degrees => degrees,
        DeclaredSystem::None
            if from(degrees).as_ref().is_some_and(lands) || look_like_degrees(points, world.is_some()) =>
        {
            degrees
        }
        DeclaredSystem::None | DeclaredSystem::Exported => return Ok(best.unwrap_or(exported)),
    };
    let name = if crs.is_geographic() { "degrees".into() } else { crs.to_string() };
    let Some((reading, world)) = from(crs).zip(world) else {
        // A heightmap with no system may still be laid out in this one.
        return best.filter(|best| !crs.is_geographic() && lands(best)).ok_or(ImportProblem::NoMapSystem(name));
    };
    if lands(&reading) {
        return Ok(reading);
    }
    let swapped: Vec<DVec2> = points.iter().map(|point| point.yx()).collect();
    let advice = match reading.count_on(heights, &swapped) {
        0 => "Check that the two are of the same place",
        _ => "Its two coordinates seem to be swapped; east must come first",
    };
    let centre = world.crs_from_map(heights.extent_m() / 2.0, crs).unwrap_or(DVec2::NAN);
    Err(ImportProblem::Elsewhere { system: name, at: points[0], centre, advice })
}

/// Degrees need decimals, and they spread over much less than a road does in metres.
fn look_like_degrees(points: &[DVec2], is_map_on_earth: bool) -> bool {
    let has_decimals = |decimals| points.iter().any(|point| point.map(|own| units::rounded(own, decimals)) != *point);
    let spread = points.iter().map(|point| point.distance(points[0])).fold(0.0, f64::max);
    points.iter().all(|point| point.abs().cmple([180.0, 90.0].into()).all())
        && match points.len() {
            1 => has_decimals(3),
            _ => spread < 1.5 || (is_map_on_earth && spread < 20.0 && has_decimals(1)),
        }
}

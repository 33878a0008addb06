//! Tells whether a file's positions are in a georeferenced heightmap's own system, and brings them out of it.

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::{Found, Line, Problem};
use crate::solve::LoadedTerrain;

/// Afterwards, all are in exported coordinates.
pub(super) fn convert(all: &mut [Found], terrain: &LoadedTerrain, origin: DVec3) -> Result<(), Problem> {
    let (heights, world) = (terrain.ground.heights(), terrain.georeference.as_ref());
    let points: Vec<DVec2> = all.iter().flat_map(|found| found.line.plan()).collect();
    let in_world =
        world.map_or(0, |world| points.iter().filter(|&&point| heights.contains(world.to_map(point))).count());
    // No map in metres has a unit of its own that is over a kilometre long.
    let is_world_in_degrees = world.is_some_and(|world| world.world_from_map.matrix2.x_axis.length() < 1e-3);
    let is_in_degrees = all.iter().any(|found| found.is_in_degrees)
        || (is_world_in_degrees && in_world > 0)
        || look_like_degrees(&points);
    let on_map = points.iter().filter(|&&point| !is_in_degrees && heights.contains(point - origin.xy())).count();
    let Some(world) = world.filter(|_| in_world > on_map) else {
        return if is_in_degrees { Err(Problem::Degrees) } else { Ok(()) };
    };
    let exported = |point: DVec2| origin.xy() + world.to_map(point);
    for found in all {
        match &mut found.line {
            Line::Knots(_) => {}
            Line::Points(points) => {
                points.iter_mut().for_each(|point| *point = exported(point.xy()).extend(origin.z + point.z))
            }
            Line::Plan(points) => points.iter_mut().for_each(|point| *point = exported(*point)),
        }
    }
    Ok(())
}

/// One point alone has no spread to tell by.
fn look_like_degrees(points: &[DVec2]) -> bool {
    let is_like = |point: &DVec2| point.abs().cmple([180.0, 90.0].into()).all() && point.distance(points[0]) < 1.5;
    points.len() > 1 && points.iter().all(is_like)
}

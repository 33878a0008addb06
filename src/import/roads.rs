//! Turns the lines of a file into locked roads.

use std::sync::Arc;

use glam::{DVec2, DVec3, Vec3Swizzles};
use rayon::prelude::*;

use super::{Found, Imported, Line, Problem, Tally};
use crate::curve::through::spline_through;
use crate::curve::{Knot, Spline};
use crate::project::{Anchor, Document, Edit, LockedStretch};
use crate::road::TOUCH_M;
use crate::terrain::Heightmap;

/// How closely a spline follows the points that it is made from.
const TOLERANCE_M: f64 = 0.03;

/// A road with no class of its own, or with an unknown one, gets `class`.
pub(super) fn add(
    all: Vec<Found>,
    document: &Document,
    heights: &Heightmap,
    origin: DVec3,
    class: &str,
) -> Result<Imported, Problem> {
    let fit = |(index, found): (usize, &Found)| {
        let title = found.name.clone().unwrap_or_else(|| format!("road {}", index + 1));
        spline_of(&found.line, origin, heights, &title)
    };
    let splines: Vec<_> = all.par_iter().enumerate().map(fit).collect();
    let (mut scratch, mut tally) = (document.clone(), Tally::default());
    for (found, spline) in all.into_iter().zip(splines) {
        let Ok(knots) = spline.map_err(|problem| tally.skipped.push(problem)) else { continue };
        let end = |distance_m: f64| {
            let at = knots.point_at(distance_m).xy();
            let place = document.places.iter().find(|place| place.at.distance(at) < TOUCH_M);
            place.map_or(Anchor::Point(at), |place| Anchor::Place(place.name.clone())).into()
        };
        let mut road = scratch.new_road(end(0.0), end(knots.length()));
        let own_class = found.class.as_deref().filter(|name| document.class(name).is_some());
        if let Some(unknown) = found.class.as_ref().filter(|_| own_class.is_none()) {
            tally.notes.insert(format!("there is no class named {unknown:?}, so its roads are {class}"));
        }
        road.class = Some(own_class.unwrap_or(class).into());
        road.overrides.width =
            found.width.filter(|&width| document.class(road.class_name()).is_none_or(|class| class.width != width));
        road.name = found.name.filter(|name| *name != road.title());
        road.via = vec![Anchor::Locked(Arc::new(LockedStretch { knots, spans: found.spans })).into()];
        scratch.roads.push(road.clone());
        tally.edits.push(Edit::add_road(road));
    }
    tally.finish("locked road", "line")
}

fn spline_of(line: &Line, origin: DVec3, heights: &Heightmap, name: &str) -> Result<Spline, Problem> {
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
            Spline::new(knots.iter().copied().map(shifted).collect::<Result<_, Problem>>()?)
        }
        Line::Points(points) => {
            spline_through(&points.iter().copied().map(on_map).collect::<Result<Vec<_>, _>>()?, TOLERANCE_M)
        }
        Line::Plan(points) => {
            let flat = points.iter().map(|point| on_map(point.extend(origin.z))).collect::<Result<Vec<_>, _>>()?;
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

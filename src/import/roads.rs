//! Turns the lines of a file into locked roads.

use std::sync::Arc;

use glam::{DVec2, DVec3, Vec3Swizzles};
use rayon::prelude::*;

use super::error::ImportProblem;
use super::feature::{LineFeature, LinePoint, LineShape};
use super::tally::Tally;
use crate::curve::through::spline_through;
use crate::curve::{Knot, Spline};
use crate::project::{Anchor, Edit, LockedStretch};
use crate::road::TOUCH_M;
use crate::terrain::Heightmap;

/// How closely a spline follows the points that it is made from.
const TOLERANCE_M: f64 = 0.03;

/// A road with no class of its own, or with an unknown one, gets `class`.
pub fn add(all: Vec<LineFeature>, heights: &Heightmap, class: &str, tally: &mut Tally) {
    let origin = tally.document.terrain.shift_m();
    let fit = |(index, feature): (usize, &LineFeature)| {
        let title = feature.attributes.name.clone().unwrap_or_else(|| format!("line {}", index + 1));
        spline_of(&feature.line, origin, heights, &title)
    };
    let splines: Vec<_> = all.par_iter().enumerate().map(fit).collect();
    for (LineFeature { attributes, line }, spline) in all.into_iter().zip(splines) {
        let Ok(knots) = spline.map_err(|problem| tally.skipped.push(problem)) else { continue };
        let own_class = tally.class(attributes.class.as_deref(), &format!("its roads are {class}"));
        let document = &tally.document;
        let end = |distance_m: f64| {
            let at = knots.point_at(distance_m).xy();
            let place = document.places.iter().find(|place| place.at.distance(at) < TOUCH_M);
            place.map_or(Anchor::Point(at), |place| Anchor::Place(place.name.clone())).into()
        };
        let mut road = document.new_road(end(0.0), end(knots.length()));
        road.class = Some(own_class.unwrap_or(class.into()));
        let usual_width = document.class(road.class_name()).map(|class| class.width);
        road.overrides.width = attributes.width.filter(|&width| usual_width != Some(width.into()));
        road.name = attributes.name.filter(|name| *name != road.title());
        let spans = if let LineShape::Knots { spans, .. } = line { spans } else { None };
        road.via = vec![Anchor::Locked(Arc::new(LockedStretch { knots, spans })).into()];
        tally.add(Edit::add_road(road));
    }
}

fn spline_of(line: &LineShape, origin: DVec3, heights: &Heightmap, name: &str) -> Result<Spline, ImportProblem> {
    let off_map =
        |at: DVec2| ImportProblem::OffMap { name: name.into(), at: at + origin.xy(), extent_m: heights.extent_m() };
    let on_map = |point: DVec3| {
        let point = point - origin;
        let is_inside = point.xy().distance(point.xy().clamp(DVec2::ZERO, heights.extent_m())) < 0.01;
        if is_inside && point.z.abs() < 1e7 { Ok(point) } else { Err(off_map(point.xy())) }
    };
    let invalid = |cause| ImportProblem::Spline { name: name.into(), cause };
    match line {
        LineShape::Knots { knots, .. } => {
            let shifted = |knot: Knot| Ok(Knot::new(on_map(knot.point())?.into(), knot.arrive, knot.leave));
            Spline::new(knots.iter().copied().map(shifted).collect::<Result<_, ImportProblem>>()?)
        }
        LineShape::Vertices(vertices) if vertices.iter().any(|vertex| vertex.height_m.is_some()) => {
            let point = |&LinePoint { at, height_m }: &LinePoint| {
                on_map(at.extend(height_m.unwrap_or_else(|| origin.z + heights.height_at(at - origin.xy()))))
            };
            spline_through(&vertices.iter().map(point).collect::<Result<Vec<_>, _>>()?, TOLERANCE_M)
        }
        LineShape::Vertices(vertices) => {
            let flat =
                vertices.iter().map(|vertex| on_map(vertex.at.extend(origin.z))).collect::<Result<Vec<_>, _>>()?;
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

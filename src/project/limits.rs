//! The limits of those numbers in a document whose types don't check them.

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::field::{Field, Remark};
use super::{Anchor, Document, Waypoint};
use crate::curve::Knot;
use crate::road::values::{Coordinate, TangentLength};

/// The audit compares all points of a road that are near in plan, so a tall, nearly vertical stretch would take hours.
const MAX_SHEER_RISE_M: f64 = 50_000.0;
/// What rises by no more than this for each metre in plan is not sheer.
const MAX_RISE_PER_M: f64 = 10.0;

impl Document {
    /// For a document that was put together from other input than a project file, which is checked as it opens.
    pub fn check_limits(&self) -> Result<(), String> {
        check(self).map_err(|remark| remark.message)
    }
}

pub(super) fn check(document: &Document) -> Result<(), Remark> {
    let (top, terrain) = (Field::default(), &document.terrain);
    coordinates(terrain.water_level, || top.key("terrain").key("water_level"))?;
    coordinates(terrain.shift_m().to_array(), || top.key("terrain").key("origin"))?;
    for (index, place) in document.places.iter().enumerate() {
        coordinates(place.at.to_array(), || top.item("places", index).key("at"))?;
    }
    for (index, road) in document.roads.iter().enumerate() {
        let field = top.item("roads", index);
        waypoint(&road.from, &field.key("from"))?;
        road.via.iter().enumerate().try_for_each(|(index, via)| waypoint(via, &field.item("via", index)))?;
        waypoint(&road.to, &field.key("to"))?;
        for (index, own) in road.marks.iter().enumerate() {
            coordinates([own.mark.at].into_iter().chain(own.mark.to).flat_map(|at| at.to_array()), || {
                field.item("marks", index)
            })?;
        }
        road.sketch.iter().try_for_each(|sketch| points(&sketch.points, &field.key("sketch")))?;
    }
    for (index, zone) in document.zones.iter().enumerate() {
        let field = top.item("zones", index);
        let mut strokes = zone.strokes.iter().enumerate();
        strokes.try_for_each(|(index, stroke)| points(&stroke.points, &field.item("strokes", index)))?;
    }
    Ok(())
}

fn coordinates(values_m: impl IntoIterator<Item = f64>, field: impl Fn() -> Field) -> Result<(), Remark> {
    let beyond = values_m.into_iter().find_map(|value_m| Coordinate::try_from(value_m).err());
    beyond.map_or(Ok(()), |error| Err(field().remark(error)))
}

fn points(all: &[DVec2], owner: &Field) -> Result<(), Remark> {
    all.iter().enumerate().try_for_each(|(index, point)| coordinates(point.to_array(), || owner.item("points", index)))
}

fn waypoint(waypoint: &Waypoint, field: &Field) -> Result<(), Remark> {
    if let Some(length) = waypoint.fixed.tangent_length {
        TangentLength::try_from(f64::from(length)).map_err(|error| field.key("tangent_length").remark(error))?;
    }
    match &waypoint.anchor {
        Anchor::Place(_) => Ok(()),
        Anchor::Point(at) | Anchor::OnRoad { at, .. } => coordinates(at.to_array(), || field.clone()),
        Anchor::Locked(stretch) => knots(stretch.knots.knots(), field),
    }
}

fn knots(all: &[Knot], owner: &Field) -> Result<(), Remark> {
    for (index, knot) in all.iter().enumerate() {
        let field = || owner.item("knots", index);
        coordinates([knot.position, knot.arrive, knot.leave].into_iter().flatten(), field)?;
        let chord = knot.point() - all[index.saturating_sub(1)].point();
        for (step, what) in
            [(chord, "the knot before"), (knot.arrive.into(), "a tangent"), (knot.leave.into(), "a tangent")]
        {
            let limit_m = max_rise_m(step);
            if step.z.abs() > limit_m {
                return Err(field().remark(format_args!(
                    "a locked knot at a height of {:.0} m has a rise of {:.0} m with {what}, and the range there is 0 to \
                     {limit_m:.0} m; correct its height",
                    knot.position[2],
                    step.z.abs()
                )));
            }
        }
    }
    Ok(())
}

fn max_rise_m(step: DVec3) -> f64 {
    MAX_SHEER_RISE_M + MAX_RISE_PER_M * step.xy().length()
}

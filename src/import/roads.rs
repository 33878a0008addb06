//! Turns the lines of a file into roads: drawn ones, or locked ones where Switchback itself wrote the file.

use std::collections::BTreeSet;
use std::sync::Arc;

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::corners::Fit;
use super::drawing::draw;
use super::error::ImportProblem;
use super::feature::{Attributes, LineFeature, LinePoint, LineShape};
use super::joints::{Way, join};
use super::lines::{close_lap, onto_map, runs_on_map, split_at_loops};
use super::replacing::earlier_versions;
use super::tally::Tally;
use crate::curve::through::spline_through;
use crate::curve::{Knot, Spline, SplineError};
use crate::project::{Anchor, Document, Edit, LockedStretch, Road, RoadId};
use crate::quantity::units;
use crate::road::{Alignment, GEODESIC, GradeRule, Mark, Span, TOUCH_M};
use crate::terrain::Heightmap;

/// How closely a spline follows the samples that were exported from it.
const SAMPLES_TOLERANCE_M: f64 = 0.03;
/// How closely a drawn road follows a line from a map, and one from a satellite receiver.
const LINE_TOLERANCE_M: f64 = 0.2;
const TRACK_TOLERANCE_M: f64 = 3.0;
/// A road passes this many of its widths inside a right angle.
const CORNER_CUT_WIDTHS: f64 = 0.6;
/// What the map's edge leaves of a line must be this many widths long.
const SHORTEST_RUN_WIDTHS: f64 = 2.0;

/// A road with no class of its own, or with an unknown one, gets `class`.
pub fn add(mut all: Vec<LineFeature>, heights: &Heightmap, class: &str, tally: &mut Tally) {
    let origin = tally.document.terrain.shift_m();
    tally.notes.extend(onto_map(&mut all, origin, heights));
    // It gives each new road an id of its own before any is added.
    let mut scratch = tally.document.clone();
    let (mut ways, mut locked) = (Vec::new(), Vec::new());
    for (index, LineFeature { attributes, line }) in all.into_iter().enumerate() {
        let name = attributes.name.clone().unwrap_or_else(|| format!("line {}", index + 1));
        let own_class = tally.class(attributes.class.as_deref(), &format!("its roads are {class}"));
        let mut maker = Maker {
            document: &mut scratch,
            heights,
            attributes: &attributes,
            name,
            class: own_class.as_deref().unwrap_or(class),
        };
        let outcome = match line {
            LineShape::Vertices(points) => maker.drawn(points, &mut tally.notes).map(|own| ways.extend(own)),
            LineShape::Knots { knots, spans } => maker.locked(Spline::new(knots), spans).map(|road| locked.push(road)),
            LineShape::Samples { points, spans } => {
                maker.locked(spline_through(&points, SAMPLES_TOLERANCE_M), spans).map(|road| locked.push(road))
            }
        };
        tally.skipped.extend(outcome.err());
    }
    let of_spans: Vec<RoadId> = ways.iter().filter(|way| way.speaks_of_span).map(|way| way.road.id).collect();
    let mut roads: Vec<&mut Road> = ways.iter_mut().map(|way| &mut way.road).chain(&mut locked).collect();
    let versions = earlier_versions(&roads.iter().map(|road| &**road).collect::<Vec<_>>(), &tally.document);
    for (road, old) in
        roads.iter_mut().zip(&versions).filter_map(|(road, id)| Some((road, tally.document.road((*id)?)?)))
    {
        take_place_of(road, old, of_spans.contains(&road.id));
    }
    let replaced = versions.iter().flatten().count();
    tally
        .notes
        .extend((replaced > 0).then(|| format!("{} from an earlier import replaced", units::count(replaced, "road"))));
    join(&mut ways, &tally.document);
    // A scrap between two ends that were joined has no length left.
    ways.retain(|way| way.road.from.anchor != way.road.to.anchor || !way.road.via.is_empty());
    for road in ways.into_iter().map(|way| way.road).chain(locked) {
        tally.add(Edit::put_road(&tally.document, road));
    }
}

/// The line is the file's, and what the file is silent on stays as the designer has set it.
fn take_place_of(new: &mut Road, old: &Road, speaks_of_span: bool) {
    let mut road = old.clone();
    (road.from, road.via, road.to, road.plan) =
        (new.from.clone(), std::mem::take(&mut new.via), new.to.clone(), new.plan);
    road.overrides.width = new.overrides.width.or(old.overrides.width);
    if new.class_name() != GEODESIC {
        road.class = new.class.take();
    }
    let gives = |has: fn(&Mark) -> bool| new.marks.iter().any(|own| has(&own.mark));
    let [heights, widths, banks, layers] = [
        gives(|mark| mark.height.is_some()),
        gives(|mark| mark.width.is_some()),
        gives(|mark| mark.bank.is_some()),
        gives(|mark| mark.layer.is_some()),
    ];
    for mark in road.marks.iter_mut().map(|own| &mut own.mark) {
        mark.height.take_if(|_| heights);
        mark.grade.take_if(|grade| heights && *grade == GradeRule::Free);
        mark.width.take_if(|_| widths && mark.to.is_none());
        mark.bank.take_if(|_| banks && mark.to.is_none());
        mark.span.take_if(|_| speaks_of_span);
        mark.layer.take_if(|_| layers || speaks_of_span);
    }
    road.marks.retain(|own| !own.mark.asks_nothing());
    road.marks.splice(0..0, std::mem::take(&mut new.marks));
    *new = road;
}

/// Makes the roads of one feature.
struct Maker<'a> {
    document: &'a mut Document,
    heights: &'a Heightmap,
    attributes: &'a Attributes,
    /// For messages.
    name: String,
    class: &'a str,
}

impl Maker<'_> {
    fn width_m(&self) -> f64 {
        self.attributes
            .width
            .map(f64::from)
            .or(self.document.class(self.class).map(|class| class.width.into()))
            .unwrap_or(1.0)
    }

    fn off_map(&self, at: DVec2) -> ImportProblem {
        ImportProblem::OffMap {
            name: self.name.clone(),
            at: at + self.document.terrain.shift_m().xy(),
            extent_m: self.heights.extent_m(),
        }
    }

    fn invalid(&self, cause: SplineError) -> ImportProblem {
        ImportProblem::Spline { name: self.name.clone(), cause }
    }

    /// `shape` gives it its waypoints.
    fn road(&mut self, shape: impl FnOnce(&mut Road)) -> Road {
        let mut road = self.document.new_road(DVec2::ZERO.into(), DVec2::ZERO.into());
        self.document.roads.push(road.clone());
        shape(&mut road);
        for end in [&mut road.from, &mut road.to] {
            let at = self.document.locate(&end.anchor);
            let place = self.document.places.iter().find(|place| at.is_some_and(|at| place.at.distance(at) < TOUCH_M));
            end.anchor = place.map_or(end.anchor.clone(), |place| Anchor::Place(place.name.clone()));
        }
        let usual_width = self.document.class(self.class).map(|class| class.width);
        road.class = Some(self.class.into());
        road.overrides.width = self.attributes.width.filter(|&width| usual_width != Some(width.into()));
        road.name = self.attributes.name.clone().filter(|name| *name != road.title());
        road
    }

    fn drawn(&mut self, mut points: Vec<LinePoint>, notes: &mut BTreeSet<String>) -> Result<Vec<Way>, ImportProblem> {
        points.dedup_by(|a, b| a.at.distance(b.at) < TOUCH_M);
        close_lap(&mut points);
        let (width_m, attributes) = (self.width_m(), self.attributes);
        let length_m = |run: &[LinePoint]| run.windows(2).map(|pair| pair[0].at.distance(pair[1].at)).sum::<f64>();
        let mut runs = runs_on_map(&points, self.heights, width_m / 2.0 + 0.1);
        if let Some(outside) = points.iter().find(|point| !self.heights.contains(point.at)) {
            runs.retain(|run| length_m(run) > SHORTEST_RUN_WIDTHS * width_m);
            if runs.is_empty() {
                return Err(self.off_map(outside.at));
            }
            notes.insert("lines that leave the map end at its edge".into());
        } else if points.len() < 2 || (points.len() < 4 && points[0].at == points[points.len() - 1].at) {
            return Err(self.invalid(SplineError::TooFewKnots));
        }
        let tolerance_m = if attributes.is_gps_track { TRACK_TOLERANCE_M } else { LINE_TOLERANCE_M };
        let fit = Fit { tolerance_m, cut_m: (CORNER_CUT_WIDTHS * width_m).max(tolerance_m) };
        if points.windows(3).any(|three| fit.is_spike([0, 1, 2].map(|index| three[index].at))) {
            notes.insert("where a line goes out and straight back, that spike is left out".into());
        }
        let way = |mut run: Vec<LinePoint>| {
            run.dedup_by(|a, b| a.at.distance(b.at) < 1e-3);
            Way {
                road: self.road(|road| draw(road, &run, attributes, fit)),
                points: run.iter().map(|point| point.at).collect(),
                fit,
                speaks_of_span: attributes.speaks_of_span,
            }
        };
        let ways: Vec<Way> = runs.into_iter().flat_map(split_at_loops).map(way).collect();
        let is_line =
            |way: &Way| self.document.class(self.class).is_none() || self.document.fixed_line(&way.road).is_some();
        if ways.iter().all(is_line) {
            Ok(ways)
        } else {
            Err(format!("{} only goes out and straight back; split it where it turns", self.name).into())
        }
    }

    /// `exported` is shifted by the terrain's origin.
    fn locked(
        &mut self,
        exported: Result<Spline, SplineError>,
        spans: Option<Vec<Span>>,
    ) -> Result<Road, ImportProblem> {
        let (origin, extent_m) = (self.document.terrain.shift_m(), self.heights.extent_m());
        let on_map = |knot: &Knot| {
            let point: DVec3 = knot.point() - origin;
            let is_inside = point.xy().distance(point.xy().clamp(DVec2::ZERO, extent_m)) < 0.01 && point.z.abs() < 1e7;
            is_inside.then(|| Knot::new(point.into(), knot.arrive, knot.leave)).ok_or_else(|| self.off_map(point.xy()))
        };
        let knots =
            exported.map_err(|cause| self.invalid(cause))?.knots().iter().map(on_map).collect::<Result<_, _>>()?;
        let knots = Spline::new(knots).map_err(|cause| self.invalid(cause))?;
        // A file's spans may overlap, or reach beyond the road.
        let spans = spans.map(|given| {
            let mut alignment = Alignment { spline: knots.clone(), spans: Vec::new() };
            given.into_iter().for_each(|span| alignment.add_span(span));
            alignment.spans
        });
        Ok(self.road(|road| {
            [road.from, road.to] = [0.0, knots.length()].map(|at_m| knots.point_at(at_m).xy().into());
            road.via = vec![Anchor::Locked(Arc::new(LockedStretch { knots, spans })).into()];
        }))
    }
}

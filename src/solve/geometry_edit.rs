//! Edits that take geometry from a solution into the document: locking it, and reshaping it by hand.

use std::ops::RangeInclusive;

use glam::{DVec2, Vec3Swizzles};

use super::resolve::RoadSource;
use super::solution::{Solution, SolvedRoad};
use crate::curve::{Knot, Spline};
use crate::project::{Anchor, Document, Edit, Road, RoadId};
use crate::road::{Alignment, Span, TOUCH_M};

/// A road in the designer's hands.
#[derive(Clone, Debug, PartialEq)]
pub struct GeometryEdit {
    pub(super) road: Road,
    /// The other part of a road that was in two, which becomes a road of its own.
    pub(super) sibling: Option<Road>,
    pub alignment: Alignment,
    /// The knot at each waypoint.
    stop_knots: Vec<usize>,
    /// For each segment.
    is_locked: Vec<bool>,
}

impl Solution {
    /// The document's road, or the one that `connect` stands for.
    pub fn intent_of(&self, document: &Document, solved: &SolvedRoad) -> Option<Road> {
        match solved.source {
            RoadSource::Listed(id) => document.road(id).cloned(),
            RoadSource::Connected([from, to]) => Some(document.connect.as_ref()?.road(
                solved.id,
                [document.place(from)?, document.place(to)?],
                &solved.class,
            )),
        }
    }

    /// `None` unless the road is laid, and is more than a draft.
    pub fn geometry_edit(&self, document: &Document, id: RoadId) -> Option<GeometryEdit> {
        let solved = self.road(id).filter(|_| self.is_final)?;
        let laid = solved.laid()?;
        let sibling = self.parts(solved.source).find(|other| other.id != id);
        let knots_m = laid.alignment.spline.knot_distances();
        Some(GeometryEdit {
            road: self.as_laid(document, solved)?,
            sibling: sibling.and_then(|sibling| self.as_laid(document, sibling)),
            alignment: laid.alignment.clone(),
            stop_knots: laid
                .waypoint_distances_m()
                .iter()
                .map(|&at_m| knots_m.partition_point(|&knot_m| knot_m < at_m))
                .collect(),
            is_locked: laid.locked_segments(),
        })
    }

    /// With each end that slid along the network tied to the road that it slid to.
    fn as_laid(&self, document: &Document, solved: &SolvedRoad) -> Option<Road> {
        let mut road = self.intent_of(document, solved)?;
        road.id = solved.id;
        let starts_in_corner = road.corners()[0];
        for (waypoint, end) in [&mut road.from, &mut road.to].into_iter().zip(solved.laid()?.alignment.ends()) {
            let at = end.xy();
            if document.locate(&waypoint.anchor)?.distance(at) >= TOUCH_M && !starts_in_corner {
                let mut others =
                    self.network.neighbours().projections(at, 0.0).map(|(trunk, _)| self.network_ids[trunk]);
                waypoint.anchor = others
                    .find(|&trunk| trunk != solved.id)
                    .map_or(Anchor::Point(at), |road| Anchor::OnRoad { road, at });
            }
        }
        if road.title() != solved.name {
            road.name = Some(solved.name.clone());
        }
        Some(road)
    }
}

impl GeometryEdit {
    pub fn id(&self) -> RoadId {
        self.road.id
    }

    /// `None` if the shape no longer passes the road's waypoints.
    pub fn edit(&self, document: &Document) -> Option<Edit> {
        let road = self.road.locked_to(&self.alignment, &self.stop_knots, &self.is_locked)?;
        Some(Edit::Several(
            [road].into_iter().chain(self.sibling.clone()).map(|road| Edit::put_road(document, road)).collect(),
        ))
    }

    /// The road with the spans that it has now, and no others.
    pub fn with_fixed_spans(&self) -> Option<Road> {
        self.road.unlocked().locked_to(&self.alignment, &self.stop_knots, &self.is_locked)
    }

    /// Another road, which runs along this one from `from_m` on and passes `stops`, locked where this one is.
    pub(super) fn locked_alike(
        &self,
        road: &Road,
        alignment: &Alignment,
        from_m: f64,
        stops: &[DVec2],
    ) -> Option<Road> {
        let knots_m = alignment.spline.knot_distances();
        let is_locked =
            |pair: &[f64]| self.is_locked[self.alignment.spline.segment_at(from_m + pair[0].midpoint(pair[1]))];
        let stops_m = alignment.stop_distances_m(&stops.iter().map(|&at| at.into()).collect::<Vec<_>>());
        let stop_knots: Vec<usize> =
            stops_m.iter().map(|&at_m| knots_m.partition_point(|&knot_m| knot_m < at_m)).collect();
        let locked = road.locked_to(alignment, &stop_knots, &knots_m.windows(2).map(is_locked).collect::<Vec<_>>())?;
        Some(if self.road.spans_freely() { locked.with_free_spans() } else { locked })
    }

    pub fn lock_all(&mut self) {
        self.is_locked.fill(true);
    }

    /// Locks or frees every segment that a range of distances touches, and the whole of any span among them.
    pub fn set_locked(&mut self, range_m: RangeInclusive<f64>, is_locked: bool) {
        let segments = self.segments_in(range_m);
        // A gap in a drawn road would have no corners to be drawn from.
        let is_drawn = self.road.drawn_legs().any(|is_drawn| is_drawn);
        if is_drawn { &mut self.is_locked[..] } else { &mut self.is_locked[segments] }.fill(is_locked);
    }

    pub fn segments_in(&self, range_m: RangeInclusive<f64>) -> RangeInclusive<usize> {
        let knots_m = self.alignment.spline.knot_distances();
        let [mut first, mut last] =
            [range_m.start(), range_m.end()].map(|&at_m| self.alignment.spline.segment_at(at_m));
        while first > 0 && self.alignment.span_at(knots_m[first]).is_some() {
            first -= 1;
        }
        while last + 2 < knots_m.len() && self.alignment.span_at(knots_m[last + 1]).is_some() {
            last += 1;
        }
        first..=last
    }

    /// A knot on a place or on another road stays there.
    pub fn is_pinned(&self, knot: usize) -> bool {
        let stops = self.road.waypoints().filter(|waypoint| !waypoint.is_locked());
        stops.zip(&self.stop_knots).any(|(waypoint, &at)| at == knot && !matches!(waypoint.anchor, Anchor::Point(_)))
    }

    /// Spans keep their places between the knots. A change that leaves no spline is ignored.
    fn reshape(&mut self, knots: Vec<Knot>, new_index: impl Fn(f64) -> f64) -> Option<()> {
        let spline = Spline::new(knots).ok()?;
        let (old_m, new_m) = (self.alignment.spline.knot_distances(), spline.knot_distances());
        let moved_m = |distance_m: f64| {
            let before = self.alignment.spline.segment_at(distance_m);
            let index =
                new_index(before as f64 + (distance_m - old_m[before]) / (old_m[before + 1] - old_m[before]).max(1e-9));
            let before = (index as usize).min(new_m.len() - 2);
            new_m[before] + (index - before as f64) * (new_m[before + 1] - new_m[before])
        };
        let spans = self
            .alignment
            .spans
            .iter()
            .map(|span| Span { from_m: moved_m(span.from_m), to_m: moved_m(span.to_m), ..*span })
            .collect();
        self.is_locked = vec![true; new_m.len() - 1];
        self.alignment = Alignment { spline, spans };
        Some(())
    }

    /// Like every change to a knot, it locks the whole road, so that nothing else about it moves.
    pub fn set_knot(&mut self, index: usize, knot: Knot) {
        let mut knots = self.alignment.spline.knots().to_vec();
        knots[index] = knot;
        self.reshape(knots, |same| same);
    }

    /// Returns its index. The curve is unchanged.
    pub fn insert_knot(&mut self, distance_m: f64) -> Option<usize> {
        let (spline, index) = self.alignment.spline.with_knot_at(distance_m, 0.5).ok()?;
        let added = spline.knots().len() - self.alignment.spline.knots().len();
        self.stop_knots.iter_mut().filter(|knot| **knot >= index).for_each(|knot| *knot += added);
        (self.is_locked, self.alignment.spline) = (vec![true; spline.knots().len() - 1], spline);
        Some(index)
    }

    /// The knot at a waypoint can't be removed.
    pub fn remove_knot(&mut self, index: usize) -> Option<()> {
        let (mut knots, knots_m) = (self.alignment.spline.knots().to_vec(), self.alignment.spline.knot_distances());
        if index >= knots.len() || self.stop_knots.contains(&index) {
            return None;
        }
        let share =
            ((knots_m[index] - knots_m[index - 1]) / (knots_m[index + 1] - knots_m[index - 1])).clamp(0.01, 0.99);
        knots[index - 1].leave = knots[index - 1].leave.map(|part| part / share);
        knots[index + 1].arrive = knots[index + 1].arrive.map(|part| part / (1.0 - share));
        knots.remove(index);
        let before = (index - 1) as f64;
        self.reshape(knots, |old| {
            old.min(before)
                + share * (old - before).clamp(0.0, 1.0)
                + (1.0 - share) * (old - before - 1.0).clamp(0.0, 1.0)
                + (old - before - 2.0).max(0.0)
        })?;
        self.stop_knots.iter_mut().filter(|knot| **knot > index).for_each(|knot| *knot -= 1);
        Some(())
    }
}

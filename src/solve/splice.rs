//! Splits, joins and reverses roads, which keep the shapes that they have.

use std::ops::Range;
use std::sync::Arc;

use glam::{DVec2, Vec3Swizzles};

use super::cache::SolveCache;
use super::geometry_edit::GeometryEdit;
use super::solution::Solution;
use crate::project::{Anchor, Document, Edit, Fixed, Road, RoadId, StoredMark, Waypoint};
use crate::quantity::units;
use crate::road::values::Heading;
use crate::road::{Alignment, LaidRoad, Mark, PlacedMark, TOUCH_M};

/// Neither half of a split road is shorter than this many widths.
const SHORTEST_HALF_WIDTHS: f64 = 2.0;
/// Ends this near each other are one point.
const JOINT_M: f64 = 1.0;

/// An edit, and the roads that its document is to have.
pub struct Splice {
    pub edit: Edit,
    pub cache: Arc<SolveCache>,
    /// What is left of the roads that it was asked of.
    pub road: RoadId,
}

/// A road with the shape that it is to keep.
struct Shaped {
    road: Road,
    alignment: Alignment,
    /// Where it passes each waypoint.
    stops: Vec<DVec2>,
}

impl Shaped {
    fn reversed(&self) -> Option<Self> {
        Some(Self {
            road: self.road.reversed(),
            alignment: self.alignment.reversed()?,
            stops: self.stops.iter().rev().copied().collect(),
        })
    }
}

impl Solution {
    pub fn reverse(&self, document: &Document, id: RoadId) -> Option<Splice> {
        let (shaped, taking_over) = self.shaped(document, id)?;
        Some(self.splice(document, vec![taking_over], vec![shaped.reversed()?], id))
    }

    /// The first takes in the second, at the two ends that are nearest each other.
    pub fn join(&self, document: &Document, ids: [RoadId; 2]) -> Option<Splice> {
        let [(first, first_edit), (second, second_edit)] =
            [self.shaped(document, ids[0])?, self.shaped(document, ids[1])?];
        if first.road.is_circuit() || second.road.is_circuit() {
            return None;
        }
        let gap_m =
            |ends: &[usize; 2]| first.alignment.ends()[ends[0]].xy().distance(second.alignment.ends()[ends[1]].xy());
        let ends = [[1, 0], [1, 1], [0, 1], [0, 0]].into_iter().min_by(|a, b| gap_m(a).total_cmp(&gap_m(b)))?;
        let shares_end = gap_m(&ends) < JOINT_M;
        let [first, second] = [
            if ends[0] == 0 { first.reversed()? } else { first },
            if ends[1] == 1 { second.reversed()? } else { second },
        ];
        let mut head = first.road.clone();
        // What held two routed roads together is no longer needed.
        if shares_end && !head.is_drawn() {
            head.to.fixed = Fixed::default();
        }
        let mut road = head.followed_by(&second.road, shares_end);
        for anchor in road.waypoints_mut().map(|waypoint| &mut waypoint.anchor) {
            if let Anchor::OnRoad { road, at } = *anchor
                && ids.contains(&road)
            {
                *anchor = Anchor::Point(at);
            }
        }
        let [arriving, leaving] =
            [first.alignment.joint_at(first.alignment.spline.length()), second.alignment.joint_at(0.0)];
        let is_smooth = arriving.at.distance(leaving.at) < TOUCH_M
            && arriving.heading.zip(leaving.heading).is_some_and(|(a, b)| a.distance(b) < 1e-3)
            && arriving.grade.zip(leaving.grade).is_some_and(|(a, b)| (a - b).abs() < 1e-3);
        let mut handed_over = document.clone();
        let edits = [first_edit, second_edit, Edit::hand_over_branches(document, [ids[1], ids[0]], |_| true)];
        edits.iter().for_each(|edit| _ = edit.clone().apply(&mut handed_over));
        let mut edits = edits.to_vec();
        edits.push(Edit::remove_road(&handed_over, ids[1]));
        let joined = Shaped {
            road,
            alignment: first.alignment.followed_by(&second.alignment)?,
            stops: [&first.stops[..], &second.stops[1..]].concat(),
        };
        let joined = if ends[0] == 0 { joined.reversed()? } else { joined };
        let mut splice = self.splice(document, edits, vec![joined], ids[0]);
        if !is_smooth {
            splice.cache = Arc::new(self.cache.without(ids[0]));
        }
        Some(splice)
    }

    /// At a distance along it or, on a drawn leg, at the nearest straight point to that.
    pub fn split(&self, document: &Document, id: RoadId, wanted_m: f64) -> Option<Splice> {
        let (laid, whole) = (self.laid(id)?, self.geometry_edit(document, id)?);
        let at_m = split_point_m(laid, wanted_m)?;
        let (GeometryEdit { road, sibling, .. }, joint) = (&whole, laid.alignment.joint_at(at_m));
        let (stops_m, mut stops) = (laid.waypoint_distances_m(), road.stops().cloned().collect::<Vec<_>>());
        let mut points: Vec<DVec2> = laid.request.stops.iter().map(|stop| stop.at).collect();
        let index = stops_m.partition_point(|&own_m| own_m < at_m - TOUCH_M);
        if stops_m.get(index)? - at_m > TOUCH_M {
            let mut waypoint = Waypoint::from(joint.at);
            waypoint.leg = stops[index].leg;
            stops.insert(index, waypoint);
            points.insert(index, joint.at);
        }
        // Both halves go on meeting smoothly, whatever else is done to them.
        hold(&mut stops[index], laid, at_m);
        if laid.alignment.is_seamless() {
            let last = stops.len() - 1;
            [0, last].into_iter().for_each(|end| hold(&mut stops[end], laid, 0.0));
        }
        let length_m = laid.alignment.spline.length();
        let marks = laid.place(&road.marks.iter().map(|own| own.mark).collect::<Vec<_>>());
        let half = |id: RoadId, range_m: [f64; 2], range: Range<usize>| {
            let mut own = road.clone();
            (own.id, own.reuse) = (id, false);
            own.set_waypoints(stops[range.clone()].to_vec());
            own.marks =
                marks.iter().flat_map(|placed| within(placed, &road.marks[placed.index], laid, range_m)).collect();
            let alignment = laid.alignment.between(range_m[0], range_m[1])?;
            let own = if road.has_locks() {
                whole.locked_alike(&own, &alignment, range_m[0], &points[range.clone()])?
            } else {
                own
            };
            Some(Shaped { road: own, alignment, stops: points[range].to_vec() })
        };
        let new_id = document.new_road(road.from.clone(), road.to.clone()).id;
        let (first, mut second) =
            (half(road.id, [0.0, at_m], 0..index + 1)?, half(new_id, [at_m, length_m], index..stops.len())?);
        second.road.name = second.road.name.map(|name| format!("{name} 2"));
        let is_beyond = |at: DVec2| laid.centreline().project(at).distance_m > at_m;
        let edits = sibling.iter().map(|own| Edit::put_road(document, own.clone())).chain([Edit::hand_over_branches(
            document,
            [id, new_id],
            is_beyond,
        )]);
        Some(self.splice(document, edits.collect(), vec![first, second], id))
    }

    /// Also gives the edit that makes its other part a road of its own, if it has one.
    fn shaped(&self, document: &Document, id: RoadId) -> Option<(Shaped, Edit)> {
        let GeometryEdit { road, sibling, alignment, .. } = self.geometry_edit(document, id)?;
        let stops = self.laid(id)?.request.stops.iter().map(|stop| stop.at).collect();
        Some((
            Shaped { road, alignment, stops },
            Edit::Several(Vec::from_iter(sibling.map(|own| Edit::put_road(document, own)))),
        ))
    }

    /// `like` is the road whose record the new ones start from.
    fn splice(&self, document: &Document, mut edits: Vec<Edit>, roads: Vec<Shaped>, like: RoadId) -> Splice {
        let (mut cache, first) = (SolveCache::clone(&self.cache), roads[0].road.id);
        for Shaped { road, alignment, stops } in roads {
            cache.suggest(&self.cache, like, road.id, stops, alignment);
            edits.push(Edit::put_road(document, road));
        }
        Splice { edit: Edit::Several(edits), cache: Arc::new(cache), road: first }
    }
}

/// Fixes what it takes for a waypoint to stay as the road is at a distance.
fn hold(waypoint: &mut Waypoint, laid: &LaidRoad, at_m: f64) {
    let (joint, request) = (laid.alignment.joint_at(at_m), &laid.request);
    if let Anchor::Point(at) = &mut waypoint.anchor {
        *at = joint.at;
    }
    let is_straight = joint.curvature_per_m.is_some_and(|own| own.abs() < 1e-6);
    let needs_heading = if request.is_drawn() { !is_straight } else { request.class.is_engineered };
    if needs_heading {
        waypoint.fixed.heading = joint.heading.map(Heading::of);
    }
    if request.class.is_engineered && !request.is_drawn() {
        waypoint.fixed.height = joint.height_m.and_then(|height_m| height_m.try_into().ok());
    }
}

/// `None` if it is too near an end.
fn split_point_m(laid: &LaidRoad, wanted_m: f64) -> Option<f64> {
    let (stops_m, shortest_m) =
        (laid.waypoint_distances_m(), SHORTEST_HALF_WIDTHS * f64::from(laid.request.class.width));
    let leg = stops_m.partition_point(|&own_m| own_m < wanted_m).clamp(1, stops_m.len() - 1) - 1;
    let is_nearer = |a: &f64, b: &f64| (a - wanted_m).abs().total_cmp(&(b - wanted_m).abs());
    let straight = laid.summary.stations.iter().filter(|at| at.curvature_per_m.abs() < 1e-7).map(|at| at.distance_m);
    let at_m = match laid.request.legs.get(leg)?.is_drawn() {
        true if laid.alignment.spline.jet_at(wanted_m).curvature_per_m().abs() > 1e-7 => {
            straight.filter(|own_m| (stops_m[leg]..stops_m[leg + 1]).contains(own_m)).min_by(is_nearer)
        }
        true => None,
        false => stops_m.iter().copied().min_by(is_nearer).filter(|own_m| (own_m - wanted_m).abs() < shortest_m),
    };
    Some(at_m.unwrap_or(wanted_m))
        .filter(|at_m| (shortest_m..laid.alignment.spline.length() - shortest_m).contains(at_m))
}

/// What there is of a mark between two distances.
fn within(placed: &PlacedMark, stored: &StoredMark, laid: &LaidRoad, [from_m, to_m]: [f64; 2]) -> Vec<StoredMark> {
    let has_point = (from_m..=to_m).contains(&placed.at_m);
    let point = |at_m: f64| laid.alignment.spline.point_at(at_m).xy().map(|metres| units::rounded(metres, 3));
    let ranges_m = placed
        .ranges_m
        .iter()
        .map(|own_m| [own_m.start().max(from_m), own_m.end().min(to_m)])
        .filter(|[from_m, to_m]| from_m < to_m);
    let stretches =
        ranges_m.map(|[from_m, to_m]| Mark { at: point(from_m), to: Some(point(to_m)), height: None, ..placed.mark });
    let pin = if placed.mark.to.is_some() {
        Mark { height: placed.mark.height, ..Mark::point(placed.mark.at) }
    } else {
        placed.mark
    };
    let with_mark = |mark: Mark| {
        let mut own = stored.clone();
        own.mark = mark;
        own
    };
    stretches.chain(has_point.then_some(pin)).filter(|mark| !mark.asks_nothing()).map(with_mark).collect()
}

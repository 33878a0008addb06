//! Bends a road's previous alignment to its new stops, as a start for smoothing.

use glam::{DVec2, FloatExt, Vec3Swizzles};

use super::problem::AlignmentProblem;
use crate::road::{LaidRoad, ProfilePoint};
use crate::route::{Track, TrackPoint};

/// An end that has moved is matched with the road within this many times its move of the old end.
const END_REACH: f64 = 1.5;
/// Smoothing makes a piece of a road no longer than this many times what it was, and what its ends have moved.
const MAX_STRETCH: f64 = 1.05;

impl AlignmentProblem<'_> {
    /// `None` if the stops don't follow each other along it, or a piece of it is too short for its new rise.
    pub(super) fn track_from(&self, previous: &LaidRoad) -> Option<Track> {
        let (spline, stops_m) = (&previous.alignment.spline, self.stops_along(previous)?);
        let shift = |stop: usize| {
            let (old, new) = (spline.point_at(stops_m[stop]), &self.stops[stop]);
            let heights = self.terrain.heights();
            let ground_rise_m =
                Some(heights.height_at(new.at) - heights.height_at(old.xy())).filter(|rise_m| rise_m.is_finite());
            (new.at - old.xy())
                .extend(new.height_m.map_or(0.5 * ground_rise_m.unwrap_or(0.0), |height_m| height_m - old.z))
        };
        let mut points = Vec::new();
        for (leg, ends_m) in stops_m.windows(2).enumerate() {
            let [start, end] = [leg, leg + 1].map(|stop| spline.point_at(stops_m[stop]) + shift(stop));
            let most_m = MAX_STRETCH * (ends_m[1] - ends_m[0] + shift(leg).xy().distance(shift(leg + 1).xy()));
            let has_joint = self.stops[leg].is_joint() || self.stops[leg + 1].is_joint();
            if has_joint && (end.z - start.z).abs() > self.limits.max_grade * most_m {
                return None;
            }
            let steps = ((ends_m[1] - ends_m[0]) / (self.limits.min_radius_m / 4.0)).ceil().clamp(4.0, 50_000.0) as u32;
            for step in u32::from(leg > 0)..=steps {
                let share = f64::from(step) / f64::from(steps);
                let distance_m = ends_m[0].lerp(ends_m[1], share);
                let [from, to] = [shift(leg), shift(leg + 1)];
                // The plan keeps its heading at both stops, and the rise is shared evenly to spare the grade.
                let moved = from.xy().lerp(to.xy(), share.smoothstep(0.0, 1.0)).extend(from.z.lerp(to.z, share));
                points.push(TrackPoint {
                    position: spline.point_at(distance_m) + moved,
                    is_stop: step == 0 || step == steps,
                    span: previous.alignment.span_at(distance_m).filter(|_| step > 0),
                });
            }
        }
        Some(Track::through(points))
    }

    fn stops_along(&self, previous: &LaidRoad) -> Option<Vec<f64>> {
        let (line, stations, last) = (previous.centreline(), &previous.summary.stations, self.stops.len() - 1);
        let nearest_m = |at: DVec2, [from_m, to_m]: [f64; 2]| {
            let apart_m = |station: &&ProfilePoint| station.position.xy().distance(at);
            let within = stations.iter().filter(|station| (from_m..=to_m).contains(&station.distance_m));
            Some(within.min_by(|a, b| apart_m(a).total_cmp(&apart_m(b)))?.distance_m)
        };
        let end_m = |index: usize| {
            let (stop, old_m) = (&self.stops[index], if index == 0 { 0.0 } else { line.spline.length() });
            let reach_m = END_REACH * line.spline.point_at(old_m).xy().distance(stop.at);
            match stop.is_joint() {
                true => line.project_exactly(stop.at).distance_m,
                false => nearest_m(stop.at, [old_m - reach_m, old_m + reach_m]).unwrap_or(old_m),
            }
        };
        let (mut stops_m, to_m) = (vec![end_m(0)], end_m(last));
        for via in &self.stops[1..last] {
            stops_m.push(nearest_m(via.at, [*stops_m.last()?, to_m])?);
        }
        stops_m.push(to_m);
        stops_m.is_sorted_by(|a, b| b - a > self.limits.width_m / 4.0).then_some(stops_m)
    }
}

//! Finds the straights and arcs that a line's points stand for.

use glam::DVec2;

use crate::curve::fillet::{Vertex, turn_rad};
use crate::curve::plan;
use crate::curve::polyline::simplified;

/// One corner turns no further than this, or it would stand far from its bend.
const MAX_SWEEP_RAD: f64 = 110.0_f64.to_radians();
const MAX_MERGED_EDGES: usize = 48;
/// A line that turns back more sharply than this has a spike, which is a slip of the pen or of the receiver, unless it
/// comes back this many corner cuts from where it left, as a hairpin does.
const SPIKE_RAD: f64 = 170.0_f64.to_radians();
const HAIRPIN_CUTS: f64 = 6.0;
const SAME_POINT_M: f64 = 0.01;
/// A bend leaves this share of the first and the last edge straight.
const END_SHARE: f64 = 0.15;

#[derive(Clone, Copy)]
pub struct Fit {
    /// How far a bend may be from the points along it.
    pub tolerance_m: f64,
    /// How far inside a lone right angle the road passes.
    pub cut_m: f64,
}

/// A corner that stands for one or more points.
struct Bend {
    vertex: Vertex,
    /// Where it meets the straight after it.
    end: DVec2,
}

impl Fit {
    /// Those between the line's ends.
    pub fn corners(&self, points: &[DVec2]) -> Vec<Vertex> {
        let points = self.cleaned(points);
        if points.len() < 3 {
            return Vec::new();
        }
        let (mut corners, mut edge, mut free_from) = (Vec::new(), 0, points[0].lerp(points[1], END_SHARE));
        let mut arc_before_m = 0.0;
        while edge + 2 < points.len() {
            let (mut best, mut last, mut swept_rad) = (None, edge + 1, 0.0);
            let most_rad = sweep_rad(&points[edge..]);
            for out in edge + 1..(edge + MAX_MERGED_EDGES).min(points.len() - 1) {
                swept_rad += turn_rad(points[out] - points[out - 1], points[out + 1] - points[out]).abs();
                if out > edge + 1 && swept_rad > most_rad {
                    break;
                }
                let free_to =
                    points[out].lerp(points[out + 1], if out + 2 == points.len() { 1.0 - END_SHARE } else { 0.5 });
                if let Some(bend) = self.bend(&points[edge..=out + 1], [free_from, free_to], arc_before_m) {
                    (best, last) = (Some(bend), out);
                }
            }
            let side = turn_rad(points[edge + 1] - points[edge], points[last + 1] - points[last]).signum();
            arc_before_m = best.as_ref().filter(|_| last > edge + 1).map_or(0.0, |bend| side * bend.vertex.radius_m);
            if let Some(Bend { vertex, end }) = best {
                corners.push(vertex);
                free_from = end;
            }
            edge = last;
        }
        corners
    }

    /// The radius for a lone corner between edges that leave it `room_m`.
    pub fn lone_radius_m(&self, turn_rad: f64, room_m: f64) -> f64 {
        let (sin, cos) = libm::sincos(turn_rad.abs() / 2.0);
        let cut_m = self.cut_m * (std::f64::consts::SQRT_2 * sin).min(1.0);
        (cut_m * cos / (1.0 - cos).max(1e-12)).min(room_m * cos / sin.max(1e-9))
    }

    pub fn is_spike(&self, [before, tip, after]: [DVec2; 3]) -> bool {
        let turn_rad = turn_rad(tip - before, after - tip).abs();
        let opening_m = tip.distance(before).min(tip.distance(after)) * (std::f64::consts::PI - turn_rad);
        turn_rad > SPIKE_RAD && opening_m < HAIRPIN_CUTS * self.cut_m
    }

    fn cleaned(&self, points: &[DVec2]) -> Vec<DVec2> {
        let kept =
            simplified(points, self.tolerance_m / 2.0, |[from, at, to]| at.distance(plan::nearest_on([from, to], at)));
        // The first and the last edge may have to stay in line with another road's.
        let mut kept = [kept, vec![1, points.len() - 2]].concat();
        kept.sort_unstable();
        kept.dedup();
        let mut clean: Vec<DVec2> = Vec::new();
        for point in kept.into_iter().map(|index| points[index]) {
            while let [.., before, tip] = clean[..]
                && (self.is_spike([before, tip, point]) || tip.distance(point) < SAME_POINT_M)
            {
                clean.pop();
            }
            if clean.last().is_none_or(|last| last.distance(point) >= SAME_POINT_M) {
                clean.push(point);
            }
        }
        clean
    }

    /// One arc from the first edge of `points` to the last, between the two free points on those, if it passes near all between.
    /// `arc_before_m` is the radius of an arc that ends on the first edge, positive to the left, or else 0.
    fn bend(&self, points: &[DVec2], [free_from, free_to]: [DVec2; 2], arc_before_m: f64) -> Option<Bend> {
        let (inner, last) = (&points[1..points.len() - 1], points.len() - 1);
        let [arriving, leaving] = [points[1] - points[0], points[last] - points[last - 1]].map(DVec2::normalize);
        let turn_rad = turn_rad(arriving, leaving);
        let at = points[1] + arriving * (points[last - 1] - points[1]).perp_dot(leaving) / arriving.perp_dot(leaving);
        let room_m = (at - free_from).dot(arriving).min((free_to - at).dot(leaving));
        if !(turn_rad.abs() > 1e-4 && room_m > 0.0) {
            return None;
        }
        let (tan, inward) = (libm::tan(turn_rad.abs() / 2.0), arriving.perp() * turn_rad.signum());
        let bend = |radius_m: f64| Bend { vertex: Vertex { at, radius_m }, end: at + leaving * radius_m * tan };
        if inner.len() == 1 {
            // The last point of an arc goes on with it, as long as that cuts the corner by no more than any other.
            let going_on_m = (arc_before_m * turn_rad.signum()).min(room_m / tan);
            let is_near = going_on_m * (libm::hypot(1.0, tan) - 1.0) < self.cut_m / 2.0;
            return Some(bend(self.lone_radius_m(turn_rad, room_m).max(if is_near { going_on_m } else { 0.0 })));
        }
        // The arc that touches both edges and passes the middle of the line between them.
        let middle = inner[(inner.len() - 1) / 2].midpoint(inner[inner.len() / 2]) - at;
        let to_centre = inward - arriving * tan;
        let half = middle.dot(to_centre) / (tan * tan);
        let radius_m = (half + (half * half - middle.length_squared() / (tan * tan)).max(0.0).sqrt()).min(room_m / tan);
        let (centre, start, end) = (at + to_centre * radius_m, at - arriving * radius_m * tan, bend(radius_m).end);
        let miss_m = |point: DVec2| match point {
            _ if (point - start).dot(arriving) < 0.0 => (point - start).perp_dot(arriving).abs(),
            _ if (point - end).dot(leaving) > 0.0 => (point - end).perp_dot(leaving).abs(),
            _ => (point.distance(centre) - radius_m).abs(),
        };
        // Points on an arc stand outside their own edges by this much.
        let longest_m = inner.windows(2).map(|edge| edge[0].distance(edge[1])).fold(0.0, f64::max);
        let allowed_m = self.tolerance_m + (longest_m * longest_m / (8.0 * radius_m)).min(0.5 * self.cut_m);
        let mut checked = inner.windows(2).flat_map(|edge| [edge[0], edge[0].midpoint(edge[1]), edge[1]]);
        (radius_m > 0.0 && checked.all(|point| miss_m(point) <= allowed_m)).then(|| bend(radius_m))
    }
}

/// An even share of the bend that a line starts with, so that no scrap of it is left for a last corner.
fn sweep_rad(points: &[DVec2]) -> f64 {
    let turns_rad = || points.windows(3).map(|three| turn_rad(three[1] - three[0], three[2] - three[1]));
    let side = turns_rad().next().unwrap_or(0.0);
    let whole_rad: f64 = turns_rad().take_while(|own| own * side > 0.0).take(8 * MAX_MERGED_EDGES).map(f64::abs).sum();
    if whole_rad > MAX_SWEEP_RAD {
        (1.15 * whole_rad / (whole_rad / MAX_SWEEP_RAD).ceil()).min(MAX_SWEEP_RAD)
    } else {
        MAX_SWEEP_RAD
    }
}

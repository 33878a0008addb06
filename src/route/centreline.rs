//! A finished road as other roads see it: a line that can be asked for its nearest point.

use glam::{DVec2, DVec3, Vec3Swizzles};
use rstar::primitives::{GeomWithData, Line};
use rstar::{AABB, RTree};

use super::SpanKind;
use crate::curve::Spline;
use crate::curve::plan;

/// How far a segment may be from the curve.
const SAG_M: f64 = 0.08;
const STEPS_M: [f64; 2] = [0.4, 12.0];
const MAX_SEGMENTS: f64 = 100_000.0;

#[derive(Debug)]
pub struct Centreline {
    pub spline: Spline,
    /// Where it can touch another road without crossing it: its ends and via points.
    pub waypoints_m: Vec<f64>,
    /// Whether other roads should pass over or under it where they can.
    pub shuns_level_crossings: bool,
    vertices: Vec<Vertex>,
    segments: RTree<GeomWithData<Line<[f64; 2]>, usize>>,
}

/// The road at one point of its length.
#[derive(Clone, Copy, Debug)]
pub struct Bed {
    pub half_width_m: f64,
    /// The fall towards the left for each metre across.
    pub bank: f64,
    pub span: Option<SpanKind>,
}

#[derive(Clone, Copy, Debug)]
pub struct Vertex {
    pub distance_m: f64,
    pub position: DVec3,
    pub bed: Bed,
}

/// The point of a road that is nearest to another point.
#[derive(Clone, Copy, Debug)]
pub struct Foot {
    pub distance_m: f64,
    pub position: DVec3,
    /// The unit direction in plan.
    pub forward: DVec2,
    pub grade: f64,
    pub bed: Bed,
    pub apart_m: f64,
    /// The other point lies beyond an end of the road.
    pub is_beyond_end: bool,
    pub segment: usize,
}

impl Foot {
    /// The rise of the road's surface for each metre in a direction.
    pub fn slope_towards(&self, direction: DVec2) -> f64 {
        (self.forward * self.grade - self.forward.perp() * self.bed.bank).dot(direction)
    }
}

impl Centreline {
    /// `bed_at` takes a distance and the curvature there.
    pub fn new(
        spline: Spline,
        waypoints_m: Vec<f64>,
        shuns_level_crossings: bool,
        bed_at: impl Fn(f64, f64) -> Bed,
    ) -> Self {
        let mut vertices = Vec::new();
        let mut add = |distance_m: f64| {
            let jet = spline.jet_at(distance_m);
            let curvature_per_m = if jet.curvature_per_m().is_finite() { jet.curvature_per_m() } else { 0.0 };
            vertices.push(Vertex { distance_m, position: jet.position, bed: bed_at(distance_m, curvature_per_m) });
        };
        for pair in spline.knot_distances().windows(2) {
            let curvature_at =
                |share: f64| spline.jet_at(pair[0] + share * (pair[1] - pair[0])).curvature_per_m().abs();
            let sharpest = [0.01, 0.25, 0.5, 0.75, 0.99].map(curvature_at).into_iter().fold(1e-9, f64::max);
            let step_m =
                (8.0 * SAG_M / sharpest).sqrt().clamp(STEPS_M[0], STEPS_M[1]).max(spline.length() / MAX_SEGMENTS);
            let steps = ((pair[1] - pair[0]) / step_m).ceil();
            (0..steps as u32).for_each(|step| add(pair[0] + (pair[1] - pair[0]) * f64::from(step) / steps));
        }
        add(spline.length());
        let segment = |(index, pair): (usize, &[Vertex])| {
            GeomWithData::new(Line::new(pair[0].position.xy().into(), pair[1].position.xy().into()), index)
        };
        let segments = RTree::bulk_load(vertices.windows(2).enumerate().map(segment).collect());
        Self { spline, waypoints_m, shuns_level_crossings, vertices, segments }
    }

    pub fn vertices(&self) -> &[Vertex] {
        &self.vertices
    }

    /// The corners of the box around it.
    pub fn bounds(&self) -> [DVec2; 2] {
        let envelope = self.segments.root().envelope();
        [envelope.lower().into(), envelope.upper().into()]
    }

    pub fn comes_into(&self, [min, max]: [DVec2; 2]) -> bool {
        self.segments.locate_in_envelope_intersecting(AABB::from_corners(min.into(), max.into())).next().is_some()
    }

    pub fn foot(&self, point: DVec2) -> Foot {
        self.foot_on(self.segments.nearest_neighbor(point.to_array()).map_or(0, |segment| segment.data), point)
    }

    /// The nearest point that a walk from `segment` finds, which is far quicker.
    #[inline]
    pub fn foot_from(&self, mut segment: usize, point: DVec2) -> Foot {
        let mut nearest_sq = self.project(segment, point).1;
        for step in [1, -1] {
            while let Some(next) = segment.checked_add_signed(step).filter(|&next| next + 1 < self.vertices.len()) {
                let apart_sq = self.project(next, point).1;
                if apart_sq >= nearest_sq {
                    break;
                }
                (segment, nearest_sq) = (next, apart_sq);
            }
        }
        self.foot_on(segment, point)
    }

    /// How far along a segment's line a point lies, and its squared distance from the segment.
    #[inline]
    fn project(&self, segment: usize, point: DVec2) -> (f64, f64) {
        let (start, end) = (self.vertices[segment].position.xy(), self.vertices[segment + 1].position.xy());
        let share = plan::share_along([start, end], point);
        (share, point.distance_squared(start + (end - start) * share.clamp(0.0, 1.0)))
    }

    #[inline]
    fn foot_on(&self, segment: usize, point: DVec2) -> Foot {
        let (start, end) = (&self.vertices[segment], &self.vertices[segment + 1]);
        let (share, apart_sq) = self.project(segment, point);
        let is_beyond_end = (segment == 0 && share < 0.0) || (segment + 2 == self.vertices.len() && share > 1.0);
        let (step, share) = (end.position - start.position, share.clamp(0.0, 1.0));
        let per_m = step.xy().length().max(1e-9).recip();
        Foot {
            distance_m: start.distance_m + share * (end.distance_m - start.distance_m),
            position: start.position + share * step,
            forward: step.xy() * per_m,
            grade: step.z * per_m,
            bed: if share < 0.5 { start.bed } else { end.bed },
            apart_m: apart_sq.sqrt(),
            is_beyond_end,
            segment,
        }
    }

    /// On the spline itself, rather than on the segments that stand for it.
    pub fn exact_foot(&self, point: DVec2) -> Foot {
        let mut foot = self.foot(point);
        for _ in 0..4 {
            let exact = self.foot_at(foot.distance_m);
            foot.distance_m += (point - exact.position.xy()).dot(exact.forward) * libm::hypot(1.0, exact.grade);
        }
        let exact = self.foot_at(foot.distance_m);
        Foot { apart_m: exact.position.xy().distance(point), is_beyond_end: foot.is_beyond_end, ..exact }
    }

    pub fn foot_at(&self, distance_m: f64) -> Foot {
        let distance_m = distance_m.clamp(0.0, self.spline.length());
        let after = self.vertices.partition_point(|vertex| vertex.distance_m <= distance_m);
        let (frame, segment) = (self.spline.frame_at(distance_m), after.clamp(1, self.vertices.len() - 1) - 1);
        let (position, forward) = (DVec3::from(frame.position), DVec3::from(frame.forward));
        Foot {
            distance_m,
            position,
            forward: forward.xy().normalize_or(DVec2::X),
            grade: forward.z / forward.xy().length().max(1e-9),
            apart_m: 0.0,
            is_beyond_end: false,
            ..self.foot_on(segment, position.xy())
        }
    }

    /// Where a straight line crosses it: the share of the line's length, and the distance along this road.
    pub fn crossings(&self, from: DVec2, to: DVec2) -> impl Iterator<Item = (f64, f64)> {
        let near = self.segments.locate_in_envelope_intersecting(AABB::from_corners(from.into(), to.into()));
        near.filter_map(move |segment| {
            let (start, end) = (&self.vertices[segment.data], &self.vertices[segment.data + 1]);
            let (step, offset) = ((end.position - start.position).xy(), start.position.xy() - from);
            let [along_line, along_step] =
                [step, to - from].map(|side| offset.perp_dot(side) / (to - from).perp_dot(step));
            let is_within = |share: f64| (-1e-9..=1.0 + 1e-9).contains(&share);
            (is_within(along_line) && is_within(along_step))
                .then_some((along_line, start.distance_m + along_step * (end.distance_m - start.distance_m)))
        })
    }
}

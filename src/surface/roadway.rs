//! One road as a row of cross-sections, twisted to lie flush with its junctions and pads.

use std::ops::RangeInclusive;

use glam::{DVec2, DVec3, FloatExt, Vec3Swizzles};

use super::Pad;
use crate::road::LaidRoad;
use crate::route::SpanKind;

/// How far a straight piece between two ribs may be from the curve.
const SAG_M: f64 = 0.008;
const STEPS_M: RangeInclusive<f64> = 0.2..=4.0;
const STEP_AT_JUNCTION_M: f64 = 1.0;
const MAX_RIBS: f64 = 2e6;

pub struct Roadway<'a> {
    pub road: &'a LaidRoad,
    pub(super) class_index: usize,
    pub(super) twists: Vec<Twist>,
    /// Where a junction's patch takes the place of the ribbon. They are in order, and apart.
    pub(super) cuts: Vec<RangeInclusive<f64>>,
    pub(super) ribs: Vec<Rib>,
}

/// Around a point, the road leans as a plane does rather than as its bends ask.
pub(super) struct Twist {
    pub at_m: f64,
    pub gradient: DVec2,
    /// It is complete within the first distance, and gone beyond the second.
    pub reach_m: [f64; 2],
}

#[derive(Clone, Copy, Debug)]
pub struct Rib {
    pub distance_m: f64,
    pub centre: DVec3,
    pub forward: DVec3,
    /// Level, and of unit length.
    pub left: DVec2,
    /// To the right edge and to the left.
    pub half_widths_m: [f64; 2],
    /// The fall towards the left for each metre across.
    pub bank: f64,
}

/// What lies between two ribs.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Bay {
    pub span: Option<SpanKind>,
    pub is_cut: bool,
}

impl Rib {
    /// The point of the surface that is `offset_m` to the left.
    pub fn across(&self, offset_m: f64) -> DVec3 {
        self.centre + self.left.extend(-self.bank) * offset_m
    }

    /// The right one first.
    pub fn edges(&self) -> [DVec3; 2] {
        [self.across(-self.half_widths_m[0]), self.across(self.half_widths_m[1])]
    }

    pub fn up(&self) -> DVec3 {
        self.forward.cross(self.left.extend(-self.bank)).normalize_or(DVec3::Z)
    }

    pub fn width_m(&self) -> f64 {
        self.half_widths_m[0] + self.half_widths_m[1]
    }
}

impl<'a> Roadway<'a> {
    pub(super) fn new(road: &'a LaidRoad, class_index: usize, pads: &[Pad]) -> Self {
        let on_pad = |pad: &Pad| {
            let foot = road.centreline().foot(pad.centre.xy());
            let reach_m = [pad.radius_m, pad.radius_m + 2.0 * f64::from(road.request.class.width)];
            (foot.apart_m < foot.bed.half_width_m).then_some(Twist {
                at_m: foot.distance_m,
                gradient: DVec2::ZERO,
                reach_m,
            })
        };
        Self { road, class_index, twists: pads.iter().filter_map(on_pad).collect(), cuts: Vec::new(), ribs: Vec::new() }
    }

    pub fn length_m(&self) -> f64 {
        self.road.shape.spline.length()
    }

    /// Its class's, which bends add to.
    pub(super) fn width_m(&self) -> f64 {
        self.road.request.class.width.into()
    }

    pub(super) fn half_width_m(&self) -> f64 {
        self.width_m() / 2.0
    }

    pub fn rib_at(&self, distance_m: f64) -> Rib {
        let spline = &self.road.shape.spline;
        let (frame, curvature_per_m) = (spline.frame_at(distance_m), spline.jet_at(distance_m).curvature_per_m());
        let curvature_per_m = if curvature_per_m.is_finite() { curvature_per_m } else { 0.0 };
        let (section, left) = (self.road.request.class.section(curvature_per_m), DVec3::from(frame.left).xy());
        let (mut bank_sum, mut weight_sum, mut own_share) = (0.0, 0.0, 1.0_f64);
        for Twist { at_m, gradient, reach_m: [full_m, gone_m] } in &self.twists {
            let weight = (gone_m - (distance_m - at_m).abs()).smoothstep(0.0, gone_m - full_m);
            bank_sum -= weight * gradient.dot(left);
            weight_sum += weight;
            own_share = own_share.min(1.0 - weight);
        }
        let bank = own_share * section.bank + (1.0 - own_share) * bank_sum / f64::max(weight_sum, 1e-12);
        // A road with no limits can turn inside its own width, where its inner edge would fold over.
        let half_widths_m =
            [-1.0, 1.0].map(|side| (section.width_m / 2.0).min(0.85 / (side * curvature_per_m).max(1e-9)));
        Rib { distance_m, centre: frame.position.into(), forward: frame.forward.into(), left, half_widths_m, bank }
    }

    pub(super) fn place_ribs(&mut self) {
        let spans = self.road.shape.spans.iter().flat_map(|span| [span.from_m, span.to_m]);
        let cuts = self.cuts.iter().flat_map(|cut| [*cut.start(), *cut.end()]);
        let mut breaks_m: Vec<f64> =
            spans.chain(cuts).chain([0.0, self.length_m()]).map(|at_m| at_m.clamp(0.0, self.length_m())).collect();
        breaks_m.sort_by(f64::total_cmp);
        breaks_m.dedup();
        let mut ribs = vec![self.rib_at(0.0)];
        for &break_m in &breaks_m[1..] {
            while let Some(last) = ribs.last().filter(|last| last.distance_m < break_m) {
                ribs.push(self.next_rib(last, break_m));
            }
        }
        self.ribs = ribs;
    }

    /// As far on as a straight piece can go, up to `break_m`.
    fn next_rib(&self, last: &Rib, break_m: f64) -> Rib {
        let longest_m = if self.bay_at(last.distance_m + 1e-6).is_cut { STEP_AT_JUNCTION_M } else { *STEPS_M.end() };
        let shortest_m = STEPS_M.start().max(self.length_m() / MAX_RIBS);
        let mut steps = ((break_m - last.distance_m) / longest_m.max(shortest_m)).ceil();
        loop {
            let step_m = (break_m - last.distance_m) / steps;
            let next = self.rib_at(if steps == 1.0 { break_m } else { last.distance_m + step_m });
            let holds = |share: f64| {
                let between = self.rib_at(last.distance_m + share * step_m);
                let sag_m = |side: usize| {
                    (between.edges()[side] - last.edges()[side])
                        .reject_from(next.edges()[side] - last.edges()[side])
                        .length()
                };
                // A twisted quad bulges along its diagonal.
                sag_m(0).max(sag_m(1)).max((next.bank - last.bank).abs() * last.width_m() / 8.0) <= SAG_M
            };
            if step_m < 1.5 * shortest_m || [0.3, 0.7].into_iter().all(holds) {
                return next;
            }
            steps = (steps * 1.4).ceil();
        }
    }

    pub(super) fn bay_at(&self, distance_m: f64) -> Bay {
        Bay { span: self.road.shape.span_at(distance_m), is_cut: self.cuts.iter().any(|cut| cut.contains(&distance_m)) }
    }

    /// The runs of ribs that have one kind of bay between them. Neighbouring runs share a rib.
    pub(super) fn stretches(&self) -> Vec<(Bay, &[Rib])> {
        let bays: Vec<Bay> =
            self.ribs.windows(2).map(|pair| self.bay_at(pair[0].distance_m.midpoint(pair[1].distance_m))).collect();
        let mut first = 0;
        let with_ribs = |run: &[Bay]| {
            first += run.len();
            (run[0], &self.ribs[first - run.len()..=first])
        };
        bays.chunk_by(Bay::eq).map(with_ribs).collect()
    }
}

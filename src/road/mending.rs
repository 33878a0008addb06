//! Cuts the broken stretches out of a road, so that only they need laying again.

use glam::Vec3Swizzles;

use super::{LaidRoad, RoadRequest, Stretch};

/// A gap reaches this many tight bends beyond the damage, times the widening.
const MARGIN_BENDS: f64 = 4.0;
/// If less than this share would be left, a wholly new road is the better one.
const LEAST_KEPT_SHARE: f64 = 0.2;

pub struct Mend {
    /// What is sound of the old road is locked in it.
    pub request: RoadRequest,
    /// Whether the first and the last stretch are gaps.
    pub is_end_loose: [bool; 2],
}

impl LaidRoad {
    /// For each knot, whether the segment after it is part of a locked stretch.
    pub fn locked_segments(&self) -> Vec<bool> {
        let locked = || self.request.stretches.iter().flat_map(|stretch| stretch.shape.spline.knots().windows(2));
        let is_locked = |pair: &[crate::curve::Knot]| {
            locked().any(|own| own[0].leave == pair[0].leave && own[1].arrive == pair[1].arrive)
        };
        self.shape.spline.knots().windows(2).map(is_locked).collect()
    }

    /// `wanted` is what the road was made for, and `damage_m` are distances along it. `None` if little would be left.
    pub fn mend(&self, wanted: &RoadRequest, damage_m: &[f64], widening: f64) -> Option<Mend> {
        let (knots_m, margin_m) = (self.shape.spline.knot_distances(), widening * MARGIN_BENDS * wanted.class.bend_m());
        let locked = self.locked_segments();
        let is_damaged =
            |pair: &[f64]| damage_m.iter().any(|at_m| (pair[0] - margin_m..=pair[1] + margin_m).contains(at_m));
        let mut is_kept: Vec<bool> =
            knots_m.windows(2).zip(&locked).map(|(pair, &is_locked)| is_locked || !is_damaged(pair)).collect();
        // A gap can't end on a span or a pad.
        let is_awkward = |knot: usize| {
            let at = self.shape.spline.knots()[knot].point().xy();
            self.shape.span_at(knots_m[knot]).is_some()
                || wanted.stops.iter().any(|stop| stop.at.distance(at) < stop.pad_m)
        };
        let joints = 1..is_kept.len();
        for knot in joints.clone().chain(joints.rev()).filter(|&knot| is_awkward(knot)) {
            if is_kept[knot - 1] != is_kept[knot] {
                (is_kept[knot - 1], is_kept[knot]) = (locked[knot - 1], locked[knot]);
            }
        }

        let stops_m = self.shape.stop_distances_m(&self.request.stops);
        (stops_m.len() == wanted.stops.len()).then_some(())?;
        let is_end_loose = [!is_kept[0], !is_kept[is_kept.len() - 1]];
        let [first, last] = [0, wanted.stops.len() - 1];
        let end = |stop: usize, is_loose: bool| if is_loose { wanted.stops[stop] } else { self.request.stops[stop] };
        let mut request =
            RoadRequest { stops: vec![end(first, is_end_loose[0])], stretches: Vec::new(), ..wanted.clone() };
        let mut next = 0;
        for run in is_kept.chunk_by(bool::eq) {
            let [from, to] = [next, next + run.len()];
            next = to;
            if run[0] {
                let shape = self.shape.between_knots(from, to)?;
                request.stretches.push(Stretch { after_stop: request.stops.len() - 1, shape, spans_freely: false });
            } else {
                let vias = (first + 1..last).filter(|&via| knots_m[from] < stops_m[via] && stops_m[via] < knots_m[to]);
                request.stops.extend(vias.map(|via| wanted.stops[via]));
            }
        }
        request.stops.push(end(last, is_end_loose[1]));
        let kept_m: f64 = request.stretches.iter().map(|stretch| stretch.shape.spline.length()).sum();
        (kept_m >= LEAST_KEPT_SHARE * self.shape.spline.length()).then_some(Mend { request, is_end_loose })
    }
}

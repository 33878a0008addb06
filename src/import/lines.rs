//! Brings lines into the map's own frame: cut at its edge, and on its datum.

use glam::{DVec2, DVec3, FloatExt, Vec3Swizzles};

use super::feature::{LineFeature, LinePoint, LineShape};
use crate::curve::plan;
use crate::curve::polyline::Polyline;
use crate::quantity::units;
use crate::terrain::Heightmap;

/// Lines that are typically further than this from the ground are measured from something else.
const OTHER_DATUM_M: f64 = 5.0;
/// Heights this near the ground only say that the line was laid on it.
const DRAPED_M: f64 = 0.5;
/// If they are still typically this far from it once they are shifted, they are in other units, or of other ground.
const UNRELATED_M: f64 = 15.0;
const LEAST_LAP_POINTS: usize = 12;

/// Also returns what the designer should know of it.
pub fn onto_map(lines: &mut [LineFeature], origin: DVec3, heights: &Heightmap) -> Option<String> {
    for point in lines.iter_mut().flat_map(LineFeature::vertices_mut) {
        (point.at, point.height_m) = (point.at - origin.xy(), point.height_m.map(|height_m| height_m - origin.z));
    }
    let above_m = |point: &LinePoint| {
        Some(point.height_m? - heights.height_at(point.at))
            .filter(|above_m| heights.contains(point.at) && !above_m.is_nan())
    };
    // Many programs write 0 for a height that they don't have.
    for points in lines.iter_mut().map(LineFeature::vertices_mut) {
        if points.iter().all(|point| point.height_m == Some(-origin.z)) {
            points.iter_mut().for_each(|point| point.height_m = None);
        }
    }
    let on_ground = lines.iter_mut().filter(|line| line.attributes.span.is_none()).flat_map(LineFeature::vertices_mut);
    let offsets_m: Vec<f64> = on_ground.filter_map(|point| above_m(point)).collect();
    let shift_m = Some(median(offsets_m.clone())).filter(|offset_m| offset_m.abs() > OTHER_DATUM_M).unwrap_or(0.0);
    let is_unrelated = median(offsets_m.iter().map(|offset_m| (offset_m - shift_m).abs()).collect()) > UNRELATED_M;
    for points in lines.iter_mut().map(LineFeature::vertices_mut) {
        let is_draped = points.iter().filter_map(above_m).all(|above_m| (above_m - shift_m).abs() < DRAPED_M);
        let says_anything = !(is_draped || is_unrelated);
        points.iter_mut().for_each(|point| {
            point.height_m = point.height_m.filter(|_| says_anything).map(|height_m| height_m - shift_m)
        });
    }
    match () {
        _ if is_unrelated => {
            Some("its heights don't follow this ground, so they are left out and solved afresh".into())
        }
        _ => (shift_m != 0.0).then(|| {
            let side = if shift_m > 0.0 { "above" } else { "below" };
            format!(
                "its heights are about {} {side} the ground, as if from another datum, so they are moved to it",
                units::metres(shift_m.abs())
            )
        }),
    }
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values.get(values.len() / 2).copied().unwrap_or(0.0)
}

/// A published circuit is measured from a point of its own, so one that misses the map is put in its middle.
pub fn centre_on_map(lines: &mut [LineFeature], origin: DVec3, heights: &Heightmap) -> Option<String> {
    let [min, max] =
        plan::bounds(lines.iter_mut().flat_map(LineFeature::vertices_mut).map(|point| point.at - origin.xy()));
    if heights.contains(min) && heights.contains(max) {
        return None;
    }
    let by = (heights.extent_m() / 2.0 - min.midpoint(max)).round();
    lines.iter_mut().flat_map(LineFeature::vertices_mut).for_each(|point| point.at += by);
    Some(format!(
        "the track is measured from a point of its own, so it is moved by {} to the map's middle",
        units::point(by)
    ))
}

/// Repeats the first point of a lap that stops one step short of it.
pub fn close_lap(points: &mut Vec<LinePoint>) {
    let plan: Vec<DVec2> = points.iter().map(|point| point.at).collect();
    let [first, second, .., before_last, last] = plan[..] else { return };
    let (gap, length_m) = (first - last, Polyline::new(&plan).length_m());
    let is_one_more_step = gap.length() < 1.6 * first.distance(second).max(last.distance(before_last))
        && gap.dot(second - first) > 0.0
        && gap.dot(last - before_last) > 0.0;
    if gap.length() < 0.5 && length_m > 5.0 {
        points.pop();
    } else if !(is_one_more_step && plan.len() >= LEAST_LAP_POINTS && gap.length() < 0.1 * length_m) {
        return;
    }
    points.push(points[0]);
}

/// The line as it is, or else each run of it that is at least `inset_m` inside the map.
pub fn runs_on_map(points: &[LinePoint], heights: &Heightmap, inset_m: f64) -> Vec<Vec<LinePoint>> {
    if points.iter().all(|point| heights.contains(point.at)) {
        return vec![points.to_vec()];
    }
    let [min, max] = [DVec2::splat(inset_m), heights.extent_m() - inset_m];
    let (mut runs, mut is_running) = (Vec::<Vec<LinePoint>>::new(), false);
    for pair in points.windows(2) {
        let [to_min, to_max] = [min, max].map(|corner| {
            (corner - pair[0].at) / (pair[1].at - pair[0].at).map(|own| if own == 0.0 { 1e-300 } else { own })
        });
        let (enters, leaves) = (to_min.min(to_max).max_element().max(0.0), to_min.max(to_max).min_element().min(1.0));
        let is_inside = enters < leaves && pair.iter().all(|point| point.at.is_finite());
        match runs.last_mut() {
            Some(run) if is_inside && is_running => run.push(between(pair, leaves)),
            _ if is_inside => runs.push(vec![between(pair, enters), between(pair, leaves)]),
            _ => {}
        }
        is_running = is_inside && leaves == 1.0;
    }
    // A ring that is cut has no end where its file began.
    if runs.len() > 1 && runs[runs.len() - 1].last().is_some_and(|last| last.at.distance(runs[0][0].at) < 1e-6) {
        let first = runs.remove(0);
        runs.last_mut().into_iter().for_each(|last| last.extend(&first[1..]));
    }
    runs
}

/// A line that starts or ends on one of its own points has a loop there, which becomes a ring of its own.
pub fn split_at_loops(points: Vec<LinePoint>) -> Vec<Vec<LinePoint>> {
    let last = points.len() - 1;
    let touches = |end: usize, index: usize| end.abs_diff(index) > 2 && points[end].at == points[index].at;
    let joint = (1..last).find(|&index| touches(0, index) || touches(last, index));
    match joint.filter(|_| points[0].at != points[last].at) {
        Some(joint) => {
            [&points[..=joint], &points[joint..]].into_iter().flat_map(|part| split_at_loops(part.to_vec())).collect()
        }
        None => vec![points],
    }
}

pub fn between(pair: &[LinePoint], share: f64) -> LinePoint {
    let blend = |value: fn(&LinePoint) -> Option<f64>| Some(value(&pair[0])?.lerp(value(&pair[1])?, share));
    match share {
        0.0 => pair[0],
        1.0 => pair[1],
        _ => LinePoint {
            at: pair[0].at.lerp(pair[1].at, share),
            height_m: blend(|point| point.height_m),
            width_m: blend(|point| point.width_m),
            bank_percent: blend(|point| point.bank_percent),
        },
    }
}

impl LineFeature {
    pub fn vertices_mut(&mut self) -> &mut [LinePoint] {
        if let LineShape::Vertices(vertices) = &mut self.line { vertices } else { &mut [] }
    }
}

//! A smooth spline through given points.

use glam::DVec3;

use super::hermite::Cubic;
use super::{Knot, Spline, SplineError};

/// It bounds the work, which grows with its square.
const MAX_POINTS_PER_SEGMENT: usize = 128;

/// A long leg is held straight up to where it would bulge by about a sixth of this.
const CORNER_M: f64 = 6.0;

/// Only as many of the points become knots as it takes to pass within `tolerance_m` of the rest.
pub fn spline_through(points: &[DVec3], tolerance_m: f64) -> Result<Spline, SplineError> {
    let mut points = points.to_vec();
    points.dedup_by(|a, b| a.distance(*b) < 1e-6);
    let points = with_straights(&points);
    let last = points.len().checked_sub(1).filter(|&last| last > 0).ok_or(SplineError::TooFewKnots)?;
    let mut along_m = vec![0.0];
    points.windows(2).for_each(|pair| along_m.push(along_m[along_m.len() - 1] + pair[0].distance(pair[1])));
    let direction = |index: usize| {
        let [before, after] =
            [points[index] - points[index.saturating_sub(1)], points[(index + 1).min(last)] - points[index]];
        // The tangent of the circle through three points.
        (before * after.length_squared() + after * before.length_squared())
            .normalize_or((before + after).normalize_or(DVec3::X))
    };
    let one_cubic_will_do = |from: usize, to: usize| {
        let length_m = along_m[to] - along_m[from];
        let cubic = Cubic::new(points[from], direction(from) * length_m, points[to], direction(to) * length_m);
        (from + 1..to).all(|index| {
            cubic.position((along_m[index] - along_m[from]) / length_m).distance(points[index]) <= tolerance_m
        })
    };
    let mut kept = vec![0];
    while let Some(&from) = kept.last().filter(|&&from| from < last) {
        let reachable =
            (from + 1..=last.min(from + MAX_POINTS_PER_SEGMENT)).take_while(|&to| one_cubic_will_do(from, to));
        kept.push(reachable.last().unwrap_or(from + 1));
    }
    let knot = |(index, &point): (usize, &usize)| {
        let segments = [index.saturating_sub(1), index.min(kept.len() - 2)];
        let [arrive, leave] =
            segments.map(|segment| direction(point) * (along_m[kept[segment + 1]] - along_m[kept[segment]]));
        Knot::new(points[point].into(), arrive.into(), leave.into())
    };
    Spline::new(kept.iter().enumerate().map(knot).collect())
}

/// Adds points near the ends of each long leg that meets the next at an angle.
fn with_straights(points: &[DVec3]) -> Vec<DVec3> {
    let rounded_m = |index: usize| match points.get(index.wrapping_sub(1)).zip(points.get(index + 1)) {
        Some((&before, &after)) => {
            2.0 * CORNER_M / (points[index] - before).normalize().distance((after - points[index]).normalize())
        }
        None => f64::INFINITY,
    };
    let mut all = Vec::from_iter(points.first().copied());
    for (index, leg) in points.windows(2).enumerate() {
        let [start, end] = [index, index + 1].map(|corner| rounded_m(corner) / leg[0].distance(leg[1]));
        // Two at each end, since the first alone would lean towards the corner.
        let shares = [start, 1.2 * start]
            .into_iter()
            .filter(|_| start < 0.35)
            .chain([1.0 - 1.2 * end, 1.0 - end].into_iter().filter(|_| end < 0.35));
        all.extend(shares.map(|share| leg[0].lerp(leg[1], share)).chain([leg[1]]));
    }
    all
}

#[cfg(test)]
mod tests {
    use glam::DVec2;

    use super::*;

    #[test]
    fn a_sparse_line_keeps_its_straights() {
        let corners = [[10.0, 10.0], [1000.0, 10.0], [1000.0, 30.0], [500.0, 900.0]]
            .map(|corner| DVec2::from(corner).extend(0.0));
        let spline = spline_through(&corners, 0.03).unwrap();
        for point in spline.stations(1.0).map(|distance_m| spline.point_at(distance_m)) {
            let from_leg = |leg: &[DVec3]| {
                point.distance(leg[0].lerp(
                    leg[1],
                    ((point - leg[0]).dot(leg[1] - leg[0]) / leg[0].distance_squared(leg[1])).clamp(0.0, 1.0),
                ))
            };
            // A cubic of length L strays from its chord by L·(t(1−t)²·sin a + t²(1−t)·sin b), where a and b are its ends'
            // angles to the chord. A long leg bends only over CORNER_M / sin(turn / 2), with b = 0 and a at most the turn,
            // which gives 8/27 of CORNER_M. The short leg bends whole, between turns of 90° and 30°, which gives 0.193 L.
            let long_m = 8.0 / 27.0 * CORNER_M + 0.03;
            let allowed_m = [long_m, 0.193 * 20.0, long_m];
            assert!(corners.windows(2).zip(allowed_m).any(|(leg, most_m)| from_leg(leg) < most_m), "{point}");
        }
    }
}

//! A plan polyline addressed by distance.

use glam::DVec2;

#[derive(Clone, Debug)]
pub struct Polyline<'a> {
    points: &'a [DVec2],
    distances_m: Vec<f64>,
}

impl<'a> Polyline<'a> {
    /// Takes at least two points.
    pub fn new(points: &'a [DVec2]) -> Self {
        let mut distances_m = Vec::with_capacity(points.len());
        let mut total_m = 0.0;
        distances_m.push(total_m);
        for pair in points.windows(2) {
            total_m += pair[0].distance(pair[1]);
            distances_m.push(total_m);
        }
        Self { points, distances_m }
    }

    pub fn distances_m(&self) -> &[f64] {
        &self.distances_m
    }

    pub fn length_m(&self) -> f64 {
        self.distances_m[self.points.len() - 1]
    }

    pub fn point_at(&self, distance_m: f64) -> DVec2 {
        self.walk_from(distance_m).advance_to(distance_m)
    }

    /// A cursor for distances that rise from this one.
    pub fn walk_from(&self, distance_m: f64) -> Walk<'_> {
        let next = self.distances_m.partition_point(|&at| at <= distance_m).clamp(1, self.points.len() - 1);
        Walk { line: self, next }
    }
}

pub struct Walk<'a> {
    line: &'a Polyline<'a>,
    next: usize,
}

impl Walk<'_> {
    #[inline]
    pub fn advance_to(&mut self, distance_m: f64) -> DVec2 {
        let Polyline { points, distances_m } = self.line;
        while distances_m[self.next] < distance_m && self.next + 1 < points.len() {
            self.next += 1;
        }
        let (start_m, end_m) = (distances_m[self.next - 1], distances_m[self.next]);
        if distance_m >= end_m {
            return points[self.next];
        }
        points[self.next - 1].lerp(points[self.next], (distance_m - start_m).max(0.0) / (end_m - start_m).max(1e-300))
    }

    /// The index of the first vertex that the cursor has not passed.
    pub fn next_vertex(&self) -> usize {
        self.next
    }
}

/// The indices of the points that it takes to pass within `tolerance` of the rest, by Douglas and Peucker's method.
/// `miss` gives how far the second of three points is from the line between the others.
#[cfg(feature = "cli")]
pub fn simplified(points: &[DVec2], tolerance: f64, miss: impl Fn([DVec2; 3]) -> f64) -> Vec<usize> {
    let (mut kept, mut ahead) = (vec![0], Vec::from_iter((points.len() > 1).then(|| points.len() - 1)));
    while let Some(&to) = ahead.last() {
        let from = kept[kept.len() - 1];
        let misses = (from + 1..to).map(|index| (index, miss([points[from], points[index], points[to]])));
        match misses.max_by(|a, b| a.1.total_cmp(&b.1)).filter(|&(_, worst)| worst > tolerance) {
            Some((index, _)) => ahead.push(index),
            None => kept.extend(ahead.pop()),
        }
    }
    kept
}

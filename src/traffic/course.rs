//! The line that a vehicle follows: runs of road, and the turns between them.

use std::f64::consts::FRAC_PI_2;
use std::sync::Arc;

use glam::DVec3;

use super::turn::{Pose, turn};
use crate::curve::Spline;
use crate::route::Centreline;

/// A run this short is no room to turn in, so the turn passes over it.
const SHORTEST_RUN_M: f64 = 1.5;
/// A course that ends this near its start can be driven round and round.
const CLOSING_GAP_M: f64 = 0.5;
/// Between a vehicle and the centre line, where it has to pull over.
const PASSING_GAP_M: f64 = 0.1;

/// Where on the road a vehicle drives.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Line {
    /// Exactly on the centre line, so that it turns on the spot at a junction.
    Centre,
    /// On the centre line, but round the corners.
    Rounded,
    /// In the middle of the left half, or as much further out as its size needs, up to the road's edge.
    Left {
        /// The vehicle's size.
        diameter: f64,
    },
    /// As `Left`, on the other side.
    Right {
        /// The vehicle's size.
        diameter: f64,
    },
}

/// A way to drive, addressed by distance. It shares its roads, so it is small.
#[derive(Clone, Debug)]
pub struct Course {
    /// Never empty.
    pieces: Vec<Piece>,
    /// The distance to the end of each piece.
    ends_m: Vec<f64>,
    is_closed: bool,
}

/// Part of a curve, which is driven backwards if `to_m` is the smaller.
#[derive(Clone, Debug)]
pub(crate) struct Piece {
    curve: Curve,
    from_m: f64,
    to_m: f64,
    left_m: f64,
}

#[derive(Clone, Debug)]
enum Curve {
    Road(Arc<Centreline>),
    Free(Arc<Spline>),
}

impl Piece {
    pub fn on_road(road: &Arc<Centreline>, [from_m, to_m]: [f64; 2], line: Line) -> Self {
        let centred = Self { curve: Curve::Road(Arc::clone(road)), from_m, to_m, left_m: 0.0 };
        let edge_m = centred.half_width_m();
        let aside_m = |diameter: f64| (diameter / 2.0 + PASSING_GAP_M).max(edge_m / 2.0).min(edge_m);
        let left_m = match line {
            Line::Centre | Line::Rounded => 0.0,
            Line::Left { diameter } => aside_m(diameter),
            Line::Right { diameter } => -aside_m(diameter),
        };
        Self { left_m, ..centred }
    }

    pub fn free(spline: Spline) -> Self {
        Self { from_m: 0.0, to_m: spline.length(), left_m: 0.0, curve: Curve::Free(Arc::new(spline)) }
    }

    fn road(&self) -> Option<&Arc<Centreline>> {
        if let Curve::Road(road) = &self.curve { Some(road) } else { None }
    }

    fn spline(&self) -> &Spline {
        match &self.curve {
            Curve::Road(road) => &road.spline,
            Curve::Free(spline) => spline,
        }
    }

    fn half_width_m(&self) -> f64 {
        self.road().map_or(0.0, |road| road.vertices()[0].bed.half_width_m)
    }

    fn length_m(&self) -> f64 {
        (self.to_m - self.from_m).abs()
    }

    fn sense(&self) -> f64 {
        (self.to_m - self.from_m).signum()
    }

    fn along_curve_m(&self, along_m: f64) -> f64 {
        self.from_m + self.sense() * along_m
    }

    fn pose_at(&self, along_m: f64) -> Pose {
        let (frame, sense) = (self.spline().frame_at(self.along_curve_m(along_m)), self.sense());
        Pose {
            position: DVec3::from(frame.position) + DVec3::from(frame.left) * (sense * self.left_m),
            forward: DVec3::from(frame.forward) * sense,
        }
    }

    fn between(&self, start_m: f64, end_m: f64) -> Self {
        Self { from_m: self.along_curve_m(start_m), to_m: self.along_curve_m(end_m), ..self.clone() }
    }

    fn closes_with(&self, last: &Self) -> bool {
        self.pose_at(0.0).position.distance(last.pose_at(last.length_m()).position) < CLOSING_GAP_M
    }

    fn goes_on_as(&self, next: &Self) -> bool {
        self.road().zip(next.road()).is_some_and(|(own, other)| Arc::ptr_eq(own, other))
            && self.sense() == next.sense()
            && (self.to_m - next.from_m).abs() < SHORTEST_RUN_M
    }

    /// How much of each of two pieces the turn between them replaces.
    fn corner_m(&self, next: &Self) -> f64 {
        let (end, start) = (self.pose_at(self.length_m()), next.pose_at(0.0));
        let size_m = self.half_width_m().max(next.half_width_m()).max(2.0);
        (size_m * (1.0 + end.angle_to(&start) / FRAC_PI_2)).max(2.0 * end.position.distance(start.position))
    }
}

impl Course {
    /// The whole of a spline.
    pub fn along(spline: Spline) -> Self {
        Self::from(Piece::free(spline))
    }

    /// The length along the centre lines of its roads, and along its turns.
    pub fn length(&self) -> f64 {
        self.ends_m[self.ends_m.len() - 1]
    }

    /// The point at a distance from the start. Distances beyond either end give that end.
    pub fn position_at(&self, distance: f64) -> [f64; 3] {
        self.point_at(distance).into()
    }

    /// `None` if the runs have no length. A lap also turns from its last run into its first.
    pub(crate) fn joining(runs: Vec<Piece>, line: Line, is_lap: bool) -> Option<Self> {
        let mut pieces: Vec<Piece> = Vec::new();
        for run in runs.into_iter().filter(|run| run.length_m() > 1e-6) {
            match pieces.last_mut() {
                Some(last) if last.goes_on_as(&run) => last.to_m = run.to_m,
                _ => pieces.push(run),
            }
        }
        if line == Line::Centre {
            return Self::of(pieces);
        }
        if pieces.iter().any(|piece| piece.length_m() >= SHORTEST_RUN_M) {
            pieces.retain(|piece| piece.length_m() >= SHORTEST_RUN_M);
        }
        Self::of(rounded(&pieces, is_lap))
    }

    fn of(pieces: Vec<Piece>) -> Option<Self> {
        let running = |total_m: &mut f64, piece: &Piece| {
            *total_m += piece.length_m();
            Some(*total_m)
        };
        let is_closed = pieces.first()?.closes_with(pieces.last()?);
        Some(Self { ends_m: pieces.iter().scan(0.0, running).collect(), pieces, is_closed })
    }

    /// This course up to `leave_m`, a turn, and another course from `join_m` on.
    pub(super) fn spliced(&self, leave_m: f64, turn: Option<Spline>, other: &Self, join_m: f64) -> Self {
        let pieces =
            self.between(0.0, leave_m).chain(turn.map(Piece::free)).chain(other.between(join_m, other.length()));
        Self::of(pieces.collect()).unwrap_or_else(|| other.clone())
    }

    fn between(&self, start_m: f64, end_m: f64) -> impl Iterator<Item = Piece> {
        self.pieces.iter().zip(&self.ends_m).filter_map(move |(piece, own_end_m)| {
            let [from_m, to_m] =
                [start_m, end_m].map(|at_m| (at_m - own_end_m + piece.length_m()).clamp(0.0, piece.length_m()));
            (to_m - from_m > 1e-9).then(|| piece.between(from_m, to_m))
        })
    }

    pub(super) fn is_closed(&self) -> bool {
        self.is_closed
    }

    fn locate(&self, distance_m: f64) -> (&Piece, f64) {
        let index = self.ends_m.partition_point(|&end_m| end_m < distance_m).min(self.pieces.len() - 1);
        let (piece, length_m) = (&self.pieces[index], self.pieces[index].length_m());
        (piece, (distance_m - self.ends_m[index] + length_m).max(0.0).min(length_m))
    }

    pub(crate) fn pose_at(&self, distance_m: f64) -> Pose {
        let (piece, along_m) = self.locate(distance_m);
        piece.pose_at(along_m)
    }

    pub(crate) fn point_at(&self, distance_m: f64) -> DVec3 {
        match self.locate(distance_m) {
            (piece, along_m) if piece.left_m == 0.0 => piece.spline().point_at(piece.along_curve_m(along_m)),
            (piece, along_m) => piece.pose_at(along_m).position,
        }
    }

    /// The road that it is on at a distance, and how far along that road.
    pub(crate) fn road_at(&self, distance_m: f64) -> Option<(&Arc<Centreline>, f64)> {
        let (piece, along_m) = self.locate(distance_m);
        Some((piece.road()?, piece.along_curve_m(along_m)))
    }

    pub(crate) fn roads_after(&self, distance_m: f64) -> impl Iterator<Item = &Arc<Centreline>> {
        self.pieces[self.ends_m.partition_point(|&end_m| end_m <= distance_m)..].iter().filter_map(Piece::road)
    }
}

impl From<Piece> for Course {
    fn from(piece: Piece) -> Self {
        Self { ends_m: vec![piece.length_m()], is_closed: piece.closes_with(&piece), pieces: vec![piece] }
    }
}

fn rounded(pieces: &[Piece], is_lap: bool) -> Vec<Piece> {
    let after = |index: usize| Some((index + 1) % pieces.len()).filter(|&next| next > 0 || is_lap);
    // What the turns take from the start and the end of each piece.
    let mut trims_m = vec![[0.0; 2]; pieces.len()];
    for (index, next) in (0..pieces.len()).filter_map(|index| Some((index, after(index)?))) {
        let room_m = 0.45 * pieces[index].length_m().min(pieces[next].length_m());
        let corner_m = pieces[index].corner_m(&pieces[next]).min(room_m);
        (trims_m[index][1], trims_m[next][0]) = (corner_m, corner_m);
    }
    let with_turn = |index: usize| {
        let (piece, [start_m, corner_m]) = (&pieces[index], trims_m[index]);
        let end_m = piece.length_m() - corner_m;
        let turn = after(index).and_then(|next| turn(piece.pose_at(end_m), pieces[next].pose_at(corner_m), corner_m));
        [piece.between(start_m, end_m)].into_iter().chain(turn.map(Piece::free))
    };
    (0..pieces.len()).flat_map(with_turn).collect()
}

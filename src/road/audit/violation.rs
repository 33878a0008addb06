//! Limits that a road breaks. Only what the designer has fixed, and roads with no limits, are allowed any.

use std::fmt;

use glam::DVec2;

use crate::quantity::units;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum ViolationKind {
    Grade,
    VerticalCurve,
    Radius,
    Offset,
    Earthwork,
    OffGround,
    Water,
    Forbidden,
    MapEdge,
    LongSpan,
    Overlap,
    Pad,
    Crowding,
    Clash,
    LooseEnd,
    LostMark,
}

/// A point where a limit is broken.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ViolationPoint {
    pub kind: ViolationKind,
    pub distance_m: f64,
    pub at: DVec2,
}

/// A run of violations of one kind.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Violation {
    pub kind: ViolationKind,
    pub from_m: f64,
    pub to_m: f64,
    /// Where it starts.
    pub at: DVec2,
}

impl Violation {
    /// Points up to `gap_m` apart make one violation.
    pub fn gather(mut violation_points: Vec<ViolationPoint>, gap_m: f64) -> Vec<Self> {
        violation_points.sort_by(|a, b| a.kind.cmp(&b.kind).then(a.distance_m.total_cmp(&b.distance_m)));
        let runs = violation_points.chunk_by(|a, b| a.kind == b.kind && b.distance_m - a.distance_m <= gap_m);
        let violation = |run: &[ViolationPoint]| Self {
            kind: run[0].kind,
            from_m: run[0].distance_m,
            to_m: run[run.len() - 1].distance_m,
            at: run[0].at,
        };
        let mut violations: Vec<Self> = runs.map(violation).collect();
        violations.sort_by(|a, b| a.from_m.total_cmp(&b.from_m));
        violations
    }
}

impl ViolationKind {
    pub fn words(self) -> &'static str {
        match self {
            ViolationKind::Grade => "too steep",
            ViolationKind::LooseEnd => "ends where a road used to be",
            ViolationKind::LostMark => "no longer passes its mark",
            ViolationKind::VerticalCurve => "has too sharp a crest or sag",
            ViolationKind::Offset => "strays too far from the straight line",
            ViolationKind::Radius => "turns too tightly",
            ViolationKind::Earthwork => "needs too much cut or fill",
            ViolationKind::OffGround => "off the ground",
            ViolationKind::Water => "in water or over a void",
            ViolationKind::Forbidden => "in a forbidden zone",
            ViolationKind::MapEdge => "runs off the map",
            ViolationKind::LongSpan => "has too long a span",
            ViolationKind::Overlap => "too close to itself",
            ViolationKind::Pad => "not level on a pad",
            ViolationKind::Crowding => "too close beside another road",
            ViolationKind::Clash => "crosses another road with neither a junction nor headroom",
        }
    }
}

impl fmt::Display for Violation {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(self.kind.words())?;
        if self.to_m - self.from_m >= 1.0 {
            write!(out, " for {}", units::metres(self.to_m - self.from_m))?;
        }
        write!(out, " at {}", units::point(self.at.round()))
    }
}

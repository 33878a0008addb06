//! Limits that a road breaks. Only locked roads, and those with no limits, are allowed any.

use std::fmt;

use glam::DVec2;

use crate::quantity::units;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fault {
    Grade,
    Radius,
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
}

/// A point where a limit is broken.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Breach {
    pub fault: Fault,
    pub distance_m: f64,
    pub at: DVec2,
}

/// A run of breaches of one kind.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Flaw {
    pub fault: Fault,
    pub from_m: f64,
    pub to_m: f64,
    /// Where it starts.
    pub at: DVec2,
}

impl Flaw {
    /// Breaches up to `gap_m` apart make one flaw.
    pub fn gather(mut breaches: Vec<Breach>, gap_m: f64) -> Vec<Self> {
        breaches.sort_by(|a, b| a.fault.cmp(&b.fault).then(a.distance_m.total_cmp(&b.distance_m)));
        let runs = breaches.chunk_by(|a, b| a.fault == b.fault && b.distance_m - a.distance_m <= gap_m);
        let flaw = |run: &[Breach]| Self {
            fault: run[0].fault,
            from_m: run[0].distance_m,
            to_m: run[run.len() - 1].distance_m,
            at: run[0].at,
        };
        let mut flaws: Vec<Self> = runs.map(flaw).collect();
        flaws.sort_by(|a, b| a.from_m.total_cmp(&b.from_m));
        flaws
    }
}

impl Fault {
    pub fn words(self) -> &'static str {
        match self {
            Fault::Grade => "too steep",
            Fault::Radius => "turns too tightly",
            Fault::Earthwork => "needs too much cut or fill",
            Fault::OffGround => "off the ground",
            Fault::Water => "in water or over a void",
            Fault::Forbidden => "in a forbidden zone",
            Fault::MapEdge => "runs off the map",
            Fault::LongSpan => "has too long a span",
            Fault::Overlap => "too close to itself",
            Fault::Pad => "not level on a pad",
            Fault::Crowding => "too close beside another road",
            Fault::Clash => "crosses another road with neither a junction nor headroom",
        }
    }
}

impl fmt::Display for Flaw {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(self.fault.words())?;
        if self.to_m - self.from_m >= 1.0 {
            write!(out, " for {}", units::metres(self.to_m - self.from_m))?;
        }
        write!(out, " at {}", units::point(self.at.round()))
    }
}

//! Why a road could not be laid, in the designer's words.

use std::fmt;

use glam::DVec2;

use crate::curve::SplineError;
use crate::task::Cancelled;
use crate::terrain::Obstacle;
use crate::units;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum RoadError {
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
    #[error("{role} {} is {}", units::point(*at), explain(*obstacle, *extent_m))]
    Misplaced { role: WaypointRole, at: DVec2, obstacle: Obstacle, extent_m: DVec2 },
    #[error("{} and {} are the same point, {}; move one of them", roles[0], roles[1], units::point(*at))]
    SamePoint { roles: [WaypointRole; 2], at: DVec2 },
    #[error(
        "no route found from {} to {}: voids or water lie all the way between them; move a point, or fill the voids",
        units::point(ends[0]), units::point(ends[1])
    )]
    Parted { ends: [DVec2; 2] },
    #[error(transparent)]
    Spline(#[from] SplineError),
}

fn explain(obstacle: Obstacle, extent_m: DVec2) -> String {
    match obstacle {
        Obstacle::Outside => {
            format!("outside the map, which runs from (0, 0) to {} in metres; move it inside", units::point(extent_m))
        }
        Obstacle::Void => "on a void in the heightmap, or at its edge; move it onto known ground".into(),
        Obstacle::Water => "in water, or at its edge; move it onto dry ground".into(),
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WaypointRole {
    Start,
    /// Counted from 1.
    Via(usize),
    End,
}

impl WaypointRole {
    pub fn of(index: usize, count: usize) -> Self {
        match index {
            0 => Self::Start,
            _ if index + 1 == count => Self::End,
            _ => Self::Via(index),
        }
    }
}

impl fmt::Display for WaypointRole {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Start => out.write_str("the start"),
            Self::Via(number) => write!(out, "via point {number}"),
            Self::End => out.write_str("the end"),
        }
    }
}

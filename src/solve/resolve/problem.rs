//! Why a road of a document could not be laid.

use glam::DVec2;

use crate::align::RoadError;
use crate::project::RoadId;
use crate::route::NoTrack;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum RoadProblem {
    #[error("there is no place named {0:?}; add it to the places, or correct the name")]
    UnknownPlace(String),
    #[error("there is no class named {name:?}, or its bases don't lead to one; the classes are {known}")]
    UnknownClass { name: String, known: String },
    #[error(
        "it meets road {0}, which is missing, could not be laid, or ends on this one; lay that road, or move the waypoint off it"
    )]
    NoTrunk(RoadId),
    #[error(transparent)]
    Unbuildable(#[from] RoadError),
}

impl RoadProblem {
    pub fn blocked_at(&self) -> Option<DVec2> {
        match self {
            Self::Unbuildable(RoadError::Misplaced { at, .. }) => Some(*at),
            Self::Unbuildable(RoadError::NoRoute(no_route)) => match no_route.blocked {
                NoTrack::Stuck { at, .. } => Some(at),
                NoTrack::Parted(_) => None,
            },
            _ => None,
        }
    }
}

//! How far a road had to move though nothing was asked of it, and why.

use std::fmt;
use std::sync::Arc;

use glam::{DVec2, Vec3Swizzles};

use super::wish::Label;
use crate::network::Parts;
use crate::project::RoadId;
use crate::quantity::units;
use crate::road::{LaidRoad, Station};

#[derive(Clone, Debug)]
pub struct Move {
    pub id: RoadId,
    pub name: String,
    pub cause: Cause,
    pub extent: Extent,
    /// How much of it is new, and how far that is from the old road at most.
    pub length_m: f64,
    pub farthest_m: f64,
    /// The point that is farthest from the old road.
    pub at: Option<DVec2>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cause {
    Ground,
    Zones,
    Network,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Extent {
    Height,
    Plan,
    Removed,
}

impl Move {
    /// `None` if the curves are the same.
    pub(super) fn between(label: &Label, old: &Parts, new: &Parts, cause: Cause) -> Option<Self> {
        if old.iter().map(|road| &road.shape.spline).eq(new.iter().map(|road| &road.shape.spline)) {
            return None;
        }
        let extent = if new.is_empty() { Extent::Removed } else { Extent::Height };
        let name = label.name.clone();
        let mut moved = Self { id: label.id, name, cause, extent, length_m: 0.0, farthest_m: 0.0, at: None };
        for stations in new.iter().map(|road| &road.summary.stations) {
            stations.iter().for_each(|station| moved.add(station, stations[1].distance_m, old));
        }
        Some(moved)
    }

    /// The station stands for `step_m` of the new road.
    fn add(&mut self, Station { position, .. }: &Station, step_m: f64, old: &Parts) {
        let at = position.xy();
        if old.iter().all(|road| road.centreline().foot(at).apart_m > 0.15) {
            self.extent = Extent::Plan;
        }
        let from_road_m = |road: &Arc<LaidRoad>| road.centreline().exact_foot(at).position.distance(*position);
        let apart_m = old.iter().map(from_road_m).reduce(f64::min);
        if apart_m.is_none_or(|apart_m| apart_m > 0.01) {
            self.length_m += step_m;
        }
        if let Some(apart_m) = apart_m.filter(|&apart_m| apart_m > self.farthest_m) {
            (self.farthest_m, self.at) = (apart_m, Some(at));
        }
    }
}

impl fmt::Display for Move {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let cause = match self.cause {
            Cause::Ground => "its ground changed",
            Cause::Zones => "a zone changed",
            Cause::Network => "a road or a pad near it changed",
        };
        let [length, farthest] = [self.length_m, self.farthest_m].map(units::metres);
        let change = match self.extent {
            Extent::Removed => "other roads now make its trip".into(),
            _ if self.length_m == 0.0 => "it is shorter".into(),
            Extent::Height => format!("{length} changed height by up to {farthest}"),
            Extent::Plan if self.at.is_none() => format!("{length} had to be built"),
            Extent::Plan => format!("{length} moved by up to {farthest}"),
        };
        write!(out, "{}: {change}, because {cause}", self.name)
    }
}

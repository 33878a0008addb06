//! The tools, and what each can be in the middle of.

use std::ops::RangeInclusive;
use std::sync::Arc;

use glam::DVec2;

use super::selection::Selection;
use crate::project::{Anchor, Document, PlaceId, Road, RoadId, ZoneId};
use crate::solve::GeometryEdit;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tool {
    Select,
    Road,
    Pen,
    Sketch,
    Place,
    Zone,
    Knots,
    Lock,
    Drive,
}

/// What a gesture has done so far is in the document, in an undo step that is still open.
#[derive(Clone, Debug, PartialEq)]
pub enum Gesture {
    Idle,
    Panning,
    Dragging(Handle),
    Boxing(Boxing),
    Moving(Moving),
    /// The points clicked so far.
    Drawing(Vec<Anchor>),
    Penning(Box<Penning>),
    Sketching(Sketching),
    /// Where the place brush last was.
    Scattering(DVec2),
    Painting(Painting),
    Shaping(Box<Shaping>),
    Locking(Box<Locking>),
    /// In the profile.
    Pinning(Pinning),
    /// In the profile, from this distance along the selected road.
    Stretching(f64),
}

/// A point that can be dragged.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Handle {
    Place(PlaceId),
    /// By its index among the road's start, via points and end.
    Waypoint {
        road: RoadId,
        index: usize,
    },
    /// On the edge of the band that a road keeps to, or else of its detour limit.
    Offset {
        road: RoadId,
        is_left: bool,
    },
    /// Towards the centre of a drawn corner's arc. It is counted among the waypoints that are not locked stretches.
    Radius {
        road: RoadId,
        stop: usize,
    },
    /// A click switches the leg between drawn and routed.
    Leg {
        road: RoadId,
        leg: usize,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub struct Penning {
    /// The corners so far, from the start.
    pub clicked: Vec<Anchor>,
    /// Where the next would go.
    pub next: Option<Anchor>,
    pub extends: Option<Extension>,
}

/// A road that the pen draws on from.
#[derive(Clone, Debug, PartialEq)]
pub struct Extension {
    pub road: Road,
    pub is_from_start: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Pinning {
    /// The mark's own point.
    pub at: DVec2,
    /// The plot's range, which would otherwise run away from the pointer.
    pub shown_m: RangeInclusive<f64>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Boxing {
    pub corners: [DVec2; 2],
    pub adds: bool,
    pub before: Selection,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Moving {
    pub grabbed: DVec2,
    pub before: Arc<Document>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Sketching {
    pub from: Anchor,
    pub points: Vec<DVec2>,
    pub radius_m: f64,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Painting {
    pub erases: bool,
    /// The zones that the stroke has touched so far. It is the last stroke of each.
    pub zones: Vec<ZoneId>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Grip {
    Knot,
    Arrive,
    Leave,
}

/// `start` is the road as it was when the drag began.
#[derive(Clone, Debug, PartialEq)]
pub struct Shaping {
    pub start: GeometryEdit,
    pub knot: usize,
    pub grip: Grip,
}

/// Nothing changes until the drag ends, since freeing a stretch would move the road under the pointer.
#[derive(Clone, Debug, PartialEq)]
pub struct Locking {
    pub geometry_edit: GeometryEdit,
    pub from_m: f64,
    pub to_m: f64,
    /// Otherwise it frees.
    pub locks: bool,
}

impl Tool {
    pub const ALL: [Self; 9] = [
        Self::Select,
        Self::Road,
        Self::Pen,
        Self::Sketch,
        Self::Place,
        Self::Zone,
        Self::Knots,
        Self::Lock,
        Self::Drive,
    ];
}

impl Gesture {
    pub fn is_editing(&self) -> bool {
        !matches!(self, Self::Idle | Self::Panning)
    }
}

impl Locking {
    pub fn range_m(&self) -> RangeInclusive<f64> {
        self.from_m.min(self.to_m)..=self.from_m.max(self.to_m)
    }

    /// The distances of the knots that the stretch reaches out to.
    pub fn ends_m(&self) -> [f64; 2] {
        let segments = self.geometry_edit.segments_in(self.range_m());
        [*segments.start(), segments.end() + 1].map(|knot| self.geometry_edit.alignment.spline.knot_distances()[knot])
    }
}

//! Single things beside a road, as places for a model to stand.

use glam::{DVec2, DVec3, Vec3Swizzles};
use serde::Serialize;

use super::Run;
use crate::network::LinearRef;
use crate::road::{Furniture, Hand};
use crate::surface::brink::Brink;
use crate::surface::ranges::every;
use crate::surface::site::Site;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum PropKind {
    Post,
    /// It points to the left of a driver who faces it.
    ChevronLeft,
    ChevronRight,
    Lamp,
    Tree,
}

#[derive(Clone, Copy, Debug)]
pub struct Prop {
    pub kind: PropKind,
    pub foot: DVec3,
    /// The way that its front looks: a post or a chevron at the traffic, and the others at the road.
    pub facing: DVec2,
}

impl PropKind {
    pub const ALL: [Self; 5] = [Self::Post, Self::ChevronLeft, Self::ChevronRight, Self::Lamp, Self::Tree];

    pub fn name(self) -> &'static str {
        match self {
            Self::Post => "post",
            Self::ChevronLeft => "chevron_left",
            Self::ChevronRight => "chevron_right",
            Self::Lamp => "lamp",
            Self::Tree => "tree",
        }
    }
}

impl Site<'_> {
    pub(super) fn props_along(&self, road: usize, run: &Run) -> Vec<Prop> {
        let corridor = &self.surface.corridors[road];
        let (kind, spacing_m) = match run.furniture {
            Furniture::Barrier | Furniture::Wall => return Vec::new(),
            Furniture::Posts => (PropKind::Post, 25.0),
            Furniture::Chevrons => (PropKind::ChevronLeft, 5.0),
            Furniture::Lamps => (PropKind::Lamp, 30.0),
            Furniture::Trees => (PropKind::Tree, 12.0),
        };
        let prop = |distance_m: f64| {
            let station = corridor.station_at(distance_m);
            let brink = Brink::of(corridor, &station, run.side);
            let oncoming = if run.side == self.surface.drive_on { -station.forward } else { station.forward };
            // Chevrons face each way in turn, and point away from the side that their driver has them on.
            let is_for_forward = (distance_m / spacing_m).round() % 2.0 == 0.0;
            let is_on_drivers_left = (run.side == Hand::Left) == is_for_forward;
            let kind = if kind == PropKind::ChevronLeft && is_on_drivers_left { PropKind::ChevronRight } else { kind };
            let (foot, facing) = match kind {
                PropKind::Post => (brink.point(brink.verge_m.min(0.6), 0.0), oncoming),
                // That is on a bridge's edge beam too.
                PropKind::Lamp => (brink.point(brink.verge_m.min(0.52), 0.0), -brink.outward),
                PropKind::ChevronLeft | PropKind::ChevronRight => {
                    let towards = if is_for_forward { -station.forward } else { station.forward };
                    (brink.point(brink.verge_m.min(0.95), 0.0), (towards - 0.5 * brink.outward).normalize())
                }
                PropKind::Tree => {
                    let beyond = brink.point(brink.verge_m + 2.0, 0.0);
                    (self.ground.under(beyond.xy(), beyond.z), -brink.outward)
                }
            };
            let is_clear = !self.is_in_the_way(foot, 1.0, LinearRef { road, distance_m });
            (is_clear && self.covers(foot)).then_some(Prop { kind, foot, facing })
        };
        every(spacing_m, &run.range_m).filter_map(prop).collect()
    }
}

//! What is under the pointer.

use eframe::egui::Pos2;
use glam::{DVec2, Vec3Swizzles};

use crate::editor::workspace::{Selection, Workspace};
use crate::project::{Anchor, PlaceId, RoadId};
use crate::road::LaidRoad;
use crate::units;

const HANDLE_REACH_POINTS: f32 = 10.0;
const ROAD_REACH_POINTS: f64 = 7.0;

/// A point that can be dragged.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Handle {
    Place(PlaceId),
    /// By its index among the road's start, via points and end.
    Waypoint {
        road: RoadId,
        index: usize,
    },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Pick {
    Handle(Handle),
    Road { id: RoadId, distance_m: f64 },
    Ground,
}

impl Workspace {
    /// Every handle and where it is. A waypoint on a place has no handle of its own.
    pub(super) fn handles(&self) -> impl Iterator<Item = (Handle, DVec2)> {
        let document = self.session.document();
        let waypoints = document.roads.iter().flat_map(|road| {
            road.waypoints().enumerate().filter_map(|(index, waypoint)| match waypoint.anchor {
                Anchor::Point(point) => Some((Handle::Waypoint { road: road.id, index }, point)),
                Anchor::Place(_) => None,
            })
        });
        document.places.iter().map(|place| (Handle::Place(place.id), place.at)).chain(waypoints)
    }

    fn handle_at(&self, screen: Pos2, is_eligible: impl Fn(Handle) -> bool) -> Option<(Handle, DVec2)> {
        // Where handles coincide, the selected road's wins.
        let distance = |&(handle, at): &(Handle, DVec2)| {
            let is_selected = matches!(handle, Handle::Waypoint { road, .. } if Some(road) == self.selection.road_id());
            self.camera.screen_from_map(at).distance(screen) - if is_selected { 0.1 } else { 0.0 }
        };
        let within_reach = self.handles().filter(|found| is_eligible(found.0) && distance(found) < HANDLE_REACH_POINTS);
        within_reach.min_by(|a, b| distance(a).total_cmp(&distance(b)))
    }

    pub(super) fn pick(&self, screen: Pos2) -> Pick {
        if let Some((handle, _)) = self.handle_at(screen, |_| true) {
            return Pick::Handle(handle);
        }
        let nearest =
            self.session.document().roads.iter().filter_map(|road| Some((road.id, self.nearness(road.id, screen)?)));
        nearest
            .min_by(|a, b| a.1.gap_m.total_cmp(&b.1.gap_m))
            .map_or(Pick::Ground, |(id, nearness)| Pick::Road { id, distance_m: nearness.along_m })
    }

    /// `None` unless the road is within reach of the pointer.
    pub(super) fn nearness(&self, id: RoadId, screen: Pos2) -> Option<Nearness> {
        let laid = self.session.solution.laid(id)?;
        let reach_m =
            (ROAD_REACH_POINTS * self.camera.metres_per_point()).max(f64::from(laid.request.class.width) / 2.0);
        Some(nearest_on(laid, self.camera.map_from_screen(screen))).filter(|nearness| nearness.gap_m < reach_m)
    }

    /// The place or other road's point under the pointer, or else the ground there.
    pub(super) fn snapped_anchor(&self, screen: Pos2, moving: Option<RoadId>) -> Anchor {
        let is_eligible = |handle| !matches!(handle, Handle::Waypoint { road, .. } if Some(road) == moving);
        match self.handle_at(screen, is_eligible) {
            Some((Handle::Place(id), at)) => {
                self.session.document().place(id).map_or(Anchor::Point(at), |place| Anchor::Place(place.name.clone()))
            }
            Some((Handle::Waypoint { .. }, at)) => Anchor::Point(at),
            None => Anchor::Point(self.ground_point(screen)),
        }
    }

    /// On the map, and with no more decimals than the zoom can tell apart, so that project files stay readable.
    pub(super) fn ground_point(&self, screen: Pos2) -> DVec2 {
        let decimals = (-self.camera.metres_per_point().log10()).ceil().max(0.0) as i32;
        let point = self.camera.map_from_screen(screen).map(|metres| units::rounded(metres, decimals));
        point.clamp(DVec2::ZERO, self.session.terrain().heights().extent_m())
    }

    pub(super) fn selection_for(&self, pick: Pick) -> Selection {
        match pick {
            Pick::Handle(Handle::Place(id)) => Selection::Place(id),
            Pick::Handle(Handle::Waypoint { road: id, index }) => {
                let via_count = self.session.document().road(id).map_or(0, |road| road.via.len());
                Selection::Road { id, via: index.checked_sub(1).filter(|&via| via < via_count) }
            }
            Pick::Road { id, .. } => Selection::road(id),
            Pick::Ground => Selection::Nothing,
        }
    }
}

#[derive(Clone, Copy)]
pub struct Nearness {
    pub gap_m: f64,
    pub along_m: f64,
}

fn nearest_on(road: &LaidRoad, point: DVec2) -> Nearness {
    let mut nearest = Nearness { gap_m: f64::INFINITY, along_m: 0.0 };
    for pair in road.summary.stations.windows(2) {
        let (from, step) = (pair[0].position.xy(), (pair[1].position - pair[0].position).xy());
        let share = ((point - from).dot(step) / step.length_squared().max(1e-12)).clamp(0.0, 1.0);
        let gap_m = point.distance(from + share * step);
        if gap_m < nearest.gap_m {
            nearest =
                Nearness { gap_m, along_m: pair[0].distance_m + share * (pair[1].distance_m - pair[0].distance_m) };
        }
    }
    nearest
}

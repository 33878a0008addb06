//! Dragging a place, a waypoint or a road, which several tools allow.

use eframe::egui::Pos2;

use super::Pick;
use crate::curve::plan;
use crate::editor::gesture::{Gesture, Handle};
use crate::editor::workspace::Workspace;
use crate::project::{Anchor, Edit, RoadId, Waypoint};

impl Workspace {
    pub(super) fn start_drag(&mut self, screen: Pos2) -> Gesture {
        let handle = match self.pick(screen) {
            Pick::Handle(Handle::Leg { .. }) => None,
            Pick::Handle(handle) => Some(handle),
            Pick::Road { id, distance_m } => self.insert_via(id, distance_m, screen),
            Pick::Ground => None,
        };
        handle.map_or(Gesture::Panning, |handle| self.take_hold(handle))
    }

    pub fn take_hold(&mut self, handle: Handle) -> Gesture {
        // The selected road stays selected while its place moves, so that its ellipses and profile follow.
        if !matches!(handle, Handle::Place(_)) || self.design.selection.road_id().is_none() {
            self.design.selection = self.selection_for(Pick::Handle(handle));
        }
        Gesture::Dragging(handle)
    }

    fn insert_via(&mut self, id: RoadId, distance_m: f64, screen: Pos2) -> Option<Handle> {
        let (mut road, laid) = (self.design.intent_of(id)?, self.design.session.solution.laid(id)?);
        let segment =
            laid.alignment.spline.knot_distances().partition_point(|&at_m| at_m <= distance_m).saturating_sub(1);
        if laid.locked_segments().get(segment) == Some(&true) {
            return None;
        }
        let at_m = |via: &Waypoint| {
            self.design
                .session
                .document()
                .locate(&via.anchor)
                .map_or(0.0, |at| laid.centreline().project(at).distance_m)
        };
        let index = match &laid.waypoint_distances_m()[..] {
            [_, vias_m @ .., _] if vias_m.len() == road.via.len() => {
                vias_m.partition_point(|&via_m| via_m <= distance_m)
            }
            _ => road.via.iter().take_while(|via| at_m(via) <= distance_m).count(),
        };
        let mut via = Waypoint::from(self.ground_point(screen));
        via.leg = road.stops().nth(road.via[..index].iter().filter(|own| !own.is_locked()).count() + 1)?.leg;
        road.via.insert(index, via);
        let handle = Handle::Waypoint { road: road.id, index: index + 1 };
        self.design.put_road(road);
        Some(handle)
    }

    pub fn drag(&mut self, handle: Handle, screen: Pos2) {
        let document = self.design.session.document();
        let edit = match handle {
            Handle::Place(id) => document.place(id).cloned().map(|mut place| {
                place.at = self.ground_point(screen);
                Edit::replace_place(document, place)
            }),
            Handle::Waypoint { road, index } => document.road(road).cloned().and_then(|mut road| {
                let anchor = match self.snapped_anchor(screen, Some(road.id)) {
                    // A via point is often dragged across a road, and seldom meant to stay on it.
                    Anchor::OnRoad { .. } if (1..=road.via.len()).contains(&index) => {
                        Anchor::Point(self.ground_point(screen))
                    }
                    anchor => anchor,
                };
                if index == 0 && road.is_circuit() {
                    road.to.anchor = anchor.clone();
                }
                road.waypoints_mut().nth(index)?.anchor = anchor;
                Some(Edit::replace_road(road))
            }),
            Handle::Radius { road, stop } => self
                .design
                .intent_of(road)
                .and_then(|road| self.with_radius_dragged(road, stop, screen))
                .map(|road| Edit::put_road(document, road)),
            Handle::Leg { .. } => None,
            Handle::Offset { road, .. } => self.design.intent_of(road).and_then(|mut road| {
                let (pointer, leg) = (self.camera.map_from_screen(screen), self.longest_leg(&road)?);
                let points = pointer.distance(plan::nearest_on(leg, pointer)) / self.camera.metres_per_point();
                road.overrides.max_offset = self.brush_m(points.max(1.0) as f32).try_into().ok();
                Some(Edit::put_road(document, road))
            }),
        };
        if let Some(edit) = edit {
            self.design.apply(edit);
        }
    }
}

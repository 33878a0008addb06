//! The place brush: a click marks one place, and a drag leaves a trail of them.

use eframe::egui::{Painter, Pos2};
use glam::DVec2;

use super::{Pick, PointerEvent};
use crate::editor::gesture::Gesture;
use crate::editor::paint::ring;
use crate::editor::selection::Selection;
use crate::editor::theme;
use crate::editor::workspace::Workspace;
use crate::project::{Document, Edit};

/// A quick drag is followed in steps of this length, so that it leaves the same places as a slow one.
const STEP_POINTS: f32 = 3.0;

pub(super) fn step(workspace: &mut Workspace, gesture: Gesture, event: PointerEvent, screen: Pos2) -> Gesture {
    match (gesture, event) {
        (Gesture::Idle, PointerEvent::Click { .. }) => {
            match workspace.pick(screen) {
                pick @ Pick::Handle(_) => workspace.design.selection = workspace.selection_for(pick),
                pick => workspace.mark_place(workspace.point_on(pick).unwrap_or(workspace.ground_point(screen))),
            }
            Gesture::Idle
        }
        (Gesture::Idle, PointerEvent::DragStart { .. }) => match workspace.pick(screen) {
            Pick::Handle(_) => workspace.start_drag(screen),
            _ => workspace.scatter(screen, screen),
        },
        (Gesture::Scattering(last), PointerEvent::Drag { .. }) => {
            workspace.scatter(workspace.camera.screen_from_map(last), screen)
        }
        (gesture, _) => gesture,
    }
}

impl Workspace {
    fn mark_place(&mut self, at: DVec2) {
        if self.design.session.document().places.len() >= Document::MAX_PLACES {
            return;
        }
        let place = self.design.session.document().new_place(at);
        self.design.selection = Selection::Place(place.id);
        self.design.apply(Edit::add_place(place));
        if self.settings.joins_places && self.design.session.document().connect.is_none() {
            self.design.apply(Edit::set_connect(Some(self.settings.new_connect(self.design.session.document()))));
        }
    }

    /// Marks every point on the way that a road could reach and that is far enough from all other places.
    fn scatter(&mut self, from: Pos2, to: Pos2) -> Gesture {
        let spacing_m = self.brush_m(self.settings.place_spacing_points);
        let steps = (from.distance(to) / STEP_POINTS).clamp(1.0, 2000.0).ceil();
        for screen in (0..=steps as u16).map(|step| from.lerp(to, f32::from(step) / steps)) {
            let at = self.ground_point(screen);
            let is_apart = self.design.session.document().places.iter().all(|place| place.at.distance(at) >= spacing_m);
            if is_apart && self.is_free_ground(self.camera.map_from_screen(screen)) {
                self.mark_place(self.point_on(self.pick_road(screen)).unwrap_or(at));
            }
        }
        Gesture::Scattering(self.camera.map_from_screen(to))
    }

    /// With room for a road to end there.
    fn is_free_ground(&self, at: DVec2) -> bool {
        let class = self.design.session.document().class(self.settings.new_road_class(self.design.session.document()));
        let room_m = class.map_or(0.0, |class| class.widest_m());
        let is_forbidden = self.design.session.solution.zoned.zones.iter().any(|painted| {
            painted.zone.cost_factor().is_none()
                && painted.region.area_m2(crate::curve::plan::box_around(at, room_m)) > 0.0
        });
        let around = [DVec2::ZERO, DVec2::X, DVec2::Y, DVec2::NEG_X, DVec2::NEG_Y].map(|way| at + way * room_m);
        !is_forbidden && around.into_iter().all(|point| self.design.session.terrain().obstacle_at(point).is_none())
    }
}

pub(super) fn paint(painter: &Painter, workspace: &Workspace) {
    if let Some(pointer) = workspace.hover.pointer.filter(|_| !matches!(workspace.gesture, Gesture::Dragging(_))) {
        let centre = workspace.camera.screen_from_map(pointer);
        ring(painter, centre, workspace.settings.place_spacing_points, theme::INK.gamma_multiply(0.5));
    }
}

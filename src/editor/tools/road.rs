//! The road tool: the road runs from the last click to the pointer.

use eframe::egui::{Painter, Pos2, Stroke};

use super::PointerEvent;
use super::picking::HANDLE_REACH_POINTS;
use crate::editor::gesture::Gesture;
use crate::editor::paint::ring;
use crate::editor::selection::Selection;
use crate::editor::theme;
use crate::editor::workspace::Workspace;
use crate::project::{Anchor, Edit, Waypoint};

/// A click this close to the last point is a slip, not a road.
pub(super) const MIN_LEG_POINTS: f32 = 4.0;

pub(super) fn step(workspace: &mut Workspace, gesture: Gesture, event: PointerEvent, screen: Pos2) -> Gesture {
    match (gesture, event) {
        (Gesture::Idle, PointerEvent::DragStart { .. }) => workspace.start_drag(screen),
        (Gesture::Idle, PointerEvent::Click { .. }) => {
            workspace.design.session.history.finish_gesture();
            Gesture::Drawing(vec![workspace.snapped_anchor(screen, None)])
        }
        (Gesture::Drawing(clicked), PointerEvent::Hover) => {
            workspace.draw_to(&clicked, screen);
            Gesture::Drawing(clicked)
        }
        (Gesture::Drawing(clicked), PointerEvent::Click { with_shift }) => match workspace.draw_to(&clicked, screen) {
            Some(_) if !with_shift => Gesture::Idle,
            end => Gesture::Drawing(clicked.into_iter().chain(end).collect()),
        },
        (Gesture::Drawing(_), PointerEvent::SecondaryClick) => {
            workspace.cancel_gesture();
            Gesture::Idle
        }
        (gesture, _) => gesture,
    }
}

impl Workspace {
    /// Takes the last click out of a half-drawn road, unless that is its start. Returns whether it did.
    pub fn take_back_point(&mut self) -> bool {
        let Gesture::Drawing(clicked) = &mut self.gesture else { return self.take_back_corner() };
        if clicked.len() < 2 {
            return false;
        }
        clicked.pop();
        let (clicked, pointer) = (clicked.clone(), self.hover.pointer.unwrap_or(self.camera.centre()));
        self.draw_to(&clicked, self.camera.screen_from_map(pointer));
        true
    }

    /// The first click again, if the pointer is on it and there are enough for a circuit.
    pub(super) fn closing_anchor(&self, clicked: &[Anchor], screen: Pos2) -> Option<Anchor> {
        let start = self.camera.screen_from_map(self.design.session.document().locate(clicked.first()?)?);
        (clicked.len() > 2 && start.distance(screen) < HANDLE_REACH_POINTS).then(|| clicked[0].clone())
    }

    /// Replaces the road being drawn with one that ends at the pointer, and returns that end.
    fn draw_to(&mut self, clicked: &[Anchor], screen: Pos2) -> Option<Anchor> {
        self.design.session.history.cancel_gesture();
        let end = self.closing_anchor(clicked, screen).unwrap_or_else(|| self.snapped_anchor(screen, None));
        let document = self.design.session.document();
        let on_screen = |anchor: &Anchor| document.locate(anchor).map(|point| self.camera.screen_from_map(point));
        let is_new_point = on_screen(clicked.last()?)?.distance(on_screen(&end)?) >= MIN_LEG_POINTS;
        let end = is_new_point.then_some(end);
        let waypoints: Vec<Waypoint> = clicked.iter().chain(&end).cloned().map(Waypoint::from).collect();
        if let [from, via @ .., to] = &waypoints[..] {
            let road = self.settings.new_road(self.design.session.document(), from.clone(), via.to_vec(), to.clone());
            self.design.selection = Selection::road(road.id);
            self.design.apply(Edit::add_road(road));
        }
        self.drop_stale_selection();
        end
    }
}

pub(super) fn paint(painter: &Painter, workspace: &Workspace) {
    if let Gesture::Drawing(clicked) = &workspace.gesture {
        for point in clicked.iter().filter_map(|anchor| workspace.design.session.document().locate(anchor)) {
            painter.circle(workspace.camera.screen_from_map(point), 5.5, theme::ACCENT, Stroke::new(1.6, theme::INK));
        }
    }
    paint_snap(painter, workspace);
}

/// A ring around the place or the point of a road that an end would snap to.
pub(super) fn paint_snap(painter: &Painter, workspace: &Workspace) {
    let Some(pointer) = workspace.hover.pointer.filter(|_| workspace.gesture != Gesture::Panning) else { return };
    let moving = workspace.design.selection.road_id().filter(|_| workspace.design.session.history.is_mid_gesture());
    let anchor = workspace.snapped_anchor(workspace.camera.screen_from_map(pointer), moving);
    if let Some(at) =
        workspace.design.session.document().locate(&anchor).filter(|_| !matches!(anchor, Anchor::Point(_)))
    {
        ring(painter, workspace.camera.screen_from_map(at), 10.0, theme::LOCKED);
    }
}

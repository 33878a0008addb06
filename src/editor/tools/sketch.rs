//! The sketch tool: a rough stroke becomes a road that follows it.

use eframe::egui::{Painter, Pos2};

use super::PointerEvent;
use super::road::paint_snap;
use crate::editor::gesture::{Gesture, Sketching};
use crate::editor::paint::ring;
use crate::editor::selection::Selection;
use crate::editor::theme;
use crate::editor::workspace::Workspace;
use crate::project::{Edit, Sketch, Waypoint};

/// The stroke gets a new point when the pointer has moved this share of its radius.
const POINT_SPACING: f64 = 0.7;

pub(super) fn step(workspace: &mut Workspace, gesture: Gesture, event: PointerEvent, screen: Pos2) -> Gesture {
    match (gesture, event) {
        (Gesture::Idle, PointerEvent::Click { .. }) => {
            workspace.design.selection = workspace.selection_for(workspace.pick(screen));
            Gesture::Idle
        }
        (Gesture::Idle, PointerEvent::DragStart { .. }) => Gesture::Sketching(Sketching {
            from: workspace.snapped_anchor(screen, None),
            points: vec![workspace.ground_point(screen)],
            radius_m: workspace.brush_m(workspace.settings.sketch_radius_points),
        }),
        (Gesture::Sketching(mut sketching), PointerEvent::Drag { .. }) => {
            let (at, spacing_m) = (workspace.ground_point(screen), POINT_SPACING * sketching.radius_m);
            let is_new = sketching.points.last().is_none_or(|last| last.distance(at) >= spacing_m);
            sketching.points.extend(is_new.then_some(at));
            workspace.sketch_to(&sketching, screen);
            Gesture::Sketching(sketching)
        }
        (gesture, _) => gesture,
    }
}

impl Workspace {
    /// Replaces the road being sketched with one that ends at the pointer.
    fn sketch_to(&mut self, Sketching { from, points, radius_m }: &Sketching, screen: Pos2) {
        self.design.session.history.cancel_gesture();
        if let (Ok(radius), [_, _, ..]) = ((*radius_m).try_into(), &points[..]) {
            let sketch = Sketch::new(radius, points.clone());
            let via = sketch.turning_points().into_iter().map(Waypoint::from).collect();
            let mut road = self.settings.new_road(
                self.design.session.document(),
                from.clone().into(),
                via,
                self.snapped_anchor(screen, None).into(),
            );
            // The designer drew a new road, however well the old ones make the trip.
            (road.sketch, road.reuse) = (Some(sketch), false);
            self.design.selection = Selection::road(road.id);
            self.design.apply(Edit::add_road(road));
        }
        self.drop_stale_selection();
    }
}

pub(super) fn paint(painter: &Painter, workspace: &Workspace) {
    if let Some(pointer) = workspace.hover.pointer {
        let centre = workspace.camera.screen_from_map(pointer);
        ring(painter, centre, workspace.settings.sketch_radius_points, theme::SKETCH);
    }
    paint_snap(painter, workspace);
}

//! What clicks and drags on the map do: one match on the gesture and the event.

use eframe::egui::{CursorIcon, Pos2, Vec2};

use super::knots::Shaping;
use super::locks::Locking;
use super::picking::{Handle, Pick};
use super::zones::Painting;
use crate::editor::workspace::{Selection, Workspace};
use crate::project::{Anchor, Edit, RoadId, Waypoint};

/// A click this close to the last point is a slip, not a road.
const SHORTEST_LEG_POINTS: f32 = 4.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tool {
    Select,
    Road,
    Place,
    Zone,
    Knots,
    Lock,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Gesture {
    Idle,
    Panning,
    Dragging(Handle),
    /// The points clicked so far. The road to the pointer is in the document, in a gesture that is still open.
    Drawing(Vec<Anchor>),
    Painting(Painting),
    Shaping(Box<Shaping>),
    Locking(Box<Locking>),
}

#[derive(Clone, Copy)]
pub enum PointerEvent {
    Hover,
    Click {
        with_shift: bool,
    },
    SecondaryClick,
    /// Reported at the point where the button went down.
    DragStart {
        with_shift: bool,
    },
    Drag {
        by: Vec2,
    },
    DragEnd,
}

impl Gesture {
    pub fn is_editing(&self) -> bool {
        !matches!(self, Self::Idle | Self::Panning)
    }
}

impl Workspace {
    pub(super) fn on_pointer(&mut self, event: PointerEvent, screen: Pos2) {
        match (self.gesture.clone(), event) {
            (Gesture::Idle, PointerEvent::Click { with_shift }) => self.click(screen, with_shift),
            (Gesture::Idle, PointerEvent::SecondaryClick) => self.selection = self.selection_for(self.pick(screen)),
            (Gesture::Idle, PointerEvent::DragStart { with_shift }) => match self.tool {
                Tool::Zone => self.start_painting(screen, with_shift),
                Tool::Knots => self.gesture = self.start_shaping(screen).unwrap_or(Gesture::Panning),
                Tool::Lock => self.gesture = self.start_locking(screen, with_shift).unwrap_or(Gesture::Panning),
                Tool::Select | Tool::Road | Tool::Place => self.start_drag(screen),
            },
            (Gesture::Painting(painting), PointerEvent::Drag { .. }) => self.paint_at(painting, screen),
            (Gesture::Shaping(shaping), PointerEvent::Drag { .. }) => self.shape(*shaping, screen),
            (Gesture::Locking(locking), PointerEvent::Drag { .. }) => self.drag_lock(locking, screen),
            (Gesture::Locking(locking), PointerEvent::DragEnd) => self.finish_locking(*locking),
            (Gesture::Panning | Gesture::Drawing(_), PointerEvent::Drag { by }) => self.camera.pan(by),
            (Gesture::Dragging(handle), PointerEvent::Drag { .. }) => self.drag(handle, screen),
            (
                Gesture::Panning | Gesture::Dragging(_) | Gesture::Painting(_) | Gesture::Shaping(_),
                PointerEvent::DragEnd,
            ) => self.gesture = Gesture::Idle,
            (Gesture::Drawing(clicked), PointerEvent::Hover) => drop(self.draw_to(&clicked, screen)),
            (Gesture::Drawing(clicked), PointerEvent::Click { with_shift }) => {
                if let Some(end) = self.draw_to(&clicked, screen) {
                    self.gesture =
                        if with_shift { Gesture::Drawing([clicked, vec![end]].concat()) } else { Gesture::Idle };
                }
            }
            (Gesture::Drawing(_), PointerEvent::SecondaryClick) => drop(self.cancel_gesture()),
            _ => {}
        }
    }

    fn click(&mut self, screen: Pos2, with_shift: bool) {
        let is_on_map = self.session.terrain().heights().contains(self.camera.map_from_screen(screen));
        match (self.tool, self.pick(screen)) {
            (_, Pick::Ground) if !is_on_map => self.selection = Selection::Nothing,
            (Tool::Zone, _) => self.start_painting(screen, with_shift),
            (Tool::Knots, _) => self.click_knot(screen),
            (Tool::Lock, _) => self.click_lock(screen, with_shift),
            (Tool::Road, _) => {
                self.session.history.finish_gesture();
                self.gesture = Gesture::Drawing(vec![self.snapped_anchor(screen, None)]);
            }
            (Tool::Place, pick @ (Pick::Ground | Pick::Road { .. })) => {
                let place = self.session.document().new_place(self.point_on(pick).unwrap_or(self.ground_point(screen)));
                self.selection = Selection::Place(place.id);
                self.apply(Edit::add_place(place));
            }
            (Tool::Select | Tool::Place, pick) => self.selection = self.selection_for(pick),
        }
    }

    /// Replaces the road being drawn with one that ends at the pointer, and returns that end.
    fn draw_to(&mut self, clicked: &[Anchor], screen: Pos2) -> Option<Anchor> {
        self.session.history.cancel_gesture();
        let end = self.snapped_anchor(screen, None);
        let document = self.session.document();
        let on_screen = |anchor: &Anchor| document.locate(anchor).map(|point| self.camera.screen_from_map(point));
        let is_new_point = on_screen(clicked.last()?)?.distance(on_screen(&end)?) >= SHORTEST_LEG_POINTS;
        let end = is_new_point.then_some(end);
        let waypoints: Vec<Waypoint> = clicked.iter().chain(&end).cloned().map(Waypoint::from).collect();
        if let [from, via @ .., to] = &waypoints[..] {
            let mut road = document.new_road(from.clone(), to.clone());
            (road.via, road.lambda, road.class) =
                (via.to_vec(), self.settings.lambda, Some(self.new_road_class().into()));
            self.selection = Selection::road(road.id);
            self.apply(Edit::add_road(road));
        }
        self.drop_stale_selection();
        end
    }

    fn start_drag(&mut self, screen: Pos2) {
        let handle = match self.pick(screen) {
            Pick::Handle(handle) => Some(handle),
            Pick::Road { id, distance_m } => self.insert_via(id, distance_m, screen),
            Pick::Ground => None,
        };
        self.gesture = handle.map_or(Gesture::Panning, Gesture::Dragging);
        match handle {
            // The selected road stays selected while its place moves, so that its ellipses and profile follow.
            Some(Handle::Place(_)) if self.selection.road_id().is_some() => {}
            Some(handle) => self.selection = self.selection_for(Pick::Handle(handle)),
            None => {}
        }
    }

    fn insert_via(&mut self, id: RoadId, distance_m: f64, screen: Pos2) -> Option<Handle> {
        let (mut road, laid) = (self.intent_of(id)?, self.session.solution.laid(id)?);
        let segment = laid.shape.spline.knot_distances().partition_point(|&at_m| at_m <= distance_m).saturating_sub(1);
        (laid.locked_segments().get(segment) != Some(&true)).then_some(())?;
        let at_m = |via: &Waypoint| {
            self.session.document().locate(&via.anchor).map_or(0.0, |at| laid.centreline().foot(at).distance_m)
        };
        let index = road.via.iter().take_while(|via| at_m(via) <= distance_m).count();
        road.via.insert(index, self.ground_point(screen).into());
        let handle = Handle::Waypoint { road: road.id, index: index + 1 };
        self.put_road(road);
        Some(handle)
    }

    fn drag(&mut self, handle: Handle, screen: Pos2) {
        let document = self.session.document();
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
                road.waypoints_mut().nth(index)?.anchor = anchor;
                Some(Edit::replace_road(road))
            }),
        };
        if let Some(edit) = edit {
            self.apply(edit);
        }
    }

    pub(super) fn cursor(&self, pick: Pick, screen: Pos2) -> CursorIcon {
        match (&self.gesture, self.tool, pick) {
            (Gesture::Panning | Gesture::Dragging(_) | Gesture::Shaping(_), ..) => CursorIcon::Grabbing,
            (_, Tool::Zone, _) => CursorIcon::Crosshair,
            (_, Tool::Knots, _) if self.grip_at(screen).is_some() => CursorIcon::Grab,
            (_, Tool::Knots | Tool::Lock, Pick::Road { .. }) => CursorIcon::PointingHand,
            (_, Tool::Knots | Tool::Lock, _) => CursorIcon::Default,
            (Gesture::Idle, _, Pick::Handle(_)) => CursorIcon::Grab,
            (Gesture::Idle, Tool::Select, Pick::Road { .. }) => CursorIcon::PointingHand,
            (Gesture::Idle, Tool::Select, Pick::Ground) => CursorIcon::Default,
            _ => CursorIcon::Crosshair,
        }
    }

    pub fn hint(&self) -> &'static str {
        match (&self.gesture, self.tool) {
            (Gesture::Drawing(_), _) => {
                "Click the ground, a place or a road to end it  ·  Shift-click for a via point  ·  Esc cancels"
            }
            (Gesture::Dragging(_) | Gesture::Painting(_) | Gesture::Shaping(_) | Gesture::Locking(_), _) => {
                "Release to keep it  ·  Esc puts it back"
            }
            (_, Tool::Road) => {
                "Click to start a road  ·  Drag a point to move it, a road to bend it, the ground to pan  ·  Right-click selects"
            }
            (_, Tool::Select) => {
                "Click to select  ·  Drag a point to move it, a road to bend it, the ground to pan  ·  Delete removes"
            }
            (_, Tool::Zone) => "Drag to paint  ·  Shift-drag erases  ·  [ and ] resize the brush  ·  Right-drag pans",
            (_, Tool::Knots) => {
                "Click a road, then drag a knot or its handles  ·  Drag between knots to add one  ·  Delete removes one"
            }
            (_, Tool::Lock) => "Click a road to lock it  ·  Drag along it to lock a stretch  ·  Hold Shift to unlock",
            (_, Tool::Place) => "Click to mark a place  ·  Drag a place to move it with its roads",
        }
    }
}

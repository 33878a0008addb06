//! The pen: each click is a corner of a drawn road.

use eframe::egui::{Color32, Painter, Pos2, Shape, Stroke, vec2};
use glam::DVec2;

use super::road::{MIN_LEG_POINTS, paint_snap};
use super::{Pick, PointerEvent};
use crate::curve::fillet::turn_rad;
use crate::editor::gesture::{Extension, Gesture, Handle, Penning};
use crate::editor::paint::{plate, ring, text_colour};
use crate::editor::selection::Selection;
use crate::editor::theme;
use crate::editor::workspace::Workspace;
use crate::project::{Anchor, Road, Waypoint};
use crate::quantity::units;
use crate::road::Plan;
use crate::road::values::Heading;

/// A corner any sharper would turn the road straight back.
const MAX_TURN_RAD: f64 = 175.0_f64.to_radians();

pub(super) fn step(workspace: &mut Workspace, gesture: Gesture, event: PointerEvent, screen: Pos2) -> Gesture {
    match (gesture, event) {
        (Gesture::Idle, PointerEvent::DragStart { .. }) => workspace.start_drag(screen),
        (Gesture::Idle, PointerEvent::Click { .. }) => {
            workspace.design.session.history.finish_gesture();
            let extends = workspace.extension_at(screen);
            let start =
                extends.as_ref().map_or_else(|| workspace.snapped_anchor(screen, None), |own| own.oriented().to.anchor);
            Gesture::Penning(Box::new(Penning { clicked: vec![start], next: None, extends }))
        }
        (Gesture::Penning(mut pen), PointerEvent::Hover) => {
            workspace.aim(&mut pen, screen);
            Gesture::Penning(pen)
        }
        (Gesture::Penning(mut pen), PointerEvent::Click { with_shift }) => {
            workspace.aim(&mut pen, screen);
            let goes_on = match &pen.next {
                Some(next) if *next == workspace.pen_start(&pen) => false,
                Some(next) => with_shift || matches!(next, Anchor::Point(_)),
                // A second click on the last corner, as in a double click.
                None => pen.clicked.len() == 1 || !workspace.is_on_last_corner(&pen, screen),
            };
            pen.clicked.extend(pen.next.take());
            if goes_on { Gesture::Penning(pen) } else { Gesture::Idle }
        }
        (Gesture::Penning(_), PointerEvent::SecondaryClick) => {
            workspace.put_pen_down();
            Gesture::Idle
        }
        (gesture, _) => gesture,
    }
}

impl Extension {
    /// With the end that is drawn on from last.
    fn oriented(&self) -> Road {
        if self.is_from_start { self.road.reversed() } else { self.road.clone() }
    }
}

impl Workspace {
    /// Ends the road at its last corner. Returns whether the pen was in use.
    pub fn put_pen_down(&mut self) -> bool {
        let Gesture::Penning(pen) = self.gesture.clone() else { return false };
        self.draw(&Penning { next: None, ..*pen });
        self.design.session.history.finish_gesture();
        self.gesture = Gesture::Idle;
        true
    }

    pub(super) fn take_back_corner(&mut self) -> bool {
        let Gesture::Penning(mut pen) = self.gesture.clone() else { return false };
        if pen.clicked.len() < 2 {
            return false;
        }
        pen.clicked.pop();
        self.aim(&mut pen, self.camera.screen_from_map(self.hover.last_point));
        self.gesture = Gesture::Penning(pen);
        true
    }

    /// The selected road, if the pointer is on a free end of it.
    fn extension_at(&self, screen: Pos2) -> Option<Extension> {
        let Pick::Handle(Handle::Waypoint { road: id, index }) = self.pick(screen) else { return None };
        let road = self.design.selected_road().filter(|road| road.id == id && !road.is_circuit())?;
        let is_free = matches!(road.waypoints().nth(index)?.anchor, Anchor::Point(_));
        (is_free && (index == 0 || index == road.via.len() + 1))
            .then_some(Extension { road, is_from_start: index == 0 })
    }

    /// Every corner of the road so far, with those that it had before the pen took it up.
    fn pen_anchors(&self, pen: &Penning) -> Vec<Anchor> {
        let earlier = pen
            .extends
            .iter()
            .flat_map(|own| own.oriented().stops().map(|stop| stop.anchor.clone()).collect::<Vec<_>>());
        earlier.chain(pen.clicked.iter().skip(usize::from(pen.extends.is_some())).cloned()).collect()
    }

    fn pen_start(&self, pen: &Penning) -> Anchor {
        self.pen_anchors(pen).swap_remove(0)
    }

    fn pen_points(&self, pen: &Penning) -> Vec<DVec2> {
        self.pen_anchors(pen).iter().filter_map(|anchor| self.design.session.document().locate(anchor)).collect()
    }

    fn is_on_last_corner(&self, pen: &Penning, screen: Pos2) -> bool {
        self.pen_points(pen)
            .last()
            .is_some_and(|&last| self.camera.screen_from_map(last).distance(screen) < 2.0 * MIN_LEG_POINTS)
    }

    /// Leads the road on to the pointer.
    fn aim(&mut self, pen: &mut Penning, screen: Pos2) {
        self.design.session.history.cancel_gesture();
        let (points, own) = (self.pen_points(pen), pen.extends.as_ref().map(|extension| extension.road.id));
        let next = self.closing_anchor(&self.pen_anchors(pen), screen).unwrap_or_else(|| {
            match self.snapped_anchor(screen, own) {
                _ if self.hover.is_snapping_off => Anchor::Point(self.ground_point(screen)),
                Anchor::Point(at) if at == self.ground_point(screen) => {
                    Anchor::Point(self.snapped_corner(&points, screen))
                }
                anchor => anchor,
            }
        });
        let turns_back = match (&points[..], self.design.session.document().locate(&next)) {
            ([.., before, last], Some(at)) => turn_rad(last - before, at - last).abs() > MAX_TURN_RAD,
            _ => false,
        };
        pen.next = (!turns_back && !self.is_on_last_corner(pen, screen)).then_some(next);
        self.draw(pen);
    }

    fn draw(&mut self, Penning { clicked, next, extends }: &Penning) {
        self.design.session.history.cancel_gesture();
        let waypoints: Vec<Waypoint> = clicked.iter().chain(next).cloned().map(Waypoint::from).collect();
        if let [from, via @ .., to] = &waypoints[..] {
            let road = match extends {
                Some(extension) => {
                    let road = extension.oriented().extended(waypoints[1..].iter().cloned(), Plan::Drawn);
                    if extension.is_from_start { road.reversed() } else { road }
                }
                None => {
                    let mut road =
                        self.settings.new_road(self.design.session.document(), from.clone(), via.to_vec(), to.clone());
                    road.plan = Plan::Drawn;
                    road
                }
            };
            self.design.selection = Selection::road(road.id);
            self.design.put_road(road);
        }
        self.drop_stale_selection();
    }
}

pub(super) fn paint(painter: &Painter, workspace: &Workspace) {
    let (Gesture::Penning(pen), Workspace { camera, design, .. }) = (&workspace.gesture, workspace) else {
        return paint_snap(painter, workspace);
    };
    let points = workspace.pen_points(pen);
    let Some(&last) = points.last() else { return };
    painter.circle(camera.screen_from_map(last), 5.5, theme::ACCENT, Stroke::new(1.6, theme::INK));
    let Some((next, at)) = pen.next.as_ref().and_then(|next| Some((next, design.session.document().locate(next)?)))
    else {
        return;
    };
    let screen = camera.screen_from_map(at);
    if !matches!(next, Anchor::Point(_)) || at == points[0] {
        ring(painter, screen, 10.0, theme::LOCKED);
    }
    // An earlier corner that the new one is square with.
    let forward = (at - last).normalize();
    for &earlier in points[..points.len() - 1].iter().filter(|&&own| (own - at).dot(forward).abs() < 0.01) {
        let ends = [earlier, at].map(|point| camera.screen().expand(2000.0).clamp(camera.screen_from_map(point)));
        painter.extend(Shape::dashed_line(&ends, Stroke::new(1.0, theme::LOCKED), 4.0, 4.0));
    }
    let (text, colour) = readout(painter, workspace, &points, at);
    let room = camera.screen().max - vec2(300.0, 50.0);
    plate(painter, (screen + vec2(16.0, 14.0)).min(room), text, colour);
}

/// The length, the direction and the grade of the leg in hand.
fn readout(painter: &Painter, Workspace { design, .. }: &Workspace, points: &[DVec2], at: DVec2) -> (String, Color32) {
    let (last, solution) = (points[points.len() - 1], &design.session.solution);
    let direction = match points {
        [.., before, _] => match units::rounded(turn_rad(last - before, at - last).to_degrees(), 1) {
            0.0 => "straight on".into(),
            degrees => format!("{}° {}", degrees.abs(), if degrees > 0.0 { "left" } else { "right" }),
        },
        _ => format!("heading {}°", units::rounded(Heading::of(at - last).into(), 1) % 360.0),
    };
    let heights = solution.terrain.ground.heights();
    let grade = (heights.height_at(at) - heights.height_at(last)) / at.distance(last);
    let limits = design.selected_whole().and_then(|laid| laid.request.class.limits());
    let is_too_steep = limits.is_some_and(|limits| grade.abs() > limits.max_grade);
    let slope = if grade.is_nan() {
        String::new()
    } else {
        format!("  ·  {:+.1}%{}", 100.0 * grade, if is_too_steep { ", too steep" } else { "" })
    };
    let colour = if is_too_steep { painter.ctx().global_style().visuals.error_fg_color } else { text_colour(painter) };
    (format!("{} m  ·  {direction}{slope}", units::rounded(at.distance(last), 1)), colour)
}

//! The zone brush.

use eframe::egui::{Painter, Pos2, Stroke as Line};

use super::PointerEvent;
use crate::curve::plan::box_around;
use crate::editor::gesture::{Gesture, Painting};
use crate::editor::paint::ring;
use crate::editor::selection::Selection;
use crate::editor::theme;
use crate::editor::workspace::Workspace;
use crate::project::{Edit, Stroke, Zone, ZoneId};

/// A stroke gets a new point when the pointer has moved this share of the brush's radius.
const POINT_SPACING: f64 = 0.35;

pub(super) fn step(workspace: &mut Workspace, gesture: Gesture, event: PointerEvent, screen: Pos2) -> Gesture {
    match (gesture, event) {
        (Gesture::Idle, PointerEvent::Click { with_shift } | PointerEvent::DragStart { with_shift }) => {
            workspace.start_painting(screen, with_shift)
        }
        (Gesture::Painting(painting), PointerEvent::Drag { .. }) => workspace.paint_at(painting, screen),
        (gesture, _) => gesture,
    }
}

impl Workspace {
    /// Paint goes into the selected zone if that is of the brush's kind, or else into one that is for every class.
    fn start_painting(&mut self, screen: Pos2, with_shift: bool) -> Gesture {
        let (document, kind) = (self.design.session.document(), self.settings.zone_kind);
        let erases = self.settings.erases_zones != with_shift;
        if !erases {
            let of_kind = || document.zones.iter().filter(|zone| zone.kind == kind);
            let selected = of_kind().find(|zone| self.design.selection == Selection::Zone(zone.id));
            match selected.or_else(|| of_kind().find(|zone| zone.classes.is_empty())) {
                Some(zone) => self.design.selection = Selection::Zone(zone.id),
                None => {
                    let zone = document.new_zone(kind);
                    self.design.selection = Selection::Zone(zone.id);
                    self.design.apply(Edit::add_zone(zone));
                }
            }
        }
        self.paint_at(Painting { erases, zones: Vec::new() }, screen)
    }

    fn paint_at(&mut self, mut painting: Painting, screen: Pos2) -> Gesture {
        let (at, radius_m) = (self.ground_point(screen), self.brush_m(self.settings.zone_radius_points));
        let is_under_brush = |id: ZoneId| {
            let mut painted = self.design.session.solution.zoned.zones.iter();
            painted.any(|painted| painted.zone.id == id && painted.region.area_m2(box_around(at, radius_m)) > 0.0)
        };
        let is_target = |zone: &&Zone| {
            painting.zones.contains(&zone.id)
                || if painting.erases {
                    is_under_brush(zone.id)
                } else {
                    self.design.selection == Selection::Zone(zone.id)
                }
        };
        let targets: Vec<Zone> = self.design.session.document().zones.iter().filter(is_target).cloned().collect();
        for mut zone in targets {
            match (zone.strokes.last_mut().filter(|_| painting.zones.contains(&zone.id)), radius_m.try_into()) {
                (Some(stroke), _)
                    if stroke.points.last().is_some_and(|last| last.distance(at) < POINT_SPACING * radius_m) =>
                {
                    continue;
                }
                (Some(stroke), _) => stroke.points.push(at),
                (None, Ok(radius)) => {
                    zone.strokes.push(Stroke::new(radius, painting.erases, at));
                    painting.zones.push(zone.id);
                }
                (None, Err(_)) => continue,
            }
            self.design.apply(Edit::replace_zone(zone));
        }
        Gesture::Painting(painting)
    }
}

/// The brush, and the stroke under way, which the solver's zones lag behind.
pub(super) fn paint(painter: &Painter, workspace: &Workspace) {
    let (Some(pointer), Workspace { camera, settings, .. }) = (workspace.hover.pointer, workspace) else { return };
    let erases = settings.erases_zones != painter.ctx().input(|input| input.modifiers.shift);
    let colour = if erases { theme::INK } else { theme::zone(settings.zone_kind) };
    if let Gesture::Painting(painting) = &workspace.gesture
        && let Some(stroke) =
            painting.zones.first().and_then(|&id| workspace.design.session.document().zone(id)?.strokes.last())
    {
        painter
            .line(stroke.points.iter().map(|&point| camera.screen_from_map(point)).collect(), Line::new(1.5, colour));
    }
    ring(painter, camera.screen_from_map(pointer), settings.zone_radius_points, colour);
}

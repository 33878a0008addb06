//! The zone brush, and the zones on the map.

use eframe::egui::{Color32, Mesh, Painter, Pos2, Rect, Stroke as Line, pos2};

use super::{Gesture, Tool};
use crate::editor::theme;
use crate::editor::workspace::{Selection, Workspace};
use crate::project::{Edit, Stroke, Zone, ZoneId, ZoneKind};
use crate::route::box_around;
use crate::units;

/// A stroke gets a new point when the pointer has moved this share of the brush's radius.
const POINT_SPACING: f64 = 0.35;

#[derive(Clone, Copy)]
pub struct Brush {
    pub kind: ZoneKind,
    pub erases: bool,
    /// On screen, so that zooming in gives a finer brush.
    pub radius_points: f32,
}

impl Default for Brush {
    fn default() -> Self {
        Self { kind: ZoneKind::Forbid, erases: false, radius_points: 20.0 }
    }
}

impl Brush {
    pub const RADII_POINTS: std::ops::RangeInclusive<f32> = 1.0..=200.0;

    pub fn resize(&mut self, factor: f32) {
        self.radius_points =
            (self.radius_points * factor).clamp(*Self::RADII_POINTS.start(), *Self::RADII_POINTS.end());
    }
}

/// A stroke under way.
#[derive(Clone, Debug, PartialEq)]
pub struct Painting {
    erases: bool,
    /// The zones that it has touched so far. It is the last stroke of each.
    zones: Vec<ZoneId>,
}

impl Workspace {
    pub fn brush_radius_m(&self) -> f64 {
        let radius_m = f64::from(self.settings.brush.radius_points) * self.camera.metres_per_point();
        units::rounded(radius_m, 1 - radius_m.log10().floor() as i32).clamp(0.01, 100_000.0)
    }

    /// Paint goes into the selected zone if that is of the brush's kind, or else into one that is for every class.
    pub(super) fn start_painting(&mut self, screen: Pos2, with_shift: bool) {
        let (document, Brush { kind, erases, .. }) = (self.session.document(), self.settings.brush);
        let erases = erases != with_shift;
        if !erases {
            let of_kind = || document.zones.iter().filter(|zone| zone.kind == kind);
            let selected = of_kind().find(|zone| self.selection == Selection::Zone(zone.id));
            match selected.or_else(|| of_kind().find(|zone| zone.classes.is_empty())) {
                Some(zone) => self.selection = Selection::Zone(zone.id),
                None => {
                    let zone = document.new_zone(kind);
                    self.selection = Selection::Zone(zone.id);
                    self.apply(Edit::add_zone(zone));
                }
            }
        }
        self.paint_at(Painting { erases, zones: Vec::new() }, screen);
    }

    pub(super) fn paint_at(&mut self, mut painting: Painting, screen: Pos2) {
        let (at, radius_m) = (self.ground_point(screen), self.brush_radius_m());
        let is_under_brush = |id: ZoneId| {
            let mut painted = self.session.solution.land.zones.iter();
            painted.any(|painted| painted.zone.id == id && painted.region.area_m2(box_around(at, radius_m)) > 0.0)
        };
        let is_target = |zone: &&Zone| {
            painting.zones.contains(&zone.id)
                || if painting.erases { is_under_brush(zone.id) } else { self.selection == Selection::Zone(zone.id) }
        };
        let targets: Vec<Zone> = self.session.document().zones.iter().filter(is_target).cloned().collect();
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
            self.apply(Edit::replace_zone(zone));
        }
        self.gesture = Gesture::Painting(painting);
    }
}

/// A strip for each row of the screen, darker at the ends and in every few rows of a forbidden zone.
pub fn paint_zones(painter: &Painter, workspace: &Workspace) {
    let (camera, screen) = (&workspace.camera, workspace.camera.screen());
    let mut mesh = Mesh::default();
    for painted in &workspace.session.solution.land.zones {
        let colour = theme::zone(painted.zone.kind);
        let strength = if workspace.selection == Selection::Zone(painted.zone.id) { 0.42 } else { 0.28 };
        for row in screen.top() as i32..screen.bottom() as i32 {
            let (y, is_hatched) = (row as f32, painted.zone.kind == ZoneKind::Forbid && row % 6 == 0);
            let y_m = camera.map_from_screen(pos2(0.0, y + 0.5)).y;
            for run in painted.region.runs_at(y_m) {
                let [left, right] = [run.from_m, run.to_m].map(|x_m| camera.screen_from_map([x_m, y_m].into()).x);
                if right > screen.left() && left < screen.right() {
                    let strip = Rect::from_min_max(pos2(left, y), pos2(right.max(left + 1.0), y + 1.0));
                    mesh.add_colored_rect(
                        strip,
                        colour.gamma_multiply(if is_hatched { strength + 0.25 } else { strength }),
                    );
                }
            }
        }
    }
    painter.add(mesh);
}

/// The brush, and the stroke under way, which the solver's zones lag behind.
pub fn paint_brush(painter: &Painter, workspace: &Workspace) {
    let Some(pointer) = workspace.pointer.filter(|_| workspace.tool == Tool::Zone) else { return };
    let (camera, brush) = (&workspace.camera, workspace.settings.brush);
    let erases = brush.erases != painter.ctx().input(|input| input.modifiers.shift);
    let colour = if erases { theme::INK } else { theme::zone(brush.kind) };
    if let Gesture::Painting(painting) = &workspace.gesture
        && let Some(stroke) =
            painting.zones.first().and_then(|&id| workspace.session.document().zone(id)?.strokes.last())
    {
        painter
            .line(stroke.points.iter().map(|&point| camera.screen_from_map(point)).collect(), Line::new(1.5, colour));
    }
    for line in [Line::new(3.5, Color32::from_white_alpha(170)), Line::new(1.5, colour)] {
        painter.circle_stroke(camera.screen_from_map(pointer), brush.radius_points, line);
    }
}

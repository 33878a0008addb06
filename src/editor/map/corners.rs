//! Draws what the selected road is made of: its corners with their radii, its leg's switch, and its marks.

use eframe::egui::epaint::CubicBezierShape;
use eframe::egui::{Color32, Painter, Pos2, Shape, Stroke, vec2};
use glam::{DVec2, Vec3Swizzles};

use super::labels::{Kind, Labels};
use crate::editor::gesture::Handle;
use crate::editor::paint::{diamond, visible_runs};
use crate::editor::theme;
use crate::editor::tools::CornerView;
use crate::editor::workspace::Workspace;
use crate::quantity::units;

const SWITCH_RADIUS_POINTS: f32 = 9.0;
/// More pins than this are a surveyed profile, which only the plot can show.
const MAX_PINS: usize = 30;

/// Under the roads.
pub fn paint_guides(painter: &Painter, workspace: &Workspace) {
    let (Some(road), Workspace { design, camera, .. }) = (workspace.design.selected_road(), workspace) else { return };
    let on_screen = |point: DVec2| camera.screen().expand(2000.0).clamp(camera.screen_from_map(point));
    let points: Vec<DVec2> = road.stops().filter_map(|stop| design.session.document().locate(&stop.anchor)).collect();
    for (leg, _) in points.windows(2).zip(road.drawn_legs()).filter(|&(_, is_drawn)| is_drawn && !road.has_locks()) {
        painter.line_segment(
            [leg[0], leg[1]].map(|end| camera.screen_from_map(end)),
            Stroke::new(1.0, theme::INK.gamma_multiply(0.7)),
        );
    }
    let Some(laid) = design.selected_whole() else { return };
    let width = (f64::from(laid.request.class.width) / camera.metres_per_point()) as f32 + 14.0;
    for range_m in design.stretch_ranges_m() {
        let within = laid.summary.stations.iter().filter(|at| range_m.contains(&at.distance_m));
        for run in visible_runs(within.map(|at| on_screen(at.position.xy())), camera.screen()) {
            painter.line(run, Stroke::new(width, theme::LOCKED.gamma_multiply(0.55)));
        }
    }
}

pub fn paint_pins(painter: &Painter, Workspace { design, camera, .. }: &Workspace) {
    let marks = design.selected_whole().map_or(&[][..], |laid| &laid.request.marks);
    let pins: Vec<DVec2> = marks.iter().filter(|mark| mark.height.is_some()).map(|mark| mark.at).collect();
    for &pin in pins.iter().filter(|_| pins.len() <= MAX_PINS) {
        diamond(painter, camera.screen_from_map(pin), 4.5, theme::LOCKED);
    }
}

/// For a radius or a leg.
pub fn paint_corner_handle(
    painter: &Painter,
    labels: &mut Labels,
    workspace: &Workspace,
    handle: Handle,
    centre: Pos2,
    is_active: bool,
) {
    let Some(road) = workspace.design.selected_road() else { return };
    match handle {
        Handle::Radius { stop, .. } => {
            let view = is_active.then(|| workspace.corner_views(&road).get(stop).copied()).flatten().flatten();
            view.iter().for_each(|view| paint_circle(painter, labels, workspace, view, centre));
            painter.circle(centre, if is_active { 5.0 } else { 3.5 }, Color32::WHITE, Stroke::new(2.0, theme::LOCKED));
        }
        Handle::Leg { leg, .. } => {
            let (fill, ink) = if is_active { (theme::ACCENT, theme::INK) } else { (theme::INK, Color32::WHITE) };
            painter.circle(centre, SWITCH_RADIUS_POINTS, fill, Stroke::new(1.2, Color32::WHITE));
            // It shows what a click would make of the leg.
            let bend = if road.drawn_legs().nth(leg) == Some(true) { 11.0 } else { 0.0 };
            let points =
                [vec2(-5.5, 0.0), vec2(-1.0, -bend), vec2(1.0, bend), vec2(5.5, 0.0)].map(|offset| centre + offset);
            painter.add(CubicBezierShape::from_points_stroke(
                points,
                false,
                Color32::TRANSPARENT,
                Stroke::new(1.8, ink),
            ));
        }
        _ => {}
    }
    labels.avoid_mark(centre, SWITCH_RADIUS_POINTS);
}

fn paint_circle(
    painter: &Painter,
    labels: &mut Labels,
    Workspace { camera, .. }: &Workspace,
    view: &CornerView,
    handle: Pos2,
) {
    let (centre, stroke) = (camera.screen_from_map(view.centre()), Stroke::new(1.2, theme::LOCKED));
    painter.circle_stroke(centre, (view.radius_m / camera.metres_per_point()) as f32, stroke);
    painter.add(Shape::line_segment([camera.screen_from_map(view.at), handle], stroke));
    labels.add_beside(Kind::Problem, format!("radius {}", units::metres(view.radius_m)), theme::LOCKED, handle, 8.0);
}

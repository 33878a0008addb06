//! The λ explorer's routes, as ghosts on the map.

use eframe::egui::{Color32, Painter, Pos2, Stroke};
use glam::Vec3Swizzles;

use super::labels::{Kind, Labels};
use super::roads::outlines;
use crate::editor::theme;
use crate::editor::workspace::Workspace;
use crate::solve::Alternative;

const REACH_POINTS: f64 = 7.0;

pub fn ghost_at(workspace: &Workspace, screen: Pos2) -> Option<usize> {
    let (point, reach_m) =
        (workspace.camera.map_from_screen(screen), REACH_POINTS * workspace.camera.metres_per_point());
    let apart_m = |route: &Alternative| {
        route.parts.iter().map(|part| part.centreline().project(point).apart_m).fold(f64::INFINITY, f64::min)
    };
    let near = workspace.explorer.routes.iter().map(apart_m).enumerate().filter(|&(_, apart_m)| apart_m < reach_m);
    near.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(index, _)| index)
}

pub fn paint_ghosts(painter: &Painter, workspace: &Workspace) {
    let strength = if workspace.explorer.hovered().is_some() { 0.45 } else { 0.9 };
    for route in &workspace.explorer.routes {
        paint_route(painter, workspace, route, 2.4, strength);
    }
}

/// The one that is pointed at goes over the roads.
pub fn paint_hovered_ghost(painter: &Painter, labels: &mut Labels, workspace: &Workspace) {
    let Some(route) = workspace.explorer.hovered().map(|index| &workspace.explorer.routes[index]) else { return };
    paint_route(painter, workspace, route, 4.5, 1.0);
    let spline = &route.parts[0].alignment.spline;
    let middle = spline.point_at(spline.length() / 2.0).xy();
    let at = workspace.camera.screen_from_map(workspace.pointer.unwrap_or(middle));
    labels.add_beside(Kind::HoveredRoute, route.to_string(), theme::INK, at, 12.0);
}

fn paint_route(painter: &Painter, workspace: &Workspace, route: &Alternative, width: f32, strength: f32) {
    for line in route.parts.iter().flat_map(|part| outlines(workspace, part)) {
        painter.line(line.clone(), Stroke::new(width + 1.8, Color32::WHITE.gamma_multiply(0.8 * strength)));
        painter.line(line, Stroke::new(width, theme::lambda(route.lambdas[0]).gamma_multiply(strength)));
    }
}

//! Roads that could be, or were: the λ explorer's routes, the better road on offer, and the road before λ changed.

use std::sync::Arc;

use eframe::egui::{Color32, Painter, Pos2, Shape, Stroke};
use glam::Vec3Swizzles;

use super::labels::{Kind, Labels, darkened};
use super::roads::outlines;
use crate::editor::explorer::route_letter;
use crate::editor::theme;
use crate::editor::workspace::Workspace;
use crate::road::LaidRoad;

const REACH_POINTS: f64 = 7.0;
/// Among these many points along a ghost, its label goes to the one furthest from the road.
const LABEL_CANDIDATES: usize = 40;

/// In points, if that is within reach.
fn nearness(workspace: &Workspace, parts: &[Arc<LaidRoad>], screen: Pos2) -> Option<f64> {
    let point = workspace.camera.map_from_screen(screen);
    let apart_m = parts.iter().map(|part| part.centreline().project(point).apart_m).reduce(f64::min)?;
    Some(apart_m / workspace.camera.metres_per_point()).filter(|&points| points < REACH_POINTS)
}

pub fn route_at(workspace: &Workspace, screen: Pos2) -> Option<usize> {
    let routes = workspace.explorer.routes.iter().enumerate();
    let near = routes.filter_map(|(index, route)| Some((index, nearness(workspace, &route.parts, screen)?)));
    near.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(index, _)| index)
}

pub fn is_offer_at(workspace: &Workspace, screen: Pos2) -> bool {
    workspace.offers.best.as_ref().is_some_and(|offer| nearness(workspace, &offer.parts, screen).is_some())
}

pub fn paint_ghosts(painter: &Painter, labels: &mut Labels, workspace: &Workspace) {
    let strength = if workspace.explorer.hovered().is_some() { 0.45 } else { 0.9 };
    for (index, route) in workspace.explorer.routes.iter().enumerate() {
        paint_line(painter, workspace, &route.parts, Stroke::new(2.4, theme::route(index).gamma_multiply(strength)));
        label(labels, workspace, &route.parts, route_letter(index).to_string(), theme::route(index));
    }
    if let Some(before) = workspace.design.before_tuning() {
        for line in before.parts.iter().flat_map(|part| outlines(workspace, part)) {
            painter.line(line.clone(), Stroke::new(4.0, Color32::from_white_alpha(150)));
            painter.extend(Shape::dashed_line(&line, Stroke::new(2.0, theme::INK), 6.0, 4.0));
        }
        label(labels, workspace, &before.parts, format!("was λ {}", before.lambda.get()), theme::INK);
    }
    if let Some(offer) = &workspace.offers.best {
        let width = if workspace.hover.is_over_offer { 4.5 } else { 2.6 };
        paint_line(painter, workspace, &offer.parts, Stroke::new(width, theme::OFFER));
        label(
            labels,
            workspace,
            &offer.parts,
            format!("{:.0}% cheaper: click to take it", 100.0 * offer.saving),
            theme::OFFER,
        );
    }
}

/// The one that is pointed at goes over the roads.
pub fn paint_hovered_route(painter: &Painter, workspace: &Workspace) {
    if let Some(index) = workspace.explorer.hovered() {
        paint_line(painter, workspace, &workspace.explorer.routes[index].parts, Stroke::new(4.5, theme::route(index)));
    }
}

fn paint_line(painter: &Painter, workspace: &Workspace, parts: &[Arc<LaidRoad>], stroke: Stroke) {
    for line in parts.iter().flat_map(|part| outlines(workspace, part)) {
        painter
            .line(line.clone(), Stroke::new(stroke.width + 1.8, Color32::from_white_alpha(stroke.color.a() / 5 * 4)));
        painter.line(line, stroke);
    }
}

fn label(labels: &mut Labels, workspace: &Workspace, parts: &[Arc<LaidRoad>], text: String, colour: Color32) {
    let (camera, Some(stations)) = (&workspace.camera, parts.first().map(|part| &part.summary.stations)) else {
        return;
    };
    let points = stations.iter().step_by(stations.len() / LABEL_CANDIDATES + 1).map(|station| station.position.xy());
    let apart_m = |at| workspace.design.selected_whole().map_or(0.0, |road| road.centreline().project(at).apart_m);
    let in_view = points.filter(|&at| camera.screen().contains(camera.screen_from_map(at)));
    if let Some(at) = in_view.max_by(|&a, &b| apart_m(a).total_cmp(&apart_m(b))) {
        labels.add_beside(Kind::Ghost, text, darkened(colour), camera.screen_from_map(at), 3.0);
    }
}

//! What is drawn flat over the 3D view: names, problems, the selected road's cursor, and a compass.

use eframe::egui::{Align2, Color32, FontId, Painter, Stroke, vec2};
use glam::{DVec3, Vec3Swizzles};

use crate::editor::label_placer::{LabelPlacer, LabelSpot};
use crate::editor::notices::sentence;
use crate::editor::orbit::{View, ground_or_water_m};
use crate::editor::paint::{halo_text, label_galley, plate_colour, ring, text_colour, warning_sign};
use crate::editor::theme;
use crate::editor::workspace::Workspace;

use crate::solve::{RoadProblem, Solution};

const MAX_SIGNS: usize = 40;
const MAX_NAMES: usize = 16;
const PIN_POINTS: f32 = 22.0;

pub fn paint_labels(painter: &Painter, workspace: &Workspace, view: &View) {
    let (terrain, mut room) = (workspace.design.session.terrain(), LabelPlacer::new(view.screen));
    let mut places: Vec<_> = (workspace.design.session.document().places.iter())
        .map(|place| (place, place.at.extend(ground_or_water_m(terrain, place.at))))
        .filter(|&(_, point)| view.sees(point, 0.0))
        .collect();
    places.sort_by(|a, b| a.1.distance_squared(view.eye).total_cmp(&b.1.distance_squared(view.eye)));
    for (place, point) in places.into_iter().take(MAX_NAMES) {
        let Some(projection) = view.screen_from_map(point).filter(|_| !view.is_hidden(terrain, point)) else {
            continue;
        };
        let head = projection - vec2(0.0, PIN_POINTS);
        let galley = label_galley(painter, place.name.clone(), 14.0);
        if let Some(rect) =
            room.claim(galley.size(), &[LabelSpot { at: head, anchor: Align2::CENTER_BOTTOM }], |_| true)
        {
            let colour = if workspace.design.selection.has_place(place.id) { theme::ACCENT } else { Color32::WHITE };
            painter.line_segment([projection, head], Stroke::new(1.4, colour));
            halo_text(painter, rect.min, 0.0, galley, theme::INK);
        }
    }
    let laid = workspace.design.selected_whole();
    if let Some((laid, distance_m)) = laid.zip(workspace.hover.along_road_m())
        && let Some(at) = view.screen_from_map(laid.alignment.spline.point_at(distance_m))
    {
        ring(painter, at, 8.0, theme::ACCENT);
    }
    for point in problem_points(&workspace.design.session.solution).take(MAX_SIGNS) {
        view.screen_from_map(point).into_iter().for_each(|at| warning_sign(painter, at - vec2(0.0, 12.0)));
    }
    paint_compass(painter, view);
}

pub fn paint_problem(painter: &Painter, view: &View, cause: &str) {
    let galley =
        painter.layout(sentence(cause), FontId::proportional(13.0), text_colour(painter), 0.7 * view.screen.width());
    let rect = Align2::CENTER_BOTTOM.anchor_size(view.screen.center_bottom() - vec2(0.0, 16.0), galley.size());
    painter.rect_filled(rect.expand(6.0), 4.0, plate_colour(painter));
    painter.galley(rect.min, galley, text_colour(painter));
}

/// Where a limit is broken, or a search got stuck.
fn problem_points(solution: &Solution) -> impl Iterator<Item = DVec3> {
    solution.roads.iter().flat_map(|road| {
        let broken = road
            .laid()
            .into_iter()
            .flat_map(|laid| road.violations.iter().map(|own| laid.alignment.spline.point_at(own.from_m)));
        let stuck = road.problem().and_then(RoadProblem::blocked_at);
        broken.chain(stuck.map(|at| at.extend(ground_or_water_m(&solution.terrain.ground, at))))
    })
}

fn paint_compass(painter: &Painter, view: &View) {
    let (centre, ahead) = (view.screen.right_top() + vec2(-30.0, 30.0), view.forward.xy().normalize().as_vec2());
    let north = vec2(-ahead.x, -ahead.y);
    painter.circle_filled(centre, 20.0, plate_colour(painter));
    painter.arrow(centre - north * 13.0, north * 16.0, Stroke::new(1.5, text_colour(painter)));
    painter.text(centre + north * 11.0, Align2::CENTER_CENTER, "N", FontId::proportional(12.0), text_colour(painter));
}

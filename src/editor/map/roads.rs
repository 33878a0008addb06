//! Draws the roads, with their bridges and tunnels.

use std::ops::RangeInclusive;

use eframe::egui::{Color32, Painter, Pos2, Shape, Stroke};
use glam::Vec3Swizzles;

use crate::editor::colouring::Colouring;
use crate::editor::design::Design;
use crate::editor::gesture::Gesture;
use crate::editor::layers::symbol_points;
use crate::editor::paint::visible_runs;
use crate::editor::road_style::RoadStyle;
use crate::editor::theme;
use crate::editor::tools::Pick;
use crate::editor::workspace::Workspace;
use crate::project::RoadId;
use crate::road::{LaidRoad, SpanKind};
use crate::solve::{RoadState, SolvedRoad};

/// Curves are drawn as straight pieces about this long.
const PIECE_POINTS: f64 = 2.5;
const MAX_REQUESTS_SHOWN: usize = 50;

#[derive(Clone, Copy)]
struct StrokePoint {
    at: Pos2,
    width: f32,
    colour: Color32,
    span: Option<SpanKind>,
}

/// All the casings go under all the surfaces, so that roads flow into each other at junctions. Spans go on top.
pub fn paint_roads(painter: &Painter, workspace: &Workspace, hovered: Pick) {
    let (document, solution) = (workspace.design.session.document(), &workspace.design.session.solution);
    let (selection, in_view) = (&workspace.design.selection, workspace.camera.bounds(20.0));
    let is_in_crowd = workspace.layers.shows_crowd();
    let is_outlined = |road: &&SolvedRoad| {
        if is_in_crowd {
            (selection.road_id().is_some() && workspace.design.is_selected(road))
                || matches!(hovered, Pick::Road { id, .. } if id == road.id)
        } else {
            road.laid().is_some_and(|laid| laid.centreline().comes_into(in_view))
        }
    };
    let is_current = |road: &&SolvedRoad| workspace.design.session.is_current(road);
    let mut roads: Vec<&SolvedRoad> = solution.roads.iter().filter(is_outlined).filter(is_current).collect();
    roads.sort_by_key(|road| workspace.design.is_selected(road));
    let hovered_source =
        if let Pick::Road { id, .. } = hovered { solution.road(id).map(|road| road.source) } else { None };
    let (mut runs, mut dashes) = (Vec::new(), Vec::new());
    for (road, laid) in roads.iter().filter_map(|road| Some((road, road.laid()?))) {
        let (style, is_selected) = (RoadStyle::of(&laid.request.class), workspace.design.is_selected(road));
        let is_hovered = hovered_source == Some(road.source);
        let colour = style.fill().lerp_to_gamma(
            theme::ACCENT,
            if is_selected {
                1.0
            } else if is_hovered {
                0.45
            } else {
                0.0
            },
        );
        paint_halos(painter, workspace, road, laid, is_selected || is_hovered);
        let own = flatten(workspace, laid, 0.0..=f64::INFINITY, colour);
        dashes.extend(style.dash_points().into_iter().flat_map(|points| dashes_on(&own, points)));
        runs.extend(own);
    }
    let of_kind = |span: Option<SpanKind>| {
        runs.iter()
            .flat_map(|run| stretches(run, |a, b| a.span == b.span))
            .filter(move |stretch| stretch[0].span == span)
    };
    of_kind(Some(SpanKind::Tunnel)).for_each(|stretch| paint_tunnel(painter, stretch));
    of_kind(None).for_each(|stretch| paint_band(painter, stretch, 2.2, theme::INK));
    of_kind(None).for_each(|stretch| paint_surface(painter, stretch));
    for stretch in of_kind(Some(SpanKind::Bridge)) {
        paint_bridge(painter, stretch);
        paint_surface(painter, stretch);
    }
    painter.extend(dashes);
    paint_shared(painter, workspace);

    let failed = solution.roads.iter().filter(|road| matches!(road.state, RoadState::Failed(_))).filter(is_current);
    failed.for_each(|road| paint_request(painter, workspace, road.id));
    // The solution has the document's roads in order, so only those at the end can be missing from it.
    let unsolved = document.roads.iter().rev().take_while(|road| solution.road(road.id).is_none());
    unsolved.take(MAX_REQUESTS_SHOWN).for_each(|road| paint_request(painter, workspace, road.id));
}

/// The stretches of its centre line that are on screen.
pub fn outlines(workspace: &Workspace, road: &LaidRoad) -> impl Iterator<Item = Vec<Pos2>> {
    let runs = flatten(workspace, road, 0.0..=f64::INFINITY, theme::ROAD);
    runs.into_iter().map(|run| run.iter().map(|vertex| vertex.at).collect())
}

/// Under the road: blue where it is locked, and red where it breaks a limit.
fn paint_halos(painter: &Painter, workspace: &Workspace, road: &SolvedRoad, laid: &LaidRoad, is_lit: bool) {
    let halo = |[from_m, to_m]: [f64; 2], extra_width: f32, colour: Color32| {
        flatten(workspace, laid, from_m..=to_m, colour)
            .iter()
            .for_each(|run| paint_band(painter, run, extra_width, colour));
    };
    if let Gesture::Locking(locking) = &workspace.gesture
        && workspace.design.selection.road_id() == Some(road.id)
    {
        halo(locking.ends_m(), 14.0, if locking.locks { theme::LOCKED } else { Color32::WHITE });
    }
    if is_lit && workspace.settings.colouring != Colouring::Plain {
        halo([0.0, f64::INFINITY], 6.5, theme::ACCENT);
    }
    for stretch in laid.request.locked() {
        let from_m = laid.centreline().project(stretch.alignment.ends()[0].xy()).distance_m;
        let from_m = if from_m + stretch.alignment.spline.length() > laid.alignment.spline.length() + 1.0 {
            0.0
        } else {
            from_m
        };
        halo([from_m, from_m + stretch.alignment.spline.length()], 6.5, theme::LOCKED);
    }
    road.violations
        .iter()
        .for_each(|violation| halo([violation.from_m - 1.0, violation.to_m + 1.0], 9.0, theme::FAILED_ROAD));
}

/// The other roads that the selected one's trip runs on.
fn paint_shared(painter: &Painter, workspace: &Workspace) {
    let solution = &workspace.design.session.solution;
    let Some(road) = workspace
        .design
        .selection
        .road_id()
        .and_then(|id| solution.road(id))
        .filter(|road| !matches!(road.state, RoadState::Failed(_)))
    else {
        return;
    };
    for shared in solution.shared_runs(workspace.design.session.document(), road.source) {
        let range_m = shared.from_m.min(shared.to_m)..=shared.from_m.max(shared.to_m);
        for run in flatten(workspace, solution.network.road(shared.road), range_m, theme::ACCENT) {
            let line: Vec<Pos2> = run.iter().map(|vertex| vertex.at).collect();
            painter.extend(Shape::dashed_line(&line, Stroke::new(run[0].width.min(6.0), theme::ACCENT), 6.0, 5.0));
        }
    }
}

/// A road that failed, or has yet to be solved, shows as the straight lines it was asked to join.
fn paint_request(painter: &Painter, workspace: &Workspace, id: RoadId) {
    let (Workspace { design: Design { session, .. }, camera, .. }, Some(road)) =
        (workspace, workspace.design.intent_of(id))
    else {
        return;
    };
    let waypoints = road.waypoints().filter_map(|waypoint| session.document().locate(&waypoint.anchor));
    let stroke =
        Stroke::new(2.0, if session.solution.problem(road.id).is_some() { theme::FAILED_ROAD } else { theme::INK });
    let reach = camera.screen().expand(1e4);
    for run in visible_runs(waypoints.map(|point| reach.clamp(camera.screen_from_map(point))), camera.screen()) {
        painter.extend(Shape::dashed_line(&run, stroke, 8.0, 6.0));
    }
}

/// The stretches on screen. Off screen it strides by the distance to the screen, so zooming in costs nothing.
fn flatten(
    workspace: &Workspace,
    road: &LaidRoad,
    range_m: RangeInclusive<f64>,
    plain_colour: Color32,
) -> Vec<Vec<StrokePoint>> {
    let (camera, length_m) = (&workspace.camera, road.alignment.spline.length().min(*range_m.end()));
    let (scale_m, width_m) = (camera.metres_per_point(), f64::from(road.request.class.width));
    let symbol = symbol_points(width_m);
    let view = camera.screen().expand(symbol + (width_m / scale_m) as f32 + 2.0 * PIECE_POINTS as f32);
    let mut runs = vec![Vec::new()];
    let mut distance_m = range_m.start().max(0.0);
    loop {
        let jet = road.alignment.spline.jet_at(distance_m);
        let at = camera.screen_from_map(jet.position.xy());
        let width =
            ((road.request.class.template().section(jet.curvature_per_m()).width_m / scale_m) as f32).max(symbol);
        match runs.last_mut() {
            Some(run) if view.contains(at) => {
                let colour = workspace
                    .settings
                    .colouring
                    .colour(road, road.summary.station_near(distance_m))
                    .unwrap_or(plain_colour);
                run.push(StrokePoint { at, width, colour, span: road.alignment.span_at(distance_m) });
            }
            Some(run) if run.is_empty() => {}
            _ => runs.push(Vec::new()),
        }
        if distance_m >= length_m {
            runs.retain(|run| run.len() > 1);
            return runs;
        }
        let stride = f64::from(view.distance_to_pos(at).max(width / 8.0)).max(PIECE_POINTS);
        distance_m = (distance_m + stride * scale_m).min(length_m);
    }
}

fn dashes_on(runs: &[Vec<StrokePoint>], dash_points: f32) -> impl Iterator<Item = Shape> {
    let open = runs
        .iter()
        .flat_map(|run| stretches(run, |a, b| a.span == b.span))
        .filter(|stretch| stretch[0].span != Some(SpanKind::Tunnel));
    open.flat_map(move |stretch| {
        let line: Vec<Pos2> = stretch.iter().map(|point| point.at).collect();
        Shape::dashed_line(&line, Stroke::new(stretch[0].width.min(4.0), theme::INK), dash_points, dash_points)
    })
}

fn paint_surface(painter: &Painter, stretch: &[StrokePoint]) {
    stretches(stretch, |a, b| a.colour == b.colour).for_each(|part| paint_band(painter, part, 0.0, part[0].colour));
}

/// Each stretch runs on a piece into the next, so that no seam shows.
fn stretches(
    run: &[StrokePoint],
    is_alike: impl Fn(&StrokePoint, &StrokePoint) -> bool,
) -> impl Iterator<Item = &[StrokePoint]> {
    let mut start = 0;
    let with_next = move |chunk: &[StrokePoint]| {
        let stretch = &run[start..(start + chunk.len() + 2).min(run.len())];
        start += chunk.len();
        stretch
    };
    run.chunk_by(is_alike).map(with_next).filter(|stretch| stretch.len() > 1)
}

/// One line for each run of equal width.
fn paint_band(painter: &Painter, stretch: &[StrokePoint], extra_width: f32, colour: Color32) {
    let width_step = |vertex: &StrokePoint| (vertex.width * 2.0) as u32;
    for part in stretches(stretch, |a, b| width_step(a) == width_step(b)) {
        let width = part[0].width + extra_width;
        let turns_tightly = |three: &[StrokePoint]| {
            let (before, after) = (three[1].at - three[0].at, three[2].at - three[1].at);
            (before.normalized() - after.normalized()).length() * width > 2.0 * before.length()
        };
        if width > 8.0 && part.windows(3).any(turns_tightly) {
            // egui's mitred joins would spike there.
            for pair in part.windows(2) {
                painter.line_segment([pair[0].at, pair[1].at], Stroke::new(width, colour));
                painter.circle_filled(pair[1].at, width / 2.0, colour);
            }
        } else {
            painter.line(part.iter().map(|vertex| vertex.at).collect(), Stroke::new(width, colour));
        }
    }
}

/// The line `out` points beyond the road's edge on one side.
fn edge(stretch: &[StrokePoint], side: f32, out: f32) -> Vec<Pos2> {
    let offset = |(index, vertex): (usize, &StrokePoint)| {
        let along = stretch[(index + 1).min(stretch.len() - 1)].at - stretch[index.saturating_sub(1)].at;
        vertex.at + along.normalized().rot90() * side * (vertex.width / 2.0 + out)
    };
    stretch.iter().enumerate().map(offset).collect()
}

fn has_room_for_ends(stretch: &[StrokePoint]) -> bool {
    stretch[0].at.distance(stretch[stretch.len() - 1].at) > 24.0
}

/// Parapets with splayed ends, as on a survey map.
fn paint_bridge(painter: &Painter, stretch: &[StrokePoint]) {
    paint_band(painter, stretch, 4.5, Color32::from_gray(235));
    paint_band(painter, stretch, 1.4, theme::INK);
    for side in [-1.0, 1.0] {
        let (mut parapet, splayed) = (edge(stretch, side, 2.6), edge(stretch, side, 6.0));
        let last = parapet.len() - 1;
        let wing = |end: usize, inner: usize| splayed[end] + (parapet[end] - parapet[inner]).normalized() * 3.5;
        let [first_wing, last_wing] = [wing(0, 1), wing(last, last - 1)];
        if has_room_for_ends(stretch) {
            parapet.insert(0, first_wing);
            parapet.push(last_wing);
        }
        painter.line(parapet, Stroke::new(1.6, theme::INK));
    }
}

/// Dashed edges between two portals.
fn paint_tunnel(painter: &Painter, stretch: &[StrokePoint]) {
    for side in [-1.0, 1.0] {
        painter.extend(Shape::dashed_line(&edge(stretch, side, 0.6), Stroke::new(1.3, theme::INK), 4.0, 3.0));
    }
    painter.line(
        stretch.iter().map(|vertex| vertex.at).collect(),
        Stroke::new(stretch[0].width, stretch[0].colour.gamma_multiply(0.45)),
    );
    let [left, right] = [-1.0, 1.0].map(|side| edge(stretch, side, 4.0));
    for end in [0, stretch.len() - 1].into_iter().filter(|_| has_room_for_ends(stretch)) {
        painter.line_segment([left[end], right[end]], Stroke::new(2.6, theme::INK));
    }
}

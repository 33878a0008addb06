//! Draws the ellipses that bound each leg's detour.

use std::f64::consts::TAU;

use eframe::egui::{Align2, Color32, Painter, Shape, Stroke, vec2};
use glam::DVec2;

use super::Camera;
use super::strokes::{halo_text, visible_runs};
use crate::editor::notices::sentence;
use crate::editor::theme;
use crate::editor::workspace::{Selection, Workspace};
use crate::road::{LaidRoad, Leg};
use crate::route::Ellipse;
use crate::solve::Source;
use crate::units;

const OUTLINE_POINTS: u32 = 360;

impl Workspace {
    /// The G that the lemma is shown with: the leg's own or the whole map's.
    pub fn shown_gradient(&self, leg: &Leg) -> f64 {
        let map_wide =
            self.session.terrain().steepest_gradient_if_known().filter(|_| self.settings.uses_map_wide_gradient);
        map_wide.unwrap_or(leg.bound.gradient)
    }

    pub fn shown_lemma(&self, road: &LaidRoad, leg: &Leg) -> Ellipse {
        Ellipse::lemma(leg.bound.lemma.foci, self.shown_gradient(leg), road.request.lambda)
    }
}

/// For the roads that the λ slider acts on. With several, only the geodesics' tight ellipses are drawn, faintly.
/// Returns a caption for each of the selected road's legs, to go on top of the map.
pub fn paint_bounds(painter: &Painter, workspace: &Workspace) -> Vec<String> {
    let (camera, is_selected) = (&workspace.camera, workspace.selection.road_id().is_some());
    let mut captions = Vec::new();
    let roads = workspace.session.solution.roads.iter().filter(|road| match workspace.selection {
        Selection::Nothing => matches!(road.source, Source::Drawn(_)),
        selection => selection.road_id() == Some(road.id),
    });
    // The bound says nothing of geometry that was not searched for.
    let roads = roads.filter_map(|road| road.laid()).filter(|laid| laid.request.stretches.is_empty());
    for laid in roads.filter(|laid| is_selected || !laid.request.class.is_engineered) {
        let is_labelled = is_selected && laid.legs.len() <= 3;
        for (index, leg) in laid.legs.iter().enumerate() {
            let tight_colour = theme::TIGHT.gamma_multiply(if is_selected { 1.0 } else { 0.35 });
            let shows_tight =
                paint_ellipse(painter, camera, &leg.bound.tight, tight_colour, false, is_labelled.then_some("tight"));
            let lemma = workspace.shown_lemma(laid, leg);
            let lemma_colour = theme::LEMMA.gamma_multiply(if leg.bound.lemma_holds { 1.0 } else { 0.5 });
            let lemma_name = if leg.bound.lemma_holds { "lemma" } else { "lemma (doesn't apply)" };
            let shows_lemma = is_selected
                && paint_ellipse(painter, camera, &lemma, lemma_colour, true, is_labelled.then_some(lemma_name));
            if !is_labelled {
                continue;
            }
            painter.line_segment(
                lemma.foci.map(|focus| camera.screen_from_map(focus)),
                Stroke::new(1.0, theme::INK.gamma_multiply(0.4)),
            );
            let remarks = [
                (!leg.bound.lemma_holds).then_some("the lemma doesn't apply: the straight line is not an allowed road"),
                (leg.bound.lemma_holds && !shows_lemma).then_some("the lemma ellipse is out of view"),
                (!shows_tight).then_some("the tight ellipse is out of view"),
            ];
            let figures = format!(
                "{}Distance D {}    ground slope G {:.0}%    detour ×{:.2}",
                if laid.legs.len() > 1 { format!("Leg {}    ", index + 1) } else { String::new() },
                units::metres(leg.bound.chord_m()),
                100.0 * workspace.shown_gradient(leg),
                leg.detour_ratio(),
            );
            captions.push(
                remarks.into_iter().flatten().fold(figures, |caption, remark| caption + "\n" + &sentence(remark)),
            );
        }
    }
    captions
}

/// Returns whether any of its outline is on screen.
fn paint_ellipse(
    painter: &Painter,
    camera: &Camera,
    ellipse: &Ellipse,
    colour: Color32,
    is_dashed: bool,
    name: Option<&str>,
) -> bool {
    let point_at = |step: u32| {
        let on_circle = DVec2::from_angle(TAU * f64::from(step) / f64::from(OUTLINE_POINTS));
        let on_axes = on_circle * DVec2::new(ellipse.semi_major_m, ellipse.semi_minor_m);
        camera.screen_from_map(ellipse.centre() + ellipse.axis().rotate(on_axes))
    };
    let runs = visible_runs((0..=OUTLINE_POINTS).map(point_at), camera.screen());
    for run in &runs {
        let is_too_long_to_dash = run[0].distance(run[1]) > 2000.0;
        if is_dashed && !is_too_long_to_dash {
            painter.extend(Shape::dashed_line(run, Stroke::new(1.8, colour), 9.0, 5.0));
        } else {
            painter.line(run.clone(), Stroke::new(1.8, colour));
        }
    }
    // The two names go on opposite sides, so that they don't collide when the ellipses are close.
    let first_step = if is_dashed { OUTLINE_POINTS / 4 } else { 3 * OUTLINE_POINTS / 4 };
    let room = camera.screen().shrink2(vec2(90.0, 40.0));
    if let Some(name) = name
        && let Some(at) = (first_step..first_step + OUTLINE_POINTS).map(point_at).find(|&at| room.contains(at))
    {
        // Just outside the outline, where a thin ellipse's own road can't cover it.
        let at = at + (at - camera.screen_from_map(ellipse.centre())).normalized() * 12.0;
        halo_text(painter, at, Align2::CENTER_CENTER, name, 13.0, colour.to_opaque().lerp_to_gamma(theme::INK, 0.35));
    }
    !runs.is_empty()
}

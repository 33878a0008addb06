//! Draws the ellipses that bound each leg's detour.

use std::f64::consts::TAU;

use eframe::egui::{Align2, Color32, Painter, Pos2, Shape, Stroke, vec2};
use glam::DVec2;

use crate::editor::camera::Camera;
use crate::editor::paint::{halo_text, visible_runs};
use crate::editor::selection::Selection;
use crate::editor::theme;
use crate::editor::workspace::Workspace;
use crate::road::LaidRoad;
use crate::route::Ellipse;
use crate::solve::Source;
use crate::units;

const OUTLINE_POINTS: u32 = 360;
const MAX_FAINT_ELLIPSES: usize = 12;
const REACH_POINTS: f32 = 6.0;

pub const LEMMA_IN_WORDS: &str = "The lemma ellipse is known before any search. Driving straight would cost at most so \
    much, given the steepest slope on the way, and a road that left this ellipse would cost more in length alone. \
    A higher λ or steeper ground makes it wider.";
pub const TIGHT_IN_WORDS: &str = "The tight ellipse is known once a road is found. Any road that left it would cost \
    more in length and climbing than this one, even over level ground, so by that measure the best road is inside it.";
const VOID_LEMMA_IN_WORDS: &str = "It is faint because the straight line is not an allowed road here: it breaks a \
    limit, or crosses water or a zone. So this road may go outside it.";

/// What is to be said about the ellipses, on top of the map.
#[derive(Default)]
pub struct Remarks {
    /// One for each of the selected road's legs.
    pub captions: Vec<String>,
    /// For the ellipse under the pointer.
    pub tooltip: Option<String>,
}

/// For the roads that the λ slider acts on. With several, only the geodesics' tight ellipses are drawn, faintly.
pub fn paint_bounds(painter: &Painter, workspace: &Workspace, pointer: Option<Pos2>) -> Remarks {
    let (Workspace { camera, selection, session, .. }, mut remarks) = (workspace, Remarks::default());
    // The bound says nothing of geometry that was not searched for.
    let is_bounded = |laid: &&std::sync::Arc<LaidRoad>| laid.request.stretches.is_empty();
    let Some(laid) = selection.road_id().and_then(|id| session.solution.laid(id)).filter(is_bounded) else {
        let tuned = session.solution.roads.iter().filter(|road| {
            selection.has_road(road.id) || (*selection == Selection::Nothing && matches!(road.source, Source::Drawn(_)))
        });
        let geodesics =
            tuned.filter_map(|road| road.laid()).filter(is_bounded).filter(|laid| !laid.request.class.is_engineered);
        let legs: Vec<_> = geodesics.flat_map(|laid| &laid.legs).take(MAX_FAINT_ELLIPSES + 1).collect();
        for leg in legs.iter().filter(|_| legs.len() <= MAX_FAINT_ELLIPSES) {
            paint_ellipse(painter, camera, &leg.bound.tight, theme::TIGHT.gamma_multiply(0.35), false, None);
        }
        return remarks;
    };
    let is_labelled = laid.legs.len() <= 3;
    for (index, leg) in laid.legs.iter().enumerate() {
        let (tight, lemma, holds) = (leg.bound.tight, workspace.shown_lemma(laid, leg), leg.bound.lemma_holds);
        let tight_runs = paint_ellipse(painter, camera, &tight, theme::TIGHT, false, is_labelled.then_some("tight"));
        let colour = theme::LEMMA.gamma_multiply(if holds { 1.0 } else { 0.5 });
        let name = if holds { "lemma" } else { "lemma (doesn't apply)" };
        let lemma_runs = paint_ellipse(painter, camera, &lemma, colour, true, is_labelled.then_some(name));
        let is_hovered = |runs: &[Vec<Pos2>]| pointer.is_some_and(|pointer| is_near(runs, pointer));
        if is_hovered(&tight_runs) {
            remarks.tooltip = Some(TIGHT_IN_WORDS.into());
        } else if is_hovered(&lemma_runs) {
            remarks.tooltip = Some(format!("{LEMMA_IN_WORDS} {}", if holds { "" } else { VOID_LEMMA_IN_WORDS }));
        }
        if !is_labelled {
            continue;
        }
        let chord = lemma.foci.map(|focus| camera.screen_from_map(focus));
        painter.line_segment(chord, Stroke::new(1.0, theme::INK.gamma_multiply(0.4)));
        let figures = format!(
            "{}Distance D {}    ground slope G {:.0}%    detour ×{:.2}",
            if laid.legs.len() > 1 { format!("Leg {}    ", index + 1) } else { String::new() },
            units::metres(leg.bound.chord_m()),
            100.0 * workspace.shown_gradient(leg),
            leg.detour_ratio(),
        );
        let lines = [
            Some(figures),
            (!holds && index == 0)
                .then(|| "A straight road would break a rule here, so the dashed lemma ellipse is no bound.".into()),
            size_remark("lemma", &lemma, &lemma_runs, camera).filter(|_| holds),
            size_remark("tight", &tight, &tight_runs, camera),
        ];
        remarks.captions.push(lines.into_iter().flatten().collect::<Vec<_>>().join("\n"));
    }
    remarks
}

fn is_near(runs: &[Vec<Pos2>], pointer: Pos2) -> bool {
    runs.iter().flat_map(|run| run.windows(2)).any(|ends| {
        let step = ends[1] - ends[0];
        let share = ((pointer - ends[0]).dot(step) / step.length_sq().max(1e-6)).clamp(0.0, 1.0);
        pointer.distance(ends[0] + step * share) < REACH_POINTS
    })
}

fn size_remark(name: &str, ellipse: &Ellipse, runs: &[Vec<Pos2>], camera: &Camera) -> Option<String> {
    let [min, max] = camera.bounds(0.0);
    if 2.0 * ellipse.semi_minor_m > (max - min).min_element() || 2.0 * ellipse.semi_major_m > min.distance(max) {
        let [length, width] = [ellipse.semi_major_m, ellipse.semi_minor_m].map(|half_m| units::metres(2.0 * half_m));
        return Some(format!("The {name} ellipse, {length} by {width}, is larger than the view."));
    }
    runs.is_empty().then(|| format!("The {name} ellipse is out of view."))
}

/// Returns the stretches of its outline that are on screen.
fn paint_ellipse(
    painter: &Painter,
    camera: &Camera,
    ellipse: &Ellipse,
    colour: Color32,
    is_dashed: bool,
    name: Option<&str>,
) -> Vec<Vec<Pos2>> {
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
    runs
}

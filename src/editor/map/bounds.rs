//! Draws the ellipses that bound each leg's detour, and says what they mean.

use std::f64::consts::TAU;
use std::sync::Arc;

use eframe::egui::{Align, Align2, Color32, Painter, Pos2, Shape, Stroke};
use glam::DVec2;

use super::labels::{Kind, Labels, darkened};
use crate::editor::camera::Camera;
use crate::editor::paint::visible_runs;
use crate::editor::room::Spot;
use crate::editor::selection::Selection;
use crate::editor::theme;
use crate::editor::workspace::Workspace;
use crate::quantity::units;
use crate::road::{Ellipse, LaidRoad, Leg};
use crate::solve::RoadSource;

const OUTLINE_STEPS: u32 = 360;
const MAX_LABEL_SPOTS: usize = 36;
const MAX_FAINT_ELLIPSES: usize = 12;
const MAX_EXPLAINED_LEGS: usize = 3;
const REACH_POINTS: f32 = 6.0;

/// The designer's names for the method's tight and lemma ellipses.
pub const TIGHT_NAME: &str = "Detour limit";
pub const LEMMA_NAME: &str = "Rough limit";
const TIGHT_CAPTION: &str = "Outside the blue ellipse, a detour is too long for the climb it saves.";
const LEMMA_CAPTION: &str = "The dashed ellipse is a rough limit on detours, known before the search.";
const VOID_LEMMA_CAPTION: &str = "The dashed ellipse applies only where a straight road is possible.";
pub const TIGHT_IN_WORDS: &str = "The detour limit (the tight ellipse) is known once a road is found. Any road that \
    left it would cost more in length and climbing than this one, even over level ground, so by that measure the best \
    road is inside it.";
pub const LEMMA_IN_WORDS: &str = "The rough limit (the lemma ellipse) is known before any search. Driving straight \
    would cost at most so much, given the steepest slope on the way, and a road that left this ellipse would cost more \
    in length alone. A higher λ or steeper ground makes it wider.";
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

/// An ellipse as it lies on screen.
struct Outline<'a> {
    ellipse: Ellipse,
    camera: &'a Camera,
    /// The stretches of it that are in view.
    runs: Vec<Vec<Pos2>>,
}

/// For the roads that the λ slider acts on.
pub fn paint_bounds(painter: &Painter, labels: &mut Labels, workspace: &Workspace, pointer: Option<Pos2>) -> Remarks {
    let (camera, mut remarks) = (&workspace.camera, Remarks::default());
    let Some(laid) = workspace.selected_laid().filter(is_bounded) else {
        paint_faint_bounds(painter, workspace);
        return remarks;
    };
    for (index, leg) in laid.legs.iter().enumerate() {
        let [tight, lemma] = [leg.bound.tight, workspace.shown_lemma(laid, leg)].map(|own| Outline::new(own, camera));
        let holds = leg.bound.lemma_holds;
        tight.paint_solid(painter, theme::TIGHT);
        lemma.paint_dashed(painter, theme::LEMMA.gamma_multiply(if holds { 1.0 } else { 0.5 }));
        if pointer.is_some_and(|pointer| tight.is_near(pointer)) {
            remarks.tooltip = Some(TIGHT_IN_WORDS.into());
        } else if pointer.is_some_and(|pointer| lemma.is_near(pointer)) {
            remarks.tooltip = Some(format!("{LEMMA_IN_WORDS} {}", if holds { "" } else { VOID_LEMMA_IN_WORDS }));
        }
        if laid.legs.len() > MAX_EXPLAINED_LEGS {
            continue;
        }
        let chord = lemma.ellipse.foci.map(|focus| camera.screen_from_map(focus));
        painter.line_segment(chord, Stroke::new(1.0, theme::INK.gamma_multiply(0.4)));
        // They start on opposite sides, so that it is clear which is which when the ellipses are close.
        labels.add(Kind::Remark, TIGHT_NAME.to_lowercase(), darkened(theme::TIGHT), tight.spots(3 * OUTLINE_STEPS / 4));
        let name = LEMMA_NAME.to_lowercase() + if holds { "" } else { " (doesn't apply)" };
        labels.add(Kind::Remark, name, darkened(theme::LEMMA), lemma.spots(OUTLINE_STEPS / 4));

        let number = if laid.legs.len() > 1 { format!("Leg {}    ", index + 1) } else { String::new() };
        let lemma_meaning = if holds { LEMMA_CAPTION } else { VOID_LEMMA_CAPTION };
        let lines = [
            Some(number + &figures(workspace, leg)),
            (index == 0 && tight.is_in_view()).then(|| TIGHT_CAPTION.into()),
            (index == 0 && lemma.is_in_view()).then(|| lemma_meaning.into()),
            tight.size_remark(TIGHT_NAME),
            lemma.size_remark(LEMMA_NAME).filter(|_| holds),
        ];
        remarks.captions.push(lines.into_iter().flatten().collect::<Vec<_>>().join("\n"));
    }
    remarks
}

/// The bound says nothing of geometry that was not searched for.
fn is_bounded(laid: &&Arc<LaidRoad>) -> bool {
    !laid.request.has_locks()
}

/// With several roads, only the geodesics' tight ellipses are drawn.
fn paint_faint_bounds(painter: &Painter, Workspace { camera, selection, session, .. }: &Workspace) {
    let tuned = session.solution.roads.iter().filter(|road| {
        selection.has_road(road.id) || (*selection == Selection::Nothing && matches!(road.source, RoadSource::Drawn(_)))
    });
    let geodesics =
        tuned.filter_map(|road| road.laid()).filter(is_bounded).filter(|laid| !laid.request.class.is_engineered);
    let legs: Vec<_> = geodesics.flat_map(|laid| &laid.legs).take(MAX_FAINT_ELLIPSES + 1).collect();
    for leg in legs.iter().filter(|_| legs.len() <= MAX_FAINT_ELLIPSES) {
        Outline::new(leg.bound.tight, camera).paint_solid(painter, theme::TIGHT.gamma_multiply(0.35));
    }
}

fn figures(workspace: &Workspace, leg: &Leg) -> String {
    format!(
        "Straight distance D {}    steepest ground G {:.0}%    detour ×{:.2}",
        units::metres(leg.bound.chord_m()),
        100.0 * workspace.shown_gradient(leg),
        leg.detour_ratio(),
    )
}

impl<'a> Outline<'a> {
    fn new(ellipse: Ellipse, camera: &'a Camera) -> Self {
        let mut outline = Self { ellipse, camera, runs: Vec::new() };
        outline.runs = visible_runs((0..=OUTLINE_STEPS).map(|step| outline.point(step)), camera.screen());
        outline
    }

    fn point(&self, step: u32) -> Pos2 {
        let on_circle = DVec2::from_angle(TAU * f64::from(step) / f64::from(OUTLINE_STEPS));
        let on_axes = on_circle * DVec2::new(self.ellipse.semi_major_m, self.ellipse.semi_minor_m);
        self.camera.screen_from_map(self.ellipse.centre() + self.ellipse.axis().rotate(on_axes))
    }

    fn is_in_view(&self) -> bool {
        !self.runs.is_empty()
    }

    fn paint_solid(&self, painter: &Painter, colour: Color32) {
        painter.extend(self.runs.iter().map(|run| Shape::line(run.clone(), Stroke::new(1.8, colour))));
    }

    fn paint_dashed(&self, painter: &Painter, colour: Color32) {
        let is_too_long_to_dash = self.runs.iter().any(|run| run[0].distance(run[1]) > 2000.0);
        if is_too_long_to_dash {
            return self.paint_solid(painter, colour);
        }
        painter.extend(self.runs.iter().flat_map(|run| Shape::dashed_line(run, Stroke::new(1.8, colour), 9.0, 5.0)));
    }

    /// Just outside it, spread over all that is in view.
    fn spots(&self, first_step: u32) -> Vec<Spot> {
        let spot = |step: u32| {
            // The outline runs anticlockwise on the map, whose y is up.
            let outward = -(self.point(step + 1) - self.point(step)).normalized().rot90();
            let align = |share: f32| match share {
                ..-0.2 => Align::Max,
                0.2.. => Align::Min,
                _ => Align::Center,
            };
            Spot { at: self.point(step) + 4.0 * outward, anchor: Align2([align(outward.x), align(outward.y)]) }
        };
        let round = first_step..first_step + OUTLINE_STEPS;
        let in_view: Vec<u32> = round.filter(|&step| self.camera.screen().contains(self.point(step))).collect();
        in_view.iter().copied().step_by(in_view.len() / MAX_LABEL_SPOTS + 1).map(spot).collect()
    }

    fn is_near(&self, pointer: Pos2) -> bool {
        self.runs.iter().flat_map(|run| run.windows(2)).any(|ends| {
            let step = ends[1] - ends[0];
            let share = ((pointer - ends[0]).dot(step) / step.length_sq().max(1e-6)).clamp(0.0, 1.0);
            pointer.distance(ends[0] + step * share) < REACH_POINTS
        })
    }

    fn size_remark(&self, name: &str) -> Option<String> {
        let ([min, max], name) = (self.camera.bounds(0.0), name.to_lowercase());
        let [length_m, width_m] = [2.0 * self.ellipse.semi_major_m, 2.0 * self.ellipse.semi_minor_m];
        if width_m > (max - min).min_element() || length_m > min.distance(max) {
            let [length, width] = [length_m, width_m].map(units::metres);
            return Some(format!("The {name}, {length} by {width}, is larger than the view."));
        }
        (!self.is_in_view()).then(|| format!("The {name} is out of view."))
    }
}

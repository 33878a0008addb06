//! The pictures that lie on the map, and what each is asked to show.

mod crowd;
pub mod earthwork;
mod layer;
pub mod searched;
mod stroking;
mod trajectories;

use eframe::egui::{Context, Painter};
use glam::DVec2;

use super::background::{Pace, Same};
use super::camera::Camera;
use super::scenery::Look;
use super::selection::Selection;
use super::session::Session;
use super::settings::{Overlay, Settings};
use crate::simulation::Prediction;
use crate::task::Task;
use crate::terrain::Shot;
use layer::{Layer, Raster, shot_of, visible_shot};
pub use stroking::{stroke_road, symbol_points};

const OVERVIEW_PIXELS: f64 = 768.0;
/// Places on the map's edge overhang it.
const CROWD_MARGIN_POINTS: f32 = 8.0;

pub struct Layers {
    /// The whole map, which shows wherever a pan has outrun the relief.
    overview: Layer<Shading>,
    relief: Layer<Shading>,
    earthwork: Layer<earthwork::Order>,
    searched: Layer<searched::Order>,
    crowd: Layer<crowd::Order>,
    trajectories: Layer<trajectories::Order>,
}

/// All that the layers depend on.
pub struct Subject<'a> {
    pub session: &'a Session,
    pub settings: &'a Settings,
    pub selection: &'a Selection,
    pub camera: &'a Camera,
    pub look: Option<Look>,
    pub prediction: Option<Same<Prediction>>,
}

#[derive(Clone, PartialEq)]
struct Shading {
    look: Look,
    shot: Shot,
}

impl Layers {
    pub fn new(ctx: &Context) -> Self {
        let shade = |Shading { look, shot }, _: &Task| {
            Some(Raster { shot, pixels: look.shader.render(&look.terrain.ground, &shot, look.tint()).into_flattened() })
        };
        Self {
            overview: Layer::new(ctx, Pace::Quick, shade),
            relief: Layer::new(ctx, Pace::Quick, shade),
            earthwork: Layer::new(ctx, Pace::Patient, earthwork::paint),
            searched: Layer::new(ctx, Pace::Patient, searched::paint),
            crowd: Layer::new(ctx, Pace::Quick, crowd::paint),
            trajectories: Layer::new(ctx, Pace::Quick, trajectories::paint),
        }
    }

    pub fn update(&mut self, ctx: &Context, subject: Subject) {
        let Subject { session, settings, selection, camera, look, prediction } = subject;
        let (solution, map_rect) = (Same::of(&session.solution), camera.map_rect());
        let shot = visible_shot(ctx, camera, map_rect);
        let shading = |shot| Some(Shading { look: look.clone()?, shot });
        self.relief.update(shot.and_then(|shot| shading(Shot { has_contours: settings.shows_contours, ..shot })));
        self.overview.update(shading(shot_of([DVec2::ZERO, session.terrain().heights().extent_m()], OVERVIEW_PIXELS)));

        let is_finished = solution.is_final && session.is_settled();
        let carved = shot.filter(|_| is_finished && settings.overlay == Overlay::Earthwork).zip(look);
        self.earthwork.update(carved.map(|(shot, look)| earthwork::Order { solution: solution.clone(), look, shot }));

        let is_traced = is_finished && settings.shows_searched_ground && !session.history.is_mid_gesture();
        let traced = selection.road_id().filter(|_| is_traced);
        // One road's search must not linger under another.
        if self.searched.wanted().map(|old| old.road) != traced {
            self.searched.update(None);
        }
        let document = Same::of(session.document());
        self.searched.update(traced.map(|road| searched::Order { document, solution: solution.clone(), road }));

        self.trajectories
            .update(prediction.zip(shot).map(|(prediction, shot)| trajectories::Order { prediction, shot }));

        let group = if let Selection::Several(group) = selection { Some(group.clone()) } else { None };
        let crowded = visible_shot(ctx, camera, map_rect.expand(CROWD_MARGIN_POINTS))
            .filter(|_| crowd::is_crowded(&solution, camera));
        self.crowd.update(crowded.map(|shot| crowd::Order { solution, shot, colouring: settings.colouring, group }));
    }

    pub fn paint_ground(&self, painter: &Painter, camera: &Camera) {
        let painter = painter.with_clip_rect(camera.map_rect());
        self.overview.paint(&painter, camera);
        self.relief.paint(&painter, camera);
        self.earthwork.paint(&painter, camera);
        self.searched.paint(&painter, camera);
    }

    pub fn paint_crowd(&self, painter: &Painter, camera: &Camera) {
        self.crowd.paint(painter, camera);
    }

    pub fn paint_trajectories(&self, painter: &Painter, camera: &Camera) {
        self.trajectories.paint(painter, camera);
    }

    /// The roads and places are in a picture, so only those that stand out need drawing.
    pub fn shows_crowd(&self) -> bool {
        self.crowd.shot().is_some()
    }

    pub fn shows_searched_ground(&self) -> bool {
        self.searched.shot().is_some()
    }

    pub fn contour_interval_m(&self) -> Option<f64> {
        self.relief.wanted()?.look.shader.contour_interval_m(self.relief.shot()?)
    }

    pub fn tracing(&self) -> Option<&Task> {
        self.searched.running()
    }

    pub fn carving(&self) -> Option<&Task> {
        self.earthwork.running()
    }

    #[cfg(any(test, feature = "unstable"))]
    pub fn is_busy(&self) -> bool {
        [self.overview.running(), self.relief.running(), self.crowd.running(), self.trajectories.running()]
            .iter()
            .any(Option::is_some)
    }
}

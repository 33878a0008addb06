//! The map's painted layers, and what each is asked to show.

use eframe::egui::{Context, Painter};
use glam::DVec2;

use super::layer::{Layer, Raster, shot_of, visible_shot};
use super::{crowd, earthwork, searched, trajectories};
use crate::editor::background::{Pace, Same};
use crate::editor::scenery::Look;
use crate::editor::selection::Selection;
use crate::editor::settings::Overlay;
use crate::editor::workspace::Workspace;
use crate::task::Task;
use crate::terrain::Shot;

const OVERVIEW_PIXELS: f64 = 768.0;

pub struct Layers {
    /// The whole map, which shows wherever a pan has outrun the relief.
    overview: Layer<(Look, Shot)>,
    pub(super) relief: Layer<(Look, Shot)>,
    earthwork: Layer<earthwork::Order>,
    pub(super) searched: Layer<searched::Order>,
    pub(super) crowd: Layer<crowd::Order>,
    pub(super) trajectories: Layer<trajectories::Order>,
}

impl Layers {
    pub fn new(ctx: &Context) -> Self {
        let shade = |(look, shot): (Look, Shot), _: &Task| {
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

    pub fn slow_work(&self) -> Option<(&'static str, &Task)> {
        let tracing = self.searched.running().map(|task| ("Tracing the search", task));
        tracing.or_else(|| self.earthwork.running().map(|task| ("Carving", task)))
    }

    #[cfg(any(test, feature = "unstable"))]
    pub fn is_painting(&self) -> bool {
        self.overview
            .running()
            .or(self.relief.running())
            .or(self.crowd.running())
            .or(self.trajectories.running())
            .is_some()
    }

    pub fn contour_interval_m(&self) -> Option<f64> {
        self.relief.wanted()?.0.shader.contour_interval_m(self.relief.shot()?)
    }
}

/// Orders every layer, and draws those that belong to the ground.
pub fn paint_ground(painter: &Painter, workspace: &mut Workspace) {
    let is_crowded = crowd::is_crowded(workspace);
    let prediction = workspace.shown_prediction().map(Same::of);
    let Workspace { layers, camera, session, settings, scenery, selection, .. } = workspace;
    let (extent_m, solution) = (session.terrain().heights().extent_m(), Same::of(&session.solution));
    let map_rect = camera.screen_rect_from_map(DVec2::ZERO, extent_m);
    let (look, shot) = (scenery.look(settings), visible_shot(painter.ctx(), camera, map_rect));
    layers.relief.update(look.clone().zip(shot.map(|shot| Shot { has_contours: settings.shows_contours, ..shot })));
    layers.overview.update(look.clone().zip(Some(shot_of([DVec2::ZERO, extent_m], OVERVIEW_PIXELS))));

    let finished = Some(solution.clone()).filter(|solution| solution.is_final && session.is_settled());
    let carved = finished.clone().filter(|_| settings.overlay == Overlay::Earthwork);
    layers.earthwork.update(carved.zip(look).zip(shot).map(|((solution, look), shot)| earthwork::Order {
        solution,
        look,
        shot,
    }));
    let traced = finished
        .zip(selection.road_id())
        .filter(|_| settings.shows_searched_ground && !session.history.is_mid_gesture());
    let order =
        traced.map(|(solution, road)| searched::Order { document: Same::of(session.document()), solution, road });
    if layers.searched.wanted().map(|old| old.road) != order.as_ref().map(|new| new.road) {
        layers.searched.update(None);
    }
    layers.searched.update(order);
    layers.trajectories.update(prediction.zip(shot).map(|(prediction, shot)| trajectories::Order { prediction, shot }));
    let group = if let Selection::Several(group) = selection { Some(group.clone()) } else { None };
    let crowd_shot = visible_shot(painter.ctx(), camera, map_rect.expand(8.0)).filter(|_| is_crowded);
    layers.crowd.update(crowd_shot.map(|shot| crowd::Order { solution, shot, colouring: settings.colouring, group }));

    let painter = painter.with_clip_rect(map_rect);
    layers.overview.paint(&painter, camera);
    layers.relief.paint(&painter, camera);
    layers.earthwork.paint(&painter, camera);
    layers.searched.paint(&painter, camera);
}

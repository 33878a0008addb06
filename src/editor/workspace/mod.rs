//! A session together with what the designer is looking at and pointing at.

mod drive;
mod explorer;
mod selecting;
mod traffic;
mod tuning;

use std::sync::Arc;

use eframe::egui::Context;
use glam::DVec2;
use rustc_hash::FxHashSet;

use super::background::Same;
use super::camera::Camera;
use super::gesture::{Gesture, Tool};
use super::layers::{Layers, Subject};
use super::orbit::Orbit;
use super::scale::ScaleDialog;
use super::scenery::Scenery;
use super::selection::{SelectedKnot, Selection};
use super::session::Session;
use super::settings::Settings;
use crate::project::{Edit, Road, RoadId};
use crate::road::{Ellipse, LaidRoad, Leg};
use crate::solve::GeometryEdit;
use crate::task::Task;
use drive::TestDrive;
pub use drive::{Body, Goal, Trip};
use explorer::Explorer;
use traffic::Traffic;

pub struct Workspace {
    pub session: Session,
    pub settings: Settings,
    pub selection: Selection,
    /// While the knot tool is in use.
    pub knot: Option<SelectedKnot>,
    pub tool: Tool,
    pub gesture: Gesture,
    /// The 3D view looks at the same ground, from the orbit's direction.
    pub camera: Camera,
    pub orbit: Orbit,
    pub scenery: Scenery,
    pub layers: Layers,
    pub explorer: Explorer,
    pub scale_dialog: Option<ScaleDialog>,
    /// The map position under the pointer.
    pub pointer: Option<DVec2>,
    pub is_over_scene: bool,
    /// The distance along the selected road that the pointer is over, on the map and on the profile.
    pub map_hover_m: Option<f64>,
    pub profile_hover_m: Option<f64>,
    pub test_drive: TestDrive,
    pub traffic: Traffic,
}

/// Long work besides solving.
pub struct SideWork<'a> {
    /// What the status line calls it.
    pub name: &'static str,
    pub task: &'a Task,
}

impl Workspace {
    pub fn new(ctx: &Context, session: Session, settings: Settings) -> Self {
        Self {
            selection: session.document().roads.first().map_or(Selection::Nothing, |road| Selection::road(road.id)),
            session,
            settings,
            knot: None,
            tool: Tool::Road,
            gesture: Gesture::Idle,
            camera: Camera::default(),
            orbit: Orbit::default(),
            scenery: Scenery::new(ctx),
            layers: Layers::new(ctx),
            explorer: Explorer::new(ctx),
            scale_dialog: None,
            pointer: None,
            is_over_scene: false,
            map_hover_m: None,
            profile_hover_m: None,
            test_drive: TestDrive::new(ctx),
            traffic: Traffic::new(ctx),
        }
    }

    pub fn side_work(&self) -> Option<SideWork<'_>> {
        let named = [
            ("Trying values of λ", self.explorer.running()),
            ("Finding a way", self.test_drive.searching()),
            ("Forecasting", self.traffic.running()),
            ("Tracing the search", self.layers.tracing()),
            ("Carving", self.layers.carving()),
        ];
        named.into_iter().find_map(|(name, task)| Some(SideWork { name, task: task? }))
    }

    #[cfg(any(test, feature = "unstable"))]
    pub fn is_busy(&self) -> bool {
        !self.session.is_settled() || self.side_work().is_some() || self.scenery.is_busy() || self.layers.is_busy()
    }

    pub fn update_layers(&mut self, ctx: &Context) {
        let prediction = self.shown_prediction().map(Same::of);
        let Self { layers, session, settings, selection, camera, scenery, .. } = self;
        layers.update(ctx, Subject { session, settings, selection, camera, look: scenery.look(settings), prediction });
    }

    /// The document's road, or what the document would hold if the designer took over one that `connect` made.
    pub fn intent_of(&self, id: RoadId) -> Option<Road> {
        let (document, solution) = (self.session.document(), &self.session.solution);
        document.road(id).cloned().or_else(|| solution.intent_of(document, solution.road(id)?))
    }

    pub fn selected_road(&self) -> Option<Road> {
        self.intent_of(self.selection.road_id()?)
    }

    /// The selected road as it was last laid.
    pub fn selected_laid(&self) -> Option<&Arc<LaidRoad>> {
        self.session.solution.laid(self.selection.road_id()?)
    }

    /// The G that the lemma is shown with: the leg's own or the whole map's.
    pub fn shown_gradient(&self, leg: &Leg) -> f64 {
        let map_wide =
            self.session.terrain().steepest_gradient_if_known().filter(|_| self.settings.uses_map_wide_gradient);
        map_wide.unwrap_or(leg.bound.gradient)
    }

    pub fn shown_lemma(&self, road: &LaidRoad, leg: &Leg) -> Ellipse {
        // It needs no search, so it keeps up with the slider.
        let lambda = self.selected_road().map_or(road.request.lambda, |own| own.lambda);
        Ellipse::lemma(leg.bound.lemma.foci, self.shown_gradient(leg), lambda)
    }

    pub fn put_road(&mut self, road: Road) {
        self.apply(Edit::put_road(self.session.document(), road));
    }

    /// `None` until the road on screen is the document's finished one.
    pub fn geometry_edit(&self, id: RoadId) -> Option<GeometryEdit> {
        self.session.solution.geometry_edit(self.session.document(), id).filter(|_| self.session.is_settled())
    }

    pub fn apply_geometry_edit(&mut self, geometry_edit: &GeometryEdit) {
        if let Some(edit) = geometry_edit.edit(self.session.document()) {
            self.apply(edit);
        }
    }

    pub fn apply(&mut self, edit: Edit) {
        self.session.history.apply(edit);
    }

    /// The document's roads, then those that exist only in the solution.
    pub fn road_ids(&self) -> Vec<RoadId> {
        let mut ids: Vec<RoadId> = self.session.document().roads.iter().map(|road| road.id).collect();
        let taken_over: FxHashSet<RoadId> = ids.iter().copied().filter(|id| id.is_derived()).collect();
        let solved = self.session.solution.roads.iter().map(|road| road.id);
        ids.extend(solved.filter(|id| id.is_derived() && !taken_over.contains(id)));
        ids
    }

    /// Takes back a drag or a half-drawn road. Returns whether there was one.
    pub fn cancel_gesture(&mut self) -> bool {
        let is_editing = self.gesture.is_editing();
        if is_editing {
            self.session.history.cancel_gesture();
            if let Gesture::Boxing(boxing) = std::mem::replace(&mut self.gesture, Gesture::Idle) {
                self.selection = boxing.before;
            }
            self.drop_stale_selection();
        }
        is_editing
    }
}

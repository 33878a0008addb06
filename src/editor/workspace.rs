//! A session together with what the designer is looking at and pointing at.

use std::collections::BTreeSet;
use std::sync::Arc;

use eframe::egui::Context;
use glam::DVec2;

use super::drive::TestDrive;
use super::explorer::Explorer;
use super::map::{Camera, Layers};
use super::panels::ScaleDialog;
use super::scene::Orbit;
use super::scenery::Scenery;
use super::selection::{Group, Selection};
use super::session::Session;
use super::settings::{DEFAULT_CLASS, Settings};
use super::tools::{Gesture, Tool};
use super::traffic::Traffic;
use crate::project::{Connect, Edit, Road, RoadId};
use crate::route::Lambda;
use crate::solve::{Handwork, Source};
use crate::task::Task;

pub struct Workspace {
    pub session: Session,
    pub settings: Settings,
    pub selection: Selection,
    /// A knot of the selected road, while the knot tool is in use.
    pub knot: Option<usize>,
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

    /// Long work besides solving, by what the status line calls it.
    pub fn side_work(&self) -> Option<(&'static str, &Task)> {
        let named = [
            ("Trying values of λ", self.explorer.running()),
            ("Finding a way", self.test_drive.searching()),
            ("Forecasting", self.traffic.running()),
        ];
        named.into_iter().find_map(|(name, task)| Some((name, task?))).or_else(|| self.layers.slow_work())
    }

    /// The document's road, or what the document would hold if the designer took over one that `connect` made.
    pub fn intent_of(&self, id: RoadId) -> Option<Road> {
        let (document, solution) = (self.session.document(), &self.session.solution);
        document.road(id).cloned().or_else(|| solution.intent_of(document, solution.road(id)?))
    }

    pub fn selected_road(&self) -> Option<Road> {
        self.intent_of(self.selection.road_id()?)
    }

    pub fn put_road(&mut self, road: Road) {
        self.apply(Edit::put_road(self.session.document(), road));
    }

    /// `None` until the road on screen is the document's finished one.
    pub fn handwork(&self, id: RoadId) -> Option<Handwork> {
        self.session.solution.handwork(self.session.document(), id).filter(|_| self.session.is_settled())
    }

    pub fn apply_handwork(&mut self, handwork: &Handwork) {
        if let Some(edit) = handwork.edit(self.session.document()) {
            self.apply(edit);
        }
    }

    /// With the class and λ that new roads get.
    pub fn new_connect(&self) -> Connect {
        let mut connect = Connect::default();
        (connect.class, connect.lambda) = (Some(self.new_road_class().into()), self.settings.lambda);
        connect
    }

    pub fn apply(&mut self, edit: Edit) {
        self.session.history.apply(edit);
    }

    /// The first selected road's class, or else the one that a new road would get.
    pub fn class_name(&self) -> String {
        let first = match &self.selection {
            Selection::Several(group) => group.roads.first().and_then(|&id| self.intent_of(id)),
            _ => self.selected_road(),
        };
        first.as_ref().map_or(self.new_road_class(), Road::class_name).into()
    }

    pub fn new_road_class(&self) -> &str {
        if self.session.document().class(&self.settings.class).is_some() { &self.settings.class } else { DEFAULT_CLASS }
    }

    /// Sets the class of the selected roads, and of new ones.
    pub fn set_class(&mut self, name: String) {
        if self.selection != Selection::Nothing {
            self.tune(|road| road.class = Some(name.clone()), |connect| connect.class = Some(name.clone()));
        }
        self.settings.class = name;
    }

    pub fn set_lambda(&mut self, lambda: Lambda) {
        self.settings.lambda = lambda;
        self.tune(|road| road.lambda = lambda, |connect| connect.lambda = lambda);
    }

    fn tune(&mut self, change_road: impl Fn(&mut Road), change_connect: impl Fn(&mut Connect)) {
        let document = self.session.document();
        let mut tuned: BTreeSet<RoadId> = self.tuned_roads().into_iter().collect();
        let changed = |mut road: Road| {
            change_road(&mut road);
            road
        };
        let drawn: Vec<Road> =
            document.roads.iter().filter(|road| tuned.remove(&road.id)).cloned().map(changed).collect();
        let taken_over = tuned.into_iter().filter_map(|id| self.intent_of(id)).map(changed);
        let roads = drawn.into_iter().map(Edit::replace_road).chain(taken_over.map(Edit::add_road));
        let connect = document.connect.clone().filter(|_| self.tunes_connect()).map(|mut connect| {
            change_connect(&mut connect);
            Edit::set_connect(Some(connect))
        });
        self.apply(Edit::Several(roads.chain(connect).collect()));
    }

    /// The selected roads or, with nothing at all selected, every one; but none that `connect` will see to.
    fn tuned_roads(&self) -> Vec<RoadId> {
        let drawn = self.session.document().roads.iter().map(|road| road.id);
        match self.selection {
            Selection::Nothing => drawn.collect(),
            _ if self.tunes_connect() => drawn.filter(|&id| self.selection.has_road(id)).collect(),
            _ => self.selection.group().roads.into_iter().collect(),
        }
    }

    /// Selecting all of its roads changes `connect` itself, so that they stay automatic.
    fn tunes_connect(&self) -> bool {
        let mut links =
            self.session.solution.roads.iter().filter(|road| matches!(road.source, Source::Connected(_))).peekable();
        match &self.selection {
            Selection::Nothing => true,
            Selection::Several(group) => links.peek().is_some() && links.all(|road| group.roads.contains(&road.id)),
            _ => false,
        }
    }

    /// The λ of each road that the slider acts on, with one for all the automatic ones.
    pub fn tuned_lambdas(&self) -> Vec<Lambda> {
        let (document, selection) = (self.session.document(), &self.selection);
        if let Some(road) = self.selected_road() {
            return vec![road.lambda];
        }
        let is_tuned = |id| *selection == Selection::Nothing || selection.has_road(id);
        let has_link = *selection == Selection::Nothing
            || self
                .session
                .solution
                .roads
                .iter()
                .any(|road| matches!(road.source, Source::Connected(_)) && is_tuned(road.id));
        let drawn = document.roads.iter().filter(|road| is_tuned(road.id)).map(|road| road.lambda);
        drawn.chain(document.connect.iter().filter(|_| has_link).map(|connect| connect.lambda)).collect()
    }

    /// The document's roads, then those that exist only in the solution.
    pub fn road_ids(&self) -> Vec<RoadId> {
        let mut ids: Vec<RoadId> = self.session.document().roads.iter().map(|road| road.id).collect();
        let taken_over: rustc_hash::FxHashSet<RoadId> = ids.iter().copied().filter(|id| id.is_derived()).collect();
        let solved = self.session.solution.roads.iter().map(|road| road.id);
        ids.extend(solved.filter(|id| id.is_derived() && !taken_over.contains(id)));
        ids
    }

    pub fn select_all(&mut self) {
        let places = self.session.document().places.iter().map(|place| place.id).collect();
        self.selection = Group { places, roads: self.road_ids().into_iter().collect() }.into();
    }

    pub fn fit_selection(&mut self) {
        let (document, group) = (self.session.document(), self.selection.group());
        let mut points: Vec<DVec2> = group.places.iter().filter_map(|&id| Some(document.place(id)?.at)).collect();
        for &id in &group.roads {
            points.extend(self.session.solution.laid(id).iter().flat_map(|laid| laid.centreline().bounds()));
            points.extend(
                self.intent_of(id)
                    .iter()
                    .flat_map(Road::waypoints)
                    .filter_map(|waypoint| document.locate(&waypoint.anchor)),
            );
        }
        match [DVec2::min, DVec2::max].map(|extreme| points.iter().copied().reduce(extreme)) {
            [Some(min), Some(max)] => self.camera.show([min, max], 0.4),
            _ => self.camera.refit(),
        }
    }

    fn delete_group(&mut self, group: &Group) {
        for &id in &group.roads {
            // An automatic road goes with its place, and needs no note that it is unwanted.
            let goes_anyway = self.session.document().road(id).is_none()
                && id.linked_places().is_none_or(|places| places.iter().any(|place| group.places.contains(place)));
            if !goes_anyway {
                self.apply(Edit::remove_road(self.session.document(), id));
            }
        }
        group.places.iter().for_each(|&id| self.apply(Edit::remove_place(self.session.document(), id)));
        self.selection = Selection::Nothing;
    }

    pub fn delete_selection(&mut self) {
        self.cancel_gesture();
        if let Some((id, knot)) = self.selection.road_id().zip(self.knot.take()) {
            if let Some(mut handwork) = self.handwork(id)
                && handwork.remove_knot(knot).is_some()
            {
                self.apply_handwork(&handwork);
            }
            return;
        }
        let (road, document) = (self.selected_road(), self.session.document());
        let (edit, selection) = match (self.selection.clone(), road) {
            (Selection::Several(group), _) => return self.delete_group(&group),
            (Selection::Place(id), _) => (Edit::remove_place(document, id), Selection::Nothing),
            (Selection::Vehicle(id), _) => (Edit::Vehicles(document.vehicles.without(id)), Selection::Nothing),
            (Selection::Zone(id), _) => (Edit::remove_zone(id), Selection::Nothing),
            (Selection::Road { via: None, .. }, Some(road)) => {
                (Edit::remove_road(document, road.id), Selection::Nothing)
            }
            (Selection::Road { id, via: Some(index) }, Some(mut road)) if index < road.via.len() => {
                road.via.remove(index);
                (Edit::replace_road(road), Selection::road(id))
            }
            _ => return,
        };
        self.selection = selection;
        self.apply(edit);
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

    /// An undo can take away what is selected.
    pub fn drop_stale_selection(&mut self) {
        let document = self.session.document();
        self.selection = match self.selection.clone() {
            Selection::Place(id) if document.place(id).is_none() => Selection::Nothing,
            Selection::Vehicle(id) if document.vehicles.get(id).is_none() => Selection::Nothing,
            Selection::Zone(id) if document.zone(id).is_none() => Selection::Nothing,
            Selection::Road { id, via } => self.intent_of(id).map_or(Selection::Nothing, |road| Selection::Road {
                id,
                via: via.filter(|&index| index < road.via.len()),
            }),
            Selection::Several(group) => self.without_stale(group),
            other => other,
        };
        self.knot.take_if(|_| self.tool != Tool::Knots || self.selection.road_id().is_none());
    }

    /// An automatic road stays in the group while it is missing, since a drag can take it away and bring it back.
    fn without_stale(&self, group: Arc<Group>) -> Selection {
        let document = self.session.document();
        let places = || document.places.iter().map(|place| place.id).filter(|id| group.places.contains(id));
        let drawn =
            || document.roads.iter().map(|road| road.id).filter(|id| !id.is_derived() && group.roads.contains(id));
        let derived = || group.roads.iter().copied().filter(|id| id.is_derived());
        if places().count() + drawn().count() + derived().count() == group.places.len() + group.roads.len() {
            return Selection::Several(group);
        }
        Group { places: places().collect(), roads: drawn().chain(derived()).collect() }.into()
    }
}

//! A session together with what the designer is looking at and pointing at.

use glam::DVec2;

use super::map::{Camera, Colouring, Gesture, Relief, Tool};
use super::session::Session;
use crate::export::DEFAULT_SPACING_M;
use crate::project::{Edit, PlaceId, Road, RoadId};
use crate::route::Lambda;

const DEFAULT_CLASS: &str = "mountain";

pub struct Workspace {
    pub session: Session,
    pub settings: Settings,
    pub selection: Selection,
    pub tool: Tool,
    pub gesture: Gesture,
    pub camera: Camera,
    pub relief: Relief,
    /// The map position under the pointer.
    pub pointer: Option<DVec2>,
    /// The distance along the selected road that the pointer is over, on the map and on the profile.
    pub map_hover_m: Option<f64>,
    pub profile_hover_m: Option<f64>,
    /// How far along the selected road the marker is.
    pub marker_m: f64,
}

/// Choices that are not part of the document. They carry over when another is opened.
#[derive(Clone)]
pub struct Settings {
    /// Given to new roads.
    pub lambda: Lambda,
    pub class: String,
    pub colouring: Colouring,
    pub shows_contours: bool,
    pub shows_ellipses: bool,
    pub uses_map_wide_gradient: bool,
    pub is_marker_moving: bool,
    pub marker_speed_kmh: f64,
    pub export_spacing_m: f64,
    pub exports_details: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Selection {
    Nothing,
    Place(PlaceId),
    /// A road, and perhaps one of its via points by its index among them.
    Road {
        id: RoadId,
        via: Option<usize>,
    },
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            lambda: Lambda::DEFAULT,
            class: DEFAULT_CLASS.into(),
            colouring: Colouring::Plain,
            shows_contours: true,
            shows_ellipses: true,
            uses_map_wide_gradient: false,
            is_marker_moving: true,
            marker_speed_kmh: 200.0,
            export_spacing_m: DEFAULT_SPACING_M,
            exports_details: false,
        }
    }
}

impl Selection {
    pub fn road(id: RoadId) -> Self {
        Self::Road { id, via: None }
    }

    pub fn road_id(self) -> Option<RoadId> {
        match self {
            Self::Road { id, .. } => Some(id),
            _ => None,
        }
    }
}

impl Workspace {
    pub fn new(session: Session, settings: Settings) -> Self {
        Self {
            selection: session.document().roads.first().map_or(Selection::Nothing, |road| Selection::road(road.id)),
            session,
            settings,
            tool: Tool::Road,
            gesture: Gesture::Idle,
            camera: Camera::default(),
            relief: Relief::default(),
            pointer: None,
            map_hover_m: None,
            profile_hover_m: None,
            marker_m: 0.0,
        }
    }

    pub fn selected_road(&self) -> Option<&Road> {
        self.session.document().road(self.selection.road_id()?)
    }

    pub fn apply(&mut self, edit: Edit) {
        self.session.history.apply(edit);
    }

    /// The selected road's class, or else the one that a new road would get.
    pub fn class_name(&self) -> &str {
        self.selected_road().map_or(self.new_road_class(), Road::class_name)
    }

    pub fn new_road_class(&self) -> &str {
        if self.session.document().class(&self.settings.class).is_some() { &self.settings.class } else { DEFAULT_CLASS }
    }

    /// Sets the class of the selected road, if any, and of new roads.
    pub fn set_class(&mut self, name: String) {
        if let Some(mut road) = self.selected_road().cloned() {
            road.class = Some(name.clone());
            self.apply(Edit::replace_road(road));
        }
        self.settings.class = name;
    }

    /// The roads that the λ slider acts on: the selected one or, with nothing at all selected, every one.
    pub fn tuned_roads(&self) -> impl Iterator<Item = &Road> {
        self.session
            .document()
            .roads
            .iter()
            .filter(|road| self.selection == Selection::Nothing || self.selection.road_id() == Some(road.id))
    }

    pub fn set_lambda(&mut self, lambda: Lambda) {
        self.settings.lambda = lambda;
        let with_lambda = |road: &Road| {
            let mut road = road.clone();
            road.lambda = lambda;
            Edit::replace_road(road)
        };
        self.apply(Edit::Several(self.tuned_roads().map(with_lambda).collect()));
    }

    pub fn delete_selection(&mut self) {
        self.cancel_gesture();
        let selection = std::mem::replace(&mut self.selection, Selection::Nothing);
        let document = self.session.document();
        let edit = match selection {
            Selection::Nothing => return,
            Selection::Place(id) => Edit::remove_place(document, id),
            Selection::Road { id, via: None } => Edit::remove_road(document, id),
            Selection::Road { id, via: Some(index) } => {
                self.selection = Selection::road(id);
                let Some(mut road) = document.road(id).filter(|road| index < road.via.len()).cloned() else { return };
                road.via.remove(index);
                Edit::replace_road(road)
            }
        };
        self.apply(edit);
    }

    /// Takes back a drag or a half-drawn road. Returns whether there was one.
    pub fn cancel_gesture(&mut self) -> bool {
        let is_editing = self.gesture.is_editing();
        if is_editing {
            self.session.history.cancel_gesture();
            self.gesture = Gesture::Idle;
            self.drop_stale_selection();
        }
        is_editing
    }

    /// An undo can take away what is selected.
    pub fn drop_stale_selection(&mut self) {
        let document = self.session.document();
        self.selection = match self.selection {
            Selection::Place(id) if document.place(id).is_none() => Selection::Nothing,
            Selection::Road { id, via } => document.road(id).map_or(Selection::Nothing, |road| Selection::Road {
                id,
                via: via.filter(|&index| index < road.via.len()),
            }),
            other => other,
        };
    }
}

//! A session together with what the designer is looking at and pointing at.

use glam::DVec2;

use super::map::{Brush, Camera, Colouring, Gesture, Relief, Tool};
use super::session::Session;
use crate::export::DEFAULT_SPACING_M;
use crate::project::{Connect, Edit, PlaceId, Road, RoadId, ZoneId};
use crate::route::Lambda;
use crate::solve::{Handwork, Source};

const DEFAULT_CLASS: &str = "mountain";

pub struct Workspace {
    pub session: Session,
    pub settings: Settings,
    pub selection: Selection,
    /// A knot of the selected road, while the knot tool is in use.
    pub knot: Option<usize>,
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
    pub brush: Brush,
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
    Zone(ZoneId),
    /// A road of the document or of the solution, and perhaps one of its via points by its index among them.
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
            brush: Brush::default(),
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
            knot: None,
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

    /// The selected road's class, or else the one that a new road would get.
    pub fn class_name(&self) -> String {
        self.selected_road().as_ref().map_or(self.new_road_class(), Road::class_name).into()
    }

    pub fn new_road_class(&self) -> &str {
        if self.session.document().class(&self.settings.class).is_some() { &self.settings.class } else { DEFAULT_CLASS }
    }

    /// Sets the class of the selected road, if any, and of new roads.
    pub fn set_class(&mut self, name: String) {
        if let Some(mut road) = self.selected_road() {
            road.class = Some(name.clone());
            self.put_road(road);
        }
        self.settings.class = name;
    }

    /// The roads that the λ slider acts on: the selected one or, with nothing at all selected, every one.
    pub fn tuned_roads(&self) -> Vec<Road> {
        if self.selection == Selection::Nothing {
            self.session.document().roads.clone()
        } else {
            self.selected_road().into_iter().collect()
        }
    }

    /// It acts on `connect` too when nothing is selected.
    pub fn tuned_connect(&self) -> Option<Connect> {
        self.session.document().connect.clone().filter(|_| self.selection == Selection::Nothing)
    }

    pub fn set_lambda(&mut self, lambda: Lambda) {
        self.settings.lambda = lambda;
        let roads = self.tuned_roads().into_iter().map(|mut road| {
            road.lambda = lambda;
            Edit::put_road(self.session.document(), road)
        });
        let connect = self.tuned_connect().map(|mut connect| {
            connect.lambda = lambda;
            Edit::set_connect(Some(connect))
        });
        self.apply(Edit::Several(roads.chain(connect).collect()));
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
        let (edit, selection) = match (self.selection, road) {
            (Selection::Place(id), _) => (Edit::remove_place(document, id), Selection::Nothing),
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

    /// Whether a road is the selected one, or another part of it.
    pub fn is_selected(&self, id: RoadId, source: Source) -> bool {
        self.selection.road_id().is_some_and(|selected| selected == id || source == Source::Drawn(selected))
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
            Selection::Zone(id) if document.zone(id).is_none() => Selection::Nothing,
            Selection::Road { id, via } => self.intent_of(id).map_or(Selection::Nothing, |road| Selection::Road {
                id,
                via: via.filter(|&index| index < road.via.len()),
            }),
            other => other,
        };
        self.knot.take_if(|_| self.tool != Tool::Knots || self.selection.road_id().is_none());
    }
}

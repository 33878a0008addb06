//! Changes to a document, as values. Applying one gives the edit that undoes it.

use glam::DVec2;

use super::{Anchor, ClassDefinition, Document, Place, PlaceId, Road, RoadId, TerrainSource};

#[derive(Clone, Debug, PartialEq)]
pub enum Edit {
    Terrain(Box<TerrainSource>),
    Place(ListEdit<Place>),
    Road(ListEdit<Road>),
    /// Defines a class, or with `None` forgets the definition.
    Class {
        name: String,
        definition: Option<Box<ClassDefinition>>,
    },
    LastDeletedRoad(Option<RoadId>),
    /// Applied in order.
    Several(Vec<Edit>),
}

#[derive(Clone, Debug, PartialEq)]
pub enum ListEdit<T: Identified> {
    /// An index past the end appends.
    Insert {
        index: usize,
        item: Box<T>,
    },
    /// Takes the place of the item with the same id.
    Replace(Box<T>),
    Remove(T::Id),
}

pub trait Identified {
    type Id: Clone + std::fmt::Debug + PartialEq;
    fn id(&self) -> Self::Id;
}

impl Identified for Place {
    type Id = PlaceId;

    fn id(&self) -> PlaceId {
        self.id
    }
}

impl Identified for Road {
    type Id = RoadId;

    fn id(&self) -> RoadId {
        self.id
    }
}

impl<T: Identified> ListEdit<T> {
    /// `None`, with nothing changed, if the item is not there.
    fn apply(self, list: &mut Vec<T>) -> Option<Self> {
        match self {
            Self::Insert { index, item } => {
                let inverse = Self::Remove(item.id());
                list.insert(index.min(list.len()), *item);
                Some(inverse)
            }
            Self::Replace(mut item) => {
                std::mem::swap(list.iter_mut().find(|old| old.id() == item.id())?, &mut item);
                Some(Self::Replace(item))
            }
            Self::Remove(id) => {
                let index = list.iter().position(|old| old.id() == id)?;
                Some(Self::Insert { index, item: Box::new(list.remove(index)) })
            }
        }
    }
}

impl Edit {
    const NOTHING: Self = Self::Several(Vec::new());

    /// Returns the edit that undoes this one.
    pub fn apply(self, document: &mut Document) -> Self {
        match self {
            Self::Terrain(mut terrain) => {
                std::mem::swap(&mut document.terrain, &mut terrain);
                Self::Terrain(terrain)
            }
            Self::Place(edit) => edit.apply(&mut document.places).map_or(Self::NOTHING, Self::Place),
            Self::Road(edit) => edit.apply(&mut document.roads).map_or(Self::NOTHING, Self::Road),
            Self::LastDeletedRoad(id) => {
                Self::LastDeletedRoad(std::mem::replace(&mut document.last_deleted_road_id, id))
            }
            Self::Class { name, definition } => {
                let old = match definition {
                    Some(definition) => document.classes.insert(name.clone(), *definition),
                    None => document.classes.remove(&name),
                };
                Self::Class { name, definition: old.map(Box::new) }
            }
            Self::Several(edits) => {
                let mut inverses: Vec<Self> = edits.into_iter().map(|edit| edit.apply(document)).collect();
                inverses.reverse();
                Self::Several(inverses)
            }
        }
    }

    /// Whether, in undoing a gesture, this edit wipes out all that `later`'s undoing did just before it.
    pub(super) fn supersedes(&self, later: &Self) -> bool {
        match (self, later) {
            (Self::Terrain(_), Self::Terrain(_)) => true,
            (Self::Place(ListEdit::Replace(a)), Self::Place(ListEdit::Replace(b))) => a.id == b.id,
            (Self::Road(ListEdit::Replace(a)), Self::Road(ListEdit::Replace(b))) => a.id == b.id,
            (Self::Class { name: a, .. }, Self::Class { name: b, .. }) => a == b,
            (Self::Several(a), Self::Several(b)) => a.len() == b.len() && a.iter().zip(b).all(|(a, b)| a.supersedes(b)),
            _ => false,
        }
    }

    pub fn set_terrain(terrain: TerrainSource) -> Self {
        Self::Terrain(Box::new(terrain))
    }

    /// Stretches every position, so that it stays on the same ground when the map changes size.
    pub fn stretch(document: &Document, by: DVec2) -> Self {
        let places = document
            .places
            .iter()
            .map(|place| Self::Place(ListEdit::Replace(Box::new(Place { at: place.at * by, ..place.clone() }))));
        let roads = document.roads.iter().cloned().map(|mut road| {
            for waypoint in road.waypoints_mut() {
                if let Anchor::Point(point) = &mut waypoint.anchor {
                    *point *= by;
                }
            }
            Self::replace_road(road)
        });
        Self::Several(places.chain(roads).collect())
    }

    pub fn add_road(road: Road) -> Self {
        Self::Road(ListEdit::Insert { index: usize::MAX, item: Box::new(road) })
    }

    pub fn replace_road(road: Road) -> Self {
        Self::Road(ListEdit::Replace(Box::new(road)))
    }

    pub fn remove_road(document: &Document, id: RoadId) -> Self {
        Self::Several(vec![
            Self::Road(ListEdit::Remove(id)),
            Self::LastDeletedRoad(document.last_deleted_road_id.max(Some(id))),
        ])
    }

    pub fn add_place(place: Place) -> Self {
        Self::Place(ListEdit::Insert { index: usize::MAX, item: Box::new(place) })
    }

    /// Roads follow a change of name. A name that is blank or taken changes nothing.
    pub fn replace_place(document: &Document, place: Place) -> Self {
        let Some(old) = document.place(place.id) else { return Self::NOTHING };
        let mut edits = Vec::new();
        if old.name != place.name {
            if place.name.trim().is_empty() || document.place_named(&place.name).is_some() {
                return Self::NOTHING;
            }
            edits = reanchor(document, old, &Anchor::Place(place.name.clone()));
        }
        edits.push(Self::Place(ListEdit::Replace(Box::new(place))));
        Self::Several(edits)
    }

    /// Roads that used the place stay where they are, on plain points.
    pub fn remove_place(document: &Document, id: PlaceId) -> Self {
        let Some(place) = document.place(id) else { return Self::NOTHING };
        let mut edits = reanchor(document, place, &Anchor::Point(place.at));
        edits.push(Self::Place(ListEdit::Remove(id)));
        Self::Several(edits)
    }
}

fn reanchor(document: &Document, place: &Place, new: &Anchor) -> Vec<Edit> {
    let old = Anchor::Place(place.name.clone());
    let moved = |road: &Road| {
        let mut road = road.clone();
        for waypoint in road.waypoints_mut().filter(|waypoint| waypoint.anchor == old) {
            waypoint.anchor = new.clone();
        }
        Edit::replace_road(road)
    };
    document.roads.iter().filter(|road| road.waypoints().any(|waypoint| waypoint.anchor == old)).map(moved).collect()
}

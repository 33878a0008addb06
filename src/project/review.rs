//! Finds the mistakes in a project that reading it alone doesn't, each with its field and line.

use std::collections::{BTreeMap, HashSet};
use std::fmt;
use std::hash::Hash;

use serde::Deserialize;
use serde_json::value::RawValue;

use super::{Anchor, Document, Road, Unknown, Waypoint};
use crate::road::ClassValues;
use crate::terrain::ReadOptions;

/// Finding a line means reading the file again, and nobody reads more than this.
const MAX_WARNINGS: usize = 30;

/// Serde loses the field and the line of a flattened value, so those are read once more on their own.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct FlattenedValues {
    terrain: ReadOptions,
    classes: BTreeMap<String, ClassValues>,
    roads: Vec<ClassValues>,
    connect: Option<ClassValues>,
}

/// The way from the top of the file to a value.
#[derive(Clone, Default)]
struct Field(Vec<Step>);

#[derive(Clone)]
enum Step {
    Key(String),
    Index(usize),
}

impl Field {
    fn key(&self, key: &str) -> Self {
        Self([&self.0[..], &[Step::Key(key.into())]].concat())
    }

    fn item(&self, list: &str, index: usize) -> Self {
        Self([&self.0[..], &[Step::Key(list.into()), Step::Index(index)]].concat())
    }

    fn line_in(&self, text: &str) -> Option<usize> {
        let mut value = text;
        for step in &self.0 {
            value = match step {
                Step::Key(key) => serde_json::from_str::<BTreeMap<String, &RawValue>>(value).ok()?.get(key)?.get(),
                Step::Index(index) => serde_json::from_str::<Vec<&RawValue>>(value).ok()?.get(*index)?.get(),
            };
        }
        let offset = value.as_ptr().addr().checked_sub(text.as_ptr().addr())?;
        Some(text.get(..offset)?.matches('\n').count() + 1)
    }

    fn remark(&self, text: &str, message: impl fmt::Display) -> String {
        let step = |step: &Step| match step {
            Step::Key(key) => format!(".{}", key.escape_debug()),
            Step::Index(index) => format!("[{index}]"),
        };
        let line = self.line_in(text).map_or(String::new(), |line| format!(" at line {line}"));
        format!("{}{line}: {message}", self.0.iter().map(step).collect::<String>().trim_start_matches('.'))
    }
}

/// The first mistake that makes the document unusable.
pub(super) fn fatal_mistake(document: &Document, text: &str) -> Option<String> {
    let top = Field::default();
    let locked_end = |(index, road): (usize, &Road)| {
        let (end, _) = [("from", &road.from), ("to", &road.to)].into_iter().find(|(_, end)| end.is_locked())?;
        Some(top.item("roads", index).key(end).remark(text, "a locked stretch can't be an end; move it into \"via\""))
    };
    let Document { places, roads, zones, vehicles, .. } = document;
    // A missing id is 0 for now.
    let id = |id: u32| (id != 0).then_some(id);
    repeated(text, "places", "id", places.iter().map(|place| id(place.id.0)))
        .or_else(|| repeated(text, "places", "name", places.iter().map(|place| Some(&place.name))))
        .or_else(|| repeated(text, "roads", "id", roads.iter().map(|road| id(road.id.0))))
        .or_else(|| repeated(text, "zones", "id", zones.iter().map(|zone| id(zone.id.0))))
        .or_else(|| repeated(text, "vehicles", "id", vehicles.all().iter().map(|vehicle| id(vehicle.id.0))))
        .or_else(|| roads.iter().enumerate().find_map(locked_end))
}

/// A remark on the first item of a list whose value for `key` an earlier one has too.
fn repeated<T: Copy + Eq + Hash + fmt::Debug>(
    text: &str,
    list: &str,
    key: &str,
    values: impl Iterator<Item = Option<T>>,
) -> Option<String> {
    let mut seen = HashSet::new();
    let (index, value) =
        values.enumerate().find_map(|(index, value)| Some((index, value.filter(|&own| !seen.insert(own))?)))?;
    let field = Field::default().item(list, index).key(key);
    Some(field.remark(text, format_args!("two {list} have the {key} {value:?}; change one of them")))
}

/// Unknown fields, and names that refer to nothing.
pub(super) fn warnings(document: &Document, text: &str) -> Vec<String> {
    let mut review = Review { document, text, warnings: Vec::new() };
    let top = Field::default();
    review.unknown(&top, &document.unknown);
    review.unknown(&top.key("terrain"), &document.terrain.unknown);
    for (name, class) in &document.classes {
        review.owner(&top.key("classes").key(name), &class.unknown, "base", &class.base);
    }
    for (index, place) in document.places.iter().enumerate() {
        review.owner(&top.item("places", index), &place.unknown, "class", &place.class);
    }
    for (index, road) in document.roads.iter().enumerate() {
        let field = top.item("roads", index);
        review.owner(&field, &road.unknown, "class", &road.class);
        review.waypoint(&field.key("from"), &road.from);
        road.via.iter().enumerate().for_each(|(index, via)| review.waypoint(&field.item("via", index), via));
        review.waypoint(&field.key("to"), &road.to);
        road.sketch.iter().for_each(|sketch| review.unknown(&field.key("sketch"), &sketch.unknown));
    }
    if let Some(connect) = &document.connect {
        review.owner(&top.key("connect"), &connect.unknown, "class", &connect.class);
    }
    for (index, zone) in document.zones.iter().enumerate() {
        let field = top.item("zones", index);
        review.unknown(&field, &zone.unknown);
        zone.classes.iter().enumerate().for_each(|(index, name)| review.class(&field.item("classes", index), name));
        zone.strokes
            .iter()
            .enumerate()
            .for_each(|(index, stroke)| review.unknown(&field.item("strokes", index), &stroke.unknown));
    }
    for (index, vehicle) in document.vehicles.all().iter().enumerate() {
        review.unknown(&top.item("vehicles", index), &vehicle.unknown);
    }
    document.exports.iter().for_each(|exports| review.unknown(&top.key("exports"), &exports.unknown));
    review.warnings
}

struct Review<'a> {
    document: &'a Document,
    text: &'a str,
    warnings: Vec<String>,
}

impl Review<'_> {
    fn warn(&mut self, field: &Field, message: impl fmt::Display) {
        match self.warnings.len() {
            ..MAX_WARNINGS => self.warnings.push(field.remark(self.text, message)),
            MAX_WARNINGS => self.warnings.push("there are more warnings than these".into()),
            _ => {}
        }
    }

    fn unknown(&mut self, owner: &Field, unknown: &Unknown) {
        unknown.keys().for_each(|key| self.warn(&owner.key(key), "an unknown field, which is kept but not used"));
    }

    fn class(&mut self, field: &Field, name: &str) {
        if self.document.class(name).is_none() {
            self.warn(field, format_args!("there is no class named {name:?}"));
        }
    }

    fn owner(&mut self, field: &Field, unknown: &Unknown, class_key: &str, class: &Option<String>) {
        self.unknown(field, unknown);
        class.iter().for_each(|name| self.class(&field.key(class_key), name));
    }

    fn waypoint(&mut self, field: &Field, waypoint: &Waypoint) {
        self.unknown(field, &waypoint.unknown);
        match &waypoint.anchor {
            Anchor::Place(name) if self.document.place_named(name).is_none() => {
                self.warn(field, format_args!("there is no place named {name:?}"))
            }
            Anchor::OnRoad { road, .. } if !road.is_derived() && self.document.road(*road).is_none() => {
                self.warn(field, format_args!("there is no road with the id {road}"));
            }
            _ => {}
        }
    }
}

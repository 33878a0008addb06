//! The points that a road must pass.

use std::fmt;

use glam::DVec2;
use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{Error, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::Unknown;
use crate::road::values::{Heading, Height, Metres};

/// In a file it is a place's name, `[x, y]`, or an object with `place` or `at`.
#[derive(Clone, Debug, PartialEq)]
pub struct Waypoint {
    pub anchor: Anchor,
    pub fixed: Fixed,
    pub(super) unknown: Unknown,
}

/// What the road must do at a waypoint, besides pass it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Fixed {
    /// The direction of travel.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub heading: Option<Heading>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub height: Option<Height>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tangent_length: Option<Metres>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub enum Anchor {
    Place(String),
    Point(DVec2),
}

#[derive(Serialize, Deserialize)]
struct WaypointObject {
    #[serde(skip_serializing_if = "Option::is_none")]
    place: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    at: Option<DVec2>,
    #[serde(flatten)]
    fixed: Fixed,
    #[serde(flatten)]
    unknown: Unknown,
}

impl From<Anchor> for Waypoint {
    fn from(anchor: Anchor) -> Self {
        Self { anchor, fixed: Fixed::default(), unknown: Unknown::new() }
    }
}

impl From<DVec2> for Waypoint {
    fn from(point: DVec2) -> Self {
        Anchor::Point(point).into()
    }
}

impl Serialize for Waypoint {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if *self == self.anchor.clone().into() {
            return self.anchor.serialize(serializer);
        }
        let (place, at) = match self.anchor.clone() {
            Anchor::Place(name) => (Some(name), None),
            Anchor::Point(point) => (None, Some(point)),
        };
        WaypointObject { place, at, fixed: self.fixed, unknown: self.unknown.clone() }.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Waypoint {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(WaypointVisitor)
    }
}

struct WaypointVisitor;

impl<'de> Visitor<'de> for WaypointVisitor {
    type Value = Waypoint;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("a place's name, [x, y], or an object with \"place\" or \"at\"")
    }

    fn visit_str<E: Error>(self, name: &str) -> Result<Waypoint, E> {
        Ok(Anchor::Place(name.to_owned()).into())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, seq: A) -> Result<Waypoint, A::Error> {
        match Vec::<f64>::deserialize(SeqAccessDeserializer::new(seq))?[..] {
            [x, y] => Ok(DVec2::new(x, y).into()),
            ref other => Err(Error::invalid_length(other.len(), &"two numbers, [x, y]")),
        }
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Waypoint, A::Error> {
        let object = WaypointObject::deserialize(MapAccessDeserializer::new(map))?;
        let anchor = match (object.place, object.at) {
            (Some(name), None) => Anchor::Place(name),
            (None, Some(point)) => Anchor::Point(point),
            _ => return Err(Error::custom("a waypoint needs exactly one of \"place\" and \"at\"")),
        };
        Ok(Waypoint { anchor, fixed: object.fixed, unknown: object.unknown })
    }
}

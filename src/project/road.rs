//! A road as the designer asks for it.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Anchor, FinishValues, RoadId, Sketch, Unknown, Waypoint};
use crate::road::values::Metres;
use crate::road::{ClassValues, GEODESIC, Lambda, Mark, Plan};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(expecting = "a road, with \"from\" and \"to\"")]
pub struct Road {
    #[serde(default)]
    pub id: RoadId,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    pub from: Waypoint,
    pub to: Waypoint,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub via: Vec<Waypoint>,
    /// For each leg that has no `plan` of its own.
    #[serde(default, skip_serializing_if = "is_routed")]
    pub plan: Plan,
    /// Heights, grades, spans, widths, banks and roadsides, at points and along stretches.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub marks: Vec<StoredMark>,
    /// A rough line that it follows between its waypoints.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sketch: Option<Sketch>,
    #[serde(default)]
    pub lambda: Lambda,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub class: Option<String>,
    #[serde(flatten)]
    pub overrides: ClassValues,
    #[serde(flatten)]
    pub finish: FinishValues,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tolerance: Option<Metres>,
    /// Whether it uses other roads where it would run beside them.
    #[serde(default = "yes", skip_serializing_if = "Clone::clone")]
    pub reuse: bool,
    #[serde(flatten)]
    pub(super) unknown: Unknown,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(expecting = "a mark, with \"at\"")]
#[schemars(rename = "Mark")]
pub struct StoredMark {
    #[serde(flatten)]
    pub mark: Mark,
    #[serde(flatten)]
    unknown: Unknown,
}

impl From<Mark> for StoredMark {
    fn from(mark: Mark) -> Self {
        Self { mark, unknown: Unknown::new() }
    }
}

fn is_routed(plan: &Plan) -> bool {
    *plan == Plan::Routed
}

fn yes() -> bool {
    true
}

impl Road {
    pub(super) fn new(id: RoadId, from: Waypoint, to: Waypoint) -> Self {
        Self {
            id,
            name: None,
            from,
            to,
            via: Vec::new(),
            plan: Plan::Routed,
            marks: Vec::new(),
            sketch: None,
            lambda: Lambda::DEFAULT,
            class: None,
            overrides: ClassValues::default(),
            finish: FinishValues::default(),
            tolerance: None,
            reuse: true,
            unknown: Unknown::new(),
        }
    }

    pub fn class_name(&self) -> &str {
        self.class.as_deref().unwrap_or(GEODESIC)
    }

    /// The start, the via points and locked stretches, and the end.
    pub fn waypoints(&self) -> impl Iterator<Item = &Waypoint> {
        [&self.from].into_iter().chain(&self.via).chain([&self.to])
    }

    pub fn waypoints_mut(&mut self) -> impl Iterator<Item = &mut Waypoint> {
        [&mut self.from].into_iter().chain(&mut self.via).chain([&mut self.to])
    }

    /// Its waypoints without its locked stretches.
    pub fn stops(&self) -> impl Iterator<Item = &Waypoint> {
        self.waypoints().filter(|waypoint| !waypoint.is_locked())
    }

    pub fn plan_arriving_at(&self, waypoint: &Waypoint) -> Plan {
        waypoint.leg.plan.unwrap_or(self.plan)
    }

    /// For each leg, whether it is straight.
    pub fn drawn_legs(&self) -> impl Iterator<Item = bool> {
        let is_spanned = |stop: &Waypoint| stop.leg.span.is_some_and(|span| span.kind().is_some());
        self.stops().skip(1).map(move |stop| self.plan_arriving_at(stop) == Plan::Drawn || is_spanned(stop))
    }

    /// From end to end.
    pub fn is_drawn(&self) -> bool {
        !self.has_locks() && self.drawn_legs().all(|is_drawn| is_drawn)
    }

    /// The limit says nothing of geometry that was locked, sketched or drawn.
    pub fn has_detour_limit(&self) -> bool {
        !self.has_locks() && self.sketch.is_none() && !self.drawn_legs().any(|is_drawn| is_drawn)
    }

    pub fn is_circuit(&self) -> bool {
        self.from.anchor == self.to.anchor && !self.via.is_empty()
    }

    /// For each stop, whether it is between two drawn legs.
    pub fn corners(&self) -> Vec<bool> {
        let legs: Vec<bool> = self.drawn_legs().collect();
        let at_seam = self.is_circuit() && legs[0] && legs[legs.len() - 1];
        [at_seam].into_iter().chain(legs.windows(2).map(|pair| pair[0] && pair[1])).chain([at_seam]).collect()
    }

    /// Its own name, or else one made from its ends or its id.
    pub fn title(&self) -> String {
        match (&self.name, &self.from.anchor, &self.to.anchor) {
            (Some(name), ..) => name.clone(),
            (None, Anchor::Place(from), Anchor::Place(to)) => format!("{from} – {to}"),
            _ => format!("Road {}", self.id.0),
        }
    }
}

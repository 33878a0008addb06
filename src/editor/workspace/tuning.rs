//! The class and λ of the selected roads, and of new ones.

use std::collections::BTreeSet;

use super::Workspace;
use crate::editor::selection::Selection;
use crate::editor::settings::DEFAULT_CLASS;
use crate::project::{Connect, Edit, Road, RoadId, Waypoint};
use crate::road::Lambda;
use crate::solve::RoadSource;

impl Workspace {
    /// With the class and λ that new roads get.
    pub fn new_road(&self, from: Waypoint, via: Vec<Waypoint>, to: Waypoint) -> Road {
        let mut road = self.session.document().new_road(from, to);
        (road.via, road.lambda, road.class) = (via, self.settings.lambda, Some(self.new_road_class().into()));
        road
    }

    /// With the class and λ that new roads get.
    pub fn new_connect(&self) -> Connect {
        let mut connect = Connect::default();
        (connect.class, connect.lambda) = (Some(self.new_road_class().into()), self.settings.lambda);
        connect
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
        // A later part may not outlast the change, and with nothing selected the slider would go on to act on every road.
        if let Some(road) = self.selected_road().filter(|road| !self.selection.has_road(road.id)) {
            self.selection = Selection::road(road.id);
        }
        let (document, mut tuned) = (self.session.document(), self.tuned_roads());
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
    fn tuned_roads(&self) -> BTreeSet<RoadId> {
        let drawn = self.session.document().roads.iter().map(|road| road.id);
        let selected = self.selected_whole_roads();
        match self.selection {
            Selection::Nothing => drawn.collect(),
            _ if self.tunes_connect() => drawn.filter(|id| selected.contains(id)).collect(),
            _ => selected,
        }
    }

    fn automatic_roads(&self) -> impl Iterator<Item = RoadId> {
        let roads = self.session.solution.roads.iter();
        roads.filter(|road| matches!(road.source, RoadSource::Connected(_))).map(|road| road.id)
    }

    /// Selecting all of its roads changes `connect` itself, so that they stay automatic.
    fn tunes_connect(&self) -> bool {
        let mut links = self.automatic_roads().peekable();
        match &self.selection {
            Selection::Nothing => true,
            Selection::Several(group) => links.peek().is_some() && links.all(|id| group.roads.contains(&id)),
            _ => false,
        }
    }

    /// The λ of each road that the slider acts on, with one for all the automatic ones.
    pub fn tuned_lambdas(&self) -> Vec<Lambda> {
        let (document, selection) = (self.session.document(), &self.selection);
        if let Some(road) = self.selected_road() {
            return vec![road.lambda];
        }
        let selected = self.selected_whole_roads();
        let is_tuned = |id| *selection == Selection::Nothing || selected.contains(&id);
        let has_link = *selection == Selection::Nothing || self.automatic_roads().any(is_tuned);
        let drawn = document.roads.iter().filter(|road| is_tuned(road.id)).map(|road| road.lambda);
        drawn.chain(document.connect.iter().filter(|_| has_link).map(|connect| connect.lambda)).collect()
    }
}

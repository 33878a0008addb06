//! Moves, copies and pastes what is selected.

use glam::DVec2;

use super::Design;
use crate::editor::selection::{Group, Selection};
use crate::project::{Anchor, Clipping, Document, Edit, Road};
use crate::quantity::units;

impl Design {
    /// From where `before` has it. Locked roads stay where they are, and nothing leaves the map.
    pub fn move_selection(&mut self, before: &Document, by: DVec2) {
        let selection = &self.selection;
        let mut places: Vec<_> = before.places.iter().filter(|place| selection.has_place(place.id)).cloned().collect();
        let mut roads: Vec<Road> =
            before.roads.iter().filter(|road| selection.has_road(road.id) && !road.has_locks()).cloned().collect();
        let only_via = if let Selection::Road { via, .. } = selection { *via } else { None };
        let mut points: Vec<&mut DVec2> = places.iter_mut().map(|place| &mut place.at).collect();
        for Road { from, via, to, sketch, marks, .. } in &mut roads {
            for (index, waypoint) in via.iter_mut().chain([from, to]).enumerate() {
                if let Anchor::Point(at) | Anchor::OnRoad { at, .. } = &mut waypoint.anchor
                    && only_via.is_none_or(|only| only == index)
                {
                    points.push(at);
                }
            }
            points.extend(marks.iter_mut().filter(|_| only_via.is_none()).flat_map(|own| own.mark.points_mut()));
            points.extend(sketch.iter_mut().filter(|_| only_via.is_none()).flat_map(|sketch| &mut sketch.points));
        }
        let extent_m = self.session.terrain().heights().extent_m();
        let by = points.iter().fold(by, |by, point| by.max(-**point).min(extent_m - **point));
        points.into_iter().for_each(|point| *point = (*point + by).map(|metres| units::rounded(metres, 4)));
        let places = places.into_iter().map(Edit::move_place);
        self.apply(Edit::Several(places.chain(roads.into_iter().map(Edit::replace_road)).collect()));
    }

    pub fn copy(&self) -> Option<Clipping> {
        let document = self.session.document();
        let places = document.places.iter().filter(|place| self.selection.has_place(place.id)).cloned().collect();
        Clipping::new(document, places, self.selected_intents())
    }

    /// With its middle at `centre`, or as near as the map allows. The copies are selected.
    pub fn paste(&mut self, clipping: &Clipping, centre: DVec2) -> Result<(), String> {
        let pasted = clipping.pasted(self.session.document(), self.session.terrain().heights(), centre)?;
        let (places, roads) =
            (pasted.places.iter().map(|place| place.id).collect(), pasted.roads.iter().map(|road| road.id).collect());
        self.selection = Group { places, roads }.into();
        let places = pasted.places.into_iter().map(Edit::add_place);
        self.apply(Edit::Several(places.chain(pasted.roads.into_iter().map(Edit::add_road)).collect()));
        Ok(())
    }

    /// A blank name gives a road its automatic one back, and leaves a place as it is.
    pub fn rename(&mut self, item: &Selection, name: &str) {
        let (document, name) = (self.session.document(), name.trim());
        if let Some(mut road) = item.road_id().and_then(|id| self.intent_of(id)).filter(|road| road.title() != name) {
            road.name = (!name.is_empty()).then(|| name.into());
            self.put_road(road);
        } else if let Selection::Place(id) = *item
            && let Some(mut place) = document.place(id).cloned()
        {
            place.name = name.into();
            self.apply(Edit::replace_place(document, place));
        }
    }
}

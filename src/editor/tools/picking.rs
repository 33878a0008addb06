//! What is under the pointer.

use eframe::egui::Pos2;
use glam::{DVec2, Vec3Swizzles};

use crate::curve::plan::box_around;
use crate::editor::gesture::Handle;
use crate::editor::selection::Selection;
use crate::editor::workspace::Workspace;
use crate::project::{Anchor, RoadId};
use crate::quantity::units;
use crate::road::Projection;
use crate::solve::SolvedRoad;

pub const HANDLE_REACH_POINTS: f32 = 10.0;
const ROAD_REACH_POINTS: f64 = 7.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Pick {
    Handle(Handle),
    Road { id: RoadId, distance_m: f64 },
    Ground,
}

impl Workspace {
    /// Every handle in view, and where it is. A waypoint on a place has no handle of its own.
    pub fn handles(&self) -> impl Iterator<Item = (Handle, DVec2)> {
        let (document, [min, max]) = (self.session.document(), self.camera.bounds(HANDLE_REACH_POINTS));
        let is_in_view = move |point: DVec2| point.cmpge(min).all() && point.cmple(max).all();
        let waypoints = document.roads.iter().flat_map(move |road| {
            road.waypoints().enumerate().filter_map(move |(index, waypoint)| {
                let handle = Handle::Waypoint { road: road.id, index };
                match waypoint.anchor {
                    Anchor::Point(point) => Some((handle, point)),
                    Anchor::OnRoad { at, .. } if is_in_view(at) => {
                        Some((handle, self.landed_at(road.id, at).unwrap_or(at)))
                    }
                    _ => None,
                }
            })
        });
        document
            .places
            .iter()
            .map(|place| (Handle::Place(place.id), place.at))
            .chain(waypoints)
            .filter(move |&(_, at)| is_in_view(at))
    }

    /// Where a waypoint on another road has come to lie.
    fn landed_at(&self, road: RoadId, wanted: DVec2) -> Option<DVec2> {
        let laid =
            self.session.solution.laid(road).filter(|_| self.session.is_settled() && !self.gesture.is_editing())?;
        laid.request.stops.iter().map(|stop| stop.at).min_by(|a, b| a.distance(wanted).total_cmp(&b.distance(wanted)))
    }

    fn handle_at(&self, screen: Pos2, is_eligible: impl Fn(Handle) -> bool) -> Option<(Handle, DVec2)> {
        // Where handles coincide, the selected road's wins.
        let distance = |&(handle, at): &(Handle, DVec2)| {
            let is_selected = matches!(handle, Handle::Waypoint { road, .. } if Some(road) == self.selection.road_id());
            self.camera.screen_from_map(at).distance(screen) - if is_selected { 0.1 } else { 0.0 }
        };
        let within_reach = self.handles().filter(|found| is_eligible(found.0) && distance(found) < HANDLE_REACH_POINTS);
        within_reach.min_by(|a, b| distance(a).total_cmp(&distance(b)))
    }

    pub fn pick(&self, screen: Pos2) -> Pick {
        if let Some((handle, _)) = self.handle_at(screen, |_| true) {
            return Pick::Handle(handle);
        }
        self.pick_road(screen)
    }

    pub(super) fn pick_road(&self, screen: Pos2) -> Pick {
        self.road_at(screen, |_| true)
    }

    fn road_at(&self, screen: Pos2, is_eligible: impl Fn(&SolvedRoad) -> bool) -> Pick {
        let near = self.session.solution.roads.iter().filter_map(|road| Some((road, self.nearness(road, screen)?)));
        near.filter(|(road, _)| self.session.is_current(road) && is_eligible(road))
            .min_by(|a, b| a.1.apart_m.total_cmp(&b.1.apart_m))
            .map_or(Pick::Ground, |(road, projection)| Pick::Road { id: road.id, distance_m: projection.distance_m })
    }

    /// `None` unless the road is within reach of the pointer.
    pub fn nearness(&self, road: &SolvedRoad, screen: Pos2) -> Option<Projection> {
        let (laid, point) = (road.laid()?, self.camera.map_from_screen(screen));
        let reach_m =
            (ROAD_REACH_POINTS * self.camera.metres_per_point()).max(f64::from(laid.request.class.width) / 2.0);
        let line = Some(laid.centreline()).filter(|line| line.comes_into(box_around(point, reach_m)))?;
        Some(line.project(point)).filter(|projection| projection.apart_m < reach_m)
    }

    /// The point of the centre line that was picked, to a millimetre.
    pub(super) fn point_on(&self, pick: Pick) -> Option<DVec2> {
        let Pick::Road { id, distance_m } = pick else { return None };
        let point = self.session.solution.laid(id)?.alignment.spline.point_at(distance_m);
        Some(point.xy().map(|metres| units::rounded(metres, 3)))
    }

    /// The place, or the other road or its point, under the pointer, or else the ground there.
    pub(super) fn snapped_anchor(&self, screen: Pos2, moving: Option<RoadId>) -> Anchor {
        let is_eligible = |handle| !matches!(handle, Handle::Waypoint { road, .. } if Some(road) == moving);
        match self.handle_at(screen, is_eligible) {
            Some((Handle::Place(id), at)) => {
                self.session.document().place(id).map_or(Anchor::Point(at), |place| Anchor::Place(place.name.clone()))
            }
            Some((Handle::Waypoint { .. }, at)) => Anchor::Point(at),
            None => {
                // A road can't end on itself, or on one that ends on it.
                let is_independent = |road: &SolvedRoad| {
                    let rests_on_moving =
                        |anchor: &Anchor| matches!(anchor, Anchor::OnRoad { road, .. } if Some(*road) == moving);
                    self.intent_of(road.id).is_some_and(|own| {
                        Some(own.id) != moving && !own.waypoints().any(|waypoint| rests_on_moving(&waypoint.anchor))
                    })
                };
                let pick = self.road_at(screen, is_independent);
                match (pick, self.point_on(pick)) {
                    (Pick::Road { id, .. }, Some(at)) => Anchor::OnRoad { road: id, at },
                    _ => Anchor::Point(self.ground_point(screen)),
                }
            }
        }
    }

    /// On the map, and with no more decimals than the zoom can tell apart, so that project files stay readable.
    pub(super) fn ground_point(&self, screen: Pos2) -> DVec2 {
        let decimals = (-self.camera.metres_per_point().log10()).ceil().max(0.0) as i32;
        let point = self.camera.map_from_screen(screen).map(|metres| units::rounded(metres, decimals));
        point.clamp(DVec2::ZERO, self.session.terrain().heights().extent_m())
    }

    pub fn selection_for(&self, pick: Pick) -> Selection {
        match pick {
            Pick::Handle(Handle::Place(id)) => Selection::Place(id),
            Pick::Handle(Handle::Waypoint { road: id, index }) => {
                let via_count = self.session.document().road(id).map_or(0, |road| road.via.len());
                Selection::Road { id, via: index.checked_sub(1).filter(|&via| via < via_count) }
            }
            Pick::Road { id, .. } => Selection::road(id),
            Pick::Ground => Selection::Nothing,
        }
    }
}

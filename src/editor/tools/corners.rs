//! The handles of the selected road's corners and legs.

use eframe::egui::Pos2;
use glam::{DVec2, Vec3Swizzles};

use super::Pick;
use crate::curve::fillet::turn_rad;
use crate::editor::gesture::{Gesture, Handle, Tool};
use crate::editor::workspace::Workspace;
use crate::project::{Road, RoadId, Waypoint};
use crate::quantity::units;

/// A radius handle is this far beyond its arc's centre, so that it never hides the corner.
const RADIUS_LEAD_POINTS: f64 = 14.0;
/// Shorter legs get no handles, which would only pile up.
const SHORTEST_LEG_POINTS: f64 = 44.0;
const SWITCH_OFFSET_POINTS: f64 = 20.0;
/// A leg shows its switch while the pointer is this near it.
const SWITCH_REACH_POINTS: f64 = 36.0;
const LEAST_TURN_RAD: f64 = 0.02;

/// A drawn corner as the document has it.
#[derive(Clone, Copy)]
pub struct CornerView {
    pub at: DVec2,
    /// Of unit length, halfway between its legs.
    pub inward: DVec2,
    pub half_turn_rad: f64,
    pub radius_m: f64,
    shorter_leg_m: f64,
    least_radius_m: f64,
}

impl CornerView {
    pub fn centre(&self) -> DVec2 {
        self.at + self.inward * self.radius_m / self.half_turn_rad.cos()
    }
}

impl Workspace {
    /// For each of its stops.
    pub fn corner_views(&self, road: &Road) -> Vec<Option<CornerView>> {
        let document = self.design.session.document();
        let points: Option<Vec<DVec2>> = road.stops().map(|stop| document.locate(&stop.anchor)).collect();
        let Some((points, class)) = points.zip(document.class(road.class_name())) else { return Vec::new() };
        let (last, least_radius_m) = (points.len() - 1, class.with(&road.overrides).bend_m());
        let view = |(index, (stop, is_corner)): (usize, (&Waypoint, bool))| {
            (is_corner && index < last && stop.fixed.heading.is_none()).then_some(())?;
            let (at, before) = (points[index], points[index.checked_sub(1).unwrap_or(last - 1)]);
            let [arriving, leaving] = [at - before, points[index + 1] - at];
            let half_turn_rad = Some(turn_rad(arriving, leaving).abs()).filter(|&turn| turn > LEAST_TURN_RAD)? / 2.0;
            Some(CornerView {
                at,
                inward: (leaving.try_normalize()? - arriving.try_normalize()?).normalize(),
                half_turn_rad,
                radius_m: stop.radius.or(road.to.radius.filter(|_| index == 0)).map_or(least_radius_m, f64::from),
                shorter_leg_m: arriving.length().min(leaving.length()),
                least_radius_m,
            })
        };
        road.stops().zip(road.corners()).enumerate().map(view).collect()
    }

    pub(super) fn corner_handles(&self) -> Vec<(Handle, DVec2)> {
        let is_shown = matches!(self.tool, Tool::Select | Tool::Road | Tool::Pen)
            && matches!(self.gesture, Gesture::Idle | Gesture::Panning | Gesture::Dragging(Handle::Radius { .. }));
        let Some(road) = is_shown.then(|| self.design.selected_road()).flatten().filter(|road| !road.has_locks())
        else {
            return Vec::new();
        };
        let metres_per_point = self.camera.metres_per_point();
        let radius = |(stop, view): (usize, Option<CornerView>)| {
            let view = view.filter(|view| view.shorter_leg_m > SHORTEST_LEG_POINTS * metres_per_point)?;
            Some((
                Handle::Radius { road: road.id, stop },
                view.centre() + view.inward * RADIUS_LEAD_POINTS * metres_per_point,
            ))
        };
        self.corner_views(&road).into_iter().enumerate().filter_map(radius).chain(self.leg_switch(road.id)).collect()
    }

    /// Beside the middle of the leg that the pointer is near.
    fn leg_switch(&self, road: RoadId) -> Option<(Handle, DVec2)> {
        let (laid, pointer) =
            self.design.selected_whole().zip(self.hover.pointer).filter(|_| self.gesture == Gesture::Idle)?;
        let (near, stops_m, metres_per_point) =
            (laid.centreline().project(pointer), &laid.centreline().waypoints_m, self.camera.metres_per_point());
        let leg = stops_m.partition_point(|&at_m| at_m <= near.distance_m).clamp(1, stops_m.len() - 1) - 1;
        let middle = laid.summary.station_near(stops_m[leg].midpoint(stops_m[leg + 1]));
        let has_room = stops_m[leg + 1] - stops_m[leg] > SHORTEST_LEG_POINTS * metres_per_point;
        let at =
            middle.position.xy() + middle.left() * (SWITCH_OFFSET_POINTS * metres_per_point + middle.half_width_m());
        (has_room && near.apart_m < SWITCH_REACH_POINTS * metres_per_point + near.half_width_m())
            .then_some((Handle::Leg { road, leg }, at))
    }

    /// Returns whether the click was on one.
    pub(super) fn click_corner_handle(&mut self, screen: Pos2) -> bool {
        let pick = self.pick(screen);
        if let (Pick::Handle(Handle::Leg { leg, .. }), Some(mut road)) = (pick, self.design.selected_road()) {
            road.switch_leg(leg);
            self.design.put_road(road);
        }
        matches!(pick, Pick::Handle(Handle::Leg { .. } | Handle::Radius { .. }))
    }

    /// From the class's tightest up to what the corner's legs can hold.
    pub(super) fn with_radius_dragged(&self, mut road: Road, stop: usize, screen: Pos2) -> Option<Road> {
        let view = (*self.corner_views(&road).get(stop)?)?;
        let to_centre_m = (self.camera.map_from_screen(screen) - view.at).dot(view.inward)
            - RADIUS_LEAD_POINTS * self.camera.metres_per_point();
        let radius_m =
            (to_centre_m * view.half_turn_rad.cos()).min(0.95 * view.shorter_leg_m / view.half_turn_rad.tan());
        let radius = Some(units::rounded(radius_m, i32::from(radius_m < 20.0)))
            .filter(|&radius_m| radius_m > view.least_radius_m);
        road.waypoints_mut().nth(stop)?.radius = radius.and_then(|radius_m| radius_m.try_into().ok());
        if stop == 0 {
            road.to.radius = None;
        }
        Some(road)
    }
}

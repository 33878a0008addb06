//! Draws the pen to round angles and lengths.

use eframe::egui::Pos2;
use glam::DVec2;

use crate::curve::fillet::turn_rad;
use crate::curve::plan;
use crate::editor::workspace::Workspace;
use crate::quantity::units;

const ANGLE_STEP_RAD: f64 = 15.0_f64.to_radians();
const REACH_POINTS: f64 = 6.0;
/// Round lengths are at least this far apart on screen.
const LENGTH_STEP_POINTS: f64 = 3.0;

impl Workspace {
    /// The next corner after `corners`. Its angle is from the leg before, or from north for the first.
    pub(super) fn snapped_corner(&self, corners: &[DVec2], screen: Pos2) -> DVec2 {
        let (pointer, metres_per_point) = (self.camera.map_from_screen(screen), self.camera.metres_per_point());
        let Some((&last, earlier)) = corners.split_last() else { return self.ground_point(screen) };
        let (offset, reach_m) = (pointer - last, REACH_POINTS * metres_per_point);
        let from = earlier.last().and_then(|&before| (last - before).try_normalize()).unwrap_or(DVec2::Y);
        let rounded = from.rotate(plan::direction((turn_rad(from, offset) / ANGLE_STEP_RAD).round() * ANGLE_STEP_RAD));
        let forward = if offset.perp_dot(rounded).abs() < reach_m { rounded } else { offset.normalize_or(rounded) };
        let (wanted_m, step_m) = (offset.dot(forward), units::round_up_to_1_2_5(LENGTH_STEP_POINTS * metres_per_point));
        // Abreast of an earlier corner, a block closes squarely.
        let mut abreast_m = earlier.iter().filter(|_| forward == rounded).map(|&corner| (corner - last).dot(forward));
        let length_m = abreast_m
            .find(|own_m| (own_m - wanted_m).abs() < reach_m && *own_m > reach_m)
            .unwrap_or((wanted_m / step_m).round() * step_m);
        let point = (last + forward * length_m).map(|metres| units::rounded(metres, 3));
        if self.design.session.terrain().heights().contains(point) { point } else { self.ground_point(screen) }
    }
}

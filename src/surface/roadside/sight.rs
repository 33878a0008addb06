//! Where a driver can't see far enough to overtake.

use glam::Vec3Swizzles;

use crate::road::SpanKind;
use crate::surface::corridor::Corridor;
use crate::surface::ranges::{Ranges, every};
use crate::surface::site::Site;

/// The sight that overtaking takes, for each km/h of design speed.
const SIGHT_M_PER_KMH: f64 = 3.0;
const EYE_M: f64 = 1.1;
const STEP_M: f64 = 12.0;
const PROBES: u32 = 8;
/// A driver doesn't look further round a bend than this.
const WIDEST_TURN_RAD: f64 = 0.9;
/// A shorter stretch of dashes is no use for overtaking.
const SHORTEST_GAP_M: f64 = 50.0;

impl Site<'_> {
    pub(super) fn short_sight(&self, corridor: &Corridor) -> Ranges {
        let (alignment, length_m) = (&corridor.road.alignment, corridor.length_m());
        let sight_m = SIGHT_M_PER_KMH * corridor.road.request.class.speed_kmh().max(20.0);
        let is_hidden = |at_m: f64| {
            let ends_m = [(at_m - sight_m / 2.0).max(0.0), (at_m + sight_m / 2.0).min(length_m)];
            let [from, to] = ends_m.map(|end_m| corridor.station_near(end_m));
            let is_blocked = |probe: u32| {
                let share = f64::from(probe) / f64::from(PROBES);
                let (line, road) = (
                    from.position.lerp(to.position, share),
                    corridor.station_near(ends_m[0] + share * (ends_m[1] - ends_m[0])),
                );
                line.z + EYE_M < road.position.z
                    || road.span.is_none() && line.z + EYE_M < self.ground.under(line.xy(), line.z).z
            };
            alignment.span_at(at_m) == Some(SpanKind::Tunnel)
                || from.forward.dot(to.forward) < libm::cos(WIDEST_TURN_RAD)
                || (1..PROBES).any(is_blocked)
        };
        let hidden = every(STEP_M, &(0.0..=length_m))
            .filter(|&at_m| self.covers(corridor.station_near(at_m).position) && is_hidden(at_m));
        Ranges::of(hidden.map(|at_m| (at_m - STEP_M).max(0.0)..=(at_m + STEP_M).min(length_m)), SHORTEST_GAP_M)
    }
}

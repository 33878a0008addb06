//! A bridge's deck, abutments, wing walls and piers.

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::Builder;
use crate::network::LinearRef;
use crate::road::{Hand, SpanKind, Station};
use crate::surface::brink::Brink;
use crate::surface::material::Kind;
use crate::surface::mesh::{Rib, rectangle};
use crate::surface::textures::Stock;

const PIER_SPACING_M: f64 = 30.0;
/// A pier that would stand on a road tries these shares of the spacing to each side.
const PIER_SHIFTS: [f64; 9] = [0.0, 0.1, -0.1, 0.2, -0.2, 0.3, -0.3, 0.42, -0.42];
/// The edge beam reaches this far beyond the pavement, and carries the barrier.
const BEAM_M: f64 = 0.6;
const ABUTMENT_M: f64 = 1.2;

impl Builder<'_> {
    /// From the surface to the underside, which has to clear a road below.
    fn deck_depth_m(&self) -> f64 {
        (0.18 * self.corridor.width_m()).min(1.0)
    }

    pub(super) fn add_bridge(&mut self, stations: &[Station]) {
        let depth_m = self.deck_depth_m();
        for hand in Hand::BOTH {
            let rib = |station: &Station| {
                let brink = Brink::of(self.corridor, station, hand);
                // Where another road joins, the beam gives way to it.
                let at = LinearRef { road: self.road, distance_m: station.distance_m };
                let upstand_m = if self.site.is_in_the_way(brink.point(BEAM_M, 0.0), 0.3, at) { -0.08 } else { 0.1 };
                let girder = station.position.lerp(brink.position, 0.7) - DVec3::Z * depth_m;
                let points = [
                    brink.point(0.0, -0.02),
                    brink.point(0.03, upstand_m),
                    brink.point(BEAM_M, upstand_m),
                    brink.point(BEAM_M, -0.4 * depth_m),
                    brink.point(0.0, -0.45 * depth_m),
                    girder,
                    station.position - DVec3::Z * depth_m,
                ];
                Rib { along_m: station.distance_m, points }
            };
            let ribs: Vec<_> = stations.iter().map(rib).collect();
            let mesh = self.meshes.of(Kind::Bridge, Stock::Structure);
            mesh.add_loft(hand, &ribs);
            [ribs[0], ribs[ribs.len() - 1]].iter().for_each(|end| mesh.add_face(&end.points[..5]));
        }
        let [first, last] = [&stations[0], &stations[stations.len() - 1]];
        self.add_abutment(first, 1.0);
        self.add_abutment(last, -1.0);
        let bays = ((last.distance_m - first.distance_m) / PIER_SPACING_M).ceil();
        let spacing_m = (last.distance_m - first.distance_m) / bays;
        for pier in (1..bays as u32).map(f64::from) {
            let shifted =
                PIER_SHIFTS.map(|shift| self.corridor.station_at(first.distance_m + spacing_m * (pier + shift)));
            if let Some(station) = shifted.iter().find(|station| self.can_stand(station)) {
                self.add_pier(station);
            }
        }
    }

    fn can_stand(&self, station: &Station) -> bool {
        let half_m = station.half_width_m() + BEAM_M;
        let under = |share: f64| station.across(share * half_m) - DVec3::Z * self.deck_depth_m();
        [-1.0, -0.5, 0.0, 0.5, 1.0].into_iter().all(|share| !self.site.has_road_under(under(share), 2.2))
    }

    fn lowest_m(&self, corners: &[DVec3]) -> f64 {
        let heights_m = corners.iter().map(|corner| self.site.ground.under(corner.xy(), corner.z).z);
        heights_m.fold(f64::INFINITY, f64::min) - self.site.footing_m()
    }

    /// A column that tapers upwards, with a head that spreads to the girder.
    fn add_pier(&mut self, station: &Station) {
        let (width_m, depth_m) = (station.paved_width_m(), self.deck_depth_m());
        let thickness_m = (0.1 * width_m).min(0.8);
        let section =
            |down_m: f64, half_m: DVec2| rectangle(station.position - DVec3::Z * down_m, station.forward, half_m);
        let head = DVec2::new(thickness_m, 0.34 * width_m);
        let height_m = station.position.z - self.lowest_m(&section(0.0, head));
        if height_m < depth_m + self.site.footing_m() + 0.3 {
            return;
        }
        let (neck_m, neck) =
            ((depth_m + 0.3 * width_m).min(0.7 * height_m), DVec2::new(0.8 * thickness_m, 0.2 * width_m));
        let levels = [
            section(height_m, neck + (0.012 * height_m).min(0.8)),
            section(neck_m, neck),
            section(depth_m + 0.2 * (neck_m - depth_m), head),
            section(0.7 * depth_m, head),
        ];
        levels.windows(2).for_each(|pair| self.meshes.of(Kind::Bridge, Stock::Structure).add_prism(pair[0], pair[1]));
    }

    /// A wall under the deck's end, with wings that hold the embankment back. `inward` is 1 at the bridge's start.
    fn add_abutment(&mut self, end: &Station, inward: f64) {
        let carrier = self.site.carrier_at(LinearRef { road: self.road, distance_m: end.distance_m }, SpanKind::Bridge);
        if !self.can_stand(end) || carrier.is_some_and(|other| other < self.road) {
            return;
        } else if carrier.is_some() {
            return self.add_pier(end);
        }
        let ahead = (end.forward * inward).extend(end.grade * inward);
        let brinks = Hand::BOTH.map(|hand| Brink::of(self.corridor, end, hand));
        let [right, left] = brinks.map(|brink| brink.point(BEAM_M - 0.05, -0.15));
        let top = [right, right + ahead * ABUTMENT_M, left + ahead * ABUTMENT_M, left];
        let top = if inward > 0.0 { top } else { [top[3], top[2], top[1], top[0]] };
        let foot_m = self.lowest_m(&top).min(end.position.z - 2.0 * self.deck_depth_m());
        self.meshes.of(Kind::Bridge, Stock::Structure).add_prism(top.map(|corner| corner.with_z(foot_m)), top);
        let class = &self.corridor.road.request.class;
        for brink in brinks {
            let (lip, run) = (brink.lip(), f64::from(class.fill_slope));
            let at = LinearRef { road: self.road, distance_m: end.distance_m };
            let room_m = self.site.room_m(lip, brink.outward, f64::from(class.slope_reach).min(brink.room_m), Some(at));
            let on_slope = |out_m: f64| lip + (brink.outward * out_m).extend(-out_m / run);
            let is_buried =
                |out_m: &f64| on_slope(*out_m).z < self.site.surface.ground.height_at(on_slope(*out_m).xy());
            let toe = on_slope((0..=16).map(|step| room_m * f64::from(step) / 16.0).find(is_buried).unwrap_or(room_m));
            let foot_m =
                self.lowest_m(&[lip, toe].map(|corner| corner + ahead * self.site.cell_m().min(4.0))).min(toe.z - 0.5);
            for [inner, outer] in [[brink.point(0.0, -0.1), lip], [lip, toe]] {
                let mut top = [inner, inner + ahead * 0.5, outer + ahead * 0.5, outer];
                if ahead.xy().perp_dot(brink.outward) < 0.0 {
                    top.reverse();
                }
                self.meshes.of(Kind::Bridge, Stock::Structure).add_prism(top.map(|corner| corner.with_z(foot_m)), top);
            }
        }
    }
}

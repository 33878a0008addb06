//! Guard rails: a folded steel beam on posts, whose ends dip into the verge.

use std::ops::RangeInclusive;

use glam::{DVec2, DVec3, FloatExt};

use super::Builder;
use crate::road::{Furniture, Hand, SpanKind, Station};
use crate::surface::brink::Brink;
use crate::surface::material::{Kind, Plain};
use crate::surface::mesh::Rib;
use crate::surface::ranges::every;

/// Outwards and upwards from the pavement's edge.
const BEAM_M: [[f64; 2]; 6] = [[0.34, 0.44], [0.27, 0.51], [0.34, 0.595], [0.27, 0.68], [0.34, 0.75], [0.35, 0.44]];
const HANDRAIL_M: [[f64; 2]; 5] = [[0.36, 1.05], [0.36, 1.13], [0.44, 1.13], [0.44, 1.05], [0.36, 1.05]];
const POST_OUT_M: f64 = 0.4;
const POST_SPACING_M: f64 = 2.0;
/// An end dips and bends away over this length, so that nobody hits it head on.
const TERMINAL_M: f64 = 4.0;
const FLARE_M: f64 = 0.3;

impl Builder<'_> {
    pub(super) fn add_barriers(&mut self) {
        for run in self.roadside.runs.iter().filter(|run| run.furniture == Furniture::Barrier) {
            self.add_barrier(run.side, &run.range_m);
        }
    }

    fn add_barrier(&mut self, hand: Hand, range_m: &RangeInclusive<f64>) {
        let (corridor, [from_m, to_m]) = (self.corridor, [*range_m.start(), *range_m.end()]);
        let (alignment, terminal_m) = (&corridor.road.alignment, TERMINAL_M.min((to_m - from_m) / 2.5));
        // One that runs into a parapet's end, a portal or its own start needs no terminal.
        let is_fixed = |end_m: f64| {
            [-0.1, 0.1].iter().any(|by_m| alignment.span_at(end_m + by_m).is_some())
                || alignment.spline.is_closed() && corridor.apart_m(end_m, 0.0) < 0.01
        };
        let dip = |at_m: f64| {
            let from_end_m =
                [from_m, to_m].into_iter().filter(|&end_m| !is_fixed(end_m)).map(|end_m| (at_m - end_m).abs());
            1.0 - from_end_m.fold(terminal_m, f64::min) / terminal_m
        };
        let point = |station: &Station, [out_m, up_m]: [f64; 2]| {
            let dip = dip(station.distance_m);
            Brink::of(corridor, station, hand).point(out_m + FLARE_M * dip * dip, up_m.lerp(up_m - 0.78, dip))
        };
        let parts_m = [from_m, from_m + terminal_m, to_m - terminal_m, to_m];
        let mut stations: Vec<Station> =
            parts_m.windows(2).flat_map(|part| corridor.stations_in(&(part[0]..=part[1]))).collect();
        stations.dedup_by(|a, b| a.distance_m == b.distance_m);
        fn ribs<const N: usize>(stations: &[Station], section: impl Fn(&Station) -> [DVec3; N]) -> Vec<Rib<N>> {
            stations.iter().map(|station| Rib { along_m: station.distance_m, points: section(station) }).collect()
        }
        let steel = self.meshes.of(Kind::Barrier, Plain::Steel);
        steel.add_loft(hand, &ribs(&stations, |station| BEAM_M.map(|corner| point(station, corner))));
        let bridges = corridor.spans(SpanKind::Bridge);
        for bridge_m in bridges.iter().filter(|own| *own.start() < to_m && from_m < *own.end()) {
            let on_deck = corridor.stations_in(&(bridge_m.start().max(from_m)..=bridge_m.end().min(to_m)));
            steel.add_loft(hand, &ribs(&on_deck, |station| HANDRAIL_M.map(|corner| point(station, corner))));
        }
        let at_ends = bridges.iter().flat_map(|own| [*own.start(), *own.end()]).filter(|end_m| range_m.contains(end_m));
        for at_m in every(POST_SPACING_M, range_m).chain(at_ends).filter(|&at_m| dip(at_m) < 0.6) {
            let station = corridor.station_at(at_m);
            let top = point(&station, [POST_OUT_M, if bridges.contains(at_m) { 1.08 } else { 0.72 }]);
            steel.add_block(top - DVec3::Z * 1.3, station.forward, DVec2::new(0.035, 0.05), 1.3);
        }
        let slab = ribs(&stations, |station| {
            [[0.27, -0.3], [0.27, 0.75], [0.45, 0.75], [0.45, -0.3]].map(|corner| point(station, corner))
        });
        self.fences.of(Kind::Barrier, Plain::Steel).add_loft(hand, &slab);
    }
}

//! One road as a row of cross-sections, crowned, and twisted and flared to lie flush with its junctions and pads.

use std::ops::RangeInclusive;

use glam::{DVec2, FloatExt, Vec3Swizzles};
use rayon::prelude::*;

use super::pad::Pad;
use super::ranges::Ranges;
use crate::project::{Edge, Finish, RoadId};
use crate::road::{Hand, LaidRoad, RoadsideValues, SpanKind, Station};

/// How far a straight piece between two stations may be from the curve.
const SAG_M: f64 = 0.008;
pub const LONGEST_STEP_M: f64 = 4.0;
const SHORTEST_STEP_M: f64 = 0.2;
const STEP_AT_JUNCTION_M: f64 = 1.0;
const MAX_STATIONS: f64 = 2e6;
/// A step that fails is shortened by this factor, and the next one tries being this much longer again.
const STEP_RATIO: f64 = 1.4;
/// Stretches of up to this length get their stations side by side.
const STRETCH_PER_JOB_M: f64 = 1000.0;

pub const DITCH_M: f64 = 1.6;
pub const HIGHEST_TUBE_M: f64 = 5.0;
const FOOTWAY_M: f64 = 1.8;
/// A crown runs out over this many widths before a junction.
const CROWN_RUN_OFF_WIDTHS: f64 = 2.0;
/// A flare takes this many metres of road for each metre that it widens.
const FLARE_RUN: f64 = 8.0;

#[derive(Clone, Copy)]
pub struct SurfaceRoad<'a> {
    pub id: RoadId,
    pub laid: &'a LaidRoad,
    pub finish: &'a Finish,
    pub(super) pavement: usize,
}

pub struct Corridor<'a> {
    pub id: RoadId,
    pub road: &'a LaidRoad,
    pub(super) finish: &'a Finish,
    pub(super) pavement: usize,
    /// Where the designer has changed the roadside. Later ones lie over earlier ones.
    stretches: Vec<Stretch>,
    pub(super) flares: Vec<Flare>,
    pub(super) twists: Vec<Twist>,
    /// Where a junction's patch takes the place of the ribbon. They are in order, and apart.
    pub(super) cuts: Vec<RangeInclusive<f64>>,
    pub(super) stations: Vec<Station>,
}

struct Stretch {
    values: RoadsideValues,
    along: Ranges,
}

/// At an end, the road widens to meet the one that carries on from it.
pub(super) struct Flare {
    pub at_m: f64,
    pub width_m: f64,
}

/// Around a point, the road leans as a plane does rather than as its bends ask.
pub(super) struct Twist {
    pub at_m: f64,
    pub gradient: DVec2,
    /// It is complete within the first distance, and gone beyond the second.
    pub reach_m: [f64; 2],
}

/// What lies between two stations.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Segment {
    pub span: Option<SpanKind>,
    pub is_cut: bool,
}

/// From the road's surface to the crown of a tunnel, which has to fit under a road that passes over.
pub fn tube_height_m(width_m: f64) -> f64 {
    (0.9 * width_m).clamp(2.6, HIGHEST_TUBE_M)
}

/// The level strip outside each edge of a road.
pub fn verge_m(finish: &Finish, width_m: f64) -> f64 {
    let usual_m = (width_m / 6.0).clamp(0.3, 2.0);
    match finish.edge {
        Edge::Verge => usual_m,
        Edge::Kerb => FOOTWAY_M,
        Edge::Ditch => usual_m + DITCH_M,
    }
}

impl<'a> Corridor<'a> {
    pub(super) fn new(SurfaceRoad { id, laid: road, finish, pavement }: SurfaceRoad<'a>, pads: &[Pad]) -> Self {
        let marked = road
            .place(&finish.stretches)
            .into_iter()
            .map(|own| Stretch { values: own.mark.roadside, along: Ranges::of(own.ranges_m, 0.0) });
        let whole = Stretch { values: finish.roadside, along: Ranges::of([0.0..=road.alignment.spline.length()], 0.0) };
        let on_pad = |pad: &Pad| {
            let projection = road.centreline().project(pad.centre.xy());
            let reach_m = [pad.radius_m, pad.radius_m + 2.0 * f64::from(road.request.class.width)];
            (projection.apart_m < projection.half_width_m()).then_some(Twist {
                at_m: projection.distance_m,
                gradient: pad.gradient,
                reach_m,
            })
        };
        Self {
            id,
            road,
            finish,
            pavement,
            stretches: [whole].into_iter().chain(marked).collect(),
            flares: Vec::new(),
            twists: pads.iter().filter_map(on_pad).collect(),
            cuts: Vec::new(),
            stations: Vec::new(),
        }
    }

    pub fn length_m(&self) -> f64 {
        self.road.alignment.spline.length()
    }

    /// Its class's, which bends add to.
    pub(super) fn width_m(&self) -> f64 {
        self.road.request.class.width.into()
    }

    pub(super) fn half_width_m(&self) -> f64 {
        self.width_m() / 2.0
    }

    pub(super) fn verge_m(&self) -> f64 {
        verge_m(self.finish, self.width_m())
    }

    /// What the designer has chosen for one thing, and where, in the order in which the choices apply.
    pub(super) fn choices<T>(&self, of: impl Fn(&RoadsideValues) -> Option<T>) -> impl Iterator<Item = (T, Ranges)> {
        self.stretches.iter().filter_map(move |stretch| Some((of(&stretch.values)?, stretch.along.clone())))
    }

    /// How far a side slope may run. There is none where the designer has asked for a wall.
    pub(super) fn slope_reach_m(&self, distance_m: f64, hand: Hand) -> f64 {
        let wall =
            self.stretches.iter().rev().filter(|own| own.along.contains(distance_m)).find_map(|own| own.values.wall);
        if wall.and_then(|wall| wall.on(hand)) == Some(true) { 0.0 } else { self.road.request.class.slope_reach.into() }
    }

    pub(super) fn spans(&self, kind: SpanKind) -> Ranges {
        Ranges::of(
            self.road.alignment.spans.iter().filter(|span| span.kind == kind).map(|span| span.from_m..=span.to_m),
            0.0,
        )
    }

    /// The shorter way round, on a circuit.
    pub(super) fn apart_m(&self, a_m: f64, b_m: f64) -> f64 {
        let lap_m = if self.road.alignment.spline.is_closed() { self.length_m() } else { f64::INFINITY };
        (a_m - b_m).abs().min(lap_m - (a_m - b_m).abs())
    }

    pub(super) fn to_junction_m(&self, at_m: f64) -> f64 {
        self.cuts
            .iter()
            .map(|cut| self.apart_m(at_m, at_m.clamp(*cut.start(), *cut.end())))
            .fold(f64::INFINITY, f64::min)
    }

    /// The meshes' own stations, with one at each end of the range.
    pub(super) fn stations_in(&self, range_m: &RangeInclusive<f64>) -> Vec<Station> {
        let first = self.stations.partition_point(|own| own.distance_m < range_m.start() + 0.01);
        let inner = self.stations[first..].iter().copied().take_while(|own| own.distance_m < range_m.end() - 0.01);
        [self.station_at(*range_m.start())].into_iter().chain(inner).chain([self.station_at(*range_m.end())]).collect()
    }

    pub(super) fn station_near(&self, distance_m: f64) -> &Station {
        &self.stations[self.stations.partition_point(|own| own.distance_m < distance_m).min(self.stations.len() - 1)]
    }

    pub fn station_at(&self, distance_m: f64) -> Station {
        let mut station = self.road.alignment.station_at(&self.road.sections, distance_m);
        let (mut bank_sum, mut weight_sum, mut own_share) = (0.0, 0.0, 1.0_f64);
        for Twist { at_m, gradient, reach_m: [full_m, gone_m] } in &self.twists {
            let weight = (gone_m - self.apart_m(distance_m, *at_m)).smoothstep(0.0, gone_m - full_m);
            bank_sum -= weight * gradient.dot(station.left());
            weight_sum += weight;
            own_share = own_share.min(1.0 - weight);
        }
        station.section.bank =
            own_share * station.section.bank + (1.0 - own_share) * bank_sum / f64::max(weight_sum, 1e-12);
        for Flare { at_m, width_m } in &self.flares {
            let run_m = (FLARE_RUN * (width_m - self.width_m())).min(self.length_m() / 2.0);
            let share = (run_m - (distance_m - at_m).abs()).smoothstep(0.0, run_m);
            station.section.width_m += share * (width_m - station.section.width_m).max(0.0);
        }
        // A bank drains the road by itself, and a junction is a plane.
        let unbanked = (f64::from(self.finish.crown) / 100.0 - station.section.bank.abs()).max(0.0);
        station.section.crown = own_share
            * unbanked
            * self.to_junction_m(distance_m).smoothstep(0.0, CROWN_RUN_OFF_WIDTHS * self.width_m());
        station
    }

    pub(super) fn place_stations(&mut self) {
        let spans = self.road.alignment.spans.iter().flat_map(|span| [span.from_m, span.to_m]);
        let cuts = self.cuts.iter().flat_map(|cut| [*cut.start(), *cut.end()]);
        let mut breaks_m: Vec<f64> =
            spans.chain(cuts).chain([0.0, self.length_m()]).map(|at_m| at_m.clamp(0.0, self.length_m())).collect();
        breaks_m.sort_by(f64::total_cmp);
        breaks_m.dedup();
        let job_starts_m = breaks_m.windows(2).flat_map(|pair| {
            let jobs = ((pair[1] - pair[0]) / STRETCH_PER_JOB_M).ceil();
            (0..jobs as u32).map(move |job| pair[0].lerp(pair[1], f64::from(job) / jobs))
        });
        let ends_m: Vec<f64> = job_starts_m.chain([self.length_m()]).collect();
        let later: Vec<Vec<Station>> =
            ends_m.par_windows(2).map(|pair| self.stations_after(pair[0], pair[1])).collect();
        self.stations = [self.station_at(0.0)].into_iter().chain(later.into_iter().flatten()).collect();
    }

    /// The last is at `to_m`. One kind of segment lies between the two distances.
    fn stations_after(&self, from_m: f64, to_m: f64) -> Vec<Station> {
        let longest_m = if self.segment_at(from_m.midpoint(to_m)).is_cut { STEP_AT_JUNCTION_M } else { LONGEST_STEP_M };
        let (mut stations, mut last, mut step_m) = (Vec::new(), self.station_at(from_m), longest_m);
        while last.distance_m < to_m {
            let next = self.next_station(&last, to_m, longest_m.min(STEP_RATIO * step_m));
            (step_m, last) = (next.distance_m - last.distance_m, next);
            stations.push(next);
        }
        stations
    }

    /// As far on as a straight piece can go, up to `break_m`.
    fn next_station(&self, last: &Station, break_m: f64, longest_m: f64) -> Station {
        let shortest_m = SHORTEST_STEP_M.max(self.length_m() / MAX_STATIONS);
        let mut steps = ((break_m - last.distance_m) / longest_m.max(shortest_m)).ceil();
        loop {
            let step_m = (break_m - last.distance_m) / steps;
            let next = self.station_at(if steps == 1.0 { break_m } else { last.distance_m + step_m });
            let holds = |share: f64| {
                let between = self.station_at(last.distance_m + share * step_m);
                let sag_m = |side: usize| {
                    (between.edges()[side] - last.edges()[side])
                        .reject_from(next.edges()[side] - last.edges()[side])
                        .length()
                };
                // A twisted quad bulges along its diagonal.
                sag_m(0).max(sag_m(1)).max((next.section.bank - last.section.bank).abs() * last.paved_width_m() / 8.0)
                    <= SAG_M
            };
            if step_m < 1.5 * shortest_m || [0.3, 0.7].into_iter().all(holds) {
                return next;
            }
            steps = (steps * STEP_RATIO).ceil();
        }
    }

    pub(super) fn segment_at(&self, distance_m: f64) -> Segment {
        Segment {
            span: self.road.alignment.span_at(distance_m),
            is_cut: self.cuts.iter().any(|cut| cut.contains(&distance_m)),
        }
    }

    /// The runs of stations that have one kind of segment between them. Neighbouring runs share a station.
    pub(super) fn runs(&self) -> Vec<(Segment, &[Station])> {
        let segments: Vec<Segment> = self
            .stations
            .windows(2)
            .map(|pair| self.segment_at(pair[0].distance_m.midpoint(pair[1].distance_m)))
            .collect();
        let mut first = 0;
        let with_stations = |run: &[Segment]| {
            first += run.len();
            (run[0], &self.stations[first - run.len()..=first])
        };
        segments.chunk_by(Segment::eq).map(with_stations).collect()
    }
}

/// Every `stride`th station, and the last.
pub(super) fn thinned(stations: &[Station], stride: usize) -> impl Iterator<Item = &Station> {
    stations.split_last().into_iter().flat_map(move |(last, rest)| rest.iter().step_by(stride).chain([last]))
}

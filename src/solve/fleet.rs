//! A document's vehicles on its solved roads.

use std::fmt;
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Solution;
use crate::project::{self, Fleet, Place, PlaceId, Side, VehicleId};
use crate::road::values::Horizon;
use crate::task::{Cancelled, Task};
use crate::traffic::{self, Drive, End, Forecast, Line, NoCourse, Outlook, Speed, forecast_as_task};
use crate::units;

const DIAMETERS_M: std::ops::RangeInclusive<f64> = 0.01..=1000.0;
/// Random vehicles leave on this beat, one from each place at most.
const HEADWAY_S: f64 = 6.0;
const RANDOM_DEPARTURES_S: f64 = 120.0;
const MOST_TRIED_BEATS: usize = 500;
const MOST_TRAVEL_TIMES: usize = 200;

/// The forecast of a fleet.
#[derive(Debug)]
pub struct Prediction {
    pub forecast: Forecast,
    pub horizon_s: f64,
    /// Those that could start, as the document has them and as they drive, in the forecast's order.
    pub listed: Vec<Arc<project::Vehicle>>,
    pub driving: Vec<traffic::Vehicle>,
    pub refusals: Vec<Refusal>,
}

#[derive(Debug, thiserror::Error)]
#[error("{name} cannot drive: {problem}")]
pub struct Refusal {
    pub id: VehicleId,
    name: String,
    problem: Problem,
}

#[derive(Debug, thiserror::Error)]
enum Problem {
    #[error("there is no place named {0:?}; add it to the places, or correct the name")]
    UnknownPlace(String),
    #[error("there is no route to or from {0:?}, since no road reaches it; lay one, or choose another place")]
    OffRoad(String),
    #[error("there is no route from {0:?} to {1:?}; join them by road, or choose other places")]
    NoRoute(String, String),
    #[error("it starts where it ends; choose another place, or add one to \"via\"")]
    GoesNowhere,
    #[error("its speed is {0} m/s; give one from 0.001 to 10000")]
    Speed(f64),
    #[error("its diameter is {0} m; give one from 0.01 to 1000")]
    Diameter(f64),
    #[error("it departs at {0} s; give a time from 0 to 86400")]
    Departure(f64),
}

pub struct TravelTime {
    pub place: PlaceId,
    pub name: String,
    pub length_m: f64,
    pub time_s: f64,
}

impl Prediction {
    pub fn index_of(&self, id: VehicleId) -> Option<usize> {
        self.listed.iter().position(|vehicle| vehicle.id == id)
    }

    /// Such as "Cart and Patrol", or "Cart, Patrol and 3 more".
    pub fn names_of(&self, vehicles: &[usize]) -> String {
        let name = |index: usize| self.listed[vehicles[index]].title();
        match vehicles.len() {
            2 => format!("{} and {}", name(0), name(1)),
            count => format!("{}, {} and {} more", name(0), name(1), count - 2),
        }
    }
}

impl fmt::Display for Prediction {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let ends = [
            (End::Arrived, "arrived"),
            (End::Collision, "collided"),
            (End::OutOfBounds, "left the map"),
            (End::Horizon, "still to arrive or on patrol"),
        ];
        let tally = |(end, words): (End, &str)| {
            let count = self.forecast.trajectories().iter().filter(|trajectory| trajectory.end == end).count();
            (count > 0).then(|| format!(", {count} {words}"))
        };
        let tallies: String = ends.into_iter().filter_map(tally).collect();
        write!(out, "{} in {}{tallies}", units::count(self.listed.len(), "vehicle"), units::clock(self.horizon_s))
    }
}

impl Solution {
    pub fn predict(&self, fleet: &Fleet, horizon: Option<Horizon>, task: &Task) -> Result<Prediction, Cancelled> {
        let places: FxHashMap<&str, &Place> = self.places.iter().map(|place| (&*place.name, place)).collect();
        let start = |vehicle: &Arc<project::Vehicle>| task.check().map(|()| self.start(vehicle, &places));
        let started: Vec<_> = fleet.all().par_iter().map(start).collect::<Result<_, _>>()?;
        let (mut listed, mut driving, mut refusals) = (Vec::new(), Vec::new(), Vec::new());
        for (vehicle, started) in fleet.all().iter().zip(started) {
            match started {
                Ok(started) => {
                    listed.push(Arc::clone(vehicle));
                    driving.push(started);
                }
                Err(problem) => refusals.push(Refusal { id: vehicle.id, name: vehicle.title(), problem }),
            }
        }
        let needs_s = |own: &traffic::Vehicle| own.depart + own.drive.duration() * if own.loops { 2.0 } else { 1.0 };
        let enough_s = || driving.iter().map(needs_s).fold(0.0, f64::max).ceil().min(Outlook::LONGEST_S);
        let mut outlook = Outlook::until(horizon.map_or_else(enough_s, f64::from));
        // A road may end on the map's edge, and a vehicle that turns on it is not leaving.
        let margin_m =
            self.network.roads().iter().map(|road| 2.0 * f64::from(road.request.class.width)).fold(0.0, f64::max);
        outlook.bounds = Some([[-margin_m; 2], (self.terrain.ground.heights().extent_m() + margin_m).into()]);
        let forecast = forecast_as_task(&driving, &outlook, task)?;
        Ok(Prediction { forecast, horizon_s: outlook.horizon, listed, driving, refusals })
    }

    fn start(&self, vehicle: &project::Vehicle, places: &FxHashMap<&str, &Place>) -> Result<traffic::Vehicle, Problem> {
        let &project::Vehicle { speed, diameter, depart, patrol, .. } = vehicle;
        Speed::RANGE_M_S.contains(&speed).then_some(()).ok_or(Problem::Speed(speed))?;
        DIAMETERS_M.contains(&diameter).then_some(()).ok_or(Problem::Diameter(diameter))?;
        (0.0..=Outlook::LONGEST_S).contains(&depart).then_some(()).ok_or(Problem::Departure(depart))?;
        let place = |name: &String| places.get(&**name).copied().ok_or_else(|| Problem::UnknownPlace(name.clone()));
        let stops: Vec<&Place> = vehicle.stops().map(place).collect::<Result<_, _>>()?;
        let line = match vehicle.side {
            Some(Side::Left) => Line::Left { diameter },
            Some(Side::Right) => Line::Right { diameter },
            None if vehicle.slows => Line::Rounded,
            None => Line::Centre,
        };
        let points: Vec<[f64; 2]> = stops.iter().map(|place| place.at.into()).collect();
        let course = if patrol { self.drivable().lap(&points, line) } else { self.drivable().course(&points, line) };
        let course = course.map_err(|cause| {
            let name = |stop: usize| stops[stop % stops.len()].name.clone();
            match cause {
                NoCourse::OffRoad(stop) => Problem::OffRoad(name(stop)),
                NoCourse::Unjoined(stop) => Problem::NoRoute(name(stop), name(stop + 1)),
                NoCourse::GoesNowhere => Problem::GoesNowhere,
            }
        })?;
        let drive = Drive::new(course, if vehicle.slows { Speed::UpTo(speed) } else { Speed::Constant(speed) });
        Ok(traffic::Vehicle { depart, loops: patrol, ..traffic::Vehicle::new(drive, diameter) })
    }

    /// Trips between places that roads join, or none if there are no two such places. They share a speed and a side,
    /// so that they meet only at junctions, and none starts on top of another or of one in `fleet`.
    pub fn random_trips<'a>(&'a self, count: usize, fleet: &'a Fleet) -> Vec<project::Vehicle> {
        let (roads, mut random) = (self.drivable(), fastrand::Rng::with_seed(fleet.all().len() as u64));
        let system = |place: &Place| Some(roads.system_of(roads.under(place.at, |_| true)?.road));
        let mut served: Vec<_> = self.places.iter().filter_map(|place| Some((system(place)?, place))).collect();
        served.sort_by_key(|&(system, _)| system);
        let groups = served.chunk_by(|a, b| a.0 == b.0).filter(|group| group.len() > 1);
        let origins: Vec<_> = groups.flat_map(|group| (0..group.len()).map(move |index| (group, index))).collect();
        let rounds = count.div_ceil(origins.len().max(1));
        let slot_s = (RANDOM_DEPARTURES_S / rounds as f64).max(2.0 * HEADWAY_S);
        let mut slots: Vec<_> =
            (0..rounds).flat_map(|round| origins.iter().map(move |origin| (round, origin))).collect();
        random.shuffle(&mut slots);
        let mut taken: FxHashSet<(&str, i64)> =
            fleet.all().iter().map(|vehicle| (&*vehicle.from, (vehicle.depart / HEADWAY_S) as i64)).collect();
        let trip = |&(round, &(group, from)): &(usize, &(&[(_, &'a Place)], usize))| {
            let (origin, to) = (&*group[from].1.name, (from + random.usize(1..group.len())) % group.len());
            let wished_s = if count == 1 { 0.0 } else { round as f64 * slot_s + random.f64() * slot_s };
            let beats = (Outlook::LONGEST_S / HEADWAY_S) as i64;
            let mut later = ((wished_s / HEADWAY_S) as i64..).take(MOST_TRIED_BEATS).map(|beat| beat % beats);
            let beat = later.find(|&beat| taken.insert((origin, beat))).unwrap_or_else(|| random.i64(0..beats));
            let mut vehicle = project::Vehicle::new(origin, &group[to].1.name);
            vehicle.depart = beat as f64 * HEADWAY_S;
            vehicle
        };
        slots.iter().take(count).map(trip).collect()
    }

    /// To the nearest places that can be reached, the quickest first.
    pub fn travel_times(&self, from: &Place, speed: Speed) -> Vec<TravelTime> {
        let mut others: Vec<&Place> = self.places.iter().filter(|place| place.id != from.id).collect();
        others.sort_by(|a, b| a.at.distance(from.at).total_cmp(&b.at.distance(from.at)));
        let time_to = |place: &&Place| {
            let drive =
                Drive::new(self.drivable().course(&[from.at.into(), place.at.into()], Line::Rounded).ok()?, speed);
            let (length_m, time_s) = (drive.course().length(), drive.duration());
            Some(TravelTime { place: place.id, name: place.name.clone(), length_m, time_s })
        };
        let mut times: Vec<TravelTime> = others.par_iter().take(MOST_TRAVEL_TIMES).filter_map(time_to).collect();
        times.sort_by(|a, b| a.time_s.total_cmp(&b.time_s));
        times
    }
}

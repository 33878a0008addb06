//! The test drive: one car, where it is going, and the search for a new way while it moves.

use std::sync::Arc;

use eframe::egui::{Color32, Context};
use glam::{DVec2, DVec3, Vec3Swizzles};

use super::design::Design;
use crate::editor::background::{Background, Pace, Same};
use crate::editor::settings::Settings;
use crate::editor::theme;
use crate::project::{PlaceId, RoadId};
use crate::simulation::{NoWay, Simulation};
use crate::solve::Solution;
use crate::task::Task;
use crate::traffic::{Course, Drive, Line, Motion, Piece, Speed};

const CAR_DIAMETER_M: f64 = 2.5;
/// How far ahead a search starts at first. It doubles whenever the car gets there before the answer.
const BLEND_S: f64 = 1.0;

pub struct TestDrive {
    searches: Background<WayQuery, Result<Found, NoWay>>,
    /// The car has its new route, and only the one without the bias is to come.
    is_answered: bool,
    /// Where the car waits for its first goal.
    parked_at: Option<DVec3>,
    pub trip: Option<Trip>,
    pub is_playing: bool,
}

/// A vehicle as the views draw it.
pub struct Body {
    pub at: DVec3,
    pub forward: DVec3,
    pub diameter_m: f64,
    pub colour: Color32,
}

pub struct Trip {
    pub drive: Arc<Drive>,
    pub time_s: f64,
    pub goal: Goal,
    /// The roads that its course was last found to fit.
    checked: Same<Solution>,
    pub last_change: Option<RouteChange>,
}

/// What the bias did for the last new goal.
pub struct RouteChange {
    /// How far along its course the car was.
    pub clicked_m: f64,
    pub searched_from: DVec3,
    /// The route from where the car was at the click.
    pub unbiased: Option<Course>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Goal {
    Point(DVec2),
    Place(PlaceId),
    EndOf(RoadId),
}

#[derive(Clone, PartialEq)]
struct WayQuery {
    solution: Same<Solution>,
    start: TripStart,
    goal: Goal,
    blend_s: f64,
    shows_bias: bool,
}

#[derive(Clone, PartialEq)]
enum TripStart {
    Parked(DVec3, Speed),
    Moving(Same<Drive>, f64),
}

struct Found {
    drive: Drive,
    /// Until this time it is the same as the old drive.
    due_s: f64,
    change: Option<RouteChange>,
}

impl Goal {
    pub fn locate(self, solution: &Solution) -> Option<DVec2> {
        match self {
            Self::Point(point) => Some(point),
            Self::Place(id) => solution.places.iter().find(|place| place.id == id).map(|place| place.at),
            Self::EndOf(id) => Some(solution.parts(solution.road(id)?.source).last()?.laid()?.alignment.ends()[1].xy()),
        }
    }
}

impl WayQuery {
    /// The route without the bias comes second, so that the car never waits for it.
    fn run(&self, task: &Task, deliver: impl Fn(Result<Found, NoWay>)) {
        let Some(goal) = self.goal.locate(&self.solution) else { return };
        let country = Simulation::new(&self.solution).country();
        let (old, now_s) = match &self.start {
            TripStart::Moving(old, now_s) => (old, *now_s),
            TripStart::Parked(at, speed) => {
                let course = country.itinerary(*at, goal, task);
                return deliver(course.map(|course| Found {
                    drive: Drive::new(course, *speed),
                    due_s: 0.0,
                    change: None,
                }));
            }
        };
        let is_open = |point| country.is_open(point);
        let (clicked, ahead) = (old.motion_at(now_s), old.look_ahead(now_s, CAR_DIAMETER_M, self.blend_s, is_open));
        let (searched_from, mut drive) = (ahead.motion.position.into(), Drive::clone(old));
        match country.itinerary(searched_from, goal, task) {
            // Whether it is in time is judged on delivery.
            Ok(route) => drop(drive.take_route(now_s, &ahead, &route, is_open)),
            Err(no_way) => return deliver(Err(no_way)),
        }
        let found = |unbiased| Found {
            drive: drive.clone(),
            due_s: ahead.time,
            change: Some(RouteChange { clicked_m: clicked.distance, searched_from, unbiased }),
        };
        deliver(Ok(found(None)));
        if self.shows_bias {
            deliver(Ok(found(country.itinerary(clicked.position.into(), goal, task).ok())));
        }
    }
}

impl Trip {
    pub fn motion(&self) -> Motion {
        self.drive.motion_at(self.time_s)
    }

    pub fn has_arrived(&self) -> bool {
        self.time_s >= self.drive.duration() && !self.is_lapping()
    }

    /// It goes round and round a circuit, so its duration is a flying lap.
    pub fn is_lapping(&self) -> bool {
        matches!(self.goal, Goal::EndOf(_)) && self.drive.course().is_closed()
    }

    fn still_fits(&self, solution: &Solution) -> bool {
        let (course, roads) = (self.drive.course(), solution.network.roads());
        let goal_of = |solution| self.goal.locate(solution);
        Arc::ptr_eq(&self.checked.zoned, &solution.zoned)
            && goal_of(&self.checked) == goal_of(solution)
            && course
                .roads_after(self.motion().distance)
                .all(|old| roads.iter().any(|new| new.alignment.spline == old.spline))
    }
}

impl TestDrive {
    pub fn new(ctx: &Context) -> Self {
        let searches =
            Background::start(ctx, Pace::Patient, |search: WayQuery, task, deliver| search.run(task, deliver));
        Self { searches, is_answered: false, parked_at: None, trip: None, is_playing: false }
    }

    pub fn searching(&self) -> Option<&Task> {
        self.searches.running()
    }

    pub fn car(&self) -> Option<Body> {
        let (at, forward) = match self.trip.as_ref().map(Trip::motion) {
            Some(motion) => (motion.position.into(), motion.forward.into()),
            None => (self.parked_at?, DVec3::Y),
        };
        Some(Body { at, forward, diameter_m: CAR_DIAMETER_M, colour: theme::CAR })
    }

    /// Returns whether there was a car.
    pub fn remove(&mut self) -> bool {
        let had_car = self.car().is_some();
        self.searches.want(None);
        (self.parked_at, self.trip, self.is_playing) = (None, None, false);
        had_car
    }

    pub fn park_car(&mut self, at: DVec2, design: &Design) {
        self.remove();
        self.parked_at = Some(at.extend(design.session.solution.surface_m(at)));
    }

    pub fn drive_road(&mut self, id: RoadId, design: &Design, settings: &Settings) {
        let Some(laid) = design.session.solution.whole(id) else { return };
        let whole = Piece::on_road(laid.centreline(), [0.0, laid.alignment.spline.length()], Line::Centre);
        self.remove();
        self.set_off(
            Drive::new(whole.into(), settings.drive_speed()),
            Goal::EndOf(id),
            Same::of(&design.session.solution),
        );
    }

    fn set_off(&mut self, drive: Drive, goal: Goal, checked: Same<Solution>) {
        self.trip = Some(Trip { drive: Arc::new(drive), time_s: 0.0, goal, checked, last_change: None });
        (self.parked_at, self.is_playing) = (None, true);
    }

    pub fn drive_to(&mut self, goal: Goal, design: &Design, settings: &Settings) {
        self.search(goal, BLEND_S, design, settings);
        self.is_playing |= self.trip.as_ref().is_some_and(Trip::has_arrived);
    }

    fn search(&mut self, goal: Goal, blend_s: f64, design: &Design, settings: &Settings) {
        let TestDrive { searches, is_answered, parked_at, trip, .. } = self;
        *is_answered = false;
        let moving = trip.as_ref().map(|trip| TripStart::Moving(Same::of(&trip.drive), trip.time_s));
        let start = moving.or(parked_at.map(|at| TripStart::Parked(at, settings.drive_speed())));
        let (solution, shows_bias) = (Same::of(&design.session.solution), settings.shows_bias);
        searches.want(None);
        searches.want(start.map(|start| WayQuery { solution, start, goal, blend_s, shows_bias }));
    }

    pub fn toggle_play(&mut self, design: &Design, settings: &Settings) {
        let selected = design.selection.road_id();
        match (&mut self.trip, selected) {
            (Some(trip), _) if !trip.has_arrived() => self.is_playing ^= true,
            (Some(Trip { goal: Goal::EndOf(id), .. }), _) => {
                let id = selected.unwrap_or(*id);
                self.drive_road(id, design, settings);
            }
            (Some(trip), _) => (trip.time_s, self.is_playing) = (0.0, true),
            (None, Some(id)) => self.drive_road(id, design, settings),
            (None, None) => {}
        }
    }

    /// Returns why the car can't go where it was sent, once.
    pub fn update(&mut self, design: &Design, settings: &Settings, elapsed_s: f64) -> Option<NoWay> {
        let problem = self.take_found(design, settings).err();
        let (speed, TestDrive { searches, trip, is_playing, .. }) = (settings.drive_speed(), &mut *self);
        let Some(trip) = trip else { return problem };
        let mut new_goal = None;
        if trip.drive.speed() != speed {
            let drive = Drive::new(trip.drive.course().clone(), speed);
            (trip.time_s, trip.drive) = (drive.time_at(trip.motion().distance), Arc::new(drive));
            new_goal = searches.wanted().map(|search| search.goal);
        }
        if *is_playing {
            let (time_s, duration_s) = (trip.time_s + elapsed_s, trip.drive.duration());
            trip.time_s = if trip.is_lapping() { time_s % duration_s } else { time_s.min(duration_s) };
            *is_playing = !trip.has_arrived() || searches.wanted().is_some();
        }
        let solution = Same::of(&design.session.solution);
        if trip.checked != solution && design.session.is_settled() && !trip.has_arrived() {
            if let (Goal::EndOf(id), true, false) = (trip.goal, trip.is_lapping(), trip.still_fits(&solution)) {
                let (time_s, was_playing) = (trip.time_s, *is_playing);
                self.remove();
                self.drive_road(id, design, settings);
                self.trip.iter_mut().for_each(|trip| trip.time_s = time_s.min(trip.drive.duration()));
                self.is_playing &= was_playing;
                return problem;
            }
            if !trip.still_fits(&solution) {
                new_goal = Some(searches.wanted().map_or(trip.goal, |search| search.goal));
            }
            // A goal that has been deleted stays where it was.
            let stayed =
                |goal: Goal| goal.locate(&solution).and(Some(goal)).or(goal.locate(&trip.checked).map(Goal::Point));
            (new_goal, trip.checked) = (new_goal.and_then(stayed), solution.clone());
        }
        if let Some(goal) = new_goal {
            self.search(goal, BLEND_S, design, settings);
        }
        problem
    }

    fn take_found(&mut self, design: &Design, settings: &Settings) -> Result<(), NoWay> {
        let TestDrive { searches, is_answered, trip, is_playing, .. } = self;
        let (is_over, found) = (searches.running().is_none(), searches.take());
        let Some(search) = searches.wanted().cloned() else { return Ok(()) };
        if is_over {
            searches.want(None);
        }
        // With no way on, the car must not drive along a road that is gone.
        *is_playing &= !matches!(found, Some(Err(_))) || trip.as_ref().is_none_or(|trip| trip.goal != search.goal);
        let Some(Found { drive, due_s, change }) = found.transpose()? else { return Ok(()) };
        match (trip, std::mem::replace(is_answered, true)) {
            (None, _) => self.set_off(drive, search.goal, search.solution),
            (Some(trip), true) => trip.last_change = change,
            (Some(trip), _) if trip.time_s > due_s + 1e-9 => {
                self.search(search.goal, 2.0 * search.blend_s, design, settings)
            }
            (Some(trip), _) => {
                (trip.drive, trip.goal) = (Arc::new(drive), search.goal);
                (trip.checked, trip.last_change) = (search.solution, change);
            }
        }
        Ok(())
    }
}

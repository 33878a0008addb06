//! How long it takes to drive from one place to the others.

use rayon::prelude::*;

use super::world::Simulation;
use crate::project::{Place, PlaceId};
use crate::traffic::{Drive, Line, Speed};

const MAX_TRAVEL_TIMES: usize = 200;

pub struct TravelTime {
    pub place: PlaceId,
    pub name: String,
    pub length_m: f64,
    pub time_s: f64,
}

impl Simulation<'_> {
    /// To the nearest places that can be reached, the quickest first.
    pub fn travel_times(&self, from: &Place, speed: Speed) -> Vec<TravelTime> {
        let mut others: Vec<&Place> = self.solution.places.iter().filter(|place| place.id != from.id).collect();
        others.sort_by(|a, b| a.at.distance(from.at).total_cmp(&b.at.distance(from.at)));
        let time_to = |place: &&Place| {
            let drive = Drive::new(self.roads.course(&[from.at.into(), place.at.into()], Line::Rounded).ok()?, speed);
            let (length_m, time_s) = (drive.course().length(), drive.duration());
            Some(TravelTime { place: place.id, name: place.name.clone(), length_m, time_s })
        };
        let mut times: Vec<TravelTime> = others.par_iter().take(MAX_TRAVEL_TIMES).filter_map(time_to).collect();
        times.sort_by(|a, b| a.time_s.total_cmp(&b.time_s));
        times
    }
}

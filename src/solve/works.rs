//! A solution as things to be built, from which the surface of all or part of the map is made.

use glam::DVec2;
use rustc_hash::FxHashMap;

use super::Solution;
use super::solution::SolvedJunction;
use crate::network::{Junction, Spot};
use crate::project::Place;
use crate::road::LaidRoad;
use crate::surface::{Pad, Surface};
use crate::terrain::Heightmap;

pub struct Works<'a> {
    /// The laid roads in the solution's order, each with the index of its class.
    pub roads: Vec<(&'a LaidRoad, usize)>,
    /// In alphabetical order.
    pub classes: Vec<&'a str>,
    /// They number the roads as `roads` does.
    pub junctions: Vec<Junction>,
    pads: Vec<Pad>,
    ground: &'a Heightmap,
}

impl<'a> Works<'a> {
    pub fn new(solution: &'a Solution) -> Self {
        let laid = || solution.roads.iter().filter_map(|road| Some((road, &**road.laid()?)));
        let indices: FxHashMap<_, usize> = laid().map(|(road, _)| road.id).zip(0..).collect();
        let junction = |junction: SolvedJunction| Junction {
            position: junction.position,
            spots: junction
                .arms
                .iter()
                .map(|arm| Spot { road: indices[&arm.road], distance_m: arm.distance_m })
                .collect(),
        };
        let mut classes: Vec<&str> = laid().map(|(road, _)| road.class.as_str()).collect();
        classes.sort_unstable();
        classes.dedup();
        let pad = |(place, centre): (&Place, _)| Some(Pad { centre, radius_m: place.pad?.into() });
        Self {
            roads: laid().map(|(road, laid)| (laid, classes.partition_point(|&class| *class < *road.class))).collect(),
            junctions: solution.junctions().into_iter().map(junction).collect(),
            pads: solution.grounded_places().filter_map(pad).collect(),
            classes,
            ground: solution.terrain.ground.heights(),
        }
    }

    /// The roads whose beds or slopes may reach into a box.
    pub fn roads_near(&self, [min, max]: [DVec2; 2]) -> Vec<usize> {
        let is_near = |&index: &usize| {
            let (road, _) = self.roads[index];
            let reach_m = f64::from(road.request.class.slope_reach) + 2.0 * road.request.class.widest_m();
            road.centreline().comes_into([min - reach_m, max + reach_m])
        };
        (0..self.roads.len()).filter(is_near).collect()
    }

    pub fn pads_near(&self, bounds: [DVec2; 2]) -> impl Iterator<Item = &Pad> {
        self.pads.iter().filter(move |pad| pad.may_reach(bounds))
    }

    pub fn surface(&self) -> Surface<'a> {
        Surface::new(&self.roads, &self.junctions, self.pads.clone(), self.ground)
    }

    /// These roads exactly as they are in the whole surface, which takes the roads that they meet as well.
    pub fn surface_around(&self, wanted: impl IntoIterator<Item = usize>) -> Surface<'a> {
        let mut is_wanted = vec![false; self.roads.len()];
        wanted.into_iter().for_each(|index| is_wanted[index] = true);
        let met: Vec<&Junction> =
            self.junctions.iter().filter(|junction| junction.spots.iter().any(|spot| is_wanted[spot.road])).collect();
        met.iter().flat_map(|junction| &junction.spots).for_each(|spot| is_wanted[spot.road] = true);
        let indices: Vec<usize> = (0..self.roads.len()).filter(|&index| is_wanted[index]).collect();
        let renumbered = |junction: &&Junction| Junction {
            position: junction.position,
            spots: junction
                .spots
                .iter()
                .map(|spot| Spot { road: indices.partition_point(|&index| index < spot.road), ..*spot })
                .collect(),
        };
        let roads: Vec<_> = indices.iter().map(|&index| self.roads[index]).collect();
        Surface::new(&roads, &met.iter().map(renumbered).collect::<Vec<_>>(), self.pads.clone(), self.ground)
    }
}

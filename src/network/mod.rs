//! Roads that meet: their junctions, the ways along them, and how a new road joins in.

mod branching;
mod graph;
mod links;
mod purpose;
mod reuse;

use std::sync::Arc;

use glam::{DVec2, DVec3, Vec3Swizzles};

use crate::road::{LaidRoad, roads_near};
use crate::route::{Neighbours, Passage, Plot, TOUCH_M, meetings};
pub use graph::{Graph, Joint, Run, Spot};
pub use links::{Brief, Link, Planner};
pub use purpose::Purpose;
pub use reuse::{Parts, attempt};

/// No new road passes within this many half widths of a junction or an end.
const JUNCTION_PLOT_HALF_WIDTHS: f64 = 3.0;

/// Roads are numbered in the order they are added, and never change afterwards.
#[derive(Debug, Default)]
pub struct Network {
    roads: Vec<Arc<LaidRoad>>,
    neighbours: Neighbours,
    graph: Graph,
}

/// A point where two or more roads meet.
pub struct Junction {
    pub position: DVec3,
    pub spots: Vec<Spot>,
}

impl Network {
    /// Roads keep off the places that they don't stop at.
    pub fn new(places: impl IntoIterator<Item = Plot>) -> Self {
        let mut network = Self::default();
        places.into_iter().for_each(|place| network.neighbours.reserve(place));
        network
    }

    pub fn neighbours(&self) -> &Neighbours {
        &self.neighbours
    }

    pub fn graph(&self) -> &Graph {
        &self.graph
    }

    pub fn roads(&self) -> &[Arc<LaidRoad>] {
        &self.roads
    }

    pub fn road(&self, index: usize) -> &Arc<LaidRoad> {
        &self.roads[index]
    }

    /// Returns its number.
    pub fn add(&mut self, road: Arc<LaidRoad>) -> usize {
        let (index, line) = (self.roads.len(), road.centreline());
        let mut joints = Vec::new();
        for other in roads_near(line, &road.request.class, &self.neighbours) {
            let met = meetings(line, self.neighbours.line(other));
            for meeting in met.iter().filter(|meeting| meeting.passage() == Passage::Junction) {
                let earlier = Spot { road: other, distance_m: meeting.other.distance_m };
                joints.push(Joint { distance_m: meeting.own.distance_m, earlier });
            }
        }
        let places = self.neighbours.plots_in(line.bounds()).filter(|plot| line.foot(plot.centre).apart_m < 1.0);
        let places = places.map(|plot| line.exact_foot(plot.centre)).filter(|foot| foot.apart_m < TOUCH_M);
        let stops_m: Vec<f64> = places.map(|foot| foot.distance_m).chain(line.waypoints_m.iter().copied()).collect();
        self.graph.add_road(&road.shape.spline, &joints, &stops_m);
        for distance_m in joints.iter().map(|joint| joint.distance_m).chain([0.0, line.spline.length()]) {
            let foot = line.foot_at(distance_m);
            self.neighbours.reserve(Plot {
                centre: foot.position.xy(),
                radius_m: JUNCTION_PLOT_HALF_WIDTHS * foot.bed.half_width_m,
                ground_m: None,
            });
        }
        self.neighbours.add_line(Arc::clone(line));
        self.roads.push(road);
        index
    }

    /// Where a point is on the network, at ground level.
    pub fn spot_at(&self, point: DVec2) -> Option<Spot> {
        self.neighbours.under(point).map(|(road, foot)| Spot { road, distance_m: foot.distance_m })
    }

    fn shared_nodes(&self) -> impl Iterator<Item = &graph::Node> {
        self.graph.nodes().filter(|node| node.spots.iter().any(|spot| spot.road != node.spots[0].road))
    }

    pub fn junctions(&self) -> impl Iterator<Item = Junction> {
        self.shared_nodes().map(|node| Junction { position: node.position, spots: node.spots.clone() })
    }

    pub fn junction_count(&self) -> usize {
        self.shared_nodes().count()
    }

    /// The shortest way between two points of the network, on the roads that `may_use` allows.
    pub fn way(&self, ends: [DVec2; 2], may_use: impl Fn(&LaidRoad) -> bool) -> Option<Vec<Run>> {
        let [from, to] = ends.map(|end| self.spot_at(end));
        self.graph.way(from?, to?, |road| may_use(&self.roads[road]))
    }

    /// A number that is the same for points with a way between them, or `None` off the network.
    pub fn piece_at(&self, point: DVec2) -> Option<usize> {
        self.spot_at(point).map(|spot| self.graph.piece_of(spot.road))
    }
}

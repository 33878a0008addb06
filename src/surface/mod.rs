//! The roads as things that stand on the ground: their meshes, and the ground carved to meet them.

mod carve;
mod chunk;
mod junction;
mod mesh;
mod roadway;
mod structures;
#[cfg(test)]
mod tests;

use glam::{DVec2, DVec3};
use rayon::prelude::*;

use crate::network::Junction;
use crate::road::LaidRoad;
use crate::terrain::Heightmap;
pub use carve::{Carver, Layer, Tile};
pub use chunk::Chunk;
pub use mesh::{Material, Mesh};
pub use roadway::Roadway;

pub struct Surface<'a> {
    pub roadways: Vec<Roadway<'a>>,
    /// What a wheel touches, with no gap and no overlap.
    pavement: Vec<Mesh>,
    /// Kerbs, decks, piers and tubes.
    structures: Vec<Mesh>,
    pads: Vec<Pad>,
}

/// Level ground around a place.
#[derive(Clone, Copy)]
pub struct Pad {
    pub centre: DVec3,
    pub radius_m: f64,
}

impl Pad {
    const SLOPE_REACH_M: f64 = 30.0;
    /// For the cells that the foot of a slope only touches.
    const SPARE_M: f64 = 10.0;

    /// Whether it or its slopes may reach into a box.
    pub fn may_reach(&self, [min, max]: [DVec2; 2]) -> bool {
        let centre = self.centre.truncate();
        centre.clamp(min, max).distance(centre) <= self.radius_m + Self::SLOPE_REACH_M + Self::SPARE_M
    }
}

impl<'a> Surface<'a> {
    /// Each road comes with the index of its class, for its material. The junctions number the roads as `roads` does.
    pub fn new(roads: &[(&'a LaidRoad, usize)], junctions: &[Junction], pads: Vec<Pad>, ground: &Heightmap) -> Self {
        let mut roadways: Vec<Roadway> =
            roads.iter().map(|&(road, class_index)| Roadway::new(road, class_index, &pads)).collect();
        let clusters = junction::cut_back(&mut roadways, junctions);
        roadways.par_iter_mut().for_each(Roadway::place_ribs);
        let patches: Vec<junction::Patch> = clusters
            .par_iter()
            .map(|cluster| junction::fill(&roadways, cluster, structures::kerb_depth_m(ground)))
            .collect();
        let mut pavement: Vec<Mesh> = roadways.par_iter().map(structures::ribbon).collect();
        let mut structures: Vec<Mesh> =
            roadways.par_iter().map(|roadway| structures::around(roadway, ground, &roadways)).collect();
        for patch in patches {
            pavement.push(patch.top);
            structures.push(patch.kerb);
        }
        Self { roadways, pavement, structures, pads }
    }

    pub fn meshes(&self) -> impl Iterator<Item = &Mesh> {
        self.pavement.iter().chain(&self.structures)
    }

    pub fn chunks(&self) -> Vec<Chunk> {
        Chunk::gather(self.meshes())
    }
}

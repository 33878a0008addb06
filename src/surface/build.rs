//! Meshes the corridors and their junctions.

use rayon::prelude::*;

use super::chunk::Chunk;
use super::corridor::Corridor;
use super::junction::{Patch, cut_back, fill_patch};
use super::mesh::Mesh;
use super::pad::Pad;
use super::structures::{kerb_depth_m, ribbon, structures_around};
use crate::network::Junction;
use crate::road::LaidRoad;
use crate::terrain::Heightmap;

pub struct Surface<'a> {
    pub corridors: Vec<Corridor<'a>>,
    /// What a wheel touches, with no gap and no overlap.
    pub(super) pavement: Vec<Mesh>,
    /// Kerbs, decks, piers and tubes.
    pub(super) structures: Vec<Mesh>,
    pub(super) pads: Vec<Pad>,
}

impl<'a> Surface<'a> {
    /// Each road comes with the index of its class, for its material. The junctions number the roads as `roads` does.
    pub fn new(roads: &[(&'a LaidRoad, usize)], junctions: &[Junction], pads: Vec<Pad>, ground: &Heightmap) -> Self {
        let mut corridors: Vec<Corridor> =
            roads.iter().map(|&(road, class_index)| Corridor::new(road, class_index, &pads)).collect();
        let clusters = cut_back(&mut corridors, junctions);
        corridors.par_iter_mut().for_each(Corridor::place_stations);
        let patches: Vec<Patch> =
            clusters.par_iter().map(|cluster| fill_patch(&corridors, cluster, kerb_depth_m(ground))).collect();
        let mut pavement: Vec<Mesh> = corridors.par_iter().map(ribbon).collect();
        let mut structures: Vec<Mesh> =
            corridors.par_iter().map(|corridor| structures_around(corridor, ground, &corridors)).collect();
        for patch in patches {
            pavement.push(patch.top);
            structures.push(patch.kerb);
        }
        Self { corridors, pavement, structures, pads }
    }

    pub fn meshes(&self) -> impl Iterator<Item = &Mesh> {
        self.pavement.iter().chain(&self.structures)
    }

    pub fn chunks(&self) -> Vec<Chunk> {
        Chunk::gather(self.meshes())
    }
}

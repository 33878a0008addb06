//! Meshes the pavement: the corridors and their junctions.

use glam::DVec2;
use rayon::prelude::*;

use super::corridor::{Corridor, SurfaceRoad, thinned};
use super::input::SurfaceInput;
use super::junction::{Patch, Roundabout, cut_back, fill_patch};
use super::material::{Kind, Material};
use super::mesh::{Mesh, Part, Vertex};
use super::pad::Pad;
use crate::network::Junction;
use crate::road::{Hand, SpanKind, Station};
use crate::terrain::Heightmap;

/// What a wheel touches, with no gap and no overlap.
pub struct Surface<'a> {
    pub corridors: Vec<Corridor<'a>>,
    pub(super) patches: Vec<Patch>,
    /// For each road, the indices of the patches that it runs through.
    patches_on: Vec<Vec<usize>>,
    pub(super) junctions: Vec<Junction>,
    pub(super) pads: Vec<Pad>,
    pub(super) ground: &'a Heightmap,
    pub(super) drive_on: Hand,
}

/// A corridor's surface between its junctions, portals and abutments.
pub(super) struct Ribbon {
    pub road: usize,
    pub span: Option<SpanKind>,
    pub mesh: Mesh,
}

impl<'a> Surface<'a> {
    /// Of some of the input's roads. The junctions number the roads as `roads` does.
    pub(super) fn new(input: &SurfaceInput<'a>, roads: &[SurfaceRoad<'a>], junctions: Vec<Junction>) -> Self {
        let (pads, ground, drive_on) = (input.pads.clone(), input.ground, input.drive_on);
        let mut corridors: Vec<Corridor> = roads.iter().map(|&road| Corridor::new(road, &pads)).collect();
        let clusters = cut_back(&mut corridors, &junctions, &input.roundabouts);
        corridors.par_iter_mut().for_each(Corridor::place_stations);
        let patches: Vec<Patch> =
            clusters.par_iter().with_max_len(1).map(|cluster| fill_patch(&corridors, cluster)).collect();
        let mut patches_on = vec![Vec::new(); corridors.len()];
        for (index, patch) in patches.iter().enumerate() {
            patch.cuts.iter().for_each(|cut| patches_on[cut.road].push(index));
        }
        Self { corridors, patches, patches_on, junctions, pads, ground, drive_on }
    }

    /// From every `stride`th station.
    pub(super) fn mesh_ribbons(&self, stride: usize) -> Vec<Ribbon> {
        self.corridors
            .par_iter()
            .enumerate()
            .flat_map_iter(|(road, corridor)| ribbons(road, corridor, stride))
            .collect()
    }

    pub fn roundabouts(&self) -> impl Iterator<Item = &Roundabout> {
        self.patches.iter().flat_map(|patch| &patch.roundabouts)
    }

    /// The one that has the place of a road's ribbon at some distance.
    pub(super) fn patch_at(&self, road: usize, distance_m: f64) -> Option<&Patch> {
        let is_here =
            |patch: &&Patch| patch.cuts.iter().any(|cut| cut.road == road && cut.range_m.contains(&distance_m));
        let mut own = self.patches_on[road].iter().map(|&index| &self.patches[index]);
        self.corridors[road].segment_at(distance_m).is_cut.then(|| own.find(is_here)).flatten()
    }

    pub(super) fn pavement(&self) -> impl Iterator<Item = Mesh> {
        self.mesh_ribbons(1)
            .into_iter()
            .map(|ribbon| ribbon.mesh)
            .chain(self.patches.iter().map(|patch| patch.top.clone()))
    }
}

/// u runs to the right from the centre line, and v along the road.
fn ribbons(road: usize, corridor: &Corridor, stride: usize) -> Vec<Ribbon> {
    let row = |station: &Station| {
        let [right_m, left_m] = station.edge_offsets_m();
        [-right_m, 0.0, left_m].map(|offset_m| Vertex {
            position: station.across(offset_m),
            normal: station.up(),
            uv: DVec2::new(-offset_m, station.distance_m),
        })
    };
    let uncut = corridor.runs().into_iter().filter(|(segment, _)| !segment.is_cut);
    let ribbons = uncut.map(|(segment, stations)| {
        let mut mesh = Mesh::new(Part { kind: Kind::Road, material: Material::Road(corridor.pavement) });
        mesh.add_strip(thinned(stations, stride).map(row));
        Ribbon { road, span: segment.span, mesh }
    });
    ribbons.collect()
}

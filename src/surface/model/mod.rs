//! Every mesh of the finished roads. Exports and the 3D view both draw this.

mod barriers;
mod bridges;
mod markings;
mod pads;
mod priority;
mod props;
mod track;
mod tunnels;
mod verges;

use glam::{DVec3, Vec3Swizzles};
use rayon::prelude::*;

use super::build::Surface;
use super::material::{Kind, Material, Plain};
use super::mesh::{Mesh, Meshes, Vertex};
use super::ranges::Ranges;
use super::roadside::{Prop, Roadside};
use super::site::{Scope, Site};
use crate::road::SpanKind;
pub use markings::LaneLines;
pub(super) use priority::main_arms;

pub struct Model {
    pub meshes: Vec<Mesh>,
    /// Plain walls that stand in for the barriers' posts and rails, and are never seen.
    fences: Vec<Mesh>,
    pub props: Vec<Prop>,
}

/// Meshes one road.
struct Builder<'a> {
    site: &'a Site<'a>,
    road: usize,
    corridor: &'a super::Corridor<'a>,
    roadside: &'a Roadside,
    /// The part of it that is wanted.
    in_scope: Ranges,
    meshes: Meshes,
    fences: Meshes,
}

impl Surface<'_> {
    pub fn model(&self, scope: Scope) -> Model {
        let carver = self.carver_for_survey();
        let site = Site::new(self, &carver, scope);
        let roadsides = site.roadsides();
        let built = roadsides.par_iter().enumerate().map(|(road, roadside)| Builder::build(&site, road, roadside));
        let (of_roads, fences): (Vec<_>, Vec<_>) =
            built.map(|builder| (builder.meshes.into_vec(), builder.fences.into_vec())).unzip();
        let of_patches =
            self.patches.par_iter().filter(|patch| patch.is_near(|point| site.covers(point))).flat_map_iter(|patch| {
                let mut meshes = Meshes::default();
                verges::add_around_patch(&site, patch, &mut meshes);
                markings::add_around_patch(&site, patch, &mut meshes);
                meshes.into_vec()
            });
        let mut meshes: Vec<Mesh> = self.pavement().chain(of_roads.into_iter().flatten()).collect();
        meshes.par_extend(of_patches);
        meshes.extend(pads::meshes(&site));
        Model {
            meshes,
            fences: fences.into_iter().flatten().collect(),
            props: roadsides.into_iter().flat_map(|roadside| roadside.props).collect(),
        }
    }
}

impl Model {
    /// What a vehicle can hit, without paint, rails or props.
    pub fn collision(&self) -> impl Iterator<Item = &Mesh> {
        let is_solid = |mesh: &&Mesh| {
            !matches!(mesh.part.kind, Kind::Marking | Kind::Barrier)
                && !matches!(mesh.part.material, Material::Plain(_))
        };
        self.meshes.iter().filter(is_solid).chain(&self.fences)
    }
}

impl Prop {
    /// Its stand-in model, where it stands.
    pub fn meshes(&self) -> impl Iterator<Item = Mesh> {
        let turn = self.facing.perp();
        let turned = move |vector: DVec3| turn.rotate(vector.xy()).extend(vector.z);
        self.kind.meshes().iter().map(move |mesh| {
            let placed = |own: &Vertex| Vertex {
                position: self.foot + turned(own.position),
                normal: turned(own.normal),
                ..*own
            };
            Mesh { vertices: mesh.vertices.iter().map(placed).collect(), ..mesh.clone() }
        })
    }
}

impl<'a> Builder<'a> {
    fn build(site: &'a Site<'a>, road: usize, roadside: &'a Roadside) -> Self {
        let corridor = &site.surface.corridors[road];
        let in_scope = Ranges::around(&corridor.stations, 0.0, 0.0, |_, station| site.covers(station.position));
        let mut builder =
            Self { site, road, corridor, roadside, in_scope, meshes: Meshes::default(), fences: Meshes::default() };
        builder.add_verges();
        builder.add_barriers();
        builder.add_markings();
        builder.add_tracks();
        for span in &corridor.road.alignment.spans {
            let stations = corridor.stations_in(&(span.from_m..=span.to_m));
            if stations.iter().any(|station| site.covers(station.position)) {
                match span.kind {
                    SpanKind::Bridge => builder.add_bridge(&stations),
                    SpanKind::Tunnel => builder.add_tunnel(&stations),
                }
            }
        }
        builder
    }

    fn paint(&mut self) -> &mut Mesh {
        self.meshes.of(Kind::Marking, Plain::White)
    }
}

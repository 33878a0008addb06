//! Meshes that are swept along a road: its surface, kerbs, bridge decks and tunnel tubes.

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::mesh::{Material, Mesh, Vertex};
use super::roadway::{Rib, Roadway};
use crate::curve::plan::box_around;
use crate::route::{SpanKind, direction};
use crate::terrain::Heightmap;

/// Metres for each repeat of a structure's texture.
const TEXTURE_M: f64 = 4.0;
const PIER_SPACING_M: f64 = 30.0;
const ARCH_FACETS: u32 = 8;

/// A point of a cross-section.
#[derive(Clone, Copy)]
struct Corner {
    /// From -1 at the right edge to 1 at the left.
    side: f64,
    out_m: f64,
    up_m: f64,
}

impl Corner {
    fn on(self, rib: &Rib) -> DVec3 {
        let edge = rib.across(self.side * rib.half_widths_m[usize::from(self.side > 0.0)]);
        edge + (rib.left * self.side.signum() * self.out_m).extend(self.up_m)
    }
}

/// A section from its left half, which runs anticlockwise as seen from ahead.
fn mirrored(left: &[Corner]) -> Vec<Corner> {
    left.iter().copied().chain(left.iter().rev().map(|corner| Corner { side: -corner.side, ..*corner })).collect()
}

fn left_edge(points: &[[f64; 2]]) -> Vec<Corner> {
    points.iter().map(|&[out_m, up_m]| Corner { side: 1.0, out_m, up_m }).collect()
}

/// A kerb goes down into the ground, and hides the gap under the road. Wide cells leave a wider one.
pub(super) fn kerb_depth_m(ground: &Heightmap) -> f64 {
    (0.25 * ground.cell_m().max_element()).clamp(0.6, 10.0)
}

/// From the road's surface to the crown of a tunnel, which has to fit under a road that passes over.
pub(super) fn tube_height_m(width_m: f64) -> f64 {
    (0.9 * width_m).clamp(2.6, 5.0)
}

/// The surface, apart from its junctions. u runs from 0 at the left edge to 1, and v counts widths along the road.
pub(super) fn ribbon(roadway: &Roadway) -> Mesh {
    let width_m = roadway.width_m();
    let row = |rib: &Rib| {
        let ([right, left], normal) = (rib.edges(), rib.up());
        [(right, 1.0), (rib.centre, 0.5), (left, 0.0)].map(|(position, u)| Vertex {
            position,
            normal,
            uv: DVec2::new(u, rib.distance_m / width_m),
        })
    };
    let mut mesh = Mesh::new(Material::Road(roadway.class_index));
    roadway
        .stretches()
        .into_iter()
        .filter(|(bay, _)| !bay.is_cut)
        .for_each(|(_, ribs)| mesh.add_strip(ribs.iter().map(row)));
    mesh
}

/// The kerbs, decks, piers and tubes that go with the ribbon.
pub(super) fn around(roadway: &Roadway, ground: &Heightmap, others: &[Roadway]) -> Mesh {
    let (mut mesh, width_m) = (Mesh::new(Material::Structure), roadway.width_m());
    for (bay, ribs) in roadway.stretches() {
        match bay.span {
            None if bay.is_cut => {}
            None => {
                let kerbs = mirrored(&left_edge(&[[0.0, 0.0], [0.0, -kerb_depth_m(ground)]]));
                kerbs.chunks(2).for_each(|kerb| sweep(&mut mesh, ribs, kerb));
            }
            Some(SpanKind::Bridge) => {
                let (wall_m, depth_m) = ((0.06 * width_m).min(0.4), (0.18 * width_m).min(1.0));
                let half = left_edge(&[[0.0, 0.0], [0.0, 0.9], [wall_m, 0.9], [wall_m, -depth_m]]);
                sweep(&mut mesh, ribs, &mirrored(&half));
                add_piers(&mut mesh, roadway, ribs, depth_m, ground, others);
                [ribs[0], ribs[ribs.len() - 1]].iter().for_each(|end| add_wing_walls(&mut mesh, roadway, end, ground));
            }
            Some(SpanKind::Tunnel) => {
                let height_m = tube_height_m(width_m);
                let arch = (0..ARCH_FACETS / 2).map(|facet| {
                    let spoke = direction(std::f64::consts::PI * (f64::from(facet) + 0.5) / f64::from(ARCH_FACETS));
                    Corner { side: spoke.x, out_m: 0.0, up_m: height_m * (0.6 + 0.4 * spoke.y) }
                });
                let wall = left_edge(&[[0.0, 0.0], [0.0, 0.6 * height_m]]).into_iter().chain(arch);
                let tube = mirrored(&wall.collect::<Vec<_>>());
                sweep(&mut mesh, ribs, &tube);
                add_portals(&mut mesh, roadway, ribs, &tube, ground);
            }
        }
    }
    mesh
}

/// Each side of the section is flat across and smooth along.
fn sweep(mesh: &mut Mesh, ribs: &[Rib], section: &[Corner]) {
    let mut around_m = 0.0;
    for pair in section.windows(2) {
        let side_m = pair[0].on(&ribs[0]).distance(pair[1].on(&ribs[0]));
        mesh.add_strip(ribs.iter().map(|rib| {
            let ends = [pair[0].on(rib), pair[1].on(rib)];
            let normal = rib.forward.cross(ends[1] - ends[0]).normalize_or(DVec3::Z);
            [0, 1].map(|end| Vertex {
                position: ends[end],
                normal,
                uv: DVec2::new(around_m + end as f64 * side_m, rib.distance_m) / TEXTURE_M,
            })
        }));
        around_m += side_m;
    }
}

/// They hold back the embankment, which ends where the bridge starts.
fn add_wing_walls(mesh: &mut Mesh, roadway: &Roadway, end: &Rib, ground: &Heightmap) {
    let class = &roadway.road.request.class;
    for (edge, outward) in end.edges().into_iter().zip([-end.left, end.left]) {
        let fill_m = edge.z - ground.height_at(edge.xy());
        if fill_m > 1.0 {
            let run_m = (fill_m * f64::from(class.fill_slope)).min(class.slope_reach.into());
            let shoulder = edge + outward.extend(0.0) * end.width_m() / 6.0;
            let toe = shoulder + (outward * run_m).extend(-run_m / f64::from(class.fill_slope));
            [[edge, shoulder], [shoulder, toe]].into_iter().for_each(|top| add_wall(mesh, top, fill_m + 1.0));
        }
    }
}

/// A heightmap can only lose whole cells at a tunnel's mouth, so a block around the tube and an apron before it
/// cover what is lost.
fn add_portals(mesh: &mut Mesh, roadway: &Roadway, ribs: &[Rib], tube: &[Corner], ground: &Heightmap) {
    let margin_m = (2.0 * ground.cell_m().length()).min(12.0);
    let (top_m, floor_m) = (tube_height_m(roadway.width_m()) + 0.3, -0.3);
    let is_shallow = |rib: &Rib| rib.edges().iter().any(|edge| ground.height_at(edge.xy()) < edge.z + top_m);
    let shallow_m: Vec<f64> = ribs.iter().filter(|rib| is_shallow(rib)).map(|rib| rib.distance_m).collect();
    let ends = [ribs[0], ribs[ribs.len() - 1]];
    let is_covered = |rib: &Rib| {
        shallow_m
            .iter()
            .chain(&ends.map(|end| end.distance_m))
            .any(|at_m| (at_m - rib.distance_m).abs() < margin_m + 4.0)
    };
    let block = mirrored(&left_edge(&[[margin_m, floor_m], [margin_m, top_m]]));
    for run in ribs.chunk_by(|a, b| is_covered(a) == is_covered(b)).filter(|run| run.len() > 1 && is_covered(&run[0])) {
        sweep(mesh, run, &block.iter().rev().copied().collect::<Vec<_>>());
    }
    for (end, outward) in ends.into_iter().zip([-1.0, 1.0]) {
        let sill = left_edge(&[[margin_m, floor_m], [0.0, floor_m]]);
        let opening: Vec<Corner> = [&sill[..], tube, &mirrored(&sill)[2..]].concat();
        let normal = (end.forward * outward).with_z(0.0).normalize_or(DVec3::X);
        let column = |corner: &Corner| {
            let mut ends = [*corner, Corner { up_m: top_m, ..*corner }].map(|corner| corner.on(&end));
            ends.rotate_left(usize::from(outward < 0.0));
            ends.map(|position| Vertex {
                position,
                normal,
                uv: DVec2::new((position - end.centre).xy().dot(end.left), position.z) / TEXTURE_M,
            })
        };
        for pair in opening.windows(2).filter(|pair| (pair[0].side, pair[0].out_m) != (pair[1].side, pair[1].out_m)) {
            mesh.add_strip([column(&pair[1]), column(&pair[0])]);
        }
        let mut apron = [end, roadway.rib_at((end.distance_m + outward * margin_m).clamp(0.0, roadway.length_m()))];
        apron.rotate_left(usize::from(outward < 0.0));
        if apron[0].distance_m < apron[1].distance_m {
            sweep(mesh, &apron, &[block[3], block[0]]);
        }
    }
}

/// A pier that would stand on another road is left out.
fn add_piers(mesh: &mut Mesh, roadway: &Roadway, ribs: &[Rib], deck_m: f64, ground: &Heightmap, others: &[Roadway]) {
    let (from_m, to_m) = (ribs[0].distance_m, ribs[ribs.len() - 1].distance_m);
    let bays = ((to_m - from_m) / PIER_SPACING_M).ceil();
    for rib in (0..=bays as u32).map(|pier| roadway.rib_at(from_m + (to_m - from_m) * f64::from(pier) / bays)) {
        let (across, along) = (rib.left * 0.35 * rib.width_m(), rib.left.perp() * (0.1 * rib.width_m()).min(0.8));
        let plan =
            [across + along, along - across, -across - along, across - along].map(|offset| rib.centre.xy() + offset);
        // `min` skips a void.
        let foot_m = plan.iter().map(|&corner| ground.height_at(corner)).fold(f64::INFINITY, f64::min) - 1.0;
        let top_m = rib.centre.z - deck_m / 2.0;
        let near = others
            .iter()
            .map(|other| other.road.centreline())
            .filter(|line| line.comes_into(box_around(rib.centre.xy(), 40.0)));
        let is_on_road = near.map(|line| line.foot(rib.centre.xy())).any(|foot| {
            foot.position.z < top_m - 1.0 && foot.apart_m < foot.bed.half_width_m + rib.width_m() / 2.0 + 1.0
        });
        for side in (0..4).filter(|_| foot_m < top_m - 1.0 && !is_on_road) {
            add_wall(mesh, [plan[side], plan[(side + 1) % 4]].map(|corner| corner.extend(top_m)), top_m - foot_m);
        }
    }
}

/// It hangs from an edge, and faces to the edge's right.
pub(super) fn add_wall(mesh: &mut Mesh, [start, end]: [DVec3; 2], depth_m: f64) {
    let normal = (start - end).xy().perp().normalize_or(DVec2::X).extend(0.0);
    let row = |top: DVec3, along_m: f64| {
        [depth_m, 0.0].map(|down_m| Vertex {
            position: top - DVec3::Z * down_m,
            normal,
            uv: DVec2::new(down_m, along_m) / TEXTURE_M,
        })
    };
    mesh.add_strip([row(start, 0.0), row(end, start.distance(end))]);
}

//! Meshes that are swept along a road: its surface, kerbs, bridge decks and tunnel tubes.

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::corridor::Corridor;
use super::mesh::{Material, Mesh, Vertex};
use crate::curve::plan::box_around;
use crate::curve::plan::direction;
use crate::road::{SpanKind, Station};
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
    fn on(self, station: &Station) -> DVec3 {
        let edge = station.across(self.side * station.edge_offsets_m()[usize::from(self.side > 0.0)]);
        edge + (station.left() * self.side.signum() * self.out_m).extend(self.up_m)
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
pub(super) fn ribbon(corridor: &Corridor) -> Mesh {
    let width_m = corridor.width_m();
    let row = |station: &Station| {
        let ([right, left], normal) = (station.edges(), station.up());
        [(right, 1.0), (station.position, 0.5), (left, 0.0)].map(|(position, u)| Vertex {
            position,
            normal,
            uv: DVec2::new(u, station.distance_m / width_m),
        })
    };
    let mut mesh = Mesh::new(Material::Road(corridor.class_index));
    corridor
        .runs()
        .into_iter()
        .filter(|(segment, _)| !segment.is_cut)
        .for_each(|(_, stations)| mesh.add_strip(stations.iter().map(row)));
    mesh
}

/// The kerbs, decks, piers and tubes that go with the ribbon.
pub(super) fn structures_around(corridor: &Corridor, ground: &Heightmap, others: &[Corridor]) -> Mesh {
    let (mut mesh, width_m) = (Mesh::new(Material::Structure), corridor.width_m());
    for (segment, stations) in corridor.runs() {
        match segment.span {
            None if segment.is_cut => {}
            None => {
                let kerbs = mirrored(&left_edge(&[[0.0, 0.0], [0.0, -kerb_depth_m(ground)]]));
                kerbs.chunks(2).for_each(|kerb| sweep(&mut mesh, stations, kerb));
            }
            Some(SpanKind::Bridge) => {
                let (wall_m, depth_m) = ((0.06 * width_m).min(0.4), (0.18 * width_m).min(1.0));
                let half = left_edge(&[[0.0, 0.0], [0.0, 0.9], [wall_m, 0.9], [wall_m, -depth_m]]);
                sweep(&mut mesh, stations, &mirrored(&half));
                add_piers(&mut mesh, corridor, stations, depth_m, ground, others);
                [stations[0], stations[stations.len() - 1]]
                    .iter()
                    .for_each(|end| add_wing_walls(&mut mesh, corridor, end, ground));
            }
            Some(SpanKind::Tunnel) => {
                let height_m = tube_height_m(width_m);
                let arch = (0..ARCH_FACETS / 2).map(|facet| {
                    let spoke = direction(std::f64::consts::PI * (f64::from(facet) + 0.5) / f64::from(ARCH_FACETS));
                    Corner { side: spoke.x, out_m: 0.0, up_m: height_m * (0.6 + 0.4 * spoke.y) }
                });
                let wall = left_edge(&[[0.0, 0.0], [0.0, 0.6 * height_m]]).into_iter().chain(arch);
                let tube = mirrored(&wall.collect::<Vec<_>>());
                sweep(&mut mesh, stations, &tube);
                add_portals(&mut mesh, corridor, stations, &tube, ground);
            }
        }
    }
    mesh
}

/// Each side of the section is flat across and smooth along.
fn sweep(mesh: &mut Mesh, stations: &[Station], section: &[Corner]) {
    let mut around_m = 0.0;
    for pair in section.windows(2) {
        let side_m = pair[0].on(&stations[0]).distance(pair[1].on(&stations[0]));
        mesh.add_strip(stations.iter().map(|station| {
            let ends = [pair[0].on(station), pair[1].on(station)];
            let normal = station.tangent().cross(ends[1] - ends[0]).normalize_or(DVec3::Z);
            [0, 1].map(|end| Vertex {
                position: ends[end],
                normal,
                uv: DVec2::new(around_m + end as f64 * side_m, station.distance_m) / TEXTURE_M,
            })
        }));
        around_m += side_m;
    }
}

/// They hold back the embankment, which ends where the bridge starts.
fn add_wing_walls(mesh: &mut Mesh, corridor: &Corridor, end: &Station, ground: &Heightmap) {
    let class = &corridor.road.request.class;
    for (edge, outward) in end.edges().into_iter().zip([-end.left(), end.left()]) {
        let fill_m = edge.z - ground.height_at(edge.xy());
        if fill_m > 1.0 {
            let run_m = (fill_m * f64::from(class.fill_slope)).min(class.slope_reach.into());
            let shoulder = edge + outward.extend(0.0) * end.paved_width_m() / 6.0;
            let toe = shoulder + (outward * run_m).extend(-run_m / f64::from(class.fill_slope));
            [[edge, shoulder], [shoulder, toe]].into_iter().for_each(|top| add_wall(mesh, top, fill_m + 1.0));
        }
    }
}

/// A heightmap can only lose whole cells at a tunnel's mouth, so a block around the tube and an apron before it
/// cover what is lost.
fn add_portals(mesh: &mut Mesh, corridor: &Corridor, stations: &[Station], tube: &[Corner], ground: &Heightmap) {
    let margin_m = (2.0 * ground.cell_m().length()).min(12.0);
    let (top_m, floor_m) = (tube_height_m(corridor.width_m()) + 0.3, -0.3);
    let is_shallow =
        |station: &Station| station.edges().iter().any(|edge| ground.height_at(edge.xy()) < edge.z + top_m);
    let shallow_m: Vec<f64> =
        stations.iter().filter(|station| is_shallow(station)).map(|station| station.distance_m).collect();
    let ends = [stations[0], stations[stations.len() - 1]];
    let is_covered = |station: &Station| {
        shallow_m
            .iter()
            .chain(&ends.map(|end| end.distance_m))
            .any(|at_m| (at_m - station.distance_m).abs() < margin_m + 4.0)
    };
    let block = mirrored(&left_edge(&[[margin_m, floor_m], [margin_m, top_m]]));
    for run in
        stations.chunk_by(|a, b| is_covered(a) == is_covered(b)).filter(|run| run.len() > 1 && is_covered(&run[0]))
    {
        sweep(mesh, run, &block.iter().rev().copied().collect::<Vec<_>>());
    }
    for (end, outward) in ends.into_iter().zip([-1.0, 1.0]) {
        let sill = left_edge(&[[margin_m, floor_m], [0.0, floor_m]]);
        let opening: Vec<Corner> = [&sill[..], tube, &mirrored(&sill)[2..]].concat();
        let normal = (end.tangent() * outward).with_z(0.0).normalize_or(DVec3::X);
        let column = |corner: &Corner| {
            let mut ends = [*corner, Corner { up_m: top_m, ..*corner }].map(|corner| corner.on(&end));
            ends.rotate_left(usize::from(outward < 0.0));
            ends.map(|position| Vertex {
                position,
                normal,
                uv: DVec2::new((position - end.position).xy().dot(end.left()), position.z) / TEXTURE_M,
            })
        };
        for pair in opening.windows(2).filter(|pair| (pair[0].side, pair[0].out_m) != (pair[1].side, pair[1].out_m)) {
            mesh.add_strip([column(&pair[1]), column(&pair[0])]);
        }
        let mut apron =
            [end, corridor.station_at((end.distance_m + outward * margin_m).clamp(0.0, corridor.length_m()))];
        apron.rotate_left(usize::from(outward < 0.0));
        if apron[0].distance_m < apron[1].distance_m {
            sweep(mesh, &apron, &[block[3], block[0]]);
        }
    }
}

/// A pier that would stand on another road is left out.
fn add_piers(
    mesh: &mut Mesh,
    corridor: &Corridor,
    stations: &[Station],
    deck_m: f64,
    ground: &Heightmap,
    others: &[Corridor],
) {
    let (from_m, to_m) = (stations[0].distance_m, stations[stations.len() - 1].distance_m);
    let segments = ((to_m - from_m) / PIER_SPACING_M).ceil();
    for station in
        (0..=segments as u32).map(|pier| corridor.station_at(from_m + (to_m - from_m) * f64::from(pier) / segments))
    {
        let (across, along) = (
            station.left() * 0.35 * station.paved_width_m(),
            station.left().perp() * (0.1 * station.paved_width_m()).min(0.8),
        );
        let plan = [across + along, along - across, -across - along, across - along]
            .map(|offset| station.position.xy() + offset);
        // `min` skips a void.
        let foot_m = plan.iter().map(|&corner| ground.height_at(corner)).fold(f64::INFINITY, f64::min) - 1.0;
        let top_m = station.position.z - deck_m / 2.0;
        let near = others
            .iter()
            .map(|other| other.road.centreline())
            .filter(|line| line.comes_into(box_around(station.position.xy(), 40.0)));
        let is_on_road = near.map(|line| line.project(station.position.xy())).any(|projection| {
            projection.position.z < top_m - 1.0
                && projection.apart_m < projection.half_width_m() + station.paved_width_m() / 2.0 + 1.0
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

mod finishing;
mod ground;

use glam::{DVec2, DVec3, Vec3Swizzles};
use serde_json::{Value, json};

use super::build::Surface;
use super::carve::PaintLayer;
use super::mesh::Mesh;
use super::{Chunk, Scope, SurfaceInput};
use crate::network::LinearRef;
use crate::road::SpanKind;
use crate::solve::Solution;
use crate::solve::tests::Level;
use crate::task::Task;
use crate::terrain::Heightmap;

/// A slope that takes hairpins to climb, with swells that tilt every junction.
fn hillside(at: DVec2) -> f64 {
    0.2 * at.y + 6.0 * (at.x / 70.0).sin() * (at.y / 90.0).cos()
}

fn solved(cell_m: f64, ground: impl Fn(DVec2) -> f64, project: Value) -> Solution {
    let side = (600.0 / cell_m) as usize + 1;
    let solution = Level::on(Heightmap::from_fn(side, side, DVec2::splat(cell_m), ground), project).solve();
    assert_eq!(solution.failures().count(), 0);
    solution
}

fn network(cell_m: f64) -> Solution {
    let places = json!([{"name": "A", "at": [60, 50]}, {"name": "B", "at": [300, 300], "pad": 10}, {"name": "C", "at": [540, 280]}, {"name": "D", "at": [260, 560]}, {"name": "E", "at": [50, 330]}]);
    solved(
        cell_m,
        hillside,
        json!({"places": places, "roads": [{"from": [420, 60], "to": [430, 560]}], "connect": {"class": "mountain", "structures": "none"}}),
    )
}

fn surface_of(solution: &Solution) -> Surface<'_> {
    SurfaceInput::new(solution).surface()
}

fn triangles<'a>(surface: &'a Surface) -> impl Iterator<Item = [DVec3; 3]> + 'a {
    surface.pavement().flat_map(|mesh| (0..mesh.triangles.len()).map(move |index| mesh.corners(mesh.triangles[index])))
}

/// The ground as an engine draws it, for each way of splitting a cell.
fn drawn_m(heights: &Heightmap, at: DVec2) -> [f64; 2] {
    let (cell, DVec2 { x, y }) = (heights.cells_from_map(at).as_usizevec2(), heights.cells_from_map(at).fract());
    let [sw, se, nw, ne] =
        [[0, 0], [1, 0], [0, 1], [1, 1]].map(|[east, north]| f64::from(heights.sample(cell.x + east, cell.y + north)));
    [
        if x > y { sw + x * (se - sw) + y * (ne - se) } else { sw + y * (nw - sw) + x * (ne - nw) },
        if x + y < 1.0 {
            sw + x * (se - sw) + y * (nw - sw)
        } else {
            ne + (1.0 - x) * (nw - ne) + (1.0 - y) * (se - ne)
        },
    ]
}

#[test]
fn ground_meets_the_road_and_never_pokes_through_even_in_wide_cells_and_15_bits() {
    for (cell_m, usual_gap_m) in [(1.0, 0.06), (4.0, 0.2), (24.0, 2.5)] {
        let solution = network(cell_m);
        let (surface, ground) = (surface_of(&solution), solution.terrain.ground.heights());
        let carved = surface.carve(ground, &Task::default()).unwrap().heights();
        let step_m = crate::terrain::Levels::around(carved.range_m()).span_m() / 32_766.0;
        let rounded_up = Heightmap::from_fn(carved.cols(), carved.rows(), carved.cell_m(), |at| {
            (carved.height_at(at) / step_m).ceil() * step_m
        });
        let mut gaps_m = Vec::new();
        for [a, b, c] in triangles(&surface) {
            for [u, v] in [[0.0, 0.0], [0.5, 0.0], [0.0, 0.5], [0.5, 0.5], [0.3, 0.3], [0.1, 0.7], [0.8, 0.1]] {
                let point = a + u * (b - a) + v * (c - a);
                gaps_m.extend(drawn_m(&rounded_up, point.xy()).map(|ground_m| point.z - ground_m));
            }
        }
        gaps_m.sort_by(f64::total_cmp);
        assert!(
            gaps_m[0] > 0.005 && gaps_m[gaps_m.len() / 2] < usual_gap_m,
            "{cell_m} m: {} to {}",
            gaps_m[0],
            gaps_m[gaps_m.len() / 2]
        );
    }
}

#[test]
fn junctions_have_no_gap_and_no_overlap_and_every_face_is_up() {
    let solution = network(2.0);
    let surface = surface_of(&solution);
    let all: Vec<[DVec3; 3]> = triangles(&surface).collect();
    assert!(all.iter().all(|[a, b, c]| (b - a).cross(c - a).z > 0.0));
    let junctions = &surface.junctions;
    assert!(junctions.len() >= 4);
    for junction in junctions {
        let near: Vec<&[DVec3; 3]> =
            all.iter().filter(|triangle| triangle[0].distance(junction.position) < 70.0).collect();
        for &LinearRef { road, distance_m } in &junction.linear_refs {
            let corridor = &surface.corridors[road];
            for at_m in (-150..150)
                .map(|step| distance_m + 0.2137 * f64::from(step))
                .filter(|&at_m| 0.01 < at_m && at_m < corridor.length_m() - 0.01)
            {
                for share in [-0.47, -0.21, 0.003, 0.33, 0.47] {
                    let station = corridor.station_at(at_m);
                    let point = station.across(share * 2.0 * station.edge_offsets_m()[usize::from(share > 0.0)]);
                    let is_over = |corners: &&&[DVec3; 3]| {
                        (0..3).all(|side| {
                            (corners[(side + 1) % 3] - corners[side]).xy().perp_dot((point - corners[side]).xy()) > 0.0
                        })
                    };
                    let hits: Vec<_> = near.iter().filter(is_over).collect();
                    assert_eq!(hits.len(), 1, "at {point}");
                    let [a, b, c] = **hits[0];
                    let off_m = (point - a).dot((b - a).cross(c - a).normalize()).abs();
                    assert!(
                        share != 0.003 || !corridor.road.request.class.is_engineered || off_m < 0.03,
                        "{off_m} m off the centre line at {point}"
                    );
                }
            }
        }
    }
}

#[test]
fn a_cutting_and_an_embankment_have_the_section_that_their_class_gives() {
    for (road_m, run) in [(-4.0, 1.0), (4.0, 1.5)] {
        let knot = |x: f64| json!({"position": [x, 300.25, road_m], "arrive": [400, 0, 0], "leave": [400, 0, 0]});
        let road = json!({"from": [100, 300.25], "via": [{"knots": [knot(100.0), knot(500.0)]}], "to": [500, 300.25], "class": "mountain"});
        let solution = solved(1.0, |_| 0.0, json!({"roads": [road]}));
        let carving = surface_of(&solution).carve(solution.terrain.ground.heights(), &Task::default()).unwrap();
        let (carved, [paved, shoulder, alpha]) = (
            carving.heights(),
            [PaintLayer::Road, PaintLayer::Shoulder, PaintLayer::Alpha].map(|layer| carving.layer(layer)),
        );
        for row in 0..601 {
            let offset_m = (row as f64 - 300.25).abs();
            let (out_m, bed_m) = ((offset_m - 4.0).max(0.0), road_m - 0.03 - 0.02 * offset_m.min(3.0));
            let expected_m = (f64::abs(bed_m) - out_m / run).max(0.0).copysign(road_m);
            assert!((f64::from(carved.sample(300, row)) - expected_m).abs() < 1e-4, "row {row}");
        }
        let area_m2 = |mask: &[u8]| mask.iter().map(|&byte| f64::from(byte)).sum::<f64>() / 255.0;
        assert!((area_m2(&paved) / 2400.0 - 1.0).abs() < 0.002 && (area_m2(&shoulder) / 816.0 - 1.0).abs() < 0.02);
        assert_eq!([297, 298, 303].map(|row| paved[row * 601 + 300]), [64, 255, 191]);
        assert!(carved.samples().iter().zip(alpha).all(|(&height_m, alpha)| (height_m != 0.0) == (alpha == 255)));
    }
}

#[test]
fn ground_is_untouched_under_a_bridge_and_over_a_tunnel() {
    let ground = |at: DVec2| {
        60.0 * ((1.0 - (at.x - 420.0).abs() / 50.0).max(0.0) - (1.0 - (at.x - 180.0).abs() / 50.0).max(0.0))
    };
    let solution = solved(2.0, ground, json!({"roads": [{"from": [30, 300], "to": [570, 300], "class": "mountain"}]}));
    let (surface, ground) = (surface_of(&solution), solution.terrain.ground.heights());
    let (carving, alignment) = (surface.carve(ground, &Task::default()).unwrap(), &surface.corridors[0].road.alignment);
    assert!(alignment.spans.iter().map(|span| span.kind).eq([SpanKind::Bridge, SpanKind::Tunnel]));
    let carved = carving.heights();
    for span in &alignment.spans {
        for at in (span.from_m as u32 + 6..span.to_m as u32 - 6).map(|at_m| alignment.spline.point_at(at_m.into()).xy())
        {
            assert_eq!(carved.height_at(at), ground.height_at(at), "{at}");
        }
    }
    for at in (-4..4).map(|step| alignment.spline.point_at(alignment.spans[1].from_m + f64::from(step))) {
        assert!(carved.height_at(at.xy()) > at.z - 0.3, "a pit at the portal, at {at}");
    }
    let holes = carving.layer(PaintLayer::Holes);
    let is_hole = |at_m: f64| holes[150 * 301 + (alignment.spline.point_at(at_m).x / 2.0).round() as usize] == 255;
    let tunnel = alignment.spans[1];
    assert!(is_hole(tunnel.from_m) && is_hole(tunnel.to_m) && !is_hole(tunnel.from_m.midpoint(tunnel.to_m)));
}

#[test]
fn chunks_hold_every_triangle_once_with_normals_on_the_side_of_their_winding() {
    let solution = network(4.0);
    let surface = surface_of(&solution);
    let model = surface.model(Scope::Whole);
    let chunks = Chunk::gather(model.meshes.iter(), &SurfaceInput::new(&solution).pavements);
    let meshes = || chunks.iter().flat_map(|chunk| &chunk.meshes);
    let count = |mesh: &Mesh| mesh.triangles.len();
    assert!(chunks.len() > 3 && meshes().map(count).sum::<usize>() == model.meshes.iter().map(count).sum::<usize>());
    for mesh in meshes() {
        for &triangle in &mesh.triangles {
            let [a, b, c] = mesh.corners(triangle);
            assert!(
                a.xy().abs().max_element() < 150.0
                    && mesh.vertices[triangle[0] as usize].uv.abs().max_element() < 64.0
                    && (b - a).cross(c - a).dot(mesh.vertices[triangle[0] as usize].normal) > -1e-4
            );
        }
    }
}

#[test]
fn a_road_across_someone_elses_pad_still_has_its_bed() {
    let project = json!({"places": [{"name": "A", "at": [300, 300], "pad": 100}], "roads": [{"from": [100, 370], "to": [500, 370], "lambda": 0}]});
    let solution = solved(2.0, |at| 0.1 * at.y, project);
    let surface = surface_of(&solution);
    let carved = surface.carve(solution.terrain.ground.heights(), &Task::default()).unwrap().heights();
    assert!(triangles(&surface).flatten().all(|corner| corner.z - carved.height_at(corner.xy()) < 0.1));
}

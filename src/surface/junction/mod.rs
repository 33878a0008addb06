//! Junctions: each road's ribbon is cut back, and one patch with rounded corners fills the space between the cuts.

mod cutting;
mod heights;
mod outline;
mod triangles;

use std::ops::RangeInclusive;

use glam::DVec2;

use super::mesh::{Material, Mesh, Vertex};
use super::roadway::{Rib, Roadway};
pub(super) use cutting::cut_back;

/// Junctions so close together that they share a patch.
#[derive(Default)]
pub struct Cluster {
    cuts: Vec<Cut>,
    /// Where roads only end, a disc fills the wedge on the outside of the corner, and rounds off the wider road.
    hubs: Vec<Hub>,
}

struct Cut {
    road: usize,
    range_m: RangeInclusive<f64>,
}

struct Hub {
    centre: DVec2,
    radius_m: f64,
}

pub(super) struct Patch {
    pub top: Mesh,
    pub kerb: Mesh,
}

/// The radius of a corner between two roads, from their half widths.
fn fillet_m(half_widths_m: impl Iterator<Item = f64>) -> f64 {
    half_widths_m.fold(f64::INFINITY, f64::min)
}

struct Arm<'a> {
    ribs: &'a [Rib],
    /// Where its ribbon goes on.
    seams: Vec<Rib>,
    is_engineered: bool,
}

/// The roads of one patch.
struct Arms<'a> {
    arms: Vec<Arm<'a>>,
    seams: Vec<Rib>,
    kerb_m: f64,
    /// Polygon operations work from here, for precision.
    origin: DVec2,
    /// Of the narrowest.
    width_m: f64,
}

pub(super) fn fill(roadways: &[Roadway], cluster: &Cluster, kerb_m: f64) -> Patch {
    let ribs_of = |cut: &Cut| {
        let ribs = &roadways[cut.road].ribs;
        &ribs[ribs.partition_point(|rib| rib.distance_m < *cut.range_m.start())
            ..ribs.partition_point(|rib| rib.distance_m <= *cut.range_m.end())]
    };
    let half_widths_m = || cluster.cuts.iter().map(|cut| roadways[cut.road].half_width_m());
    let arm = |cut: &Cut| {
        let roadway = &roadways[cut.road];
        let inner_ends = [*cut.range_m.start(), *cut.range_m.end()]
            .into_iter()
            .filter(|&at_m| 0.0 < at_m && at_m < roadway.length_m());
        Arm {
            ribs: ribs_of(cut),
            seams: inner_ends.map(|at_m| roadway.rib_at(at_m)).collect(),
            is_engineered: roadway.road.request.class.is_engineered,
        }
    };
    let arms: Vec<Arm> = cluster.cuts.iter().map(arm).filter(|arm| arm.ribs.len() > 1).collect();
    let seams = arms.iter().flat_map(|arm| arm.seams.iter().copied()).collect();
    let arms = Arms { arms, seams, kerb_m, origin: cluster.hubs[0].centre, width_m: 2.0 * fillet_m(half_widths_m()) };
    let widest =
        cluster.cuts.iter().map(|cut| &roadways[cut.road]).max_by(|a, b| a.half_width_m().total_cmp(&b.half_width_m()));
    let mut patch = Patch {
        top: Mesh::new(Material::Junction(widest.map_or(0, |roadway| roadway.class_index))),
        kerb: Mesh::new(Material::Structure),
    };
    let outlines: Vec<Vec<Vertex>> =
        arms.outline(&cluster.hubs).iter().map(|contour| arms.stitch(contour, &mut patch.kerb)).collect();
    arms.triangulate(&outlines, &mut patch.top);
    patch
}

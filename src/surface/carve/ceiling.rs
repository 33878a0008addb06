//! The second pass: lowers whatever would still poke through the pavement's own triangles.
//!
//! An engine splits each cell along one diagonal or the other. Both diagonals cut a cell into four quarters, on each
//! of which both surfaces are planes, so they are highest at a corner of the pavement's part in that quarter.

use glam::{DVec2, DVec3, IVec2, Vec3Swizzles};

use super::clip::Facet;
use super::window::{Window, bounds};
use crate::road::SpanKind;
use crate::surface::brink::ditch_triangles;
use crate::surface::build::{Ribbon, Surface};
use crate::surface::corridor::tube_height_m;

pub(super) struct Ceiling {
    pub corners: [DVec3; 3],
    role: CeilingRole,
}

#[derive(Clone, Copy, PartialEq)]
enum CeilingRole {
    Pavement,
    /// A deck or a ditch.
    Unpaved,
    /// It presses nothing, but ground within this height above it blocks the tunnel.
    TunnelFloor(f64),
}

#[derive(Clone, Copy, Default)]
pub(super) struct Cover {
    pub drop_m: f64,
    pub blocks_tunnel: bool,
}

impl Ceiling {
    fn corners_in_cells(&self, cell_m: DVec2) -> [DVec3; 3] {
        self.corners.map(|corner| (corner.xy() / cell_m).extend(corner.z))
    }
}

/// From every `stride`th station. With a stride of 1 they are the very triangles of the meshes.
pub(super) fn ceilings(surface: &Surface, stride: usize) -> Vec<Ceiling> {
    let role = |road: usize, span: Option<SpanKind>| match span {
        None => CeilingRole::Pavement,
        Some(SpanKind::Bridge) => CeilingRole::Unpaved,
        Some(SpanKind::Tunnel) => CeilingRole::TunnelFloor(tube_height_m(surface.corridors[road].width_m())),
    };
    let ditches_of = |corridor| ditch_triangles(corridor, surface.ground, stride);
    let (ribbons, ditches): (_, Vec<_>) =
        rayon::join(|| surface.mesh_ribbons(stride), || surface.corridors.iter().flat_map(ditches_of).collect());
    let mut ceilings = Vec::new();
    for Ribbon { road, span, mesh } in &ribbons {
        let role = role(*road, *span);
        ceilings.extend(mesh.triangles.iter().map(|&triangle| Ceiling { corners: mesh.corners(triangle), role }));
    }
    for patch in &surface.patches {
        let has_spans = patch.cuts.iter().any(|cut| {
            surface.corridors[cut.road].stations_in(&cut.range_m).iter().any(|station| station.span.is_some())
        });
        for corners in patch.top.triangles.iter().map(|&triangle| patch.top.corners(triangle)) {
            let near = has_spans.then(|| patch.nearest(&surface.corridors, corners.iter().sum::<DVec3>() / 3.0));
            ceilings.push(Ceiling {
                corners,
                role: near.map_or(CeilingRole::Pavement, |own| role(own.road, own.station.span)),
            });
        }
    }
    ceilings.extend(ditches.into_iter().map(|corners| Ceiling { corners, role: CeilingRole::Unpaved }));
    ceilings
}

/// The weights of a cell's SW, SE, NW and NE corners at a point in it, for each way of splitting it.
fn weights(at: DVec2) -> [[f64; 4]; 2] {
    let (rising, falling) = (at.x.min(at.y), (at.x + at.y - 1.0).max(0.0));
    [rising, falling]
        .map(|north_east| [1.0 - at.x - at.y + north_east, at.x - north_east, at.y - north_east, north_east])
}

pub(super) fn press(window: Window, ceilings: &[&Ceiling], heights_m: &[f64], cell_m: DVec2, gap_m: f64) -> Vec<Cover> {
    let mut covers = vec![Cover::default(); heights_m.len()];
    // What blocks a tunnel is the ground as all the others leave it.
    let is_floor = |ceiling: &&&Ceiling| matches!(ceiling.role, CeilingRole::TunnelFloor(_));
    for ceiling in ceilings.iter().filter(|own| !is_floor(own)).chain(ceilings.iter().filter(is_floor)) {
        let corners = ceiling.corners_in_cells(cell_m);
        let (facet, [min, max]) = (Facet::new(corners), bounds(corners, DVec2::ZERO));
        let touched = Window { min: min.floor().as_ivec2(), max: max.floor().as_ivec2() };
        for cell in touched.within(Window { max: window.max - 1, ..window }).samples() {
            let samples = [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE].map(|corner| window.index(cell + corner));
            let ground_m =
                samples.map(|sample| heights_m[sample] - if is_floor(&ceiling) { covers[sample].drop_m } else { 0.0 });
            let (lowest_m, highest_m) = ground_m
                .iter()
                .fold((f64::INFINITY, f64::NEG_INFINITY), |(low, high), &at| (low.min(at), high.max(at)));
            if corners.iter().all(|corner| highest_m <= corner.z - gap_m) {
                continue;
            }
            let part = if touched.min == touched.max { &facet } else { &facet.in_square(cell.as_dvec2()) };
            if let CeilingRole::TunnelFloor(tube_m) = ceiling.role {
                if part.corners().iter().any(|corner| highest_m > corner.z && lowest_m < corner.z + tube_m) {
                    samples.into_iter().for_each(|sample| covers[sample].blocks_tunnel = true);
                }
            } else if part.corners().iter().any(|corner| highest_m > corner.z - gap_m) {
                for (sample, drop_m) in samples.into_iter().zip(drops_m(part, cell.as_dvec2(), ground_m, gap_m)) {
                    covers[sample].drop_m = covers[sample].drop_m.max(drop_m);
                }
            }
        }
    }
    covers
}

/// The share of each sample's square that is paved. Overlaps may take it over 1.
pub(super) fn paved_shares(window: Window, ceilings: &[&Ceiling], cell_m: DVec2) -> Vec<f64> {
    let mut shares = vec![0.0; window.index(window.max) + 1];
    for ceiling in ceilings.iter().filter(|ceiling| ceiling.role == CeilingRole::Pavement) {
        let corners = ceiling.corners_in_cells(cell_m);
        let (facet, [min, max]) = (Facet::new(corners), bounds(corners, DVec2::ZERO));
        let squares = Window { min: (min + 0.5).floor().as_ivec2(), max: (max + 0.5).floor().as_ivec2() };
        for sample in squares.within(window).samples() {
            shares[window.index(sample)] += facet.in_square(sample.as_dvec2() - 0.5).plan_area();
        }
    }
    shares
}

/// For each point that pokes through, the corners that are above it go the same share of the way down to it, so none
/// is dug deeper than the road. The largest drop at each corner satisfies every point, in any order.
fn drops_m(part: &Facet, cell: DVec2, ground_m: [f64; 4], gap_m: f64) -> [f64; 4] {
    let mut drops_m = [0.0_f64; 4];
    let mut press_at = |corners: &[DVec3]| {
        for corner in corners {
            let above_m = ground_m.map(|height_m| height_m - (corner.z - gap_m));
            for weights in weights((corner.xy() - cell).clamp(DVec2::ZERO, DVec2::ONE)) {
                let blend = |above_m: [f64; 4]| (0..4).map(|index| weights[index] * above_m[index]).sum::<f64>();
                // It is NaN in a cell with a void corner.
                let excess_m = blend(above_m);
                if excess_m > 0.0 {
                    let share = excess_m / blend(above_m.map(|above_m| above_m.max(0.0)));
                    for ((drop_m, above_m), weight) in drops_m.iter_mut().zip(above_m).zip(weights) {
                        *drop_m = drop_m.max(if weight > 0.0 { share * above_m } else { 0.0 });
                    }
                }
            }
        }
    };
    let diagonals = [DVec2::new(1.0, -1.0), DVec2::ONE];
    let quarter_of = |corner: &DVec3| diagonals.map(|axis| axis.dot(corner.xy() - cell - 0.5) > 0.0);
    if part.corners().windows(2).all(|pair| quarter_of(&pair[0]) == quarter_of(&pair[1])) {
        press_at(part.corners());
    } else {
        for signs in [[1.0, 1.0], [1.0, -1.0], [-1.0, 1.0], [-1.0, -1.0]] {
            let mut quarter = *part;
            for axis in [diagonals[0] * signs[0], diagonals[1] * signs[1]] {
                quarter.clip(axis, axis.dot(cell + 0.5));
            }
            press_at(quarter.corners());
        }
    }
    drops_m
}

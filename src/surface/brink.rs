//! A pavement's edge at one point, with the verge, kerb or ditch outside it.

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::corridor::{Corridor, DITCH_M, thinned};
use crate::project::Edge;
use crate::road::{Hand, Station};
use crate::terrain::Heightmap;

pub const DITCH_DEPTH_M: f64 = 0.4;
pub const KERB_M: f64 = 0.12;

/// A point of a pavement's edge.
#[derive(Clone, Copy)]
pub struct Brink {
    pub position: DVec3,
    pub along_m: f64,
    /// How far a side slope may run.
    pub reach_m: f64,
    /// Level, and of unit length.
    pub outward: DVec2,
    /// Of the verge, for each metre outwards.
    pub rise: f64,
    /// How far out things can go before they fold over, inside a bend.
    pub room_m: f64,
    pub verge_m: f64,
    pub edge: Edge,
}

impl Brink {
    pub fn of(corridor: &Corridor, station: &Station, hand: Hand) -> Self {
        let offset_m = station.edge_offsets_m()[usize::from(hand == Hand::Left)];
        let room_m = (0.9 / (hand.sign() * station.curvature_per_m).max(1e-9) - offset_m).max(0.0);
        Self {
            position: station.across(hand.sign() * offset_m),
            along_m: station.distance_m,
            reach_m: corridor.slope_reach_m(station.distance_m, hand),
            outward: station.left() * hand.sign(),
            rise: -hand.sign() * station.section.bank,
            room_m,
            verge_m: corridor.verge_m().min(room_m),
            edge: corridor.finish.edge,
        }
    }

    /// Measured from the plane of the verge.
    pub fn point(&self, out_m: f64, up_m: f64) -> DVec3 {
        self.position + (self.outward * out_m).extend(self.rise * out_m.min(self.verge_m) + up_m)
    }

    /// The verge's outer edge.
    pub fn lip(&self) -> DVec3 {
        self.point(self.verge_m, if self.edge == Edge::Kerb { KERB_M } else { 0.0 })
    }
}

/// It is as deep as the cutting allows, and runs out before a junction.
pub fn ditch(brink: &Brink, corridor: &Corridor, natural: &Heightmap) -> [DVec3; 4] {
    let cutting_m = natural.height_at(brink.lip().xy() + brink.outward * 2.0) - brink.lip().z;
    let is_dug = brink.edge == Edge::Ditch && brink.verge_m > DITCH_M;
    let share =
        if is_dug { (cutting_m + 0.5).min(corridor.to_junction_m(brink.along_m) / 8.0).clamp(0.0, 1.0) } else { 0.0 };
    let inner_m = (brink.verge_m - DITCH_M).max(0.0);
    // `max` counts a void as no cutting.
    [
        brink.position,
        brink.point(inner_m, 0.0),
        brink.point(inner_m.midpoint(brink.verge_m), -DITCH_DEPTH_M * share.max(0.0)),
        brink.lip(),
    ]
}

/// The sides of a road's ditches, which the ground has to be kept under.
pub fn ditch_triangles(corridor: &Corridor, natural: &Heightmap, stride: usize) -> Vec<[DVec3; 3]> {
    let on_ground = corridor.runs().into_iter().filter(|(segment, _)| segment.span.is_none() && !segment.is_cut);
    let mut triangles = Vec::new();
    for (_, stations) in on_ground.filter(|_| corridor.finish.edge == Edge::Ditch) {
        let ditches = |station| Hand::BOTH.map(|hand| ditch(&Brink::of(corridor, station, hand), corridor, natural));
        let ditches: Vec<_> = thinned(stations, stride).map(ditches).collect();
        for (from, to) in ditches.windows(2).flat_map(|pair| pair[0].iter().zip(&pair[1])) {
            for side in [1, 2] {
                triangles.extend([[from[side], to[side], to[side + 1]], [from[side], to[side + 1], from[side + 1]]]);
            }
        }
    }
    let area = |[a, b, c]: &[DVec3; 3]| DVec2::perp_dot((b - a).xy(), (c - a).xy());
    triangles.retain(|own| area(own).abs() > 1e-9);
    triangles.iter_mut().filter(|own| area(own) < 0.0).for_each(|own| own.reverse());
    triangles
}

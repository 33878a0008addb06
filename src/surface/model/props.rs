//! Simple models that stand in for the designer's own. Each has its foot at the origin, and its front to the south.

use std::f64::consts::TAU;
use std::sync::LazyLock;

use glam::{DVec2, DVec3, dvec2, dvec3};

use crate::curve::plan::direction;
use crate::surface::material::{Kind, Plain};
use crate::surface::mesh::{Mesh, Meshes};
use crate::surface::roadside::PropKind;

/// Radius and height, from the bottom up.
const CROWN_M: [[f64; 2]; 6] = [[0.3, 2.6], [1.8, 3.3], [2.4, 4.8], [2.0, 6.4], [1.1, 7.6], [0.1, 8.1]];

impl PropKind {
    pub fn meshes(self) -> &'static [Mesh] {
        static MODELS: LazyLock<[Vec<Mesh>; 5]> = LazyLock::new(|| PropKind::ALL.map(model));
        &MODELS[self as usize]
    }
}

fn model(kind: PropKind) -> Vec<Mesh> {
    let mut meshes = Meshes::default();
    let mut block = |plain: Plain, foot: DVec3, half_m: DVec2, height_m: f64| {
        meshes.of(Kind::Prop, plain).add_block(foot, DVec2::X, half_m, height_m);
    };
    match kind {
        PropKind::Post => {
            block(Plain::White, dvec3(0.0, 0.0, -0.3), dvec2(0.06, 0.03), 1.3);
            block(Plain::Black, dvec3(0.0, 0.0, 0.62), dvec2(0.064, 0.034), 0.22);
        }
        PropKind::ChevronLeft | PropKind::ChevronRight => {
            block(Plain::Steel, dvec3(0.0, 0.04, -0.3), dvec2(0.025, 0.025), 1.8);
            block(Plain::Red, dvec3(0.0, 0.0, 1.0), dvec2(0.3, 0.01), 0.6);
            let tip = if kind == PropKind::ChevronLeft { -1.0 } else { 1.0 };
            for up in [-1.0, 1.0] {
                let mut arm = [[0.2, 0.0], [-0.02, 0.26], [-0.2, 0.26], [0.02, 0.0]]
                    .map(|[x, z]| dvec3(tip * x, -0.016, 1.3 + up * z));
                if tip * up < 0.0 {
                    arm.reverse();
                }
                meshes.of(Kind::Prop, Plain::White).add_face(&arm);
            }
        }
        PropKind::Lamp => {
            block(Plain::Steel, dvec3(0.0, 0.0, -0.3), dvec2(0.06, 0.06), 7.3);
            block(Plain::Steel, dvec3(0.0, -0.8, 6.95), dvec2(0.04, 0.85), 0.08);
            block(Plain::Light, dvec3(0.0, -1.5, 6.85), dvec2(0.12, 0.3), 0.12);
        }
        PropKind::Tree => {
            block(Plain::Bark, dvec3(0.0, 0.0, -0.6), dvec2(0.17, 0.17), 3.6);
            let ring = |level: usize| -> [DVec3; 7] {
                let [radius_m, height_m] = CROWN_M[level];
                std::array::from_fn(|side| {
                    let lumpy = 1.0 + 0.14 * libm::sin((5 * side + 3 * level) as f64);
                    (direction(TAU * side as f64 / 7.0) * radius_m * lumpy).extend(height_m)
                })
            };
            (1..CROWN_M.len())
                .for_each(|level| meshes.of(Kind::Prop, Plain::Leaves).add_prism(ring(level - 1), ring(level)));
        }
    }
    meshes.into_vec()
}

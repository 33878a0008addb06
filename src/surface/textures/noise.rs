//! Noise that repeats exactly over the unit square.

use glam::{IVec2, Vec2};

/// The cell of a scattered pattern that a point lies in.
pub(super) struct Pebble {
    /// From 0 to 1, and the same all over one pebble.
    pub shade: f32,
    /// 0 in the gap between two, and about 1 in the middle.
    pub dome: f32,
}

/// From 0 to 1.
pub(super) fn hash(cell: IVec2, seed: u32) -> f32 {
    let mut bits = (cell.x as u32).wrapping_mul(0x9e37_79b1) ^ (cell.y as u32).wrapping_mul(0x85eb_ca77);
    for factor in [0x7feb_352d, 0x846c_a68b] {
        bits = (bits ^ (bits >> 15)).wrapping_add(seed).wrapping_mul(factor);
    }
    (bits >> 8) as f32 / (1 << 24) as f32
}

/// From -0.5 to 0.5, with this many swells across and down.
pub(super) fn swell(at: Vec2, cells: IVec2) -> f32 {
    let at = at * cells.as_vec2();
    let (cell, share) = (at.as_ivec2(), at.fract());
    let blend = share * share * (3.0 - 2.0 * share);
    let corner = |x: i32, y: i32| hash((cell + IVec2::new(x, y)) % cells, cells.x as u32);
    let row = |y: i32| corner(0, y) + (corner(1, y) - corner(0, y)) * blend.x;
    row(0) + (row(1) - row(0)) * blend.y - 0.5
}

/// Swells of three sizes, from the one given down.
pub(super) fn mottle(at: Vec2, cells: i32) -> f32 {
    [1, 3, 8].into_iter().map(|times| swell(at, IVec2::splat(cells * times)) / (1.5 + 0.3 * times as f32)).sum()
}

pub(super) fn pebble(at: Vec2, cells: i32) -> Pebble {
    let at = at * cells as f32;
    let (mut nearest, mut second, mut shade) = (f32::MAX, f32::MAX, 0.0);
    for cell in (0..9).map(|index| at.as_ivec2() + IVec2::new(index % 3 - 1, index / 3 - 1)) {
        let wrapped = cell.rem_euclid(IVec2::splat(cells));
        let apart = at.distance_squared(cell.as_vec2() + Vec2::new(hash(wrapped, 1), hash(wrapped, 2)));
        second = second.min(apart.max(nearest));
        if apart < nearest {
            (nearest, shade) = (apart, hash(wrapped, 3));
        }
    }
    Pebble { shade, dome: (2.0 * (second.sqrt() - nearest.sqrt())).min(1.0).sqrt() }
}

/// Blocks in courses, each course shifted by half a block. `joint` is the share of a course that a joint rounds off.
pub(super) fn block(at: Vec2, counts: IVec2, joint: f32) -> Pebble {
    let course = (at.y * counts.y as f32).floor();
    let at = at * counts.as_vec2() + Vec2::X * course / 2.0;
    let inset = (0.5 - (at.fract() - 0.5).abs()) * Vec2::new(counts.y as f32 / counts.x as f32, 1.0);
    Pebble { shade: hash(at.as_ivec2() % counts, 4), dome: (inset.min_element() / joint).min(1.0).sqrt() }
}

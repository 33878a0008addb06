//! A flag for each block of cells, and for ever larger blocks, whether any within them is set.

use glam::{IVec2, UVec2};

/// The finest level kept. A block of level `l` reaches from one cell's centre to the centre 2^l cells on.
const BASE_LEVEL: u32 = 2;
pub const BASE_CELLS: usize = 1 << BASE_LEVEL;

#[derive(Clone, Debug)]
pub struct FlagPyramid {
    levels: Vec<Level>,
}

#[derive(Clone, Debug)]
struct Level {
    size: UVec2,
    flags: Vec<bool>,
}

impl FlagPyramid {
    /// With no flag set, for a map of this many cells.
    pub fn new(cells: UVec2) -> Self {
        let sizes =
            std::iter::successors(Some(Self::base_size(cells)), |&size| (size != UVec2::ONE).then(|| (size + 1) / 2));
        Self {
            levels: sizes.map(|size| Level { size, flags: vec![false; size.x as usize * size.y as usize] }).collect(),
        }
    }

    /// How many of the smallest blocks cover a map of this many cells.
    pub fn base_size(cells: UVec2) -> UVec2 {
        cells.map(|count| count.div_ceil(BASE_CELLS as u32))
    }

    /// Flags one of the smallest blocks.
    #[inline]
    pub fn set(&mut self, block: UVec2) {
        for (shift, level) in (0_u32..).zip(&mut self.levels) {
            let index = level.index(block >> shift);
            if std::mem::replace(&mut level.flags[index], true) {
                break;
            }
        }
    }

    /// Sets every flag that is set in another pyramid of the same size.
    pub fn include(&mut self, other: &Self) {
        for (level, others) in self.levels.iter_mut().zip(&other.levels) {
            level.flags.iter_mut().zip(&others.flags).for_each(|(flag, other)| *flag |= other);
        }
    }

    /// Blocks off the map are not set.
    #[inline]
    pub fn is_set(&self, level: u32, block: IVec2) -> bool {
        let block = block >> BASE_LEVEL.saturating_sub(level);
        self.levels[(level.saturating_sub(BASE_LEVEL) as usize).min(self.levels.len() - 1)].is_set(block)
    }

    /// Whether any of the cells from `min` to `max` is in a block that is set. It errs towards yes.
    #[inline]
    pub fn touches(&self, min: IVec2, max: IVec2) -> bool {
        let top = BASE_LEVEL + self.levels.len() as u32 - 1;
        if !self.is_set(top, IVec2::ZERO) {
            return false;
        }
        let level = ((max - min).max_element() / 2).max(1).ilog2().clamp(BASE_LEVEL, top);
        let (min, max) = (min >> level, max >> level);
        (min.y..=max.y).any(|y| (min.x..=max.x).any(|x| self.is_set(level, IVec2::new(x, y))))
    }
}

impl Level {
    #[inline]
    fn is_set(&self, block: IVec2) -> bool {
        let block = block.as_uvec2();
        block.cmplt(self.size).all() && self.flags[self.index(block)]
    }

    #[inline]
    fn index(&self, block: UVec2) -> usize {
        block.y as usize * self.size.x as usize + block.x as usize
    }
}

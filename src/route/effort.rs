//! How hard to look.

use crate::road::Sampling;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Effort {
    /// Any way at all.
    Sketch,
    /// Quick enough to follow the pointer.
    Draft,
    Full,
}

impl Effort {
    pub fn sampling(self) -> Sampling {
        if self == Self::Full { Sampling::Fine } else { Sampling::Coarse }
    }
}

//! What a road is for, which decides how readily it uses others.

use crate::road::{Class, LaidRoad};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum RoadPurpose {
    /// It runs the whole way by itself.
    Alone,
    /// The designer asked for a way between its ends, within its limits.
    Trip,
    /// It shortens a way that the network already has.
    Shortcut,
    /// It joins two pieces of the network, with as little new road as it can.
    Join,
    /// Other roads end on it, so it is built whatever the network already offers.
    Trunk,
}

impl RoadPurpose {
    pub fn may_use(self, class: &Class, trunk: &LaidRoad) -> bool {
        match self {
            Self::Alone => false,
            Self::Trip => trunk.request.class.keeps_limits_of(class),
            Self::Shortcut | Self::Join | Self::Trunk => trunk.request.class.can_carry(class),
        }
    }
}

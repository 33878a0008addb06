//! Where on the road a vehicle drives.

/// Where on the road a vehicle drives.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Line {
    /// Exactly on the centre line, so that it turns on the spot at a junction.
    Centre,
    /// On the centre line, but round the corners.
    Rounded,
    /// In the middle of the left half, or as much further out as its size needs, up to the road's edge.
    Left {
        /// The vehicle's size.
        diameter: f64,
    },
    /// As `Left`, on the other side.
    Right {
        /// The vehicle's size.
        diameter: f64,
    },
}

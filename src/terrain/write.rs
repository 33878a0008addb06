//! Writing heights to files.

use std::io::{self, Write};

use super::Heightmap;

/// Writes little-endian 32-bit metres, north row first, with NaN for voids.
pub fn write_r32(heightmap: &Heightmap, out: &mut dyn Write) -> io::Result<()> {
    let mut encoded = Vec::with_capacity(heightmap.cols());
    for row in (0..heightmap.rows()).rev() {
        encoded.clear();
        encoded.extend(heightmap.row(row).iter().map(|height_m| height_m.to_le_bytes()));
        out.write_all(encoded.as_flattened())?;
    }
    Ok(())
}

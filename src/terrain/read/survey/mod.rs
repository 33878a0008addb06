//! What ties a file's samples to real ground, from the file itself or from those beside it.

pub mod gdal;
mod geo_key_crs;
pub mod geo_keys;
pub mod key_values;
mod length_units;
pub mod placement;
pub mod sidecar;
pub mod system;

//! A decoder for each file format.

pub mod ascii;
pub mod ehdr;
pub mod exr;
mod geotiff;
pub mod hgt;
mod lerc;
pub mod picture;
pub mod png;
pub mod raw;
mod raw_channels;
mod raw_layout;
pub mod terragen;
pub mod tiff;
mod tiff_images;
pub mod vrt;
pub mod xyz;

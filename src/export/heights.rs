//! Heights in each format that is exported.

use std::io::{self, Seek, Write};

use glam::DVec2;

use crate::project::TerrainFormat;
use crate::terrain::{
    Georeference, Heightmap, Levels, RowOrder, write_exr, write_geotiff, write_png16, write_r16, write_r32,
};

pub struct HeightsFile<'a> {
    pub heights: &'a Heightmap,
    pub format: TerrainFormat,
    pub levels: Levels,
    pub georeference: Option<&'a Georeference>,
    /// Where a GeoTIFF lies if it has no georeference.
    pub origin: DVec2,
}

impl HeightsFile<'_> {
    pub fn write(&self, out: &mut (impl Write + Seek)) -> io::Result<()> {
        let Self { heights, levels, .. } = *self;
        match self.format {
            TerrainFormat::R32 => write_r32(heights, out),
            TerrainFormat::R16 => write_r16(heights, levels, RowOrder::NorthFirst, out),
            TerrainFormat::Png => write_png16(heights, levels, out),
            TerrainFormat::Exr => write_exr(heights, f32::NAN, out),
            TerrainFormat::Tif => write_geotiff(heights, self.georeference, self.origin, out),
        }
    }

    pub fn values_in_words(&self) -> String {
        let range = format!("0 is {} m and 65535 is {} m; voids are 0", self.levels.lowest_m, self.levels.highest_m);
        match self.format {
            TerrainFormat::R32 => "32-bit little-endian floats, in metres; voids are NaN".into(),
            TerrainFormat::R16 => format!("16-bit little-endian, unsigned: {range}"),
            TerrainFormat::Png => format!("16-bit grey: {range}"),
            TerrainFormat::Exr | TerrainFormat::Tif => "32-bit floats, in metres; voids are NaN".into(),
        }
    }
}

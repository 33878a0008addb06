//! A reader for each format of points and lines.

mod csv;
mod geojson;
mod gpx;
mod kml;
mod osm;
mod roads_json;
mod shapefile;
mod sniffing;

pub use sniffing::read;

//! Brings places, and existing roads, into a document.

mod convert;
mod corners;
mod drawing;
mod error;
mod feature;
mod formats;
mod joints;
mod lines;
mod places;
mod replacing;
mod reproject;
mod roads;
mod tally;
#[cfg(test)]
mod tests;

pub use convert::{Imported, import};
pub use feature::Wanted;

//! Brings places, and existing roads, into a document.

mod convert;
mod error;
mod feature;
mod formats;
mod places;
mod reproject;
mod roads;
mod tally;
#[cfg(test)]
mod tests;

pub use convert::{Imported, import};
pub use feature::Wanted;

//! The pieces that panels and dialogs are built from.

mod fields;
mod lists;
mod read_options;

pub use fields::*;
pub use lists::*;
pub use read_options::*;

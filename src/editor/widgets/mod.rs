//! The pieces that panels and dialogs are built from.

mod fields;
mod lists;
mod read_options;
mod typed_numbers;

pub use fields::*;
pub use lists::*;
pub use read_options::*;
pub use typed_numbers::take_refusal;

//! Numbers as people read and type them.

pub mod numerals;
pub mod spreadsheet;
pub mod units;

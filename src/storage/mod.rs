//! Reading and writing whole files safely.

pub mod atomic;
pub mod json;
pub mod text;

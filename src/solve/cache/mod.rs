//! What one solve hands to the next, so that roads stay put.

mod cached_road;
mod edited_road;
mod junction_ids;
mod lock_file;
mod lookup;
mod moves;
mod records;

pub use cached_road::{CachedRoad, Revision};
pub use lookup::CacheLookup;
pub use moves::{Cause, Extent, Move};
pub use records::{
    Attempt, CacheRecord, CachedPart, Connected, Failure, GroundFingerprint, LinkRecord, Measured, SolveCache,
    digest_of,
};

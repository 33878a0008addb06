//! The version of `roads.json`. New fields leave it as it is; it rises only if an old reader would be misled.

use serde::{Deserialize, Serialize};

const CURRENT: u32 = 1;

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(try_from = "u32")]
pub struct RoadsVersion(u32);

impl Default for RoadsVersion {
    fn default() -> Self {
        Self(CURRENT)
    }
}

impl TryFrom<u32> for RoadsVersion {
    type Error = String;

    fn try_from(version: u32) -> Result<Self, String> {
        if version > CURRENT {
            return Err(format!(
                "the roads are version {version}, and this release reads up to {CURRENT}; update Switchback"
            ));
        }
        Ok(Self(version))
    }
}

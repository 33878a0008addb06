//! Numbers that are checked once, whether they come from a file or a flag.

use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// A length from a millimetre to 100 km.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd, Serialize, Deserialize)]
#[serde(try_from = "f64", into = "f64")]
pub struct Metres(f64);

#[derive(Debug, thiserror::Error)]
#[error("{value} is not {expected}")]
pub struct ValueError {
    value: String,
    expected: &'static str,
}

impl Metres {
    const EXPECTED: &str = "a length in metres from 0.001 to 100000";

    pub fn get(self) -> f64 {
        self.0
    }
}

impl TryFrom<f64> for Metres {
    type Error = ValueError;

    fn try_from(value: f64) -> Result<Self, ValueError> {
        let is_valid = (0.001..=100_000.0).contains(&value);
        is_valid.then_some(Self(value)).ok_or_else(|| ValueError { value: value.to_string(), expected: Self::EXPECTED })
    }
}

impl FromStr for Metres {
    type Err = ValueError;

    fn from_str(text: &str) -> Result<Self, ValueError> {
        text.trim().parse::<f64>().map_err(|_| ValueError { value: text.into(), expected: Self::EXPECTED })?.try_into()
    }
}

impl From<Metres> for f64 {
    fn from(length: Metres) -> Self {
        length.0
    }
}

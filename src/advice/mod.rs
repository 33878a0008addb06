//! Messages that point to a setting without naming it, since each front has its own name for it.

use std::error::Error;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Setting {
    CellSize,
    HeightRange,
    RawSize,
    RawFormat,
    Channel,
    Encoding,
    Nodata,
    Smooth,
    SampleSpacing,
    ImportKind,
}

/// A guess or a doubt, with the settings that would settle it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Note {
    pub text: String,
    pub settings: &'static [Setting],
}

/// An error gives this as its source where a setting may cure it.
#[derive(Debug, thiserror::Error)]
#[error("a setting may cure it")]
pub struct Cure(pub &'static [Setting]);

impl Note {
    pub fn about(settings: &'static [Setting], text: impl Into<String>) -> Self {
        Self { text: text.into(), settings }
    }

    pub fn of_error(error: &(dyn Error + 'static)) -> Self {
        let mut chain = std::iter::successors(Some(error), |&error| error.source());
        Self::about(chain.find_map(|cause| cause.downcast_ref()).map_or(&[], |cure: &Cure| cure.0), error.to_string())
    }

    /// With the settings under a front's own names.
    pub fn worded(&self, name_of: fn(Setting) -> &'static str) -> String {
        let names: Vec<&str> = self.settings.iter().copied().map(name_of).collect();
        if names.is_empty() {
            return self.text.clone();
        }
        format!("{}. See {}.", self.text.trim_end_matches('.'), names.join(" and "))
    }
}

impl From<String> for Note {
    fn from(text: String) -> Self {
        Self::about(&[], text)
    }
}

impl From<&str> for Note {
    fn from(text: &str) -> Self {
        Self::about(&[], text)
    }
}

//! The path to a value in a project file, and remarks that name it.

use std::fmt;

use serde_path_to_error::Segment;

#[derive(Clone, Debug, Default)]
pub(super) struct Field(pub Vec<Step>);

#[derive(Clone, Debug)]
pub(super) enum Step {
    Key(String),
    Index(usize),
}

/// A mistake or a warning, whose line is not looked up yet.
#[derive(Debug)]
pub(super) struct Remark {
    pub field: Field,
    pub message: String,
}

impl Field {
    pub fn key(&self, key: &str) -> Self {
        Self([&self.0[..], &[Step::Key(key.into())]].concat())
    }

    pub fn item(&self, list: &str, index: usize) -> Self {
        Self([&self.0[..], &[Step::Key(list.into()), Step::Index(index)]].concat())
    }

    pub fn remark(&self, message: impl fmt::Display) -> Remark {
        Remark { field: self.clone(), message: message.to_string() }
    }
}

impl From<&serde_path_to_error::Path> for Field {
    fn from(path: &serde_path_to_error::Path) -> Self {
        let step = |segment: &Segment| match segment {
            Segment::Seq { index } => Some(Step::Index(*index)),
            Segment::Map { key } => Some(Step::Key(key.clone())),
            Segment::Enum { .. } | Segment::Unknown => None,
        };
        Self(path.iter().map_while(step).collect())
    }
}

impl fmt::Display for Field {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.0.iter().enumerate().try_for_each(|(depth, step)| match step {
            Step::Key(key) => write!(out, "{}{}", if depth == 0 { "" } else { "." }, key.escape_debug()),
            Step::Index(index) => write!(out, "[{index}]"),
        })
    }
}

//! What an import comes to, item by item.

use std::collections::BTreeSet;

use super::error::ImportProblem;
use crate::project::{Document, Edit};

pub struct Tally {
    /// With the edits so far.
    pub document: Document,
    pub edits: Vec<Edit>,
    /// Each is given once, however many items it applies to.
    pub notes: BTreeSet<String>,
    pub skipped: Vec<ImportProblem>,
}

impl Tally {
    pub fn add(&mut self, edit: Edit) {
        edit.clone().apply(&mut self.document);
        self.edits.push(edit);
    }

    /// The document's own spelling of a class. `otherwise` says what becomes of an unknown one.
    pub fn class(&mut self, name: Option<&str>, otherwise: &str) -> Option<String> {
        let name = name?;
        let names = || self.document.class_names();
        let known =
            names().find(|own| *own == name).or_else(|| names().find(|own| own.to_lowercase() == name.to_lowercase()));
        let known = known.map(String::from);
        if known.is_none() {
            self.notes.insert(format!("there is no class named {name:?}, so {otherwise}"));
        }
        known
    }
}

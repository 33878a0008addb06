//! How a project's classes build on each other and on the built-in ones.

use super::Document;
use crate::road::{BUILT_IN_CLASSES, Class};

impl Document {
    /// The built-in classes, then the project's own.
    pub fn class_names(&self) -> impl Iterator<Item = &str> {
        let own = self.classes.keys().map(String::as_str).filter(|name| !BUILT_IN_CLASSES.contains(name));
        BUILT_IN_CLASSES.into_iter().chain(own)
    }

    /// `None` if there is no such class, or its bases are missing or go round in a circle.
    pub fn class(&self, name: &str) -> Option<Class> {
        let base = self.base_of_class(name)?;
        Some(self.classes.get(name).map_or(base, |definition| base.with(&definition.values)))
    }

    /// The class as it would be without its own values.
    pub fn base_of_class(&self, name: &str) -> Option<Class> {
        let mut chain = vec![name];
        let root = loop {
            let last = chain[chain.len() - 1];
            match self.classes.get(last).map(|definition| definition.base.as_deref().filter(|&base| base != last)) {
                Some(Some(base)) if chain.contains(&base) => return None,
                Some(Some(base)) => chain.push(base),
                Some(None) => break Class::built_in(last).or(Class::built_in("mountain"))?,
                None => break Class::built_in(last)?,
            }
        };
        let bases = chain[1..].iter().rev().filter_map(|&name| self.classes.get(name));
        Some(bases.fold(root, |class, base| class.with(&base.values)))
    }
}

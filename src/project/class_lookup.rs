//! How a project's classes build on each other and on the built-in ones.

use super::{ClassDefinition, Document, Finish};
use crate::road::{BUILT_IN_CLASSES, Class};

/// What a class builds on.
struct Lineage<'a> {
    built_in: &'a str,
    /// The furthest first.
    bases: Vec<&'a ClassDefinition>,
}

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
        let Lineage { built_in, bases } = self.lineage(name)?;
        Some(bases.iter().fold(Class::built_in(built_in)?, |class, base| class.with(&base.values)))
    }

    pub fn finish_of_class(&self, name: &str) -> Finish {
        self.classes.get(name).iter().fold(self.base_finish_of_class(name), |base, own| base.with(&own.finish))
    }

    pub fn base_finish_of_class(&self, name: &str) -> Finish {
        let Lineage { built_in, bases } = self.lineage(name).unwrap_or(Lineage { built_in: name, bases: Vec::new() });
        bases.iter().fold(Finish::built_in(built_in), |finish, base| finish.with(&base.finish))
    }

    fn lineage<'a>(&'a self, name: &'a str) -> Option<Lineage<'a>> {
        let mut chain = vec![name];
        let built_in = loop {
            let last = chain[chain.len() - 1];
            match self.classes.get(last).map(|definition| definition.base.as_deref().filter(|&base| base != last)) {
                Some(Some(base)) if chain.contains(&base) => return None,
                Some(Some(base)) => chain.push(base),
                _ if BUILT_IN_CLASSES.contains(&last) => break last,
                Some(None) => break "mountain",
                None => return None,
            }
        };
        Some(Lineage { built_in, bases: chain[1..].iter().rev().filter_map(|&name| self.classes.get(name)).collect() })
    }
}

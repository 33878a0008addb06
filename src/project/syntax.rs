//! A project's text as a syntax tree: JSON with comments and trailing commas.

use jsonc_parser::ast::{ObjectProp, Value};
use jsonc_parser::common::Ranged;
use jsonc_parser::errors::{ParseError, ParseErrorKind};
use jsonc_parser::{CollectOptions, ParseOptions, ParseStringErrorKind};

use super::field::{Remark, Step};

/// The other liberties would let a slip such as `[12.5.0, 7]` pass as different numbers.
const GRAMMAR: ParseOptions = ParseOptions {
    allow_comments: true,
    allow_trailing_commas: true,
    allow_loose_object_property_names: false,
    allow_missing_commas: false,
    allow_single_quoted_strings: false,
    allow_hexadecimal_numbers: false,
    allow_unary_plus_numbers: false,
    allow_bare_decimal_point_numbers: false,
    allow_non_finite_numbers: false,
    allow_extended_string_escapes: false,
};

pub(super) struct SyntaxTree<'a> {
    pub text: &'a str,
    pub root: Value<'a>,
}

#[derive(Debug, thiserror::Error)]
#[error("{0}; {advice}", advice = self.advice())]
pub(super) struct SyntaxError(ParseError);

impl SyntaxError {
    fn advice(&self) -> &'static str {
        match self.0.kind() {
            ParseErrorKind::String(ParseStringErrorKind::InvalidEscape) => r"in a path, write each \ as / or as \\",
            _ => "correct it in a text editor",
        }
    }
}

impl<'a> SyntaxTree<'a> {
    /// `None` if the text holds no value.
    pub fn parse(text: &'a str) -> Result<Option<Self>, SyntaxError> {
        let parsed = jsonc_parser::parse_to_ast(text, &CollectOptions::default(), &GRAMMAR).map_err(SyntaxError)?;
        Ok(parsed.value.map(|root| Self { text, root }))
    }

    /// Such as "roads[0].width at line 30: …".
    pub fn locate(&self, Remark { field, message }: Remark) -> String {
        let mut value = &self.root;
        for step in &field.0 {
            let Some(inner) = child(value, step) else { break };
            value = inner;
        }
        let before = &self.text[..value.start()];
        let line = 1 + before.matches(['\n', '\r']).count() - before.matches("\r\n").count();
        if field.0.is_empty() { message } else { format!("{field} at line {line}: {message}") }
    }
}

fn child<'a, 'b>(value: &'b Value<'a>, step: &Step) -> Option<&'b Value<'a>> {
    match step {
        Step::Index(index) => value.as_array()?.elements.get(*index),
        Step::Key(key) => {
            let properties = &value.as_object()?.properties;
            let exact = properties.iter().rfind(|own| own.name.as_str() == key);
            let in_any_case = |own: &&ObjectProp| own.name.as_str().eq_ignore_ascii_case(key);
            Some(&exact.or_else(|| properties.iter().rfind(in_any_case))?.value)
        }
    }
}

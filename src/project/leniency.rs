//! Turns a project as people type it into strict JSON of the same length, so that a mistake keeps its line and column.

use std::sync::LazyLock;

use rustc_hash::FxHashSet;
use serde_json::Value;

/// Their values are words from a fixed list.
const KEYWORD_FIELDS: [&str; 9] =
    ["kind", "side", "structures", "crossings", "raw_format", "channel", "encoding", "terrain_format", "targets"];

static FIELDS: LazyLock<FxHashSet<String>> = LazyLock::new(|| {
    let schema = super::schema().to_value();
    let types = schema["$defs"].as_object().into_iter().flat_map(|all| all.values()).chain([&schema]);
    types
        .filter_map(|own| own.get("properties").and_then(Value::as_object))
        .flat_map(|own| own.keys().cloned())
        .collect()
});

/// The field whose value is being read.
#[derive(Clone, Copy, PartialEq)]
enum Within {
    Known,
    Keywords,
    /// Its keys are the user's own names.
    Classes,
    /// It is kept as it came.
    Unknown,
}

/// Takes out comments, trailing commas and the `.0` of whole numbers, and puts known fields and words into lower case.
pub(super) fn made_strict(text: &str) -> String {
    let (mut bytes, mut at) = (text.as_bytes().to_vec(), 0);
    let (mut outer, mut within, mut last_comma) = (Vec::new(), Within::Known, None);
    while at < bytes.len() {
        let rest = &text.as_bytes()[at..];

        let (length, is_blanked) = match rest {
            [b'/', b'/', ..] => {
                (rest.iter().position(|byte| matches!(byte, b'\n' | b'\r')).unwrap_or(rest.len()), true)
            }
            [b'/', b'*', inner @ ..] => {
                (inner.windows(2).position(|own| own == b"*/").map_or(rest.len(), |length| length + 4), true)
            }
            [b'.', b'0', b',' | b'}' | b']' | b'/' | b' ' | b'\t' | b'\n' | b'\r', ..] => (2, true),
            [b'"', ..] => (string_length(rest), false),
            _ => (1, false),
        };
        let token = &mut bytes[at..at + length];
        match (rest[0], is_blanked) {
            (_, true) => token.iter_mut().filter(|byte| !byte.is_ascii_whitespace()).for_each(|byte| *byte = b' '),
            (b'"', _) if rest[length..].trim_ascii_start().starts_with(b":") => {
                within = enter(outer.last().copied().unwrap_or(Within::Known), token);
            }
            (b'"', _) if within == Within::Keywords => token.make_ascii_lowercase(),
            (b'{' | b'[', _) => outer.push(within),
            (b'}' | b']', _) => {
                within = outer.pop().unwrap_or(Within::Known);
                last_comma.into_iter().for_each(|comma| bytes[comma] = b' ');
            }
            _ => {}
        }
        if !is_blanked && !rest[0].is_ascii_whitespace() {
            last_comma = (rest[0] == b',').then_some(at);
        }
        at += length;
    }
    String::from_utf8(bytes).unwrap_or_else(|_| text.into())
}

/// With both quotes.
fn string_length(text: &[u8]) -> usize {
    let mut at = 1;
    while at < text.len() && text[at] != b'"' {
        at += 1 + usize::from(text[at] == b'\\');
    }
    text.len().min(at + 1)
}

fn enter(parent: Within, quoted_key: &mut [u8]) -> Within {
    let key = String::from_utf8_lossy(quoted_key).trim_matches('"').to_ascii_lowercase();
    match parent {
        Within::Classes => return Within::Known,
        Within::Known if FIELDS.contains(&key) => quoted_key.make_ascii_lowercase(),
        _ => return Within::Unknown,
    }
    match key.as_str() {
        "classes" => Within::Classes,
        key if KEYWORD_FIELDS.contains(&key) => Within::Keywords,
        _ => Within::Known,
    }
}

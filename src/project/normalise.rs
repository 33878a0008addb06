//! Turns a project as people type it into the JSON that the document's types read, guided by their schema.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use jsonc_parser::ast;
use serde_json::{Map, Number, Value, json};

use super::field::{Field, Remark, Step};
use super::first_release;
use super::syntax::SyntaxTree;
use super::unknown::{self, UnknownField};

static PROJECT: LazyLock<Expected> = LazyLock::new(|| {
    let (schema, mut project) = (super::document::schema().to_value(), Expected::default());
    project.allow(&schema, &schema);
    project
});

pub(super) struct Normalised {
    /// Known fields and keywords are in lower case, whole numbers have no decimals, and unknown fields are set apart.
    pub json: Value,
    pub unknown_fields: Vec<Unrecognised>,
}

pub(super) struct Unrecognised {
    pub field: Field,
    /// The known field that it is a slip of the keys from.
    pub meant: Option<String>,
    /// Why it can't mean what its name has come to mean since version 1. It is kept under another.
    pub misfit: Option<String>,
}

/// Everything that the schema allows at one place in the file.
#[derive(Default)]
struct Expected {
    fields: BTreeMap<String, Expected>,
    /// For an object whose keys are the user's own names.
    entries: Option<Box<Expected>>,
    items: Option<Box<Expected>>,
    is_keyword: bool,
    is_integer: bool,
}

impl Expected {
    fn allow(&mut self, schema: &Value, root: &Value) {
        let list = |key: &str| schema[key].as_array().into_iter().flatten();
        let referred = schema["$ref"].as_str().and_then(|reference| root.pointer(reference.trim_start_matches('#')));
        for form in ["anyOf", "oneOf", "allOf"].into_iter().flat_map(list).chain(referred) {
            self.allow(form, root);
        }
        for (name, field) in schema["properties"].as_object().into_iter().flatten() {
            self.fields.entry(name.clone()).or_default().allow(field, root);
        }
        for (key, inner) in [("additionalProperties", &mut self.entries), ("items", &mut self.items)] {
            if schema[key].is_object() {
                inner.get_or_insert_default().allow(&schema[key], root);
            }
        }
        self.is_keyword |= list("enum").chain([&schema["const"]]).any(Value::is_string);
        self.is_integer |= list("type").chain([&schema["type"]]).any(|kind| kind == "integer");
    }
}

pub(super) fn normalise(tree: &SyntaxTree) -> Result<Normalised, Remark> {
    let says_one = |property: &ast::ObjectProp| {
        property.name.as_str().eq_ignore_ascii_case("version")
            && matches!(&property.value, ast::Value::NumberLit(number) if number.value.parse::<f64>() == Ok(1.0))
    };
    let is_first_version = tree.root.as_object().is_some_and(|top| top.properties.iter().any(says_one));
    let mut walk = Normaliser { text: tree.text, is_first_version, at: Field::default(), unknown_fields: Vec::new() };
    let json = walk.value(&tree.root, &PROJECT)?;
    Ok(Normalised { json, unknown_fields: walk.unknown_fields })
}

struct Normaliser<'a> {
    text: &'a str,
    is_first_version: bool,
    at: Field,
    unknown_fields: Vec<Unrecognised>,
}

impl Normaliser<'_> {
    fn value(&mut self, typed: &ast::Value, expected: &Expected) -> Result<Value, Remark> {
        Ok(match typed {
            ast::Value::NullKeyword(_) => Value::Null,
            ast::Value::BooleanLit(flag) => flag.value.into(),
            ast::Value::StringLit(word) if expected.is_keyword => word.value.to_ascii_lowercase().into(),
            ast::Value::StringLit(text) => text.value.as_ref().into(),
            ast::Value::NumberLit(number) => self.number(number.value, expected)?,
            ast::Value::Array(array) => {
                let expected = expected.items.as_deref().unwrap_or(expected);
                let items = array.elements.iter().enumerate();
                items.map(|(index, item)| self.descend(Step::Index(index), item, expected)).collect::<Result<_, _>>()?
            }
            ast::Value::Object(object) => self.object(object, expected)?.into(),
        })
    }

    fn descend(&mut self, step: Step, typed: &ast::Value, expected: &Expected) -> Result<Value, Remark> {
        self.at.0.push(step);
        let value = self.value(typed, expected);
        self.at.0.pop();
        value
    }

    fn number(&self, typed: &str, expected: &Expected) -> Result<Value, Remark> {
        let number: Number =
            typed.parse().map_err(|_| self.at.remark(format_args!("{typed} is beyond the range of any number")))?;
        let is_whole = |value: &f64| expected.is_integer && value.fract() == 0.0 && value.abs() < 1e15;
        Ok(number.as_f64().filter(is_whole).map_or(number.into(), |whole| (whole as i64).into()))
    }

    fn object(&mut self, typed: &ast::Object, expected: &Expected) -> Result<Map<String, Value>, Remark> {
        let (mut known, mut unknown) = (Map::new(), Vec::new());
        for property in &typed.properties {
            let name = property.name.as_str();
            let field = expected.fields.iter().find(|(own, _)| own.eq_ignore_ascii_case(name));
            let entry = expected.entries.as_deref().map(|entry| (name, entry));
            let Some((key, expected)) = field.map(|(own, field)| (own.as_str(), field)).or(entry) else {
                let is_absent =
                    |known: &&String| typed.properties.iter().all(|own| !own.name.as_str().eq_ignore_ascii_case(known));
                let mut near =
                    expected.fields.keys().filter(|known| is_slip_from(name, known) && !self.is_newer(known));
                let meant = near.find(is_absent).cloned();
                self.unknown_fields.push(Unrecognised { field: self.at.key(name), meant, misfit: None });
                unknown.push(UnknownField::of(property, self.text));
                continue;
            };
            let (is_newer, reported) = (field.is_some() && self.is_newer(key), self.unknown_fields.len());
            let value = self.descend(Step::Key(key.into()), &property.value, expected);
            let misfit = match &value {
                _ if !is_newer => None,
                Ok(value) => first_release::misfit(&self.at, key, value),
                Err(remark) => Some(remark.message.clone()),
            };
            if misfit.is_some() {
                // Nothing within the designer's own data is a mistake.
                self.unknown_fields.truncate(reported);
                self.unknown_fields.push(Unrecognised { field: self.at.key(name), meant: None, misfit });
                let is_taken = |wanted: &str| typed.properties.iter().any(|own| own.name.as_str() == wanted);
                unknown.push(UnknownField::of(property, self.text).renamed(is_taken));
            } else if known.insert(key.into(), value?).is_some() {
                return Err(self.at.key(key).remark("it is given twice; take one out"));
            }
        }
        if !unknown.is_empty() {
            known.insert(unknown::KEY.into(), json!(unknown));
        }
        Ok(known)
    }

    /// Whether a field of the present object is newer than the file.
    fn is_newer(&self, name: &str) -> bool {
        self.is_first_version && !first_release::has_field(&self.at, name)
    }
}

fn is_slip_from(typed: &str, known: &str) -> bool {
    let letters = |name: &str| name.to_lowercase().replace(['_', '-', ' '], "");
    !typed.starts_with(unknown::OWN_PREFIX)
        && typed.len() <= 2 * known.len()
        && strsim::damerau_levenshtein(&letters(typed), &letters(known)) <= (known.len() / 3).min(2)
}

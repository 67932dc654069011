//! A table of a spec, and the advice for a key or a choice that it does not know.

use std::cell::RefCell;
use std::ops::Range;

use serde::de::DeserializeOwned;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::Document;
use super::deserializer::{Error, Mistake, Node};
use crate::diagnostic::Diagnostic;

/// Keys that other graders have, and ours for the same thing.
const SYNONYMS: [(&str, &str); 9] = [
    ("timeout", "time"),
    ("time_limit", "time"),
    ("memory_limit", "memory"),
    ("score", "points"),
    ("weight", "points"),
    ("marks", "points"),
    ("solution", "reference"),
    ("depends", "after"),
    ("line_length", "max_line_length"),
];
const TOP_LEVEL_KEYS: [&str; 8] =
    ["format", "title", "files", "reference", "requires", "build", "run", "tools"];
const USUAL_DEFAULTS: [&str; 4] = ["time", "memory", "match", "seed"];

/// A table of a spec, from which each of several structs may take its own keys.
pub struct Table<'a> {
    document: &'a Document,
    entries: DeTable<'a>,
    pub span: Range<usize>,
    /// The keys of all the structs that were read from it.
    known: RefCell<Vec<&'static str>>,
}

impl<'a> Table<'a> {
    pub(super) fn parse(document: &'a Document) -> Result<Self, Diagnostic> {
        let root = DeTable::parse(&document.text).map_err(|error| {
            let span = error.span().unwrap_or(0..0);
            let is_curly = document.text[span.start..].starts_with(['“', '”', '‘', '’']);
            let error = document.error(span, error.message());
            if is_curly { error.help("this is a curly quote; type a straight one") } else { error }
        })?;
        Ok(Self {
            document,
            span: root.span(),
            entries: root.into_inner(),
            known: RefCell::default(),
        })
    }

    /// The table under `key`, which is empty if there is none.
    pub(super) fn table(&self, key: &str) -> Result<Self, Diagnostic> {
        match self.entries.get(key) {
            Some(value) => self.inner(value),
            None => Ok(self.holding(DeTable::new(), 0..0)),
        }
    }

    /// The array of tables under `key`.
    pub(super) fn tables(&self, key: &str) -> Result<Vec<Self>, Diagnostic> {
        let array = self.entries.get(key).and_then(|value| value.get_ref().as_array());
        array.into_iter().flatten().map(|value| self.inner(value)).collect()
    }

    fn inner(&self, value: &Spanned<DeValue<'a>>) -> Result<Self, Diagnostic> {
        let Some(entries) = value.get_ref().as_table() else {
            let message = format!("invalid type: {}, expected a table", value.get_ref().type_str());
            return Err(self.document.error(value.span(), message));
        };
        Ok(self.holding(entries.clone(), value.span()))
    }

    fn holding(&self, entries: DeTable<'a>, span: Range<usize>) -> Self {
        Self { document: self.document, entries, span, known: RefCell::default() }
    }

    /// Where the value of `key` stands, if the table has that key.
    pub fn span_of(&self, key: &str) -> Option<Range<usize>> {
        self.entries.get(key).map(Spanned::span)
    }

    /// Reads the keys that are fields of the struct `T`, and leaves the others.
    pub fn read<T: DeserializeOwned>(&self) -> Result<T, Diagnostic> {
        let table = Node::shared_table(&self.entries, self.span.clone(), &self.known);
        T::deserialize(table).map_err(|error| self.diagnose(error))
    }

    /// Refuses a key that none of the structs read so far has.
    pub fn refuse_other_keys(&self) -> Result<(), Diagnostic> {
        let known = self.known.borrow();
        match self.entries.keys().find(|key| !known.contains(&key.get_ref().as_ref())) {
            Some(key) => Err(self.unknown("key", key.get_ref(), &known, key.span())),
            None => Ok(()),
        }
    }

    fn diagnose(&self, Error { mistake, span }: Error) -> Diagnostic {
        let span = span.unwrap_or(self.span.clone());
        match mistake {
            Mistake::UnknownKey(name, known) => self.unknown("key", &name, known, span),
            Mistake::UnknownChoice(name, known) => self.unknown("choice", &name, known, span),
            Mistake::Other(message) => self.document.error(span, message),
        }
    }

    fn unknown(&self, what: &str, name: &str, known: &[&str], span: Range<usize>) -> Diagnostic {
        let error = self.document.error(span, format!("unknown {what} `{name}`"));
        let synonym =
            SYNONYMS.iter().find(|(theirs, ours)| *theirs == name && known.contains(ours));
        let (is_in_test, is_at_top) = (known.contains(&"points"), known.contains(&"defaults"));
        if let Some((_, ours)) = synonym {
            error.help(format!("did you mean `{ours}`?"))
        } else if is_in_test && TOP_LEVEL_KEYS.contains(&name) {
            error.help("it belongs at the top of the file, above the first table")
        } else if is_at_top && USUAL_DEFAULTS.contains(&name) {
            error.help("it belongs under `[defaults]` or in a test")
        } else {
            error.suggest(name, known)
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use proptest::prelude::*;
    use toml::Value;

    use super::*;

    fn value() -> impl Strategy<Value = Value> {
        let plain = prop_oneof![
            any::<bool>().prop_map(Value::from),
            any::<i64>().prop_map(Value::from),
            (-1e9..1e9).prop_map(Value::Float),
            "\\PC{0,6}".prop_map(Value::from),
        ];
        plain.prop_recursive(3, 12, 3, |inner| {
            prop_oneof![
                prop::collection::vec(inner.clone(), 0..3).prop_map(Value::from),
                prop::collection::btree_map("[a-c ]{1,2}", inner, 0..3).prop_map(Value::from),
            ]
        })
    }

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn any_table_is_read_as_it_was_written(written in prop::collection::btree_map("[a-c]", value(), 0..4)) {
            let document = Document { text: toml::to_string(&written).unwrap(), ..Document::default() };
            let read: BTreeMap<String, Value> = Table::parse(&document).unwrap().read().unwrap();
            prop_assert_eq!(read, written);
        }
    }
}

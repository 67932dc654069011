//! Hands parsed TOML to serde, with errors that say what kind of mistake they are.
//!
//! The `toml` crate's own deserializer tells an unknown key only in words, and cannot share one
//! table among several structs, as a test's is shared among the kinds.

use std::borrow::Cow;
use std::cell::RefCell;
use std::ops::Range;

use serde::de::value::{MapDeserializer, SeqDeserializer};
use serde::de::{self, IntoDeserializer, Unexpected, Visitor};
use serde::{Deserializer, forward_to_deserialize_any};
use serde_spanned::de::{SpannedDeserializer, is_spanned};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

#[derive(Debug, thiserror::Error)]
#[error("{mistake:?}")]
pub struct Error {
    pub mistake: Mistake,
    pub span: Option<Range<usize>>,
}

#[derive(Debug)]
pub enum Mistake {
    UnknownKey(String, &'static [&'static str]),
    UnknownChoice(String, &'static [&'static str]),
    Other(String),
}

impl de::Error for Error {
    fn custom<T: std::fmt::Display>(message: T) -> Self {
        Self { mistake: Mistake::Other(message.to_string()), span: None }
    }

    fn unknown_field(name: &str, known: &'static [&'static str]) -> Self {
        Self { mistake: Mistake::UnknownKey(name.to_owned(), known), span: None }
    }

    fn unknown_variant(name: &str, known: &'static [&'static str]) -> Self {
        Self { mistake: Mistake::UnknownChoice(name.to_owned(), known), span: None }
    }
}

/// A key or a value, with its place in the document.
pub struct Node<'a> {
    value: Cow<'a, DeValue<'a>>,
    span: Range<usize>,
    /// Set for a shared table. A struct sees only its own fields of one, and adds them here.
    known: Option<&'a RefCell<Vec<&'static str>>>,
}

impl<'a> Node<'a> {
    pub fn shared_table(
        table: &DeTable<'a>,
        span: Range<usize>,
        known: &'a RefCell<Vec<&'static str>>,
    ) -> Self {
        Self { value: Cow::Owned(DeValue::Table(table.clone())), span, known: Some(known) }
    }

    fn value(value: &'a Spanned<DeValue<'a>>) -> Self {
        Self { value: Cow::Borrowed(value.get_ref()), span: value.span(), known: None }
    }

    fn key(key: &Spanned<Cow<'a, str>>) -> Self {
        let value = Cow::Owned(DeValue::String(key.get_ref().clone()));
        Self { value, span: key.span(), known: None }
    }

    /// Of a table, only the keys that `is_wanted` are visited.
    fn visit<'de, V: Visitor<'de>>(
        &self,
        visitor: V,
        is_wanted: impl Fn(&str) -> bool,
    ) -> Result<V::Value, Error> {
        match &*self.value {
            DeValue::String(text) => visitor.visit_str(text),
            DeValue::Boolean(truth) => visitor.visit_bool(*truth),
            DeValue::Integer(number) => {
                let number = i64::from_str_radix(number.as_str(), number.radix());
                visitor.visit_i64(number.map_err(de::Error::custom)?)
            }
            DeValue::Float(number) => {
                visitor.visit_f64(number.as_str().parse().map_err(de::Error::custom)?)
            }
            DeValue::Datetime(_) => {
                Err(de::Error::invalid_type(Unexpected::Other("date"), &visitor))
            }
            DeValue::Array(items) => {
                visitor.visit_seq(SeqDeserializer::new(items.iter().map(Node::value)))
            }
            DeValue::Table(table) => {
                let entries = table.iter().filter(|(key, _)| is_wanted(key.get_ref()));
                let entries = entries.map(|(key, value)| (Node::key(key), Node::value(value)));
                visitor.visit_map(MapDeserializer::new(entries))
            }
        }
    }

    /// An error points at the innermost node that it came through.
    fn locate<T>(&self, result: Result<T, Error>) -> Result<T, Error> {
        result.map_err(|error| Error { span: error.span.or(Some(self.span.clone())), ..error })
    }

    fn borrowed(&self) -> Node<'_> {
        Node { value: Cow::Borrowed(&*self.value), span: self.span.clone(), known: None }
    }
}

impl<'de> Deserializer<'de> for Node<'_> {
    type Error = Error;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        self.locate(self.visit(visitor, |_| true))
    }

    /// TOML has no null, so a value that is there is `Some`.
    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        self.locate(visitor.visit_some(self.borrowed()))
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        if is_spanned(name) {
            let spanned = SpannedDeserializer::new(self.borrowed(), self.span.clone());
            return self.locate(visitor.visit_map(spanned));
        }
        let Some(known) = self.known else { return self.deserialize_any(visitor) };
        let mut known = known.borrow_mut();
        for field in fields {
            if !known.contains(field) {
                known.push(field);
            }
        }
        self.locate(self.visit(visitor, |key| fields.contains(&key)))
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _name: &'static str,
        _variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        self.locate(match self.value.as_str() {
            Some(choice) => visitor.visit_enum(choice.into_deserializer()),
            None => Err(de::Error::custom("wanted string or table")),
        })
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_unit()
    }

    forward_to_deserialize_any! {
        bool u8 u16 u32 u64 u128 i8 i16 i32 i64 i128 f32 f64 char str string bytes byte_buf
        seq map unit unit_struct newtype_struct tuple tuple_struct identifier
    }
}

impl<'de> IntoDeserializer<'de, Error> for Node<'_> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

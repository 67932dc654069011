//! `spec.toml` as it is written.

use std::collections::BTreeMap;
use std::fmt;
use std::marker::PhantomData;
use std::num::NonZero;

use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{IntoDeserializer, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
use toml::Spanned;

use super::doctests::RawDoctests;
use super::quantity::{Size, Time};
use super::{Credit, Load, Random, Rule};
use crate::judge::Mode;

/// Read first and alone, so that a newer spec is named as such and not for its new keys.
#[derive(Deserialize)]
pub struct Version {
    pub format: Option<Spanned<i64>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RawSpec {
    #[serde(rename = "format")]
    _format: Option<i64>,
    pub title: Option<String>,
    pub files: Option<Spanned<Many<String>>>,
    pub reference: Option<String>,
    #[serde(default)]
    pub requires: Many<String>,
    #[serde(default)]
    pub defaults: RawTest,
    #[serde(default)]
    pub names: BTreeMap<String, Many<String>>,
    #[serde(default)]
    pub test: Vec<Spanned<RawTest>>,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RawTest {
    pub name: Option<Spanned<String>>,
    pub transcript: Option<Spanned<String>>,
    pub generate: Option<Spanned<String>>,
    pub rules: Option<Spanned<Many<Rule>>>,
    pub checker: Option<Spanned<String>>,
    pub(super) doctests: Option<Spanned<RawDoctests>>,
    pub drawing: Option<Spanned<String>>,
    pub manual: Option<Spanned<String>>,
    pub points: Option<Spanned<f64>>,
    pub hint: Option<String>,
    pub tags: Option<Many<String>>,
    pub hidden: Option<bool>,
    pub bonus: Option<bool>,
    pub after: Option<Spanned<Many<String>>>,
    pub credit: Option<Credit>,
    pub module: Option<Spanned<String>>,
    pub before: Option<String>,
    pub setup: Option<String>,
    pub load: Option<Load>,
    pub seed: Option<i64>,
    pub random: Option<Random>,
    pub runs: Option<NonZero<u32>>,
    pub samples: Option<NonZero<u32>>,
    pub checker_time: Option<Time>,
    #[serde(rename = "match")]
    pub mode: Option<Mode>,
    pub prompts: Option<bool>,
    pub tolerance: Option<Spanned<f64>>,
    pub pixels: Option<Spanned<f64>>,
    pub colors: Option<bool>,
    pub strict_types: Option<bool>,
    pub time: Option<Time>,
    pub memory: Option<Spanned<Size>>,
    pub output: Option<Spanned<Size>>,
    pub disk: Option<Size>,
}

/// A list whose brackets may be left out around a single item. Unlike an untagged enum, it keeps
/// the position and the words of an error inside.
#[derive(Clone, Debug)]
pub struct Many<T>(pub Vec<T>);

impl<T> Default for Many<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Many<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(ManyVisitor(PhantomData)).map(Many)
    }
}

struct ManyVisitor<T>(PhantomData<T>);

impl<'de, T: Deserialize<'de>> Visitor<'de> for ManyVisitor<T> {
    type Value = Vec<T>;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a list")
    }

    fn visit_str<E: serde::de::Error>(self, text: &str) -> Result<Vec<T>, E> {
        T::deserialize(text.into_deserializer()).map(|item| vec![item])
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Vec<T>, A::Error> {
        T::deserialize(MapAccessDeserializer::new(map)).map(|item| vec![item])
    }

    fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<Vec<T>, A::Error> {
        Vec::deserialize(SeqAccessDeserializer::new(items))
    }
}

pub fn many<'de, D: Deserializer<'de>, T: Deserialize<'de>>(
    deserializer: D,
) -> Result<Vec<T>, D::Error> {
    Many::deserialize(deserializer).map(|many| many.0)
}

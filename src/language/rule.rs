//! Demands on the source, in words that mean the same in any language.

use std::sync::LazyLock;

use schemars::JsonSchema;
use serde::de::Error;
use serde::{Deserialize, Deserializer};

use crate::observation::Frame;
use crate::result::Message;
use crate::spec::raw::{Many, many};

#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Rule {
    /// The functions, classes or `Class.method`s that it is about. Empty is the whole file.
    #[serde(default, rename = "in", deserialize_with = "many")]
    #[schemars(with = "Many<String>")]
    pub within: Vec<String>,
    pub file: Option<String>,
    #[serde(default, deserialize_with = "many")]
    #[schemars(with = "Many<String>")]
    pub require: Vec<Feature>,
    #[serde(default, deserialize_with = "many")]
    #[schemars(with = "Many<String>")]
    pub forbid: Vec<Feature>,
    pub max_line_length: Option<usize>,
    #[serde(default, deserialize_with = "many")]
    #[schemars(with = "Many<Comments>")]
    pub comments: Vec<Comments>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Feature {
    Recursion,
    /// Recursion through a name, as opposed to a function that is handed itself.
    NamedRecursion,
    Construct(Construct),
    Call(String),
    /// An empty name is any import.
    Import(String),
    Def(String),
}

/// A kind of statement or expression.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Construct {
    While,
    For,
    Loop,
    Comprehension,
    If,
    Lambda,
    Try,
    With,
    Raise,
    Assert,
    Return,
    Yield,
    Break,
    Continue,
    Global,
    Nonlocal,
    Class,
    Def,
    Assignment,
}

/// Each with its word in a spec, and how a message speaks of it.
const CONSTRUCTS: [(Construct, &str, &str); 19] = [
    (Construct::While, "while", "a `while` loop"),
    (Construct::For, "for", "a `for` loop"),
    (Construct::Loop, "loop", "a loop"),
    (Construct::Comprehension, "comprehension", "a comprehension"),
    (Construct::If, "if", "an `if`"),
    (Construct::Lambda, "lambda", "a `lambda`"),
    (Construct::Try, "try", "a `try` statement"),
    (Construct::With, "with", "a `with` statement"),
    (Construct::Raise, "raise", "a `raise` statement"),
    (Construct::Assert, "assert", "an `assert` statement"),
    (Construct::Return, "return", "a `return` statement"),
    (Construct::Yield, "yield", "a `yield`"),
    (Construct::Break, "break", "a `break` statement"),
    (Construct::Continue, "continue", "a `continue` statement"),
    (Construct::Global, "global", "a `global` statement"),
    (Construct::Nonlocal, "nonlocal", "a `nonlocal` statement"),
    (Construct::Class, "class", "a class"),
    (Construct::Def, "def", "a `def` statement"),
    (Construct::Assignment, "assignment", "an assignment"),
];

/// All that `require` and `forbid` take.
static FEATURE_WORDS: LazyLock<Vec<&str>> = LazyLock::new(|| {
    let mut words = vec!["recursion", "named-recursion"];
    words.extend(CONSTRUCTS.map(|(_, word, _)| word));
    words.extend(["import", "call:NAME", "import:NAME", "def:NAME"]);
    words
});

#[derive(Clone, Copy, Debug, Deserialize, JsonSchema, PartialEq)]
#[serde(rename_all = "lowercase")]
pub enum Comments {
    Header,
    Functions,
}

#[derive(Debug, PartialEq)]
pub enum Breach {
    /// The name that the rule is about is not defined.
    Missing(String),
    /// The source is too tangled to tell.
    Undecidable,
    /// With the line that shows it, if one does.
    Broken(Message, Option<Frame>),
}

impl<'de> Deserialize<'de> for Feature {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let word = String::deserialize(deserializer)?;
        Feature::named(&word).ok_or_else(|| Error::unknown_variant(&word, &FEATURE_WORDS))
    }
}

impl Feature {
    fn named(word: &str) -> Option<Self> {
        if let Some((kind, name)) = word.split_once(':') {
            let name = name.trim().to_owned();
            return match kind {
                _ if name.is_empty() => None,
                "call" => Some(Feature::Call(name)),
                "import" => Some(Feature::Import(name)),
                "def" => Some(Feature::Def(name)),
                _ => None,
            };
        }
        match word {
            "recursion" => Some(Feature::Recursion),
            "named-recursion" => Some(Feature::NamedRecursion),
            "import" => Some(Feature::Import(String::new())),
            _ => CONSTRUCTS
                .iter()
                .find(|known| known.1 == word)
                .map(|known| Feature::Construct(known.0)),
        }
    }

    /// What follows "must" or "must not".
    pub fn describe(&self) -> String {
        match self {
            Feature::Recursion => "use recursion".into(),
            Feature::NamedRecursion => "refer to itself by name".into(),
            Feature::Construct(construct) => {
                let known = CONSTRUCTS.iter().find(|known| known.0 == *construct);
                format!("use {}", known.expect("every construct is listed").2)
            }
            Feature::Call(name) => format!("call `{name}`"),
            Feature::Import(name) if name.is_empty() => "use an import".into(),
            Feature::Import(name) => format!("use `{name}`"),
            Feature::Def(name) => format!("define `{name}`"),
        }
    }
}

impl Rule {
    pub fn demands_nothing(&self) -> bool {
        !self.reads_code() && self.max_line_length.is_none()
    }

    pub fn reads_code(&self) -> bool {
        !(self.require.is_empty() && self.forbid.is_empty() && self.comments.is_empty())
    }
}

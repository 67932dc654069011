//! Demands on the source.

use schemars::JsonSchema;
use serde::Deserialize;

use super::raw::{Many, many};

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

#[derive(Clone, Debug, Deserialize, PartialEq)]
#[serde(try_from = "String")]
pub enum Feature {
    Recursion,
    /// Recursion through a name, as opposed to a function that is handed itself.
    NamedRecursion,
    /// A kind of statement or expression: how to speak of it, and its nodes in the syntax tree.
    Syntax(&'static Syntax),
    Call(String),
    Import(String),
    Def(String),
}

#[derive(Debug, PartialEq)]
pub struct Syntax {
    word: &'static str,
    pub described: &'static str,
    pub nodes: &'static [&'static str],
}

const fn syntax(
    word: &'static str,
    described: &'static str,
    nodes: &'static [&'static str],
) -> Syntax {
    Syntax { word, described, nodes }
}

const SYNTAX: &[Syntax] = &[
    syntax("while", "a `while` loop", &["while_statement"]),
    syntax("for", "a `for` loop", &["for_statement", "for_in_clause"]),
    syntax("loop", "a loop", &["while_statement", "for_statement", "for_in_clause"]),
    syntax("comprehension", "a comprehension", &["for_in_clause"]),
    syntax("if", "an `if`", &["if_statement", "conditional_expression", "if_clause"]),
    syntax("lambda", "a `lambda`", &["lambda"]),
    syntax("try", "a `try` statement", &["try_statement"]),
    syntax("with", "a `with` statement", &["with_statement"]),
    syntax("raise", "a `raise` statement", &["raise_statement"]),
    syntax("assert", "an `assert` statement", &["assert_statement"]),
    syntax("return", "a `return` statement", &["return_statement"]),
    syntax("yield", "a `yield`", &["yield"]),
    syntax("break", "a `break` statement", &["break_statement"]),
    syntax("continue", "a `continue` statement", &["continue_statement"]),
    syntax("global", "a `global` statement", &["global_statement"]),
    syntax("nonlocal", "a `nonlocal` statement", &["nonlocal_statement"]),
    syntax("class", "a class", &["class_definition"]),
    syntax("def", "a `def` statement", &["function_definition"]),
    syntax(
        "assignment",
        "an assignment",
        &["assignment", "augmented_assignment", "named_expression"],
    ),
];

#[derive(Clone, Copy, Debug, Deserialize, JsonSchema, PartialEq)]
#[serde(rename_all = "lowercase")]
pub enum Comments {
    Header,
    Functions,
}

impl TryFrom<String> for Feature {
    type Error = String;

    fn try_from(word: String) -> Result<Self, String> {
        let named = word.split_once(':').map(|(kind, name)| (kind, name.trim().to_owned()));
        match (word.as_str(), named.filter(|(_, name)| !name.is_empty())) {
            ("recursion", _) => Ok(Feature::Recursion),
            ("named-recursion", _) => Ok(Feature::NamedRecursion),
            ("import", _) => Ok(Feature::Import(String::new())),
            (_, Some(("call", name))) => Ok(Feature::Call(name)),
            (_, Some(("import", name))) => Ok(Feature::Import(name)),
            (_, Some(("def", name))) => Ok(Feature::Def(name)),
            _ => SYNTAX.iter().find(|known| known.word == word).map(Feature::Syntax).ok_or_else(
                || {
                    let words = ["recursion", "named-recursion"]
                        .into_iter()
                        .chain(SYNTAX.iter().map(|known| known.word));
                    let words: Vec<&str> =
                        words.chain(["import", "call:NAME", "import:NAME", "def:NAME"]).collect();
                    // Worded as serde does, so that the same code suggests what was meant.
                    format!("unknown variant `{word}`, expected one of `{}`", words.join("`, `"))
                },
            ),
        }
    }
}

impl Rule {
    pub(super) fn demands_nothing(&self) -> bool {
        !self.reads_code() && self.max_line_length.is_none()
    }

    pub(super) fn reads_code(&self) -> bool {
        !(self.require.is_empty() && self.forbid.is_empty() && self.comments.is_empty())
    }
}

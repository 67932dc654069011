//! A spec, checked and with its defaults applied.

mod doctests;
mod document;
mod fingerprint;
mod harmless;
mod load;
mod matching;
mod packed;
mod programs;
mod quantity;
mod raw;
mod rule;
mod schema;
pub mod snapshot;
mod support;
mod test;

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::time::Duration;

use schemars::JsonSchema;
use serde::Deserialize;
use toml::Spanned;

pub use doctests::Doctests;
pub use document::Document;
pub use harmless::{Harmless, Rewrite};
pub use matching::{Matching, Mode};
pub use packed::lab_names;
pub use programs::Build;
pub use rule::{Comments, Feature, Rule};
pub use schema::schema;

use crate::diagnostic::Diagnostic;
use crate::drawing::{CompareOptions, Window};
use crate::files::Files;
use crate::limits::Limits;
use crate::result::rounded;
use crate::submission::{self, Submission};
use crate::transcript::{Step, Transcript};

/// The newest `format` that this release reads.
pub const FORMAT: i64 = 1;

#[derive(Debug)]
pub struct Spec {
    pub folder: PathBuf,
    pub document: Document,
    pub title: String,
    /// Names or glob patterns. Never empty.
    pub files: Vec<String>,
    pub reference: Option<PathBuf>,
    pub requires: Vec<String>,
    pub tools: Vec<String>,
    pub build: Option<Build>,
    /// The words of the command that starts the program for a checker, if it is not Python.
    pub run: Option<Vec<String>>,
    /// Whether `run` also stands for `python3 FILE` in steps.
    pub replaces_python: bool,
    /// Each name with the other spellings that are accepted for it.
    pub names: BTreeMap<String, Vec<String>>,
    pub provided: Files,
    /// `checks.py`, which is empty if there is none.
    pub checks: Document,
    pub tests: Vec<Test>,
    pub harmless: Vec<Harmless>,
    /// How many more tests the instructor has.
    pub withheld: usize,
    pub unpacked: Option<packed::Unpacked>,
}

#[derive(Debug)]
pub struct Test {
    pub name: String,
    /// Where its name stands in the document.
    pub span: Range<usize>,
    pub points: f64,
    pub hint: Option<String>,
    pub tags: Vec<String>,
    pub hidden: bool,
    pub bonus: bool,
    /// Its prerequisites, as indexes of earlier tests.
    pub after: Vec<usize>,
    pub run: RunSettings,
    pub matching: Matching,
    pub credit: Credit,
    pub random: Random,
    pub budget: Budget,
    pub kind: Kind,
    /// The engine works this out once, for a whole class.
    pub has_contained_steps: OnceLock<bool>,
}

/// How student code is run for a test.
#[derive(Clone, Debug, Default)]
pub struct RunSettings {
    /// The file whose names `>>>` steps see.
    pub module: String,
    pub before: Option<String>,
    pub setup: Option<String>,
    /// All the input of each whole program, in place of a dialogue.
    pub stdin: Option<String>,
    pub load: Load,
    pub seed: Option<i64>,
    pub limits: Limits,
    pub watches_window: bool,
}

#[derive(Debug)]
pub enum Kind {
    /// `span` is the TOML string that holds it.
    Transcript {
        transcript: Transcript,
        span: Range<usize>,
    },
    /// `transcript` is empty in a spec that was loaded for recording.
    Generate {
        expression: String,
        snapshot: PathBuf,
        transcript: Transcript,
    },
    Rules(Vec<Rule>),
    /// The name of a function in `checks.py`.
    Checker(Spanned<String>),
    Doctests(Doctests),
    Drawing(Box<Drawing>),
    Manual(String),
}

#[derive(Debug)]
pub struct Drawing {
    /// The steps that draw it.
    pub transcript: Transcript,
    pub snapshot: PathBuf,
    /// `None` in a spec that was loaded for recording.
    pub expected: Option<Window>,
    pub options: CompareOptions,
}

#[derive(Clone, Copy, Debug, Default, Deserialize, JsonSchema, PartialEq)]
#[serde(rename_all = "lowercase")]
pub enum Load {
    #[default]
    Forgiving,
    Strict,
}

#[derive(Clone, Copy, Debug, Default, Deserialize, JsonSchema, PartialEq)]
#[serde(rename_all = "lowercase")]
pub enum Credit {
    #[default]
    All,
    Each,
}

#[derive(Clone, Copy, Debug, Default, Deserialize, JsonSchema, PartialEq)]
#[serde(rename_all = "lowercase")]
pub enum Random {
    #[default]
    Seeded,
    Odds,
    Any,
}

/// How much work the grader may put into a test.
#[derive(Clone, Copy, Debug)]
pub struct Budget {
    /// For the walk over the draws.
    pub runs: usize,
    pub samples: usize,
    pub checker_time: Duration,
}

impl Test {
    /// Those that it holds a program to, if it is of such a kind.
    pub fn steps(&self) -> &[Step] {
        match &self.kind {
            Kind::Transcript { transcript, .. } | Kind::Generate { transcript, .. } => {
                &transcript.steps
            }
            _ => &[],
        }
    }

    /// Relative to the spec.
    pub fn snapshot(&self) -> Option<&Path> {
        match &self.kind {
            Kind::Generate { snapshot, .. } => Some(snapshot),
            Kind::Drawing(drawing) => Some(&drawing.snapshot),
            _ => None,
        }
    }
}

impl RunSettings {
    /// Whether a file would load the same way under both.
    pub fn loads_like(&self, other: &Self) -> bool {
        (&self.module, &self.before, self.load, self.limits)
            == (&other.module, &other.before, other.load, other.limits)
    }
}

impl Spec {
    /// What `requires` names, and the slow standard modules that its tests are sure to use.
    pub fn modules_to_preload(&self) -> Vec<String> {
        let has = |is_kind: fn(&Kind) -> bool| self.tests.iter().any(|test| is_kind(&test.kind));
        let draws = has(|kind| matches!(kind, Kind::Drawing(_)));
        let own = [
            (draws, "turtle"),
            (has(|kind| matches!(kind, Kind::Doctests(_))), "_gradelark.doctests"),
        ];
        own.into_iter()
            .filter(|module| module.0)
            .map(|module| module.1.to_owned())
            .chain(self.requires.clone())
            .collect()
    }

    /// Without bonus points.
    pub fn max_score(&self) -> f64 {
        rounded(self.tests.iter().filter(|test| !test.bonus).map(|test| test.points).sum())
    }

    /// What student code must never read.
    pub fn secret_paths(&self) -> Vec<PathBuf> {
        let bundle = self.unpacked.as_ref().map(|unpacked| unpacked.origin.clone());
        [self.folder.clone()].into_iter().chain(self.reference.clone()).chain(bundle).collect()
    }

    pub fn starter(&self) -> Result<Files, String> {
        submission::read_provided(&self.folder.join("starter"))
    }

    pub fn read_reference(&self) -> Result<Submission, Diagnostic> {
        match &self.reference {
            Some(path) => Submission::read(path, self)
                .map_err(|problem| Diagnostic::new(problem).context("the reference")),
            None if self.unpacked.is_some() => {
                Err(Diagnostic::new("a bundle or a built-in lab holds no reference")
                    .help("name the folder that the spec was written in"))
            }
            None => Err(self.document.error(0..0, "the spec names no reference").help(
                "add `reference = \"solution\"` above the first table: a folder or file, relative to the spec",
            )),
        }
    }

    /// `name` and its other accepted spellings.
    pub fn spellings<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a str> {
        [name].into_iter().chain(self.names.get(name).into_iter().flatten().map(String::as_str))
    }
}

//! The settings that a test of any kind has.

use std::sync::Arc;

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::files::Files;
use crate::limits::Limits;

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
    /// The date and time at which each run starts.
    pub now: Option<Timestamp>,
    /// The instructor's files that lie in the folder for this test alone.
    pub provide: Arc<Files>,
    pub watches_window: bool,
    /// Whether incidents that the student's code catches are reported too.
    pub is_traced: bool,
    /// Whether `stdin` is handed over a line at a time, which shows where the prompts are.
    pub pipes_by_line: bool,
}

#[derive(Clone, Copy, Debug, Default, Deserialize, Eq, Hash, JsonSchema, PartialEq)]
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

/// How many runs the grader may spend on a test of random outcomes.
#[derive(Clone, Copy, Debug)]
pub struct Budget {
    /// For the walk over the draws.
    pub runs: usize,
    pub samples: usize,
}

impl RunSettings {
    /// Whether a file would load the same way under both.
    pub fn loads_like(&self, other: &Self) -> bool {
        (&self.module, &self.before, self.load, self.limits)
            == (&other.module, &other.before, other.load, other.limits)
            && self.now == other.now
            && Arc::ptr_eq(&self.provide, &other.provide)
    }
}

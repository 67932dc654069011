//! The result of grading one submission. Every report is drawn from this alone.

use serde::{Deserialize, Serialize};
use std::fmt;

/// The version of the JSON form. Fields may be added within a version.
pub const FORMAT: u32 = 1;

#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Report {
    pub format: u32,
    pub title: String,
    /// `None` if the grader failed on any test: a fault never becomes a grade.
    pub score: Option<f64>,
    /// Without bonus points.
    pub max_score: f64,
    /// Points that a person has yet to decide.
    pub pending: f64,
    /// How many tests a bundle leaves out, so that this is not the whole grade.
    #[serde(default)]
    pub withheld: usize,
    pub isolation: Isolation,
    pub python: Option<String>,
    pub notes: Vec<String>,
    pub tests: Vec<TestResult>,
}

/// How well the sandbox confined the runs.
#[derive(Clone, Copy, Debug, Deserialize, Eq, Ord, PartialEq, PartialOrd, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Isolation {
    Full,
    Partial,
    None,
}

impl fmt::Display for Isolation {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(match self {
            Isolation::Full => "full",
            Isolation::Partial => "partial",
            Isolation::None => "none",
        })
    }
}

#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Pass,
    Fail,
    /// A prerequisite failed.
    Skip,
    Manual,
    Error,
}

#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct TestResult {
    pub name: String,
    pub status: Status,
    pub score: Option<f64>,
    pub points: f64,
    pub bonus: bool,
    pub hidden: bool,
    pub tags: Vec<String>,
    pub message: String,
    pub hint: Option<String>,
    pub notes: Vec<String>,
    pub evidence: Option<Evidence>,
    /// How a test of random outcomes was decided, if it passed.
    pub randomness: Option<Randomness>,
    /// The command that runs this test again, if it did not pass.
    pub repeat: Option<String>,
}

#[derive(Clone, Copy, Debug, Default, Deserialize, Serialize)]
pub struct Randomness {
    pub method: Method,
    pub runs: usize,
    /// As a probability. Under `any`, the rarest wrong outcome that would have been found.
    pub smallest_error: f64,
}

#[derive(Clone, Copy, Debug, Default, Deserialize, Eq, Ord, PartialEq, PartialOrd, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Method {
    #[default]
    Exact,
    Bounds,
    Sampled,
}

impl Randomness {
    pub fn combined(self, other: Self) -> Self {
        Self {
            method: self.method.max(other.method),
            runs: self.runs + other.runs,
            smallest_error: self.smallest_error.max(other.smallest_error),
        }
    }
}

/// What shows a failure. Its text is the student's: a report must escape it.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
pub struct Evidence {
    /// The steps that prepared for `step`.
    pub earlier_steps: Vec<String>,
    pub step: Option<String>,
    /// `None` is the end of input.
    pub typed: Vec<Option<String>>,
    pub expected: Option<Excerpt>,
    pub got: Option<Excerpt>,
    /// The student's own lines, outermost first.
    pub traceback: Vec<SourceLine>,
    pub stderr: Option<Excerpt>,
    /// What the build printed, from its first error on.
    pub compiler: Option<Excerpt>,
    /// The random draws of the run that is shown.
    pub draws: Vec<String>,
    /// What was done to its window.
    pub events: Vec<String>,
    pub pictures: Vec<Picture>,
    /// A planted fault that the student's own tests missed.
    pub mutant: Option<Excerpt>,
}

#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Picture {
    /// "expected" or "got".
    pub label: String,
    pub svg: String,
    /// Where it was saved, if it was.
    pub path: Option<String>,
}

impl Picture {
    pub fn new(label: &str, svg: String) -> Self {
        Self { label: label.to_owned(), svg, path: None }
    }
}

#[derive(Clone, Debug, Deserialize, PartialEq, Serialize)]
pub struct SourceLine {
    pub file: String,
    pub line: usize,
    pub function: Option<String>,
    pub source: String,
    /// How many times it stands in the traceback.
    pub repeats: usize,
}

/// A few lines around the first difference.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
pub struct Excerpt {
    pub lines: Vec<String>,
    pub lines_before: usize,
    pub lines_after: usize,
    pub mark: Option<Mark>,
}

/// From 0, within the excerpt; the column is in characters.
#[derive(Clone, Copy, Debug, Deserialize, Serialize)]
pub struct Mark {
    pub line: usize,
    pub column: usize,
}

impl Status {
    /// Neither a pass nor left to a marker.
    pub fn is_setback(self) -> bool {
        !matches!(self, Status::Pass | Status::Manual)
    }

    pub fn word(self) -> &'static str {
        match self {
            Status::Pass => "pass",
            Status::Fail => "fail",
            Status::Skip => "skip",
            Status::Manual => "manual",
            Status::Error => "error",
        }
    }
}

impl Report {
    pub fn new(title: &str, tests: Vec<TestResult>) -> Self {
        let points = |counts: fn(&TestResult) -> bool| {
            rounded(tests.iter().filter(|test| counts(test)).map(|test| test.points).sum())
        };
        Self {
            format: FORMAT,
            title: title.to_owned(),
            score: tests.iter().map(|test| test.score).sum::<Option<f64>>().map(rounded),
            max_score: points(|test| !test.bonus),
            pending: points(|test| test.status == Status::Manual),
            withheld: 0,
            isolation: Isolation::None,
            python: None,
            notes: Vec::new(),
            tests,
        }
    }

    pub fn has_failed(&self) -> bool {
        self.tests
            .iter()
            .any(|test| !test.bonus && matches!(test.status, Status::Fail | Status::Skip))
    }
}

impl TestResult {
    /// Leaves only what a student may know of a hidden test.
    pub fn conceal(&mut self) {
        self.message = match self.status {
            Status::Pass => "",
            Status::Fail | Status::Skip => "This test is hidden, so its details are not shown.",
            Status::Manual => "A marker will decide.",
            Status::Error => "The grader failed on this hidden test.",
        }
        .into();
        (self.hint, self.evidence, self.notes) = (None, None, Vec::new());
    }
}

/// Rid of the noise of floating point, and of a negative zero.
pub fn rounded(points: f64) -> f64 {
    (points * 1e6).round() / 1e6 + 0.0
}

/// As people read them: to two places, without needless zeros.
pub fn show_points(points: f64) -> String {
    ((points * 100.0).round() / 100.0 + 0.0).to_string()
}

impl Excerpt {
    const LINES_BEFORE: usize = 10;
    const LINES_AFTER: usize = 4;
    const WIDTH: usize = 140;

    /// The part of `text` around the byte offset `mark`, or its end.
    pub fn new(text: &str, mark: Option<usize>) -> Self {
        Self::of_height(text, mark, Self::LINES_BEFORE + 1 + Self::LINES_AFTER)
    }

    pub fn tail(text: &str, lines: usize) -> Self {
        Self::of_height(text, None, lines)
    }

    pub fn of_stderr(text: &str) -> Option<Self> {
        (!text.trim().is_empty()).then(|| Self::tail(text, Self::LINES_BEFORE))
    }

    fn of_height(text: &str, mark: Option<usize>, height: usize) -> Self {
        let body = text.strip_suffix('\n').unwrap_or(text);
        let total = if text.is_empty() { 0 } else { body.split('\n').count() };
        let mut mark = mark.map(|offset| {
            let before = &text[..text.floor_char_boundary(offset)];
            let line_start = before.rfind('\n').map_or(0, |newline| newline + 1);
            Mark {
                line: before.matches('\n').count(),
                column: before[line_start..].chars().count(),
            }
        });
        let end = mark.map_or(total, |mark| total.min(mark.line + 1 + Self::LINES_AFTER));
        let start = end.saturating_sub(height);
        let mut lines = Vec::new();
        for (number, line) in body.split('\n').enumerate().take(end).skip(start) {
            let far_mark =
                mark.as_mut().filter(|mark| mark.line == number && mark.column > Self::WIDTH - 40);
            let skipped = far_mark.map_or(0, |mark| std::mem::replace(&mut mark.column, 41) - 40);
            let rest = line.char_indices().nth(skipped).map_or("", |(offset, _)| &line[offset..]);
            lines.push(format!(
                "{}{}",
                if skipped > 0 { "…" } else { "" },
                crate::text::clip(rest, Self::WIDTH)
            ));
        }
        let mark = mark.map(|mark| Mark { line: mark.line - start, ..mark });
        Self { lines, lines_before: start, lines_after: total - end, mark }
    }
}

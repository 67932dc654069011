//! What became of one test, and why.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::{Evidence, Message, Randomness, Status};

/// What became of a test that was run to its end. A `Fault` is not one of these.
#[derive(Clone, Debug)]
pub struct Verdict {
    pub status: Status,
    /// The share of the test's points, from 0 to 1.
    pub credit: f64,
    pub reason: Reason,
    pub location: Option<Location>,
    pub message: Message,
    pub evidence: Option<Evidence>,
    pub notes: Vec<String>,
    pub randomness: Option<Randomness>,
}

/// Why a test has its status. Code decides by this, and never by the words of a message.
///
/// Results folders hold these names, so a name stays once it is released.
#[derive(Clone, Debug, Default, Deserialize, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Reason {
    Passed,

    // The work could not be run.
    Unreadable,
    MissingFile,
    MissingName,
    /// A function is there, but does not fit a call.
    Mistyped,
    SyntaxError,
    BuildFailed,
    CannotStart,

    // A run ended badly.
    Raised,
    Exited,
    Crashed,
    MemoryError,
    OutOfTime,
    OutOfMemory,
    TooMuchOutput,
    TooManyProcesses,

    // A run ended well enough, but did the wrong thing.
    WrongValue,
    WrongType,
    ReturnedNothing,
    PrintedInsteadOfReturning,
    ReturnedInsteadOfPrinting,
    WrongText,
    FileNotWritten,
    TooMuchInput,
    TooLittleInput,
    MissingError,
    UnlistedOutcome,
    WrongOdds,
    WrongDrawing,
    WrongPlot,
    ChangedArgument,
    TooMuchWork,

    // A suite decided.
    FailedCheck,
    Skipped,
    PartialCredit,
    /// A case fails after the others, and passes on its own.
    LeftOver,

    // The source, the student's own tests or a checker decided.
    BrokenRule,
    OwnTestFails,
    OwnTestsTooWeak,
    Checker,

    // Nothing was decided.
    PrerequisiteFailed,
    Rubric,
    /// The test needs a language that the program is not in.
    OtherLanguage,
    /// The grader ran the work, but cannot tell whether it is right.
    Undecidable,
    GraderFault {
        cause: String,
    },
    /// The result was concealed, or stored without its reason.
    #[default]
    Unknown,
}

/// A place in the student's source.
#[derive(Clone, Debug, Deserialize, PartialEq, Serialize)]
pub struct Location {
    pub file: String,
    /// From 1. A wrong answer, for one, points at no single line.
    pub line: Option<usize>,
}

/// What a result keeps of its verdict for grouping and for hints.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
pub struct Diagnosis {
    pub reason: Reason,
    pub location: Option<Location>,
    /// See [`Message`].
    pub gist: String,
    /// The prerequisite that it was skipped for.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub held_up_by: Option<String>,
    /// The stub that it failed for.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub unwritten: Option<String>,
    /// What its runs showed about the whole submission.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub remarks: Vec<String>,
    #[serde(default)]
    pub dependencies: Dependencies,
}

impl Diagnosis {
    /// The first line of the gist, as plain text.
    pub fn headline(&self) -> String {
        self.gist.lines().next().unwrap_or_default().replace('`', "")
    }
}

/// What the instructor's code was seen to read while it ran a test.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
pub struct Dependencies {
    /// Relative to the spec. That of a folder which was listed ends in a slash.
    pub paths: BTreeSet<String>,
    /// Whether it started a process or used the network, and so may have read anything.
    pub has_unseen: bool,
}

impl Dependencies {
    pub fn extend(&mut self, more: Self) {
        self.paths.extend(more.paths);
        self.has_unseen |= more.has_unseen;
    }
}

impl Location {
    pub fn line(file: &str, line: usize) -> Self {
        Self { file: file.to_owned(), line: Some(line) }
    }
}

impl Verdict {
    pub fn new(status: Status, reason: Reason, message: impl Into<Message>) -> Self {
        Self {
            status,
            credit: if status == Status::Pass { 1.0 } else { 0.0 },
            reason,
            location: None,
            message: message.into(),
            evidence: None,
            notes: Vec::new(),
            randomness: None,
        }
    }

    pub fn pass() -> Self {
        Self::new(Status::Pass, Reason::Passed, "")
    }

    pub fn fail(reason: Reason, message: impl Into<Message>, evidence: Evidence) -> Self {
        Self::new(Status::Fail, reason, message).shown_by(evidence)
    }

    pub fn manual(reason: Reason, message: impl Into<Message>) -> Self {
        Self::new(Status::Manual, reason, message)
    }

    /// The innermost line of the evidence's traceback becomes its location.
    pub fn shown_by(self, evidence: Evidence) -> Self {
        let location = evidence.traceback.last().map(|last| Location::line(&last.file, last.line));
        Self { location, evidence: Some(evidence), ..self }
    }
}

//! Everything that can go wrong and is not the student's doing. None of it can become a score.

use std::fmt::Display;

use crate::diagnostic::Diagnostic;

#[derive(Clone, Debug, thiserror::Error)]
pub enum Fault {
    /// A process of the grader failed. Fresh ones may do better, so the work is tried again.
    #[error("{0}")]
    Process(String),
    /// The machine lacks something, such as Python, a package or disk space.
    #[error("{0}")]
    Setup(String),
    /// The instructor's code or transcript went wrong while it ran.
    #[error("{0}")]
    Spec(String),
    /// The test looks inside a program in this language, and `--run` has put another in its place.
    #[error("This test needs a program in {0}, so it was not run.")]
    NeedsLanguage(&'static str),
    #[error("interrupted")]
    Interrupted,
}

/// Says what was being attempted when an operating system call failed.
pub trait OrFault<T> {
    fn or_setup(self, attempt: &str) -> Result<T, Fault>;
    fn or_process(self, attempt: &str) -> Result<T, Fault>;
}

impl<T, E: Display> OrFault<T> for Result<T, E> {
    fn or_setup(self, attempt: &str) -> Result<T, Fault> {
        self.map_err(|error| Fault::Setup(format!("could not {attempt}: {error}")))
    }

    fn or_process(self, attempt: &str) -> Result<T, Fault> {
        self.map_err(|error| Fault::Process(format!("could not {attempt}: {error}")))
    }
}

/// Why a command cannot go on.
#[derive(Debug, thiserror::Error)]
pub enum Problem {
    /// The instructor can mend it, and the words say how.
    #[error(transparent)]
    Input(#[from] Diagnostic),
    #[error(transparent)]
    Fault(#[from] Fault),
}

impl From<String> for Problem {
    fn from(problem: String) -> Self {
        Problem::Input(problem.into())
    }
}

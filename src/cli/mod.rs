//! Arguments and exit codes, with one file for each command.

mod check;
mod doctor;
mod export;
mod grade;
mod pictures;
mod record;
mod review;

use std::io::{IsTerminal, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Args, Parser, Subcommand, ValueEnum};

use crate::class::Problem;
use crate::fault::Fault;
use crate::python::{Interpreter, Launch};
use crate::spec::{Spec, SpecError};
use crate::text::{log_line, visible};

/// An autograder and test harness for programming coursework.
#[derive(Parser)]
#[command(version, after_help = EXIT_CODES)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    python: PythonOptions,
}

const EXIT_CODES: &str = "Exit codes: 0 no required test failed, 1 one failed, 2 bad call or bad spec, 3 a fault of the grader.";

#[derive(Subcommand)]
enum Command {
    /// Grade one submission: a folder, a file or a zip
    Check(check::Check),
    /// Run the reference solution, and write down what it does
    Record(record::Record),
    /// Grade a class: a folder or an LMS download. Run again, it resumes or regrades
    Grade(Box<grade::Grade>),
    /// Open the marking page for a graded class
    Review(review::Review),
    /// Write the grades as a file to upload to an LMS
    Export(export::Export),
    /// Say which Python and which isolation this machine gives
    Doctor(doctor::Doctor),
}

#[derive(Args)]
struct PythonOptions {
    /// The interpreter, 3.9 or later [default: python3]
    #[arg(long, global = true, env = "GRADELARK_PYTHON", value_name = "PATH", display_order = 100)]
    python: Option<PathBuf>,
    /// Start a fresh interpreter for each run: slower, with the same results
    #[arg(long, global = true, env = "GRADELARK_NO_FORK", display_order = 101, value_parser = clap::builder::FalseyValueParser::new())]
    no_fork: bool,
}

#[derive(Clone, Copy, Default, PartialEq, ValueEnum)]
enum Format {
    #[default]
    Text,
    Json,
}

#[derive(Clone, Copy, Eq, Ord, PartialEq, PartialOrd)]
enum Exit {
    Success = 0,
    Failed = 1,
    BadCall = 2,
    Fault = 3,
    Interrupted = 130,
}

/// What ends a command before it has a result.
enum Error {
    BadCall(SpecError),
    Fault(Fault),
}

impl From<SpecError> for Error {
    fn from(error: SpecError) -> Self {
        Error::BadCall(error)
    }
}

impl From<Fault> for Error {
    fn from(fault: Fault) -> Self {
        Error::Fault(fault)
    }
}

impl From<Problem> for Error {
    fn from(problem: Problem) -> Self {
        match problem {
            Problem::Input(problem) => bad_call(&problem),
            Problem::Fault(fault) => fault.into(),
        }
    }
}

pub fn main() -> ExitCode {
    let Cli { command, python } = Cli::parse();
    let run = || {
        crate::sandbox::catch_interrupts()?;
        match &command {
            Command::Check(check) => check.run(&python),
            Command::Record(record) => record.run(&python),
            Command::Grade(grade) => grade.run(&python),
            Command::Review(review) => review.run(),
            Command::Export(export) => export.run(),
            Command::Doctor(doctor) => doctor.run(&python),
        }
    };
    // A bug in gradelark is the grader's fault too, and must not look like a failed test.
    let exit = match std::panic::catch_unwind(std::panic::AssertUnwindSafe(run)) {
        Ok(Ok(exit)) => exit,
        Ok(Err(Error::BadCall(error))) => complain(&error, Exit::BadCall),
        Ok(Err(Error::Fault(Fault::Interrupted))) => Exit::Interrupted,
        Ok(Err(Error::Fault(fault))) => complain(&SpecError::new(fault.to_string()), Exit::Fault),
        Err(_) => Exit::Fault,
    };
    ExitCode::from(exit as u8)
}

fn complain(error: &SpecError, exit: Exit) -> Exit {
    let _ = writeln!(std::io::stderr(), "{}", error.render(wants_colour(&std::io::stderr())));
    exit
}

fn wants_colour(stream: &impl IsTerminal) -> bool {
    let is_refused = std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty());
    stream.is_terminal()
        && !is_refused
        && std::env::var_os("TERM").is_none_or(|term| term != "dumb")
}

/// A reader that has gone, such as `head`, is no error. A full disk is one.
fn print(text: &str) -> Result<(), Fault> {
    let mut stdout = std::io::stdout();
    match stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() != std::io::ErrorKind::BrokenPipe => {
            Err(Fault::Setup(format!("could not write the report: {error}")))
        }
        _ => Ok(()),
    }
}

/// Says something beside the result.
fn remark(text: &str) {
    let _ = std::io::stderr().write_all(log_line(text).as_bytes());
}

/// A problem whose words may hold a student's file name.
fn bad_call(problem: &str) -> Error {
    Error::BadCall(SpecError::new(visible(problem)))
}

impl PythonOptions {
    fn bare_launch(&self) -> Result<Launch, Fault> {
        let interpreter = Interpreter::find(self.python.as_deref())?;
        Ok(Launch { interpreter, requires: Vec::new(), secret: Vec::new(), forks: !self.no_fork })
    }

    /// `secret` is what student code must not read, beside the spec.
    fn launch(&self, spec: &Spec, secret: &[PathBuf]) -> Result<Launch, Fault> {
        let secret = [&spec.secret_paths(), secret].concat();
        Ok(Launch { requires: spec.modules_to_preload(), secret, ..self.bare_launch()? })
    }
}

/// The indexes of the tests that `names` stand for, or of all.
fn choose_tests(spec: &Spec, names: &[String]) -> Result<Vec<usize>, SpecError> {
    let known: Vec<&str> = spec.tests.iter().map(|test| test.name.as_str()).collect();
    if let Some(unknown) = names.iter().find(|name| !known.contains(&name.as_str())) {
        return Err(
            SpecError::new(format!("there is no test named `{unknown}`")).suggest(unknown, &known)
        );
    }
    Ok((0..known.len())
        .filter(|&index| names.is_empty() || names.iter().any(|name| name == known[index]))
        .collect())
}

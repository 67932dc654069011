//! Arguments and exit codes, with one file for each command.

mod audit;
mod audit_report;
mod bundle;
mod check;
mod doctor;
mod export;
mod grade;
mod interactive;
mod keyboard;
mod labs;
mod merge;
mod new;
mod output;
mod pictures;
mod progress;
mod pull;
mod push;
mod record;
mod review;
mod similar;

use std::ffi::OsStr;
use std::io::{IsTerminal, Write};
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;

use clap::{Args, CommandFactory, Parser, Subcommand, ValueEnum};

use crate::assignment::{self, Assignment};
use crate::diagnostic::Diagnostic;
use crate::fault::{Fault, Problem};
use crate::language::python::Installation;
use crate::language::{Toolchain, Tools};
use crate::report;
use crate::text::log_line;
use crate::worker::{Launch, Worker};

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
    /// List the labs that are built in
    Labs,
    /// Copy the starter files of a lab or a bundle
    Starter(labs::Starter),
    /// Start a spec from a solution, a notebook or your own tests
    New(new::New),
    /// Run the reference solution, and write down what it does
    Record(record::Record),
    /// Find wrong programs that a spec passes, and right ones that it fails
    Audit(audit::Audit),
    /// Pack a spec as a zip, for students or for Gradescope
    Bundle(bundle::Bundle),
    /// Grade a class: a folder or an LMS download. Run again, it resumes or regrades
    Grade(Box<grade::Grade>),
    /// Join the folders of `grade --shard` into one results folder
    Merge(merge::Merge),
    /// Open the marking page for a graded class
    Review(review::Review),
    /// Show which submissions resemble each other
    Similar(similar::Similar),
    /// Write the grades, or the feedback, as a file to upload to an LMS
    Export(export::Export),
    /// Fetch an assignment's work from Canvas, with its hand-in times
    Pull(pull::Pull),
    /// Send grades and feedback to Canvas
    Push(push::Push),
    /// Say which Python and which isolation this machine gives
    Doctor(doctor::Doctor),
    /// Print the JSON Schema of spec.toml, for editors
    Schema,
    /// Print the completions for a shell
    Completions { shell: clap_complete::Shell },
}

#[derive(Args)]
struct PythonOptions {
    /// The interpreter, 3.9 or later [default: python3, or python on Windows]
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

pub fn main() -> ExitCode {
    let Cli { command, python } = Cli::parse();
    let run = || {
        crate::sandbox::catch_interrupts()?;
        match &command {
            Command::Check(check) => check.run(&python),
            Command::Labs => labs::list_labs(),
            Command::Starter(starter) => starter.run(),
            Command::New(new) => new.run(&python),
            Command::Audit(audit) => audit.run(&python),
            Command::Bundle(bundle) => bundle.run(&python),
            Command::Schema => {
                Ok(print(&report::json(&assignment::schema())).map(|()| Exit::Success)?)
            }
            Command::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(*shell, &mut Cli::command(), "gradelark", &mut script);
                Ok(print(&String::from_utf8_lossy(&script)).map(|()| Exit::Success)?)
            }
            Command::Record(record) => record.run(&python),
            Command::Grade(grade) => grade.run(&python),
            Command::Merge(merge) => merge.run(),
            Command::Review(review) => review.run(),
            Command::Similar(similar) => similar.run(),
            Command::Export(export) => export.run(),
            Command::Pull(pull) => pull.run(),
            Command::Push(push) => push.run(),
            Command::Doctor(doctor) => doctor.run(&python),
        }
    };
    // A bug in gradelark is the grader's fault too, and must not look like a failed test.
    let result = std::panic::catch_unwind(std::panic::AssertUnwindSafe(run));
    ExitCode::from(result.map_or(Exit::Fault, |result| result.unwrap_or_else(tell)) as u8)
}

fn tell(error: Problem) -> Exit {
    match error {
        Problem::Input(error) => complain(&error, Exit::BadCall),
        Problem::Fault(Fault::Interrupted) => Exit::Interrupted,
        Problem::Fault(fault) => complain(&Diagnostic::multiline(fault.to_string()), Exit::Fault),
    }
}

fn complain(error: &Diagnostic, exit: Exit) -> Exit {
    let _ = writeln!(std::io::stderr(), "{}", error.render(wants_colour(&std::io::stderr())));
    exit
}

fn wants_colour(stream: &impl IsTerminal) -> bool {
    let is_refused = std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty());
    stream.is_terminal()
        && !is_refused
        && std::env::var_os("TERM").is_none_or(|term| term != "dumb")
        // Asking also turns colours on, in the console of Windows.
        && (!cfg!(windows) || console::Term::stdout().features().colors_supported())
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

/// Prints lines that may hold a student's text.
fn say(lines: &[String]) -> Result<(), Fault> {
    print(&String::from_iter(lines.iter().map(|line| log_line(line))))
}

/// As a word of a command in the user's shell.
fn quoted(word: impl AsRef<OsStr>) -> String {
    let word = word.as_ref().to_string_lossy();
    let is_plain = word.chars().all(|c| c.is_alphanumeric() || r"-_.:/\".contains(c));
    match cfg!(windows) {
        true if is_plain => word.into_owned(),
        // Only double quotes mean the same to cmd.exe and to PowerShell.
        true => format!("\"{}\"", word.replace('"', "\"\"")),
        false => shlex::try_quote(&word).unwrap_or_default().into_owned(),
    }
}

/// Says something beside the result.
fn remark(text: &str) {
    let _ = std::io::stderr().write_all(log_line(text).as_bytes());
}

impl PythonOptions {
    fn installation(&self) -> Installation {
        Installation::new(self.python.clone(), !self.no_fork)
    }

    /// For a command that has no spec.
    fn bare_launch(&self) -> Launch {
        let toolchain = Toolchain {
            python: Arc::new(self.installation()),
            tools: Tools::default(),
            preload: Vec::new(),
        };
        Launch { toolchain, secret: Vec::new() }
    }

    /// For a command with one worker. `secret` is what student code must not read, beside the spec.
    fn worker(&self, assignment: &Assignment, secret: &[PathBuf]) -> Result<Worker, Fault> {
        Worker::new(assignment.launch(self.installation(), secret))
    }

    /// For a command with several. A missing interpreter is told before any of them starts.
    fn launch(&self, assignment: &Assignment, secret: &[PathBuf]) -> Result<Launch, Fault> {
        let launch = assignment.launch(self.installation(), secret);
        launch.toolchain.python.interpreter()?;
        Ok(launch)
    }
}

/// The indexes of the tests that `names` stand for, or of all.
fn choose_tests(assignment: &Assignment, names: &[String]) -> Result<Vec<usize>, Diagnostic> {
    let names_of = |index: usize| {
        let test = &assignment.tests[index];
        [test.name.as_str(), test.table.name.as_str()]
    };
    let mut chosen = assignment.all_tests();
    let known: Vec<&str> = chosen.iter().flat_map(|&index| names_of(index)).collect();
    if let Some(unknown) = names.iter().find(|name| !known.contains(&name.as_str())) {
        return Err(
            Diagnostic::new(format!("there is no test named `{unknown}`")).suggest(unknown, &known)
        );
    }
    chosen.retain(|&index| {
        names.is_empty() || names.iter().any(|name| names_of(index).contains(&name.as_str()))
    });
    Ok(chosen)
}

//! All that is known of each language. A language is one module, and one line in `LANGUAGES`.
//!
//! Every language can be built and run as a whole program, which `native` does. One that also has a
//! [`Runtime`] can run `>>>` steps: Python has its own, and the others share `calls`. One that has a
//! [`Parser`] can be held to rules and audited, and those with braces share `grammar` for that.

mod c;
mod calls;
pub mod compiler;
mod drivers;
mod grammar;
pub mod java;
mod javascript;
mod messages;
pub mod native;
mod parsing;
mod plain;
pub mod python;
pub mod rejection;
mod rule;
pub mod runaway;
mod runtime;
mod rust;
mod suite;
mod syntax;
pub mod tokens;
mod tools;
mod workspace;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use grammar::{Grammar, Source};

pub use drivers::Drivers;
pub use messages::{Complaint, complaints, first_error};
pub use python::{Host, Hosts};
pub use rule::{Breach, Rule};
pub use runtime::{
    Context, Driver, Examples, Progress, Role, Run, Runtime, Salvaged, Session, Started, UserEvent,
};
pub use suite::{Framework, Listed, Listing, OpenSuite, SuiteSetup, file_of_case};
pub use syntax::{Branch, Callable, Mutant, Parameter, Parser, Reach, Syntax};
pub use tools::{Tools, Trial, tool_names};
pub use workspace::Workspace;

use crate::fault::Fault;
use crate::files::Files;
use crate::limits::Limits;
use crate::notebook::is_notebook;
use crate::observation::{Exception, Frame};
use crate::sandbox::{Lent, Scratch, Status};
use crate::submission::{SourceFormat, Submission};

pub static LANGUAGES: &[&dyn Language] = &[
    &python::Python,
    &c::C,
    &java::Java,
    &rust::Rust,
    &javascript::JavaScript,
    &plain::GO,
    &plain::SHELL,
];

/// The language of a `module` without an extension, and of steps on a file whose own runs none.
pub static DEFAULT: &dyn Language = &python::Python;

/// A language answers what it can. Every method has the answer of one that has nothing to say.
pub trait Language: SourceFormat {
    // Whole programs, which `native` runs.

    /// Its compilers, with a program that they must accept.
    fn trials(&self) -> &'static [Trial] {
        &[]
    }

    /// The commands that its `>>>` steps need.
    fn tools(&self) -> &'static [&'static str] {
        &[]
    }

    /// For `new`: the `build`, if any, and the command for the program whose `main` is in `file`.
    fn usual_build(&self, _file: &str, _source: &str) -> Option<(Option<String>, String)> {
        None
    }

    /// Mends what would keep right work from being built, and returns a note on that. `course` is all
    /// that the instructor has written.
    fn before_build(
        &self,
        _files: &mut Files,
        _submission: &Submission,
        _course: &str,
    ) -> Option<String> {
        None
    }

    /// A folder of commands that a `build` is to find ahead of the real ones.
    fn wrap_compilers(&self, _workspace: &Workspace) -> Result<Option<Lent>, Fault> {
        Ok(None)
    }

    /// The name that a complaint of its compiler's says is not defined.
    fn missing_in(&self, _complaint: &Complaint) -> Option<String> {
        None
    }

    /// The real tool behind a stand-in that would not work in the sandbox.
    fn real_tool(&self, _name: &str, _found: &Path) -> Option<PathBuf> {
        None
    }

    /// Variables that hold its programs to the limits and to their folder.
    fn environment(&self, _limits: &Limits, _scratch: &Scratch) -> Vec<(&'static str, String)> {
        Vec::new()
    }

    /// The same, but not for compilers and builds.
    fn environment_for_students(
        &self,
        _limits: &Limits,
        _scratch: &Scratch,
    ) -> Vec<(&'static str, String)> {
        Vec::new()
    }

    /// A line of stderr without what differs from run to run.
    fn steady_line(&self, line: String) -> String {
        line
    }

    /// The uncaught exception behind an exit, if the exit was a crash and not meant.
    fn read_crash(&self, _status: Status, _stderr: &str) -> Option<Exception> {
        None
    }

    /// One that its runtime has reported. `types` is never empty.
    fn exception(&self, types: Vec<&str>, message: &str, frames: Vec<Frame>) -> Exception {
        let types = types.into_iter().map(str::to_owned).collect();
        Exception {
            types,
            message: message.to_owned(),
            frames,
            language: self.name(),
            ..Exception::default()
        }
    }

    /// Whether the work may take more input than it needs, and lose that.
    fn reads_ahead(&self, _submission: &Submission) -> bool {
        false
    }

    /// Whether runs that start at one time may all draw alike.
    fn seeds_from_the_clock(&self, _submission: &Submission) -> bool {
        false
    }

    // Advice for a beginner.

    fn advise_on_error(&self, _error: &Exception) -> Option<&'static str> {
        None
    }

    fn advise_on_exit(&self) -> Option<&'static str> {
        None
    }

    /// A cause that shows in the source, of an exception or else of an exit that was not expected.
    fn cause_in_source(
        &self,
        _error: Option<&Exception>,
        _submission: &Submission,
    ) -> Option<String> {
        None
    }

    /// The name that a step used and the student did not define, if that is what an exception means.
    fn undefined_name<'a>(&self, _error: &'a Exception) -> Option<&'a str> {
        None
    }

    // Source.

    fn grammar(&self, _path: &str) -> Option<&'static Grammar> {
        None
    }

    /// As [`parsing::parse`] gives it.
    fn tree(&self, path: &str, text: &str) -> Option<(tree_sitter::Tree, bool)> {
        Some(parsing::parse(&(self.grammar(path)?.language)(), text))
    }

    fn parser(&self, path: &str) -> Option<Parser> {
        let grammar = self.grammar(path)?;
        Some(Box::new(move |text| Box::new(Source::parse(grammar, text))))
    }

    // `>>>` steps, and programs that its own runtime starts.

    /// Called once for each worker. What it writes to the folder `shared`, its runs can read.
    fn runtime(
        &self,
        _toolchain: &Toolchain,
        _scratch: &mut Scratch,
    ) -> Result<Option<Box<dyn Runtime>>, Fault> {
        Ok(None)
    }

    /// Whether 1 and true are different things in such a file.
    fn has_booleans(&self, _module: &str) -> bool {
        true
    }

    /// The names by which a `$` step calls its runtime. The first is the usual one.
    fn interpreters(&self) -> &'static [&'static str] {
        &[]
    }
}

/// What this machine runs a spec's code with. All the workers of a command share it.
#[derive(Clone)]
pub struct Toolchain {
    /// Every spec needs it, since an instructor's checkers are Python too.
    pub python: Arc<python::Installation>,
    pub tools: Tools,
    /// Modules to import once, ahead of all runs. A missing one is a fault.
    pub preload: Vec<String>,
}

impl Toolchain {
    /// Text that changes when any part of it is replaced.
    pub fn identity(&self) -> Result<(String, String), Fault> {
        Ok((self.python.interpreter()?.identity(), self.tools.identity()))
    }

    pub fn hosts(&self) -> Result<Hosts, Fault> {
        Hosts::new(&self.python)
    }

    pub fn interpreter_version(&self) -> Result<String, Fault> {
        Ok(self.python.interpreter()?.version.clone())
    }
}

pub fn of_file(path: &str) -> Option<&'static dyn Language> {
    LANGUAGES.iter().copied().find(|language| language.owns(path))
}

/// The language whose runtime a `$` step calls by this name.
pub fn of_interpreter(name: &str) -> Option<&'static dyn Language> {
    LANGUAGES.iter().copied().find(|language| language.interpreters().contains(&name))
}

/// For `submission`, which knows no language.
pub fn format_of(path: &str) -> Option<&'static dyn SourceFormat> {
    Some(of_file(path)?)
}

/// The file that a spec's `module` means.
pub fn module_file(module: String) -> String {
    if module.contains('.') { module } else { python::file_of(&module) }
}

/// Whether `>>>` steps in the default language can see the names of such a file. A text file may hold
/// any language.
pub fn can_load(file: &str) -> bool {
    DEFAULT.owns(file)
        || is_notebook(file)
        || has_extension(file, &["txt", "pyw", "py3", "py*", "*"])
}

/// The language of `code`, which is a test's `setup` and its steps on `module`.
pub fn of_steps(module: &str, code: &[&str]) -> &'static dyn Language {
    let own = of_file(module).filter(|language| !language.tools().is_empty());
    own.filter(|_| !python::looks_at_files(code)).unwrap_or(DEFAULT)
}

/// The command that has an interpreter run `file`, if its language has one.
pub fn command_for(file: &str) -> Option<Vec<String>> {
    Some(vec![(*of_file(file)?.interpreters().first()?).to_owned(), file.to_owned()])
}

/// As `command_for`, but a file of any other language is given to the default one's interpreter.
pub fn command_or_default(file: &str) -> Vec<String> {
    command_for(file).unwrap_or_else(|| vec![DEFAULT.interpreters()[0].to_owned(), file.to_owned()])
}

/// `None` if the language of the file at `path` has no parser.
pub fn parser_for(path: &str) -> Option<Parser> {
    if is_notebook(path) { DEFAULT.parser(path) } else { of_file(path)?.parser(path) }
}

/// Those of plain text, if the language of the file at `path` has no grammar.
pub fn tokens_of(path: &str, text: &str) -> tokens::Tokens {
    let path = path.to_lowercase();
    let language = if is_notebook(&path) { Some(DEFAULT) } else { of_file(&path) };
    tokens::cut(text, language.and_then(|language| language.tree(&path, text)))
}

/// The names of the languages that have a parser, as a list in a sentence.
pub fn parsed_languages(conjunction: &str) -> String {
    let parsed = LANGUAGES.iter().filter(|language| language.parser("").is_some());
    crate::text::list(&parsed.map(|language| language.name()).collect::<Vec<_>>(), conjunction)
}

/// Reads text as the language of the file at `path`, or failing that as the default one.
pub fn parse_or_default(path: &str, text: String) -> Box<dyn Syntax> {
    let parser = parser_for(path).or(DEFAULT.parser(path));
    parser.expect("the default language has a parser")(text)
}

/// The student's own files that can be parsed, each with its syntax.
pub fn parsed_sources(submission: &Submission) -> Vec<(&str, Box<dyn Syntax>)> {
    let parse = |path| Some((path, parser_for(path)?(submission.source(path)?)));
    let is_source = |path: &&str| !is_notebook(path) || submission.is_graded(path);
    submission.own_files().filter(is_source).filter_map(parse).collect()
}

fn has_extension(path: &str, extensions: &[&str]) -> bool {
    path.rsplit_once('.').is_some_and(|(_, extension)| extensions.contains(&extension))
}

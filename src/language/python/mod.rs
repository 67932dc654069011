//! Python: its interpreter, the agent that runs inside a student's process, and what its source says.
//!
//! The *agent* is the Python code in `agent/`. It loads the student's file, runs steps and reports
//! what happened, but decides nothing. The *host* is the process that runs the instructor's Python.

mod advice;
mod cell_advice;
mod connection;
pub mod doctests;
mod driver;
mod errors;
mod host;
mod interpreter;
mod launcher;
mod load;
mod mishap;
mod notebook;
mod preload;
mod project;
mod protocol;
mod run;
#[cfg(confined)]
mod server;
pub mod source;
mod spellings;
pub mod suite;
pub mod suite_files;
mod syntax_check;

use std::cell::RefCell;
use std::path::PathBuf;
use std::rc::Rc;

use encoding_rs::{Encoding, UTF_8};

use driver::PythonDriver;
pub use host::{Checks, Host, Hosts};
pub use interpreter::Installation;
use launcher::Launcher;
use source::Source;

use super::{Driver, Language, Parser, Runtime, Toolchain, Workspace};
use crate::fault::Fault;
use crate::files::Files;
use crate::observation::Exception;
use crate::sandbox::Scratch;
use crate::spec::Spec;
use crate::submission::{SourceFormat, Submission};
use crate::text::decode_file;
use crate::value::Value;

pub struct Python;

impl SourceFormat for Python {
    fn name(&self) -> &'static str {
        "Python"
    }

    fn owns(&self, path: &str) -> bool {
        path.rsplit_once('.').is_some_and(|(_, extension)| extension.eq_ignore_ascii_case("py"))
    }

    fn max_bytes(&self) -> u64 {
        1 << 20
    }

    fn text(&self, contents: &[u8]) -> String {
        match declared_encoding(contents) {
            Some(encoding) => decode_file(encoding.decode(contents).0.as_bytes()).0,
            None => decode_file(contents).0,
        }
    }

    /// A file that Python would refuse becomes UTF-8, so that it can also be imported.
    fn normalise(&self, path: &str, contents: &mut Vec<u8>) -> Option<String> {
        let (text, saved_as) = decode_file(contents);
        if saved_as.encoding == UTF_8 || declared_encoding(contents).is_some() {
            return None;
        }
        *contents = text.into_bytes();
        let encoding = saved_as.encoding.name();
        Some(format!(
            "{path} is saved as {encoding}. It was read all the same, but Python wants UTF-8."
        ))
    }

    fn shares_a_library(&self, work: &str, other: &str) -> bool {
        let (used, others) = (source::imports(work), source::imports(other));
        used.is_empty()
            || used.iter().any(|one| others.iter().any(|other| other.module == one.module))
    }

    fn refers_to(&self, text: &str, path: &str) -> bool {
        if path.ends_with(".py") { source::imports_file(text, path) } else { text.contains(path) }
    }
}

impl Language for Python {
    fn advise_on_error(&self, error: &Exception) -> Option<&'static str> {
        errors::usual_cause(error)
    }

    fn advise_on_exit(&self) -> Option<&'static str> {
        Some("Look for a call of `exit()` or `quit()`.")
    }

    fn tree(&self, _: &str, text: &str) -> Option<(tree_sitter::Tree, bool)> {
        // One long string that is left open would turn the code after it into text.
        let (tree, quotes) = (source::tree_of(text), ["\"\"\"", "'''"]);
        let open = quotes.into_iter().find(|quotes| text.matches(quotes).count() % 2 == 1);
        Some(match open.filter(|_| !tree.1 || tree.0.root_node().has_error()) {
            Some(quotes) => source::tree_of(&text.replace(quotes, "#  ")),
            None => tree,
        })
    }

    fn parser(&self, _: &str) -> Option<Parser> {
        Some(Box::new(|text| Box::new(Source::parse(text))))
    }

    fn runtime(
        &self,
        toolchain: &Toolchain,
        scratch: &mut Scratch,
    ) -> Result<Option<Box<dyn Runtime>>, Fault> {
        let launcher = Launcher::new(&toolchain.python, toolchain.preload.clone(), scratch)?;
        Ok(Some(Box::new(PythonRuntime(Rc::new(RefCell::new(launcher))))))
    }

    fn interpreters(&self) -> &'static [&'static str] {
        &["python3", "python"]
    }
}

/// Its drivers share the launcher.
struct PythonRuntime(Rc<RefCell<Launcher>>);

impl Runtime for PythonRuntime {
    fn readable_paths(&self) -> Vec<PathBuf> {
        self.0.borrow().interpreter.needed_paths()
    }

    fn driver<'a>(&self, spec: &'a Spec, submission: &'a Submission) -> Box<dyn Driver + 'a> {
        Box::new(PythonDriver::new(Rc::clone(&self.0), spec, submission))
    }

    fn run_canary(&self, workspace: &Workspace) -> Result<(), Fault> {
        self.0.borrow_mut().run_canary(workspace)
    }

    fn expect_files(&self, files: &Files) {
        self.0.borrow_mut().expect_files(files);
    }

    fn restart(&self) {
        self.0.borrow_mut().restart();
    }
}

/// Whether `code` is Python that imports a module or opens a file. Release 1 had only Python's steps,
/// and let such ones look at a program in any language.
pub fn looks_at_files(code: &[&str]) -> bool {
    let all = code.join("\n");
    let calls = |name: &str| {
        all.match_indices(name).any(|(at, _)| {
            !all[..at].ends_with(|c: char| c.is_alphanumeric() || "._:>".contains(c))
        })
    };
    let is_path = |rest: &str| rest.starts_with(|c: char| c.is_alphabetic() || "'\"".contains(c));
    let opens = calls("open(") && all.split("open(").skip(1).any(is_path);
    let imports = all
        .split(['\n', ';'])
        .any(|line| line.trim_start().starts_with("import ") || line.starts_with("from "));
    (imports || opens || calls("__import__("))
        && !all.lines().any(|line| line.trim_end().ends_with(';'))
        && code.iter().all(|code| !Source::parse((*code).to_owned()).has_errors())
}

/// A step that runs `call` and returns its work. Past `budget` that is followed by a file, line and function.
pub fn counting_step(call: &str, budget: u64, counts_items: bool) -> String {
    let (call, counts_items) =
        (Value::Str(call.trim().to_owned()).literal(), Value::Bool(counts_items));
    format!("__import__('_gradelark.work').work.count({call}, {budget}, {counts_items})")
}

pub fn file_of(module: &str) -> String {
    format!("{module}.py")
}

/// The encoding that a `# coding: name` comment gives to a file that is not UTF-8.
fn declared_encoding(bytes: &[u8]) -> Option<&'static Encoding> {
    if str::from_utf8(bytes).is_ok() {
        return None;
    }
    let lines = bytes.split(|byte| *byte == b'\n').take(2).map(String::from_utf8_lossy);
    lines.filter(|line| line.trim_start().starts_with('#')).find_map(|line| {
        let rest = line.split_once("coding")?.1.strip_prefix([':', '='])?;
        let label = rest.split_whitespace().next()?.replace("latin-", "latin");
        Encoding::for_label(label.as_bytes()).filter(|encoding| *encoding != UTF_8)
    })
}

//! Finds the real interpreter behind a name, a shim or a virtual environment.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use crate::fault::Fault;
use crate::text::clip;

const MEND: &str = "Install Python 3.9 or later, or name one with --python or GRADELARK_PYTHON.";

#[derive(Clone, Debug)]
pub struct Interpreter {
    pub version: String,
    pub executable: PathBuf,
    pub(super) prefix: PathBuf,
    base_prefix: PathBuf,
    standard_library: PathBuf,
    /// The standard modules that are shared libraries, which a file can hide too.
    extensions: Vec<String>,
    pub(super) has_ctypes: bool,
    pub(super) path: Vec<PathBuf>,
}

impl Interpreter {
    /// Asks the interpreter about itself, once, since a shim is far slower than a fork.
    pub fn find(chosen: Option<&Path>) -> Result<Self, Fault> {
        match chosen {
            Some(name) => Self::ask(name),
            // There `python` may be only a link to the Store, and `python3` is rarely more.
            None if cfg!(windows) => Self::ask(Path::new("python"))
                .or_else(|fault| Self::ask(Path::new("py")).or(Err(fault))),
            None => Self::ask(Path::new("python3")),
        }
    }

    fn ask(name: &Path) -> Result<Self, Fault> {
        let fault = |problem: String| Fault::Setup(format!("{} {problem}. {MEND}", name.display()));
        // `-I` keeps the current folder, which may hold a student's `os.py`, off the path.
        let mut command = Command::new(name);
        command.args(["-I", "-S", "-Xutf8", "-c", include_str!("probe.py")]).stdin(Stdio::null());
        let output =
            command.output().map_err(|error| fault(format!("cannot be started: {error}")))?;
        crate::sandbox::check_interrupt()?;
        let printed = String::from_utf8_lossy(&output.stdout);
        let facts: Vec<&str> =
            printed.split('\0').skip_while(|fact| *fact != "gradelark").collect();
        match facts[..] {
            [
                _,
                version,
                executable,
                prefix,
                base_prefix,
                standard_library,
                built_in,
                extensions,
                ref path @ ..,
            ] => Ok(Self {
                version: version.to_owned(),
                executable: executable.into(),
                prefix: prefix.into(),
                base_prefix: base_prefix.into(),
                standard_library: standard_library.into(),
                extensions: extensions.split(' ').map(str::to_owned).collect(),
                has_ctypes: built_in
                    .split(' ')
                    .chain(extensions.split(' '))
                    .any(|name| name == "_ctypes"),
                path: path.iter().map(PathBuf::from).collect(),
            }),
            [_, version, ..] => Err(fault(format!("is Python {version}, which is too old"))),
            _ => {
                let stderr = String::from_utf8_lossy(&output.stderr);
                let said =
                    stderr.lines().next().map(|line| format!(" (it said: {})", clip(line, 200)));
                Err(fault(format!("did not answer as Python 3 does{}", said.unwrap_or_default())))
            }
        }
    }

    /// What it must be able to read. A whole prefix would be too much: it may be a project's folder.
    pub(super) fn needed_paths(&self) -> Vec<PathBuf> {
        let mut paths = self.path.clone();
        paths.extend([self.executable.clone(), self.prefix.join("pyvenv.cfg")]);
        paths
            .extend(["lib", "lib64", "share/zoneinfo"].map(|folder| self.base_prefix.join(folder)));
        let libraries = std::env::var_os("LD_LIBRARY_PATH").unwrap_or_default();
        paths.extend(std::env::split_paths(&libraries).filter(|path| path.is_absolute()));
        paths
    }

    /// Text that changes with its version, and with that of any package that it can import.
    pub fn identity(&self) -> String {
        let entries = self.path.iter().flat_map(std::fs::read_dir).flatten().flatten();
        let mut packages: Vec<String> = entries
            .map(|entry| entry.file_name().to_string_lossy().into_owned())
            .filter(|name| name.ends_with(".dist-info") || name.ends_with(".egg-info"))
            .collect();
        packages.sort();
        format!("{} {}", self.version, packages.join(" "))
    }

    /// Whether a file `name.py` would hide a module that comes with Python.
    pub fn has_standard_module(&self, name: &str) -> bool {
        self.standard_library.join(format!("{name}.py")).exists()
            || self.standard_library.join(name).join("__init__.py").exists()
            || self.extensions.iter().any(|extension| extension == name)
    }
}

//! The compilers and runtimes that a spec names, wherever this machine keeps them.

use std::collections::BTreeMap;
use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::fault::Fault;

const SYSTEM_PATH: [&str; 3] = ["/usr/local/bin", "/usr/bin", "/bin"];
/// What a toolchain keeps beside its `bin`. The whole prefix may be a home folder.
const PARTS: [&str; 8] = ["bin", "lib", "lib64", "libexec", "include", "conf", "pkg", "jmods"];

/// A small program that each of these compilers must accept: the compilers, a file name and its text.
const TRIALS: [(&[&str], &str, &str); 4] = [
    (
        &["cc", "gcc", "clang"],
        "trial.c",
        "#include <stdio.h>\nint main(void) { return puts(\"\") < 0; }\n",
    ),
    (&["c++", "g++", "clang++"], "trial.cpp", "#include <cstdio>\nint main() {}\n"),
    (&["javac"], "Trial.java", "class Trial {}\n"),
    (&["rustc"], "trial.rs", "fn main() {}\n"),
];

/// By name. `None` is one that is not installed.
#[derive(Clone, Debug, Default)]
pub struct Tools(BTreeMap<String, Option<PathBuf>>);

impl Tools {
    pub fn locate(names: impl IntoIterator<Item = String>) -> Self {
        let path = env::var_os("PATH").unwrap_or_default();
        let folders: Vec<PathBuf> =
            env::split_paths(&path).chain(SYSTEM_PATH.map(PathBuf::from)).collect();
        let mut tools = BTreeMap::new();
        for name in names {
            tools.entry(name).or_insert_with_key(|name| {
                search(name, &folders).map(|found| past_rustup(name, found))
            });
        }
        Self(tools)
    }

    pub fn find(&self, name: &str) -> Result<PathBuf, Fault> {
        let known = self.0.get(name).cloned();
        known.unwrap_or_else(|| search(name, &SYSTEM_PATH.map(PathBuf::from))).ok_or_else(|| {
            Fault::Setup(format!("`{name}` is not installed. Install it, put it on the PATH, and name it in the spec's `tools`."))
        })
    }

    pub fn check_all(&self) -> Result<(), Fault> {
        self.0.keys().try_for_each(|name| self.find(name).map(drop))
    }

    fn found(&self) -> impl Iterator<Item = &PathBuf> {
        self.0.values().flatten()
    }

    pub fn search_path(&self) -> String {
        let folders = self.found().filter_map(|tool| tool.parent()?.to_str());
        folders.chain(SYSTEM_PATH).collect::<Vec<_>>().join(":")
    }

    /// What they must be able to read.
    pub fn needed_paths(&self) -> Vec<PathBuf> {
        let real = self.found().filter_map(|tool| tool.canonicalize().ok());
        let with_parts = |tool: PathBuf| {
            let prefix =
                tool.parent().filter(|folder| folder.ends_with("bin")).and_then(Path::parent);
            let parts = prefix.into_iter().flat_map(|prefix| PARTS.map(|part| prefix.join(part)));
            parts.chain([tool.clone()]).collect::<Vec<_>>()
        };
        real.flat_map(with_parts).chain(self.found().cloned()).collect()
    }

    /// Text that changes when one of them is replaced.
    pub fn identity(&self) -> String {
        let size = |tool: &Option<PathBuf>| Some(tool.as_ref()?.metadata().ok()?.len());
        self.0.iter().map(|(name, tool)| format!("{name} {:?}", size(tool))).collect()
    }

    /// For each known compiler among them: its name, and a file that it must accept.
    pub fn trials(&self) -> Vec<(&'static str, &'static str, &'static str)> {
        let each = TRIALS
            .iter()
            .flat_map(|(names, file, text)| names.iter().map(move |name| (*name, *file, *text)));
        each.filter(|(name, ..)| self.0.contains_key(*name)).collect()
    }
}

fn search(name: &str, folders: &[PathBuf]) -> Option<PathBuf> {
    folders.iter().map(|folder| folder.join(name)).find(|path| path.is_absolute() && path.is_file())
}

/// rustup's stand-ins need its home folder, which the sandbox hides.
fn past_rustup(name: &str, found: PathBuf) -> PathBuf {
    let rustup = found.with_file_name("rustup");
    let size = |path: &Path| path.metadata().ok().map(|file| file.len());
    // Away from any submission, whose own files could choose the toolchain.
    let ask = || Command::new(&rustup).args(["which", name]).current_dir("/").output().ok();
    let answer = (size(&rustup) == size(&found))
        .then(ask)
        .flatten()
        .filter(|output| output.status.success());
    answer.map_or(found, |output| String::from_utf8_lossy(&output.stdout).trim().into())
}

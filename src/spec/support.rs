//! The files beside `checks.py` that it needs: its own modules and its data.

use std::fs;
use std::path::{Path, PathBuf};

use super::Spec;
use crate::files::Files;
use crate::submission;
use crate::text::mentions;

const NOT_SUPPORT: [&str; 5] = ["spec.toml", "checks.py", "snapshots", "starter", "provided"];

impl Spec {
    /// Each file or folder beside the spec that `code` names, and what those name in turn.
    /// The rest of the folder may be anything, the class's submissions included.
    pub fn files_named_in(&self, code: &str) -> Files {
        let reference = self.reference.as_ref().and_then(|path| path.canonicalize().ok());
        let entries = fs::read_dir(&self.folder).into_iter().flatten().flatten();
        let mut unnamed: Vec<PathBuf> = entries
            .map(|entry| entry.path())
            .filter(|path| !NOT_SUPPORT.iter().any(|name| path.ends_with(name)))
            .filter(|path| path.canonicalize().ok() != reference)
            .collect();
        let (mut files, mut unread) = (Files::new(), vec![code.to_owned()]);
        while let Some(code) = unread.pop() {
            for path in unnamed.extract_if(.., |path| is_named(path, &code)) {
                for (name, contents) in read(&path) {
                    if name.ends_with(".py") {
                        unread.push(String::from_utf8_lossy(&contents).into_owned());
                    }
                    files.insert(name, contents);
                }
            }
        }
        files
    }
}

/// Whether `code` imports it, or has its name in a string.
fn is_named(path: &Path, code: &str) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let module = name.strip_suffix(".py").unwrap_or(&name);
    let imported = code.lines().map(str::trim_start).filter_map(|line| {
        line.strip_prefix("import ").or_else(|| line.strip_prefix("from ")?.split(' ').next())
    });
    let is_quoted = code.match_indices(&*name).any(|(start, _)| {
        code[..start].ends_with(['"', '\'', '/'])
            && code[start + name.len()..].starts_with(['"', '\'', '/'])
    });
    is_quoted || imported.into_iter().any(|modules| mentions(modules, module))
}

fn read(path: &Path) -> Files {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    if path.is_dir() {
        let files = submission::read_provided(path).unwrap_or_default();
        files.into_iter().map(|(inner, contents)| (format!("{name}/{inner}"), contents)).collect()
    } else {
        fs::read(path).map(|contents| (name.into_owned(), contents)).into_iter().collect()
    }
}

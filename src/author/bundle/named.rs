//! The files beside `checks.py` that its text names.
//!
//! A bundle takes these on top of those that a checker is seen to read, since a spec that declares no
//! `reads` may still have a file that only some students' work leads to.

use std::fs;
use std::path::{Path, PathBuf};

use crate::files::Files;
use crate::language::format_of;
use crate::language::python::source::imports;
use crate::spec::Spec;
use crate::submission;

const NOT_SUPPORT: [&str; 5] = ["spec.toml", "checks.py", "snapshots", "starter", "provided"];

/// Each file or folder beside the spec that `code` names, and what those name in turn.
/// The rest of the folder may be anything, the class's submissions included.
pub fn files_named_in(spec: &Spec, code: &str) -> Files {
    let reference = spec.reference.as_ref().and_then(|path| path.canonicalize().ok());
    let entries = fs::read_dir(&spec.folder).into_iter().flatten().flatten();
    let mut unnamed: Vec<PathBuf> = entries
        .map(|entry| entry.path())
        .filter(|path| !NOT_SUPPORT.iter().any(|name| path.ends_with(name)))
        .filter(|path| path.canonicalize().ok() != reference)
        .collect();
    let (mut files, mut unread) = (Files::new(), vec![code.to_owned()]);
    while let Some(code) = unread.pop() {
        let imports = imports(&code);
        let is_named = |path: &mut PathBuf| {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            let module = name.strip_suffix(".py").unwrap_or(&name);
            is_quoted(&name, &code) || imports.iter().any(|import| import.passes_through(module))
        };
        for path in unnamed.extract_if(.., is_named) {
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

/// Whether `code` has `name` as a string, or as a part of a path in one.
fn is_quoted(name: &str, code: &str) -> bool {
    const EDGES: [char; 3] = ['"', '\'', '/'];
    code.match_indices(name).any(|(start, _)| {
        code[..start].ends_with(EDGES) && code[start + name.len()..].starts_with(EDGES)
    })
}

fn read(path: &Path) -> Files {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    if path.is_dir() {
        let files = submission::read_folder(path, format_of).unwrap_or_default();
        files.into_iter().map(|(inner, contents)| (format!("{name}/{inner}"), contents)).collect()
    } else {
        fs::read(path).map(|contents| (name.into_owned(), contents)).into_iter().collect()
    }
}

//! The rules on which module of `src/` may use which, as `docs/ARCHITECTURE.md` gives them.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use crate::support::project;

/// From the top. A module may use only those in later rows.
const LAYERS: &[&[&str]] = &[
    &["main"],
    &["cli"],
    &["author", "review", "similarity"],
    &["class"],
    &["engine", "lms", "report"],
    &["assignment"],
    &["kinds"],
    &["worker"],
    &["language"],
    &["explain"],
    &["judge", "sandbox"],
    &["random"],
    &["spec"],
    &["submission", "transcript"],
    &["notebook", "observation", "result"],
    &["drawing", "plot", "value", "limits", "fault", "hash"],
    &["diagnostic"],
    &["embedded", "files", "parallel", "testing", "text"],
];

/// Stricter than their rows: all that these may use.
const CONFINED: &[(&str, &[&str])] = &[
    ("report", &["result", "text", "value"]),
    ("lms", &["diagnostic", "fault", "files", "hash", "result", "spec", "submission", "text"]),
    ("sandbox", &["fault", "files", "limits", "result", "text"]),
    ("judge", &["drawing", "observation", "plot", "spec", "text", "transcript", "value"]),
];

fn rust_files(path: &Path) -> Vec<PathBuf> {
    if path.is_dir() {
        fs::read_dir(path).unwrap().flat_map(|entry| rust_files(&entry.unwrap().path())).collect()
    } else {
        let is_test = path.ends_with("tests.rs") || path.ends_with("testing.rs");
        let is_code = path.extension().is_some_and(|extension| extension == "rs") && !is_test;
        Vec::from_iter(is_code.then(|| path.to_owned()))
    }
}

/// Without its comments and its unit tests.
fn code_of(file: &Path) -> String {
    let text = fs::read_to_string(file).unwrap();
    let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
    code.lines().filter(|line| !line.trim_start().starts_with("//")).collect::<Vec<_>>().join("\n")
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

/// The names that directly follow `prefix`, as `a` and `b` do in `crate::a::X` and `crate::{a, b}`.
fn names_after(prefix: &str, code: &str) -> BTreeSet<String> {
    let mut names = BTreeSet::new();
    for rest in code.split(prefix).skip(1) {
        let items = match rest.strip_prefix('{') {
            Some(list) => list.split('}').next().unwrap().split(',').collect(),
            None => vec![rest],
        };
        names.extend(items.iter().filter_map(|item| words(item).next()).map(str::to_owned));
    }
    names
}

fn module_name(path: &Path) -> String {
    path.file_stem().unwrap().to_string_lossy().into_owned()
}

#[test]
fn a_module_uses_only_those_below_it() {
    let row = |module: &str| {
        let row = LAYERS.iter().position(|row| row.contains(&module));
        row.unwrap_or_else(|| panic!("give `{module}` a row in LAYERS"))
    };
    for entry in fs::read_dir(project("src")).unwrap() {
        let path = entry.unwrap().path();
        let module = module_name(&path);
        let allowed = CONFINED.iter().find(|(name, _)| *name == module).map(|(_, may)| *may);
        for file in rust_files(&path) {
            for used in names_after("crate::", &code_of(&file)) {
                let is_allowed = row(&used) > row(&module)
                    && allowed.is_none_or(|allowed| allowed.contains(&used.as_str()));
                assert!(used == module || is_allowed, "{} uses `{used}`", file.display());
            }
        }
    }
}

#[test]
fn the_files_of_a_folder_use_each_other_in_no_cycle() {
    let mut folders: BTreeMap<PathBuf, BTreeMap<String, BTreeSet<String>>> = BTreeMap::new();
    for file in rust_files(&project("src")) {
        let module = if file.ends_with("mod.rs") { file.parent().unwrap() } else { &file };
        let siblings = folders.entry(module.parent().unwrap().to_owned()).or_default();
        siblings.insert(module_name(module), names_after("super::", &code_of(&file)));
    }
    for (folder, mut left) in folders {
        // What uses nothing that is left is in no cycle, and can be taken away.
        while let Some(free) =
            left.keys().find(|name| left[*name].iter().all(|used| !left.contains_key(used)))
        {
            left.remove(&free.clone());
        }
        assert!(left.is_empty(), "a cycle in {}: {:?}", folder.display(), left.keys());
    }
}

#[test]
fn the_engine_names_no_language() {
    let languages = ["python", "java", "rust", "javascript", "cpp"];
    for part in ["engine", "worker", "explain", "judge", "kinds/steps", "kinds/kind.rs"] {
        for file in rust_files(&project("src").join(part)) {
            let code = code_of(&file);
            // What is said to a student may name one.
            let outside_strings: String = code.split('"').step_by(2).collect();
            let lowered = outside_strings.to_lowercase().replace('_', " ");
            let named =
                words(&lowered).find(|word| languages.iter().any(|name| word.starts_with(name)));
            assert_eq!(named, None, "{}", file.display());
        }
    }
}

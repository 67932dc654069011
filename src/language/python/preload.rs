//! What a submission's files mean for the modules that are imported ahead of its runs.

use super::source::imports;
use crate::files::Files;

/// Slow to import, and without any effect that a program could notice.
const WORTH_PRELOADING: [&str; 20] = [
    "argparse",
    "collections",
    "csv",
    "dataclasses",
    "datetime",
    "decimal",
    "doctest",
    "enum",
    "fractions",
    "functools",
    "json",
    "pathlib",
    "pickle",
    "re",
    "secrets",
    "statistics",
    "string",
    "textwrap",
    "turtle",
    "typing",
];

/// The modules that the files themselves provide.
pub fn own_modules(files: &Files) -> Vec<String> {
    let modules = files
        .keys()
        .filter_map(|path| path.strip_suffix("/__init__.py").or(path.strip_suffix(".py")));
    modules.map(str::to_owned).collect()
}

/// A guess is enough: importing too much or too little changes only the speed.
pub fn slow_imports(files: &Files) -> Vec<&'static str> {
    let mut found = Vec::new();
    for (_, contents) in files.iter().filter(|(path, _)| path.ends_with(".py")) {
        for import in imports(&String::from_utf8_lossy(contents)) {
            let package = import.module.split('.').next().unwrap_or_default();
            if let Some(module) = WORTH_PRELOADING.into_iter().find(|module| *module == package)
                && !found.contains(&module)
            {
                found.push(module);
            }
        }
    }
    found
}

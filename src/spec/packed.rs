//! Specs that are not folders: bundles, and the labs that travel inside the binary.

use std::path::{Path, PathBuf};

use include_dir::{Dir, include_dir};
use tempfile::TempDir;

use crate::diagnostic::Diagnostic;
use crate::embedded;
use crate::files::{Files, write_files};
use crate::submission::{self, Formats};

static LABS: Dir = include_dir!("$CARGO_MANIFEST_DIR/specs");

/// A temporary copy, which lasts as long as the spec.
#[derive(Debug)]
pub struct Unpacked {
    pub origin: PathBuf,
    pub folder: TempDir,
}

pub fn lab_names() -> Vec<&'static str> {
    LABS.dirs().filter_map(|lab| lab.path().to_str()).collect()
}

/// `None` for a spec on disk. A real one of the same name wins over a lab.
pub(super) fn unpack(path: &Path, formats: Formats) -> Result<Option<Unpacked>, Diagnostic> {
    let name = path.to_string_lossy();
    let name = name.trim_end_matches('/');
    let files: Files = if path.is_file() && submission::is_zip(name) {
        submission::read_bundle(path, formats).map_err(|problem| {
            Diagnostic::new(format!("{name} is not a usable bundle: {problem}"))
        })?
    } else if lab_names().contains(&name) && !path.join("spec.toml").exists() && !path.is_file() {
        let files = LABS.get_dir(name).into_iter().flat_map(embedded::files);
        files
            .map(|(path, contents)| (path[name.len() + 1..].to_owned(), contents.to_vec()))
            .collect()
    } else {
        return Ok(None);
    };
    let unpacked = tempfile::Builder::new().prefix("gradelark-").tempdir().and_then(|folder| {
        write_files(folder.path(), &files)?;
        Ok(Unpacked { origin: path.to_owned(), folder })
    });
    unpacked.map(Some).map_err(|error| {
        Diagnostic::new(format!("cannot unpack {name}: {error}"))
            .help("set TMPDIR to a folder with room")
    })
}

//! Reads the instructor's files, under the same limits as a student's.

use std::path::Path;

use super::archive::Archive;
use super::container::{Container, read_under};
use super::folder::Folder;
use super::format::Formats;
use super::locate;
use crate::diagnostic::Diagnostic;
use crate::files::Files;

/// The files of a folder such as a spec's `provided/`, which need not exist.
pub fn read_folder(path: &Path, formats: Formats) -> Result<Files, Diagnostic> {
    if !path.is_dir() {
        return Ok(Files::new());
    }
    let mut folder = Folder::new(path, Vec::new());
    let listing = folder.list()?;
    read_under(&mut folder, &listing, "", formats).map_err(|error| error.context(path.display()))
}

/// One file, or all in a folder.
pub fn read_solution(path: &Path, formats: Formats) -> Result<Files, Diagnostic> {
    if path.is_dir() {
        return read_folder(path, formats);
    }
    let contents =
        std::fs::read(path).map_err(|error| format!("cannot read {}: {error}", path.display()))?;
    Ok([(path.file_name().unwrap_or_default().to_string_lossy().into_owned(), contents)].into())
}

/// The spec in a zip, even if that was packed again with a folder around it.
pub fn read_bundle(path: &Path, formats: Formats) -> Result<Files, Diagnostic> {
    let mut archive = Archive::open(path)?;
    let listing = archive.list()?;
    let root = locate::root(&listing, &["spec.toml".to_owned()])?;
    let files = read_under(&mut archive, &listing, &root, formats)?;
    if !files.contains_key("spec.toml") {
        return Err("it holds no spec.toml; the spec comes first, and the submission second".into());
    }
    Ok(files)
}

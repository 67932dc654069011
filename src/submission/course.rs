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

/// The files under `folder` that fit a name or a pattern, and all in the folders that do.
pub fn read_matching(folder: &Path, pattern: &str, formats: Formats) -> Result<Files, Diagnostic> {
    let folder = folder
        .canonicalize()
        .map_err(|error| format!("cannot open {}: {error}", folder.display()))?;
    let paths = if folder.join(pattern).exists() {
        vec![folder.join(pattern)]
    } else {
        let whole = format!("{}/{pattern}", glob::Pattern::escape(&folder.to_string_lossy()));
        glob::glob(&whole).into_iter().flatten().flatten().collect()
    };
    let mut listing = Vec::new();
    for path in paths {
        let name = path.strip_prefix(&folder).unwrap_or(&path).to_string_lossy().replace('\\', "/");
        if path.is_dir() {
            let inner = Folder::new(&path, Vec::new()).list()?;
            listing
                .extend(inner.into_iter().map(|(inner, size)| (format!("{name}/{inner}"), size)));
        } else {
            let metadata =
                path.metadata().map_err(|error| format!("cannot read {name}: {error}"))?;
            listing.push((name, metadata.len()));
        }
    }
    read_under(&mut Folder::new(&folder, Vec::new()), &listing, "", formats)
        .map_err(|error| error.context(pattern))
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

pub fn read_zip(path: &Path, formats: Formats) -> Result<Files, Diagnostic> {
    let mut archive = Archive::open(path)?;
    let listing = archive.list()?;
    read_under(&mut archive, &listing, "", formats)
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

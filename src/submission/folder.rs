//! Files in a folder.

use std::fs;
use std::path::{Path, PathBuf};

use super::container::{
    CACHE_MARKER, Container, ENVIRONMENT_MARKER, MAX_DEPTH, MAX_ENTRIES, is_clutter,
    is_part_of_environment, read_at_most, too_deep, too_many_entries,
};
use crate::diagnostic::Diagnostic;

pub struct Folder {
    root: PathBuf,
    left_out: Vec<PathBuf>,
}

impl Folder {
    pub fn new(root: &Path, left_out: Vec<PathBuf>) -> Self {
        Self { root: root.canonicalize().unwrap_or_else(|_| root.to_owned()), left_out }
    }

    /// A link counts only as a file inside the folder: one that led out could fetch the reference.
    fn linked_size(&self, link: &Path) -> Option<u64> {
        let target = link.canonicalize().ok()?;
        let allowed = target.starts_with(&self.root)
            && !self.left_out.iter().any(|path| target.starts_with(path));
        target
            .metadata()
            .ok()
            .filter(|metadata| allowed && metadata.is_file())
            .map(|metadata| metadata.len())
    }
}

impl Container for Folder {
    fn list(&mut self) -> Result<Vec<(String, u64)>, Diagnostic> {
        let mut listing = Vec::new();
        let mut pending = vec![String::new()];
        let mut seen = 0;
        while let Some(prefix) = pending.pop() {
            let folder = self.root.join(&prefix);
            let unreadable = |error| format!("cannot read {}: {error}", folder.display());
            let is_environment = folder.join(ENVIRONMENT_MARKER).exists();
            for entry in fs::read_dir(&folder).map_err(unreadable)? {
                let entry = entry.map_err(unreadable)?;
                seen += 1;
                if seen > MAX_ENTRIES {
                    return Err(too_many_entries());
                }
                let Ok(name) = entry.file_name().into_string() else { continue };
                let is_environments = is_environment && is_part_of_environment(&name);
                if is_clutter(&name) || is_environments || self.left_out.contains(&entry.path()) {
                    continue;
                }
                let path = format!("{prefix}{name}");
                let metadata = entry.metadata().map_err(unreadable)?;
                if metadata.is_file() {
                    listing.push((path, metadata.len()));
                } else if metadata.is_symlink() {
                    listing.extend(self.linked_size(&entry.path()).map(|size| (path, size)));
                } else if metadata.is_dir() && !is_generated(&entry.path()) {
                    if path.split('/').count() > MAX_DEPTH {
                        return Err(too_deep(&path));
                    }
                    pending.push(path + "/");
                }
            }
        }
        listing.sort();
        Ok(listing)
    }

    fn read(&mut self, path: &str, size: u64) -> Result<Vec<u8>, Diagnostic> {
        read_at_most(self.open(path, size)?, path, size)
    }

    fn open(&mut self, path: &str, _: u64) -> Result<fs::File, Diagnostic> {
        let file = fs::File::open(self.root.join(path));
        file.map_err(|error| format!("cannot read {path}: {error}").into())
    }
}

/// A build cache, or a virtual environment that holds nothing else, under any name.
pub fn is_generated(folder: &Path) -> bool {
    if !folder.join(ENVIRONMENT_MARKER).exists() {
        return folder.join(CACHE_MARKER).exists();
    }
    let mut names =
        fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.file_name());
    names.all(|name| {
        name.to_str().is_some_and(|name| is_clutter(name) || is_part_of_environment(name))
    })
}

/// Where these paths really lie, but for those that `folder` itself lies in.
pub fn left_out_of(folder: &Path, paths: &[PathBuf]) -> Vec<PathBuf> {
    let real = paths.iter().filter_map(|path| path.canonicalize().ok());
    real.filter(|path| !folder.starts_with(path)).collect()
}

//! Files in a zip. Nothing is unpacked to disk here.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::BufReader;
use std::path::Path;

use zip::ZipArchive;

use super::container::{
    Container, Generated, MAX_ARCHIVE_ENTRIES, MAX_DEPTH, MAX_ENTRIES, is_clutter, read_at_most,
    spool, too_deep, too_many_entries,
};
use crate::diagnostic::Diagnostic;
use crate::text::clip;

pub const HAS_PASSWORD: &str = "the zip has a password; pack it again without one";

pub struct Archive {
    zip: ZipArchive<BufReader<File>>,
    indexes: BTreeMap<String, usize>,
}

impl Archive {
    pub fn open(path: &Path) -> Result<Self, Diagnostic> {
        let file =
            File::open(path).map_err(|error| format!("cannot open {}: {error}", path.display()))?;
        Self::new(file)
    }

    pub fn new(file: File) -> Result<Self, Diagnostic> {
        let zip = ZipArchive::new(BufReader::new(file)).map_err(damaged)?;
        Ok(Self { zip, indexes: BTreeMap::new() })
    }
}

impl Container for Archive {
    fn list(&mut self) -> Result<Vec<(String, u64)>, Diagnostic> {
        if self.zip.len() > MAX_ARCHIVE_ENTRIES {
            return Err(too_many_entries());
        }
        let names = plain_names(&self.zip);
        let generated = Generated::among(names.iter().map(String::as_str));
        let mut sizes = BTreeMap::new();
        for index in 0..self.zip.len() {
            let entry = self.zip.by_index_raw(index).map_err(damaged)?;
            // Old Windows tools separate folders with backslashes.
            let name = entry.name().map_err(damaged)?.replace('\\', "/");
            let parts = parts_inside(&name)?;
            if name.ends_with('/')
                || entry.is_symlink()
                || parts.is_empty()
                || parts.iter().any(|part| is_clutter(part))
                || generated.holds(&parts.join("/"))
            {
                continue;
            }
            check_name(&name, &parts)?;
            if entry.encrypted() {
                return Err(HAS_PASSWORD.into());
            }
            sizes.insert(parts.join("/"), entry.size());
            self.indexes.insert(parts.join("/"), index);
        }
        if sizes.len() > MAX_ENTRIES {
            return Err(too_many_entries());
        }
        check_folders(&sizes)?;
        Ok(sizes.into_iter().collect())
    }

    fn read(&mut self, path: &str, size: u64) -> Result<Vec<u8>, Diagnostic> {
        read_at_most(self.zip.by_index(self.indexes[path]).map_err(damaged)?, path, size)
    }

    fn open(&mut self, path: &str, size: u64) -> Result<File, Diagnostic> {
        spool(self.zip.by_index(self.indexes[path]).map_err(damaged)?, path, size)
    }
}

/// The names of a zip's entries, as the paths of a listing.
pub fn plain_names(zip: &ZipArchive<BufReader<File>>) -> Vec<String> {
    zip.file_names().flatten().map(|name| parts(&name.replace('\\', "/")).join("/")).collect()
}

pub fn parts(name: &str) -> Vec<&str> {
    name.split('/').filter(|part| !["", "."].contains(part)).collect()
}

/// The folders and the file of a name, which must stay inside the zip.
pub fn parts_inside(name: &str) -> Result<Vec<&str>, Diagnostic> {
    let parts = parts(name);
    if name.starts_with('/') || name.get(1..3) == Some(":/") || parts.contains(&"..") {
        return Err(Diagnostic::new(format!(
            "{} in the zip leads out of its folder; pack the zip again",
            clip(name, 80)
        )));
    }
    Ok(parts)
}

pub fn check_name(name: &str, parts: &[&str]) -> Result<(), Diagnostic> {
    if parts.len() > MAX_DEPTH + 1 {
        return Err(too_deep(name));
    }
    if name.contains('\0') || name.len() > 1024 || parts.iter().any(|part| part.len() > 255) {
        return Err(Diagnostic::new(format!(
            "{} in the zip cannot be a file's name; rename it",
            clip(name, 80)
        )));
    }
    Ok(())
}

pub fn check_folders<T>(files: &BTreeMap<String, T>) -> Result<(), Diagnostic> {
    let mut folders =
        files.keys().flat_map(|path| path.match_indices('/').map(|(end, _)| &path[..end]));
    match folders.find(|folder| files.contains_key(*folder)) {
        Some(both) => Err(Diagnostic::new(format!(
            "{both} in the zip is both a file and a folder; pack the zip again"
        ))),
        None => Ok(()),
    }
}

pub fn damaged(error: zip::result::ZipError) -> Diagnostic {
    format!("the zip cannot be read ({error}); pack it again as an ordinary zip").into()
}

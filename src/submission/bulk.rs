//! The files of a whole class, in a zip or a folder: listed once, and read on demand.

use std::fs::{self, File};
use std::io::{BufReader, Read};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use zip::ZipArchive;

use super::archive::{HAS_PASSWORD, damaged, parts, parts_inside, plain_names};
use super::container::{
    Container, ENVIRONMENT_MARKER, Generated, is_clutter, is_part_of_environment, read_at_most,
    spool,
};
use super::folder::{Folder, is_generated, left_out_of};
use crate::diagnostic::Diagnostic;
use crate::text::show_bytes;

/// How many single folders may be wrapped around a class.
const MAX_WRAPPERS: usize = 2;

#[derive(Debug, Default)]
pub struct Entry {
    /// That of a folder ends in `/`.
    pub path: String,
    /// Why it cannot be used. That concerns its owner alone.
    pub problem: Option<Diagnostic>,
    pub size: u64,
    index_in_zip: usize,
}

pub struct Bulk {
    /// Sorted by path, without clutter.
    pub entries: Vec<Entry>,
    place: Place,
}

enum Place {
    Folder(PathBuf),
    Zip(Mutex<ZipArchive<BufReader<File>>>),
}

impl Entry {
    pub fn is_folder(&self) -> bool {
        self.path.ends_with('/')
    }
}

impl Bulk {
    pub fn open(path: &Path, left_out: &[PathBuf]) -> Result<Self, Diagnostic> {
        let unopened = |error| format!("cannot open {}: {error}", path.display());
        let real = path.canonicalize().map_err(unopened)?;
        let mut entries = Vec::new();
        let place = if real.is_dir() {
            list_folder(&real, "", &left_out_of(&real, left_out), &mut entries)?;
            Place::Folder(real)
        } else {
            let not_a_zip = |why: &dyn std::fmt::Display| {
                format!(
                    "{} is neither a folder nor a whole zip ({why}); download it again, or unpack it and name the folder",
                    path.display()
                )
            };
            if !real.is_file() {
                return Err(not_a_zip(&"it is no ordinary file").into());
            }
            let file = BufReader::new(File::open(&real).map_err(unopened)?);
            let mut zip = ZipArchive::new(file).map_err(|error| not_a_zip(&error))?;
            entries.extend((0..zip.len()).filter_map(|index| zip_entry(&mut zip, index)));
            let generated = Generated::among(plain_names(&zip).iter().map(String::as_str));
            entries.retain(|entry| !generated.holds(&entry.path));
            Place::Zip(Mutex::new(zip))
        };
        entries.sort_by(|a, b| a.path.cmp(&b.path));
        entries.dedup_by(|a, b| a.is_folder() && a.path == b.path && a.problem.is_none());
        Ok(Self { entries, place })
    }

    pub fn read(&self, index: usize, limit: u64) -> Result<Vec<u8>, Diagnostic> {
        let Entry { path, size, .. } = &self.entries[index];
        self.with_reader(index, limit, |reader| read_at_most(reader, path, *size))
    }

    /// An entry as a file on disk, since it may be too large for memory.
    pub fn file(&self, index: usize, limit: u64) -> Result<File, Diagnostic> {
        let Entry { path, size, .. } = &self.entries[index];
        self.with_reader(index, limit, |reader| match &self.place {
            Place::Folder(root) => File::open(root.join(path))
                .map_err(|error| format!("cannot read {path}: {error}").into()),
            Place::Zip(_) => spool(reader, path, *size),
        })
    }

    fn with_reader<T>(
        &self,
        index: usize,
        limit: u64,
        read: impl FnOnce(&mut dyn Read) -> Result<T, Diagnostic>,
    ) -> Result<T, Diagnostic> {
        let Entry { path, problem, size, index_in_zip } = &self.entries[index];
        if let Some(problem) = problem {
            return Err(problem.clone());
        }
        if *size > limit {
            let (size, limit) = (show_bytes(*size), show_bytes(limit));
            return Err(Diagnostic::new(format!("{path} holds {size}, and the limit is {limit}")));
        }
        match &self.place {
            Place::Folder(root) => read(
                &mut File::open(root.join(path))
                    .map_err(|error| format!("cannot read {path}: {error}"))?,
            ),
            Place::Zip(zip) => {
                let mut zip = zip.lock().unwrap_or_else(PoisonError::into_inner);
                read(&mut zip.by_index(*index_in_zip).map_err(damaged)?)
            }
        }
    }
}

fn zip_entry(zip: &mut ZipArchive<BufReader<File>>, index_in_zip: usize) -> Option<Entry> {
    let name = zip.name_for_index(index_in_zip)?.map(|name| name.replace('\\', "/"));
    let name = name.unwrap_or_else(|_| format!("entry {index_in_zip} of the zip"));
    if let Err(problem) = parts_inside(&name) {
        return Some(Entry { path: name, problem: Some(problem), ..Entry::default() });
    }
    let parts = parts(&name);
    if parts.is_empty() {
        return None;
    }
    let (size, is_link, problem) = match zip.by_index_raw(index_in_zip) {
        Ok(file) => (file.size(), file.is_symlink(), file.encrypted().then(|| HAS_PASSWORD.into())),
        Err(error) => (0, false, Some(damaged(error))),
    };
    // The folder around clutter stays, so that a student who handed in nothing else is still seen.
    let clutter = parts.iter().position(|part| is_clutter(part));
    let folder = clutter.or(name.ends_with('/').then_some(parts.len()));
    match folder {
        Some(0) => None,
        Some(end) => Some(Entry { path: parts[..end].join("/") + "/", ..Entry::default() }),
        None if is_link && parts.len() > 1 => {
            Some(Entry { path: parts[..parts.len() - 1].join("/") + "/", ..Entry::default() })
        }
        None => {
            let problem = problem.or(is_link.then(|| not_a_file(&name)));
            Some(Entry { path: parts.join("/"), problem, size, index_in_zip })
        }
    }
}

/// Each folder is listed on its own, so that it has the limits and the links of one submission.
fn list_folder(
    root: &Path,
    prefix: &str,
    left_out: &[PathBuf],
    entries: &mut Vec<Entry>,
) -> Result<(), Diagnostic> {
    let here = root.join(prefix);
    let unreadable = |error| format!("cannot read {}: {error}", here.display());
    let is_environment = here.join(ENVIRONMENT_MARKER).exists();
    let mut folders = Vec::new();
    for item in fs::read_dir(&here).map_err(unreadable)? {
        let item = item.map_err(unreadable)?;
        let name = item.file_name().to_string_lossy().into_owned();
        let is_environments = is_environment && is_part_of_environment(&name);
        if is_clutter(&name)
            || is_environments
            || left_out.contains(&item.path())
            || is_generated(&item.path())
        {
            continue;
        }
        let path = format!("{prefix}{name}");
        // Only at the top is a link sure to be the instructor's own.
        let target = root.join(&path).canonicalize().ok().filter(|target| {
            (prefix.is_empty() || target.starts_with(&here))
                && !left_out.iter().any(|path| target.starts_with(path))
        });
        match target.and_then(|target| target.metadata().ok()) {
            Some(metadata) if metadata.is_dir() => folders.push(path + "/"),
            Some(metadata) if metadata.is_file() => {
                entries.push(Entry { path, size: metadata.len(), ..Entry::default() });
            }
            _ => entries.push(Entry { problem: Some(not_a_file(&path)), path, ..Entry::default() }),
        }
    }
    let may_be_wrapper = folders.len() == 1 && prefix.matches('/').count() < MAX_WRAPPERS;
    for path in folders {
        let listed = if may_be_wrapper {
            list_folder(root, &path, left_out, entries)
        } else {
            Folder::new(&root.join(&path), left_out.to_vec()).list().map(|files| {
                entries.extend(files.into_iter().map(|(name, size)| Entry {
                    path: format!("{path}{name}"),
                    size,
                    ..Entry::default()
                }));
            })
        };
        entries.push(Entry { path, problem: listed.err(), ..Entry::default() });
    }
    Ok(())
}

fn not_a_file(path: &str) -> Diagnostic {
    Diagnostic::new(format!(
        "{path} is a link that cannot be followed, no ordinary file, or not named in UTF-8; put a plain copy in its place"
    ))
}

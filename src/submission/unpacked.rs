//! The files of a container, with those of the archives in it in their place.

use std::collections::BTreeMap;
use std::fs::File;

use super::archive::{Archive, check_folders};
use super::container::{Container, MAX_ARCHIVE_BYTES, MAX_ENTRIES, too_many_entries};
use super::tarball::Tarball;
use super::{locate, names};
use crate::diagnostic::Diagnostic;
use crate::files::file_name;
use crate::text::show_bytes;

const MAX_ARCHIVES: usize = 8;
/// How many archives may lie one inside the other.
const MAX_NESTING: usize = 3;

pub struct Unpacked<'a> {
    containers: Vec<Box<dyn Container + 'a>>,
    files: BTreeMap<String, Origin>,
}

struct Origin {
    container: usize,
    path: String,
    size: u64,
}

/// A zip or a tar archive, whichever the file turns out to be.
pub fn open_archive(file: File) -> Result<Box<dyn Container>, Diagnostic> {
    Ok(match Tarball::new(file)? {
        Ok(tarball) => Box::new(tarball),
        Err(file) => Box::new(Archive::new(file)?),
    })
}

impl<'a> Unpacked<'a> {
    pub fn new(container: Box<dyn Container + 'a>) -> Result<Self, Diagnostic> {
        let mut unpacked = Self { containers: Vec::new(), files: BTreeMap::new() };
        unpacked.add(container, "")?;
        Ok(unpacked)
    }

    fn add(
        &mut self,
        mut container: Box<dyn Container + 'a>,
        folder: &str,
    ) -> Result<(), Diagnostic> {
        for (path, size) in container.list()? {
            let place = self.files.entry(format!("{folder}{path}"));
            place.or_insert(Origin { container: self.containers.len(), path, size });
        }
        self.containers.push(container);
        Ok(())
    }

    pub fn holds(&self, wanted: &str) -> bool {
        self.files.keys().any(|path| locate::holds(wanted, path))
    }

    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.files.keys().map(String::as_str)
    }

    /// Opens archives until all the `wanted` files are there. Beside those, one is data or a spare copy.
    pub fn unpack(&mut self, wanted: &[String]) -> Result<(), Diagnostic> {
        for _ in 0..MAX_NESTING {
            if !wanted.iter().all(|wanted| self.holds(wanted)) {
                self.unpack_each()?;
            }
        }
        Ok(())
    }

    pub fn unpack_all(&mut self) -> Result<(), Diagnostic> {
        (0..MAX_NESTING).try_for_each(|_| self.unpack_each())
    }

    /// One archive is unpacked where it lies, and several each into a folder.
    fn unpack_each(&mut self) -> Result<(), Diagnostic> {
        let archives: Vec<String> =
            self.paths().filter(|path| names::can_unpack(path)).map(str::to_owned).collect();
        let count = archives.len() + self.containers.len() - 1;
        if count > MAX_ARCHIVES {
            return Err(format!(
                "there are {count} zips, and the limit is {MAX_ARCHIVES}; hand in one"
            )
            .into());
        }
        for path in &archives {
            let size = self.files[path].size;
            if size > MAX_ARCHIVE_BYTES {
                let (size, limit) = (show_bytes(size), show_bytes(MAX_ARCHIVE_BYTES));
                return Err(format!("{path} holds {size}, and the limit is {limit}").into());
            }
            let folder = match archives.len() {
                1 => path[..path.rfind('/').map_or(0, |slash| slash + 1)].to_owned(),
                _ => format!("{path}/"),
            };
            let file = self.open(path, size)?;
            // The archive may hold one of its own name.
            let origin = self.files.remove(path);
            if let Err(problem) = open_archive(file).and_then(|archive| self.add(archive, &folder))
            {
                self.files.extend(origin.map(|origin| (path.clone(), origin)));
                return Err(problem.context(path));
            }
        }
        Ok(())
    }

    /// Gives a wanted file that is missing the place of its only copy, such as `a (1).py`. Returns
    /// both names of each.
    pub fn restore_copies(&mut self, wanted: &[String]) -> Vec<(String, String)> {
        let mut restored = Vec::new();
        for original in wanted.iter().filter(|wanted| !locate::is_pattern(wanted)) {
            let is_copy = |(path, origin): &(&String, &Origin)| {
                origin.size > 0
                    && !wanted
                        .iter()
                        .any(|wanted| !locate::is_pattern(wanted) && locate::holds(wanted, path))
                    && names::is_copy_of(file_name(path), file_name(original))
            };
            let copies: Vec<&String> =
                self.files.iter().filter(is_copy).map(|(path, _)| path).collect();
            if let ([copy], false) = (&copies[..], self.holds(original)) {
                let (copy, name) = ((*copy).clone(), file_name(copy).to_owned());
                let path = format!("{}{}", &copy[..copy.len() - name.len()], file_name(original));
                let origin = self.files.remove(&copy).expect("it was just found");
                self.files.insert(path, origin);
                restored.push((name, original.clone()));
            }
        }
        restored
    }
}

impl Container for Unpacked<'_> {
    fn list(&mut self) -> Result<Vec<(String, u64)>, Diagnostic> {
        if self.files.len() > MAX_ENTRIES {
            return Err(too_many_entries());
        }
        check_folders(&self.files)?;
        Ok(self.files.iter().map(|(path, origin)| (path.clone(), origin.size)).collect())
    }

    fn read(&mut self, path: &str, size: u64) -> Result<Vec<u8>, Diagnostic> {
        let origin = &self.files[path];
        self.containers[origin.container].read(&origin.path, size)
    }

    fn open(&mut self, path: &str, size: u64) -> Result<File, Diagnostic> {
        let origin = &self.files[path];
        self.containers[origin.container].open(&origin.path, size)
    }
}

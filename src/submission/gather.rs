//! One student's submission, from their share of the files of a class.

use std::collections::BTreeMap;
use std::fs::File;

use super::archive::{check_name, parts_inside};
use super::container::{Container, MAX_BYTES, MAX_FILES, is_clutter, read_under};
use super::names::{is_archive, is_document};
use super::unpacked::Unpacked;
use super::{Bulk, Layout, Submission, locate};
use crate::diagnostic::Diagnostic;
use crate::files::Files;

#[derive(Clone, Debug, Default)]
pub struct Share {
    pub parts: Vec<Part>,
    pub problem: Option<Diagnostic>,
}

#[derive(Clone, Debug)]
pub struct Part {
    /// The index of the file in the `Bulk`.
    pub entry: usize,
    /// Its path in the submission.
    pub name: String,
    /// What it may have been called before an LMS renamed it.
    pub earlier_names: Vec<String>,
}

struct Gathered<'a> {
    bulk: &'a Bulk,
    /// The index in `bulk` of each file.
    entries: BTreeMap<String, usize>,
}

impl Share {
    /// The files that `is_chosen` by their path and size, in whatever folder or archive. Also
    /// why an archive among them could not be opened.
    pub fn read(
        &self,
        bulk: &Bulk,
        mut is_chosen: impl FnMut(&str, u64) -> bool,
    ) -> Result<(Files, Option<Diagnostic>), Diagnostic> {
        let mut files = Unpacked::new(Box::new(Gathered::new(bulk, self)?))?;
        let problem = files.unpack_all().err();
        let mut listing = files.list()?;
        listing.retain(|(path, size)| !is_archive(path) && is_chosen(path, *size));
        Ok((read_under(&mut files, &listing, "", |_| None)?, problem))
    }
}

impl Submission {
    pub fn gather(bulk: &Bulk, share: &Share, layout: &Layout) -> Result<Self, Diagnostic> {
        let mut submission = Self::empty(layout);
        let mut files = Unpacked::new(Box::new(Gathered::new(bulk, share)?))?;
        let has_any = |files: &Unpacked| layout.wanted.iter().any(|wanted| files.holds(wanted));
        match files.unpack(layout.wanted) {
            Err(problem) if !has_any(&files) => return Err(problem),
            Err(problem) => submission.notes.push(format!("A zip was not opened: {problem}.")),
            Ok(()) => {}
        }
        let root = submission.take(&mut files, layout)?;
        submission.documents_outside = documents_outside(&mut files, &root)?;
        submission.restore_used_names(&share.parts);
        // Nobody is there to rename a single source file, so it is taken for the wanted one.
        if !has_any(&files) {
            let sources = submission.files.keys().filter(|name| {
                locate::is_source(&layout.wanted[..1], name) && !layout.provided.contains_key(*name)
            });
            if let [only] = &sources.cloned().collect::<Vec<_>>()[..] {
                submission.stand_in(only);
            }
        }
        Ok(submission.completed(layout))
    }

    /// Gives a file back the name by which another one imports or opens it.
    fn restore_used_names(&mut self, parts: &[Part]) {
        for part in parts.iter().rev() {
            let is_used = |name: &&String| {
                !self.files.contains_key(*name) && self.is_referred_to(name, &part.name)
            };
            if let Some(name) = part.earlier_names.iter().find(is_used)
                && let Some(contents) = self.files.remove(&part.name)
            {
                self.files.insert(name.clone(), contents);
            }
        }
    }

    /// Whether any source but the file `except` uses a file called `name`.
    fn is_referred_to(&self, name: &str, except: &str) -> bool {
        let mut others = self.files.iter().filter(|(path, _)| *path != except);
        others.any(|(path, contents)| {
            (self.formats)(path)
                .is_some_and(|format| format.refers_to(&format.text(contents), name))
        })
    }
}

/// As many as fit in the limits of a submission. One that cannot be read is left empty.
fn documents_outside(files: &mut Unpacked, root: &str) -> Result<Files, Diagnostic> {
    let is_writing = |path: &str| {
        is_document(path) || [".txt", ".md"].iter().any(|ending| path.ends_with(ending))
    };
    let mut listing = files.list()?;
    listing.retain(|(path, _)| !path.starts_with(root) && is_writing(path));
    let mut total = 0_u64;
    let read = |(path, size): (String, u64)| {
        total = total.saturating_add(size);
        let contents = (total <= MAX_BYTES).then(|| files.read(&path, size).ok()).flatten();
        (path, contents.unwrap_or_default())
    };
    Ok(listing.into_iter().take(MAX_FILES).map(read).collect())
}

impl<'a> Gathered<'a> {
    fn new(bulk: &'a Bulk, share: &Share) -> Result<Self, Diagnostic> {
        if let Some(problem) = &share.problem {
            return Err(problem.clone());
        }
        let mut entries = BTreeMap::new();
        for Part { entry: index, name, .. } in &share.parts {
            let entry = &bulk.entries[*index];
            if let Some(problem) = &entry.problem {
                return Err(problem.clone());
            }
            let parts = parts_inside(name)?;
            if !entry.is_folder() && !parts.is_empty() && !parts.iter().any(|part| is_clutter(part))
            {
                check_name(name, &parts)?;
                entries.insert(parts.join("/"), *index);
            }
        }
        Ok(Self { bulk, entries })
    }
}

impl Container for Gathered<'_> {
    fn list(&mut self) -> Result<Vec<(String, u64)>, Diagnostic> {
        let size = |entry: &usize| self.bulk.entries[*entry].size;
        Ok(self.entries.iter().map(|(path, entry)| (path.clone(), size(entry))).collect())
    }

    fn read(&mut self, path: &str, size: u64) -> Result<Vec<u8>, Diagnostic> {
        self.bulk.read(self.entries[path], size)
    }

    fn open(&mut self, path: &str, size: u64) -> Result<File, Diagnostic> {
        self.bulk.file(self.entries[path], size)
    }
}

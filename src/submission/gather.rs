//! One student's submission, from their share of the files of a class.

use std::collections::BTreeMap;

use super::archive::{Archive, check_folders, check_name, parts_inside};
use super::container::{Container, MAX_BYTES, MAX_ENTRIES, is_clutter, too_many_entries};
use super::{Bulk, Layout, Submission, locate};
use crate::diagnostic::Diagnostic;

/// A zip may be larger than a submission, as it may hold clutter that is never read.
const MAX_ZIP_BYTES: u64 = 8 * MAX_BYTES;
const MAX_ZIPS: usize = 8;

#[derive(Clone, Debug, Default)]
pub struct Share {
    pub parts: Vec<Part>,
    /// Handed in as files, so that a single source file is the wanted one whatever its name.
    pub is_loose: bool,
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

enum Origin {
    Bulk(usize),
    Zip(usize, String),
}

struct Gathered<'a> {
    bulk: &'a Bulk,
    zips: Vec<Archive>,
    files: BTreeMap<String, (u64, Origin)>,
}

impl Submission {
    pub fn gather(bulk: &Bulk, share: &Share, layout: &Layout) -> Result<Self, Diagnostic> {
        let mut submission = Self::empty(layout);
        let mut gathered = Gathered::new(bulk, share)?;
        let found = layout.wanted.iter().filter(|wanted| gathered.holds(wanted)).count();
        // Beside all the wanted files, a zip is data or a spare copy.
        if found < layout.wanted.len() {
            match gathered.open_zips() {
                Err(problem) if found == 0 => return Err(problem),
                Err(problem) => submission.notes.push(format!("A zip was not opened: {problem}.")),
                Ok(()) => {}
            }
        }
        submission.take(&mut gathered)?;
        submission.restore_used_names(&share.parts);
        if share.is_loose && !layout.wanted.iter().any(|wanted| gathered.holds(wanted)) {
            let mut sources = share.parts.iter().map(|part| &part.name).filter(|name| {
                locate::is_source(&layout.wanted[..1], name) && !layout.provided.contains_key(*name)
            });
            if let (Some(only), None) = (sources.next(), sources.next()) {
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

impl<'a> Gathered<'a> {
    fn new(bulk: &'a Bulk, share: &Share) -> Result<Self, Diagnostic> {
        if let Some(problem) = &share.problem {
            return Err(problem.clone());
        }
        let mut files = BTreeMap::new();
        for Part { entry: index, name, .. } in &share.parts {
            let entry = &bulk.entries[*index];
            if let Some(problem) = &entry.problem {
                return Err(problem.clone());
            }
            let parts = parts_inside(name)?;
            if !entry.is_folder() && !parts.is_empty() && !parts.iter().any(|part| is_clutter(part))
            {
                check_name(name, &parts)?;
                files.insert(parts.join("/"), (entry.size, Origin::Bulk(*index)));
            }
        }
        Ok(Self { bulk, zips: Vec::new(), files })
    }

    fn holds(&self, wanted: &str) -> bool {
        self.files.keys().any(|path| locate::holds(wanted, path))
    }

    /// One zip is unpacked where it lies, and several each into a folder. A zip inside one stays shut.
    fn open_zips(&mut self) -> Result<(), Diagnostic> {
        let zips = self.files.iter().filter_map(|(path, (_, origin))| match origin {
            Origin::Bulk(entry) if locate::is_zip(path) => Some((path.clone(), *entry)),
            _ => None,
        });
        let zips: Vec<_> = zips.collect();
        if zips.len() > MAX_ZIPS {
            return Err(Diagnostic::new(format!(
                "there are {} zips, and the limit is {MAX_ZIPS}; hand in one",
                zips.len()
            )));
        }
        for (path, entry) in &zips {
            let named = |problem: Diagnostic| problem.context(path);
            let mut zip = Archive::new(self.bulk.file(*entry, MAX_ZIP_BYTES)?).map_err(named)?;
            let listing = zip.list().map_err(named)?;
            let folder = match zips.len() {
                1 => path[..path.rfind('/').map_or(0, |slash| slash + 1)].to_owned(),
                _ => format!("{path}/"),
            };
            self.files.remove(path);
            for (name, size) in listing {
                let place = self.files.entry(format!("{folder}{name}"));
                place.or_insert((size, Origin::Zip(self.zips.len(), name)));
            }
            self.zips.push(zip);
        }
        Ok(())
    }
}

impl Container for Gathered<'_> {
    fn list(&mut self) -> Result<Vec<(String, u64)>, Diagnostic> {
        if self.files.len() > MAX_ENTRIES {
            return Err(too_many_entries());
        }
        check_folders(&self.files)?;
        Ok(self.files.iter().map(|(path, (size, _))| (path.clone(), *size)).collect())
    }

    fn read(&mut self, path: &str, size: u64) -> Result<Vec<u8>, Diagnostic> {
        match &self.files[path].1 {
            Origin::Bulk(entry) => self.bulk.read(*entry, size),
            Origin::Zip(zip, name) => self.zips[*zip].read(name, size),
        }
    }
}

//! Finds the student's files in a folder, an archive or a single file.

mod archive;
mod bulk;
mod container;
mod course;
mod folder;
mod format;
mod gather;
mod locate;
mod names;
mod project;
mod tarball;
mod unpacked;

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::path::{Path, PathBuf};

pub use bulk::Bulk;
use container::{Container, read_under};
pub use container::{PICTURES, is_clutter};
pub use course::{read_bundle, read_folder, read_matching, read_solution, read_zip};
use folder::Folder;
pub use format::{Formats, SourceFormat, readable_text};
pub use gather::{Part, Share};
pub use locate::{holds, is_pattern, is_source, matches};
pub use names::{archive_stem, is_archive, is_document, is_zip};
use unpacked::{Unpacked, open_archive};

use crate::diagnostic::Diagnostic;
use crate::files::file_name;
use crate::files::{Files, overlay};
use crate::hash::Hash;
use crate::notebook::{Notebook, is_notebook, line_label};
use crate::text::decode_file;

const MAX_RIVALS_NOTED: usize = 3;
/// Each costs a reading of all the other files.
const MAX_PROGRAMS_TRIED: usize = 20;

/// What a spec asks of a submission's files.
pub struct Layout<'a> {
    /// Names or glob patterns. Never empty.
    pub wanted: &'a [String],
    /// The instructor's files that are laid beside the student's.
    pub provided: &'a Files,
    /// What students began from, if one of `wanted` is a pattern.
    pub starter: Files,
    /// The command that compiles the work.
    pub build: Option<&'a str>,
    /// The instructor's own paths, which are not the student's even if they lie in their folder.
    pub private: Vec<PathBuf>,
    pub formats: Formats,
}

#[derive(Clone, Debug)]
pub struct Submission {
    /// What is laid in the folder of each run: the student's files and the provided ones.
    pub files: Files,
    provided: BTreeSet<String>,
    /// The documents that were handed in outside the folder of the work. Only a marker sees them.
    pub documents_outside: Files,
    /// The spec's `files`, of which a match is preferred when a pattern fits several.
    wanted: Vec<String>,
    /// Files that seem to be of another assignment, and so are the last to stand for a pattern.
    strays: BTreeSet<String>,
    /// Whether the wanted files lie in folders below its top.
    is_project: bool,
    formats: Formats,
    /// Those of its own files that are notebooks, and can be read.
    notebooks: BTreeMap<String, Notebook>,
    /// Why a notebook that is to be graded cannot be read.
    pub damage: Option<Diagnostic>,
    pub notes: Vec<String>,
    /// Each file that was graded under another name: its own, and the spec's.
    pub renamed: Vec<(String, String)>,
    /// Each file that was not graded but may be a version of a wanted one, and the name of that.
    pub rivals: Vec<(String, String)>,
    /// Where the files lie, as the user would name it. `None` for a zip.
    pub folder: Option<PathBuf>,
}

impl Submission {
    pub fn read(path: &Path, layout: &Layout) -> Result<Self, Diagnostic> {
        let mut submission = Self::empty(layout);
        let real = path
            .canonicalize()
            .map_err(|error| format!("cannot open {}: {error}", path.display()))?;
        let mut take = |container: Box<dyn Container>| {
            let mut files = Unpacked::new(container)?;
            // One that cannot be opened stays among the files, and the report then names it.
            let _ = files.unpack(layout.wanted);
            submission.take(&mut files, layout)
        };
        let name = path.to_string_lossy();
        if real.is_dir() {
            let root =
                take(Box::new(Folder::new(&real, folder::left_out_of(&real, &layout.private))))?;
            submission.folder = Some(path.join(root));
        } else if names::can_unpack(&name) {
            let file = File::open(path).map_err(|error| format!("cannot open {name}: {error}"))?;
            take(open_archive(file)?)?;
        } else {
            submission.take_loose(path, &real)?;
            submission.folder = path.parent().map(Path::to_owned);
        }
        let submission = submission.completed(layout);
        submission.damage.clone().map_or(Ok(submission), Err)
    }

    pub fn of(files: Files, layout: &Layout) -> Self {
        Self { files, ..Self::empty(layout) }.completed(layout)
    }

    fn empty(layout: &Layout) -> Self {
        Self {
            files: Files::new(),
            provided: BTreeSet::new(),
            documents_outside: Files::new(),
            wanted: layout.wanted.to_vec(),
            strays: BTreeSet::new(),
            is_project: false,
            formats: layout.formats,
            notebooks: BTreeMap::new(),
            damage: None,
            notes: Vec::new(),
            renamed: Vec::new(),
            rivals: Vec::new(),
            folder: None,
        }
    }

    /// Adds the provided files, and makes all source fit to run.
    fn completed(mut self, layout: &Layout) -> Self {
        self.mend_letter_case();
        let mut provided = layout.provided.clone();
        provided.retain(|path, _| {
            !(self.files.contains_key(path)
                && self.wanted.iter().any(|wanted| locate::matches(wanted, path)))
        });
        overlay(&mut self.files, &provided);
        self.provided.extend(provided.into_keys());
        for (path, contents) in &mut self.files {
            if let Some(format) = (self.formats)(path) {
                self.notes.extend(format.normalise(path, contents));
            }
        }
        self.strays = self.strays(&layout.starter);
        for (path, contents) in self.files.iter().filter(|(path, _)| is_notebook(path)) {
            match Notebook::parse(path, contents) {
                Ok(notebook) => drop(self.notebooks.insert(path.clone(), notebook)),
                Err(problem) if self.is_graded(path) => self.damage = Some(problem),
                Err(_) => {}
            }
        }
        self
    }

    /// Those that have nothing to do with a file of the starter that the student has worked on.
    fn strays(&self, starter: &Files) -> BTreeSet<String> {
        let is_worked_on = |path: &&String| {
            self.source(path)
                .is_some_and(|text| text.trim() != decode_file(&starter[*path]).0.trim())
        };
        let Some((begun, format)) = starter
            .keys()
            .filter(is_worked_on)
            .find_map(|path| Some((path, (self.formats)(path)?)))
        else {
            return BTreeSet::new();
        };
        let work = self.source(begun).unwrap_or_default();
        let is_stray = |(path, text): &(&str, String)| {
            !starter.contains_key(*path)
                && !format.refers_to(text, begun)
                && !format.refers_to(&work, path)
                && !format.shares_a_library(&work, text)
        };
        self.own_sources(format)
            .into_iter()
            .filter(is_stray)
            .map(|(path, _)| path.to_owned())
            .collect()
    }

    /// Returns the folder in which the work was found.
    fn take(&mut self, files: &mut Unpacked, layout: &Layout) -> Result<String, Diagnostic> {
        for (copy, original) in files.restore_copies(&self.wanted) {
            self.note_renaming(&copy, original);
        }
        let listing = files.list()?;
        let folder = locate::root(&listing, &self.wanted)?;
        let root = project::root(&listing, &folder, layout).to_owned();
        self.is_project = root != folder;
        if !root.is_empty() {
            self.notes.push(format!("Your files were found in the folder {root}."));
        }
        self.files = read_under(files, &listing, &root, self.formats)?;
        for wanted in self.wanted.iter().filter(|wanted| !locate::is_pattern(wanted)) {
            let graded = self.files.iter().find(|(path, _)| locate::matches(wanted, path));
            let Some((_, contents)) = graded else { continue };
            let is_rival = |path: &&str| {
                let is_alike = locate::holds(wanted, path)
                    || names::is_copy_of(file_name(path), file_name(wanted));
                let own = path.strip_prefix(&root).filter(|own| self.files.contains_key(*own));
                is_alike
                    && own.is_none_or(|own| self.files[own] != *contents && !self.is_wanted(own))
            };
            let rivals: Vec<&str> = files.paths().filter(is_rival).collect();
            self.rivals.extend(rivals.into_iter().map(|path| (path.to_owned(), wanted.clone())));
        }
        for (rival, wanted) in self.rivals.iter().take(MAX_RIVALS_NOTED) {
            self.notes.push(format!("{root}{wanted} was graded, and not {rival}."));
        }
        Ok(root)
    }

    fn note_renaming(&mut self, own_name: &str, wanted: String) {
        self.notes.push(format!("{own_name} was graded as {wanted}."));
        self.renamed.push((own_name.to_owned(), wanted));
    }

    /// A file that was named on its own is the one that the spec wants, whatever it is called.
    fn take_loose(&mut self, path: &Path, real: &Path) -> Result<(), Diagnostic> {
        let name =
            |path: &Path| path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let size = real
            .metadata()
            .ok()
            .filter(|metadata| metadata.is_file())
            .map(|metadata| metadata.len());
        let size =
            size.ok_or_else(|| format!("{} is not a folder, a zip or a file", path.display()))?;
        let mut folder = Folder::new(real.parent().unwrap_or(real), Vec::new());
        let contents =
            read_under(&mut folder, &[(name(real), size)], "", self.formats)?.into_values().next();
        self.files.extend(contents.map(|contents| (name(path), contents)));
        self.stand_in(&name(path));
        Ok(())
    }

    /// Gives a file the name of the spec's first, unless it has one of the spec's names.
    fn stand_in(&mut self, own_name: &str) {
        let first = &self.wanted[0];
        let is_known = self.wanted.iter().any(|wanted| locate::matches(wanted, own_name));
        if !is_known
            && !locate::is_pattern(first)
            && (Path::new(first).extension() == Path::new(own_name).extension()
                || names::is_copy_of(own_name, first))
            && let Some(contents) = self.files.remove(own_name)
        {
            self.files.insert(first.clone(), contents);
            self.note_renaming(own_name, first.clone());
        }
    }

    fn mend_letter_case(&mut self) {
        for wanted in &self.wanted {
            if locate::is_pattern(wanted) || self.files.contains_key(wanted) {
                continue;
            }
            let twin = self.files.keys().find(|path| path.to_lowercase() == wanted.to_lowercase());
            if let Some(twin) = twin {
                let advice = if self.is_used_by_another(twin) {
                    ""
                } else {
                    " Rename it: letter case matters elsewhere."
                };
                self.notes.push(format!("{twin} was graded as {wanted}.{advice}"));
                // The old name stays, as their other files may import it.
                self.files.insert(wanted.clone(), self.files[twin].clone());
            }
        }
    }

    /// The file that a name or pattern of the spec stands for. Of several, the longest.
    pub fn resolve(&self, wanted: &str) -> Option<&str> {
        if let Some((path, _)) = self.files.get_key_value(wanted) {
            return Some(path);
        }
        self.fitting(wanted).first().copied()
    }

    /// As `resolve`, but for a file to be run: of several, the longest that no other imports.
    pub fn program(&self, wanted: &str) -> Option<&str> {
        let fitting = self.fitting(wanted);
        let is_test = |path: &str| {
            file_name(path)
                .to_lowercase()
                .split(['_', '.', '-'])
                .any(|word| ["test", "tests"].contains(&word))
        };
        let is_imported = |path: &str| self.users_of(path).any(|user| !is_test(user));
        let mut candidates =
            fitting.iter().copied().take(MAX_PROGRAMS_TRIED).filter(|_| fitting.len() > 1);
        candidates
            .find(|path| !is_test(path) && !is_imported(path))
            .or_else(|| self.resolve(wanted))
    }

    /// Says which file is the program, if there was a choice.
    pub fn note_on_program(&self, wanted: &str) -> Option<String> {
        let program = self.program(wanted).filter(|_| self.fitting(wanted).len() > 1)?;
        Some(format!("Of your files, {program} was run as the program."))
    }

    /// The student's files that fit a pattern, the longest first.
    fn fitting(&self, pattern: &str) -> Vec<&str> {
        let mut paths: Vec<&str> = self
            .own_files()
            .filter(|path| match self.is_project {
                true => locate::holds(pattern, path),
                false => locate::is_pattern(pattern) && locate::matches(pattern, path),
            })
            .collect();
        paths.sort_by_key(|path| {
            (self.strays.contains(*path), std::cmp::Reverse(self.files[*path].len()))
        });
        paths
    }

    /// Whether another of the student's files would miss this one, if it were renamed.
    pub fn is_used_by_another(&self, path: &str) -> bool {
        self.users_of(path).next().is_some()
    }

    fn users_of(&self, path: &str) -> impl Iterator<Item = &str> {
        self.own_files().filter(move |other| {
            let uses = |format: &dyn SourceFormat| {
                format.refers_to(&format.text(&self.files[*other]), path)
            };
            *other != path && (self.formats)(other).is_some_and(uses)
        })
    }

    pub fn with_file(&self, path: &str, text: String) -> Self {
        let mut changed = self.clone();
        match changed.notebooks.get_mut(path) {
            Some(notebook) => notebook.script = text,
            None => drop(changed.files.insert(path.to_owned(), text.into_bytes())),
        }
        changed
    }

    /// Whether one of the spec's `files` stands for this one.
    pub fn is_graded(&self, path: &str) -> bool {
        self.wanted.iter().any(|wanted| self.resolve(wanted) == Some(path))
    }

    pub fn notebook(&self, path: &str) -> Option<&Notebook> {
        self.notebooks.get(path)
    }

    /// What follows the word "line" in a message.
    pub fn line_label(&self, path: &str, line: usize) -> String {
        line_label(path, self.notebook(path).map_or("", |notebook| &notebook.script), line)
    }

    /// Whether `word` is one of the spec's `files`, as it is written there.
    pub fn is_wanted(&self, word: &str) -> bool {
        self.wanted.iter().any(|wanted| wanted == word)
    }

    /// The spec's `files` that it lacks.
    pub fn missing(&self) -> impl Iterator<Item = &str> {
        self.wanted.iter().map(String::as_str).filter(|wanted| self.resolve(wanted).is_none())
    }

    /// Of the student's own files. Marks are tied to it.
    pub fn hash(&self) -> Hash {
        Hash::of_files(self.files.iter().filter(|(path, _)| self.is_own(path)))
    }

    pub fn own_files(&self) -> impl Iterator<Item = &str> {
        self.files.keys().map(String::as_str).filter(|path| self.is_own(path))
    }

    pub fn is_own(&self, path: &str) -> bool {
        self.files.contains_key(path) && !self.provided.contains(path)
    }

    /// A file as text, however it was saved. Of a notebook, that is its script.
    pub fn source(&self, path: &str) -> Option<String> {
        if let Some(notebook) = self.notebook(path) {
            return Some(notebook.script.clone());
        }
        let contents = self.files.get(path)?;
        Some(match (self.formats)(path) {
            Some(format) => format.text(contents),
            None => decode_file(contents).0,
        })
    }

    /// The student's own files in one language, each with its text.
    pub fn own_sources(&self, format: &dyn SourceFormat) -> Vec<(&str, String)> {
        let paths = self.own_files().filter(|path| format.owns(path));
        paths.map(|path| (path, format.text(&self.files[path]))).collect()
    }
}

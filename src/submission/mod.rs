//! Finds the student's files in a folder, a zip or a single file.

mod archive;
mod bulk;
mod folder;
mod gather;
mod locate;
mod source;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use archive::Archive;
pub use bulk::Bulk;
use folder::Folder;
pub use gather::{Part, Share};
pub use locate::{holds, is_pattern, is_source, is_zip, matches};
pub use source::is_python;

use crate::files::Files;
use crate::hash::Hash;
use crate::spec::Spec;
use crate::text::show_bytes;

/// The folder in which `check` saves pictures, which is no part of anyone's work.
pub const PICTURES: &str = "gradelark-pictures";

const MAX_FILES: usize = 1000;
const MAX_BYTES: u64 = 32 << 20;
const MAX_SOURCE_BYTES: u64 = 1 << 20;
const MAX_DEPTH: usize = 16;
/// How many names are looked at in the search for the student's files.
const MAX_ENTRIES: usize = 20_000;

#[derive(Clone, Debug, Default)]
pub struct Submission {
    /// What is laid in the folder of each run: the student's files and the provided ones.
    pub files: Files,
    provided: BTreeSet<String>,
    /// The spec's `files`, of which a match is preferred when a pattern fits several.
    wanted: Vec<String>,
    pub notes: Vec<String>,
    /// Where the files lie, as the user would name it. `None` for a zip.
    pub folder: Option<PathBuf>,
}

/// A place that holds files. Errors are ready for the user to read.
trait Container {
    /// Paths with their sizes, without the clutter of editors and systems.
    fn list(&mut self) -> Result<Vec<(String, u64)>, String>;
    /// At most `size` bytes: a file that holds more is an error.
    fn read(&mut self, path: &str, size: u64) -> Result<Vec<u8>, String>;
}

impl Submission {
    pub fn read(path: &Path, spec: &Spec) -> Result<Self, String> {
        let mut submission = Self { wanted: spec.files.clone(), ..Self::default() };
        let real = path
            .canonicalize()
            .map_err(|error| format!("cannot open {}: {error}", path.display()))?;
        if real.is_dir() {
            let root = submission.take(&mut Folder::new(&real, spec_paths(spec, &real)))?;
            submission.folder = Some(path.join(root));
        } else if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("zip")) {
            submission.take(&mut Archive::open(path)?)?;
        } else {
            submission.take_loose(path, &real)?;
            submission.folder = path.parent().map(Path::to_owned);
        }
        Ok(submission.completed(spec))
    }

    pub fn of(files: Files, spec: &Spec) -> Self {
        Self { files, wanted: spec.files.clone(), ..Self::default() }.completed(spec)
    }

    fn completed(mut self, spec: &Spec) -> Self {
        self.mend_letter_case();
        for (path, contents) in &spec.provided {
            let is_own = self.files.contains_key(path)
                && spec.files.iter().any(|wanted| locate::matches(wanted, path));
            if !is_own {
                self.files.insert(path.clone(), contents.clone());
                self.provided.insert(path.clone());
            }
        }
        self.decode_sources();
        self
    }

    /// Returns the folder in which the work was found.
    fn take(&mut self, container: &mut dyn Container) -> Result<String, String> {
        let listing = container.list()?;
        let root = locate::root(&listing, &self.wanted)?;
        if !root.is_empty() {
            self.notes.push(format!("Your files were found in the folder {root}."));
        }
        self.files = read_under(container, &listing, &root)?;
        Ok(root)
    }

    /// A file that was named on its own is the one that the spec wants, whatever it is called.
    fn take_loose(&mut self, path: &Path, real: &Path) -> Result<(), String> {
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
        let contents = read_under(&mut folder, &[(name(real), size)], "")?.into_values().next();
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
            && Path::new(first).extension() == Path::new(own_name).extension()
            && let Some(contents) = self.files.remove(own_name)
        {
            self.notes.push(format!("{own_name} was graded as {first}."));
            self.files.insert(first.clone(), contents);
        }
    }

    fn mend_letter_case(&mut self) {
        for wanted in self.wanted.iter().filter(|wanted| !locate::is_pattern(wanted)) {
            let twin = self
                .files
                .keys()
                .find(|path| path.to_lowercase() == wanted.to_lowercase())
                .cloned();
            if let Some(twin) = twin.filter(|_| !self.files.contains_key(wanted)) {
                self.notes.push(format!(
                    "{twin} was graded as {wanted}. Rename it: letter case matters elsewhere."
                ));
                // The old name stays, as their other files may import it.
                self.files.insert(wanted.clone(), self.files[&twin].clone());
            }
        }
    }

    /// The file that a name or pattern of the spec stands for. Of several, the longest.
    pub fn resolve(&self, wanted: &str) -> Option<&str> {
        if let Some((path, _)) = self.files.get_key_value(wanted) {
            return Some(path);
        }
        let matching = self
            .own_files()
            .filter(|path| locate::is_pattern(wanted) && locate::matches(wanted, path));
        matching.min_by_key(|path| std::cmp::Reverse(self.files[*path].len()))
    }

    pub fn with_file(&self, path: &str, text: String) -> Self {
        let mut changed = self.clone();
        changed.files.insert(path.to_owned(), text.into_bytes());
        changed
    }

    /// Whether `word` is one of the spec's `files`, as it is written there.
    pub fn is_wanted(&self, word: &str) -> bool {
        self.wanted.iter().any(|wanted| wanted == word)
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
}

/// The files of a spec's `provided/`, which need not exist.
pub fn read_provided(path: &Path) -> Result<Files, String> {
    if !path.is_dir() {
        return Ok(Files::new());
    }
    let mut folder = Folder::new(path, Vec::new());
    let listing = folder.list()?;
    read_under(&mut folder, &listing, "")
        .map_err(|problem| format!("{}: {problem}", path.display()))
}

/// One file, or all in a folder.
pub fn read_solution(path: &Path) -> Result<Files, String> {
    if path.is_dir() {
        return read_provided(path);
    }
    let contents =
        std::fs::read(path).map_err(|error| format!("cannot read {}: {error}", path.display()))?;
    Ok([(path.file_name().unwrap_or_default().to_string_lossy().into_owned(), contents)].into())
}

/// The spec in a zip, even if that was packed again with a folder around it.
pub fn read_bundle(path: &Path) -> Result<Files, String> {
    let mut archive = Archive::open(path)?;
    let listing = archive.list()?;
    let root = locate::root(&listing, &["spec.toml".to_owned()])?;
    let files = read_under(&mut archive, &listing, &root)?;
    if !files.contains_key("spec.toml") {
        return Err("it holds no spec.toml; the spec comes first, and the submission second".into());
    }
    Ok(files)
}

/// What belongs to the instructor, and must not be taken for the student's if it lies in their folder.
fn spec_paths(spec: &Spec, submission: &Path) -> Vec<PathBuf> {
    let parts =
        ["", "checks.py", "snapshots", "starter", "provided"].map(|part| spec.folder.join(part));
    let paths = parts.iter().chain([&spec.document.path]).chain(&spec.reference);
    let bundle = spec.unpacked.as_ref().map(|unpacked| &unpacked.origin);
    let paths = paths.chain(bundle.filter(|bundle| bundle.is_file()));
    paths
        .filter_map(|path| path.canonicalize().ok())
        .filter(|path| !submission.starts_with(path))
        .collect()
}

fn read_under(
    container: &mut dyn Container,
    listing: &[(String, u64)],
    root: &str,
) -> Result<Files, String> {
    let chosen: Vec<_> = listing.iter().filter(|(path, _)| path.starts_with(root)).collect();
    let total = chosen.iter().fold(0, |total: u64, (_, size)| total.saturating_add(*size));
    if chosen.len() > MAX_FILES {
        return Err(format!(
            "there are {} files, and the limit is {MAX_FILES}; hand in only your own work",
            chosen.len()
        ));
    }
    if let Some((largest, _)) =
        chosen.iter().max_by_key(|(_, size)| size).filter(|_| total > MAX_BYTES)
    {
        let (total, limit) = (show_bytes(total), show_bytes(MAX_BYTES));
        return Err(format!(
            "the files hold {total}, and the limit is {limit}; the largest is {largest}"
        ));
    }
    if let Some((path, size)) =
        chosen.iter().find(|(path, size)| source::is_python(path) && *size > MAX_SOURCE_BYTES)
    {
        let (size, limit) = (show_bytes(*size), show_bytes(MAX_SOURCE_BYTES));
        return Err(format!("{path} holds {size}, and the limit for a Python file is {limit}"));
    }
    chosen
        .into_iter()
        .map(|(path, size)| Ok((path[root.len()..].to_owned(), container.read(path, *size)?)))
        .collect()
}

fn is_clutter(name: &str) -> bool {
    name.starts_with('.')
        || [PICTURES, "__MACOSX", "__pycache__", "node_modules", "venv", "Thumbs.db", "desktop.ini"]
            .contains(&name)
}

fn too_deep(path: &str) -> String {
    format!(
        "{} lies more than {MAX_DEPTH} folders deep; move your files up",
        crate::text::clip(path, 80)
    )
}

fn too_many_entries() -> String {
    format!(
        "there are more than {MAX_ENTRIES} files and folders; name the folder that holds only your work"
    )
}

fn read_at_most(reader: impl std::io::Read, path: &str, size: u64) -> Result<Vec<u8>, String> {
    let mut contents = Vec::with_capacity(size as usize);
    match std::io::Read::read_to_end(&mut reader.take(size + 1), &mut contents) {
        Ok(read) if read as u64 <= size => Ok(contents),
        Ok(_) => Err(format!("{path} holds more than its listed size; save or pack it again")),
        Err(error) => Err(format!("cannot read {path}: {error}")),
    }
}

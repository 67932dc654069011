//! The results folder. Each file is replaced in one step, so a kill at any moment damages none.

use std::collections::BTreeMap;
use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::diagnoses::ResultFile;
use super::record::{FORMAT, Graded, Record};
use super::settings::Settings;
use crate::diagnostic::Diagnostic;
use crate::fault::{Fault, OrFault};
use crate::files::Draft;
use crate::hash::Hash;
use crate::sandbox::check_interrupt;

const RECORD: &str = "class.json";
pub const GRADES: &str = "grades.csv";
pub const INDEX: &str = "index.html";
pub const FEEDBACK: &str = "feedback";
pub const SIMILAR: &str = "similar.html";
/// A hash of the work that that page compares.
pub const SIMILAR_WORKS: &str = ".similar-works";
const STARTER: &str = "starter.json";
/// A second copy of the record's settings, which no later run could work out again.
const SETTINGS: &str = "settings.json";
const REFERENCE: &str = "reference.json";
pub const RESULTS: &str = "results";
const ATTEMPTS: &str = "attempts";
const DRAFTS: &str = ".drafts";

#[derive(Clone, Copy)]
pub enum Lock {
    /// For writing results, and the files that are made from them.
    Grade,
    /// For changing `marks.toml`, which may go on during a regrade.
    Marks,
}

/// The one field that a record of any format has.
#[derive(Deserialize)]
struct Version {
    format: u32,
}

/// A file that is safe on the disk, but does not have its name yet.
pub struct Staged {
    draft: Draft,
    path: PathBuf,
}

/// It differs after every write of the record.
pub type RecordStamp = Option<(SystemTime, u64)>;

#[derive(Clone)]
pub struct Store {
    pub folder: PathBuf,
}

impl Store {
    /// Touches nothing, so it serves for a folder that may not be there, or is only read.
    pub fn at(folder: &Path) -> Self {
        Self { folder: folder.to_owned() }
    }

    /// Makes the folder if need be. One whose files it would overwrite must be its own.
    pub fn create(folder: &Path) -> Result<Self, Diagnostic> {
        let store = Self::at(folder);
        let is_own = store.path(DRAFTS).exists() || store.path(RECORD).exists();
        let written = [GRADES, INDEX, FEEDBACK, RESULTS].map(|name| store.path(name));
        if !is_own && let Some(clash) = written.iter().find(|path| path.exists()) {
            return Err(Diagnostic::new(format!(
                "{} is not gradelark's, and would be overwritten; choose another --out",
                clash.display()
            )));
        }
        for part in [DRAFTS, RESULTS, FEEDBACK] {
            fs::create_dir_all(store.path(part)).map_err(|error| {
                Diagnostic::new(format!(
                    "cannot make the folder {}: {error}; choose another --out",
                    folder.display()
                ))
            })?;
        }
        Ok(store)
    }

    pub fn open(folder: &Path) -> Result<Self, Diagnostic> {
        if !folder.join(RECORD).exists() {
            return Err(Diagnostic::new(format!(
                "there are no results in {}; name the folder that `gradelark grade --out` wrote",
                folder.display()
            )));
        }
        Self::create(folder)
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.join(name)
    }

    /// Held until it is dropped or the process dies. `None` if another process has it.
    pub fn try_lock(&self, lock: Lock) -> Result<Option<File>, Fault> {
        let name = match lock {
            Lock::Grade => ".grade.lock",
            Lock::Marks => ".marks.lock",
        };
        let attempt = format!("lock {}", self.folder.display());
        let file = File::create(self.path(name)).or_setup(&attempt)?;
        match file.try_lock() {
            Err(TryLockError::WouldBlock) => Ok(None),
            locked => locked.map(|()| Some(file)).or_setup(&attempt),
        }
    }

    /// Waits for the lock, or for Ctrl-C.
    pub fn lock(&self, lock: Lock) -> Result<File, Fault> {
        loop {
            if let Some(held) = self.try_lock(lock)? {
                return Ok(held);
            }
            check_interrupt()?;
            std::thread::sleep(Duration::from_millis(20));
        }
    }

    /// Takes [`Lock::Grade`]. `on_wait` is called if another process has it.
    pub fn lock_or_wait(&self, on_wait: impl FnOnce()) -> Result<File, Fault> {
        if let Some(held) = self.try_lock(Lock::Grade)? {
            return Ok(held);
        }
        on_wait();
        self.lock(Lock::Grade)
    }

    /// Removes what a killed run was writing. A recent draft may belong to a live run.
    pub fn remove_stale_drafts(&self) {
        for draft in fs::read_dir(self.path(DRAFTS)).into_iter().flatten().flatten() {
            let age = draft.metadata().ok().and_then(|draft| draft.modified().ok()?.elapsed().ok());
            if age.is_some_and(|age| age > Duration::from_secs(600)) {
                let _ = fs::remove_file(draft.path());
            }
        }
    }

    /// For a file that can be made again. One that already holds `contents` is left alone.
    pub fn write(&self, name: &str, contents: &[u8]) -> Result<(), Fault> {
        if fs::read(self.path(name)).is_ok_and(|old| old == contents) {
            return Ok(());
        }
        self.replace(name, contents)
    }

    /// For a file that must also survive a power cut.
    pub fn write_durably(&self, name: &str, contents: &[u8]) -> Result<(), Fault> {
        self.stage(name, contents)?.put_in_place()
    }

    pub fn stage(&self, name: &str, contents: &[u8]) -> Result<Staged, Fault> {
        let (draft, path) = (self.draft(name, contents)?, self.path(name));
        draft.sync().or_setup(&writing(&path))?;
        Ok(Staged { draft, path })
    }

    fn replace(&self, name: &str, contents: &[u8]) -> Result<(), Fault> {
        let path = self.path(name);
        self.draft(name, contents)?.rename_to(&path).or_setup(&writing(&path))
    }

    /// Drafts have a folder of their own, so that those of a killed run can be found and removed.
    fn draft(&self, name: &str, contents: &[u8]) -> Result<Draft, Fault> {
        Draft::write(&self.path(DRAFTS), contents).or_setup(&writing(&self.path(name)))
    }

    /// `None` if it is missing or damaged.
    pub fn read<T: DeserializeOwned>(&self, name: &str) -> Option<T> {
        serde_json::from_slice(&fs::read(self.path(name)).ok()?).ok()
    }

    /// `None` if nothing was graded here yet.
    pub fn record(&self) -> Result<Option<Record>, Diagnostic> {
        let path = self.path(RECORD);
        match self.read::<Record>(RECORD) {
            Some(record) if record.format == FORMAT => return Ok(Some(record)),
            None if !path.exists() => return Ok(None),
            _ => {}
        }
        Err(Diagnostic::new(match self.read::<Version>(RECORD) {
            Some(Version { format }) if format != FORMAT => format!(
                "{} has format {format}, and this gradelark reads format {FORMAT}; install a newer one",
                self.folder.display()
            ),
            _ => format!(
                "{} is damaged; delete it and run `gradelark grade` again, which keeps results and marks{}",
                path.display(),
                match self.settings() {
                    Some(_) => ", the roster and the rules of lateness",
                    None =>
                        ". The roster and the rules of lateness are lost, so give those options again",
                }
            ),
        }))
    }

    /// Its length tells the start of a `grade` from the end, where the clock is too coarse to.
    pub fn record_stamp(&self) -> RecordStamp {
        let metadata = self.path(RECORD).metadata().ok()?;
        Some((metadata.modified().ok()?, metadata.len()))
    }

    pub fn save_record(&self, record: &Record) -> Result<(), Fault> {
        self.write(SETTINGS, &json(&record.settings))?;
        self.write_durably(RECORD, &json(record))
    }

    pub fn settings(&self) -> Option<Settings> {
        self.read(SETTINGS)
    }

    /// `None` if the student has no result that can be read.
    pub fn graded(&self, student: &str) -> Option<Graded> {
        let graded = self.read::<ResultFile<Graded>>(&result_file(student))?.into_graded();
        (graded.format == FORMAT && graded.student == student).then_some(graded)
    }

    /// The result of the student's attempt with these files.
    pub fn attempt(&self, student: &str, work: Hash) -> Option<Graded> {
        let earlier =
            || Some(self.read::<ResultFile<Graded>>(&attempt_file(student, work))?.into_graded());
        self.graded(student).filter(|latest| latest.submission == work).or_else(earlier)
    }

    /// Everyone who has a result, with the hash of their latest attempt.
    pub fn latest_works(&self) -> Vec<(String, Hash)> {
        #[derive(Deserialize)]
        struct Whose {
            student: String,
            submission: Hash,
        }
        let files = fs::read_dir(self.path(RESULTS)).into_iter().flatten().flatten();
        let names = files.filter_map(|file| file.file_name().into_string().ok());
        let results = names.filter(|name| name.ends_with(".json"));
        let whose = results.filter_map(|name| self.read::<Whose>(&format!("{RESULTS}/{name}")));
        whose.map(|it| (it.student, it.submission)).collect()
    }

    /// As the student's latest. The one that it replaces is kept, if that is of other files.
    pub fn save_graded(&self, graded: &Graded) -> Result<(), Fault> {
        let old = self.graded(&graded.student);
        if let Some(old) = old.filter(|old| old.submission != graded.submission) {
            self.save_earlier(&old)?;
        }
        self.replace(&result_file(&graded.student), &json(&ResultFile::of(graded)))
    }

    /// It may hold the only copy of the work.
    pub fn save_earlier(&self, graded: &Graded) -> Result<(), Fault> {
        let name = attempt_file(&graded.student, graded.submission);
        let folder = self.path(ATTEMPTS).join(file_stem(&graded.student));
        fs::create_dir_all(&folder).or_setup(&writing(&folder))?;
        self.write_durably(&name, &json(&ResultFile::of(graded)))
    }

    /// Where a handed-in file with these contents is kept.
    pub fn attachment_path(&self, contents: Hash) -> PathBuf {
        self.path(&attachment_file(contents))
    }

    pub fn save_attachment(&self, hash: Hash, contents: &[u8]) -> Result<(), Fault> {
        self.write(&attachment_file(hash), contents)
    }

    pub fn reference(&self) -> Option<Graded> {
        Some(self.read::<ResultFile<Graded>>(REFERENCE)?.into_graded())
    }

    pub fn save_reference(&self, graded: &Graded) -> Result<(), Fault> {
        self.write(REFERENCE, &json(&ResultFile::of(graded)))
    }

    /// The texts that students were given, by their paths.
    pub fn starter(&self) -> Option<BTreeMap<String, String>> {
        self.read(STARTER)
    }

    pub fn save_starter(&self, texts: &BTreeMap<String, String>) -> Result<(), Fault> {
        self.write(STARTER, &json(texts))
    }

    pub fn result_time(&self, student: &str) -> Option<SystemTime> {
        self.path(&result_file(student)).metadata().ok()?.modified().ok()
    }

    /// Listing a folder makes a network file system look at it afresh.
    pub fn refresh(&self) {
        let _ = fs::read_dir(self.path(RESULTS)).map(|mut entries| entries.next());
    }
}

impl Staged {
    pub fn put_in_place(self) -> Result<(), Fault> {
        self.draft.rename_to(&self.path).or_setup(&writing(&self.path))?;
        // The new name is part of the folder. Not every system can be asked to write that out.
        let _ = self.path.parent().map(|folder| File::open(folder)?.sync_all());
        Ok(())
    }
}

fn writing(path: &Path) -> String {
    format!("write {}", path.display())
}

fn attachment_file(contents: Hash) -> String {
    format!("{RESULTS}/{contents}.file")
}

fn attempt_file(student: &str, work: Hash) -> String {
    format!("{ATTEMPTS}/{}/{work}.json", file_stem(student))
}

fn result_file(student: &str) -> String {
    format!("{RESULTS}/{}.json", file_stem(student))
}

pub fn json(data: &impl Serialize) -> Vec<u8> {
    serde_json::to_vec(data).expect("results are plain data")
}

/// The path of a student's page within the folder, which also serves as its address.
pub fn feedback_page(student: &str) -> String {
    format!("{FEEDBACK}/{}.html", file_stem(student))
}

/// The id itself where that is safe in any file system and in a link. Otherwise a hash keeps
/// the names of two students apart.
fn file_stem(id: &str) -> String {
    let keeps = |c: char| c.is_alphanumeric() || "-_.@".contains(c);
    let stem: String = id.chars().map(|c| if keeps(c) { c } else { '-' }).take(50).collect();
    let stem = stem.trim_start_matches(['-', '.']);
    if stem == id { id.to_owned() } else { format!("{stem}+{:.12}", Hash::of(&id).to_string()) }
}

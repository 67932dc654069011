//! The results folder. Each file is replaced in one step, so a kill at any moment damages none.

use std::collections::BTreeMap;
use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::late::{LateRules, Lateness};
use super::{Problem, Shard};
use crate::fault::{Fault, OrFault};
use crate::files::Draft;
use crate::hash::Hash;
use crate::lms::{Source, Student, Unclaimed};
use crate::result::Report;
use crate::sandbox::check_interrupt;

/// The newest layout of the folder that this release reads.
pub const FORMAT: u32 = 1;

pub const RECORD: &str = "class.json";
pub const GRADES: &str = "grades.csv";
pub const INDEX: &str = "index.html";
pub const FEEDBACK: &str = "feedback";
const RESULTS: &str = "results";
const DRAFTS: &str = ".drafts";

/// `class.json`: the class as the last `grade` found it.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
pub struct Record {
    pub format: u32,
    /// False from the start of a `grade` until each student has a result.
    pub is_complete: bool,
    /// Set if only this part of the class was graded here.
    pub shard: Option<Shard>,
    pub title: String,
    pub max_score: f64,
    pub source: Source,
    pub settings: Settings,
    pub tests: Vec<TestInfo>,
    pub entries: Vec<Entry>,
    pub unclaimed: Vec<Unclaimed>,
}

impl Record {
    pub fn is_of_another_task(&self, other: &Record) -> bool {
        let is_known = |name: &String| self.tests.iter().any(|test| test.name == *name);
        self.title != other.title && !other.tests.iter().any(|test| is_known(&test.name))
    }
}

/// The options that later runs keep unless they are given again.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct Settings {
    pub roster: Option<PathBuf>,
    pub extensions: Option<PathBuf>,
    pub late: LateRules,
    pub releases_hidden: bool,
}

#[derive(Clone, Debug, Deserialize, PartialEq, Serialize)]
pub struct TestInfo {
    pub name: String,
    pub points: f64,
    pub hidden: bool,
    pub bonus: bool,
    /// Whether it is a line of the rubric, which is always a person's to mark.
    pub is_rubric: bool,
    pub key: Hash,
}

#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Entry {
    pub student: Student,
    pub has_work: bool,
    pub lateness: Lateness,
}

/// `results/STUDENT.json`
#[derive(Deserialize, Serialize)]
pub struct Graded {
    pub format: u32,
    pub student: String,
    /// Of the student's own files.
    pub submission: Hash,
    /// For each test: a hash of the test, the submission, the interpreter and the grader.
    pub keys: Vec<Hash>,
    pub report: Report,
    /// The spec's first file, if the work has none of that name.
    pub lacks: Option<String>,
    /// The student's text files, for the marker. `None` is a file that cannot be shown.
    pub files: BTreeMap<String, Option<String>>,
}

#[derive(Deserialize)]
struct Version {
    format: u32,
}

/// Where a file must be before its writing counts as done.
#[derive(PartialEq)]
enum Durability {
    Cached,
    OnDisk,
}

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
    pub fn create(folder: &Path) -> Result<Self, Problem> {
        let store = Self::at(folder);
        let is_own = store.path(DRAFTS).exists() || store.path(RECORD).exists();
        let mut clashes =
            [GRADES, INDEX, FEEDBACK, RESULTS].map(|name| store.path(name)).into_iter();
        if let Some(clash) = clashes.find(|path| path.exists()).filter(|_| !is_own) {
            let problem = "is not gradelark's, and would be overwritten; choose another --out";
            return Err(format!("{} {problem}", clash.display()).into());
        }
        for part in [DRAFTS, RESULTS, FEEDBACK] {
            fs::create_dir_all(store.path(part)).map_err(|error| {
                format!(
                    "cannot make the folder {}: {error}; choose another --out",
                    folder.display()
                )
            })?;
        }
        Ok(store)
    }

    pub fn open(folder: &Path) -> Result<Self, Problem> {
        if !folder.join(RECORD).exists() {
            let mend = "name the folder that `gradelark grade --out` wrote";
            return Err(format!("there are no results in {}; {mend}", folder.display()).into());
        }
        Self::create(folder)
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.join(name)
    }

    /// Held until it is dropped or the process dies. `None` if another process has it.
    pub fn try_lock(&self, name: &str) -> Result<Option<File>, Fault> {
        let attempt = format!("lock {}", self.folder.display());
        let file = File::create(self.path(&format!(".{name}.lock"))).or_setup(&attempt)?;
        match file.try_lock() {
            Err(TryLockError::WouldBlock) => Ok(None),
            locked => locked.map(|()| Some(file)).or_setup(&attempt),
        }
    }

    pub fn lock(&self, name: &str) -> Result<File, Fault> {
        loop {
            if let Some(lock) = self.try_lock(name)? {
                return Ok(lock);
            }
            check_interrupt()?;
            std::thread::sleep(Duration::from_millis(20));
        }
    }

    /// Removes what a killed run was writing. A young draft may be a live one's.
    pub fn sweep(&self) {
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
        self.replace(name, contents, Durability::Cached)
    }

    /// For a file that must also survive a power cut.
    pub fn write_durably(&self, name: &str, contents: &[u8]) -> Result<(), Fault> {
        self.replace(name, contents, Durability::OnDisk)
    }

    /// Drafts have a folder of their own, so that those of a killed run can be found and removed.
    fn replace(&self, name: &str, contents: &[u8], durability: Durability) -> Result<(), Fault> {
        let path = self.path(name);
        let attempt = format!("write {}", path.display());
        let draft = Draft::write(&self.path(DRAFTS), contents).or_setup(&attempt)?;
        if durability == Durability::OnDisk {
            draft.sync().or_setup(&attempt)?;
        }
        draft.rename_to(&path).or_setup(&attempt)
    }

    /// `None` if it is missing or damaged.
    pub fn read<T: DeserializeOwned>(&self, name: &str) -> Option<T> {
        serde_json::from_slice(&fs::read(self.path(name)).ok()?).ok()
    }

    pub fn record(&self) -> Result<Option<Record>, Problem> {
        let path = self.path(RECORD);
        match self.read::<Record>(RECORD) {
            Some(record) if record.format == FORMAT => Ok(Some(record)),
            None if !path.exists() => Ok(None),
            _ => Err(match self.read::<Version>(RECORD).filter(|found| found.format != FORMAT) {
                Some(Version { format }) => format!(
                    "{} has format {format}, and this gradelark reads format {FORMAT}; install a newer one",
                    self.folder.display()
                ),
                None => format!(
                    "{} is damaged; delete it and run `gradelark grade` again, which keeps results and marks",
                    path.display()
                ),
            }
            .into()),
        }
    }

    pub fn save_record(&self, record: &Record) -> Result<(), Fault> {
        self.write_durably(RECORD, &json(record))
    }

    pub fn graded(&self, student: &str) -> Option<Graded> {
        let graded: Graded = self.read(&result_file(student))?;
        (graded.format == FORMAT && graded.student == student).then_some(graded)
    }

    pub fn save_graded(&self, graded: &Graded) -> Result<(), Fault> {
        self.replace(&result_file(&graded.student), &json(graded), Durability::Cached)
    }

    pub fn result_time(&self, student: &str) -> Option<SystemTime> {
        self.path(&result_file(student)).metadata().ok()?.modified().ok()
    }

    /// Listing a folder makes a network file system look at it afresh.
    pub fn refresh(&self) {
        let _ = fs::read_dir(self.path(RESULTS)).map(|mut entries| entries.next());
    }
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

/// The id itself where that is safe in any file system and in a link.
fn file_stem(id: &str) -> String {
    let keeps = |c: char| c.is_alphanumeric() || "-_.@".contains(c);
    let stem: String = id.chars().map(|c| if keeps(c) { c } else { '-' }).take(50).collect();
    let stem = stem.trim_start_matches(['-', '.']);
    if stem == id { id.to_owned() } else { format!("{stem}+{:.12}", Hash::of(&id).to_string()) }
}

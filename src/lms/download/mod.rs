//! The submissions of a class: a plain folder, or the bulk download of an LMS.

mod attempts;
mod doubts;
mod level;
mod plain;
mod without_spec;

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::names::{squash, words};
use super::{SYSTEMS, Source, Student};
use crate::diagnostic::Diagnostic;
use crate::spec::Spec;
use crate::submission::{Bulk, Share, Submission};
pub use doubts::doubts_about;
pub use level::{Item, Level};
pub use without_spec::DownloadWithoutSpec;

pub struct Download {
    pub source: Source,
    /// Sorted by id.
    pub students: Vec<Student>,
    pub unclaimed: Vec<Unclaimed>,
    pub origin: Option<Origin>,
    /// Those who are known to have handed in nothing.
    pub absent: Vec<Student>,
    /// Those of each student, the oldest first.
    attempts: Vec<Vec<Attempt>>,
    bulk: Bulk,
    starter: Submission,
}

/// The assignment that work was pulled from.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Origin {
    pub address: String,
    /// The usual due time.
    pub due: Option<jiff::Timestamp>,
    pub zone: String,
}

/// A file of the download that belongs to nobody.
#[derive(Clone, Debug, Deserialize, PartialEq, Serialize)]
pub struct Unclaimed {
    pub path: String,
    pub why: String,
}

impl Unclaimed {
    /// Whether it could be what this student handed in.
    pub fn may_be_work_of(&self, student: &Student) -> bool {
        const PAPERWORK: [&str; 9] =
            ["csv", "tsv", "xls", "xlsx", "txt", "md", "json", "toml", "log"];
        let extension = self.path.rsplit_once('.').map(|(_, extension)| extension.to_lowercase());
        let path = squash(&self.path);
        !extension.is_some_and(|extension| PAPERWORK.contains(&&*extension))
            || student.names().any(|name| words(name).iter().all(|word| path.contains(word)))
    }
}

/// What the reader of one layout makes of a download.
#[derive(Default)]
pub struct Found {
    pub attempts: Vec<Attempt>,
    /// The entries that describe the work and are no part of it, such as receipts.
    pub metadata_entries: Vec<usize>,
    pub origin: Option<Origin>,
    pub absent: Vec<Student>,
}

/// What a student handed in at one time.
#[derive(Default)]
pub struct Attempt {
    pub student: Student,
    pub share: Share,
}

impl Download {
    /// `left_out` is what may lie in the folder without being anyone's work.
    pub fn open(path: &Path, spec: &Spec, left_out: &[PathBuf]) -> Result<Self, Diagnostic> {
        let bulk = Bulk::open(path, &[&spec.layout().private, left_out].concat())?;
        let own_name = path.file_stem().unwrap_or_default().to_string_lossy();
        let is_wrapped = |top: &Level, inner: &Level| plain::is_wrapped(top, inner, &own_name);
        let (source, found) = recognise(&Level::top(&bulk, &spec.files), is_wrapped)?;
        let unclaimed = unclaimed(&bulk, &found, source);
        let Found { attempts, origin, absent, .. } = found;
        let (students, attempts) = attempts::by_student(attempts, &spec.files).into_iter().unzip();
        let starter = spec.untouched_work();
        Ok(Self { source, students, unclaimed, origin, absent, attempts, bulk, starter })
    }

    /// Those of `students[index]`, the oldest first.
    pub fn attempts(&self, index: usize) -> &[Attempt] {
        &self.attempts[index]
    }

    /// The latest program of `students[index]`.
    pub fn submission(&self, index: usize, spec: &Spec) -> Result<Submission, Diagnostic> {
        let attempts = self.attempts(index);
        self.read(&attempts[attempts::latest(attempts, &spec.files)], spec)
    }

    /// An error concerns that attempt alone.
    pub fn read(&self, attempt: &Attempt, spec: &Spec) -> Result<Submission, Diagnostic> {
        let work = Submission::gather(&self.bulk, &attempt.share, &spec.layout())?;
        // An LMS saves a link, or text that was typed into it, as a web page.
        let is_page = |path: &str| path.ends_with(".html");
        let has_only_pages = work.own_files().next().is_some() && work.own_files().all(is_page);
        if has_only_pages && work.resolve(&spec.files[0]).is_none() {
            return Err("it is a link or typed text, which is in the download".into());
        }
        Ok(work)
    }

    /// Why a person must look at this work before it gets any score, if one must.
    pub fn obstacle(&self, work: &Submission, spec: &Spec) -> Option<Diagnostic> {
        doubts::obstacle(work, &spec.files, &self.starter)
    }
}

/// Finds the system whose layout this is. A download may have been wrapped in one or two folders.
/// `is_wrapped` says whether a plain class is in the only folder of `top`.
fn recognise(
    top: &Level,
    is_wrapped: impl Fn(&Level, &Level) -> bool,
) -> Result<(Source, Found), Diagnostic> {
    let mut systems = SYSTEMS.to_vec();
    systems.sort_by_key(|lms| lms.recognised_by());
    let inner = top.only_folder();
    let innermost = inner.as_ref().and_then(Level::only_folder);
    for level in [Some(top), inner.as_ref(), innermost.as_ref()].into_iter().flatten() {
        for &lms in &systems {
            if let Some(found) = lms.read_download(level)? {
                return Ok((Source::Lms(lms), found));
            }
        }
    }
    let class = inner.as_ref().filter(|inner| is_wrapped(top, inner));
    Ok((Source::Folder, plain::read(class.unwrap_or(top))))
}

fn unclaimed(bulk: &Bulk, found: &Found, source: Source) -> Vec<Unclaimed> {
    let mut is_claimed = vec![false; bulk.entries.len()];
    let parts = found.attempts.iter().flat_map(|attempt| &attempt.share.parts);
    for entry in parts.map(|part| part.entry).chain(found.metadata_entries.iter().copied()) {
        is_claimed[entry] = true;
    }
    let why = match source {
        Source::Folder => "it is not a student's folder, zip or source file".to_owned(),
        Source::Lms(lms) => {
            format!("its name is not one that {} gives to a student's file", lms.name())
        }
    };
    (bulk.entries.iter().zip(is_claimed))
        .filter(|(entry, is_claimed)| {
            !is_claimed && (!entry.is_folder() || entry.problem.is_some())
        })
        .map(|(entry, _)| Unclaimed {
            path: entry.path.clone(),
            why: entry.problem.as_ref().map_or_else(|| why.clone(), ToString::to_string),
        })
        .collect()
}

pub fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Regular expressions from which the tests of each system draw the names in a download.
#[cfg(test)]
pub mod samples {
    pub const FILE: &str = "[a-zé学][a-zA-Z0-9é学 _.-]{0,12}\\.py";
    pub const PERSON: &str = "[A-Zé学][a-zé学'-]{1,6} [A-Z][a-z]{1,6}";
    /// Pieces of names in any order.
    pub const JUMBLE: &str = "(_|_|-| - |\\.|[0-9]{1,4}|a|学|LATE|anon|text\\.html|_attempt_2026-03-04-21-05-09|_assignsubmission_|Mar 4, 2026 905 PM){0,12}";
}

//! The submissions of a class: a plain folder, or the bulk download of an LMS.

mod attempts;
mod blackboard;
mod brightspace;
mod canvas;
mod gradescope;
mod level;
mod moodle;
mod plain;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};

use level::Level;

use super::{Source, Student, Unclaimed};
use crate::spec::Spec;
use crate::submission::{Bulk, Share, Submission};

pub struct Download {
    pub source: Source,
    /// Sorted by id.
    pub students: Vec<Student>,
    pub unclaimed: Vec<Unclaimed>,
    /// One for each student.
    shares: Vec<Share>,
    bulk: Bulk,
}

/// What the reader of one layout makes of a download.
#[derive(Default)]
struct Found {
    attempts: Vec<Attempt>,
    /// The entries that describe the work and are no part of it, such as receipts.
    paperwork: Vec<usize>,
}

/// What a student handed in at one time.
#[derive(Default)]
struct Attempt {
    student: Student,
    share: Share,
}

impl Download {
    /// `left_out` is what may lie in the folder without being anyone's work.
    pub fn open(path: &Path, spec: &Spec, left_out: &[PathBuf]) -> Result<Self, String> {
        let bulk = Bulk::open(path, spec, left_out)?;
        let own_name = path.file_stem().unwrap_or_default().to_string_lossy();
        let (source, found) = recognise(&Level::top(&bulk, &spec.files), &own_name)?;
        let unclaimed = unclaimed(&bulk, &found, source);
        let (students, shares) = attempts::latest(found.attempts, &spec.files)
            .into_iter()
            .map(|attempt| (attempt.student, attempt.share))
            .unzip();
        Ok(Self { source, students, unclaimed, shares, bulk })
    }

    /// Reads the files of `students[index]`. An error concerns that student alone.
    pub fn submission(&self, index: usize, spec: &Spec) -> Result<Submission, String> {
        Submission::gather(&self.bulk, &self.shares[index], spec)
    }
}

fn recognise(top: &Level, own_name: &str) -> Result<(Source, Found), String> {
    let inner = top.only_folder();
    let innermost = inner.as_ref().and_then(Level::only_folder);
    for level in [Some(top), inner.as_ref(), innermost.as_ref()].into_iter().flatten() {
        if let Some(found) = gradescope::read(level)? {
            return Ok((Source::Gradescope, found));
        }
        // Canvas comes last, as its names are the least distinctive.
        let found = (moodle::read(level).map(|found| (Source::Moodle, found)))
            .or_else(|| blackboard::read(level).map(|found| (Source::Blackboard, found)))
            .or_else(|| brightspace::read(level).map(|found| (Source::Brightspace, found)))
            .or_else(|| canvas::read(level).map(|found| (Source::Canvas, found)));
        if let Some(found) = found {
            return Ok(found);
        }
    }
    let class = inner.as_ref().filter(|inner| plain::is_wrapped(top, inner, own_name));
    Ok((Source::Folder, plain::read(class.unwrap_or(top))))
}

fn unclaimed(bulk: &Bulk, found: &Found, source: Source) -> Vec<Unclaimed> {
    let mut is_claimed = vec![false; bulk.entries.len()];
    let parts = found.attempts.iter().flat_map(|attempt| &attempt.share.parts);
    for entry in parts.map(|part| part.entry).chain(found.paperwork.iter().copied()) {
        is_claimed[entry] = true;
    }
    let why = match source {
        Source::Folder => "it is not a student's folder, zip or source file".to_owned(),
        _ => format!("its name is not one that {source} gives to a student's file"),
    };
    (bulk.entries.iter().zip(is_claimed))
        .filter(|(entry, is_claimed)| {
            !is_claimed && (!entry.is_folder() || entry.problem.is_some())
        })
        .map(|(entry, _)| Unclaimed {
            path: entry.path.clone(),
            why: entry.problem.clone().unwrap_or_else(|| why.clone()),
        })
        .collect()
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

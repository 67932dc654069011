//! A download that no spec says anything about. Its files are taken as they come.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::level::Level;
use super::{Unclaimed, attempts, plain, recognise, unclaimed};
use crate::diagnostic::Diagnostic;
use crate::files::{Files, file_name};
use crate::lms::Student;
use crate::submission::{Bulk, Share, is_archive};

pub struct DownloadWithoutSpec {
    /// Sorted by id.
    pub students: Vec<Student>,
    pub unclaimed: Vec<Unclaimed>,
    /// The latest attempt of each.
    shares: Vec<Share>,
    bulk: Bulk,
}

impl DownloadWithoutSpec {
    /// `is_source` tells the files that are surely work. One that `may_be_single` is not expected to
    /// hold several students.
    pub fn open(
        path: &Path,
        left_out: &[PathBuf],
        is_source: fn(&str) -> bool,
        may_be_single: bool,
    ) -> Result<Self, Diagnostic> {
        let bulk = Bulk::open(path, left_out)?;
        let (wanted, own_name) = (usual_patterns(&bulk, is_source), path.file_stem());
        let is_wrapped = |top: &Level, inner: &Level| {
            let is_alone = top.items.iter().filter(|item| top.may_be_work(item)).count() == 1;
            is_alone && !may_be_single
                || plain::is_wrapped(top, inner, &own_name.unwrap_or_default().to_string_lossy())
        };
        let (source, found) = recognise(&Level::top(&bulk, &wanted), is_wrapped)?;
        let unclaimed = unclaimed(&bulk, &found, source);
        let with_latest = |(student, mut all): (Student, Vec<super::Attempt>)| {
            (student, all.swap_remove(attempts::latest(&all, &wanted)).share)
        };
        let (students, shares) =
            attempts::by_student(found.attempts, &wanted).into_iter().map(with_latest).unzip();
        Ok(Self { students, unclaimed, shares, bulk })
    }

    /// As [`Share::read`], for `students[index]`.
    pub fn files(
        &self,
        index: usize,
        is_chosen: impl FnMut(&str, u64) -> bool,
    ) -> Result<(Files, Option<Diagnostic>), Diagnostic> {
        self.shares[index].read(&self.bulk, is_chosen)
    }
}

/// In place of a spec's `files`: a pattern for each ending of source, and for the commonest ending.
fn usual_patterns(bulk: &Bulk, is_source: fn(&str) -> bool) -> Vec<String> {
    let mut counts: BTreeMap<String, usize> = BTreeMap::new();
    for entry in bulk.entries.iter().filter(|entry| !is_archive(&entry.path)) {
        if let Some((_, ending)) = file_name(&entry.path).rsplit_once('.') {
            *counts.entry(format!("*.{}", glob::Pattern::escape(ending))).or_default() += 1;
        }
    }
    let most = counts.values().copied().max().filter(|most| *most > 1);
    counts.retain(|pattern, count| is_source(pattern) || Some(*count) == most);
    counts.into_keys().collect()
}

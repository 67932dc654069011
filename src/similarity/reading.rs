//! Reads each student's texts, from a download or from a results folder.

use super::work::{MAX_FILE_BYTES, Mistake, Work, is_source, texts_of};
use crate::class::GradedWorks;
use crate::fault::Problem;
use crate::hash::Hash;
use crate::lms::DownloadWithoutSpec;
use crate::notebook::is_notebook;
use crate::parallel;
use crate::result::{Reason, TestResult};
use crate::sandbox::check_interrupt;
use crate::submission::is_document;

/// With its outputs, which are not compared.
const MAX_NOTEBOOK_BYTES: u64 = 24 << 20;

/// One student's files, and what kept any of them from being read.
#[derive(Default)]
pub struct Found {
    pub work: Work,
    pub too_large: Vec<String>,
    pub problem: Option<String>,
}

pub fn from_download(download: &DownloadWithoutSpec, student: usize) -> Found {
    let mut found = Found::default();
    let is_chosen = |path: &str, size: u64| {
        let is_notebook = is_notebook(path);
        let fits = size <= if is_notebook { MAX_NOTEBOOK_BYTES } else { MAX_FILE_BYTES as u64 };
        found.too_large.extend((!fits && is_source(path)).then(|| path.to_owned()));
        fits && (is_notebook || !is_document(path))
    };
    match download.files(student, is_chosen) {
        Ok((files, problem)) => {
            (found.work.files, found.problem) = (texts_of(files), problem.map(|it| it.message));
        }
        Err(problem) => found.problem = Some(problem.message),
    }
    found
}

/// Each with the hash of the submission.
pub fn from_results(class: &GradedWorks) -> Result<Vec<(Found, Hash)>, Problem> {
    parallel::map(class.students().len(), parallel::usual_jobs(), |(): &mut (), student| {
        check_interrupt()?;
        let graded = class.graded(student)?;
        let mut found = Found::default();
        for (path, text) in graded.files {
            match text {
                Some(text) => drop(found.work.files.insert(path, text)),
                None => found.too_large.extend(is_source(&path).then_some(path)),
            }
        }
        found.work.mistakes = graded.report.tests.iter().filter_map(mistake).collect();
        found.problem = graded.obstacle.filter(|_| found.work.files.is_empty());
        Ok((found, graded.submission))
    })
}

/// Only an answer says something of the code behind it. A missing function or an endless loop does not.
fn mistake(test: &TestResult) -> Option<Mistake> {
    use Reason::*;
    let answers = [WrongValue, WrongType, WrongText, WrongOdds, WrongDrawing, WrongPlot];
    let others = [Raised, UnlistedOutcome, FailedCheck, Checker];
    answers.iter().chain(&others).find(|reason| **reason == test.diagnosis.reason)?;
    Some(Mistake {
        key: GradedWorks::behaviour(test)?,
        words: format!("in “{}”: {}", test.name, test.diagnosis.headline()),
    })
}

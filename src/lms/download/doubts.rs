//! Whether the files that were found are the work that a student meant to hand in.

use crate::diagnostic::Diagnostic;
use crate::submission::{Submission, is_archive, is_document, is_source};
use crate::text::{clip, list};

const MOST_NAMED: usize = 3;

/// Why a score for these files might be no score for the student's work.
pub fn obstacle(work: &Submission, wanted: &[String], starter: &Submission) -> Option<Diagnostic> {
    let own = |file: &String| work.resolve(file).filter(|path| work.is_own(path));
    if wanted.iter().all(|file| own(file).is_none()) {
        let may_hold_work =
            |path: &&str| is_archive(path) || is_document(path) || is_source(wanted, path);
        let others: Vec<&str> = work.own_files().filter(may_hold_work).collect();
        let problem = format!("there is no {}, but it may be in {}", wanted[0], some_of(&others));
        return (!others.is_empty()).then(|| problem.into());
    }
    let text = |files: &Submission, file: &str| {
        Some(files.source(files.resolve(file)?)?.trim().to_owned())
    };
    let is_untouched = |file: &String| {
        text(work, file).is_some_and(|own| own.is_empty() || Some(own) == text(starter, file))
    };
    if let Some((rival, file)) = work.rivals.iter().find(|(_, file)| is_untouched(file)) {
        return Some(
            format!("{file} is the untouched starter, and the work may be in {rival}").into(),
        );
    }
    let archives: Vec<&str> =
        work.own_files().filter(|path| is_archive(path) && !starter.is_own(path)).collect();
    let is_all_untouched = wanted.iter().all(|file| own(file).is_none() || is_untouched(file));
    let problem = format!(
        "{} is the untouched starter, and the work may be in {}",
        wanted[0],
        some_of(&archives)
    );
    (is_all_untouched && !archives.is_empty()).then(|| problem.into())
}

/// What the instructor should know of work that was graded. Other versions matter only if it `has_failed`.
pub fn doubts_about(work: &Submission, has_failed: bool) -> Vec<String> {
    let renamed = work.renamed.iter().map(|(own, wanted)| format!("{own} was graded as {wanted}."));
    let rivals = work.rivals.iter().filter(|_| has_failed).take(MOST_NAMED);
    let rivals = rivals.map(|(rival, wanted)| {
        format!("{wanted} was graded, but {rival} may be another version of it.")
    });
    renamed.chain(rivals).collect()
}

fn some_of(paths: &[&str]) -> String {
    let named: Vec<String> = paths.iter().take(MOST_NAMED).map(|path| clip(path, 80)).collect();
    list(&named, "or")
}

//! Chooses the one attempt of each student that is graded.

use std::collections::BTreeMap;

use jiff::civil::DateTime;
use jiff::tz::TimeZone;

use super::Attempt;
use crate::diagnostic::Diagnostic;
use crate::lms::HandedIn;
use crate::submission::{holds, is_archive, is_source};

/// One attempt for each id, in the order of the ids.
pub fn latest(attempts: Vec<Attempt>, wanted: &[String]) -> Vec<Attempt> {
    let mut by_id: BTreeMap<String, Vec<Attempt>> = BTreeMap::new();
    for attempt in attempts {
        by_id.entry(attempt.student.id.clone()).or_default().push(attempt);
    }
    by_id.into_values().map(|attempts| choose(attempts, wanted)).collect()
}

fn choose(mut attempts: Vec<Attempt>, wanted: &[String]) -> Attempt {
    let total = attempts.len();
    attempts.sort_by_key(time);
    let is_unordered = attempts.iter().any(|attempt| time(attempt).is_none());
    // A report or a remark that was sent afterwards does not replace the program.
    let has_work =
        |attempt: &Attempt| has(attempt, |name| is_archive(name) || is_source(wanted, name));
    let index = attempts.iter().rposition(has_work).unwrap_or(total - 1);
    let mut chosen = attempts.remove(index);
    if total == 1 {
        return chosen;
    }
    if is_unordered && attempts.iter().any(has_work) {
        chosen.share.problem = Some(Diagnostic::new(format!(
            "there are {total} attempts whose times cannot be read; unpack the download and keep only the latest"
        )));
        return chosen;
    }
    let which = if index + 1 == total { "" } else { " that holds a program" };
    chosen.student.notes.push(format!("Of {total} attempts, the latest{which} was graded."));
    for file in wanted {
        let has_file = |attempt: &Attempt| has(attempt, |name| holds(file, name));
        if !has_file(&chosen) && !has(&chosen, is_archive) && attempts.iter().any(has_file) {
            chosen.student.notes.push(format!("Only an earlier attempt has a file named {file}."));
        }
    }
    chosen
}

fn has(attempt: &Attempt, fits: impl Fn(&str) -> bool) -> bool {
    attempt.share.parts.iter().any(|part| fits(&part.name))
}

fn time(attempt: &Attempt) -> Option<DateTime> {
    attempt.student.handed_in.map(|handed_in| match handed_in {
        HandedIn::At(moment) => TimeZone::UTC.to_datetime(moment),
        HandedIn::Local(time) => time,
    })
}

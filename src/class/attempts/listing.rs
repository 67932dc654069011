//! Puts a download's attempts beside the kept ones, and says which of them may count.

use std::collections::{BTreeMap, BTreeSet};

use jiff::Timestamp;

use super::ledger::{Kept, Ledger};
use crate::class::attachments::hash_of;
use crate::class::late::Lateness;
use crate::class::record::{Attempt, Record};
use crate::class::settings::Counted;
use crate::diagnostic::Diagnostic;
use crate::fault::Fault;
use crate::hash::Hash;
use crate::lms::{Download, HandedIn, Student};
use crate::parallel;
use crate::sandbox::check_interrupt;
use crate::spec::Spec;

/// A student of the class, with all that they have handed in.
#[derive(Clone)]
pub struct Submitter {
    pub student: Student,
    /// Their index in the download, unless they were only kept.
    index: Option<usize>,
    /// Their attempts there.
    found: Vec<Kept>,
}

/// Reads each attempt of the download. A student who goes by another id in the `earlier` record keeps that.
pub fn list(
    download: &Download,
    spec: &Spec,
    earlier: Option<&Record>,
) -> Result<Vec<Submitter>, Fault> {
    let mut ids: BTreeMap<&String, Vec<&String>> = BTreeMap::new();
    for student in earlier.iter().flat_map(|record| &record.entries).map(|entry| &entry.student) {
        for alias in student.aliases.iter().chain([&student.id]) {
            ids.entry(alias).or_default().push(&student.id);
        }
    }
    let added = Timestamp::from_second(Timestamp::now().as_second()).ok();
    parallel::map(download.students.len(), parallel::usual_jobs(), |(): &mut (), index| {
        check_interrupt()?;
        let mut student = download.students[index].clone();
        if let Some([id]) = ids.get(&student.id).map(Vec::as_slice)
            && download.students.binary_search_by_key(id, |other| &other.id).is_err()
        {
            student.aliases.push(std::mem::replace(&mut student.id, (*id).clone()));
        }
        let found = download.attempts(index).iter().map(|attempt| {
            let own = Student { id: student.id.clone(), ..attempt.student.clone() };
            let work = hash_of(&download.read(attempt, spec));
            Kept { added, ..Kept::new(work, own, attempt.has_program(&spec.files)) }
        });
        Ok(Submitter { found: found.collect(), student, index: Some(index) })
    })
}

impl Ledger {
    /// Takes in a download. Returns its students, and if it `is_added`, those who were there before.
    pub fn enrol(&mut self, mut submitters: Vec<Submitter>, is_added: bool) -> Vec<Submitter> {
        let found = submitters
            .iter()
            .map(|submitter| (submitter.student.id.clone(), submitter.found.clone()));
        self.take_in(&Vec::from_iter(found), is_added);
        if is_added {
            // A plain folder has no names.
            for Submitter { student, .. } in &mut submitters {
                let names = self.students[&student.id].iter().map(|it| it.student.name.clone());
                student.name = student.name.take().or(names.flatten().next_back());
            }
            let kept =
                self.left_out_of(submitters.iter().map(|submitter| &submitter.student)).into_iter();
            submitters.extend(kept.map(|student| Submitter {
                student,
                index: None,
                found: Vec::new(),
            }));
            submitters.sort_by(|one, other| one.student.id.cmp(&other.student.id));
        }
        submitters
    }

    /// Their attempts stay, and count again once a download has them.
    pub fn drop_students(
        &mut self,
        ids: &[String],
        submitters: &[Submitter],
    ) -> Result<(), Diagnostic> {
        for id in ids {
            if submitters.iter().any(|submitter| submitter.student.id == *id) {
                return Err(format!(
                    "{id} is in this download; take their work out of it, or leave out --drop"
                )
                .into());
            } else if !self.students.contains_key(id) {
                return Err(
                    format!("nobody has the id {id}; give --drop an id from grades.csv").into()
                );
            }
            self.dropped.insert(id.clone());
        }
        Ok(())
    }

    pub fn left_out_of<'a>(&self, class: impl Iterator<Item = &'a Student>) -> Vec<Student> {
        let ids = BTreeSet::from_iter(class.map(|student| &student.id));
        let others = self.students.iter().filter(|(id, _)| !ids.contains(id));
        let others = others.filter(|(id, _)| !self.dropped.contains(*id));
        others.map(|(_, attempts)| attempts[latest(attempts)].student.clone()).collect()
    }
}

impl Submitter {
    /// Their index in the download, and that of their attempt there with these files.
    pub fn source_of(&self, work: Hash) -> Option<(usize, usize)> {
        self.index.zip(self.found.iter().rposition(|attempt| attempt.work == work))
    }

    /// Their attempts, the oldest first, and notes on the choices. `listed` is a roster's hand-in time.
    pub fn attempts(
        &self,
        ledger: &mut Ledger,
        listed: Option<HandedIn>,
        (counted, is_added): (Counted, bool),
    ) -> (Vec<Attempt>, Vec<String>) {
        let known = ledger.students.get_mut(&self.student.id).expect("it was taken in");
        let newest = self.found.get(latest(&self.found)).and_then(|it| it.place_in(known));
        let place = newest.unwrap_or(latest(known));
        let timed = listed.map(|time| give_time(known, place, time, is_added));
        let mut order = Vec::from_iter(0..known.len());
        if known.iter().all(|attempt| attempt.handed_in.is_some()) {
            order.sort_by_key(|place| known[*place].handed_in.map(HandedIn::roughly));
        } else if known.iter().all(|attempt| attempt.student.upload_number.is_some()) {
            order.sort_by_key(|place| known[*place].student.upload_number);
        }
        let last = latest(&Vec::from_iter(order.iter().map(|place| known[*place].clone())));
        let chosen = newest.filter(|_| !is_added).unwrap_or(order[last]);
        let attempt = |&place: &usize| Attempt {
            work: known[place].work,
            handed_in: known[place].handed_in,
            added: known[place].added,
            lateness: Lateness::NoDueTime,
            is_latest: place == chosen,
            may_count: place == chosen || counted == Counted::Best,
        };
        let total = known.len();
        let note = match counted {
            _ if total == 1 => None,
            Counted::Best => Some(format!("Of {total} attempts, the best counts.")),
            Counted::Latest if known[chosen].work != known[order[last]].work => Some(
                "A later attempt is kept, but is not in this download. For that one to count, run again with --add.".into(),
            ),
            // Grading the work again after a change to it needs no remark.
            Counted::Latest if !is_added && self.found.len() == 1 => None,
            Counted::Latest if last + 1 < total => Some(format!(
                "Of {total} attempts, the latest that holds a program was graded. Look at the later one in `review`."
            )),
            Counted::Latest if newest.is_some_and(|it| it != chosen) => Some(format!(
                "Of {total} attempts, the latest was graded. This download has an earlier one."
            )),
            Counted::Latest => Some(format!("Of {total} attempts, the latest was graded.")),
        };
        (order.iter().map(attempt).collect(), note.into_iter().chain(timed.flatten()).collect())
    }
}

/// Gives a roster's one time to the attempt at `place`, unless it is another's. Returns a note if it is nobody's.
fn give_time(known: &mut [Kept], place: usize, listed: HandedIn, is_added: bool) -> Option<String> {
    let is_before = |time: Option<HandedIn>| time.is_some_and(|it| it.roughly() < listed.roughly());
    let own = known[place].clone();
    match known.iter_mut().find(|attempt| attempt.handed_in == Some(listed)) {
        _ if !is_added => {}
        // The roster was brought up to date before the new work was added.
        Some(holder) if own.handed_in.is_none() && is_before(holder.first_time) => {
            holder.handed_in = holder.first_time;
        }
        Some(_) => return None,
        None if own.student.handed_in.is_none() && is_before(own.handed_in) => {
            return Some("The roster now has a later hand-in time, but there is no new work, so the earlier time counts. Check that no download is missing.".into());
        }
        None => {}
    }
    known[place].handed_in = Some(listed);
    known[place].first_time.get_or_insert(listed);
    None
}

/// A report or a remark that was sent afterwards does not replace the program.
fn latest(attempts: &[Kept]) -> usize {
    attempts.iter().rposition(|it| it.has_program).unwrap_or(attempts.len().saturating_sub(1))
}

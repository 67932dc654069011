//! Reads all that a run of `grade` is given, and what its results folder holds already.

use std::collections::BTreeMap;
use std::path::PathBuf;

use super::attempts::{self, Ledger, Submitter};
use super::enrol::{self, Lists};
use super::grading::describe_tests;
use super::lists::{EXTENSIONS, List, ROSTER};
use super::record::{Entry, FORMAT, Record};
use super::request::{Request, Scope};
use super::settings::{GivenSettings, Settings};
use super::store::Store;
use crate::diagnostic::Diagnostic;
use crate::fault::Problem;
use crate::lms::{Download, Source, Student};

pub struct Input {
    pub download: Download,
    pub submitters: Vec<Submitter>,
    /// With the download's attempts in it.
    pub ledger: Ledger,
    pub record: Record,
    pub lists: Vec<List>,
}

impl Input {
    pub fn read(request: &Request, given: &GivenSettings, store: &Store) -> Result<Self, Problem> {
        let Request { assignment, launch, submissions, out, scope, is_added, .. } = *request;
        let earlier = store.record()?;
        let kept = earlier.as_ref().map(|it| it.settings.clone()).or_else(|| store.settings());
        let mut settings = kept.unwrap_or_default().updated(given.clone());
        let read = |option, path: &Option<PathBuf>, is_kept| {
            path.as_ref().map(|path| List::read(option, path, is_kept, store)).transpose()
        };
        let roster = read(ROSTER, &settings.roster, given.roster.is_none())?;
        let extensions = read(EXTENSIONS, &settings.extensions, given.extensions.is_none())?;
        // These may lie among the submissions, and are nobody's work.
        let no_work = [settings.roster.clone(), settings.extensions.clone(), Some(out.to_owned())];
        let no_work = Vec::from_iter(no_work.into_iter().flatten());
        let download = Download::open(submissions, &assignment.spec, &no_work)?;
        let added_to = earlier.as_ref().filter(|_| is_added);
        let source = join_sources(&download, added_to, &mut settings)?;
        let deadline = settings.late_rules().deadline(assignment.max_score())?;

        // Every shard must see the same class, whatever its own folder has held.
        let mut ledger = match scope {
            Scope::Shard(_) => Ledger::default(),
            Scope::Class | Scope::Task(_) => Ledger::read(store, earlier.as_ref())?,
        };
        let submitters = attempts::list(&download, &assignment.spec, added_to)?;
        ledger.drop_students(request.dropped, &submitters)?;
        let submitters = ledger.enrol(submitters, is_added);
        let absent = absent(&download, added_to);
        let lists = Lists {
            absent: &absent,
            deadline: deadline.as_ref(),
            roster: roster.as_ref(),
            extensions: extensions.as_ref(),
        };
        let mut entries =
            enrol::entries(&submitters, &mut ledger, lists, (settings.counted, is_added))?;
        if let Some(pulled) = earlier.as_ref().filter(|it| it.settings.origin.is_some()) {
            keep_first_scores(&mut entries, pulled);
        }
        let lists = Vec::from_iter(roster.into_iter().chain(extensions));
        let mut unclaimed = added_to.map(|record| record.unclaimed.clone()).unwrap_or_default();
        unclaimed.retain(|file| !download.unclaimed.contains(file));
        unclaimed.extend(download.unclaimed.iter().cloned());
        let record = Record {
            format: FORMAT,
            is_complete: false,
            shard: scope.part(),
            title: assignment.spec.title.clone(),
            max_score: assignment.max_score(),
            source,
            entries,
            lists: lists.iter().map(|list| list.usage(deadline.is_some())).collect(),
            settings,
            tests: describe_tests(assignment, launch)?,
            unclaimed,
            reference_failures: Vec::new(),
            left_out: ledger.left_out_of(submitters.iter().map(|submitter| &submitter.student)),
        };
        Ok(Self { download, submitters, ledger, record, lists })
    }
}

/// Where the class is from once it has this download. Notes in `settings` where that was pulled from.
fn join_sources(
    download: &Download,
    added_to: Option<&Record>,
    settings: &mut Settings,
) -> Result<Source, Diagnostic> {
    if let Some((old, new)) = settings.origin.as_ref().zip(download.origin.as_ref())
        && old.address != new.address
    {
        return Err(format!("these results are for {}; choose another --out", old.address).into());
    }
    settings.origin =
        download.origin.clone().or(settings.origin.take().filter(|_| added_to.is_some()));
    match added_to.map(|record| record.source) {
        Some(earlier) if !earlier.goes_with(download.source) => {
            Err("this download is from another LMS than the earlier ones; choose another --out"
                .into())
        }
        Some(earlier @ Source::Lms(_)) => Ok(earlier),
        _ => Ok(download.source),
    }
}

/// Those whom the LMS listed without work, in this download or in the pull that it is added to.
fn absent(download: &Download, added_to: Option<&Record>) -> Vec<Student> {
    match added_to.filter(|it| it.settings.origin.is_some() && download.origin.is_none()) {
        Some(pulled) => {
            let without_work = pulled.entries.iter().filter(|entry| !entry.has_work);
            without_work.map(|it| Student { notes: Vec::new(), ..it.student.clone() }).collect()
        }
        None => download.absent.clone(),
    }
}

/// A grade that someone gave in the LMS after the first pull must still show as a change after the next.
fn keep_first_scores(entries: &mut [Entry], earlier: &Record) {
    let students = earlier.entries.iter().map(|entry| &entry.student).chain(&earlier.left_out);
    let everyone = students.flat_map(|student| [student].into_iter().chain(&student.members));
    let scores = BTreeMap::from_iter(everyone.map(|it| (&it.id, it.score_in_lms)));
    let keep = |student: &mut Student| {
        student.score_in_lms = scores.get(&student.id).copied().unwrap_or(student.score_in_lms);
    };
    for Entry { student, .. } in entries {
        keep(student);
        student.members.iter_mut().for_each(keep);
    }
}

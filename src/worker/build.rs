//! Runs a spec's `build` on a submission.

use super::lane::Worker;
use crate::explain;
use crate::fault::{Fault, OrFault};
use crate::files::Files;
use crate::language::native::{self, Request};
use crate::language::{Progress, first_error};
use crate::limits::{Limit, Limits};
use crate::observation::{End, Stop};
use crate::random::RandomSource;
use crate::result::Verdict;
use crate::sandbox::signals;
use crate::spec::{Build, Spec};
use crate::submission::Submission;
use crate::text::clip;

pub enum Built {
    /// All that the folder held afterwards.
    Files(Files),
    /// The verdict for every test that needs the program.
    Failed(Box<Verdict>),
}

pub fn build(
    worker: &mut Worker,
    spec: &Spec,
    build: &Build,
    submission: &Submission,
) -> Result<Built, Fault> {
    worker.workspace.tools.check_all()?;
    worker.forget_incidents();
    let words = ["sh", "-c", &build.command].map(String::from);
    let files = without_programs(submission);
    let mut seen = run_on(worker, &files, &words, build.limits)?;
    match seen.end {
        End::Returned(_) => {
            let most =
                files.values().map(|file| file.len() as u64).sum::<u64>() + build.limits.disk;
            match worker.workspace.scratch.files(most).or_setup("read what the build made")? {
                Some(built) => return Ok(Built::Files(built)),
                None => seen.end = End::stopped(Stop::Limit(Limit::Disk)),
            }
        }
        End::Stopped(Stop::Signal(signals::KILL | signals::TERMINATE), _) => {
            return Err(Fault::Process("the build was killed from outside".into()));
        }
        _ => {}
    }
    let output = seen.stdout + &seen.stderr;
    let (errors, place) = first_error(&output);
    // A compiler that got as far as a line of the student's had what it needed.
    if !place.as_ref().is_some_and(|place| submission.is_own(&place.file)) {
        worker.check_incidents(&build.limits)?;
    }
    try_compilers(worker, build.limits)?;
    let missing =
        spec.files.iter().find(|file| submission.resolve(file).is_none() && output.contains(*file));
    let missing = missing.map(String::as_str);
    let verdict = explain::failed_build(submission, build, &seen.end, &errors, place, missing);
    Ok(Built::Failed(Box::new(verdict)))
}

/// A program that was handed in with its source might be taken for up to date. Its folder stays,
/// since the build may count on that.
fn without_programs(submission: &Submission) -> Files {
    let mut files = Files::new();
    for (path, contents) in &submission.files {
        if !(submission.is_own(path) && is_compiled(contents)) {
            files.insert(path.clone(), contents.clone());
        } else if let Some((folder, _)) = path.rsplit_once('/') {
            files.insert(format!("{folder}/.keep"), Vec::new());
        }
    }
    files
}

fn is_compiled(contents: &[u8]) -> bool {
    // How a program for Linux, a class file and a program for macOS begin.
    [b"\x7fELF", b"\xca\xfe\xba\xbe", b"\xcf\xfa\xed\xfe"]
        .iter()
        .any(|magic| contents.starts_with(*magic))
}

fn run_on(
    worker: &mut Worker,
    files: &Files,
    words: &[String],
    limits: Limits,
) -> Result<Progress, Fault> {
    worker.lay_other(files)?;
    match native::start(
        &worker.workspace,
        &Request { words, limits, seed: 0, now: None, input: Some(&[]) },
    )? {
        Ok(mut run) => run.advance(&mut RandomSource::default()),
        Err(_) => Err(Fault::Setup(format!("could not start `{}`", words[0]))),
    }
}

/// A compiler that rejects everything must fail nobody.
fn try_compilers(worker: &mut Worker, limits: Limits) -> Result<(), Fault> {
    if worker.compilers_passed {
        return Ok(());
    }
    for (compiler, trial) in worker.workspace.tools.trials() {
        let files = Files::from([(trial.file.to_owned(), trial.text.into())]);
        let seen = run_on(worker, &files, &[compiler.into(), trial.file.into()], limits)?;
        if !matches!(seen.end, End::Returned(_)) {
            let said = match first_error(&seen.stderr).0.first() {
                Some(line) => clip(line, 300),
                None => explain::describe_end(&seen.end, &limits),
            };
            return Err(Fault::Setup(format!(
                "`{compiler}` fails here on a program that is known to be right: {said}"
            )));
        }
    }
    worker.compilers_passed = true;
    Ok(())
}

//! Runs a spec's `build` once for a submission, and keeps what it made for every test.

use std::rc::Rc;

use super::{Runner, Verdict, explain};
use crate::fault::Fault;
use crate::files::Files;
use crate::limits::Limits;
use crate::native::{self, Request, Stretch};
use crate::observation::{End, Stop};
use crate::python::Worker;
use crate::result::{Evidence, Excerpt};
use crate::sandbox::signals;
use crate::spec::Build;
use crate::text::clip;

const LINES_SHOWN: usize = 20;

#[derive(Clone)]
pub enum Built {
    Files(Rc<Files>),
    Failed(Box<Verdict>),
}

/// The verdict for any test that needs the program, if it cannot be built.
pub fn failure(runner: &mut Runner) -> Result<Option<Verdict>, Fault> {
    if let (None, Some(build)) = (&runner.built, &runner.spec.build) {
        runner.built = Some(run(runner, build)?);
    }
    Ok(if let Some(Built::Failed(verdict)) = &runner.built {
        Some((**verdict).clone())
    } else {
        None
    })
}

fn run(runner: &mut Runner, build: &Build) -> Result<Built, Fault> {
    runner.worker.launch().tools.check_all()?;
    // A program that was handed in with its source might be taken for up to date.
    let mut files = runner.submission.files.clone();
    let compiled = files
        .extract_if(.., |path, contents| runner.submission.is_own(path) && is_compiled(contents));
    let folders: Vec<String> =
        compiled.filter_map(|(path, _)| Some(path.rsplit_once('/')?.0.to_owned())).collect();
    files.extend(folders.into_iter().map(|folder| (format!("{folder}/.keep"), Vec::new())));
    let words = ["sh", "-c", &build.command].map(String::from);
    let seen = run_on(runner.worker, &files, &words, build.limits)?;
    if let End::Returned(_) = seen.end {
        let made = runner.worker.files_in_folder(build.limits.disk);
        runner.worker.begin_submission();
        return Ok(Built::Files(Rc::new(made)));
    }
    if matches!(seen.end, End::Stopped(Stop::Signal(signals::KILL | signals::TERMINATE), _)) {
        return Err(Fault::Process("the build was killed from outside".into()));
    }
    runner.worker.check_room(&build.limits)?;
    try_compilers(runner.worker, build.limits)?;
    Ok(Built::Failed(Box::new(explain_failure(runner, build, &seen))))
}

fn is_compiled(contents: &[u8]) -> bool {
    // Linux, Java and macOS.
    [b"\x7fELF", b"\xca\xfe\xba\xbe", b"\xcf\xfa\xed\xfe"]
        .iter()
        .any(|magic| contents.starts_with(*magic))
}

fn run_on(
    worker: &mut Worker,
    files: &Files,
    words: &[String],
    limits: Limits,
) -> Result<Stretch, Fault> {
    worker.begin_submission();
    worker.fresh_folder(files)?;
    let started = worker.start_program(&Request { words, limits, seed: 0, input: Some(&[]) })?;
    started.map_err(|_| Fault::Setup(format!("could not start `{}`", words[0])))?.next()
}

/// A compiler that rejects everything must fail nobody.
fn try_compilers(worker: &mut Worker, limits: Limits) -> Result<(), Fault> {
    if worker.has_tried_compilers {
        return Ok(());
    }
    for (compiler, file, text) in worker.launch().tools.trials() {
        let files = Files::from([(file.to_owned(), text.into())]);
        let seen = run_on(worker, &files, &[compiler.into(), file.into()], limits)?;
        worker.begin_submission();
        if !matches!(seen.end, End::Returned(_)) {
            let said = native::first_error(&seen.stderr).0.first().map(|line| clip(line, 300));
            let said = said.unwrap_or_else(|| explain::describe_end(&seen.end, &limits));
            return Err(Fault::Setup(format!(
                "`{compiler}` fails here on a program that is known to be right: {said}"
            )));
        }
    }
    worker.has_tried_compilers = true;
    Ok(())
}

fn explain_failure(runner: &Runner, build: &Build, seen: &Stretch) -> Verdict {
    let output = format!("{}{}", seen.stdout, seen.stderr);
    let (lines, place) = native::first_error(&output);
    let traceback = explain::own_lines(runner, place.as_slice());
    let missing = runner
        .spec
        .files
        .iter()
        .find(|file| runner.submission.resolve(file).is_none() && output.contains(*file));
    let message = match (&seen.end, missing, traceback.first()) {
        (End::Stopped(..), ..) => {
            format!("Building your code {}.", explain::describe_end(&seen.end, &build.limits))
        }
        (_, Some(file), _) => explain::missing_file(runner, file),
        (_, _, Some(line)) => format!(
            "Your code does not compile. Start with the first error, at line {} of {}.",
            line.line, line.file
        ),
        _ => "Your code does not compile. Start with the first error.".into(),
    };
    let shown = &lines[..lines.len().min(LINES_SHOWN)];
    let compiler = Excerpt {
        lines_after: lines.len() - shown.len(),
        ..Excerpt::tail(&shown.join("\n"), LINES_SHOWN)
    };
    let compiler = (!shown.is_empty() && !matches!(seen.end, End::Stopped(..))).then_some(compiler);
    Verdict::fail(
        message,
        Evidence {
            step: Some(format!("$ {}", build.command)),
            compiler,
            traceback,
            ..Evidence::default()
        },
    )
}

//! Runs a student's doctests on their own code, and then on each faulty version of it.

use std::time::{Duration, Instant};

use super::Doctests;
use crate::explain::{self, Subject};
use crate::fault::Fault;
use crate::kinds::Test;
use crate::language::python::doctests::{self, Failed, Tally};
use crate::language::{self, Reach};
use crate::observation::{End, Frame, Observation, Stage, Typed};
use crate::random::RandomSource;
use crate::result::{Evidence, Excerpt, Message, Reason, Status, Verdict};
use crate::spec::{Document, RunSettings};
use crate::text::{count, percent};
use crate::transcript::Action;
use crate::worker::{Attempt, Runner};

const MAX_MUTANTS: usize = 80;

/// How the doctests did against the planted faults.
#[derive(Default)]
struct Catches {
    planted: usize,
    missed: Vec<Missed>,
}

/// A fault that went unnoticed.
struct Missed {
    /// To follow "They all still pass".
    when: Message,
    lines: String,
}

pub fn judge(settings: &Doctests, test: &Test, runner: &mut Runner) -> Result<Verdict, Fault> {
    let (submission, wanted) =
        (runner.submission, settings.file.as_ref().unwrap_or(&test.run.module));
    let Some(file) = submission.resolve(wanted) else {
        return Ok(
            explain::missing_file(submission, wanted).into_failure(submission, Evidence::default())
        );
    };
    let step = doctests::step(runner.salvage(file)?.text, file.ends_with(".py"));
    let examples = Examples { test, file, step: Action::Code(step) };

    let started = Instant::now();
    if let Some(failure) = examples.failure(runner, &test.run, "")? {
        return Ok(failure);
    }
    // A fault may loop for ever, and need not be given the whole limit to show that.
    let mut brief = test.run.clone();
    brief.limits.time = brief.limits.time.min(started.elapsed() * 5 + Duration::from_millis(200));
    if let Some(correct) = &settings.correct
        && let Some(failure) =
            examples.failure(runner, &overlaid(&test.run, correct), " on a correct solution")?
    {
        return Ok(failure);
    }
    if settings.catch == 0.0 {
        return Ok(Verdict::pass());
    }
    let catches = if settings.faulty.is_empty() {
        examples.try_mutants(runner, &brief, &settings.within)?
    } else {
        examples.try_faulty(runner, &brief, &settings.faulty)?
    };
    Ok(score(&catches, settings.catch, file))
}

/// `needed` is the share of faults that earns full credit.
fn score(Catches { planted, missed }: &Catches, needed: f64, file: &str) -> Verdict {
    if *planted == 0 {
        let message = format!("{file} has no code yet for its doctests to test.");
        return Verdict::fail(Reason::OwnTestsTooWeak, message, Evidence::default());
    }
    let caught = planted - missed.len();
    let share = caught as f64 / *planted as f64;
    let tally = format!(
        "Your doctests caught {caught} of {} planted in the code.",
        count(*planted, "fault")
    );
    if share + 1e-9 >= needed {
        return Verdict::new(Status::Pass, Reason::Passed, tally);
    }
    let Missed { when, lines } = &missed[0];
    let opening = format!("{tally} Full credit needs {}. They all still pass ", percent(needed));
    let message = Message::from(opening) + when.clone() + ": add an example that would fail.";
    let evidence = Evidence { mutant: Some(Excerpt::tail(lines, 30)), ..Evidence::default() };
    Verdict { credit: share / needed, ..Verdict::fail(Reason::OwnTestsTooWeak, message, evidence) }
}

/// The instructor's definitions replace the student's, whose other helpers stay.
fn overlaid(settings: &RunSettings, version: &Document) -> RunSettings {
    let setup = format!("{}\n{}", version.text, settings.setup.as_deref().unwrap_or_default());
    RunSettings { setup: Some(setup), ..settings.clone() }
}

/// The doctests of one file.
struct Examples<'s> {
    test: &'s Test,
    file: &'s str,
    /// It runs them all.
    step: Action,
}

impl Examples<'_> {
    /// Their tally, or how the run ended without one.
    fn run(
        &self,
        runner: &mut Runner,
        settings: &RunSettings,
    ) -> Result<Result<Tally, End>, Fault> {
        let mut attempt = Attempt::new(runner, settings, RandomSource::unwatched(settings))?;
        let mut no_input =
            |seen: &Observation| Ok(seen.typed.is_empty().then_some(Typed::EndOfInput));
        let seen = attempt.perform(&self.step, &mut no_input)?;
        attempt.close()?;
        Ok(doctests::read_tally(&seen.end).ok_or(seen.end))
    }

    /// `None` if there are examples that assert something, and all of them pass.
    fn failure(
        &self,
        runner: &mut Runner,
        settings: &RunSettings,
        against: &str,
    ) -> Result<Option<Verdict>, Fault> {
        let (file, submission) = (self.file, runner.submission);
        let tally = match self.run(runner, settings)? {
            Ok(tally) => tally,
            Err(end) => {
                let subject = format!("Running your doctests{against}");
                let accident =
                    self.test.explainer(runner).accident(Subject::Named(&subject), None, &end);
                let traceback = explain::own_lines(
                    submission,
                    &[end.frames(), accident.line.as_slice()].concat(),
                );
                let evidence = Evidence { traceback, ..Evidence::default() };
                return Ok(Some(Verdict::fail(accident.reason, accident.message, evidence)));
            }
        };
        if let Some(Failed { line, code, expected, got, .. }) = tally.failed.first() {
            let evidence = Evidence {
                step: Some(Action::Code(code.trim_end().to_owned()).to_string()),
                expected: Some(Excerpt::new(expected, None)),
                got: Some(Excerpt::new(got, None)),
                traceback: explain::own_lines(submission, &[Frame::at(file, *line)]),
                ..Evidence::default()
            };
            let message = Message::with_line(*line, |line| {
                format!("Your own doctest on line {line} of {file} fails{against}.")
            });
            return Ok(Some(Verdict::fail(Reason::OwnTestFails, message, evidence)));
        }
        if tally.asserting == 0 {
            let message = format!(
                "{file} has no doctest that checks anything. Write `>>> ` and a call in a docstring, with the result that it should give on the next line."
            );
            return Ok(Some(Verdict::fail(Reason::OwnTestsTooWeak, message, Evidence::default())));
        }
        Ok(None)
    }

    /// An example that asserts nothing earns nothing, even if the fault makes it crash.
    fn catch(&self, runner: &mut Runner, settings: &RunSettings) -> Result<bool, Fault> {
        match self.run(runner, settings)? {
            Ok(tally) => Ok(tally.failed.iter().any(|example| example.asserts)),
            Err(End::NotRun(Stage::Setup, _)) if settings.setup != self.test.run.setup => {
                Err(Fault::Spec("a faulty version cannot be loaded".into()))
            }
            Err(_) => Ok(true),
        }
    }

    fn try_faulty(
        &self,
        runner: &mut Runner,
        settings: &RunSettings,
        versions: &[Document],
    ) -> Result<Catches, Fault> {
        let mut missed = Vec::new();
        for version in versions {
            if !self.catch(runner, &overlaid(settings, version))? {
                missed.push(Missed {
                    when: "with this faulty version".into(),
                    lines: version.text.clone(),
                });
            }
        }
        Ok(Catches { planted: versions.len(), missed })
    }

    fn try_mutants(
        &self,
        runner: &mut Runner,
        settings: &RunSettings,
        within: &[String],
    ) -> Result<Catches, Fault> {
        let mut catches = Catches::default();
        let Some(file) = runner.submission.resolve(&settings.module) else { return Ok(catches) };
        let syntax = language::parse_or_default(file, runner.salvage(file)?.text);
        let (text, mutants) = (syntax.text(), syntax.mutants(Reach::Definitions(within)));
        let mut catch_in = |text: String| {
            let changed = runner.submission.with_file(file, text);
            let caught =
                self.catch(&mut Runner::new(runner.spec, &changed, runner.worker), settings);
            runner.worker.begin_submission();
            caught
        };
        // Examples that fail on any edit at all, by looking at the source, have caught nothing.
        let fail_on_any_edit = catch_in(format!("{text}\npass\n"))?;
        for mutant in mutants.iter().step_by(mutants.len().div_ceil(MAX_MUTANTS).max(1)) {
            catches.planted += 1;
            if fail_on_any_edit || !catch_in(mutant.apply(text))? {
                let (line, before, after) = mutant.lines(text);
                catches.missed.push(Missed {
                    when: Message::with_line(line, |line| {
                        format!("when line {line} of {file} is changed like this")
                    }),
                    lines: signed("-", &before) + &signed("+", &after),
                });
            }
        }
        Ok(catches)
    }
}

/// As the lines of a diff.
fn signed(sign: &str, text: &str) -> String {
    text.trim_start().lines().map(|line| format!("{sign} {line}\n")).collect()
}

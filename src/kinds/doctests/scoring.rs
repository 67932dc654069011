//! Runs a student's doctests on their own code, and then on each faulty version of it.

use std::time::{Duration, Instant};

use super::Doctests;
use crate::explain::{self, Subject};
use crate::fault::Fault;
use crate::kinds::Test;
use crate::language::python::doctests::{self, Failed, Steps, Tally};
use crate::language::{self, Reach};
use crate::limits::Limit;
use crate::observation::{End, Frame, Observation, Stage, Stop, Typed};
use crate::random::RandomSource;
use crate::result::{Evidence, Excerpt, Message, Reason, Status, Verdict};
use crate::spec::{Document, RunSettings};
use crate::text::{count, percent};
use crate::transcript::Action;
use crate::value::Value;
use crate::worker::{Attempt, Runner};

const MAX_MUTANTS: usize = 80;
/// After this many, the other examples are not tried on that fault.
const MAX_SLOW_EXAMPLES: usize = 3;
/// Where a faulty version is laid.
const FAULTY: &str = "_faulty.py";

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
    let steps = Steps::new(runner.salvage(file)?.text, file.ends_with(".py"));
    let examples = Examples { test, file, steps };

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
        let Some(catches) = examples.try_mutants(runner, &brief, &settings.within)? else {
            let message = "The code is too tangled to plant faults in, so a marker will read it.";
            return Ok(Verdict::manual(Reason::Undecidable, message));
        };
        catches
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
    steps: Steps,
}

impl Examples<'_> {
    /// Their tally, or how the run ended without one.
    fn run(
        &self,
        runner: &mut Runner,
        settings: &RunSettings,
    ) -> Result<Result<Tally, End>, Fault> {
        let mut attempt = Attempt::new(runner, settings, RandomSource::unwatched(settings))?;
        let end = perform(&mut attempt, self.steps.all())?;
        attempt.close()?;
        Ok(doctests::read_tally(&end).ok_or(end))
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

    /// Whether the examples notice a fault. One that asserts nothing earns nothing, even if the
    /// fault makes it crash.
    fn catch(&self, runner: &mut Runner, settings: &RunSettings) -> Result<bool, Fault> {
        match self.run(runner, settings)? {
            Ok(tally) => Ok(tally.failed.iter().any(|example| example.asserts)),
            Err(end) if is_slow(&end) && !is_in_a_loop(runner, &end) => {
                self.catch_one_by_one(runner, settings)
            }
            Err(_) => Ok(true),
        }
    }

    /// For a faulty version that was only slow. Being slow is not what is wrong with it, so each
    /// example gets the test's whole time, and one that needs more catches nothing.
    fn catch_one_by_one(&self, runner: &mut Runner, settings: &RunSettings) -> Result<bool, Fault> {
        let settings = RunSettings { limits: self.test.run.limits, ..settings.clone() };
        let mut attempt = Attempt::new(runner, &settings, RandomSource::unwatched(&settings))?;
        let End::Returned(Value::List(asserts)) = perform(&mut attempt, self.steps.split())? else {
            return attempt.close().map(|_| false);
        };
        let (mut is_caught, mut slow) = (false, 0);
        for (index, asserts) in asserts.iter().enumerate() {
            attempt.renew();
            let end = perform(&mut attempt, Steps::one(index))?;
            let is_only_slow = is_slow(&end) && !is_in_a_loop(attempt.runner, &end);
            let has_failed =
                doctests::read_tally(&end).is_none_or(|tally| !tally.failed.is_empty());
            is_caught = has_failed && !is_only_slow && *asserts == Value::Bool(true);
            slow += usize::from(is_only_slow);
            if is_caught || slow == MAX_SLOW_EXAMPLES {
                break;
            }
        }
        attempt.close().map(|_| is_caught)
    }

    fn try_faulty(
        &self,
        runner: &mut Runner,
        settings: &RunSettings,
        versions: &[Document],
    ) -> Result<Catches, Fault> {
        // As a file of the submission, it shows in tracebacks.
        let setup = format!(
            "{}\n{}",
            doctests::overlay(FAULTY),
            settings.setup.as_deref().unwrap_or_default()
        );
        let settings = RunSettings { setup: Some(setup), ..settings.clone() };
        let mut missed = Vec::new();
        for version in versions {
            let is_caught = with_file(runner, FAULTY, version.text.clone(), |runner| {
                let mut attempt =
                    Attempt::new(runner, &settings, RandomSource::unwatched(&settings))?;
                if let End::NotRun(Stage::Setup, _) = perform(&mut attempt, "None".into())? {
                    let name = version.path.display();
                    return Err(Fault::Spec(format!("the faulty version {name} cannot be loaded")));
                }
                attempt.close()?;
                self.catch(runner, &settings)
            })?;
            if !is_caught {
                missed.push(Missed {
                    when: "with this faulty version".into(),
                    lines: version.text.clone(),
                });
            }
        }
        Ok(Catches { planted: versions.len(), missed })
    }

    /// `None` if the code cannot be read.
    fn try_mutants(
        &self,
        runner: &mut Runner,
        settings: &RunSettings,
        within: &[String],
    ) -> Result<Option<Catches>, Fault> {
        let mut catches = Catches::default();
        let Some(file) = runner.submission.resolve(&settings.module) else {
            return Ok(Some(catches));
        };
        let syntax = language::parse_or_default(file, runner.salvage(file)?.text);
        if !syntax.is_parsed() {
            return Ok(None);
        }
        let (text, mutants) = (syntax.text(), syntax.mutants(Reach::Definitions(within)));
        let mut catch_in =
            |text| with_file(runner, file, text, |runner| self.catch(runner, settings));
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
        Ok(Some(catches))
    }
}

fn perform(attempt: &mut Attempt, step: String) -> Result<End, Fault> {
    let mut no_input = |seen: &Observation| Ok(seen.typed.is_empty().then_some(Typed::EndOfInput));
    Ok(attempt.perform(&Action::Code(step), &mut no_input)?.end)
}

/// Does `work` on the submission with one file changed or added.
fn with_file<T>(
    runner: &mut Runner,
    file: &str,
    text: String,
    work: impl FnOnce(&mut Runner) -> T,
) -> T {
    let changed = runner.submission.with_file(file, text);
    let result = Runner::new(runner.spec, &changed, runner.worker).under(runner.conditions, work);
    runner.worker.begin_submission();
    result
}

fn is_slow(end: &End) -> bool {
    matches!(end, End::Stopped(Stop::Limit(Limit::Time), _))
}

/// Whether it was stopped in a loop that may never end. Recursion and other loops do end.
fn is_in_a_loop(runner: &Runner, end: &End) -> bool {
    end.frames().last().is_some_and(|frame| {
        let text = runner.submission.source(&frame.file).unwrap_or_default();
        language::parse_or_default(&frame.file, text).loop_start(frame.line).is_some()
    })
}

/// As the lines of a diff.
fn signed(sign: &str, text: &str) -> String {
    text.trim_start().lines().map(|line| format!("{sign} {line}\n")).collect()
}

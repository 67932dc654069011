//! Judges a `doctests` test: the student's own examples must pass, and must notice planted faults.

use std::time::{Duration, Instant};

use num_traits::ToPrimitive;

use super::attempt::Attempt;
use super::{Dice, Runner, Verdict, explain};
use crate::fault::Fault;
use crate::observation::{End, Frame, Stage, Typed};
use crate::result::{Evidence, Excerpt, Status};
use crate::source::{Reach, Source, mutants};
use crate::spec::{Doctests, RunSettings, Test};
use crate::text::{count, percent};
use crate::transcript::Action;
use crate::value::Value;

const MAX_MUTANTS: usize = 80;

/// What came of running the examples once.
enum Examples {
    Ran { asserting: usize, failed: Vec<Failed> },
    Broke(End),
}

struct Failed {
    line: usize,
    code: String,
    expected: String,
    got: String,
    asserts: bool,
}

/// A fault that went unnoticed, in words and as lines to show.
struct Survivor(String, String);

pub fn judge(runner: &mut Runner, test: &Test, doctests: &Doctests) -> Result<Verdict, Fault> {
    let (submission, wanted) =
        (runner.submission, doctests.file.as_ref().unwrap_or(&test.run.module));
    let Some(file) = submission.resolve(wanted) else {
        return Ok(Verdict::fail(explain::missing_file(runner, wanted), Evidence::default()));
    };
    let is_python = file.ends_with(".py");
    let text = if is_python {
        runner.salvage(file)?.source.clone()
    } else {
        submission.source(file).unwrap_or_default()
    };
    let agent = "__import__('_gradelark.doctests').doctests";
    let step = format!(
        "{agent}.run({agent}.find({}, {}), globals())",
        Value::Str(text),
        Value::Bool(is_python)
    );
    let suite = Suite { test, file, step: Action::Code(step) };

    let started = Instant::now();
    if let Some(verdict) = suite.must_pass(runner, &test.run, "")? {
        return Ok(verdict);
    }
    // A fault may loop for ever, and need not be given the whole limit to show that.
    let mut brief = test.run.clone();
    brief.limits.time = brief.limits.time.min(started.elapsed() * 5 + Duration::from_millis(200));
    if let Some(correct) = &doctests.correct
        && let Some(verdict) = suite.must_pass(
            runner,
            &overlaid(&test.run, &correct.text),
            " on a correct solution",
        )?
    {
        return Ok(verdict);
    }
    if doctests.catch == 0.0 {
        return Ok(Verdict::pass());
    }
    let (total, survivors) = if doctests.faulty.is_empty() {
        suite.try_mutants(runner, &brief, &doctests.within)?
    } else {
        suite.try_faulty(runner, &brief, doctests)?
    };
    if total == 0 {
        return Ok(Verdict::fail(
            format!("{file} has no code yet for its doctests to test."),
            Evidence::default(),
        ));
    }
    let caught = total - survivors.len();
    let share = caught as f64 / total as f64;
    let tally =
        format!("Your doctests caught {caught} of {} planted in the code.", count(total, "fault"));
    let Some(Survivor(what, lines)) =
        survivors.into_iter().next().filter(|_| share + 1e-9 < doctests.catch)
    else {
        return Ok(Verdict::new(Status::Pass, tally));
    };
    let message = format!(
        "{tally} Full credit needs {}. They all still pass {what}: add an example that would fail.",
        percent(doctests.catch)
    );
    let evidence = Evidence { mutant: Some(Excerpt::tail(&lines, 30)), ..Evidence::default() };
    Ok(Verdict { credit: share / doctests.catch, ..Verdict::fail(message, evidence) })
}

/// The instructor's definitions replace the student's, whose other helpers stay.
fn overlaid(settings: &RunSettings, source: &str) -> RunSettings {
    RunSettings {
        setup: Some(format!("{source}\n{}", settings.setup.as_deref().unwrap_or_default())),
        ..settings.clone()
    }
}

struct Suite<'s> {
    test: &'s Test,
    file: &'s str,
    step: Action,
}

impl Suite<'_> {
    fn run(&self, runner: &mut Runner, settings: &RunSettings) -> Result<Examples, Fault> {
        let mut attempt = Attempt::new(runner, settings, Dice::unwatched(settings))?;
        let seen = attempt
            .perform(&self.step, &|seen| Ok(seen.typed.is_empty().then_some(Typed::EndOfInput)))?;
        attempt.close()?;
        Ok(read_answer(&seen.end).unwrap_or(Examples::Broke(seen.end)))
    }

    /// The verdict, unless there are examples that assert something and all of them pass.
    fn must_pass(
        &self,
        runner: &mut Runner,
        settings: &RunSettings,
        against: &str,
    ) -> Result<Option<Verdict>, Fault> {
        let file = self.file;
        Ok(Some(match self.run(runner, settings)? {
            Examples::Broke(end) => {
                let (message, place) = explain::accident(
                    runner,
                    self.test,
                    &format!("Running your doctests{against}"),
                    None,
                    &end,
                );
                let traceback =
                    explain::own_lines(runner, &[end.frames(), place.as_slice()].concat());
                Verdict::fail(message, Evidence { traceback, ..Evidence::default() })
            }
            Examples::Ran { failed, .. } if !failed.is_empty() => {
                let Failed { line, code, expected, got, .. } = &failed[0];
                let evidence = Evidence {
                    step: Some(Action::Code(code.trim_end().to_owned()).to_string()),
                    expected: Some(Excerpt::new(expected, None)),
                    got: Some(Excerpt::new(got, None)),
                    traceback: explain::own_lines(
                        runner,
                        &[Frame { file: file.to_owned(), line: *line, function: String::new() }],
                    ),
                    ..Evidence::default()
                };
                Verdict::fail(
                    format!("Your own doctest on line {line} of {file} fails{against}."),
                    evidence,
                )
            }
            Examples::Ran { asserting: 0, .. } => {
                let message = format!(
                    "{file} has no doctest that checks anything. Write `>>> ` and a call in a docstring, with the result that it should give on the next line."
                );
                Verdict::fail(message, Evidence::default())
            }
            Examples::Ran { .. } => return Ok(None),
        }))
    }

    /// An example that asserts nothing earns nothing, even if the fault makes it crash.
    fn catches(&self, runner: &mut Runner, settings: &RunSettings) -> Result<bool, Fault> {
        Ok(match self.run(runner, settings)? {
            Examples::Ran { failed, .. } => failed.iter().any(|example| example.asserts),
            Examples::Broke(End::NotRun(Stage::Setup, _))
                if settings.setup != self.test.run.setup =>
            {
                return Err(Fault::Spec("a faulty version cannot be loaded".into()));
            }
            Examples::Broke(_) => true,
        })
    }

    fn try_faulty(
        &self,
        runner: &mut Runner,
        settings: &RunSettings,
        doctests: &Doctests,
    ) -> Result<(usize, Vec<Survivor>), Fault> {
        let mut survivors = Vec::new();
        for faulty in &doctests.faulty {
            if !self.catches(runner, &overlaid(settings, &faulty.text))? {
                survivors.push(Survivor("with this faulty version".into(), faulty.text.clone()));
            }
        }
        Ok((doctests.faulty.len(), survivors))
    }

    fn try_mutants(
        &self,
        runner: &mut Runner,
        settings: &RunSettings,
        within: &[String],
    ) -> Result<(usize, Vec<Survivor>), Fault> {
        let Some(file) = runner.submission.resolve(&settings.module) else {
            return Ok((0, Vec::new()));
        };
        let source = Source::parse(runner.salvage(file)?.source.clone());
        let all = mutants(&source, Reach::Definitions(within));
        let chosen = all.iter().step_by(all.len().div_ceil(MAX_MUTANTS).max(1));
        let mut catches = |text: String| {
            let changed = runner.submission.with_file(file, text);
            let caught =
                self.catches(&mut Runner::new(runner.spec, &changed, runner.worker), settings);
            runner.worker.begin_submission();
            caught
        };
        // Examples that fail on any edit at all, by looking at the source, have caught nothing.
        let cries_wolf = catches(format!("{}\npass\n", source.text))?;
        let (mut total, mut survivors) = (0, Vec::new());
        for mutant in chosen {
            total += 1;
            if cries_wolf || !catches(mutant.apply(&source.text))? {
                let (line, before, after) = mutant.lines(&source.text);
                let signed = |sign: &str, text: &str| {
                    text.lines().map(|line| format!("{sign} {line}\n")).collect::<String>()
                };
                let lines = signed("-", before.trim_start()) + &signed("+", after.trim_start());
                survivors.push(Survivor(
                    format!("when line {line} of {file} is changed like this"),
                    lines,
                ));
            }
        }
        Ok((total, survivors))
    }
}

fn read_answer(end: &End) -> Option<Examples> {
    let End::Returned(Value::Tuple(answer)) = end else { return None };
    let [Value::Int(asserting), Value::List(failed)] = &answer[..] else { return None };
    let read_failure = |failure: &Value| {
        let Value::Tuple(fields) = failure else { return None };
        let [
            Value::Int(line),
            Value::Str(code),
            Value::Str(expected),
            Value::Str(got),
            Value::Bool(asserts),
        ] = &fields[..]
        else {
            return None;
        };
        Some(Failed {
            line: line.to_usize()?,
            code: code.clone(),
            expected: expected.clone(),
            got: got.clone(),
            asserts: *asserts,
        })
    };
    Some(Examples::Ran {
        asserting: asserting.to_usize()?,
        failed: failed.iter().map(read_failure).collect::<Option<_>>()?,
    })
}

//! `drawing`: what the steps leave in the turtle window must match the recorded picture.

use std::rc::Rc;

use schemars::JsonSchema;
use serde::Deserialize;
use toml::Spanned;

use super::kind::{Examines, Input, Kind, Test};
use super::reading::number;
use super::reading::{ReadKind, Reading};
use super::recording::Recorder;
use super::recording::{Finding, Overwrite, old_snapshot};
use super::steps::{DEPENDS_ON_THE_DATE, StepRunner, denial, far_apart_dates};
use crate::diagnostic::Diagnostic;
use crate::drawing::{self, Window, svg};
use crate::fault::Fault;
use crate::judge::drawing::{CompareOptions, DifferenceKind, compare};
use crate::judge::{Difference, StepRun};
use crate::observation::End;
use crate::random::RandomSource;
use crate::result::{Evidence, Picture, Reason, Status};
use crate::result::{Label, Verdict};
use crate::spec::snapshot::Snapshot;
use crate::spec::{Document, Mode};
use crate::transcript::Transcript;
use crate::worker::Runner;

pub struct Drawing {
    /// The steps that draw it.
    transcript: Transcript,
    snapshot: Snapshot,
    /// `None` in a spec that was loaded for recording.
    expected: Option<Window>,
    options: CompareOptions,
}

#[derive(Deserialize, JsonSchema)]
pub struct Keys {
    /// Steps whose turtle drawing must match the recorded one.
    #[schemars(with = "Option<String>")]
    drawing: Option<Spanned<String>>,
    /// How far a drawing may be off.
    #[schemars(with = "Option<f64>")]
    pixels: Option<Spanned<f64>>,
    /// Whether a drawing's colours count.
    colors: Option<bool>,
}

/// What a run of the steps left in the window.
struct Drawn {
    window: Rc<Window>,
    is_random: bool,
}

impl ReadKind for Drawing {
    const KEY: &'static str = "drawing";
    type Keys = Keys;

    fn read(keys: Keys, defaults: Keys, test: &mut Reading) -> Result<Option<Self>, Diagnostic> {
        let Some(steps) = keys.drawing else { return Ok(None) };
        let (document, usual) = (&test.spec.document, CompareOptions::default());
        let transcript = document.transcript(steps.get_ref(), &steps.span())?;
        let options = CompareOptions {
            tolerance: number(document, "pixels", keys.pixels.or(defaults.pixels))?
                .unwrap_or(usual.tolerance),
            colors: keys.colors.or(defaults.colors).unwrap_or(usual.colors),
        };
        test.run.watches_window = true;
        test.matching.mode = Mode::None;
        let snapshot = test.snapshot(&transcript.text)?;
        let expected = snapshot.recorded.as_ref().map(read_window).transpose()?;
        Ok(Some(Self { transcript, snapshot, expected, options }))
    }
}

impl Kind for Drawing {
    fn examines(&self) -> Examines<'_> {
        Examines::Window
    }

    fn inputs(&self) -> Vec<Input<'_>> {
        vec![Input::Snapshot(&self.snapshot)]
    }

    fn gives_away(&self) -> Option<&'static str> {
        None
    }

    fn record(
        &self,
        test: &Test,
        runner: &mut Runner,
        recorder: &mut Recorder,
    ) -> Result<(), Fault> {
        let drawn = match runner.retrying(|runner| self.draw(test, runner))? {
            Ok(drawn) => drawn,
            Err(verdict) => {
                return Err(Fault::Spec(format!("the reference fails here: {}", verdict.message)));
            }
        };
        if drawn.is_random && test.run.seed.is_none() {
            return Err(Fault::Spec("the reference draws random numbers, so its picture would fail right programs; use a checker, or write out a `seed`".into()));
        }
        self.refuse_if_not_its_own(&drawn.window, test, runner)?;
        let old = old_snapshot(runner.spec, &self.snapshot)?;
        if old.text.starts_with(&self.snapshot.header)
            && let Ok(recorded) = read_window(&old)
        {
            let verdict = self.compare(&recorded, &drawn.window);
            if verdict.status != Status::Fail {
                return Ok(());
            }
            if recorder.overwrite == Overwrite::Bare {
                recorder.find(Finding::Differs(Box::new(verdict)));
                return Ok(());
            }
        }
        recorder.rewrite_file(old, self.snapshot.header.clone() + &drawing::print(&drawn.window));
        Ok(())
    }

    fn judge(&self, test: &Test, runner: &mut Runner) -> Result<Verdict, Fault> {
        let Some(expected) = &self.expected else {
            return Err(Fault::Spec("the drawing is not recorded".into()));
        };
        match self.draw(test, runner)? {
            Ok(drawn) => Ok(self.compare(expected, &drawn.window)),
            Err(mut verdict) => {
                if let Some(evidence) = &mut verdict.evidence {
                    evidence.pictures.insert(0, Picture::new(Label::Expected, svg(expected)));
                }
                Ok(verdict)
            }
        }
    }

    fn preload(&self) -> &'static [&'static str] {
        &["turtle"]
    }
}

impl Drawing {
    /// What the steps drew, or how they failed.
    fn draw(&self, test: &Test, runner: &mut Runner) -> Result<Result<Drawn, Verdict>, Fault> {
        let steps = &self.transcript.steps;
        // What a step returns is its own affair, as long as it ends well.
        let went_wrong = |run: &StepRun| match run.difference {
            None => false,
            Some(Difference::Ending) => !matches!(run.seen.end, End::Returned(_)),
            Some(_) => true,
        };
        let random = RandomSource::seeded(&test.run);
        let (runs, random) = StepRunner::new(test, runner)
            .run(steps, &random, |runs| !runs.last().is_some_and(went_wrong))?;
        if let Some(index) = runs.iter().position(went_wrong) {
            return Ok(Err(test.explainer(runner).failed_step(&steps[..=index], &runs[index])));
        }
        Ok(match runs.iter().rev().find_map(|run| run.seen.window.clone()) {
            Some(window) => Ok(Drawn { window, is_random: !random.draws.is_empty() }),
            None => Err(Verdict::fail(
                Reason::WrongDrawing,
                "Your code never opened a turtle window.",
                self.evidence(),
            )),
        })
    }

    /// A fault of the spec, if the picture is the sandbox's doing or the day's.
    fn refuse_if_not_its_own(
        &self,
        today: &Window,
        test: &Test,
        runner: &mut Runner,
    ) -> Result<(), Fault> {
        for conditions in far_apart_dates() {
            let drawn = runner
                .under(conditions, |runner| runner.retrying(|runner| self.draw(test, runner)))?;
            if let Some(denied) = runner.worker.incidents().denied() {
                let objection = denial(denied);
                return Err(Fault::Spec(format!("{}; {}", objection.why, objection.mend)));
            }
            let is_same =
                drawn.is_ok_and(|drawn| self.compare(today, &drawn.window).status != Status::Fail);
            if !is_same && test.run.now.is_none() {
                let (why, mend) = DEPENDS_ON_THE_DATE;
                return Err(Fault::Spec(format!("{why}; {mend}")));
            }
        }
        Ok(())
    }

    fn compare(&self, expected: &Window, got: &Window) -> Verdict {
        let Some(difference) = compare(expected, got, self.options) else { return Verdict::pass() };
        let pictures =
            vec![Picture::new(Label::Expected, svg(expected)), Picture::new(Label::Got, svg(got))];
        let evidence = Evidence { pictures, ..self.evidence() };
        if difference.kind == DifferenceKind::Undecided {
            let message = "The drawing is too intricate to compare, so a marker will look at it.";
            return Verdict::manual(Reason::Undecidable, message).shown_by(evidence);
        }
        let message = format!("The drawing is not the expected one: {}.", difference.message);
        Verdict::fail(Reason::WrongDrawing, message, evidence)
    }

    fn evidence(&self) -> Evidence {
        let steps = &self.transcript.steps;
        let mut earlier_steps: Vec<String> =
            steps.iter().map(|step| step.action.to_string()).collect();
        let typed = steps.iter().flat_map(|step| &step.outcomes[0].typed);
        Evidence {
            step: earlier_steps.pop(),
            earlier_steps,
            typed: typed.map(|typed| typed.line().map(str::to_owned)).collect(),
            ..Evidence::default()
        }
    }
}

fn read_window(document: &Document) -> Result<Window, Diagnostic> {
    drawing::parse(&document.text).map_err(|error| {
        let line = document.line_within(&document.whole(), error.line.saturating_sub(1));
        document.error(line, error.message).help("delete the file and run `gradelark record`")
    })
}

//! `generate`: steps that an expression yields, which `record` keeps in a snapshot with their results.

use std::collections::{HashMap, VecDeque};
use std::time::Duration;

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;
use toml::Spanned;

use super::kind::{Examines, Input, Kind, Test};
use super::reading::{ReadKind, Reading};
use super::recording::Recorder;
use super::recording::old_snapshot;
use super::steps::{self, Filled, fill_in};
use crate::diagnostic::Diagnostic;
use crate::fault::Fault;
use crate::language::python::Checks;
use crate::observation::Typed;
use crate::result::Verdict;
use crate::spec::snapshot::Snapshot;
use crate::transcript::{Action, Step, Transcript};
use crate::worker::Runner;

const TIME: Duration = Duration::from_secs(30);

pub struct Generated {
    expression: String,
    snapshot: Snapshot,
    /// It is empty in a spec that was loaded for recording.
    transcript: Transcript,
}

#[derive(Deserialize, JsonSchema)]
pub struct Keys {
    /// A Python expression that yields steps, which `record` writes to a snapshot.
    #[schemars(with = "Option<String>")]
    generate: Option<Spanned<String>>,
}

impl ReadKind for Generated {
    const KEY: &'static str = "generate";
    type Keys = Keys;

    fn read(keys: Keys, _: Keys, test: &mut Reading) -> Result<Option<Self>, Diagnostic> {
        let Some(expression) = keys.generate.map(Spanned::into_inner) else { return Ok(None) };
        let snapshot = test.snapshot(&expression)?;
        let transcript = match &snapshot.recorded {
            Some(document) => document.transcript(&document.text, &document.whole())?,
            None => Transcript::default(),
        };
        Ok(Some(Self { expression, snapshot, transcript }))
    }
}

impl Kind for Generated {
    fn examines(&self) -> Examines<'_> {
        Examines::Behaviour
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
        let old = old_snapshot(runner.spec, &self.snapshot)?;
        let fresh = runner.retrying(|runner| self.bare_steps(test, runner))?;
        let draft = self.with_old_results(&fresh, &old.text);
        let transcript =
            Transcript::parse(&draft).map_err(|error| Fault::Spec(error.problem.message))?;
        let text = match fill_in(test, &transcript, &|_| test.span.clone(), runner, recorder)? {
            Filled::Changed(text) => text,
            Filled::Unchanged => draft,
            Filled::Refused => return Ok(()),
        };
        if text.trim_end() != old.text.trim_end() {
            recorder.rewrite_file(old, text);
        }
        Ok(())
    }

    fn judge(&self, test: &Test, runner: &mut Runner) -> Result<Verdict, Fault> {
        steps::judge(test, runner, self.steps())
    }

    fn steps(&self) -> &[Step] {
        &self.transcript.steps
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Answer {
    Steps { steps: Vec<String> },
    Error { message: String },
}

impl Generated {
    /// What the expression yields.
    fn bare_steps(&self, test: &Test, runner: &mut Runner) -> Result<Transcript, Fault> {
        let mut host = runner.worker.start_host()?;
        let checks = Checks::from(&runner.spec.checks);
        host.begin(&json!({ "expression": self.expression, "checks": checks, "seed": test.run.seed.unwrap_or_default() }), TIME)?;
        let steps = match host.receive()? {
            Answer::Steps { steps } if steps.is_empty() => {
                return Err(Fault::Spec("`generate` yields no steps".into()));
            }
            Answer::Steps { steps } => steps,
            Answer::Error { message } => {
                return Err(Fault::Spec(format!("`generate` raised {message}")));
            }
        };
        let as_notation = |step: &String| match step.trim_end() {
            step if step.starts_with(">>> ") || step.starts_with("$ ") => format!("{step}\n"),
            code => format!("{}\n", Action::Code(code.to_owned())),
        };
        let fresh: String = steps.iter().map(as_notation).collect();
        Transcript::parse(&fresh).map_err(|error| {
            Fault::Spec(format!(
                "`generate` yielded `{}`: {}",
                fresh.lines().nth(error.line).unwrap_or_default(),
                error.problem
            ))
        })
    }

    /// The text of a snapshot of `fresh`. Steps that `old` has too keep what stands under them there.
    fn with_old_results(&self, fresh: &Transcript, old: &str) -> String {
        let mut text = self.snapshot.header.clone();
        // What was recorded under another seed or expression is no evidence against the reference.
        let old = if old.starts_with(&text) { old } else { "" };
        let mut recorded: HashMap<String, VecDeque<String>> = HashMap::new();
        for (step, text) in with_text(&Transcript::parse(old).unwrap_or_default()) {
            recorded.entry(identity(step)).or_default().push_back(text);
        }
        for (step, written) in with_text(fresh) {
            text += &match recorded.get_mut(&identity(step)).and_then(VecDeque::pop_front) {
                Some(recorded) if step.bare => recorded,
                _ => written,
            };
        }
        text
    }
}

fn with_text(transcript: &Transcript) -> impl Iterator<Item = (&Step, String)> {
    let lines: Vec<&str> = transcript.text.split('\n').collect();
    transcript
        .steps
        .iter()
        .map(move |step| (step, lines[step.line..step.body.end].join("\n") + "\n"))
}

fn identity(step: &Step) -> String {
    let longest =
        step.outcomes.iter().map(|outcome| &outcome.typed).max_by_key(|typed| typed.len());
    step.action.to_string()
        + &longest.into_iter().flatten().map(Typed::to_string).collect::<String>()
}

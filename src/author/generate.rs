//! Turns a `generate` expression into the text of a snapshot that is ready to be filled in.

use std::collections::{HashMap, VecDeque};
use std::time::Duration;

use serde::Deserialize;
use serde_json::json;

use crate::engine::Runner;
use crate::fault::Fault;
use crate::observation::Typed;
use crate::python::Checks;
use crate::spec::{Test, snapshot};
use crate::transcript::{Action, Step, Transcript};

const TIME: Duration = Duration::from_secs(30);

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Answer {
    Steps { steps: Vec<String> },
    Error { message: String },
}

/// The steps of `expression`. Those that `old` already has keep what stands under them there.
pub fn draft(
    runner: &mut Runner,
    test: &Test,
    expression: &str,
    old: &str,
) -> Result<String, Fault> {
    let mut host = runner.worker.take_host()?;
    let checks = Checks::from(&runner.spec.checks);
    host.begin(&json!({ "expression": expression, "checks": checks, "seed": test.run.seed.unwrap_or_default() }), TIME)?;
    let answer = host.receive()?;
    runner.worker.return_host(host);
    let steps = match answer {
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
    let parsed = Transcript::parse(&fresh).map_err(|error| {
        Fault::Spec(format!(
            "`generate` yielded `{}`: {}",
            fresh.lines().nth(error.line).unwrap_or_default(),
            error.message
        ))
    })?;
    let header = snapshot::header(test, expression);
    // What was recorded under another seed or expression is no evidence against the reference.
    let old = if old.starts_with(&header) { old } else { "" };
    let mut recorded: HashMap<String, VecDeque<String>> = HashMap::new();
    for (step, text) in with_text(&Transcript::parse(old).unwrap_or_default()) {
        recorded.entry(identity(step)).or_default().push_back(text);
    }
    let kept = with_text(&parsed).map(|(step, text)| {
        recorded
            .get_mut(&identity(step))
            .and_then(VecDeque::pop_front)
            .filter(|_| step.bare)
            .unwrap_or(text)
    });
    Ok(header.clone() + &kept.collect::<String>())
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

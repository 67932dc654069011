//! Does what one run of a checker asks for, and keeps the transcript of it.

use std::collections::VecDeque;

use serde_json::{Value as Json, json};

use super::protocol::{Failure, Request, RunState};
use super::view::{Input, describe_window, for_checker};
use crate::drawing::svg;
use crate::engine::attempt::{Attempt, Begun};
use crate::engine::dialogue::{Dialogue, Role};
use crate::engine::{Runner, Verdict, explain};
use crate::fault::Fault;
use crate::limits::Limit;
use crate::observation::{Draws, End, Frame, Observation, Stop, Typed};
use crate::result::{Evidence, Excerpt, Picture, Status};
use crate::spec::Test;
use crate::submission::is_python;
use crate::text::{clip, decode_file};
use crate::transcript::{Action, Command};

/// Older runs are ended and forgotten.
const MAX_KEPT: usize = 16;
const MAX_PROGRAMS: usize = 5000;
const MAX_INPUTS: usize = 5000;
const MAX_NOTES: usize = 20;

pub struct Desk<'r, 'a> {
    attempt: Attempt<'r, 'a>,
    test: &'r Test,
    /// The one that was last used comes last.
    runs: VecDeque<Run>,
    started: usize,
    programs: usize,
    /// The student's line behind the last failure, where no traceback has it.
    place: Option<Frame>,
    notes: Vec<String>,
}

struct Run {
    id: usize,
    action: Action,
    state: State,
    shown: bool,
    inputs: usize,
    /// What was done to its window, in words.
    events: Vec<String>,
    /// How many bytes of its output the checker has been given.
    told: usize,
}

enum State {
    Waiting(Box<Dialogue>),
    Over(Observation),
}

impl Run {
    fn seen(&self) -> &Observation {
        match &self.state {
            State::Waiting(dialogue) => &dialogue.seen,
            State::Over(seen) => seen,
        }
    }
}

impl<'r, 'a> Desk<'r, 'a> {
    pub fn new(mut attempt: Attempt<'r, 'a>, test: &'r Test) -> Self {
        attempt.dice.enter(Some(0));
        Self {
            attempt,
            test,
            runs: VecDeque::new(),
            started: 0,
            programs: 0,
            place: None,
            notes: Vec::new(),
        }
    }

    pub fn serve(&mut self, request: Request) -> Result<Json, Fault> {
        let submission = self.attempt.runner.submission;
        let file_or_first =
            |file: Option<String>| file.unwrap_or_else(|| self.test.run.module.clone());
        Ok(match request {
            Request::Start { code, shown } => {
                self.end_runs(|run| matches!(run.action, Action::Code(_)))?;
                self.attempt.renew();
                let begun = self.attempt.begin_step(&code)?;
                json!(self.add(Action::Code(code), begun, shown)?)
            }
            Request::Run { file, arguments, window } => {
                json!(self.run_program(
                    file,
                    arguments,
                    if window { Role::Window } else { Role::Program }
                )?)
            }
            Request::Event { run, event } => json!(self.send(run, Input::Event(event))?),
            Request::Look { run } => {
                let window = self
                    .runs
                    .iter()
                    .find(|kept| kept.id == run)
                    .and_then(|run| run.seen().window.as_deref());
                describe_window(window.ok_or_else(forgotten)?)
            }
            Request::Send { run, line } => {
                json!(self.send(run, Input::Typed(line.map_or(Typed::EndOfInput, Typed::Line)))?)
            }
            Request::Restart => {
                self.end_runs(|_| true)?;
                self.runs.clear();
                self.attempt.start_over()?;
                Json::Null
            }
            Request::Files => json!(submission.own_files().collect::<Vec<_>>()),
            Request::Source { file } => {
                let wanted = file_or_first(file);
                match submission.resolve(&wanted).and_then(|file| submission.source(file)) {
                    Some(text) => json!({ "text": text }),
                    None => {
                        json!({ "missing": explain::missing_file(self.attempt.runner, &wanted) })
                    }
                }
            }
            Request::ReadFile { path } => {
                json!(
                    self.attempt
                        .runner
                        .worker
                        .read_file(&path, self.test.run.limits.output)
                        .map(|bytes| decode_file(&bytes).0)
                )
            }
            Request::Note { text } => {
                self.notes.extend((self.notes.len() < MAX_NOTES).then(|| clip(&text, 2000)));
                Json::Null
            }
        })
    }

    fn run_program(
        &mut self,
        file: Option<String>,
        arguments: Vec<String>,
        role: Role,
    ) -> Result<RunState, Fault> {
        self.programs += 1;
        if self.programs > MAX_PROGRAMS {
            return Err(Fault::Spec(format!(
                "the checker started more than {MAX_PROGRAMS} programs"
            )));
        }
        let Runner { spec, submission, .. } = &*self.attempt.runner;
        let is_usual = file.is_none() && role == Role::Program;
        let file = file.unwrap_or_else(|| self.test.run.module.clone());
        let (words, command): (_, fn(_) -> _) = match spec.run.as_ref().filter(|_| is_usual) {
            Some(run) => ([run, &arguments[..]].concat(), Command::Program),
            None if is_usual && !is_python(&file) => {
                return Err(Fault::Spec(format!(
                    "{file} is not Python, so the spec needs `run`, the command that starts it"
                )));
            }
            None => (
                [vec![submission.resolve(&file).unwrap_or(&file).to_owned()], arguments].concat(),
                Command::Python,
            ),
        };
        let line = shlex::Quoter::new()
            .allow_nul(true)
            .join(words.iter().map(String::as_str))
            .unwrap_or_default();
        let command = command(words);
        let line = if let Command::Python(_) = command { format!("python3 {line}") } else { line };
        let begun = self.attempt.begin_command(&command, None, role)?;
        self.add(Action::Command { line, command, input: None }, begun, true)
    }

    fn add(&mut self, action: Action, begun: Begun, shown: bool) -> Result<RunState, Fault> {
        self.started += 1;
        if self.runs.len() >= MAX_KEPT {
            let oldest = self.runs[0].id;
            self.end_runs(|run| run.id == oldest)?;
            self.runs.pop_front();
        }
        let state = begun.map_or_else(
            |end| State::Over(Observation::silent(end)),
            |dialogue| State::Waiting(Box::new(dialogue)),
        );
        self.settle(Run {
            id: self.started,
            action,
            state,
            shown,
            inputs: 0,
            events: Vec::new(),
            told: 0,
        })
    }

    fn send(&mut self, id: usize, input: Input) -> Result<RunState, Fault> {
        let index = self.runs.iter().position(|run| run.id == id);
        let mut run = index.and_then(|index| self.runs.remove(index)).ok_or_else(forgotten)?;
        run.inputs += 1;
        let dice = &mut self.attempt.dice;
        let (kind, what) = match (&mut run.state, input) {
            (State::Waiting(_), _) if run.inputs > MAX_INPUTS => {
                ("time", format!("was still asking for input after {MAX_INPUTS} lines."))
            }
            (State::Waiting(dialogue), Input::Typed(typed)) if !dialogue.in_event_loop => {
                let is_end = typed == Typed::EndOfInput;
                dialogue.answer(typed, dice)?;
                if is_end {
                    dialogue.stay_at_end_of_input(dice)?;
                }
                return self.settle(run);
            }
            (State::Waiting(dialogue), Input::Event(event)) if dialogue.in_event_loop => {
                dialogue.deliver(&event, dice)?;
                run.events.push(Input::Event(event).to_string());
                return self.settle(run);
            }
            (State::Waiting(_), input) => (
                "ended",
                format!("was waiting for something else when it should have taken {input}."),
            ),
            (State::Over(seen), _) if matches!(seen.end, End::Waiting(_)) => {
                return Err(Fault::Spec(
                    "the checker sent input to a step after it had begun another".into(),
                ));
            }
            (State::Over(_), input @ Input::Event(_)) => (
                "ended",
                format!(
                    "had finished, so its window could not take {input}. Does it end with `mainloop()`?"
                ),
            ),
            (State::Over(_), input) => {
                ("ended", format!("had already finished when it should have read {input}."))
            }
        };
        let failure =
            Failure { kind, message: format!("{} {what}", explain::subject(&run.action)) };
        self.runs.push_back(run);
        Ok(RunState { run: id, failure: Some(failure), ..RunState::default() })
    }

    /// Files the run, ending it if it no longer waits, and says how it stands.
    fn settle(&mut self, mut run: Run) -> Result<RunState, Fault> {
        if !matches!(run.seen().end, End::Waiting(_)) {
            run = self.ended(run)?;
        }
        let mut skip = run.told;
        let unread = run.seen().printed.iter().map(|printed| {
            let skipped = printed.text.floor_char_boundary(skip);
            skip = skip.saturating_sub(printed.text.len());
            &printed.text[skipped..]
        });
        let output: String = unread.collect();
        run.told += output.len();
        let seen = run.seen();
        let in_event_loop =
            matches!(&run.state, State::Waiting(dialogue) if dialogue.in_event_loop);
        let mut state = RunState {
            run: run.id,
            output,
            stderr: clip(&seen.stderr, 20_000),
            in_event_loop,
            has_window: seen.window.is_some(),
            ..RunState::default()
        };
        let kind = match &seen.end {
            End::Waiting(_) => {
                state.waiting = !in_event_loop;
                None
            }
            End::Returned(value) => {
                (state.exit, state.value) = (Some(0), Some(for_checker(value)));
                None
            }
            End::Exited(status) => {
                state.exit = Some(*status);
                matches!(run.action, Action::Code(_)).then_some("exit")
            }
            End::Raised(error) if error.is_a("MemoryError") => Some("memory"),
            End::Raised(error) => {
                (state.exit, state.raised) =
                    (Some(1), Some((error.types.clone(), error.message.clone())));
                Some("exception")
            }
            End::Stopped(Stop::Limit(Limit::Time | Limit::Blocked), _) => Some("time"),
            End::Stopped(Stop::Limit(Limit::Memory), _) => Some("memory"),
            End::Stopped(Stop::Limit(Limit::Output | Limit::Disk), _) => Some("output"),
            End::Stopped(Stop::MissingFile(_), _) | End::NotRun(..) => Some("missing"),
            End::Stopped(..) => Some("crash"),
        };
        self.place = None;
        if let Some(kind) = kind {
            let (message, place) = explain::accident(
                self.attempt.runner,
                self.test,
                &explain::subject(&run.action),
                None,
                &seen.end,
            );
            (state.failure, self.place) = (Some(Failure { kind, message }), place);
        }
        self.runs.push_back(run);
        Ok(state)
    }

    fn ended(&mut self, run: Run) -> Result<Run, Fault> {
        let State::Waiting(dialogue) = run.state else { return Ok(run) };
        let seen = self.attempt.finish(*dialogue, &run.action)?;
        Ok(Run { state: State::Over(seen), ..run })
    }

    fn end_runs(&mut self, chosen: impl Fn(&Run) -> bool) -> Result<(), Fault> {
        for run in std::mem::take(&mut self.runs) {
            let run = if chosen(&run) { self.ended(run)? } else { run };
            self.runs.push_back(run);
        }
        Ok(())
    }

    pub fn verdict(&mut self, status: Status, message: String) -> Verdict {
        let verdict = Verdict {
            notes: std::mem::take(&mut self.notes),
            ..Verdict::new(status, clip(&message, 4000))
        };
        let Some(last) = self.runs.back().filter(|_| status != Status::Pass) else {
            return verdict;
        };
        // Steps build on each other. A program stands alone, so earlier ones would only confuse.
        let shown = self.runs.iter().rev().filter(|run| run.shown).enumerate();
        let shown: Vec<&Run> = shown
            .take_while(|(index, run)| *index == 0 || matches!(run.action, Action::Code(_)))
            .map(|(_, run)| run)
            .collect();
        let entry = |run: &&Run| {
            format!(
                "{}\n{}",
                run.action,
                explain::transcript_of(run.seen())
                    .trim_end_matches(if run.seen().window.is_some() { "<<...>>\n" } else { "\n" })
            )
            .trim_end()
            .to_owned()
                + "\n"
        };
        let transcript: String = shown.iter().rev().map(entry).collect();
        let frames =
            if matches!(last.seen().end, End::Waiting(_)) { &[] } else { last.seen().end.frames() };
        let seen = shown.first().unwrap_or(&last).seen();
        let evidence = Evidence {
            typed: seen.typed.iter().map(|typed| typed.line().map(str::to_owned)).collect(),
            got: (!shown.is_empty()).then(|| {
                Excerpt::tail(&transcript, if status == Status::Manual { 200 } else { 40 })
            }),
            traceback: explain::own_lines(
                self.attempt.runner,
                &[frames, self.place.as_slice()].concat(),
            ),
            stderr: Excerpt::of_stderr(&seen.stderr),
            events: shown.first().map_or(Vec::new(), |run| {
                run.events[run.events.len().saturating_sub(40)..].to_vec()
            }),
            pictures: seen.window.iter().map(|window| Picture::new("got", svg(window))).collect(),
            ..Evidence::default()
        };
        Verdict { evidence: Some(evidence), ..verdict }
    }

    pub fn close(mut self) -> Result<Draws, Fault> {
        self.end_runs(|_| true)?;
        Ok(self.attempt.close()?.draws)
    }
}

fn forgotten() -> Fault {
    Fault::Spec(format!(
        "the checker went back to a run from before a restart, or more than {MAX_KEPT} runs ago"
    ))
}

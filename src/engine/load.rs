//! Loads the student's file for `>>>` steps.
//!
//! A top-level statement that raises, exits or reads is abandoned inside the process. One that
//! takes the process with it is left out of a second try, and of every later load.

use std::collections::BTreeMap;
use std::time::Duration;

use super::attempt::Attempt;
use super::{explain, runaway};
use crate::fault::Fault;
use crate::limits::Limit;
use crate::observation::{End, Stage, Stop};
use crate::python::protocol::{Code, Request, UserEvent};
use crate::python::{Pause, Session};
use crate::source::{Source, spelling_in_use};
use crate::spec::Load;

/// After this many runaway statements, all top-level calls and loops are left out at once.
const PATIENCE: usize = 2;
const MAX_SKIPPED: usize = 8;

#[derive(Clone, Debug)]
pub struct Plan {
    /// The top-level statements that are left out, by their index.
    skip: Vec<usize>,
    stubs: BTreeMap<String, String>,
}

#[derive(Clone, Copy)]
struct Statement {
    index: usize,
    line: usize,
    /// When it began, and later how long it took, in processor time.
    time: Duration,
}

enum Loaded {
    Whole(Box<Session>),
    NotCompiled(End),
    Runaway(Statement, End),
    Failed(End),
}

impl Attempt<'_, '_> {
    /// A process that is ready for steps, or why there is none.
    pub(super) fn load(&mut self) -> Result<Result<Session, End>, Fault> {
        let Some(file) = self.runner.submission.resolve(&self.settings.module) else {
            return Ok(Err(End::Stopped(
                Stop::MissingFile(self.settings.module.clone()),
                Vec::new(),
            )));
        };
        let forgiving = self.settings.load == Load::Forgiving;
        let known =
            self.runner.plans.iter().position(|(settings, _)| settings.loads_like(self.settings));
        let plan = known.unwrap_or_else(|| {
            self.runner
                .plans
                .push((self.settings.clone(), Plan { skip: Vec::new(), stubs: self.stubs(file) }));
            self.runner.plans.len() - 1
        });
        let dice = self.dice.clone();
        let mut end = loop {
            self.dice = dice.clone();
            match self.try_load(file, &self.runner.plans[plan].1.clone())? {
                Loaded::Whole(session) => return self.set_up(*session),
                Loaded::NotCompiled(_) if forgiving && !self.runner.salvaged.contains_key(file) => {
                    self.runner.salvage(file)?;
                }
                Loaded::Runaway(statement, end)
                    if self.runner.plans[plan].1.skip.len() < MAX_SKIPPED =>
                {
                    self.runner.plans[plan].1.skip.push(statement.index);
                    self.note_abandoned(file, statement.line, &end);
                }
                Loaded::NotCompiled(end) | Loaded::Runaway(_, end) | Loaded::Failed(end) => {
                    break end;
                }
            }
        };
        runaway::steady_end(self.runner.submission, &mut end);
        Ok(Err(End::NotRun(Stage::Loading(file.to_owned()), Box::new(end))))
    }

    fn stubs(&self, file: &str) -> BTreeMap<String, String> {
        let (spec, text) =
            (self.runner.spec, self.runner.submission.source(file).unwrap_or_default());
        let is_there = |name: &&str| text.contains(name.rsplit('.').next().unwrap_or(name));
        let doubled: Vec<&String> = spec
            .names
            .keys()
            .filter(|name| spec.spellings(name).filter(is_there).count() > 1)
            .collect();
        let Some(source) = (!doubled.is_empty()).then(|| Source::parse(text)) else {
            return BTreeMap::new();
        };
        let in_use = |name: &String| {
            spelling_in_use(&source, spec.spellings(name).map(str::to_owned).collect())
        };
        doubled
            .into_iter()
            .filter_map(|name| {
                Some((name.clone(), in_use(name).filter(|spelling| spelling != name)?))
            })
            .collect()
    }

    fn try_load(&mut self, file: &str, plan: &Plan) -> Result<Loaded, Fault> {
        let forgiving = self.settings.load == Load::Forgiving;
        let spare = self.runner.take_spare();
        let has_code = spare.is_some();
        let mut session = match spare {
            Some(mut spare) => {
                spare.start_over(self.dice.seed_for_process());
                spare
            }
            None => self.open_session()?,
        };
        let salvaged = self.runner.salvaged.get(file).filter(|_| forgiving).cloned();
        for lost in salvaged.iter().flat_map(|salvaged| &salvaged.lost) {
            self.runner.note(explain::lost_note(self.runner, file, lost));
        }
        let key = (file.to_owned(), forgiving);
        let compiled = self.runner.compiled.get(&key).map(String::as_str);
        let source = match salvaged {
            _ if compiled.is_some() => None,
            Some(salvaged) => Some(salvaged.source.clone()),
            None => self.runner.submission.source(file),
        };
        let request = Request::Load {
            file,
            code: Code { source: source.as_deref(), compiled: compiled.filter(|_| !has_code) },
            before: self.settings.before.as_deref(),
            names: &self.runner.spec.names,
            stubs: &plan.stubs,
            forgiving,
            skip: &plan.skip,
            only_definitions: plan.skip.len() >= PATIENCE,
        };
        let (mut is_compiled, mut is_prepared) = (compiled.is_some(), false);
        session.send(&request, self.dice.script());
        let mut statements: Vec<Statement> = Vec::new();
        let mut has_read = false;
        let end = loop {
            match session.next()? {
                Pause::Compiled(code) if !is_compiled => {
                    is_compiled = true;
                    self.runner.compiled.insert(key.clone(), code);
                }
                Pause::Prepared if !is_prepared => is_prepared = true,
                Pause::Statement { index, line }
                    if statements.last().is_none_or(|last| last.index < index) =>
                {
                    let time = session.time_used();
                    if let Some(last) = statements.last_mut() {
                        last.time = time.saturating_sub(last.time);
                    }
                    statements.push(Statement { index, line, time });
                    has_read = false;
                }
                Pause::Abandoned { line, end } if !has_read => {
                    self.note_abandoned(file, line, &end)
                }
                Pause::Abandoned { .. } => {}
                Pause::Read { frames, .. } => {
                    self.dice.absorb(session.take_draws());
                    // A second read means that the statement swallowed the first interruption.
                    let statement =
                        statements.last().filter(|_| !std::mem::replace(&mut has_read, true));
                    match statement.filter(|_| session.abandon(self.dice.script())) {
                        Some(statement) => {
                            self.note_abandoned(file, statement.line, &End::Waiting(frames))
                        }
                        None => break End::Waiting(frames),
                    }
                }
                Pause::Drawn(_) => {}
                Pause::EventLoop(_) => {
                    self.dice.absorb(session.take_draws());
                    match statements.last().filter(|_| !std::mem::replace(&mut has_read, true)) {
                        Some(Statement { line, .. }) => {
                            self.runner.note(format!("Line {line} of {file} starts the event loop, which was left out while your functions were loaded."));
                            session.abandon(self.dice.script());
                        }
                        None => session.send(
                            &Request::Event { event: &UserEvent::Leave {} },
                            self.dice.script(),
                        ),
                    }
                }
                Pause::Done(end) => break end,
                _ => break session.stop(Stop::LostContact)?,
            }
        };
        self.dice.absorb(session.take_draws());
        session.take_output();
        if let End::Returned(_) = end {
            if forgiving {
                session.renew();
            }
            return Ok(Loaded::Whole(Box::new(session)));
        }
        session.close()?;
        if let (true, false, End::Raised(error)) = (is_compiled, is_prepared, &end) {
            self.check_before(error)?;
        }
        Ok(match culprit(statements, &end, self.settings.limits.time) {
            _ if !is_compiled => Loaded::NotCompiled(end),
            Some(statement) => Loaded::Runaway(statement, end),
            None => Loaded::Failed(end),
        })
    }

    fn set_up(&mut self, session: Session) -> Result<Result<Session, End>, Fault> {
        let Some(setup) = &self.settings.setup else { return Ok(Ok(session)) };
        let code = format!("{setup}\npass");
        match self.step_in(session, &code)?.finish()? {
            (seen, Some(session)) if matches!(seen.end, End::Returned(_)) => Ok(Ok(session)),
            (seen, _) => {
                self.check_instructors_syntax(setup, &seen.end)?;
                Ok(Err(End::NotRun(Stage::Setup, Box::new(seen.end))))
            }
        }
    }

    fn note_abandoned(&mut self, file: &str, line: usize, end: &End) {
        self.runner.note(explain::abandoned_note(self.runner, file, line, end));
    }
}

/// The statement that ended the process. When time ran out, that is the one that used most of it.
fn culprit(mut statements: Vec<Statement>, end: &End, limit: Duration) -> Option<Statement> {
    let last = statements.last_mut()?;
    last.time = limit.saturating_sub(last.time);
    match end {
        End::Stopped(Stop::Limit(Limit::Time), _) => {
            statements.into_iter().max_by_key(|statement| statement.time)
        }
        _ => statements.pop(),
    }
}

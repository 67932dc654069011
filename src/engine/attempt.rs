//! One pass through a test: a fresh folder, a process for its `>>>` steps and one for each program.

use super::dialogue::{Dialogue, Role};
use super::{Dice, Runner, runaway};
use crate::fault::Fault;
use crate::limits::Limit;
use crate::native;
use crate::observation::{End, Exception, Observation, Stop, Typed};
use crate::python::protocol::{Code, Request};
use crate::python::{Session, SessionOptions};
use crate::spec::RunSettings;
use crate::text::{decode_file, decode_output};
use crate::transcript::{Action, Command};
use crate::value::Value;

pub struct Attempt<'r, 'a> {
    pub runner: &'r mut Runner<'a>,
    pub settings: &'r RunSettings,
    pub dice: Dice,
    session: Option<Session>,
    /// The `>>>` steps that the session lived through, to be replayed if a later one ends it.
    history: Vec<(String, Vec<Typed>)>,
}

/// A step under way, or why it could not begin.
pub type Begun = Result<Dialogue, End>;

impl<'r, 'a> Attempt<'r, 'a> {
    pub fn new(
        runner: &'r mut Runner<'a>,
        settings: &'r RunSettings,
        dice: Dice,
    ) -> Result<Self, Fault> {
        runner.fresh_folder()?;
        Ok(Self { runner, settings, dice, session: None, history: Vec::new() })
    }

    /// Runs a step to its end. `typist` gives the next input, or `None` if there is no more.
    pub fn perform(
        &mut self,
        action: &Action,
        typist: &dyn Fn(&Observation) -> Result<Option<Typed>, Fault>,
    ) -> Result<Observation, Fault> {
        let begun = match action {
            Action::Code(code) => self.begin_step(code)?,
            Action::Command { command: Command::Cat(files), .. } => return Ok(self.cat(files)),
            Action::Command { command, input, .. } => {
                let from_file = input.as_ref().map(|file| {
                    self.runner.worker.read_file(file, self.settings.limits.disk).ok_or(file)
                });
                match from_file.transpose() {
                    Ok(bytes) => {
                        let input =
                            bytes.as_deref().or(self.settings.stdin.as_deref().map(str::as_bytes));
                        self.begin_command(command, input, Role::Program)?
                    }
                    Err(file) => Err(End::Stopped(Stop::MissingFile(file.clone()), Vec::new())),
                }
            }
        };
        let mut dialogue = match begun {
            Ok(dialogue) => dialogue,
            Err(end) => return Ok(Observation::silent(end)),
        };
        while dialogue.is_waiting() {
            match typist(&dialogue.seen)? {
                Some(typed) => dialogue.answer(typed, &mut self.dice)?,
                None if dialogue.seen.typed.last() == Some(&Typed::EndOfInput) => {
                    dialogue.stay_at_end_of_input(&mut self.dice)?
                }
                None => break,
            }
        }
        self.finish(dialogue, action)
    }

    /// Ends a step where it stands. The process of a `>>>` step is kept for the next one.
    pub fn finish(&mut self, dialogue: Dialogue, action: &Action) -> Result<Observation, Fault> {
        if dialogue.has_guessed() {
            self.runner.note("Your program waits for input in a way that cannot be seen, so each line was typed once it had been idle for a moment.".into());
        }
        let (mut seen, session) = dialogue.finish()?;
        runaway::steady(self.runner.submission, &mut seen);
        if let Action::Code(code) = action {
            self.history.extend(session.is_some().then(|| (code.clone(), seen.typed.clone())));
            self.session = session;
            self.check_instructors_syntax(code, &seen.end)?;
        }
        Ok(seen)
    }

    /// Gives the next `>>>` step the full time and output.
    pub fn renew(&mut self) {
        self.session.iter_mut().for_each(Session::renew);
    }

    /// A fresh folder and fresh code. No dialogue may be open.
    pub fn start_over(&mut self) -> Result<(), Fault> {
        self.session.take().map_or(Ok(()), |mut session| session.close())?;
        self.history.clear();
        self.runner.fresh_folder()
    }

    pub fn close(mut self) -> Result<Dice, Fault> {
        self.session.take().map_or(Ok(()), |session| self.runner.release(session))?;
        Ok(self.dice)
    }

    pub fn begin_step(&mut self, code: &str) -> Result<Begun, Fault> {
        self.runner.need_python()?;
        let session = match self.session.take() {
            Some(session) => Ok(session),
            None => self.load_and_replay()?,
        };
        match session {
            Ok(session) => self.step_in(session, code).map(Ok),
            Err(end) => Ok(Err(end)),
        }
    }

    pub(super) fn step_in(&mut self, mut session: Session, code: &str) -> Result<Dialogue, Fault> {
        session.send(&Request::Step { code }, self.dice.script());
        Dialogue::begin(session, Role::Step, &mut self.dice)
    }

    fn load_and_replay(&mut self) -> Result<Result<Session, End>, Fault> {
        let step = self.dice.enter(None);
        let mut loaded = self.load()?;
        for (code, typed) in self.history.clone() {
            let Ok(session) = loaded else { break };
            let mut dialogue = self.step_in(session, &code)?;
            for typed in typed {
                if dialogue.is_waiting() {
                    dialogue.answer(typed, &mut self.dice)?;
                }
            }
            loaded = match dialogue.finish()? {
                (_, Some(session)) => Ok(session),
                _ => self.load()?,
            };
        }
        self.dice.enter(step);
        if let (Ok(session), false) = (&mut loaded, self.history.is_empty()) {
            session.renew();
        }
        Ok(loaded)
    }

    /// `input` is all that it gets to read. Without that, it holds a dialogue.
    pub fn begin_command(
        &mut self,
        command: &Command,
        input: Option<&[u8]>,
        role: Role,
    ) -> Result<Begun, Fault> {
        let spec = self.runner.spec;
        let words = match (command, spec.run.as_ref().filter(|_| spec.replaces_python)) {
            (Command::Python(arguments), Some(run))
                if !arguments[0].starts_with('-') && role == Role::Program =>
            {
                [run, &arguments[1..]].concat()
            }
            (Command::Python(arguments), _) => {
                self.runner.need_python()?;
                let mut begun = self.begin_python(arguments, role)?;
                if let (Ok(dialogue), Some(input)) = (&mut begun, input) {
                    dialogue.read_from(&decode_file(input).0, &mut self.dice)?;
                }
                return Ok(begun);
            }
            (Command::Program(words) | Command::Cat(words), _) => words.clone(),
        };
        let request = native::Request {
            words: &words,
            limits: self.settings.limits,
            seed: self.dice.seed_for_process(),
            input,
        };
        match self.runner.worker.start_program(&request)? {
            Ok(run) => Dialogue::begin_native(run, &mut self.dice).map(Ok),
            Err(end) => Ok(Err(end)),
        }
    }

    /// `arguments` are those after `python3`.
    fn begin_python(&mut self, arguments: &[String], role: Role) -> Result<Begun, Fault> {
        let submission = self.runner.submission;
        let mut arguments = arguments.to_vec();
        let script = arguments[0].trim_start_matches("./").to_owned();
        let file = submission
            .resolve(&script)
            .filter(|file| *file == script || submission.is_wanted(&script));
        let on_disk = self.runner.worker.read_file(file.unwrap_or(&script), u64::MAX);
        if on_disk.is_none() && !script.starts_with('-') {
            return Ok(Err(End::Stopped(Stop::MissingFile(script), Vec::new())));
        }
        if let Some(file) = file.filter(|file| *file != script) {
            file.clone_into(&mut arguments[0]);
        }
        // An earlier step may have written or changed the file.
        let key = file
            .filter(|file| submission.files.get(*file) == on_disk.as_ref())
            .map(|file| (file.to_owned(), false));
        let mut session = self.open_session()?;
        let compiled = key.as_ref().and_then(|key| self.runner.compiled.get(key));
        let source =
            key.as_ref().filter(|_| compiled.is_none()).and_then(|key| submission.source(&key.0));
        let code = Code { source: source.as_deref(), compiled: compiled.map(String::as_str) };
        session.send(
            &Request::Program {
                arguments: &arguments,
                code,
                before: self.settings.before.as_deref(),
            },
            self.dice.script(),
        );
        let mut dialogue = Dialogue::begin(session, role, &mut self.dice)?;
        self.runner.compiled.extend(key.zip(dialogue.compiled.take()));
        if let (false, End::Raised(error)) = (dialogue.is_prepared, &dialogue.seen.end) {
            self.check_before(error)?;
        }
        Ok(Ok(dialogue))
    }

    pub(super) fn open_session(&mut self) -> Result<Session, Fault> {
        self.runner.worker.session(SessionOptions {
            limits: self.settings.limits,
            seed: self.dice.seed_for_process(),
            hook_draws: self.dice.hooked,
            notice_draws: self.dice.notices,
            watch_window: self.settings.watches_window,
        })
    }

    fn cat(&self, files: &[String]) -> Observation {
        let mut seen = Observation::silent(End::Returned(Value::None));
        let limit = self.settings.limits.output;
        for name in files {
            let file = self.runner.submission.resolve(name).unwrap_or(name);
            match self.runner.worker.read_file(file, limit + 1) {
                Some(bytes) if bytes.len() as u64 <= limit => {
                    seen.printed[0].text += &decode_output(&bytes)
                }
                Some(_) => seen.end = End::Stopped(Stop::Limit(Limit::Output), Vec::new()),
                None => seen.end = End::Stopped(Stop::MissingFile(name.clone()), Vec::new()),
            }
        }
        seen
    }

    /// An error ahead of the student's code is the instructor's, unless `before` imports that code.
    pub(super) fn check_before(&self, error: &Exception) -> Result<(), Fault> {
        let is_students = error.is_a("ImportError")
            || error.frames.iter().any(|frame| self.runner.submission.is_own(&frame.file));
        if self.settings.before.is_none() || is_students {
            return Ok(());
        }
        Err(Fault::Spec(format!("the spec's `before` raised {}", error.summary())))
    }

    /// The student's process could only claim that a step is not Python, so a clean one is asked.
    pub(super) fn check_instructors_syntax(&mut self, code: &str, end: &End) -> Result<(), Fault> {
        if matches!(end, End::Raised(error) if error.is_a("SyntaxError"))
            && let Some(error) = self.runner.syntax_error(&mut None, code)?
        {
            return Err(Fault::Spec(format!(
                "the spec's own code `{code}` is not valid Python: {}",
                error.message
            )));
        }
        Ok(())
    }
}

//! One step or program under way: it runs until it waits or ends, and goes on when it is answered.

use super::Dice;
use crate::fault::Fault;
use crate::native::{Run, Stretch};
use crate::observation::{End, Observation, Printed, Stop, Typed};
use crate::python::protocol::{Request, UserEvent};
use crate::python::{Pause, Session};
use crate::value::Value;

/// A program that swallows `EOFError` in a loop would read for ever.
const MAX_READS_AFTER_END: usize = 100;

/// How long timers run in an event loop that nobody plays, before it is left.
const UNATTENDED_MILLISECONDS: f64 = 60_000.0;

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Step,
    Program,
    /// A program whose event loop a checker plays.
    Window,
}

/// What is at the other end.
enum Peer {
    Python(Box<Session>),
    Native(Box<Run>),
}

pub struct Dialogue {
    peer: Peer,
    /// So far. It ends in `Waiting` for as long as the dialogue can go on.
    pub seen: Observation,
    role: Role,
    /// Whether what it waits for is an event and not a line.
    pub in_event_loop: bool,
    /// What the process compiled before it ran any student code.
    pub(super) compiled: Option<String>,
    pub(super) is_prepared: bool,
}

impl Dialogue {
    /// Follows a request that has just been sent.
    pub(super) fn begin(session: Session, role: Role, dice: &mut Dice) -> Result<Self, Fault> {
        Self::with(Peer::Python(Box::new(session)), role, dice)
    }

    pub(super) fn begin_native(run: Run, dice: &mut Dice) -> Result<Self, Fault> {
        dice.absorb_unseen();
        Self::with(Peer::Native(Box::new(run)), Role::Program, dice)
    }

    fn with(peer: Peer, role: Role, dice: &mut Dice) -> Result<Self, Fault> {
        let seen = Observation::silent(End::Waiting(Vec::new()));
        let mut dialogue = Self {
            peer,
            seen,
            role,
            in_event_loop: false,
            compiled: None,
            is_prepared: role == Role::Step,
        };
        dialogue.listen(dice)?;
        Ok(dialogue)
    }

    pub fn is_waiting(&self) -> bool {
        matches!(self.seen.end, End::Waiting(_))
    }

    pub fn answer(&mut self, typed: Typed, dice: &mut Dice) -> Result<(), Fault> {
        self.input(typed.line(), dice);
        self.seen.typed.push(typed);
        self.seen.printed.push(Printed::default());
        self.listen(dice)
    }

    pub fn deliver(&mut self, event: &UserEvent, dice: &mut Dice) -> Result<(), Fault> {
        if let Peer::Python(session) = &mut self.peer {
            session.send(&Request::Event { event }, dice.script());
        }
        self.listen(dice)
    }

    /// Answers each read from `text`, which is no part of the transcript.
    pub(super) fn read_from(&mut self, text: &str, dice: &mut Dice) -> Result<(), Fault> {
        // One answer can hold many lines.
        if self.is_waiting() && !text.is_empty() {
            self.input(Some(text.strip_suffix('\n').unwrap_or(text)), dice);
            self.listen(dice)?;
        }
        self.stay_at_end_of_input(dice)
    }

    pub(super) fn has_guessed(&self) -> bool {
        matches!(&self.peer, Peer::Native(run) if run.has_guessed)
    }

    fn input(&mut self, line: Option<&str>, dice: &Dice) {
        match &mut self.peer {
            Peer::Python(session) => session.input(line, dice.script()),
            Peer::Native(run) => run.input(line),
        }
    }

    /// Gives the end of input to every further read, as a closed pipe does.
    pub fn stay_at_end_of_input(&mut self, dice: &mut Dice) -> Result<(), Fault> {
        for _ in 0..MAX_READS_AFTER_END {
            if self.is_waiting() && !self.in_event_loop {
                self.input(None, dice);
                self.listen(dice)?;
            }
        }
        if let (End::Waiting(frames), false) = (&self.seen.end, self.in_event_loop) {
            self.seen.end = End::Stopped(Stop::IgnoredEndOfInput, frames.clone());
            if let Peer::Python(session) = &mut self.peer {
                session.close()?;
            }
        }
        Ok(())
    }

    fn listen(&mut self, dice: &mut Dice) -> Result<(), Fault> {
        let session = match &mut self.peer {
            Peer::Python(session) => session,
            Peer::Native(run) => {
                let stretch = run.next()?;
                self.take_in(stretch, String::new());
                return Ok(());
            }
        };
        let mut has_let_time_pass = false;
        self.in_event_loop = false;
        let (end, prompt) = loop {
            match session.next()? {
                Pause::Drawn(window) => self.seen.window = Some(window.into()),
                Pause::EventLoop(Some(failure)) => {
                    session.close()?;
                    break (failure, String::new());
                }
                Pause::EventLoop(None) if self.role == Role::Window => {
                    self.in_event_loop = true;
                    break (End::Waiting(Vec::new()), String::new());
                }
                Pause::EventLoop(None) => {
                    dice.absorb(session.take_draws());
                    has_let_time_pass ^= true;
                    let wait = UserEvent::Advance { milliseconds: UNATTENDED_MILLISECONDS };
                    let event = if has_let_time_pass && session.watches_window() {
                        wait
                    } else {
                        UserEvent::Leave {}
                    };
                    session.send(&Request::Event { event: &event }, dice.script());
                }
                Pause::Compiled(code) if !self.is_prepared => self.compiled = Some(code),
                Pause::Prepared if !self.is_prepared => self.is_prepared = true,
                Pause::Read { prompt, frames } => break (End::Waiting(frames), prompt),
                Pause::Done(End::Exited(0)) if self.role != Role::Step => {
                    break (End::Returned(Value::None), String::new());
                }
                Pause::Done(end) => break (end, String::new()),
                _ => break (session.stop(Stop::LostContact)?, String::new()),
            }
        };
        let (stdout, stderr) = session.take_output();
        dice.absorb(session.take_draws());
        self.take_in(Stretch { stdout, stderr, end }, prompt);
        Ok(())
    }

    fn take_in(&mut self, Stretch { stdout, stderr, end }: Stretch, prompt: String) {
        if let Some(printed) = self.seen.printed.last_mut() {
            printed.text += &stdout;
            printed.prompt = prompt;
        }
        self.seen.stderr += &stderr;
        self.seen.end = end;
    }

    /// Ends it where it stands. The session comes back if it can take another step.
    pub(super) fn finish(self) -> Result<(Observation, Option<Session>), Fault> {
        let is_waiting = self.is_waiting();
        let Peer::Python(mut session) = self.peer else { return Ok((self.seen, None)) };
        let can_go_on = self.role == Role::Step
            && session.is_alive()
            && (!is_waiting || interrupt(&mut session)?);
        if !can_go_on {
            session.close()?;
        }
        session.take_output();
        session.take_draws();
        Ok((self.seen, can_go_on.then_some(*session)))
    }
}

/// Whether the read that it waits in could be broken off.
fn interrupt(session: &mut Session) -> Result<bool, Fault> {
    if !session.abandon(&[]) {
        return Ok(false);
    }
    loop {
        match session.next()? {
            Pause::Drawn(_) => {}
            pause => return Ok(matches!(pause, Pause::Done(End::Raised(_)))),
        }
    }
}

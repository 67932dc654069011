//! One step or program under way: it runs until it waits or ends, and goes on when it is answered.

use super::Dice;
use crate::fault::Fault;
use crate::observation::{End, Observation, Printed, Stop};
use crate::python::protocol::{Request, UserEvent};
use crate::python::{Pause, Session};
use crate::transcript::Typed;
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

pub struct Dialogue {
    pub session: Session,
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
        let seen = Observation::silent(End::Waiting(Vec::new()));
        let mut dialogue = Self {
            session,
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
        self.session.input(typed.line(), dice.script());
        self.seen.typed.push(typed);
        self.seen.printed.push(Printed::default());
        self.listen(dice)
    }

    pub fn deliver(&mut self, event: &UserEvent, dice: &mut Dice) -> Result<(), Fault> {
        self.session.send(&Request::Event { event }, dice.script());
        self.listen(dice)
    }

    /// Gives the end of input to every further read, as a closed pipe does.
    pub fn stay_at_end_of_input(&mut self, dice: &mut Dice) -> Result<(), Fault> {
        for _ in 0..MAX_READS_AFTER_END {
            if self.is_waiting() && !self.in_event_loop {
                self.session.input(None, dice.script());
                self.listen(dice)?;
            }
        }
        if let (End::Waiting(frames), false) = (&self.seen.end, self.in_event_loop) {
            self.seen.end = End::Stopped(Stop::IgnoredEndOfInput, frames.clone());
            self.session.close()?;
        }
        Ok(())
    }

    fn listen(&mut self, dice: &mut Dice) -> Result<(), Fault> {
        let mut has_let_time_pass = false;
        self.in_event_loop = false;
        let (end, prompt) = loop {
            match self.session.next()? {
                Pause::Drawn(window) => self.seen.window = Some(window.into()),
                Pause::EventLoop(Some(failure)) => {
                    self.session.close()?;
                    break (failure, String::new());
                }
                Pause::EventLoop(None) if self.role == Role::Window => {
                    self.in_event_loop = true;
                    break (End::Waiting(Vec::new()), String::new());
                }
                Pause::EventLoop(None) => {
                    dice.absorb(self.session.take_draws());
                    has_let_time_pass ^= true;
                    let wait = UserEvent::Advance { milliseconds: UNATTENDED_MILLISECONDS };
                    let event = if has_let_time_pass && self.session.watches_window() {
                        wait
                    } else {
                        UserEvent::Leave {}
                    };
                    self.session.send(&Request::Event { event: &event }, dice.script());
                }
                Pause::Compiled(code) if !self.is_prepared => self.compiled = Some(code),
                Pause::Prepared if !self.is_prepared => self.is_prepared = true,
                Pause::Read { prompt, frames } => break (End::Waiting(frames), prompt),
                Pause::Done(End::Exited(0)) if self.role != Role::Step => {
                    break (End::Returned(Value::None), String::new());
                }
                Pause::Done(end) => break (end, String::new()),
                _ => break (self.session.stop(Stop::LostContact)?, String::new()),
            }
        };
        let (stdout, stderr) = self.session.take_output();
        if let Some(printed) = self.seen.printed.last_mut() {
            printed.text += &stdout;
            printed.prompt = prompt;
        }
        self.seen.stderr += &stderr;
        self.seen.end = end;
        dice.absorb(self.session.take_draws());
        Ok(())
    }

    /// Whether the read that it waits in could be broken off.
    fn interrupt(&mut self) -> Result<bool, Fault> {
        if !self.session.abandon(&[]) {
            return Ok(false);
        }
        loop {
            match self.session.next()? {
                Pause::Drawn(_) => {}
                pause => return Ok(matches!(pause, Pause::Done(End::Raised(_)))),
            }
        }
    }

    /// Ends it where it stands. The session comes back if it can take another step.
    pub(super) fn finish(mut self) -> Result<(Observation, Option<Session>), Fault> {
        let can_go_on = self.role == Role::Step
            && self.session.is_alive()
            && (!self.is_waiting() || self.interrupt()?);
        if !can_go_on {
            self.session.close()?;
        }
        self.session.take_output();
        self.session.take_draws();
        Ok((self.seen, can_go_on.then_some(self.session)))
    }
}

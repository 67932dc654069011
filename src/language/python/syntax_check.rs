//! Asks the interpreter whether a text is valid Python, in a process in which no student code has run.

use std::cell::RefCell;

use super::connection::{Connection, Pause};
use super::launcher::{Launcher, Options};
use super::protocol::Request;
use super::source::SyntaxError;
use crate::fault::Fault;
use crate::language::Workspace;
use crate::observation::{End, Stop};
use crate::sandbox::signals;

pub struct SyntaxCheck<'a> {
    launcher: &'a RefCell<Launcher>,
    workspace: &'a Workspace,
    /// Kept from one question to the next.
    agent: Option<Connection>,
}

impl<'a> SyntaxCheck<'a> {
    pub fn new(launcher: &'a RefCell<Launcher>, workspace: &'a Workspace) -> Self {
        Self { launcher, workspace, agent: None }
    }

    pub fn first_error(&mut self, source: &str) -> Result<Option<SyntaxError>, Fault> {
        let agent = match self.agent.take().filter(Connection::is_alive) {
            Some(agent) => agent,
            None => self.launcher.borrow_mut().connect(self.workspace, Options::default())?,
        };
        let agent = self.agent.insert(agent);
        agent.renew();
        agent.send(&Request::Compile { source }, &[]);
        Ok(match agent.next()? {
            Pause::Done(End::Returned(_)) => None,
            Pause::Done(End::Raised(error)) => Some(SyntaxError {
                kind: error.name().to_owned(),
                line: error.frames.last().map_or(1, |frame| frame.line),
                message: error.message,
            }),
            // Python's parser can overflow its stack, or take too long, on a text made to do that.
            Pause::Done(End::Stopped(stop, _)) if stop != Stop::Signal(signals::KILL) => {
                Some(SyntaxError {
                    kind: "SyntaxError".into(),
                    message: "too complex for Python to read".into(),
                    line: 1,
                })
            }
            _ => return Err(Fault::Process("Python ended while it was reading a file".into())),
        })
    }
}

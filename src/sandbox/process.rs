//! A handle on a process, whoever its parent is.

use crate::fault::Fault;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Status {
    Exited(i32),
    Signalled(i32),
}

/// A process that stays a zombie until it is asked about, so that its id is never another's.
pub trait Process {
    fn id(&self) -> i32;
    /// Its status if it has ended, after which no other method may be called.
    fn try_wait(&mut self) -> Result<Option<Status>, Fault>;
    /// Tells the agent to write a traceback and exit.
    fn ask_whereabouts(&mut self) -> Result<(), Fault>;
    /// Makes it write the traceback on the spot, even from inside a loop in C. That can go wrong.
    fn insist(&mut self) -> Result<(), Fault> {
        Ok(())
    }
    /// Kills and reaps it, with all that it started.
    fn kill(&mut self) -> Result<(), Fault>;
    /// Like `kill` for one that is idle, but need not wait until it is gone.
    fn dismiss(&mut self) -> Result<(), Fault> {
        self.kill()
    }
}

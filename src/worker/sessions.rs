//! Whether passes through a test may share a process, which is far cheaper than a fork for each.

use crate::fault::Fault;
use crate::language::Session;

/// What one process leaks from pass to pass stays small, since it is replaced after this many.
const MAX_REUSES: usize = 500;

/// Where the passes of a test get the process for their `>>>` steps.
pub struct Sessions {
    are_reused: bool,
    uses: usize,
    idle: Option<Box<dyn Session>>,
}

impl Sessions {
    /// Each pass gets a new process.
    pub fn fresh() -> Self {
        Self { are_reused: false, uses: 0, idle: None }
    }

    /// Each pass loads the student's file afresh into the process of the pass before it. The first
    /// pass does so with `idle`, if there is one.
    pub fn reused(idle: Option<Box<dyn Session>>) -> Self {
        Self { are_reused: true, uses: 0, idle }
    }

    /// The process that the last pass left, if it is to be reused.
    pub fn take_idle(&mut self) -> Option<Box<dyn Session>> {
        self.idle.take()
    }

    /// Takes back the process of a pass that is over.
    pub(super) fn release(&mut self, mut session: Box<dyn Session>) -> Result<(), Fault> {
        self.uses += 1;
        if !self.are_reused || self.uses.is_multiple_of(MAX_REUSES) {
            return session.close();
        }
        self.idle = Some(session);
        Ok(())
    }
}

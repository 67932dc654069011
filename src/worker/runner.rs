//! A worker's work on one submission.

use super::build::{Built, build};
use super::lane::Worker;
use crate::diagnostic::Diagnostic;
use crate::fault::Fault;
use crate::files::Files;
use crate::language::{Drivers, Examples, Salvaged, Session};
use crate::limits::Limits;
use crate::result::{Notes, Verdict};
use crate::spec::{RunSettings, Spec};
use crate::submission::Submission;

const TRIES: usize = 3;

pub struct Runner<'a> {
    pub spec: &'a Spec,
    pub submission: &'a Submission,
    pub worker: &'a mut Worker,
    pub drivers: Drivers<'a>,
    pub notes: Notes,
    /// `None` until a test needs the program, and in a spec without `build`.
    built: Option<Built>,
    /// A process that one test left for the next, with the settings that it was loaded under.
    parked: Option<(RunSettings, Box<dyn Session>)>,
}

impl<'a> Runner<'a> {
    pub fn new(spec: &'a Spec, submission: &'a Submission, worker: &'a mut Worker) -> Self {
        worker.begin_submission();
        let drivers = worker.drivers(spec, submission);
        Self {
            spec,
            submission,
            worker,
            drivers,
            notes: Notes::default(),
            built: None,
            parked: None,
        }
    }

    /// Does `work` again with fresh processes if one of the grader's own fails.
    pub fn retrying<T>(
        &mut self,
        mut work: impl FnMut(&mut Self) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        for _ in 1..TRIES {
            match work(self) {
                Err(Fault::Process(_)) => {
                    self.parked = None;
                    self.worker.restart();
                }
                result => return result,
            }
        }
        work(self)
    }

    /// Builds the submission, once. Returns the verdict for any test that needs it, if that failed.
    pub fn build_failure(&mut self) -> Result<Option<&Verdict>, Fault> {
        if let (None, Some(command)) = (&self.built, &self.spec.build) {
            self.built = Some(build(self.worker, self.spec, command, self.submission)?);
        }
        Ok(match &self.built {
            Some(Built::Failed(verdict)) => Some(verdict),
            _ => None,
        })
    }

    /// Lays the submission, with what `build` made of it.
    pub(super) fn fresh_folder(&mut self) -> Result<(), Fault> {
        self.close_parked()?;
        if let Some(failure) = self.build_failure()? {
            let said = failure.evidence.iter().flat_map(|evidence| &evidence.compiler);
            let said: String = said.map(|excerpt| excerpt.lines.join("\n")).collect();
            return Err(Fault::Spec(format!("the build failed:\n{said}")));
        }
        match &self.built {
            Some(Built::Files(files)) => self.worker.lay(files),
            _ => self.worker.lay(&self.submission.files),
        }
    }

    /// A fault, unless this machine could have passed right work under these limits.
    pub fn check_machine(&mut self, limits: &Limits) -> Result<(), Fault> {
        self.close_parked()?;
        self.worker.check_room(limits)?;
        self.worker.run_canary()
    }

    /// A file of the submission without the parts that do not compile.
    pub fn salvage(&mut self, file: &str) -> Result<Salvaged, Fault> {
        self.drivers.for_file(file)?.salvage(&self.worker.workspace, file)
    }

    /// The examples in a file's documentation, or why it cannot be read.
    pub fn examples(&mut self, file: &str) -> Result<Result<Vec<Examples>, Diagnostic>, Fault> {
        self.close_parked()?;
        self.worker.lay_other(&Files::new())?;
        self.drivers.for_file(file)?.examples(&self.worker.workspace, file)
    }

    /// Leaves a process for the next test. Any test that does not take it ends it.
    pub fn park(&mut self, settings: &RunSettings, session: Box<dyn Session>) {
        self.parked = Some((settings.clone(), session));
    }

    /// The process that the last test left, if it was loaded as `settings` would load it.
    pub fn take_parked(&mut self, settings: &RunSettings) -> Option<Box<dyn Session>> {
        self.parked.take_if(|(earlier, _)| earlier.loads_like(settings)).map(|(_, session)| session)
    }

    pub fn close_parked(&mut self) -> Result<(), Fault> {
        match self.parked.take() {
            Some((_, mut session)) => session.close(),
            None => Ok(()),
        }
    }
}

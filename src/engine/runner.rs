//! What is learnt about one submission once, and used by all of its runs.

use std::collections::HashMap;
use std::rc::Rc;

use super::build::Built;
use super::load::Plan;
use super::sharing::Sharing;
use crate::fault::Fault;
use crate::observation::End;
use crate::python::protocol::Request;
use crate::python::{Pause, Session, SessionOptions, Worker};
use crate::source::{Salvage, SyntaxError, salvage};
use crate::spec::{RunSettings, Spec};
use crate::submission::Submission;

const TRIES: usize = 3;
const MAX_REUSES: usize = 500;

pub struct Runner<'a> {
    pub spec: &'a Spec,
    pub submission: &'a Submission,
    pub worker: &'a mut Worker,
    pub notes: Vec<String>,
    pub(super) salvaged: HashMap<String, Rc<Salvage>>,
    /// Code as a run compiled it, by file and by whether it is split into statements.
    pub(super) compiled: HashMap<(String, bool), String>,
    pub(super) built: Option<Built>,
    pub(super) sharing: Sharing,
    pub(super) plans: Vec<(RunSettings, Plan)>,
    /// `Some` while processes are reused: how often that has been, and the one that is free.
    reuse: Option<(usize, Option<Session>)>,
}

impl<'a> Runner<'a> {
    pub fn new(spec: &'a Spec, submission: &'a Submission, worker: &'a mut Worker) -> Self {
        worker.begin_submission();
        Self {
            spec,
            submission,
            worker,
            notes: Vec::new(),
            salvaged: HashMap::new(),
            compiled: HashMap::new(),
            built: None,
            sharing: Sharing::default(),
            plans: Vec::new(),
            reuse: None,
        }
    }

    /// Lays the submission, with what `build` made of it.
    pub(super) fn fresh_folder(&mut self) -> Result<(), Fault> {
        if let Some(failure) = super::build::failure(self)? {
            let said = failure.evidence.and_then(|evidence| evidence.compiler).unwrap_or_default();
            return Err(Fault::Spec(format!("the build failed:\n{}", said.lines.join("\n"))));
        }
        match &self.built {
            Some(Built::Files(files)) => self.worker.fresh_folder(files),
            _ => self.worker.fresh_folder(&self.submission.files),
        }
    }

    pub(super) fn need_python(&self) -> Result<(), Fault> {
        if self.spec.replaces_python { Err(Fault::NeedsPython) } else { Ok(()) }
    }

    /// Does `work` again with fresh processes if one of the grader's own fails.
    pub fn retrying<T>(
        &mut self,
        mut work: impl FnMut(&mut Self) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        for _ in 1..TRIES {
            match work(self) {
                Err(Fault::Process(_)) => self.worker.restart(),
                result => return result,
            }
        }
        work(self)
    }

    /// Does `work` with each pass loading its `>>>` steps afresh into the process of the last.
    /// The first takes `spare`, and the last leaves one.
    pub(super) fn reusing_processes<T>(
        &mut self,
        spare: Option<Session>,
        work: impl FnOnce(&mut Self) -> T,
    ) -> (T, Option<Session>) {
        self.reuse = Some((0, spare));
        (work(self), self.reuse.take().and_then(|(_, spare)| spare))
    }

    pub(super) fn take_spare(&mut self) -> Option<Session> {
        self.reuse.as_mut()?.1.take()
    }

    /// Takes back the process of a pass that is over.
    pub(super) fn release(&mut self, mut session: Session) -> Result<(), Fault> {
        if let Some((reuses, spare)) = &mut self.reuse {
            *reuses += 1;
            if *reuses % MAX_REUSES != 0 {
                *spare = Some(session);
                return Ok(());
            }
        }
        session.close()
    }

    pub(super) fn note(&mut self, note: String) {
        const MAX_NOTES: usize = 30;
        if self.notes.len() < MAX_NOTES && !self.notes.contains(&note) {
            self.notes.push(note);
        }
    }

    /// The file without the definitions that hold syntax errors.
    pub(super) fn salvage(&mut self, file: &str) -> Result<Rc<Salvage>, Fault> {
        if !self.salvaged.contains_key(file) {
            let source = self.submission.source(file).unwrap_or_default();
            let mut session = None;
            let salvaged = salvage(&source, |text| self.syntax_error(&mut session, text))?;
            self.salvaged.insert(file.to_owned(), Rc::new(salvaged));
        }
        Ok(Rc::clone(&self.salvaged[file]))
    }

    /// Asks a process in which no student code has run. `session` keeps it for the next question.
    pub(super) fn syntax_error(
        &mut self,
        session: &mut Option<Session>,
        source: &str,
    ) -> Result<Option<SyntaxError>, Fault> {
        let live = session.take().filter(Session::is_alive);
        let session = session
            .insert(live.map_or_else(|| self.worker.session(SessionOptions::default()), Ok)?);
        session.renew();
        session.send(&Request::Compile { source }, &[]);
        Ok(match session.next()? {
            Pause::Done(End::Returned(_)) => None,
            Pause::Done(End::Raised(error)) => Some(SyntaxError {
                kind: error.name().to_owned(),
                line: error.frames.last().map_or(1, |frame| frame.line),
                message: error.message,
            }),
            _ => Some(SyntaxError {
                kind: "SyntaxError".into(),
                message: "too complex for Python to read".into(),
                line: 1,
            }),
        })
    }
}

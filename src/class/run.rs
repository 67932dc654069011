//! One run of `grade`. Each step consumes the one before:
//!
//! 1. [`Run::begin`] reads the download and the lists of students, locks the results folder
//!    and tries the reference.
//! 2. [`Run::grade_here`] or [`Run::grade_on_slurm`] stores a result for each submission.
//! 3. [`GradedRun::finish`] publishes the class, and gives up the lock.

use super::Class;
use super::attempts::{Ledger, Submitter};
use super::dependencies::Digests;
use super::grading::Grading;
use super::input::Input;
use super::locked_folder::LockedFolder;
use super::marks::Marks;
use super::moves::Changes;
use super::record::Record;
use super::request::{Request, Scope};
use super::settings::GivenSettings;
use super::shard::Shard;
use super::slurm::{self, SlurmOptions};
use super::store::Store;
use super::tally::Tally;
use crate::diagnostic::Diagnostic;
use crate::fault::Problem;
use crate::lms::Download;

/// A run that has begun, and has yet to grade.
pub struct Run<'a> {
    request: Request<'a>,
    download: Download,
    submitters: Vec<Submitter>,
    ledger: Ledger,
    record: Record,
    store: Store,
    marks: Marks,
    role: Role,
}

/// A [`Scope`], with the lock that it needs.
enum Role {
    Class(LockedFolder),
    Shard(LockedFolder, Shard),
    /// A task works under the lock of the run that submitted it.
    Task(Shard),
}

/// A run in which each submission has its result.
pub struct GradedRun<'a> {
    run: Run<'a>,
    pub tally: Tally,
}

pub enum Finished {
    Class(Box<Class>, Changes),
    Part(Shard),
}

impl<'a> Run<'a> {
    /// Writes nothing until all the input has been read. `on_wait` is called if another run is at
    /// work in the folder.
    pub fn begin(
        request: Request<'a>,
        given: GivenSettings,
        on_wait: impl FnOnce(),
    ) -> Result<Self, Problem> {
        let Request { out, scope, .. } = request;
        let store = Store::at(out);
        let stamp = store.record_stamp();
        let mut input = Input::read(&request, &given, &store)?;
        let role = match scope {
            Scope::Task(_) if store.record()?.is_none_or(|it| it.tests != input.record.tests) => {
                let problem = "this node sees another spec, Python or compiler than the one that submitted the job";
                return Err(Diagnostic::new(problem).into());
            }
            Scope::Task(part) => Role::Task(part),
            Scope::Class | Scope::Shard(_) => {
                let folder = LockedFolder::lock(out, on_wait)?;
                // Another run may have added attempts meanwhile.
                if store.record_stamp() != stamp {
                    input = Input::read(&request, &given, &store)?;
                }
                folder.begin(&input.record)?;
                input.lists.iter().try_for_each(|list| list.keep_copy(&store))?;
                store.save_starter(&request.assignment.spec.given_texts())?;
                match scope.part() {
                    Some(part) => Role::Shard(folder, part),
                    None => Role::Class(folder),
                }
            }
        };
        let (Input { download, submitters, ledger, record, .. }, marks) =
            (input, Marks::read(&store)?);
        let mut run = Self { request, download, submitters, ledger, record, store, marks, role };
        if !matches!(scope, Scope::Task(_)) {
            run.record.reference_failures = run.grading().check_reference()?;
        }
        Ok(run)
    }

    /// How many submissions are this run's to grade.
    pub fn submission_count(&self) -> usize {
        self.students().len()
    }

    /// `on_graded` is called after each submission.
    pub fn grade_here(
        self,
        jobs: usize,
        on_graded: impl Fn() + Sync,
    ) -> Result<GradedRun<'a>, Problem> {
        let tally = self.grading().run(&self.students(), jobs, on_graded)?;
        Ok(GradedRun { run: self, tally })
    }

    /// `on_progress` is told how many submissions have a result, and the id of each new job.
    pub fn grade_on_slurm(
        self,
        options: &SlurmOptions,
        on_progress: impl Fn(usize, Option<&str>),
    ) -> Result<GradedRun<'a>, Problem> {
        let tally = slurm::grade(&self.grading(), options, on_progress)?;
        Ok(GradedRun { run: self, tally })
    }

    /// Indexes in `submitters`.
    fn students(&self) -> Vec<usize> {
        let part = self.request.scope.part();
        let everyone = 0..self.submitters.len();
        everyone.filter(|index| part.is_none_or(|part| part.holds(*index))).collect()
    }

    fn grading(&self) -> Grading<'_> {
        Grading {
            assignment: self.request.assignment,
            launch: self.request.launch,
            may_run_unconfined: self.request.may_run_unconfined,
            download: &self.download,
            submitters: &self.submitters,
            entries: &self.record.entries,
            store: &self.store,
            tests: &self.record.tests,
            marks: &self.marks,
            digests: Digests::new(&self.request.assignment.spec.folder),
        }
    }
}

impl GradedRun<'_> {
    pub fn finish(self) -> Result<Finished, Problem> {
        let Run { role, record, ledger, .. } = self.run;
        match role {
            Role::Class(folder) => {
                ledger.save(folder.store())?;
                let (class, changes) = folder.publish(record)?;
                Ok(Finished::Class(Box::new(class), changes))
            }
            Role::Shard(folder, part) => {
                folder.finish_shard(record)?;
                Ok(Finished::Part(part))
            }
            Role::Task(part) => Ok(Finished::Part(part)),
        }
    }
}

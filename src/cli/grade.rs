//! `gradelark grade`

use std::ffi::OsString;
use std::num::NonZero;
use std::path::{Path, PathBuf};

use clap::Args;
use indicatif::ProgressBar;
use serde_json::json;

use super::{Exit, Format, PythonOptions, print, progress, remark};
use crate::assignment::Assignment;
use crate::class::{
    Changes, Class, Counted, Finished, GivenSettings, GradedRun, LateRules, Request, Run, Scope,
    Shard, SlurmOptions, Summary, Tally,
};
use crate::diagnostic::Diagnostic;
use crate::fault::{Fault, OrFault, Problem};
use crate::text::count;
use crate::worker::Launch;
use crate::{parallel, report};

#[derive(Args)]
pub struct Grade {
    /// The spec: a folder, its spec.toml, or a bundle
    spec: PathBuf,
    /// A folder with an entry for each student, or the zip that an LMS gives
    submissions: PathBuf,
    /// The results folder. Run again, the command resumes or regrades there
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Add this download to the class in DIR, and keep everyone who is not in it
    #[arg(long, conflicts_with = "shard")]
    add: bool,
    /// Leave this student out until a download has them again, though DIR has work of theirs; may be repeated
    #[arg(long, value_name = "ID", conflicts_with = "shard")]
    drop: Vec<String>,
    /// How many submissions to grade at once [default: the number of cores]
    #[arg(long, short, value_name = "N")]
    jobs: Option<NonZero<usize>>,
    /// How to print the summary
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// Grade even where Landlock or seccomp is missing
    #[arg(long)]
    allow_unconfined: bool,
    #[command(flatten)]
    machines: Machines,
    #[command(flatten)]
    kept: KeptOptions,
}

#[derive(Args)]
#[command(next_help_heading = "On several machines")]
struct Machines {
    /// Grade only part K of N, for `gradelark merge` to join
    #[arg(long, value_name = "K/N", conflicts_with = "slurm")]
    shard: Option<Shard>,
    /// Submit the work as a Slurm job array. Every node must see the same files
    #[arg(long)]
    slurm: bool,
    /// The size of the array [default: one for each 25 students, up to 100]
    #[arg(long, requires = "slurm", value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1000))]
    tasks: Option<u16>,
    /// An option for sbatch, such as --sbatch=--time=30; may be repeated
    #[arg(long, requires = "slurm", value_name = "OPTION", allow_hyphen_values = true)]
    sbatch: Vec<String>,
    /// Be this task of the array that is at work in DIR
    #[arg(long, hide = true)]
    task: Option<Shard>,
}

#[derive(Args)]
#[command(
    next_help_heading = "Kept for later runs in the same DIR (`none` clears a file or a rule of lateness)"
)]
struct KeptOptions {
    /// A table of the class, to show who handed in nothing
    #[arg(long, value_name = "FILE")]
    roster: Option<PathBuf>,
    /// The due time, such as "2026-10-31 20:00"
    #[arg(long, value_name = "TIME")]
    due: Option<String>,
    /// The zone of the due time and of the LMS's times, such as America/New_York
    #[arg(long, value_name = "NAME")]
    zone: Option<String>,
    /// How long after a deadline work still counts as in time, such as 15m
    #[arg(long, value_name = "LENGTH")]
    grace: Option<String>,
    /// What each started day costs: a share of the full marks such as 10%, or points
    #[arg(long, value_name = "COST")]
    penalty: Option<String>,
    /// A CSV of students, with a column `extension`: days, or a new due time
    #[arg(long, value_name = "FILE")]
    extensions: Option<PathBuf>,
    /// Which of a student's attempts counts, after penalties [default: latest]
    #[arg(long, value_enum, value_name = "WHICH")]
    attempt: Option<Counted>,
    /// Show hidden tests on the feedback pages; `--release-hidden=no` withdraws them
    #[arg(long, num_args = 0..=1, require_equals = true, default_missing_value = "yes", value_name = "yes|no", value_parser = clap::builder::BoolishValueParser::new(), hide_possible_values = true)]
    release_hidden: Option<bool>,
}

impl Grade {
    pub(super) fn run(&self, python: &PythonOptions) -> Result<Exit, Problem> {
        let assignment = Assignment::load(&self.spec)?;
        if assignment.spec.withheld > 0 {
            let problem =
                "this is a students' bundle, which lacks the hidden tests; name the whole spec";
            return Err(Diagnostic::new(problem).into());
        }
        let launch = python.launch(&assignment, &[self.submissions.clone(), self.out.clone()])?;
        let request = Request {
            assignment: &assignment,
            launch: &launch,
            may_run_unconfined: self.allow_unconfined,
            submissions: &self.submissions,
            out: &self.out,
            scope: self.machines.scope(),
            is_added: self.add,
            dropped: &self.drop,
        };
        let run = Run::begin(request, self.kept.settings(), || announce_wait(&self.out))?;
        let submissions = run.submission_count();
        let progress = progress::bar("Grading", submissions);
        let graded = if self.machines.slurm {
            self.grade_on_slurm(run, &launch, &progress)
        } else {
            let jobs = self.jobs.map_or_else(parallel::usual_jobs, NonZero::get);
            run.grade_here(jobs, || progress.inc(1))
        };
        progress.finish_and_clear();
        let graded = graded?;
        let tally = graded.tally;
        match graded.finish()? {
            Finished::Class(class, changes) => {
                print_summary(&class, Some(tally), changes, self.format)
            }
            Finished::Part(part) => print_part(part, submissions, tally, self.format),
        }
    }

    fn grade_on_slurm<'a>(
        &self,
        run: Run<'a>,
        launch: &Launch,
        progress: &ProgressBar,
    ) -> Result<GradedRun<'a>, Problem> {
        let jobs = self.jobs.map_or(1, NonZero::get);
        let options = SlurmOptions {
            command: self.task_command(launch, jobs)?,
            tasks: self.machines.tasks.map(usize::from),
            cpus_per_task: jobs,
            sbatch: &self.machines.sbatch,
        };
        let submissions = run.submission_count();
        run.grade_on_slurm(&options, |done, new_job| {
            progress.set_position(done as u64);
            if let Some(job) = new_job {
                let text =
                    format!("Submitted Slurm job {job}. {done} of {submissions} are graded.");
                progress.suspend(|| remark(&text));
            }
        })
    }

    /// This command as a Slurm task runs it, but for the value of `--task`.
    /// A task starts in this same folder, so relative paths hold.
    fn task_command(&self, launch: &Launch, jobs: usize) -> Result<Vec<OsString>, Fault> {
        let own = std::env::current_exe().or_setup("find gradelark's own file")?;
        let mut command = vec![own.into(), "grade".into(), format!("--jobs={jobs}").into()];
        let python = &launch.toolchain.python;
        command.extend(["--python".into(), python.interpreter()?.executable.clone().into()]);
        if !python.forks()? {
            command.push("--no-fork".into());
        }
        if self.allow_unconfined {
            command.push("--allow-unconfined".into());
        }
        command.extend(self.add.then(|| "--add".into()));
        command.extend(self.drop.iter().map(|id| format!("--drop={id}").into()));
        command.extend([self.spec.clone().into(), self.submissions.clone().into()]);
        command.extend(["--out".into(), self.out.clone().into(), "--task".into()]);
        Ok(command)
    }
}

impl Machines {
    fn scope(&self) -> Scope {
        match (self.task, self.shard) {
            (Some(task), shard) => Scope::Task(shard.unwrap_or(task)),
            (None, Some(shard)) => Scope::Shard(shard),
            (None, None) => Scope::Class,
        }
    }
}

impl KeptOptions {
    fn settings(&self) -> GivenSettings {
        GivenSettings {
            roster: self.roster.clone(),
            extensions: self.extensions.clone(),
            late: LateRules {
                due: self.due.clone(),
                zone: self.zone.clone(),
                grace: self.grace.clone(),
                penalty: self.penalty.clone(),
            },
            releases_hidden: self.release_hidden,
            counted: self.attempt,
        }
    }
}

pub(super) fn announce_wait(folder: &Path) {
    remark(&format!("Waiting for another gradelark in {}.", folder.display()));
}

pub(super) fn print_summary(
    class: &Class,
    tally: Option<Tally>,
    changes: Changes,
    format: Format,
) -> Result<Exit, Problem> {
    let summary = Summary::new(class, tally, changes);
    print(&match format {
        Format::Text => summary.text(class),
        Format::Json => report::json(&summary),
    })?;
    Ok(if class.has_error() { Exit::Fault } else { Exit::Success })
}

fn print_part(
    part: Shard,
    submissions: usize,
    tally: Tally,
    format: Format,
) -> Result<Exit, Problem> {
    print(&match format {
        Format::Text => format!("Shard {part}: {}. {tally}\n", count(submissions, "submission")),
        Format::Json => {
            report::json(&json!({ "shard": part, "submissions": submissions, "tests": tally }))
        }
    })?;
    Ok(if tally.errors > 0 { Exit::Fault } else { Exit::Success })
}

//! `gradelark grade`

use std::ffi::OsString;
use std::fs::File;
use std::num::NonZero;
use std::path::{Path, PathBuf};

use clap::Args;
use indicatif::ProgressBar;
use serde_json::json;

use super::{Exit, Format, PythonOptions, bad_call, print, progress_bar, remark};
use crate::class::{
    self, Array, Class, Grading, LateRules, Record, Settings, Shard, State, Store, Summary, Tally,
    TestInfo,
};
use crate::fault::{OrFault, Problem};
use crate::lms::Download;
use crate::spec::Spec;
use crate::text::count;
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
    kept: Kept,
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
#[command(next_help_heading = "Kept for later runs in the same DIR (the value `none` clears one)")]
struct Kept {
    /// A CSV of the class, to show who handed in nothing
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
    /// Show hidden tests on the feedback pages; `--release-hidden=no` withdraws them
    #[arg(long, num_args = 0..=1, require_equals = true, default_missing_value = "yes", value_name = "yes|no", value_parser = clap::builder::BoolishValueParser::new(), hide_possible_values = true)]
    release_hidden: Option<bool>,
}

impl Grade {
    pub(super) fn run(&self, python: &PythonOptions) -> Result<Exit, Problem> {
        let spec = Spec::load(&self.spec)?;
        if spec.withheld > 0 {
            return Err(bad_call(
                "this is a students' bundle, which lacks the hidden tests; name the whole spec",
            ));
        }
        let launch = python.launch(&spec, &[self.submissions.clone(), self.out.clone()])?;
        let earlier = Store::at(&self.out).record()?;
        let settings = self
            .kept
            .over(earlier.as_ref().map(|record| record.settings.clone()).unwrap_or_default());
        let sheets = settings.roster.iter().chain(&settings.extensions);
        let left_out: Vec<PathBuf> = sheets.chain([&self.out]).cloned().collect();
        let download = Download::open(&self.submissions, &spec, &left_out)?;
        let record = Record {
            format: class::FORMAT,
            is_complete: false,
            shard: self.machines.shard,
            title: spec.title.clone(),
            max_score: spec.max_score(),
            source: download.source,
            entries: class::entries(&download.students, &settings, spec.max_score())?,
            settings,
            tests: TestInfo::all_of(&spec, &launch),
            unclaimed: download.unclaimed.clone(),
        };
        // A task works under the lock of the run that submitted it.
        let (store, _lock) = match self.machines.task {
            Some(_) if earlier.is_none_or(|earlier| earlier.tests != record.tests) => {
                return Err(bad_call(
                    "this node sees another spec, Python or compiler than the one that submitted the job",
                ));
            }
            Some(_) => (Store::at(&self.out), None),
            None => take_folder(&self.out, &record).map(|(store, lock)| (store, Some(lock)))?,
        };
        let grading = Grading {
            spec: &spec,
            download: &download,
            store: &store,
            launch,
            may_run_unconfined: self.allow_unconfined,
            tests: &record.tests,
        };
        let part = self.machines.shard.or(self.machines.task);
        let everyone = 0..download.students.len();
        let students: Vec<usize> =
            everyone.filter(|index| part.is_none_or(|part| part.holds(*index))).collect();
        let progress = progress_bar("Grading", students.len());
        let tally = if self.machines.slurm {
            self.on_slurm(&grading, &progress)
        } else {
            grading.run(
                &students,
                self.jobs.map_or_else(parallel::usual_jobs, NonZero::get),
                || progress.inc(1),
            )
        };
        progress.finish_and_clear();
        let tally = tally?;
        let Some(part) = part else { return conclude(store, record, Some(tally), self.format) };
        if self.machines.task.is_none() {
            store.save_record(&Record { is_complete: true, ..record })?;
        }
        print(&match self.format {
            Format::Text => {
                format!("Shard {part}: {}. {tally}\n", count(students.len(), "submission"))
            }
            Format::Json => report::json(
                &json!({ "shard": part, "submissions": students.len(), "tests": tally }),
            ),
        })?;
        Ok(if tally.errors > 0 { Exit::Fault } else { Exit::Success })
    }

    fn on_slurm(&self, grading: &Grading, progress: &ProgressBar) -> Result<Tally, Problem> {
        let students = grading.download.students.len();
        let jobs = self.jobs.map_or(1, NonZero::get);
        let own = std::env::current_exe().or_setup("find gradelark's own file")?;
        // A task starts in this same folder, so relative paths hold.
        let mut command: Vec<OsString> =
            vec![own.into(), "grade".into(), format!("--jobs={jobs}").into()];
        command.extend(["--python".into(), grading.launch.interpreter.executable.clone().into()]);
        command.extend((!grading.launch.forks).then(|| "--no-fork".into()));
        command.extend(self.allow_unconfined.then(|| "--allow-unconfined".into()));
        let path = |path: &Path| path.as_os_str().to_owned();
        command.extend([
            path(&self.spec),
            path(&self.submissions),
            "--out".into(),
            path(&self.out),
            "--task".into(),
        ]);
        let array = Array {
            grading,
            tasks: self.machines.tasks.map_or(students.div_ceil(25).clamp(1, 100), usize::from),
            options: &[vec![format!("--cpus-per-task={jobs}")], self.machines.sbatch.clone()]
                .concat(),
            command,
        };
        array.run(|done, job| {
            progress.set_position(done as u64);
            if let Some(job) = job {
                progress.suspend(|| {
                    remark(&format!("Submitted Slurm job {job}. {done} of {students} are graded."))
                });
            }
        })
    }
}

/// Waits for its turn in a results folder, and notes that work on `record` has begun.
pub(super) fn take_folder(folder: &Path, record: &Record) -> Result<(Store, File), Problem> {
    let store = Store::create(folder)?;
    let lock = match store.try_lock("grade")? {
        Some(lock) => lock,
        None => {
            remark(&format!("Waiting for another gradelark in {}.", folder.display()));
            store.lock("grade")?
        }
    };
    match store.record()? {
        Some(earlier) if earlier.is_of_another_task(record) => Err(bad_call(&format!(
            "{} holds the results of “{}”; choose another --out",
            folder.display(),
            earlier.title
        ))),
        _ => {
            store.sweep();
            store.save_record(record)?;
            Ok((store, lock))
        }
    }
}

/// Publishes a class in which everyone has a result, and prints the summary.
pub(super) fn conclude(
    store: Store,
    record: Record,
    tally: Option<Tally>,
    format: Format,
) -> Result<Exit, Problem> {
    let (class, changes) = Class::publish(store, Record { is_complete: true, ..record })?;
    class.store.save_record(&class.record)?;
    let summary = Summary::new(&class, tally, changes);
    print(&match format {
        Format::Text => summary.text(&class),
        Format::Json => report::json(&summary),
    })?;
    let has_error = class.grades.iter().any(|grade| grade.state == State::Error);
    Ok(if has_error { Exit::Fault } else { Exit::Success })
}

impl Kept {
    fn over(&self, earlier: Settings) -> Settings {
        let text = |given: &Option<String>, earlier: Option<String>| {
            given.clone().or(earlier).filter(|text| text != "none")
        };
        let file = |given: &Option<PathBuf>, earlier| match given {
            Some(path) if path == Path::new("none") => None,
            Some(path) => std::path::absolute(path).ok(),
            None => earlier,
        };
        // Without a due time, the rest of the rules has no meaning.
        let is_cleared = self.due.as_deref() == Some("none");
        let late = if is_cleared { LateRules::default() } else { earlier.late };
        Settings {
            roster: file(&self.roster, earlier.roster),
            extensions: file(&self.extensions, earlier.extensions.filter(|_| !is_cleared)),
            late: LateRules {
                due: text(&self.due, late.due),
                zone: text(&self.zone, late.zone),
                grace: text(&self.grace, late.grace),
                penalty: text(&self.penalty, late.penalty),
            },
            releases_hidden: self.release_hidden.unwrap_or(earlier.releases_hidden),
        }
    }
}

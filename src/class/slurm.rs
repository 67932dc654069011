//! Grades a class as a Slurm job array. Each task writes its students' results straight into the
//! shared results folder, so one that is killed or requeued loses only the student it was on.

use std::ffi::OsString;
use std::fmt;
use std::path::Path;
use std::process::{Command, Output, Stdio};
use std::time::{Duration, Instant, SystemTime};

use super::grading::Grading;
use super::shard::Shard;
use super::store::Store;
use super::tally::Tally;
use crate::fault::{Fault, OrFault};
use crate::sandbox::check_interrupt;
use crate::text::clip;

const STUDENTS_PER_TASK: usize = 25;
const MOST_USUAL_TASKS: usize = 100;
/// How many arrays in a row may end without a single new result.
const FRUITLESS_ROUNDS: usize = 3;
const LOOK_EVERY: Duration = Duration::from_millis(250);
/// The controller serves a whole cluster, so it is asked less often as a job goes on.
const ASK_EVERY: [Duration; 2] = [Duration::from_secs(1), Duration::from_secs(30)];
const LOGS: &str = "slurm";
const JOB_FILE: &str = "slurm/job";

pub struct SlurmOptions<'a> {
    /// What each task runs, followed by its shard.
    pub command: Vec<OsString>,
    /// The size of the array. `None` chooses one by the size of the class.
    pub tasks: Option<usize>,
    pub cpus_per_task: usize,
    /// More options for `sbatch`.
    pub sbatch: &'a [String],
}

/// Submits arrays until each student has a result.
/// `on_progress` is told how many have one, and the id of each new job.
pub fn grade(
    grading: &Grading,
    options: &SlurmOptions,
    on_progress: impl Fn(usize, Option<&str>),
) -> Result<Tally, Fault> {
    let store = grading.store;
    let students = Vec::from_iter(grading.submitters.iter().map(|submitter| &submitter.student));
    let logs = store.path(LOGS);
    std::fs::create_dir_all(&logs).or_setup("make the folder for Slurm's logs")?;
    cancel_leftover(store);
    let mut tally = Tally::default();
    let mut waiting = Vec::new();
    for (index, student) in students.iter().enumerate() {
        let plan = grading.plan(index);
        tally += plan.tally();
        if !plan.is_done() {
            waiting.push(Waiting { index, id: &student.id, since: store.result_time(&student.id) });
        }
    }
    let usual_tasks = students.len().div_ceil(STUDENTS_PER_TASK).clamp(1, MOST_USUAL_TASKS);
    let array = Array { store, options, tasks: options.tasks.unwrap_or(usual_tasks) };
    let mut fruitless_rounds = 0;
    while !waiting.is_empty() {
        let before = waiting.len();
        let mut job = array.submit(&waiting)?;
        on_progress(students.len() - waiting.len(), Some(&job.id.number));
        while !job.has_ended {
            std::thread::sleep(LOOK_EVERY);
            check_interrupt()?;
            if waiting.is_empty() || job.is_time_to_ask() {
                job.ask();
            }
            store.refresh();
            waiting.retain(|student| store.result_time(student.id) == student.since);
            on_progress(students.len() - waiting.len(), None);
        }
        fruitless_rounds = if waiting.len() < before { 0 } else { fruitless_rounds + 1 };
        if fruitless_rounds == FRUITLESS_ROUNDS {
            let said = first_error(&logs, &job.id.number)
                .map(|line| format!(" (one said: {})", clip(&line, 400)));
            return Err(Fault::Setup(format!(
                "Slurm's tasks keep ending with {} students ungraded{}. Their logs are in {}.",
                waiting.len(),
                said.unwrap_or_default(),
                logs.display()
            )));
        }
    }
    let _ = std::fs::remove_file(store.path(JOB_FILE));
    let results = students.iter().filter_map(|student| store.graded(&student.id));
    tally.errors = results.map(|graded| graded.report.errors()).sum();
    Ok(tally)
}

/// A student whose result a task has yet to write.
struct Waiting<'a> {
    /// Among those who have work.
    index: usize,
    id: &'a str,
    /// The time of their old result, so that it is not taken for a new one.
    since: Option<SystemTime>,
}

struct Array<'a> {
    store: &'a Store,
    options: &'a SlurmOptions<'a>,
    tasks: usize,
}

impl Array<'_> {
    /// Submits only the tasks that have one of `students`.
    fn submit(&self, students: &[Waiting]) -> Result<Job, Fault> {
        let tasks: Vec<String> = (1..=self.tasks)
            .map(|number| Shard { number, count: self.tasks })
            .filter(|shard| students.iter().any(|student| shard.holds(student.index)))
            .map(|shard| shard.number.to_string())
            .collect();
        let store = self.store;
        let words: Vec<_> =
            self.options.command.iter().map(|word| word.to_string_lossy()).collect();
        let command =
            shlex::try_join(words.iter().map(AsRef::as_ref)).or_setup("write the job script")?;
        let script = format!("#!/bin/sh\nexec {command} \"$SLURM_ARRAY_TASK_ID/{}\"\n", self.tasks);
        store.write("slurm/task.sh", script.as_bytes())?;
        let logs = std::path::absolute(store.path(LOGS)).or_setup("find the results folder")?;
        let own = [
            "--parsable".to_owned(),
            "--job-name=gradelark".to_owned(),
            "--requeue".to_owned(),
            "--open-mode=append".to_owned(),
            format!("--array={}", tasks.join(",")),
            format!("--output={}/%A_%a.log", logs.to_string_lossy().replace('%', "%%")),
            logs.join("task.sh").to_string_lossy().into_owned(),
        ];
        // A later option wins, so the instructor's may change the processors but none of `own`.
        let cpus = [format!("--cpus-per-task={}", self.options.cpus_per_task)];
        let id = sbatch(&[&cpus, self.options.sbatch, &own].concat())?;
        let job = Job { id, has_ended: false, submitted: Instant::now(), asked: Instant::now() };
        store.write(JOB_FILE, job.id.to_string().as_bytes())?;
        Ok(job)
    }
}

/// As `sbatch --parsable` prints it: `77`, or `77;gpu` for a job on another cluster.
struct JobId {
    number: String,
    cluster: Option<String>,
}

impl JobId {
    fn parse(text: &str) -> Option<Self> {
        let mut parts = text.trim().split(';').map(str::to_owned);
        let number = parts.next().filter(|number| number.parse::<u64>().is_ok())?;
        Some(Self { number, cluster: parts.next() })
    }

    /// Runs `program` with these options and then the job's number, on the job's cluster.
    fn run(&self, program: &str, options: &[&str]) -> std::io::Result<Output> {
        let cluster = self.cluster.as_ref().map(|cluster| format!("--clusters={cluster}"));
        let arguments = cluster.as_deref().into_iter().chain(options.iter().copied());
        slurm(program, &arguments.chain([self.number.as_str()]).collect::<Vec<_>>())
    }
}

impl fmt::Display for JobId {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.number)?;
        self.cluster.iter().try_for_each(|cluster| write!(formatter, ";{cluster}"))
    }
}

/// When it is dropped, it is cancelled unless it has been seen to end.
struct Job {
    id: JobId,
    has_ended: bool,
    submitted: Instant,
    asked: Instant,
}

impl Job {
    fn is_time_to_ask(&self) -> bool {
        let [shortest, longest] = ASK_EVERY;
        self.asked.elapsed() > (self.submitted.elapsed() / 10).clamp(shortest, longest)
    }

    /// Asks the controller whether the job has ended. Without an answer it counts as running.
    fn ask(&mut self) {
        self.asked = Instant::now();
        let Ok(output) = self.id.run("squeue", &["--noheader", "--format=%i", "--jobs"]) else {
            return;
        };
        // For another cluster, a line with its name comes first, even without a header.
        let listing = String::from_utf8_lossy(&output.stdout);
        let is_listed = listing.lines().any(|line| line.trim_start().starts_with(&self.id.number));
        let is_unlisted = output.status.success() && !is_listed;
        let is_forgotten = String::from_utf8_lossy(&output.stderr).contains("Invalid job id");
        self.has_ended = is_unlisted || is_forgotten;
    }
}

impl Drop for Job {
    fn drop(&mut self) {
        if !self.has_ended {
            let _ = self.id.run("scancel", &[]);
        }
    }
}

/// The array of a run that was killed would work on beside this one's.
fn cancel_leftover(store: &Store) {
    let text = std::fs::read_to_string(store.path(JOB_FILE)).unwrap_or_default();
    if let Some(id) = JobId::parse(&text) {
        let _ = id.run("scancel", &["--name=gradelark"]);
    }
}

fn sbatch(arguments: &[String]) -> Result<JobId, Fault> {
    let output = slurm("sbatch", arguments).map_err(|error| {
        Fault::Setup(format!(
            "could not run sbatch: {error}. Use --slurm on a node that can submit jobs."
        ))
    })?;
    let id = String::from_utf8_lossy(&output.stdout).lines().last().and_then(JobId::parse);
    id.filter(|_| output.status.success()).ok_or_else(|| {
        let said = clip(&String::from_utf8_lossy(&output.stderr).trim().replace('\n', " "), 500);
        Fault::Setup(format!("Slurm refused the job ({said}). Pass it options with --sbatch."))
    })
}

fn slurm(program: &str, arguments: &[impl AsRef<std::ffi::OsStr>]) -> std::io::Result<Output> {
    Command::new(program).args(arguments).stdin(Stdio::null()).output()
}

/// A line that speaks of an error, from the log of any task of the job.
fn first_error(logs: &Path, id: &str) -> Option<String> {
    let entries = std::fs::read_dir(logs).ok()?.flatten();
    let own =
        entries.filter(|entry| entry.file_name().to_string_lossy().starts_with(&format!("{id}_")));
    let mut texts = own.filter_map(|entry| std::fs::read_to_string(entry.path()).ok());
    texts.find_map(|text| text.lines().find(|line| line.contains("error")).map(str::to_owned))
}

//! Grades a class as a Slurm job array. Each task writes its students' results straight into the
//! shared results folder, so one that is killed or requeued loses only the student it was on.

use std::ffi::OsString;
use std::path::Path;
use std::process::{Command, Output, Stdio};
use std::time::{Duration, Instant};

use super::shards::Shard;
use super::{Grading, Problem, Tally};
use crate::fault::{Fault, OrFault};
use crate::sandbox::check_interrupt;
use crate::text::clip;

/// How many arrays in a row may end without a single new result.
const FRUITLESS_ROUNDS: usize = 3;
const LOOK_EVERY: Duration = Duration::from_millis(250);
/// The controller serves a whole cluster, so it is asked less often as a job goes on.
const ASK_EVERY: [Duration; 2] = [Duration::from_secs(1), Duration::from_secs(30)];
const LOGS: &str = "slurm";
const JOB_FILE: &str = "slurm/job";

pub struct Array<'a> {
    pub grading: &'a Grading<'a>,
    pub tasks: usize,
    /// More options for `sbatch`.
    pub options: &'a [String],
    /// What each task runs, followed by its shard.
    pub command: Vec<OsString>,
}

/// A job that is cancelled unless it has been seen to end.
struct Job(Option<String>);

impl Drop for Job {
    fn drop(&mut self) {
        self.0.iter().for_each(|id| drop(slurm("scancel", &[id])));
    }
}

impl Array<'_> {
    /// `show` is told how many students have their result, and of each array that is submitted.
    pub fn run(&self, show: impl Fn(usize, Option<&str>)) -> Result<Tally, Problem> {
        let store = self.grading.store;
        std::fs::create_dir_all(store.path(LOGS)).or_setup("make the folder for Slurm's logs")?;
        self.cancel_leftover();
        let everyone = self.grading.download.students.len();
        let result_time =
            |student: usize| store.result_time(&self.grading.download.students[student].id);
        let mut tally = Tally::default();
        // Each with the time of the result that it had, so that an earlier error is not taken for a new one.
        let mut waiting = Vec::new();
        for student in 0..everyone {
            let plan = self.grading.plan(student);
            tally += plan.tally();
            waiting.extend((!plan.is_done()).then(|| (student, result_time(student))));
        }
        let mut fruitless = 0;
        while !waiting.is_empty() {
            let before = waiting.len();
            let id = self.submit(waiting.iter().map(|(student, _)| *student))?;
            let mut job = Job(Some(id.clone()));
            show(everyone - waiting.len(), Some(&id));
            let (started, mut asked) = (Instant::now(), Instant::now());
            while job.0.is_some() {
                std::thread::sleep(LOOK_EVERY);
                check_interrupt()?;
                if waiting.is_empty()
                    || asked.elapsed() > (started.elapsed() / 10).clamp(ASK_EVERY[0], ASK_EVERY[1])
                {
                    asked = Instant::now();
                    job.0.take_if(|id| has_ended(id));
                }
                store.refresh();
                waiting.retain(|(student, time)| result_time(*student) == *time);
                show(everyone - waiting.len(), None);
            }
            fruitless = if waiting.len() < before { 0 } else { fruitless + 1 };
            if fruitless == FRUITLESS_ROUNDS {
                return Err(Fault::Setup(format!(
                    "Slurm's tasks keep ending with {} students ungraded{}. Their logs are in {}.",
                    waiting.len(),
                    last_words(&store.path(LOGS), &id),
                    store.path(LOGS).display()
                ))
                .into());
            }
        }
        let _ = std::fs::remove_file(store.path(JOB_FILE));
        Ok(tally)
    }

    /// The array of a run that was killed would work on beside this one's.
    fn cancel_leftover(&self) {
        let id = std::fs::read_to_string(self.grading.store.path(JOB_FILE));
        if let Some(id) = id.ok().filter(|id| id.parse::<u64>().is_ok()) {
            let _ = slurm("scancel", &["--name=gradelark", &id]);
        }
    }

    /// Only the tasks that have one of `students`.
    fn submit(&self, students: impl Iterator<Item = usize> + Clone) -> Result<String, Fault> {
        let has_work = |number: &usize| {
            students
                .clone()
                .any(|student| Shard { number: *number, count: self.tasks }.holds(student))
        };
        let tasks: Vec<String> =
            (1..=self.tasks).filter(has_work).map(|number| number.to_string()).collect();
        let store = self.grading.store;
        let words: Vec<_> = self.command.iter().map(|word| word.to_string_lossy()).collect();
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
        let output = slurm("sbatch", &[self.options, &own].concat()).map_err(|error| {
            Fault::Setup(format!(
                "could not run sbatch: {error}. Use --slurm on a node that can submit jobs."
            ))
        })?;
        let printed = String::from_utf8_lossy(&output.stdout);
        let id = printed
            .lines()
            .last()
            .and_then(|line| line.split(';').next())
            .filter(|id| id.parse::<u64>().is_ok());
        let Some(id) = id.filter(|_| output.status.success()) else {
            let said =
                clip(&String::from_utf8_lossy(&output.stderr).trim().replace('\n', " "), 500);
            return Err(Fault::Setup(format!(
                "Slurm refused the job ({said}). Pass it options with --sbatch."
            )));
        };
        store.write(JOB_FILE, id.as_bytes())?;
        Ok(id.to_owned())
    }
}

fn slurm(program: &str, arguments: &[impl AsRef<std::ffi::OsStr>]) -> std::io::Result<Output> {
    Command::new(program).args(arguments).stdin(Stdio::null()).output()
}

/// A controller that does not answer has not said so.
fn has_ended(id: &str) -> bool {
    slurm("squeue", &["--noheader", "--format=%i", "--jobs", id]).is_ok_and(|output| {
        output.status.success() && output.stdout.trim_ascii().is_empty()
            || String::from_utf8_lossy(&output.stderr).contains("Invalid job id")
    })
}

fn last_words(logs: &Path, id: &str) -> String {
    let entries = std::fs::read_dir(logs).into_iter().flatten().flatten();
    let own =
        entries.filter(|entry| entry.file_name().to_string_lossy().starts_with(&format!("{id}_")));
    let mut texts = own.filter_map(|entry| std::fs::read_to_string(entry.path()).ok());
    let line =
        texts.find_map(|text| text.lines().find(|line| line.contains("error")).map(str::to_owned));
    line.map(|line| format!(" (one said: {})", clip(&line, 400))).unwrap_or_default()
}

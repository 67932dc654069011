//! Shards, and a real Slurm on loopback.

use std::process::{Command, Stdio};

use predicates::str::contains;

use crate::background::Background;
use crate::class::{GRADE, RIGHT, SQUARES, class_of, edit, grade, spec};
use crate::support::{Course, can_use, is_root, project, text};
use crate::waiting::{eventually, wait_until};

const PAGES: [&str; 3] = ["grades.csv", "index.html", "feedback/student-05.html"];

fn pages(course: &Course, folder: &str) -> [String; 3] {
    PAGES.map(|page| course.read(&format!("{folder}/{page}")))
}

#[test]
fn merged_shards_equal_one_run() {
    let course = class_of(&spec(), &[RIGHT, SQUARES, "def (", RIGHT, SQUARES])
        .with("roster.csv", "id\nstudent-09");
    grade(&course, &["--roster", "roster.csv"]);
    let shard = |part: &str, out: &str| {
        course.run(&[
            "grade",
            "spec",
            "class",
            "--roster",
            "roster.csv",
            "--shard",
            part,
            "--out",
            out,
        ])
    };
    shard("1/3", "a").success().stdout(contains("Shard 1/3: 2 submissions"));
    shard("3/3", "c").success();
    shard("0/3", "b").code(2).stderr(contains("from 1 to N"));
    course.run(&["merge", "a", "c", "--out", "all"]).code(2).stderr(contains("shard 2/3"));
    course.run(&["export", "a", "--to", "canvas"]).code(2).stderr(contains("gradelark merge"));
    shard("2/3", "b").success();
    course
        .run(&["merge", "c", "a", "b", "--out", "all"])
        .success()
        .stdout(contains("5 submissions"));
    assert_eq!(pages(&course, "all"), pages(&course, "out"));
    course.run(&["grade", "spec", "class", "--out", "all"]).stdout(contains("Ran 0 tests"));
    edit(&course, "spec/spec.toml", "points = 6", "points = 7");
    shard("2/3", "b").success();
    course.run(&["merge", "a", "b", "c", "--out", "all"]).code(2).stderr(contains("another spec"));
}

/// It stops when its input is closed.
struct Cluster(Background, String);

impl Cluster {
    fn start(course: &Course) -> Option<Self> {
        let is_installed = ["/usr/sbin/slurmd", "/usr/sbin/munged"]
            .iter()
            .all(|path| std::path::Path::new(path).exists());
        if !can_use("root, for Slurm,", is_root()) || !can_use("Slurm", is_installed) {
            return None;
        }
        let mut script = Command::new(project("tests/slurm/start"));
        let mut process = Background::start(script.arg(course.path("slurm")).stdin(Stdio::piped()));
        let conf = process.wait_for("SLURM_CONF=").unwrap();
        Some(Self(process, conf))
    }

    fn run(&self, words: &[&str]) -> String {
        text(
            &Command::new(words[0])
                .args(&words[1..])
                .env("SLURM_CONF", &self.1)
                .output()
                .unwrap()
                .stdout,
        )
    }
}

impl Drop for Cluster {
    fn drop(&mut self) {
        self.0.finish();
    }
}

#[test]
fn slurm_survives_a_killed_and_a_requeued_task_and_equals_a_local_run() {
    const TASKS: usize = 3;
    let course = Course::new(&format!("[defaults]\ntime = '300s'\n{}", spec()));
    // Each task grades one student and is held up by the next, so it is at work when it is hit.
    let waits = format!(
        "import os, select\nwhile not os.path.exists({:?}): select.select([], [], [], 0.01)\n",
        course.path("go")
    );
    for index in 0..18 {
        let holdup = if index < TASKS { "" } else { &waits };
        let source = format!("{}{holdup}# {index}", [RIGHT, SQUARES][index % 2]);
        course.write(&format!("class/student-{:02}/a.py", index + 1), source);
    }
    let Some(cluster) = Cluster::start(&course) else { return };
    let submit = |options: &[&str]| {
        let mut command = course.command(&[&GRADE[..], &["--slurm"], options].concat());
        Background::start(command.env("SLURM_CONF", &cluster.1))
    };
    let refused = submit(&["--sbatch=--partition=none"]).finish();
    assert!(refused.status.code() == Some(3) && text(&refused.stderr).contains("nvalid partition"));

    let mut run = submit(&["--tasks", &TASKS.to_string()]);
    // The node has room for two tasks.
    wait_until("two tasks are at work", || {
        std::fs::read_dir(course.path("out/results")).is_ok_and(|results| results.count() >= 2)
    });
    let (killed, requeued) = eventually("Slurm lists both", || {
        let running =
            cluster.run(&["squeue", "--noheader", "--array", "--states=running", "--format=%i"]);
        let mut ids = running.lines().map(str::to_owned);
        ids.next().zip(ids.next())
    });
    cluster.run(&["scancel", "--signal=KILL", "--full", &killed]);
    cluster.run(&["scontrol", "requeue", &requeued]);
    wait_until("it starts again", || {
        let job = cluster.run(&["scontrol", "show", "job", &requeued]);
        let has_started = job.contains("JobState=RUNNING") || job.contains("JobState=COMPLETED");
        job.contains("Restarts=1") && has_started
    });
    course.write("go", "");
    let output = run.finish();
    assert!(output.status.success(), "{}", text(&output.stderr));
    assert_eq!(text(&output.stderr).matches("Submitted Slurm job").count(), 2);
    course.run(&["grade", "spec", "class", "--out", "local", "--jobs", "6"]).success();
    assert_eq!(pages(&course, "out"), pages(&course, "local"));
    let again = submit(&[]).finish();
    assert!(text(&again.stdout).contains("Ran 0 tests") && again.stderr.is_empty());
}

#[test]
fn a_job_on_another_cluster_is_followed_there() {
    // The job runs when it is first asked about, and only on its own cluster.
    let squeue = "#!/bin/sh\necho \"$@\" >> asked\n[ \"$1\" = --clusters=gpu ] || exit 0\necho 'CLUSTER: gpu'\n\
                  [ -e ran ] && exit\necho 77\ntouch ran\nSLURM_ARRAY_TASK_ID=1 sh out/slurm/task.sh > log 2>&1";
    let course = class_of(&spec(), &[RIGHT, SQUARES])
        .with_script("bin/sbatch", "#!/bin/sh\necho job >> submitted\necho '77;gpu'")
        .with_script("bin/scancel", "#!/bin/sh")
        .with_script("bin/squeue", squeue);
    let path = format!("{}:{}", course.path("bin").display(), std::env::var("PATH").unwrap());
    let mut command = course.command(&GRADE);
    let output =
        command.args(["--slurm", "--sbatch=--clusters=gpu"]).env("PATH", path).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    assert_eq!(course.read("submitted"), "job\n");
    assert!(
        course
            .read("asked")
            .lines()
            .all(|line| line.starts_with("--clusters=gpu") && line.ends_with(" 77"))
    );
    assert_eq!(crate::class::column(&course, "score"), ["10", "4"]);
}

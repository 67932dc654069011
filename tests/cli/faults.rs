//! A fault of the grader is tried again or becomes `error`, and never a score.

use std::os::unix::process::CommandExt;
use std::path::PathBuf;

use rustix::process::{Pid, Signal, kill_process};

use crate::background::Background;
use crate::checkers::checking;
use crate::support::{Course, Graded, test};
use crate::waiting::{eventually, wait_until};

/// It gives its process id on a line, and waits until the test lets it go on.
const WAITS: &str = "import os, select\ndef f():\n with open('started', 'w') as file: print(os.getpid(), file=file)\n while not os.path.exists('go'): select.select([], [], [], 0.005)\n return 1";

fn waiting_course() -> Course {
    Course::of("time = '300s'", ">>> f()\n=> 1").with("work/a.py", WAITS)
}

/// A run of `WAITS`.
struct Run {
    folder: PathBuf,
    id: i32,
}

/// Waits for a run that no earlier call has seen.
fn next_run(course: &Course) -> Run {
    let run_in = |entry: std::fs::DirEntry| {
        let folder = entry.path().join("work");
        let line = std::fs::read_to_string(folder.join("started")).ok()?;
        let id = line.strip_suffix('\n')?.parse().ok()?;
        std::fs::remove_file(folder.join("started")).ok()?;
        Some(Run { folder, id })
    };
    eventually("the student's code runs", || {
        std::fs::read_dir(course.path("tmp")).ok()?.flatten().find_map(run_in)
    })
}

/// The zygote, the keeper and the child of a run. They are traced upward from the child, because
/// gradelark may still have its probe, and the keeper has a spare child.
fn lineage(course: &Course, gradelark: &Background, run: &Run) -> [i32; 3] {
    let parent_of = |id| {
        eventually("the process is listed", || {
            course.processes().into_iter().find(|process| process.0 == id).map(|process| process.1)
        })
    };
    let keeper = parent_of(run.id);
    let zygote = parent_of(keeper);
    assert_eq!(parent_of(zygote), gradelark.id());
    [zygote, keeper, run.id]
}

/// Kills the zygote (1), keeper (2) or child (3) of the next run.
fn kill_generation(course: &Course, gradelark: &Background, generation: usize) {
    signal(lineage(course, gradelark, &next_run(course))[generation - 1], Signal::KILL);
}

fn signal(id: i32, signal: Signal) {
    kill_process(Pid::from_raw(id).unwrap(), signal).unwrap();
}

#[test]
fn a_process_that_is_killed_once_is_replaced() {
    for generation in 1..=3 {
        let course = waiting_course();
        let mut gradelark = Background::start(&mut course.checking());
        kill_generation(&course, &gradelark, generation);
        std::fs::write(next_run(&course).folder.join("go"), "").unwrap();
        Graded::from(&gradelark.finish()).passes();
        course.assert_nothing_is_left();
    }
}

#[test]
fn a_server_that_keeps_dying_is_an_error() {
    for generation in 1..=2 {
        let course = waiting_course();
        let mut gradelark = Background::start(&mut course.checking());
        for _ in 0..3 {
            kill_generation(&course, &gradelark, generation);
        }
        Graded::from(&gradelark.finish()).is_fault("fork server");
        course.assert_nothing_is_left();
    }
}

#[test]
fn ctrl_c_stops_everything_and_gives_no_result() {
    let course = waiting_course();
    let mut gradelark = Background::start(&mut course.checking());
    next_run(&course);
    signal(gradelark.id(), Signal::INT);
    let output = gradelark.finish();
    assert_eq!((output.status.code(), output.stdout.len()), (Some(130), 0));
    course.assert_nothing_is_left();
}

#[test]
fn no_process_outlives_a_gradelark_that_is_killed() {
    let course = waiting_course();
    let mut gradelark = Background::start(&mut course.checking());
    let [_, keeper, _] = lineage(&course, &gradelark, &next_run(&course));
    wait_until("the next child is forked ahead", || {
        let processes = course.processes();
        processes.len() == 4 && processes.iter().filter(|process| process.1 == keeper).count() == 2
    });
    gradelark.kill();
    wait_until("every process has ended", || course.processes().is_empty());
}

#[test]
fn a_missing_interpreter_or_package_is_an_error_for_dependent_tests_too() {
    let tests = test("t", "", ">>> 1\n=> 1") + &test("u", "after = 't'", ">>> 1\n=> 1");
    let course = Course::new(&tests).with("work/a.py", "");
    for (python, words) in [("/no/python", "cannot be started"), ("/bin/true", "did not answer")] {
        assert_eq!(
            Graded::by(course.checking().args(["--python", python])).is_fault(words).statuses(),
            ["error", "error"]
        );
    }
    let course =
        Course::new(&format!("requires = ['no_such_package']\n{tests}")).with("work/a.py", "");
    for path in [&[][..], &["--no-fork"]] {
        Graded::by(course.checking().args(path)).is_fault("requires the package no_such_package");
    }
    assert!(course.report("").contains("No score"));
}

#[test]
fn a_checker_that_crashes_hangs_or_returns_is_an_error_for_its_test_alone() {
    for (body, words) in [
        ("student.eval('1').value.upper()", "AttributeError"),
        ("student.run(); while True: pass", "at line 4 of checks.py"),
        ("__import__('threading').Event().wait()", "ran for more than"),
        ("__import__('os')._exit(0)", "exited with status 0"),
        ("__import__('os').abort()", "abort"),
        ("input()", "waited for input"),
        ("return False", "returns nothing"),
        ("this is not Python(", "SyntaxError"),
    ] {
        let course =
            checking(&format!("checker_time = '200ms'\n{}", test("next", "", ">>> 1\n=> 1")), body);
        assert_eq!(course.grade("").is_fault(words).statuses(), ["error", "pass"]);
        course.assert_nothing_is_left();
    }
}

#[test]
fn a_temporary_folder_that_cannot_be_written_is_an_error() {
    let course = waiting_course();
    Graded::by(course.checking().env("TMPDIR", course.path("missing"))).is_fault("TMPDIR");
    let mut command = course.checking();
    let limit = rustix::process::Rlimit { current: Some(100), maximum: Some(100) };
    // SAFETY: the closure makes only system calls.
    unsafe {
        command.pre_exec(move || {
            libc::signal(libc::SIGXFSZ, libc::SIG_IGN);
            Ok(rustix::process::setrlimit(rustix::process::Resource::Fsize, limit)?)
        })
    };
    Graded::by(&mut command).is_fault("could not write");
}

#[test]
fn a_report_that_cannot_be_written_is_a_fault() {
    let course = Course::of("", ">>> 1\n=> 1").with("work/a.py", "");
    let full = std::fs::File::options().write(true).open("/dev/full").unwrap();
    assert_eq!(course.checking().stdout(full).output().unwrap().status.code(), Some(3));
}

//! A fault of the grader is tried again or becomes `error`, and never a score.

use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};

use rustix::process::{Pid, Signal, kill_process};

use crate::checkers::checking;
use crate::support::{BINARY, Course, Graded, PYTHON, can_use, eventually, test};

/// It says that it has started, and waits until the test lets it go on.
const WAITS: &str = "import os, select\ndef f():\n open('started', 'w').close()\n while not os.path.exists('go'): select.select([], [], [], 0.005)\n return 1";

fn waiting_course() -> Course {
    Course::of("time = '60s'", ">>> f()\n=> 1").with("work/a.py", WAITS)
}

fn start(course: &Course) -> Child {
    course.checking().stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

/// Waits for a run of `WAITS`, and returns its folder.
fn running(course: &Course) -> std::path::PathBuf {
    eventually("the student's code runs", || {
        let folders = std::fs::read_dir(course.path("tmp"))
            .ok()?
            .flatten()
            .map(|entry| entry.path().join("work"));
        folders.into_iter().find(|folder| std::fs::remove_file(folder.join("started")).is_ok())
    })
}

/// Kills the zygote (1), keeper (2) or child (3) under `gradelark`.
fn kill_generation(course: &Course, gradelark: &Child, generation: usize) {
    let processes = course.processes();
    let child_of = |parent: i32, _| processes.iter().find(|process| process.1 == parent).unwrap().0;
    signal((0..generation).fold(gradelark.id() as i32, child_of), Signal::KILL);
}

fn signal(id: i32, signal: Signal) {
    kill_process(Pid::from_raw(id).unwrap(), signal).unwrap();
}

#[test]
fn a_process_that_is_killed_once_is_replaced() {
    for generation in 1..=3 {
        let course = waiting_course();
        let gradelark = start(&course);
        running(&course);
        kill_generation(&course, &gradelark, generation);
        std::fs::write(running(&course).join("go"), "").unwrap();
        Graded::from(&gradelark.wait_with_output().unwrap()).passes();
        course.assert_nothing_is_left();
    }
}

#[test]
fn a_server_that_keeps_dying_is_an_error() {
    for generation in 1..=2 {
        let course = waiting_course();
        let gradelark = start(&course);
        for _ in 0..3 {
            running(&course);
            kill_generation(&course, &gradelark, generation);
        }
        Graded::from(&gradelark.wait_with_output().unwrap()).is_fault("fork server");
        course.assert_nothing_is_left();
    }
}

#[test]
fn ctrl_c_stops_everything_and_gives_no_result() {
    let course = waiting_course();
    let gradelark = start(&course);
    running(&course);
    signal(gradelark.id() as i32, Signal::INT);
    let output = gradelark.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stdout.len()), (Some(130), 0));
    course.assert_nothing_is_left();
}

#[test]
fn no_process_outlives_a_gradelark_that_is_killed() {
    let course = waiting_course();
    let mut gradelark = start(&course);
    running(&course);
    eventually("the next child is forked ahead", || (course.processes().len() == 4).then_some(()));
    gradelark.kill().and_then(|()| gradelark.wait()).unwrap();
    eventually("every process has ended", || course.processes().is_empty().then_some(()));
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
fn a_disk_that_fills_up_under_a_right_program_is_an_error() {
    let course = Course::of("", ">>> f()")
        .with("work/a.py", "def f():\n with open('out', 'wb') as file: file.write(bytes(4 << 20))");
    let on_small_disk = |size: &str, then: &str| {
        let mut command = Command::new("unshare");
        command.args([
            "--map-root-user",
            "--mount",
            "sh",
            "-c",
            &format!("mount -t tmpfs -o size={size} small tmp && {then}"),
            BINARY,
        ]);
        command
            .current_dir(course.path(""))
            .env("TMPDIR", course.path("tmp"))
            .env("GRADELARK_PYTHON", &*PYTHON);
        command
    };
    if can_use(
        "a mount namespace",
        on_small_disk("1m", "true").status().is_ok_and(|status| status.success()),
    ) {
        let check = "\"$0\" check spec work --format json";
        Graded::by(&mut on_small_disk("16m", check)).passes();
        Graded::by(&mut on_small_disk("2m", check)).is_fault("is full");
        Graded::by(&mut on_small_disk("8k", check)).is_fault("No space left");
    }
}

#[test]
fn a_report_that_cannot_be_written_is_a_fault() {
    let course = Course::of("", ">>> 1\n=> 1").with("work/a.py", "");
    let full = std::fs::File::options().write(true).open("/dev/full").unwrap();
    assert_eq!(course.checking().stdout(full).output().unwrap().status.code(), Some(3));
}

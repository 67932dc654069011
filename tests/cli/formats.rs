//! `check --format`, for CI systems and course platforms.

use predicates::str::contains;
use serde_json::Value;

use crate::support::{BINARY, Course, PYTHON, test, text};

const WORK: &str = "def one(): return 1\ndef two():\n print('::error::x\\n  ::stop-commands::y ##[error]z ]]> <b>\\x00\\nok 9')\n return 1 / 0\n";

/// One test of each kind of result.
fn course() -> Course {
    let tests = [
        test("one: #1", "points = 2.5", ">>> one()\n=> 1"),
        test("two", "points = 3; hint = 'Divide less.'", ">>> two()\n=> 2"),
        test("three", "after = 'two'", ">>> one()\n=> 1"),
        test("covert", "hidden = true", ">>> one()\n=> 8642"),
        test("extra", "bonus = true", ">>> one()\n=> 4"),
        "[[test]]\nname = 'style'\npoints = 2\nmanual = 'Is it tidy?'".into(),
    ];
    Course::new(&tests.concat()).with("work/a.py", WORK)
}

fn result(course: &Course, format: &str) -> String {
    let mut command = course.command(&["check", "spec", "work", "--format", format]);
    command.envs([("CLASSROOM", "cs1"), ("COMMIT_URL", "commit-url")]);
    command.env("GITHUB_STEP_SUMMARY", course.path("summary.md"));
    anywhere(&text(&command.output().unwrap().stdout))
}

fn anywhere(shown: &str) -> String {
    shown.replace(BINARY, "gradelark").replace(&format!(" --python {}", *PYTHON), "")
}

fn json(course: &Course, format: &str) -> Value {
    serde_json::from_str(&result(course, format)).unwrap()
}

#[test]
fn each_format_keeps_its_shape() {
    let course = course();
    for format in ["junit", "tap", "gradescope", "prairielearn"] {
        insta::assert_snapshot!(format, result(&course, format));
    }
    let annotations = result(&course, "github");
    let annotations = annotations.lines().filter(|line| line.starts_with("::")).collect::<Vec<_>>();
    insta::assert_snapshot!(
        "github",
        annotations.join("\n") + "\n\n" + &anywhere(&course.read("summary.md"))
    );
}

#[test]
fn no_format_lets_a_student_command_the_runner_or_see_a_hidden_test() {
    let course = course();
    let formats = "text json html junit tap github gradescope classroom50 prairielearn autolab";
    for format in formats.split(' ') {
        let shown = result(&course, format);
        let commands = shown.lines().filter(|line| line.trim_start().starts_with("::"));
        assert_eq!(commands.count(), if format == "github" { 3 } else { 0 }, "{format}");
        assert!(["##[", "8642", "\0", "\nok 9"].iter().all(|raw| !shown.contains(raw)), "{format}");
        assert!(shown.contains("ZeroDivisionError"), "{format}");
    }
}

#[test]
fn the_junit_file_is_well_formed() {
    let course = course();
    course
        .run(&["check", "spec", "work", "--format", "junit", "--output", "new/r.xml"])
        .code(1)
        .stdout(contains("Score: 2.5"));
    let count = "import sys, xml.etree.ElementTree as x; print(len(x.parse(sys.argv[1]).findall('.//testcase')))";
    let parsed = std::process::Command::new(&*PYTHON)
        .args(["-c", count])
        .arg(course.path("new/r.xml"))
        .output();
    assert_eq!(text(&parsed.unwrap().stdout), "6\n");
}

#[test]
fn classroom50_gets_whole_numbers_and_autolab_no_bare_colon() {
    let course = course();
    let result50 = json(&course, "classroom50");
    assert_eq!(
        [&result50["score"], &result50["max-score"], &result50["tests"][0]["score"]],
        [3, 8, 3]
    );
    assert_eq!([&result50["classroom"], &result50["review"]], ["cs1", "commit-url"]);
    assert!(result50["datetime"].as_str().unwrap().parse::<jiff::Timestamp>().is_ok());
    assert!(result(&course, "autolab").ends_with(
        "\n{\"scores\":{\"covert\":0.0,\"extra\":0.0,\"one\\u003a #1\":2.5,\"three\":0.0,\"two\":0.0}}\n"
    ));
    course
        .run(&["check", "spec", "work", "--format", "autolab", "--problem", "Lab"])
        .stdout(contains("{\"scores\":{\"Lab\":2.5}}"));
}

#[test]
fn a_fault_is_no_grade_on_any_platform() {
    let course = Course::new("[[test]]\nname = 'c'\nchecker = 'c'")
        .with("spec/checks.py", "def c(s): 1 / 0")
        .with("work/a.py", "");
    assert_eq!(json(&course, "prairielearn")["gradable"], false);
    assert_eq!(json(&course, "gradescope")["extra_data"]["grader_fault"], true);
    assert!(
        result(&course, "junit").contains("<error")
            && result(&course, "tap").contains("not a grade")
    );
    assert_eq!(result(&course, "autolab"), "");
    course.write("result.json", "{\"score\": 100}");
    course.run(&["check", "spec", "work", "--format", "classroom50", "-o", "result.json"]).code(3);
    assert!(!course.path("result.json").exists());
}

#[test]
fn work_that_is_refused_still_gets_a_result_that_says_why() {
    let course = Course::of("", ">>> f()").with("work/x/a.py", "").with("work/y/a.py", "");
    assert!(
        json(&course, "gradescope")["tests"][0]["output"].to_string().contains("both x/ and y/")
    );
    assert!(json(&course, "prairielearn")["format_errors"].to_string().contains("both x/ and y/"));
}

//! `grade`: the results folder, regrades, lateness and the pages.

use std::collections::BTreeMap;

use predicates::prelude::*;
use predicates::str::contains;
use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};
use serde_json::{Value, json};

use crate::background::Background;
use crate::support::{Course, copy, project, test, text};
use crate::waiting::wait_until;

pub const GRADE: [&str; 5] = ["grade", "spec", "class", "--out", "out"];
pub const RIGHT: &str = "def double(n):\n    return 2 * n\ndef half(n):\n    return n / 2\n";
pub const SQUARES: &str = "def double(n):\n    return n * n\ndef half(n):\n    return n / 2\n";

pub fn spec() -> String {
    test("double", "points = 6", ">>> double(3)\n=> 6")
        + &test("half", "points = 4", ">>> half(3)\n=> 1.5")
}

/// Students `student-01` and so on.
pub fn class_of(spec: &str, sources: &[&str]) -> Course {
    let course = Course::new(spec);
    for (number, source) in (1..).zip(sources) {
        course.write(&format!("class/student-{number:02}/a.py"), source);
    }
    course
}

#[track_caller]
pub fn grade(course: &Course, options: &[&str]) -> Value {
    let run = course.run(&[&GRADE[..], &["--format", "json"], options].concat()).success();
    serde_json::from_slice(&run.get_output().stdout).unwrap()
}

pub fn column(course: &Course, name: &str) -> Vec<String> {
    let mut table = csv::Reader::from_path(course.path("out/grades.csv")).unwrap();
    let rows = table.deserialize::<BTreeMap<String, String>>();
    rows.map(|row| row.unwrap()[name].clone()).collect()
}

/// The names under the concern that says `words`.
#[track_caller]
pub fn concern(summary: &Value, words: &str) -> Value {
    let concerns = summary["concerns"].as_array().unwrap();
    let found = concerns.iter().find(|concern| concern["text"].as_str().unwrap().contains(words));
    found.unwrap_or_else(|| panic!("no {words:?} in {summary:#}"))["names"].clone()
}

pub fn edit(course: &Course, path: &str, old: &str, new: &str) {
    assert!(course.read(path).contains(old));
    course.write(path, course.read(path).replace(old, new));
}

#[test]
fn the_summary_tells_all_that_needs_the_instructor() {
    let rubric = "[[test]]\nname = 'style'\npoints = 2\nmanual = 'Is it tidy?'\n";
    let course = class_of(&(spec() + rubric), &[RIGHT, SQUARES, SQUARES])
        .with("class/notes.txt", "")
        .with("roster.csv", "id\nstudent-01\nstudent-02\nstudent-03\nstudent-04\n");
    let run = course.run(&[&GRADE[..], &["--roster", "roster.csv"]].concat()).success();
    insta::assert_snapshot!(text(&run.get_output().stdout) + "\n" + &course.read("out/grades.csv"));
    course.assert_nothing_is_left();
}

#[test]
fn a_regrade_runs_only_what_changed_and_lists_each_score_that_moved() {
    let course = class_of(&spec(), &[RIGHT, SQUARES, ""]);
    let counts = |summary: &Value| ["run", "reused"].map(|key| summary["tests"][key].clone());
    assert_eq!(counts(&grade(&course, &[])), [6, 0]);
    edit(&course, "spec/spec.toml", "[[test]]", "# A remark.\n[[test]]");
    assert_eq!(counts(&grade(&course, &[])), [0, 6]);

    edit(&course, "spec/spec.toml", "double(3)\n=> 6", "double(2)\n=> 4");
    let summary = grade(&course, &[]);
    assert_eq!(counts(&summary), [3, 3]);
    let parts = json!([{ "name": "double", "from": 0.0, "to": 6.0 }]);
    assert_eq!(
        summary["moved"],
        json!([{ "student": "student-02", "from": 4.0, "to": 10.0, "parts": parts }])
    );

    course.write("class/student-03/a.py", RIGHT);
    course.run(&GRADE).stdout(
        contains("Ran 2 tests").and(contains("student-03  0 → 10  (double: 0 → 6; half: 0 → 4)")),
    );
}

#[test]
fn a_change_to_what_a_checker_reads_regrades_its_test_alone() {
    let checks = "import limits\ndef c(student):\n assert student.eval('double(5)').value < limits.MOST, 'big'";
    let course = class_of(&(spec() + "[[test]]\nname = 'c'\nchecker = 'c'"), &[RIGHT])
        .with("spec/checks.py", checks)
        .with(
            "spec/limits.py",
            "import pathlib\nMOST = int(pathlib.Path(__file__).with_name('most.txt').read_text())",
        )
        .with("spec/most.txt", "99");
    grade(&course, &[]);
    course.write("spec/notes.txt", "unrelated");
    assert_eq!(grade(&course, &[])["tests"]["run"], 0);
    course.write("spec/most.txt", "9");
    assert_eq!(grade(&course, &[])["tests"]["run"], 1);
    assert_eq!(column(&course, "score"), ["10"]);
}

#[test]
fn a_fault_is_no_grade_and_is_tried_again() {
    let course = class_of(&(spec() + "[[test]]\nname = 'c'\nchecker = 'c'"), &[RIGHT, SQUARES])
        .with("spec/checks.py", "def c(student):\n 1 / (student.eval('double(3)').value - 9)");
    course.run(&GRADE).code(3).stdout(contains("ZeroDivisionError").and(contains("- student-02")));
    assert_eq!(
        (column(&course, "score"), column(&course, "status")),
        (vec!["11".into(), "".into()], vec!["graded".into(), "error".into()])
    );
    course.run(&GRADE).code(3).stdout(contains("Ran 1 test,"));
}

#[test]
fn work_that_cannot_be_read_goes_to_the_marker() {
    let course = class_of(&spec(), &[RIGHT]).with("class/student-02.zip", "not a zip");
    assert_eq!(concern(&grade(&course, &[]), "a marker must"), json!(["student-02"]));
    assert_eq!(column(&course, "status"), ["graded", "manual"]);
    assert!(course.read("out/feedback/student-02.html").contains("pack it again"));
}

#[test]
fn killed_at_any_moment_it_resumes_to_the_same_grades() {
    let sources: Vec<String> =
        (0..24).map(|n| format!("{}# {n}", [RIGHT, SQUARES, "def ("][n % 3])).collect();
    let course = class_of(&spec(), &sources.iter().map(String::as_str).collect::<Vec<_>>());
    grade(&course, &["--jobs", "1"]);
    let files = ["out/grades.csv", "out/index.html", "out/feedback/student-24.html"];
    let whole = files.map(|file| course.read(file));
    let mut random = ChaCha8Rng::seed_from_u64(6);
    for _ in 0..20 {
        std::fs::remove_dir_all(course.path("out")).unwrap();
        let mut run = Background::start(&mut course.command(&GRADE));
        // By progress and not by the clock, so that the moments spread over the run on any machine.
        let moment = random.random_range(0..2 * sources.len());
        let count = |folder| std::fs::read_dir(course.path(folder)).map_or(0, Iterator::count);
        wait_until("the moment has come", || {
            count("out/results") + count("out/feedback") >= moment || run.has_ended()
        });
        run.kill();
        let stored = count("out/results");
        assert_eq!(grade(&course, &[])["tests"]["reused"], 2 * stored);
        assert_eq!(files.map(|file| course.read(file)), whole);
    }
    wait_until("every process has ended", || course.processes().is_empty());
}

#[test]
fn two_runs_on_one_folder_take_turns() {
    let course = class_of(&spec(), &[RIGHT, SQUARES].repeat(10));
    let runs = [(); 2].map(|()| Background::start(&mut course.command(&GRADE)));
    let mut printed = runs.map(|mut run| text(&run.finish().stdout));
    printed.sort();
    assert!(
        printed[0].contains("Ran 0 tests") && printed[1].contains("Ran 40 tests"),
        "{printed:?}"
    );
    assert_eq!(column(&course, "score"), ["10", "4"].repeat(10));
}

#[test]
fn damaged_newer_and_foreign_folders_lose_nothing() {
    let course = class_of(&spec(), &[RIGHT]).with("out/grades.csv", "mine");
    course.run(&GRADE).code(2).stderr(contains("would be overwritten"));
    std::fs::remove_file(course.path("out/grades.csv")).unwrap();
    grade(&course, &[]);
    course.write("out/results/student-01.json", "{");
    assert_eq!(grade(&course, &[])["tests"]["run"], 2);
    course.write("out/marks.toml", "format = 1\n[[mark]]\nstudent = 'student-01'\nscroe = 1");
    course.run(&GRADE).code(2).stderr(contains("marks.toml, line 4"));
    course.write("out/class.json", r#"{"format": 2}"#);
    course.run(&GRADE).code(2).stderr(contains("install a newer one"));
    assert!(course.read("out/marks.toml").contains("scroe"));
}

#[test]
fn a_mark_outlives_a_regrade_and_is_flagged_when_the_work_changes() {
    let course = class_of(&spec(), &[SQUARES, RIGHT]);
    grade(&course, &[]);
    let result: Value = serde_json::from_str(&course.read("out/results/student-01.json")).unwrap();
    let marks = format!(
        "format = 1\n[[mark]]\nstudent = 'student-01'\ntest = 'double'\nscore = 3\ncomment = 'Close.'\nsubmission = {}\n",
        result["submission"]
    );
    course.write("out/marks.toml", &marks);
    edit(&course, "spec/spec.toml", "double(3)\n=> 6", "double(4)\n=> 8");
    assert_eq!(grade(&course, &[])["concerns"], json!([]));
    assert_eq!(column(&course, "score"), ["7", "10"]);
    assert!(course.read("out/feedback/student-01.html").contains("Close."));
    course.write("class/student-01/a.py", RIGHT);
    assert_eq!(concern(&grade(&course, &[]), "has changed since"), json!(["student-01"]));
    edit(&course, "spec/spec.toml", "'double'", "'twice'");
    assert_eq!(concern(&grade(&course, &[]), "do not count"), json!(["student-01: double"]));
    assert_eq!(course.read("out/marks.toml"), marks);
}

#[test]
fn lateness_counts_calendar_days_and_guesses_no_time() {
    let roster = "id,submitted\nstudent-01,2026-10-31 20:10\nstudent-02,2026-11-01 19:30\n\
                  student-03,2026-11-03 09:00\nstudent-04,\nstudent-05,2026-12-24 09:00\n";
    let course = class_of(&spec(), &[RIGHT; 5])
        .with("roster.csv", roster)
        .with("more.csv", "id,extension\nstudent-03,2");
    let rules = [
        "--due",
        "2026-10-31 20:00",
        "--grace",
        "15m",
        "--penalty",
        "10%",
        "--roster",
        "roster.csv",
    ];
    course.run(&[&GRADE[..], &rules].concat()).code(2).stderr(contains("--zone"));
    course
        .run(&[&GRADE[..], &rules, &["--zone", "America/NewYork"]].concat())
        .stderr(contains("America/New_York"));
    let summary = grade(
        &course,
        &[&rules[..], &["--zone", "America/New_York", "--extensions", "more.csv"]].concat(),
    );
    assert_eq!(concern(&summary, "time is unknown"), json!(["student-04"]));
    assert_eq!(column(&course, "days_late"), ["0", "1", "1", "unknown", "54"]);
    assert!(
        course.read("out/feedback/student-02.html").contains("1 day late, which cost 1 point.")
    );
    grade(&course, &[]);
    assert_eq!(column(&course, "score"), ["10", "9", "9", "10", "0"]);
    course.write("more.csv", "id,extension\nstudent-30,2");
    course.run(&GRADE).code(2).stderr(contains("line 2: student-30 is not in the class"));
    assert_eq!(grade(&course, &["--due", "none"])["moved"].as_array().unwrap().len(), 3);
}

#[test]
fn feedback_shows_nothing_of_a_hidden_test_until_it_is_released() {
    let secret = test("covert", "hidden = true; hint = 'whisper'", ">>> double(4321)\n=> 8642");
    let course =
        class_of(&(secret + &test("open", "after = 'covert'", ">>> half(2)\n=> 1")), &[SQUARES]);
    let shown = |options| {
        grade(&course, options);
        let page = course.read("out/feedback/student-01.html");
        ["covert", "whisper", "4321", "8642"].map(|word| page.contains(word))
    };
    assert_eq!(shown(&[]), [false; 4]);
    assert_eq!(shown(&["--release-hidden"]), [true; 4]);
    assert_eq!(shown(&["--release-hidden=no"]), [false; 4]);
}

#[test]
fn the_class_page_groups_by_behaviour_and_not_by_code() {
    let raises =
        |padding: &str| format!("{padding}def double(n): return n / 0\ndef half(n): return n / 2");
    let other_square = SQUARES.replace("n * n", "n ** 2");
    let course =
        class_of(&spec(), &[SQUARES, &raises(""), &other_square, &raises("\n\n"), SQUARES, RIGHT]);
    assert_eq!(concern(&grade(&course, &[]), "5 of 6 fail “double”").as_array().unwrap().len(), 5);
    let page = course.read("out/index.html");
    assert!(
        ["2 groups", "3 students", "2 students", "most fail"]
            .iter()
            .all(|words| page.contains(words))
    );
}

#[test]
fn names_and_output_stay_text() {
    let shouts = "def double(n): print('<script>alert(1)</script>\\x1b[2J 你好')";
    let course = Course::new(&spec());
    for name in ["<img src=x onerror=a>", "=SUM(1,2)", "学生一", "::error::x"] {
        course.write(&format!("class/{name}/a.py"), shouts);
    }
    let printed = text(&course.run(&GRADE).success().get_output().stdout);
    assert!(!printed.lines().any(|line| line.trim_start().starts_with("::")));
    assert_eq!(
        column(&course, "student"),
        ["::error::x", "<img src=x onerror=a>", "'=SUM(1,2)", "学生一"]
    );
    assert_eq!(std::fs::read_dir(course.path("out/feedback")).unwrap().count(), 4);
    for page in ["out/index.html", "out/feedback/学生一.html"].map(|page| course.read(page)) {
        assert!(page.contains("你好") && page.contains("学生一"));
        assert!(["<script", "<img src=x", "\x1b"].iter().all(|raw| !page.contains(raw)));
    }
}

#[test]
fn no_student_sees_anothers_files_or_results() {
    let course = class_of(&test("t", "", ">>> f()\n=> ['a.py']"), &[""; 4]);
    let pries = format!(
        "import os\ndef f():\n seen = os.listdir()\n open('left', 'w').close()\n for path in {:?}:\n  try: seen += os.listdir(path)\n  except OSError: pass\n return seen",
        [course.path("class"), course.path("out/results")]
    );
    (1..=4).for_each(|number| course.write(&format!("class/student-0{number}/a.py"), &pries));
    grade(&course, &["--jobs", "1"]);
    assert_eq!(column(&course, "score"), ["1"; 4]);
}

#[test]
fn a_folder_of_each_released_format_opens_whole() {
    let course = Course::new("");
    copy(&project("tests/stored/format-1"), &course.path("out"));
    let grades = course.read("out/grades.csv");
    std::fs::remove_file(course.path("out/grades.csv")).unwrap();
    let mut review = Background::start(&mut course.command(&["review", "out"]));
    review.wait_for("Mark at ").unwrap();
    assert_eq!(course.read("out/grades.csv"), grades);
    let page = course.read("out/feedback/student-02.html");
    assert!(
        ["Squared, not doubled.", "returned 9", "1 day late"]
            .iter()
            .all(|words| page.contains(words))
    );
}

#[test]
fn a_mark_written_by_hand_is_flagged_when_the_work_changes() {
    let course = class_of(&spec(), &[SQUARES, RIGHT]);
    grade(&course, &[]);
    let mark = "format = 1\n[[mark]]\nstudent = 'student-01'\ntest = 'double'\nscore = 3\n";
    course.write("out/marks.toml", mark);
    course.write("class/student-01/a.py", RIGHT);
    for _ in 0..2 {
        assert_eq!(concern(&grade(&course, &[]), "has changed since"), json!(["student-01"]));
    }
    assert_eq!(course.read("out/marks.toml"), mark);
    edit(&course, "out/marks.toml", "score = 3", "score = 6");
    assert_eq!(grade(&course, &[])["concerns"], json!([]));
}

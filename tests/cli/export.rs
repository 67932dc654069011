//! `export` into the gradebook of each LMS.

use predicates::prelude::*;
use predicates::str::contains;

use crate::downloads::{RIGHT, WRONG, zip};
use crate::support::{Course, test};

const HALF_RIGHT: &str = "def f(): return 1\ndef g(): return 0\n";
const ALL_RIGHT: &str = "def f(): return 1\ndef g(): return 2\n";

/// Out of 4: 3 for `f` and 1 for `g`.
fn graded(files: &[(&str, &str)], more_tests: &str, roster: Option<&str>) -> Course {
    let tests = test("f", "points = 3", ">>> f()\n=> 1") + &test("g", "", ">>> g()\n=> 2");
    let course =
        Course::new(&format!("title = 'Lab 1'\n{tests}{more_tests}")).with("class.zip", zip(files));
    let mut command = course.command(&["grade", "spec", "class.zip", "--out", "results"]);
    if let Some(roster) = roster {
        course.write("roster.csv", roster);
        command.args(["--roster", "roster.csv"]);
    }
    let output = command.output().unwrap();
    assert!(course.path("results/grades.csv").exists(), "{output:?}");
    course
}

fn export(
    course: &Course,
    lms: &str,
    gradebook: &str,
    options: &[&str],
) -> assert_cmd::assert::Assert {
    course.write("book.csv", gradebook);
    course.run(&[&["export", "results", "--to", lms, "--gradebook", "book.csv"], options].concat())
}

fn comment(course: &Course, student: &str, text: &str) {
    let mark = format!("format = 1\n[[mark]]\nstudent = '{student}'\ncomment = {text:?}\n");
    course.write("results/marks.toml", mark);
}

const CANVAS: &str =
    "\u{feff}Student,ID,SIS User ID,SIS Login ID,Section,Lab 0 (11),Lab 1 (12),Current Score\r
,,,,,,Manual Posting,\r
\"    Points Possible\",,,,,5.00,10.00,(read only)\r
\"One, Student\",101,001,s01,A,5.00,{1},50.00\r
\"Two, Student\",102,002,s02,A,\"4.50\",{2},45.00\r
\"Three, Student\",103,003,s03,A,,{3},\r
\"学生, <b>四\",104,004,s04,=A,,{4},\r
";

fn canvas_book(cells: [&str; 4]) -> String {
    (1..).zip(cells).fold(CANVAS.to_owned(), |book, (number, cell)| {
        book.replace(&format!("{{{number}}}"), cell)
    })
}

#[test]
fn canvas_changes_only_the_assignments_cells() {
    let files = [
        ("onestudent_101_901_a.py", HALF_RIGHT),
        ("twostudent_102_902_a.py", ALL_RIGHT),
        ("threestudent_103_903_a.py", WRONG),
    ];
    let course = graded(&files, "", None);
    let book = canvas_book(["", "8.00", "EX", ""]);
    export(&course, "canvas", &book, &[]).success().stdout(
        contains("Scores out of 4 were scaled to the gradebook's 10")
            .and(contains("Two, Student (102): 8 by 10"))
            .and(contains("and left so:\n  Three, Student (103)"))
            .and(contains("no submission, left as they were:\n  学生, <b>四 (104)")),
    );
    assert_eq!(course.read("results/upload-canvas.csv"), canvas_book(["7.5", "10", "EX", ""]));
    assert_eq!(course.read("book.csv"), book);
    export(&course, "canvas", &book, &["--missing", "zero", "--out", "up.csv"])
        .success()
        .stdout(contains("Given 0"));
    assert_eq!(course.read("up.csv"), canvas_book(["7.5", "10", "EX", "0"]));
}

#[test]
fn errors_and_open_lines_are_never_zeros() {
    let files = [
        ("onestudent_101_901_a.py", ALL_RIGHT),
        ("twostudent_102_902_a.py", WRONG),
        ("threestudent_103_903_lab.zip", "not a zip"),
    ];
    let course = graded(&files, "", None);
    let tests = "[[test]]\nname = 'style'\nmanual = 'Tidy?'\npoints = 5\n[[test]]\nname = 'c'\nchecker = 'c'";
    course.write("spec/spec.toml", course.read("spec/spec.toml") + tests);
    course.write("spec/checks.py", "def c(student): 1 / (student.eval('f()').value - 2)");
    course.run(&["grade", "spec", "class.zip", "--out", "results"]).failure();
    let book = canvas_book(["", "", "", "6.00"]);
    export(&course, "canvas", &book, &["--missing", "zero"]).code(1).stdout(
        contains("--partial:\n  One, Student (101)")
            .and(contains("grade again:\n  Two, Student (102)"))
            .and(contains("`review`:\n  Three, Student (103)")),
    );
    assert_eq!(course.read("results/upload-canvas.csv"), book);
    export(&course, "canvas", &book, &["--partial"]).code(1).stdout(contains("points so far"));
    assert_eq!(course.read("results/upload-canvas.csv"), canvas_book(["5", "", "", "6.00"]));
}

#[test]
fn nobody_gets_a_zero_while_some_work_has_no_row() {
    let course =
        graded(&[("s01.py", ALL_RIGHT), ("Student Two.py", RIGHT), ("s3.py", ALL_RIGHT)], "", None);
    export(&course, "canvas", &canvas_book([""; 4]), &["--missing", "zero"]).code(1).stdout(
        contains("their ids:\n  s3")
            .and(contains("no id fits:\n  Two, Student"))
            .and(contains("Not given 0")),
    );
    assert_eq!(course.read("results/upload-canvas.csv"), canvas_book(["10", "7.5", "", ""]));
}

#[test]
fn a_canvas_group_reaches_its_members_through_the_roster() {
    let files = [("teama_101_901_a.py", ALL_RIGHT)];
    export(&graded(&files, "", None), "canvas", &canvas_book([""; 4]), &["--missing", "zero"])
        .code(1)
        .stdout(contains("If that is a group").and(contains("Not given 0")));
    let course = graded(&files, "", Some("login,group\ns01,Team A\ns02,Team A\ns03,Team B\n"));
    export(&course, "canvas", &canvas_book([""; 4]), &[]).success();
    assert_eq!(course.read("results/upload-canvas.csv"), canvas_book(["10", "10", "", ""]));
}

#[test]
fn moodle_gets_decimal_commas_comments_and_nothing_that_it_would_skip() {
    let files = [
        ("Student One_731_assignsubmission_file_/a.py", HALF_RIGHT),
        ("Team A_734_assignsubmission_file/a.py", "def f(): return 1\ndef g(): return 2\nh = 3\n"),
    ];
    let course = graded(&files, &test("h", "bonus = true", ">>> h\n=> 3"), None);
    comment(&course, "731", "=SUM(A1) is <b>not</b> Python\n好");
    let book = |one: &str, feedback: &str, two: &str| {
        format!(
            "Identifier,\"Full name\",Group,Grade,\"Maximum Grade\",\"Grade can be changed\",\"Last modified (grade)\",\"Feedback comments\"
\"Participant 731\",\"Student One\",,{one},\"10,00\",Yes,-,{feedback}
\"Participant 732\",\"Student Two\",\"Team A\",{two},\"10,00\",Yes,-,
\"Participant 733\",\"Student Three\",\"Team A\",,\"10,00\",No,-,
\"Participant 734\",\"Student Four\",\"Team B\",,\"10,00\",Yes,-,
"
        )
    };
    export(&course, "moodle", &book("", "", ""), &[]).code(1).stdout(
        contains("Student Two (732): 12.5 was cut to 10")
            .and(contains("again:\n  Student Three (733)")),
    );
    let feedback = "&#61;SUM(A1) is &lt;b&gt;not&lt;/b&gt; Python<br>好";
    assert_eq!(course.read("results/upload-moodle.csv"), book("\"7,5\"", feedback, "10"));
}

#[test]
fn blackboard_stays_utf16_with_tabs() {
    let course = graded(&[("Lab 1_s01_attempt_2026-03-04-21-05-00_a.py", HALF_RIGHT)], "", None);
    comment(&course, "s01", "Say \"why\".");
    let book = |grade: &str, feedback: &str, format: &str| -> Vec<u8> {
        let rows = [
            [
                "Last Name",
                "First Name",
                "Username",
                "Total [Total Pts: up to 20 Score] |1",
                "First lab [Total Pts: 20 Score] |90417",
                "Feedback to Learner",
                "Feedback Format",
            ],
            ["Один", "Студент", "s01", "", grade, feedback, format],
            ["Two", "Student", "s02", "", "Needs Grading", "", ""],
        ];
        let text: String =
            rows.iter().map(|row| format!("\"{}\"\r\n", row.join("\"\t\""))).collect();
        format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
    };
    course.write("gc.xls", book("Needs Grading", "Seen.", "SMART_TEXT"));
    course
        .run(&[
            "export",
            "results",
            "--to",
            "blackboard",
            "--gradebook",
            "gc.xls",
            "--missing",
            "zero",
        ])
        .success();
    let upload = std::fs::read(course.path("results/upload-blackboard.xls")).unwrap();
    assert_eq!(upload, book("15", "Seen.<br>Say \"\"why\"\".", "HTML"));
}

#[test]
fn brightspace_matches_by_name_and_never_by_its_internal_id() {
    let course =
        graded(&[("502-77 - Student One - Mar 4, 2026 905 PM/a.py", HALF_RIGHT)], "", None);
    let book = |grade: &str| {
        format!(
            "OrgDefinedId;Last Name;First Name;Lab 1 Points Grade <Numeric MaxPoints:2 Weight:10 CategoryMaxPoints:50>;End-of-Line Indicator\n#501;One;Student;{grade};#\n#502;Two;Student;;#\n"
        )
    };
    export(&course, "brightspace", &book(""), &[]).success();
    assert_eq!(course.read("results/upload-brightspace.csv"), book("1,5"));
    let nameless = "OrgDefinedId,Lab 1 Points Grade,End-of-Line Indicator\n#502,,#\n";
    export(&course, "brightspace", nameless, &[]).code(1).stdout(contains("Wrote 0 grades"));
}

#[test]
fn without_a_gradebook_the_upload_is_minimal_or_refused() {
    let files = [("onestudent_101_901_a.py", HALF_RIGHT), ("twostudent_102_902_lab.zip", "")];
    let course = graded(&files, "", Some("id,name\n101,=Student One\n"));
    course.run(&["export", "results", "--to", "canvas"]).code(1);
    let upload =
        "\"Student\",\"ID\",\"Section\",\"Lab 1\"\r\n\"'=Student One\",\"101\",\"\",\"3\"\r\n";
    assert_eq!(course.read("results/upload-canvas.csv"), upload);
    course
        .run(&["export", "results", "--to", "moodle"])
        .code(2)
        .stderr(contains("grading worksheet"));
    course
        .run(&["export", "results", "--to", "brightspace"])
        .code(2)
        .stderr(contains("--gradebook"));

    let course = graded(&[("s01.py", HALF_RIGHT), ("s02.py", WRONG)], "", None);
    course.run(&["export", "results", "--to", "brightspace"]).success();
    assert!(
        course
            .read("results/upload-brightspace.csv")
            .contains("Indicator\"\r\n\"s01\",\"3\",\"#\"")
    );
    course.run(&["export", "results", "--to", "blackboard"]).code(2).stderr(contains("--column"));
    course.run(&["export", "results", "--to", "blackboard", "--column", "Lab 1 |7"]).success();
    assert!(
        course
            .read("results/upload-blackboard.csv")
            .starts_with("\"Username\",\"Lab 1 |7\"\r\n\"s01\",\"3\"")
    );
}

#[test]
fn a_wrong_file_or_column_says_what_to_give() {
    let course = graded(&[("s01.py", RIGHT), ("s02.py", RIGHT)], "", None);
    let book = canvas_book([""; 4]);
    export(&course, "canvas", &book, &["--column", "Lab 2"])
        .code(2)
        .stderr(contains("`Lab 0` or `Lab 1`"));
    export(&course, "canvas", &book.replace("Lab 0", "Lab 1"), &[])
        .code(2)
        .stderr(contains("`Lab 1 (11)` or `Lab 1 (12)`"));
    export(&course, "moodle", &book, &[]).code(2).stderr(contains("check --to"));
    export(&course, "canvas", "PK\x03\x04", &[]).code(2).stderr(contains("save it as CSV"));
    assert!(!course.path("results/upload-canvas.csv").exists());
    export(&course, "canvas", &book, &["--column", "lab 0"])
        .success()
        .stdout(contains("Lab 0 (11)"));
    course
        .run(&["export", "results", "--to", "canvas", "--gradebook", "results/upload-canvas.csv"])
        .code(2)
        .stderr(contains("give --out"));
}

#[test]
fn a_file_that_may_be_somebodys_work_stands_between_them_and_a_zero() {
    let course = graded(&[("s01.py", ALL_RIGHT), ("s02.odd", "?"), ("s04.py", RIGHT)], "", None);
    export(&course, "canvas", &canvas_book([""; 4]), &["--missing", "zero"])
        .code(1)
        .stdout(contains("belong to nobody").and(contains("(102): s02.odd may be theirs")));
    assert!(!course.read("results/upload-canvas.csv").contains(",0,"));
}

#[test]
fn nobody_gets_a_zero_before_the_work_is_due() {
    let course = graded(&[("s01.py", ALL_RIGHT), ("s02.py", ALL_RIGHT)], "", None);
    let due = ["--due", "2099-01-01 12:00", "--zone", "UTC"];
    course.run(&[&["grade", "spec", "class.zip", "--out", "results"][..], &due].concat()).success();
    export(&course, "canvas", &canvas_book([""; 4]), &["--missing", "zero"])
        .code(1)
        .stdout(contains("not due yet"));
    assert_eq!(course.read("results/upload-canvas.csv"), canvas_book(["10", "10", "", ""]));
}

#[test]
fn a_mark_for_a_test_that_was_renamed_holds_back_the_grade() {
    let course = graded(&[("s01.py", HALF_RIGHT), ("s02.py", ALL_RIGHT)], "", None);
    course.write(
        "results/marks.toml",
        "format = 1\n[[mark]]\nstudent = 's01'\ntest = 'g'\nscore = 1",
    );
    course.write("spec/spec.toml", course.read("spec/spec.toml").replace("'g'", "'h'"));
    course.run(&["grade", "spec", "class.zip", "--out", "results"]).success();
    export(&course, "canvas", &canvas_book([""; 4]), &[]).code(1).stdout(contains("s01: g"));
    assert_eq!(course.read("results/upload-canvas.csv"), canvas_book(["", "10", "", ""]));
    course.write(
        "results/marks.toml",
        "format = 1\n[[mark]]\nstudent = 'S01'\ntest = 'h'\nscore = 1",
    );
    export(&course, "canvas", &canvas_book([""; 4]), &[]).code(1).stdout(contains("Wrote 1 grade"));
}

#[test]
fn anonymous_work_is_to_be_downloaded_again() {
    let course =
        graded(&[("anon_xY3zq_901_a.py", RIGHT), ("anon_b7Kc2_902_a.py", RIGHT)], "", None);
    export(&course, "canvas", &canvas_book([""; 4]), &[])
        .code(1)
        .stdout(contains("once the names are shown").and(contains("roster").not()));
    course.run(&["export", "results", "--to", "canvas"]).code(2).stderr(contains("anonymous"));
}

#[test]
fn another_assignments_column_is_never_filled_in_for_want_of_a_better() {
    let course = graded(&[("s01.py", ALL_RIGHT), ("s02.py", ALL_RIGHT)], "", None);
    let midterm = "Midterm [Total Pts: 50 Score] |2";
    let both =
        format!("Username,Lab 1 [Total Pts: 10 Percentage] |1,{midterm}\ns01,,41\ns02,,37\n");
    export(&course, "blackboard", &both, &[]).code(2).stderr(contains("`Lab 1` holds no points"));
    let alone = format!("Username,{midterm}\ns01,41\ns02,37\n");
    export(&course, "blackboard", &alone, &[]).code(2).stderr(contains("holds other grades"));
    let text = "Username,Lab 1 Text Grade,Midterm Points Grade,End-of-Line Indicator\n#s01,,,#\n";
    export(&course, "brightspace", text, &[]).code(2).stderr(contains("holds no points"));
    assert!(!course.path("results/upload-blackboard.csv").exists());
}

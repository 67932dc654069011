//! `grade` on a plain folder and on the download of each LMS.

use std::io::{Cursor, Write};

use crate::support::{Course, text};

pub const RIGHT: &str = "def f(): return 1\n";
pub const WRONG: &str = "def f(): return 2\n";

pub fn zip(files: &[(&str, impl AsRef<[u8]>)]) -> Vec<u8> {
    let mut writer = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, contents) in files {
        writer.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        writer.write_all(contents.as_ref()).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

struct Graded {
    /// `student|name|score|status` for each row of grades.csv.
    rows: Vec<String>,
    /// What was printed, and the class page.
    said: String,
}

fn course() -> Course {
    Course::of("", ">>> f()\n=> 1")
}

#[track_caller]
fn grade(course: &Course, submissions: &str, out: &str, options: &[&str]) -> Graded {
    let output = course
        .command(&["grade", "spec", submissions, "--out", out])
        .args(options)
        .output()
        .unwrap();
    let printed = text(&output.stdout) + &text(&output.stderr);
    let mut reader = csv::Reader::from_path(course.path(out).join("grades.csv")).expect(&printed);
    let row = |row: std::collections::HashMap<String, String>| {
        ["student", "name", "score", "status"].map(|column| row[column].as_str()).join("|")
    };
    let rows = reader.deserialize().map(Result::unwrap).map(row).collect();
    Graded { rows, said: printed + &course.read(&format!("{out}/index.html")) }
}

/// Grades the files as a zip, and again unpacked in one more folder with the clutter of a Mac.
#[track_caller]
fn download(files: &[(&str, impl AsRef<[u8]>)], options: &[&str]) -> Graded {
    let course = course().with("download.zip", zip(files));
    for (name, contents) in files {
        course.write(&format!("unpacked/Lab 1/{name}"), contents);
        course.write(&format!("unpacked/__MACOSX/Lab 1/{name}"), "");
    }
    course.write("unpacked/Lab 1/.DS_Store", "");
    let zipped = grade(&course, "download.zip", "zipped", options);
    assert_eq!(grade(&course, "unpacked", "results", options).rows, zipped.rows);
    zipped
}

impl Graded {
    #[track_caller]
    fn says(&self, words: &str) -> &Self {
        assert!(self.said.contains(words), "wanted {words:?} in {}", self.said);
        self
    }
}

#[test]
fn a_plain_folder_loses_nobody() {
    let graded = download(
        &[
            ("student-01/lab/a.py", RIGHT.into()),
            ("student-02.zip", zip(&[("lab/a.py", RIGHT)])),
            ("student-03.py", RIGHT.into()),
            ("student-03/a.py", WRONG.into()),
            ("student-04/.gitignore", Vec::new()),
            ("student-05.pdf", Vec::new()),
        ],
        &[],
    );
    let rows = [
        "student-01||1|graded",
        "student-02||1|graded",
        "student-03||0|graded",
        "student-03.py||1|graded",
        "student-04||0|graded",
    ];
    assert_eq!(graded.rows, rows);
    graded.says("student-05.pdf").says("Several submissions are named student-03");
}

#[test]
fn a_class_of_one_is_not_taken_for_a_wrapper() {
    let course = course().with("work/student-01/a.py", RIGHT).with("work/student-01/b.py", "");
    assert_eq!(grade(&course, "work", "results", &[]).rows, ["student-01||1|graded"]);
}

#[test]
fn names_that_only_look_like_canvas_stay_apart() {
    let graded =
        download(&[("student_2026_1_lab.py", RIGHT), ("student_2026_2_lab.py", WRONG)], &[]);
    assert_eq!(graded.rows, ["student_2026_1_lab||1|graded", "student_2026_2_lab||0|graded"]);
}

#[test]
fn the_instructors_own_files_are_no_students() {
    let course = course()
        .with("reference/a.py", RIGHT)
        .with("student-01.py", RIGHT)
        .with("roster.csv", "id\nstudent-01\nstudent-02\n");
    std::fs::remove_dir(course.path("work")).unwrap();
    std::fs::rename(course.path("tmp"), course.path(".tmp")).unwrap();
    for _ in 0..2 {
        let mut command =
            course.command(&["grade", "spec", ".", "--out", "results", "--roster", "roster.csv"]);
        assert!(command.env("TMPDIR", course.path(".tmp")).output().unwrap().status.success());
        let grades = course.read("results/grades.csv");
        let ids: Vec<_> =
            grades.lines().skip(1).filter_map(|line| line.split(',').next()).collect();
        assert_eq!(ids, ["student-01", "student-02"]);
    }
}

#[test]
fn one_bad_submission_does_not_stop_the_class() {
    let deep = format!("student-05/{}a.py", "d/".repeat(20));
    let files = [
        ("student-01/a.py", RIGHT.into()),
        ("student-02.zip", zip(&[("a.py", RIGHT.into()), ("zeros", vec![0; 33 << 20])])),
        ("student-03/../../a.py", RIGHT.into()),
        ("student-04.zip", b"not a zip".to_vec()),
        (&deep, RIGHT.into()),
        ("../outside.py", RIGHT.into()),
    ];
    let graded = grade(&course().with("class.zip", zip(&files)), "class.zip", "results", &[]);
    assert_eq!(graded.rows[0], "student-01||1|graded");
    assert_eq!(graded.rows[1..], [2, 3, 4, 5].map(|number| format!("student-0{number}||0|manual")));
    graded
        .says("the largest is zeros")
        .says("leads out of its folder")
        .says("folders deep")
        .says("../outside.py");
}

#[test]
fn a_link_cannot_fetch_a_classmates_work() {
    let course = course().with("work/student-01/a.py", RIGHT).with("work/student-02/notes.txt", "");
    std::os::unix::fs::symlink("../student-01/a.py", course.path("work/student-02/a.py")).unwrap();
    assert_eq!(
        grade(&course, "work", "results", &[]).rows,
        ["student-01||1|graded", "student-02||0|graded"]
    );
}

#[test]
fn canvas() {
    let graded = download(
        &[
            ("onestudent_101_9001_a-1.py", b"from helper import f\n".to_vec()),
            ("onestudent_101_9002_helper-2.py", RIGHT.into()),
            ("twostudent_LATE_102_9003_a-0b9e5d3c-1111-4222-8333-444455556666.py", RIGHT.into()),
            ("学生三_103_9004_lab.zip", zip(&[("lab/a.py", RIGHT)])),
            ("fourstudent_104_9005_my work.py", RIGHT.into()),
            ("fourstudent_104_9006_report.pdf", Vec::new()),
            ("fivestudent_105_9007_a-1.py", WRONG.into()),
            ("fivestudent_105_9008_a-2.py", RIGHT.into()),
            ("sixstudent_106_text.html", Vec::new()),
            ("stray.py", RIGHT.into()),
        ],
        &[],
    );
    let rows = [
        "101|onestudent|1|graded",
        "102|twostudent|1|graded",
        "103|学生三|1|graded",
        "104|fourstudent|1|graded",
        "105|fivestudent|1|graded",
        "106|sixstudent|0|manual",
    ];
    assert_eq!(graded.rows, rows);
    graded.says("stray.py").says("a-1.py may be another version").says("A text entry");
}

#[test]
fn moodle() {
    let graded = download(
        &[
            ("Student One_731_assignsubmission_file_/lab/a.py", RIGHT),
            ("Student One_731_assignsubmission_onlinetext_/onlinetext.html", ""),
            ("=Student <b>Two_732_assignsubmission_file/a.py", WRONG),
            ("Студент Три_733_assignsubmission_file_my_lab.py", RIGHT),
            ("Default team_assignsubmission_file/a.py", RIGHT),
        ],
        &[],
    );
    let rows = [
        "731|Student One|1|graded",
        "732|'=Student <b>Two|0|graded",
        "733|Студент Три|1|graded",
        "Default team|Default team|1|graded",
    ];
    assert_eq!(graded.rows, rows);
}

#[test]
fn blackboard() {
    let receipt = "Name: Student One (s_01)\r\nAssignment: Lab_1\r\n\r\nFiles:\r\n\
        \tOriginal filename: a.py\r\n\tFilename: Lab_1_s_01_attempt_2026-03-05-09-00-00_x1.py\r\n\r\n\
        \tOriginal filename: hjælp.py\r\n\tFilename: Lab_1_s_01_attempt_2026-03-05-09-00-00_hj_lp.py\r\n";
    let graded = download(
        &[
            ("Lab_1_s_01_attempt_2026-03-04-21-05-00_a.py", WRONG),
            ("Lab_1_s_01_attempt_2026-03-05-09-00-00.txt", receipt),
            ("Lab_1_s_01_attempt_2026-03-05-09-00-00_x1.py", "from hjælp import f\n"),
            ("Lab_1_s_01_attempt_2026-03-05-09-00-00_hj_lp.py", RIGHT),
            ("Lab_1_s_02_attempt_2026-03-04-21-05-00_a.py", RIGHT),
        ],
        &["--due", "2026-03-04 23:59", "--zone", "UTC", "--penalty", "25%"],
    );
    assert_eq!(graded.rows, ["s_01|Student One|0.75|graded", "s_02||1|graded"]);
    graded.says("Of 2 attempts, the latest was graded");
}

#[test]
fn brightspace() {
    let graded = download(
        &[
            ("501-77 - Student One - Mar 4, 2026 905 PM/a.py", WRONG),
            ("501-77 - Student One - Mar 4, 2026 1105 PM/a.py", RIGHT),
            ("501-77 - Student One - Mar 5, 2026 800 AM/report.pdf", ""),
            ("502-77 - s02 Student Two - Mar 4, 2026 905 AM - lab - final.py", RIGHT),
            ("503-77 - Student Three - 4 juin 2026 905/a.py", RIGHT),
            ("503-77 - Student Three - 5 juin 2026 905/a.py", WRONG),
            ("index.html", ""),
        ],
        &[],
    );
    assert_eq!(
        graded.rows,
        ["501|Student One|1|graded", "502|Student Two|1|graded", "503|Student Three|0|manual"]
    );
    graded.says("the latest that holds a program").says("whose times cannot be read");
}

#[test]
fn gradescope() {
    let metadata = "---
submission_11:
  :submitters:
  - :name: Student One
    :sid: '001'
    :email: student-01@example.edu
  - :name: 'Student: Two'
    :sid:
    :email: student-02@example.edu
  :created_at: 2026-03-04 21:05:00.000000000 -08:00
  :results:
    output: |+
      submission_12:

...
submission_12:
  :created_at: 2026-03-04 21:05:00.000000000 Z
  :submitters:
  - :name: Student Three
    :sid: 3
  :history:
  - :submitters:
    - :name: Student Four
";
    let graded = download(
        &[
            ("assignment_7_export/submission_metadata.yml", metadata),
            ("assignment_7_export/submission_11/a.py", RIGHT),
            ("assignment_7_export/submission_12/a.py", RIGHT),
            ("assignment_7_export/submission_13/a.py", WRONG),
        ],
        &["--due", "2026-03-04 23:59", "--zone", "UTC", "--penalty", "25%"],
    );
    let rows = [
        "001|Student One|0.75|graded",
        "3|Student Three|1|graded",
        "student-02@example.edu|Student: Two|0.75|graded",
        "submission_13||0|graded",
    ];
    assert_eq!(graded.rows, rows);
    graded.says("Group work by").says("does not say whose work");
}

//! Files as people really save and pack them.

use std::io::{Cursor, Write};

use predicates::str::contains;
use zip::write::SimpleFileOptions;

use crate::support::{Course, Graded, test};

const SOURCE: &str = "import helper\ndef f():\n\tif True:\n\t\treturn 'café' + helper.END\nif __name__ == '__main__':\n\tprint(f())\n";
const HELPER: &str = "END = '€'\n";

fn savings(text: &str) -> Vec<(&'static str, Vec<u8>)> {
    let utf_16 =
        |text: String, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect();
    let windows = text.replace('\n', "\r\n");
    vec![
        ("BOM", format!("\u{feff}{text}").into()),
        ("CRLF", windows.clone().into()),
        ("CR", text.replace('\n', "\r").into()),
        ("UTF-16LE", utf_16(format!("\u{feff}{windows}"), u16::to_le_bytes)),
        ("UTF-16BE", utf_16(format!("\u{feff}{text}"), u16::to_be_bytes)),
        ("Windows-1252", encoding_rs::WINDOWS_1252.encode(&windows).0.into()),
        ("no last line end", text.trim_end().into()),
    ]
}

fn course() -> Course {
    let generated = "[[test]]\nname = 'g'\ngenerate = '[\"f()\"]'\n[[test]]\nname = 'c'\nchecker = 'check'\n[[test]]\nname = 'r'\nrules = { in = 'f', require = 'if' }\n";
    let course = Course::new(&(test("t", "match = 'exact'", "$ python3 a.py\ncafé€") + generated))
        .with(
            "spec/checks.py",
            "def check(student):\n    assert student.eval('f()').value == 'café€'\n",
        )
        .with("reference/helper.py", HELPER);
    course.record(SOURCE).success();
    course
}

fn zip_of(entries: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, contents) in entries {
        zip.start_file(*name, SimpleFileOptions::default()).unwrap();
        zip.write_all(contents).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn check(course: &Course, submission: &str) -> Graded {
    Graded::by(&mut course.command(&["check", "spec", submission, "--format", "json"]))
}

#[test]
fn a_submission_gives_the_clean_result_however_it_is_saved() {
    let course = course();
    for ((how, source), (_, helper)) in savings(SOURCE).into_iter().zip(savings(HELPER)) {
        course.write("work/a.py", source);
        course.write("work/helper.py", helper);
        assert_eq!(course.check().json["score"], 4.0, "{how}");
    }
    course.write(
        "work/a.py",
        encoding_rs::WINDOWS_1252.encode(&format!("# -*- coding: latin-1 -*-\n{SOURCE}")).0,
    );
    course.check().passes();
}

#[test]
fn utf_16_without_its_mark_is_refused_with_the_mend() {
    for path in ["work/a.py", "work/helper.py", "spec/spec.toml", "spec/checks.py"] {
        let course = course().with("work/a.py", SOURCE).with("work/helper.py", HELPER);
        let unmarked: Vec<u8> =
            course.read(path).encode_utf16().flat_map(u16::to_le_bytes).collect();
        course.write(path, unmarked);
        course.run(&["check", "spec", "work"]).code(2).stderr(contains("save it as UTF-8"));
    }
}

#[test]
fn a_module_is_read_in_the_encoding_that_it_declares() {
    let helper = encoding_rs::WINDOWS_1251.encode("# coding: cp1251\nWORD = 'привет, мир'\n").0;
    let course = Course::of("", ">>> WORD\n=> 'привет, мир'");
    course.write("work/helper.py", helper);
    course.grade("from helper import WORD").passes();
}

#[test]
fn a_spec_gives_the_clean_result_however_it_is_saved_and_record_keeps_it_so() {
    let course = course().with("work/a.py", SOURCE).with("work/helper.py", HELPER);
    let paths = ["spec/spec.toml", "spec/snapshots/g.txt", "spec/checks.py"];
    let clean = paths.map(|path| savings(&course.read(path)));
    let unrecorded = savings(
        &course
            .read(paths[0])
            .replace("\ncafé€", "\n")
            .replace("[[test]]\nname = 'g'", "# é\n[[test]]\nname = 'g'"),
    );
    for index in 0..clean[0].len() {
        paths.iter().zip(&clean).for_each(|(path, saved)| course.write(path, &saved[index].1));
        assert_eq!(course.check().json["score"], 4.0, "{}", clean[0][index].0);
        course.run(&["record", "spec", "--check"]).success();
    }
    let expected = savings(
        &course.read(paths[0]).replace("[[test]]\nname = 'g'", "# é\n[[test]]\nname = 'g'"),
    );
    for index in [0, 1, 3, 6] {
        course.write(paths[0], &unrecorded[index].1);
        course.run(&["record", "spec"]).success();
        assert!(
            std::fs::read(course.path(paths[0])).unwrap().starts_with(&expected[index].1),
            "{}",
            expected[index].0
        );
    }
}

#[test]
fn the_work_is_found_in_another_case_a_nested_folder_or_a_zip_from_macos() {
    let course = course();
    let (source, helper) = (SOURCE.as_bytes(), HELPER.as_bytes());
    course.write("work/lab 1/Lab/A.PY", source);
    course.write("work/lab 1/Lab/helper.py", helper);
    course.write("work/.git/a.py", "");
    assert!(course.check().passes().notes().contains("A.PY was graded as a.py"));
    course.write(
        "mac.ZIP",
        zip_of(&[
            ("__MACOSX/lab/._a.py", b"\0\x05"),
            ("lab/.DS_Store", b""),
            ("lab/a.py", source),
            ("lab/helper.py", helper),
        ]),
    );
    course.write("windows.zip", zip_of(&[("lab\\a.py", source), ("lab\\helper.py", helper)]));
    for archive in ["mac.ZIP", "windows.zip"] {
        check(&course, archive).passes();
    }
    course.write("student-01.py", SOURCE.replace("import helper", "class helper: END = '€'"));
    check(&course, "student-01.py").passes();
}

#[test]
fn mixed_tabs_and_other_kinds_of_file_are_named() {
    let course = Course::of("", ">>> f()");
    course.grade("def f():\n        x = 1\n\treturn").fails("Indent with spaces only");
    for (name, words) in [("a.ipynb", "notebook"), ("a.zip", "Unpack")] {
        Course::of("", ">>> f()").with(&format!("work/{name}"), "").check().fails(words);
    }
}

#[test]
fn what_is_past_a_limit_or_leads_outside_is_refused() {
    let course = Course::of("", ">>> 1\n=> 1");
    let refuses = |submission: &str, words: &str| {
        course.run(&["check", "spec", submission]).code(2).stderr(contains(words))
    };
    let names: Vec<String> = (0..1001).map(|number| format!("{number}.txt")).collect();
    let deep = "d/".repeat(17) + "a.py";
    let bomb = zip_of(&[("a.py", b""), ("zeros", &vec![0; 33 << 20])]);
    // The same bomb, claiming in both of its headers to hold one byte.
    let size = (33_u32 << 20).to_le_bytes();
    let mut liar = bomb.clone();
    while let Some(at) = liar.windows(4).position(|bytes| bytes == size) {
        liar[at..at + 4].copy_from_slice(&1_u32.to_le_bytes());
    }
    for (archive, words) in [
        (bomb, "the limit is 32 MB"),
        (liar, "zeros"),
        (
            zip_of(&names.iter().map(|name| (name.as_str(), &b""[..])).collect::<Vec<_>>()),
            "the limit is 1000",
        ),
        (zip_of(&[(&deep, b"")]), "16 folders deep"),
        (zip_of(&[("a.py", &vec![b'#'; 2 << 20])]), "limit for a Python file is 1 MB"),
        (zip_of(&[("a.py", b""), ("../escaped.py", b"")]), "leads out of its folder"),
        (zip_of(&[(course.path("escaped.py").to_str().unwrap(), b"")]), "leads out of its folder"),
        (zip_of(&[("a.py", b""), ("a.py/b", b"")]), "both a file and a folder"),
        (zip_of(&[("one/a.py", b""), ("two/a.py", b"")]), "not clear which"),
        (b"PK\x03\x04 cut short".to_vec(), "cannot be read"),
    ] {
        course.write("work.zip", archive);
        refuses("work.zip", words);
    }
    assert!(!course.path("escaped.py").exists());
    course.write(&format!("work/{deep}"), "");
    refuses("work", "16 folders deep");
}

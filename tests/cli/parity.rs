//! A program does the same under the fork server, the spawn path and plain `python3 file.py`.

use std::fs;
use std::os::unix::process::ExitStatusExt;
use std::process::Command;

use serde_json::{Value, json};

use crate::support::{Course, Graded, PYTHONS, SYSTEM_PYTHON, can_import, can_use, programs, text};

const INPUT: &str = "first\nsecond\n";

/// Reports what each program did, so that the comparison is made here.
const CHECKS: &str = r#"
import json

def observe(student, file):
    program = student.run(file=file, may_raise=True)
    for line in ("first", "second"):
        if program.waiting:
            program.send(line)
    if program.waiting:
        program.end_input()
    student.note(json.dumps([program.output, program.exit, student.read_file("out.txt")]))
"#;

fn plainly(python: &str, name: &str, source: &str) -> Value {
    let course = Course::new("").with(&format!("work/{name}"), source).with("input", INPUT);
    let mut command = Command::new(python);
    command
        .arg(name)
        .current_dir(course.path("work"))
        .stdin(fs::File::open(course.path("input")).unwrap());
    let output = command
        .env_clear()
        .envs([("PYTHONHASHSEED", "0"), ("LANG", "C.UTF-8")])
        .envs(std::env::var("OPENBLAS_CORETYPE").map(|kind| ("OPENBLAS_CORETYPE", kind)))
        .output()
        .unwrap();
    assert_eq!(output.status.signal(), None, "{name}");
    let file =
        fs::read_to_string(course.path("work/out.txt")).ok().map(|text| text.replace("\r\n", "\n"));
    json!([text(&output.stdout), output.status.code(), file])
}

fn assert_parity(python: &str, programs: &[(String, String)]) {
    let (mut spec, mut checks) = ("[defaults]\ntime = '20s'\n".to_owned(), CHECKS.to_owned());
    for (index, (name, _)) in programs.iter().enumerate() {
        spec += &format!("[[test]]\nname = '{name}'\nchecker = 'check_{index}'\n");
        checks += &format!("check_{index} = lambda student: observe(student, '{name}')\n");
    }
    let course = Course::new(&spec).with("spec/checks.py", checks);
    programs.iter().for_each(|(name, source)| course.write(&format!("work/{name}"), source));
    let plain: Vec<Value> =
        programs.iter().map(|(name, source)| plainly(python, name, source)).collect();
    let mut differences = Vec::new();
    for path in [&[][..], &["--no-fork"]] {
        let graded = Graded::by(course.checking().args(["--python", python]).args(path));
        for (result, plain) in graded.tests().iter().zip(&plain) {
            let seen = result["notes"][0]
                .as_str()
                .map_or(result["message"].clone(), |note| serde_json::from_str(note).unwrap());
            if seen != *plain {
                differences
                    .push(format!("{} {path:?}\n  plain {plain}\n  seen  {seen}", result["name"]));
            }
        }
    }
    assert!(differences.is_empty(), "on {python}:\n{}", differences.join("\n"));
}

fn without_numpy() -> Vec<(String, String)> {
    programs("parity").into_iter().filter(|(_, source)| !source.contains("numpy")).collect()
}

#[test]
fn on_the_oldest_python() {
    assert!(without_numpy().len() >= 40);
    assert_parity(&PYTHONS[0].1, &without_numpy());
}

#[test]
fn on_the_newest_python() {
    assert_parity(&PYTHONS[PYTHONS.len() - 1].1, &without_numpy());
}

#[test]
fn on_the_system_python_with_numpy() {
    if can_use("numpy for the system's Python", can_import(SYSTEM_PYTHON, "numpy")) {
        assert_parity(SYSTEM_PYTHON, &programs("parity"));
    }
}

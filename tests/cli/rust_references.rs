//! The references in Rust, held to the same tests and snapshots as those in Python.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Once;

use crate::support::{BINARY, Course, Graded, copy, gradelark, project, test, text};

fn build_examples() -> Command {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["build", "--offline", "--examples"]).current_dir(project(""));
    // Cargo sets these for a test. A build script that watches one would make the next build start over.
    let prefixes = ["OUT_DIR", "CARGO_PKG_", "CARGO_MANIFEST_"];
    for (name, _) in std::env::vars_os() {
        if prefixes.iter().any(|prefix| name.to_string_lossy().starts_with(prefix)) {
            cargo.env_remove(name);
        }
    }
    cargo
}

/// `cargo test` builds examples that have tests only as tests, so the programs are built here.
fn example(lab: &str) -> PathBuf {
    static BUILD: Once = Once::new();
    BUILD.call_once(|| {
        assert!(build_examples().arg("--quiet").status().unwrap().success());
    });
    Path::new(BINARY).parent().unwrap().with_file_name("debug").join("examples").join(lab)
}

fn passed_tests(lab: &str) -> Vec<String> {
    let mut command = gradelark();
    command.arg("check").arg(project("specs").join(lab)).arg(example(lab));
    let graded = Graded::by(command.args(["--run", &format!("./{lab}"), "--format", "json"]));
    let passed = graded.tests().iter().filter(|test| test["status"] == "pass");
    passed.map(|test| test["name"].as_str().unwrap().to_owned()).collect()
}

/// Each call of a lab's spec and snapshots whose arguments are plain data: function, arguments, answer.
fn recorded_calls(lab: &str) -> Vec<(String, Vec<String>, String)> {
    let folder = project("specs").join(lab);
    let snapshots =
        fs::read_dir(folder.join("snapshots")).unwrap().flatten().map(|entry| entry.path());
    let texts: Vec<String> = snapshots
        .chain([folder.join("spec.toml")])
        .map(|path| fs::read_to_string(path).unwrap())
        .collect();
    let call = |step: &str| {
        let (code, answer) = step.split("'''").next()?.split_once('\n')?;
        let (function, arguments) = code.strip_suffix(')')?.split_once('(')?;
        let arguments =
            arguments.split(", ").map(|argument| argument.trim_matches(['"', '\'']).to_owned());
        let answer = answer.trim().trim_start_matches("=> ").trim_matches('\'').to_owned();
        (!code.contains("lambda")).then(|| (function.to_owned(), arguments.collect(), answer))
    };
    texts.iter().flat_map(|text| text.split("\n>>> ").skip(1)).filter_map(call).collect()
}

#[test]
#[ignore = "takes minutes"]
fn monty_hall_passes_the_whole_program_tests() {
    assert_eq!(
        passed_tests("monty-hall"),
        ["the program runs from start to end", "main: the handout's questions"]
    );
}

#[test]
fn twenty_questions_passes_every_test_of_the_game() {
    let spec = fs::read_to_string(project("specs/twenty-questions/spec.toml")).unwrap();
    let names = spec.lines().filter_map(|line| line.strip_prefix("name = \"")?.strip_suffix('"'));
    let of_the_game: Vec<&str> = names.filter(|name| name.starts_with("game: ")).collect();
    assert!(of_the_game.len() >= 12);
    assert_eq!(passed_tests("twenty-questions"), of_the_game);
}

#[test]
#[ignore = "takes minutes"]
fn recursion_gives_every_recorded_answer() {
    let (program, calls) = (example("recursion"), recorded_calls("recursion"));
    assert!(calls.len() >= 120);
    for (function, arguments, answer) in calls {
        let output = Command::new(&program).arg(&function).args(&arguments).output().unwrap();
        assert_eq!(text(&output.stdout).trim(), answer, "{function}{arguments:?}");
    }
}

#[test]
#[ignore = "takes minutes"]
fn poker_gives_every_recorded_class() {
    let calls = recorded_calls("poker");
    assert!(calls.len() >= 100);
    let hands = calls.iter().map(|(_, arguments, _)| &arguments[0]);
    let labels =
        text(&Command::new(example("poker")).arg("classify").args(hands).output().unwrap().stdout);
    let best = labels.lines().map(|line| line.split(' ').next().unwrap());
    assert_eq!(best.collect::<Vec<_>>(), calls.iter().map(|call| &call.2).collect::<Vec<_>>());
}

/// A course on a lab's Rust reference, with the crates that it uses.
fn course_on(module: &str, crates: &[&str], steps: &str) -> Graded {
    let course = Course::new(&format!(
        "files = ['{module}']\n[defaults]\nflags = '--edition=2024'\n{}",
        test("t", "", steps)
    ));
    let output = build_examples().arg("--message-format=json").output().unwrap();
    for line in text(&output.stdout).lines() {
        let built: serde_json::Value = serde_json::from_str(line).unwrap();
        // TLS brings an older version of this one.
        let is_older = built["package_id"].to_string().contains("getrandom@0.2");
        if !is_older && crates.iter().any(|name| built["target"]["name"] == *name) {
            let library = Path::new(built["filenames"][0].as_str().unwrap());
            course.write(
                &format!("spec/provided/{}", library.file_name().unwrap().display()),
                fs::read(library).unwrap(),
            );
        }
    }
    copy(&project("reference/."), &course.path("work"));
    course.check()
}

#[test]
#[ignore = "takes minutes"]
fn recursion_gives_every_recorded_answer_to_steps() {
    let calls = recorded_calls("recursion");
    let step = |(function, arguments, answer): &(String, Vec<String>, String)| {
        let call = format!("{function}({})", arguments.join(", "));
        match function.as_str() {
            "tower_of_hanoi" => format!(
                ">>> for (a, b) in {call} {{ println!(\"Move 1 disk from rod {{a}} to rod {{b}}\"); }}\n{answer}\n"
            ),
            _ => format!(">>> {call}\n=> {answer}\n"),
        }
    };
    let steps: String = calls.iter().map(step).collect();
    let steps = steps + ">>> continued_frac(|_| 3.0, |_| 4.0, 1)\n=> 0.75";
    course_on("recursion/rust/functions.rs", &["num_bigint", "num_integer", "num_traits"], &steps)
        .passes();
}

#[test]
#[ignore = "takes minutes"]
fn poker_gives_every_recorded_class_to_steps() {
    let step = |(_, cards, class): &(String, Vec<String>, String)| {
        format!(">>> labels({:?}.parse().unwrap())[0]\n=> '{class}'\n", cards[0])
    };
    let calls = recorded_calls("poker");
    let steps: Vec<String> = calls.iter().map(step).collect();
    assert!(steps.len() >= 100);
    course_on(
        "poker/rust/classify.rs",
        &["rand", "rand_core", "chacha20", "cfg_if", "cpufeatures", "getrandom", "libc"],
        &steps.concat(),
    )
    .passes();
}

//! Points, statuses, exit codes and the JSON.

use predicates::str::contains;

use crate::support::{Course, Graded, test};

fn course() -> Course {
    Course::new(
        &[
            test("f", "points = 4; tags = ['core']; hint = 'Add one.'", ">>> f(1)\n=> 2"),
            test("then", "after = 'f'", ">>> f(2)\n=> 3"),
            test(
                "each",
                "points = 3; credit = 'each'; time = '200ms'",
                ">>> k = 3\n>>> g(1)\n=> 1\n>>> g(2)\n=> 2\n>>> g(k)\n=> 3",
            ),
            test("extra", "bonus = true; points = 0.5", ">>> h()\n=> 1"),
            "[[test]]\nname = 'essay'\npoints = 2\nmanual = 'Is it clear?'\n".into(),
        ]
        .concat(),
    )
}

const RIGHT: &str = "f = lambda n: n + 1\ng = lambda n: n\n";

#[test]
fn the_json_keeps_its_shape() {
    let mut graded =
        course().grade("def f(n): return n\ndef g(n):\n while n == 2: pass\n return n");
    assert_eq!(graded.exit, 1);
    graded.json["python"].take();
    graded.json["isolation"].take();
    for test in graded.json["tests"].as_array_mut().unwrap() {
        test["repeat"] = test["repeat"].is_string().into();
    }
    insta::assert_snapshot!(serde_json::to_string_pretty(&graded.json).unwrap());
}

#[test]
fn a_bonus_and_a_manual_line_fail_nobody() {
    let graded = course().grade(RIGHT);
    assert_eq!(
        (graded.exit, graded.statuses()),
        (0, vec!["pass", "pass", "pass", "fail", "manual"])
    );
    assert_eq!(
        [&graded.json["score"], &graded.json["max_score"], &graded.json["pending"]],
        [8.0, 10.0, 2.0]
    );
    assert_eq!(course().grade(&format!("{RIGHT}h = lambda: 1")).json["score"], 8.5);
}

#[test]
fn one_test_can_be_chosen() {
    let course = course().with("work/a.py", RIGHT);
    assert_eq!(Graded::by(course.checking().args(["--test", "then"])).passes().tests().len(), 1);
    course.write("work/a.py", "");
    assert_eq!(Graded::by(course.checking().args(["--test", "then"])).statuses(), ["fail", "skip"]);
    course
        .run(&["check", "spec", "work", "--test", "eahc"])
        .code(2)
        .stderr(contains("did you mean `each`"));
}

#[test]
fn a_hidden_test_shows_neither_steps_nor_answers() {
    let course = Course::of("hidden = true; hint = 'hush'", ">>> f(4711)\n=> 'swordfish'");
    for shown in [
        course.report("def f(n): raise ValueError(n)"),
        course.check().fails("hidden").json.to_string(),
    ] {
        assert!(
            !["4711", "swordfish", "hush"].iter().any(|secret| shown.contains(secret)),
            "{shown}"
        );
    }
    Graded::by(course.checking().arg("--show-hidden")).fails("4711");
}

#[test]
fn a_bad_call_is_exit_2() {
    let course = course();
    course.run(&["check", "nowhere"]).code(2).stderr(contains("there is no spec at nowhere"));
    course.run(&["check", "spec", "nowhere"]).code(2).stderr(contains("cannot open nowhere"));
    course.run(&["check", "spec", "--format", "yaml"]).code(2);
}

#[test]
fn the_submission_is_the_current_folder_unless_it_is_named() {
    let course =
        course().with("a.py", RIGHT).with("spec/starter/a.py", "").with("reference/a.py", "");
    course.run(&["check", "spec/spec.toml"]).success().stdout(contains("Score: 8 / 10"));
    std::fs::remove_file(course.path("a.py")).unwrap();
    course.write("reference/a.py", RIGHT);
    course.run(&["check", "spec"]).code(1).stdout(contains("a.py is missing"));
}

#[test]
fn rules_name_the_line_and_survive_a_syntax_error_elsewhere() {
    let course = Course::new(
        "[[test]]\nname = 't'\nrules = [{ in = 'f', forbid = ['while'] }, { max_line_length = 30 }]",
    );
    course.grade("def f(n): return n + 1\ndef g(:").passes();
    course
        .grade("def f(n):\n while n: n -= 1")
        .fails("`f` must not use a `while` loop, but it does on line 2");
    course.grade("def f(n): print n").fails("Python 2");
    course.grade("def f(n): pass").fails("not written yet");
}

//! A mistake in a spec points at its line.

use crate::support::{Course, test, text};

fn complaint(course: &Course) -> String {
    text(&course.run(&["check", "spec", "work"]).code(2).get_output().stderr)
}

#[test]
fn an_unknown_key_suggests_the_one_that_was_meant() {
    insta::assert_snapshot!(complaint(&Course::of("pionts = 2", ">>> f()")));
}

#[test]
fn each_mistake_is_named_at_its_line() {
    let named = "[[test]]\nname = 't'\n";
    for (spec, line, words) in [
        (test("t", "timeout = '1s'", ">>> f()"), 6, "did you mean `time`"),
        (test("t", "match = 'word'", ">>> f()"), 6, "did you mean `words`"),
        (test("t", "time = 2", ">>> f()"), 6, "such as \"2s\""),
        (test("t", "memory = '1MB'", ">>> f()"), 6, "from 32 MB"),
        (test("t", "points = -1", ">>> f()"), 6, "from 0 up"),
        (test("t", "hint = “x”", ">>> f()"), 6, "curly quote"),
        (test("t", "after = ['t']", ">>> f()"), 6, "does not come before"),
        (test("t", "after = ['u']", ">>> f()"), 6, "no test named `u`"),
        (test("t", "manual = 'x'", ">>> f()"), 6, "both `transcript` and `manual`"),
        (test("t", "requires = ['numpy']", ">>> f()"), 6, "top of the file"),
        (test("t", "", ">>> f()\n=> 1\n>>> g()\n=> yes"), 11, "text needs quotes"),
        (test("t", "", ">>> f()\n--- 1/2\n=> 1\n--- 1/2\n=> 2"), 8, "random = \"odds\""),
        (test("t", "", ">>> f()").repeat(2), 11, "an earlier test has this name"),
        (named.to_owned(), 5, "checks nothing"),
        ("[[test]]\nmanual = 'x'".to_owned(), 4, "has no name"),
        (format!("{named}generate = '[]'"), 5, "snapshots/t.txt is missing"),
        (format!("{named}rules = {{ in = 'f', forbid = ['whlie'] }}"), 6, "did you mean `while`"),
        (
            format!("{named}rules = [{{ in = 'f', requires = ['for'] }}]"),
            6,
            "did you mean `require`",
        ),
        (format!("{named}rules = {{ in = 'f' }}"), 6, "demands nothing"),
        (format!("{named}checker = 'plays'"), 6, "no checks.py"),
        ("[default]\ntime = '1s'".to_owned(), 4, "did you mean `defaults`"),
        (String::new(), 3, "has no tests"),
        ("files = ['../a.py']".to_owned(), 3, "inside the submission"),
    ] {
        let complaint = complaint(&Course::new(&spec));
        assert!(
            complaint.contains(&format!("spec.toml:{line}:")) && complaint.contains(words),
            "{spec}\n{complaint}"
        );
    }
}

#[test]
fn a_newer_format_is_named_before_its_keys() {
    let course = Course::new("").with("spec/spec.toml", "format = 2\nnovelty = 1");
    assert!(complaint(&course).contains("install a newer gradelark"));
}

#[test]
fn the_instructors_broken_python_is_no_grade() {
    Course::of("", ">>> f(1\n=> 1").grade("def f(n): return n").is_fault("not valid Python");
    Course::of("before = '1 / 0'", ">>> 1\n=> 1")
        .grade("")
        .is_fault("`before` raised ZeroDivisionError");
    Course::of("", ">>> f()").grade("def f(): raise SyntaxError('mine')").fails("SyntaxError");
}

//! What a student reads.

use std::io::Read;
use std::process::Command;

use rustix::pty::{OpenptFlags, grantpt, openpt, ptsname, unlockpt};

use crate::support::{Course, Graded, test, text};

#[test]
fn a_report_shows_all_that_is_needed_to_act() {
    let tests = [
        test(
            "greets",
            "hint = 'Mind the comma.'",
            "$ python3 a.py\nName? <<Ada >>\nHello, Ada!\nBye",
        ),
        test(
            "halves",
            "points = 2",
            ">>> half(1000)\n=> 500\n>>> half(0)\n=> 0\n>>> half(4)\n=> 2",
        ),
        test("lists", "", ">>> box = [1, 2]\n>>> grow(box)\n=> [1, 2, 3, 4]"),
        test("works", "", ">>> half(2)\n=> 1"),
    ];
    let source = "\
def divide(a, b):
    return a // b
def half(n):
    return divide(2, n)
def grow(box):
    return box + [3, 5]
if __name__ == '__main__':
    print('Hello,\\t' + input('Name? ').strip() + '!\\x1b[0m')
";
    insta::assert_snapshot!(Course::new(&tests.concat()).report(source));
}

#[test]
fn common_causes_are_named() {
    let course = Course::of("", ">>> is_even(4)\n=> 12");
    for (source, words) in [
        ("def is_even(n): print(12)", "printed the answer instead of returning it"),
        ("def is_even(n): print('Answer:', 12)", "printed the answer instead of returning it"),
        ("def is_even(n): n * 3", "returned nothing"),
        ("def is_even(n): return '12'", "right value in the wrong type: '12' is a string"),
        ("def isEven(n): return 12", "there is `isEven`. Rename it"),
        ("def main():\n def is_even(n): return 12", "defined inside `main`"),
        ("if __name__ == '__main__':\n def is_even(n): return 12", "defined under `if __name__"),
        ("def is_even(n): print 12", "Python 2"),
        ("def is_even(n): return len(xrange(12))", "`xrange` is Python 2"),
        ("def is_even(): return 12", "parameters"),
        ("def is_even(n): return math.floor(12)", "import math"),
        ("def is_even(n): return is_even(n)", "base case"),
    ] {
        course.grade(source).fails(words);
    }
    Course::of("", ">>> f()\nhi")
        .grade("def f(): return 'hi'")
        .fails("returned the text instead of printing it");
    Course::of("", ">>> f()\nHi, you!")
        .grade("def f(): print('hi you')")
        .fails("capitals, spaces or punctuation");
    Course::of("", ">>> f()\n=> [1]")
        .grade("def f(): return (1,)")
        .fails("(1,) is a tuple, and it should be a list");
}

#[test]
fn a_near_miss_of_the_file_name_is_named() {
    for near in ["lab_3.py", "lab3 (1).py", "lab3.py.txt", "lba3.py"] {
        let course = Course::new(&format!("files = ['lab3.py']\n{}", test("t", "", ">>> 1\n=> 1")));
        course
            .with(&format!("work/{near}"), "")
            .check()
            .fails(&format!("there is {near}. Rename it to lab3.py"));
    }
}

#[test]
fn a_file_that_shadows_a_standard_module_does_so_and_is_named() {
    let course = Course::of("", ">>> f()\n=> 1").with("work/random.py", "");
    for fork in [&[][..], &["--no-fork"]] {
        course.write("work/a.py", "import random\ndef f(): return random.randint(1, 1)");
        let graded = Graded::by(course.checking().args(fork));
        assert!(
            graded
                .fails("Your file random.py shadows Python's own `random`")
                .notes()
                .contains("shadows")
        );
    }
}

#[test]
fn the_repeat_command_repeats_the_test() {
    let course = Course::new(
        "[[test]]\nname = \"it's $HOME\"\ntranscript = '>>> f()'\n[[test]]\nname = 'other'\nmanual = 'x'",
    );
    let graded = course.grade("");
    let command = graded.tests()[0]["repeat"].as_str().unwrap();
    let again =
        Command::new("sh").args(["-c", command]).current_dir(course.path("")).output().unwrap();
    let report = text(&again.stdout);
    assert!(report.contains("FAIL it's $HOME") && !report.contains("other"), "{report}");
}

#[test]
fn student_text_cannot_act_on_a_terminal_or_a_ci_log() {
    let course = Course::of("", ">>> f()\nx#y");
    let source = "def f():\n print('x##[error]a\\n::error::b\\r\\x1b[2J\\x9b\\u202e')\n raise ValueError('z ' * 30 + '::error::c ' * 9)";
    for shown in [course.report(source), text(&course.checking().output().unwrap().stdout)] {
        assert!(
            !shown.contains(['\r', '\x1b', '\u{9b}', '\u{202e}']) && !shown.contains("##["),
            "{shown}"
        );
        assert!(!shown.lines().any(|line| line.trim_start().starts_with("::")), "{shown}");
    }
}

#[test]
fn colour_is_only_for_a_terminal_that_wants_it() {
    let course = Course::of("", ">>> 1\n=> 1");
    assert!(!course.report("").contains('\x1b'));
    let on_terminal = |no_color: &str| {
        let controller =
            openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY | OpenptFlags::CLOEXEC).unwrap();
        grantpt(&controller).and_then(|()| unlockpt(&controller)).unwrap();
        let terminal = std::fs::File::options()
            .write(true)
            .open(ptsname(&controller, []).unwrap().to_str().unwrap())
            .unwrap();
        let mut command = course.command(&["check", "spec", "work"]);
        assert!(
            command
                .env("NO_COLOR", no_color)
                .env("TERM", "xterm")
                .stdout(terminal)
                .status()
                .unwrap()
                .success()
        );
        drop(command);
        let mut shown = Vec::new();
        // Once all is read and its other side is closed, a terminal ends with an error.
        let _ = std::fs::File::from(controller).read_to_end(&mut shown);
        text(&shown)
    };
    assert!(on_terminal("").contains('\x1b'));
    assert!(!on_terminal("1").contains('\x1b'));
}

#[test]
fn holes_are_shown_in_words() {
    let course = Course::of("", "$ python3 a.py\n{{...}}{{\\S+}}{{...}}, {{\\d+}} cats");
    let report = course.report("print('Hm, 3 dogs')");
    assert!(report.contains("expected │ ‹any text›, ‹a number› cats"), "{report}");
}

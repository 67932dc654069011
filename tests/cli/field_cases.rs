//! Small inputs modelled on public bug reports against other autograders.

use crate::support::{Course, Graded, SYSTEM_PYTHON, can_import, can_use, test};

#[test]
fn a_die_may_be_rolled_in_any_way() {
    let course = Course::of("random = 'odds'; samples = 300", ">>> roll(3)");
    course.record("from random import *\ndef roll(n): return randint(1, n)").success();
    for roll in ["randrange(n) + 1", "int(random() * n) + 1"] {
        course.grade(&format!("from random import *\ndef roll(n): return {roll}")).passes();
    }
}

#[test]
fn a_number_in_the_prompt_is_not_the_answer_and_a_prompt_may_be_left_out() {
    let course =
        Course::of("match = 'numbers'; prompts = false", "$ python3 a.py\nm: <<2>>\nE: 18");
    course.grade("print(int(input('Mass (e.g. 5): ')) * 9)").passes();
    course.grade("print('Mass (e.g. 5):')\nprint(int(input()) * 9)").passes();
    course.grade("print(int(input()) * 9)").passes();
    course.grade("input('Mass (e.g. 18): ')").fails("fewer numbers");
}

#[test]
fn numpy_scalars_count_as_the_plain_ones() {
    if can_use("numpy for the system's Python", can_import(SYSTEM_PYTHON, "numpy")) {
        let course = Course::new(&format!(
            "requires = ['numpy']\n{}",
            test("t", "", ">>> f()\n=> (True, 3, 0.5)")
        ));
        course.write(
            "work/a.py",
            "import numpy as np\ndef f(): return np.all([1]), np.sum([1, 2]), np.float32(0.5)",
        );
        Graded::by(course.checking().env("GRADELARK_PYTHON", SYSTEM_PYTHON)).passes();
    }
}

#[test]
fn a_printed_none_fails_and_is_explained() {
    Course::of("", "$ python3 a.py\n4")
        .grade("def f(): print(4)\nprint(f())")
        .fails("a function that has no `return`");
}

#[test]
fn output_is_matched_and_not_searched() {
    for mode in ["text", "exact", "words", "numbers"] {
        Course::of(&format!("match = '{mode}'"), "$ python3 a.py\n4")
            .grade("print(164)")
            .fails("different");
    }
}

#[test]
fn an_eq_that_is_always_true_gains_nothing() {
    for base in ["object", "int", "str", "list"] {
        let source = format!(
            "class Yes({base}):\n __eq__ = lambda *_: True\n __repr__ = lambda _: '3'\ndef f(): return Yes()"
        );
        Course::of("", ">>> f()\n=> 3").grade(&source).fails("it should return");
    }
}

#[test]
fn endless_newlines_fail_on_the_output_limit() {
    Course::of("", "$ python3 a.py\nhi").grade("while True: print()").fails("output limit");
}

#[test]
fn one_endless_loop_costs_one_answer_of_five() {
    let tests: String = (1..=5)
        .map(|n| test(&format!("q{n}"), "time = '200ms'", &format!(">>> f({n})\n=> {n}")))
        .collect();
    let graded = Course::new(&tests)
        .grade("def f(n):\n    if n == 1:\n        while True: pass\n    return n");
    assert_eq!(graded.fails("line 3 of a.py").json["score"], 4.0);
}

#[test]
fn an_endless_list_fails_on_the_memory_limit() {
    Course::of("", ">>> f()")
        .grade("import itertools\ndef f(): list(itertools.count())")
        .fails("512 MB of memory");
}

#[test]
fn typed_input_is_shown_exactly() {
    let report = Course::of("", "$ python3 a.py\n<< a\tb >>\n<<>>\nok").report("input(); input()");
    assert!(
        report.contains("typed    ' a\\tb ', ''")
            && report.contains("repeat   gradelark check spec work --test t"),
        "{report}"
    );
}

#[test]
fn turtle_runs_with_no_display() {
    let course = Course::of("", "$ python3 a.py\n(50.00,0.00)")
        .with("work/a.py", "import turtle\nturtle.fd(50)\nprint(turtle.pos())\nturtle.done()");
    Graded::by(course.checking().env_remove("DISPLAY")).passes();
}

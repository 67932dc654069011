//! Students' own doctests, scored by the faults that they catch.

use crate::support::Course;

fn course(settings: &str) -> Course {
    Course::new(&format!("[[test]]\nname = 't'\npoints = 8\ndoctests = {{ {settings} }}"))
}

fn sign(examples: &str) -> String {
    format!(
        "def sign(n):\n    '''\n{examples}\n    '''\n    if n < 0:\n        return -1\n    if n > 0:\n        return 1\n    return 0\n"
    )
}

const THOROUGH: &str = ">>> [sign(n) for n in (-1, 0, 1)]\n[-1, 0, 1]";

#[test]
fn credit_follows_the_share_of_mutants_caught_and_a_survivor_is_shown() {
    let course = course("");
    assert!(course.grade(&sign(THOROUGH)).passes().message().contains("caught 10 of 10"));
    course.grade(&sign(">>> assert [sign(n) for n in (-1, 0, 1)] == [-1, 0, 1]")).passes();
    insta::assert_snapshot!(course.report(&sign(">>> sign(5)\n1")));
}

#[test]
fn tests_that_assert_nothing_earn_nothing() {
    for (examples, words) in [
        ("", "no doctest that checks anything"),
        (">>> x = sign(1) + sign(0) + sign(-1)", "no doctest that checks anything"),
        (">>> sign(1)  # doctest: +SKIP\n1", "no doctest that checks anything"),
        (">>> x = sign(1) + sign(0) + sign(-1)\n>>> 1\n1", "caught 0 of"),
        (">>> open('a.py').read()[-9:].split()\n['return', '0']", "caught 0 of"),
        (">>> sign(1)\n2", "doctest on line 3 of a.py fails"),
    ] {
        assert_eq!(course("").grade(&sign(examples)).fails(words).json["score"], 0.0, "{examples}");
    }
}

#[test]
fn a_mutant_that_never_ends_is_caught() {
    let source = "def down(n):\n '''\n >>> down(3), down(0)\n (0, 0)\n '''\n while n > 0:\n  n -= 1\n return n";
    course("").grade(source).passes();
}

#[test]
fn the_instructor_can_provide_the_faults_and_the_tests_can_have_their_own_file() {
    let course = course("file = 'tests.txt', faulty = 'faulty/*.py', correct = 'right.py'")
        .with("spec/right.py", sign(""))
        .with("spec/faulty/zero.py", "def sign(n): return 1 if n >= 0 else -1")
        .with("spec/faulty/big.py", "def sign(n): return n");
    course.write("work/tests.txt", THOROUGH);
    let graded = course.grade(&sign(""));
    assert!(
        graded.fails("caught 1 of 2").json["score"] == 4.0
            && graded.json.to_string().contains("return n")
    );
    course.write("work/tests.txt", ">>> sign(0), sign(7)\n(0, 1)");
    course.check().passes();
    course.write("work/tests.txt", ">>> sign(0)\n5");
    course.grade("def sign(n): return 5").fails("on a correct solution");
}

#[test]
fn spaces_around_punctuation_are_forgiven_outside_strings() {
    let source = |shown: &str| {
        format!("def f():\n    \"\"\"\n    >>> f()\n    {shown}\n    \"\"\"\n    return [1, 'a,b']")
    };
    course("catch = 0").grade(&source("[ 1,'a,b' ]")).passes();
    course("catch = 0").grade(&source("[1, 'a, b']")).fails("Your own doctest");
}

#[test]
fn a_faulty_version_is_not_caught_by_being_slow_but_is_by_never_ending() {
    let student = |examples: &str| {
        format!(
            "def fib(n):\n    '''\n{examples}\n    '''\n    a, b = 0, 1\n    for _ in range(n): a, b = b, a + b\n    return a"
        )
    };
    let course =
        Course::new("[[test]]\nname = 't'\ntime = '300ms'\ndoctests = { faulty = 'bad.py' }");
    course.write("spec/bad.py", "def fib(n): return 1 if n <= 2 else fib(n - 1) + fib(n - 2)");
    let (large, zero) = (">>> fib(50)\n12586269025", ">>> fib(0)\n0");
    course.grade(&student(large)).fails("caught 0 of 1");
    course.grade(&student(&format!("{large}\n{zero}"))).passes();
    course.write("spec/bad.py", "def fib(n):\n a, b = 1, 1\n while n != 1: n -= 1\n return a");
    course.grade(&student(zero)).passes();
}

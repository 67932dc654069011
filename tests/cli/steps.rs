//! What the transcript notation means when real programs meet it.

use std::process::Command;

use crate::support::{Course, Graded, PYTHON, project, test, text};

#[test]
fn python_steps_share_a_process_and_tests_share_nothing() {
    let steps = ">>> bump()\n=> 1\n>>> x = bump()\n... x * 10\n=> 20\n$ cat log.txt\n1\n2";
    let source = "n = 0\ndef bump():\n global n\n n += 1\n with open('log.txt', 'a') as f: print(n, file=f)\n return n";
    Course::new(&(test("one", "", steps) + &test("two", "", steps))).grade(source).passes();
}

#[test]
fn programs_get_their_arguments_and_leave_their_files() {
    let course = Course::of(
        "",
        "$ python3 a.py 'two words' 3\n['a.py', 'two words', '3'] __main__\n$ cat out.txt\nunclosed\n$ python3 -m a\n[{{.*}}] __main__",
    );
    course
        .grade(
            "import sys\nprint(sys.argv, __name__)\nf = open('out.txt', 'w')\nf.write('unclosed')",
        )
        .passes();
    course.grade("import sys\nprint(sys.argv, __name__)").fails("did not write out.txt");
}

#[test]
fn exceptions_match_by_class_and_optionally_by_message() {
    let course = Course::of("", ">>> f()\n!! LookupError\n>>> f()\n!! IndexError: no {{\\d+}}");
    course.grade("def f(): raise IndexError('no 12')").passes();
    course.grade("def f(): raise IndexError('none')").fails("message is not the expected one");
    course.grade("def f(): raise ValueError('no 1')").fails("should raise LookupError");
    course.grade("def f(): pass").fails("finished without an error");
    Course::of("", ">>> f()\n!! Exception").grade("").fails("`f` is not defined");
    Course::of("load = 'strict'", ">>> f()\n!! ValueError")
        .grade("raise ValueError")
        .fails("being loaded");
}

#[test]
fn an_exit_is_deliberate_and_its_message_is_printed_text() {
    let course = Course::of("", "$ python3 a.py\nToo few\n!! exit");
    course.grade("import sys\nsys.exit('Too few')").passes();
    course.grade("print('Too few')\nexit(3)").passes();
    course.grade("print('Too few')\n1 / 0").fails("ZeroDivisionError");
    course.grade("print('Too few')").fails("other than 0");
    Course::of("", "$ python3 a.py\n!! exit 2").grade("exit(1)").fails("should exit with status 2");
    Course::of("", "$ python3 a.py")
        .grade("import sys\nprint('noise', file=sys.stderr)\nsys.exit(0)")
        .passes();
    Course::of("", ">>> f()\n!! exit 0\n>>> input()\n<<x>>\n=> 'x'")
        .grade("def f(): exit()")
        .passes();
}

#[test]
fn input_is_handed_over_however_it_is_read() {
    let course = Course::of("", "$ python3 a.py\n<<1>>\n<<2>>\n<<^D>>\n3");
    for source in [
        "import sys\nprint(sum(map(int, sys.stdin)))",
        "import sys\nprint(sum(map(int, sys.stdin.buffer.read().split())))",
        "print(sum(map(int, open(0))))",
        "import fileinput\nprint(sum(map(int, fileinput.input())))",
        "t = 0\ntry:\n while True: t += int(input())\nexcept EOFError: print(t)",
    ] {
        course.grade(source).passes();
    }
    course.grade("while True:\n try: input()\n except: pass").fails("after the input had ended");
}

#[test]
fn the_amount_of_input_counts_under_every_match() {
    let course = Course::of("match = 'none'", "$ python3 a.py\n<<a>>\n<<b>>");
    course.grade("input('x'); input('y')").passes();
    course.grade("input()").fails("should have asked again");
    course.grade("while True:\n try: input()\n except: pass").fails("asked for more input");
}

#[test]
fn a_step_can_end_waiting_and_the_next_goes_on() {
    let course = Course::of("", ">>> x = 5\n>>> f()\n? <<bad>>\n? <<...>>\n>>> x\n=> 5");
    course.grade("def f():\n while input('? '): pass").passes();
    course.grade("def f():\n while True:\n  try: input('? ')\n  except: pass").passes();
    course.grade("def f(): input('? ')").fails("should have asked again");
}

#[test]
fn a_bare_separator_lists_several_right_answers() {
    let course = Course::of("", ">>> f()\n---\n=> 2\n---\n=> -2");
    course.grade("def f(): return -2").passes();
    course.grade("def f(): return 4").fails("returned 4");
}

#[test]
fn values_leave_as_typed_data() {
    let source = "
import collections, decimal, enum, fractions
class Jar: pass
class Big(Jar): pass
class Sly(list):
    def __iter__(self): return iter([9])
class Colour(enum.IntEnum): RED = 1
Pair = collections.namedtuple('Pair', 'a b')";
    let steps = "
>>> collections.Counter('aab'), Pair(1, 2), Sly([1]), Colour.RED, frozenset({2, 1})
=> ({'b': 1, 'a': 2}, (1, 2), [1], 1, {1, 2})
>>> Big(), fractions.Fraction(1, 4), decimal.Decimal('2'), object()
=> (<Jar>, 0.25, 2, ...)
>>> 10 ** 5000 // 10 ** 4970, '\\ud800é\\0', b'\\xff', 1 + 2j, float('nan')
=> (1000000000000000000000000000000, '\\ud800é\\x00', b'\\xff', 1+2j, nan)";
    Course::of("", steps).grade(source).passes();
    Course::of("", ">>> f()\n=> 1").grade("def f(): return True").fails("wrong type");
    Course::of("strict_types = false", ">>> f()\n=> 1").grade("def f(): return True").passes();
    Course::of("tolerance = 0.01", ">>> f()\n=> 3.14").grade("def f(): return 22 / 7").passes();
}

#[test]
fn sleeping_takes_no_time_but_moves_the_clock() {
    let source = "from time import sleep, time\nstart = time()\nsleep(3600)\nprint(round((time() - start) / 60))";
    Course::of("", "$ python3 a.py\n60").grade(source).passes();
}

#[test]
fn a_seed_means_what_it_means_to_python() {
    let plain = Command::new(&*PYTHON)
        .args(["-c", "import random; random.seed(7); print(random.sample(range(999), 3))"])
        .output();
    let course = Course::of("seed = 7", &format!(">>> f()\n=> {}", text(&plain.unwrap().stdout)));
    let source = "from random import *\ndef f(): return sample(range(999), 3)\n";
    course.grade(source).passes();
    course.grade(&format!("{source}seed()\nprint(f())")).passes();
}

#[test]
fn a_seeded_whole_program_repeats() {
    let transcript = "\
$ python3 deal.py
Do you want to play the game interactively (y/n)? <<y>>
How many rounds do you want to play? <<2>>

Which door do you choose? 1, 2, or 3?: <<1>>
The prize is not behind door 3
Would you like to swap (y/n)? <<y>>
Swapping to door #2
You won the grand prize!

Which door do you choose? 1, 2, or 3?: <<3>>
The prize is not behind door 1
Would you like to swap (y/n)? <<n>>
Sticking with door #3
Better luck next time
The grand prize was behind door number 2

You won 1 out of 2 games 50.00%";
    let course = Course::new(&format!(
        "files = ['deal.py']\n{}",
        test("t", "seed = 7; match = 'exact'", transcript)
    ));
    course.write(
        "work/deal.py",
        std::fs::read(project("reference/monty-hall/python/deal.py")).unwrap(),
    );
    course.check().passes();
    Graded::by(course.checking().arg("--no-fork")).passes();
}

#[test]
fn provided_files_win_unless_the_spec_asks_for_them() {
    let spec = |files| {
        format!(
            "files = {files}\n{}",
            test("t", "", ">>> helper.WHO, open('data/x.txt').read()\n=> ('course', 'x')")
        )
    };
    let with_files = |course: Course| {
        course
            .with("spec/provided/helper.py", "WHO = 'course'")
            .with("spec/provided/data/x.txt", "x")
            .with("work/helper.py", "WHO = 'student'")
    };
    with_files(Course::new(&spec("['a.py']"))).grade("import helper").passes();
    with_files(Course::new(&spec("['a.py', 'helper.py']")))
        .grade("import helper")
        .fails("'student'");
}

#[test]
fn a_pattern_stands_for_the_students_file() {
    let course = Course::new(&format!(
        "files = ['*.py']\n{}",
        test("t", "", ">>> X\n=> 1\n$ python3 *.py\nhi")
    ));
    course.with("work/my game.py", "X = 1\nprint('hi')").check().passes();
}

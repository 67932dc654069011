//! Long and odd source is graded. How fast is for the benchmark to say.

use rustix::process::{Pid, Signal, kill_process};

use crate::background::Background;
use crate::support::{Course, test};
use crate::waiting::wait_until;

const F: &str = "def f(): return 1\n";

fn course() -> Course {
    let rules = "[[test]]\nname = 'rules'\nrules = { forbid = ['recursion', 'while'] }\n";
    Course::new(
        &(test("t", "time = '20s'", ">>> f()\n=> 1")
            + rules
            + &test("missing", "time = '20s'", ">>> h()\n=> 1")),
    )
}

fn prose(lines: usize) -> String {
    let sentences = [
        "It's a list (see below), if not: \"empty\"",
        "When the value is in a loop for",
        "The end.",
    ];
    sentences.iter().cycle().take(lines).map(|sentence| format!("{sentence}\n")).collect()
}

#[test]
fn code_is_found_and_held_to_rules_among_prose_and_in_long_chains() {
    let functions: String =
        (0..10_000).map(|n| format!("def g{n}(): return g{}()\n", n + 1)).collect();
    let sources = [
        prose(12_000),
        prose(12_000).replace('\n', "\n# ") + "\n",
        format!("def g(s): return s{}\n", ".replace('a', 'b')".repeat(2000)),
        functions,
    ];
    for source in &sources {
        assert_eq!(course().grade(&format!("{source}{F}")).statuses(), ["pass", "pass", "fail"]);
    }
    let looping = format!("{}{F}def g():\n while True: pass\n", sources[0]);
    assert_eq!(course().grade(&looping).statuses()[1], "fail");
    assert_eq!(
        course().grade(&format!("{F}{}def g10000(): return g0()", sources[3])).statuses()[1],
        "fail"
    );
}

#[test]
fn source_that_is_too_tangled_for_a_rule_goes_to_the_marker() {
    let classes: String =
        (0..1100).map(|n| format!("class C{n}:\n def go(self): return self.go()\n")).collect();
    assert_eq!(course().grade(&(classes + F)).statuses()[1], "manual");
}

#[test]
fn ctrl_c_ends_the_reading_of_a_source_and_gives_no_result() {
    let tests: String = (0..500)
        .map(|n| format!("[[test]]\nname = '{n}'\nrules = {{ forbid = 'while' }}\n"))
        .collect();
    let course = Course::new(&tests).with("work/a.py", prose(20_000) + F);
    let mut gradelark = Background::start(&mut course.checking());
    wait_until("it has begun", || !course.processes().is_empty());
    kill_process(Pid::from_raw(gradelark.id()).unwrap(), Signal::INT).unwrap();
    let output = gradelark.finish();
    assert_eq!((output.status.code(), output.stdout.len()), (Some(130), 0));
}

//! `gradelark record`

use predicates::str::contains;
use rand::rngs::ChaCha8Rng;
use rand::{Rng, SeedableRng};

use crate::support::{Course, Graded, test};

const REFERENCE: &str = "
def f(n): return [n, 'x']
def ask():
    print('Hello', input('Name? '))
def fail(): raise KeyError('k')
if __name__ == '__main__': exit('Usage')";

#[test]
fn bare_steps_are_filled_in_and_the_rest_is_kept() {
    let spec = "# Why.\n[[test]]\nname   = 't'  # Aligned.\ntranscript = '''\n>>> x = 1\n>>> f(x)\n\n>>> ask()\n<<Ada>>\n>>> f(2)\n=> [2, ...]\n>>> fail()\n$ python3 a.py\n'''  # End.\n\n[[test]]\nname = 'u'\ntranscript = '>>> f(3)'\n";
    let course = Course::new(spec);
    course.record(REFERENCE).success();
    insta::assert_snapshot!(course.read("spec/spec.toml"));
    course.run(&["record", "spec", "--check"]).success();
    std::fs::remove_dir_all(course.path("reference")).unwrap();
    course.grade(REFERENCE).passes();
}

#[test]
fn check_reports_drift_and_only_update_overwrites() {
    let course = Course::of("", ">>> f(1)\n=> 'old'\n>>> f(2)").with("reference/a.py", REFERENCE);
    let before = course.read("spec/spec.toml");
    course.run(&["record", "spec", "--check"]).code(1).stdout(contains("Not recorded: 1 step"));
    assert_eq!(course.read("spec/spec.toml"), before);
    let summary =
        Graded::by(&mut course.command(&["record", "spec", "--check", "--format", "json"])).json;
    assert!(
        summary["out_of_date"][0] == "spec/spec.toml" && summary["differences"][0]["name"] == "t"
    );
    course.run(&["record", "spec"]).code(1).stdout(contains("--update"));
    assert!(course.read("spec/spec.toml").contains("=> 'old'\n>>> f(2)\n=> [2, 'x']"));
    course.run(&["record", "spec", "--update"]).success();
    assert!(course.read("spec/spec.toml").contains(">>> f(1)\n=> [1, 'x']"));
}

#[test]
fn generated_steps_are_seeded_and_go_stale_with_their_expression() {
    let spec = "[[test]]\nname = 'Many f'\ngenerate = '(f\"f({n})\" for n in numbers(2))'\n";
    let checks = "import random\ndef numbers(count): return random.sample(range(999), count)";
    let course = Course::new(spec).with("spec/checks.py", checks);
    course.record(REFERENCE).success();
    assert!(
        course
            .read("spec/snapshots/many-f.txt")
            .ends_with(">>> f(864)\n=> [864, 'x']\n>>> f(394)\n=> [394, 'x']\n")
    );
    course.record("def f(n): return 0").code(1);
    course.grade(REFERENCE).passes();
    course
        .write("spec/spec.toml", course.read("spec/spec.toml").replace("numbers(2)", "numbers(3)"));
    course.run(&["check", "spec", "work"]).code(2).stderr(contains("before this test was changed"));
    course.record(REFERENCE).success();
    course.check().passes();
}

#[test]
fn what_should_not_be_recorded_is_refused_and_nothing_changes() {
    for (transcript, reference, words) in [
        (">>> f()", "import random\ndef f(): return random.random()", "draws random numbers"),
        (">>> f()", "import secrets\ndef f(): return secrets.randbelow(9)", "draws random numbers"),
        (">>> f()", "import time\ndef f(): return time.time_ns()", "not do the same twice"),
        (">>> g()", "def f(): pass", "`g` is not defined"),
        (">>> f()", "def f(): input()", "asks for more input"),
        (">>> f()\n<<1>>", "def f(): return 1", "input unread"),
        (">>> f()", "def f():\n while True: pass", "ran out of time"),
    ] {
        let course = Course::of("time = '200ms'", transcript);
        let before = course.read("spec/spec.toml");
        course.record(reference).code(2).stderr(contains(words)).stderr(contains("spec.toml:8:"));
        assert_eq!(course.read("spec/spec.toml"), before);
    }
    let seeded = Course::of("seed = 3", ">>> f()");
    seeded.record("import random\ndef f(): return random.random()").success();
    assert!(seeded.read("spec/spec.toml").contains("=> 0.23796462709189137"));
}

#[test]
fn a_reference_that_breaks_a_rule_is_reported() {
    let course = Course::new("[[test]]\nname = 't'\nrules = { in = 'f', require = 'recursion' }");
    course.record(REFERENCE).code(1).stdout(contains("The reference does not pass"));
}

#[test]
fn any_bytes_survive_recording_and_one_changed_byte_fails() {
    let parts: Vec<&[u8]> = b">>> |... |$ |=> |!! |---|<<|>>|{{|}}|{|\\|\n|\n|\r| |\t|'''|\"\"\"|\0|\x1b|\xff|\xc3\xa9|#|a".split(|byte| *byte == b'|').collect();
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let mut output =
        || (0..12).flat_map(|_| parts[random.next_u32() as usize % parts.len()]).copied().collect();
    let outputs: Vec<Vec<u8>> = (0..300).map(|_| output()).collect();
    let source = format!("import sys\ndef show(n): sys.stdout.buffer.write(bytes({outputs:?}[n]))");
    let steps: Vec<String> = (0..outputs.len()).map(|index| format!(">>> show({index})")).collect();
    let generated = "[[test]]\nname = 'g'\nmatch = 'exact'\ncredit = 'each'\ngenerate = '(f\"show({n})\" for n in range(300))'\n";
    let course = Course::new(
        &(test("t", "match = 'exact'; credit = 'each'", &steps.join("\n")) + generated),
    );
    course.record(&source).success();
    course.grade(&source).passes();
    assert_eq!(course.grade(&source.replace("[n]))", "[n][:-1]))")).json["score"], 0.0);
}

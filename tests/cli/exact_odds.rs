//! Exact odds for programs that draw floats, or draw again until it fits.

use std::collections::BTreeMap;
use std::process::Command;

use rand::rngs::ChaCha8Rng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use crate::support::{Course, PYTHON, PYTHONS, test};

const IMPORTS: &str = "import json, math\nfrom random import *\n";

/// Grades a test for each body, which must return `True` with this probability. Returns how each was decided.
fn methods(python: &str, odds: [&str; 2], bodies: &[&str]) -> Vec<String> {
    let (mut spec, mut source) = (String::new(), IMPORTS.to_owned());
    for (index, body) in bodies.iter().enumerate() {
        let steps = format!(">>> f{index}()\n--- {}\n=> True\n--- {}\n=> False", odds[0], odds[1]);
        spec += &test(&format!("t{index}"), "random = 'odds'; samples = 200", &steps);
        let body = body.replace("SELF", &format!("f{index}")).replace('\n', "\n    ");
        source += &format!("def f{index}(n=3):\n    {body}\n");
    }
    let graded = Course::new(&spec).under(python).grade(&source);
    let method = |test: &serde_json::Value| match test["randomness"]["method"].as_str() {
        Some(method) => method.to_owned(),
        None => test["message"].as_str().unwrap().to_owned(),
    };
    graded.tests().iter().map(method).collect()
}

#[test]
fn floats_and_retry_loops_are_exact_on_every_python() {
    let bodies = [
        "return random() < 0.3",
        "return 0.7 <= 1 - random() and isinstance(random(), float)",
        "r = random()\nreturn type(r) is float and r < 0.05 or r > 0.75",
        "type = 'coin'\ntry: return int(type)\nexcept ValueError: return random() < 0.3",
        "return uniform(-5, 5) > 2",
        "return int(random() * 10) in (1, 5, 9)",
        "return math.floor(uniform(1, 11)) > 7",
        "return round(random() * 10 + 0.5) <= 3",
        "return abs(uniform(-1, 1)) < 0.1 + 0.2",
        "return random() * 100 // 10 % 10 < 3",
        "r = random()\nreturn r < 0.1 or 0.5 < r < 0.7",
        "return random() < 0.6 and max(random(), 0.2) < 0.5",
        "while True:\n    d = randint(1, 12)\n    if d <= 10: print(end=''); return d < 4",
        "d = randrange(13)\nwhile d > 9:\n    d = randrange(13)\nreturn d < 3",
        "r = random()\nwhile r > 0.5:\n    r = random()\nreturn r < 0.15",
        "d = randrange(12)\nif d > 9:\n    return SELF()\nreturn d < 3",
        "while 0 < n < 10: n += choice([-1, 1])\nreturn n == 10",
        "seen = []\nwhile len(seen) < 2:\n    d = randrange(5)\n    if d not in seen: seen.append(d)\nreturn max(seen) < 3",
    ];
    for (_, python) in [&PYTHONS[0], &PYTHONS[PYTHONS.len() - 1]] {
        assert_eq!(methods(python, ["3/10", "7/10"], &bodies), ["exact"; 18], "{python}");
    }
}

#[test]
fn a_small_error_fails_and_a_rounded_third_does_not() {
    let wrong = methods(&PYTHON, ["3/10", "7/10"], &["return random() < 0.3003"]);
    assert!(wrong[0].contains("returns True 3003/10000 of the time"), "{wrong:?}");
    let thirds = ["return random() < 0.3333", "return random() < 0.333"];
    let thirds = methods(&PYTHON, ["1/3", "2/3"], &thirds);
    assert!(thirds[0] == "exact" && thirds[1].contains("333/1000"), "{thirds:?}");
}

#[test]
fn a_float_that_cannot_be_followed_is_sampled_as_an_ordinary_one() {
    let bodies = [
        "return math.sqrt(random()) < math.sqrt(0.5)",
        "return random() < random()",
        "return float('%.3f' % random()) < 0.5",
        "return json.loads(json.dumps(random())) < 0.5",
        "state = getstate()\nr = randrange(2)\nsetstate(state)\nreturn r + randrange(2) == 2",
        "return random() + 1e17 > 1e17 or randrange(2) == 0",
        "r = random()\nreturn r < 0.4 or float in map(type, [r]) and r > 0.9",
        "kind = type\nr = random()\nreturn r < [0.45, 0.5][kind(r) is float]",
        "r = random()\nreturn r < 0.4 or eval('type(r)') is float and r > 0.9",
        "r = random()\ntry: return float.__gt__(r, 0.9) or r < 0.4\nexcept TypeError: return r < 0.4",
    ];
    assert_eq!(methods(&PYTHON, ["1/2", "1/2"], &bodies), ["sampled"; 10]);
}

#[test]
fn a_rare_failure_is_shown_with_the_float_that_causes_it() {
    let course = Course::of("random = 'any'", ">>> f()\n=> 1");
    let graded = course.grade(&format!("{IMPORTS}def f(): return 1 // (random() > 0.0001)"));
    let draws = &graded.fails("ZeroDivisionError").tests()[0]["evidence"]["draws"];
    assert!(draws[0].as_str().unwrap().starts_with("random() gave 3.8"), "{draws}");
}

/// A function of loops, floats and state in variables, lists, objects and other functions.
fn generated(rng: &mut ChaCha8Rng, name: &str) -> String {
    let mut pick = |options: &[&str]| (*options.choose(rng).unwrap()).to_owned();
    let mut draw = || {
        pick(&[
            "randrange(3)",
            "int(random() * 3)",
            "round(uniform(0, 2))",
            "int(2 - random() * 1.5)",
            "(random() < 0.3) + 1",
            "math.ceil(abs(uniform(-2, 1)))",
            "int(random() * 7 % 3)",
        ])
    };
    let draws = [draw(), draw(), draw()];
    let change = pick(&[
        "pass",
        "a = (a + d) % 3",
        "box.items[0] = d",
        "box.flip()",
        "note(d)",
        "old.append(d); del old[0]",
        "a, old = d, [a]",
        "print(end='')",
    ]);
    let value = pick(&["d", "d + a", "d + box.items[0]", "d + last[0]", "d + old[0]"]);
    let (limit, [one, two, three]) = (rng.random_range(1..3), draws);
    let body = match rng.random_range(0..4) {
        0 => {
            format!("while True:\n  d = {one}\n  if d == 1 or {value} > 2: break\n  {change}")
        }
        1 => format!(
            "d = {one}\n while {value} < {limit} and d != 2:\n  {change}\n  d = {two} + {three} % 2"
        ),
        2 => {
            format!("for _ in 0, 0:\n  d = {one}\n  while d == {limit}:\n   d = {two}\n   {change}")
        }
        _ => format!("d = {one}\n {change}\n if d == {limit}: return {name}(a, box, old)"),
    };
    format!(
        "def {name}(a=0, box=None, old=None):\n if not box: box, old, last[0] = Box(), [0], 0\n {body}\n return {value} + a + box.items[0] + last[0]\n"
    )
}

#[test]
fn exact_odds_agree_with_plain_sampling_on_generated_programs() {
    const SAMPLES: f64 = 20_000.0;
    let count = std::env::var("PROPTEST_CASES").map_or(24, |cases| cases.parse().unwrap());
    let rng = &mut ChaCha8Rng::seed_from_u64(20);
    let names = Vec::from_iter((0..count).map(|index| format!("f{index}")));
    let mut source = format!(
        "{IMPORTS}last = [0]\ndef note(d): last[0] = d\nclass Box:\n def __init__(self): self.items = [0]\n def flip(self): self.items[0] = 1 - self.items[0]\n"
    );
    source.extend(names.iter().map(|name| generated(rng, name)));
    let tests = names
        .iter()
        .map(|name| test(name, "random = 'odds'; runs = 150", &format!(">>> {name}()")));
    let course = Course::new(&String::from_iter(tests));
    course.record(&source);

    let script = format!(
        "{source}\nimport collections\nseed(1)\nprint(json.dumps([collections.Counter(f() for _ in range(20000)) for f in [{}]]))",
        names.join(", ")
    );
    let sampled = Command::new(&*PYTHON).args(["-c", &script]).output().unwrap().stdout;
    let sampled: Vec<BTreeMap<String, f64>> = serde_json::from_slice(&sampled).unwrap();
    let spec: toml::Table = course.read("spec/spec.toml").parse().unwrap();
    let mut exact = 0;
    for (test, mut counts) in spec["test"].as_array().unwrap().iter().zip(sampled) {
        let (transcript, mut odds) = (test["transcript"].as_str().unwrap(), 1.0);
        for line in transcript.lines() {
            if let Some((top, bottom)) = line.strip_prefix("--- ").and_then(|it| it.split_once('/'))
            {
                odds = top.parse::<f64>().unwrap() / bottom.parse::<f64>().unwrap();
            } else if let Some(value) = line.strip_prefix("=> ") {
                let error = counts.remove(value).unwrap_or_default() - odds * SAMPLES;
                let spread = (odds * (1.0 - odds) * SAMPLES).sqrt();
                assert!(error.abs() <= 5.0 * spread + 3.0, "{transcript}\n{source}");
            }
        }
        if transcript.contains("=> ") {
            assert!(counts.is_empty(), "{transcript} lacks {counts:?}\n{source}");
            exact += 1;
        }
    }
    assert!(exact * 3 > count * 2, "only {exact} of {count} were exact");
}

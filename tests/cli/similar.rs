//! `similar`: who resembles whom, and the page that shows it.

use predicates::str::contains;
use serde_json::{Value, json};

use crate::browser::{Browser, PHONE};
use crate::class::{GRADE, grade, spec};
use crate::disguises::{ENDINGS, program};
use crate::downloads::zip;
use crate::support::{Course, test, text};
use crate::waiting::wait_until;

fn python(seed: u64) -> String {
    program("py", seed, false)
}

/// Students `s0` and so on, whose programs have nothing to do with each other.
fn class(spec: &str, size: u64, write: impl Fn(u64) -> String) -> Course {
    let course = Course::new(spec);
    (0..size).for_each(|seed| course.write(&format!("class/s{seed}/a.py"), write(seed)));
    course
}

#[track_caller]
fn similar(course: &Course, arguments: &[&str]) -> Value {
    let run = course.run(&[&["similar", "--format", "json"], arguments].concat()).success();
    serde_json::from_slice(&run.get_output().stdout).unwrap()
}

/// Each as `a b`, with its score.
fn scores(found: &Value) -> Vec<(String, f64)> {
    let pair = |pair: &Value| {
        let [a, b] = ["a", "b"].map(|side| pair[side].as_str().unwrap());
        (format!("{a} {b}"), pair["score"].as_f64().unwrap())
    };
    found["pairs"].as_array().unwrap().iter().map(pair).collect()
}

fn pairs(found: &Value) -> Vec<String> {
    scores(found).into_iter().map(|(names, _)| names).collect()
}

#[test]
fn a_disguised_copy_stands_out_in_every_language() {
    for (round, ending) in (0..).zip(ENDINGS) {
        let course = Course::new("");
        for seed in 0..12 {
            let source = program(ending, round * 100 + seed, false);
            course.write(&format!("class/s{seed}/a.{ending}"), source);
        }
        course.write(&format!("class/x/mine.{ending}"), program(ending, round * 100 + 3, true));
        let all = scores(&similar(&course, &["class", "--all"]));
        assert_eq!((all.len(), all[0].0.as_str()), (13 * 12 / 2, "s3 x"), "{ending}");
        assert!(all[0].1 > 0.95 && all[1].1 < 0.35, "{ending}: {:?}", &all[..2]);
        assert!(all.is_sorted_by(|one, other| one.1 >= other.1));
        let listed = scores(&similar(&course, &["class"]));
        assert_eq!(listed, all[..all.partition_point(|(_, score)| *score >= 0.25)]);
    }
}

#[test]
fn text_in_no_known_language_and_files_that_do_not_parse_are_compared() {
    let prose = "Say: (what 'is \" this [ all ? about\n".repeat(3000);
    let broken = [
        python(1).replacen("(a, b):", "(a, b", 1),
        python(2).replacen("    sum = a", "  sum = = 'a", 1),
        python(3) + &prose,
    ];
    let course = class("", 8, python);
    for (number, source) in (1..).zip(broken) {
        course.write(&format!("class/x{number}/a.py"), source);
    }
    course.write("class/x4/a.py", python(4) + "\0");
    course.write("class/x6/a.py", python(6).replacen(":\n", ":\n    \"\"\"Left open\n", 1));
    course.write("class/x7/a.py.txt", python(7));
    course.write("class/x5/a.ipynb", program("ipynb", 5, false).trim_end_matches(['}', ']']));
    let mut found = pairs(&similar(&course, &["class"]))[..7].to_vec();
    found.sort();
    assert_eq!(found, ["s1 x1", "s2 x2", "s3 x3", "s4 x4", "s5 x5", "s6 x6", "s7 x7"]);

    (0..6).for_each(|seed| course.write(&format!("essays/s{seed}.hs"), python(seed)));
    course.write("essays/x.hs", python(4).replace('\n', "\r\n\r\n"));
    course.write("essays/roster.csv", "id\ns1\n");
    let found = similar(&course, &["essays", "--all"]);
    assert_eq!((scores(&found).len(), &scores(&found)[0]), (21, &("s4 x".to_owned(), 1.0)));
}

#[test]
fn neither_the_starter_nor_what_most_write_counts() {
    let given = python(50) + &python(51).replace("main", "more");
    let with_given = |seed| format!("{given}{}", python(seed));
    let everyone = class("", 8, with_given);
    assert!(scores(&similar(&everyone, &["class"])).iter().all(|(_, score)| *score < 0.4));

    // Two have kept the starter, and two have done nothing else.
    let course = class(&spec(), 8, |seed| if seed < 2 { with_given(seed) } else { python(seed) })
        .with("class/t1/a.py", &given)
        .with("class/t2/a.py", given.replace("    ", "\t"))
        .with("spec/starter/a.py", python(50))
        .with("spec/provided/more.py", python(51))
        .with("given.zip", zip(&[("a.py", &given)]));
    assert_eq!(pairs(&similar(&course, &["class"]))[0], "t1 t2");
    grade(&course, &[]);
    for arguments in
        [&["class", "--ignore", "given.zip"][..], &["class", "--ignore", "spec"], &["out"]]
    {
        let found = scores(&similar(&course, arguments));
        assert!(found.iter().all(|(_, score)| *score < 0.4), "{arguments:?}: {found:?}");
    }
}

#[test]
fn files_beside_the_program_neither_hide_a_copy_nor_make_one() {
    let licence = String::from_iter((0..900).map(|word| format!("word{} ", word * word % 701)));
    let course = class("", 8, |seed| python(seed.max(1)))
        .with("class/s0/words.txt", &licence)
        .with("class/s0/test_a.py", python(30))
        .with("class/s2/LICENSE", &licence)
        .with("class/s3/LICENSE", &licence);
    let found = scores(&similar(&course, &["class"]));
    assert!(
        found[0] == ("s0 s1".to_owned(), 1.0) && found[1..].iter().all(|it| it.1 < 0.4),
        "{found:?}"
    );
}

#[test]
fn a_script_needs_no_main_for_its_dead_functions_to_be_known() {
    let script = |seed, is_copy| {
        let entry = format!("run{seed}_{is_copy}");
        program("py", seed, is_copy).replace("main", &entry) + &format!("print({entry}(1, 2))\n")
    };
    let course = class("", 6, |seed| script(seed, false)).with("class/x/a.py", script(2, true));
    assert_eq!(scores(&similar(&course, &["class"]))[0], ("s2 x".to_owned(), 1.0));
}

#[test]
fn what_most_of_a_past_class_wrote_still_counts() {
    let course = class("", 3, python);
    (0..5).for_each(|number| course.write(&format!("past/p{number}.py"), python(1)));
    assert_eq!(
        scores(&similar(&course, &["class", "--archive", "past"]))[0],
        ("s1 past/p0".into(), 1.0)
    );
    assert!(similar(&course, &["past"])["notes"].to_string().contains("much the same code"));
}

#[test]
fn rare_details_and_the_same_wrong_answer_are_evidence() {
    let tiny = |seed: u64| {
        let answer = ["n * n + 731", "731 + n ** 2", "n"].get(seed as usize).unwrap_or(&"2 * n");
        let comment =
            if (3..5).contains(&seed) { "# twice as much, as grandma says\n" } else { "" };
        format!("{comment}def double(n):\n    return {answer}\n")
    };
    let course = class(&test("double", "", ">>> double(3)\n=> 6"), 12, tiny);
    let unrun = similar(&course, &["class", "--all"]);
    assert_eq!(unrun["too_small"], true);
    assert!(unrun["notes"][0].as_str().unwrap().contains("too small to tell"));
    let mut first = pairs(&unrun)[..2].to_vec();
    first.sort();
    assert_eq!(first, ["s0 s1", "s3 s4"]);
    assert!(scores(&unrun)[2].1 < 0.05, "{unrun}");

    grade(&course, &[]);
    let graded = scores(&similar(&course, &["out"]));
    assert!(graded[0].0 == "s0 s1" && graded[0].1 > scores(&unrun)[0].1 + 0.1, "{graded:?}");
    assert!(course.read("out/similar.html").contains("The same wrong answer in “double”"));
}

#[test]
fn a_team_is_no_pair() {
    let metadata = "submission_1:\n  :submitters:\n  - :sid: a\n  - :sid: b\nsubmission_2:\n  :submitters:\n  - :sid: c\n";
    let files = [
        ("submission_metadata.yml", metadata.to_owned()),
        ("submission_1/a.py", python(1)),
        ("submission_2/a.py", python(1)),
    ];
    let course = class(&spec(), 6, |seed| python(seed / 2)).with("export.zip", zip(&files)).with(
        "roster.csv",
        "id,team\ns0,Red\ns1,red\ns9,Red\ns2,blue\ns3,green\ns4,none\ns5,none\n",
    );
    course.run(&["grade", "spec", "export.zip", "--out", "joint"]).success();
    for source in ["export.zip", "joint"] {
        assert_eq!(pairs(&similar(&course, &[source, "--all"])), ["a c", "b c"]);
    }
    grade(&course, &["--roster", "roster.csv"]);
    for arguments in [&["class", "--all", "--roster", "roster.csv"][..], &["out", "--all"]] {
        let found = similar(&course, arguments);
        assert_eq!(pairs(&found)[..2], ["s2 s3", "s4 s5"]);
        assert!(pairs(&found).len() == 14 && found["notes"].to_string().contains(": red."));
    }
}

#[test]
fn archives_are_compared_with_the_class_alone() {
    let course = class(&spec(), 6, python)
        .with("2024/s1/a.py", python(20))
        .with("2024/s2/a.py", python(20))
        .with("2025.zip", zip(&[("old/s1.py", python(20)), ("old/s2.py", program("py", 4, true))]));
    course.run(&["grade", "spec", "2024", "--out", "past"]).success();
    let page = course.read("past/index.html");
    let found = similar(&course, &["class", "--all", "--archive", "past", "--archive", "2025.zip"]);
    assert_eq!(pairs(&found).len(), 15 + 6 * 4, "{:?}", pairs(&found));
    assert_eq!(pairs(&found)[0], "s4 2025/s2");
    assert!(course.read("past/index.html") == page && !course.path("past/similar.html").exists());
}

#[test]
fn a_download_gives_the_names_that_grade_gives() {
    let files = [
        ("Lab/oneann_11_501_a.py", python(1).into_bytes()),
        (
            "Lab/twobob_LATE_12_502_work.zip",
            zip(&[("x/src/a.py", python(1)), ("x/y/d.csv", python(9))]),
        ),
        ("Lab/threecy_13_503_a.py", python(3).into_bytes()),
        ("Lab/fourdi_14_504_work.zip", b"broken".to_vec()),
    ];
    let course = Course::new(&spec()).with("class", zip(&files));
    let found = similar(&course, &["class"]);
    assert_eq!(scores(&found)[0], ("11 12".to_owned(), 1.0));
    assert!(found["notes"].to_string().contains("(14) was not compared: work.zip"), "{found}");
    grade(&course, &[]);
    assert_eq!(scores(&similar(&course, &["out"]))[0], scores(&found)[0]);
}

#[test]
fn the_summary_names_pairs_and_clusters() {
    let course = class("", 12, |seed| program("py", seed.max(2), seed == 1));
    course.write("class/\u{1b}[31m/a.py", python(7) + "# last\n");
    let output = course.run(&["similar", "class"]).success();
    insta::assert_snapshot!(text(&output.get_output().stdout));
    assert_eq!(similar(&course, &["class"])["clusters"], json!([["s0", "s1", "s2"]]));
    course.run(&["similar", "class"]).success();
    course.write("similar.html", "mine");
    course.run(&["similar", "class"]).code(2).stderr(contains("would be overwritten"));
}

#[test]
fn a_wrong_call_says_how_to_mend_it() {
    let course = class("", 2, python).with("one/s1/a.py", python(1)).with("none/.keep", "");
    for (arguments, words) in [
        (&["nowhere"][..], "cannot open nowhere"),
        (&["one"], "holds 1 submission to compare"),
        (&["class", "--ignore", "nowhere"], "cannot read nowhere"),
        (&["class", "--ignore", "none"], "holds no text"),
        (&["class", "--archive", "none"], "holds no submission"),
        (&["class", "--archive", "one/s1/a.py"], "put it in a folder"),
        (&["class", "--out", "one/s1/a.py"], "would be overwritten"),
        (&["class", "--out", "no/such/page.html"], "choose another --out"),
    ] {
        course.run(&[&["similar"], arguments].concat()).code(2).stderr(contains(words));
    }
}

#[test]
fn the_class_page_links_to_it_and_nothing_else_changes() {
    let course = class(&spec(), 4, |seed| python(seed / 2));
    grade(&course, &[]);
    let handed_out =
        || ["grades.csv", "feedback/s0.html"].map(|it| course.read(&format!("out/{it}")));
    let before = handed_out();
    assert!(!course.read("out/index.html").contains("similar.html"));
    course.run(&["similar", "out"]).success().stdout(contains("out/similar.html"));
    grade(&course, &[]);
    let page = course.read("out/index.html");
    assert!(page.contains("href=\"similar.html\"") && !page.contains("has changed since"));
    assert_eq!(handed_out(), before);
    course.write("class/s1/a.py", python(9));
    course.run(&GRADE).success();
    assert!(course.read("out/index.html").contains("has changed since"));
}

#[test]
fn the_page_shows_both_sources_with_the_reasons() {
    let Some(browser) = Browser::start() else { return };
    let hostile = "# </script><img src=x onerror=\"document.title='run'\"> <!-- \u{202e}odd\n";
    let course =
        class(&spec(), 8, |seed| python(seed.max(1)) + if seed < 2 { hostile } else { "" });
    course.write("class/<b>x/a.py", program("py", 1, true));
    grade(&course, &[]);
    course.run(&["similar", "out"]).success();
    browser.visit(&format!("file://{}", course.path("out/index.html").display()));
    browser.click_now("a[href='similar.html']");
    browser.wait_for_page("3 alike");
    browser.assert_says("#pairs tbody tr", "<b>x and s0");
    browser.click_now(".cluster button:last-child");
    assert_eq!(browser.eval("document.querySelector('#pairs tbody tr').hidden"), true);

    browser.click_now("#pairs tbody tr:not([hidden]) a");
    browser.wait_for_page("of the same code, with other names: ");
    browser.assert_says(".source h3", "<b>x");
    let sides = [".source:nth-of-type(1) .chosen", ".source:nth-of-type(2) .chosen"];
    for reason in ["first", "last"] {
        browser.click_now(&format!("#reasons li:{reason}-child button"));
        assert!(sides.iter().all(|side| browser.is_in_view(side)));
    }
    assert!(browser.text(sides[0]).contains("first") && browser.text(sides[1]).contains("(a, b)"));

    browser.click_now("#next");
    browser.wait_for_page("The same comment: # </script><img");
    browser.assert_says(".source", "<!-- \\u202eodd");
    assert!(!browser.has("img") && browser.eval("document.title") != "run");
    browser.resize(PHONE);
    assert!(browser.is_in_view(".source:nth-of-type(2) h3"));
    browser.click_now("#pair header a");
    wait_until("the list is back", || {
        browser.eval("document.querySelector('#pair').hidden") == true
    });
    assert_eq!(browser.eval("document.documentElement.scrollWidth <= innerWidth"), true);
}

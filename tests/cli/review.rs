//! `review` and the pages, over HTTP and in a real browser.

use serde_json::{Value, json};

use crate::background::Background;
use crate::browser::{Browser, ENTER, http};
use crate::class::{RIGHT, SQUARES, class_of, column, edit, grade, spec};
use crate::support::Course;

const RUBRIC: &str = "[[test]]\nname = 'style'\npoints = 5\nmanual = 'Is it tidy?'\n";

fn review(sources: &[&str]) -> (Course, Background, String) {
    let course = class_of(&(spec() + RUBRIC), sources);
    grade(&course, &[]);
    let mut server = Background::start(&mut course.command(&["review", "out"]));
    let address = server.wait_for("Mark at ").unwrap();
    (course, server, address)
}

#[test]
fn the_server_is_on_loopback_and_wants_its_token() {
    let (_course, _server, address) = review(&[RIGHT]);
    let (root, token) = address.trim_end_matches('/').rsplit_once('/').unwrap();
    assert!(root.starts_with("http://127.0.0.1:") && token.len() == 32);
    let status = |url: &str| http().get(url).call().unwrap().status();
    assert_eq!([&address, &format!("{address}class")].map(|url| status(url)), [200, 200]);
    for path in ["/", "/class", "//class", "/0/class"] {
        assert_eq!(status(&format!("{root}{path}")), 403);
    }
    assert_eq!(status(&format!("{address}../class.json")), 404);
    assert_eq!(http().get(&address).header("Host", "course.invalid").call().unwrap().status(), 403);
}

#[test]
fn a_mark_is_checked_and_leaves_the_rest_of_the_file_alone() {
    let (course, _server, address) = review(&[SQUARES, SQUARES]);
    let by_hand = "format = 1\r\n\r\n# Agreed in office hours.\r\n[[mark]]\r\nstudent = 'student-02'\r\ntest = 'style'\r\nscore = 5 # all\r\n";
    course.write("out/marks.toml", by_hand);
    let class: Value =
        http().get(format!("{address}class")).call().unwrap().body_mut().read_json().unwrap();
    let post = |test: &str, score: f64, comment: &str| {
        let students = json!([["student-01", class["students"][0]["submission"]]]);
        let change = json!({ "students": students, "test": test, "score": score, "comment": comment, "is_for_group": false });
        http()
            .post(format!("{address}marks"))
            .send_json(change)
            .unwrap()
            .body_mut()
            .read_to_string()
            .unwrap()
    };
    assert!(post("double", 3.0, " ").contains("give a reason"));
    assert!(post("style", 6.0, "").contains("from 0 to 5"));
    assert!(post("stile", 1.0, "").contains("no test named"));
    assert_eq!(course.read("out/marks.toml"), by_hand);
    assert!(post("double", 3.0, "two\nlines, \"quoted\"").contains("saved"));
    assert!(course.read("out/marks.toml").starts_with(by_hand));
    assert_eq!(column(&course, "score"), ["7", "9"]);
}

#[test]
fn a_marker_works_by_keyboard_and_the_marks_outlive_a_reload_and_a_regrade() {
    let Some(browser) = Browser::start() else { return };
    let shouts = "# <b>bold</b>\ndef double(n): print('<img src=x onerror=\"document.title=1\">')";
    let (course, _server, address) = review(&[RIGHT, SQUARES, SQUARES, shouts]);
    browser.visit(&address);
    browser.press(&format!("f4.5cTidy, but long.{ENTER}0{ENTER}"));
    assert_eq!(column(&course, "test: style"), ["5", "4.5", "0", ""]);
    assert_eq!(browser.text("#progress"), "1 line to mark");

    browser.press("kk");
    assert!(
        browser.text("#source").contains("<b>bold</b>")
            && browser.text("#work").contains("<img src=x")
    );
    assert_eq!(browser.eval("document.querySelectorAll('#work img, #source b').length"), 0);

    browser.press(&format!("ha3{ENTER}"));
    assert!(browser.text("#message").contains("Give a reason"));
    browser.press(&format!("Squared, not doubled.{ENTER}"));
    assert_eq!(browser.text("#message"), "Saved for 2 students.");
    assert_eq!(column(&course, "score"), ["15", "11.5", "7", "0"]);

    edit(&course, "spec/spec.toml", "half(3)\n=> 1.5", "half(3)\n=> 1");
    course.write("class/student-03/a.py", RIGHT);
    grade(&course, &[]);
    browser.reload();
    browser.press("");
    assert_eq!(browser.eval("document.querySelector('#score').value"), "3");
    assert!(browser.text("#work").contains("the submission has changed since"));
    browser.press("x");
    assert_eq!(column(&course, "score"), ["11", "7.5", "6", "0"]);

    browser.visit(&format!("file://{}", course.path("out/index.html").display()));
    assert!(browser.text("body").contains("4 of 4 fail “half”"));
    browser.eval("document.querySelector('tbody tr:nth-child(2) a').click()");
    browser.wait_for_page("Tidy, but long.");
    assert_eq!(browser.text(".score"), "7.5 / 15");
    assert_eq!(browser.eval("performance.getEntriesByType('resource').length"), 0);
}

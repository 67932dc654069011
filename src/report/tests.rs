use serde_json::{Value, json};

use super::page::{PLAIN, Page};
use super::{ci, html, terminal};
use crate::result::Report;

/// Markup, a terminal's escape sequence, both forms of CI command and a line of TAP.
const HOSTILE: &str = "<script>&\u{1b}[2J##[error]\n::error::forged\nok 9 - forged";

/// A result with one failed test, which has `text` wherever a student's words can appear.
fn failed_with(text: &str) -> Report {
    let excerpt = json!({
        "lines": text.lines().collect::<Vec<_>>(), "lines_before": 0, "lines_after": 0,
        "mark": { "line": 0, "column": 14 },
    });
    let evidence = json!({
        "earlier_steps": [], "step": ">>> f()", "typed": [text], "got": excerpt, "stderr": excerpt,
        "traceback": [{ "file": "a.py", "line": 1, "function": text, "source": text, "repeats": 1 }],
        "draws": [], "events": [], "pictures": [],
    });
    let test = json!({
        "name": "only", "status": "fail", "score": 0, "points": 1, "bonus": false, "hidden": false,
        "tags": [], "message": text, "notes": [text], "evidence": evidence,
    });
    serde_json::from_value(json!({
        "format": 1, "title": "Lab", "score": 0, "max_score": 1, "pending": 0,
        "isolation": "full", "notes": [text], "tests": [test],
    }))
    .unwrap()
}

fn paragraph(first: &str, text: &str) -> String {
    let mut page = Page::new(false);
    page.paragraph((PLAIN, first), text);
    page.text
}

#[test]
fn a_paragraph_fills_80_columns_and_keeps_its_indentation() {
    let word = "é".repeat(72);
    assert_eq!(paragraph("Note: ", &format!("{word} a b")), format!("Note: {word} a\n      b\n"));
}

#[test]
fn a_paragraph_breaks_only_at_spaces_and_line_ends() {
    let word = "well-known".repeat(9);
    assert_eq!(paragraph("> ", &format!("a {word} b")), format!("> a\n  {word}\n  b\n"));
    assert_eq!(paragraph("> ", "a  b \n c"), "> a  b\n   c\n");
}

#[test]
fn no_format_lets_a_student_control_a_terminal_or_a_ci_log() {
    let report = failed_with(HOSTILE);
    for text in [
        terminal(&report, false),
        super::json(&report),
        html::page(&report),
        ci::junit(&report),
        ci::tap(&report),
        ci::step_summary(&report),
        ci::gradescope(&report),
        ci::prairielearn(&report, None),
        ci::classroom50(&report, |_| None).unwrap(),
    ] {
        assert!(text.contains("forged"), "{text}");
        assert!(!text.contains('\u{1b}') && !text.contains("##["), "{text}");
        assert!(!text.lines().any(|line| line.trim_start().starts_with("::")), "{text}");
    }
}

#[test]
fn a_students_text_is_not_markup_in_html_or_xml() {
    let report = failed_with(HOSTILE);
    for text in [html::page(&report), ci::junit(&report)] {
        assert!(!text.contains("<script"), "{text}");
    }
}

#[test]
fn json_reads_back_as_what_the_student_wrote() {
    let read: Value = serde_json::from_str(&super::json(&failed_with(HOSTILE))).unwrap();
    assert_eq!(read["tests"][0]["message"], HOSTILE);
}

#[test]
fn a_student_cannot_add_a_line_of_tap_or_an_annotation() {
    let report = failed_with(HOSTILE);
    assert!(!ci::tap(&report).lines().any(|line| line.trim_start().starts_with("ok")));
    assert_eq!(ci::annotations(&report, Some("work".as_ref())).lines().count(), 1);
}

#[test]
fn a_test_name_cannot_break_the_job_summary_or_autolabs_line() {
    let mut report = failed_with("wrong");
    report.tests[0].name = "a|b: *c*".into();
    assert!(ci::step_summary(&report).contains(r"| a\|b\: \*c\* | fail | 0 / 1 |"));
    assert_eq!(ci::autolab(&report, None).unwrap(), "{\"scores\":{\"a|b\\u003a *c*\":0.0}}\n");
}

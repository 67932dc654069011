//! The class page, and each student's page of feedback.

use askama::Template;

use super::groups::Group;
use super::store::{Record, TestInfo, feedback_page};
use super::summary::{Outcome, Overview};
use super::{Class, StudentGrade};
use crate::report::html::{Details, Feedback, Line};
use crate::report::pending_remark;
use crate::result::{Report, Status, TestResult, show_points};
use crate::text::{count, visible};

const BINS: usize = 10;

#[derive(Template)]
#[template(path = "class/pages/index.html")]
struct Index<'a> {
    class: &'a Class,
    overview: Overview,
    bins: Vec<Bin>,
    tests: Vec<TestRow<'a>>,
    /// For each student, their name and the address of their page.
    links: Vec<(String, String)>,
}

struct Bin {
    label: String,
    students: usize,
    /// Of the tallest, in percent.
    height: usize,
}

struct TestRow<'a> {
    info: &'a TestInfo,
    outcome: Outcome,
    open: usize,
    groups: Vec<&'a Group>,
}

pub fn index(class: &Class) -> String {
    let row = |(index, info)| {
        let lines = class.grades.iter().filter_map(|grade| grade.lines.get(index));
        let open = lines.filter(|line: &&super::student_grade::Line| line.is_open).count();
        TestRow { info, outcome: Outcome::of(class, index), open, groups: Vec::new() }
    };
    let mut tests: Vec<TestRow> = class.record.tests.iter().enumerate().map(row).collect();
    for group in class.groups.iter().filter(|group| !class.record.tests[group.test].is_rubric) {
        tests[group.test].groups.push(group);
    }
    let link = |one: &StudentGrade| (visible(&one.student.label()), feedback_page(&one.student.id));
    let links = class.grades.iter().map(link).collect();
    Index { class, overview: Overview::of(class), bins: bins(class), tests, links }.to_string()
}

fn bins(class: &Class) -> Vec<Bin> {
    let width = class.record.max_score / BINS as f64;
    let mut counts = [0; BINS];
    for score in class.grades.iter().filter_map(|grade| grade.score) {
        counts[((score / width + 1e-9) as usize).min(BINS - 1)] += 1;
    }
    let tallest = counts.iter().copied().max().unwrap_or(0).max(1);
    let bin = |(index, students): (usize, usize)| Bin {
        label: format!("{}+", show_points(index as f64 * width)),
        students,
        height: students * 100 / tallest,
    };
    counts.into_iter().enumerate().map(bin).collect()
}

impl TestRow<'_> {
    /// `None` if no run was judged.
    fn pass_rate(&self) -> Option<usize> {
        let Outcome { passed, failed, skipped } = self.outcome;
        (passed * 100).checked_div(passed + failed + skipped)
    }
}

fn details(test: &TestResult) -> Details<'_> {
    Details { test, with_hint: false }
}

fn points_or_dash(points: Option<f64>) -> String {
    points.map_or("–".into(), show_points)
}

pub fn feedback(record: &Record, grade: &StudentGrade, mut report: Report) -> String {
    let is_withheld = |test: &TestResult| test.hidden && !record.settings.releases_hidden;
    let withheld: Vec<(String, f64, Option<f64>)> = (report.tests.iter().zip(&grade.lines))
        .filter(|(test, _)| is_withheld(test))
        .map(|(test, line)| (format!("“{}”", test.name), test.points, line.score))
        .collect();
    for (test, line) in report.tests.iter_mut().zip(&grade.lines) {
        for (name, ..) in withheld.iter().filter(|_| line.status != Status::Fail) {
            test.message = test.message.replace(name, "a hidden test");
        }
    }
    let earned = withheld.iter().map(|hidden| hidden.2).sum::<Option<f64>>();
    let hidden_remark = earned.filter(|_| !withheld.is_empty()).map(|earned| {
        let points = show_points(withheld.iter().map(|hidden| hidden.1).sum());
        format!(
            "The score includes {} of {points} from tests that are not shown.",
            show_points(earned)
        )
    });
    let lines = report.tests.iter().zip(&grade.lines).filter(|(test, _)| !is_withheld(test));
    let lines = lines.map(|(test, line)| Line {
        test,
        marked: line.mark.as_ref().and_then(|mark| mark.score),
        comment: line.mark.as_ref().and_then(|mark| mark.comment.as_deref()),
    });
    let remarks =
        [grade.lateness.remark(grade.penalty), hidden_remark, pending_remark(grade.pending)];
    let page = Feedback {
        title: &record.title,
        student: Some(visible(&grade.student.label())),
        score: grade.score,
        max_score: record.max_score,
        remarks: remarks.into_iter().flatten().collect(),
        comment: grade.comment.as_deref(),
        notes: &report.notes,
        lines: lines.collect(),
    };
    page.to_string()
}

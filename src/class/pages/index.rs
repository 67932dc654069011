//! The class page, for staff.

use askama::Template;

use crate::class::Class;
use crate::class::groups::Group;
use crate::class::overview::{Outcome, Overview};
use crate::class::record::TestInfo;
use crate::class::store::{SIMILAR, SIMILAR_WORKS, feedback_page};
use crate::class::student_grade::{State, StudentGrade};
use crate::hash::Hash;
use crate::report::html::Details;
use crate::result::show_points;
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
    /// If `similar` has written its page, whether that is of the work as it is now.
    similarity: Option<bool>,
}

/// A bar of the histogram of scores.
struct Bin {
    label: String,
    students: usize,
    /// In percent of the tallest bar.
    height: usize,
}

struct TestRow<'a> {
    info: &'a TestInfo,
    outcome: Outcome,
    groups: Vec<&'a Group>,
}

pub fn index(class: &Class) -> String {
    let row =
        |(index, info)| TestRow { info, outcome: Outcome::of(class, index), groups: Vec::new() };
    let mut tests: Vec<TestRow> = class.record.tests.iter().enumerate().map(row).collect();
    for group in class.groups.iter().filter(|group| !class.record.tests[group.test].is_rubric) {
        tests[group.test].groups.push(group);
    }
    let link =
        |grade: &StudentGrade| (visible(&grade.student.label()), feedback_page(&grade.student.id));
    let links = class.grades.iter().map(link).collect();
    let (overview, similarity) = (Overview::of(class), similarity(class));
    Index { class, overview, bins: bins(class), tests, links, similarity }.to_string()
}

fn similarity(class: &Class) -> Option<bool> {
    let with_work = class.grades.iter().filter(|grade| grade.state != State::Missing);
    let works = Hash::of(&Vec::from_iter(with_work.map(|grade| grade.submission)));
    class.store.path(SIMILAR).exists().then(|| class.store.read(SIMILAR_WORKS) == Some(works))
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
    /// A percentage, and words for it. Lines that are open or skipped say nothing of the work, and do
    /// not count. A mark is neither a pass nor a fail, so once there is one, the mean is given.
    fn rate(&self) -> Option<(usize, String)> {
        let Outcome { passed, failed, marked, points, .. } = self.outcome;
        if marked == 0 {
            let rate = (passed * 100)
                .checked_div(passed + failed)
                .filter(|_| self.outcome.open <= passed + failed)?;
            return Some((rate, format!("{rate}% pass")));
        }
        let mean = points / (passed + failed + marked) as f64;
        let words = format!("mean {} of {}", show_points(mean), show_points(self.info.points));
        Some(((mean / self.info.points * 100.0).min(100.0) as usize, words))
    }
}

fn points_or_dash(points: Option<f64>) -> String {
    points.map_or("–".into(), show_points)
}

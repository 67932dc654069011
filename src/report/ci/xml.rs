//! JUnit XML, as GitLab and Jenkins read it.

use quick_junit::{NonSuccessKind, Property, TestCase, TestCaseStatus, TestSuite};

use super::{details, one_line, overview, why_set_aside};
use crate::report::escape_ci_commands;
use crate::result::{Report, Status, TestResult};
use crate::text::visible;

pub fn junit(report: &Report) -> String {
    let title = visible(&report.title);
    let mut suite = TestSuite::new(&title);
    suite.add_test_cases(report.tests.iter().map(|test| case(test, &title)));
    suite.add_properties(scores(report.score, report.max_score));
    suite.set_system_out(overview(report).join("\n"));
    let mut whole = quick_junit::Report::new("gradelark");
    whole.add_test_suite(suite);
    escape_ci_commands(&whole.to_string().expect("writing to memory succeeds"))
}

fn case(test: &TestResult, suite: &str) -> TestCase {
    let set_aside = why_set_aside(test);
    let mut status = if set_aside.is_some() {
        TestCaseStatus::skipped()
    } else if test.status == Status::Pass {
        TestCaseStatus::success()
    } else if test.status == Status::Error {
        TestCaseStatus::non_success(NonSuccessKind::Error)
    } else {
        TestCaseStatus::non_success(NonSuccessKind::Failure)
    };
    status.set_message(set_aside.unwrap_or_else(|| one_line(test)));
    status.set_description(details(test));
    let mut case = TestCase::new(visible(&test.name), status);
    case.set_classname(suite).add_properties(scores(test.score, test.points));
    case
}

fn scores(score: Option<f64>, most: f64) -> impl Iterator<Item = Property> {
    let numbers = [("score", score), ("max_score", Some(most))].into_iter();
    numbers.filter_map(|(name, number)| Some(Property::new(name, number?.to_string())))
}

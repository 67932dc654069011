//! JUnit XML, as GitLab and Jenkins read it.

use quick_junit::{NonSuccessKind, Property, TestCase, TestCaseStatus, TestSuite};

use super::{details, one_line, overview, why_set_aside};
use crate::report::defuse_markup;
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
    defuse_markup(&whole.to_string().expect("writing to memory succeeds"))
}

fn case(test: &TestResult, suite: &str) -> TestCase {
    let mut status = match test.status {
        _ if why_set_aside(test).is_some() => TestCaseStatus::skipped(),
        Status::Pass => TestCaseStatus::success(),
        Status::Error => TestCaseStatus::non_success(NonSuccessKind::Error),
        _ => TestCaseStatus::non_success(NonSuccessKind::Failure),
    };
    status.set_message(why_set_aside(test).unwrap_or_else(|| one_line(test)));
    status.set_description(details(test));
    let mut case = TestCase::new(visible(&test.name), status);
    case.set_classname(suite).add_properties(scores(test.score, test.points));
    case
}

fn scores(score: Option<f64>, most: f64) -> impl Iterator<Item = Property> {
    let numbers = [("score", score), ("max_score", Some(most))].into_iter();
    numbers.filter_map(|(name, number)| Some(Property::new(name, number?.to_string())))
}

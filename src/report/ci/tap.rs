//! The Test Anything Protocol, version 14.

use super::{details, one_line, overview, why_set_aside};
use crate::report::json;
use crate::result::{Report, Status};
use crate::text::visible;

pub fn tap(report: &Report) -> String {
    let escape = |text: &str| visible(text).replace('\\', "\\\\").replace('#', "\\#");
    let mut text = format!("TAP version 14\n1..{}\n", report.tests.len());
    for (number, test) in (1..).zip(&report.tests) {
        let name = escape(&test.name);
        text += &match (test.status, why_set_aside(test)) {
            (Status::Pass, _) => format!("ok {number} - {name}\n"),
            (Status::Fail, Some(why)) => format!("not ok {number} - {name} # TODO {why}\n"),
            (_, Some(why)) => format!("ok {number} - {name} # SKIP {}\n", escape(&why)),
            (_, None) => format!("not ok {number} - {name}\n"),
        };
        if matches!(test.status, Status::Fail | Status::Error) {
            // JSON is also YAML, and keeps a student's text on one line.
            let fields = [
                ("message", json(&one_line(test))),
                ("severity", json(&test.status)),
                ("score", json(&test.score)),
                ("points", json(&test.points)),
                ("details", json(&details(test))),
            ];
            let fields = fields.map(|(key, value)| format!("  {key}: {value}")).concat();
            text += &format!("  ---\n{fields}  ...\n");
        }
    }
    text.extend(overview(report).iter().map(|line| format!("# {line}\n")));
    text
}

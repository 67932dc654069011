//! One result, rendered for each kind of reader.

pub mod ci;
mod evidence;
pub mod html;
mod page;
mod terminal;

pub use terminal::{failure, terminal};

use crate::result::{Report, show_points};
use crate::text::{count, is_ci_command};

pub fn pending_remark(points: f64) -> Option<String> {
    let noun = if points == 1.0 { "point is" } else { "points are" };
    (points > 0.0).then(|| format!("{} more {noun} for a marker to decide.", show_points(points)))
}

/// Why the score is not the whole grade.
fn caveats(report: &Report) -> impl Iterator<Item = String> {
    let hidden = count(report.withheld, "hidden test");
    let hidden = format!("This is not the whole grade: your instructor also has {hidden}.");
    pending_remark(report.pending).into_iter().chain((report.withheld > 0).then_some(hidden))
}

/// HTML or XML that reads the same, and is safe to print in a CI log.
fn defuse_markup(markup: &str) -> String {
    let line =
        |line: &str| if is_ci_command(line) { line.replacen(':', "&#58;", 1) } else { line.into() };
    markup.split_inclusive('\n').map(line).collect::<String>().replace("##[", "##&#91;")
}

pub fn json(report: &impl serde::Serialize) -> String {
    let json = serde_json::to_string_pretty(report).expect("a report is plain data");
    // JSON lets some characters through that a terminal or a CI log would act on.
    let mut safe = String::with_capacity(json.len());
    for character in json.chars() {
        if character != '\n' && crate::text::is_invisible(character)
            || character == '[' && safe.ends_with("##")
        {
            safe.extend(
                character.encode_utf16(&mut [0; 2]).iter().map(|unit| format!("\\u{unit:04x}")),
            );
        } else {
            safe.push(character);
        }
    }
    safe + "\n"
}

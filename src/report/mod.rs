//! One result, rendered for each kind of reader.

mod evidence;
pub mod html;
mod page;
mod terminal;

pub use terminal::{failure, terminal};

use crate::result::show_points;

pub fn pending_remark(points: f64) -> Option<String> {
    let noun = if points == 1.0 { "point is" } else { "points are" };
    (points > 0.0).then(|| format!("{} more {noun} for a marker to decide.", show_points(points)))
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

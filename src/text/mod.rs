//! Small jobs on text that every layer needs.

mod encoding;
mod visible;

use std::time::Duration;

pub use encoding::{SavedAs, decode_file, decode_output, stray_byte, unmarked_utf16};
pub use visible::{is_ci_command, is_invisible, log_line, python_escape, visible, xml_text};

/// The candidate that `name` is most likely a misspelling of.
pub fn closest<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let fold = |text: &str| text.to_lowercase().replace(['_', '-', ' '], "");
    let wanted = fold(name);
    let allowed = wanted.chars().count() / 3;
    candidates
        .into_iter()
        .filter(|candidate| *candidate != name && candidate.len() < 200)
        .map(|candidate| (strsim::osa_distance(&wanted, &fold(candidate)), candidate))
        .filter(|(distance, _)| *distance <= allowed)
        .min()
        .map(|(_, candidate)| candidate)
}

/// Whether `name` stands in `code` as a whole word.
pub fn mentions(code: &str, name: &str) -> bool {
    code.split(|c: char| !c.is_alphanumeric() && c != '_').any(|word| word == name)
}

/// At most `limit` characters of `text`, with an ellipsis where it was cut.
pub fn clip(text: &str, limit: usize) -> String {
    match text.char_indices().nth(limit) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

/// "1 line", "2 lines".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// A share from 0 to 1, to about three figures.
pub fn percent(share: f64) -> String {
    let places = (2.0 - (share * 100.0).log10().floor()).clamp(0.0, 6.0) as usize;
    let digits = format!("{:.places$}", share * 100.0);
    if places == 0 {
        return format!("{digits}%");
    }
    format!("{}%", digits.trim_end_matches('0').trim_end_matches('.'))
}

pub const SIZE_UNITS: [(&str, u64); 4] =
    [("GB", 1 << 30), ("MB", 1 << 20), ("KB", 1 << 10), ("B", 1)];

pub fn show_time(time: Duration) -> String {
    let seconds = time.as_millis() as f64 / 1000.0;
    format!("{seconds} second{}", if seconds == 1.0 { "" } else { "s" })
}

pub fn show_bytes(bytes: u64) -> String {
    let (unit, size) = SIZE_UNITS.into_iter().find(|(_, size)| bytes >= *size).unwrap_or(("B", 1));
    format!("{} {unit}", (bytes as f64 / size as f64 * 10.0).round() / 10.0)
}

/// "a", "a and b", "a, b and c".
pub fn list(items: &[impl AsRef<str>], conjunction: &str) -> String {
    let items: Vec<&str> = items.iter().map(AsRef::as_ref).collect();
    match items.split_last() {
        None => String::new(),
        Some((only, [])) => (*only).to_owned(),
        Some((last, rest)) => format!("{} {conjunction} {last}", rest.join(", ")),
    }
}

/// As `list` with "and", but past `most` items the rest are only counted.
pub fn list_some(items: &[impl AsRef<str>], most: usize) -> String {
    let others = (items.len() > most).then(|| count(items.len() - most, "other"));
    let named = items.iter().take(most).map(AsRef::as_ref);
    list(&Vec::from_iter(named.chain(others.as_deref())), "and")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn closest_finds_slips_but_not_other_words() {
        assert_eq!(closest("pionts", ["points", "hint"]), Some("points"));
        assert_eq!(closest("is_even", ["IsEven", "is_odd"]), Some("IsEven"));
        assert_eq!(closest("f", ["g"]), None);
    }
}

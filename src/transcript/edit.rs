//! Rewrites parts of a transcript and of its TOML file, and leaves the rest as it was.

use std::ops::Range;

use super::Transcript;

/// Its text with new lines under some of its steps, given by index and in order.
pub fn replace_bodies(
    transcript: &Transcript,
    bodies: &[(usize, Vec<String>)],
    exact: bool,
) -> String {
    let mut lines: Vec<String> = transcript.text.split('\n').map(str::to_owned).collect();
    let closing = lines.pop_if(|last| last.trim().is_empty()).unwrap_or_default();
    for (index, body) in bodies.iter().rev() {
        let mut old = transcript.steps[*index].body.clone();
        // Blank lines between steps are layout, unless they would be read as printed text.
        let is_closed =
            body.last().is_some_and(|last| last.starts_with("=> ") || last.starts_with("!! "));
        let mut body = &body[..];
        while (!exact || is_closed) && !old.is_empty() && lines[old.end - 1].trim().is_empty() {
            old.end -= 1;
        }
        while let (false, [rest @ .., last]) = (exact, body) {
            if !last.is_empty() {
                break;
            }
            body = rest;
        }
        let indented = body.iter().map(|line| {
            if line.is_empty() { String::new() } else { format!("{}{line}", transcript.indent) }
        });
        lines.splice(old, indented);
    }
    lines.push(closing);
    lines.join("\n")
}

/// `document` with each TOML string, given by span and in order, holding a new text.
pub fn replace_strings(document: &str, strings: &[(Range<usize>, String)]) -> String {
    let mut document = document.to_owned();
    for (span, text) in strings.iter().rev() {
        let was_basic = document[span.clone()].starts_with("\"\"\"") && !text.contains(['\\', '"']);
        document.replace_range(span.clone(), &toml_string(text, was_basic));
    }
    document
}

pub fn toml_string(text: &str, prefer_basic: bool) -> String {
    let is_control = |c: char| c.is_ascii_control() && c != '\n' && c != '\t';
    if !prefer_basic && !text.contains("'''") && !text.contains(is_control) {
        return format!("'''\n{text}'''");
    }
    let escaped = text.replace('\\', "\\\\").replace("\"\"\"", "\"\"\\\"");
    let escaped: String = escaped
        .chars()
        .map(|c| if is_control(c) { format!("\\u{:04X}", u32::from(c)) } else { c.into() })
        .collect();
    format!("\"\"\"\n{escaped}\"\"\"")
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn any_text_survives_as_a_toml_string(text in "['\"\\\\\n\r\t a\u{1b}\u{7f}é]{0,12}") {
            let text = text + "\n";
            let table: toml::Table = replace_strings("key = 'x' # why\n", &[(6..9, text.clone())]).parse().unwrap();
            prop_assert_eq!(table["key"].as_str(), Some(text.as_str()));
        }
    }

    #[test]
    fn layout_is_kept() {
        let text = "  # why\n  >>> f()\n\n  >>> g()\n  => 2\n  ";
        let bodies = [(0, vec!["hi".to_owned(), String::new()])];
        let filled = replace_bodies(&Transcript::parse(text).unwrap(), &bodies, false);
        assert_eq!(filled, "  # why\n  >>> f()\n  hi\n\n  >>> g()\n  => 2\n  ");
    }
}

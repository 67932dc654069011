//! Untrusted text made safe and plain to see.

use std::fmt::Write;

use super::stray_byte;

/// Whether a reader would miss `character`, or a terminal would act on it.
pub fn is_invisible(character: char) -> bool {
    character.is_control()
        || (character.is_whitespace() && character != ' ')
        || matches!(character,
            '\u{ad}' | '\u{61c}' | '\u{180e}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}'
            | '\u{2060}'..='\u{206f}' | '\u{feff}' | '\u{fff9}'..='\u{fffb}' | '\u{e0000}'..)
}

/// One line of text with invisible characters spelt as Python escapes.
pub fn visible(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for character in text.chars() {
        let code = stray_byte(character).map_or(u32::from(character), u32::from);
        let _ = match character {
            '\n' => shown.write_str("\\n"),
            '\r' => shown.write_str("\\r"),
            '\t' => shown.write_str("\\t"),
            // CI runners take `##[` anywhere in a line for a command.
            '[' if shown.ends_with("##") => shown.write_str("\\["),
            _ if !is_invisible(character) => shown.write_char(character),
            _ if code < 0x100 => write!(shown, "\\x{code:02x}"),
            _ if code < 0x1_0000 => write!(shown, "\\u{code:04x}"),
            _ => write!(shown, "\\U{code:08x}"),
        };
    }
    shown
}

/// A whole line that is safe in a terminal or a CI log, with its line end.
pub fn log_line(text: &str) -> String {
    format!("{}{}\n", if is_ci_command(text) { "|" } else { "" }, visible(text))
}

/// A CI runner takes a line that starts with `::` for a command, however it is indented.
pub fn is_ci_command(line: &str) -> bool {
    line.trim_start().starts_with("::")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escapes_and_commands_become_text() {
        assert_eq!(visible("a\u{1b}[2J\u{a0}é\t"), "a\\x1b[2J\\xa0é\\t");
        assert_eq!(visible("##[error]x\u{202e}"), "##\\[error]x\\u202e");
    }
}

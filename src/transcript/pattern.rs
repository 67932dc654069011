//! Expected text: literal parts, and holes, which match text that may vary.

use std::fmt;

use regex_automata::nfa::thompson::{self, NFA, WhichCaptures};

use crate::diagnostic::Diagnostic;

/// Ends the last line of output that has no line end of its own.
pub(super) const NO_NEWLINE: &str = "{{no newline}}";

/// Begins a hole that holds a prompt of the reference, which a program need not print.
pub(super) const PROMPT: &str = "{{(?<prompt>";

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Pattern {
    pub pieces: Vec<Piece>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Piece {
    Text(String),
    Hole(Hole),
    /// `{{...}}`
    Anything,
}

pub(super) enum LineEnd<'a> {
    Newline,
    Missing,
    /// What stands between `<<` and `>>`.
    Input(&'a str),
}

/// `{{regex}}`
#[derive(Clone, Debug)]
pub struct Hole {
    source: String,
    pub nfa: NFA,
}

impl PartialEq for Hole {
    fn eq(&self, other: &Self) -> bool {
        self.source == other.source
    }
}

impl Pattern {
    pub fn literal(text: &str) -> Self {
        let mut pattern = Self::default();
        pattern.push_text(text);
        pattern
    }

    pub fn is_blank(&self) -> bool {
        self.as_literal().is_some_and(|text| text.trim().is_empty())
    }

    /// The text, if there are no holes in it.
    pub fn as_literal(&self) -> Option<&str> {
        match &self.pieces[..] {
            [] => Some(""),
            [Piece::Text(text)] => Some(text),
            _ => None,
        }
    }

    /// For a student: the usual holes are put in words. `offset` is a place in the displayed
    /// pattern, and comes back as the same place in the new text.
    pub fn in_words(&self, offset: usize) -> (String, usize) {
        let (mut text, mut read, mut moved) = (String::new(), 0, None);
        let mut previous_words = None;
        for piece in &self.pieces {
            let written = piece.to_string();
            let words = match (piece, written.as_str()) {
                (Piece::Text(_), _) => None,
                (_, "{{...}}" | "{{.+}}" | "{{.*}}" | "{{\\S+}}") => Some("‹any text›"),
                (_, "{{\\d+}}" | "{{[0-9]+}}") => Some("‹a number›"),
                _ if written.starts_with(PROMPT) => Some("‹any prompt›"),
                _ => None,
            };
            // Neighbouring holes of one kind are named once.
            if let Some(words) = words
                && previous_words == Some(words)
            {
                text.truncate(text.len() - words.len());
            }
            previous_words = words;
            if (read..read + written.len()).contains(&offset) {
                moved = Some(text.len() + if words.is_some() { 0 } else { offset - read });
            }
            read += written.len();
            text += words.unwrap_or(&written);
        }
        let end = text.len();
        (text, moved.unwrap_or(end))
    }

    pub(super) fn push_text(&mut self, text: &str) {
        if let Some(Piece::Text(last)) = self.pieces.last_mut() {
            last.push_str(text);
        } else if !text.is_empty() {
            self.pieces.push(Piece::Text(text.to_owned()));
        }
    }

    /// Adds one line of notation without its line end, and says how it ends.
    pub(super) fn push_line<'a>(
        &mut self,
        line: &'a str,
        may_read: bool,
    ) -> Result<LineEnd<'a>, Diagnostic> {
        let mut rest = line;
        while let Some(start) = rest.find(['\\', '{', '<']) {
            self.push_text(&rest[..start]);
            let marker = rest[start..].trim_start_matches('\\');
            let backslashes = rest.len() - start - marker.len();
            if !marker.starts_with("{{") && !marker.starts_with("<<") {
                // Away from a marker, backslashes and single brackets are plain text.
                let end = start + backslashes.max(1);
                self.push_text(&rest[start..end]);
                rest = &rest[end..];
                continue;
            }
            // Before a marker, two backslashes stand for one, and an odd one escapes the marker.
            self.push_text(&"\\".repeat(backslashes / 2));
            let literal = if backslashes % 2 == 1 {
                2
            } else if marker.trim_end() == NO_NEWLINE {
                return Ok(LineEnd::Missing);
            } else if marker.starts_with("{{{") {
                // The first brace is text, and the other two open a hole.
                1
            } else if let Some(hole) = marker.strip_prefix("{{") {
                rest = self.push_hole(hole)?;
                continue;
            } else if may_read && let Some(typed) = marker[2..].trim_end().strip_suffix(">>") {
                return Ok(LineEnd::Input(typed));
            } else {
                // A `<<` that starts no input is text.
                2
            };
            self.push_text(&marker[..literal]);
            rest = &marker[literal..];
        }
        self.push_text(rest);
        Ok(LineEnd::Newline)
    }

    /// Reads a hole whose `{{` is gone, and returns what follows it.
    fn push_hole<'a>(&mut self, text: &'a str) -> Result<&'a str, Diagnostic> {
        let end = hole_end(text).ok_or("this `{{` has no closing `}}`")?;
        let source = &text[..end];
        if source == "..." {
            self.pieces.push(Piece::Anything);
        } else if let Some(character) = spelt_character(source) {
            self.push_text(character.encode_utf8(&mut [0; 4]));
        } else {
            self.pieces.push(Piece::Hole(Hole::compile(source)?));
        }
        Ok(&text[end + 2..])
    }
}

/// Where the `}}` that closes a hole starts. Braces of the regular expression itself are skipped.
fn hole_end(text: &str) -> Option<usize> {
    let (mut depth, mut escaped) = (0, false);
    for (index, character) in text.char_indices() {
        if escaped {
            escaped = false;
            continue;
        }
        match character {
            '\\' => escaped = true,
            '{' => depth += 1,
            '}' if depth > 0 => depth -= 1,
            '}' if text[index..].starts_with("}}") => return Some(index),
            _ => {}
        }
    }
    None
}

/// A hole such as `{{\x1b}}` is how a transcript spells a character that a file cannot show.
fn spelt_character(source: &str) -> Option<char> {
    match source {
        "\\n" => Some('\n'),
        "\\r" => Some('\r'),
        "\\t" => Some('\t'),
        _ => {
            let digits = source.strip_prefix("\\x").filter(|digits| digits.len() == 2);
            let digits = digits.or_else(|| source.strip_prefix("\\u{")?.strip_suffix('}'))?;
            char::from_u32(u32::from_str_radix(digits, 16).ok()?)
        }
    }
}

impl Hole {
    fn compile(source: &str) -> Result<Self, Diagnostic> {
        let config = thompson::Config::new().which_captures(WhichCaptures::None);
        let built = NFA::compiler().configure(config.nfa_size_limit(Some(1 << 20))).build(source);
        match built {
            Ok(nfa) => Ok(Self { source: source.to_owned(), nfa }),
            Err(error) => {
                let detail = std::error::Error::source(&error).unwrap_or(&error).to_string();
                let reason =
                    detail.lines().last().unwrap_or_default().trim_start_matches("error: ");
                Err(format!("`{source}` is not a usable regular expression: {reason}").into())
            }
        }
    }
}

impl fmt::Display for Piece {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Piece::Text(text) => formatter.write_str(text),
            Piece::Hole(hole) => write!(formatter, "{{{{{}}}}}", hole.source),
            Piece::Anything => formatter.write_str("{{...}}"),
        }
    }
}

/// For people to read: text is not escaped.
impl fmt::Display for Pattern {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.pieces.iter().try_for_each(|piece| piece.fmt(formatter))
    }
}

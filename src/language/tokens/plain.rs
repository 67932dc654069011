//! Cuts text into words and signs, without a grammar.

use std::ops::Range;

use super::token::{Token, TokenKind};

/// `is_name` tells the names among the words.
pub fn cut(text: &str, span: Range<usize>, is_name: &dyn Fn(&str) -> bool) -> Vec<Token> {
    let is_in_word = |c: char| c.is_alphanumeric() || c == '_';
    let (mut tokens, mut start) = (Vec::new(), span.start);
    while let Some(first) = text[start..span.end].chars().next() {
        let rest = &text[start..span.end];
        let length = match is_in_word(first) {
            true => rest.find(|c| !is_in_word(c)).unwrap_or(rest.len()),
            false => first.len_utf8(),
        };
        let kind = match first {
            '0'..='9' => TokenKind::Number,
            _ if is_in_word(first) && is_name(&rest[..length]) => TokenKind::Name,
            _ => TokenKind::Symbol,
        };
        if !first.is_whitespace() {
            tokens.push(Token { kind, span: start..start + length });
        }
        start += length;
    }
    tokens
}

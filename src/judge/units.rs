//! Cuts text into the units that count under a mode. Whatever lies between units is ignored.

use crate::spec::Mode;

/// A character, or under `numbers` a whole number, with its bytes in the text.
#[derive(Clone, Copy, Debug)]
pub struct Unit {
    start: u32,
    end: u32,
    pub character: char,
    pub starts_word: bool,
}

impl Unit {
    fn new(start: usize, length: usize, character: char, starts_word: bool) -> Self {
        Self { start: start as u32, end: (start + length) as u32, character, starts_word }
    }

    pub fn start(self) -> usize {
        self.start as usize
    }

    pub fn end(self) -> usize {
        self.end as usize
    }
}

/// `grouped` reads `1,000` as one number.
pub fn units(text: &str, mode: Mode, grouped: bool) -> Vec<Unit> {
    match mode {
        Mode::Exact => characters(text, 0).collect(),
        Mode::Text => lines(text),
        Mode::Words => words(text),
        Mode::Numbers => numbers(text, grouped),
        Mode::None => Vec::new(),
    }
}

fn characters(text: &str, offset: usize) -> impl Iterator<Item = Unit> {
    text.char_indices().map(move |(start, c)| Unit::new(offset + start, c.len_utf8(), c, false))
}

fn lines(text: &str) -> Vec<Unit> {
    let mut units = Vec::new();
    let mut offset = 0;
    for line in text.split_inclusive('\n') {
        let content = line.trim_end();
        units.extend(characters(content, offset));
        offset += line.len();
        if !content.is_empty() {
            units.push(Unit::new(offset - 1, 1, '\n', false));
        }
    }
    units
}

fn words(text: &str) -> Vec<Unit> {
    let mut units = Vec::new();
    let (mut previous_class, mut previous) = (Class::Symbol, ' ');
    for (start, character) in text.char_indices() {
        let next = text[start + character.len_utf8()..].chars().next().unwrap_or(' ');
        let inside_word = previous.is_alphabetic() && next.is_alphabetic();
        // An apostrophe neither counts nor splits a word, so "don't" matches "dont".
        if inside_word && matches!(character, '\'' | '’') {
            continue;
        }
        let class = if inside_word && character == '-' {
            Class::Separator
        } else {
            classify(previous, character, next)
        };
        if class != Class::Separator {
            let folded =
                character.to_uppercase().flat_map(char::to_lowercase).next().unwrap_or(character);
            let starts_word = class != previous_class || class == Class::Symbol;
            units.push(Unit::new(start, character.len_utf8(), folded, starts_word));
        }
        (previous_class, previous) = (class, character);
    }
    units
}

/// What a character is under `words`. A word is a run of letters, a run of digits or one symbol.
#[derive(Clone, Copy, PartialEq)]
enum Class {
    Letter,
    Digit,
    Symbol,
    /// White space or punctuation, which ends a word and is otherwise ignored.
    Separator,
}

fn classify(previous: char, character: char, next: char) -> Class {
    const PUNCTUATION: &str = ".,;:!?'\"‘’“”…—¡¿。，、！？：；";
    if character == '.' && is_decimal_point(previous, next) {
        Class::Digit
    } else if character == '!' && next == '=' {
        Class::Symbol
    } else if character.is_whitespace() || PUNCTUATION.contains(character) {
        Class::Separator
    } else if character.is_numeric() {
        Class::Digit
    } else if character.is_alphabetic() {
        Class::Letter
    } else {
        Class::Symbol
    }
}

fn is_decimal_point(previous: char, next: char) -> bool {
    next.is_ascii_digit() && previous != '.' && !previous.is_alphabetic()
}

fn numbers(text: &str, grouped: bool) -> Vec<Unit> {
    let bytes = text.as_bytes();
    let byte = |index: usize| bytes.get(index).copied().unwrap_or(b' ');
    let before = |index: usize| text[..index].chars().next_back().unwrap_or(' ');
    let digits_end =
        |start: usize| start + bytes[start..].iter().take_while(|b| b.is_ascii_digit()).count();
    let mut units = Vec::new();
    let mut index = 0;
    while index < bytes.len() {
        let is_point = |at| byte(at) == b'.' && is_decimal_point(before(at), byte(at + 1).into());
        if !(byte(index).is_ascii_digit() || is_point(index) && !before(index).is_ascii_digit()) {
            index += 1;
            continue;
        }
        let mut end = digits_end(index);
        let may_group = (1..=3).contains(&(end - index)) && byte(index) != b'0';
        // No list has an item with a leading zero, so ",000" always continues the number.
        while may_group
            && byte(end) == b','
            && digits_end(end + 1) == end + 4
            && (grouped || byte(end + 1) == b'0')
        {
            end += 4;
        }
        if is_point(end) {
            end = digits_end(end + 1);
        }
        let exponent = end + 1 + usize::from(b"+-".contains(&byte(end + 1)));
        if b"eE".contains(&byte(end)) && byte(exponent).is_ascii_digit() {
            end = digits_end(exponent);
        }
        // A minus sign may stand before a currency symbol. After a word or a dash it is a hyphen.
        let start = match text[..index].trim_end_matches(['$', '£', '€']).strip_suffix('-') {
            Some(rest) if !rest.ends_with(|c: char| c.is_alphanumeric() || c == '-') => rest.len(),
            _ => index,
        };
        units.push(Unit::new(start, end - start, '0', true));
        index = end;
    }
    units
}

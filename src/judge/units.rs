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
    #[derive(Clone, Copy, PartialEq)]
    enum Kind {
        Letter,
        Digit,
        Other,
    }
    let mut units = Vec::new();
    let (mut word, mut previous) = (Kind::Other, ' ');
    for (start, character) in text.char_indices() {
        let next = text[start + character.len_utf8()..].chars().next().unwrap_or(' ');
        let inside_word = previous.is_alphabetic() && next.is_alphabetic();
        let kind = match character {
            '.' if is_decimal_point(previous, next) => Some(Kind::Digit),
            '!' if next == '=' => Some(Kind::Other),
            '\'' | '’' if inside_word => continue,
            '-' if inside_word => None,
            _ if character.is_whitespace()
                || ".,;:!?'\"‘’“”…—¡¿。，、！？：；".contains(character) =>
            {
                None
            }
            _ if character.is_numeric() => Some(Kind::Digit),
            _ if character.is_alphabetic() => Some(Kind::Letter),
            _ => Some(Kind::Other),
        };
        if let Some(kind) = kind {
            let folded =
                character.to_uppercase().flat_map(char::to_lowercase).next().unwrap_or(character);
            units.push(Unit::new(
                start,
                character.len_utf8(),
                folded,
                kind != word || kind == Kind::Other,
            ));
        }
        (word, previous) = (kind.unwrap_or(Kind::Other), character);
    }
    units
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
        // No list has an item such as 000, so that is a group under either reading.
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
        let signed = text[..index].trim_end_matches(['$', '£', '€']).strip_suffix('-');
        let signed =
            signed.filter(|rest| !rest.ends_with(|c: char| c.is_alphanumeric() || c == '-'));
        let start = signed.map_or(index, str::len);
        units.push(Unit::new(start, end - start, '0', true));
        index = end;
    }
    units
}

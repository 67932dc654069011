//! A submission as a row of tokens, without what a disguise changes or adds.

use std::collections::HashSet;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};

use super::dead_code::{self, Use};
use super::roles::{Role, roles};
use super::work::Texts;
use crate::language::tokens::{TokenKind, Tokens};
use crate::language::tokens_of;
use crate::notebook::is_heading;

/// They are a matter of style.
const FILLERS: &str = "{ } ; \\ :: std pass const final let var public private protected static";

/// What the class has in common, as far as reading one submission goes.
#[derive(Default)]
pub struct Background {
    /// The names that a grader calls, so that their code is not dead.
    pub entries: HashSet<String>,
    /// The starter's lines, by [`line_key`].
    pub given_lines: HashSet<u64>,
}

pub struct Piece<'a> {
    /// Every name that the student chose is a `Name`, and a library's is a `Symbol`.
    pub kind: TokenKind,
    pub text: &'a str,
    /// The same for any two names, numbers or strings.
    pub shape: u64,
    pub file: usize,
    pub unit: usize,
    /// From 0.
    pub line: usize,
    pub is_unused: bool,
    /// Whether it is on a line of the starter's.
    pub is_given: bool,
}

pub struct Code<'a> {
    /// Each function's are together, whatever stands between them.
    pub pieces: Vec<Piece<'a>>,
    /// A line each.
    pub comments: Vec<Piece<'a>>,
}

impl<'a> Code<'a> {
    pub fn read(files: &'a Texts, background: &Background) -> Self {
        let fillers = Vec::from_iter(FILLERS.split(' '));
        let roles = roles(files);
        let files = cut(files, &roles);
        let own = own_names(&files);
        let places = dead_code::places(&files, &background.entries);
        let mut code = Self { pieces: Vec::new(), comments: Vec::new() };
        for (file, ((text, tokens), places)) in files.iter().zip(places).enumerate() {
            let is_given = background.given_among(text);
            let (mut line, mut counted) = (0, 0);
            for (token, place) in tokens.tokens.iter().zip(places) {
                line += text[counted..token.span.start].bytes().filter(|it| *it == b'\n').count();
                counted = token.span.start;
                let text = text[token.span.clone()].trim_end();
                let kind = match token.kind {
                    TokenKind::Callee if own.contains(text) => TokenKind::Name,
                    TokenKind::Callee => TokenKind::Symbol,
                    other => other,
                };
                let piece = |line: usize, text: &'a str| Piece {
                    kind,
                    text,
                    shape: if kind == TokenKind::Symbol { hash(text) } else { hash(kind as u8) },
                    file,
                    unit: place.unit,
                    line,
                    is_unused: place.used == Use::Unused || roles[file] == Role::Tests,
                    is_given: is_given.get(line) == Some(&true),
                };
                if kind == TokenKind::Comment {
                    let lines = (line..).zip(text.lines()).filter(|(_, text)| !is_heading(text));
                    code.comments.extend(lines.map(|(line, text)| piece(line, text)));
                } else if place.used != Use::Idle && !fillers.contains(&text) {
                    code.pieces.push(piece(line, text));
                }
            }
        }
        code.pieces.sort_by_key(|piece| (piece.file, piece.unit));
        code
    }

    /// How many tokens the student wrote.
    pub fn size(&self) -> usize {
        self.pieces.iter().filter(|piece| !piece.is_given).count()
    }
}

impl Piece<'_> {
    pub fn is_in_unit_of(&self, other: &Piece) -> bool {
        (self.file, self.unit) == (other.file, other.unit)
    }
}

impl Background {
    /// For each line of `text`, whether the starter has it.
    pub fn given_among(&self, text: &str) -> Vec<bool> {
        if self.given_lines.is_empty() {
            return Vec::new();
        }
        text.lines().map(|line| self.given_lines.contains(&line_key(line))).collect()
    }
}

/// The names that these files give to functions, types and variables.
pub fn defined_names(files: &Texts) -> HashSet<String> {
    let names = |(text, tokens): &(&str, Tokens)| {
        Vec::from_iter(tokens.definitions.iter().map(|it| text[it.name.clone()].to_owned()))
    };
    cut(files, &roles(files)).iter().flat_map(names).collect()
}

/// The same however the line is spaced.
pub fn line_key(line: &str) -> u64 {
    hash(line.split_whitespace().collect::<String>())
}

pub fn hash(value: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(value)
}

fn cut<'a>(files: &'a Texts, roles: &[Role]) -> Vec<(&'a str, Tokens)> {
    let cut = |((path, text), role): ((&String, &'a String), &Role)| match role {
        Role::Prose => (text.as_str(), Tokens::comment(text)),
        Role::Program | Role::Tests => (text.as_str(), tokens_of(path, text)),
    };
    files.iter().zip(roles).map(cut).collect()
}

/// A name that is only ever called, and is not defined here, is a library's.
fn own_names<'a>(files: &[(&'a str, Tokens)]) -> HashSet<&'a str> {
    let mut names = HashSet::new();
    for (text, Tokens { tokens, definitions }) in files {
        let plain = tokens.iter().filter(|token| token.kind == TokenKind::Name);
        names.extend(plain.map(|token| &text[token.span.clone()]));
        names.extend(definitions.iter().map(|definition| &text[definition.name.clone()]));
    }
    names
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    const SCRAPS: &str = "(def f|class A|int x|fn |if |\\(|\\)|\\{|\\}|:|;|=|\n|  |\"|'|#|//|/\\*|#define |x|f|0|é学|false){0,40}";

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn any_text_gives_pieces_that_stand_on_their_lines(
            text in SCRAPS,
            path in "a\\.(py|c|cpp|java|rs|js|txt)",
        ) {
            let files = Texts::from([(path, text.clone())]);
            let code = Code::read(&files, &Background::default());
            for piece in code.pieces.iter().chain(&code.comments) {
                let start = piece.text.lines().next().unwrap_or_default();
                prop_assert!(text.lines().nth(piece.line).is_some_and(|line| line.contains(start)));
            }
        }
    }
}

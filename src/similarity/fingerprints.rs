//! The small traits of a submission, of which two submissions may share some.

use std::collections::HashMap;

use super::code::{Code, Piece, hash};
use super::work::Mistake;
use crate::language::tokens::TokenKind;

/// How many tokens in a row make a shape. The short ones survive an edit to each statement.
pub const LONG_SHAPE: usize = 8;
const SHORT_SHAPE: usize = 4;
/// How many tokens on each side of a name say how it is used.
const CONTEXT: usize = 2;
const PHRASE_WORDS: usize = 3;
/// Shorter strings and numbers are everyone's.
const MIN_CONSTANT: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Trait {
    /// A few tokens in a row, whatever their names and values.
    Shape,
    /// How a name is used, and how it is used next. Lines may be put between the two.
    Flow,
    /// Any string or number.
    Literal,
    /// One that is long enough to be odd.
    Constant,
    /// A few words of a comment.
    Phrase,
    Name,
    Mistake,
}

/// A hash, with its kind of trait in the top three bits.
#[derive(Clone, Copy, Debug, Eq, Hash, Ord, PartialEq, PartialOrd)]
pub struct Fingerprint(u64);

impl Trait {
    pub const ALL: [Self; 7] = {
        use Trait::*;
        [Shape, Flow, Literal, Constant, Phrase, Name, Mistake]
    };
}

impl Fingerprint {
    fn new(kind: Trait, parts: impl IntoIterator<Item = u64>) -> Self {
        Self((kind as u64) << 61 | mix(parts) >> 3)
    }

    pub fn kind(self) -> Trait {
        Trait::ALL[(self.0 >> 61) as usize]
    }

    pub fn of_mistake(mistake: &Mistake) -> Self {
        Self::new(Trait::Mistake, [hash(mistake.key.to_string())])
    }

    /// `None` if the pieces cross the end of a function, or are mostly the starter's.
    pub fn of_shape(pieces: &[Piece]) -> Option<Self> {
        let is_own = pieces.iter().filter(|piece| piece.is_given).count() * 2 < pieces.len();
        (is_own && pieces.first()?.is_in_unit_of(pieces.last()?))
            .then(|| Self::new(Trait::Shape, pieces.iter().map(|piece| piece.shape)))
    }
}

/// Sorted, each once, and with whether it stands only in code that nothing uses.
pub fn all(code: &Code, mistakes: &[Mistake]) -> Vec<(Fingerprint, bool)> {
    let mut found = Vec::from_iter(mistakes.iter().map(|it| (Fingerprint::of_mistake(it), false)));
    for pieces in [SHORT_SHAPE, LONG_SHAPE].into_iter().flat_map(|size| code.pieces.windows(size)) {
        found.extend(Fingerprint::of_shape(pieces).map(|shape| (shape, pieces[0].is_unused)));
    }
    for unit in code.pieces.chunk_by(Piece::is_in_unit_of) {
        found.extend(flows(unit).map(|flow| (flow, unit[0].is_unused)));
    }
    for piece in code.pieces.iter().chain(&code.comments) {
        found.extend(details(piece).into_iter().map(|detail| (detail, piece.is_unused)));
    }
    found.sort_unstable();
    found.dedup_by_key(|(fingerprint, _)| *fingerprint);
    found.shrink_to_fit();
    found
}

/// Those of one name, string, number or line of a comment.
pub fn details(piece: &Piece) -> Vec<Fingerprint> {
    match piece.kind {
        _ if piece.is_given => Vec::new(),
        TokenKind::Name => vec![Fingerprint::new(Trait::Name, [hash(piece.text.to_lowercase())])],
        TokenKind::Number | TokenKind::String => {
            let value = value_of(piece.text);
            let kinds = [Trait::Literal, Trait::Constant].into_iter();
            let kinds = kinds.take(if value.len() < MIN_CONSTANT { 1 } else { 2 });
            kinds.map(|kind| Fingerprint::new(kind, [hash(&value)])).collect()
        }
        TokenKind::Comment => {
            let words = piece.text.split(|c: char| !c.is_alphanumeric());
            let words = words.filter(|word| !word.is_empty());
            let words = Vec::from_iter(words.map(|word| hash(word.to_lowercase())));
            let phrases = words.windows(words.len().clamp(1, PHRASE_WORDS));
            phrases.map(|words| Fingerprint::new(Trait::Phrase, words.iter().copied())).collect()
        }
        TokenKind::Symbol | TokenKind::Callee => Vec::new(),
    }
}

fn flows<'a>(unit: &'a [Piece]) -> impl Iterator<Item = Fingerprint> + 'a {
    let mut last_uses: HashMap<&str, u64> = HashMap::new();
    let names = unit.iter().enumerate().filter(|(_, piece)| piece.kind == TokenKind::Name);
    names.filter(|(_, piece)| !piece.is_given).filter_map(move |(index, name)| {
        let around = &unit[index.saturating_sub(CONTEXT)..unit.len().min(index + CONTEXT + 1)];
        let context = mix(around.iter().map(|piece| match piece.kind {
            TokenKind::Number | TokenKind::String => hash(value_of(piece.text)),
            _ => piece.shape,
        }));
        let earlier = last_uses.insert(name.text, context)?;
        Some(Fingerprint::new(Trait::Flow, [earlier, context]))
    })
}

/// Without its quotes, and without the names that it has between braces.
fn value_of(literal: &str) -> String {
    const QUOTES: [char; 3] = ['"', '\'', '`'];
    let inside = literal.find(QUOTES).map_or(literal, |at| literal[at..].trim_matches(QUOTES));
    let outside_braces = inside.split('{').map(|part| part.split_once('}').map_or(part, |it| it.1));
    outside_braces.collect::<Vec<_>>().join("{")
}

/// Of hashes, in their order.
fn mix(parts: impl IntoIterator<Item = u64>) -> u64 {
    let step =
        |sum: u64, part: u64| (sum.rotate_left(23) ^ part).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    parts.into_iter().fold(1, step)
}

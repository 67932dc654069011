//! Matches the whole of a printed text against a pattern.
//!
//! The pattern becomes a row of items, and the matcher keeps every offset in the raw text that the
//! items so far can reach. So holes see the raw line while literal text is compared loosely, and
//! nothing ever backtracks.

use super::hole;
use super::units::{Unit, units};
use super::value::same_number;
use crate::spec::{Matching, Mode};
use crate::transcript::{Hole, Pattern, Piece};

/// Byte offsets of the first difference, in the pattern as displayed and in the printed text.
#[derive(Clone, Copy, Debug, Eq, Ord, PartialEq, PartialOrd)]
pub struct Mismatch {
    pub got: usize,
    pub expected: usize,
}

enum Item<'a> {
    /// A character, and whether it must start a word. `None` accepts it either way.
    Character(char, Option<bool>),
    Number(&'a str),
    /// A space before a hole. It may be absent at the end of a line, where the hole is empty.
    SoftSpace(char),
    /// A full stop beside a hole, which may turn out to be a decimal point.
    MaybePoint,
    LineEnd,
    WordEnd,
    Hole(&'a Hole),
    Anything,
}

pub fn mismatch(expected: &Pattern, printed: &str, matching: &Matching) -> Option<Mismatch> {
    if matching.mode == Mode::None || expected.as_literal() == Some(printed) {
        return None;
    }
    let text =
        if matching.mode == Mode::Text { format!("{printed}\n") } else { printed.to_owned() };
    let attempt = |grouped| {
        let matcher =
            Matcher { text: &text, units: units(&text, matching.mode, grouped), matching };
        let at = matcher.mismatch(&items(expected, matching.mode, grouped))?;
        Some(Mismatch { got: at.got.min(printed.len()), ..at })
    };
    let first = attempt(true)?;
    // "100,200" may be one number or two.
    if matching.mode == Mode::Numbers && attempt(false).is_none() {
        return None;
    }
    Some(first)
}

/// The items, each with its offset in the pattern as displayed, and last the pattern's length.
fn items(pattern: &Pattern, mode: Mode, grouped: bool) -> (Vec<(Item<'_>, usize)>, usize) {
    let mut items = Vec::new();
    let mut offset = 0;
    for (index, piece) in pattern.pieces.iter().enumerate() {
        let (after_hole, before_hole) = (index > 0, index + 1 < pattern.pieces.len());
        let mut push = |item, at| items.push((item, offset + at));
        match piece {
            Piece::Hole(hole) => push(Item::Hole(hole), 0),
            Piece::Anything => push(Item::Anything, 0),
            Piece::Text(text) if mode == Mode::Text => line_items(text, before_hole, push),
            Piece::Text(text) if mode == Mode::Words => {
                word_items(text, after_hole, before_hole, push)
            }
            Piece::Text(text) => {
                for unit in units(text, mode, grouped) {
                    let item = if mode == Mode::Numbers {
                        Item::Number(&text[unit.start()..unit.end()])
                    } else {
                        Item::Character(unit.character, None)
                    };
                    push(item, unit.start());
                }
            }
        }
        offset += piece.to_string().len();
    }
    if mode == Mode::Text {
        items.push((Item::LineEnd, offset));
    }
    (items, offset)
}

fn line_items<'a>(text: &str, before_hole: bool, mut push: impl FnMut(Item<'a>, usize)) {
    let mut offset = 0;
    for line in text.split_inclusive('\n') {
        let content = line.trim_end();
        for (at, character) in content.char_indices() {
            push(Item::Character(character, None), offset + at);
        }
        if line.ends_with('\n') {
            push(Item::LineEnd, offset + content.len());
        } else if before_hole {
            for (at, space) in line.char_indices().skip_while(|(at, _)| *at < content.len()) {
                push(Item::SoftSpace(space), offset + at);
            }
        }
        offset += line.len();
    }
}

fn word_items<'a>(
    text: &str,
    after_hole: bool,
    before_hole: bool,
    mut push: impl FnMut(Item<'a>, usize),
) {
    let units = units(text, Mode::Words, false);
    for unit in &units {
        // Right after a hole, the character may continue a word that the hole began.
        let continues_hole = after_hole && unit.start() == 0;
        let starts_word = if continues_hole { None } else { Some(unit.starts_word) };
        push(Item::Character(unit.character, starts_word), unit.start());
    }
    let end = units.last().map_or(0, |unit| unit.end());
    if before_hole && end < text.len() {
        push(if &text[end..] == "." { Item::MaybePoint } else { Item::WordEnd }, end);
    }
}

/// The printed text, cut into the units that count under the mode.
struct Matcher<'a> {
    text: &'a str,
    units: Vec<Unit>,
    matching: &'a Matching,
}

impl Matcher<'_> {
    fn mismatch(&self, (items, length): &(Vec<(Item, usize)>, usize)) -> Option<Mismatch> {
        let failure = |reached: &[usize], expected| {
            let furthest = reached.last().copied().unwrap_or_default();
            Some(Mismatch { got: self.gap_end(furthest), expected })
        };
        let mut reached = vec![0];
        for (item, offset) in items {
            let mut next = self.advance(item, &reached);
            if next.is_empty() {
                return failure(&reached, *offset);
            }
            next.sort_unstable();
            next.dedup();
            reached = next;
        }
        let end = self.units.last().map_or(0, |unit| unit.end());
        if reached.iter().any(|offset| *offset >= end) { None } else { failure(&reached, *length) }
    }

    /// The index of the first unit that is not wholly before `offset`.
    fn index(&self, offset: usize) -> usize {
        self.units.partition_point(|unit| unit.end() <= offset)
    }

    /// The unit that comes next, unless `offset` is in the middle of one.
    fn next_unit(&self, offset: usize) -> Option<Unit> {
        self.units.get(self.index(offset)).copied().filter(|unit| unit.start() >= offset)
    }

    /// Where the ignored text from `offset` on ends.
    fn gap_end(&self, offset: usize) -> usize {
        self.units.get(self.index(offset)).map_or(self.text.len(), |unit| unit.start().max(offset))
    }

    /// The offsets at which `item` can end, given those at which it may start.
    fn advance(&self, item: &Item, reached: &[usize]) -> Vec<usize> {
        let each = |step: &dyn Fn(usize) -> Option<usize>| -> Vec<usize> {
            reached.iter().filter_map(|offset| step(*offset)).collect()
        };
        let over = |offset, fits: &dyn Fn(&Unit) -> bool| {
            self.next_unit(offset).filter(fits).map(Unit::end)
        };
        match *item {
            Item::Character(character, starts_word) => each(&|offset| {
                over(offset, &|unit| {
                    unit.character == character
                        && starts_word.is_none_or(|starts| starts == unit.starts_word)
                })
            }),
            Item::Number(number) => each(&|offset| {
                over(offset, &|unit| {
                    same_number(number, &self.text[unit.start()..unit.end()], self.matching)
                })
            }),
            Item::SoftSpace(space) => each(&|offset| {
                let start = if self.at_line_start(offset) { self.gap_end(offset) } else { offset };
                if self.text[start..].starts_with(space) {
                    return Some(start + space.len_utf8());
                }
                let ends_line = self.next_unit(offset).is_some_and(|unit| unit.character == '\n');
                ends_line.then_some(offset)
            }),
            Item::MaybePoint => {
                each(&|offset| over(offset, &|unit| unit.character == '.').or(Some(offset)))
            }
            Item::LineEnd => each(&|offset| {
                over(offset, &|unit| unit.character == '\n')
                    .or(self.at_line_start(offset).then_some(offset))
            }),
            Item::WordEnd => each(&|offset| {
                let next = self.units.get(self.index(offset));
                let gap = &self.text[offset..self.gap_end(offset)];
                next.is_none_or(|unit| unit.starts_word)
                    .then(|| offset + gap.len() - gap.trim_start().len())
            }),
            Item::Hole(hole) => {
                let mut starts: Vec<usize> = Vec::new();
                for &offset in reached {
                    let from = starts.last().map_or(offset, |last| offset.max(last + 1));
                    starts.extend(self.boundaries(from, self.gap_end(offset)));
                }
                hole::ends(&hole.nfa, self.text, &starts, self.matching.mode == Mode::Exact)
            }
            Item::Anything => self.boundaries(reached[0], self.text.len()).collect(),
        }
    }

    fn at_line_start(&self, offset: usize) -> bool {
        self.index(offset)
            .checked_sub(1)
            .is_none_or(|previous| self.units[previous].character == '\n')
    }

    fn boundaries(&self, from: usize, to: usize) -> impl Iterator<Item = usize> {
        (from..=to).filter(|offset| self.text.is_char_boundary(*offset))
    }
}

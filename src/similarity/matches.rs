//! Finds where two submissions are alike, and words the reason for each place.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap, HashSet};

use serde::Serialize;

use super::census::Census;
use super::code::{Code, Piece};
use super::comparison::Comparison;
use super::fingerprints::{Fingerprint, Trait, details};
use super::pairs::Pair;
use super::passages;
use super::work::Mistake;
use crate::language::tokens::TokenKind;
use crate::text::{clip, count, list, visible};

const MOST_PASSAGES: usize = 200;
/// Of each kind.
const MOST_DETAILS: usize = 40;
const MOST_RENAMINGS: usize = 4;

pub struct Matches {
    pub shown: Vec<Match>,
    /// Such as "80% of their code and 1 comment".
    pub summary: String,
}

#[derive(Serialize)]
pub struct Match {
    is_passage: bool,
    reason: String,
    /// In each of the two, the indexes of files and of their lines.
    lines: [BTreeSet<(usize, usize)>; 2],
}

struct Matcher<'a> {
    census: &'a Census,
    one: Code<'a>,
    other: Code<'a>,
    /// Something small that more others have is not worth showing.
    few: usize,
}

pub fn find(comparison: &Comparison, pair: Pair) -> Matches {
    let [one, other] = [pair.a, pair.b].map(|work| &comparison.works[work]);
    let matcher = Matcher {
        census: &comparison.census,
        one: Code::read(&one.files, &comparison.background),
        other: Code::read(&other.files, &comparison.background),
        few: (comparison.works.len() / 10).max(3),
    };
    let (mut shown, share) = matcher.passages();
    let mut parts = Vec::from_iter((share > 0).then(|| format!("{share}% of their code")));
    for (noun, found) in [
        ("wrong answer", matcher.mistakes(&one.mistakes, &other.mistakes)),
        ("comment", matcher.details(Trait::Phrase, "comment")),
        ("constant", matcher.details(Trait::Constant, "constant")),
        ("name", matcher.details(Trait::Name, "name")),
    ] {
        parts.extend((!found.is_empty()).then(|| count(found.len(), noun)));
        shown.extend(found.into_iter().take(MOST_DETAILS));
    }
    let summary = match parts.is_empty() {
        _ if one.contents() == other.contents() => "the same text throughout".into(),
        true => "only short bits of code".into(),
        false => list(&parts, "and"),
    };
    Matches { shown, summary }
}

impl Matcher<'_> {
    /// With the percentage of what the two students wrote that is in them, apart from unused code that is not.
    fn passages(&self) -> (Vec<Match>, usize) {
        let is_used = |piece: &&Piece| !piece.is_given && !piece.is_unused;
        let mut total = self.one.pieces.iter().chain(&self.other.pieces).filter(is_used).count();
        let (mut found, mut covered) = (Vec::new(), 0);
        for [own, their] in passages::find(&self.one.pieces, &self.other.pieces, self.census) {
            let shapes = passages::shapes(own, self.census).into_iter();
            let others = shapes.filter_map(|(_, shape)| self.census.others_with(shape)).min();
            let is_telling = |others: &usize| own.len() >= passages::LONG || *others <= self.few;
            if let Some(others) = others.filter(is_telling) {
                for piece in own.iter().chain(their).filter(|piece| !piece.is_given) {
                    (covered, total) = (covered + 1, total + usize::from(piece.is_unused));
                }
                found.extend((found.len() < MOST_PASSAGES).then(|| passage(own, their, others)));
            }
        }
        (found, covered * 100 / total.max(1))
    }

    fn mistakes(&self, own: &[Mistake], theirs: &[Mistake]) -> Vec<Match> {
        let shared = own.iter().filter(|own| theirs.iter().any(|their| their.key == own.key));
        let described = shared.filter_map(|mistake| {
            let others = self.census.others_with(Fingerprint::of_mistake(mistake))?;
            let words = visible(&clip(&mistake.words, 200));
            let reason = format!("The same wrong answer {words} {}", rarity(others));
            Some(Match { is_passage: false, reason, lines: Default::default() })
        });
        described.collect()
    }

    /// The comments, constants or names that both have, each where it first stands. The rarest come first.
    fn details(&self, wanted: Trait, noun: &str) -> Vec<Match> {
        let prints = |piece: &Piece| details(piece).into_iter().filter(|it| it.kind() == wanted);
        let mut theirs: HashMap<Fingerprint, &Piece> = HashMap::new();
        for piece in self.other.pieces.iter().chain(&self.other.comments).rev() {
            theirs.extend(prints(piece).map(|print| (print, piece)));
        }
        let mut found = Vec::new();
        for own in self.one.pieces.iter().chain(&self.one.comments) {
            let shared = prints(own).filter_map(|print| {
                Some((self.census.others_with(print)?, theirs.remove(&print)?))
            });
            let is_telling = |(others, _): &(usize, _)| match wanted {
                Trait::Name => *others == 0 && own.text.len() > 2,
                _ => *others <= self.few,
            };
            let rarest = shared.min_by_key(|(others, _)| *others).filter(is_telling);
            found.extend(rarest.map(|(others, their)| (others, own, their)));
        }
        found.sort_by_key(|(others, own, _)| (*others, Reverse(own.text.len())));
        let described = found.into_iter().map(|(others, own, their)| {
            let text = shown(own.text.trim().trim_end_matches('.'));
            let same = if own.text.trim() == their.text.trim() { "The same" } else { "A similar" };
            Match {
                is_passage: false,
                reason: format!("{same} {noun}: {text}. {}", rarity(others)),
                lines: [own, their].map(|piece| [(piece.file, piece.line)].into()),
            }
        });
        described.collect()
    }
}

/// `others` have the rarest part of it.
fn passage(one: &[Piece], other: &[Piece], others: usize) -> Match {
    let (mut renamings, mut renamed, mut has_other_values) = (Vec::new(), HashSet::new(), false);
    for (own, their) in one.iter().zip(other) {
        if own.kind != TokenKind::Name {
            has_other_values |= details(own) != details(their) && !own.is_given && !their.is_given;
        } else if own.text != their.text && renamed.insert(own.text) {
            renamings.push(format!("{} → {}", shown(own.text), shown(their.text)));
        }
    }
    if renamings.len() > MOST_RENAMINGS {
        renamings.splice(MOST_RENAMINGS.., ["and more".to_owned()]);
    }
    let likeness = match (renamings.is_empty(), has_other_values) {
        (true, false) => "word for word".to_owned(),
        (true, true) => "with other values".to_owned(),
        (false, false) => format!("with other names: {}", renamings.join(", ")),
        (false, true) => format!("with other values and names: {}", renamings.join(", ")),
    };
    let rarity = match others {
        0 => rarity(0),
        most => format!("{} may have it too.", count(most, "other")),
    };
    let unused = if one[0].is_unused && other[0].is_unused { " Neither uses it." } else { "" };
    let lines: [BTreeSet<_>; 2] =
        [one, other].map(|all| all.iter().map(|piece| (piece.file, piece.line)).collect());
    let length = count(lines[0].len().max(lines[1].len()), "line");
    let reason = format!("{length} of the same code, {likeness}. {rarity}{unused}");
    Match { is_passage: true, reason, lines }
}

fn shown(text: &str) -> String {
    visible(&clip(text, 70))
}

fn rarity(others: usize) -> String {
    match others {
        0 => "Nobody else has it.".into(),
        1 => "1 other has it too.".into(),
        _ => format!("{others} others have it too."),
    }
}

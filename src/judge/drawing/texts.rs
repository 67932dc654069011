//! Checks that both drawings have the same words in the same places. The typeface does not count.

use super::index::Index;
use super::{Comparison, DifferenceKind, Finding};
use crate::drawing::geometry::Edge;
use crate::drawing::window::Text;

const LONGEST_QUOTE: usize = 60;

pub(super) fn difference(comparison: &Comparison) -> Finding {
    let (tolerance, budget) = (comparison.options.tolerance, comparison.budget);
    for (own, other, kind) in comparison.both_ways() {
        let others = &other.scene.texts;
        let index = Index::new(others.iter().map(|&(at, _)| Edge::new(at, at)));
        for &(at, text) in &own.scene.texts {
            let find = |accept: &dyn Fn(&Text) -> bool| {
                let found = index.find_by_ends(Edge::new(at, at), tolerance, budget, |number| {
                    accept(others[number].1)
                })?;
                Ok(found.map(|number| others[number].1))
            };
            let has_same_words = |found: &Text| text.text == found.text;
            let is_alike = |found: &Text| {
                has_same_words(found) && style_difference(comparison, text, found).is_none()
            };
            if find(&is_alike)?.is_some() {
                continue;
            }
            let thing = format!("the text {} at {}", quote(text), comparison.place(at));
            let nearest = find(&has_same_words)?.or(find(&|_| true)?);
            let (DifferenceKind::Missing, Some(found)) = (kind, nearest) else {
                return comparison.report_unmatched(kind, at, &thing);
            };
            let message = match style_difference(comparison, text, found) {
                Some((wanted, seen)) if has_same_words(found) => {
                    format!("{thing} should be {wanted}, but is {seen}")
                }
                _ => {
                    let (place, wanted, seen) = (comparison.place(at), quote(text), quote(found));
                    format!("the text at {place} should be {wanted}, but is {seen}")
                }
            };
            return comparison.report(DifferenceKind::Changed, at, message);
        }
    }
    Ok(None)
}

/// How the wanted text looks and how the found one does, if they differ.
fn style_difference(
    comparison: &Comparison,
    wanted: &Text,
    found: &Text,
) -> Option<(String, String)> {
    let options = comparison.options;
    let describe: fn(&Text) -> String = if wanted.anchor.column() != found.anchor.column() {
        |text| ["aligned left", "centered", "aligned right"][text.anchor.column()].to_owned()
    } else if wanted.anchor.row() != found.anchor.row() {
        |text| {
            ["below that point", "level with that point", "above that point"][text.anchor.row()]
                .to_owned()
        }
    } else if (wanted.size_in_pixels() - found.size_in_pixels()).abs() > options.tolerance {
        |text| format!("of size {}", text.size)
    } else if options.colors && wanted.color != found.color {
        |text| text.color.name()
    } else {
        return None;
    };
    Some((describe(wanted), describe(found)))
}

fn quote(text: &Text) -> String {
    let mut words: String = text.text.chars().take(LONGEST_QUOTE).collect();
    if words.len() < text.text.len() {
        words.push_str("...");
    }
    format!("{words:?}")
}

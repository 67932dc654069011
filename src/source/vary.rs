//! The same step with one of its literals changed.

use tree_sitter::Node;

use super::tree::{Source, children, descendants};

/// Literals that are worth trying in place of others.
#[derive(Default)]
pub struct Literals {
    numbers: Vec<i64>,
    strings: Vec<String>,
}

impl Literals {
    /// A boundary in `code` is best tried at its value and on each side.
    pub fn near(code: &str) -> Self {
        let source = Source::parse(code.trim().to_owned());
        let strings =
            descendants(source.root(), |_| true).into_iter().filter(|node| node.kind() == "string");
        let strings = strings
            .map(|node| source.of(node).to_owned())
            .filter(|text| text.starts_with(['"', '\'']) && text.len() < 30);
        let numbers =
            numbers(code).into_iter().flat_map(|(_, number)| [number, number - 1, number + 1]);
        Self { numbers: numbers.collect(), strings: strings.collect() }
    }
}

/// Each whole number in `text`, and each whole part of a decimal one.
fn numbers(text: &str) -> Vec<(std::ops::Range<usize>, i64)> {
    let is_word = |c: char| c.is_alphanumeric() || c == '_' || c == '.';
    let words = text
        .split(|c| !is_word(c))
        .map(|word| (word.as_ptr() as usize - text.as_ptr() as usize, word));
    let whole_parts = words.map(|(start, word)| (start, word.split('.').next().unwrap_or(word)));
    whole_parts
        .filter_map(|(start, digits)| {
            Some((start..start + digits.len(), digits.parse::<i32>().ok()?.into()))
        })
        .collect()
}

/// For typed input and command lines, where only numbers can be told from the rest.
pub fn vary_numbers(text: &str, wanted: &Literals) -> Vec<String> {
    let mut variants = Vec::new();
    for (span, number) in numbers(text) {
        let usual = [
            number + 1,
            number - 1,
            0,
            1,
            2,
            number + 2,
            number + 3,
            number * 2,
            number * 2 + 1,
            -number,
        ];
        for other in wanted.numbers.iter().copied().chain(usual).filter(|other| *other != number) {
            let is_signed_twice = other < 0 && text[..span.start].ends_with('-');
            variants.extend(
                (!is_signed_twice)
                    .then(|| format!("{}{other}{}", &text[..span.start], &text[span.end..])),
            );
        }
    }
    variants
}

pub fn vary_code(code: &str, wanted: &Literals) -> Vec<String> {
    let source = Source::parse(code.to_owned());
    let others = |node: Node| -> Vec<String> {
        let text = source.of(node);
        let items: Vec<&str> = children(node).into_iter().map(|item| source.of(item)).collect();
        match node.kind() {
            "true" => vec!["False".into()],
            "false" => vec!["True".into()],
            "string"
                if text.starts_with(['"', '\'']) && items.len() <= 3 && items[0].len() == 1 =>
            {
                let (quote, inside) = (items[0], &text[1..text.len() - 1]);
                let first: String = inside.chars().take(1).filter(|c| *c != '\\').collect();
                let usual = [
                    String::new(),
                    first,
                    inside.repeat(2),
                    inside.to_uppercase(),
                    inside.to_lowercase(),
                    format!(" {inside} "),
                    format!("{inside}a"),
                ];
                usual
                    .map(|inside| format!("{quote}{inside}{quote}"))
                    .into_iter()
                    .chain(wanted.strings.clone())
                    .collect()
            }
            "list" if items.is_empty() => vec!["[1]".into(), "[2, 1]".into()],
            "list" => {
                let reversed: Vec<&str> = items.iter().rev().copied().collect();
                let usual = [
                    &[][..],
                    &items[..1],
                    &items[1..],
                    &reversed,
                    &[&items[..], &items[..1]].concat(),
                    &items.repeat(2),
                ];
                usual.map(|items| format!("[{}]", items.join(", "))).into()
            }
            _ => Vec::new(),
        }
    };
    let nodes = descendants(source.root(), |node| node.kind() != "string");
    let edits = nodes
        .into_iter()
        .flat_map(|node| others(node).into_iter().map(move |new| (node.byte_range(), new)));
    let edited = edits.map(|edit| source.edited(vec![edit])).filter(|variant| variant != code);
    vary_numbers(code, wanted).into_iter().chain(edited).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_kind_of_literal_varies_and_names_do_not() {
        let variants =
            vary_code("f2(5, [1, 2], 'ab', True)", &Literals::near("if n >= 90 or s == 'q':"));
        for wanted in
            ["(90, [", "(89, [", "(-5, [", "[], 'ab'", "[2, 1], 'ab'", "'AB'", "'q'", "False"]
        {
            assert!(variants.iter().any(|variant| variant.contains(wanted)), "{wanted}");
        }
        assert!(variants.iter().all(|variant| variant.starts_with("f2(")));
    }
}

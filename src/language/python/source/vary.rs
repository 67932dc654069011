//! The same step with one of its literals changed.

use tree_sitter::Node;

use super::tree::{Source, children, descendants};
use crate::language::vary_numbers;

/// The short strings in a line of code.
fn strings_in(line: &str) -> Vec<String> {
    let source = Source::parse(line.trim().to_owned());
    let strings =
        descendants(source.root(), |_| true).into_iter().filter(|node| node.kind() == "string");
    let strings = strings.map(|node| source.of(node).to_owned());
    strings.filter(|text| text.starts_with(['"', '\'']) && text.len() < 30).collect()
}

/// The literals in the line `near` are tried too.
pub fn vary_code(source: &Source, near: &str) -> Vec<String> {
    let (code, strings) = (&source.text, strings_in(near));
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
                    .chain(strings.clone())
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
    vary_numbers(code, near).into_iter().chain(edited).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_kind_of_literal_varies_and_names_do_not() {
        let variants = vary_code(
            &Source::parse("f2(5, [1, 2], 'ab', True)".into()),
            "if n >= 90 or s == 'q':",
        );
        for wanted in
            ["(90, [", "(89, [", "(-5, [", "[], 'ab'", "[2, 1], 'ab'", "'AB'", "'q'", "False"]
        {
            assert!(variants.iter().any(|variant| variant.contains(wanted)), "{wanted}");
        }
        assert!(variants.iter().all(|variant| variant.starts_with("f2(")));
    }
}

//! Finds the branches that plainly never run, such as `if (false)`, `if 1 > 2` and `if DEBUG`.

use std::collections::HashMap;

use tree_sitter::Node;

use super::token::Definition;

const FALSE: [&str; 3] = ["false", "False", "0"];

/// What the definitions so far say.
#[derive(Default)]
pub struct Switches<'a> {
    /// For each name, whether it is a constant that has only ever been set to false.
    is_off: HashMap<&'a str, bool>,
}

impl<'a> Switches<'a> {
    pub fn note(&mut self, definition: &Definition, text: &'a str) {
        let name = &text[definition.name.clone()];
        let value = text[definition.span.clone()].trim_end().trim_end_matches(';');
        let is_false = FALSE.contains(&value.rsplit([' ', '=']).next().unwrap_or_default());
        // Any other variable may well be set further down.
        let is_constant = name == "debug" || name.len() > 1 && !name.contains(char::is_lowercase);
        *self.is_off.entry(name).or_insert(true) &= is_constant && is_false;
    }

    /// Where the branch ends, if `node` begins with one that never runs.
    pub fn end_of_dead_branch(&self, node: Node, text: &str) -> Option<usize> {
        let field = |name| node.child_by_field_name(name);
        let text_of = |name| text.get(field(name)?.byte_range());
        let end_of = |name| Some(field(name)?.end_byte());
        let before_else = || field("alternative").map_or(node.end_byte(), |it| it.start_byte());
        match node.kind() {
            "if_statement" | "if_expression" if self.is_false(text_of("condition")?) => {
                end_of("consequence")
            }
            "while_statement" | "while_expression" if self.is_false(text_of("condition")?) => {
                end_of("body")
            }
            "preproc_if" if self.is_false(text_of("condition")?) => Some(before_else()),
            "preproc_ifdef" if node.child(0)?.kind() == "#ifdef" => {
                // Any other name may be one that the compiler defines.
                let name = text_of("name")?;
                (name.contains("DEBUG") && !self.is_off.contains_key(name)).then(before_else)
            }
            _ => None,
        }
    }

    fn is_false(&self, condition: &str) -> bool {
        let condition = condition.trim_matches(['(', ')', ' ']);
        let compared = |sign: &str| {
            let (left, right) = condition.split_once(sign)?;
            Some(left.trim().parse::<i64>().ok()?.cmp(&right.trim().parse().ok()?))
        };
        FALSE.contains(&condition)
            || self.is_off.get(condition) == Some(&true)
            || compared("==").is_some_and(|order| order.is_ne())
            || compared("<").is_some_and(|order| order.is_ge())
            || compared(">").is_some_and(|order| order.is_le())
    }
}

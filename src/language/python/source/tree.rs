//! A parsed Python file, and small questions about its nodes.

use std::ops::Range;

use tree_sitter::{Node, Tree};

pub(super) use crate::language::parsing::{children, descendants, line};
use crate::language::parsing::{edited, parse};
use crate::text::mentions;

const MAX_COMMENT_LINES: usize = 30;

pub struct Source {
    pub text: String,
    tree: Tree,
    /// If not, the parser gave up and the tree is empty.
    pub is_parsed: bool,
}

/// A name that the file gives to something, at any depth.
pub struct Definition<'a> {
    pub name: &'a str,
    pub line: usize,
    pub is_function: bool,
    /// Whether it is assigned after a dot, as in `self.name`.
    pub is_attribute: bool,
    /// The function that it is hidden in.
    pub inside: Option<&'a str>,
    pub under_main_guard: bool,
}

impl Source {
    pub fn parse(text: String) -> Self {
        let (tree, is_parsed) = tree_of(&text);
        Self { text, tree, is_parsed }
    }

    pub fn has_errors(&self) -> bool {
        self.root().has_error()
    }

    pub(super) fn root(&self) -> Node<'_> {
        self.tree.root_node()
    }

    pub(super) fn of(&self, node: Node) -> &str {
        self.text.get(node.byte_range()).unwrap_or_default()
    }

    pub(super) fn field(&self, node: Node, name: &str) -> Option<&str> {
        node.child_by_field_name(name).map(|child| self.of(child))
    }

    /// The text with these spans replaced. They may come in any order, but must not overlap.
    pub(super) fn edited(&self, edits: Vec<(Range<usize>, String)>) -> String {
        edited(&self.text, edits)
    }

    /// Functions, classes, variables and attributes that are assigned to.
    pub fn definitions(&self) -> Vec<Definition<'_>> {
        let mut found = Vec::new();
        let mut pending = vec![(self.root(), None, false)];
        while let Some((node, inside, guarded)) = pending.pop() {
            let name = match node.kind() {
                "function_definition" | "class_definition" => self.field(node, "name"),
                "assignment" => self
                    .field(node, "left")
                    .and_then(|left| left.rsplit('.').next())
                    .filter(|name| mentions(name, name)),
                _ => None,
            };
            found.extend(name.map(|name| Definition {
                name,
                line: line(node),
                is_function: node.kind() == "function_definition",
                is_attribute: self.field(node, "left").is_some_and(|left| left.contains('.')),
                inside,
                under_main_guard: guarded,
            }));
            let inside = if node.kind() == "function_definition" { name } else { inside };
            let guarded = guarded || self.is_main_guard(node);
            pending.extend(children(node).into_iter().rev().map(|child| (child, inside, guarded)));
        }
        found
    }

    /// Whether the file's last statement is at `line`, and is a bare call such as `main()`.
    pub fn is_closing_call(&self, line: usize) -> bool {
        let last = children(self.root()).into_iter().rfind(|statement| !is_bare_string(*statement));
        last.filter(|last| self::line(*last) == line).is_some_and(|last| {
            let called = self.of(last).strip_suffix("()").unwrap_or("(");
            called.split('.').all(|name| mentions(name, name))
                && !["input", "exit", "quit"].contains(&called)
        })
    }

    /// The first line of the innermost node of `kind` around `line`, within the same function.
    pub fn enclosing(&self, line: usize, kind: &str) -> Option<usize> {
        let mut path = self.path_to(line).into_iter();
        let nearest =
            path.rfind(|node| node.kind() == kind || node.kind() == "function_definition")?;
        (nearest.kind() == kind).then(|| self::line(nearest))
    }

    /// The name of the outermost function around `line`.
    pub fn outermost_function(&self, line: usize) -> Option<&str> {
        let function =
            self.path_to(line).into_iter().find(|node| node.kind() == "function_definition")?;
        self.field(function, "name")
    }

    fn path_to(&self, line: usize) -> Vec<Node<'_>> {
        let holds = |node: &Node| (self::line(*node)..=node.end_position().row + 1).contains(&line);
        std::iter::successors(Some(self.root()), |node| children(*node).into_iter().find(holds))
            .collect()
    }

    pub(super) fn line_start(&self, offset: usize) -> usize {
        self.text[..offset].rfind('\n').map_or(0, |newline| newline + 1)
    }

    /// Whether `node` is an `if` whose body runs only when the file is the program.
    pub(super) fn is_main_guard(&self, node: Node) -> bool {
        node.kind() == "if_statement"
            && node.child_by_field_name("condition").is_some_and(|test| self.demands_main(test))
    }

    fn demands_main(&self, condition: Node) -> bool {
        let mut pending = vec![condition];
        while let Some(test) = pending.pop() {
            let is_conjunction =
                test.kind() == "boolean_operator" && self.field(test, "operator") == Some("and");
            if is_conjunction || test.kind() == "parenthesized_expression" {
                pending.extend(children(test));
            } else if test.kind() == "comparison_operator" {
                let text = self.of(test).split_whitespace().collect::<String>().replace('"', "'");
                if ["__name__=='__main__'", "'__main__'==__name__"].contains(&text.as_str()) {
                    return true;
                }
            }
        }
        false
    }
}

pub fn tree_of(text: &str) -> (Tree, bool) {
    parse(&tree_sitter_python::LANGUAGE.into(), &without_long_comments(text))
}

/// At each line of a comment the parser reads on to the last, so of a long one it gets only the
/// start. Spaces stand for the rest, so that every offset holds.
fn without_long_comments(text: &str) -> String {
    let (mut input, mut comment_lines) = (String::with_capacity(text.len()), 0);
    for line in text.split_inclusive('\n') {
        let code = line.trim_start();
        // Inside a long string, such a line is no comment, and may be the one that ends it.
        let is_comment = code.starts_with('#') && !code.contains("\"\"\"") && !code.contains("'''");
        if !code.is_empty() {
            comment_lines = if is_comment { comment_lines + 1 } else { 0 };
        }
        if is_comment && comment_lines > MAX_COMMENT_LINES {
            input.extend(line.bytes().map(|byte| if byte == b'\n' { '\n' } else { ' ' }));
        } else {
            input += line;
        }
    }
    input
}

pub(super) fn is_bare_string(statement: Node) -> bool {
    let is_string = |node: &Node| matches!(node.kind(), "string" | "concatenated_string");
    is_string(&statement)
        || statement.kind() == "expression_statement" && children(statement).iter().all(is_string)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_main_guard_is_a_test_that_fails_on_import() {
        let is_guard = |test: &str| {
            let source = Source::parse(format!("if {test}:\n    main()\n"));
            source.is_main_guard(children(source.root())[0])
        };
        for test in [
            "__name__ == '__main__'",
            "(\"__main__\"==__name__)",
            "__name__ == '__main__' and ready",
        ] {
            assert!(is_guard(test), "{test}");
        }
        for test in [
            "__name__ != '__main__'",
            "not __name__ == '__main__'",
            "ready or __name__ == '__main__'",
        ] {
            assert!(!is_guard(test), "{test}");
        }
    }
}

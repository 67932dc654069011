//! Other ways to draw, with the same odds and another result under any one seed.

use tree_sitter::Node;

use super::Edits;
use crate::language::python::source::names::{imported, is_import};
use crate::language::python::source::tree::{Source, children, descendants, is_bare_string};
use crate::text::mentions;

const HELPERS: &str = include_str!("other_draws.py");

/// The callee of each call of a function of `random`, with that function's name.
fn draws(source: &Source) -> Vec<(Node<'_>, &str)> {
    let all = descendants(source.root(), |_| true);
    let imports = || all.iter().copied().filter(|node| is_import(*node));
    let resolve = |callee: Node| {
        imports().find_map(|import| {
            let (from, names) = (source.field(import, "module_name"), imported(source, import));
            match (from, source.field(callee, "object")) {
                (None, Some(object)) if names.contains(&(object, "random")) => {
                    source.field(callee, "attribute")
                }
                (Some("random"), None) if names.is_empty() => Some(source.of(callee)),
                (Some("random"), None) => {
                    names.iter().find(|name| name.0 == source.of(callee)).map(|name| name.1)
                }
                _ => None,
            }
        })
    };
    let callees = all
        .iter()
        .filter(|node| node.kind() == "call")
        .filter_map(|call| call.child_by_field_name("function"));
    let mut found: Vec<_> = callees.filter_map(|callee| Some((callee, resolve(callee)?))).collect();
    // A program that chooses its seed means to draw those very numbers.
    let seeds_itself = mentions(&source.text, "seed");
    found.retain(|(_, name)| !seeds_itself && HELPERS.contains(&format!("def other_{name}(")));
    found
}

pub fn mirror(source: &Source) -> Edits {
    let draws = draws(source);
    let calls = draws.iter().map(|(callee, name)| (callee.byte_range(), format!("other_{name}")));
    with_helpers(source, calls.collect())
}

pub fn add_one(source: &Source) -> Edits {
    let wasteful = |(callee, _): (Node, &str)| {
        (callee.byte_range(), format!("after_a_draw({})", source.of(callee)))
    };
    with_helpers(source, draws(source).into_iter().take(1).map(wasteful).collect())
}

/// Adds the helpers that `edits` call, below the file's opening.
fn with_helpers(source: &Source, mut edits: Edits) -> Edits {
    let helpers = Source::parse(HELPERS.to_owned());
    let is_called = |node: &Node| {
        let name = helpers.field(*node, "name").unwrap_or_default();
        node.kind() == "function_definition" && edits.iter().any(|edit| mentions(&edit.1, name))
    };
    let called = children(helpers.root()).into_iter().filter(is_called);
    let called: String = called.map(|node| format!("{}\n\n\n", helpers.of(node))).collect();
    let first = children(source.root())
        .into_iter()
        .find(|node| !is_import(*node) && !is_bare_string(*node));
    if let Some(first) = first
        && !called.is_empty()
    {
        let place = source.line_start(first.start_byte());
        edits.push((place..place, format!("import random as chance\n\n\n{called}")));
    }
    edits
}

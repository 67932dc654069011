//! Which identifiers are variables, and where those are bound.

use std::collections::BTreeSet;

use tree_sitter::Node;

use super::tree::{Source, children, descendants};

/// Each identifier under `node` that names a variable, and so no attribute, keyword or import.
pub(super) fn variables(node: Node<'_>) -> Vec<Node<'_>> {
    let is_variable = |node: &Node| {
        let is_label = node.parent().is_some_and(|parent| match parent.kind() {
            "attribute" => parent.child_by_field_name("attribute") == Some(*node),
            "keyword_argument" => parent.child_by_field_name("name") == Some(*node),
            _ => false,
        });
        node.kind() == "identifier" && !is_label
    };
    let inside =
        if is_import(node) { Vec::new() } else { descendants(node, |inner| !is_import(inner)) };
    inside.into_iter().filter(is_variable).collect()
}

pub(super) fn is_import(node: Node) -> bool {
    matches!(node.kind(), "import_statement" | "import_from_statement" | "future_import_statement")
}

/// What an import binds, as (the name here, the name in the import).
pub(super) fn imported<'a>(source: &'a Source, import: Node) -> Vec<(&'a str, &'a str)> {
    let binding = |node: Node| match source.field(node, "alias") {
        Some(alias) => (alias, source.field(node, "name").unwrap_or_default()),
        None => (source.of(node).split('.').next().unwrap_or_default(), source.of(node)),
    };
    import.children_by_field_name("name", &mut import.walk()).map(binding).collect()
}

/// The variables that statements under `node` assign, outside any inner function or class.
pub(super) fn assigned<'a>(source: &'a Source, node: Node) -> BTreeSet<&'a str> {
    let target = |node: Node<'_>| -> Vec<&'a str> {
        let field = match node.kind() {
            "assignment" | "augmented_assignment" | "for_statement" | "for_in_clause" => "left",
            "named_expression" => "name",
            "as_pattern" => "alias",
            _ => return Vec::new(),
        };
        node.child_by_field_name(field).map_or(Vec::new(), |target| targets(source, target))
    };
    let is_in_scope = |inner: Node| !is_definition(inner);
    descendants(node, is_in_scope).into_iter().flat_map(target).collect()
}

fn targets<'a>(source: &'a Source, pattern: Node) -> Vec<&'a str> {
    match pattern.kind() {
        "identifier" => vec![source.of(pattern)],
        "attribute" | "subscript" | "type" => Vec::new(),
        "default_parameter" | "typed_default_parameter" => {
            Vec::from_iter(source.field(pattern, "name"))
        }
        _ => children(pattern).into_iter().flat_map(|part| targets(source, part)).collect(),
    }
}

pub(super) fn parameters<'a>(source: &'a Source, function: Node) -> Vec<&'a str> {
    function.child_by_field_name("parameters").map_or(Vec::new(), |list| targets(source, list))
}

/// What a function assigns and does not declare `global` or `nonlocal`.
pub(super) fn locals<'a>(source: &'a Source, function: Node) -> BTreeSet<&'a str> {
    let mut locals = assigned(source, function);
    for node in descendants(function, |_| true) {
        if matches!(node.kind(), "global_statement" | "nonlocal_statement") {
            locals.retain(|local| children(node).iter().all(|name| source.of(*name) != *local));
        }
    }
    locals
}

pub(super) fn is_definition(node: Node) -> bool {
    matches!(node.kind(), "function_definition" | "class_definition")
}

/// The definition under a statement's decorators, or else the statement.
pub(super) fn undecorated(statement: Node<'_>) -> Node<'_> {
    statement.child_by_field_name("definition").unwrap_or(statement)
}

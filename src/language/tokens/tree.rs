//! Takes the tokens from a syntax tree, which may have errors.

use tree_sitter::{Node, Tree};

use super::never_run::Switches;
use super::plain;
use super::token::{Definition, DefinitionKind, Token, TokenKind, Tokens};
use crate::language::grammar::kinds;

const STRINGS: &[&str] = &[
    "string",
    "string_literal",
    "raw_string_literal",
    "template_string",
    "char_literal",
    "character_literal",
    "regex",
];
const PREAMBLE: &[&str] = &["import_from_statement", "package_declaration", "using_declaration"];
/// The last is Python's.
const BASES: &[&str] =
    &["superclass", "super_interfaces", "base_class_clause", "class_heritage", "argument_list"];
const DECLARATIONS: &[&str] = &[
    "declaration",
    "local_variable_declaration",
    "field_declaration",
    "lexical_declaration",
    "variable_declaration",
    "let_declaration",
];

pub fn cut(tree: &Tree, text: &str) -> Tokens {
    let (mut found, mut cursor) = (Tokens::default(), tree.walk());
    // Nothing is taken from before this offset.
    let mut skipped_to = 0;
    // Up to this one, a function may stand in for one of a type's base.
    let mut derived_to = 0;
    let mut switches = Switches::default();
    loop {
        let (node, known) = (cursor.node(), found.definitions.len());
        let is_entered = node.end_byte() > skipped_to && {
            skipped_to = switches.end_of_dead_branch(node, text).unwrap_or(skipped_to);
            derived_to = derived_to.max(end_of_derived_type(node).unwrap_or(0));
            take(node, text, node.start_byte() < derived_to, &mut found)
        };
        found.definitions[known..].iter().for_each(|new| switches.note(new, text));
        if is_entered && cursor.goto_first_child() {
            continue;
        }
        while !cursor.goto_next_sibling() {
            if !cursor.goto_parent() {
                return found;
            }
        }
    }
}

/// Returns whether its children are still to be taken.
fn take(node: Node, text: &str, is_in_derived_type: bool, found: &mut Tokens) -> bool {
    let (name, span) = (node.kind(), node.byte_range());
    let Some(own) = text.get(span.clone()).filter(|own| !own.is_empty()) else { return false };
    let kind = if !node.is_named() && node.child_count() == 0 {
        if let Some(last) = found.tokens.last_mut().filter(|last| last.kind == TokenKind::Name)
            && matches!(own, "(" | "!")
        {
            last.kind = TokenKind::Callee;
        }
        TokenKind::Symbol
    } else if name == "type" {
        // Python's annotations are a matter of style.
        found.tokens.pop_if(|last| [":", "->"].contains(&&text[last.span.clone()]));
        return false;
    } else if name.ends_with("comment") || is_docstring(node) {
        TokenKind::Comment
    } else if STRINGS.contains(&name) {
        TokenKind::String
    } else if node.child_count() > 0 {
        found.definitions.extend(definition(node, text, is_in_derived_type));
        return !kinds::IMPORTS.contains(&name) && !PREAMBLE.contains(&name);
    } else if name == "type_identifier" {
        TokenKind::Callee
    } else if name.ends_with("identifier") {
        TokenKind::Name
    } else if name == "preproc_arg" || node.is_error() {
        found.tokens.extend(plain::cut(text, span, &|_| true));
        return false;
    } else if own.trim_start_matches(['-', '.']).starts_with(|c: char| c.is_ascii_digit()) {
        TokenKind::Number
    } else {
        TokenKind::Symbol
    };
    found.tokens.push(Token { kind, span });
    false
}

fn is_docstring(node: Node) -> bool {
    node.kind() == "expression_statement"
        && node.child_count() == 1
        && node.child(0).is_some_and(|only| only.kind() == "string")
}

fn definition(node: Node, text: &str, is_in_derived_type: bool) -> Option<Definition> {
    let own = node.kind();
    let is_unit = kinds::FUNCTIONS.contains(&own)
        || kinds::OTHER_DEFINITIONS.contains(&own)
        || is_type(own) && node.child_by_field_name("body").is_some();
    let (kind, named) = if is_unit {
        (DefinitionKind::Unit, node)
    } else if DECLARATIONS.contains(&own) {
        let count = node.children_by_field_name("declarator", &mut node.walk()).count();
        let only = node.named_child(0).filter(|first| first.kind() == "variable_declarator");
        let is_single = count <= 1 && (only.is_none() || node.named_child_count() == 1);
        (DefinitionKind::Variable, is_single.then(|| only.unwrap_or(node))?)
    } else if own == "expression_statement" {
        let assignment = node.child(0).filter(|first| first.kind().contains("assignment"))?;
        (DefinitionKind::Variable, assignment.child_by_field_name("left")?)
    } else {
        return None;
    };
    let name = name_in(named)?.byte_range();
    let is_callback = kinds::FUNCTIONS.contains(&own)
        && (text.get(name.clone())?.starts_with("__") || is_in_derived_type);
    let kind = if is_callback { DefinitionKind::Callback } else { kind };
    Some(Definition { kind, name, span: node.byte_range() })
}

fn end_of_derived_type(node: Node) -> Option<usize> {
    let has = |kinds: &[&str]| node.children(&mut node.walk()).any(|it| kinds.contains(&it.kind()));
    let is_derived = match node.kind() {
        "impl_item" => has(&["for"]),
        "object_creation_expression" => has(&["class_body"]),
        kind => is_type(kind) && has(BASES),
    };
    is_derived.then(|| node.end_byte())
}

fn is_type(kind: &str) -> bool {
    kinds::TYPES.contains(&kind) || kind == "class_definition"
}

/// C puts the name at the bottom of a chain of declarators.
fn name_in(mut node: Node<'_>) -> Option<Node<'_>> {
    while node.child_count() > 0 {
        let fields = ["name", "declarator", "pattern"];
        node = fields.into_iter().find_map(|field| node.child_by_field_name(field))?;
    }
    Some(node)
}

//! Recognises code that can change nothing outside its own names.

use tree_sitter::Node;

use super::names::{imported, is_import};
use super::tree::{Source, descendants};

/// None of these keeps a state that a call can change, but for `random`, which is seeded anew.
pub const STATELESS_MODULES: [&str; 8] =
    ["__future__", "collections", "functools", "itertools", "math", "random", "string", "typing"];

/// Ways to the interpreter, the folder or an address, and the stateless modules' own imports.
#[rustfmt::skip]
const WAYS_OUT: [&str; 22] = [
    "breakpoint", "compile", "delattr", "eval", "exec", "getattr", "globals", "help", "id", "license",
    "locals", "open", "setattr", "vars", "contextlib", "operator", "sys", "types", "warnings",
    "register", "setstate", "get_type_hints",
];
const OF_FRAMES: [&str; 5] = ["ag_", "cr_", "f_", "gi_", "tb_"];

/// Whether loading it again into fresh names is as good as a fresh process. In doubt it is not.
pub fn is_self_contained(source: &Source) -> bool {
    // What is under the guard does not run when the file is loaded.
    let guarded = |node: Node| {
        node.parent().is_some_and(|parent| {
            parent.child_by_field_name("consequence") == Some(node) && source.is_main_guard(parent)
        })
    };
    let nodes = descendants(source.root(), |node| !guarded(node) && !is_import(node));
    let imports = || nodes.iter().copied().filter(|node| is_import(*node));
    let is_stateless = |import: Node| {
        let (from, names) = (source.field(import, "module_name"), imported(source, import));
        let is_plain = |name: &str| !name.starts_with('_') && !WAYS_OUT.contains(&name);
        import.kind() == "future_import_statement"
            || from.is_none_or(|from| STATELESS_MODULES.contains(&from))
                && names.iter().all(|(_, there)| {
                    from.map_or(STATELESS_MODULES.contains(there), |_| is_plain(there))
                })
    };
    let stays_inside = |node: &Node| {
        let name = source.of(*node);
        let parent = node.parent();
        let is =
            |field| parent.is_some_and(|parent| parent.child_by_field_name(field) == Some(*node));
        match node.kind() {
            "identifier" if parent.is_some_and(|parent| parent.kind() == "function_definition") => {
                name != "__del__"
            }
            "identifier" => {
                let is_private = is("attribute")
                    && name.starts_with('_')
                    && parent.and_then(|parent| source.field(parent, "object")) != Some("self");
                let is_special = name.starts_with("__") && name.ends_with("__");
                let leads_out = WAYS_OUT.contains(&name)
                    || is("attribute") && OF_FRAMES.iter().any(|prefix| name.starts_with(prefix));
                ["__name__", "__init__"].contains(&name)
                    || !(is_private || is_special || leads_out) && name.is_ascii()
            }
            // An attribute that is not plainly read may be set, and must then be an object's own.
            "attribute" if !is_read(*node) => source.field(*node, "object") == Some("self"),
            _ => true,
        }
    };
    !source.root().has_error() && imports().all(is_stateless) && nodes.iter().all(stays_inside)
}

fn is_read(attribute: Node) -> bool {
    let mut target = attribute;
    while let Some(parent) = target.parent() {
        match parent.kind() {
            "pattern_list" | "tuple_pattern" | "list_pattern" | "list_splat_pattern"
            | "as_pattern_target" | "delete_statement" => return false,
            "assignment" | "augmented_assignment" | "for_statement" | "for_in_clause" => {
                return parent.child_by_field_name("left") != Some(target);
            }
            "expression_list" | "tuple" | "list" | "parenthesized_expression" => target = parent,
            _ => break,
        }
    }
    true
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_code_that_leaves_no_trace_is_contained() {
        let is_contained = |code: &str| is_self_contained(&Source::parse(code.into()));
        for code in [
            "import math\nfrom random import *\nseen = {}\ndef f(n):\n 'open sys'\n seen[n] = math.pi\n print(input())",
            "class A(B):\n def __init__(self):\n  super().__init__()\n  self._n = 1\nif __name__ == '__main__':\n import doctest",
        ] {
            assert!(is_contained(code), "{code}");
        }
        for code in [
            "import sys",
            "def f():\n import other",
            "from typing import sys as s",
            "import math\nm = math\nm.pi = 3",
            "import math\na, math.pi = 1, 3",
            "import math\ndel math.pi",
            "import random\nrandom._os",
            "open('x', 'w')",
            "print(f'{__import__(1)}')",
            "(x for x in []).gi_frame",
            "input.seen = 1",
            "class A:\n def __del__(self): pass",
            "if __name__ != '__main__':\n import os",
            "def f(:",
        ] {
            assert!(!is_contained(code), "{code}");
        }
    }
}

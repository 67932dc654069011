//! Cuts a file of any language into tokens, by which it can be compared with another.

mod never_run;
mod plain;
mod token;
mod tree;

use std::collections::HashSet;

pub use token::{DefinitionKind, TokenKind, Tokens};

/// `parsed` is its tree, and whether that is whole. Without one, it is plain text.
pub fn cut(text: &str, parsed: Option<(tree_sitter::Tree, bool)>) -> Tokens {
    let tokens = match parsed {
        Some((tree, true)) => return tree::cut(&tree, text),
        Some((empty, false)) => {
            let grammar = empty.language();
            let ids =
                (0..grammar.node_kind_count() as u16).filter(|id| !grammar.node_kind_is_named(*id));
            let keywords: HashSet<_> = ids.filter_map(|id| grammar.node_kind_for_id(id)).collect();
            plain::cut(text, 0..text.len(), &|word| !keywords.contains(word))
        }
        None => plain::cut(text, 0..text.len(), &|_| false),
    };
    Tokens { tokens, definitions: Vec::new() }
}

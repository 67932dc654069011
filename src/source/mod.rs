//! What the code says. The interpreter judges syntax, since tree-sitter accepts invalid Python.

mod graph;
mod layout;
mod mutants;
mod rules;
mod salvage;
mod tree;

pub use mutants::mutants;
pub use rules::{Breach, check_rule, spelling_in_use};
pub use salvage::{Lost, Salvage, SyntaxError, salvage};
pub use tree::Source;

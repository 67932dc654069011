//! What the code says. The interpreter judges syntax, since tree-sitter accepts invalid Python.

mod contained;
mod graph;
mod layout;
mod mutants;
mod names;
mod prune;
mod rewrite;
mod rules;
mod salvage;
mod starter;
mod tree;
mod vary;

pub use contained::{STATELESS_MODULES, is_self_contained};
pub use mutants::{Reach, mutants};
pub use prune::{function_shapes, prune};
pub use rewrite::rewrite;
pub use rules::{Breach, check_rule, spelling_in_use};
pub use salvage::{Lost, Salvage, SyntaxError, salvage};
pub use starter::starter;
pub use tree::Source;
pub use vary::{Literals, vary_code, vary_numbers};

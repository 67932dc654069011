//! Other ways to import the same things.

use std::collections::BTreeSet;

use tree_sitter::Node;

use super::{Edits, unused};
use crate::language::python::source::names::{
    assigned, imported, is_definition, is_import, parameters, variables,
};
use crate::language::python::source::tree::{Source, children, descendants};

/// Top-level imports of `kind` whose names nothing else in the file binds, and no own module's.
fn plain_imports<'a>(source: &'a Source, kind: &str, own_modules: &[String]) -> Vec<Node<'a>> {
    let all = descendants(source.root(), |_| true);
    let bindings = |name: &str| {
        let by_import =
            all.iter().filter(|node| is_import(**node)).flat_map(|node| imported(source, *node));
        let by_other = all.iter().filter(|node| {
            parameters(source, **node).contains(&name)
                || source.field(**node, "name") == Some(name) && is_definition(**node)
                || matches!(node.kind(), "module" | "function_definition" | "class_definition")
                    && assigned(source, **node).contains(name)
        });
        by_import.filter(|binding| binding.0 == name).count() + by_other.count()
    };
    let is_plain = |import: &Node| {
        let names = imported(source, *import);
        let from = source.field(*import, "module_name");
        let is_foreign =
            |module: &str| !module.starts_with('.') && !own_modules.iter().any(|own| own == module);
        import.kind() == kind
            && !names.is_empty()
            && names.iter().all(|(here, there)| {
                bindings(here) == 1 && !there.contains('.') && is_foreign(from.unwrap_or(there))
            })
    };
    children(source.root()).into_iter().filter(is_plain).collect()
}

fn uses<'a>(source: &'a Source, name: &str) -> Vec<Node<'a>> {
    variables(source.root()).into_iter().filter(|node| source.of(*node) == name).collect()
}

/// Whether an import of `name` would change what something else means.
fn is_taken(source: &Source, name: &str) -> bool {
    let imports = descendants(source.root(), |_| true).into_iter().filter(|node| is_import(*node));
    !uses(source, name).is_empty()
        || imports.flat_map(|node| imported(source, node)).any(|binding| binding.0 == name)
}

/// `import math` becomes `import math as math_`.
pub fn alias(source: &Source, own_modules: &[String]) -> Edits {
    let mut edits = Edits::new();
    for import in plain_imports(source, "import_statement", own_modules) {
        let mut parts = Vec::new();
        for (here, module) in imported(source, import) {
            let alias = unused(source, here);
            edits.extend(uses(source, here).iter().map(|node| (node.byte_range(), alias.clone())));
            parts.push(format!("{module} as {alias}"));
        }
        edits.push((import.byte_range(), format!("import {}", parts.join(", "))));
    }
    edits
}

/// `math.pi` becomes `pi`.
pub fn to_names(source: &Source, own_modules: &[String]) -> Edits {
    let (mut edits, mut brought) = (Edits::new(), BTreeSet::new());
    for import in plain_imports(source, "import_statement", own_modules) {
        let [(here, module)] = imported(source, import)[..] else { continue };
        let read = |node: &Node| {
            let attribute = node.parent().filter(|parent| parent.kind() == "attribute")?;
            let is_stored = attribute.parent()?.child_by_field_name("left") == Some(attribute)
                && attribute.parent()?.kind().ends_with("assignment");
            let name = source.field(attribute, "attribute")?;
            let is_free = !is_stored && !is_taken(source, name) && !brought.contains(name);
            is_free.then(|| (attribute.byte_range(), name))
        };
        let reads: Option<Vec<_>> = uses(source, here).iter().map(read).collect();
        // What `sys` holds is replaced while a program runs.
        if let Some(reads) = reads.filter(|reads| !reads.is_empty() && module != "sys") {
            let names: BTreeSet<&str> = reads.iter().map(|read| read.1).collect();
            edits.push((
                import.byte_range(),
                format!("from {module} import {}", Vec::from_iter(names.clone()).join(", ")),
            ));
            edits.extend(reads.into_iter().map(|(span, name)| (span, name.to_owned())));
            brought.extend(names);
        }
    }
    edits
}

/// `pi` becomes `math.pi`.
pub fn to_modules(source: &Source, own_modules: &[String]) -> Edits {
    let mut edits = Edits::new();
    for import in plain_imports(source, "import_from_statement", own_modules) {
        let module = source.field(import, "module_name").unwrap_or_default();
        let needs_alias = module.contains('.') || is_taken(source, module);
        let name =
            if needs_alias { unused(source, &module.replace('.', "_")) } else { module.to_owned() };
        let alias = if needs_alias { format!(" as {name}") } else { String::new() };
        edits.push((import.byte_range(), format!("import {module}{alias}")));
        for (here, there) in imported(source, import) {
            edits.extend(
                uses(source, here)
                    .iter()
                    .map(|node| (node.byte_range(), format!("{name}.{there}"))),
            );
        }
    }
    edits
}

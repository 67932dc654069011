//! The same program, as another student might have written it.

mod draws;
mod imports;

use std::ops::Range;

use tree_sitter::Node;

use super::names::{imported, is_definition, is_import, locals, parameters, variables};
use super::tree::{Source, children, descendants};
use crate::spec::Rewrite;
use crate::text::mentions;

type Edits = Vec<(Range<usize>, String)>;

/// `None` if it has nothing to change. `own_modules` are those beside the file, whose imports stay.
pub fn rewrite(source: &Source, kind: Rewrite, own_modules: &[String]) -> Option<String> {
    let edits = match kind {
        Rewrite::RenamedLocals => rename_locals(source),
        Rewrite::AliasedImports => imports::alias(source, own_modules),
        Rewrite::FromImports => imports::to_names(source, own_modules),
        Rewrite::ModuleImports => imports::to_modules(source, own_modules),
        Rewrite::NoMainGuard => drop_main_guard(source),
        Rewrite::OtherDraws => draws::mirror(source),
        Rewrite::ExtraDraw => draws::add_one(source),
    };
    (!edits.is_empty()).then(|| source.edited(edits))
}

/// A name that the file does not use yet.
fn unused(source: &Source, name: &str) -> String {
    let mut name = format!("{name}_");
    while mentions(&source.text, &name) {
        name.push('x');
    }
    name
}

/// Parameters stay, since a task may let them be passed by name.
fn rename_locals(source: &Source) -> Edits {
    let mut edits = Edits::new();
    let is_function = |node: &Node| node.kind() == "function_definition";
    for function in
        descendants(source.root(), |node| !is_function(&node)).into_iter().filter(is_function)
    {
        let Some(body) = function.child_by_field_name("body") else { continue };
        let text = source.of(function);
        let inside = descendants(function, |_| true);
        // These would see the new name.
        let is_bound_otherwise = |name: &str| {
            inside.iter().any(|node| {
                parameters(source, *node).contains(&name)
                    || is_definition(*node) && source.field(*node, "name") == Some(name)
                    || is_import(*node)
                        && imported(source, *node).iter().any(|binding| binding.0 == name)
            }) || text.contains(&format!("{name}=}}"))
        };
        if ["locals", "vars", "eval", "exec", "class"]
            .iter()
            .any(|word| mentions(source.of(body), word))
        {
            continue;
        }
        let renamed = locals(source, function);
        for variable in variables(body) {
            let name = source.of(variable);
            if renamed.contains(name) && name != "_" && !is_bound_otherwise(name) {
                edits.push((variable.byte_range(), unused(source, name)));
            }
        }
    }
    edits
}

fn drop_main_guard(source: &Source) -> Edits {
    let unguard = |guard: Node| {
        let body = guard.child_by_field_name("consequence")?;
        let indent = &source.text[source.line_start(body.start_byte())..body.start_byte()];
        let has_long_string = source.of(body).contains("\"\"\"") || source.of(body).contains("'''");
        let lines = source.of(body).lines().map(|line| line.strip_prefix(indent).unwrap_or(line));
        (guard.child_by_field_name("alternative").is_none() && !has_long_string)
            .then(|| (guard.byte_range(), lines.collect::<Vec<_>>().join("\n")))
    };
    children(source.root())
        .into_iter()
        .filter(|node| source.is_main_guard(*node))
        .filter_map(unguard)
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rewritten(code: &str, kind: Rewrite) -> String {
        rewrite(&Source::parse(code.into()), kind, &["own".into()]).unwrap_or_default()
    }

    #[test]
    fn only_true_locals_are_renamed() {
        let code = "def f(a):\n global g\n g = a = b = a.b\n for c in h(b=b): print(f'{c}')\n";
        let new = "def f(a):\n global g\n g = a = b_ = a.b\n for c_ in h(b=b_): print(f'{c_}')\n";
        assert_eq!(rewritten(code, Rewrite::RenamedLocals), new);
    }

    #[test]
    fn imports_change_style_unless_a_name_would_clash() {
        let code = "import math\nimport own\nimport os\nfrom time import sleep as nap\nsep = os.sep\nnap(math.pi + own.x)\n";
        assert_eq!(
            rewritten(code, Rewrite::FromImports),
            code.replace("import math", "from math import pi").replace("math.pi", "pi")
        );
        assert!(
            rewritten(code, Rewrite::ModuleImports)
                .ends_with("import time\nsep = os.sep\ntime.sleep(math.pi + own.x)\n")
        );
        assert!(
            rewritten(code, Rewrite::AliasedImports)
                .ends_with("sep = os_.sep\nnap(math_.pi + own.x)\n")
        );
    }

    #[test]
    fn the_guard_goes_and_its_body_stays() {
        let code = "if __name__ == '__main__':\n    if a:\n        b()\n    c()\n";
        assert_eq!(rewritten(code, Rewrite::NoMainGuard), "if a:\n    b()\nc()\n");
    }

    #[test]
    fn a_program_that_seeds_itself_keeps_its_draws() {
        let code = "import random as r\nx = r.choice('ab')\n";
        assert!(rewritten(code, Rewrite::OtherDraws).ends_with("x = other_choice('ab')\n"));
        assert_eq!(rewritten(&format!("{code}r.seed(1)"), Rewrite::OtherDraws), "");
    }
}

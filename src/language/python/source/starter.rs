//! A solution with its work taken out.

use tree_sitter::Node;

use super::names::{is_import, undecorated};
use super::tree::{Source, children, descendants, is_bare_string};

const TO_DO: &str = "pass  # Your code goes here.";

/// Imports, constants, signatures and docstrings stay.
pub fn starter(source: &Source) -> String {
    let mut text = outline(source, source.root()).trim().to_owned();
    let is_script = children(source.root()).iter().any(|node| keep(source, *node).is_none());
    if is_script || text.is_empty() {
        text += "\n\n# Your code goes here.";
    }
    text.trim_start().to_owned() + "\n"
}

/// The statements of a module or class that stay, each with the comments and space above it.
fn outline(source: &Source, block: Node) -> String {
    let mut text = String::new();
    let mut end = if block.kind() == "module" { 0 } else { block.start_byte() };
    for statement in children(block) {
        let above = &source.text[end..statement.start_byte()];
        // What follows a statement on its line, or lies deeper, was about that statement.
        let depth = |line: &str| line.len() - line.trim_start().len();
        let is_own = |(index, line): &(usize, &str)| {
            line.trim().is_empty()
                || (*index > 0 || end == 0) && depth(line) <= statement.start_position().column
        };
        let above =
            above.split('\n').enumerate().map(|line| if is_own(&line) { line.1 } else { "" });
        let above = above.collect::<Vec<_>>().join("\n");
        text.extend(keep(source, statement).map(|kept| {
            if above.is_empty() && end > 0 && !text.is_empty() {
                format!("; {kept}")
            } else {
                above + &kept
            }
        }));
        end = statement.end_byte();
    }
    text
}

fn keep(source: &Source, statement: Node) -> Option<String> {
    let node = undecorated(statement);
    let body = node.child_by_field_name("body").or(node.child_by_field_name("consequence"));
    let with_body = |lines: &[&str]| {
        let body = body?;
        let colon = node.children(&mut node.walk()).filter(|child| child.kind() == ":").last()?;
        let indent = if body.start_position().row > colon.start_position().row {
            source.text[source.line_start(body.start_byte())..body.start_byte()].to_owned()
        } else {
            source.text[source.line_start(node.start_byte())..node.start_byte()].to_owned() + "    "
        };
        let head = source.text[statement.start_byte()..colon.end_byte()].to_owned();
        Some(lines.iter().fold(head, |text, line| format!("{text}\n{indent}{line}")))
    };
    match node.kind() {
        "function_definition" => {
            let docstring =
                children(body?).into_iter().next().filter(|first| is_bare_string(*first));
            with_body(&Vec::from_iter(
                docstring.map(|docstring| source.of(docstring)).into_iter().chain([TO_DO]),
            ))
        }
        "class_definition" => {
            let members = outline(source, body?);
            with_body(&[if members.trim().is_empty() { TO_DO } else { members.trim() }])
        }
        _ if source.is_main_guard(node) => {
            let only_starts = children(body?)
                .into_iter()
                .all(|line| is_import(line) || is_plain_call(source, line));
            if only_starts { Some(source.of(node).to_owned()) } else { with_body(&[TO_DO]) }
        }
        _ => (is_import(node)
            || is_bare_string(node)
            || is_constant(source, node)
            || source.of(node) == "main()")
            .then(|| source.of(node).to_owned()),
    }
}

fn is_plain_call(source: &Source, statement: Node) -> bool {
    let text = source.of(statement).replace("sys.argv[1:]", "").replace("sys.argv", "");
    let text = text.trim_start_matches("sys.exit(").trim_end_matches(')');
    text.strip_suffix('(')
        .is_some_and(|callee| callee.chars().all(|c| c.is_alphanumeric() || "._".contains(c)))
}

/// An assignment that computes nothing, to a name in capitals or a type's; or a bare annotation.
fn is_constant(source: &Source, statement: Node) -> bool {
    let parts = descendants(statement, |_| true);
    let Some(assignment) = parts.iter().take(2).find(|node| node.kind() == "assignment") else {
        return false;
    };
    let computes = |node: &Node| {
        matches!(node.kind(), "call" | "lambda" | "for_in_clause" | "conditional_expression")
    };
    let is_field = assignment.child_by_field_name("type").is_some();
    (is_field || source.of(statement).starts_with(char::is_uppercase))
        && !parts.iter().any(computes)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_working_code_is_left() {
        let solution = "# Title\nimport math\n\nSIDES = 3  # SECRET\nsquare = lambda x: SECRET\n\n\n\
            # About f.\n@cache\ndef f(x: int = 1) -> int:  # SECRET\n    # SECRET\n    '''Doc.\n\n    >>> f()\n    '''\n    return SECRET\n    # SECRET\n\n\n\
            class Jar:\n\tsize: int\n\n\tdef add(self): SECRET\n\n\nif __name__ == '__main__':\n    print(f(SECRET))\n";
        insta::assert_snapshot!(starter(&Source::parse(solution.into())));
    }
}

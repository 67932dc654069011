//! What source says, in the languages that have braces. Their tree-sitter grammars give alike things
//! alike names, and no name two meanings, so one reader serves them all.

mod comments;
mod examples;
pub(super) mod kinds;
mod mutants;
mod rules;
mod tree;
mod unit;

pub use tree::{Function, Grammar, Source};

use super::parsing::{descendants, edited, line};
use super::{Breach, Callable, Examples, Mutant, Parameter, Reach, Rule, Syntax, of_file};
use crate::files::file_name;
use crate::spec::{Rewrite, Spec};
use crate::submission::Submission;
use crate::text::mentions;

impl Source {
    /// The `>>>` steps in its comments, each with the function that follows.
    pub fn examples(&self) -> Vec<Examples> {
        examples::examples(self)
    }

    fn innermost(&self, at: usize, kinds: &[&str]) -> Option<usize> {
        let around =
            |node: tree_sitter::Node| (line(node)..=node.end_position().row + 1).contains(&at);
        let nodes = descendants(self.root(), around).into_iter();
        nodes.rev().find(|node| around(*node) && kinds.contains(&node.kind())).map(line)
    }
}

impl Syntax for Source {
    fn text(&self) -> &str {
        &self.text
    }

    fn is_parsed(&self) -> bool {
        self.is_parsed
    }

    fn functions(&self) -> Vec<&str> {
        let outermost = self.all_functions().into_iter().filter(|function| !function.is_nested);
        outermost.map(|function| function.name).collect()
    }

    fn imports(&self, path: &str) -> bool {
        let name = file_name(path);
        let (stem, extension) = name.rsplit_once('.').unwrap_or((name, ""));
        // A file of C goes with the header of its name, and that is no use of the file.
        if extension.starts_with(['c', 'h']) && extension != "cjs" {
            self.text.contains(name)
        } else {
            mentions(&self.text, stem)
        }
    }

    fn reads_arguments(&self) -> bool {
        ["argv[", "argv.", "args[", "args.length", "args()"]
            .iter()
            .any(|usage| self.text.contains(usage))
    }

    fn function_at(&self, line: usize) -> Option<&str> {
        self.all_functions()
            .into_iter()
            .find(|function| function.lines().contains(&line))
            .map(|function| function.name)
    }

    fn function_start(&self, line: usize) -> Option<usize> {
        self.innermost(line, kinds::FUNCTIONS)
    }

    fn loop_start(&self, line: usize) -> Option<usize> {
        self.innermost(line, kinds::WHILE)
    }

    fn raises_at(&self, line: usize) -> bool {
        let text = line.checked_sub(1).and_then(|index| self.text.lines().nth(index));
        text.is_some_and(|text| mentions(text, "throw") || mentions(text, "panic"))
    }

    fn breaches(
        &self,
        rule: &Rule,
        file: &str,
        submission: &Submission,
        spec: &Spec,
    ) -> Vec<Breach> {
        let own =
            of_file(file).map(|language| submission.own_sources(language)).unwrap_or_default();
        let others = own.into_iter().filter(|(path, _)| *path != file);
        let others: Vec<(&str, Source)> =
            others.filter_map(|(path, text)| Some((path, Source::of_file(path, text)?))).collect();
        let mut files = vec![(file, self)];
        files.extend(others.iter().map(|(path, source)| (*path, source)));
        let defined = self.functions();
        rules::check_rule(rule, &files, &|name| spec.names.spellings(name, &defined))
    }

    fn mutants(&self, reach: Reach) -> Vec<Mutant> {
        mutants::mutants(self, reach)
    }

    fn rewritten(&self, _: Rewrite, _: &str, _: &Submission) -> Option<String> {
        None
    }

    fn starter(&self) -> String {
        let stub = |function: Function| {
            let start = self.text[..function.node.start_byte()]
                .rfind('\n')
                .map_or(0, |newline| newline + 1);
            let indent: String =
                self.text[start..].chars().take_while(|c| [' ', '\t'].contains(c)).collect();
            let lines = (self.grammar.stub)(self, &function);
            let lines: String = lines.iter().map(|line| format!("{indent}    {line}\n")).collect();
            (function.body.byte_range(), format!("{{\n{lines}{indent}}}"))
        };
        let outermost = self.all_functions().into_iter().filter(|function| !function.is_nested);
        edited(&self.text, outermost.map(stub).collect())
    }

    fn equal_to_everything(&self) -> Option<String> {
        None
    }

    fn callables(&self) -> Vec<Callable> {
        let parameter = |node: tree_sitter::Node| {
            let name =
                descendants(node, |_| true).into_iter().find(|part| part.kind() == "identifier")?;
            Some(Parameter {
                name: self.of(name).to_owned(),
                annotation: self.field(node, "type").unwrap_or_default().to_owned(),
            })
        };
        let callable = |function: Function| {
            let head = descendants(function.node, |node| node != function.body);
            let listed = head.into_iter().find_map(|node| node.child_by_field_name("parameters"));
            let parameters = listed
                .into_iter()
                .flat_map(super::parsing::children)
                .filter_map(parameter)
                .collect();
            Callable {
                name: function.name.to_owned(),
                parameters,
                code: self.of(function.node).to_owned(),
            }
        };
        self.all_functions().into_iter().map(callable).collect()
    }
}

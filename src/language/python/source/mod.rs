//! What Python code says. The interpreter judges syntax, since tree-sitter accepts invalid Python.

mod branches;
mod cut;
mod cycles;
mod graph;
mod guides;
mod imports;
mod layout;
mod mutants;
mod names;
mod nones;
mod prune;
mod rewrite;
mod rules;
mod salvage;
mod starter;
mod statements;
mod suites;
mod tree;

pub use cut::{Modules, cut};
pub use imports::{imports, imports_file};
pub use nones::source_of_none;
pub use prune::{function_shapes, prune};
pub use rules::{spellings_in_use, unwritten};
pub use salvage::{Lost, Salvage, SyntaxError, masked, salvage};
pub use statements::{Expression, Form, Statement, simple_statement_lines, statements};
pub use suites::{is_written_for_pytest, top_level_imports};
pub use tree::{Definition, Source, tree_of};

use super::Python;
use crate::language::{Breach, Callable, Mutant, Reach, Rule, Syntax};
use crate::spec::{Rewrite, Spec};
use crate::submission::Submission;
use crate::text::mentions;

impl Syntax for Source {
    fn text(&self) -> &str {
        &self.text
    }

    fn is_parsed(&self) -> bool {
        self.is_parsed
    }

    fn functions(&self) -> Vec<&str> {
        let definitions = self.definitions().into_iter();
        let functions = definitions.filter(|found| found.is_function && found.inside.is_none());
        functions.map(|function| function.name).collect()
    }

    fn imports(&self, path: &str) -> bool {
        imports_file(&self.text, path)
    }

    fn reads_arguments(&self) -> bool {
        mentions(&self.text, "argv") || mentions(&self.text, "argparse")
    }

    fn function_at(&self, line: usize) -> Option<&str> {
        self.outermost_function(line)
    }

    fn function_start(&self, line: usize) -> Option<usize> {
        self.enclosing(line, "function_definition")
    }

    fn loop_start(&self, line: usize) -> Option<usize> {
        self.enclosing(line, "while_statement")
    }

    fn raises_at(&self, line: usize) -> bool {
        let text = line.checked_sub(1).and_then(|index| self.text.lines().nth(index));
        text.is_some_and(|text| mentions(text, "raise"))
    }

    fn breaches(
        &self,
        rule: &Rule,
        file: &str,
        submission: &Submission,
        spec: &Spec,
    ) -> Vec<Breach> {
        let others = submission.own_sources(&Python).into_iter().filter(|(path, _)| *path != file);
        let others: Vec<(&str, Source)> =
            others.map(|(path, text)| (path, Source::parse(text))).collect();
        let mut files = vec![(file, self)];
        files.extend(others.iter().map(|(path, source)| (*path, source)));
        let defined = self.functions();
        rules::check_rule(rule, &files, &|name| spec.names.spellings(name, &defined))
    }

    fn mutants(&self, reach: Reach) -> Vec<Mutant> {
        mutants::mutants(self, reach)
    }

    fn rewritten(&self, rewrite: Rewrite, file: &str, submission: &Submission) -> Option<String> {
        // Without its guard, a module would run its program in whichever file imports it.
        let is_imported = |(path, text): &(&str, String)| *path != file && imports_file(text, file);
        if rewrite == Rewrite::NoMainGuard
            && submission.own_sources(&Python).iter().any(is_imported)
        {
            return None;
        }
        let modules = submission.files.keys().filter_map(|path| path.strip_suffix(".py"));
        rewrite::rewrite(self, rewrite, &modules.map(str::to_owned).collect::<Vec<_>>())
    }

    fn starter(&self) -> String {
        starter::starter(self)
    }

    fn equal_to_everything(&self) -> Option<String> {
        let definitions = self.definitions();
        let top = definitions.iter().filter(|found| found.inside.is_none() && !found.is_attribute);
        let names = top.filter(|found| !found.name.starts_with("__"));
        let names: String = names.map(|found| format!("{} = _Anything()\n", found.name)).collect();
        Some(format!("{}\n{names}", include_str!("equal_to_everything.py")))
    }

    fn callables(&self) -> Vec<Callable> {
        branches::callables(self)
    }

    fn with_branches_marked(&self, first: usize) -> Option<(String, Vec<usize>)> {
        Some(branches::marked(self, first))
            .filter(|(text, _)| !Source::parse(text.clone()).has_errors())
    }
}

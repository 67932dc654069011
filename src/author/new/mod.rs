//! Starts a spec from a solution.

use std::cmp::Reverse;
use std::path::Path;

use super::draft::Draft;
use super::play::{Terminal, play};
use crate::assignment::{self, Assignment};
use crate::diagnostic::Diagnostic;
use crate::fault::{Fault, Problem};
use crate::files::Files;
use crate::language::{self, Examples, Syntax};
use crate::observation::Typed;
use crate::report;
use crate::result::Reason;
use crate::spec::Document;
use crate::submission::{self, Submission};
use crate::text::{decode_file, list, mentions};
use crate::transcript::{Action, command_line};
use crate::worker::{Runner, Worker};

const HEAD: &str = include_str!("head.toml");
const IDEAS: &str = include_str!("ideas.toml");

pub struct NewSpec {
    /// All that belongs in the folder.
    pub files: Files,
    pub tests: usize,
    pub remarks: Vec<String>,
}

/// Stops a program at its first question.
#[derive(Default)]
struct Unattended {
    has_printed: bool,
    has_asked: bool,
}

impl Terminal for Unattended {
    fn show(&mut self, printed: &str) -> Result<(), Fault> {
        self.has_printed |= !printed.trim().is_empty();
        Ok(())
    }

    fn read(&mut self) -> Result<Option<Typed>, Fault> {
        self.has_asked = true;
        Ok(None)
    }
}

struct Writer<'a> {
    document: Document,
    /// A spec whose one test runs the whole program.
    probe: &'a Assignment,
    reference: Submission,
    worker: &'a mut Worker,
    tests: usize,
    remarks: Vec<String>,
}

/// Nothing is written: `folder` only gives the spec its name and its place.
pub fn new_spec(folder: &Path, solution: &Path, worker: &mut Worker) -> Result<NewSpec, Problem> {
    let solution = submission::read_solution(solution, language::format_of)?;
    let sources = main_first(&solution);
    let Some((main, main_syntax)) = sources.first() else {
        let known = language::parsed_languages("or");
        return Err(format!(
            "the solution has no {known} file; write a spec for another language by hand"
        )
        .into());
    };
    let document = head(folder, sources.iter().map(|(path, _)| *path).collect());
    let command = command_line(&language::command_or_default(main));
    let probe = Draft { name: "the program", bare_steps: &format!("$ {command}\n") }
        .assignment(&document, "")?;
    let reference = Submission::of(solution.clone(), &probe.spec.layout());
    let mut writer =
        Writer { document, probe: &probe, reference, worker, tests: 0, remarks: Vec::new() };
    let mut untested = Vec::new();
    for (file, syntax) in &sources {
        let tested = writer.take_examples(file, file == main)?;
        let is_untested =
            |name: &&str| *name != "main" && !name.starts_with('_') && !mentions(&tested, name);
        untested.extend(syntax.functions().into_iter().filter(is_untested));
    }
    writer.take_program(sources.iter().any(|(_, syntax)| syntax.reads_arguments()))?;
    if writer.tests == 0 {
        writer.document.text += &placeholder(main_syntax.as_ref());
        writer.tests += 1;
    }
    let Writer { document, tests, mut remarks, .. } = writer;
    if !untested.is_empty() {
        remarks
            .push(format!("No doctest calls {}. Add steps in spec.toml.", list(&untested, "or")));
    }
    let mut files = Files::from([
        ("spec.toml".to_owned(), format!("{}\n{IDEAS}", document.text).into_bytes()),
        ("spec.schema.json".to_owned(), report::json(&assignment::schema()).into_bytes()),
    ]);
    for (file, syntax) in &sources {
        files.insert(format!("starter/{file}"), syntax.starter().into_bytes());
    }
    for (file, contents) in &solution {
        let is_source = sources.iter().any(|(path, _)| path == file);
        files.insert(
            format!("{}/{file}", if is_source { "reference" } else { "provided" }),
            contents.clone(),
        );
    }
    Ok(NewSpec { files, tests, remarks })
}

/// A spec without tests, named after its folder.
fn head(folder: &Path, files: Vec<&str>) -> Document {
    let whole = std::path::absolute(folder).unwrap_or_default();
    let title = whole.file_name().and_then(|name| name.to_str()).unwrap_or_default();
    let text = HEAD
        .replace("\"TITLE\"", &toml::Value::from(title).to_string())
        .replace("[\"FILES\"]", &toml::Value::from(files).to_string());
    Document { path: folder.join("spec.toml"), text, ..Document::default() }
}

/// The files that can be parsed, led by the longest at the top that no other imports.
fn main_first(solution: &Files) -> Vec<(&str, Box<dyn Syntax>)> {
    let mut sources = Vec::new();
    for (path, contents) in solution {
        if let Some(parse) = language::parser_for(path) {
            sources.push((path.as_str(), parse(decode_file(contents).0)));
        }
    }
    let is_imported =
        |path: &&str| sources.iter().any(|(other, syntax)| other != path && syntax.imports(path));
    let imported: Vec<&str> = sources.iter().map(|(path, _)| *path).filter(is_imported).collect();
    sources.sort_by_key(|(path, syntax)| {
        (path.contains('/'), imported.contains(path), Reverse(syntax.text().len()))
    });
    sources
}

/// A spec needs one test, and this one holds until there are steps.
fn placeholder(main: &dyn Syntax) -> String {
    let names = toml::Value::from(main.functions());
    format!(
        "\n# Replace this with tests that run the code.\n[[test]]\nname = \"is written\"\nrules = {{ in = {names}, forbid = [\"call:eval\"] }}\n"
    )
}

impl Writer<'_> {
    /// Makes a test of each documented example. Returns the code of them all.
    fn take_examples(&mut self, file: &str, is_main: bool) -> Result<String, Problem> {
        let mut all = String::new();
        let module =
            if is_main { String::new() } else { format!("module = {}\n", toml::Value::from(file)) };
        let before = self.document.clone();
        let examples =
            Runner::new(&self.probe.spec, &self.reference, self.worker).examples(file)??;
        for Examples { owner, steps } in examples {
            let step = |code: &String| format!("{}\n", Action::Code(code.trim_end().to_owned()));
            let steps: String = steps.iter().map(step).collect();
            let name = match (owner.as_str(), is_main) {
                ("", _) => file.to_owned(),
                (_, true) => owner,
                (_, false) => format!("{owner} in {file}"),
            };
            self.add(&Draft { name: &name, bare_steps: &steps }, &module)?;
            all += &steps;
        }
        if !all.is_empty() {
            self.check_doctests(before, &module)?;
        }
        Ok(all)
    }

    /// The steps get what the solution does, so the author must hear if a docstring says otherwise.
    fn check_doctests(&mut self, mut document: Document, module: &str) -> Result<(), Problem> {
        document.text +=
            &format!("\n[[test]]\nname = \" doctests \"\n{module}doctests = {{ catch = 0 }}\n");
        let Assignment { spec, tests } =
            Assignment::parse(&document).map_err(|error| Diagnostic::new(error.message))?;
        let verdict =
            tests[tests.len() - 1].judge(&mut Runner::new(&spec, &self.reference, self.worker))?;
        if verdict.reason == Reason::OwnTestFails {
            self.remarks
                .push(format!("{} The spec has what the solution really does.", verdict.message));
        }
        Ok(())
    }

    fn take_program(&mut self, reads_arguments: bool) -> Result<(), Problem> {
        let test = &self.probe.tests[0];
        let action = &test.steps()[0].action;
        let mut terminal = Unattended::default();
        let steps = play(
            &mut Runner::new(&self.probe.spec, &self.reference, self.worker),
            test,
            action,
            &mut terminal,
        )?;
        if reads_arguments {
            self.remarks.push(format!(
                "The program takes arguments. Add steps such as `{action} ARGUMENT`."
            ));
        }
        if terminal.has_printed || terminal.has_asked {
            self.add(&Draft { name: &test.name, bare_steps: &steps }, "")?;
        }
        if terminal.has_asked {
            self.remarks.push(
                "The program asks for input. `gradelark record --interactive` lets you play it."
                    .into(),
            );
        }
        Ok(())
    }

    fn add(&mut self, draft: &Draft, keys: &str) -> Result<(), Fault> {
        match draft.add_to(&self.document, keys, &self.reference, self.worker)? {
            Ok(added) => {
                self.document.text = added.text;
                self.tests += 1;
            }
            Err(why) => {
                let why = why.message.replace('\n', " ");
                self.remarks.push(format!("“{}” is commented out: {why}", draft.name));
                let table = format!("Not recorded: {why}{}", draft.table(keys));
                self.document.text += "\n";
                self.document.text.extend(table.lines().map(|line| format!("# {line}\n")));
            }
        }
        Ok(())
    }
}

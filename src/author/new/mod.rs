//! Starts a spec from a solution.

use std::path::Path;

use crate::author::draft::Draft;
use crate::author::play::{Terminal, play};
use crate::engine::{self, Runner};
use crate::fault::{Fault, Problem};
use crate::files::Files;
use crate::observation::{End, Typed};
use crate::python::protocol::Request;
use crate::python::{Pause, SessionOptions, Worker};
use crate::source::{self, Source};
use crate::spec::{Document, Spec, schema};
use crate::submission::{self, Submission, is_python};
use crate::text::{decode_file, mentions};
use crate::transcript::Action;
use crate::value::Value;

const HEAD: &str = include_str!("head.toml");
const IDEAS: &str = include_str!("ideas.toml");

pub struct NewSpec {
    /// All that belongs in the folder.
    pub files: Files,
    pub tests: usize,
    pub remarks: Vec<String>,
}

/// Stops a program at its first question.
struct Unattended(bool);

impl Terminal for Unattended {
    fn show(&mut self, printed: &str) -> Result<(), Fault> {
        self.0 |= !printed.trim().is_empty();
        Ok(())
    }

    fn read(&mut self) -> Result<Option<Typed>, Fault> {
        self.0 = true;
        Ok(None)
    }
}

struct Writer<'a> {
    document: Document,
    reference: Submission,
    worker: &'a mut Worker,
    tests: usize,
    remarks: Vec<String>,
}

/// Nothing is written: `folder` only gives the spec its name and its place.
pub fn new_spec(folder: &Path, solution: &Path, worker: &mut Worker) -> Result<NewSpec, Problem> {
    let solution = submission::read_solution(solution)?;
    let sources = main_first(&solution);
    let Some((main, _)) = sources.first() else {
        return Err("the solution has no Python file; write a spec for another language by hand"
            .to_owned()
            .into());
    };
    let names: Vec<&str> = sources.iter().map(|source| source.0).collect();
    let title = std::path::absolute(folder)
        .ok()
        .and_then(|path| Some(path.file_name()?.to_str()?.to_owned()));
    let text = (HEAD
        .replace("\"TITLE\"", &toml::Value::from(title.unwrap_or_default()).to_string()))
    .replace("[\"FILES\"]", &toml::Value::from(names).to_string());
    let document = Document { path: folder.join("spec.toml"), text, ..Document::default() };
    let run = Draft {
        name: "the program",
        bare_steps: &format!("$ python3 {}\n", shlex::try_quote(main).unwrap_or_default()),
    };
    let probe = run.spec(&document, "")?;
    let mut writer = Writer {
        document,
        reference: Submission::of(solution.clone(), &probe),
        worker,
        tests: 0,
        remarks: Vec::new(),
    };
    let mut untested = Vec::new();
    for (file, source) in &sources {
        let tested = writer.take_doctests(file, source, file == main)?;
        let definitions = source
            .definitions()
            .into_iter()
            .filter(|found| found.is_function && found.inside.is_none());
        let names = definitions
            .map(|found| found.name)
            .filter(|name| *name != "main" && !name.starts_with('_'));
        untested.extend(names.filter(|name| !mentions(&tested, name)));
    }
    writer.take_program(&probe)?;
    if writer.tests == 0 {
        writer.document.text += &placeholder(&sources[0].1);
        writer.tests += 1;
    }
    if !untested.is_empty() {
        writer.remarks.push(format!(
            "No doctest calls {}. Add steps in spec.toml.",
            crate::text::list(&untested, "or")
        ));
    }
    let Writer { document, tests, remarks, .. } = writer;
    let mut files = Files::from([
        ("spec.toml".to_owned(), format!("{}\n{IDEAS}", document.text).into_bytes()),
        ("spec.schema.json".to_owned(), schema().into_bytes()),
    ]);
    files.extend(
        sources.iter().map(|(file, source)| {
            (format!("starter/{file}"), source::starter(source).into_bytes())
        }),
    );
    let place =
        |file: &str| format!("{}/{file}", if is_python(file) { "reference" } else { "provided" });
    files.extend(solution.iter().map(|(file, contents)| (place(file), contents.clone())));
    Ok(NewSpec { files, tests, remarks })
}

/// The Python files, led by one that no other imports.
fn main_first(solution: &Files) -> Vec<(&str, Source)> {
    let files = solution.iter().filter(|(path, _)| is_python(path));
    let mut sources: Vec<(&str, Source)> =
        files.map(|(path, bytes)| (path.as_str(), Source::parse(decode_file(bytes).0))).collect();
    let imports: Vec<(&str, String)> = (sources.iter())
        .map(|(path, source)| {
            (
                *path,
                source
                    .text
                    .lines()
                    .filter(|line| mentions(line, "import"))
                    .collect::<Vec<_>>()
                    .join("\n"),
            )
        })
        .collect();
    sources.sort_by_key(|(path, source)| {
        let is_imported = imports
            .iter()
            .any(|other| other.0 != *path && mentions(&other.1, path.trim_end_matches(".py")));
        (path.contains('/'), is_imported, std::cmp::Reverse(source.text.len()))
    });
    sources
}

/// A spec needs one test, and this one holds until there are steps.
fn placeholder(source: &Source) -> String {
    let definitions = source
        .definitions()
        .into_iter()
        .filter(|found| found.is_function && found.inside.is_none());
    let names = toml::Value::from(definitions.map(|found| found.name).collect::<Vec<_>>());
    format!(
        "\n# Replace this with tests that run the code.\n[[test]]\nname = \"is written\"\nrules = {{ in = {names}, forbid = [\"call:eval\"] }}\n"
    )
}

impl Writer<'_> {
    /// Returns the code of all the examples.
    fn take_doctests(
        &mut self,
        file: &str,
        source: &Source,
        is_main: bool,
    ) -> Result<String, Problem> {
        let mut all = String::new();
        let module =
            if is_main { String::new() } else { format!("module = {}\n", toml::Value::from(file)) };
        let before = self.document.clone();
        for (owner, examples) in self.examples(file, source)? {
            let steps: String = examples
                .iter()
                .map(|code| format!("{}\n", Action::Code(code.trim_end().to_owned())))
                .collect();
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

    /// Each docstring's owner with the code of its examples, as Python's own parser finds them.
    fn examples(
        &mut self,
        file: &str,
        source: &Source,
    ) -> Result<Vec<(String, Vec<String>)>, Problem> {
        let code = format!(
            "__import__('_gradelark.doctests').doctests.examples({})",
            Value::Str(source.text.clone())
        );
        self.worker.fresh_folder(&Files::new())?;
        let mut session = self.worker.session(SessionOptions::default())?;
        session.send(&Request::Step { code: &code }, &[]);
        match session.next()? {
            Pause::Done(End::Returned(Value::Str(json))) => {
                Ok(serde_json::from_str(&json).unwrap_or_default())
            }
            Pause::Done(End::Raised(error)) => {
                let line = error
                    .frames
                    .last()
                    .map(|frame| format!(", line {}", frame.line))
                    .unwrap_or_default();
                Err(format!("{file}{line}: {}; mend the solution first", error.summary()).into())
            }
            _ => Err(format!("{file} is too complex to read").into()),
        }
    }

    /// The steps get what the solution does, so the author must hear if a docstring says otherwise.
    fn check_doctests(&mut self, mut document: Document, module: &str) -> Result<(), Problem> {
        document.text +=
            &format!("\n[[test]]\nname = \" doctests \"\n{module}doctests = {{ catch = 0 }}\n");
        let spec = Spec::parse(document).map_err(|error| error.message)?;
        let test = &spec.tests[spec.tests.len() - 1];
        let verdict =
            engine::judge_test(&mut Runner::new(&spec, &self.reference, self.worker), test)?;
        if verdict.evidence.is_some_and(|evidence| evidence.step.is_some()) {
            self.remarks
                .push(format!("{} The spec has what the solution really does.", verdict.message));
        }
        Ok(())
    }

    fn take_program(&mut self, probe: &Spec) -> Result<(), Problem> {
        let test = &probe.tests[0];
        let Some(step) = test.steps().first() else { return Ok(()) };
        let mut terminal = Unattended(false);
        let steps = play(
            &mut Runner::new(probe, &self.reference, self.worker),
            test,
            &step.action,
            &mut terminal,
        )?;
        if self
            .reference
            .own_sources()
            .any(|(_, code)| mentions(&code, "argv") || mentions(&code, "argparse"))
        {
            self.remarks.push(format!(
                "The program takes arguments. Add steps such as `{} ARGUMENT`.",
                step.action
            ));
        }
        if terminal.0 {
            self.add(&Draft { name: &test.name, bare_steps: &steps }, "")?;
        }
        if steps.contains("<<...>>") {
            self.remarks.push(
                "The program asks for input. `gradelark record --interactive` lets you play it."
                    .into(),
            );
        }
        Ok(())
    }

    fn add(&mut self, draft: &Draft, keys: &str) -> Result<(), Fault> {
        match draft.add_to(&self.document, keys, &self.reference, self.worker)? {
            Ok(text) => (self.document.text, self.tests) = (text, self.tests + 1),
            Err(why) => {
                let why = why.replace('\n', " ");
                self.remarks.push(format!("“{}” is commented out: {why}", draft.name));
                let table = format!("Not recorded: {why}{}", draft.table(keys));
                self.document.text += "\n";
                self.document.text.extend(table.lines().map(|line| format!("# {line}\n")));
            }
        }
        Ok(())
    }
}

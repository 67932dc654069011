//! Finds and reads `spec.toml`.

use std::path::{Component, Path};

use serde::de::DeserializeOwned;

use super::raw::{RawSpec, Version};
use super::test::TestBuilder;
use super::{Build, Document, FORMAT, Harmless, Kind, Spec, Test, lab_names, packed, programs};
use crate::diagnostic::Diagnostic;
use crate::submission;
use crate::text::{closest, mentions};

/// Keys that other graders have, and ours for the same thing.
const SYNONYMS: [(&str, &str); 9] = [
    ("timeout", "time"),
    ("time_limit", "time"),
    ("memory_limit", "memory"),
    ("score", "points"),
    ("weight", "points"),
    ("marks", "points"),
    ("solution", "reference"),
    ("depends", "after"),
    ("line_length", "max_line_length"),
];

impl Spec {
    /// `path` is a folder, its `spec.toml`, a bundle or the name of a built-in lab.
    pub fn load(path: &Path) -> Result<Self, Diagnostic> {
        let mut spec = Self::load_without_snapshots(path)?;
        spec.read_snapshots()?;
        Ok(spec)
    }

    pub fn load_without_snapshots(path: &Path) -> Result<Self, Diagnostic> {
        let spec = Self::load_unfinished(path)?;
        if spec.tests.is_empty() {
            let end = spec.document.text.trim_end().len();
            let help = "add a `[[test]]` with a `name` and a `transcript`";
            return Err(spec.document.error(end..end, "the spec has no tests").help(help));
        }
        Ok(spec)
    }

    /// It need have no test yet.
    pub fn load_unfinished(path: &Path) -> Result<Self, Diagnostic> {
        if let Some(unpacked) = packed::unpack(path)? {
            let spec = Self::load_unfinished(unpacked.folder.path())?;
            return Ok(Self { reference: None, unpacked: Some(unpacked), ..spec });
        }
        let file = if path.is_dir() { path.join("spec.toml") } else { path.to_owned() };
        if !file.exists() || file.extension().is_some_and(|extension| extension == "py") {
            let help = match closest(&path.to_string_lossy(), lab_names()) {
                Some(lab) => format!("did you mean the lab `{lab}`?"),
                None => "the first argument is the spec: a folder that holds a spec.toml, a bundle, or a name from `gradelark labs`".into(),
            };
            return Err(
                Diagnostic::new(format!("there is no spec at {}", path.display())).help(help)
            );
        }
        Self::parse(Document::read(&file)?)
    }

    /// Without its snapshots.
    pub fn parse(document: Document) -> Result<Self, Diagnostic> {
        check_format(&document)?;
        let raw: RawSpec = deserialize(&document)?;
        let folder = document
            .path
            .parent()
            .filter(|folder| *folder != Path::new(""))
            .unwrap_or(Path::new("."));
        let files = checked_files(&document, &raw)?;
        let tests = TestBuilder::build_all(&document, &raw, &files[0])?;
        let provided =
            submission::read_provided(&folder.join("provided")).map_err(Diagnostic::new)?;
        let checks = Document::read_or_empty(&folder.join("checks.py"))?;
        check_checkers(&document, &checks, &tests)?;
        Ok(Spec {
            checks,
            folder: folder.to_owned(),
            title: raw.title.unwrap_or_else(|| files.join(", ")),
            files,
            reference: raw.reference.map(|reference| folder.join(reference.replace('\\', "/"))),
            requires: raw.requires.0,
            tools: raw.tools.0,
            build: raw.build.map(|command| Build::new(command, raw.build_time.map(|time| time.0))),
            run: raw
                .run
                .map(|run| {
                    programs::words(run.get_ref())
                        .map_err(|problem| document.error(run.span(), problem))
                })
                .transpose()?,
            replaces_python: false,
            names: raw.names.into_iter().map(|(name, others)| with_class(name, others.0)).collect(),
            provided,
            harmless: Harmless::checked(&document, raw.harmless)?,
            withheld: raw.withheld,
            unpacked: None,
            tests,
            document,
        })
    }
}

/// The other spellings of `Class.method` may leave the class out.
fn with_class(name: String, others: Vec<String>) -> (String, Vec<String>) {
    let class = name.rfind('.').map_or("", |dot| &name[..=dot]);
    let full = others
        .into_iter()
        .map(|other| if other.contains('.') { other } else { format!("{class}{other}") });
    let full = full.collect();
    (name, full)
}

/// A name that `checks.py` never mentions is a slip. Any other is for Python to resolve.
fn check_checkers(
    document: &Document,
    checks: &Document,
    tests: &[Test],
) -> Result<(), Diagnostic> {
    for test in tests {
        let Kind::Checker(name) = &test.kind else { continue };
        if !mentions(&checks.text, name.get_ref()) && !checks.text.contains("import *") {
            let defined =
                checks.text.lines().filter_map(|line| line.strip_prefix("def ")?.split('(').next());
            let problem = if checks.text.is_empty() {
                "there is no checks.py beside the spec to hold"
            } else {
                "checks.py has no function"
            };
            return Err(document
                .error(name.span(), format!("{problem} `{name}`"))
                .suggest(name.get_ref(), &defined.collect::<Vec<_>>()));
        }
    }
    Ok(())
}

fn check_format(document: &Document) -> Result<(), Diagnostic> {
    match deserialize::<Version>(document)?.format {
        Some(format) if *format.get_ref() == FORMAT => Ok(()),
        Some(format) => {
            let message =
                format!("this spec has format {format}, and this gradelark reads format {FORMAT}");
            Err(document
                .error(format.span(), message)
                .help("install a newer gradelark, or correct the number"))
        }
        None => {
            // A misspelt key is the likelier cause, and the better message.
            deserialize::<RawSpec>(document)?;
            let help = format!("make `format = {FORMAT}` its first line");
            Err(document.error(0..0, "the spec does not say its format").help(help))
        }
    }
}

fn checked_files(document: &Document, raw: &RawSpec) -> Result<Vec<String>, Diagnostic> {
    let help = "name what students hand in, above the first table: files = [\"lab.py\"]";
    let Some(files) = raw.files.as_ref().filter(|files| !files.get_ref().0.is_empty()) else {
        let span = raw.files.as_ref().map_or(0..0, |files| files.span());
        return Err(document.error(span, "the spec names no files").help(help));
    };
    for file in &files.get_ref().0 {
        let stays_inside =
            Path::new(file).components().all(|part| matches!(part, Component::Normal(_)));
        if file.is_empty() || !stays_inside || glob::Pattern::new(file).is_err() {
            let message = format!("`{file}` is not a name or pattern inside the submission");
            return Err(document.error(files.span(), message).help(help));
        }
    }
    Ok(files.get_ref().0.clone())
}

fn deserialize<T: DeserializeOwned>(document: &Document) -> Result<T, Diagnostic> {
    toml::from_str(&document.text).map_err(|error| {
        let span = error.span().unwrap_or(0..0);
        let message = error.message();
        let mut quoted = message.split('`').skip(1).step_by(2);
        let what = match message.split(' ').take(2).collect::<Vec<_>>()[..] {
            ["unknown", "field"] => "key",
            ["unknown", "variant"] => "choice",
            _ if document.text[span.start..].starts_with(['“', '”', '‘', '’']) => {
                return document
                    .error(span, message)
                    .help("this is a curly quote; type a straight one");
            }
            _ => return document.error(span, message),
        };
        let name = quoted.next().unwrap_or_default();
        let known: Vec<&str> = quoted.collect();
        let error = document.error(span, format!("unknown {what} `{name}`"));
        let is_top_level =
            ["format", "title", "files", "reference", "requires", "build", "run", "tools"]
                .contains(&name);
        match SYNONYMS.iter().find(|(theirs, ours)| *theirs == name && known.contains(ours)) {
            Some((_, ours)) => error.help(format!("did you mean `{ours}`?")),
            None if is_top_level && known.contains(&"points") => {
                error.help("it belongs at the top of the file, above the first table")
            }
            None if known.contains(&"defaults")
                && ["time", "memory", "match", "seed"].contains(&name) =>
            {
                error.help("it belongs under `[defaults]` or in a test")
            }
            None => error.suggest(name, &known),
        }
    })
}

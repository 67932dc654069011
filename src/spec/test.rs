//! Checks one `[[test]]` and applies `[defaults]` to it.

use std::ops::{Range, RangeInclusive};
use std::time::Duration;

use toml::Spanned;

use super::quantity::Size;
use super::raw::{RawSpec, RawTest};
use super::{Budget, Document, Drawing, Kind, Matching, Mode, Random, RunSettings, Test, snapshot};
use crate::diagnostic::Diagnostic;
use crate::drawing::CompareOptions;
use crate::limits::Limits;
use crate::submission::is_python;
use crate::text::show_bytes;
use crate::transcript::{Step, Transcript};

const MEMORY: RangeInclusive<u64> = 32 << 20..=64 << 30;
const OUTPUT: RangeInclusive<u64> = 1..=16 << 20;

pub struct TestBuilder<'a> {
    document: &'a Document,
    spec: &'a RawSpec,
    first_file: &'a str,
    built: Vec<Test>,
    snapshot_names: Vec<String>,
}

impl<'a> TestBuilder<'a> {
    pub fn build_all(
        document: &'a Document,
        spec: &'a RawSpec,
        first_file: &'a str,
    ) -> Result<Vec<Test>, Diagnostic> {
        let name = spec.defaults.name.as_ref().map(|name| ("name", name.span()));
        if let Some((key, span)) = name.or_else(|| kinds(&spec.defaults).pop()) {
            return Err(document
                .error(span, format!("`{key}` cannot have a default"))
                .help("move it into a `[[test]]`"));
        }
        let mut builder =
            Self { document, spec, first_file, built: Vec::new(), snapshot_names: Vec::new() };
        for raw in &spec.test {
            let test = builder.build(raw)?;
            builder.built.push(test);
        }
        Ok(builder.built)
    }

    fn build(&mut self, table: &Spanned<RawTest>) -> Result<Test, Diagnostic> {
        let (raw, defaults) = (table.get_ref(), &self.spec.defaults);
        macro_rules! key {
            ($key:ident) => {
                raw.$key.clone().or_else(|| defaults.$key.clone())
            };
        }
        let Some(name) = raw.name.as_ref().filter(|name| !name.get_ref().trim().is_empty()) else {
            let header = self.document.line_within(&table.span(), 0);
            return Err(self
                .document
                .error(header, "this test has no name")
                .help("add `name = \"…\"`"));
        };
        if self.built.iter().any(|test| test.name == *name.get_ref()) {
            return Err(self
                .document
                .error(name.span(), "an earlier test has this name")
                .help("rename one of them"));
        }
        let (usual, limits) = (Matching::default(), Limits::default());
        let module = key!(module).map_or_else(|| self.first_file.to_owned(), Spanned::into_inner);
        let test = Test {
            name: name.get_ref().clone(),
            span: name.span(),
            points: self.number("points", key!(points))?.unwrap_or(1.0),
            hint: key!(hint).map(|hint| hint.trim().to_owned()),
            tags: key!(tags).unwrap_or_default().0,
            hidden: key!(hidden).unwrap_or(false),
            bonus: key!(bonus).unwrap_or(false),
            after: self.prerequisites(raw)?,
            credit: key!(credit).unwrap_or_default(),
            matching: Matching {
                mode: if raw.drawing.is_some() {
                    Mode::None
                } else {
                    key!(mode).unwrap_or(usual.mode)
                },
                prompts: key!(prompts).unwrap_or(usual.prompts),
                tolerance: self.number("tolerance", key!(tolerance))?.unwrap_or(usual.tolerance),
                strict_types: key!(strict_types).unwrap_or(usual.strict_types),
            },
            run: RunSettings {
                module: if module.contains('.') { module } else { format!("{module}.py") },
                before: key!(before),
                setup: key!(setup),
                stdin: key!(stdin),
                load: key!(load).unwrap_or_default(),
                seed: key!(seed),
                watches_window: raw.drawing.is_some() || raw.checker.is_some(),
                limits: Limits {
                    time: key!(time).map_or(limits.time, |time| time.0),
                    memory: self.size("memory", key!(memory), MEMORY)?.unwrap_or(limits.memory),
                    output: self.size("output", key!(output), OUTPUT)?.unwrap_or(limits.output),
                    disk: key!(disk).map_or(limits.disk, |disk| disk.0),
                    processes: key!(processes).map_or(0, u32::from),
                },
            },
            random: key!(random).unwrap_or_default(),
            budget: Budget {
                runs: key!(runs).map_or(2000, |runs| runs.get() as usize),
                samples: key!(samples).map_or(5000, |samples| samples.get() as usize),
                checker_time: key!(checker_time).map_or(Duration::from_secs(10), |time| time.0),
            },
            kind: self.kind(raw, name)?,
            has_contained_steps: Default::default(),
        };
        match &test.kind {
            Kind::Transcript { transcript, span } => {
                test.check_odds_are_used(transcript, self.document, span)?
            }
            Kind::Rules(rules)
                if rules.iter().any(|rule| {
                    rule.reads_code() && !is_python(rule.file.as_ref().unwrap_or(&test.run.module))
                }) =>
            {
                let help = "for another language, use `max_line_length`, the compiler's options or a checker";
                return Err(self
                    .document
                    .error(name.span(), "these rules can read only Python")
                    .help(help));
            }
            Kind::Checker(_) if raw.random == Some(Random::Odds) => {
                let help = "`random = \"any\"` runs it once for each way to draw, and `assert_frequencies` judges counts";
                return Err(self
                    .document
                    .error(name.span(), "a checker lists no odds to compare")
                    .help(help));
            }
            _ => {}
        }
        Ok(test)
    }

    fn number(&self, key: &str, number: Option<Spanned<f64>>) -> Result<Option<f64>, Diagnostic> {
        match number {
            Some(number) if !(0.0..=1e9).contains(number.get_ref()) => Err(self
                .document
                .error(number.span(), format!("`{key}` must be a number from 0 up"))),
            number => Ok(number.map(Spanned::into_inner)),
        }
    }

    fn size(
        &self,
        key: &str,
        size: Option<Spanned<Size>>,
        range: RangeInclusive<u64>,
    ) -> Result<Option<u64>, Diagnostic> {
        match size {
            Some(size) if !range.contains(&size.get_ref().0) => {
                let (least, most) = (show_bytes(*range.start()), show_bytes(*range.end()));
                Err(self
                    .document
                    .error(size.span(), format!("`{key}` must be from {least} to {most}")))
            }
            size => Ok(size.map(|size| size.get_ref().0)),
        }
    }

    fn prerequisites(&self, raw: &RawTest) -> Result<Vec<usize>, Diagnostic> {
        let Some(after) = raw.after.as_ref().or(self.spec.defaults.after.as_ref()) else {
            return Ok(Vec::new());
        };
        let names = self.spec.test.iter().filter_map(|test| test.get_ref().name.as_ref());
        let names: Vec<&str> = names.map(|name| name.get_ref().as_str()).collect();
        let mut indexes = Vec::new();
        for name in &after.get_ref().0 {
            match names.iter().position(|known| known == name) {
                Some(index) if index < self.built.len() => indexes.push(index),
                // A default applies only to the tests below the one that it names.
                Some(_) if raw.after.is_none() => {}
                Some(_) => {
                    let message =
                        format!("the prerequisite `{name}` does not come before this test");
                    return Err(self.document.error(after.span(), message).help("move it up"));
                }
                None => {
                    let message = format!("there is no test named `{name}`");
                    return Err(self.document.error(after.span(), message).suggest(name, &names));
                }
            }
        }
        Ok(indexes)
    }

    fn kind(&mut self, raw: &RawTest, name: &Spanned<String>) -> Result<Kind, Diagnostic> {
        if let [(first, _), (second, span), ..] = &kinds(raw)[..] {
            let message = format!("a test cannot have both `{first}` and `{second}`");
            return Err(self
                .document
                .error(span.clone(), message)
                .help("split it in two, joined by `after`"));
        }
        if let Some(text) = &raw.transcript {
            let transcript = self.document.transcript(text.get_ref(), &text.span())?;
            Ok(Kind::Transcript { transcript, span: text.span() })
        } else if let Some(expression) = &raw.generate {
            Ok(Kind::Generate {
                expression: expression.get_ref().clone(),
                snapshot: snapshot::path(name.get_ref(), &mut self.snapshot_names),
                transcript: Transcript::default(),
            })
        } else if let Some(rules) = &raw.rules {
            let list = &rules.get_ref().0;
            if list.is_empty() || list.iter().any(|rule| rule.demands_nothing()) {
                let help = "give it `require`, `forbid`, `max_line_length` or `comments`";
                return Err(self
                    .document
                    .error(rules.span(), "a rule here demands nothing")
                    .help(help));
            }
            Ok(Kind::Rules(list.clone()))
        } else if let Some(function) = &raw.checker {
            Ok(Kind::Checker(function.clone()))
        } else if let Some(doctests) = &raw.doctests {
            doctests.get_ref().clone().resolve(self.document, doctests.span()).map(Kind::Doctests)
        } else if let Some(steps) = &raw.drawing {
            let (defaults, usual) = (&self.spec.defaults, CompareOptions::default());
            Ok(Kind::Drawing(Box::new(Drawing {
                transcript: self.document.transcript(steps.get_ref(), &steps.span())?,
                snapshot: snapshot::path(name.get_ref(), &mut self.snapshot_names),
                expected: None,
                options: CompareOptions {
                    tolerance: self
                        .number("pixels", raw.pixels.clone().or(defaults.pixels.clone()))?
                        .unwrap_or(usual.tolerance),
                    colors: raw.colors.or(defaults.colors).unwrap_or(usual.colors),
                },
            })))
        } else if let Some(rubric) = &raw.manual {
            Ok(Kind::Manual(rubric.get_ref().trim().to_owned()))
        } else {
            let help = "give it one of `transcript`, `generate`, `rules`, `checker`, `doctests`, `drawing` and `manual`";
            Err(self.document.error(name.span(), "this test checks nothing").help(help))
        }
    }
}

impl Test {
    /// Odds that nothing compares would pass a wrong program in silence.
    fn check_odds_are_used(
        &self,
        transcript: &Transcript,
        document: &Document,
        span: &Range<usize>,
    ) -> Result<(), Diagnostic> {
        let gives_odds =
            |step: &&Step| step.outcomes.len() > 1 && step.outcomes[0].probability.is_some();
        match transcript.steps.iter().find(gives_odds).filter(|_| self.random == Random::Seeded) {
            Some(step) => {
                let error = document.error(
                    document.line_within(span, step.line),
                    "this step gives odds, but the test does not compare them",
                );
                Err(error.help("add `random = \"odds\"` to the test"))
            }
            None => Ok(()),
        }
    }
}

/// The keys of a table that each decide the kind of test.
fn kinds(raw: &RawTest) -> Vec<(&'static str, Range<usize>)> {
    let keys = [
        ("transcript", raw.transcript.as_ref().map(Spanned::span)),
        ("generate", raw.generate.as_ref().map(Spanned::span)),
        ("rules", raw.rules.as_ref().map(Spanned::span)),
        ("checker", raw.checker.as_ref().map(Spanned::span)),
        ("doctests", raw.doctests.as_ref().map(Spanned::span)),
        ("drawing", raw.drawing.as_ref().map(Spanned::span)),
        ("manual", raw.manual.as_ref().map(Spanned::span)),
    ];
    keys.into_iter().filter_map(|(key, span)| Some((key, span?))).collect()
}

//! `rules`: demands on the source.

use schemars::JsonSchema;
use serde::Deserialize;
use toml::Spanned;

use super::kind::{Examines, Input, Kind, Test};
use super::reading::{ReadKind, Reading};
use super::recording::Recorder;
use crate::diagnostic::Diagnostic;
use crate::explain::{self, Explanation};
use crate::fault::Fault;
use crate::language::{self, Breach, Rule};
use crate::result::Verdict;
use crate::result::{Evidence, Reason};
use crate::spec::Credit;
use crate::spec::raw::Many;
use crate::worker::Runner;

pub struct Rules(Vec<Rule>);

#[derive(Deserialize, JsonSchema)]
pub struct Keys {
    /// Demands on the source.
    #[schemars(with = "Option<Many<Rule>>")]
    rules: Option<Spanned<Many<Rule>>>,
}

impl ReadKind for Rules {
    const KEY: &'static str = "rules";
    type Keys = Keys;

    fn read(keys: Keys, _: Keys, test: &mut Reading) -> Result<Option<Self>, Diagnostic> {
        let Some(written) = keys.rules else { return Ok(None) };
        let (span, rules) = (written.span(), written.into_inner().0);
        if rules.is_empty() || rules.iter().any(Rule::demands_nothing) {
            let help = "give it `require`, `forbid`, `max_line_length` or `comments`";
            return Err(test.error(span, "a rule here demands nothing").help(help));
        }
        let cannot_be_read = |rule: &Rule| {
            rule.reads_code()
                && language::parser_for(rule.file.as_ref().unwrap_or(&test.run.module)).is_none()
        };
        if rules.iter().any(cannot_be_read) {
            let message =
                format!("these rules can read only {}", language::parsed_languages("and"));
            let help =
                "for another language, use `max_line_length`, the compiler's options or a checker";
            return Err(test.error(test.name.span(), message).help(help));
        }
        Ok(Some(Self(rules)))
    }
}

impl Kind for Rules {
    fn examines(&self) -> Examines<'_> {
        Examines::Source
    }

    fn inputs(&self) -> Vec<Input<'_>> {
        Vec::new()
    }

    fn gives_away(&self) -> Option<&'static str> {
        None
    }

    fn record(
        &self,
        test: &Test,
        runner: &mut Runner,
        recorder: &mut Recorder,
    ) -> Result<(), Fault> {
        test.confirm(runner, recorder)
    }

    fn judge(&self, test: &Test, runner: &mut Runner) -> Result<Verdict, Fault> {
        let mut found = Vec::new();
        let mut kept = 0;
        for rule in &self.0 {
            let file = rule.file.as_ref().unwrap_or(&test.run.module);
            let Some(breaches) = breaches(runner, rule, file)? else {
                let message = format!("{file} is too tangled to check, so a marker will read it.");
                return Ok(Verdict::manual(Reason::Undecidable, message));
            };
            kept += usize::from(breaches.is_empty());
            found.extend(breaches);
        }
        let Some(first) = found.first() else { return Ok(Verdict::pass()) };
        let mut message = first.message.clone();
        for (index, breach) in found.iter().enumerate().skip(1) {
            if found[..index].iter().all(|earlier| earlier.message.text != breach.message.text) {
                message = message + " " + breach.message.clone();
            }
        }
        let mut lines: Vec<_> = found.iter().filter_map(|breach| breach.line.clone()).collect();
        lines.dedup();
        let evidence = Evidence {
            traceback: explain::own_lines(runner.submission, &lines),
            ..Evidence::default()
        };
        let credit =
            if test.credit == Credit::Each { kept as f64 / self.0.len() as f64 } else { 0.0 };
        Ok(Verdict { credit, ..Verdict::fail(first.reason.clone(), message, evidence) })
    }

    fn ignore_layout(&mut self) {
        for rule in &mut self.0 {
            rule.max_line_length = None;
            rule.comments.clear();
        }
    }
}

/// `None` if there is no telling.
fn breaches(
    runner: &mut Runner,
    rule: &Rule,
    wanted: &str,
) -> Result<Option<Vec<Explanation>>, Fault> {
    let submission = runner.submission;
    let Some(file) = submission.resolve(wanted) else {
        return Ok(Some(vec![explain::missing_file(submission, wanted)]));
    };
    let salvaged = runner.salvage(file)?;
    // Layout can be judged in any text, and what is forbidden can hide in a part that is broken.
    let is_about_whole_file = rule.within.is_empty();
    let whole = is_about_whole_file.then(|| submission.source(file).unwrap_or_default());
    let syntax = match whole.map(|text| language::parse_or_default(file, text)) {
        Some(syntax) if syntax.is_parsed() => syntax,
        Some(_) => language::parse_or_default(file, salvaged.masked),
        None => language::parse_or_default(file, salvaged.text),
    };
    let found = syntax.breaches(rule, file, submission, runner.spec);
    let is_about_code = !(rule.require.is_empty() && rule.forbid.is_empty());
    if is_about_whole_file
        && is_about_code
        && !found.is_empty()
        && let Some(note) = salvaged.notes.first()
    {
        runner.notes.add(note);
    }
    let driver = runner.drivers.for_file(file)?;
    let explained = found.into_iter().map(|breach| match breach {
        Breach::Broken(message, line) => {
            Some(Explanation { reason: Reason::BrokenRule, message, line })
        }
        Breach::Missing(name) => Some(driver.missing_name(file, &name)),
        Breach::Undecidable => None,
    });
    Ok(explained.collect())
}

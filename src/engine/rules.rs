//! Judges a `rules` test.

use super::{Runner, Verdict, explain};
use crate::fault::Fault;
use crate::observation::Frame;
use crate::result::Evidence;
use crate::source::{Breach, Source, check_rule};
use crate::spec::{Credit, Rule, Test};
use crate::submission::is_python;

pub fn judge(runner: &mut Runner, test: &Test, rules: &[Rule]) -> Result<Verdict, Fault> {
    let mut messages = Vec::new();
    let mut places = Vec::new();
    let mut kept = 0;
    for rule in rules {
        let breaches = breaches(runner, rule, rule.file.as_ref().unwrap_or(&test.run.module))?;
        kept += usize::from(breaches.is_empty());
        for (message, place) in breaches {
            messages.extend((!messages.contains(&message)).then_some(message));
            places.extend(place.map(|(file, line)| Frame { file, line, function: String::new() }));
        }
    }
    if messages.is_empty() {
        return Ok(Verdict::pass());
    }
    places.dedup();
    let evidence =
        Evidence { traceback: explain::own_lines(runner, &places), ..Evidence::default() };
    let credit = if test.credit == Credit::Each { kept as f64 / rules.len() as f64 } else { 0.0 };
    Ok(Verdict { credit, ..Verdict::fail(messages.join(" "), evidence) })
}

type Message = (String, Option<(String, usize)>);

fn breaches(runner: &mut Runner, rule: &Rule, wanted: &str) -> Result<Vec<Message>, Fault> {
    let submission = runner.submission;
    let Some(file) = submission.resolve(wanted) else {
        return Ok(vec![(explain::missing_file(runner, wanted), None)]);
    };
    let salvaged = if is_python(file) { runner.salvage(file)? } else { Default::default() };
    let is_about_all_code =
        rule.within.is_empty() && !(rule.require.is_empty() && rule.forbid.is_empty());
    // Layout can be judged in any text, and what is forbidden can hide in a part that is broken.
    let main = Source::parse(if rule.within.is_empty() {
        submission.source(file).unwrap_or_default()
    } else {
        salvaged.source.clone()
    });
    let others: Vec<(&str, Source)> = submission
        .own_sources()
        .filter(|other| other.0 != file)
        .map(|(path, text)| (path, Source::parse(text)))
        .collect();
    let files: Vec<(&str, &Source)> = [(file, &main)]
        .into_iter()
        .chain(others.iter().map(|(path, source)| (*path, source)))
        .collect();
    let found =
        check_rule(rule, &files, &|name| runner.spec.spellings(name).map(str::to_owned).collect());
    if let Some(lost) = salvaged.lost.first().filter(|_| is_about_all_code && !found.is_empty()) {
        runner.note(explain::lost_note(runner, file, lost));
    }
    let explained = found.into_iter().map(|breach| match breach {
        Breach::Broken(message, place) => (message, place),
        Breach::Missing(name) => explain::missing_name(runner, file, &name),
    });
    Ok(explained.collect())
}

//! Runs the reference, and works out the new text of the spec and of its snapshots.

use std::ops::Range;

use super::fill::{Fill, fill};
use super::{edit, generate};
use crate::diagnostic::Diagnostic;
use crate::engine::{self, Runner, Verdict};
use crate::fault::Fault;
use crate::result::Status;
use crate::spec::{Document, Drawing, Kind, Mode, Test, snapshot};
use crate::transcript::Transcript;

#[derive(Clone, Copy, PartialEq)]
pub enum Overwrite {
    /// Only steps that have nothing under them yet.
    Bare,
    All,
}

pub enum Finding<'a> {
    /// This many steps were given new lines.
    Filled(&'a Test, usize),
    /// The reference does not pass what is written.
    Differs(&'a Test, Box<Verdict>),
    Refused(Diagnostic),
    Remark(String),
}

#[derive(Default)]
pub struct Recording<'a> {
    pub findings: Vec<Finding<'a>>,
    /// Each file that should change, with its new text.
    pub changes: Vec<(Document, String)>,
}

pub fn record<'a>(
    runner: &mut Runner<'a>,
    tests: &[&'a Test],
    overwrite: Overwrite,
) -> Result<Recording<'a>, Fault> {
    let spec = runner.spec;
    let mut recorder = Recorder { overwrite, recording: Recording::default(), strings: Vec::new() };
    for test in tests {
        match recorder.record_test(runner, test) {
            Err(Fault::Spec(message)) => recorder
                .recording
                .findings
                .push(Finding::Refused(spec.document.error(test.span.clone(), message))),
            other => other?,
        }
    }
    let Recorder { mut recording, strings, .. } = recorder;
    if !strings.is_empty() {
        recording
            .changes
            .push((spec.document.clone(), edit::replace_strings(&spec.document.text, &strings)));
    }
    recording.findings.extend(
        runner.notes.drain(..).map(|note| Finding::Remark(format!("In the reference: {note}"))),
    );
    Ok(recording)
}

struct Recorder<'a> {
    overwrite: Overwrite,
    recording: Recording<'a>,
    strings: Vec<(Range<usize>, String)>,
}

impl<'a> Recorder<'a> {
    fn record_test(&mut self, runner: &mut Runner<'a>, test: &'a Test) -> Result<(), Fault> {
        let spec = runner.spec;
        match &test.kind {
            Kind::Transcript { transcript, span } => {
                let locate = |line| spec.document.line_within(span, line);
                if let Some(text) = self.filled(runner, test, transcript, &locate)? {
                    self.strings.push((span.clone(), text));
                }
            }
            Kind::Generate { expression, snapshot, .. } => {
                let old = Document::read_or_empty(&spec.folder.join(snapshot))
                    .map_err(|error| Fault::Spec(error.message))?;
                let draft = runner
                    .retrying(|runner| generate::draft(runner, test, expression, &old.text))?;
                let transcript =
                    Transcript::parse(&draft).map_err(|error| Fault::Spec(error.message))?;
                let findings = self.recording.findings.len();
                let text = self
                    .filled(runner, test, &transcript, &|_| test.span.clone())?
                    .unwrap_or(draft);
                let is_refused = self.recording.findings[findings..]
                    .iter()
                    .any(|finding| matches!(finding, Finding::Refused(_)));
                if text.trim_end() != old.text.trim_end() && !is_refused {
                    self.recording.changes.push((old, text));
                }
            }
            Kind::Drawing(drawing) => self.record_drawing(runner, test, drawing)?,
            Kind::Manual(_) => {}
            _ => {
                let verdict = runner.retrying(|runner| engine::judge_test(runner, test))?;
                if verdict.status == Status::Manual {
                    self.recording.findings.push(Finding::Remark(format!(
                        "“{}” sends the reference to the marker: {}",
                        test.name, verdict.message
                    )));
                } else if verdict.status != Status::Pass {
                    self.recording.findings.push(Finding::Differs(test, Box::new(verdict)));
                }
            }
        }
        Ok(())
    }

    fn record_drawing(
        &mut self,
        runner: &mut Runner,
        test: &'a Test,
        drawing: &Drawing,
    ) -> Result<(), Fault> {
        let (window, drew_at_random) =
            runner.retrying(|runner| engine::drawing::draw(runner, test, drawing))?.map_err(
                |verdict| Fault::Spec(format!("the reference fails here: {}", verdict.message)),
            )?;
        if drew_at_random && test.run.seed.is_none() {
            return Err(Fault::Spec("the reference draws random numbers, so its picture would fail right programs; use a checker, or write out a `seed`".into()));
        }
        let old = Document::read_or_empty(&runner.spec.folder.join(&drawing.snapshot))
            .map_err(|error| Fault::Spec(error.message))?;
        let header = snapshot::header(test, &drawing.transcript.text);
        let recorded = snapshot::read_drawing(&old).ok().filter(|_| old.text.starts_with(&header));
        match recorded.map(|recorded| engine::drawing::verdict(drawing, &recorded, &window)) {
            Some(verdict) if verdict.status != Status::Fail => {}
            Some(verdict) if self.overwrite == Overwrite::Bare => {
                self.recording.findings.push(Finding::Differs(test, Box::new(verdict)))
            }
            _ => self.recording.changes.push((old, header + &crate::drawing::print(&window))),
        }
        Ok(())
    }

    /// The transcript's new text, if it changes. `locate` finds one of its lines in the spec.
    fn filled(
        &mut self,
        runner: &mut Runner,
        test: &'a Test,
        transcript: &Transcript,
        locate: &dyn Fn(usize) -> Range<usize>,
    ) -> Result<Option<String>, Fault> {
        let findings = &mut self.recording.findings;
        let (mut bodies, mut difference) = (Vec::new(), None);
        for (index, fill) in
            runner.retrying(|runner| fill(runner, test, &transcript.steps))?.into_iter().enumerate()
        {
            let step = &transcript.steps[index];
            match fill {
                Fill::Keep => {}
                Fill::Write(lines, _) if step.bare || self.overwrite == Overwrite::All => {
                    bodies.push((index, lines))
                }
                Fill::Write(_, verdict) => drop(difference.get_or_insert(verdict)),
                Fill::Refuse(why, mend) => {
                    findings.push(Finding::Refused(
                        runner.spec.document.error(locate(step.line), why).help(mend),
                    ));
                    return Ok(None);
                }
            }
        }
        findings.extend(difference.map(|verdict| Finding::Differs(test, verdict)));
        if bodies.is_empty() {
            return Ok(None);
        }
        findings.push(Finding::Filled(test, bodies.len()));
        if let Some(line) =
            bodies.iter().flat_map(|body| &body.1).find(|line| line.starts_with("=> <"))
        {
            findings.push(Finding::Remark(format!(
                "“{}”: `{line}` checks only the type. Add steps that look inside it.",
                test.name
            )));
        }
        Ok(Some(edit::replace_bodies(transcript, &bodies, test.matching.mode == Mode::Exact)))
    }
}

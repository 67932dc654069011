//! `gradelark similar`

use std::path::{Path, PathBuf};

use clap::Args;

use super::{Exit, Format, print, say};
use crate::class::SIMILAR;
use crate::diagnostic::Diagnostic;
use crate::fault::Problem;
use crate::files::write_output;
use crate::report;
use crate::similarity::{Collection, Findings, LISTED, MARK_OF_A_PAGE, Pair, page, read_starter};
use crate::text::{count, list_some};

/// How many pairs a terminal gets, and how many members of a cluster.
const MOST_PRINTED: usize = 15;
const MOST_CLUSTERS: usize = 5;

#[derive(Args)]
pub struct Similar {
    /// A results folder, a folder with an entry for each student, or the zip that an LMS gives
    source: PathBuf,
    /// Code that students were given: a file, a folder, a zip, a spec or a lab; may be repeated
    #[arg(long, value_name = "STARTER")]
    ignore: Vec<PathBuf>,
    /// The work of a past class, in any form that SOURCE may have; may be repeated
    #[arg(long, value_name = "PATH")]
    archive: Vec<PathBuf>,
    /// A table of the class whose `team` column says who worked together [default: the one that `grade` had]
    #[arg(long, value_name = "FILE")]
    roster: Option<PathBuf>,
    /// List every pair, however unlike
    #[arg(long)]
    all: bool,
    /// Where to write the page [default: similar.html, in the results folder or else here]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// How to print the pairs
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

impl Similar {
    pub(super) fn run(&self) -> Result<Exit, Problem> {
        let Collection { title, works, starters, notes, graded } = self.collect()?;
        // A script that asks for JSON expects no file in its own folder.
        let is_here = graded.is_none() && self.format == Format::Text;
        let out = self.out.clone().or(is_here.then(|| SIMILAR.into()));
        out.as_deref().map(|out| refuse_to_overwrite(out, self.out.is_some())).transpose()?;
        let mut findings = Findings::new(works, &starters, notes, self.all)?;
        if out.is_some() || graded.is_some() {
            findings.examine()?;
        }
        let mut written = out.clone();
        if let Some(out) = out {
            write_output(&out, page(&title, &findings).as_bytes()).map_err(|error| {
                Diagnostic::new(format!(
                    "cannot write {}: {error}; choose another --out",
                    out.display()
                ))
            })?;
        } else if let Some((class, works)) = graded {
            class.save_similarity_page(&page(&title, &findings), &works)?;
            written = Some(self.source.join(SIMILAR));
        }
        match self.format {
            Format::Text => say(&self.lines(&findings, &written.unwrap_or_default()))?,
            Format::Json => print(&report::json(&findings.json()))?,
        }
        Ok(Exit::Success)
    }

    fn collect(&self) -> Result<Collection, Problem> {
        let starters: Vec<_> =
            self.ignore.iter().map(|it| read_starter(it)).collect::<Result<_, _>>()?;
        let page = self.out.clone().unwrap_or(SIMILAR.into());
        let named = self.ignore.iter().chain(&self.archive).chain(&self.roster).cloned();
        let left_out = Vec::from_iter(named.chain([page]));
        let mut all =
            Collection::of_class(&self.source, starters, self.roster.as_deref(), &left_out)?;
        let class = all.works.len();
        self.archive.iter().try_for_each(|archive| all.add_archive(archive))?;
        if class == 0 || all.works.len() == 1 {
            let (source, found) = (self.source.display(), count(class, "submission"));
            let problem = format!(
                "{source} holds {found} to compare; name a results folder, or a folder or zip with an entry for each student"
            );
            let problem = Diagnostic::new(problem);
            return Err(match all.notes.first() {
                Some(note) => problem.help(note).into(),
                None => problem.into(),
            });
        }
        Ok(all)
    }

    fn lines(&self, findings: &Findings, page: &Path) -> Vec<String> {
        let mut lines = vec![format!("Compared {}.", findings.scope()), String::new()];
        lines.extend(findings.notes.iter().flat_map(|note| [note.clone(), String::new()]));
        let most = if self.all { usize::MAX } else { MOST_PRINTED };
        for (index, &Pair { a, b, score }) in findings.pairs.iter().enumerate().take(most) {
            let shared = findings.summary(index).map(|it| format!(": {it}")).unwrap_or_default();
            lines.push(format!(
                "  {score:.2}  {} and {}{shared}",
                findings.label(a),
                findings.label(b)
            ));
        }
        match findings.pairs.len() {
            0 => lines.push(format!("No pair has a score of {LISTED} or more.")),
            total if total > most => lines.push(format!(
                "  and {}, which --format json lists",
                count(total - most, "more pair")
            )),
            _ => {}
        }
        lines.extend((!findings.clusters.is_empty()).then(String::new));
        for cluster in findings.clusters.iter().take(MOST_CLUSTERS) {
            let names = Vec::from_iter(cluster.iter().map(|work| findings.label(*work)));
            let names = list_some(&names, MOST_PRINTED);
            lines.push(format!("A cluster of {}: {names}", cluster.len()));
        }
        let more = findings.clusters.len().saturating_sub(MOST_CLUSTERS);
        lines.extend((more > 0).then(|| format!("and {}", count(more, "more cluster"))));
        let last =
            format!("A score is evidence, not a verdict. Read the sources in {}.", page.display());
        [lines, vec![String::new(), last]].concat()
    }
}

/// An earlier page may be replaced, and so may any web page that `is_named` by the user.
fn refuse_to_overwrite(out: &Path, is_named: bool) -> Result<(), Diagnostic> {
    let old = if out.is_file() { std::fs::read(out).unwrap_or_default() } else { Vec::new() };
    let is_meant = is_named && out.extension().is_some_and(|ending| ending == "html");
    if old.is_empty() || is_meant || String::from_utf8_lossy(&old).contains(MARK_OF_A_PAGE) {
        return Ok(());
    }
    let out = out.display();
    Err(format!("{out} is not gradelark's, and would be overwritten; choose another --out").into())
}

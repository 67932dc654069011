//! What a comparison has found, for the terminal, the JSON and the page.

use std::collections::BTreeMap;

use serde::Serialize;

use super::clusters::{self, Links};
use super::comparison::Comparison;
use super::matches::{self, Matches};
use super::pairs::{LISTED, Pair};
use super::work::{Texts, Work};
use crate::diagnostic::Diagnostic;
use crate::fault::{Fault, Problem};
use crate::parallel;
use crate::sandbox::check_interrupt;
use crate::text::count;

/// Past this, the list of every pair would hold gigabytes.
const MOST_FOR_ALL: usize = 3000;
/// How many pairs are shown with their sources, and how much text those may be.
const MOST_EXAMINED: usize = 500;
const MOST_EXAMINED_BYTES: usize = 16 << 20;
/// With fewer, a class says little of what is rare.
const SMALL_CLASS: usize = 6;

pub struct Findings {
    pub(super) comparison: Comparison,
    /// The most alike first.
    pub pairs: Vec<Pair>,
    /// Of the pairs that have been examined, by their indexes.
    pub(super) matches: BTreeMap<usize, Matches>,
    pub clusters: Vec<Vec<usize>>,
    is_too_small: bool,
    pub notes: Vec<String>,
}

#[derive(Serialize)]
struct Json<'a> {
    pairs: Vec<JsonPair<'a>>,
    clusters: Vec<Vec<&'a str>>,
    too_small: bool,
    notes: &'a [String],
}

#[derive(Serialize)]
struct JsonPair<'a> {
    a: &'a str,
    b: &'a str,
    score: f64,
}

impl Findings {
    /// `notes` are those on what was left out.
    pub fn new(
        works: Vec<Work>,
        starters: &[Texts],
        notes: Vec<String>,
        lists_all: bool,
    ) -> Result<Self, Problem> {
        if lists_all && works.len() > MOST_FOR_ALL {
            let problem = format!("--all is for at most {MOST_FOR_ALL} submissions; leave it out");
            return Err(Diagnostic::new(problem).into());
        }
        let comparison = Comparison::new(works, starters)?;
        let scores = comparison.scores();
        let pairs = if lists_all { scores.all()? } else { scores.listed()? };
        let clusters = clusters::find(comparison.works.len(), &pairs);
        let is_too_small = comparison.is_task_too_small();
        let notes = [cautions(&comparison, is_too_small), notes].concat();
        Ok(Self { comparison, pairs, matches: BTreeMap::new(), clusters, is_too_small, notes })
    }

    /// Finds the matches of as many pairs as a page can hold.
    pub fn examine(&mut self) -> Result<(), Fault> {
        let chosen = worth_examining(&self.comparison.works, &self.pairs);
        let found = parallel::map(chosen.len(), parallel::usual_jobs(), |(): &mut (), index| {
            check_interrupt().map(|()| matches::find(&self.comparison, self.pairs[chosen[index]]))
        })?;
        self.matches = chosen.into_iter().zip(found).collect();
        Ok(())
    }

    pub fn label(&self, work: usize) -> &str {
        &self.comparison.works[work].label
    }

    /// Such as "40 submissions, and 120 from past classes".
    pub fn scope(&self) -> String {
        let works = &self.comparison.works;
        match works.iter().filter(|work| work.is_archived).count() {
            0 => count(works.len(), "submission"),
            old => {
                format!("{}, and {old} from past classes", count(works.len() - old, "submission"))
            }
        }
    }

    /// What the pair with this index shares, if it has been examined.
    pub fn summary(&self, pair: usize) -> Option<&str> {
        Some(&self.matches.get(&pair)?.summary)
    }

    pub fn json(&self) -> impl Serialize {
        let id = |work: &usize| self.comparison.works[*work].id.as_str();
        let pair = |Pair { a, b, score }: &Pair| JsonPair { a: id(a), b: id(b), score: *score };
        Json {
            pairs: self.pairs.iter().map(pair).collect(),
            clusters: self.clusters.iter().map(|all| all.iter().map(id).collect()).collect(),
            too_small: self.is_too_small,
            notes: &self.notes,
        }
    }
}

/// Indexes of pairs. Those that add nobody to a cluster come last, or one large cluster would crowd out all else.
fn worth_examining(works: &[Work], pairs: &[Pair]) -> Vec<usize> {
    let mut links = Links::new(works.len());
    let listed = 0..pairs.partition_point(|pair| pair.score >= LISTED);
    let (linking, others): (Vec<_>, Vec<_>) = listed.partition(|index| links.add(&pairs[*index]));
    let mut bytes = 0;
    let fits = |index: &usize| {
        let Pair { a, b, .. } = pairs[*index];
        let texts = works[a].files.values().chain(works[b].files.values());
        bytes += texts.map(String::len).sum::<usize>();
        bytes <= MOST_EXAMINED_BYTES
    };
    linking.into_iter().chain(others).take(MOST_EXAMINED).take_while(fits).collect()
}

fn cautions(comparison: &Comparison, is_too_small: bool) -> Vec<String> {
    let mut cautions = Vec::new();
    if is_too_small {
        cautions.push("This task is too small to tell, or its solutions too uniform: most students wrote little that the others did not. So honest work can look the same. Go by shared comments, odd constants and wrong answers, and not by the score.".to_owned());
    }
    if comparison.works.len() < SMALL_CLASS {
        cautions.push("With so few submissions, ordinary code looks rare. It helps to add a past class, with --archive.".into());
    }
    if comparison.is_class_much_alike() {
        cautions.push("Most of the class has much the same code, which therefore does not count. The task may have few solutions, or the code may be a starter that --ignore has not named. But if most copied from one source, no pair shows it.".into());
    }
    cautions
}

//! The page of pairs, for staff. Its script draws each pair's sources from data that the page holds.

use std::collections::BTreeMap;

use askama::Template;
use serde::Serialize;

use super::findings::Findings;
use super::matches::{Match, Matches};
use super::pairs::LISTED;
use crate::hash::Hash;
use crate::text::{count, visible};

/// Every such page has this near its start.
pub const MARK_OF_A_PAGE: &str = "<title>Who resembles whom";

const SCRIPT: &str = include_str!("page.js");

#[derive(Template)]
#[template(path = "similarity/page.html")]
struct Page<'a> {
    title: &'a str,
    findings: &'a Findings,
    rows: Vec<Row>,
    /// How many more pairs are alike than the page has room for.
    more: usize,
    clusters: Vec<Vec<String>>,
    data: String,
    /// It lets the one script run. It is a hash of all that students wrote, so none of them can have it.
    nonce: Hash,
}

struct Row {
    score: f64,
    names: [String; 2],
    summary: String,
    is_slight: bool,
}

#[derive(Serialize)]
struct Data<'a> {
    pairs: Vec<([usize; 2], &'a [Match])>,
    works: BTreeMap<usize, Vec<File>>,
}

#[derive(Serialize)]
struct File {
    name: String,
    lines: Vec<String>,
    /// The indexes of the lines that the starter has.
    given: Vec<usize>,
}

pub fn page(title: &str, findings: &Findings) -> String {
    let both = |pair: usize| [findings.pairs[pair].a, findings.pairs[pair].b];
    let mut works = BTreeMap::new();
    for work in findings.matches.keys().flat_map(|pair| both(*pair)) {
        works.entry(work).or_insert_with(|| files(findings, work));
    }
    let name = |work: usize| visible(findings.label(work));
    let row = |(&pair, matches): (&usize, &Matches)| Row {
        score: findings.pairs[pair].score,
        names: both(pair).map(name),
        summary: matches.summary.clone(),
        is_slight: both(pair).iter().any(|work| findings.comparison.is_slight(*work)),
    };
    let rows = Vec::from_iter(findings.matches.iter().map(row));
    let pairs = findings.matches.iter().map(|(pair, it)| (both(*pair), &it.shown[..])).collect();
    let more = findings.pairs.partition_point(|pair| pair.score >= LISTED) - rows.len();
    let clusters = findings.clusters.iter().map(|all| all.iter().copied().map(name).collect());
    let data = serde_json::to_string(&Data { pairs, works }).expect("it is plain data");
    // Inside a script element, only `<` can begin anything that is not its text.
    let data = data.replace('<', "\\u003c");
    let nonce = Hash::of(&data);
    Page { title, findings, rows, more, clusters: clusters.collect(), data, nonce }.to_string()
}

fn files(findings: &Findings, work: usize) -> Vec<File> {
    let file = |(path, text): (&String, &String)| {
        let is_given = findings.comparison.background.given_among(text);
        let line = |line: &str| line.split('\t').map(visible).collect::<Vec<_>>().join("\t");
        File {
            name: visible(path),
            lines: text.lines().map(line).collect(),
            given: (0..is_given.len()).filter(|line| is_given[*line]).collect(),
        }
    };
    findings.comparison.works[work].files.iter().map(file).collect()
}

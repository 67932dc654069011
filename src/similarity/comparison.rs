//! Compares a class: from each submission's fingerprints to the pairs that are alike.

use std::collections::{HashMap, HashSet};

use super::census::Census;
use super::code::{Background, Code, defined_names, line_key};
use super::fingerprints::{self, Fingerprint};
use super::pairs::Scores;
use super::score::{ENOUGH_STRUCTURE, Profile};
use super::work::{Texts, Work};
use crate::fault::Fault;
use crate::parallel;
use crate::sandbox::check_interrupt;

/// How many submissions show which names the assignment asks for.
const SAMPLE: usize = 40;
/// In tokens, which is about ten lines.
const SMALL_TASK: usize = 80;

pub struct Comparison {
    pub works: Vec<Work>,
    pub background: Background,
    pub census: Census,
    profiles: Vec<Profile>,
    /// How many tokens each student wrote.
    sizes: Vec<usize>,
}

impl Comparison {
    pub fn new(works: Vec<Work>, starters: &[Texts]) -> Result<Self, Fault> {
        let mut background = Background { entries: usual_names(&works), ..Background::default() };
        background.entries.extend(starters.iter().flat_map(defined_names));
        // These cover a starter that has been renamed or laid out anew, and its lines the rest.
        let given = starters.iter().map(|files| Code::read(files, &background));
        let given = given.flat_map(|code| fingerprints::all(&code, &[]));
        let given: HashSet<Fingerprint> = given.map(|(fingerprint, _)| fingerprint).collect();
        let lines = starters.iter().flat_map(Texts::values).flat_map(|text| text.lines());
        background.given_lines = lines.map(line_key).collect();

        let jobs = parallel::usual_jobs();
        let read = parallel::map(works.len(), jobs, |(): &mut (), index| {
            check_interrupt()?;
            let code = Code::read(&works[index].files, &background);
            let mut prints = fingerprints::all(&code, &works[index].mistakes);
            prints.retain(|(fingerprint, _)| !given.contains(fingerprint));
            Ok((prints, code.size()))
        })?;
        let (prints, sizes): (Vec<_>, Vec<_>) = read.into_iter().unzip();
        let census = Census::take(&works, &prints);
        let profiles = parallel::map(works.len(), jobs, |(): &mut (), index| {
            check_interrupt().map(|()| Profile::new(&prints[index], &census))
        })?;
        Ok(Self { works, background, census, profiles, sizes })
    }

    pub fn scores(&self) -> Scores<'_> {
        Scores { works: &self.works, profiles: &self.profiles, census: &self.census }
    }

    /// Whether someone else could well have written the same by chance.
    pub fn is_slight(&self, work: usize) -> bool {
        self.sizes[work] < SMALL_TASK || self.profiles[work].structure() < ENOUGH_STRUCTURE
    }

    /// Whether most of those who wrote anything wrote too little to tell.
    pub fn is_task_too_small(&self) -> bool {
        let (slight, others): (Vec<_>, Vec<_>) = self
            .class()
            .filter(|work| self.sizes[*work] > 0)
            .partition(|work| self.is_slight(*work));
        slight.len() >= others.len()
    }

    /// Whether most have written plenty, and yet little that is rare.
    pub fn is_class_much_alike(&self) -> bool {
        let is_usual = |work: &usize| self.sizes[*work] >= SMALL_TASK && self.is_slight(*work);
        self.class().filter(is_usual).count() * 2 > self.class().count()
    }

    /// The indexes of the works that are not of a past class.
    fn class(&self) -> impl Iterator<Item = usize> {
        (0..self.works.len()).filter(|work| !self.works[*work].is_archived)
    }
}

/// The names that most of the class defines.
fn usual_names(works: &[Work]) -> HashSet<String> {
    let class = Vec::from_iter(works.iter().filter(|work| !work.is_archived));
    let sample = class.iter().step_by(class.len().div_ceil(SAMPLE).max(1));
    let (total, mut counts) = (sample.len(), HashMap::<String, usize>::new());
    for name in sample.flat_map(|work| defined_names(&work.files)) {
        *counts.entry(name).or_default() += 1;
    }
    counts.into_iter().filter(|(_, count)| count * 2 > total).map(|(name, _)| name).collect()
}

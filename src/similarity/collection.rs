//! Gathers the submissions that are to be compared, from downloads and results folders.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::reading::{Found, from_download, from_results};
use super::work::{self, MAX_FILE_BYTES, Texts, Work, is_source};
use crate::class::GradedWorks;
use crate::diagnostic::Diagnostic;
use crate::fault::Problem;
use crate::hash::Hash;
use crate::lms::{DownloadWithoutSpec, Roster, Student, read_list, squash};
use crate::parallel;
use crate::sandbox::check_interrupt;
use crate::text::{list_some, show_bytes};

/// How many names a note lists.
const MOST_NAMED: usize = 10;
/// What a roster may say of someone who worked alone. The last is Moodle's.
const NO_TEAM: [&str; 8] =
    ["", "none", "no", "na", "solo", "individual", "nogroup", "defaultgroup"];

#[derive(Default)]
pub struct Collection {
    pub title: String,
    /// The class comes first.
    pub works: Vec<Work>,
    pub starters: Vec<Texts>,
    /// What was left out, and why.
    pub notes: Vec<String>,
    /// The results folder that the class is from, with the hash of each submission.
    pub graded: Option<(GradedWorks, Vec<Hash>)>,
}

impl Collection {
    /// `left_out` may lie among the submissions without being one.
    pub fn of_class(
        source: &Path,
        starters: Vec<Texts>,
        roster: Option<&Path>,
        left_out: &[PathBuf],
    ) -> Result<Self, Problem> {
        let read = |path| Roster::parse(&read_list(path)?).map_err(|it| it.context(path.display()));
        let mut roster = roster.map(read).transpose()?;
        let is_roster_named = roster.is_some();
        let mut all = Self { title: name_of(source), starters, ..Self::default() };
        let (students, found) = match GradedWorks::open(source)? {
            Some(graded) => {
                all.title = graded.title().to_owned();
                all.starters.extend(graded.starter());
                if all.starters.is_empty() {
                    all.notes.push("These results have no copy of the starter. Run `gradelark grade` again, or give --ignore.".into());
                }
                if roster.is_none() {
                    roster = graded.roster()?;
                }
                let (found, hashes) = from_results(&graded)?.into_iter().unzip();
                let students = graded.students();
                all.graded = Some((graded, hashes));
                (students, found)
            }
            None => all.read_download(source, left_out, false)?,
        };
        let teams = all.teams(&students, roster.as_ref());
        if is_roster_named && teams.iter().all(Option::is_none) {
            all.notes.push("The roster puts none of these students in a team. It needs their ids, and a column `team`.".into());
        }
        let named = students.iter().zip(teams).zip(found).map(|((student, team), mut found)| {
            (found.work.id, found.work.label) = (student.id.clone(), student.label());
            found.work.team = team;
            found
        });
        all.add(named.collect());
        Ok(all)
    }

    /// Its students are named after it, as in `2025/ada`.
    pub fn add_archive(&mut self, path: &Path) -> Result<(), Problem> {
        let (students, found) = match GradedWorks::open(path)? {
            Some(graded) => {
                self.starters.extend(graded.starter());
                (graded.students(), from_results(&graded)?.into_iter().map(|it| it.0).collect())
            }
            // A zip of one folder is a class that was packed with the folder around it.
            None => self.read_download(path, &[], path.is_dir())?,
        };
        let is_taken =
            |name: &String| self.works.iter().any(|work| work.id.starts_with(&format!("{name}/")));
        let name = Some(name_of(path)).filter(|name| !is_taken(name));
        let name = name.unwrap_or_else(|| path.display().to_string());
        if is_taken(&name) {
            return Err(Diagnostic::new(format!("--archive names {name} twice; remove one")).into());
        }
        let named = students.iter().zip(found).map(|(student, mut found): (_, Found)| {
            found.work.id = format!("{name}/{}", student.id);
            found.work.label = format!("{name}/{}", student.label());
            found.work.team = student.joint_work.as_ref().map(|team| format!("{name}/{team}"));
            found.work.is_archived = true;
            found
        });
        let before = self.works.len();
        self.add(named.collect());
        if self.works.len() == before {
            let problem = format!(
                "{} holds no submission to compare; name a folder or a zip with an entry for each student",
                path.display()
            );
            return Err(Diagnostic::new(problem).into());
        }
        Ok(())
    }

    fn read_download(
        &mut self,
        path: &Path,
        left_out: &[PathBuf],
        may_be_single: bool,
    ) -> Result<(Vec<Student>, Vec<Found>), Problem> {
        if path.is_file() && is_source(&path.to_string_lossy()) {
            let problem =
                format!("{} is one file; put it in a folder, and name that", path.display());
            return Err(Diagnostic::new(problem).into());
        }
        let beside = std::fs::read_dir(path).into_iter().flatten().flatten().map(|it| it.path());
        let results = beside.filter(|folder| GradedWorks::is_in(folder));
        let left_out = Vec::from_iter(results.chain(left_out.iter().cloned()));
        let download = DownloadWithoutSpec::open(path, &left_out, is_source, may_be_single)?;
        let unclaimed = download.unclaimed.iter().map(|file| file.path.clone());
        self.note("These files are nobody's, and were not compared", unclaimed.collect());
        let jobs = parallel::usual_jobs();
        let found = parallel::map(download.students.len(), jobs, |(): &mut (), index| {
            check_interrupt().map(|()| from_download(&download, index))
        })?;
        Ok((download.students, found))
    }

    /// For each student, what they share with those they worked with.
    fn teams(&mut self, students: &[Student], roster: Option<&Roster>) -> Vec<Option<String>> {
        let mut teams = Vec::from_iter(students.iter().map(|it| it.joint_work.clone()));
        let people = roster.iter().flat_map(|it| it.people.iter().zip(it.assign(students)));
        let listed = people.filter_map(|(person, student)| student.zip(person.group.as_ref()));
        let listed = listed.filter(|(_, group)| !NO_TEAM.contains(&squash(group).as_str()));
        let (mut seen, mut shared) = (BTreeSet::new(), BTreeSet::new());
        for (student, group) in BTreeMap::from_iter(listed) {
            teams[student] = Some(squash(group));
            shared.extend((!seen.insert(squash(group))).then(|| group.clone()));
        }
        let what =
            "By the roster, these are teams, whose members were not compared with each other";
        self.note(what, shared.into_iter().collect());
        teams
    }

    fn add(&mut self, found: Vec<Found>) {
        let (mut empty, mut large, first) = (Vec::new(), Vec::new(), self.works.len());
        for Found { mut work, too_large, problem } in found {
            let too_large = too_large.into_iter().chain(work::choose(&mut work.files));
            large.extend(too_large.map(|path| format!("{path} of {}", work.id)));
            let is_empty = work.files.is_empty();
            match problem {
                Some(why) if is_empty => {
                    self.notes.push(format!("{} was not compared: {why}.", work.label))
                }
                Some(why) => {
                    self.notes.push(format!("Part of {} was not compared: {why}.", work.label))
                }
                None => empty.extend(is_empty.then(|| work.label.clone())),
            }
            self.works.extend((!is_empty).then_some(work));
        }
        if let Some((ending, labels)) = work::read_misnamed_as_usual(&mut self.works[first..]) {
            let what =
                format!("These have no .{ending} file, so their text was read as if it were one");
            self.note(&what, labels);
        }
        self.note("These have no code or text that could be compared", empty);
        let limit = show_bytes(MAX_FILE_BYTES as u64);
        self.note(
            &format!("These files are over {limit} or are not text, and were left out"),
            large,
        );
    }

    fn note(&mut self, what: &str, names: Vec<String>) {
        if !names.is_empty() {
            self.notes.push(format!("{what}: {}.", list_some(&names, MOST_NAMED)));
        }
    }
}

fn name_of(path: &Path) -> String {
    let whole = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let name = if whole.is_dir() { whole.file_name() } else { whole.file_stem() };
    name.unwrap_or_default().to_string_lossy().into_owned()
}

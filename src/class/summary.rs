//! What an instructor should know about a class at a glance, for the terminal and the class page.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use super::marks::MARKS;
use super::moves::Move;
use super::publish::Changes;
use super::store::{FEEDBACK, GRADES, INDEX};
use super::{Class, State, StudentGrade, Tally};
use crate::result::{Status, show_points};
use crate::text::{count, visible};

/// How many names a line of the terminal gives.
const MOST_NAMES: usize = 12;

#[derive(Serialize)]
pub struct Overview {
    pub submissions: usize,
    pub mean: Option<f64>,
    pub median: Option<f64>,
    pub concerns: Vec<Concern>,
}

/// Something that needs the instructor, and the students or files that it is about.
#[derive(Serialize)]
pub struct Concern {
    pub text: String,
    pub names: Vec<String>,
}

/// How one test went, without the marks.
#[derive(Default)]
pub struct Outcome {
    pub passed: usize,
    pub failed: usize,
    pub skipped: usize,
}

#[derive(Serialize)]
pub struct Summary {
    format: u32,
    #[serde(flatten)]
    overview: Overview,
    /// `None` after a merge.
    tests: Option<Tally>,
    moved: Vec<Move>,
}

impl Outcome {
    pub fn of(class: &Class, test: usize) -> Self {
        let lines = || class.grades.iter().filter_map(|grade| grade.lines.get(test));
        let having = |status| lines().filter(|line| line.status == status).count();
        Self {
            passed: having(Status::Pass),
            failed: having(Status::Fail),
            skipped: having(Status::Skip),
        }
    }

    /// A test that two in three fail is as likely to be wrong as they are.
    pub fn is_suspect(&self) -> bool {
        self.failed >= 2 && self.failed >= 2 * self.passed
    }
}

impl Overview {
    pub fn of(class: &Class) -> Self {
        let mut scores: Vec<f64> = class.grades.iter().filter_map(|grade| grade.score).collect();
        scores.sort_by(f64::total_cmp);
        let middle = |upper: &f64| (upper + scores[(scores.len() - 1) / 2]) / 2.0;
        Self {
            submissions: class.record.entries.iter().filter(|entry| entry.has_work).count(),
            mean: scores.first().map(|_| scores.iter().sum::<f64>() / scores.len() as f64),
            median: scores.get(scores.len() / 2).map(middle),
            concerns: concerns(class),
        }
    }
}

fn concerns(class: &Class) -> Vec<Concern> {
    let those = |is_one: &dyn Fn(&StudentGrade) -> bool| -> Vec<String> {
        class.grades.iter().filter(|one| is_one(one)).map(|one| one.student.label()).collect()
    };
    let mut concerns = Vec::new();
    let mut add = |text: &str, names| concerns.push(Concern { text: text.to_owned(), names });
    let mut errors: BTreeMap<&str, BTreeSet<usize>> = BTreeMap::new();
    for group in &class.groups {
        let is_error = |student: &usize| class.grades[*student].lines[group.test].score.is_none();
        if group.members.iter().any(is_error) {
            let members = group.members.iter().copied().filter(is_error);
            errors.entry(&group.example.message).or_default().extend(members);
        }
    }
    for (message, students) in errors {
        let cause = message.split_once(": ").map_or("", |(_, cause)| cause).trim_end_matches('.');
        let names = students.iter().map(|student| class.grades[*student].student.label());
        add(&format!("No score, because the grader failed: {cause}."), names.collect());
    }
    for (index, test) in class.record.tests.iter().enumerate() {
        let outcome = Outcome::of(class, index);
        if outcome.is_suspect() && !test.bonus {
            let tried = outcome.failed + outcome.passed;
            let text = format!(
                "{} of {tried} fail “{}”. Check the test; `gradelark record --check` tries the reference.",
                outcome.failed, test.name
            );
            add(
                &text,
                those(&|one| one.lines.get(index).is_some_and(|line| line.status == Status::Fail)),
            );
        }
    }
    add("Handed in nothing.", those(&|one| one.state == State::Missing));
    let is_left_for_all = |test: usize| {
        let mut lines = class.grades.iter().filter_map(|one| one.lines.get(test));
        lines.all(|line| line.status == Status::Manual)
    };
    let is_usual: Vec<bool> = (0..class.record.tests.len()).map(is_left_for_all).collect();
    let is_undecided = |one: &StudentGrade| {
        one.lines.iter().zip(&is_usual).any(|(line, usual)| line.is_open && !usual)
    };
    add(
        "The grader could not judge part of the work, so a marker must. `review` says why.",
        those(&is_undecided),
    );
    add(
        "Their code was not fully confined: `gradelark doctor` says why.",
        those(&|one| !one.is_confined),
    );
    let mut remarks: BTreeMap<&str, Vec<String>> = BTreeMap::new();
    for grade in &class.grades {
        for remark in grade.doubts.iter().chain(&grade.student.notes) {
            remarks.entry(remark).or_default().push(grade.student.label());
        }
    }
    remarks.into_iter().for_each(|(remark, names)| add(remark, names));
    let unclaimed =
        class.record.unclaimed.iter().map(|file| format!("{} ({})", file.path, file.why));
    add("Files that belong to nobody.", unclaimed.collect());
    add(
        &format!("Marks in {MARKS} that match no student's test, and so do not count."),
        idle_marks(class),
    );
    concerns.retain(|concern| !concern.names.is_empty());
    concerns
}

fn idle_marks(class: &Class) -> Vec<String> {
    let entries = class.record.entries.iter().filter(|entry| entry.has_work);
    let students: BTreeSet<&String> = entries.map(|entry| &entry.student.id).collect();
    let is_known = |name: &String| class.record.tests.iter().any(|test| test.name == *name);
    (class.marks.all())
        .filter(|mark| !students.contains(&mark.student) || !mark.test.iter().all(is_known))
        .map(|mark| format!("{}: {}", mark.student, mark.test.as_deref().unwrap_or("comment")))
        .collect()
}

impl Summary {
    pub fn new(class: &Class, tests: Option<Tally>, changes: Changes) -> Self {
        let mut overview = Overview::of(class);
        if !changes.gone.is_empty() {
            let text = "No longer among the submissions. Their results and marks are kept.";
            overview.concerns.push(Concern { text: text.into(), names: changes.gone });
        }
        Self { format: crate::result::FORMAT, overview, tests, moved: changes.moves }
    }

    pub fn text(&self, class: &Class) -> String {
        let Overview { submissions, mean, median, concerns } = &self.overview;
        let mut lines =
            vec![format!("{}: {}", class.record.title, count(*submissions, "submission"))];
        lines.extend(self.tests.map(|tally| tally.to_string()));
        lines.extend(class.record.settings.late.describe());
        if let (Some(mean), Some(median)) = (mean, median) {
            let [mean, median, most] = [*mean, *median, class.record.max_score].map(show_points);
            lines.push(format!("Mean {mean}, median {median}, of {most}."));
        }
        if !self.moved.is_empty() {
            lines.extend([String::new(), format!("{} moved:", count(self.moved.len(), "score"))]);
            lines.extend(self.moved.iter().map(describe_move));
        }
        for Concern { text, names } in concerns {
            lines.extend([String::new(), text.clone()]);
            lines.extend(names.iter().take(MOST_NAMES).map(|name| format!("  - {name}")));
            let more = names.len().checked_sub(MOST_NAMES).filter(|more| *more > 0);
            lines.extend(more.map(|more| format!("  and {more} more, in {INDEX}")));
        }
        lines.push(String::new());
        for (what, name) in [("Grades", GRADES), ("Class page", INDEX), ("Feedback", FEEDBACK)] {
            lines.push(format!("{what:11}{}", class.store.path(name).display()));
        }
        let open =
            class.grades.iter().flat_map(|one| &one.lines).filter(|line| line.is_open).count();
        if open > 0 {
            let folder = class.store.folder.to_string_lossy();
            let folder = shlex::try_quote(&folder).unwrap_or_default();
            lines.push(format!("{} to mark: gradelark review {folder}", count(open, "line")));
        }
        lines.iter().map(|line| crate::text::log_line(line)).collect()
    }
}

fn describe_move(moved: &Move) -> String {
    let change = |from: Option<f64>, to: Option<f64>| {
        [from, to].map(|score| score.map_or("none".into(), show_points)).join(" → ")
    };
    let parts =
        moved.parts.iter().map(|part| format!("{}: {}", part.name, change(part.from, part.to)));
    let parts = parts.collect::<Vec<_>>().join("; ");
    let parts = if parts.is_empty() { parts } else { format!("  ({parts})") };
    format!("  - {}  {}{parts}", visible(&moved.student), change(moved.from, moved.to))
}

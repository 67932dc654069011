//! The grades of a class, as a file that an LMS takes.

mod column;
mod fill;
mod minimal;
mod numbers;

use std::fmt;
use std::path::Path;

use super::sheet::Sheet;
use super::{Class, Source, Standing, State, Student};

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub enum Lms {
    Canvas,
    Moodle,
    Blackboard,
    Brightspace,
}

pub struct Export<'a> {
    pub class: &'a Class,
    pub lms: Lms,
    pub column: Option<&'a str>,
    /// Whether those who handed in nothing get 0.
    pub zeroes_missing: bool,
    /// Whether the points so far go out while a manual line is open.
    pub is_partial: bool,
}

#[derive(Default)]
pub struct Upload {
    pub contents: Vec<u8>,
    /// The header of the column that was filled in.
    pub column: String,
    pub grades: usize,
    pub remarks: Vec<String>,
    /// Sorted by topic.
    pub mentions: Vec<Mention>,
}

pub struct Mention {
    pub topic: Topic,
    pub text: String,
}

/// Why someone is named.
#[derive(Clone, Copy, Eq, Ord, PartialEq, PartialOrd)]
pub enum Topic {
    Replaced,
    MatchedByName,
    Excused,
    OverMaximum,
    Partial,
    NoStudent,
    Missing,
    Zeroed,
    Doubt,
    ZeroWithheld,
    Locked,
    NoRow,
    Manual,
    Unmarked,
    Error,
}

impl Export<'_> {
    pub fn upload(&self, gradebook: Option<&Path>) -> Result<Upload, String> {
        let mut upload = match gradebook {
            Some(path) => fill::fill(self, &Sheet::read(path)?)
                .map_err(|problem| format!("{}: {problem}", path.display()))?,
            None => minimal::write(self)?,
        };
        for standing in &self.class.standings {
            for doubt in &standing.doubts {
                upload.mention_with(Topic::Doubt, &standing.student, doubt);
            }
        }
        upload.mentions.sort_by_key(|mention| mention.topic);
        Ok(upload)
    }

    /// The points of someone who handed in work, if they may go out.
    fn points(&self, standing: &Standing, student: &Student, upload: &mut Upload) -> Option<f64> {
        let is_untouched = standing.lines.iter().all(|line| line.is_open);
        let (topic, points) = match (standing.state, standing.score) {
            (State::Manual, _) if is_untouched => (Topic::Unmarked, None),
            (State::Graded, Some(points)) => return Some(points),
            (State::Manual, Some(points)) if self.is_partial => (Topic::Partial, Some(points)),
            (State::Manual, _) => (Topic::Manual, None),
            (State::Missing, _) => (Topic::Missing, None),
            (State::Error | State::Graded, _) => (Topic::Error, None),
        };
        upload.mention(topic, student);
        points
    }
}

impl Upload {
    /// Whether every grade that should go out did.
    pub fn is_complete(&self) -> bool {
        self.mentions.iter().all(|mention| mention.topic < Topic::ZeroWithheld)
    }

    fn mention(&mut self, topic: Topic, student: &Student) {
        self.mentions.push(Mention { topic, text: student.label() });
    }

    fn mention_with(&mut self, topic: Topic, student: &Student, detail: &str) {
        self.mentions.push(Mention { topic, text: format!("{}: {detail}", student.label()) });
    }
}

impl Topic {
    pub fn heading(self) -> &'static str {
        match self {
            Topic::Replaced => "An earlier grade was replaced",
            Topic::MatchedByName => "Matched by name, as no id fits",
            Topic::Excused => "Excused in the gradebook, and left so",
            Topic::OverMaximum => "Over the maximum",
            Topic::Partial => "Exported with the points so far, as a manual line is open",
            Topic::NoStudent => "Rows that match no submission, left as they were",
            Topic::Missing => "Handed in nothing, left as they were",
            Topic::Zeroed => "Given 0, as no submission was found",
            Topic::Doubt => "Check before you upload",
            Topic::ZeroWithheld => "Not given 0, as they may have handed in work",
            Topic::Locked => {
                "Not exported, as the grade is locked; unlock it and download the file again"
            }
            Topic::NoRow => {
                "Not exported, as no single row matches; give `grade` a --roster with their ids"
            }
            Topic::Manual => {
                "Not exported, as a manual line is open; mark it in `review`, or add --partial"
            }
            Topic::Unmarked => {
                "Not exported, as no test could be graded; mark the work in `review`"
            }
            Topic::Error => "Not exported, as grading ended in an error; mend it and grade again",
        }
    }
}

impl Lms {
    fn source(self) -> Source {
        match self {
            Lms::Canvas => Source::Canvas,
            Lms::Moodle => Source::Moodle,
            Lms::Blackboard => Source::Blackboard,
            Lms::Brightspace => Source::Brightspace,
        }
    }

    /// The file to give as `--gradebook`.
    fn gradebook(self) -> &'static str {
        match self {
            Lms::Canvas => "the gradebook (Grades, Export)",
            Lms::Moodle => {
                "the assignment's grading worksheet, in English (Grading action, Download grading worksheet)"
            }
            Lms::Blackboard => "the Grade Center (Work Offline, Download)",
            Lms::Brightspace => {
                "the grades as a CSV file with Points grade, Last name and First name (Grades, Export)"
            }
        }
    }
}

impl fmt::Display for Lms {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.source().fmt(formatter)
    }
}

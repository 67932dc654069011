//! The file to upload, and what the instructor should know about it.

use crate::lms::Student;

#[derive(Default)]
pub struct Upload {
    pub contents: Vec<u8>,
    /// The header of the column that was filled in.
    pub column: String,
    /// How many grades were written.
    pub grades: usize,
    pub remarks: Vec<String>,
    /// Sorted by topic.
    pub mentions: Vec<Mention>,
}

/// A student, a file or a mark that the instructor is told about.
pub struct Mention {
    pub topic: Topic,
    pub text: String,
}

/// Why someone is named. From `ZeroWithheld` on, each means that a grade did not go out.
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
    Unclaimed,
    StrayComment,
    Doubt,
    ZeroWithheld,
    NoName,
    NotInCourse,
    Flagged,
    NewerWork,
    LateTwice,
    ChangedMeanwhile,
    StrayScore,
    Held,
    Anonymous,
    Locked,
    NoRow,
    Manual,
    Unmarked,
    Error,
}

impl Upload {
    /// Whether every grade that should go out did.
    pub fn is_complete(&self) -> bool {
        self.mentions.iter().all(|mention| mention.topic < Topic::ZeroWithheld)
    }

    /// Adds a remark on the whole upload, unless it was made before.
    pub(super) fn remark(&mut self, remark: String) {
        if !self.remarks.contains(&remark) {
            self.remarks.push(remark);
        }
    }

    pub(in crate::lms) fn mention(&mut self, topic: Topic, student: &Student) {
        self.mentions.push(Mention { topic, text: student.label() });
    }

    pub(in crate::lms) fn mention_with(&mut self, topic: Topic, student: &Student, detail: &str) {
        self.mentions.push(Mention { topic, text: format!("{}: {detail}", student.label()) });
    }
}

impl Topic {
    /// `is_push` is whether the grades go straight to the LMS, and not to a file.
    pub fn heading(self, is_push: bool) -> String {
        let held = |why| format!("Not {}, as {why}", if is_push { "sent" } else { "exported" });
        let heading = match self {
            Topic::Replaced => "An earlier grade was replaced",
            Topic::MatchedByName => "Matched by name, as no id fits",
            Topic::Excused => "Excused in the gradebook, and left so",
            Topic::OverMaximum => "Over the maximum",
            Topic::Partial => "Exported with the points so far, as a manual line is open",
            Topic::NoStudent => "Rows that match no submission, left as they were",
            Topic::Missing => "Handed in nothing, left as they were",
            Topic::Zeroed => "Given 0, as no submission was found",
            Topic::Unclaimed => "Files that belong to nobody, and were not graded",
            Topic::StrayComment => "Comments that match no student's test, and were left out",
            Topic::StrayScore => {
                "Marks that match no student's test; correct or remove them in marks.toml"
            }
            Topic::Held => return held("one of those marks is theirs"),
            Topic::Anonymous => {
                return held(
                    "the work is anonymous; download it again once the names are shown, and grade that",
                );
            }
            Topic::Doubt if is_push => "Check before you send",
            Topic::Doubt => "Check before you upload",
            Topic::ZeroWithheld => "Not given 0, as they may have handed in work, or may yet",
            Topic::NoName => {
                "Not in the zip, as the name that the LMS wants for their file is not known"
            }
            Topic::NotInCourse => "Not sent, as Canvas does not list them for this assignment",
            Topic::Flagged => {
                "Not sent, as a mark may be out of date; confirm or change it in `review`"
            }
            Topic::NewerWork => "Not sent, as Canvas has news of them; pull and grade again",
            Topic::LateTwice => {
                "Not sent, as Canvas would take off for lateness too; grade again with --penalty none, or turn Canvas's late policy off"
            }
            Topic::ChangedMeanwhile => {
                "Not sent, as the grade was changed in Canvas; to replace it, add --overwrite or --overwrite=ID"
            }
            Topic::Locked => {
                return held("the grade is locked; unlock it and download the file again");
            }
            Topic::NoRow => {
                return held("no single row matches; give `grade` a --roster with their ids");
            }
            Topic::Manual if is_push => return held("a manual line is open; mark it in `review`"),
            Topic::Manual => {
                return held("a manual line is open; mark it in `review`, or add --partial");
            }
            Topic::Unmarked => return held("no test could be graded; mark the work in `review`"),
            Topic::Error => return held("grading ended in an error; mend it and grade again"),
        };
        heading.into()
    }
}

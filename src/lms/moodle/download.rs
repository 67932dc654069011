//! The download: `<name>_<participant id>_assignsubmission_<plugin>_`, as a folder or before a file's name.

use std::collections::BTreeMap;

use crate::lms::download::{Attempt, Found, Level, is_number};

/// What the name of an item in the download says.
#[derive(Debug, PartialEq)]
struct Name<'a> {
    /// A student or a team.
    owner: &'a str,
    id: &'a str,
    plugin: &'a str,
    file: &'a str,
}

pub fn read(level: &Level) -> Option<Found> {
    // A team's id can equal that of a participant who is in no team, so the name counts too.
    let mut attempts: BTreeMap<(&str, &str), Attempt> = BTreeMap::new();
    for (name, item) in level.recognise(parse)? {
        let Attempt { student, share } = attempts.entry((name.id, name.owner)).or_default();
        student.name = Some(name.owner.replace('_', " "));
        if name.plugin == "onlinetext" {
            student.notes = vec!["Online text was handed in. Read it in Moodle.".into()];
        }
        let file = if item.is_folder || !name.file.is_empty() { name.file } else { name.plugin };
        share.parts.extend(level.parts(item, file));
    }
    let mut uses: BTreeMap<&str, usize> = BTreeMap::new();
    for (id, _) in attempts.keys() {
        *uses.entry(id).or_default() += 1;
    }
    for ((id, owner), attempt) in &mut attempts {
        attempt.student.id = if uses[id] == 1 { (*id).to_owned() } else { format!("{owner}_{id}") };
    }
    Some(Found { attempts: attempts.into_values().collect(), ..Found::default() })
}

fn parse(name: &str) -> Option<Name<'_>> {
    let (who, what) = name.split_once("_assignsubmission_")?;
    // The team of those who are in no group has no id.
    let (owner, id) = who.rsplit_once('_').filter(|(_, id)| is_number(id)).unwrap_or((who, who));
    let (plugin, file) = what.split_once('_').unwrap_or((what, ""));
    Some(Name { owner, id, plugin, file })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::lms::download::samples::{FILE, JUMBLE, PERSON};

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn names_are_read_back(owner in PERSON, id in "[1-9][0-9]{0,6}", file in FILE) {
            let whole = format!("{owner}_{id}_assignsubmission_file_{file}");
            prop_assert_eq!(parse(&whole), Some(Name { owner: &owner, id: &id, plugin: "file", file: &file }));
        }

        #[test]
        fn any_name_is_refused_or_gives_pieces_of_itself(name in JUMBLE) {
            prop_assert!(parse(&name).is_none_or(|parsed| name.ends_with(parsed.file)));
        }
    }
}

use proptest::prelude::*;

use super::{blackboard, brightspace, canvas, moodle};
use crate::testing::seeded;

const FILE: &str = "[a-zé学][a-zA-Z0-9é学 _.-]{0,12}\\.py";
const PERSON: &str = "[A-Zé学][a-zé学'-]{1,6} [A-Z][a-z]{1,6}";

#[test]
fn canvas_names_that_could_be_misread() {
    let read =
        |name| canvas::parse(name).map(|name| (name.owner, name.user, name.is_late, name.file));
    assert_eq!(
        read("team_1_4021_88310_a.py"),
        Some((Some("team_1".into()), "4021", false, "a.py".into()))
    );
    assert_eq!(
        read("one_4021_88310_1_a.py"),
        Some((Some("one".into()), "4021", false, "1_a.py".into()))
    );
    assert_eq!(read("LATE_anon_xY3z_88310_a.py"), Some((None, "xY3z", true, "a.py".into())));
    assert_eq!(
        read("one_late_4021_text.html"),
        Some((Some("one".into()), "4021", true, "text.html".into()))
    );
    assert_eq!(["wrong_1_001.py", "Lab_1_2_a.py", "lab_01_02_a.py"].map(read), [None, None, None]);
}

#[test]
fn canvas_suffixes_come_off_one_by_one() {
    assert_eq!(canvas::earlier_names("lab-1-2.py"), ["lab-1.py", "lab.py"]);
    assert_eq!(canvas::earlier_names("a-1.tar.gz"), ["a.tar.gz"]);
    assert_eq!(canvas::earlier_names("a-0b9e5d3c-1111-4222-8333-444455556666.py"), ["a.py"]);
}

#[test]
fn brightspace_times_around_noon_and_midnight() {
    let read = |text| brightspace::parse_time(text).map(|time| time.to_string());
    assert_eq!(read("Mar 4, 2026 1205 AM").unwrap(), "2026-03-04T00:05:00");
    assert_eq!(read("Mar 4, 2026 1205\u{202f}PM").unwrap(), "2026-03-04T12:05:00");
    assert_eq!(read("4 March 2026 2105").unwrap(), "2026-03-04T21:05:00");
    assert_eq!(["Feb 30, 2026 905 PM", "4 juin 2026 905"].map(read), [None, None]);
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn canvas_names_are_read_back(owner in "[a-zé学]{5,9}[0-9]?", is_late: bool, user in 100..9_999_999u64, file_id in 1..u64::MAX, file in FILE) {
        let whole = format!("{owner}{}_{user}_{file_id}_{file}", if is_late { "_LATE" } else { "" });
        let user = &user.to_string();
        prop_assert_eq!(canvas::parse(&whole), Some(canvas::Name { owner: Some(owner), is_late, user, file_id, file }));
    }

    #[test]
    fn moodle_names_are_read_back(owner in PERSON, id in "[1-9][0-9]{0,6}", file in FILE) {
        let whole = format!("{owner}_{id}_assignsubmission_file_{file}");
        prop_assert_eq!(moodle::parse(&whole), Some(moodle::Name { owner: &owner, id: &id, plugin: "file", file: &file }));
    }

    #[test]
    fn blackboard_names_are_read_back(start in "[A-Za-z0-9 _]{1,9}_[a-z0-9_.]{1,9}", file in FILE) {
        let whole = format!("{start}_attempt_2026-03-04-21-05-09_{file}");
        let time = jiff::civil::datetime(2026, 3, 4, 21, 5, 9, 0);
        prop_assert_eq!(blackboard::parse(&whole), Some(blackboard::Name { start: &start, time, file: Some(&file) }));
    }

    #[test]
    fn brightspace_names_are_read_back(owner in PERSON, user in "[0-9]{1,6}", file in FILE) {
        let time = "Mar 4, 2026 905 PM";
        let whole = format!("{user}-77 - {owner} - {time} - {file}");
        prop_assert_eq!(brightspace::parse(&whole), Some(brightspace::Name { user: &user, aliases: vec![], owner: &owner, time, file }));
    }

    #[test]
    fn any_name_is_refused_or_gives_pieces_of_itself(
        name in "(_|_|-| - |\\.|[0-9]{1,4}|a|学|LATE|anon|text\\.html|_attempt_2026-03-04-21-05-09|_assignsubmission_|Mar 4, 2026 905 PM){0,12}"
    ) {
        let files = [
            canvas::parse(&name).map(|parsed| parsed.file),
            moodle::parse(&name).map(|parsed| parsed.file.to_owned()),
            blackboard::parse(&name).and_then(|parsed| parsed.file.map(str::to_owned)),
            brightspace::parse(&name).map(|parsed| parsed.file),
        ];
        prop_assert!(files.iter().flatten().all(|file| name.ends_with(file)));
        prop_assert!(canvas::earlier_names(&name).iter().all(|earlier| earlier.len() < name.len()));
    }
}

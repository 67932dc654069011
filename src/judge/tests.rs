use proptest::prelude::*;

use super::*;
use crate::testing::seeded;
use crate::transcript::Transcript;
use crate::value::tests::plain_values;

fn pattern(notation: &str) -> Pattern {
    let transcript = Transcript::parse(&format!(">>> f()\n{notation}\n")).unwrap();
    transcript.steps[0].outcomes[0].printed[0].clone()
}

fn matches(mode: Mode, notation: &str, printed: &str) -> bool {
    text::mismatch(&pattern(notation), printed, &Matching { mode, ..Matching::default() }).is_none()
}

#[track_caller]
fn assert_verdicts(mode: Mode, cases: &[(&str, &[&str], &[&str])]) {
    for (notation, right, wrong) in cases {
        for printed in *right {
            assert!(matches(mode, notation, printed), "{notation:?} should accept {printed:?}");
        }
        for printed in *wrong {
            assert!(!matches(mode, notation, printed), "{notation:?} should refuse {printed:?}");
        }
    }
}

#[test]
fn text_ignores_only_line_ends_trailing_spaces_and_blank_lines() {
    assert_verdicts(
        Mode::Text,
        &[
            (
                "a b\nc",
                &["\na b  \r\n \n\nc"],
                &["a  b\nc", " a b\nc", "a bc", "A b\nc", "a b\nc\nNone", "a b"],
            ),
            ("4", &["4"], &["164", "4.0", ""]),
            ("{{.+}}\nAgain", &["No!\n\nAgain"], &["Again", "  \nAgain", "a\nb\nAgain"]),
            ("Total: {{.*}}", &["Total:", "Total: 3"], &["Total:3"]),
            ("Hi {{.+}}", &["Hi you"], &["Hi ", "Hi\nyou"]),
            ("a\n{{.*}}\nb", &["a\nb", "a\nx\nb"], &["a\nx\ny\nb"]),
            ("a\n{{...}}\nb", &["a\nb", "a\nx\ny\nb"], &["a\nxb", "a\nb\nc"]),
            ("x\n  {{\\d}}", &["x\n\n  1"], &["x\n1"]),
            ("a{{\\s+}}b", &["a \tb"], &["a\nb"]),
            ("{{.*\\b4\\b.*}}", &["it is 4."], &["164"]),
        ],
    );
}

#[test]
fn exact_ignores_nothing() {
    assert_verdicts(
        Mode::Exact,
        &[
            ("a", &["a\n"], &["a", "a \n", "a\r\n", "a\n\n"]),
            ("a{{no newline}}", &["a"], &["a\n"]),
            ("a{{.*}}", &["a\n", "abc \n"], &["a\nb\n"]),
        ],
    );
}

#[test]
fn words_keep_signs_points_and_symbols() {
    assert_verdicts(
        Mode::Words,
        &[
            (
                "You won, didn't you?",
                &["you  WON didnt\nyou", "You won! Didn’t you..."],
                &["You won", "Youwon didnt you"],
            ),
            ("x = -3.5", &["X=-3.5."], &["x = 3.5", "x = -35", "x = -3 5", "x -3.5"]),
            ("door #3: 50%", &["Door # 3, 50 %"], &["door 3 50%", "door #3 50", "door #350%"]),
            (".5 != 1 2", &[".5!=1,2"], &["5 != 1 2", ".5 = 1 2", ".5 != 12"]),
            ("won {{.+}}", &["Won it all"], &["wonderful", "won "]),
            ("got {{\\d+}}.{{\\d\\d}}", &["GOT: 3.50"], &["got 3.5"]),
            ("{{[A-Z]+}} ok", &["ABC OK!"], &["abc ok"]),
        ],
    );
}

#[test]
fn numbers_are_compared_by_value_and_in_order() {
    assert_verdicts(
        Mode::Numbers,
        &[
            (
                "won 1 of 3, 33.30%",
                &["1/3 (33.3)", "1.0 - 03: 33.3."],
                &["3 1 33.3", "1 3 33.33", "1 3", "1 3 33.3 0", "-1 3 33.3"],
            ),
            ("1000 and 0.00001", &["1,000 1e-05"], &["1 0 0.00001"]),
            ("100, 200", &["[100,200]", "100-200"], &["100200", "100 -200"]),
            ("-5", &["-$5.00"], &["5", "--5"]),
            ("12345678901234567890", &["12345678901234567890"], &["12345678901234567891"]),
            ("{{...}} 4", &["9 9 4"], &["164"]),
        ],
    );
}

#[test]
fn a_prompt_is_ignored_however_it_was_printed() {
    let matching = Matching { prompts: false, ..Matching::default() };
    let accepts = |notation: &str, text: &str, prompt: &str| {
        let printed = Printed { text: text.into(), prompt: prompt.into(), ..Printed::default() };
        text_mismatch(&pattern(notation), &printed, true, &matching).is_none()
    };
    for (text, prompt) in [
        ("Low\n", ""),
        ("Low\nNext (e.g. 5): ", ""),
        ("Low\nNext:\n", ""),
        ("Low\nNext\n> ", "> "),
        ("Low\nTry\nagain: ", "Try\nagain: "),
        ("Low again? ", "again? "),
    ] {
        assert!(accepts("Low\nGuess: <<5>>", text, prompt), "{text:?}");
        assert!(accepts("Low\nGuess:\n<<5>>", text, prompt), "{text:?}");
        assert!(!accepts("High\nGuess: <<5>>", text, prompt), "{text:?}");
        assert!(!accepts("High\n<<5>>", text, prompt), "{text:?}");
    }
}

#[test]
fn values_follow_their_types() {
    let same = |expected, got, strict_types| {
        let (expected, got) = (Value::parse_expected(expected), Value::parse_observed(got));
        same_value(
            &expected.unwrap(),
            &got.unwrap(),
            &Matching { strict_types, ..Matching::default() },
        )
    };
    for (expected, got) in [
        ("1", "1.0"),
        ("0.3", "0.30000000000000004"),
        ("0.0", "1e-13"),
        ("nan", "nan"),
        ("{1: [2], 3: 4}", "{3.0: 4, 1: [2]}"),
        ("{..., 1}", "{1, 2}"),
        ("{'a': 1}", "<'Counter dict', '', {'a': 1}>"),
        ("[<Jar>]", "[<'Big Jar object', 'Big()'>]"),
    ] {
        assert!(same(expected, got, true), "{expected} should accept {got}");
    }
    for (expected, got) in [
        ("1", "'1'"),
        ("1", "True"),
        ("True", "1"),
        ("[1]", "(1,)"),
        ("9007199254740993", "9007199254740992.0"),
        ("3", "3.0000000000000004"),
        ("1.0", "1.00000001"),
        ("1", "<'Always object', '1'>"),
        ("[[1]]", "[<!>]"),
    ] {
        assert!(!same(expected, got, true), "{expected} should refuse {got}");
    }
    assert!(same("[True, 0]", "[1.0, False]", false));
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn text_mode_agrees_with_comparing_trimmed_lines(a in "[ab \n]{0,8}", b in "[ab \r\n]{0,8}") {
        let lines = |text: &str| -> Vec<String> {
            text.lines().map(|line| line.trim_end().to_owned()).filter(|line| !line.is_empty()).collect()
        };
        let matched = |text| text::mismatch(&Pattern::literal(&a), text, &Matching::default()).is_none();
        prop_assert_eq!(matched(&b), lines(&a) == lines(&b));
        let padded = a.replace('\n', " \r\n\n");
        prop_assert!(matched(&padded));
    }

    #[test]
    fn a_looser_mode_accepts_what_a_stricter_one_does(a in "[a1.é -]{0,6}", b in "[a1.é \n-]{0,3}") {
        let (notation, printed) = (format!("x{a}"), format!("x{a}{b}"));
        if matches(Mode::Text, &notation, &printed) {
            prop_assert!(matches(Mode::Words, &notation, &printed));
            prop_assert!(matches(Mode::Numbers, &notation, &printed));
        }
        for mode in [Mode::Exact, Mode::Text, Mode::Words, Mode::Numbers] {
            let anything = "{{...}}{{no newline}}";
            prop_assert!(matches(mode, anything, &printed));
        }
    }

    #[test]
    fn a_value_equals_itself_in_any_order_and_not_its_wrapping(value in plain_values()) {
        let matching = Matching::default();
        let mut reordered = value.clone();
        match &mut reordered {
            Value::Set(items) => items.reverse(),
            Value::Dict(pairs) => pairs.reverse(),
            _ => {}
        }
        prop_assert!(same_value(&value, &reordered, &matching));
        prop_assert!(!same_value(&value, &Value::List(vec![value.clone()]), &matching));
    }
}

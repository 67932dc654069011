//! Dates and lengths of time, as people and spreadsheets write them.

use jiff::civil::DateTime;
use jiff::{Span, Timestamp};

use super::HandedIn;
use crate::diagnostic::Diagnostic;

pub const EXAMPLE: &str = "2026-10-31 20:00";

const CLOCKS: [&str; 4] = ["%H:%M:%S", "%H:%M", "%I:%M:%S %p", "%I:%M %p"];
const DATES: [&str; 7] =
    ["%Y-%m-%d", "%Y/%m/%d", "%d.%m.%Y", "%d %B %Y", "%d %b %Y", "%B %d %Y", "%b %d %Y"];
const DAY_FIRST: &str = "%d/%m/%Y";
const MONTH_FIRST: &str = "%m/%d/%Y";

/// Reads the times of one column, in which one date such as 31/10/2026 settles the order of all.
pub struct TimeReader {
    /// The orders of day and month that fit the whole column.
    slashed: Vec<&'static str>,
}

impl TimeReader {
    pub fn new<'a>(column: impl IntoIterator<Item = &'a str>) -> Self {
        let mut slashed = vec![DAY_FIRST, MONTH_FIRST];
        for cell in column {
            if [DAY_FIRST, MONTH_FIRST].iter().any(|date| local(cell, date).is_some()) {
                slashed.retain(|date| local(cell, date).is_some());
            }
        }
        Self { slashed }
    }

    pub fn read(&self, text: &str) -> Result<HandedIn, Diagnostic> {
        let with_offset = text.trim().replace(" UTC", "Z").replace(" +", "+").replace(" -", "-");
        if let Ok(moment) = with_offset.parse::<Timestamp>() {
            return Ok(HandedIn::At(moment));
        }
        let mut readings: Vec<DateTime> =
            DATES.iter().chain(&self.slashed).filter_map(|date| local(text, date)).collect();
        readings.dedup();
        match readings[..] {
            [time] => Ok(HandedIn::Local(time)),
            [] => Err(Diagnostic::new(format!(
                "`{text}` is not a date with a time; write it like {EXAMPLE}"
            ))),
            _ => Err(Diagnostic::new(format!(
                "in `{text}` the day or the month may come first; write it like {EXAMPLE}"
            ))),
        }
    }
}

/// Reads a time without a zone, whose date is in the format `date`.
fn local(text: &str, date: &str) -> Option<DateTime> {
    let mut text = text.trim().to_lowercase().replace([',', '\u{202f}'], " ").replace(" at ", " ");
    // ISO 8601 puts a T between the date and the time.
    if text.get(10..11) == Some("t") && text[..10].ends_with(|c: char| c.is_ascii_digit()) {
        text.replace_range(10..11, " ");
    }
    let words: Vec<&str> = text.split_whitespace().filter(|word| !word.ends_with("day")).collect();
    let text = words.join(" ");
    // A fraction of a second decides nothing.
    let fraction = text.rfind('.').filter(|dot| text.rfind(':').is_some_and(|colon| colon < *dot));
    let text = &text[..fraction.unwrap_or(text.len())];
    let mut times =
        CLOCKS.iter().filter_map(|clock| DateTime::strptime(format!("{date} {clock}"), text).ok());
    times.find(|time| time.year() >= 1970)
}

/// A length of time, such as "15m", "36 hours" or "2 days".
pub fn length(text: &str) -> Option<Span> {
    text.trim().to_lowercase().parse().ok().filter(|span: &Span| !span.is_negative())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn the_usual_spellings_are_one_time() {
        let time = HandedIn::Local(jiff::civil::datetime(2026, 10, 31, 19, 5, 0, 0));
        for text in [
            "2026-10-31 19:05",
            " 2026-10-31T19:05:00.250",
            "Saturday, 31 October 2026, 7:05 PM",
            "Oct 31, 2026 at 7:05 pm",
            "31.10.2026 19:05",
            "10/31/2026 19:05",
            "31/10/2026 19:05:00",
        ] {
            assert_eq!(TimeReader::new([text]).read(text), Ok(time), "{text}");
        }
    }

    #[test]
    fn an_ambiguous_date_is_settled_by_its_column_or_refused() {
        let unclear = "01/11/2026 09:00";
        assert!(
            TimeReader::new([unclear])
                .read(unclear)
                .unwrap_err()
                .message
                .contains("may come first")
        );
        assert_eq!(
            TimeReader::new([unclear, "31/10/2026 10:00"]).read(unclear),
            Ok(HandedIn::Local(jiff::civil::datetime(2026, 11, 1, 9, 0, 0, 0)))
        );
    }

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn any_moment_is_read_back(seconds in 0..4_000_000_000_i64, noise in "\\PC{0,24}") {
            let moment = Timestamp::from_second(seconds).unwrap();
            let reader = TimeReader::new([noise.as_str()]);
            prop_assert_eq!(reader.read(&moment.to_string()), Ok(HandedIn::At(moment)));
        }
    }
}

//! Dates and lengths of time, as people and spreadsheets write them.

use jiff::civil::{Date, DateTime};
use jiff::{Span, Timestamp};

use super::HandedIn;
use super::names::squash;
use crate::diagnostic::Diagnostic;

pub const EXAMPLE: &str = "2026-10-31 20:00";

const CLOCKS: [&str; 5] = ["%H:%M:%S", "%H:%M", "%I:%M:%S %p", "%I:%M %p", "%I %p"];
/// `%Y` also stands for a year of two digits, where it comes last.
const DATES: [&str; 6] = ["%Y-%m-%d", "%Y/%m/%d", "%d.%m.%Y", "%d %b %Y", "%b %d %Y", "%d-%b-%Y"];
const DAY_FIRST: [&str; 2] = ["%d/%m/%Y", "%d-%m-%Y"];
const MONTH_FIRST: [&str; 2] = ["%m/%d/%Y", "%m-%d-%Y"];
/// In English, German, French and Spanish, as `squash` leaves them.
const MONTHS: [&str; 12] = [
    "jan january januar janner janvier enero",
    "feb february februar fevrier febrero",
    "mar march marz mars marzo",
    "apr april avril abril",
    "may mai mayo",
    "jun june juni juin junio",
    "jul july juli juillet julio",
    "aug august aout agosto",
    "sep sept september septembre septiembre",
    "oct october oktober octobre octubre",
    "nov november novembre noviembre",
    "dec december dezember decembre diciembre",
];
const FILLERS: [&str; 6] = ["at", "um", "uhr", "a", "de", "las"];

/// Reads the times of one column, in which one date such as 31/10/2026 settles the order of all.
pub struct TimeReader {
    /// The orders of day and month that fit the whole column.
    orders: Vec<[&'static str; 2]>,
}

impl TimeReader {
    pub fn new<'a>(column: impl IntoIterator<Item = &'a str>) -> Self {
        let mut orders = vec![DAY_FIRST, MONTH_FIRST];
        for cell in column.into_iter().map(plain) {
            let fits = |order: &[&str; 2]| {
                order
                    .iter()
                    .any(|date| with_clock(&cell, date).or(end_of_day(&cell, date)).is_some())
            };
            if [DAY_FIRST, MONTH_FIRST].iter().any(fits) {
                orders.retain(fits);
            }
        }
        Self { orders }
    }

    pub fn read(&self, text: &str) -> Result<HandedIn, Diagnostic> {
        self.read_by(text, with_clock)
    }

    /// Also takes a date alone, for the end of that day.
    pub fn read_deadline(&self, text: &str) -> Result<HandedIn, Diagnostic> {
        self.read_by(text, |text, date| with_clock(text, date).or(end_of_day(text, date)))
    }

    fn read_by(
        &self,
        text: &str,
        read: fn(&str, &str) -> Option<DateTime>,
    ) -> Result<HandedIn, Diagnostic> {
        let with_offset = text.trim().replace(" UTC", "Z").replace(" +", "+").replace(" -", "-");
        if let Ok(moment) = with_offset.parse::<Timestamp>() {
            return Ok(HandedIn::At(moment));
        }
        let (dates, plain) = (DATES.iter().chain(self.orders.iter().flatten()), plain(text));
        let mut readings: Vec<DateTime> = dates.filter_map(|date| read(&plain, date)).collect();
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

/// In lower case, with English months, and without a weekday or a fraction of a second.
fn plain(text: &str) -> String {
    let mut text =
        text.trim().to_lowercase().replace(',', " ").replace("a.m.", "am").replace("p.m.", "pm");
    // ISO 8601 puts a T between the date and the time.
    if text.get(10..11) == Some("t") && text[..10].ends_with(|c: char| c.is_ascii_digit()) {
        text.replace_range(10..11, " ");
    }
    let mut words: Vec<&str> = Vec::new();
    for word in text.split_whitespace() {
        let squashed = squash(word);
        let month = MONTHS.iter().find(|names| names.split(' ').any(|name| name == squashed));
        let has_digit = word.contains(|c: char| c.is_ascii_digit());
        let is_padding = FILLERS.contains(&&*squashed) || words.is_empty() && is_weekday(&squashed);
        if let Some(month) = month {
            words.push(&month[..3]);
        } else if has_digit {
            let (number, half) = word.split_at(
                word.strip_suffix("am").or(word.strip_suffix("pm")).unwrap_or(word).len(),
            );
            let whole = number.split_once('.').filter(|(clock, fraction)| {
                clock.contains(':') && fraction.bytes().all(|byte| byte.is_ascii_digit())
            });
            words.push(whole.map_or(number, |(clock, _)| clock).trim_end_matches('.'));
            words.extend(Some(half).filter(|half| !half.is_empty()));
        } else if !is_padding {
            words.push(word);
        }
    }
    words.join(" ")
}

fn is_weekday(word: &str) -> bool {
    const STARTS: &str = "mon tue wed thu fri sat sun die mit don fre sam son lun mar mer jeu ven dim mie jue vie sab dom";
    STARTS.split(' ').any(|start| word.starts_with(start))
}

/// Reads a time without a zone, whose date is in the format `date`.
fn with_clock(text: &str, date: &str) -> Option<DateTime> {
    let read = |format: String| {
        CLOCKS.iter().find_map(|clock| DateTime::strptime(format!("{format} {clock}"), text).ok())
    };
    with_either_year(date).filter_map(read).find(|time| time.year() >= 1970)
}

fn end_of_day(text: &str, date: &str) -> Option<DateTime> {
    let mut days = with_either_year(date).filter_map(|format| Date::strptime(format, text).ok());
    days.find(|day| day.year() >= 1970).map(|day| day.at(23, 59, 59, 0))
}

/// With dashes, a year of two digits might as well come first.
fn with_either_year(date: &str) -> impl Iterator<Item = String> {
    let short =
        date.strip_suffix("%Y").filter(|start| !start.ends_with('-') || start.contains("%b"));
    [date.to_owned()].into_iter().chain(short.map(|start| format!("{start}%y")))
}

/// Whether a deadline lies behind us in every zone. One that cannot be read may not.
pub fn has_surely_passed(deadline: &str) -> bool {
    let latest = match TimeReader::new([deadline]).read_deadline(deadline) {
        Ok(HandedIn::At(moment)) => Some(moment),
        Ok(HandedIn::Local(time)) => jiff::tz::offset(-12).to_timestamp(time).ok(),
        Err(_) => None,
    };
    latest.is_some_and(|latest| latest < Timestamp::now())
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
            "10/31/26 7:05:00.250 PM",
            "Sat 31-Oct-26 7:05pm",
            "Samstag, 31. Oktober 2026, 19:05",
            "sábado, 31 de octubre de 2026, 19:05",
            "samedi 31 octobre 2026 à 19:05",
        ] {
            assert_eq!(TimeReader::new([text]).read(text), Ok(time), "{text}");
        }
    }

    #[test]
    fn what_follows_a_time_is_never_dropped() {
        for text in [
            "2026-10-31 7:05:00.250 XM",
            "2026-10-31 19:05:00.5 EST",
            "last 31.10.2026 19:05",
            "2026-10-31",
        ] {
            assert!(TimeReader::new([]).read(text).is_err(), "{text}");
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

//! Points as a gradebook writes them, with a decimal point or a decimal comma.

use super::Row;

/// `20`, `20.00`, `20,00`, `1,000` or `1.000,50`.
pub fn parse(text: &str) -> Option<f64> {
    let text: String = text.chars().filter(|character| !character.is_whitespace()).collect();
    let digits = text.strip_prefix('-').unwrap_or(&text);
    if !digits.bytes().all(|byte| byte.is_ascii_digit() || b".,".contains(&byte)) {
        return None;
    }
    let plain = match decimal_mark(&text) {
        Some(',') => text.replace('.', "").replace(',', "."),
        _ => text.replace(',', ""),
    };
    plain.parse().ok().filter(|number: &f64| number.is_finite())
}

fn decimal_mark(number: &str) -> Option<char> {
    let (whole, fraction) = number.rsplit_once(['.', ','])?;
    let mark = number[whole.len()..].chars().next()?;
    let is_thousands = mark == ','
        && fraction.len() == 3
        && !whole.contains('.')
        && whole.len() == 1
        && whole != "0";
    (!is_thousands).then_some(mark)
}

/// Goes by most numbers in the cells. If they do not decide it, semicolons between cells imply commas.
pub fn uses_decimal_comma(rows: &[Row], delimiter: u8) -> bool {
    let numbers = rows.iter().flat_map(|row| &row.cells).filter(|cell| parse(cell).is_some());
    let votes = numbers.filter_map(|number| decimal_mark(number.trim()));
    let lead: isize = votes.map(|mark| if mark == ',' { 1 } else { -1 }).sum();
    lead > 0 || (lead == 0 && delimiter == b';')
}

/// With at most two decimals, which is what gradebooks show.
pub fn show(points: f64, with_comma: bool) -> String {
    let text = ((points * 100.0).round() / 100.0 + 0.0).to_string();
    if with_comma { text.replace('.', ",") } else { text }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_read_in_either_convention() {
        let cases = [
            ("20", 20.0),
            ("7,5", 7.5),
            ("20.000", 20.0),
            ("20,000", 20.0),
            ("1,000", 1e3),
            ("1,000.50", 1000.5),
            ("1.000,50", 1000.5),
            ("1\u{a0}000,5", 1000.5),
        ];
        for (text, number) in cases {
            assert_eq!(parse(text), Some(number), "{text}");
        }
        assert_eq!(["", "EX", "inf", "1e3", "-"].map(parse), [None; 5]);
    }
}

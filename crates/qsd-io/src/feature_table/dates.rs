//! Columns of dates and times.

use chrono::{DateTime, Datelike, NaiveDate, NaiveTime, Timelike};

/// Orders of the parts of a date, once each run of separators is one space. Years have two digits or four.
const LAYOUTS: [&[&str]; 4] = [
    &["%Y %m %d"],
    &["%d %m %y", "%d %m %Y"],
    &["%m %d %y", "%m %d %Y"],
    &["%d %B %y", "%d %B %Y", "%B %d %Y"],
];
const TIMES: [&str; 4] = ["%H:%M:%S%.f", "%H:%M", "%I:%M:%S %p", "%I:%M %p"];
/// Smaller years are more likely days, or the parts of a version number.
const LEAST_YEAR: i32 = 1000;

/// The ways to read a cell as seconds, of which a whole column must follow one.
pub(super) fn readers() -> impl Iterator<Item = impl Fn(&str) -> Option<f64>> {
    LAYOUTS.into_iter().map(|formats| move |cell: &str| seconds(cell, formats))
}

fn seconds(cell: &str, formats: &[&str]) -> Option<f64> {
    if let Ok(moment) = DateTime::parse_from_rfc3339(cell) {
        return Some(moment.timestamp() as f64);
    }
    let (date, time) = match cell.find(':') {
        Some(colon) => cell.split_at(cell[..colon].rfind([' ', 'T']).map_or(0, |gap| gap + 1)),
        None => (cell, "0:00"),
    };
    let time = time.trim_end_matches(" UTC");
    let time = TIMES.iter().find_map(|format| NaiveTime::parse_from_str(time, format).ok())?;
    if date.is_empty() {
        return Some(time.num_seconds_from_midnight().into());
    }
    let parts =
        date.trim_end_matches('T').split(['-', '/', '.', ',', ' ']).filter(|part| !part.is_empty());
    let parts: Vec<&str> = parts.collect();
    // A parser would split one long number into a day, a month and a year.
    let date = (parts.len() == 3).then(|| parts.join(" "))?;
    let parse = |format: &&str| {
        NaiveDate::parse_from_str(&date, format).ok().filter(|date| date.year() >= LEAST_YEAR)
    };
    Some(formats.iter().find_map(parse)?.and_time(time).and_utc().timestamp() as f64)
}

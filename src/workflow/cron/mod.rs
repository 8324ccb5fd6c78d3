//! A `schedule`'s five fields, read as GitHub reads them and written as any cron does.

#[cfg(test)]
mod tests;

use std::collections::BTreeSet;
use std::time::{Duration, UNIX_EPOCH};

struct Unit {
    first: u32,
    last: u32,
    /// The highest number that may be written. Sunday is 7 as well as 0.
    highest: u32,
    names: &'static [&'static str],
}

const MINUTE: Unit = Unit::new(0, 59);
const HOUR: Unit = Unit::new(0, 23);
const DAY: Unit = Unit::new(1, 31);
const MONTH: Unit = Unit {
    names: &[
        "jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec",
    ],
    ..Unit::new(1, 12)
};
const WEEKDAY: Unit = Unit {
    highest: 7,
    names: &["sun", "mon", "tue", "wed", "thu", "fri", "sat"],
    ..Unit::new(0, 6)
};

#[derive(Clone, Debug)]
pub struct Cron {
    /// As in the workflow but on one line, which is what `github.event.schedule` holds.
    pub written: String,
    /// The same times in numbers, ranges and `*` alone. `None` if the date never comes.
    ///
    /// scrontab refuses most names, and counts a step from 0 and not from the start of its range.
    pub plain: Option<String>,
}

impl Cron {
    pub fn read(written: &str) -> Option<Self> {
        let [minute, hour, day, month, weekday] =
            written.split_whitespace().collect::<Vec<_>>()[..]
        else {
            return None;
        };
        let (minutes, hours) = (MINUTE.values(minute)?, HOUR.values(hour)?);
        let (days, months) = (DAY.values(day)?, MONTH.values(month)?);
        let weekdays = WEEKDAY.values(weekday)?;

        // Where both kinds of day are given, a date needs to match only one.
        let is_either = !is_wildcard(day) && !is_wildcard(weekday);
        let day_comes = months
            .iter()
            .any(|month| days.first() <= Some(&most_days(*month)));
        let (day, weekday) = (DAY.write(&days), WEEKDAY.write(&weekdays));
        let days = match (day.as_str(), weekday.as_str()) {
            ("*", _) | (_, "*") if is_either => Some(("*", "*")),
            both if day_comes => Some(both),
            (_, weekday) => is_either.then_some(("*", weekday)),
        };

        let (minute, hour) = (MINUTE.write(&minutes), HOUR.write(&hours));
        let month = MONTH.write(&months);
        Some(Self {
            written: written.trim().replace('\n', " "),
            plain: days.map(|(day, weekday)| format!("{minute} {hour} {day} {month} {weekday}")),
        })
    }

    /// Whether one of its times, in UTC, lies after `after` and no later than `until`.
    pub fn falls_between(&self, after: u64, until: u64) -> bool {
        let fields = self.plain.iter().flat_map(|plain| plain.split(' '));
        let units = [MINUTE, HOUR, DAY, MONTH, WEEKDAY];
        let values = units.iter().zip(fields);
        let values: Vec<_> = values.filter_map(|(unit, it)| unit.values(it)).collect();
        let [minutes, hours, days, months, weekdays] = &values[..] else {
            return false;
        };
        let is_either = DAY.write(days) != "*" && WEEKDAY.write(weekdays) != "*";
        let date_fits = |epoch_day: u64| {
            let (month, day) = month_and_day(epoch_day);
            // 1970 began on a Thursday.
            let weekday = ((epoch_day + 4) % 7) as u32;
            let day_fits = match is_either {
                true => days.contains(&day) || weekdays.contains(&weekday),
                false => days.contains(&day) && weekdays.contains(&weekday),
            };
            day_fits && months.contains(&month)
        };
        (after / 60 + 1..=until / 60).any(|minute| {
            minutes.contains(&((minute % 60) as u32))
                && hours.contains(&((minute / 60 % 24) as u32))
                && date_fits(minute / (24 * 60))
        })
    }
}

fn month_and_day(epoch_day: u64) -> (u32, u32) {
    let time = UNIX_EPOCH + Duration::from_secs(epoch_day * 24 * 3600);
    let date = humantime::format_rfc3339(time).to_string();
    let number = |text: &str| text.parse().unwrap_or_default();
    (number(&date[5..7]), number(&date[8..10]))
}

fn is_wildcard(field: &str) -> bool {
    field.split(',').any(|item| matches!(item, "*" | "*/1"))
}

fn most_days(month: u32) -> u32 {
    match month {
        2 => 29,
        4 | 6 | 9 | 11 => 30,
        _ => 31,
    }
}

impl Unit {
    const fn new(first: u32, last: u32) -> Self {
        Self {
            first,
            last,
            highest: last,
            names: &[],
        }
    }

    fn values(&self, field: &str) -> Option<BTreeSet<u32>> {
        let count = self.last - self.first + 1;
        let mut values = BTreeSet::new();
        for item in field.split(',') {
            let (range, step) = match item.split_once('/') {
                Some((range, step)) => (range, Some(step.parse().ok().filter(|it| *it > 0)?)),
                None => (item, None),
            };
            let (start, end) = match range.split_once('-') {
                Some((start, end)) => (self.value(start)?, self.value(end)?),
                None if range == "*" => (self.first, self.last),
                None if step.is_some() => (self.value(range)?, self.value(range)?.max(self.last)),
                None => (self.value(range)?, self.value(range)?),
            };
            // A range such as `FRI-MON` goes round.
            let end = if end < start { end + count } else { end };
            let stepped = (start..=end).step_by(step.unwrap_or(1));
            values.extend(stepped.map(|value| (value - self.first) % count + self.first));
        }
        Some(values)
    }

    fn value(&self, text: &str) -> Option<u32> {
        let mut named = self.names.iter().zip(self.first..);
        match named.find(|(name, _)| name.eq_ignore_ascii_case(text)) {
            Some((_, value)) => Some(value),
            None => text
                .parse()
                .ok()
                .filter(|it| (self.first..=self.highest).contains(it)),
        }
    }

    fn write(&self, values: &BTreeSet<u32>) -> String {
        let values = Vec::from_iter(values.iter().copied());
        let ranges = values.chunk_by(|one, next| one + 1 == *next).map(|run| {
            match (run[0], run[run.len() - 1]) {
                whole if whole == (self.first, self.last) => "*".to_owned(),
                (start, end) if start == end => start.to_string(),
                (start, end) => format!("{start}-{end}"),
            }
        });
        ranges.collect::<Vec<_>>().join(",")
    }
}

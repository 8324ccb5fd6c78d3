use std::collections::BTreeSet;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::{Cron, DAY, HOUR, MINUTE, MONTH, Unit, WEEKDAY};

fn plain(written: &str) -> Option<String> {
    Cron::read(written).expect(written).plain
}

#[test]
fn names_and_steps_become_numbers() {
    for (written, wanted) in [
        ("0 3 */1 * *", "0 3 * * *"),
        ("0  3 * * MON-FRI", "0 3 * * 1-5"),
        ("0 03 1 JAN,jul *", "0 3 1 1,7 *"),
        ("5/15 1-9/4,10 * * *", "5,20,35,50 1,5,9-10 * * *"),
        ("*/90 0 * * */2", "0 0 * * 0,2,4,6"),
        ("0 0 * * 5-7", "0 0 * * 0,5-6"),
        ("0 0 * Nov-Feb Sat-Sun", "0 0 * 1-2,11-12 0,6"),
    ] {
        assert_eq!(plain(written).as_deref(), Some(wanted), "{written}");
    }
}

#[test]
fn a_date_needs_to_match_only_one_kind_of_day() {
    for (written, wanted) in [
        ("0 0 13 * FRI", Some("0 0 13 * 5")),
        ("0 0 */1 * FRI", Some("0 0 * * 5")),
        ("0 0 1-31 * FRI", Some("0 0 * * *")),
        ("0 0 13 * SUN-SAT", Some("0 0 * * *")),
        ("0 0 31 2 FRI", Some("0 0 * 2 5")),
        ("0 0 29 2 *", Some("0 0 29 2 *")),
        ("0 0 31 2,4 *", None),
    ] {
        assert_eq!(plain(written).as_deref(), wanted, "{written}");
    }
}

#[test]
fn a_time_falls_into_exactly_one_of_two_adjoining_spans() {
    // Tuesday, 13 January 2026, at 03:00 UTC.
    const TIME: u64 = 1_768_273_200;
    for (written, is_due) in [
        ("0 3 * * *", true),
        ("1 3 * * *", false),
        ("0 3 13 JAN *", true),
        ("0 3 13 FEB *", false),
        ("0 3 * * TUE", true),
        ("0 3 * * MON", false),
        ("0 3 14 * *", false),
        ("0 3 14 * TUE", true),
        ("0 3 31 2 *", false),
    ] {
        let cron = Cron::read(written).unwrap();
        assert_eq!(cron.falls_between(TIME - 90, TIME), is_due, "{written}");
        assert!(!cron.falls_between(TIME, TIME + 59), "{written}");
    }
}

#[test]
fn what_names_no_times_is_refused() {
    for written in [
        "@daily",
        "* * * *",
        "60 * * * *",
        "*/0 * * * *",
        "1,,2 * * * *",
        "1-2-3 * * * *",
        "MON * * * *",
        "* * 0 * *",
        "* * * * JAN",
        "* * * * 8",
    ] {
        assert!(Cron::read(written).is_none(), "{written}");
    }
}

/// A field's text, and the values that it was made from.
#[derive(Clone, Debug)]
struct Field {
    text: String,
    values: BTreeSet<u32>,
    is_wildcard: bool,
}

fn item(unit: &'static Unit) -> impl Strategy<Value = Field> {
    let value = || unit.first..=unit.last;
    let step = prop::option::of(1..=unit.last);
    (0..3, value(), value(), step, 0..3).prop_map(|(form, one, other, step, spelling)| {
        let spelt = |value: u32| match (unit.names.get((value - unit.first) as usize), spelling) {
            (Some(name), 0) => name.to_uppercase(),
            (Some(name), 1) => (*name).to_owned(),
            _ => value.to_string(),
        };
        let (low, high) = (one.min(other), one.max(other));
        let (range, start, end) = match form {
            0 => ("*".to_owned(), unit.first, unit.last),
            1 => (format!("{}-{}", spelt(low), spelt(high)), low, high),
            _ => (spelt(one), one, step.map_or(one, |_| unit.last)),
        };
        let every = step.unwrap_or(1);
        Field {
            text: range + &step.map(|step| format!("/{step}")).unwrap_or_default(),
            values: (start..=end)
                .filter(|it| (it - start) % every == 0)
                .collect(),
            is_wildcard: form == 0 && every == 1,
        }
    })
}

fn field(unit: &'static Unit) -> impl Strategy<Value = Field> {
    prop::collection::vec(item(unit), 1..3).prop_map(|items| Field {
        text: Vec::from_iter(items.iter().map(|it| it.text.as_str())).join(","),
        is_wildcard: items.iter().any(|it| it.is_wildcard),
        values: items.into_iter().flat_map(|it| it.values).collect(),
    })
}

/// Knows only numbers, ranges and `*`.
fn read_plain(text: &str, unit: &Unit) -> Field {
    let range = |item: &str| {
        let (start, end) = item.split_once('-').unwrap_or((item, item));
        match item {
            "*" => unit.first..=unit.last,
            _ => start.parse().expect("a number")..=end.parse().expect("a number"),
        }
    };
    Field {
        text: text.to_owned(),
        values: text.split(',').flat_map(range).collect(),
        is_wildcard: text == "*",
    }
}

/// Each month, day and weekday that some year has, and that the fields choose.
fn dates([_, _, days, months, weekdays]: &[Field; 5]) -> Vec<(u32, u32, u32)> {
    let mut dates = Vec::new();
    for month in &months.values {
        let length = [31, 29, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31][*month as usize - 1];
        for (day, weekday) in (1..=length).flat_map(|day| (0..7).map(move |it| (day, it))) {
            let fits = [
                days.values.contains(&day),
                weekdays.values.contains(&weekday),
            ];
            let needs_both = days.is_wildcard || weekdays.is_wildcard;
            if fits == [true, true] || (!needs_both && fits.contains(&true)) {
                dates.push((*month, day, weekday));
            }
        }
    }
    dates
}

const UNITS: [&Unit; 5] = [&MINUTE, &HOUR, &DAY, &MONTH, &WEEKDAY];

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 500,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn the_plain_form_has_the_same_times(fields in UNITS.map(field)) {
        let written = fields.each_ref().map(|it| it.text.as_str()).join(" ");
        let Some(plain) = plain(&written) else {
            prop_assert_eq!(dates(&fields), []);
            return Ok(());
        };
        let mut texts = plain.split(' ');
        let read = UNITS.map(|unit| read_plain(texts.next().expect("five fields"), unit));
        prop_assert_eq!(&read[0].values, &fields[0].values);
        prop_assert_eq!(&read[1].values, &fields[1].values);
        prop_assert_eq!(dates(&read), dates(&fields));
        prop_assert!(!dates(&read).is_empty());
    }

    #[test]
    fn no_text_makes_it_panic(written in "([-*/,0-9]{1,4} ){5}") {
        Cron::read(&written);
    }
}

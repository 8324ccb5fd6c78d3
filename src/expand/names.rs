//! File names for jobs and matrix legs. `templates/driver/matrix.awk` names legs the same way.

use std::cmp::Reverse;
use std::collections::HashSet;

use indexmap::IndexMap;

use crate::expr::{Object, Value};

const MAX_LENGTH: usize = 60;
/// What make reads, and the generated files that sit beside named ones.
const RESERVED: [&str; 5] = ["makefile", "gnumakefile", "common.mk", "jobs.sh", "run.sh"];

/// A safe file name: up to 60 of `[A-Za-z0-9._-]`, not starting with `.` or `-`.
pub fn slug(text: &str) -> String {
    let slug = safe_part(text);
    if slug.is_empty() {
        "default".to_owned()
    } else {
        slug
    }
}

/// Adds `-2`, `-3` and so on to each slug that is reserved or repeats an earlier one, in any
/// letter case. A slug with no such clash is never changed.
pub fn make_unique(slugs: Vec<String>) -> Vec<String> {
    let wanted: HashSet<_> = slugs.iter().map(|slug| slug.to_ascii_lowercase()).collect();
    let mut taken: HashSet<_> = RESERVED.into_iter().map(str::to_owned).collect();
    let mut names = Vec::new();
    for slug in slugs {
        let mut name = slug.clone();
        for number in 2.. {
            let key = name.to_ascii_lowercase();
            let is_plain = number == 2;
            if (is_plain || !wanted.contains(&key)) && taken.insert(key) {
                break;
            }
            let suffix = format!("-{number}");
            name = format!("{slug:.0$}{suffix}", MAX_LENGTH - suffix.len());
        }
        names.push(name);
    }
    names
}

/// Names each leg by its `name` key if that is unique, else by the fewest values that tell the
/// legs apart.
pub(super) fn leg_names(legs: &[Object]) -> Vec<String> {
    let columns = columns(legs);
    let is_name =
        |column: &&Column| !column.contains(&String::new()) && distinct(&[column]) == legs.len();
    let chosen = match columns.get("/name").filter(is_name) {
        Some(name) => vec![name],
        None => fewest(&columns.values().collect::<Vec<_>>()),
    };
    make_unique(
        (0..legs.len())
            .map(|leg| slug(&label(&chosen, leg)))
            .collect(),
    )
}

/// What each leg has at one path of keys, fit for a file name; empty where it has nothing.
type Column = Vec<String>;

/// The columns that some leg has text for, by path, in order of appearance.
fn columns(legs: &[Object]) -> IndexMap<String, Column> {
    let mut columns = IndexMap::new();
    for (index, leg) in legs.iter().enumerate() {
        for (path, text) in leaves(leg, "") {
            let column = columns
                .entry(path)
                .or_insert_with(|| vec![String::new(); legs.len()]);
            column[index] = text;
        }
    }
    columns
}

fn leaves(object: &Object, parent: &str) -> Vec<(String, String)> {
    let mut found = Vec::new();
    for (key, value) in object.iter() {
        let path = format!("{parent}/{}", key.to_ascii_lowercase());
        match value {
            Value::Object(inner) => found.extend(leaves(inner, &path)),
            _ => found.push((path, safe_part(&words(value)))),
        }
    }
    found.retain(|(_, text)| !text.is_empty());
    found
}

fn words(value: &Value) -> String {
    if value.is_scalar() {
        return value.to_text();
    }
    value
        .children()
        .into_iter()
        .map(words)
        .collect::<Vec<_>>()
        .join(" ")
}

/// Takes the column that tells most legs apart until none helps, then drops those that later
/// ones made needless. Trying every subset would take exponential time.
fn fewest<'a>(columns: &[&'a Column]) -> Vec<&'a Column> {
    let select = |chosen: &[bool]| -> Vec<&Column> {
        columns
            .iter()
            .zip(chosen)
            .filter(|(_, chosen)| **chosen)
            .map(|(column, _)| *column)
            .collect()
    };
    let distinct_if_flipped = |chosen: &[bool], index: usize| {
        let mut trial = chosen.to_vec();
        trial[index] = !trial[index];
        distinct(&select(&trial))
    };
    let mut chosen = vec![false; columns.len()];
    let mut reached = 0;
    loop {
        let unused = (0..columns.len()).filter(|index| !chosen[*index]);
        let best = unused
            .map(|index| (distinct_if_flipped(&chosen, index), Reverse(index)))
            .max();
        let Some((count, Reverse(index))) = best.filter(|(count, _)| *count > reached) else {
            break;
        };
        chosen[index] = true;
        reached = count;
    }
    for index in (0..columns.len()).rev() {
        if chosen[index] && distinct_if_flipped(&chosen, index) >= reached {
            chosen[index] = false;
        }
    }
    select(&chosen)
}

/// How many groups the columns split the legs into: 0 for no column, so that one is always taken.
fn distinct(columns: &[&Column]) -> usize {
    let legs = columns.first().map_or(0, |column| column.len());
    let labels = (0..legs).map(|leg| label(columns, leg).to_ascii_lowercase());
    labels.collect::<HashSet<_>>().len()
}

fn label(columns: &[&Column], leg: usize) -> String {
    let cells = columns.iter().map(|column| column[leg].as_str());
    cells
        .filter(|cell| !cell.is_empty())
        .collect::<Vec<_>>()
        .join("-")
}

fn safe_part(text: &str) -> String {
    let is_safe = |c: char| c.is_ascii_alphanumeric() || "._-".contains(c);
    let runs: Vec<_> = text
        .split(|c| !is_safe(c))
        .filter(|run| !run.is_empty())
        .collect();
    let joined = runs.join("-");
    joined
        .trim_start_matches(['.', '-'])
        .chars()
        .take(MAX_LENGTH)
        .collect()
}

//! A rule about labels, in a form that both this crate and the driver's bash can apply.

use std::collections::BTreeMap;
use std::sync::{Mutex, OnceLock};

use regex_lite::Regex;

/// A POSIX extended regular expression over whole words, and the answer for a label that has them.
///
/// A space in it stands between two words, and `-` between two that no dot parts.
/// In the answer, `$1` is what the first group matched.
pub struct Rule {
    pub answer: String,
    pub pattern: String,
    /// Most builds only print most rules.
    compiled: OnceLock<Regex>,
}

/// The rules for one question, in the order in which they are tried.
pub struct Topic {
    pub rules: Vec<Rule>,
    /// The first rule that matched each label, since every leg asks again.
    found: Mutex<BTreeMap<String, Option<usize>>>,
}

impl Rule {
    pub fn new(answer: &str, words: &str) -> Self {
        let start = if words.starts_with(['^', '-']) {
            ""
        } else {
            " "
        };
        let end = if words.ends_with('$') { "" } else { " " };
        let pattern = format!("{start}{words}{end}");
        Self {
            answer: answer.to_owned(),
            pattern: pattern.replace(" ?", "[-.]*").replace(' ', "[-.]+"),
            compiled: OnceLock::new(),
        }
    }

    fn regex(&self) -> &Regex {
        let compile = || Regex::new(&self.pattern).expect("a test applies every rule");
        self.compiled.get_or_init(compile)
    }
}

impl From<Vec<Rule>> for Topic {
    fn from(rules: Vec<Rule>) -> Self {
        Self {
            rules,
            found: Mutex::default(),
        }
    }
}

pub fn rules<'a>(rows: impl IntoIterator<Item = &'a (&'a str, &'a str)>) -> Vec<Rule> {
    let rule = |(answer, words): &(&str, &str)| Rule::new(answer, words);
    rows.into_iter().map(rule).collect()
}

pub fn one_of(choices: &[&str]) -> String {
    format!("({})", choices.join("|"))
}

/// A label in lower case, with a dash at each end and for all but letters, digits and dots.
pub struct Words(String);

impl Words {
    pub fn of(label: &str) -> Self {
        let is_other = |c: char| !c.is_ascii_alphanumeric() && c != '.';
        Self(format!("-{}-", label.replace(is_other, "-")).to_ascii_lowercase())
    }

    /// The answer of the first rule that matches.
    pub fn answer<'r>(&self, topic: &'r Topic) -> Option<&'r str> {
        self.first(topic).map(|rule| rule.answer.as_str())
    }

    /// The same for an answer such as `8`, `$1` or `4*$2`, and whether a `?` marks it as a guess.
    pub fn number(&self, topic: &Topic) -> Option<(u32, bool)> {
        let rule = self.first(topic)?;
        let mut product = String::new();
        let groups = rule.regex().captures(&self.0)?;
        groups.expand(rule.answer.trim_end_matches('?'), &mut product);
        let factors = product.split('*').map(|factor| factor.parse::<u32>().ok());
        Some((
            factors.product::<Option<u32>>()?,
            rule.answer.ends_with('?'),
        ))
    }

    fn first<'r>(&self, topic: &'r Topic) -> Option<&'r Rule> {
        let matches = |rule: &Rule| rule.regex().is_match(&self.0);
        let mut found = topic.found.lock().expect("no rule has panicked");
        let entry = found.entry(self.0.clone());
        let index = *entry.or_insert_with(|| topic.rules.iter().position(matches));
        index.map(|index| &topic.rules[index])
    }
}

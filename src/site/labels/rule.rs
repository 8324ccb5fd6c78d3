//! A rule about labels, in a form that both this crate and the driver's bash can apply.

use regex_lite::Regex;

/// A POSIX extended regular expression over whole words, and the answer for a label that has them.
///
/// A space in it stands between two words, and `-` between two that no dot parts.
/// In the answer, `$1` is what the first group matched.
pub struct Rule {
    pub answer: String,
    pub pattern: Regex,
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
        let pattern = pattern.replace(" ?", "[-.]*").replace(' ', "[-.]+");
        Self {
            answer: answer.to_owned(),
            pattern: Regex::new(&pattern).expect("a test applies every rule"),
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
    pub fn answer<'r>(&self, rules: &'r [Rule]) -> Option<&'r str> {
        self.first(rules).map(|rule| rule.answer.as_str())
    }

    /// The same for an answer such as `8`, `$1` or `4*$2`, and whether a `?` marks it as a guess.
    pub fn number(&self, rules: &[Rule]) -> Option<(u32, bool)> {
        let rule = self.first(rules)?;
        let mut product = String::new();
        let groups = rule.pattern.captures(&self.0)?;
        groups.expand(rule.answer.trim_end_matches('?'), &mut product);
        let factors = product.split('*').map(|factor| factor.parse::<u32>().ok());
        Some((
            factors.product::<Option<u32>>()?,
            rule.answer.ends_with('?'),
        ))
    }

    fn first<'r>(&self, rules: &'r [Rule]) -> Option<&'r Rule> {
        rules.iter().find(|rule| rule.pattern.is_match(&self.0))
    }
}

//! Follows names from span to span, to find those that a script can reach.

use std::collections::{HashMap, HashSet};
use std::mem;

use super::outline::{Outline, Span};

/// The features, facts and functions that one script has.
pub struct Selection<'a>(HashSet<&'a str>);

impl<'a> Selection<'a> {
    /// Starts from what is given, and from all code outside the core's functions.
    pub fn new(outlines: &[&'a Outline], given: impl Iterator<Item = &'a str>) -> Self {
        let spans = outlines.iter().flat_map(|it| &it.spans);
        let mut bodies = Bodies::new(spans.clone().filter(|span| !is_lent(span)));
        let mut selection = Self(given.collect());
        let mut waiting: Vec<&Span> = spans.filter(|span| span.owner.is_none()).collect();
        waiting.extend(selection.0.iter().flat_map(|name| bodies.take(name)));

        // A span's condition may name a function that is reached only later.
        while waiting.iter().any(|span| selection.allows(span)) {
            for span in mem::take(&mut waiting) {
                if !selection.allows(span) {
                    waiting.push(span);
                    continue;
                }
                for name in &span.names {
                    let body = bodies.take(name);
                    if !body.is_empty() {
                        selection.0.insert(name);
                        waiting.extend(body);
                    }
                }
            }
        }
        selection
    }

    pub fn has(&self, span: &Span) -> bool {
        self.allows(span) && span.owner.is_none_or(|it| self.0.contains(it.name))
    }

    fn allows(&self, span: &Span) -> bool {
        let holds = |any: &&str| any.split_ascii_whitespace().any(|it| self.0.contains(it));
        span.conditions.iter().all(holds)
    }

    /// The whole text of the lent functions, and of what they and `visitor` call and this lacks.
    pub fn lent(&self, outlines: &[&Outline], visitor: &Outline) -> String {
        let is_missing = |span: &&Span| span.owner.is_some_and(|it| !self.0.contains(it.name));
        let missing = outlines.iter().flat_map(|it| &it.spans).filter(is_missing);
        let mut bodies = Bodies::new(missing.clone().filter(|span| !is_lent(span)));
        let marked = missing.filter(|span| is_lent(span));
        let mut waiting: Vec<&Span> = marked.chain(&visitor.spans).collect();
        let mut lent = HashSet::new();
        while let Some(span) = waiting.pop() {
            lent.extend(span.owner.map(|it| it.name));
            waiting.extend(span.names.iter().flat_map(|name| bodies.take(name)));
        }

        let mut text = String::new();
        let mut previous = None;
        for outline in outlines {
            let is_wanted = |span: &&Span| span.owner.is_some_and(|it| lent.contains(it.name));
            for span in outline.spans.iter().filter(is_wanted) {
                if previous.is_some() && previous != span.owner {
                    text.push('\n');
                }
                previous = span.owner;
                text.push_str(&outline.text[span.range.clone()]);
            }
        }
        text
    }
}

fn is_lent(span: &Span) -> bool {
    span.owner.is_some_and(|it| it.is_lent)
}

/// The spans of each function that nothing has named yet.
struct Bodies<'a>(HashMap<&'a str, Vec<&'a Span<'a>>>);

impl<'a> Bodies<'a> {
    fn new(spans: impl Iterator<Item = &'a Span<'a>>) -> Self {
        let mut bodies: HashMap<_, Vec<_>> = HashMap::new();
        for span in spans {
            if let Some(owner) = span.owner {
                bodies.entry(owner.name).or_default().push(span);
            }
        }
        Self(bodies)
    }

    fn take(&mut self, name: &str) -> Vec<&'a Span<'a>> {
        self.0.remove(name).unwrap_or_default()
    }
}

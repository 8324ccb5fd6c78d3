//! Tells the YAML that a job can read without help. A file of that kind may change without a new build.

/// Whether valid YAML has only names at the margin, and lists with one item on each line.
pub fn is_plain(text: &str) -> bool {
    let is_idle = |line: &&str| matches!(line.trim(), "" | "---") || line.trim().starts_with('#');
    text.lines().filter(|line| !is_idle(line)).all(|line| {
        let line = line.trim_end();
        match line.trim_start().strip_prefix("- ") {
            Some(item) => is_value(item) || after_key(item, "| ").is_some_and(is_value),
            None if line.starts_with(' ') => false,
            None => after_key(line, "_./-")
                .map(after_anchor)
                .is_some_and(is_value),
        }
    })
}

/// The key may have letters, digits and these signs.
fn after_key<'t>(text: &'t str, signs: &str) -> Option<&'t str> {
    let (key, value) = text.split_once(':')?;
    let fits = |it: char| it.is_ascii_alphanumeric() || signs.contains(it);
    key.chars().all(fits).then_some(value.trim_start())
}

fn after_anchor(text: &str) -> &str {
    match text.starts_with('&') {
        true => text.split_once(' ').map_or("", |(_, value)| value),
        false => text,
    }
}

fn is_value(text: &str) -> bool {
    let text = text.trim_start();
    match text.chars().next() {
        None | Some('#') => true,
        Some(quote @ ('\'' | '"')) => text[1..].split_once(quote).is_some_and(|(inner, after)| {
            !inner.contains('\\') && (after.is_empty() || after.trim_start().starts_with('#'))
        }),
        Some('[') => {
            let items = text[1..].strip_suffix(']');
            items.is_some_and(|it| !it.contains(['[', ']']) && it.split(',').all(is_list_item))
        }
        Some(first) => (first.is_alphanumeric() || "*._".contains(first)) && !text.contains(':'),
    }
}

fn is_list_item(text: &str) -> bool {
    is_value(text.trim())
}

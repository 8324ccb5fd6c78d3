//! Turns any text into one shell word.

/// One word, on one line, that bash reads back as `text`, in the most readable quotes that do.
///
/// The shell cannot hold a NUL, so the word ends at the first one.
pub fn quote(text: &str) -> String {
    if !text.is_empty() && text.chars().all(needs_no_quotes) {
        text.to_owned()
    } else if text.chars().any(is_invisible) {
        ansi_quote(text)
    } else if !text.contains('\'') {
        ["'", text, "'"].concat()
    } else {
        double_quote(text)
    }
}

fn needs_no_quotes(character: char) -> bool {
    character.is_ascii_alphanumeric()
        || matches!(
            character,
            '_' | '-' | '+' | '=' | '.' | ',' | ':' | '/' | '@' | '%'
        )
}

/// Control characters, and those that break or reorder a line in a reviewer's browser.
fn is_invisible(character: char) -> bool {
    character.is_control() || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

fn double_quote(text: &str) -> String {
    let mut word = String::from('"');
    for character in text.chars() {
        if matches!(character, '"' | '$' | '`' | '\\') {
            word.push('\\');
        }
        word.push(character);
    }
    word.push('"');
    word
}

fn ansi_quote(text: &str) -> String {
    let mut word = String::from("$'");
    for character in text.chars() {
        match character {
            '\n' => word.push_str("\\n"),
            '\r' => word.push_str("\\r"),
            '\t' => word.push_str("\\t"),
            '\'' => word.push_str("\\'"),
            '\\' => word.push_str("\\\\"),
            // Bytes mean the same in every locale, which `\u` does not.
            _ if is_invisible(character) => {
                for byte in character.to_string().bytes() {
                    word.push_str(&format!("\\x{byte:02x}"));
                }
            }
            _ => word.push(character),
        }
    }
    word.push('\'');
    word
}

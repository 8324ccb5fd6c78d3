//! Which release of an action a step names, and how older releases differ from the newest.

use std::ops::Range;

use super::built_in::Argument;

/// Major, minor and patch.
pub type Version = [u32; 3];

pub const FIRST: Version = [0, 0, 0];

/// A tag such as `v4` moves to each new release that starts with it.
const LAST: u32 = u32::MAX;

/// One way in which some releases differ from the newest.
#[derive(Debug)]
pub enum Older {
    /// They have no such input, so GitHub warns of it and goes on.
    Lacks {
        versions: Range<Version>,
        input: &'static str,
    },
    /// They behave as if `input` were `value`, unless the step gives it.
    Implies {
        versions: Range<Version>,
        input: &'static str,
        value: &'static str,
        doubt: Option<Doubt>,
    },
}

/// When and how to warn about a step whose version is unknown.
#[derive(Debug)]
pub struct Doubt {
    /// Whether a step with these inputs could show the difference.
    pub matters: fn(&[Argument]) -> bool,
    /// A clause that says what the older releases do.
    pub difference: &'static str,
}

/// The version in the `@ref` of `uses`, else in the comment on its line, where tools that pin a
/// commit keep it.
pub fn version_of(uses: &str, line: &str) -> Option<Version> {
    let (_, git_ref) = uses.split_once('@')?;
    if matches!(git_ref, "main" | "master") {
        return Some([LAST; 3]);
    }
    // A branch may be named as `release/v1`.
    parse(git_ref.rsplit('/').next()?).or_else(|| in_comment(line))
}

fn in_comment(line: &str) -> Option<Version> {
    let (_, comment) = line.split_once(" #").or_else(|| line.split_once("\t#"))?;
    let words = comment.split(|it: char| it.is_whitespace() || "@=:,;()/".contains(it));
    // Among other words, a bare number may be anything.
    let mut candidates = words.filter(|word| word.contains(['v', 'V', '.']));
    candidates.find_map(parse).or_else(|| parse(comment.trim()))
}

/// Reads `v4`, `4.3` and `v3.2.1-node20`.
fn parse(text: &str) -> Option<Version> {
    let text = text.strip_prefix(['v', 'V']).unwrap_or(text);
    let numbers = text.split(['-', '+']).next()?.trim_end_matches('.');
    let mut version = [LAST; 3];
    for (place, number) in numbers.split('.').enumerate() {
        *version.get_mut(place)? = if number == "x" {
            LAST
        } else {
            number.parse().ok()?
        };
    }
    // A longer number is a year, or a commit that happens to have no letter.
    (version[0] < 1000).then_some(version)
}

#[cfg(test)]
mod tests {
    use super::*;

    const PINNED: &str = "a/b@d3f86a106a0bac45b974a628896c90dbdf5c8093";

    #[test]
    fn a_ref_gives_the_version_whatever_the_comment_says() {
        for (git_ref, version) in [
            ("v4", Some([4, LAST, LAST])),
            ("v4.3", Some([4, 3, LAST])),
            ("4.3.1", Some([4, 3, 1])),
            ("v3.2.1-node20", Some([3, 2, 1])),
            ("releases/v2", Some([2, LAST, LAST])),
            ("main", Some([LAST; 3])),
        ] {
            assert_eq!(version_of(&format!("a/b@{git_ref}"), " # v9"), version);
        }
        assert_eq!(version_of("a/b@1234567", ""), None);
        assert_eq!(version_of("a/b@some-fix", ""), None);
    }

    #[test]
    fn a_comment_gives_the_version_of_a_commit() {
        for rest in [
            " # v4.3.0",
            "\t#v4.3.0\r",
            "' # 4.3.0",
            " # tag=v4.3.0",
            " # pin@v4.3.0",
            " # ratchet:a/b@v4.3.0",
            ", with: { path: v1 } } # for 2 reasons, stay on v4.3.0.",
        ] {
            assert_eq!(version_of(PINNED, rest), Some([4, 3, 0]), "{rest}");
        }
        for rest in ["", " # see issue 12", " # 2025.01.31", " # very old"] {
            assert_eq!(version_of(PINNED, rest), None, "{rest}");
        }
    }
}

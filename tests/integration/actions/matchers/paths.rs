//! picomatch as `dorny/paths-filter` calls it, and micromatch as `tj-actions/changed-files` does.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use super::{Comparison, samples};
use crate::support::Repo;

const RUNTIME: &[&str] = &["actions/changes/picomatch.sh", "actions/changes/match.sh"];

const PATHS: &str = "a b ab a.py b.md .a 1 10 2.py é a+ @a [ab] {a} src/a src/a.py src/ab.md \
    src/.b.py src/a/b src/a/1.py src/b/a/a.md a.py/b b/a b/b.tar.gz b/src/a.py .a/b/ab";

/// Each is a whole part of a path, or a piece of one.
const PIECES: &str = "* * * * ** ** ** ** a a b src src .py .md .a ? . + *.py **.md *.tar.gz \
    [ab] [a-c] [!a] [^a] [0-9]+ {a,b} {a,src/a} .{py,md} {*.py,b} {**/a,b} {a/**,b} {a} \
    (a|b) @(a|b) ?(a) +(a|b) *(a|b) !(a) !(*.md) !(a|src) !(src/**) \\[ab\\] \\.";

/// Beside a range, picomatch loses some other pieces. The runtime warns of that.
const WITH_RANGES: &str = "* ** a src ? *.py {1..3} {1..10} {c..a} {01..03} [[:digit:]]";

fn pattern() -> impl Strategy<Value = String> {
    let quoted = pattern_of("a src * **").prop_map(|it| format!("\"{it}\""));
    prop_oneof![24 => pattern_of(PIECES), 5 => pattern_of(WITH_RANGES), 1 => quoted]
}

fn pattern_of(pieces: &'static str) -> impl Strategy<Value = String> {
    let piece = select(pieces.split_whitespace().collect::<Vec<_>>());
    let part = prop_oneof![2 => vec(piece.clone(), 1), 1 => vec(piece, 2)];
    let parts = vec(part.prop_map(|pieces| pieces.concat()), 1..=3);
    let start = select(&["", "", "", "", "!", "./", "**/", "!**/", "src/"][..]);
    let pattern = (start, parts).prop_map(|(start, parts)| format!("{start}{}", parts.join("/")));
    // Pieces may join into JavaScript's own syntax, or into what picomatch mangles.
    let mend = |it: String| {
        it.replace("(?", "(")
            .replace(")+", ")")
            .replace("././", "./")
    };
    pattern.prop_map(move |it| mend(it).replace("****", "**").replace("***", "**"))
}

fn with_paths() -> Repo {
    let mut repo = Repo::new();
    repo.set_env("PATHS", PATHS);
    repo
}

#[test]
fn a_pattern_matches_as_in_picomatch() {
    let comparison = Comparison {
        runtime: RUNTIME,
        bash: r#"
            read -ra paths <<<"$PATHS"
            for pattern; do
              wf_match '@?*+!' "$pattern" "${paths[@]}"
              found=()
              for i in "${!paths[@]}"; do
                [[ " ${WF_HITS[*]} " == *" $i "* ]] && is_hit=1 || is_hit=0
                ((is_hit == WF_NEGATED)) || found+=("${paths[i]}")
              done
              echo "${found[*]}"
            done"#,
        javascript: "
            for (const pattern of process.argv.slice(1)) {
              const matches = require('picomatch')(pattern, { dot: true });
              console.log(process.env.PATHS.split(' ').filter(path => matches(path)).join(' '));
            }",
    };
    comparison.agrees(&mut with_paths(), &samples(pattern(), 600));
}

#[test]
fn a_list_selects_as_in_micromatch() {
    let comparison = Comparison {
        runtime: RUNTIME,
        bash: r#"
            read -ra paths <<<"$PATHS"
            for patterns; do
              wf_match_list "$patterns" "${paths[@]}"
              found=()
              for i in "${WF_CHOSEN_PATHS[@]}"; do found+=("${paths[i]}"); done
              echo "${found[*]}"
            done"#,
        javascript: r"
            const paths = process.env.PATHS.split(' '), options = { dot: true, noext: true };
            for (const patterns of process.argv.slice(1))
              console.log(require('micromatch')(paths, patterns.split('\n'), options).join(' '));",
    };
    let lists = vec(pattern(), 1..=4).prop_map(|patterns| patterns.join("\n"));
    comparison.agrees(&mut with_paths(), &samples(lists, 300));
}

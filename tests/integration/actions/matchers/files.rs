//! `@actions/glob`, with the options that artifacts, caches and `hashFiles` give it.

use std::os::unix::fs::symlink;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use super::{Comparison, samples};
use crate::support::Repo;

const FILES: &str = "a.xml b.txt .hidden out/a.xml out/[a] out/.cache/a.xml out/logs/b.txt \
    out-2/a.xml real/a.xml real/unit/a.xml real/unit/out";

const LINKS: [(&str, &str); 5] = [
    ("link", "real"),
    ("out/logs/link", "../../real"),
    ("out/b.txt", "../b.txt"),
    ("real/unit/loop", ".."),
    ("out/broken", "absent"),
];

const PARTS: &str = "* * * ** ** ** ** out out logs link real unit loop a.xml *.xml *.txt **.xml \
    .* .cache o?t out* [a-l]* [!a]* [o]ut \\[a\\] {out,real}";

fn tree() -> Repo {
    let repo = Repo::new();
    for file in FILES.split_whitespace() {
        repo.write(format!("tree/{file}"), "");
    }
    for (link, target) in LINKS {
        symlink(target, repo.dir.join("tree").join(link)).expect("the folder is ours");
    }
    repo
}

/// The options on the first line, and the patterns after it.
fn case() -> impl Strategy<Value = String> {
    let options = [
        "",
        "--follow",
        "--follow --no-hidden",
        "--follow --no-descendants",
    ];
    let parts = vec(select(PARTS.split_whitespace().collect::<Vec<_>>()), 1..=3);
    let start = select(&["", "", "", "./", "out/", "!", "!**/"][..]);
    let end = select(&["", "", "", "", "/"][..]);
    let pattern = (start, parts, end);
    let pattern = pattern.prop_map(|(start, parts, end)| [start, &parts.join("/"), end].concat());
    (select(options.to_vec()), vec(pattern, 1..=3))
        .prop_map(|(options, patterns)| format!("{options}\n{}", patterns.join("\n")))
}

#[test]
fn a_search_finds_what_actions_glob_finds() {
    let comparison = Comparison {
        runtime: &["host-path.sh", "glob.sh"],
        bash: r#"
            WF_WORKSPACE=$PWD/tree
            for case; do
              wf_glob "${case#*$'\n'}" ${case%%$'\n'*}
              found=("${WF_GLOB_ROOTS[@]}" : "${WF_MATCHES[@]}")
              echo "${found[*]//"$WF_WORKSPACE"/.}"
            done"#,
        javascript: r"
            process.chdir('tree');
            (async () => { for (const text of process.argv.slice(1)) {
              const [options, ...patterns] = text.split('\n');
              const search = await require('@actions/glob').create(patterns.join('\n'), {
                followSymbolicLinks: options.includes('follow'),
                excludeHiddenFiles: options.includes('hidden'),
                implicitDescendants: !options.includes('descendants') });
              const found = (await search.glob()).filter(require('fs').existsSync);
              console.log([...search.getSearchPaths(), ':', ...found].join(' ').replaceAll(process.cwd(), '.'));
            } })();",
    };
    comparison.agrees(&mut tree(), &samples(case(), 200));
}

//! `@actions/glob`, with the options that artifacts, caches and `hashFiles` give it.

use std::os::unix::fs::symlink;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use super::{Comparison, samples};
use crate::support::Repo;

const FILES: &str = "a.xml b.txt .hidden out/a.xml out/[a] out/.cache/a.xml out/logs/b.txt \
    out-2/a.xml real/a.xml real/unit/a.xml";

const LINKS: [(&str, &str); 5] = [
    ("link", "real"),
    ("out/logs/link", "../../real"),
    ("out/b.txt", "../b.txt"),
    ("real/unit/loop", ".."),
    ("out/broken", "absent"),
];

const FOLDERS: &str = "* * * ** ** ** out out logs link real unit loop .cache o?t out* [!a]* [o]ut";

const NAMES: &str = r"* * ** out logs link a.xml *.xml *.txt **.xml .* [a-l]* \[a\] {out,real}";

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
    let one_of = |words: &'static str| select(words.split(' ').collect::<Vec<_>>());
    let folders = vec(one_of(FOLDERS).prop_map(|it| format!("{it}/")), 0..=2);
    let start = select(&["", "", "", "./", "out/", "!", "!**/"][..]);
    let end = select(&["", "", "", "", "/"][..]);
    let pattern = (start, folders, one_of(NAMES), end)
        .prop_map(|(start, folders, name, end)| [start, &folders.concat(), name, end].concat());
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
            require('@actions/core').debug = () => {};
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

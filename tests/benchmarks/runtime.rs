//! What a job's script costs, under `make local`.

use std::fmt::Write;

use crate::measure::{Cost, medians, row, shell};
use crate::support::{Repo, program};

const LOCAL: &str = "exec make -C slurm/main local";
const ACT: &str = "exec unshare --net --map-root-user act push -P self-hosted=-self-hosted \
    --action-offline-mode --no-cache-server";

fn repo_with(steps: &str) -> Repo {
    let mut repo = Repo::new();
    repo.set_env("HOME", repo.root.clone());
    repo.steps(steps);
    repo.build(&[]).succeeds();
    repo.commit();
    repo
}

pub fn steps() {
    let Some(_) = program("act") else { return };
    let repo = repo_with("- run: echo step");
    let [ours, act] = medians(11, [&|| shell(&repo, LOCAL), &|| shell(&repo, ACT)]);
    row("One trivial step", ours.seconds, "act", act.seconds, "s");

    let repo = repo_with(&"- run: echo step\n".repeat(100));
    repo.write("step", "echo step\n");
    let bare = || shell(&repo, "for i in {1..100}; do bash -e step; done");
    let [ours, act, bare] = medians(11, [&|| shell(&repo, LOCAL), &|| shell(&repo, ACT), &bare]);
    row("100 trivial steps", ours.seconds, "act", act.seconds, "s");
    row(
        "100 trivial steps",
        ours.seconds,
        "a loop of `bash -e`",
        bare.seconds,
        "s",
    );
}

pub fn log() {
    let Some(_) = program("act") else { return };
    let repo = repo_with(
        r#"
        - run: printf '::add-mask::%s\n' plum-walrus pear-narwhal quince-otter
        - run: cat "$TRACE.text"
        "#,
    );
    let line = "epoch 12 step 34567 | loss 2.34567 | lr 1.0e-04 | grad norm 0.987 | 12345.6 tokens per second, rank 3";
    shell(
        &repo,
        &format!(r#"yes '{line}' | head -c 200000000 >"$TRACE.text""#),
    );
    let with_room = |script: &str| {
        shell(&repo, r#"rm -rf "$WF2SLURM_STATE" "$TRACE.log""#);
        shell(&repo, script)
    };
    // Appending keeps `cat` from cloning the file's blocks without reading them.
    let cat = || with_room(r#"cat "$TRACE.text" >>"$TRACE.log""#);
    let act = || with_room(&format!(r#"{ACT} >"$TRACE.log""#));
    let [ours, cat, act] = medians(3, [&|| with_room(LOCAL), &cat, &act]);
    row(
        "A step prints 200 MB, with three masks",
        ours.seconds,
        "`cat` to a file",
        cat.seconds,
        "s",
    );
    row(
        "A step prints 200 MB, with three masks",
        ours.seconds,
        "act",
        act.seconds,
        "s",
    );
}

/// 20,000 files of 2 kB in the first commit, and ten of them changed in each of 2,000 more.
fn history() -> String {
    let mut stream = String::new();
    for commit in 0..=2000 {
        let _ = writeln!(
            stream,
            "commit refs/heads/main\ncommitter T <t@invalid> {commit} +0000\ndata 0"
        );
        for file in if commit == 0 {
            0..20_000
        } else {
            commit * 10 - 10..commit * 10
        } {
            let text: String = (0..80)
                .map(|line| format!("value_{line} = {}\n", file * 7919 + commit * line))
                .collect();
            let _ = writeln!(
                stream,
                "M 644 inline d{}/f{file}.py\ndata {}\n{text}",
                file / 100,
                text.len()
            );
        }
    }
    stream
}

pub fn checkout() {
    let repo = Repo::new();
    repo.write_bytes(repo.root.join("trace.history"), history().as_bytes());
    shell(
        &repo,
        r#"git fast-import <"$TRACE.history" && git reset --hard && git gc"#,
    );
    let stamp = r#"- run: date +%s.%N >>"$TRACE""#;
    repo.steps(&format!("{stamp}\n- uses: actions/checkout@v4\n{stamp}"));
    repo.build(&[]).succeeds();

    let ours = || {
        repo.clear_trace();
        shell(&repo, "sync");
        shell(&repo, LOCAL);
        let stamps: Vec<f64> = repo
            .trace()
            .iter()
            .filter_map(|line| line.parse().ok())
            .collect();
        Cost {
            seconds: stamps[1] - stamps[0],
            ..Cost::default()
        }
    };
    let clone = || {
        shell(&repo, "sync");
        let cost = shell(&repo, r#"git clone --depth 1 "file://$PWD" "$TRACE.clone""#);
        shell(&repo, r#"rm -rf "$TRACE.clone""#);
        cost
    };
    let [ours, clone] = medians(7, [&ours, &clone]);
    row(
        "Checkout of 20,000 files",
        ours.seconds,
        "`git clone --depth 1`",
        clone.seconds,
        "s",
    );
}

//! The submitter's environment, odd paths, and a state folder that cannot be used.

use super::{USER, give_to_user, run_as};
use crate::support::{PrivateLab, Repo, lab};

#[test]
fn a_job_that_is_submitted_from_an_allocation_starts_as_from_a_login() {
    if !lab() {
        return;
    }
    let mut repo = Repo::new();
    repo.steps(
        r#"
        - run: |
            srun -n 2 --gpus-per-task=1 bash -c 'echo "$INHERITED $SLURM_NTASKS ${#CUDA_VISIBLE_DEVICES}" >>"$TRACE"'
            [[ $SLURM_JOB_ID != "$OUTER_JOB" && $SLURM_MEM_PER_CPU != 77 && $SLURM_CPU_BIND != *0x80* ]]
            [[ -z $MAKEFLAGS$MAKELEVEL ]]
        "#,
    );
    repo.commit();
    repo.build(&[]).succeeds();
    repo.set_env("INHERITED", "inherited");
    let inside = "OUTER_JOB=$SLURM_JOB_ID SBATCH_EXPORT=NONE SLURM_CPU_BIND=quiet,mask_cpu:0x80 make -C slurm/main";
    repo.run(
        "lab-run",
        &[
            "login",
            "salloc",
            "--ntasks=5",
            "--mem-per-cpu=77",
            "bash",
            "-c",
            inside,
        ],
    )
    .succeeds();
    assert_eq!(repo.trace(), ["inherited 2 1"; 2]);
}

#[test]
fn paths_may_hold_any_character() {
    const ODD: &str = "my work %j #1 $HOME 'é";
    let mut repo = Repo::named(ODD);
    repo.set_env("WF2SLURM_STATE", repo.state().join(ODD));
    repo.write("word", "found\n");
    let steps = r#"
        - uses: actions/checkout@v4
        - run: echo "WORD=$(cat word)" >>"$GITHUB_ENV"
        - { uses: actions/upload-artifact@v4, with: { path: word } }
        - { uses: actions/download-artifact@v4, with: { name: artifact, path: copy } }
        - run: echo "$WORD $(cat copy/word) ${{ hashFiles('word') != '' }}" | tee -a "$TRACE"
    "#;
    repo.run_steps(steps).succeeds();
    assert_eq!(repo.trace(), ["found found true"]);
    if lab() {
        repo.make("main", &[]).succeeds();
        repo.make("main", &["logs"]).says("found found true");
        repo.await_nothing_left();
        repo.make("main", &["clean"]).succeeds().says("removed: 2");
    }
}

fn repo_running(script: &str) -> Repo {
    let repo = Repo::new();
    repo.steps(&format!("- run: {script}"));
    repo.commit();
    repo.build(&[]).succeeds();
    repo
}

#[test]
fn a_read_only_state_folder_is_named() {
    if !lab() {
        return;
    }
    let repo = repo_running("'true'");
    give_to_user(&repo);
    let refused = run_as(
        &repo,
        USER,
        r#"mkdir -m 555 "$WF2SLURM_STATE" && make -C slurm/main"#,
    );
    refused.fails().says("cannot write to the state folder");
}

#[test]
fn a_state_folder_that_the_nodes_do_not_share_is_named() {
    let mut repo = repo_running("'true'");
    let Some(_lab) = PrivateLab::start(&mut repo, "") else {
        return;
    };
    // Each host has its own mounts.
    let script = r#"mount -t tmpfs -o X-mount.mkdir none "$WF2SLURM_STATE" && make -C slurm/main"#;
    repo.run("lab-run", &["login", "bash", "-c", script])
        .fails()
        .says("is not shared with the nodes");
}

/// Runs `make local` with a state folder of this size.
fn run_on_small_disk(repo: &Repo, size: &str) -> crate::support::Outcome {
    let script = r#"mount -t tmpfs -o "size=$0,X-mount.mkdir" none "$WF2SLURM_STATE" && make -C slurm/main local"#;
    repo.run("unshare", &["--mount", "bash", "-c", script, size])
}

#[test]
fn a_full_state_folder_is_named_and_never_a_success() {
    // Mounting needs root, as the lab does.
    if !lab() {
        return;
    }
    run_on_small_disk(&repo_running("'true'"), "16k")
        .fails()
        .says("is it full");
    for script in ["cat /dev/zero >filler || true", "seq 1000000"] {
        run_on_small_disk(&repo_running(script), "2m")
            .fails()
            .says("full")
            .never_says("success");
    }
}

#[test]
fn cleaning_up_leaves_the_files_that_are_also_the_users_as_they_are() {
    // Root could remove read-only folders as they are, and changing user needs the lab.
    if !lab() {
        return;
    }
    let repo = Repo::new();
    repo.steps(
        r#"
        - run: |
            for place in . "$RUNNER_TEMP"; do
              cp -al "$HOME/data" "$place"
              mkdir -p "$place/locked/..below" && ln -s "$HOME/data" "$place/locked/..below/link"
              chmod 0 "$place/locked/..below" "$place/locked"
            done
        - uses: actions/checkout@v4
        - run: cp -al "$HOME/data" . && test -z "$FAIL"
        "#,
    );
    repo.commit();
    repo.build(&[]).succeeds();
    repo.write(repo.root.join("data/set/weights"), "1\n");
    give_to_user(&repo);
    let script = r#"
        chmod -R a=rX ~/data
        make -s -C slurm/main local && ! FAIL=1 make -s -C slurm/main local && make -s -C slurm/main clean || exit
        find "$WF2SLURM_STATE" -name weights -o -name locked >>"$TRACE"
        stat -c '%a %h' ~/data/set/weights >>"$TRACE"
        stat -c %a ~/data ~/data/set >>"$TRACE"
    "#;
    run_as(&repo, USER, script).succeeds();
    assert_eq!(repo.trace(), ["444 1", "555", "555"]);
}

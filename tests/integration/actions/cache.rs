//! `actions/cache`, beyond the behaviour cases.

use super::{build_steps, build_workflow, fails_with, passes};
use crate::support::{Repo, program};

const ONE_MEGABYTE: &str = r#"
    - id: cache
      uses: actions/cache@v4
      with: { path: "${{ runner.temp }}/deps", key: "${{ vars.KEY }}" }
    - run: |
        echo "${{ steps.cache.outputs.cache-hit || 'miss' }}" >>"$TRACE"
        truncate -s 1M "$RUNNER_TEMP/deps"
        exit ${{ vars.STATUS || 0 }}
"#;

fn hits(repo: &Repo, key: &str) -> bool {
    passes(repo, &[&format!("VAR_KEY={key}")]) == ["true"]
}

#[test]
fn the_least_recently_used_cache_makes_room() {
    let mut repo = Repo::new();
    repo.set_env("WF2SLURM_CACHE_MB", "3");
    build_steps(&repo, ONE_MEGABYTE);
    let found = ["a", "b", "a", "c", "a", "b"].map(|key| hits(&repo, key));
    assert_eq!(found, [false, false, true, false, true, false]);
}

#[test]
fn a_failed_job_saves_nothing_and_a_branch_keeps_its_caches() {
    let repo = Repo::new();
    build_steps(&repo, ONE_MEGABYTE);
    repo.make("main", &["local", "VAR_KEY=a", "VAR_STATUS=1"])
        .fails();
    assert!(!hits(&repo, "a"));
    repo.git(&["checkout", "-qb", "feature"]);
    assert!(hits(&repo, "a") && !hits(&repo, "b"));
    repo.git(&["checkout", "-q", "main"]);
    assert!(!hits(&repo, "b"));
}

#[test]
fn legs_that_save_together_leave_one_whole_cache() {
    let repo = Repo::new();
    build_workflow(
        &repo,
        r#"
        on: push
        jobs:
          save:
            runs-on: ubuntu-latest
            strategy: { matrix: { n: [1, 2, 3, 4, 5, 6] } }
            steps:
              - run: mkdir a b && echo ${{ matrix.n }} | tee {a,b}/{1..50}.txt a/left.out
              - { uses: actions/cache/save@v4, with: { path: "a/*.txt\nb", key: shared } }
          restore:
            needs: save
            runs-on: ubuntu-latest
            steps:
              - id: cache
                uses: actions/cache/restore@v4
                with: { path: "a/*.txt\nb", key: sha }
              - run: echo ${{ steps.cache.outputs.cache-matched-key }} $(cat */* | uniq -c | cut -c -7) >>"$TRACE"
        "#,
    );
    assert_eq!(passes(&repo, &[]), ["shared 100"]);
}

#[test]
fn the_users_own_files_are_never_overwritten() {
    let mut repo = Repo::new();
    repo.set_env("HOME", repo.root.join("home"));
    let (kept, lost) = (
        repo.root.join("home/deps/kept"),
        repo.root.join("home/deps/lost"),
    );
    repo.write(&kept, "old");
    repo.write(&lost, "old");
    build_steps(
        &repo,
        "- { uses: actions/cache@v4, with: { path: ~/deps, key: k } }",
    );
    passes(&repo, &[]);
    repo.write(&kept, "new");
    std::fs::remove_file(&lost).expect("the file is ours");
    passes(&repo, &[]);
    assert_eq!([repo.read(kept), repo.read(lost)], ["new", "old"]);
    let logs = repo.logs("main");
    assert!(
        logs.contains("deps/kept differs from the cache's"),
        "{logs}"
    );
}

/// The third job restores what the second has restored and saved again. Each has a longer path.
#[test]
fn restored_text_links_and_programs_name_the_new_workspace() {
    let repo = Repo::new();
    build_workflow(
        &repo,
        r#"
        on: push
        jobs:
          a:
            runs-on: ubuntu-latest
            steps: &steps
              - uses: actions/cache@v4
                with: { path: env, key: "k-${{ github.job }}", restore-keys: k- }
              - if: github.job == 'a'
                run: |
                  mkdir env && cd env
                  echo "$PWD" >text
                  ln -s "$PWD/text" link
                  printf '\177ELF\0%s\0' "$PWD" >program
                  printf 'PK\0%s' "$PWD" >archive
                  wc -c <program >size
                  touch -d @1000 text program
                  chmod a-w text
              - run: |
                  cd env
                  test "$(cat text)" = "$PWD"
                  test "$(readlink link)" = "$PWD/text"
                  test "$(tail -c +6 program | tr -d '\0')" -ef .
                  wc -c <program | cmp - size
                  echo $(stat -c %Y text program) >>"$TRACE"
          second: { needs: a, runs-on: ubuntu-latest, steps: *steps }
          the-third: { needs: second, runs-on: ubuntu-latest, steps: *steps }
        "#,
    );
    assert_eq!(passes(&repo, &[]), ["1000 1000"; 3]);
    let logs = repo.logs("main");
    assert!(
        logs.contains("env/archive, still name the folder"),
        "{logs}"
    );
}

#[test]
fn a_save_with_bad_inputs_only_warns() {
    let repo = Repo::new();
    build_steps(
        &repo,
        r#"
        - run: touch a
        - { uses: actions/cache/save@v4, with: { path: a, key: "a,b" } }
        - { uses: actions/cache/save@v4, with: { key: pathless } }
        - { uses: actions/cache/save@v4, with: { path: ../a, key: above } }
        "#,
    );
    passes(&repo, &[]);
    let logs = repo.logs("main");
    for key in ["a,b", "pathless", "above"] {
        let warning = format!("warning: the cache '{key}' is not saved");
        assert!(logs.contains(&warning), "{logs}");
    }
}

#[test]
fn a_virtual_environment_works_in_another_workspace() {
    let Some(_) = program("python3") else { return };
    let repo = Repo::new();
    build_steps(
        &repo,
        r#"
        - { uses: actions/cache@v4, with: { path: .venv, key: k } }
        - run: |
            test -d .venv || { python3 -m venv --without-pip .venv; echo made >>"$TRACE"; }
            . .venv/bin/activate
            python -c 'import sys; print(sys.prefix == sys.argv[1])' "$PWD/.venv" >>"$TRACE"
        "#,
    );
    assert_eq!(passes(&repo, &[]), ["made", "True"]);
    assert_eq!(passes(&repo, &[]), ["True"]);
}

#[test]
fn a_miss_can_be_fatal() {
    let repo = Repo::new();
    build_steps(
        &repo,
        "- { uses: actions/cache/restore@v4, with: { path: a, key: k, fail-on-cache-miss: true } }",
    );
    fails_with(&repo, "there is no cache 'k'");
}

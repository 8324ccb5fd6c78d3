//! What a pull runs of a job, and what it leaves alone.

use super::{pull, script};
use crate::support::Repo;

/// The stand-in for pip reports its arguments, and any other program reports that it ran.
fn offline_repo() -> Repo {
    let mut repo = Repo::new();
    repo.config("[defaults]\noffline = true\n");
    repo.write(repo.root.join("home/.bashrc"), "# Mine.\n");
    repo.write(repo.root.join("home/data/file"), "mine\n");
    repo.set_env("HOME", repo.root.join("home"));
    repo.stand_in("pip", r#"echo "$2" >>"$TRACE""#);
    for name in ["pytest", "curl", "apt-get", "gcc", "python", "srun"] {
        repo.stand_in(name, r#"echo "ran $0" >>"$TRACE""#);
    }
    repo
}

#[test]
fn installs_are_found_however_they_are_started_and_nothing_else_runs() {
    let repo = offline_repo();
    repo.write(
        "ci/outer.sh",
        "#!/bin/sh\npytest\n\"$(dirname \"$0\")/inner.sh\" \"$@\"\n",
    );
    repo.write(
        "ci/inner.sh",
        "#!/bin/bash\nset -eu\npython train.py\nexec pip install \"$1\"\n",
    );
    script(
        &repo,
        r#"
        retry() { "$@" || "$@"; }
        trap pytest EXIT
        gpus=$(python -c 'print("(1)")' | tr -d ' ')
        [ -n "$gpus" ] || exit 1
        cd missing
        retry pip install function
        PIP="pip install"; A="a b" $PIP variable >log 2>&1
        [[ v1 =~ v(.) ]] && echo && pip install "match-${BASH_REMATCH[1]}"
        env -u A B=1 timeout 60 pip install wrapped
        sudo -H pip install sudo
        echo piped | xargs -n 1 pip install
        ci/outer.sh script
        sh -c 'pytest; pip install string'
        cat <<END >names
        it's
        END
        pip install "$(cat names)"
        "$(which pytest)"; command pytest; eval pytest; (pytest) & wait
        timeout 5 pytest; env -i "$(which pytest)"; find . -exec pytest \; ; srun pytest; gcc a.c
        sudo apt-get install -y libaio-dev
        curl -L https://example.com/data.tar | tar x
        exec pytest
        "#,
    );
    pull(&repo)
        .succeeds()
        .says("skipped: python train.py")
        .says("\n  apt-get install -y libaio-dev\n  curl -L https://example.com/data.tar\n");
    let wanted = [
        "function", "variable", "match-1", "wrapped", "sudo", "piped", "script", "string", "it's",
    ];
    assert_eq!(repo.trace(), wanted);
}

#[test]
fn a_pull_changes_nothing_outside_the_state_folder() {
    let mut repo = offline_repo();
    let home = repo.root.join("home");
    let memory = tempfile::tempdir_in("/dev/shm").expect("this is Linux");
    repo.set_env("REAL", &home);
    repo.set_env("SHARED_MEMORY", memory.path());
    script(
        &repo,
        r#"
        echo changed >>~/.bashrc
        echo changed >"$REAL/data/file"
        echo changed | tee ~/data/file
        sed -i s/mine/changed/ ~/data/file
        touch file && cp file ~/data && mv file "$REAL"
        rm -rf ~/data/* "$REAL/data"
        mkdir ~/new "$REAL/new"
        cp file "$REAL" -v
        git clone . "$REAL/clone" --depth 1
        touch "$SHARED_MEMORY/new"
        git config --global user.name Changed
        cd "$REAL" && git init && touch other
        "#,
    );
    pull(&repo)
        .succeeds()
        .says("they would write outside the state folder");
    assert!(!memory.path().join("new").exists());
    assert_eq!(repo.files(&home), [".bashrc", "data/file"]);
    assert_eq!(repo.read(home.join(".bashrc")), "# Mine.\n");
    assert_eq!(repo.read(home.join("data/file")), "mine\n");
}

#[test]
fn other_shells_and_actions_are_skipped_and_a_failed_install_fails_the_pull() {
    let repo = offline_repo();
    repo.stand_in("pip", r#"echo "$2" >>"$TRACE"; [[ $2 != missing ]]"#);
    repo.steps(
        "
        - {run: print(1), shell: python}
        - run: pip install missing; touch file; while true; do sleep 1; done
        - {uses: actions/cache/save@v4, with: {path: file, key: early}}
        - {run: pip install on-failure, if: failure()}
        - {run: pytest; pip install later, shell: sh}
        ",
    );
    pull(&repo)
        .fails()
        .says("a loop that waits for a skipped command")
        .says("these failed:\n  pip install missing\n");
    assert_eq!(repo.trace(), ["missing", "later"]);
    assert!(
        !repo
            .files(repo.state())
            .iter()
            .any(|it| it.contains("cache"))
    );
}

#[test]
fn the_configs_shell_fetches_models_and_data_for_the_job() {
    let repo = offline_repo();
    repo.config(
        r#"
        shared-runtime = true
        [defaults]
        pull = '''
        mkdir -p "$HF_HUB_CACHE"
        echo "model, offline=$HF_HUB_OFFLINE" >"$HF_HUB_CACHE/model"
        echo data >"$WF2SLURM_DATA/set"
        curl
        '''
        "#,
    );
    let read = r#"cat "$HF_HUB_CACHE/model" "$WF2SLURM_DATA/set" >>"$TRACE"; echo "$HF_HUB_OFFLINE" >>"$TRACE""#;
    script(&repo, read);
    pull(&repo).succeeds();
    assert!(repo.trace()[0].ends_with("/curl"));
    repo.clear_trace();
    repo.run_here(&[]).succeeds();
    assert_eq!(repo.trace(), ["model, offline=", "data", "1"]);
}

#[test]
fn without_the_key_a_job_carries_none_of_this_and_is_pointed_to_it() {
    let repo = Repo::new();
    let steps = "
        - run: 'echo \"curl: (6) Could not resolve host: example.com\"; exit 6'
        - {run: exit 1, if: always()}
    ";
    let text = repo.run_steps(steps).fails().says("https_proxy").text();
    let log = repo.logs("main");
    assert_eq!(log.matches("Set `offline = true`").count(), 1, "{text}");
    assert_eq!(repo.run("grep", &["-r", "wf_offline", "slurm"]).stdout, "");
}

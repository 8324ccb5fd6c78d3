//! The Pyxis runtime, through stand-ins for its `srun` flags and for `enroot`.

use super::nodes::{LAUNCHING, LAUNCHING_CONFIG, assert_launches_reach_both_nodes};
use super::site::{Site, reports};
use super::stopping::assert_cancelling_cleans_up;

fn site_with_pyxis(config: &str) -> Option<Site> {
    let site = Site::on_lab()?;
    let image = site.unpack_image();
    site.config(&format!("[container]\nruntime = 'pyxis'\n{config}"));
    site.write(site.root.join("bin/srun"), include_str!("fake-pyxis.sh"));
    let enroot = r#"
        echo "enroot $*" >>"$TRACE"
        [[ $1 == import ]] || exit 0
        [[ ! $ENROOT_CONFIG_PATH ]] || cat "$ENROOT_CONFIG_PATH/.credentials" >>"$TRACE"
        [[ ! $WF_REGISTRY_PASSWORD ]] || echo "a password of ${#WF_REGISTRY_PASSWORD}" >>"$TRACE"
        echo @IMAGE@ >"$3""#;
    site.stand_in(
        "enroot",
        &enroot.replace("@IMAGE@", &image.to_string_lossy()),
    );
    Some(site)
}

/// The trace, without what differs from run to run.
fn command_lines(site: &Site) -> String {
    let rules = [
        format!("s|{}|ROOT|g", site.root.display()),
        "s|ROOT/state/[^:]*/try-1.work|WORK|g".to_owned(),
        r"s|wf2slurm-container\.\w+|CONTAINER|g".to_owned(),
        r"s|-[0-9a-f]{12}\.sqsh(\.\w+)?|-HASH.sqsh|".to_owned(),
        "s|wf2slurm-[0-9]+|wf2slurm-JOB|; s|pyxis_[0-9]+|pyxis_JOB|; s|node[0-9]|NODE|".to_owned(),
        r"s/,(ENROOT|XDG)_\w+//g".to_owned(),
        r"s/ (--(container|job)-(name|mounts|workdir)|\/bin\/sh)/\n    \1/g".to_owned(),
    ];
    let lines = site.run("sed", &["-E", &rules.join(";"), "../trace"]);
    lines.succeeds().stdout
}

#[test]
fn each_step_is_an_srun_into_one_named_container() {
    let Some(mut site) = site_with_pyxis("") else {
        return;
    };
    site.set_env("SECRET_KEY", "opensesame");
    site.job(
        r#"
        container:
          image: registry.invalid/acme/tiny:1
          credentials: { username: $oauthtoken, password: '${{ secrets.KEY }}' }
          volumes: ['@ROOT@/home:/data:ro']
          env: { KEY: '${{ secrets.KEY }}', AWKWARD: 'a,b="$(date)"' }
        steps:
          - run: echo package >/opt/installed
          - run: echo "@ $PWD $HOME $(cat /opt/installed) ${#KEY} $AWKWARD"
        "#,
    );
    let outcome = site.run_on_lab("main", &[]).succeeds();
    let expected = r#"/__w/widgets/widgets /github/home package 10 a,b="$(date)""#;
    assert_eq!(reports(&outcome), [expected], "{outcome}");
    insta::assert_snapshot!(command_lines(&site));
    site.assert_nothing_is_left();

    site.make("main", &["local"]).fails().says("test");
}

#[test]
#[ignore = "it is slow; `.ci/run --all` runs it"]
fn other_nodes_start_from_a_copy_of_the_container() {
    let Some(site) = site_with_pyxis(LAUNCHING_CONFIG) else {
        return;
    };
    assert_launches_reach_both_nodes(&site);
}

#[test]
fn a_copy_that_was_not_saved_fails_the_launch() {
    let Some(site) = site_with_pyxis(LAUNCHING_CONFIG) else {
        return;
    };
    site.write(site.root.join("cannot-save"), "");
    site.job(LAUNCHING);
    let outcome = site.run_on_lab("main", &[]).fails();
    outcome.says("Pyxis cannot copy the container for the other nodes");
}

#[test]
fn only_a_gpu_job_asks_for_the_driver_and_no_step_is_given_a_rank() {
    let Some(site) = site_with_pyxis("") else {
        return;
    };
    site.workflow(
        "main",
        r#"
        on: push
        jobs:
          test:
            strategy: { matrix: { runner: [ubuntu-latest, 1gpu] } }
            runs-on: ${{ matrix.runner }}
            container: tiny
            steps:
              - run: echo "@ ${{ matrix.runner }} $DRIVER ${RANK-none} ${LOCAL_RANK-none}"
              - run: test "$RANK" = 3
                env: { RANK: 3 }
        "#,
    );
    let outcome = site.run_on_lab("main", &[]).succeeds();
    let mut found = reports(&outcome);
    found.sort_unstable();
    let expected = [
        "1gpu all:compute+utility+graphics+video none none",
        "ubuntu-latest void:compute+utility+graphics+video none none",
    ];
    assert_eq!(found, expected, "{outcome}");
}

#[test]
fn cancelling_signals_the_job_step() {
    let Some(site) = site_with_pyxis("") else {
        return;
    };
    assert_cancelling_cleans_up(&site);
}

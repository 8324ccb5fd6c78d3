//! What a job says when it leaves out part of its `container`, or cannot start it.

use super::site::{Site, reports};

#[test]
fn options_and_variables_that_cannot_be_passed_on_are_named_and_the_rest_hold() {
    let Some(mut site) = Site::new() else { return };
    site.set_env("VAR_OPTIONS", r#"-e KEPT=option -e "LOST=no end"#);
    let outcome = site.run_job(
        r#"
        container:
          image: tiny
          options: ${{ vars.OPTIONS }}
          env: { odd-name: container, PLAIN: container }
        env: { other-name: job }
        steps:
          - shell: bash
            run: echo "@ $KEPT ${LOST-unset} $PLAIN [$(printenv odd-name)] $(printenv other-name)"
        "#,
    );
    assert_eq!(
        reports(&outcome),
        ["option unset container [] job"],
        "{outcome}"
    );
    outcome
        .succeeds()
        .says(r#"the container's options lack a closing quote; left out:  "LOST=no end"#)
        .says("the container's variable 'odd-name' is left out");
}

#[test]
fn a_site_that_allows_no_root_runs_the_steps_as_the_user() {
    let Some(site) = Site::new() else { return };
    let apptainer = r#"
        [[ $* != *--fakeroot* ]] || exit 1
        exec "$WF2SLURM_APPTAINER/bin/apptainer" "$@""#;
    site.stand_in("apptainer", apptainer);
    site.stand_in("unshare", "exit 1");
    site.run_job("container: tiny\nsteps: [run: 'test $(id -u) != 0']")
        .succeeds()
        .says("lets no one act as root in a container");
}

#[test]
fn an_image_that_the_config_misplaces_stops_the_job_before_any_step() {
    let Some(site) = Site::new() else { return };
    site.config("[images]\ntiny = '/absent/tiny.sif'");
    let outcome = site.run_job("container: tiny\nsteps: [run: echo '@ ran']");
    assert_eq!(reports(&outcome), [""; 0]);
    outcome
        .fails()
        .says("the config's [images] gives /absent/tiny.sif for tiny, which");
}

#[test]
fn pull_passes_over_an_image_that_another_job_chooses() {
    let Some(site) = Site::new() else { return };
    site.stand_in("apptainer", r#"echo "$*" >>"$TRACE""#);
    site.workflow(
        "main",
        "
        on: push
        jobs:
          choose: { runs-on: self-hosted, outputs: { image: tiny }, steps: [run: 'true'] }
          test:
            needs: choose
            runs-on: self-hosted
            container: ${{ needs.choose.outputs.image }}
            steps: [run: 'true']
        ",
    );
    site.commit();
    site.build(&[]).succeeds();
    site.make("main", &["pull"])
        .succeeds()
        .says("test chooses its image during a run, so it cannot be pulled now");
    assert_eq!(site.trace(), [""; 0]);
}

//! The config's `[vars]`.

use super::unbuilt;

#[test]
fn the_config_gives_vars_and_a_run_may_give_others() {
    let mut repo = unbuilt(
        r#"
        on: push
        jobs:
          show:
            if: vars.ENABLED == 'yes'
            runs-on: ubuntu-latest
            steps:
              - run: echo "${{ vars.data }} ${{ format('<{0}>', vars.DATA) }}" >>"$TRACE"
        "#,
    );
    repo.config("[vars]\nENABLED = 'yes'\nDATA = 'site'\nUNUSED = 'x'");
    repo.build(&[]).succeeds();
    repo.commit();
    let script = "slurm/main/show/show.sbatch";
    assert!(!repo.read(script).contains("UNUSED"));

    repo.make("main", &["local"]).succeeds();
    repo.make("main", &["local", "VAR_DATA=given"]).succeeds();
    repo.make("main", &["local", "VAR_ENABLED=no"])
        .says("nothing ran");
    repo.run("bash", &[script]).succeeds();
    repo.set_env("VAR_DATA", "");
    repo.run("bash", &[script]).succeeds();
    assert_eq!(
        repo.trace(),
        ["site <site>", "given <given>", "site <site>", " <>"]
    );
}

#[test]
fn a_label_in_a_variable_is_sized() {
    let repo =
        unbuilt("on: push\njobs:\n  a: { runs-on: '${{ vars.RUNNER }}', steps: [run: make] }");
    repo.config("[vars]\nRUNNER = 'h100x8'");
    repo.build(&[]).succeeds();
    assert!(
        repo.read("slurm/main/a/a.sbatch")
            .contains("wf_label h100x8 --gres=gpu:8")
    );
}

//! Volumes, Docker's options, and containers that are known only at run time.

use super::site::{Site, reports};
use crate::support::{Outcome, Repo};

#[test]
fn volumes_of_every_kind_are_mounted() {
    let Some(site) = Site::new() else { return };
    site.write(site.root.join("da,ta \"1\"/file"), "data\n");
    site.write(site.root.join("lustre/sets/file"), "moved\n");
    site.configure("[container]\nmounts = { '/elsewhere' = '~/../lustre' }");
    let job = r#"
        container:
          image: tiny
          volumes:
            - '@ROOT@/da,ta "1":/deep/data:ro'
            - /elsewhere/sets:/sets
            - named:/named
            - /anonymous
          options: >-
            --rm --shm-size 8g -v /dev/shm --tmpfs /fast:size=1g
            --mount type=bind,source=/elsewhere/sets/file,target=/etc/one-file,readonly
        steps:
          - run: |
              echo "@" $(cat /deep/data/file /sets/file /etc/one-file)
              for file in /deep/data/file /etc/one-file; do
                touch $file 2>/dev/null || echo "@ read-only"
              done
              echo run | tee -a /sets/runs /named/runs /anonymous/runs /fast/runs
          - run: echo "@" $(for it in sets named anonymous fast; do wc -l </$it/runs; done)
        "#;
    for counts in ["1 1 1 1", "2 2 1 1"] {
        let outcome = site.run_job(job);
        let expected = ["data moved moved", "read-only", "read-only", counts];
        assert_eq!(reports(&outcome), expected, "{outcome}");
    }
    assert_eq!(site.read(site.root.join("lustre/sets/runs")), "run\nrun\n");
    site.assert_nothing_is_left();
}

#[test]
fn a_missing_volume_stops_the_job_before_any_step() {
    let Some(site) = Site::new() else { return };
    let outcome = site.run_job(
        r#"
        container: { image: tiny, volumes: ['@ROOT@/missing:/data'] }
        steps:
          - { run: echo "@ ran", if: always() }
        "#,
    );
    assert_eq!(reports(&outcome), [""; 0]);
    outcome.fails().says("/missing does not exist on");
    site.assert_nothing_is_left();
}

#[test]
fn a_missing_engine_is_named_with_the_remedy() {
    let Some(mut site) = Site::new() else { return };
    site.hide_programs(&["apptainer", "singularity"]);
    let outcome = site.run_job("container: tiny\nsteps: [run: echo]");
    outcome.fails().says("has no apptainer").says("`modules`");
}

#[test]
fn another_user_becomes_the_submitter() {
    let Some(site) = Site::new() else { return };
    let outcome = site.run_job(
        r#"
        container: { image: tiny, options: --user 1001 }
        steps:
          - run: test "$(id -u)" != 0; touch file
        "#,
    );
    outcome.succeeds();
    site.build(&[]).says("steps run as whoever submits the job");
}

#[test]
fn an_engine_without_apptainers_flags_still_gives_root() {
    let Some(site) = Site::new() else { return };
    site.configure("[container]\nruntime = 'singularity'");
    let singularity = r#"
        [[ $* != *--ignore-* ]] || exit 1
        exec "$WF2SLURM_APPTAINER/bin/apptainer" "$@""#;
    site.stand_in("singularity", singularity);
    let outcome = site.run_job("container: tiny\nsteps: [run: 'echo \"@ $(id -u)\" | tee /file']");
    assert_eq!(reports(&outcome), ["0"], "{outcome}");
    outcome.succeeds().never_says("warning");
}

#[test]
fn an_earlier_job_can_choose_the_container() {
    let Some(site) = Site::new() else { return };
    site.workflow(
        "main",
        r#"
        on: push
        jobs:
          choose:
            runs-on: self-hosted
            outputs:
              whole: >-
                {"image": "tiny", "env": {"A": "a $b"}, "volumes": ["/made"],
                "options": "--rm --env=B=\"b c\" -eC=c --privileged"}
              options: -e A=late --tmpfs /made --mount type=volume,target=/opt/too --device /dev/kfd
            steps: [run: 'true']
          whole:
            needs: choose
            runs-on: self-hosted
            container: ${{ fromJSON(needs.choose.outputs.whole) }}
            steps:
              - run: test -d /made; echo "@ $FROM_IMAGE,$A,$B,$C"
          options:
            needs: choose
            runs-on: self-hosted
            container: { image: tiny, options: '--rm ${{ needs.choose.outputs.options }}' }
            steps:
              - run: test -d /made; test -d /opt/too; echo "@ $FROM_IMAGE,$A"
          none:
            needs: choose
            runs-on: self-hosted
            container: ${{ needs.choose.outputs.nothing }}
            steps:
              - run: echo "@ ${FROM_IMAGE-host}"
        "#,
    );
    let outcome = site.run_here(&[]).succeeds();
    let mut reports = reports(&outcome);
    reports.sort_unstable();
    assert_eq!(reports, ["host", "image,a $b,b c,c", "image,late"]);
    outcome
        .says("the container option --privileged is left out")
        .says("--device came too late to size this job");
}

fn build_job(keys: &str) -> (Repo, Outcome) {
    let repo = Repo::new();
    let job = format!("{{ runs-on: self-hosted, {keys}, steps: [run: nvidia-smi] }}");
    repo.workflow("main", &format!("on: push\njobs:\n  test: {job}\n"));
    let outcome = repo.build(&[]);
    (repo, outcome)
}

#[test]
fn the_gpus_option_sizes_the_job_and_others_get_a_warning() {
    let (repo, outcome) =
        build_job("container: { image: a, options: --gpus 2 --cpus 4 --ipc=host, ports: [80] }");
    outcome
        .succeeds()
        .says("the container option `--cpus` is left out")
        .says("ports are not mapped")
        .never_says("option `--ipc`");
    assert_eq!(repo.header("main/test/test.sbatch").shape(), (1, 2));
}

#[test]
fn services_are_refused() {
    let (repo, outcome) = build_job("services: { cache: { image: redis } }");
    outcome.exits(1).says("service");
    assert!(!repo.exists("slurm"));
}

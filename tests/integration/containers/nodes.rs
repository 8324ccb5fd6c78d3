//! Launchers on two nodes, from an image that has no Slurm commands.

use super::site::{Site, reports};
use crate::support::{Outcome, torch};

/// Lines of several nodes start with the node's name.
pub fn reports_of_nodes(outcome: &Outcome) -> Vec<&str> {
    let lines = outcome.stdout.lines();
    let mut found: Vec<_> = lines
        .filter_map(|line| Some(line.split_once("@ ")?.1))
        .collect();
    found.sort_unstable();
    found
}

#[test]
fn torchrun_joins_two_nodes() {
    let (Some(site), Some(torch)) = (Site::on_lab(), torch()) else {
        return;
    };
    site.write(
        "train.py",
        r#"
        import os, socket, torch, torch.distributed as dist
        dist.init_process_group("gloo")
        hosts = [None, None]
        dist.all_gather_object(hosts, socket.gethostname())
        installed = open("/opt/installed").read().strip()
        print("@", dist.get_rank(), len(set(hosts)), installed, os.environ["NOTE"], os.getcwd())
        dist.destroy_process_group()
        "#,
    );
    let job = r#"
        container: { image: tiny, volumes: ['@TORCH@:@TORCH@:ro'] }
        steps:
          - uses: actions/checkout@v4
          - run: |
              if which srun scontrol; then exit 1; fi
              echo package >/opt/installed
              echo @TORCH@/bin >>"$GITHUB_PATH"
          - run: |
              export NOTE='k="$(date)"'
              torchrun --nnodes=2 --nproc_per_node=1 --node_rank=0 --master_addr=localhost train.py
        "#;
    site.job(&job.replace("@TORCH@", &torch.to_string_lossy()));
    let outcome = site.run_on_lab("main", &[]).succeeds();
    let expected =
        [0, 1].map(|rank| format!(r#"{rank} 2 package k="$(date)" /__w/widgets/widgets"#));
    assert_eq!(reports_of_nodes(&outcome), expected, "{outcome}");
    site.assert_nothing_is_left();
}

/// A torchrun that tells what it was given, and fails on the second node if it is asked to.
pub const LAUNCHING: &str = r#"
    container: tiny
    steps:
      - run: |
          cat >/usr/local/bin/torchrun <<'END'
          #!/bin/sh
          echo "@ $PET_NODE_RANK/$PET_NNODES $FROM_IMAGE $PWD $CUDA_VISIBLE_DEVICES$NOTE"
          case "$PET_NODE_RANK $*" in 1*fail.py) exit 5 ;; 0*fail.py) sleep 1000 ;; esac
          END
          chmod +x /usr/local/bin/torchrun
      - run: |
          cd /opt
          NOTE=piped torchrun --nnodes=2 train.py | sed 's/@ /@ sed /'
          torchrun --nnodes=2 fail.py >/dev/null || echo "@ status $?"
      - name: Hidden
        shell: bash
        env: { NOTE: hidden }
        run: launcher=torch; "${launcher}run" train.py
"#;
pub const LAUNCHING_CONFIG: &str = "[jobs.'main/test']\neach-node = ['Hidden']\ngpus = 0\n";

#[track_caller]
pub fn assert_launches_reach_both_nodes(site: &Site) {
    site.job(LAUNCHING);
    let outcome = site.run_on_lab("main", &[]).succeeds();
    let expected = [
        "0/2 image /__w/widgets/widgets hidden",
        "1/2 image /__w/widgets/widgets hidden",
        "sed 0/2 image /opt piped",
        "sed 1/2 image /opt piped",
        "status 5",
    ];
    assert_eq!(reports_of_nodes(&outcome), expected, "{outcome}");
    site.assert_nothing_is_left();
}

#[test]
fn a_launch_behaves_as_a_command_of_its_step() {
    let Some(site) = Site::on_lab() else { return };
    site.configure(LAUNCHING_CONFIG);
    assert_launches_reach_both_nodes(&site);
}

#[test]
fn an_image_is_pulled_and_launches_run_with_a_shared_runtime() {
    let Some(site) = Site::on_lab() else { return };
    site.configure(&format!("shared-runtime = true\n{LAUNCHING_CONFIG}"));
    assert_launches_reach_both_nodes(&site);
    site.make("main", &["pull"]).succeeds();
    site.config("shared-runtime = true\n[images]\ntiny = '~/gone.sif'");
    site.build(&[]).succeeds();
    site.make("main", &["pull"]).fails().says("gone.sif");
}

#[test]
fn a_time_limit_for_idle_shells_does_not_end_a_launch() {
    let Some(site) = Site::on_lab() else { return };
    site.configure(&format!("{LAUNCHING_CONFIG}env = {{ TMOUT = '0.001' }}"));
    assert_launches_reach_both_nodes(&site);
}

#[test]
fn cancelling_ends_the_launch_on_every_node() {
    let Some(site) = Site::on_lab() else { return };
    site.job(
        r#"
        container: { image: tiny, volumes: ['@ROOT@/home:/outside'] }
        steps:
          - run: |
              echo 'touch /outside/$PET_NODE_RANK; sleep 1000' >/usr/local/bin/torchrun
              chmod +x /usr/local/bin/torchrun
              torchrun --nnodes=2 train.py
          - run: echo "@ cleaned up"
            if: cancelled()
        "#,
    );
    site.submit_and_await(&["0", "1"]);
    site.make("main", &["cancel"]).succeeds();
    site.make("main", &["wait"]).fails();
    assert_eq!(reports(&site.make("main", &["logs"])), ["cleaned up"]);
    site.assert_nothing_is_left();
}

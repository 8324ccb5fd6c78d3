//! The real torchrun, in a real conda environment, on the lab's nodes.

use std::collections::BTreeSet;

use super::on_lab;
use crate::support::{Repo, conda, torch};

/// Each rank brings its number plus one.
const ALL_REDUCE: &str = r#"
import os, socket, sys, torch, torch.distributed as dist

dist.init_process_group("gloo")
total = torch.tensor([dist.get_rank() + 1])
dist.all_reduce(total)
hosts = [None] * dist.get_world_size()
dist.all_gather_object(hosts, socket.gethostname())
assert sys.prefix == os.environ["CONDA_PREFIX"]
print(f"rank {dist.get_rank()} is on {socket.gethostname()}")
with open(os.environ["TRACE"], "a") as trace:
    trace.write(f"{sys.argv[1]} sum={total.item()} world={len(hosts)} hosts={len(set(hosts))}\n")
dist.destroy_process_group()
"#;

/// Workers in shell spare the tests the time that importing torch takes.
const REPORT: &str = "#!/bin/sh\necho \"$1 $RANK of $WORLD_SIZE\" >>\"$TRACE\"\n";

fn with_torch() -> Option<Repo> {
    let (base, environment) = (conda()?, torch()?);
    let mut repo = on_lab()?;
    repo.prepend_path(base.join("condabin"));
    repo.set_env("TORCH", environment);
    repo.write("all_reduce.py", ALL_REDUCE);
    repo.write("report", REPORT);
    Some(repo)
}

fn with_torch_on_path() -> Option<Repo> {
    let mut repo = with_torch()?;
    repo.prepend_path(torch()?.join("bin"));
    Some(repo)
}

#[test]
fn matrix_legs_all_reduce_on_two_nodes() {
    let Some(repo) = with_torch() else { return };
    repo.workflow(
        "main",
        r#"
        on: push
        jobs:
          train:
            runs-on: self-hosted
            strategy:
              fail-fast: false
              matrix:
                include:
                  - name: static
                    launch: >-
                      torchrun --nnodes=2 --nproc_per_node=2 --node_rank=$RANK
                      --master_addr=$MASTER_ADDR --master_port=29500 all_reduce.py static
                  - name: c10d-under-srun
                    launch: >-
                      srun -N2 --gres=gpu:1 python -m torch.distributed.run --nnodes 2
                      --rdzv-backend c10d --rdzv-endpoint head:29400 all_reduce.py c10d-under-srun
                  - name: wrapped
                    launch: |
                      command='torchrun --nnodes=2 --node_rank=$RANK --master_addr=$MASTER_ADDR all_reduce.py wrapped'
                      bash ../submit.sh job-name "$command"
            steps:
              - uses: actions/checkout@v4
              - run: |
                  source activate "$TORCH"
                  ${{ matrix.launch }}
        "#,
    );
    let outcome = repo.run_on_lab().succeeds();
    let mut expected = vec!["c10d-under-srun sum=3 world=2 hosts=2"; 2];
    expected.extend(["static sum=10 world=4 hosts=2"; 4]);
    expected.extend(["wrapped sum=3 world=2 hosts=2"; 2]);
    assert_eq!(repo.sorted_trace(), expected);

    let text = outcome.text();
    let printed: Vec<_> = text.lines().filter(|it| it.contains(" is on ")).collect();
    assert_eq!(printed.len(), expected.len(), "{text}");
    for line in printed {
        let node = line.rsplit(' ').next().unwrap_or_default();
        assert!(line.contains(&format!("[{node}] rank ")), "{line}");
    }
}

#[test]
#[ignore = "it is slow; `.ci/run --all` runs it"]
fn the_other_pairs_of_rendezvous_and_start_join_up() {
    let Some(repo) = with_torch_on_path() else {
        return;
    };
    repo.steps(
        r#"
        - uses: actions/checkout@v4
        - run: torchrun --nnodes=2 --rdzv_backend=c10d --no-python ./report bare
        - run: srun torchrun --nnodes=2 --node_rank=$SLURM_NODEID --no-python ./report srun
        - run: >-
            /site/submit "torchrun --nnodes=2 --rdzv_backend=c10d
            --rdzv_endpoint=\$MASTER_ADDR:29400 --no-python ./report wrapped"
        "#,
    );
    repo.run_on_lab().succeeds();
    let ranks = |name| [0, 1].map(|rank| format!("{name} {rank} of 2"));
    let expected = ["bare", "srun", "wrapped"].map(ranks).concat();
    assert_eq!(repo.sorted_trace(), expected);
}

#[test]
fn a_failing_rank_ends_the_job_and_its_other_ranks() {
    let Some(repo) = with_torch_on_path() else {
        return;
    };
    // The lock lasts as long as any process of rank 0, which never ends by itself.
    repo.write(
        "worker",
        r#"
        #!/bin/sh
        [ "$RANK" = 1 ] || exec flock "$TRACE" sh -c 'echo waiting >>"$TRACE"; sleep 1d'
        until [ -s "$TRACE" ]; do sleep 0.1; done
        exit 3
        "#,
    );
    repo.steps(
        r#"
        - uses: actions/checkout@v4
        - run: torchrun --nnodes=2 --no-python ./worker; echo went on >>"$TRACE"
        - run: flock "$TRACE" echo nothing is left >>"$TRACE"
          if: failure()
        "#,
    );
    repo.run_on_lab().fails();
    assert_eq!(repo.trace(), ["waiting", "nothing is left"]);
    assert_eq!(repo.states("main")["test"], "failure");
}

#[test]
#[ignore = "it is slow; `.ci/run --all` runs it"]
fn two_jobs_on_one_node_do_not_share_a_port() {
    let Some(repo) = with_torch_on_path() else {
        return;
    };
    repo.config("[defaults]\nsbatch = ['--nodelist=node4']");
    repo.write(
        "worker",
        r#"
        #!/bin/sh
        echo "$(hostname) $MASTER_PORT" >>"$TRACE"
        until [ "$(wc -l <"$TRACE")" = 2 ]; do sleep 0.1; done
        "#,
    );
    repo.workflow(
        "main",
        "
        on: push
        jobs:
          test:
            runs-on: ubuntu-latest
            strategy: { matrix: { leg: [a, b] } }
            steps:
              - uses: actions/checkout@v4
              - run: torchrun --master_port=29500 --no-python ./worker
        ",
    );
    repo.run_on_lab().succeeds();
    let places = BTreeSet::from_iter(repo.trace());
    assert_eq!(places.len(), 2, "{places:?}");
    assert!(places.iter().all(|place| place.starts_with("node4 ")));
}

#[test]
#[ignore = "it is slow; `.ci/run --all` runs it"]
fn a_hidden_torchrun_joins_up_and_cannot_pass_alone() {
    let Some(repo) = with_torch_on_path() else {
        return;
    };
    repo.config("[jobs.'main/test']\nnodes = 2\neach-node = ['Joined', 'Alone']");
    repo.write("report.py", "import os\nos.system('./report python')");
    repo.write("joined.sh", "torchrun --standalone --nnodes=1 report.py");
    repo.write(
        "alone.sh",
        "python -m torch.distributed.run --standalone --nnodes=1 report.py",
    );
    repo.steps(
        "
        - uses: actions/checkout@v4
        - { name: Joined, run: bash joined.sh }
        - { name: Alone, run: bash alone.sh }
        ",
    );
    let outcome = repo.run_on_lab().fails();
    outcome.says("runs on 2 nodes, but its torchrun has joined 1");
    assert_eq!(repo.sorted_trace(), ["python 0 of 2", "python 1 of 2"]);
}

/// Starts each launcher after this script, in namespaces of its own for mounts and the host name.
fn start_launchers_after(repo: &Repo, script: &str) {
    repo.stand_in(
        "srun",
        r#"
        for word; do
          [[ $word != */wf-label ]] || words+=(unshare --mount --uts change-node)
          words+=("$word")
        done
        exec /usr/bin/srun "${words[@]}"
        "#,
    );
    let mount = r#"mount --bind "$TRACE.$node" /etc/hosts && exec "$@""#;
    repo.stand_in(
        "change-node",
        &format!("node=$(uname -n)\n{script}\n{mount}"),
    );
}

#[test]
#[ignore = "it is slow; `.ci/run --all` runs it"]
fn c10d_joins_nodes_whose_own_names_resolve_nowhere_else() {
    let Some(repo) = with_torch_on_path() else {
        return;
    };
    let rename =
        r#"hostname "own-$node"; sed "s/ $node\$/ own-$node $node/" /etc/hosts >"$TRACE.$node""#;
    start_launchers_after(&repo, rename);
    repo.write(
        "worker.py",
        r#"
        import os, socket
        socket.gethostbyname(os.environ["MASTER_ADDR"])
        assert os.environ["SLURM_PROCID"] == os.environ["RANK"]
        os.system("./report $(hostname | cut -c 1-3)-$SLURM_NTASKS")
        "#,
    );
    repo.steps(
        "
        - uses: actions/checkout@v4
        - run: torchrun --nnodes=2 --nproc_per_node=2 --rdzv_backend=c10d worker.py
        ",
    );
    repo.run_on_lab().succeeds();
    let expected = [0, 1, 2, 3].map(|rank| format!("own-4 {rank} of 4"));
    assert_eq!(repo.sorted_trace(), expected);
}

#[test]
#[ignore = "it is slow; `.ci/run --all` runs it"]
fn gloo_avoids_a_name_that_resolves_to_loopback() {
    let Some(repo) = with_torch() else { return };
    let as_debian = r#"sed "s/.* $node\$/127.0.1.1 $node/" /etc/hosts >"$TRACE.$node""#;
    start_launchers_after(&repo, as_debian);
    repo.steps(
        r#"
        - uses: actions/checkout@v4
        - run: conda activate "$TORCH"; torchrun --nnodes=2 --rdzv_backend=c10d all_reduce.py debian
        "#,
    );
    let outcome = repo.run_on_lab().succeeds();
    outcome.says("resolves to 127.0.1.1 on itself");
    assert_eq!(repo.trace(), ["debian sum=3 world=2 hosts=2"; 2]);
}

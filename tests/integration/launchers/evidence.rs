//! Accelerators and CPUs that only the steps' commands and variables tell of.

use super::headers::{NOTHING, all_give, check, check_on};
use super::job;
use crate::support::{Outcome, Repo};

const SCRIPT: &str = "main/test/test.sbatch";

fn build(config: &str, job: &str) -> (Repo, Outcome) {
    let repo = Repo::new();
    repo.config(config);
    repo.workflow("main", &format!("on: push\njobs:\n{job}"));
    let outcome = repo.build(&[]).succeeds();
    (repo, outcome)
}

#[test]
fn tools_variables_and_markers_ask_for_a_gpu() {
    all_give(
        (1, 1, 4),
        &[
            "nvidia-smi || true",
            "count=$(/opt/rocm/bin/rocm-smi --showid | wc -l)",
            "nextyear-smi",
            "export HIP_VISIBLE_DEVICES=0",
            "env JAX_PLATFORMS=cuda,cpu ./a",
            "echo CUDA_VISIBLE_DEVICES=0 >>\"$GITHUB_ENV\"",
            "pytest -m cuda",
            "uv run python -m pytest -m 'not slow and (gpu or large)'",
            "pytest -m h100",
            "pytest --run-gpu",
            "pytest -x tests/cuda/",
            "ctest -L gpu",
            "tox -e py312-gpu",
            "make test-gpu",
            "./ci/run_cuda_tests.sh",
            "python train.py --device cuda:0",
            "python -c 'import torch; assert torch.cuda.is_available()'",
            "docker run --rm --gpus all acme/tests",
            "apptainer exec --nv tests.sif ./a",
            "cmake -B build -DUSE_CUDA=ON\nctest --test-dir build",
            "pip install 'jax[cuda12]'\npytest",
            "cargo test --features cuda",
            "go test -tags cuda ./...",
            "./ci/test.sh cuda",
            "npm run test:gpu",
            "python train.py --use_gpu True",
            "python examples/cuda/add.py",
            "python build.py --cuda\npytest",
            "uv run --extra cu128 pytest",
            "conda activate torch-cuda\npytest",
            "export PATH=/usr/local/cuda/bin:$PATH\npytest",
            "cmake -DCMAKE_CXX_COMPILER=hipcc .\ncmake --build . --target test",
            "PYTEST_ADDOPTS='-m gpu' pytest",
            "mpirun -n 1 pytest -m gpu",
            "docker exec tests bash -c 'cd src; pytest -m gpu'",
            "docker run nvcr.io/nvidia/pytorch:24.01 ./a",
        ],
    );
}

#[test]
fn a_mention_of_a_gpu_asks_for_none() {
    all_give(
        NOTHING,
        &[
            "echo nvidia-smi CUDA_VISIBLE_DEVICES=0",
            "ssh box nvidia-smi",
            "if command -v nvidia-smi; then nvidia-smi; fi",
            "CUDA_VISIBLE_DEVICES= pytest tests/gpu",
            "export CUDA_VISIBLE_DEVICES=-1",
            "JAX_PLATFORMS=cpu pytest",
            "pytest -m 'not gpu'",
            "pytest -m 'fast and not (gpu or cuda)'",
            "pytest -m no_cuda --skip-gpu --ignore tests/gpu --deselect=tests/cuda",
            "pytest --collect-only -m gpu",
            "ctest -LE gpu",
            "python train.py --device cpu",
            "gcloud compute instances create a --accelerator gpu",
            "docker build -f Dockerfile.cuda .",
            "nvcc -o a a.cu",
            "cmake -B build -DUSE_CUDA=OFF\nctest --test-dir build",
            "test -d gpu",
            "python train.py --gpus 0 --use_gpu False --no-cuda",
            "python setup.py install --cuda",
            "bash install_cuda.sh",
            "./ci/test.sh --skip cuda",
            "docker exec tests bash -c 'pytest -m \"not gpu\"'",
            "python utils/list_cuda_test_jobs.py",
        ],
    );
    check_on("ubuntu-latest", &[(NOTHING, "nvidia-smi; pytest -m gpu")]);
}

#[test]
fn a_count_is_a_guess_and_yields_to_a_label() {
    check(&[
        ((1, 4, 16), "CUDA_VISIBLE_DEVICES=2,3 ./a"),
        ((1, 2, 8), "pytest -m multi_gpu"),
        ((1, 8, 32), "pytest -m 'gpu_num_8 and not gpu_num_1'"),
        ((1, 2, 8), "docker run --gpus 2 acme/tests"),
        ((1, 1, 4), "docker run --gpus all,capabilities=compute a"),
        ((1, 4, 16), "python train.py --num_gpus=4"),
        ((1, 8, 32), "NGPU=8 pytest"),
        ((1, 4, 16), "nvidia-smi; torchrun --nproc_per_node=4 a.py"),
        ((1, 2, 8), "CUDA_VISIBLE_DEVICES=7 srun -c8 --gres=gpu:2 a"),
    ]);
    check_on("2gpu", &[((1, 2, 8), "pytest -m gpu_num_8")]);

    let job = job("test", "gpu", "pytest -m multi_gpu");
    let (repo, outcome) = build("", &job);
    outcome.says("unknown-gpu-count");
    let origin = "pytest -m multi_gpu, step \"Go\"; the count is a guess";
    assert!(repo.read(format!("slurm/{SCRIPT}")).contains(origin));
    let (repo, _) = build("[defaults.gpu]\ngpus = 4", &job);
    assert_eq!(repo.header(SCRIPT).shape(), (1, 4));
}

#[test]
fn the_maker_names_the_gres_unless_the_config_does() {
    for (config, script, gres) in [
        ("", "npu-smi info", "npu:1"),
        ("", "MLU_VISIBLE_DEVICES=0,1 ./a", "mlu:2"),
        ("", "docker run --device /dev/neuron0 a", "neuron:1"),
        ("", "npu-smi info; torchrun --nproc_per_node=8 a", "gpu:8"),
        ("", "npu-smi info || nvidia-smi", "gpu:1"),
        ("[defaults.gpu]\ngres = 'card'", "npu-smi info", "card:1"),
    ] {
        let (repo, _) = build(config, &job("test", "box", script));
        assert_eq!(repo.header(SCRIPT).get("gres"), Some(gres), "{script}");
    }
}

#[test]
fn what_a_container_is_given_sizes_the_job() {
    for (given, gres) in [
        ("env: { CUDA_VISIBLE_DEVICES: '0,1' }", Some("gpu:2")),
        ("env: { NVIDIA_VISIBLE_DEVICES: void }", None),
        ("options: --device /dev/davinci0", Some("npu:1")),
        ("options: --device=/dev/infiniband", None),
        ("options: --runtime=habana", Some("gpu:1")),
        ("options: --env ROCR_VISIBLE_DEVICES", Some("gpu:1")),
        ("options: \"${{ vars.A && '--gpus all' }}\"", Some("gpu:1")),
        ("volumes: ['/dev/neuron0:/dev/neuron0']", Some("neuron:1")),
    ] {
        let container = format!("    container: {{ image: a, {given} }}\n");
        let (repo, _) = build("", &(job("test", "box", "./a") + &container));
        assert_eq!(repo.header(SCRIPT).get("gres"), gres, "{given}");
    }
}

#[test]
fn names_count_beside_tests_and_so_does_a_retried_command() {
    let (repo, _) = build(
        "",
        "  gpu-suite: { runs-on: box, steps: [run: pytest] }
  gpu-wheel: { runs-on: box, steps: [run: make] }
  step: { runs-on: box, steps: [{ name: Run NPU tests, run: pytest }] }
  echo: { runs-on: box, steps: [run: echo gpu, run: pytest] }
  again:
    runs-on: box
    steps:
      - uses: nick-fields/retry@v3
        with: { timeout_minutes: 1, command: torchrun --nproc_per_node=2 a.py }",
    );
    for (id, gres) in [
        ("gpu-suite", Some("gpu:1")),
        ("gpu-wheel", None),
        ("step", Some("npu:1")),
        ("echo", None),
        ("again", Some("gpu:2")),
    ] {
        let header = repo.header(&format!("main/{id}/{id}.sbatch"));
        assert_eq!(header.get("gres"), gres, "{id}");
    }
}

#[test]
fn a_label_that_leaves_room_for_a_gpu_gets_a_warning() {
    const CODE: &str = "accelerator-not-given";
    let on = |labels| job("test", labels, "pytest -m gpu");
    build("", &on("[self-hosted, 16-core]")).1.says(CODE);
    build("", &on("[ubuntu-22.04, attic]")).1.says(CODE);
    build("", &on("c5.2xlarge")).1.never_says(CODE);
    let config = "labels.16-core.gpus = 0";
    build(config, &on("16-core")).1.never_says(CODE);
}

#[test]
fn a_job_that_the_config_has_placed_gets_a_warning_instead() {
    const CODE: &str = "accelerator-not-given";
    let job = job("test", "box", "nvidia-smi || true");
    for (config, warns) in [
        ("[labels.box]\npartition = 'cpu'", true),
        ("[defaults]\ngpus = 0", true),
        ("[jobs.'main/test']\nnodes = 2", true),
        ("[labels.box]\npartition = 'cpu'\ngpus = 0", false),
    ] {
        let (repo, outcome) = build(config, &job);
        assert_eq!(repo.header(SCRIPT).get("gres"), None, "{config}");
        match warns {
            true => outcome.says(CODE),
            false => outcome.never_says(CODE),
        };
    }
    let config = "[labels.box]\npartition = 'big'\nsbatch = ['--gpus=2']";
    build(config, &job).1.never_says(CODE);
}

#[test]
fn workers_and_threads_ask_for_cpus_up_to_a_cap() {
    check(&[
        ((1, 0, 12), "make -j12"),
        ((1, 0, 6), "cmake --build . --parallel 6"),
        ((1, 0, 8), "python -m pytest -n 8 --dist=load"),
        ((1, 0, 5), "cargo build --jobs=5"),
        ((1, 0, 10), "OMP_NUM_THREADS=10 ./a"),
        ((1, 0, 7), "export MAKEFLAGS='-s -j7'"),
        ((1, 0, 16), "ninja -j 128"),
        ((1, 1, 8), "pytest -n8 -m gpu"),
        (NOTHING, "OMP_NUM_THREADS=1 pytest -n auto; make -j$(nproc)"),
        (NOTHING, "make -j${{ vars.JOBS }}; head -n 12 a"),
    ]);

    let job = job("test", "box", "./a") + "    env: { OMP_NUM_THREADS: 64 }\n";
    let origin = "OMP_NUM_THREADS, step \"Go\"; capped at 16";
    assert!(
        build("", &job)
            .0
            .read(format!("slurm/{SCRIPT}"))
            .contains(origin)
    );
    let (repo, _) = build("[defaults]\ncpus = 4", &job);
    assert_eq!(repo.header(SCRIPT).get("cpus-per-task"), Some("4"));
}

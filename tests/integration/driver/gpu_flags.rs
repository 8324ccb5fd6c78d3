//! The flags that make the last request for GPUs the only one.

use super::bash;

#[test]
fn the_last_request_takes_back_the_others() {
    let table = [
        ("--gres=gpu:2 --gres=gpu:4", ""),
        ("--gres=gpu:2 --gres=none", ""),
        (
            "--gres=gpu:2 --gpus-per-node=4",
            "--gres=none --gpus-per-node=4",
        ),
        (
            "--gres=gpu:2 --gpus-per-node 4 --gres=none",
            "--gpus-per-node=4",
        ),
        ("--gres=tmp:1G,gpu:2 -G4", "--gres=tmp:1G --gpus=4"),
        (
            "--gres=gpu:2 -N 2 -G a100:4",
            "--gres=none --gpus=a100:4 --gpus-per-node=a100:2",
        ),
        ("--gres=gpu:2 --nodes=2-4 --gpus=4", "--gres=none --gpus=4"),
        (
            "--gres=gpu:2 --gpus-per-task=2",
            "--gres=none --gpus-per-task=2 --ntasks-per-node=1",
        ),
        (
            "--gres=gpu:2 -n2 --gpus-per-task=2",
            "--gres=none --gpus-per-task=2",
        ),
        (
            "--gpus-per-node=2 --gres gpu:a100,tmp:1G",
            "--gres=tmp:1G --gpus-per-node=a100:1",
        ),
        ("--gpus-per-node=2 --gpus=3", "--gpus=3 --gpus-per-node=0"),
        ("--gpus=2 --gres=gpu:4", "--gpus=0"),
    ];
    let call = |(given, _)| format!("find_gpu_flags {given}; echo \"${{WF_GPU_FLAGS[*]}}\"\n");
    let printed = bash(&["driver/backend/gpu-flags"], &table.map(call).concat());
    assert_eq!(
        Vec::from_iter(printed.lines()),
        table.map(|(_, added)| added)
    );
}

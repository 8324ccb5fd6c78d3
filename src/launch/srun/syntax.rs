//! The flags of srun, from Slurm 20.11 to 25.11, and those that Pyxis adds.

use crate::launch::flags::{Style, Syntax};

pub const SYNTAX: Syntax = Syntax {
    valued: "account|A acctg-freq bb bbf bcast-exclude begin|b chdir|D cluster-constraint
        clusters|cluster|M comment constraint|C container container-id container-env
        container-image container-mounts container-name container-save container-workdir context
        core-spec|S cores-per-socket cpu-bind cpu-freq cpus-per-gpu cpus-per-task|c deadline
        delay-boot dependency|d distribution|m epilog error|e exclude|x export extra
        extra-node-info|B gid gpu-bind gpu-freq gpus|G gpus-per-node gpus-per-socket gpus-per-task
        gres gres-flags het-group|pack-group hint input|i job-name|J jobid licenses|L mail-type
        mail-user mcs-label mem mem-bind mem-per-cpu mem-per-gpu mincpus mpi msg-timeout network
        nodefile|F nodelist|w nodes|N ntasks|n ntasks-per-core ntasks-per-gpu
        ntasks-per-node|tasks-per-node ntasks-per-socket open-mode output|o partition|p power prefer
        priority profile prolog qos|q relative|r reservation segment signal slurmd-debug
        sockets-per-node switches task-epilog task-prolog thread-spec threads|T threads-per-core
        time|t time-min tmp tres-bind tres-per-task uid wait|W wckey",
    bare: "bcast compress container-entrypoint container-mount-home container-readonly
        container-remap-root container-writable contiguous disable-status|X exact exclusive
        external-launcher help|h hold|H immediate|I kill-on-bad-exit|K label|l multi-prog nice
        no-allocate|Z no-container-entrypoint no-container-mount-home no-container-remap-root
        no-kill|k oom-kill-step overcommit|O overlap oversubscribe|s preserve-env|E propagate pty
        quiet|Q quit-on-interrupt reboot resv-ports spread-job test-only unbuffered|u usage
        use-min-nodes verbose|v version|V wait-for-children x11",
    style: Style::Getopt,
};

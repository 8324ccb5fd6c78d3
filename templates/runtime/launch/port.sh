# shellcheck shell=bash

# Gives torchrun a port of this job's own, so that two jobs on one node do not clash.
wf_port() {
  read -r -u "$WF_PORT_FINDER" PET_MASTER_PORT
  exec {WF_PORT_FINDER}<&-
  export PET_MASTER_PORT
}

# The kernel is slow to list its ports, so this goes on beside the rest of the job's start.
wf_look_for_port() {
  exec {WF_PORT_FINDER}< <(wf_free_port "${SLURM_JOB_ID:-$$}" && echo "$REPLY")
}

# wf_free_port NUMBER: the range lies below torchrun's defaults and the kernel's ephemeral ports.
# The stride is long so that a job does not step onto the port of the job after it.
wf_free_port() {
  REPLY=$(cat /proc/net/tcp /proc/net/tcp6 2>/dev/null | awk -v offset="$(($1 % 10000))" '
    { used[substr($2, length($2) - 3)] }
    END {
      while (sprintf("%04X", 15000 + offset) in used && tries++ < 100) offset = (offset + 3571) % 10000
      print 15000 + offset
    }')
}
